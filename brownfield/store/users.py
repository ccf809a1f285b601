"""Reads the files that use one file, with what each edge is like."""

import msgspec

from brownfield.languages.facts import EdgeKind
from brownfield.roles.classifier import Role
from brownfield.store.database import LIST, Database, as_list


class FileUser(msgspec.Struct, frozen=True, gc=False):
    """A file with an edge to another; schema/graph.sql explains the fields."""

    path: str
    role: Role
    kind: EdgeKind
    line: int
    by_tests: bool
    by_dispatch: bool
    by_pointer: bool
    how: str
    is_used: bool  # some file has an edge to it in turn


def users_of_file(database: Database, path: str) -> list[FileUser]:
    """The files with an edge to this one, in path order."""
    sql = """SELECT user.path, user.role, kind, line, by_tests, by_dispatch, by_pointer, how,
                    EXISTS (SELECT 1 FROM edges WHERE target = user.id)
             FROM files AS file CROSS JOIN edges ON target = file.id CROSS JOIN files AS user ON user.id = source
             WHERE file.path = ? ORDER BY user.path"""
    return [FileUser(*row) for row in database.execute(sql, path)]


def paths_in_role(database: Database, role: Role, module: str | None = None) -> list[str]:
    """The files that have a role and a language, in one build module or in all, in path order."""
    sql = "SELECT path FROM files WHERE role = ? AND language IS NOT NULL AND module = coalesce(?, module)"
    return sorted(database.column(sql, role, module))


def modules_using(database: Database, module: str) -> set[str]:
    """A build module, and those whose tests use a file of it."""
    sql = """SELECT DISTINCT test.module FROM files AS test CROSS JOIN edges ON source = test.id
             CROSS JOIN files AS file ON file.id = target WHERE test.role = 'test' AND file.module = ?"""
    return {module, *database.column(sql, module)}


def tests_without_source(database: Database) -> list[tuple[str, str]]:
    """The tests that import no source file, neither themselves nor through helpers, each with its build module."""
    sql = """WITH RECURSIVE joined(id) AS (
                 SELECT test.id FROM files AS test WHERE test.role = 'test' AND EXISTS (
                     SELECT 1 FROM edges CROSS JOIN files AS file ON file.id = target
                     WHERE source = test.id AND file.role = 'source' AND file.lines > 0 AND kind != 'convention')
                 UNION
                 SELECT source FROM joined CROSS JOIN edges ON target = joined.id AND kind != 'convention'
                 CROSS JOIN files AS test ON test.id = source WHERE test.role = 'test')
             SELECT path, module FROM files WHERE role = 'test' AND language IS NOT NULL AND id NOT IN joined"""
    return sorted(database.execute(sql))


def tests_with_users(database: Database) -> list[str]:
    """The files among the tests that some file has an edge to."""
    return database.column(
        "SELECT path FROM files WHERE role = 'test' AND EXISTS (SELECT 1 FROM edges WHERE target = id)"
    )


def tests_with_requests(database: Database) -> set[str]:
    """The files among the tests that have an edge to a handler of routes."""
    sql = """SELECT DISTINCT path FROM marks CROSS JOIN edges ON edges.target = marks.target
             CROSS JOIN files ON id = edges.source WHERE marks.kind = 'handler' AND role = 'test'"""
    return set(database.column(sql))


def loaded_paths(database: Database, paths: list[str]) -> list[str]:
    """Those of `paths` that a runtime or framework loads by convention, in path order."""
    sql = f"SELECT DISTINCT path FROM files CROSS JOIN marks ON target = id WHERE path IN {LIST} AND kind = 'loaded'"
    return sorted(database.column(sql, as_list(paths)))


def modules_serving_requests(database: Database) -> set[str]:
    """The build modules with code, examples aside, that runs on every request, or with routes and a way to start."""
    sql = """SELECT module FROM marks CROSS JOIN files ON id = target
             WHERE kind IN ('request', 'handler', 'start_up') AND role != 'test' AND NOT is_example
             GROUP BY module HAVING max(kind = 'request') OR max(kind = 'handler') AND max(kind = 'start_up')"""
    return set(database.column(sql))
