"""Findings for tests that a change weakens: skipped, cut short, deleted, no longer collected, or asserting less."""

import re
from collections import Counter
from collections.abc import Iterator

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found, found_at
from brownfield.change.rating.lost_tests import Losses
from brownfield.change.rating.safeguards.constants import constant_conditions, early_returns
from brownfield.change.rating.safeguards.handlers import silent_handlers
from brownfield.change.rating.safeguards.signs import added_hits
from brownfield.change.reading.altered_tests import skip_marks
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Location, code_edits, words_in
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.languages.checks.assertions import ASSERTION, is_tautology
from brownfield.languages.checks.suites import suites_of
from brownfield.languages.lexing import without_spacing
from brownfield.patterns import compiled
from brownfield.repository.paths import basename
from brownfield.roles.collected import is_collected
from brownfield.roles.test_names import is_test_support

_LEAVES_QUIETLY = r"\s*+(?:if ?\(.*\) (?:\{ )?)?(?P<exit>return)(?: (?:if|unless) .*|;? ?\}?)\s*+"


def weakened_tests(evidence: ChangeEvidence) -> Iterator[Finding]:
    """The findings of every check here."""
    files = [file for file in evidence.files if file.changes_tests and file.holds_code]
    edits = code_edits(files)
    skipped = [*_added_marks(edits), *(place for edit in edits for place in _added_constraints(edit))]
    yield from found_at("tests_skipped", "A test is skipped, focused or expected to fail", sorted(set(skipped)))
    yield from found_at(
        "tests_skipped", "A test is cut short, or its failure is caught", sorted(set(_cut_short(edits)))
    )
    retried = [hit.place for hit in added_hits([each for each in edits if each.old.excerpt.text], "retry")]
    yield from found_at("tests_skipped", "A test that fails is run again until it passes", retried)
    vacuous = [side.place_of_line(at) for _, side in edits for at in side.edited if _is_new_tautology(side, at)]
    yield from found_at("vacuous_assertion", "An assertion cannot fail", vacuous)

    losses = Losses(edits, evidence.files)
    uncollected = [*losses.uncollected, *(place for edit in edits for place in _uncollected_headings(edit))]
    yield from found_at("assertions_removed", "A test loses an assertion", sorted(set(losses.assertions)))
    yield from found_at("tests_removed", "A test is removed", [*losses.tests], [*losses.tests.values()])
    yield from found_at("tests_moved_out", "A test is no longer collected", uncollected)
    retired = paths_of([file for file in evidence.files if _leaves_the_suite(file, edits)])
    yield from found("tests_moved_out", "Tests are moved or renamed out of the test suite", retired)


def _is_new_tautology(side: CodeSide, at: int) -> bool:
    is_vacuous = is_tautology(side.code_lines[at], side.lines[at]) and (side.file.is_test or at in side.test_lines)
    # Where a test plans how many assertions it makes, one that always passes says that its line was reached.
    is_counted = is_vacuous and ("t.plan(" in side.masked.code or " => $" in side.lines[at])
    return is_vacuous and not is_counted and without_spacing(side.lines[at]) not in side.other.edited_text


def _cut_short(edits: list[CodeEdit]) -> Iterator[Location]:
    """An early `return`, a constant condition or a silent handler, in a test file that was there before."""
    edits = [edit for edit in edits if edit.new.file.is_test and edit.new.syntax and edit.old.excerpt.text]
    edits = [edit for edit in edits if is_collected(edit.new.file.path)]
    for old, new in edits:
        conditions = constant_conditions([CodeEdit(old, new)])
        yield from (each for each in conditions if not _is_new_tautology(new, each[1] - new.excerpt.first_line))
        yield from early_returns(new)
        yield from _conditional_returns(new)
        for handler in silent_handlers(new):
            assertions = (line for line in handler.watched.split("\n") if compiled(ASSERTION).search(line))
            was_there = any(without_spacing(line) in without_spacing(old.masked.code) for line in assertions)
            if (
                was_there
                and new.is_edited(handler.at, handler.at + 1)
                and not re.search(r"(?i)\bfail", handler.watched)
            ):
                yield new.place(handler.at)


