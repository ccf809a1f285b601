"""Chains of edges: why one file depends on another, and the loops of files that import each other."""

import msgspec

from brownfield.answers.caveats import unread_parts
from brownfield.answers.lookup import find_file
from brownfield.errors import BrownfieldError
from brownfield.graph.reach import shortest_loop, shortest_path
from brownfield.mapping.session import Map
from brownfield.store.cycles import cycle_paths
from brownfield.store.edges import edges_along
from brownfield.store.files import Edge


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


def why(project: Map, typed_source: str, typed_target: str) -> Why:
    """Finds how the source depends on the target or, failing that, how the target depends on the source."""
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
