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
VENDORED_FILES = "(SELECT id FROM files WHERE role = 'vendored')"
# A condition on a row of `gaps`.
OWN_UNRESOLVED = f"name != '' AND source NOT IN {VENDORED_FILES}"
# Conditions on a row of `edges`, joined to its source as `user`.
COUNTS_AS_DEPENDENT = f"(user.role NOT IN {UNCOUNTED_ROLES} AND NOT by_tests)"
COUNTS_AS_TEST = "(user.role = 'test' OR by_tests AND user.role != 'vendored')"

Marks = dict[MarkKind, str]  # with one reason for each kind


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
    is_example: int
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


class Node(msgspec.Struct, frozen=True, gc=False):
    """The little that a walk or a drawing of the graph needs of a file."""

    path: str
    language: str | None
    role: Role
    score: int | None


class Edge(msgspec.Struct, frozen=True, gc=False):
    """One file's dependency on another, with the line of the source that makes it."""

    source: str
    target: str
    kind: EdgeKind
    line: int


class Neighbour(msgspec.Struct, frozen=True, gc=False):
    """A file at the other end of an edge."""

    path: str
    role: Role
    kind: EdgeKind
    line: int  # in whichever of the two files depends on the other
    score: int | None


class Gap(msgspec.Struct, frozen=True):
    """An import that resolves to nothing, or, with an empty `name`, a problem with a manifest."""

    path: str
    line: int
    name: str
    reason: str


_COLUMNS = ", ".join(f"files.{name}" for name in File.__struct_fields__)


def select_files(database: Database, clauses: str, *parameters: Any) -> list[File]:
    """Reads whole rows, for the store's own queries. `clauses` is the SQL after `FROM files`."""
    return [File(*row) for row in database.execute(f"SELECT {_COLUMNS} FROM files {clauses}", *parameters)]


def file_at(database: Database, path: str) -> File | None:
    """The mapped file at a path, if there is one."""
    return next(iter(select_files(database, "WHERE path = ?", path)), None)


def files_at(database: Database, paths: Iterable[str]) -> list[File]:
    """Those of `paths` that are mapped, in path order."""
    return select_files(database, f"WHERE path IN {LIST} ORDER BY path", as_list(paths))


def files_by_id(database: Database, ids: Iterable[int]) -> dict[int, File]:
    """These files, by id and in path order."""
    return {file.id: file for file in select_files(database, f"WHERE id IN {LIST} ORDER BY path", as_list(ids))}


def paths_by_id(database: Database, ids: Iterable[int]) -> dict[int, str]:
    """The paths of these files, in path order."""
    return dict(database.execute(f"SELECT id, path FROM files WHERE id IN {LIST} ORDER BY path", as_list(ids)))


def within(folder: str, table: str = "files") -> tuple[str, list[str]]:
    """For the store's own queries: a condition and its parameters, for a folder's files or the file of that name."""
    if not folder:
        return "1", []
    return f"({table}.path = ? OR {table}.path > ? AND {table}.path < ?)", [folder, folder + "/", folder + "0"]


def nodes_by_id(database: Database, ids: Iterable[int]) -> dict[int, Node]:
    """These files as nodes of the graph, in path order."""
    sql = f"SELECT id, path, language, role, score FROM files WHERE id IN {LIST} ORDER BY path"
    return {file: Node(*details) for file, *details in database.execute(sql, as_list(ids))}


def is_mapped(database: Database, path: str) -> bool:
    """Whether the map holds this file, or any file in this folder. The root always counts."""
    condition, parameters = within(path)
    return not path or bool(database.value(f"SELECT 1 FROM files WHERE {condition}", *parameters))


def paths_within(database: Database, folder: str) -> dict[int, str]:
    """By id and in path order, the paths of the files in a folder, or of the one file of that name."""
    condition, parameters = within(folder)
    return dict(database.execute(f"SELECT id, path FROM files WHERE {condition} ORDER BY path", *parameters))


def count_without_users(
    database: Database, folder: str, depth: int, language: str | None, fewest_lines: int
) -> tuple[int, int]:
    """How many source files in a folder, with `depth` slashes in their paths, nothing uses or loads, of how many."""
    condition, parameters = within(folder)
    sql = f"""SELECT count(*) FILTER (WHERE NOT fan_in AND NOT test_dependents
                                        AND NOT EXISTS (SELECT 1 FROM marks WHERE target = id)), count(*)
              FROM files WHERE {condition} AND length(path) - length(replace(path, '/', '')) = ?
                           AND +role = 'source' AND language = ? AND lines >= ?"""
    lone, total = database.execute(sql, *parameters, depth, language, fewest_lines).fetchone()
    return lone, total


