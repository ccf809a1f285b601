"""Findings for safeguards that a change weakens: checks switched off, errors swallowed, stubs and removed locks.

Both sides of each file are searched for the same signs. Those that the sides share cancel out, so code that was
already there, or that only moves, trips nothing.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found_at
from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.files import ChangedFile, lines_of_inline_tests
from brownfield.languages.directives import checker_directives_in
from brownfield.languages.lexing import masked, pieces, without_spacing
from brownfield.languages.record import compiled
from brownfield.languages.safeguards import CHECKS_AN_ERROR, DECORATED_NAME, Kind, signs_of

_RULES: dict[Kind, tuple[str, str]] = {
    "check_off": ("check_switched_off", "A safety check is switched off"),
    "authorisation": ("check_switched_off", "Code loses its authorisation check"),
    "escaping_off": ("escaping_switched_off", "Escaping is switched off"),
    "silencer": ("checker_silenced", "A checker is silenced"),
    "constant_guard": ("constant_guard", "A condition is made constant"),
    "swallowed": ("error_swallowed", "An error is newly swallowed"),
    "stub": ("stubbed", "A function's body is replaced by a constant or a stub"),
    "lock": ("lock_removed", "Code loses its lock or transaction"),
}
_PROTECTIONS = ("lock", "authorisation")  # these matter when they go, and the other kinds when they come
_REACH = 600  # characters after a lock or decorator in which to look for what it protects
_WORDS_IN_A_REASON = 3
_LINES_IN_A_SIGN = 40  # a stub may have a long signature or docstring between its heading and its body
_LINE_LENGTH = 300  # characters on each side of a sign that are enough to recognise its line


class _Hit(NamedTuple):
    """A sign in one side of a file."""

    path: str
    line: int
    kind: Kind
    name: str
    text: str  # its lines, without spacing
    is_changed: bool
    subject: str = ""  # the call whose error is dropped, a stub's heading, or the code that follows a protection
    excused: str = ""  # the statement before a handler whose comment gives a reason for ignoring its error


class _Side:
    """A file before or after the change."""

    def __init__(self, file: ChangedFile, excerpts: list[Excerpt]) -> None:
        self._file, self._excerpts = file, excerpts
        self._masked = [masked(excerpt.text, file.language) for excerpt in excerpts]

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """Each line's number, and its text without comments or indentation."""
        return [
            (number, line.strip())
            for excerpt, text in zip(self._excerpts, self._masked, strict=True)
            for number, line in enumerate(text.uncommented.split("\n"), excerpt.first_line)
        ]

    @cached_property
    def squeezed(self) -> str:
        """Its text without comments or spacing."""
        return without_spacing("".join(text.uncommented for text in self._masked))

    @cached_property
    def checked_calls(self) -> str:
        """The changed lines that check an error."""
        both = zip(self._excerpts, self._masked, strict=True)
        lines = (line for excerpt, text in both for _, line in excerpt.changed_lines(text.code))
        return without_spacing("".join(filter(compiled(CHECKS_AN_ERROR).search, lines)))

    def hits(self) -> Iterator[_Hit]:
        """Every sign outside the tests that stand in the file."""
        for excerpt, text in zip(self._excerpts, self._masked, strict=True):
            breaks = [match.start() for match in re.finditer("\n", excerpt.text)]
            changed, tests = set(excerpt.changed), lines_of_inline_tests(excerpt.text, self._file.language)
            signs = self._signs(excerpt.text, text.uncommented, text.code, self._span(excerpt))
            for start, end, kind, name, subject in signs:
                first, last = bisect_left(breaks, start), bisect_left(breaks, end)
                if first not in tests:
                    opening = text.uncommented[max(0, start - _LINE_LENGTH) : start].rpartition("\n")[2]
                    closing = text.uncommented[end : end + _LINE_LENGTH].partition("\n")[0]
                    whole = without_spacing(opening + text.uncommented[start:end] + closing)
                    is_changed = not changed.isdisjoint(range(first, last + 1))
                    excused = _excused(excerpt.text, text.uncommented, start, end) if kind == "swallowed" else ""
                    line = excerpt.first_line + first
                    yield _Hit(self._file.path, line, kind, name, whole, is_changed, subject, excused)

    def _span(self, excerpt: Excerpt) -> tuple[int, int]:
        """The part of an excerpt that is worth searching. Both sides leave out the same opening and closing lines."""
        diff = self._file.diff
        if len(diff.before) != 1 or len(diff.after) != 1:
            return 0, len(excerpt.text)
        edited = [each for each in (*diff.before, *diff.after) if each.changed]
        opening = min((min(each.changed) for each in edited), default=0)
        closing = min((each.text.count("\n") - max(each.changed) for each in edited), default=0)
        return excerpt.span_of(opening - _LINES_IN_A_SIGN, excerpt.text.count("\n") - closing + _LINES_IN_A_SIGN)

    def _signs(
        self, text: str, uncommented: str, code: str, span: tuple[int, int]
    ) -> Iterator[tuple[int, int, Kind, str, str]]:
        """The start, end, kind, name and subject of each sign. Those in code are looked for within `span`."""
        language, at, string_starts = self._file.language, 0, set()
        for part, piece in pieces(text, language):
            if part == "string":
                string_starts.add(at)
            elif part == "comment" and not piece.startswith(("'", '"')):
                for directive in checker_directives_in(piece):
                    if _opens_a_comment(directive, piece):
                        yield at, at, "silencer", directive.replace(": ", ":").split()[0].rstrip("*/"), ""
            at += len(piece)
        for sign in signs_of(language):
            for match in compiled(sign.pattern).finditer(uncommented, *span):
                start, end = match.span()
                if match.lastgroup != "ignored" and (code[start] == uncommented[start] or start in string_starts):
                    subject = without_spacing("".join(match.groupdict("").values()))
                    if sign.kind in _PROTECTIONS:
                        subject = uncommented[end : end + _REACH]
                    yield start, end, sign.kind, sign.name, subject


