"""Turns a typed symbol into its declaration, and declarations and uses into the records of an answer."""

from collections.abc import Iterable
from typing import Any

from brownfield.answers.lookup import TypedSymbol, nearest_paths
from brownfield.answers.symbol_records import SymbolPlace, User
from brownfield.languages.binding.definitions import Definition
from brownfield.mapping.session import Map
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.naming import symbol_at, symbol_in, symbol_named
from brownfield.symbols.reach import Step


def find_symbol(project: Map, index: SymbolIndex, typed: TypedSymbol) -> Definition:
    """The one symbol that is meant, or an error with the nearest candidates."""
    if typed.line is not None:
        return symbol_at(index, typed.path, typed.line)
    if typed.path:
        return symbol_in(index, typed.path, typed.name)
    return symbol_named(index, typed.name, lambda: nearest_paths(project, typed.name))


def heading_of(symbol: Definition) -> dict[str, Any]:
    """The fields of a `SymbolHeading`. Of overloads, the longest is the one described."""
    main = max(symbol.overloads, key=lambda each: each.symbol.last_line - each.symbol.first_line).symbol
    names = {"id": symbol.id, "path": symbol.file.path, "name": symbol.qualified_name, "kind": symbol.symbol.kind}
    return names | {"line": main.first_line, "end_line": main.last_line, "signature": main.signature.removesuffix(" =")}


def places_of(symbols: Iterable[Definition]) -> list[SymbolPlace]:
    """Where some symbols are declared, each once. The description of the standard library is left out."""
    own = dict.fromkeys(each.first_overload for each in symbols if not each.file.is_standard)
    return [SymbolPlace(each.id, each.file.path, each.qualified_name, each.symbol.line) for each in own]


def users_of(steps: Iterable[Step], distance: int) -> list[User]:
    """The lines of some uses, each once. A symbol's uses of itself are left out."""
    lines: dict[tuple[str, int], User] = {}
    for step in sorted(steps, key=lambda step: step.by_dispatch):
        around, path, line = step.around, step.found.file.path, step.found.use.line
        if step.reaches not in around:
            inside = around[0].qualified_name if around else None
            named = step.found.symbol.id if step.by_dispatch else None
            lines.setdefault((path, line), User(path, line, inside, distance, step.reaches.id, named))
    return [lines[place] for place in sorted(lines)]