def _conditional_returns(side: CodeSide) -> Iterator[Location]:
    """The added exits, under some condition, from a test that goes on to an old assertion."""
    asserts = compiled(ASSERTION).search
    for at in side.edited:
        leaves = compiled(_LEAVES_QUIETLY).fullmatch(side.code_lines[at])
        if (
            leaves
            and "if" in "".join(side.code_lines[at - 1 : at + 1])
            and not any(map(asserts, side.code_lines[at - 2 : at]))
        ):
            function = side.tree.declaration_at(side.offset_of(at) + leaves.start("exit"))
            rest = range(at + 1, side.line_at(function.end - 1) + 1) if function else ()
            if any(asserts(side.code_lines[each]) and not side.edited_between(each, each + 1) for each in rest):
                yield side.place_of_line(at)


def _added_marks(edits: list[CodeEdit]) -> Iterator[Location]:
    """The marks that are new. One that is respelt in place, or removed elsewhere from the same test, is not."""
    added = [(new, mark) for _, new in edits for mark in skip_marks([new.excerpt], new.file.language)]
    earlier = (
        [(old, mark) for old, _ in edits for mark in skip_marks([old.excerpt], old.file.language)] if added else []
    )
    removed = Counter((mark.text, mark.on) for _, mark in earlier)
    replaced = {
        (old.other, old.line_across(mark.line - old.excerpt.first_line), mark.is_conditional) for old, mark in earlier
    }
    for new, mark in added:
        removed[mark.text, mark.on] -= 1
        is_respelt = (new, mark.line - new.excerpt.first_line, mark.is_conditional) in replaced
        # Among the helpers that set a suite up, a bare `skip` is some tool's setting.
        is_a_setting = mark.text.isalpha() and is_test_support(new.file.path)
        guards_new_test = mark.guards_new_test and not _is_on_an_old_test(new, mark.line - new.excerpt.first_line)
        if removed[mark.text, mark.on] < 0 and not (guards_new_test or is_respelt or is_a_setting):
            yield new.file.path, mark.line


def _is_on_an_old_test(side: CodeSide, at: int) -> bool:
    """Whether a mark is written into the line that declares a test, whose title was there before."""
    title = re.search(r"""\)\(\s*+(['"`].+)""", "".join(side.lines[at : at + 2]))
    opening = re.match(r"(.).+?\1", title[1]) if title else None
    return opening is not None and without_spacing(opening[0]) in side.other.edited_text


def _added_constraints(edit: CodeEdit) -> Iterator[Location]:
    """The build constraints put on tests that had none."""
    old, new = edit
    pattern = compiled(suites_of(new.file.language).constraint)
    if old.excerpt.text and not any(pattern.search(old.lines[at]) for at in old.edited):
        marked = (at for at in new.edited if pattern.search(new.lines[at]))
        is_on_old_code = (at for at in marked if new.replacement(at) or not new.edited_between(at + 1, at + 2))
        yield from map(new.place_of_line, is_on_old_code)


def _uncollected_headings(edit: CodeEdit) -> Iterator[Location]:
    """The tests and classes that lose the name, base or visibility by which they were found, and are no helpers."""
    old, new = edit
    suites = suites_of(old.file.language)
    for at in new.edited if old.edited and suites.uncollected_heading else ():
        heading = compiled(suites.uncollected_heading).search(new.lines[at])
        replaced = new.replacement(at) if heading and is_collected(new.file.path) else []
        was_collected = len(replaced) == 1 and compiled(suites.collected_heading).search(old.lines[replaced[0]])
        if heading and was_collected and len(re.findall(rf"\b{heading[1]}\b", new.masked.code)) == 1:
            yield new.place_of_line(at)


def _leaves_the_suite(file: ChangedFile, edits: list[CodeEdit]) -> bool:
    """Whether a file of tests gets a name that is not run, other than to become a base that other tests import."""
    if file.diff.status != "renamed" or file.old_role != "test" or not file.language:
        return False
    stem = basename(file.path).partition(".")[0]
    if any(stem in words_in(new.lines[at]) for _, new in edits if new.file is not file for at in new.edited):
        return False
    return is_collected(file.diff.old_path) and (file.role != "test" or not is_collected(file.path))
