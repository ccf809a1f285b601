"""Tells code from comments and strings, in any language and in any fragment of a file.

A parser needs whole files and a grammar to load, and Pygments reads a few hundred kilobytes a second. One pattern for
each family of syntax is enough for counting lines. Whatever opens and never closes runs to the end of its line or of
the text, so time is linear.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

import msgspec

from brownfield.languages.file_types import record_of
from brownfield.languages.notation import TEMPLATE_TEXT
from brownfield.patterns import regex

_LINE_END = regex(r"[ \t]*+(?:\n|\Z)")
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

Span = tuple[int, int, str]  # where it starts and ends, and `comment` or `string`


class Masked(msgspec.Struct, frozen=True, dict=True):
    """Copies of a text with parts turned to spaces, so that lines and offsets stay where they were."""

    uncommented: str
    code: str  # without the strings too

    @cached_property
    def uncommented_lines(self) -> list[str]:
        """The lines of `uncommented`."""
        return self.uncommented.split("\n")

    @cached_property
    def code_lines(self) -> list[str]:
        """The lines of `code`."""
        return self.code.split("\n")


def masked(text: str, language: str | None) -> Masked:
    """The text without its comments, and without its strings too."""
    found = spans(text, language)
    return Masked(without_comments(text, found), without_spans(text, found))


def pieces(text: str, language: str | None) -> Iterator[tuple[str, str]]:
    """The whole text in order, each part as `code`, `comment` or `string`."""
    at = 0
    for start, end, kind in spans(text, language):
        yield "code", text[at:start]
        yield kind, text[start:end]
        at = end
    yield "code", text[at:]


def spans(text: str, language: str | None) -> list[Span]:
    """Where the comments and strings are, in order. A docstring is a comment."""
    found: list[Span] = []
    has_docstrings = record_of(language).syntax.has_docstrings
    matches = _around_interpolations(text, language) if "${" in text else _pattern(language).finditer(text)
    for match in matches:
        start, end = match.span()
        is_comment = "comment" in (match.lastgroup or "") or (
            has_docstrings and text.startswith(('"""', "'''"), start) and _stands_alone(text, start, end, found)
        )
        found.append((start, end, "comment" if is_comment else "string"))
    return found


def without_comments(text: str, found: list[Span]) -> str:
    """The text with the comments among its spans turned to spaces."""
    return without_spans(text, [span for span in found if span[2] == "comment"])


def without_spans(text: str, found: Iterable[Span]) -> str:
    """The text with these spans turned to spaces."""
    spaces, parts, at = blanked(text), [], 0
    for start, end, _ in found:
        parts.append(text[at:start])
        parts.append(spaces[start:end])
        at = end
    return "".join(parts) + text[at:]


def blanked(text: str) -> str:
    """The text with all but its line ends turned to spaces."""
    return text.encode("ascii", "replace").translate(_TO_SPACES).decode()


def without_spacing(text: str) -> str:
    """The text with no spaces or line ends, for comparing code whatever its layout."""
    return "".join(text.split())


def _around_interpolations(text: str, language: str | None) -> Iterator[re.Match[str]]:
    """The comments and strings of a text in which code may start again inside a template literal."""
    outside, inside, at = _pattern(language), _pattern(language, with_braces=True), 0
    braces: list[str] = []  # those that are open inside template literals
    while match := (inside if braces else outside).search(text, at):
        found = match[0]
        if found == "{":
            braces.append("{")
        elif found != "}" or braces.pop() == "${":
            if found == "}":
                match = re.compile("}" + TEMPLATE_TEXT).match(text, match.start()) or match
            if found[0] in "`}" and match[0].endswith("${"):
                braces.append("${")
            yield match
        at = match.end()


def _stands_alone(text: str, start: int, end: int, earlier: list[Span]) -> bool:
    """Whether a string is a statement of its own."""
    before = text[earlier[-1][1] if earlier else 0 : start]
    starts_line = ("\n" in before or not earlier) and before.rpartition("\n")[2].strip() in ("", "r")
    is_continuation = starts_line and _code_before(text, start, earlier).endswith(tuple("([{,=+%\\"))
    return starts_line and not is_continuation and bool(_LINE_END.match(text, end))


def _code_before(text: str, offset: int, earlier: list[Span]) -> str:
    """The last stretch of code before an offset, looking past comments but not past a string."""
    for start, end, _ in reversed(earlier):
        if (code := text[end:offset].rstrip()) or text[start] in "\"'":
            return code
        offset = start
    return text[:offset].rstrip()


@cache
def _pattern(language: str | None, *, with_braces: bool = False) -> re.Pattern[str]:
    """Each form opens with a literal and is named at its end, which lets `re` skip quickly to the next opening."""
    syntax = record_of(language).syntax
    kinds = (("comment", syntax.comments), ("string", syntax.strings))
    named = (f"{form}(?P<{kind}{number}>)" for kind, forms in kinds for number, form in enumerate(forms))
    return re.compile("|".join([*named, *([r"\{", r"\}"] if with_braces else [])]) or "(?!)")