def mapped_blobs(database: Database) -> dict[str, str]:
    """The blob id of each file that could be read, by path."""
    return dict(database.execute("SELECT path, blob FROM files WHERE blob != ''"))


def code_files(database: Database) -> list[File]:
    """All code, and any other file that has an edge, in path order."""
    joined = "id IN (SELECT source FROM edges) OR id IN (SELECT target FROM edges)"
    return select_files(database, f"WHERE language IS NOT NULL OR role = 'source' OR {joined} ORDER BY path")


def paths_in_other_languages(database: Database, languages: Iterable[str]) -> list[str]:
    """The project's own files that are in none of `languages`, documents aside: templates, configuration, data."""
    roles = ("docs", "lockfile", "vendored", "generated")
    sql = f"SELECT path FROM files WHERE coalesce(language, '') NOT IN {LIST} AND role NOT IN {roles} ORDER BY path"
    return database.column(sql, as_list(languages))


def unanalysed_paths(database: Database) -> list[str]:
    """The project's own files, documents and manifests aside, that are in no analysed language, in path order."""
    roles = ("docs", "lockfile", "vendored", "generated", "manifest", "migration")
    # Among the tests, a file in no language is their data.
    own = f"role NOT IN {roles} AND (role != 'test' OR language IS NOT NULL)"
    return sorted(database.column(f"SELECT path FROM files WHERE score IS NULL AND {own}"))


def miswired_files(database: Database) -> list[tuple[str, str]]:
    """Each part of wiring that raised an error, with each file on which it did."""
    return sorted(
        database.execute("SELECT reason, path FROM marks CROSS JOIN files ON id = target WHERE kind = 'miswired'")
    )


def files_not_fully_parsed(database: Database) -> list[File]:
    """The files in an analysed language that were skipped, or that have or may have a syntax error."""
    return select_files(database, "WHERE score IS NOT NULL AND (skipped IS NOT NULL OR error_line != 0) ORDER BY path")


def files_with_tested_subjects(database: Database, subjects: Iterable[str]) -> list[File]:
    """The tests that are named for any of `subjects`, and the files that they are named for, in path order."""
    tested = f"SELECT subject FROM files WHERE subject IN {LIST} AND +role = 'test'"
    return select_files(database, f"WHERE subject IN ({tested}) ORDER BY path", as_list(subjects))


def modules_with_source(database: Database) -> set[str]:
    """The workspace members and build modules that hold any source file."""
    return set(database.column("SELECT DISTINCT module FROM files WHERE +role = 'source'"))


def files_with_inline_tests(database: Database) -> set[int]:
    """The files that hold tests of their own."""
    return set(database.column("SELECT target FROM marks WHERE kind = 'tested'"))


def marks_of(database: Database, file: int) -> Marks:
    """What resolving showed of a file, such as that it is published."""
    return marks_by_file(database, [file]).get(file, {})


def marks_by_file(database: Database, files: Iterable[int]) -> dict[int, Marks]:
    """By id, the marks of those of `files` that have any."""
    sql = f"SELECT target, kind, min(reason) FROM marks WHERE target IN {LIST} GROUP BY target, kind"
    marks: dict[int, Marks] = {}
    for file, kind, reason in database.execute(sql, as_list(files)):
        marks.setdefault(file, {})[kind] = reason
    return marks


def unresolved_imports(database: Database, files: Iterable[int] | None = None) -> list[Gap]:
    """The imports that look local and resolve to nothing, in some files or in all."""
    if files is None:
        return _gaps(database, "name != ''")
    return _gaps(database, f"name != '' AND source IN {LIST}", as_list(files))


def own_unresolved_imports(database: Database) -> list[Gap]:
    """All but those of vendored files. One committed bundle can hold a thousand, which nobody here can mend."""
    return _gaps(database, OWN_UNRESOLVED)


def manifest_problems(database: Database) -> list[Gap]:
    """What kept any manifest from being used in full."""
    return _gaps(database, "name = ''")


def _gaps(database: Database, condition: str, *parameters: str) -> list[Gap]:
    sql = f"SELECT path, line, name, reason FROM gaps CROSS JOIN files ON id = source WHERE {condition}"
    return [Gap(*row) for row in sorted(database.execute(sql, *parameters))]
