"""The tests to run for a change."""

from brownfield.answers.selection.choosing import Touched, select_tests
from brownfield.answers.selection.records import SelectedTest, Selection
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.files import ChangedFile
from brownfield.mapping.sides import Side
from brownfield.roles.test_names import is_test_support


def tests_for_change(files: list[ChangedFile], versions: Versions, *, base: Side, head: Side) -> Selection:
    """The tests of the head that may run what the change alters, or that used what it removes."""
    gone = [Touched(file.diff.old_path) for file in files if file.diff.status in ("deleted", "renamed")]
    tests = {test.path: test for test in select_tests(head.database, _touched(files)).tests}
    for test in select_tests(base.database, gone).tests:
        tests.setdefault(test.path, test)
    return Selection([test for test in tests.values() if test.path in head.snapshot.blobs])


def tests_for_diff(files: list[ChangedFile], base: Side | None) -> Selection:
    """The tests for a bare diff, which has no head to map. Outside a repository, those that it changes."""
    changed = [file.path for file in files if file.changes_tests and file.language and not is_test_support(file.path)]
    tests = {path: SelectedTest(path, "changed", 0, path) for path in changed}
    for test in select_tests(base.database, [Touched(file.diff.old_path) for file in files]).tests if base else ():
        tests.setdefault(test.path, test)
    gone = {file.diff.old_path for file in files if file.diff.status in ("deleted", "renamed")}
    return Selection([test for test in tests.values() if test.path not in gone])


def _touched(files: list[ChangedFile]) -> list[Touched]:
    return [Touched(file.path, file.changes_tests) for file in files]
