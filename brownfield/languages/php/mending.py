"""Blanks out valid PHP that the grammar lacks, so that it is neither flagged nor hides the names after it."""

import re

from tree_sitter import Node

from brownfield.languages.parsing import parse

_GAPS = re.compile(
    rb"""<\?(?=xml)                                       # a PHP tag only where short tags are on
    | (?<=[ed])\(set\)                                    # asymmetric visibility, in a promoted parameter
    | \bfinal(?=[\w\s]{1,40}+[\w\s?|\\]{0,80}+\$)         # a final promoted parameter
    | \(void\)
    | \bclone(?=\s*+\()                                   # cloning with new values
    | ,(?=\s*+\}\s*+;)                                    # a comma at the end of a group `use`
    | \b__halt_compiler\s*+\(\s*+\)\s*+;(?s:.*)           # data follows
    """,
    re.VERBOSE,
)
_CONSTANT_TYPE = re.compile(rb"(?<=\bconst )[\w?|\\]++(?= ++\w++ *+=)")
_NOT_A_LINE_FEED = re.compile(rb"[^\n]")


def parse_mended(source: bytes) -> tuple[bytes, Node]:
    root = parse("php", source)
    if not root.has_error:
        return source, root
    mended = _CONSTANT_TYPE.sub(_blank, _GAPS.sub(_blank, source))
    return (source, root) if mended == source else (mended, parse("php", mended))


def _blank(match: re.Match[bytes]) -> bytes:
    return b"_____" if match[0] == b"clone" else _NOT_A_LINE_FEED.sub(b" ", match[0])
