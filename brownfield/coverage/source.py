"""What a report leaves to be read from the source: excluded lines, a statement's later lines, and a file's package."""

import re
from collections.abc import Iterable, Iterator

from brownfield.coverage.lines import LineCoverage, line_array
from brownfield.languages.file_types import language_of
from brownfield.languages.lexing import masked, pieces
from brownfield.patterns import regex
from brownfield.text import decode

_NOCOV = regex(r"\s*+#\s*+:nocov:")
_CATEGORY = "(?:line|branch|method)"
_DIRECTIVE = regex(rf"#\s*+simplecov\s*+:\s*+(disable|enable)\b(?:\s++({_CATEGORY}(?:\s*+,\s*+{_CATEGORY})*)\b)?")
_PACKAGE = regex(r"^[ \t]*+package[ \t]++(?!object\b)([\w.`]++)", re.MULTILINE)
_HEADER_CHARACTERS = 1 << 15

_TOKEN = regex(r"[()\[\]{}]|\w++|[^\s\w()\[\]{}]++")
_UNFINISHED = regex(r"(?:[\\=]|\w\.|\)\.|&&|\|\||\s[-+*/%?])\Z")
_CONTINUATION = regex(r"[?&]?\.\w|&&|\|\||[?:+]\s")
# After these a brace opens a value. After anything else it opens a block, whose statements stand for themselves.
_BEFORE_A_VALUE = regex(r"\W*[=(\[,:?|&+*]|return|yield|or|and|in")


def without_excluded_lines(lines: LineCoverage, path: str, source: bytes) -> LineCoverage:
    """Applies SimpleCov's `# simplecov:disable` and `# :nocov:` comments, which its result set does not.

    A region that is never closed holds to the end of the file.
    """
    text = _text(source)
    if "simplecov" not in text and ":nocov:" not in text:
        return lines
    directives = dict(_line_directives(text, path))
    excluded, in_nocov, in_disabled = set(), False, False
    for number, line in enumerate(text.split("\n"), 1):
        in_nocov ^= bool(_NOCOV.match(line))
        disables = directives.get(number)
        if disables is not None and _DIRECTIVE.match(line.lstrip()):  # after code, it is about that line alone
            in_disabled = disables
        if in_nocov or in_disabled or disables:
            excluded.add(number)
    kept = (line_array(line for line in part if line not in excluded) for part in (lines.measurable, lines.covered))
    return LineCoverage(*kept)


def declared_package(path: str, source: bytes | None) -> str:
    """The package that a file declares, as JaCoCo spells it: `org/shop`. Empty where there is none."""
    header = masked(_text(source or b"")[:_HEADER_CHARACTERS], language_of(path)).code
    return ".".join(_PACKAGE.findall(header)).replace("`", "").replace(".", "/")


def lines_not_run(lines: LineCoverage, path: str, excerpts: Iterable[tuple[int, str]]) -> set[int]:
    """The missed lines, and the later lines of each missed statement, as most reports list only its first.

    `excerpts` are the parts of the source that are known, each with the number of its first line.
    """
    missed, measurable = set(lines.missed), set(lines.measurable)
    return missed.union(*(_later_lines(_code_lines(text, path, first), missed, measurable) for first, text in excerpts))


def _later_lines(code: Iterable[tuple[int, str]], missed: set[int], measurable: set[int]) -> Iterator[int]:
    """A heuristic: a statement goes on in its brackets and strings, and across an operator at a line's end or start."""
    # For each open bracket: whether the statement that opened it was missed, and whether it opens a block.
    brackets: list[tuple[bool, bool]] = []
    is_missed, previous, last_token = False, "", ""
    for number, line in code:
        is_list_without_brackets = previous.endswith(",") and not brackets
        if number in measurable:
            is_missed = number in missed
        elif not (_UNFINISHED.search(previous[-2:]) or _CONTINUATION.match(line) or is_list_without_brackets):
            is_missed = bool(brackets) and brackets[-1] == (True, False)
        for token in _TOKEN.findall(line):
            if token in "([{":
                brackets.append((is_missed, token == "{" and not _BEFORE_A_VALUE.fullmatch(last_token)))
            elif token in ")]}" and brackets:
                was_missed, was_block = brackets.pop()
                is_missed = was_missed and (not was_block or (bool(brackets) and brackets[-1] == (True, False)))
            elif is_missed and number not in measurable and token[0].isalnum():
                yield number
            last_token = token
        previous = line


def _text(source: bytes) -> str:
    return decode(source).replace("\r\n", "\n")


def _code_lines(text: str, path: str, first: int) -> Iterator[tuple[int, str]]:
    """Each line that holds code, by number. A string becomes one word on each of its lines, joined by backslashes."""
    code = []
    for kind, piece in pieces(text, language_of(path)):
        breaks = piece.count("\n")
        code.append(piece if kind == "code" else "\n" * breaks if kind == "comment" else " s" + "\\\ns" * breaks)
    return ((number, line) for number, line in enumerate(map(str.strip, "".join(code).split("\n")), first) if line)


def _line_directives(text: str, path: str) -> Iterator[tuple[int, bool]]:
    """The line of each SimpleCov comment that concerns line coverage, and whether it disables it."""
    number = 1
    for kind, piece in pieces(text, language_of(path)):
        directive = _DIRECTIVE.search(piece) if kind == "comment" and piece.startswith("#") else None
        if directive and "line" in (directive[2] or "line"):
            yield number, directive[1] == "disable"
        number += piece.count("\n")
