"""Walks the stored edges. Only the part of the graph that a walk reaches is read."""

from collections.abc import Container, Iterable, Iterator
from typing import Literal

from brownfield.store.database import LIST, Database, as_list

Direction = Literal["dependents", "dependencies"]

_ENDS = {"dependents": ("target", "source"), "dependencies": ("source", "target")}


def rings(
    database: Database, start: Iterable[int], direction: Direction, *, only: str = "1"
) -> Iterator[dict[int, int]]:
    """The files at distance 1, 2 and so on from `start`, each with the nearer file through which it is reached.

    `only` is a condition on the edges to follow.
    """
    seen = set(start)
    ring = dict.fromkeys(seen, 0)
    while ring := _step(database, ring, direction, seen, only):
        seen.update(ring)
        yield ring


def shortest_path(database: Database, source: int, target: int, *, imports_only: bool = False) -> list[int] | None:
    """The files along the fewest edges, both ends included. With the same file at both ends it is a loop."""
    only = "kind = 'import'" if imports_only else "1"
    ahead = _step(database, [source], "dependencies", (), only)
    behind = {target: target}
    came_from, leads_to = dict(ahead), dict(behind)
    meeting = target if target in ahead else None
    # Searching from both ends keeps the work near the smaller side.
    while meeting is None and ahead and behind:
        if len(ahead) <= len(behind):
            ahead = _step(database, ahead, "dependencies", came_from, only)
            came_from |= ahead
            meeting = next((file for file in ahead if file in leads_to), None)
        else:
            behind = _step(database, behind, "dependents", leads_to, only)
            leads_to |= behind
            meeting = next((file for file in behind if file in came_from), None)
    if meeting is None:
        return None
    path = [meeting, came_from[meeting]]
    while path[-1] != source:
        path.append(came_from[path[-1]])
    path.reverse()
    while path[-1] != target:
        path.append(leads_to[path[-1]])
    return path


def _step(
    database: Database, ring: Iterable[int], direction: Direction, seen: Container[int], only: str
) -> dict[int, int]:
    """In path order, so that ties never depend on the order in which files entered the map."""
    near, far = _ENDS[direction]
    rank = {file: place for place, file in enumerate(ring)}
    found: dict[int, int] = {}
    for origin, file in database.execute(
        f"SELECT {near}, {far} FROM edges WHERE {near} IN {LIST} AND {only}", as_list(rank)
    ):
        if file not in seen and (file not in found or rank[origin] < rank[found[file]]):
            found[file] = origin
    in_order = database.column(f"SELECT id FROM files WHERE id IN {LIST} ORDER BY path", as_list(found))
    return {file: found[file] for file in in_order}