def weakened_safeguards(evidence: ChangeEvidence) -> Iterator[Finding]:
    """What a change adds to switch a safeguard off, and the protections that it takes from code that stays."""
    files = [file for file in evidence.files if file.language and (file.is_source or file.is_template)]
    sides = {file.path: (_Side(file, file.diff.before), _Side(file, file.diff.after)) for file in files}
    removed = [hit for before, _ in sides.values() for hit in before.hits()]
    added = [hit for _, after in sides.values() for hit in after.hits()]
    for key in _SAME_SIGN:
        removed, added = _without(removed, added, key), _without(added, removed, key)

    places: dict[Kind, set[tuple[str, int]]] = {kind: set() for kind in _RULES}
    for hit in added:
        if hit.kind not in _PROTECTIONS and _is_new(hit, *sides[hit.path]):
            places[hit.kind].add((hit.path, hit.line))
    # A protection that is added anywhere may have taken over from one that is removed.
    for hit in _without(removed, added, lambda hit: hit.kind):
        if hit.kind in _PROTECTIONS and (line := _unprotected_line(hit, *sides[hit.path])):
            places[hit.kind].add((hit.path, line))
    for kind, (rule, what) in _RULES.items():
        yield from found_at(rule, what, sorted(places[kind]))


# In turn: a sign that stays, one that moves to another file, and one whose line is edited.
_SAME_SIGN: tuple[Callable[[_Hit], Hashable], ...] = (
    lambda hit: (hit.path, hit.kind, hit.name, hit.text),
    lambda hit: (hit.kind, hit.name, hit.text),
    lambda hit: (hit.path, hit.kind, hit.name, hit.subject if hit.kind == "stub" else ""),
)


def _without(hits: list[_Hit], others: list[_Hit], key: Callable[[_Hit], Hashable]) -> list[_Hit]:
    """The hits that are left when each of the others cancels one with the same key, the unchanged ones first."""
    unused, left = Counter(map(key, others)), []
    for hit in sorted(hits, key=lambda hit: hit.is_changed):
        unused[key(hit)] -= 1
        if unused[key(hit)] < 0:
            left.append(hit)
    return left


def _is_new(hit: _Hit, before: _Side, after: _Side) -> bool:
    """Whether an added sign weakens anything. A stub must replace a body, and a dropped error a checked one."""
    if hit.excused:
        return hit.excused in before.squeezed
    if hit.kind == "stub":
        return before.squeezed.count(hit.subject) == 1
    return not hit.subject or before.checked_calls.count(hit.subject) > after.checked_calls.count(hit.subject)


def _unprotected_line(hit: _Hit, before: _Side, after: _Side) -> int:
    """The line at the head of the code that a removed lock or decorator protected, or 0 if that went with it."""
    following = hit.subject.partition("\n")[2]
    if hit.kind == "authorisation" and hit.text.startswith(("@", "[", "#")):
        declaration = compiled(DECORATED_NAME).search(following)
        wanted = [rf"{re.escape(declaration[0].strip())}(?<!\w(?=\w))"] if declaration else []
    else:
        statements = [line.strip() for line in following.split("\n") if re.search(r"\w\w", line)]
        wanted = [rf"{re.escape(line)}$" for line in statements if "unlock" not in line.lower()][:1]
    for pattern in map(re.compile, wanted):
        old, new = ([number for number, line in side.lines if pattern.match(line)] for side in (before, after))
        if len(new) >= len(old) > 0:
            return min(new, key=lambda number: abs(number - hit.line))
    return 0


def _excused(text: str, uncommented: str, start: int, end: int) -> str:
    """The statement before a handler, if a comment in the handler gives a reason. New code may ignore errors so."""
    comments = "".join(
        old for old, new in zip(text[start:end], uncommented[start:end], strict=True) if old != new or old == " "
    )
    statements = re.findall(r"(?m)^.*\w.*", uncommented[max(0, start - _REACH) : start])
    return (
        without_spacing(statements[-1])
        if statements and len(re.findall(r"\w+", comments)) >= _WORDS_IN_A_REASON
        else ""
    )


def _opens_a_comment(directive: str, comment: str) -> bool:
    """Whether a directive stands where a tool reads it, and is not merely mentioned in a sentence."""
    return comment.partition(directive)[0].rstrip(" \t@:")[-1:] in ("", "#", "/", "*", "-", "!")
