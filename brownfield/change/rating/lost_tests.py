"""Follows each edited test from the base to the head, to find those that are deleted, uncollected or assert less."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from itertools import zip_longest

from brownfield.change.reading.altered_tests import CaseLines, cases_in
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Location, code_edits, words_in
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.checks.assertions import ASSERTION, is_loosened, strength_of
from brownfield.languages.checks.suites import suites_of
from brownfield.languages.lexing import without_spacing
from brownfield.patterns import compiled
from brownfield.repository.paths import basename
from brownfield.roles.collected import is_collected
from brownfield.roles.test_names import has_test_word

_WORD = r"\w+"
_CALLED = r"\b(\w++)[(!]"
_DECLARED = r"\b(?:def|func?|fn|function|class|public|internal)\b[^=(]*?(?:\([^()]*+\) )?\b(\w++) ?(?:[(<:{]|$)"
# A test's title in quotes, or its name, which in Go may follow a receiver.
_TITLE = r"""\A[^'"`]{0,30}?(['"`])(.{1,80}?)\1|\b(\w++)\s*+(?:\((?![^()]*+\) \w++\()|$)"""
# One row of a table of cases, as an attribute or as a tuple, list or record on a line of its own.
_ROW = (
    r"\s*+(?:\[(?:InlineData|TestCase|DataRow)\(|#\[(?:test_)?case\b"
    r"|(?:\"[^\"]*+\": *+)?[(\[{][^,]*+,.*[)\]}],\s*+$|(?:name|desc): +\".*\",\s*+$)"
)
_LISTS_CASES = r"parametrize\(|@(?:Value|Csv)Source\("
_INNERMOST_CALL = r"\w++\([^()]*+\)"
_AFTER_THE_SUBJECT = r"(?:==|\)\.(?:to|is|Should)).*|\w*(?i:assert|expect)\w*+"
_WORDS_IN_A_SHORT_TEST = 8
_LINES_IN_A_SMALL_EDIT = 3
_LINES_IN_A_TABLE = 20
_LONGEST_HEADING = 300


class Losses:
    """What the tests of a change lose. A test that moves, is retitled or goes with the code under test is no loss."""

    def __init__(self, edits: list[CodeEdit], files: list[ChangedFile]) -> None:
        self._edits, self._files = edits, files
        self.assertions: list[Location] = []
        self.tests: dict[Location, str] = {}  # where tests were, with the title of the first
        self.uncollected: list[Location] = []
        for edit in filter(_may_lose_something, edits):
            self._read(_Suite(edit))

    def _read(self, suite: "_Suite") -> None:
        old, new = suite.edit
        for case, following in zip_longest(suite.before, suite.before[1:]):
            if old.edited_between(case.start, case.end):
                # A group answers only for the lines before the first test in it.
                self._follow(case, min(case.end, following.start if following else case.end), suite)
        if not suite.before and _may_hold_unread_tests(old) and self._is_mostly_gone(old):
            self.tests[new.place_of_line(old.line_across(old.edited[0]))] = basename(old.file.path)
        elif not suite.before and old.file.is_test and len(old.edited) <= _LINES_IN_A_SMALL_EDIT:
            # A helper, or tests of a style that is not known.
            gone = (at for at in old.edited if _is_lost_assertion(old, at) and not self._is_explained(old.lines[at]))
            self.assertions += [new.place_of_line(old.line_across(at)) for at in gone]

    def _follow(self, case: CaseLines, own_end: int, suite: "_Suite") -> None:
        old, new = suite.edit
        heading, edited = old.line_across(case.heading), set(old.edited_between(case.heading, case.end))
        body = [at for at in range(case.heading, case.end) if compiled(_WORD).search(old.code_lines[at])]
        kept = [old.line_across(at) for at in body if at not in edited]
        if successor := suite.successor(case, kept):
            self._compare(case, own_end, successor, old)
        elif kept and 2 * len(kept) >= len(body) - 1:
            # Its code stays, as a helper if anything calls it, which only the whole file can show.
            title = _title(new, heading)
            if new.excerpt.first_line <= 1 and (
                suite.times_named.get(title) == 1 or f"fun `{title}`" in new.excerpt.text
            ):
                self.uncollected.append(new.place_of_line(heading))
        elif own_end == case.end and not self._lives_on(case, suite):
            self.tests.setdefault(new.place_of_line(heading), _title(old, case.heading))

    def _compare(self, case: CaseLines, own_end: int, successor: CaseLines, old: CodeSide) -> None:
        new = old.other
        removed = [at for at in old.edited_between(case.start, own_end) if not self._is_explained(old.lines[at])]
        rows = [at for at in removed if _is_row(old, at) and not old.replacement(at)]
        rows = rows if _count(_is_row, old, case) > _count(_is_row, new, successor) else []
        if rows := rows or [at for at in removed if at < case.heading and _loses_arguments(old, at, case)]:
            self.tests.setdefault(new.place_of_line(old.line_across(rows[0])), f"a case of {_title(old, case.heading)}")
        remaining = set(new.lines[successor.start : successor.end])
        added = new.edited_between(successor.start, successor.end)
        unrepeated = (at for at in removed if old.lines[at] not in remaining or _is_lost_all_the_same(old, at, added))
        gone = [at for at in unrepeated if _is_lost_assertion(old, at)]
        lost = _count(_strength, old, case) - _count(_strength, new, successor) if gone else 0
        is_weaker = lost > 0 or any(_is_loosened(old, at) for at in gone)
        # A test that is rewritten at length is a new test, whatever the count.
        if is_weaker and len(added) <= len(gone) + 1:
            self.assertions += [new.place_of_line(old.line_across(at)) for at in gone]

    def _lives_on(self, case: CaseLines, suite: "_Suite") -> bool:
        """Whether most of what set a test apart is in added test code, or what it tested is gone too."""
        lines = suite.edit.old.lines
        text, body = ("\n".join(lines[first : case.end]) for first in (case.start, case.heading + 1))
        if without_spacing(lines[case.heading]) in self._added_lines or self._is_explained(text):
            return True
        if self._is_commented_out(case, suite):
            return False
        own = words_in(body) - suite.kept_words or words_in(text) - suite.kept_words
        if len(own) <= _WORDS_IN_A_SHORT_TEST and not own <= self._added_words:
            # So few words are alike by chance, unless the same call is made.
            calls = compiled(_INNERMOST_CALL).findall(without_spacing(compiled(ASSERTION).sub(" ; ", body)))
            if not any(call in line for call in calls[:1] for line in self._added_lines):
                return False
        # Where a file's tests grow, a long one is more likely rewritten than dropped.
        is_growing = len(own) > _WORDS_IN_A_SHORT_TEST and len(suite.edit.new.edited) > len(suite.edit.old.edited)
        return bool(self._added_words) and len(own & self._added_words) >= len(own) * (0.5 if is_growing else 0.66)

    def _is_commented_out(self, case: CaseLines, suite: "_Suite") -> bool:
        old, new = suite.edit
        heading = without_spacing(old.lines[case.heading])
        return without_spacing(new.excerpt.text).count(heading) > without_spacing(new.masked.uncommented).count(heading)

    def _is_explained(self, text: str) -> bool:
        """Whether removed test code has moved, or calls a function that the change removes."""
        has_moved = without_spacing(text) in self._added_lines
        return has_moved or not self._removed_functions.isdisjoint(compiled(_CALLED).findall(text))

    def _is_mostly_gone(self, old: CodeSide) -> bool:
        """For a file whose tests cannot be told apart."""
        gone = sum(not self._is_explained(old.lines[at]) for at in old.edited)
        return 2 * (gone - len(old.other.edited)) > sum(1 for line in old.lines if line.strip())

    @cached_property
    def _added_lines(self) -> set[str]:
        return {without_spacing(side.lines[at]) for _, side in self._edits for at in side.edited}

    @cached_property
    def _added_words(self) -> set[str]:
        return words_in("\n".join(side.lines[at] for _, side in self._edits for at in side.edited))

    @cached_property
    def _removed_functions(self) -> set[str]:
        edits = code_edits([file for file in self._files if file.is_source and file.language])
        removed = (old.code_lines[at] for old, _ in edits for at in old.edited if at not in old.test_lines)
        lines = (line[:_LONGEST_HEADING].rstrip() for line in removed)
        names = {name for line in lines for name in compiled(_DECLARED).findall(line)}
        return names - words_in("\n".join(new.masked.code for _, new in edits)) if names else names


class _Suite:
    """The tests of one edited file, before and after."""

    def __init__(self, edit: CodeEdit) -> None:
        self.edit = edit
        self.before, self._after = (cases_in(side.code_lines, side.file.language) for side in edit)
        self._by_title: dict[str, list[CaseLines]] = defaultdict(list)
        for case in self._after:
            self._by_title[_title(edit.new, case.heading)].append(case)

    def successor(self, case: CaseLines, kept: list[int]) -> CaseLines | None:
        """The test at the head that has the same title, or else the retitled one that holds its `kept` lines."""
        old, new = self.edit
        heading = old.line_across(case.heading)
        if namesakes := self._by_title.get(_title(old, case.heading)):
            nearest = bisect_left(namesakes, heading, key=lambda each: each.heading)
            return min(namesakes[max(0, nearest - 1) : nearest + 1], key=lambda each: abs(each.heading - heading))
        if not kept or not old.edited_between(case.heading, case.heading + 1):
            return None
        middle = kept[len(kept) // 2]
        above = self._after[: bisect_right(self._after, middle, key=lambda each: each.start)]
        holder = next((each for each in reversed(above) if middle < each.end), None)
        return holder if holder and new.edited_between(holder.heading, holder.heading + 1) else None

    @cached_property
    def kept_words(self) -> set[str]:
        """The words of the lines that stay."""
        edited = set(self.edit.old.edited)
        return words_in("\n".join(line for at, line in enumerate(self.edit.old.lines) if at not in edited))

    @cached_property
    def times_named(self) -> Counter[str]:
        """How often each word stands in the file at the head."""
        return Counter(compiled(_WORD).findall(self.edit.new.masked.uncommented))


def _may_hold_unread_tests(side: CodeSide) -> bool:
    """Some runners look in every file of a project, even one that only declares attributes."""
    path, code = side.file.path, side.masked.code
    return is_collected(path) and (has_test_word(path) or "{" in code or bool(compiled(ASSERTION).search(code)))


def _may_lose_something(edit: CodeEdit) -> bool:
    """Whether a removed line opens a test, is a case of one, or is an assertion that nothing replaces."""
    old, new = edit
    if not old.edited or not new.edited:
        return bool(old.edited)
    opening = compiled(suites_of(old.file.language).opening)
    return any(
        opening.search(old.code_lines[at])
        or _is_row(old, at)
        or _is_lost_assertion(old, at)
        or _may_list_cases(old, at)
        for at in old.edited
    )


def _title(side: CodeSide, at: int) -> str:
    heading = "".join(side.lines[at : at + 1]).strip()[:_LONGEST_HEADING]
    named = compiled(_TITLE).search(heading)
    return (named[2] or named[3]) if named else heading[:60]


def _count(measure: Callable[[CodeSide, int], int], side: CodeSide, case: CaseLines) -> int:
    return sum(measure(side, at) for at in range(case.start, case.end))


def _is_row(side: CodeSide, at: int) -> bool:
    return bool(compiled(_ROW).match(side.lines[at]))


def _may_list_cases(side: CodeSide, at: int) -> bool:
    return bool(compiled(_LISTS_CASES).search("".join(side.code_lines[max(0, at - _LINES_IN_A_TABLE) : at + 1])))


def _loses_arguments(old: CodeSide, at: int, case: CaseLines) -> bool:
    """Whether a line in an annotation that lists a test's arguments goes, or keeps only some of them."""
    new = old.other
    added = new.edited_between(old.line_across(case.start), old.line_across(case.end))
    kept = "".join(new.lines[each] for each in added)
    is_fewer = kept.count(",") < old.lines[at].count(",") and words_in(kept) <= words_in(old.lines[at])
    is_listed = compiled(_LISTS_CASES).search(kept or "".join(old.code_lines[case.start : at]))
    return is_fewer and bool(is_listed) and len(added) <= 1


def _strength(side: CodeSide, at: int) -> int:
    """What a line proves. One that only tells a type checker that the next line is safe proves nothing."""
    if not (strength := strength_of(side.code_lines[at], side.lines[at])):
        return 0
    keyword, *subject = side.code_lines[at].split()
    is_hint = (
        keyword == "assert"
        and len(subject) == 1
        and "." in subject[0]
        and subject[0] in "".join(side.code_lines[at + 1 : at + 3])
    )
    return 0 if is_hint else strength


def _is_lost_assertion(old: CodeSide, at: int) -> bool:
    if not _strength(old, at):
        return False
    replacing = [each for each in old.replacement(at) if _may_replace(each, at, old)]
    return not replacing or _is_loosened(old, at) or _is_left_out(old, at, replacing)


def _is_lost_all_the_same(old: CodeSide, at: int, added: list[int]) -> bool:
    """Whether a line that its test still has elsewhere was no mere duplicate: it is loosened, or opened more."""
    is_opening = old.code_lines[at].rstrip().endswith(("(", ","))
    return _is_loosened(old, at) or (is_opening and (not added or len(old.replacement(at)) == 1))


def _is_loosened(old: CodeSide, at: int) -> bool:
    replacing = old.replacement(at)
    return len(replacing) == 1 and is_loosened(old.lines[at], old.other.lines[replacing[0]])


def _is_left_out(old: CodeSide, at: int, replacing: list[int]) -> bool:
    """Whether fewer assertions stand for a run of them, and none names what this one was about."""
    new = old.other
    is_fewer = sum(bool(_strength(old, each)) for each in new.replacement(replacing[0])) > len(replacing)
    if not is_fewer or old.lines[at].lstrip().startswith(".") or not all(_strength(new, each) for each in replacing):
        return False
    subject = words_in(compiled(_AFTER_THE_SUBJECT).sub("", old.code_lines[at]))
    return not subject <= words_in(*(new.lines[each] for each in old.replacement(at)))


def _may_replace(added: int, removed: int, old: CodeSide) -> bool:
    """Whether an added line asserts as much as a removed one, or calls something new, such as a helper that does."""
    code = old.other.code_lines[added]
    if compiled(ASSERTION).search(code):
        return _strength(old.other, added) >= _strength(old, removed)
    calls = compiled(_CALLED).findall(code)
    return any(not re.match("(?i)print|log|puts|suppress", call) and call not in old.edited_text for call in calls)
