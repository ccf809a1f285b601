"""Chains of edges: why one file depends on another, and the loops of files that import each other."""

from itertools import groupby, pairwise

import msgspec

from brownfield.answers.blind_spots import unread_parts
from brownfield.answers.lookup import find_file
from brownfield.errors import BrownfieldError
from brownfield.graph.loops import shortest_loop
from brownfield.graph.reach import shortest_path
from brownfield.mapping.session import Map
from brownfield.store.database import Database
from brownfield.store.files import Edge, paths_of


class Why(msgspec.Struct, frozen=True):
    source: str
    target: str
    chain: list[Edge]  # empty where the source does not depend on the target
    reverse_chain: list[Edge]  # only where there is no chain: how the target depends on the source
    warnings: list[str]


class Cycle(msgspec.Struct, frozen=True):
    files: list[str]
    loop: list[Edge]


class Cycles(msgspec.Struct, frozen=True):
    cycles: list[Cycle]


def why(project: Map, typed_source: str, typed_target: str) -> Why:
    database, source, target = project.database, find_file(project, typed_source), find_file(project, typed_target)
    if source.id == target.id:
        raise BrownfieldError(f"Both paths are {source.path}.", "Name two files; `brownfield cycles` shows loops.")
    if chain := _edges_along(database, shortest_path(database, source.id, target.id)):
        return Why(source.path, target.path, chain, [], [])
    reverse = _edges_along(database, shortest_path(database, target.id, source.id))
    return Why(source.path, target.path, [], reverse, unread_parts(source, []))


def cycles(project: Map) -> Cycles:
    """The largest group first."""
    database = project.database
    members = database.execute("SELECT cycle, path FROM files WHERE cycle IS NOT NULL ORDER BY cycle, path").fetchall()
    found = [
        Cycle([path for _, path in rows], _edges_along(database, shortest_loop(database, group)))
        for group, rows in groupby(members, key=lambda row: row[0])
    ]
    return Cycles(sorted(found, key=lambda cycle: (-len(cycle.files), cycle.files[0])))


def _edges_along(database: Database, files: list[int] | None) -> list[Edge]:
    edge = "SELECT kind, line FROM edges WHERE source = ? AND target = ?"
    steps = zip(pairwise(paths_of(database, files or [])), pairwise(files or []), strict=True)
    return [Edge(source, target, *database.execute(edge, *ids).fetchone()) for (source, target), ids in steps]
