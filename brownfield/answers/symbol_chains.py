"""Why one symbol depends on another: the shortest chain of uses. Either end may be a whole file."""

from typing import NamedTuple

from brownfield.answers.lookup import TypedSymbol
from brownfield.answers.symbol_caveats import search_limits
from brownfield.answers.symbol_lookup import find_symbol
from brownfield.answers.symbol_records import Link, SymbolWhy
from brownfield.errors import BrownfieldError
from brownfield.languages.binding.definitions import Definition
from brownfield.mapping.session import Map
from brownfield.store.files import file_at
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.naming import outlined_file
from brownfield.symbols.reach import Effort, Step, UsersWalk
from brownfield.symbols.search import SymbolSearch
from brownfield.text import count, named

_EFFORT = Effort(symbols_in_a_ring=2000, source_bytes=10_000_000, files_read=50_000)


class _End(NamedTuple):
    """One end of a chain: a file, a function, or a type with its members."""

    name: str
    path: str
    symbol: Definition | None
    parts: list[Definition]

    def holds(self, step: Step) -> bool:
        """Whether a use stands in it. For a file, even an import counts."""
        return step.found.file.path == self.path and (self.symbol is None or self.symbol in step.around)


def symbol_why(project: Map, typed_source: str | TypedSymbol, typed_target: str | TypedSymbol) -> SymbolWhy:
    """Finds how the source uses the target or, failing that, how the target uses the source."""
    search = SymbolSearch(SymbolIndex.of_map(project), project.database, bounded=True)
    source, target = (_end(project, search.index, typed) for typed in (typed_source, typed_target))
    if source.name == target.name:
        raise BrownfieldError(f"Both ends are {source.name}.", "Name two symbols, or a symbol and a file.")
    chain, warnings = _shortest_chain(search, source, target)
    if chain:
        return SymbolWhy(source.name, target.name, chain, [], [])
    reverse, _ = _shortest_chain(search, target, source)
    return SymbolWhy(source.name, target.name, [], reverse, warnings + search_limits(search))


def _end(project: Map, index: SymbolIndex, typed: str | TypedSymbol) -> _End:
    if isinstance(typed, str):
        if not file_at(project.database, typed):
            raise BrownfieldError(f"{typed or '.'} is a folder.", "Name one file or symbol.")
        listed = (each.first_overload for each in outlined_file(index, typed).definitions if each.is_listed)
        return _End(typed, typed, None, list(dict.fromkeys(listed)))
    symbol = find_symbol(project, index, typed)
    members = (each for each in symbol.file.definitions if each.owner is symbol and each.is_member and each.is_listed)
    parts = dict.fromkeys([symbol, *(each.first_overload for each in members)])
    return _End(symbol.id, symbol.file.path, symbol, list(parts))


def _shortest_chain(search: SymbolSearch, source: _End, target: _End) -> tuple[list[Link], list[str]]:
    """The chain, or else warnings of the ways in which one may exist all the same."""
    walk = UsersWalk(search, _EFFORT, into_tests=source.path)
    # For each symbol that has been reached, its use that leads towards the target.
    onward: dict[Definition | None, Step | None] = dict.fromkeys([None, *target.parts])
    possible = []
    for steps in walk.rings(target.parts):
        for step in sorted(steps, key=lambda step: (step.is_import, step.by_dispatch)):
            if not step.found.certain:
                possible += [f"{step.found.file.path}:{step.found.use.line}"] if source.holds(step) else []
            elif source.holds(step):
                chain = [step]
                while following := onward[chain[-1].reaches]:
                    chain.append(following)
                return [_link(each) for each in chain], []
            elif not step.is_import:
                onward.setdefault(step.user, step)
    warnings = ["Only certain uses are followed. A framework, a callback or a value of unknown type may join them."]
    if possible:
        warnings.append(f"A chain possibly starts at {named(list(dict.fromkeys(possible)))}.")
    if walk.not_followed:
        warnings.append(f"The search was cut short, with {count(len(walk.not_followed), 'user')} not followed.")
    return [], warnings


def _link(step: Step) -> Link:
    path = step.found.file.path
    source = step.user.id if step.user else path
    return Link(source, step.reaches.id, "dispatch" if step.by_dispatch else "use", path, step.found.use.line)
