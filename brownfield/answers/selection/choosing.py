"""Selects the tests for changed files and symbols. Every command that names tests to run asks here."""

from collections.abc import Sequence

import msgspec

from brownfield.answers.related_tests import named_tests
from brownfield.answers.selection.records import SelectedTest, Selection
from brownfield.graph.dependents import DependentsWalk
from brownfield.roles.test_names import is_test_support
from brownfield.store.database import Database
from brownfield.store.files import files_at


class Touched(msgspec.Struct, frozen=True):
    """A file that changes."""

    path: str
    changes_tests: bool = False  # it is a test, or tests inside it change


def select_tests(database: Database, touched: Sequence[Touched]) -> Selection:
    """The changed tests, then those named for the changed files, then the rest by distance."""
    files, walk = files_at(database, (each.path for each in touched)), DependentsWalk(database)
    with_code = {file.path for file in files if file.language}
    tests = [SelectedTest(each.path, "changed", 0, each.path) for each in touched if each.changes_tests]
    tests = [test for test in tests if test.path in with_code]
    for path, named in named_tests(database, files).items():
        tests += [SelectedTest(test, "named", 1, path) for test in named]
    for distance, ring in enumerate(walk.rings(file.id for file in files), 1):
        reached = sorted((walk.nodes[test].path, walk.nodes[nearer].path) for test, nearer in ring.tests.items())
        tests += [SelectedTest(path, "depends", distance, through) for path, through in reached]
    first: dict[str, SelectedTest] = {}
    for test in tests:
        first.setdefault(test.path, test)
    return Selection([test for test in first.values() if not is_test_support(test.path)])
