"""The files that implement a header, or a name that it declares."""

from collections.abc import Iterator

from brownfield.languages.c.details import DEFINITION, HEADER_EXTENSIONS, IMPLEMENTATION_EXTENSIONS, scope_of
from brownfield.languages.c.headers import Headers
from brownfield.languages.file_types import extension_of
from brownfield.languages.project import Project, checkpoint, tracked
from brownfield.repository.paths import basename

# A name that more files share belongs to many separate programs, and says nothing about any of them.
_MOST_NAMESAKES = 64
# More namesakes of a header than this only fill in its hooks, each for a platform or a plug-in.
_MOST_VARIANTS = 3
# How many headers may stand between a file's own include and the one that declares a name.
_DEPTH = 2
_SEPARATE_PROGRAMS = frozenset({"tools", "scripts", "samples", "examples", "demos", "bench", "benchmarks"})


class Implementations:
    """Stands in for the linker: matches what headers declare with the files that define it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.headers = project.part(Headers)

    @checkpoint
    def of_header(self, header: str) -> list[str]:
        """The files that implement a header: those named for it, or else the one that defines what it declares."""
        if extension_of(header) not in HEADER_EXTENSIONS:
            return []
        stem = header.rpartition(".")[0]
        names = [f"{stem}.{extension}" for extension in IMPLEMENTATION_EXTENSIONS]
        beside = [path for path in names if self.project.exists(path)]
        symbols = [each.name for each in self.project.declarations(header) if each.scope is not None]
        if any(self.project.declared(path, symbol) for symbol in symbols for path in beside):
            return beside
        definers = {path for symbol in symbols for path in self._providers(symbol).get(header, ())}
        # A namesake that defines none of it, while other files do, is only a program that uses it.
        if beside and not definers:
            return beside
        if len(definers) == 1:
            return list(definers)
        if definers:
            namesakes = sorted(path for path in definers if basename(path).rpartition(".")[0] == basename(stem))
            return namesakes if len(namesakes) <= _MOST_VARIANTS else []
        return self._only_namesake(header, names)

    def of_name(self, name: str, included: dict[str, int]) -> Iterator[tuple[str, int]]:
        """The files that define `name`, each with the line of the include through which it is declared."""
        for header, definers in self._providers(name).items():
            if line := included.get(header) or self._line_reaching(header, included):
                yield from ((definer, line) for definer in definers)

    def of_declaration(self, path: str, name: str) -> list[str]:
        """The files that may define a function, or the methods of a class, that `path` declares."""
        return self._providers(name).get(path) or self.of_header(path) or self.of_prototype(path, name)

    def of_prototype(self, path: str, name: str) -> list[str]:
        """The one file that defines a name which `path` declares for itself, with no header."""
        definers = [definer for definer in self._declarers_and_definers(name)[1] if self._can_implement(definer, path)]
        return definers if len(definers) == 1 else []

    def _line_reaching(self, header: str, included: dict[str, int]) -> int:
        return next((line for direct, line in included.items() if header in self._nested_includes(direct, _DEPTH)), 0)

    @tracked
    def _providers(self, name: str) -> dict[str, list[str]]:
        """For each header that declares `name`, the files that define it and see that header."""
        headers, definers = self._declarers_and_definers(name)
        providers = {}
        for header in headers:
            serving = [path for path in definers if self._can_implement(path, header)]
            if len(headers) > 1 or len(definers) > 1:
                serving = [path for path in serving if self._includes(path, header)]
            if serving:
                providers[header] = serving
        return providers

    def _declarers_and_definers(self, name: str) -> tuple[list[str], list[str]]:
        """The headers that declare `name`, and the files that define it."""
        found = self.project.declaring(scope_of(name), name)
        if not found or len(found) > _MOST_NAMESAKES:
            return [], []
        headers = {path: None for path, each in found if each.kind not in (DEFINITION, "macro")}
        return list(headers), [path for path, each in found if each.kind == DEFINITION]

    def _can_implement(self, path: str, header: str) -> bool:
        """False for a stand-in in a test, tool or example, which implements nothing for the product."""
        top = path.partition("/")[0]
        if top in _SEPARATE_PROGRAMS and top != header.partition("/")[0]:
            return False
        return not self.project.is_test(path) or self.project.is_test(header)

    def _includes(self, path: str, header: str) -> bool:
        included = self.headers.included_by(path)
        return header in included or any(header in self._nested_includes(direct, _DEPTH) for direct in sorted(included))

    @tracked
    def _nested_includes(self, header: str, depth: int) -> frozenset[str]:
        included = self.headers.included_by(header)
        return (
            included if depth == 1 else included.union(*(self._nested_includes(inner, depth - 1) for inner in included))
        )

    def _only_namesake(self, header: str, names: list[str]) -> list[str]:
        """The one source file with the header's name that includes it, for when macros hide the definitions."""
        namesakes = [path for name in names for path in self.project.named(basename(name))[:_MOST_NAMESAKES]]
        namesakes = [path for path in namesakes if self._can_implement(path, header)]
        return namesakes if len(namesakes) == 1 and header in self.headers.included_by(namesakes[0]) else []
