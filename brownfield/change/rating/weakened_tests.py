"""Findings for tests that a change weakens: skipped, cut short, deleted, no longer collected, or asserting less."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found, found_at
from brownfield.change.rating.safeguards.constants import constant_conditions, early_returns
from brownfield.change.rating.safeguards.handlers import silent_handlers
from brownfield.change.reading.altered_tests import CaseLines, cases_in, skip_marks
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Location, code_edits
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.languages.checks.assertions import ASSERTION, is_tautology, proves_something
from brownfield.languages.checks.suites import suites_of
from brownfield.languages.file_types import language_of
from brownfield.languages.lexing import without_spacing
from brownfield.languages.record import compiled
from brownfield.repository.paths import basename, parent
from brownfield.roles.test_names import is_runnable_test, is_test_support

_WORD = re.compile(r"\w+")
_CALLED = re.compile(r"(\w++)[(!]")
# One row of a table of cases, as an attribute or as a tuple, list or record on a line of its own.
_ROW = (
    r"\s*+(?:\[(?:InlineData|TestCase|DataRow)\(|#\[(?:test_)?case\b"
    r"""|[(\[{].*,.*[)\]}],\s*+$)"""
)


def weakened_tests(evidence: ChangeEvidence) -> Iterator[Finding]:
    """The findings of every check here."""
    files = [file for file in evidence.files if file.changes_tests and file.holds_code]
    edits = code_edits(files)
    skipped = [*_added_marks(files), *(place for edit in edits for place in _added_constraints(edit))]
    yield from found_at("tests_skipped", "A test is skipped, focused or expected to fail", sorted(set(skipped)))
    yield from found_at(
        "tests_skipped", "A test is cut short, or its failure is caught", sorted(set(_cut_short(edits)))
    )
    vacuous = [side.place_of_line(at) for _, side in edits for at in side.edited if _is_new_tautology(side, at)]
    yield from found_at("vacuous_assertion", "An assertion cannot fail", vacuous)

    losses = _Losses(edits, evidence.files)
    yield from found_at("assertions_removed", "A test loses an assertion", sorted(set(losses.assertions)))
    yield from found_at("tests_removed", "A test is removed", [*losses.tests], [*losses.tests.values()])
    yield from found_at("tests_moved_out", "A test is no longer collected", losses.uncollected)
    retired = paths_of([file for file in evidence.files if _leaves_the_suite(file)])
    yield from found("tests_moved_out", "Tests are moved or renamed out of the test suite", retired)


class _Losses:
    """Follows each edited test of the base to the head, and lists what it loses on the way."""

    def __init__(self, edits: list[CodeEdit], files: list[ChangedFile]) -> None:
        self._edits, self._files = edits, files
        self.assertions: list[Location] = []
        self.tests: dict[Location, str] = {}  # where tests were, with the title of the first
        self.uncollected: list[Location] = []
        for old, new in edits:
            before = cases_in(old.code_lines, old.file.language) if old.edited else []
            after = cases_in(new.code_lines, new.file.language) if before else []
            for case, following in zip_longest(before, before[1:]):
                if old.is_edited(old.offset_of(case.start), old.offset_of(case.end)):
                    # A group answers only for the lines before the first test in it.
                    self._follow(case, min(case.end, following.start if following else case.end), old, after)
            if old.edited and not before and _is_collected(old.file.path) and self._is_mostly_gone(old):
                self.tests[new.place_of_line(old.line_across(old.edited[0]))] = basename(old.file.path)

    def _follow(self, case: CaseLines, own_end: int, old: CodeSide, after: list[CaseLines]) -> None:
        new, heading = old.other, old.line_across(case.heading)
        body = [at for at in range(case.heading, case.end) if _WORD.search(old.code_lines[at])]
        kept = [old.line_across(at) for at in body if not old.is_edited(old.offset_of(at), old.offset_of(at) + 1)]
        if successor := _successor(case, kept, old, after):
            self._compare(case, own_end, successor, old)
        elif kept and 2 * len(kept) >= len(body) - 1:
            self.uncollected += [new.place_of_line(heading)] if _is_uncalled(new, heading) else []
        elif own_end == case.end and not self._lives_on(case, old):
            self.tests.setdefault(new.place_of_line(heading), _title(old.lines[case.heading]))

    def _compare(self, case: CaseLines, own_end: int, successor: CaseLines, old: CodeSide) -> None:
        new = old.other
        removed = [at for at in old.edited if case.start <= at < own_end and not self._is_explained(old.lines[at])]
        rows = [at for at in removed if compiled(_ROW).match(old.lines[at]) and not _replacement(old, at)]
        if rows and _count_rows(old, case) > _count_rows(new, successor):
            self.tests.setdefault(
                new.place_of_line(old.line_across(rows[0])), f"a case of {_title(old.lines[case.heading])}"
            )
        lost = _count_assertions(old, case) - _count_assertions(new, successor)
        # A test that is rewritten at length is a new test, whatever the count.
        if lost > 0 and sum(successor.start <= at < successor.end for at in new.edited) <= lost + 1:
            for at in removed:
                if _asserts(old, at) and not any(
                    _may_assert(new, each, old.lines[at]) for each in _replacement(old, at)
                ):
                    self.assertions.append(new.place_of_line(old.line_across(at)))

    def _lives_on(self, case: CaseLines, old: CodeSide) -> bool:
        """Whether most of what set a test apart is in added test code, or what it tested is gone too."""
        text = "\n".join(old.lines[case.start : case.end])
        if without_spacing(old.lines[case.heading]) in self._added_lines or self._is_explained(text):
            return True
        edited = set(old.edited)
        rest = set(_WORD.findall("\n".join(line for at, line in enumerate(old.lines) if at not in edited)))
        own = set(_WORD.findall("\n".join(old.lines[case.heading + 1 : case.end]))) - rest
        own = own or set(_WORD.findall(text)) - rest
        return 3 * len(own & self._added_words) >= 2 * len(own) and bool(self._added_words)

    def _is_explained(self, text: str) -> bool:
        """Whether removed test code has moved, or calls a function that the change removes."""
        return without_spacing(text) in self._added_lines or not self._removed_functions.isdisjoint(
            _CALLED.findall(text)
        )

    def _is_mostly_gone(self, old: CodeSide) -> bool:
        """For a file whose tests cannot be told apart."""
        gone = sum(not self._is_explained(old.lines[at]) for at in old.edited)
        return 2 * (gone - len(old.other.edited)) > sum(1 for line in old.lines if line.strip())

    @cached_property
    def _added_lines(self) -> set[str]:
        return {without_spacing(side.lines[at]) for _, side in self._edits for at in side.edited}

    @cached_property
    def _added_words(self) -> set[str]:
        return {word for _, side in self._edits for at in side.edited for word in _WORD.findall(side.lines[at])}

    @cached_property
    def _removed_functions(self) -> set[str]:
        edits = code_edits([file for file in self._files if file.is_source and file.language])
        declares = compiled(
            r"\b(?:def|func?|fn|function|class|public|internal)\b[^=(\n]*?(?:\([^()]*+\) )?(\w++) ?[(<:{\n]"
        )
        names = {
            name for old, _ in edits for at in old.edited for name in declares.findall(old.code_lines[at][:300] + "\n")
        }
        return {name for name in names if not any(name in new.masked.code for _, new in edits)}


def _successor(case: CaseLines, kept: list[int], old: CodeSide, after: list[CaseLines]) -> CaseLines | None:
    """The test at the head that has the same heading, or else the one that was retitled and holds its kept lines."""
    title, heading = _title(old.lines[case.heading]), old.line_across(case.heading)
    namesakes = [each for each in after if _title(old.other.lines[each.heading]) == title]
    if namesakes:
        return min(namesakes, key=lambda each: abs(each.heading - heading))
    holders = [each for each in after if kept and each.start <= kept[len(kept) // 2] < each.end]
    return holders[-1] if holders and case.heading in old.edited and holders[-1].heading in old.other.edited else None


def _title(heading: str) -> str:
    named = re.search(r"""\A[^'"`]{0,30}?(['"`])(.{1,80}?)\1|(\w++)\s*+(?:\((?![^()]*+\) \w++\()|$)""", heading.strip())
    return (named[2] or named[3]) if named else heading.strip()[:60]


