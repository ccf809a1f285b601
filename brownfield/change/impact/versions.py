"""Follows symbols and their uses from the base of a change to its head."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from brownfield.change.impact.changed_symbols import FileRevision, revisions_of
from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.file_types import language_of
from brownfield.languages.outlines.expressions import Use
from brownfield.languages.registry import family_of
from brownfield.mapping.session import Map
from brownfield.mapping.sides import Side
from brownfield.memoising import memoised
from brownfield.patterns import regex
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.search import SymbolSearch
from brownfield.symbols.uses import FoundUse

# A file, the position of a use among its expressions, and the use.
PlacedUse = tuple[OutlinedFile, int, Use]
_WORD = regex(r"\w+")


def search_in(project: Map, side: Side) -> SymbolSearch:
    """A search among the symbols of one side."""
    return SymbolSearch(SymbolIndex(project.cache, side.linker, project.progress), side.database)


class Versions:
    """The symbols on both sides of a change."""

    def __init__(self, files: list[ChangedFile], *, base: SymbolSearch, head: SymbolSearch) -> None:
        self.base, self.head = base, head
        self.files: list[FileRevision] = revisions_of(files, base=base.index, head=head.index)
        self.revisions = [revision for file in self.files for revision in file.symbols or ()]
        kept = [file for file in files if file.diff.status not in ("added", "copied")]
        self._by_old_path = {file.diff.old_path: file for file in kept}
        self._old_paths = {file.path: "" for file in files} | {file.path: file.diff.old_path for file in kept}
        self._shifts: dict[str, LineShift] = {}

    def head_path(self, path: str) -> str:
        """Where a file of the base is at the head."""
        return self._by_old_path[path].path if path in self._by_old_path else path

    def head_files(self, paths: Iterable[str]) -> list[OutlinedFile]:
        """The head's outlines of these files of the base."""
        return self.head.index.files(dict.fromkeys(map(self.head_path, paths)))

    def at_head(self, definition: Definition) -> list[Definition]:
        """What has become of a declaration of the base: those of its name in its file, or where it has moved to."""
        own = self._namesakes(self.head.index.file(self.head_path(definition.file.path)), definition)
        return own or self._moved(definition, "added")

    def at_base(self, definition: Definition) -> list[Definition]:
        """What a declaration of the head was at the base. Nothing, if it is new."""
        path = definition.file.path
        own = self._namesakes(self.base.index.file(self._old_paths.get(path, path)), definition)
        return own or self._moved(definition, "removed")

    def is_removed(self, definition: Definition) -> bool:
        """Whether a declaration of the base has left its file."""
        return definition in self._alone.get(("removed", definition.dotted_name), ())

    @memoised
    def is_renamed(self, method: Definition) -> bool:
        """Whether a method of the base is gone, and its type has gained one that differs only in its name."""
        owners = self.at_head(method.owner) if method.owner and method.symbol.kind == "method" else []
        siblings = [each for owner in owners for each in owner.file.definitions if each.owner is owner]
        if method.symbol.kind == "function" and method.symbol.bases:  # an extension stands outside its type
            siblings = [each for file in self.head_files([method.file.path]) for each in file.definitions]
        text = _text_without_name(self.base, method) if siblings and self.is_removed(method) else None
        return text is not None and any(
            not self.at_base(each) and _text_without_name(self.head, each) == text for each in siblings
        )

    def is_untouched(self, definition: Definition) -> bool:
        """Whether a declaration of the head is just as it was at the base."""
        return any(each.symbol.body_hash == definition.symbol.body_hash for each in self.at_base(definition))

    def named_in(self, file: OutlinedFile | None, name: str) -> list[Definition]:
        """A file's declarations of a bare name, at any depth."""
        return file.by_name.get(name, []) if file else []

    def surviving(self, found: FoundUse) -> PlacedUse | None:
        """A use of the base as the head has it, if the change leaves its line alone."""
        return self.surviving_use(found.file, found.position, found.use)

    def surviving_use(self, old: OutlinedFile, position: int, use: Use) -> PlacedUse | None:
        """The same, for any use in a file of the base."""
        path, line = old.path, use.line
        if changed := self._by_old_path.get(path):
            if path not in self._shifts:
                self._shifts[path] = LineShift(changed.diff.before, changed.diff.after)
            line = self._shifts[path].moved(line)
        file = self.head.index.file(self.head_path(path)) if line else None
        if file is None:
            return None
        if changed:
            before = self._uses_of(old)[use.line, use.name]
            after = self._uses_of(file).get((line, use.name), [])
            if len(before) != len(after):
                return None
            position = after[before.index(position)]
        return file, position, file.expressions[position]  # type: ignore[return-value]

    def added_uses(self, names: set[str]) -> Iterator[PlacedUse]:
        """The uses of any of these names on the lines that the change adds."""
        words = {word for name in names for word in _WORD.findall(name)}
        for revision in self.files:
            file, diff = revision.new, revision.file.diff
            added = {number for number, text in diff.added_lines() if not words.isdisjoint(_WORD.findall(text))}
            if file and added:
                yield from ((file, at, use) for at, use in file.uses() if use.line in added and use.name in names)

    @memoised
    def _uses_of(self, file: OutlinedFile) -> dict[tuple[int, str], list[int]]:
        by_place: dict[tuple[int, str], list[int]] = {}
        for position, use in file.uses():
            by_place.setdefault((use.line, use.name), []).append(position)
        return by_place

    def _namesakes(self, file: OutlinedFile | None, definition: Definition) -> list[Definition]:
        """An extension, or a type without a name, shares its dotted name with other kinds of symbol."""
        kind, named = definition.symbol.kind, self.named_in(file, definition.symbol.name)
        alike = (e for e in named if e.symbol.kind == kind or (e.is_listed and definition.is_listed))
        return [each for each in alike if each.dotted_name == definition.dotted_name]

    def _moved(self, definition: Definition, change: str) -> list[Definition]:
        family = family_of(language_of(definition.file.path))
        alone = self._alone.get((change, definition.dotted_name), []) if definition.is_listed else []
        return [each for each in alone if family_of(language_of(each.file.path)) == family]

    @cached_property
    def _alone(self) -> dict[tuple[str, str], list[Definition]]:
        """The declarations that only one side has, by how they change and their dotted name."""
        alone: dict[tuple[str, str], list[Definition]] = {}
        for revision in self.revisions:
            if not revision.old or not revision.new:
                alone.setdefault((revision.change, revision.latest.dotted_name), []).extend(revision.old + revision.new)
        return alone


