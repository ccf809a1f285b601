"""Reads the edges between the mapped files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Literal

import msgspec

from brownfield.languages.facts import EdgeKind
from brownfield.languages.file_types import LANGUAGES
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import COUNTS_AS_DEPENDENT, Edge, Neighbour, Node, paths_by_id

Direction = Literal["dependents", "dependencies"]
_decode_ends = msgspec.json.Decoder(list[tuple[int, EdgeKind, int]]).decode
_ENDS = {"dependents": ("target", "source"), "dependencies": ("source", "target")}
_NEED_NO_IMPORT = ", ".join(f"'{name}'" for name, record in LANGUAGES.items() if record.needs_no_import)
# For the store's own queries: the condition that a row of `edges` counts towards cycles.
MAKES_CYCLES = f"""(kind = 'import' OR kind = 'reference'
                    AND (SELECT language FROM files AS origin WHERE origin.id = edges.source) IN ({_NEED_NO_IMPORT}))"""


def steps_from(
    database: Database, files: Iterable[int], direction: Direction, *, cycle_edges_only: bool = False
) -> Iterable[tuple[int, int, bool]]:
    """Each edge that leads from one of `files`: its near end, its far end, and whether only inline tests make it.

    `cycle_edges_only` keeps those that count towards cycles: imports, and what stands for them where none is needed.
    """
    near, far = _ENDS[direction]
    kinds = f"AND {MAKES_CYCLES}" if cycle_edges_only else ""
    return database.execute(f"SELECT {near}, {far}, by_tests FROM edges WHERE {near} IN {LIST} {kinds}", as_list(files))


def users_of(database: Database, files: Iterable[int]) -> Iterable[tuple[int, int, bool, bool]]:
    """Each edge to one of `files`: that file, its user, and whether only inline tests or only links make it."""
    sql = f"SELECT target, source, by_tests, by_pointer FROM edges WHERE target IN {LIST}"
    return database.execute(sql, as_list(files))


def neighbours(database: Database, file: int, direction: Direction) -> list[Neighbour]:
    """The files that this one depends on, or those that count towards its fan-in. The most depended-on come first."""
    return neighbours_by_file(database, [file], direction).get(file, [])


def neighbours_by_file(database: Database, files: Iterable[int], direction: Direction) -> dict[int, list[Neighbour]]:
    """By id, the `neighbours` of those of `files` that have any, read in bulk."""
    (near, far), counted = _ENDS[direction], f"AND {COUNTS_AS_DEPENDENT}" if direction == "dependents" else ""
    # Each far file is read once, with all its edges as one JSON value.
    sql = f"""SELECT path, role, score, json_group_array(json_array({near}, kind, line))
              FROM edges CROSS JOIN files AS user ON id = {far}
              WHERE {near} IN {LIST} {counted}
              GROUP BY {far} ORDER BY fan_in DESC, path"""
    found = defaultdict(list)
    for path, role, score, ends in database.execute(sql, as_list(files)):
        for file, kind, line in _decode_ends(ends):
            found[file].append(Neighbour(path, role, kind, line, score))
    return dict(found)


def edges_along(database: Database, files: list[int]) -> list[Edge]:
    """The edge from each file of a chain to the next."""
    edges = edges_between(database, pairwise(files), paths_by_id(database, files))
    return [edges[pair] for pair in pairwise(files)]


def edges_between(
    database: Database, pairs: Iterable[tuple[int, int]], paths: Mapping[int, str]
) -> dict[tuple[int, int], Edge]:
    """The edge from the first file of each pair to the second. `paths` holds those of all the files."""
    sql = """SELECT source, target, kind, line FROM json_each(?) CROSS JOIN edges
             ON source = json_extract(value, '$[0]') AND target = json_extract(value, '$[1]')"""
    return {(a, b): Edge(paths[a], paths[b], kind, line) for a, b, kind, line in database.execute(sql, as_list(pairs))}


def phrase_of(database: Database, source: int, target: int) -> str:
    """The words that were stored to explain an edge, if any."""
    return database.value("SELECT how FROM edges WHERE source = ? AND target = ?", source, target) or ""


def dispatchers_of(database: Database, files: Iterable[int]) -> Iterable[tuple[int, int]]:
    """Each of `files` that is one of an interface's many implementations, with that interface's file."""
    sql = f"""SELECT target, source FROM marks CROSS JOIN files ON id = source
              WHERE target IN {LIST} AND kind = 'dispatched' ORDER BY path"""
    return database.execute(sql, as_list(files))


def callers_through(database: Database, interface: int) -> dict[int, str]:
    """The files that call through a file's interface with many implementations, each with the interface's name."""
    return dict(database.execute("SELECT source, reason FROM marks WHERE target = ? AND kind = 'called'", interface))


def tests_by_convention(database: Database, paths: Iterable[str]) -> list[Edge]:
    """The `convention` edges from tests to these files, such as a request to a route that one handles."""
    sql = f"""SELECT test.path, file.path, kind, line FROM files AS file
              CROSS JOIN edges ON target = file.id CROSS JOIN files AS test ON test.id = source
              WHERE file.path IN {LIST} AND kind = 'convention' AND test.role = 'test'"""
    return [Edge(*row) for row in sorted(database.execute(sql, as_list(paths)))]


def edges_among(database: Database, nodes: dict[int, Node]) -> list[Edge]:
    """The edges that have both ends among `nodes`, in path order."""
    rows = database.execute(f"SELECT source, target, kind, line FROM edges WHERE source IN {LIST}", as_list(nodes))
    edges = ((nodes[one].path, nodes[other].path, kind, line) for one, other, kind, line in rows if other in nodes)
    return [Edge(*edge) for edge in sorted(edges)]


def tests_imported_by_source(database: Database) -> dict[str, str]:
    """Each test file that source code imports, with the first such importer.

    Only plain imports count: a `reference`, such as the declaration of a module of tests, is no misuse.
    """
    sql = """SELECT test.path, min(user.path) FROM files AS test
             JOIN edges ON target = test.id JOIN files AS user ON user.id = source
             WHERE test.role = 'test' AND test.fan_in AND user.role = 'source' AND kind = 'import' AND NOT by_tests
             GROUP BY test.path ORDER BY test.path"""
    return dict(database.execute(sql))
