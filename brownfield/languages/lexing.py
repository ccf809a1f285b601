"""Tells code from comments and strings, in any language and in any fragment of a file.

A parser needs whole files and a grammar to load, and Pygments reads a few hundred kilobytes a second. One pattern for
each family of syntax is enough for counting lines. Whatever opens and never closes runs to the end of its line or of
the text, so time is linear.
"""

import re
from collections.abc import Iterator
from functools import cache

import msgspec

from brownfield.languages.file_types import record_of
from brownfield.languages.notation import TEMPLATE_TEXT

_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z)")


class Masked(msgspec.Struct, frozen=True):
    """Copies of a text with parts turned to spaces, so that lines and offsets stay where they were."""

    uncommented: str
    code: str  # without the strings too


def masked(text: str, language: str | None) -> Masked:
    """The text without its comments, and without its strings too."""
    uncommented, code = [], []
    for kind, piece in pieces(text, language):
        blank = piece if kind == "code" else blanked(piece)
        uncommented.append(blank if kind == "comment" else piece)
        code.append(blank)
    return Masked("".join(uncommented), "".join(code))


def pieces(text: str, language: str | None) -> Iterator[tuple[str, str]]:
    """The whole text in order, each part as `code`, `comment` or `string`. A docstring is a comment."""
    at, last_code, has_docstrings = 0, "", record_of(language).syntax.has_docstrings
    for match in _comments_and_strings(text, language):
        code = text[at : match.start()]
        yield "code", code
        last_code = code.rstrip()[-1:] or last_code
        kind = "comment" if (match.lastgroup or "").startswith("comment") else "string"
        is_docstring = has_docstrings and _stands_alone(match, code, last_code)
        yield "comment" if is_docstring else kind, match[0]
        at, last_code = match.end(), '"' if kind == "string" and not is_docstring else last_code
    yield "code", text[at:]


def blanked(text: str) -> str:
    """The text with all but its line ends turned to spaces."""
    return "\n".join([" " * len(line) for line in text.split("\n")]) if "\n" in text else " " * len(text)


def without_spacing(text: str) -> str:
    """The text with no spaces or line ends, for comparing code whatever its layout."""
    return "".join(text.split())


def _comments_and_strings(text: str, language: str | None) -> Iterator[re.Match[str]]:
    at = 0
    braces: list[str] = []  # those that are open inside template literals
    while match := _pattern(language, with_braces=bool(braces)).search(text, at):
        if match[0] == "{":
            braces.append("{")
        elif match[0] != "}" or braces.pop() == "${":
            if match[0] == "}":
                match = re.compile("}" + TEMPLATE_TEXT).match(text, match.start()) or match
            braces += ["${"] if match[0][0] in "`}" and match[0].endswith("${") else []
            yield match
        at = match.end()


def _stands_alone(match: re.Match[str], before: str, last_code: str) -> bool:
    if not match[0].startswith(('"""', "'''")) or (last_code and last_code in "([{,=+%\\"):
        return False
    starts_line = ("\n" in before or match.start() == len(before)) and before.rpartition("\n")[2].strip() in ("", "r")
    return starts_line and bool(_LINE_END.match(match.string, match.end()))


@cache
def _pattern(language: str | None, *, with_braces: bool) -> re.Pattern[str]:
    """Each form opens with a literal and is named at its end, which lets `re` skip quickly to the next opening."""
    syntax = record_of(language).syntax
    kinds = (("comment", syntax.comments), ("string", syntax.strings))
    named = (f"{form}(?P<{kind}{number}>)" for kind, forms in kinds for number, form in enumerate(forms))
    return re.compile("|".join([*named, *([r"\{", r"\}"] if with_braces else [])]) or "(?!)")
