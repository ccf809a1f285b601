"""What a change does to the code of tests: which lines are new, and which marks stop a test from running."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import dropwhile, takewhile, zip_longest
from typing import NamedTuple

from brownfield.change.reading.code_edits import indent_of
from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.edits import Line, changed_code, changes_meaning, is_only_a_link
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.checks.suites import has_word_of_a_mark, runs_nothing, suites_of
from brownfield.languages.file_types import record_of
from brownfield.languages.lexing import without_spacing
from brownfield.patterns import compiled, regex

_CONDITION = regex(r"\b(?:if|unless|else|elif|except|catch|rescue|case|guard)\b")
_LINES_IN_A_MARK = 10
_ANNOTATION_STARTS = ("@", "#[", "[")
_DECLARES = regex(r"[\w\])] +\w++ ?\([^()]*+\)[^()]*\{")
_BLOCK_EDGE = regex(r"\s*+(?:[{})\]]|end\b|$)")
_FUNCTION = regex(r"\b(?:def|func?|fn|function|void|Task) \w")


class CaseLines(NamedTuple):
    """Where a test stands, in lines counted from 0."""

    start: int  # its first annotation
    opening: int  # the line that makes it a test
    heading: int  # the line that names it
    end: int  # the line after it


class SkipMark(NamedTuple):
    """A changed line that skips a test, expects it to fail, or runs it alone."""

    line: int
    text: str
    on: str  # the line that declares what it is on, without spaces
    is_conditional: bool
    guards_new_test: bool  # it has a condition, and came with its test


def new_test_lines(file: ChangedFile) -> list[Line]:
    """The lines of test code that are added or altered. Comments, imports and lines that only move are left out."""
    if not file.tests_added:
        return []
    removed = Counter(without_spacing(line.uncommented) for line in changed_code(file.diff.before, file.language))
    inline = record_of(file.language).tests.inline
    fresh = []
    for excerpt in file.diff.after:
        spans = list(inline(excerpt.text.encode())) if inline and not file.is_test else None
        for line in changed_code([excerpt], file.language):
            text, number = without_spacing(line.uncommented), line.number - excerpt.first_line + 1
            removed[text] -= 1
            is_in_a_test = spans is None or any(first <= number <= last for first, last in spans)
            if removed[text] < 0 and is_in_a_test and not is_only_a_link(line):
                fresh.append(line)
    return fresh if fresh and changes_meaning(file) else []


def alters_tests(file: ChangedFile) -> bool:
    """Whether a file gains test code other than titles and empty bodies, or lets a skipped test run again."""
    if not all(runs_nothing(line.code) for line in new_test_lines(file)):
        return True
    if not file.tests_removed or file.diff.status == "deleted":
        return False
    return len(skip_marks(file.diff.before, file.language)) > len(skip_marks(file.diff.after, file.language))


def lines_of_untouched_tests(file: ChangedFile) -> set[int]:
    """The lines of a whole file's tests that stay as they were. None do if new code outside the tests may feed them."""
    excerpt = file.diff.after[0]
    cases = cases_in(excerpt.masked(file.language).code.split("\n"), file.language)
    changed = {line.number - 1 for line in changed_code([excerpt], file.language)}
    untouched, explained = set[int](), set[int]()
    for case, following in zip_longest(cases, cases[1:]):
        block = range(case.opening, case.end)
        if changed.isdisjoint(block):
            untouched.update(block)
        elif case.opening in changed or not following or following.opening not in block:
            explained.update(block)
    is_explained = all(line.number - 1 in explained for line in new_test_lines(file))
    return {at + 1 for at in untouched} if is_explained else set()


def cases_in(code: list[str], language: str | None) -> list[CaseLines]:
    """The tests and groups of tests among lines of code, by their openings and their indentation."""
    opening = compiled(suites_of(language).opening)
    # The lines that start something, each with its depth. Blank lines and closing brackets belong to what is above.
    starts = [(at, indent_of(line)) for at, line in enumerate(code) if not _BLOCK_EDGE.match(line)]
    cases = (_case_at(index, starts, code) for index, (at, _) in enumerate(starts) if opening.search(code[at]))
    # A test may have two marks that each declare it.
    return sorted({case.heading: case for case in cases}.values())


def _case_at(index: int, starts: list[tuple[int, int]], code: list[str]) -> CaseLines:
    opening, depth = starts[index]

    def level_with_it(indexes: range) -> Iterator[int]:
        return (starts[each][0] for each in indexes if starts[each][1] <= depth)

    def is_annotation(at: int) -> bool:
        return code[at].lstrip().startswith(_ANNOTATION_STARTS) and not _DECLARES.search(code[at])

    annotations = list(takewhile(is_annotation, level_with_it(range(index - 1, -1, -1))))
    below = dropwhile(is_annotation, level_with_it(range(index, len(starts))))
    heading = next(below, opening)
    return CaseLines(min(annotations, default=opening), opening, heading, next(below, len(code)))


def skip_marks(excerpts: list[Excerpt], language: str | None) -> list[SkipMark]:
    """The marks on the changed lines of one side of a file."""
    marked = (each for each in excerpts if has_word_of_a_mark(" ".join(line for _, line in each.changed_lines())))
    return [mark for excerpt in marked for mark in _marks_in(excerpt, language)]


def _marks_in(excerpt: Excerpt, language: str | None) -> Iterator[SkipMark]:
    suites = suites_of(language)
    text, changed = excerpt.masked(language), set(excerpt.changed)
    code, written = text.code.split("\n"), text.uncommented.split("\n")
    opening, is_new_file = compiled(suites.opening), len(changed) >= len(code) - 1
    cases = cache(partial(cases_in, code, language))
    at, counted, marked = 0, 0, -1
    pattern = "|".join(filter(None, [suites.disabling, suites.conditional and f"(?P<given>{suites.conditional})"]))
    span = excerpt.span_of(min(changed) - _LINES_IN_A_MARK, max(changed) + _LINES_IN_A_MARK)
    for match in compiled(pattern and f"(?m){pattern}").finditer(text.code, *span):
        at, counted = at + text.code.count("\n", counted, match.end() - 1), match.end() - 1
        if at in changed and at != marked and not match.groupdict().get("ignored"):
            marked = at
            holders = _holders(at, code, opening)
            has_condition = match.lastgroup == "given" or any(_CONDITION.search(code[each]) for each in holders)
            is_new = holders[-1] in changed and (is_new_file or bool(opening.search(code[at])) or holders[-1] != at)
            around = [case for case in cases() if case.start <= at < case.end] if has_condition and not is_new else []
            is_guard = has_condition and (is_new or any(case.heading in changed for case in around[-1:]))
            yield SkipMark(
                excerpt.first_line + at,
                without_spacing(match[0]),
                without_spacing(written[holders[-1]]),
                has_condition,
                is_guard,
            )


def _holders(at: int, code: list[str], opening: re.Pattern[str]) -> list[int]:
    """A mark's line, then the lines that lead to the declaration that it is on, which comes last."""
    if code[at].lstrip().startswith(_ANNOTATION_STARTS):
        below = (each for each in range(at, len(code)) if indent_of(code[each]) == indent_of(code[at]))
        return [at, next((each for each in below if code[each].lstrip()[:1].isalpha()), at)]
    holders = [at]
    for each in range(at - 1, -1, -1):
        last = code[holders[-1]]
        if not indent_of(last) or opening.search(last) or _FUNCTION.search(last):
            break
        if any(map(str.isalpha, code[each])) and indent_of(code[each]) < indent_of(last):
            holders.append(each)
    return holders
