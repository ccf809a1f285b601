"""Follows symbols and their uses from the base of a change to its head."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from brownfield.change.impact.changed_symbols import FileRevision, Revision, revisions_of
from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.outlines.expressions import Use
from brownfield.symbols.search import SymbolSearch
from brownfield.symbols.uses import FoundUse

# A file, the position of a use among its expressions, and the use.
PlacedUse = tuple[OutlinedFile, int, Use]


class Versions:
    """The symbols on both sides of a change."""

    def __init__(self, files: list[ChangedFile], *, base: SymbolSearch, head: SymbolSearch) -> None:
        self.base, self.head = base, head
        self.files: list[FileRevision] = revisions_of(files, base=base.index, head=head.index)
        self.revisions = [revision for file in self.files for revision in file.symbols or ()]
        kept = [file for file in files if file.diff.status not in ("added", "copied")]
        self._by_old_path = {file.diff.old_path: file for file in kept}
        self._old_paths = {file.path: "" for file in files} | {file.path: file.diff.old_path for file in kept}
        self._shifts: dict[str, _LineShift] = {}
        self._uses: dict[OutlinedFile, dict[tuple[int, str], list[int]]] = {}

    def head_path(self, path: str) -> str:
        """Where a file of the base is at the head."""
        return self._by_old_path[path].path if path in self._by_old_path else path

    def head_files(self, paths: Iterable[str]) -> list[OutlinedFile]:
        """The head's outlines of these files of the base."""
        return self.head.index.files(dict.fromkeys(map(self.head_path, paths)))

    def at_head(self, definition: Definition) -> list[Definition]:
        """What has become of a declaration of the base: those of its name in its file, or where it has moved to."""
        own = _namesakes(self.head.index.file(self.head_path(definition.file.path)), definition)
        return own or [each for revision in self.moves(definition, "added") for each in revision.new]

    def at_base(self, definition: Definition) -> list[Definition]:
        """What a declaration of the head was at the base. Nothing, if it is new."""
        path = definition.file.path
        own = _namesakes(self.base.index.file(self._old_paths.get(path, path)), definition)
        return own or [each for revision in self.moves(definition, "removed") for each in revision.old]

    def moves(self, definition: Definition, change: str) -> list[Revision]:
        """The symbols with the same dotted name that are `added` or `removed` in any file."""
        return [each for each in self.named(definition.symbol.name, change) if _is_namesake(each.latest, definition)]

    def named(self, name: str, change: str) -> list[Revision]:
        """The symbols with a bare name that change in one way."""
        return self._by_name.get((name, change), [])

    def surviving(self, found: FoundUse) -> PlacedUse | None:
        """A use of the base as the head has it, if the change leaves its line alone."""
        path, line = found.file.path, found.use.line
        if changed := self._by_old_path.get(path):
            if path not in self._shifts:
                self._shifts[path] = _LineShift(changed)
            line = self._shifts[path].at_head(line)
        file = self.head.index.file(self.head_path(path)) if line else None
        if file is None:
            return None
        position = found.position
        if changed:
            before = self._uses_of(found.file)[found.use.line, found.use.name]
            after = self._uses_of(file).get((line, found.use.name), [])
            if len(before) != len(after):
                return None
            position = after[before.index(position)]
        return file, position, file.expressions[position]  # type: ignore[return-value]

    def added_uses(self, names: set[str]) -> Iterator[PlacedUse]:
        """The uses of any of these names on the lines that the change adds."""
        for revision in self.files:
            if (file := revision.new) and (uses := [each for each in file.uses() if each[1].name in names]):
                is_copy = revision.file.diff.status == "copied"
                added = set(_changed_lines(revision.file.diff.after))
                yield from ((file, position, use) for position, use in uses if is_copy or use.line in added)

    def _uses_of(self, file: OutlinedFile) -> dict[tuple[int, str], list[int]]:
        if file not in self._uses:
            by_place = self._uses[file] = {}
            for position, use in file.uses():
                by_place.setdefault((use.line, use.name), []).append(position)
        return self._uses[file]

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[Revision]]:
        named: dict[tuple[str, str], list[Revision]] = defaultdict(list)
        for revision in self.revisions:
            named[revision.latest.symbol.name, revision.change].append(revision)
        return dict(named)


class _LineShift:
    """Where the lines that a diff leaves alone end up."""

    def __init__(self, file: ChangedFile) -> None:
        self._removed = _changed_lines(file.diff.before)
        # For each added line, how many untouched lines come before it.
        self._untouched_before = [line - 1 - earlier for earlier, line in enumerate(_changed_lines(file.diff.after))]

    def at_head(self, line: int) -> int:
        """The new number of a line, or 0 if it is removed."""
        earlier = bisect_left(self._removed, line)
        if self._removed[earlier : earlier + 1] == [line]:
            return 0
        return line - earlier + bisect_right(self._untouched_before, line - earlier - 1)


def _changed_lines(excerpts: list[Excerpt]) -> list[int]:
    return [excerpt.first_line + at for excerpt in excerpts for at in excerpt.changed]


def _namesakes(file: OutlinedFile | None, definition: Definition) -> list[Definition]:
    return [each for each in file.definitions if _is_namesake(each, definition)] if file else []


def _is_namesake(one: Definition, other: Definition) -> bool:
    is_alike = one.symbol.name == other.symbol.name and (one.symbol.kind == "extension") == (
        other.symbol.kind == "extension"
    )
    return is_alike and one.dotted_name == other.dotted_name
