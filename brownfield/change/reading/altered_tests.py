"""What a change does to the code of tests: which lines are new, and which marks stop a test from running."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.edits import Line, changed_code, changes_meaning, is_only_a_link
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.file_types import record_of
from brownfield.languages.lexing import masked, without_spacing
from brownfield.languages.record import compiled

_CONDITION = re.compile(r"\b(?:if|unless|else|elif|except|catch|rescue|case|guard)\b")
_LINES_IN_A_MARK = 10
_ANNOTATION_STARTS = ("@", "#[", "[")
_BLOCK_EDGE = re.compile(r"\s*(?:[{})\]]|end\b)")
_FUNCTION = re.compile(r"\b(?:def|func?|fn|function|void|Task) \w")


class SkipMark(NamedTuple):
    """A changed line that skips a test, expects it to fail, or runs it alone."""

    line: int
    text: str
    on: str  # the line that declares what it is on, without spaces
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
    """Whether a file gains test code, or lets a skipped test run again."""
    if new_test_lines(file):
        return True
    if not file.tests_removed or file.diff.status == "deleted":
        return False
    return len(skip_marks(file.diff.before, file.language)) > len(skip_marks(file.diff.after, file.language))


def lines_of_untouched_tests(file: ChangedFile) -> set[int]:
    """The lines of a whole file's tests that stay as they were. None do if new code outside the tests may feed them."""
    excerpt, opening = file.diff.after[0], compiled(record_of(file.language).runners.opening)
    code = masked(excerpt.text, file.language).code.split("\n")
    starts = [at for at, line in enumerate(code) if opening.search(line)]
    changed = {line.number - 1 for line in changed_code([excerpt], file.language)}
    untouched, explained = set[int](), set[int]()
    for start, following in zip(starts, [*starts[1:], len(code)], strict=False):
        block = range(start, _end_of_block(start, code))
        if changed.isdisjoint(block):
            untouched.update(block)
        elif start in changed or following not in block:
            explained.update(block)
    is_explained = all(line.number - 1 in explained for line in new_test_lines(file))
    return {at + 1 for at in untouched} if is_explained else set()


def _end_of_block(start: int, code: list[str]) -> int:
    """The line after a declaration and its body, by their indentation."""
    heading = start
    while (
        heading + 1 < len(code) and code[heading].lstrip().startswith(_ANNOTATION_STARTS) and "{" not in code[heading]
    ):
        heading += 1
    for at in range(heading + 1, len(code)):
        if code[at].strip() and _indent(code[at]) <= _indent(code[start]) and not _BLOCK_EDGE.match(code[at]):
            return at
    return len(code)


def skip_marks(excerpts: list[Excerpt], language: str | None) -> list[SkipMark]:
    """The marks on the changed lines of one side of a file."""
    return [mark for excerpt in excerpts if excerpt.changed for mark in _marks_in(excerpt, language)]


def _marks_in(excerpt: Excerpt, language: str | None) -> Iterator[SkipMark]:
    runners = record_of(language).runners
    text, changed = masked(excerpt.text, language), set(excerpt.changed)
    code, written = text.code.split("\n"), text.uncommented.split("\n")
    opening, is_new_file = compiled(runners.opening), len(changed) >= len(code) - 1
    at = counted = 0
    pattern = "|".join(filter(None, [runners.disabling, runners.conditional and f"(?P<given>{runners.conditional})"]))
    span = excerpt.span_of(min(changed) - _LINES_IN_A_MARK, max(changed) + _LINES_IN_A_MARK)
    for match in compiled(pattern and f"(?m){pattern}").finditer(text.code, *span):
        at, counted = at + text.code.count("\n", counted, match.end() - 1), match.end() - 1
        if at in changed:
            holders = _holders(at, code, opening)
            has_condition = match.lastgroup == "given" or any(_CONDITION.search(code[each]) for each in holders)
            is_guard = (
                has_condition
                and holders[-1] in changed
                and (is_new_file or opening.search(code[at]) is not None or holders[-1] != at)
            )
            yield SkipMark(
                excerpt.first_line + at, without_spacing(match[0]), without_spacing(written[holders[-1]]), is_guard
            )


def _holders(at: int, code: list[str], opening: re.Pattern[str]) -> list[int]:
    """A mark's line, then the lines that lead to the declaration that it is on, which comes last."""
    if code[at].lstrip().startswith(_ANNOTATION_STARTS):
        below = (each for each in range(at, len(code)) if _indent(code[each]) == _indent(code[at]))
        return [at, next((each for each in below if code[each].lstrip()[:1].isalpha()), at)]
    holders = [at]
    for each in range(at - 1, -1, -1):
        last = code[holders[-1]]
        if not _indent(last) or opening.search(last) or _FUNCTION.search(last):
            break
        if any(map(str.isalpha, code[each])) and _indent(code[each]) < _indent(last):
            holders.append(each)
    return holders


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
