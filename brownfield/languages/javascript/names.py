"""Follows exported names through barrels, the files that only re-export."""

from zlib import crc32

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.javascript.details import DEFAULT
from brownfield.languages.javascript.entries import ResolvedFile
from brownfield.languages.javascript.files import SOURCE_ENDINGS
from brownfield.languages.javascript.specifiers import Specifiers
from brownfield.languages.project import tracked
from brownfield.languages.reexports import Origins, Place, Reexports
from brownfield.repository.paths import parent


class Barrels(Reexports):
    """Finds where an exported name is defined, through `export ... from` and its CommonJS equivalents."""

    def __init__(self, specifiers: Specifiers) -> None:
        self.project = specifiers.project
        self._specifiers = specifiers

    @tracked
    def origins(self, path: str, name: str) -> Origins:
        """Where the `name` that the file `path` exports is defined."""
        return self.follow(path, name)

    def sources(self, path: str, reexport: Declaration, name: str) -> list[Place] | None:
        """One step through a re-export. `export *` does not carry the default export."""
        if reexport.name == WILDCARD and name == DEFAULT:
            return []
        found = self._module(path, reexport.origin)
        if found is None:
            return None
        original = name if reexport.name == WILDCARD else reexport.original
        if not found.target.endswith(SOURCE_ENDINGS) or "?" in reexport.origin:
            return None if reexport.name == WILDCARD else [(found.target, "")]
        return [(each, original) for each in (found.target, found.implementation) if each]

    def files_behind(self, path: str, wildcard: Declaration) -> list[str] | None:
        """The target of an `export *`, with its script if it is a declaration file."""
        sources = self.sources(path, wildcard, WILDCARD)
        return None if sources is None else [file for file, _ in sources]

    def shortcut(self, path: str, name: str) -> list[str] | None:
        """Skips a stretch of `export *` in which no file declares the name."""
        names, further = self._stretch(path)
        return None if name in names or name == DEFAULT or path in further else further

    @tracked
    def _stretch(self, start: str) -> tuple[set[str], list[str]]:
        """The names that are declared in a stretch of `export *`, and the files at which it ends.

        It ends at the files whose path has a greater checksum than its first. As in a skip list, that makes most
        stretches short and a few long, so a chain of any length is crossed in a few steps from any of its files.
        """
        names: set[str] = set()
        pending, seen, ends = [start], {start}, []
        for path in pending:
            wildcards = self.project.declared(path, WILDCARD)
            behind = [self.files_behind(path, each) if each.origin else None for each in wildcards]
            if None in behind or crc32(path.encode()) > crc32(start.encode()):
                ends.append(path)
                continue
            names.update(each.name for each in self.project.declarations(path))
            fresh = {file for files in behind for file in files or ()} - seen
            seen |= fresh
            pending += fresh
        return names, ends

    def reexported_by(self, entry: str) -> list[str]:
        """Every file with a name that `entry` passes on, the barrels between included."""
        pending, seen = [(entry, WILDCARD)], {(entry, WILDCARD)}
        files = set()
        while pending:
            path, name = pending.pop()
            if name == WILDCARD:
                declarations = [each for each in self.project.declarations(path) if each.public]
            else:
                declarations = list(self.project.declared(path, name))
            if declarations:
                files.add(path)
            for each in declarations or self.project.declared(path, WILDCARD):
                sources = self.sources(path, each, name) if each.origin else None
                fresh = {(source, original or WILDCARD) for source, original in sources or ()} - seen
                seen |= fresh
                pending += fresh
        return sorted(files - {entry})

    @tracked
    def _module(self, path: str, specifier: str) -> ResolvedFile | None:
        found = self._specifiers.resolve(self._specifiers.context_of(path), parent(path), specifier, False)
        return found if isinstance(found, ResolvedFile) else None
