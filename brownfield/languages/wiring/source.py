"""A file's text as a framework reads it: calls with their arguments, and string literals, but never comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate
from sys import maxsize
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from brownfield.languages.facts import Facts
from brownfield.languages.lexing import Span, spans, without_comments, without_spans
from brownfield.languages.wiring.openings import matches_at, possible_starts
from brownfield.patterns import regex

# In a string: a part that is only known at run time.
HOLE = "{}"

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BRACKETS = regex(r"[()\[\]{}]")
_LABEL = regex(r"""\s*+(?::?(\w++)|["'](\w++)["'])\s*+(?:=>|=(?![=>])|:(?!:))\s*+""")
_QUOTED = regex(r"""([A-Za-z$@]{0,2})("{3}|'{3}|["'`])(.*)\2""", re.DOTALL)
_INTERPOLATED = regex(r"[$#]\{[^{}]*+\}|\{\$[^{}]*+\}|\$[A-Za-z_]\w*+(?:->\w++)*+|\\\([^()]*+\)")
_NAMESPACE = regex(r"namespace ([\w.]++)\s*+[;{]")
_FORMATTED = regex(r"\{[^{}]*+\}")
_FORMATTING = regex(r"%(?:\(\w++\))?[sdvq]")


class Argument(NamedTuple):
    """One argument of a call, or one element of a list or map."""

    label: str  # its keyword or key; empty if it has none
    text: str  # without comments
    start: int


class CallSite(NamedTuple):
    """A call that a pattern found."""

    match: re.Match[str]
    arguments: list[Argument]
    line: int
    end: int  # just past its closing bracket

    def argument(self, position: int | None, *labels: str) -> Argument | None:
        """The argument with one of these labels, or else the unlabelled one at a position."""
        labelled = next((each for each in self.arguments if each.label in labels), None)
        positional = [each for each in self.arguments if not each.label]
        return labelled or (positional[position] if position is not None and position < len(positional) else None)


class SourceText:
    """One file. Its views are made on first use and shared by all frameworks, and all have the same offsets."""

    def __init__(self, text: str, language: str | None, facts: Facts | None = None) -> None:
        self.text, self.language = text, language
        self.facts = facts or Facts()  # what the language's own extractor found
        self._partners: dict[int, int] = {}  # where each bracket that was met so far closes

    @cached_property
    def uncommented(self) -> str:
        """The text with its comments turned to spaces."""
        return without_comments(self.text, self._spans)

    @cached_property
    def code(self) -> str:
        """The text with its comments and strings turned to spaces."""
        return without_spans(self.text, self._spans)

    @cached_property
    def namespace(self) -> str:
        """The package or first namespace in which the file's names are written."""
        declared = _NAMESPACE.search(self.text) if self.language == "csharp" else None
        return declared[1] if declared else self.facts.scope

    def has(self, *signs: str) -> bool:
        """Whether the text holds any of these. That is far quicker than a pattern which opens with no literal."""
        return any(map(self.text.__contains__, signs))

    def signs_among(self, signs: frozenset[str]) -> set[str]:
        """Those of many signs that the text holds, found in one pass."""
        found = set(_finder(signs).find_matches_as_strings(self.text, overlapping=True))
        return found | {""} if "" in signs else found

    def line_at(self, offset: int) -> int:
        """The line that holds an offset."""
        return bisect_right(self._line_starts, offset)

    def find(self, pattern: re.Pattern[str], start: int = 0, end: int = maxsize) -> Iterator[re.Match[str]]:
        """The matches that are not in a comment. A file with no match at all is not even masked."""
        if (start, end) == (0, maxsize) and (starts := possible_starts(pattern, self.text)) is not None:
            is_found = starts and any(matches_at(pattern, self.text, starts))
            return matches_at(pattern, self.uncommented, starts) if is_found else iter(())
        return pattern.finditer(self.uncommented, start, end) if pattern.search(self.text, start, end) else iter(())

    def find_anywhere(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The matches in the text as it is written, comments included."""
        starts = possible_starts(pattern, self.text)
        return pattern.finditer(self.text) if starts is None else matches_at(pattern, self.text, starts)

    def map_keys(self, *names: str) -> list[re.Match[str]]:
        """Each key of a map that is one of these names, in order: a match of the name and then its colon."""
        present = self.signs_among(frozenset(names))
        patterns = (rf"""({name})(?<!\w{name})["']?\s*+:\s*+""" for name in names if name in present)
        found = (match for pattern in patterns for match in self.find(re.compile(pattern)))
        return sorted(found, key=re.Match.start)

    def calls(self, pattern: re.Pattern[str], first: int = 0, last: int = maxsize) -> Iterator[CallSite]:
        """The calls in code whose start matches a pattern.

        If the match ends with an opening bracket, the arguments run to its partner, and otherwise to the end of the
        statement, as in Ruby's `get "/cart", to: "cart#show"`.
        """
        for match in self.find(pattern, first, last):
            start = match.end() - len(match[0].lstrip())
            if self.code[start : start + 1].strip():
                is_bracketed = match[0][-1:] in _CLOSERS
                end = self.closing(match.end() - 1) if is_bracketed else self._statement_end(match.end())
                yield CallSite(match, self._split(match.end(), end, ","), self.line_at(start), end + is_bracketed)

    def closing(self, opening: int) -> int:
        """The offset of the bracket that closes the one at an offset, or the end of the text."""
        code, partners = self.code, self._partners
        if opening not in partners and code[opening : opening + 1] in _CLOSERS:
            opened, at = [opening], opening + 1
            while opened and (bracket := _BRACKETS.search(code, at)):
                at = bracket.start()
                if at in partners:
                    at = partners[at]
                elif code[at] in _CLOSERS:
                    opened.append(at)
                else:
                    partners[opened.pop()] = at
                at += 1
            partners.update(dict.fromkeys(opened, len(code)))
        return partners.get(opening, len(code))

    def arguments(self, opening: int) -> list[Argument]:
        """The arguments between the bracket at an offset and its partner."""
        return self._split(opening + 1, self.closing(opening), ",")

    def elements(self, argument: Argument | None) -> list[Argument]:
        """The elements of an argument that is a list or a map. Any other argument is its own only element."""
        if argument is None:
            return []
        if argument.text[:1] in _CLOSERS and self.closing(argument.start) == argument.start + len(argument.text) - 1:
            return self._split(argument.start + 1, self.closing(argument.start), ",")
        return [argument]

    def string(self, argument: Argument | None) -> str | None:
        """The value of a string, with a HOLE for each part that is interpolated or joined on. Otherwise None."""
        if argument is None:
            return None
        start, end = argument.start, argument.start + len(argument.text)
        if (formatted := self._split(start, end, "%")) and len(formatted) == 2:
            end = formatted[0].start + len(formatted[0].text)
        parts = [_literal(each.text) for each in self._split(start, end, "+", labelled=False)]
        if not any(part is not None for part in parts):
            return None
        return "".join(HOLE if part is None else part for part in parts)

    def operands(self, argument: Argument, operator: str) -> list[Argument]:
        """The parts of an expression between the uses of a one-character operator, outside brackets and strings."""
        return self._split(argument.start, argument.start + len(argument.text), operator, labelled=False)

    def _split(self, start: int, end: int, separator: str, *, labelled: bool = True) -> list[Argument]:
        """The parts between separators that stand outside brackets. Nested brackets are skipped in one step."""
        marks, cuts, at = _opening_or(separator), [start - 1], start
        while mark := marks.search(self.code, at, end):
            at = mark.end() if mark[0] == separator else self.closing(mark.start()) + 1
            cuts += [mark.start()] if mark[0] == separator else []
        parts = []
        for first, last in zip(cuts, [*cuts[1:], end], strict=True):
            label = _LABEL.match(self.uncommented, first + 1, last) if labelled and separator == "," else None
            text = self.uncommented[label.end() if label else first + 1 : last]
            if text.strip():
                parts.append(Argument(label[1] or label[2] if label else "", text.strip(), last - len(text.lstrip())))
        return parts

    def _statement_end(self, start: int) -> int:
        marks, at = re.compile(r"[(\[{)\]}\n;]|\s(?:do|if|unless)\b"), start
        while mark := marks.search(self.code, at):
            at = self.closing(mark.start()) + 1 if mark[0] in _CLOSERS else mark.end()
            is_continued = mark[0] == "\n" and self.uncommented[max(start, at - 200) : at].rstrip().endswith(",")
            if mark[0] not in _CLOSERS and not is_continued:
                return mark.start()
        return len(self.text)

    @cached_property
    def _spans(self) -> list[Span]:
        return spans(self.text, self.language)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]], initial=0))


def with_format_holes(text: str) -> str:
    """A format string, with a HOLE for each `%s`, `{0}` and the like."""
    return _FORMATTED.sub(HOLE, _FORMATTING.sub(HOLE, text))


@cache
def _finder(signs: frozenset[str]) -> AhoCorasick:
    return AhoCorasick(signs - {""}, store_patterns=True, implementation=Implementation.DFA)


@cache
def _opening_or(separator: str) -> re.Pattern[str]:
    return re.compile(rf"[(\[{{{separator}]")


def _literal(text: str) -> str | None:
    match = _QUOTED.fullmatch(text)
    if match is None:
        return None
    prefix, quote, content = match.groups()
    if "f" in prefix.lower() or "$" in prefix:
        return _FORMATTED.sub(HOLE, content)
    return content if quote == "'" or "r" in prefix.lower() else _INTERPOLATED.sub(HOLE, content)
