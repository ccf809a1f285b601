"""What depends on this, by distance, and which tests reach it?"""

import msgspec

from brownfield.answers.caveats import unread_parts, unseen_edges
from brownfield.answers.lookup import find_path
from brownfield.graph.dependents import DependentsWalk
from brownfield.mapping.session import Map
from brownfield.store.files import Node, file_at, manifest_problems, paths_within


class Reached(msgspec.Struct, frozen=True, gc=False):
    """A file that depends on the one asked about, directly or through others."""

    path: str
    distance: int
    through: str  # the nearer file that it depends on
    score: int | None


class Blast(msgspec.Struct, frozen=True):
    """All that depends on a file or folder, and the tests that reach it, the nearest first."""

    path: str
    dependents: list[Reached]
    tests: list[Reached]
    warnings: list[str]


def blast_radius(project: Map, typed: str, *, depth: int | None = None) -> Blast:
    """Finds what depends on a path, up to `depth` edges away. For a folder, only what lies outside it is listed."""
    database, path = project.database, find_path(project, typed)
    start, walk = paths_within(database, path), DependentsWalk(database)
    dependents: list[Reached] = []
    tests: list[Reached] = []
    for distance, ring in enumerate(walk.rings(start), 1):
        others = {file: nearer for file, nearer in ring.dependents.items() if walk.nodes[file].role != "test"}
        dependents += _riskiest_first(walk.nodes, others, distance)
        tests += _riskiest_first(walk.nodes, ring.tests, distance)
        if distance == depth:
            break
    file = file_at(database, *start.values()) if len(start) == 1 else None
    warnings = unseen_edges(database, file) + unread_parts(file, manifest_problems(database)) if file else []
    return Blast(path, dependents, tests, warnings)


def _riskiest_first(nodes: dict[int, Node], ring: dict[int, int], distance: int) -> list[Reached]:
    reached = (Reached(nodes[file].path, distance, nodes[near].path, nodes[file].score) for file, near in ring.items())
    return sorted(reached, key=lambda each: (1 if each.score is None else -each.score, each.path))
