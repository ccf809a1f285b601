"""The two sides of an edit to code, with what is needed to search near its changed lines and to follow them across."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, count
from operator import add
from typing import TYPE_CHECKING, NamedTuple

from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.files import ChangedFile, lines_of_inline_tests
from brownfield.languages.checks.safeguards import Kind, Sign, signs_of, syntax_of
from brownfield.languages.file_types import extension_of, record_of
from brownfield.languages.lexing import without_spacing
from brownfield.languages.record import Span
from brownfield.memoising import memoised
from brownfield.patterns import compiled

if TYPE_CHECKING:
    from brownfield.languages.checks.code_tree import CodeTree, Declaration

Location = tuple[str, int]  # a path and a line number

_LINES_IN_A_SIGN = 5
_LONGEST_REPLACEMENT = 50  # lines
_LONGEST_LINE = 300  # characters on each side of a sign that are enough to recognise its line


class Hit(NamedTuple):
    """A sign in one side of an edit."""

    side: "CodeSide"
    sign: Sign
    match: re.Match[str]

    @property
    def place(self) -> Location:
        """Its path and line."""
        return self.side.place(self.match.end() - len(self.match[0].lstrip()))

    @property
    def is_code(self) -> bool:
        """Whether the syntax tree agrees that it is not just text. Asking parses the file."""
        return self.sign.in_strings or self.side.is_code(self.match.end() - len(self.match[0].lstrip()))

    @property
    def line(self) -> int:
        """The line on which it starts, counted from 0."""
        return self.side.line_at(self.match.end() - len(self.match[0].lstrip()))

    @property
    def text(self) -> str:
        """The lines that it is on, without comments or spacing."""
        text, (start, end) = self.match.string, self.match.span()
        opening = text[max(0, start - _LONGEST_LINE) : start].rpartition("\n")[2]
        return without_spacing(opening + self.match[0] + text[end : end + _LONGEST_LINE].partition("\n")[0])

    def group(self, name: str) -> str:
        """One of the groups that a sign may have, or empty."""
        return self.match.groupdict().get(name) or ""


class CodeSide:
    """One side of a hunk of code. Its lines are counted from 0, and it is parsed only if `tree` is asked for."""

    other: "CodeSide"

    def __init__(self, file: ChangedFile, excerpt: Excerpt) -> None:
        self.file, self.excerpt = file, excerpt
        self.masked = excerpt.masked(file.language)
        self.syntax = syntax_of(file.language) if record_of(file.language).form == "code" else None

    @cached_property
    def lines(self) -> list[str]:
        """Its lines, without comments."""
        return self.masked.uncommented_lines

    @cached_property
    def code_lines(self) -> list[str]:
        """Its lines, without strings too."""
        return self.masked.code_lines

    @cached_property
    def edited(self) -> list[int]:
        """The lines of code that only this side has, with those that a block comment hides on the other."""
        edited = [at for at in self.excerpt.changed if self.lines[at].strip()]
        if self.other.edits_comments:
            pairs = zip(self._kept(), self.other._kept(), strict=False)
            edited += [at for at, there in pairs if self.lines[at].strip() and not self.other.lines[there].strip()]
        return sorted(edited)

    @cached_property
    def edits_comments(self) -> bool:
        """Whether one of its changed lines is all comment."""
        return any(self.lines[at].isspace() for at in self.excerpt.changed)

    @cached_property
    def edited_comments(self) -> dict[int, str]:
        """The comments on its changed lines, by line."""
        text = self.excerpt.text
        lines = ((at, text[self.offset_of(at) : self.offset_of(at + 1) - 1]) for at in self.excerpt.changed)
        return {
            at: "".join(old if old != new else " " for old, new in zip(written, self.lines[at], strict=True)).strip()
            for at, written in lines
            if written != self.lines[at]
        }

    @cached_property
    def words(self) -> set[str]:
        """Every word of its code."""
        return words_in(self.masked.code)

    @cached_property
    def edited_text(self) -> str:
        """The edited lines, without spacing."""
        return without_spacing("".join(self.lines[at] for at in self.edited))

    @cached_property
    def touched(self) -> list[int]:
        """The edited lines, and those that stand where the other side's were."""
        gaps = (min(self.other.line_across(at), len(self.lines) - 1) for at in self.other.edited)
        return sorted({*self.edited, *gaps})

    @cached_property
    def test_lines(self) -> set[int]:
        """The lines of the tests that stand inside a source file."""
        return lines_of_inline_tests(self.excerpt.text, self.file.language)

    @cached_property
    def tree(self) -> "CodeTree":
        """Its syntax tree. Only a side that has a `syntax` has one."""
        from brownfield.languages.checks.code_tree import CodeTree

        assert self.syntax
        return CodeTree(self.excerpt.text, self.masked, self.syntax, extension_of(self.file.path))

    @property
    def whole(self) -> Span:
        """The offsets at which its text starts and ends."""
        return 0, len(self.excerpt.text)

    def offset_of(self, line: int) -> int:
        """Where a line starts. One that is past either end gives that end."""
        return self._starts[max(0, min(line, len(self._starts) - 1))]

    def line_at(self, offset: int) -> int:
        """The line that holds an offset."""
        return bisect_right(self._starts, offset) - 1

    def place(self, offset: int) -> Location:
        """The path and the line number to report for an offset."""
        return self.place_of_line(self.line_at(offset))

    def place_of_line(self, line: int) -> Location:
        """The same for a line, or for the last if it is past the end."""
        last = len(self.lines) - 1 - self.excerpt.text.endswith("\n")
        return self.file.path, max(1, self.excerpt.first_line + min(line, last))

    def line_across(self, line: int) -> int:
        """Where a line is on the other side, or where it would be."""
        earlier = bisect_left(self.excerpt.changed, line)
        is_kept = self.excerpt.changed[earlier : earlier + 1] != [line]
        return line - earlier + bisect_left(self.other._kept_before_changes, line - earlier + is_kept)

    def is_edited(self, start: int, end: int) -> bool:
        """Whether any line between two offsets is edited."""
        return bisect_left(self.edited, self.line_at(start)) < bisect_right(self.edited, self.line_at(end - 1))

    def gains_a_tag(self, lines: range) -> bool:
        """Whether a comment on any of some lines is edited and holds an `@`, as an annotation in a doc block does."""
        return any("@" in self.edited_comments.get(at, "") for at in lines)

    def edited_between(self, first: int, end: int) -> list[int]:
        """The edited lines from one line up to another."""
        return self.edited[bisect_left(self.edited, first) : bisect_left(self.edited, end)]

    def spans_around(self, lines: list[int], above: int, below: int) -> list[Span]:
        """The offsets of the runs of text that reach some lines above and below each of these."""
        runs: list[list[int]] = []
        for line in lines:
            if runs and line - above <= runs[-1][1]:
                runs[-1][1] = line + below + 1
            else:
                runs.append([line - above, line + below + 1])
        return [(self.offset_of(first), self.offset_of(end)) for first, end in runs]

    @memoised
    def edited_hits(self, *kinds: Kind) -> list[Hit]:
        """The signs of some kinds that stand on edited lines, outside tests."""
        if not self.edited:
            return []
        signs = [sign for sign in signs_of(self.file.language, *kinds) if self._may_hold(sign)]
        hits = (hit for sign in signs for span in self._near_edits for hit in self._hits(sign, span))
        edited = (hit for hit in hits if self.is_edited(*hit.match.span()))
        in_source = (hit for hit in edited if self.line_at(hit.match.start()) not in self.test_lines)
        meant = (hit for hit in in_source if not hit.sign.beside or self._holds(hit.sign.beside))
        return [hit for hit in meant if not hit.sign.replaces or self._is_rewritten(hit)]

    def is_code(self, offset: int) -> bool:
        """Whether an offset is in code or opens a string, by the syntax tree where there is one."""
        if self.masked.code[offset] != self.masked.uncommented[offset]:
            if not self._opens_a_string(offset):
                return False
            offset = max(0, offset - 1)
        return not (self.syntax and self.tree.is_text(offset))

    def replacement(self, line: int) -> list[int]:
        """The other side's lines of code that stand in the place of a changed line."""
        other, first = self.other, self.line_across(line)
        start = bisect_left(other.excerpt.changed, first)
        later = other.excerpt.changed[start : start + _LONGEST_REPLACEMENT]
        return [at for step, at in enumerate(later) if at == first + step and other.lines[at].strip()]

    @memoised
    def hits_within(self, span: Span, *kinds: Kind) -> list[Hit]:
        """The signs of some kinds between two offsets."""
        return [hit for sign in signs_of(self.file.language, *kinds) for hit in self._hits(sign, span)]

    @memoised
    def declaration_across(self, declaration: "Declaration") -> "Declaration | None":
        """The same function or type on the other side. Overloads are paired in order, or else by their headings."""
        here, there = (side._namesakes(declaration.name, declaration.owner) for side in (self, self.other))
        if len(here) != len(there):
            here, there = ([each for each in side if each.heading == declaration.heading] for side in (here, there))
        pairs = zip(here, there, strict=True) if len(here) == len(there) else ()
        return next((other for own, other in pairs if own.at == declaration.at), None)

    @memoised
    def _namesakes(self, name: str, owner: str) -> "list[Declaration]":
        found = self.tree.declarations_named(name) if name and name in self.masked.uncommented else []
        return [each for each in found if each.owner == owner]

    def _hits(self, sign: Sign, span: Span) -> Iterator[Hit]:
        text, code = self.masked.uncommented, self.masked.code
        for match in compiled(sign.pattern).finditer(text, *span):
            at = match.end() - len(match[0].lstrip())
            if match.lastgroup != "ignored" and (sign.in_strings or code[at] == text[at] or self._opens_a_string(at)):
                yield Hit(self, sign, match)

    def _is_rewritten(self, hit: Hit) -> bool:
        """Whether a sign stands where the same code was written as its `replaces` says."""
        first, last = self.line_at(hit.match.start()), self.line_at(hit.match.end() - 1)
        near = words_in(*self.lines[max(0, first - 1) : last + 3])
        replaced = {at for line in self.edited_between(first, last + 1) for at in self.replacement(line)}
        for line in (self.other.lines[at] for at in replaced):
            if compiled(hit.sign.replaces).search(line):
                rest = words_in(compiled(hit.sign.replaces).sub(" ", line, count=0 if hit.sign.is_whole_edit else 1))
                if hit.sign.is_whole_edit:
                    own, sign = words_in(*self.lines[first : last + 1]), words_in(hit.match[0])
                    if own - sign <= rest <= own:
                        return True
                elif 2 * len(rest & near) >= len(rest):
                    return True
        return False

    def _opens_a_string(self, at: int) -> bool:
        """Whether a quote follows code, and so is not inside another string."""
        text, start = self.masked.uncommented, max(0, at - _LONGEST_LINE)
        previous = start + len(text[start:at].rstrip()) - 1
        return text[at] in "'\"`" and self.masked.code[previous] == text[previous]

    def _may_hold(self, sign: Sign) -> bool:
        """A quick first test. A sign that must replace something needs a line that is removed."""
        is_possible = not sign.replaces or self.other.edited
        return bool(is_possible) and any(map(self._words_near_edits.__contains__, sign.words.split()))

    @memoised
    def _holds(self, pattern: str) -> bool:
        return bool(compiled(pattern).search(self.masked.uncommented))

    def _kept(self) -> list[int]:
        changed = set(self.excerpt.changed)
        return [at for at in range(len(self.lines)) if at not in changed]

    @cached_property
    def _starts(self) -> list[int]:
        """The offset of each line: the lengths of those above it, and one line end for each."""
        return list(map(add, accumulate(map(len, self.lines), initial=0), count()))

    @cached_property
    def _kept_before_changes(self) -> list[int]:
        return [line - earlier for earlier, line in enumerate(self.excerpt.changed)]

    @cached_property
    def _near_edits(self) -> list[Span]:
        return self.spans_around(self.edited, _LINES_IN_A_SIGN, _LINES_IN_A_SIGN)

    @cached_property
    def _words_near_edits(self) -> str:
        spans = self.spans_around(self.edited, 1, 1)
        return "".join(self.masked.uncommented[start:end] for start, end in spans).lower()


class CodeEdit(NamedTuple):
    """A hunk of code before and after the change. A diff between commits has one for each file."""

    old: CodeSide
    new: CodeSide


def code_edits(files: list[ChangedFile]) -> list[CodeEdit]:
    """The edits to these files, in order."""
    edits = [
        CodeEdit(CodeSide(file, old), CodeSide(file, new))
        for file in files
        for old, new in zip(file.diff.before, file.diff.after, strict=True)
    ]
    for old, new in edits:
        old.other, new.other = new, old
    return edits


def words_in(*texts: str) -> set[str]:
    """Splitting at spaces first leaves the pattern far less to read, as code repeats itself."""
    return set(compiled(r"\w+").findall(" ".join({part for text in texts for part in text.split()})))


def indent_of(line: str) -> int:
    """How many spaces or tabs a line starts with."""
    return len(line) - len(line.lstrip())
