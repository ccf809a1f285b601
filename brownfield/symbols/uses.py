"""Finds the uses of symbols in given files, and tells the certain ones from the possible."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator

import msgspec

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import UNKNOWN_MEANING, Meaning
from brownfield.languages.file_types import language_of
from brownfield.languages.outlines.expressions import Member, Name, Use
from brownfield.languages.registry import family_of
from brownfield.symbols.index import SymbolIndex


class FoundUse(msgspec.Struct, frozen=True, gc=False):
    """A place that names a symbol."""

    symbol: Definition  # the first of its overloads
    file: OutlinedFile
    position: int  # among the file's expressions
    use: Use
    certain: bool


class UseFinder:
    """Finds the uses of a set of symbols, file by file."""

    def __init__(self, index: SymbolIndex, symbols: Iterable[Definition]) -> None:
        self._index = index
        # Each declaration that is looked for, with the one that stands for all of its overloads.
        self._first_overload: dict[Definition, Definition] = {}
        self._by_name: dict[str | None, dict[str, list[Definition]]] = defaultdict(lambda: defaultdict(list))
        self._declared: set[tuple[OutlinedFile, str]] = set()
        self._fitting: dict[Hashable, list[Definition]] = {}
        for symbol in symbols:
            if symbol not in self._first_overload:
                overloads, first = symbol.overloads, symbol.first_overload
                self._first_overload.update(dict.fromkeys(overloads, first))
                self._by_name[family_of(language_of(symbol.file.path))][symbol.symbol.name] += overloads
                self._declared.add((symbol.file, symbol.symbol.name))

    def uses_in(self, file: OutlinedFile, positions: Iterable[tuple[int, Use]] | None = None) -> Iterator[FoundUse]:
        """The uses in a file, or among some of its names. In a file with a syntax error none is certain."""
        binder, by_name = self._index.binder(file.path), self._by_name[family_of(language_of(file.path))]
        is_sound, guarded = not file.outline.error_line, self._index.guarded
        # By the id of a meaning, which the file keeps alive. Thousands of uses may share one with as many overloads.
        meant: dict[int, dict[Definition, None]] = {}
        for position, use in file.uses() if positions is None else positions:
            meaning = guarded(binder.bind, file, position) or UNKNOWN_MEANING
            certain: dict[Definition, None] = {}
            if named := meaning.definitions:
                if id(meaning) not in meant:
                    meant[id(meaning)] = self._sought(named)
                certain = meant[id(meaning)]
                if use.call >= 0 and named[0].symbol.kind == "type":
                    certain = certain | self._sought(guarded(binder.constructors_called, file, position) or ())
                for symbol in certain:
                    yield FoundUse(symbol, file, position, use, is_sound)
            if use.name in by_name and _is_doubtful(meaning):
                for symbol in self._possible(binder, file, use, by_name[use.name]):
                    if symbol not in certain:
                        yield FoundUse(symbol, file, position, use, False)

    def _sought(self, definitions: Iterable[Definition]) -> dict[Definition, None]:
        """The symbols that are looked for among some declarations, each by its first overload."""
        return {self._first_overload[each]: None for each in definitions if each in self._first_overload}

    def _possible(self, binder: Binder, file: OutlinedFile, use: Use, namesakes: list[Definition]) -> list[Definition]:
        """The symbols of its name that a doubtful use could mean."""
        key = binder.likeness(file, use) if len(namesakes) > 1 else None
        if key is not None:
            key = (key, binder, use.name, file if (file, use.name) in self._declared else None)
            if key in self._fitting:
                return self._fitting[key]
        fitting = [*{self._first_overload[each]: None for each in namesakes if binder.could_mean(file, use, each)}]
        if key is not None:
            self._fitting[key] = fitting
        return fitting

    def spellings(self, files: Iterable[OutlinedFile]) -> set[str]:
        """Every name that can stand for one of the symbols after a dot, given all the files that may rename them."""
        names = {name for by_name in self._by_name.values() for name in by_name}
        for file in files:
            names.update(file.outline.exports)
            facts = self._index.facts(file.path)
            names.update(each.name for each in facts.declarations)
            names.update(each.alias for each in facts.imports)
            names.add(self._index.binder(file.path).UNTYPED_CONSTRUCTOR)
            other_spellings = self._index.binder(file.path).other_spellings
            for definition in file.definitions:
                names.update(other_spellings(definition) if definition in self._first_overload else ())
        return names


def worth_binding(file: OutlinedFile, spellings: Container[str]) -> Iterator[tuple[int, Use]]:
    """A file's uses, less the members that are spelled like no symbol and the names already known to mean none."""
    meanings = file.meanings
    for position, use in enumerate(file.expressions):
        if type(use) is Name:
            defined = meanings.get(use.definition)
            if use.line and (defined is None or defined.definitions or defined.status not in ("bound", "library")):
                yield position, use
        elif type(use) is Member and use.name in spellings and use.line:
            yield position, use


def _is_doubtful(meaning: Meaning) -> bool:
    if meaning.alternatives:
        return any(each.status == "unknown" for each in meaning.alternatives) or meaning.status == "absent"
    return meaning.status in ("unknown", "absent")
