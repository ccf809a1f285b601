"""Reads what one side's graph says of the files that a change touches."""

from collections.abc import Iterable
from typing import get_args

import msgspec

from brownfield.languages.links import RunTime
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import COUNTS_AS_DEPENDENT, COUNTS_AS_TEST, File


class Neighbourhood(msgspec.Struct, frozen=True):
    """The changed files as one side of the change has them, and what uses them there. All go by path."""

    files: dict[str, File] = {}
    users: dict[str, list[str]] = {}  # the direct dependents that count towards fan-in
    source_users: dict[str, list[str]] = {}  # the source files among them that name it, not just its interface
    tests: dict[str, list[str]] = {}  # named for the file, or depending on it
    loaded: set[str] = set()  # those that a runtime or framework loads by convention
    runs: dict[str, set[RunTime]] = {}  # when loaded code runs
    endpoints: set[str] = set()  # the files that run only on requests for their own routes
    unresolved: dict[str, set[str]] = {}  # its imports that look local and resolve to nothing


def neighbourhood(database: Database, files: list[File], named_tests: dict[str, list[str]]) -> Neighbourhood:
    """Gathers the dependents, tests, marks and unresolved imports of `files`."""
    paths, ids = {file.id: file.path for file in files}, as_list(file.id for file in files)
    found = Neighbourhood({file.path: file for file in files}, tests=dict(named_tests))
    incoming = f"""SELECT target, path, {COUNTS_AS_TEST}, {COUNTS_AS_DEPENDENT}
                   FROM edges CROSS JOIN files AS user ON id = source WHERE target IN {LIST} ORDER BY path"""
    for target, path, is_test, is_dependent in database.execute(incoming, ids):
        if is_test or is_dependent:
            (found.tests if is_test else found.users).setdefault(paths[target], []).append(path)
    naming = f"""SELECT target, path FROM edges CROSS JOIN files ON id = source WHERE target IN {LIST}
                 AND role = 'source' AND NOT by_tests AND NOT by_dispatch AND kind != 'via' ORDER BY path"""
    for target, path in database.execute(naming, ids):
        found.source_users.setdefault(paths[target], []).append(path)
    for target, kind in database.execute(f"SELECT target, kind FROM marks WHERE target IN {LIST}", ids):
        if kind == "loaded":
            found.loaded.add(paths[target])
        elif kind == "endpoint":
            found.endpoints.add(paths[target])
        elif kind in get_args(RunTime):
            found.runs.setdefault(paths[target], set()).add(kind)
    for source, name in database.execute(f"SELECT source, name FROM gaps WHERE name != '' AND source IN {LIST}", ids):
        found.unresolved.setdefault(paths[source], set()).add(name)
    return found


def failed_paths(database: Database) -> list[str]:
    """The files on which a resolver raised an error."""
    return database.column("SELECT path FROM marks CROSS JOIN files ON id = target WHERE kind = 'failed' ORDER BY path")


def unreadable_paths(database: Database) -> list[str]:
    """The files whose contents could not be had, as in a partial clone."""
    return database.column("SELECT path FROM files WHERE blob = '' ORDER BY path")


def misses_of(database: Database, paths: Iterable[str]) -> dict[str, tuple[str, int]]:
    """Those of `paths` that use something absent, misplaced or unresolved, in order. No other has a faulty import.

    Each has its blob and a digest of those uses: where two maps agree on both, the file has the same faults in each.
    """
    sql = f"SELECT path, blob, misses FROM files WHERE path IN {LIST} AND misses ORDER BY path"
    return {path: (blob, misses) for path, blob, misses in database.execute(sql, as_list(paths))}