def _is_uncalled(side: CodeSide, heading: int) -> bool:
    """Whether a line declares a function that nothing in the file calls, unlike a test that became a helper."""
    name = _title(side.lines[heading]) if heading < len(side.lines) else ""
    return bool(name) and len(re.findall(rf"\b{re.escape(name)}\b", side.masked.uncommented)) == 1


def _replacement(old: CodeSide, line: int) -> list[int]:
    """The added lines that stand where a removed one was."""
    changed, at = set(old.other.excerpt.changed), old.line_across(line)
    first = at
    while at in changed:
        at += 1
    return [each for each in range(first, at) if old.other.lines[each].strip()]


def _asserts(side: CodeSide, at: int) -> bool:
    """Whether a line proves something, unlike one that only tells a type checker that the next line is safe."""
    subject = side.code_lines[at].strip().rpartition(" ")[2]
    is_hint = side.code_lines[at].split()[1:] == [subject] and f"{subject}." in "".join(
        side.code_lines[at + 1 : at + 3]
    )
    return not is_hint and proves_something(side.code_lines[at], side.lines[at])


def _may_assert(side: CodeSide, at: int, removed: str) -> bool:
    """Whether a line asserts, or calls something new that may be a helper which does."""
    if compiled(ASSERTION).search(side.code_lines[at]):
        return _asserts(side, at)
    calls = set(_CALLED.findall(side.code_lines[at])) - set(_CALLED.findall(removed))
    return any(not re.match("(?i)print|log|puts", call) and call not in side.other.edited_text for call in calls)


