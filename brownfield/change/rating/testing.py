"""Whether a change comes with tests of its code, and whether it weakens the tests that there were."""

import re
from collections import Counter
from collections.abc import Iterator

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found, found_at
from brownfield.change.reading.altered_tests import alters_tests, skip_marks
from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.edits import changed_code, changes_meaning, is_only_a_link
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.record import compiled
from brownfield.repository.paths import basename, parent
from brownfield.roles.test_names import is_runnable_test, is_test_support

_ASSERTION = re.compile(
    r"(?<![A-Za-z])(?:[Aa]ssert|XCTAssert|ASSERT|EXPECT_|refute|must_|wont_)|\bexpect ?[({]|\.[Ss]hould"
    r"|\brequire\.[A-Z]|\bt\.(?:Error|Fatal|Fail)|\braises\("
)


def how_it_is_tested(evidence: ChangeEvidence) -> Iterator[Finding]:
    """Findings for untested code, and for tests that are skipped, focused or no longer collected."""
    yield from _untested(evidence)
    marks = list(_added_marks(evidence.files))
    yield from found_at("tests_skipped", "Tests are skipped, focused or expected to fail", marks)
    yield from _lost_assertions(evidence)
    retired = paths_of([file for file in evidence.files if _leaves_the_suite(file)])
    yield from found("tests_moved_out", "Tests are moved or renamed out of the test suite", retired)


def _untested(evidence: ChangeEvidence) -> list[Finding]:
    sources = [file for file in evidence.files if file.needs_tests and file.path not in evidence.impact.tested]
    if not any(file.changes_tests for file in evidence.files):
        return found("no_tests", "Code changes with no tests", paths_of(list(filter(changes_meaning, sources))))
    # Deleted code has a rule of its own, and so has code of which the map cannot say what reaches it.
    sources = [file for file in sources if file.diff.status != "deleted" and _changes_more_than_imports(file)]
    if sources and any(map(alters_tests, evidence.files)):
        unmapped = set(paths_of(evidence.unmapped_code()))
        sources = [file for file in sources if evidence.impact.head and file.path not in unmapped]
    return found("no_tests", "No added or altered test reaches the changed code", paths_of(sources))


def _changes_more_than_imports(file: ChangedFile) -> bool:
    lines = changed_code(file.diff.before + file.diff.after, file.language)
    return not all(map(is_only_a_link, lines)) and changes_meaning(file)


def _added_marks(files: list[ChangedFile]) -> Iterator[tuple[str, int]]:
    """The marks that are new. One that is removed elsewhere, from the same test, has only moved."""
    tests = [file for file in files if file.changes_tests and file.language]
    added = [(file.path, mark) for file in tests for mark in skip_marks(file.diff.after, file.language)]
    if not added:
        return
    removed = Counter((mark.text, mark.on) for file in tests for mark in skip_marks(file.diff.before, file.language))
    for path, mark in added:
        removed[mark.text, mark.on] -= 1
        if removed[mark.text, mark.on] < 0 and not mark.guards_new_test:
            yield path, mark.line


def _lost_assertions(evidence: ChangeEvidence) -> list[Finding]:
    """The tests that lose assertions, if the change does so as a whole and keeps as many lines of tests."""
    tests = [file for file in evidence.files if file.changes_tests and file.holds_code and not file.is_source]
    if evidence.points.signal("tests_removed") or not any(file.tests_removed for file in tests):
        return []
    lost = {file.path: _assertions(file.diff.before, file) - _assertions(file.diff.after, file) for file in tests}
    weaker = [path for path, number in lost.items() if number > 0] if sum(lost.values()) > 0 else []
    return found("assertions_removed", "Tests lose assertions", weaker)


def _assertions(excerpts: list[Excerpt], file: ChangedFile) -> int:
    lines = changed_code(excerpts, file.language)
    return sum(1 for line in lines if _ASSERTION.search(line.code) and not is_only_a_link(line))


def _leaves_the_suite(file: ChangedFile) -> bool:
    if file.diff.status != "renamed" or file.old_role != "test" or not file.language:
        return False
    return file.role != "test" or (_is_collected(file.diff.old_path) and not _is_collected(file.path))


def _is_collected(path: str) -> bool:
    language = language_of(path)
    runners, rooted = record_of(language).runners, f"/{parent(path).lower()}/{basename(path)}"
    if not language or compiled(runners.ignored).search(rooted):
        return False
    return is_runnable_test(path) or (bool(compiled(runners.collected).search(rooted)) and not is_test_support(path))
