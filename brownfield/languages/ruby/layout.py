"""The gems and applications in a repository, and the load path that each file runs with."""

import re

import msgspec

from brownfield.languages.project import Project, checkpoint, grouped, tracked
from brownfield.languages.ruby.details import APPLICATION, AUTOLOADER, HERE, LOAD_PATH, SYNTAX, LoadPathEntry
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, is_within, join, parent

_GEM_NAME = regex(r"""(?:\.name\s*+=|Specification\.new)[\s(]*+["']([\w.-]++)["']""")
_REQUIRE_PATHS = regex(r"^[^#\n]{0,80}\.require_paths?\s*+(=|<<|\+=)\s*+(?:%w.)?(\[[^\]]*+|.*)", re.MULTILINE)
_FOLDER = regex(r"[\w./-]++")
_TEST_FOLDERS = ("test", "spec")
# Code here is run, or is an example: nothing else loads its constants.
_NEVER_LOADED = frozenset({"db", "bin", "exe", "script", "scripts", "examples", "example", "benchmark", "benchmarks"})


class GemOrApp(msgspec.Struct, frozen=True):
    """A gem or an application."""

    libraries: tuple[str, ...]
    main_files: dict[str, str]  # path: the gem's name
    is_rails: bool


class GemLayout:
    """The repository's gems and applications, called members, and which of their files can see which."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def root_of(self, folder: str) -> str:
        """The nearest folder, from `folder` upwards, that holds a gem or an application."""
        gems, exists = self._gemspecs(), self.project.exists
        roots = (
            above
            for above in ancestors(folder + "/file")
            if above in gems or exists(join(above, "Gemfile")) or exists(join(above, "config/application.rb"))
        )
        return next(roots, "")

    @checkpoint
    def member(self, root: str) -> GemOrApp:
        """The gem or application in the folder `root`."""
        main_files: dict[str, str] = {}
        libraries = []
        for gemspec in self._gemspecs().get(root, ()):
            text = self.project.text(gemspec) or ""
            folders = [join(root, folder) for folder in _require_paths(text)]
            name = named[1] if (named := _GEM_NAME.search(text)) else basename(gemspec).rpartition(".")[0]
            stems = (name, name.replace("-", "/"), name.replace("-", "_"))
            main_files |= {join(folder, stem + ".rb"): name for folder in folders for stem in stems}
            libraries += folders
        is_rails = self.project.exists(join(root, "config/application.rb"))
        return GemOrApp(tuple(libraries or [join(root, "lib")]), main_files, is_rails)

    @tracked
    def load_path(self, folder: str, is_test: bool) -> tuple[str, ...]:
        """The folders in which `require` looks first, for the files of `folder`."""
        root, above = self.root_of(folder), list(ancestors(folder + "/file"))
        folders = [*self.project.source_roots, *self.member(root).libraries]
        if is_test:
            folders += [each for each in above if basename(each) in _TEST_FOLDERS]
        if is_test or not self.member(root).main_files:
            folders += [join(root, name) for name in _TEST_FOLDERS]
        folders += [join(each, "lib") for each in above]
        if self.member(root).is_rails:
            for each in self.project.children(join(root, "app")):
                folders += [join(each), join(each, "concerns")]
        return tuple(dict.fromkeys(folders))

    @tracked
    def in_other_gems(self, feature: str) -> list[str]:
        """The files that `require feature` finds in any of the repository's gems."""
        return [
            path
            for path in self.project.named(basename(feature))
            if path.endswith(feature)
            and (member := self.member(self.root_of(parent(path)))).main_files
            and path.removesuffix(feature).rstrip("/") in member.libraries
        ]

    @tracked
    def added_folders(self, root: str) -> tuple[str, ...]:
        """What any of a member's files adds to the load path, such as its test helper."""
        additions = self.project.declaring(SYNTAX.prefix + LOAD_PATH, LOAD_PATH)
        own = ((path, found) for path, found in additions if self.root_of(parent(path)) == root)
        return tuple(dict.fromkeys(self.locate(path, found.detail_as(LoadPathEntry).folder) for path, found in own))

    def locate(self, path: str, fixed: str) -> str:
        """Where a fixed path in the file `path` leads. A relative one starts at the member, where programs are run."""
        if fixed.startswith(HERE):
            return join(parent(path), "." + fixed.removeprefix(HERE))
        return join(self.root_of(parent(path)), fixed.replace(APPLICATION, "."))

    def is_autoloaded(self, path: str) -> bool:
        """Whether Rails or Zeitwerk loads a file when its constant is first used."""
        root = self.root_of(parent(path))
        return is_within(path, join(root, "app")) or self._autoloads(root)

    @tracked
    def _autoloads(self, root: str) -> bool:
        setups = (path for path, _ in self.project.declaring(SYNTAX.prefix + AUTOLOADER, AUTOLOADER))
        return self.member(root).is_rails or any(self.module_of(path) == "+" + root for path in setups)

    def module_of(self, path: str) -> str:
        """A file's member's folder, after a mark: `+` for loadable code, `t` for tests, and `-` for the rest."""
        root = self.root_of(parent(path))
        first, _, rest = path.removeprefix(root).lstrip("/").partition("/")
        if self.project.is_test(path):
            return "t" + root
        is_loadable = (rest and first not in _NEVER_LOADED) or path in self.member(root).main_files
        return ("+" if is_loadable else "-") + root

    def distance(self, module: str, other: str) -> int | None:
        """How far the module `other` is from the `viewpoint` `module`, or None if it cannot be seen from there.

        A test sees other tests' constants only where the product has none of that name.
        """
        root, other_root = module[2:], other[1:]
        if other[0] != "+":
            return 1 if module[1] == other[0] == "t" and root == other_root else None
        if root == other_root or self.member(other_root).main_files:
            return 0
        is_part = is_within(other_root, root) and not self.member(other_root).is_rails
        return 0 if is_part or is_within(root, other_root) else None

    def viewpoint(self, path: str) -> str:
        """The module from which a file looks up constants.

        It differs from every `module_of`, so that `distance` alone says which declarations are nearest.
        """
        return ("@t" if self.project.is_test(path) else "@+") + self.root_of(parent(path))

    @tracked
    def _gemspecs(self) -> dict[str, list[str]]:
        return grouped(self.project.with_extension("gemspec"), parent)


def _require_paths(gemspec: str) -> list[str]:
    folders = ["lib"]
    for operator, value in _REQUIRE_PATHS.findall(gemspec):
        named = [word for word in _FOLDER.findall(value.partition("#")[0]) if word != ".freeze"]
        folders = named if operator == "=" else folders + named
    return folders
