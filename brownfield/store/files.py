"""Reads the mapped files and what is stored about each."""

from collections.abc import Iterable
from typing import Any

import msgspec

from brownfield.languages.facts import EdgeKind
from brownfield.languages.links import MarkKind
from brownfield.roles.classifier import Role
from brownfield.store.database import LIST, Database, as_list

# Dependents in these roles do not count towards fan-in: writing a test must not raise a score.
UNCOUNTED_ROLES = ("test", "vendored")
# Conditions on a row of `edges`, joined to its source as `user`.
COUNTS_AS_DEPENDENT = f"(user.role NOT IN {UNCOUNTED_ROLES} AND NOT by_tests)"
COUNTS_AS_TEST = "(user.role = 'test' OR by_tests AND user.role != 'vendored')"


class File(msgspec.Struct, frozen=True, gc=False):
    """A row of `files`; schema/graph.sql explains the fields."""

    id: int
    path: str
    blob: str
    language: str | None
    role: Role
    subject: str | None
    lines: int
    skipped: str | None
    error_line: int
    module: str
    area: str
    fan_out: int
    fan_in: int
    test_dependents: int
    contract: str | None
    coverage: float | None
    score: int | None
    cycle: int | None


class Edge(msgspec.Struct, frozen=True, gc=False):
    source: str
    target: str
    kind: EdgeKind
    line: int


class Neighbour(msgspec.Struct, frozen=True):
    path: str
    role: Role
    kind: EdgeKind
    line: int  # in whichever of the two files depends on the other
    score: int | None


class Gap(msgspec.Struct, frozen=True):
    path: str
    line: int
    name: str
    reason: str


_COLUMNS = ", ".join(f"files.{name}" for name in File.__struct_fields__)


def select_files(database: Database, clauses: str, *parameters: Any) -> list[File]:
    """`clauses` is the SQL after `FROM files`."""
    return [File(*row) for row in database.execute(f"SELECT {_COLUMNS} FROM files {clauses}", *parameters)]


def file_at(database: Database, path: str) -> File | None:
    return next(iter(select_files(database, "WHERE path = ?", path)), None)


def files_at(database: Database, paths: Iterable[str]) -> list[File]:
    return select_files(database, f"WHERE path IN {LIST} ORDER BY path", as_list(paths))


def files_by_id(database: Database, ids: Iterable[int]) -> dict[int, File]:
    return {file.id: file for file in select_files(database, f"WHERE id IN {LIST} ORDER BY path", as_list(ids))}


def paths_of(database: Database, ids: list[int]) -> list[str]:
    """In the order given."""
    paths = dict(database.execute(f"SELECT id, path FROM files WHERE id IN {LIST}", as_list(ids)))
    return [paths[file] for file in ids]


def within(folder: str) -> tuple[str, list[str]]:
    """A condition, with its parameters, for the files in a folder or for the one file of that name."""
    if not folder:
        return "1", []
    return "(files.path = ? OR files.path > ? AND files.path < ?)", [folder, folder + "/", folder + "0"]


def unscored_sources(database: Database, folder: str = "") -> dict[str, int]:
    """How many source files are in each language that is not analysed, the commonest first."""
    condition, parameters = within(folder)
    by_language = f"""SELECT language, count(*) FROM files WHERE role = 'source' AND score IS NULL AND {condition}
                      GROUP BY language ORDER BY 2 DESC, 1"""
    return dict(database.execute(by_language, *parameters))


def dependents(database: Database, file: int) -> list[Neighbour]:
    """Those that count towards fan-in, the most depended-on first."""
    return _neighbours(database, file, given="target", wanted="source", condition=COUNTS_AS_DEPENDENT)


def dependent_tests(database: Database, file: int) -> list[Neighbour]:
    """Test files, and files whose inline tests alone use it."""
    return _neighbours(database, file, given="target", wanted="source", condition=COUNTS_AS_TEST)


def dependencies(database: Database, file: int) -> list[Neighbour]:
    return _neighbours(database, file, given="source", wanted="target")


def marks_of(database: Database, file: int) -> dict[MarkKind, str]:
    return dict(database.execute("SELECT kind, min(reason) FROM marks WHERE target = ? GROUP BY kind", file))


def unresolved_imports(database: Database, file: int | None = None) -> list[Gap]:
    return _gaps(database, "name != ''" + ("" if file is None else f" AND source = {file:d}"))


def manifest_problems(database: Database) -> list[Gap]:
    return _gaps(database, "name = ''")


def _gaps(database: Database, condition: str) -> list[Gap]:
    sql = f"SELECT path, line, name, reason FROM gaps CROSS JOIN files ON id = source WHERE {condition}"
    return [Gap(*row) for row in sorted(database.execute(sql))]


def _neighbours(database: Database, file: int, *, given: str, wanted: str, condition: str = "1") -> list[Neighbour]:
    sql = f"""SELECT path, role, kind, line, score FROM edges JOIN files AS user ON id = {wanted}
              WHERE {given} = ? AND {condition} ORDER BY fan_in DESC, path"""
    return [Neighbour(*row) for row in database.execute(sql, file)]


class Node(msgspec.Struct, frozen=True, gc=False):
    """The little that a walk or a drawing of the graph needs of a file."""

    path: str
    language: str | None
    role: Role
    score: int | None


def nodes_by_id(database: Database, ids: Iterable[int]) -> dict[int, Node]:
    """These files as nodes of the graph, in path order."""
    sql = f"SELECT id, path, language, role, score FROM files WHERE id IN {LIST} ORDER BY path"
    return {file: Node(*details) for file, *details in database.execute(sql, as_list(ids))}


def files_within(database: Database, folder: str) -> list[File]:
    """The files in a folder, or the one file of that name, in path order."""
    condition, parameters = within(folder)
    return select_files(database, f"WHERE {condition} ORDER BY path", *parameters)
