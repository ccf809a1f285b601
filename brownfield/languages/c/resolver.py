"""Links a C or C++ file to what it includes, and through those headers to their implementations."""

import re

from brownfield.languages.c.build.commands import DATABASE
from brownfield.languages.c.details import HEADER_EXTENSIONS, PROTOTYPE
from brownfield.languages.c.extractor import extract
from brownfield.languages.c.headers import Headers, is_standard
from brownfield.languages.c.implementations import Implementations
from brownfield.languages.facts import Facts, Import, Reference
from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.links import Links, Loading
from brownfield.languages.project import Project, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, is_within, join, parent

_MODULE_MARK = regex(r"^[ \t]*+(?:project|add_library|add_executable)[ \t]*+\(", re.IGNORECASE | re.MULTILINE)
# A library must ship these beside its public headers, and says by their names that they are not for its users.
_PRIVATE_HEADER = regex(r"(?:^|/)(?:details?|internal|impl|private)/|[-_]inl\.\w+$")


class Resolver:
    """Resolves C and C++ files, and checks `compile_commands.json`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.headers = project.part(Headers)
        self.implementations = project.part(Implementations)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the file's includes, the implementations behind them, and its build module."""
        if basename(path) == DATABASE:
            if problem := self.headers.build.database(path).problem:
                links.problem(problem)
            return
        included = self._link_includes(path, facts, links)
        self._link_implementations(path, facts, included, links)
        links.types_named.update(reference.name for reference in facts.references)
        links.module = self._module(parent(path))
        source_folder = join(links.module, "src")
        links.source_root = source_folder if is_within(path, source_folder) else links.module
        if _is_public_header(path) and not self.project.is_test(path):
            links.publish(path, "a public header under `include/`")
        if facts.is_program:
            links.loaded(path, Loading("a program's `main`, which runs at start-up", "start_up"))

    def _link_includes(self, path: str, facts: Facts, links: Links) -> dict[str, int]:
        """Records the `import` edges, and returns each included file with its line."""
        included: dict[str, int] = {}
        for include in facts.imports:
            targets = self.headers.find(path, include.module)
            for target in targets:
                links.add(target, "import", include.line, use=include.module.strip('"<>'))
                included.setdefault(target, include.line)
            if not targets and include.module[0] in '"<' and not include.optional:
                self._report_missing(path, include, links)
        return included

    def _link_implementations(self, path: str, facts: Facts, included: dict[str, int], links: Links) -> None:
        for header, line in included.items():
            for implementation in self.implementations.of_header(header):
                links.add(implementation, "via", line)
        in_fragments = [each for target in included if not language_of(target) for each in self._fragment(target)]
        for reference in (*facts.references, *in_fragments):
            for definer, line in self.implementations.of_name(reference.name, included):
                links.add(definer, "via", line)
        for reference in facts.references:
            if reference.form == PROTOTYPE:
                for definer in self.implementations.of_prototype(path, reference.name):
                    links.add(definer, "via", reference.line)

    @tracked
    def _fragment(self, path: str) -> tuple[Reference, ...]:
        """The names in an included `.def` or `.inc` table, which has no facts. They count as its includer's."""
        return extract((self.project.text(path) or "").encode(), "c").references

    def _report_missing(self, path: str, include: Import, links: Links) -> None:
        name = include.module[1:-1]
        if is_standard(name) or self.headers.is_generated(name):
            return
        namesakes = len(self.headers.candidates(name))
        if not namesakes:
            links.absent(name, include.line)
        if namesakes > 1:
            reason = f"{namesakes} files have that name, and no build file says which is meant"
            links.unresolved(name, include.line, reason)
        elif include.module[0] == '"' and self._looks_local(path, name):
            links.unresolved(name, include.line, "no such file beside it or in an include folder")

    def _looks_local(self, path: str, name: str) -> bool:
        """Whether a quoted include seems to be the project's. Libraries are quoted too, as in `gtest/gtest.h`."""
        if "/" not in name or name.startswith("."):
            return True
        roots = (join(folder, inner) for folder in ancestors(path) for inner in ("", "include", "src"))
        return any(self.project.is_folder(join(root, parent(name))) for root in roots)

    @tracked
    def _module(self, folder: str) -> str:
        """The nearest folder whose CMake list declares a project or a target."""
        for above in ancestors(folder + "/file"):
            if _MODULE_MARK.search(self.project.text(join(above, "CMakeLists.txt")) or ""):
                return above
        return ""


def _is_public_header(path: str) -> bool:
    below = f"/{path}".partition("/include/")[2]
    return extension_of(below) in HEADER_EXTENSIONS and not _PRIVATE_HEADER.search(below)
