"""Chains of edges: why one file depends on another, and the loops of files that import each other."""

from typing import TYPE_CHECKING

import msgspec

from brownfield.answers.caveats import unread_parts
from brownfield.answers.lookup import find_file, find_path_or_symbol
from brownfield.errors import BrownfieldError
from brownfield.graph.reach import shortest_loop, shortest_path
from brownfield.mapping.session import Map
from brownfield.store.cycles import cycle_paths
from brownfield.store.edges import edges_along
from brownfield.store.files import Edge

if TYPE_CHECKING:
    from brownfield.answers.symbol_records import SymbolWhy


class Why(msgspec.Struct, frozen=True):
    """The shortest chain of edges from one file to another."""

    source: str
    target: str
    chain: list[Edge]  # empty where the source does not depend on the target
    reverse_chain: list[Edge]  # only where there is no chain: how the target depends on the source
    warnings: list[str]


class Cycle(msgspec.Struct, frozen=True):
    """A group of files that import each other, with one short loop through it."""

    files: list[str]
    loop: list[Edge]


class Cycles(msgspec.Struct, frozen=True):
    """All the import cycles, the largest first."""

    cycles: list[Cycle]


def why(project: Map, typed_source: str, typed_target: str) -> "Why | SymbolWhy":
    """Finds how the source depends on the target or, failing that, how the target depends on the source."""
    ends = [find_path_or_symbol(project, typed) for typed in (typed_source, typed_target)]
    if not all(isinstance(end, str) for end in ends):
        from brownfield.answers.symbol_chains import symbol_why

        return symbol_why(project, *ends)
    database, source, target = project.database, find_file(project, typed_source), find_file(project, typed_target)
    if source.id == target.id:
        raise BrownfieldError(f"Both paths are {source.path}.", "Name two files; `brownfield cycles` shows loops.")
    if chain := edges_along(database, shortest_path(database, source.id, target.id) or []):
        return Why(source.path, target.path, chain, [], [])
    reverse = edges_along(database, shortest_path(database, target.id, source.id) or [])
    return Why(source.path, target.path, [], reverse, unread_parts(source, []))


def cycles(project: Map) -> Cycles:
    """Lists the import cycles, the largest first."""
    database = project.database
    groups = cycle_paths(database).items()
    found = [Cycle(paths, edges_along(database, shortest_loop(database, cycle))) for cycle, paths in groups]
    return Cycles(sorted(found, key=lambda cycle: (-len(cycle.files), cycle.files[0])))