class LineShift:
    """Where the lines that a diff leaves alone end up. With its two sides swapped, where they came from."""

    def __init__(self, before: list[Excerpt], after: list[Excerpt]) -> None:
        self._removed = _changed_lines(before)
        # For each added line, how many untouched lines come before it.
        self._untouched_before = [line - 1 - earlier for earlier, line in enumerate(_changed_lines(after))]

    def moved(self, line: int) -> int:
        """The new number of a line, or 0 if it is removed."""
        earlier = bisect_left(self._removed, line)
        if self._removed[earlier : earlier + 1] == [line]:
            return 0
        return line - earlier + bisect_right(self._untouched_before, line - earlier - 1)


def _text_without_name(side: SymbolSearch, definition: Definition) -> list[bytes]:
    symbol = definition.symbol
    lines = side.index.text(definition.file.path).split(b"\n", symbol.last_line)[
        symbol.first_line - 1 : symbol.last_line
    ]
    name_at = symbol.line - symbol.first_line
    lines[name_at : name_at + 1] = [each.replace(symbol.name.encode(), b"", 1) for each in lines[name_at : name_at + 1]]
    return b" ".join(lines).split()


def _changed_lines(excerpts: list[Excerpt]) -> list[int]:
    return [excerpt.first_line + at for excerpt in excerpts for at in excerpt.changed]
