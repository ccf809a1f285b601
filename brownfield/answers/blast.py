"""What depends on this, by distance, and which tests reach it?"""

import msgspec

from brownfield.answers.blind_spots import blind_spots
from brownfield.answers.lookup import find_path
from brownfield.graph.reach import rings
from brownfield.mapping.session import Map
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import select_files, within


class Reached(msgspec.Struct, frozen=True, gc=False):
    path: str
    distance: int
    through: str  # the nearer file that it depends on
    score: int | None


class Blast(msgspec.Struct, frozen=True):
    path: str
    dependents: list[Reached]
    tests: list[Reached]
    warnings: list[str]


def blast_radius(project: Map, typed: str, *, depth: int | None = None) -> Blast:
    """For a folder, what lies outside it and depends on anything in it."""
    database, path = project.database, find_path(project, typed)
    condition, parameters = within(path)
    start = select_files(database, f"WHERE {condition} ORDER BY path", *parameters)
    paths = {file.id: file.path for file in start}
    dependents: list[Reached] = []
    tests: list[Reached] = []
    distances = dict.fromkeys(paths, 0)
    for distance, ring in enumerate(rings(database, paths, "dependents", only="NOT by_tests"), 1):
        in_ring = f"SELECT id, path, role, score FROM files WHERE id IN {LIST} ORDER BY score DESC, path"
        for file, name, role, score in database.execute(in_ring, as_list(ring)):
            paths[file], distances[file] = name, distance
            (tests if role == "test" else dependents).append(Reached(name, distance, paths[ring[file]], score))
        if distance == depth:
            break
    inline = (each for each in _inline_tests(database, paths, distances) if depth is None or each.distance <= depth)
    tests = sorted([*tests, *inline], key=lambda each: each.distance)
    return Blast(path, dependents, tests, blind_spots(database, start[0]) if len(start) == 1 else [])


def _inline_tests(database: Database, paths: dict[int, str], distances: dict[int, int]) -> list[Reached]:
    """The files outside `paths` whose inline tests use one of them. What depends on such a file is not reached."""
    sql = f"SELECT id, path, score, target FROM edges JOIN files ON id = source WHERE by_tests AND target IN {LIST}"
    rows = [row for row in database.execute(sql, as_list(paths)) if row[0] not in paths]
    nearest: dict[int, Reached] = {}
    for file, name, score, target in sorted(rows, key=lambda row: (distances[row[3]], row[1], paths[row[3]])):
        nearest.setdefault(file, Reached(name, distances[target] + 1, paths[target], score))
    return list(nearest.values())
