"""The tests to run for a change."""

import msgspec

from brownfield.answers.selection.choosing import Touched, select_tests
from brownfield.answers.selection.code import Code, lines_of, unit_of
from brownfield.answers.selection.commands import with_commands
from brownfield.answers.selection.records import SelectedTest, Selection
from brownfield.answers.selection.suite import Suite
from brownfield.answers.selection.units import Unit
from brownfield.change.impact.changed_symbols import FileRevision, loose_lines
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.files import ChangedFile
from brownfield.mapping.sides import Side
from brownfield.roles.collected import may_be_collected
from brownfield.text import quoted

# In a wider change nearly every test is reached anyway, so files count as wholes.
_MOST_FILES_BY_SYMBOL = 100


def tests_for_change(files: list[ChangedFile], versions: Versions, *, base: Side, head: Side) -> Selection:
    """The tests of the head that may run what the change alters, or that used what it removes."""
    old, new = versions.base.index, versions.head.index
    by_path = {each.file.path: each for each in versions.files} if len(files) <= _MOST_FILES_BY_SYMBOL else {}
    kept = [_at_head(file, by_path.get(file.path)) for file in files if file.diff.status != "deleted"]
    suite = Suite(head.database, new.text)
    selection = select_tests(suite, kept, head.snapshot, new)
    if gone := [each for file in files if (each := _gone(file, by_path.get(file.path)))]:
        selection = _joined(selection, select_tests(Suite(base.database, old.text), gone, base.snapshot, old), suite)
    if submodule := next((file.path for file in files if file.diff.is_submodule), None):
        reason = f"{quoted(submodule)} is a submodule, whose files are not mapped."
        selection = msgspec.structs.replace(selection, run_all_tests=reason)
    return with_commands(selection, suite, new.project)


def tests_for_diff(files: list[ChangedFile], base: Side | None) -> Selection:
    """The tests for a bare diff, which has no head to map. Outside a repository, those that it changes."""
    changed = [file for file in files if file.changes_tests and file.language and file.diff.status != "deleted"]
    paths = [file.path for file in changed if not file.is_test or may_be_collected(file.path)]
    selection = Selection([SelectedTest(path, "changed", 0, path) for path in paths])
    if base is None:
        return selection
    suite = Suite(base.database, lambda path: base.snapshot.read(path) or b"")
    new_tests = {path for path in paths if path not in base.snapshot.blobs}
    touched = [Touched(file.diff.old_path, file.old_role) for file in files if file.path not in new_tests]
    selection = _joined(selection, select_tests(suite, touched, base.snapshot), suite)
    removed = {file.diff.old_path for file in files if _leaves_its_path(file)}
    selection = msgspec.structs.replace(selection, tests=[test for test in selection.tests if test.path not in removed])
    return with_commands(selection, suite, base.linker.project)


def _joined(first: Selection, second: Selection, suite: Suite) -> Selection:
    """Both selections, less the tests of the second that `suite` lacks."""
    known = set(first.paths)
    more = [test for test in second.tests if test.path not in known and suite.is_runnable(test.path)]
    return Selection(first.tests + more, first.run_all_tests or second.run_all_tests)


def _at_head(file: ChangedFile, revision: FileRevision | None) -> Touched:
    """What changes in a file that the head has. An edit outside its symbols and imports stands for all of it."""
    whole = Touched(file.path, file.role, changes_tests=file.changes_tests)
    # The runner starts all that is in a file of tests, and no code names it.
    is_test_file = file.is_test and may_be_collected(file.path)
    if revision is None or revision.symbols is None or is_test_file or file.diff.status not in ("modified", "added"):
        return whole
    if (imported := _imported_units(revision)) is None or file.diff.changes_mode or not revision.new:
        return whole
    altered = [each for symbol in revision.symbols for each in symbol.new if not each.is_in_inline_tests]
    lines = [lines_of(each) for symbol in revision.symbols for each in symbol.old + symbol.new]
    return Touched(file.path, file.role, [*map(unit_of, altered), *imported], lines, file.changes_tests)


def _imported_units(revision: FileRevision) -> list[Unit] | None:
    """The names on the changed lines of imports, whose users may now get something else. None for other loose code."""
    file, units = revision.file, []
    for side, excerpts in ((revision.new, file.diff.after), (revision.old, file.diff.before)):
        if side and (lines := {line.number for line in loose_lines(side, excerpts, file.language)}):
            uses = [use for _, use in side.uses() if use.line in lines]
            # An import of nothing that the file uses may be there for what loading it does.
            code = Code(side, b"")
            used = {use.line for use in uses if any(each.role != "import" for each in code.uses(use.name))}
            if used != lines or any(use.role != "import" for use in uses):
                return None
            units += [Unit(file.path, "import", use.name) for use in uses]
    return units


def _gone(file: ChangedFile, revision: FileRevision | None) -> Touched | None:
    """What only the base has of a file, as its users there may no longer show at the head."""
    if file.diff.status in ("added", "copied"):
        return None
    if _leaves_its_path(file) or (revision and revision.symbols is None):
        return Touched(file.diff.old_path, file.old_role)
    symbols = revision.symbols or [] if revision and not (file.is_test and may_be_collected(file.path)) else []
    removed = [each for symbol in symbols if not symbol.new for each in symbol.old if not each.is_in_inline_tests]
    return Touched(file.path, file.old_role, [*map(unit_of, removed)], [*map(lines_of, removed)]) if removed else None


def _leaves_its_path(file: ChangedFile) -> bool:
    return file.diff.status in ("deleted", "renamed")
