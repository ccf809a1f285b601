"""Finds every `use`, qualified path and macro call in one lexical scan, which sees inside macros too."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.brackets import closing_mark
from brownfield.languages.facts import WILDCARD
from brownfield.languages.rust.items import NAME, name_of
from brownfield.languages.rust.ranges import Brackets
from brownfield.patterns import regex

_TOKEN = regex(
    rb"""(?:[^/"'\#:$A-Za-z_\x80-\xff]++  # passed over: all that neither names anything nor hides what would
        | //[^\n]*+ | /(?!\*) | "(?:[^"\\]++|\\.)*+"? | '(?:\\.[^'\n]{0,8}+|[^'\\\x80-\xff]|[\x80-\xff]{2,4})' | '
        | :(?!:) | (?<=[>)\]])(?:::%(name)b)++ | pub\(in\b[^()]*+\) | \$(?!crate\b)\w*+(?:::%(name)b)*+
        | (?!(?:use|mod|derive)\b|[bc]?r[\#"])[A-Za-z_\x80-\xff][\w\x80-\xff]*+(?!::|!(?!=))
    )*+
    (?: (?P<comment>/\*)
      | [bc]?r(?P<raw>\#*+)"
      | (?P<use>use)(?=\s|[{:])
      | mod\s++(?P<module>%(name)b)\s*+\{
      | derive\s*+\((?P<derive>[\w\s:,]*+)\)
      | \#\[(?P<attribute>\w++)(?!::)
      | \$?(?P<path>(?:::)?%(name)b(?:::%(name)b)*+(?:!(?=\s*+[(\[{]))?)
      | . | \Z
    )"""
    % {b"name": NAME},
    re.VERBOSE | re.DOTALL,
)
# What these hold is text for another crate, or for no compiler at all.
QUOTING = frozenset({b"quote!", b"quote_spanned!", b"parse_quote!", b"parse_quote_spanned!", b"stringify!"})
_OPENING = regex(rb"[(\[{]")
_COMMENT_MARK = regex(rb"/\*|\*/")
_USE_TOKEN = regex(rb"(?:\s++|//[^\n]*+|/\*[^*]*+\*/)*+(\$?%b|::|.|\Z)" % NAME, re.DOTALL)
_IS_NAME = regex(NAME).match
# Each leaf of a `use` repeats its prefix, so one that is longer than any real path is not read.
_MOST_PARTS = 64


class Leaf(NamedTuple):
    """One path of a `use` tree."""

    path: str
    name: str  # what it binds: a name, "_" or WILDCARD


class PathScan(NamedTuple):
    """What `scan` finds in a file."""

    uses: list[tuple[int, list[Leaf]]]  # with the offset of each keyword
    modules: list[tuple[int, str]]  # inline modules, with the offset of each opening brace
    names: list[tuple[int, bytes, str]]  # offset, path and form


def scan(source: bytes, brackets: Brackets) -> PathScan:
    """Finds the `use` trees, inline modules and paths of a file, passing over comments and strings."""
    found = PathScan([], [], [])
    at, end, match = 0, len(source), _TOKEN.match
    while at < end and (token := match(source, at)):
        at, group = token.end(), token.lastgroup
        if group == "path":
            path = token[group]
            if path.endswith(b"!"):
                found.names.append((at - 1, path[:-1], "macro"))
                if path.rpartition(b":")[2] in QUOTING and (opening := _OPENING.search(source, at)):
                    start, stop = brackets.around(opening.start())
                    at = stop if start == opening.start() else at
            elif b"::" in path:
                found.names.append((at - 1, path, "item"))
        elif group == "attribute":
            found.names.append((at - 1, token[group], "attribute"))
        elif group == "derive":
            found.names.extend((at - 1, path, "attribute") for path in token[group].replace(b",", b" ").split())
        elif group == "use":
            leaves, at = _use_tree(source, at)
            found.uses.append((token.start(group), leaves))
        elif group == "module":
            found.modules.append((at - 1, name_of(token[group])))
        elif group == "raw":
            closing = source.find(b'"' + token[group], at)
            at = end if closing < 0 else closing + 1 + len(token[group])
        elif group == "comment":
            comment_end = closing_mark(_COMMENT_MARK.finditer(source, at), {b"/*"}, {b"*/"})
            at = comment_end.end() if comment_end else len(source)
    return found


def _use_tree(source: bytes, start: int) -> tuple[list[Leaf], int]:
    """The leaves, and where reading stopped. A path that holds a macro's variable is left out."""
    leaves: list[Leaf] = []
    prefixes: list[list[str]] = [[]]
    parts: list[str] = []
    alias, previous = "", b""
    for token, at in _use_tokens(source, start):
        if token in (b",", b"}", b";"):
            if parts and not any(part.startswith("$") for part in (*prefixes[-1], *parts)):
                leaves.append(_leaf([*prefixes[-1], *parts], alias))
            parts, alias = [], ""
            if token == b";" or (token == b"}" and len(prefixes) == 1):
                return leaves, at
            if token == b"}":
                prefixes.pop()
        elif token == b"{" and len(prefixes[-1]) + len(parts) < _MOST_PARTS:
            prefixes.append([*prefixes[-1], *parts])
            parts = []
        elif token == b"::":
            parts = parts or [""]
        elif previous == b"as":
            alias = name_of(token)
        elif (token == b"*" or _IS_NAME(token.lstrip(b"$"))) and (not parts or previous == b"::"):
            parts.append("crate" if token == b"$crate" else name_of(token))
        elif token != b"as":
            return leaves, at
        previous = token
    return leaves, len(source)


def _use_tokens(source: bytes, start: int) -> Iterator[tuple[bytes, int]]:
    return ((token[1], token.start(1)) for token in _USE_TOKEN.finditer(source, start))


def _leaf(parts: list[str], alias: str) -> Leaf:
    if parts[-1] == WILDCARD:
        return Leaf("::".join(parts[:-1]) or "crate", WILDCARD)
    if parts[-1] == "self" and len(parts) > 1:
        parts.pop()
    return Leaf("::".join(parts), alias or parts[-1])
