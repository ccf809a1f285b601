"""The functions, methods, types and fields that a change adds, removes or alters."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

import msgspec

from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.edits import Line, changed_code
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.outlines.records import Symbol, SymbolKind
from brownfield.languages.outlines.signatures import Signature
from brownfield.languages.registry import has_symbols
from brownfield.symbols.index import SymbolIndex

How = Literal["added", "removed", "signature", "body"]


class ChangedSymbol(msgspec.Struct, frozen=True):
    """A symbol that changes. Where an edit cannot be laid to any symbol, the whole file stands in for one."""

    id: str  # `path::Outer.name`, or the path alone
    path: str  # with `line`, as at the base for what is removed, and otherwise as at the head
    line: int
    kind: SymbolKind | Literal["file"]
    change: How


class Revision(msgspec.Struct, frozen=True):
    """The declarations of one name in one file, before and after a change. Either side may have none."""

    old: tuple[Definition, ...]
    new: tuple[Definition, ...]
    change: How

    @property
    def latest(self) -> Definition:
        """Its first declaration at the head, or at the base if it is removed."""
        return (self.new or self.old)[0]

    def keeps_calls(self) -> bool:
        """Whether every call that fitted it before, by number and labels, still does."""
        if self.change == "body":
            return True
        new = signatures(self.new)
        return all(any(each.takes_calls_of(old) for each in new) for old in signatures(self.old))

    def is_compatible(self) -> bool:
        """Whether code that was written against it before still works."""
        new = signatures(self.new)
        return all(any(each.is_compatible_with(old) for each in new) for old in signatures(self.old))


class FileRevision(msgspec.Struct, frozen=True):
    """A changed source file's outlines, and the symbols in which they differ."""

    file: ChangedFile
    old: OutlinedFile | None
    new: OutlinedFile | None
    symbols: list[Revision] | None  # None where either side could not be read in full


def revisions_of(files: list[ChangedFile], *, base: SymbolIndex, head: SymbolIndex) -> list[FileRevision]:
    """Compares the two outlines of each changed source file. A renamed file is compared with its former self."""
    files = [file for file in files if not file.diff.is_submodule and any(map(has_symbols, file.paths))]
    existed = {file.path: file.diff.old_path for file in files if file.diff.status not in ("added", "copied")}
    base.files(existed.values())
    head.files(file.path for file in files)
    revisions = []
    for file in files:
        old, new = base.file(existed[file.path]) if file.path in existed else None, head.file(file.path)
        sides = [*([old] if file.path in existed else []), *([new] if file.diff.status != "deleted" else [])]
        is_sound = all(side and not side.outline.error_line for side in sides)
        revisions.append(FileRevision(file, old, new, list(_compare(old, new)) if is_sound else None))
    return revisions


def changed_symbols(revisions: list[FileRevision]) -> list[ChangedSymbol]:
    """What to list of the revisions, file by file and in order of lines."""
    changed = []
    for revision in revisions:
        listed = _whole_file(revision)
        for each in revision.symbols or ():
            latest = each.latest
            listed.append(
                ChangedSymbol(latest.id, latest.file.path, latest.symbol.line, latest.symbol.kind, each.change)
            )
        changed += sorted(listed, key=lambda each: (each.line, each.id))
    return changed


def signatures(declarations: tuple[Definition, ...]) -> list[Signature]:
    """The signature of each declaration."""
    return [
        Signature(each.file.outline, each.symbol, record_of(language_of(each.file.path)).optional_type)
        for each in declarations
    ]


def _compare(old: OutlinedFile | None, new: OutlinedFile | None) -> Iterator[Revision]:
    if _fingerprint(old) == _fingerprint(new):
        return
    before, after = _by_name(old), _by_name(new)
    for name in before | after:
        were, are = tuple(before.get(name, ())), tuple(after.get(name, ()))
        if not were or not are:
            yield Revision(were, are, "removed" if were else "added")
        elif sorted(_version(each.symbol) for each in were) != sorted(_version(each.symbol) for each in are):
            yield Revision(were, are, "body" if _same_signatures(were, are) else "signature")


def _version(symbol: Symbol) -> tuple[int, bool]:
    """What makes a symbol private may stand outside its own text, as a `private:` label does."""
    return symbol.body_hash, "private" in symbol.traits


def _fingerprint(file: OutlinedFile | None) -> list[object]:
    return [(each.name, each.owner, _version(each)) for each in file.outline.symbols if each.name] if file else []


def _same_signatures(were: tuple[Definition, ...], are: tuple[Definition, ...]) -> bool:
    old, new = signatures(were), signatures(are)
    return all(any(map(each.is_same, others)) for own, others in ((old, new), (new, old)) for each in own)


def _by_name(file: OutlinedFile | None) -> dict[str, list[Definition]]:
    """Namesakes are kept together, as their numbering shifts when one comes or goes."""
    named = defaultdict(list)
    for definition in file.definitions if file else ():
        if definition.is_listed:
            named[definition.dotted_name].append(definition)
    return named


def _whole_file(revision: FileRevision) -> list[ChangedSymbol]:
    """The file itself, if it could not be read or code changes outside its symbols."""
    file = revision.file
    how: How = "removed" if file.diff.status == "deleted" else "added" if file.diff.status == "added" else "body"
    if revision.symbols is None:
        return [ChangedSymbol(file.path, file.path, 1, "file", how)]
    for side, excerpts in ((revision.new, file.diff.after), (revision.old, file.diff.before)):
        if side and (line := next(loose_lines(side, excerpts, file.language), None)):
            is_placed = side is revision.new or how == "removed"
            return [ChangedSymbol(file.path, file.path, line.number if is_placed else 1, "file", how)]
    return []


def loose_lines(file: OutlinedFile, excerpts: list[Excerpt], language: str | None) -> Iterator[Line]:
    """The changed lines of code that are in no symbol."""
    covered: set[int] = set()
    for definition in file.definitions if any(each.changed for each in excerpts) else ():
        symbol = definition.symbol
        if not (symbol.first_line in covered and symbol.last_line in covered) and definition.is_listed:
            covered.update(range(symbol.first_line, symbol.last_line + 1))
    return (line for line in changed_code(excerpts, language) if line.number not in covered)
