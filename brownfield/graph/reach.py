"""Finds nearby files, shortest paths and loops. Only the part of the graph that a walk reaches is read."""

from collections.abc import Container, Iterable

from brownfield.store.database import Database
from brownfield.store.edges import Direction, steps_from
from brownfield.store.files import paths_by_id


def files_near(database: Database, start: Iterable[int], direction: Direction, depth: int) -> set[int]:
    """The `start` files, and those up to `depth` edges away from them in one direction."""
    ring = seen = set(start)
    for _ in range(depth):
        if not (ring := {file for _, file, _ in steps_from(database, ring, direction)} - seen):
            break
        seen |= ring
    return seen


def nearest_dependents(database: Database, start: Iterable[int], most: int | None = None) -> list[str]:
    """The paths of the `start` files and of all that depends on them, or of the nearest `most`. The nearest first."""
    ring = paths_by_id(database, start)
    found = dict(ring)
    while ring and (most is None or len(found) < most):
        ring = paths_by_id(database, {file for _, file, _ in steps_from(database, ring, "dependents")} - found.keys())
        found |= ring
    return list(found.values())[:most]


def shortest_path(database: Database, source: int, target: int, *, cycle_edges_only: bool = False) -> list[int] | None:
    """The files along the fewest edges, both ends included. With the same file at both ends it is a loop."""
    ahead = _step(database, [source], "dependencies", (), cycle_edges_only)
    behind = {target: target}
    came_from, leads_to = dict(ahead), dict(behind)
    meeting = target if target in ahead else None
    # Searching from both ends keeps the work near the smaller side.
    while meeting is None and ahead and behind:
        if len(ahead) <= len(behind):
            ahead = _step(database, ahead, "dependencies", came_from, cycle_edges_only)
            came_from |= ahead
            meeting = next((file for file in ahead if file in leads_to), None)
        else:
            behind = _step(database, behind, "dependents", leads_to, cycle_edges_only)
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


def loop_through(database: Database, file: int) -> list[int]:
    """The shortest loop of imports that starts and ends at a file, or nothing."""
    return shortest_path(database, file, file, cycle_edges_only=True) or []


def _step(
    database: Database, ring: Iterable[int], direction: Direction, seen: Container[int], cycle_edges_only: bool
) -> dict[int, int]:
    """The unseen files one edge beyond `ring`, each with the file of `ring` that leads to it.

    They come in path order, so that ties never depend on the order in which files entered the map.
    """
    rank = {file: place for place, file in enumerate(ring)}
    found: dict[int, int] = {}
    for origin, file, _ in steps_from(database, rank, direction, cycle_edges_only=cycle_edges_only):
        if file not in seen and (file not in found or rank[origin] < rank[found[file]]):
            found[file] = origin
    return {file: found[file] for file in paths_by_id(database, found)}
