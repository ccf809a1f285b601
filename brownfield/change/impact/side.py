"""What the map says of the changed files, on one side of the change."""

from collections import defaultdict
from typing import get_args

import msgspec

from brownfield.answers.related_tests import is_test_support, named_tests
from brownfield.graph.reach import rings
from brownfield.languages.links import RunTime
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import COUNTS_AS_DEPENDENT, COUNTS_AS_TEST, Edge, File, files_at


class Side(msgspec.Struct, frozen=True):
    files: dict[str, File] = {}
    users: dict[str, list[str]] = {}  # the direct dependents that count towards fan-in
    tests: dict[str, list[str]] = {}  # named for the file, or depending on it
    loaded: dict[str, list[str]] = {}  # how a runtime or framework loads it
    runs: dict[str, set[RunTime]] = {}  # when loaded code runs
    unresolved: dict[str, set[str]] = {}
    groups: dict[str, int] = {}  # every file that is in a cycle, with its cycle's number


def read_side(database: Database, paths: list[str]) -> Side:
    files = files_at(database, paths)
    names, ids = {file.id: file.path for file in files}, as_list(file.id for file in files)
    users, loaded, unresolved = defaultdict(list), defaultdict(list), defaultdict(set)
    tests = defaultdict(list, named_tests(database, files))
    incoming = f"""SELECT target, path, {COUNTS_AS_TEST}, {COUNTS_AS_DEPENDENT}
                   FROM edges JOIN files AS user ON id = source WHERE target IN {LIST} ORDER BY path"""
    for target, path, is_test, is_dependent in database.execute(incoming, ids):
        if is_test:
            tests[names[target]].append(path)
        elif is_dependent:
            users[names[target]].append(path)
    marks = f"SELECT target, reason FROM marks WHERE kind = 'loaded' AND target IN {LIST} ORDER BY reason"
    for target, reason in database.execute(marks, ids):
        loaded[names[target]].append(reason)
    for source, name in database.execute(f"SELECT source, name FROM gaps WHERE name != '' AND source IN {LIST}", ids):
        unresolved[names[source]].add(name)
    runs = defaultdict(set)
    marks = f"SELECT target, kind FROM marks WHERE kind IN {get_args(RunTime)} AND target IN {LIST}"
    for target, kind in database.execute(marks, ids):
        runs[names[target]].add(kind)
    groups = dict(database.execute("SELECT path, cycle FROM files WHERE cycle IS NOT NULL"))
    return Side(
        {file.path: file for file in files},
        dict(users),
        dict(tests),
        dict(loaded),
        dict(runs),
        dict(unresolved),
        groups,
    )


def imports_in_cycles(database: Database) -> list[Edge]:
    rows = database.execute(
        """SELECT one.path, other.path, kind, line FROM files AS one
           CROSS JOIN edges ON source = one.id CROSS JOIN files AS other ON other.id = target
           WHERE one.cycle IS NOT NULL AND other.cycle = one.cycle AND kind = 'import'"""
    )
    return [Edge(*row) for row in sorted(rows)]


def tests_reaching(database: Database, files: list[File]) -> list[str]:
    """The nearest first."""
    tests = f"SELECT path FROM files WHERE id IN {LIST} AND +role = 'test' ORDER BY path"
    reached = rings(database, (file.id for file in files), "dependents")
    return [path for ring in reached for path in database.column(tests, as_list(ring)) if not is_test_support(path)]
