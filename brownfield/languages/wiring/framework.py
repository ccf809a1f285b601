"""What a framework and a language each supply to wiring."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from brownfield.languages.facts import Facts
from brownfield.languages.links import Links
from brownfield.languages.project import Project, tracked
from brownfield.languages.reexports import Place
from brownfield.languages.wiring.notes import Note, Packed, unpack
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import compiled, regex
from brownfield.repository.paths import ancestors, basename, join, parent

if TYPE_CHECKING:
    from brownfield.languages.wiring.hierarchy import TypeHeading
    from brownfield.languages.wiring.matcher import Matcher
    from brownfield.languages.wiring.routes import Endpoint

_Note = TypeVar("_Note", bound=Note)
_EXAMPLE = regex(r"(?:.*/)?(?<!com/)(?<!org/)(?<!net/)(?:example/|(?:examples|docs_src)/(?:[^/]++/)?)")


class WiredFile:
    """The file that is being linked, after its language's resolver has had its turn."""

    def __init__(self, facts: Facts, packed: Packed, links: Links) -> None:
        self.path, self.facts, self.links, self.packed = links.path, facts, links, packed

    def notes(self, kind: type[_Note]) -> tuple[_Note, ...]:
        """The file's own notes of one class."""
        return unpack(self.packed, kind)

    def wire(self, targets: Iterable[str], line: int, use: str = "", *, how: str = "") -> None:
        """Adds a `convention` edge to each target. With a `use`, as for `Links.add`, losing them can be a break.

        `how` is what `why` says between the two paths, such as "renders".
        """
        for target in targets:
            self.links.add(target, "convention", line, use, how=how)


class Framework:
    """One framework, runner or tool. Its `Wiring` record says which files it reads and links.

    It keeps no cache of its own, and learns of other files only through `project`, as a resolver does.
    """

    def __init__(self, matcher: "Matcher") -> None:
        self.matcher, self.project = matcher, matcher.project

    @classmethod
    def read(cls, source: SourceText) -> Iterable[Note]:
        """The notes in a file that has one of the record's signs. It runs in a worker, once for each blob."""
        return ()

    def link(self, file: WiredFile) -> None:
        """Adds a file's edges and marks."""

    def endpoints(self) -> Iterable["Endpoint"]:
        """Every route that this framework serves in the repository. It is asked if the record has `serves_routes`."""
        return ()

    @tracked
    def declaring_folder(self, folder: str, manifests: str, pattern: str) -> str | None:
        """The nearest folder from here up with a manifest, of the names given, whose text matches a pattern."""
        if any(self.project.found_in(join(folder, name), compiled(pattern)) for name in manifests.split()):
            return folder
        return self.declaring_folder(parent(folder), manifests, pattern) if folder else None

    def files_ending(self, ending: str) -> list[str]:
        """The files whose path is `ending`, or ends with a slash and that."""
        return files_ending(self.project, ending)


class LanguageWiring:
    """How wiring finds code in one family of languages. A family defines a subclass of this name in `wiring.py`."""

    # Whether a class implements an interface by naming it as a base.
    SUBTYPES_IMPLEMENT = True

    def __init__(self, matcher: "Matcher") -> None:
        self.matcher, self.project = matcher, matcher.project

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        """Where a name is defined that is written in a file, perhaps qualified, in a namespace or type of that file.

        A place has the name that its file declares: for `views.CartView.as_view`, that is `CartView`. The file's own
        declarations count. The file may be any, so its imports are read through `Project.context`.
        """
        return []

    def started(self, folder: str, name: str) -> list[str]:
        """The source files that a command in a folder starts by a name that is no file: a module, a build's output."""
        return []

    def files_of(self, path: str) -> list[str]:
        """The files with the code of the types that one file declares. For a header, that is more than itself."""
        return [path]

    def reached(self, caller: str, files: tuple[str, ...]) -> tuple[str, ...]:
        """Of the files that implement an interface, those that a file's calls through it may reach."""
        return files

    def implicit_subtypes(self, path: str, heading: "TypeHeading") -> list[tuple[str, "TypeHeading"]]:
        """The types that implement an interface without naming it."""
        return []


def files_ending(project: Project, ending: str) -> list[str]:
    """`Framework.files_ending`, for a resolver."""
    return [path for path in project.named(basename(ending)) if f"/{path}".endswith(f"/{ending}")]


def outside_other_examples(paths: Iterable[str], origin: str) -> list[str]:
    """Those of `paths` that `origin` may mean: an example application's routes and templates are for itself alone."""
    return [path for path in paths if not (example := _EXAMPLE.match(path)) or origin.startswith(example[0])]


def nearest(paths: Iterable[str], origin: str) -> list[str]:
    """Those of `paths` that share the most folders with `origin`."""
    candidates = list(dict.fromkeys(paths))
    for folder in ancestors(origin) if len(candidates) > 1 else ():
        if within := [path for path in candidates if path.startswith(f"{folder}/")]:
            return within
    return candidates
