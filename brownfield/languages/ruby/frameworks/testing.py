"""What tests get without requiring it: `.rspec`'s helpers, shared examples, factories and fixtures."""

from collections.abc import Iterable, Iterator

from brownfield.languages.project import tracked
from brownfield.languages.ruby.frameworks.code import calls_of, on_lines_with, word
from brownfield.languages.ruby.frameworks.inflections import RailsFramework
from brownfield.languages.wiring.framework import WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent
from brownfield.text import quoted

_REQUIRED = regex(r"""(?<!\S)(?:--require[ =]|-r ?)\s*+["']?([\w./-]++)""")
_DECLARED = regex(r"(factory|Fabricator|shared_examples(?:_for)?|shared_context)[ (]")
_SHARED = regex(r"""(?:it_behaves_like|it_should_behave_like|include_examples|include_context)[ (]""")
_BUILDING = regex("create|build|attributes_for|association|Fabricate|factory:|parent:")
_BUILT = regex(
    r"(?:(?<![\w.])|(?<=FactoryBot\.)|(?<=FactoryGirl\.))"
    r"(?:(?:create|build|build_stubbed|attributes_for)(?:_list|_pair)?|association|Fabricate(?:\.\w++)?)[ (]\s*+:(\w++)"
    r"|\b(?:factory|parent): :(\w++)"
)
_SYMBOL_ARGUMENT = regex(r"\(:")
_FIXTURE = regex(r"(?<![\w.:])([a-z]\w*+)\(:\w++(?:, :\w++)*+\)")
_FIXTURE_FOLDERS = ("test/fixtures", "spec/fixtures")


class SharedSetUp(Offer, frozen=True):
    """A factory or a group of shared examples."""

    kind: str
    name: str
    model: str = ""  # of a factory: its class, or the word that stands for it

    def keys(self) -> Iterable[str]:
        return (f"{self.kind} {self.name}",)


class SetUpUse(Ask, frozen=True):
    """A factory, fixture or group of shared examples that a test asks for."""

    kind: str
    name: str


class TestSetUp(RailsFramework):
    """Links tests to their set-up, and to the models that it builds."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        for call in calls_of(source, _DECLARED):
            name = word(source, call.argument(0))
            if call.match[1].startswith("shared"):
                yield SharedSetUp("shared examples", name)
            elif name:
                given = call.argument(None, "class", "class_name", "from")
                yield SharedSetUp("factory", name, (word(source, given) or given.text) if given else name)
                yield SetUpUse(call.line, "factory", name)
        for call in calls_of(source, _SHARED):
            if name := word(source, call.argument(0)):
                yield SetUpUse(call.line, "shared examples", name)
        uses = {
            ("factory", each[1] or each[2]): each for each in reversed(list(on_lines_with(source, _BUILDING, _BUILT)))
        }
        uses |= {
            ("fixture", each[1]): each for each in reversed(list(on_lines_with(source, _SYMBOL_ARGUMENT, _FIXTURE)))
        }
        yield from (SetUpUse(source.line_at(match.start()), *use) for use, match in uses.items())

    def link(self, file: WiredFile) -> None:
        if file.path.endswith("_spec.rb"):
            file.wire(self._required_by_rspec(parent(file.path)), 1, how="is run, through `.rspec`, with")
        for use in file.notes(SetUpUse) if self.project.is_test(file.path) else ():
            find = self._fixture if use.kind == "fixture" else self._offered
            for path, model in find(file.path, use):
                file.wire([path], use.line, how=f"uses the {use.kind} {quoted(use.name)} in")
                models = self.files_of(file.path, self.inflector(parent(path)).constant(model)) if model else []
                file.wire(models, use.line, how=f"builds, with the {use.kind} {quoted(use.name)}, a model in")

    def _offered(self, asker: str, use: SetUpUse) -> list[tuple[str, str]]:
        offers = dict(self.project.offering(SharedSetUp, f"{use.kind} {use.name}"))
        # What another spec file declares is its own.
        visible = [asker] if asker in offers else [path for path in offers if not path.endswith("_spec.rb")]
        found = nearest(visible, asker)
        return [(found[0], offers[found[0]].model)] if len(found) == 1 else []

    def _fixture(self, asker: str, use: SetUpUse) -> list[tuple[str, str]]:
        if found := self._fixtures(parent(asker)).get(use.name):
            return [(found[0], self.inflector(parent(asker)).singular(found[1]))]
        return []

    @tracked
    def _fixtures(self, folder: str) -> dict[str, tuple[str, str]]:
        """For each method that gives fixtures, such as `admin_users`: its file, and its table `admin/users`."""
        for fixtures in (join(folder, each) for each in _FIXTURE_FOLDERS):
            if self.project.is_folder(fixtures):
                files = (path for path in self.project.files_under(fixtures) if path.endswith(".yml"))
                tables = {path: path[len(fixtures) + 1 : -4] for path in files}
                return {table.replace("/", "_"): (path, table) for path, table in tables.items()}
        return self._fixtures(parent(folder)) if folder else {}

    @tracked
    def _required_by_rspec(self, folder: str) -> list[str]:
        for root in (folder, *ancestors(folder)):
            if (options := self.project.text(join(root, ".rspec"))) is not None:
                names = (name for line in options.split("\n") for name in _required(line))
                paths = (
                    join(root, each, f"{name.removesuffix('.rb')}.rb") for name in names for each in ("spec", "lib", "")
                )
                return list(filter(self.project.exists, paths))
            if self.project.exists(join(root, "Gemfile")):
                break
        return []


def _required(line: str) -> list[str]:
    return _REQUIRED.findall(line.partition("#")[0])