def _count_assertions(side: CodeSide, case: CaseLines) -> int:
    return sum(_asserts(side, at) for at in range(case.start, case.end))


def _count_rows(side: CodeSide, case: CaseLines) -> int:
    return sum(1 for line in side.lines[case.start : case.end] if compiled(_ROW).match(line))


def _is_new_tautology(side: CodeSide, at: int) -> bool:
    is_in_a_test = side.file.is_test or at in side.test_lines
    is_vacuous = is_in_a_test and is_tautology(side.code_lines[at], side.lines[at])
    return is_vacuous and without_spacing(side.lines[at]) not in side.other.edited_text


def _cut_short(edits: list[CodeEdit]) -> Iterator[Location]:
    """An early `return`, a constant condition or a silent handler, in a test file that was there before."""
    edits = [edit for edit in edits if edit.new.file.is_test and edit.new.syntax and edit.old.excerpt.text]
    edits = [edit for edit in edits if _is_collected(edit.new.file.path)]
    for old, new in edits:
        conditions = constant_conditions([CodeEdit(old, new)])
        yield from (each for each in conditions if not _is_new_tautology(new, each[1] - new.excerpt.first_line))
        yield from early_returns(new)
        for handler in silent_handlers(new):
            assertions = (line for line in handler.watched.split("\n") if compiled(ASSERTION).search(line))
            was_there = any(without_spacing(line) in without_spacing(old.masked.code) for line in assertions)
            if (
                was_there
                and new.is_edited(handler.at, handler.at + 1)
                and not re.search(r"(?i)\bfail", handler.watched)
            ):
                yield new.place(handler.at)


def _added_marks(files: list[ChangedFile]) -> Iterator[Location]:
    """The marks that are new. One that is removed elsewhere, from the same test, has only moved."""
    added = [(file.path, mark) for file in files for mark in skip_marks(file.diff.after, file.language)]
    # Among the helpers that set a suite up, a bare `skip` is some tool's setting.
    added = [(path, mark) for path, mark in added if not (mark.text.isalpha() and is_test_support(path))]
    if not added:
        return
    removed = Counter((mark.text, mark.on) for file in files for mark in skip_marks(file.diff.before, file.language))
    for path, mark in added:
        removed[mark.text, mark.on] -= 1
        if removed[mark.text, mark.on] < 0 and not mark.guards_new_test:
            yield path, mark.line


def _added_constraints(edit: CodeEdit) -> Iterator[Location]:
    """The build constraints put on tests that had none."""
    old, new = edit
    pattern = compiled(suites_of(new.file.language).constraint)
    if old.excerpt.text and not any(pattern.search(old.lines[at]) for at in old.edited):
        yield from (new.place_of_line(at) for at in new.edited if pattern.search(new.lines[at]))


def _leaves_the_suite(file: ChangedFile) -> bool:
    if file.diff.status != "renamed" or file.old_role != "test" or not file.language:
        return False
    return _is_collected(file.diff.old_path) and (file.role != "test" or not _is_collected(file.path))


def _is_collected(path: str) -> bool:
    language = language_of(path)
    suites, rooted = suites_of(language), f"/{parent(path).lower()}/{basename(path)}"
    if not language or compiled(suites.ignored).search(rooted):
        return False
    return is_runnable_test(path) or (bool(compiled(suites.collected).search(rooted)) and not is_test_support(path))
