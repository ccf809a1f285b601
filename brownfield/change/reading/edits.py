"""What the changed lines of a file do, with its comments and strings set apart."""

import re
from collections.abc import Iterator
from itertools import compress, count
from operator import ne

import msgspec

from brownfield.change.reading.diff import Excerpt
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.file_types import record_of
from brownfield.languages.lexing import pieces, without_spacing
from brownfield.patterns import regex

_EVERYWHERE = "if|else|for|while|return|try|catch|finally|throw|break|continue|async|await|yield"
# Exits, promises, iteration by method, the conditional operator, and Rust's `?`.
_CALLS_AND_OPERATORS = r"\b[Ee]xit\b(?! *[=:.])|\.(?:then|catch|finally|forEach|each\w*|await)\b|\s\?(?:\s|$)|\)\?[;.]"
_TOKEN = regex(r"\w+|[-+*/<>=!&|]+|\S")
_ONLY_LINKS = regex(
    r"\s*+(?:(?:pub(?:\(\w+\))? )?(?:use|mod)\b|(?:import|from|using|package|namespace|require\w*|include\w*)\b"
    r"|#\s*include|.{0,200}\b(?:from|require)\b[\s(;)]*+$|[\s(){},;]*+$)"
)
_ONLY_LIKE_A_LINK = regex(r"\s*+(?:using (?:var\b|\()|(?:require|include)[a-zA-Z]\w*|\w+ *+[.=:])")
_WORD = regex(r"\w")


class Line(msgspec.Struct, frozen=True, gc=False):
    """A changed line of code."""

    number: int
    code: str  # without comments and strings
    uncommented: str


def changed_code(excerpts: list[Excerpt], language: str | None) -> Iterator[Line]:
    """The changed lines that hold more than a comment."""
    for excerpt in excerpts:
        if excerpt.changed:
            text = excerpt.masked(language)
            code, lines = text.code_lines, text.uncommented_lines
            yield from (
                Line(excerpt.first_line + at, code[at], lines[at]) for at in excerpt.changed if lines[at].strip()
            )


def added_code(files: list[ChangedFile]) -> dict[str, list[Line]]:
    """The added lines of code by path, leaving out generated and vendored files."""
    written = (file for file in files if file.language and file.is_written_here)
    return {file.path: list(changed_code(file.diff.after, file.language)) for file in written}


def control_flow_lines(lines: list[Line], language: str | None) -> list[Line]:
    """The lines with a branch, a loop, error handling, async, a return or an exit."""
    keywords = record_of(language).control_flow
    pattern = re.compile(rf"(?<![\w.$@])(?:{_EVERYWHERE}|{keywords})\b|{_CALLS_AND_OPERATORS}")
    return [line for line in lines if pattern.search(line.code)]


def changes_meaning(file: ChangedFile) -> bool:
    """Whether more than comments and spacing change."""
    sides = zip(file.diff.before, file.diff.after, strict=True)
    return file.diff.is_binary or not all(_mean_the_same(old, new, file.language) for old, new in sides)


def changes_logic(file: ChangedFile) -> bool:
    """Whether the code changes beyond the imports and package lines that follow from moving a file."""
    lines = changed_code(file.diff.before + file.diff.after, file.language)
    return any(not _ONLY_LINKS.match(line.code) for line in lines) and changes_meaning(file)


def is_only_a_link(line: Line) -> bool:
    """Whether a line only imports, names its package, or holds brackets. A line that is all strings does not."""
    if not _WORD.search(line.code):
        return line.code == line.uncommented and bool(_ONLY_LINKS.match(line.code))
    return bool(_ONLY_LINKS.match(line.code)) and not _ONLY_LIKE_A_LINK.match(line.code)


def _mean_the_same(old: Excerpt, new: Excerpt, language: str | None) -> bool:
    """Comparing the characters first spares splitting nearly every changed file into tokens."""
    differing = _without_shared_ends(*(each.masked(language).uncommented_lines for each in (old, new)))
    before, after = (without_spacing("".join(lines)) for lines in differing)
    return before == after and _tokens(old, language) == _tokens(new, language)


def _without_shared_ends(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Two texts without the lines with which both start, and those with which both end."""
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    return old[start : len(old) - end], new[start : len(new) - end]


def _shared_length(old: list[str], new: list[str]) -> int:
    unequal_positions = compress(count(), map(ne, old, new))
    return next(unequal_positions, min(len(old), len(new)))


def _tokens(excerpt: Excerpt, language: str | None) -> list[str]:
    tokens: list[str] = []
    for kind, piece in pieces(excerpt.text, language):
        tokens += _TOKEN.findall(piece) if kind == "code" else [piece] if kind == "string" else []
    if record_of(language).indentation_matters:
        tokens += _statement_depths(excerpt.masked(language).code)
    return tokens


def _statement_depths(code: str) -> list[str]:
    """How deep each statement stands, for the languages in which that is its meaning."""
    depths, indents, open_brackets = [], [-1], 0
    for line in code.split("\n"):
        if line.strip() and open_brackets <= 0:
            indent = len(line) - len(line.lstrip())
            while indents[-1] >= indent:
                indents.pop()
            indents.append(indent)
            depths.append(str(len(indents)))
        open_brackets = max(0, open_brackets + sum(map(line.count, "([{")) - sum(map(line.count, ")]}")))
    return depths
