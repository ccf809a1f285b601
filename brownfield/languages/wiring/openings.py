"""Speeds up the search for a pattern that opens with one of a few words.

`re` skips ahead quickly only to a single literal. For anything else it tries the pattern at most characters, which
takes several times as long as finding the words first.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

from ahocorasick_rs import BytesAhoCorasick, Implementation

# Working out a pattern's openings takes about as long as a plain search of this much text.
_CHARACTERS_BEFORE_IT_PAYS = 30_000
_SHORTEST_OPENING = 3
_MOST_OPENINGS = 64

_searched: Counter[str] = Counter()


def possible_starts(pattern: re.Pattern[str], text: str) -> list[int] | None:
    """At least the offsets where a match starts, also once parts of the text are blanked. None to search as usual."""
    written = pattern.pattern  # a compiled pattern is hashed anew each time
    # The present text does not count, as it is the only one after most edits.
    finder = _finder(written, pattern.flags) if _searched[written] > _CHARACTERS_BEFORE_IT_PAYS else None
    _searched[written] += len(text)
    if finder is None:
        return None
    found = finder.find_matches_as_indexes(text.encode("ascii", "replace"), overlapping=True)
    return sorted({start for _, start, _ in found}) if found else []


def matches_at(pattern: re.Pattern[str], text: str, starts: list[int]) -> Iterator[re.Match[str]]:
    """What `finditer` gives, from the `possible_starts`."""
    end = 0
    for start in starts:
        if start >= end and (match := pattern.match(text, start)):
            end = match.end()
            yield match


@cache
def _finder(pattern: str, flags: int) -> BytesAhoCorasick | None:
    words = openings(re.compile(pattern, flags))
    if min(map(len, words)) < _SHORTEST_OPENING:
        return None
    return BytesAhoCorasick([word.encode() for word in words], implementation=Implementation.DFA)


def openings(pattern: re.Pattern[str]) -> set[str]:
    """Words of which every match starts with one. The empty word is among them where nothing better is known."""
    if pattern.flags & re.IGNORECASE:
        return {""}
    try:
        return _openings(import_module("re._parser").parse(pattern.pattern, pattern.flags))[0]
    except (ImportError, AttributeError, TypeError, ValueError):  # the parser is not public, and may change
        return {""}


def _openings(items: Iterable[Any]) -> tuple[set[str], bool]:
    """The openings of a parsed sequence, and whether they are all that it matches."""
    words = {""}
    for operation, operand in items:
        following, is_whole = _openings_of_one(operation.name, operand)
        if len(words) * len(following) > _MOST_OPENINGS:
            return words, False
        words = {word + more for word in words for more in following}
        if not is_whole:
            return words, False
    return words, True


def _openings_of_one(operation: str, operand: Any) -> tuple[set[str], bool]:
    if operation == "LITERAL" and ord(" ") < operand < 128:
        return {chr(operand)}, True
    if operation in ("AT", "ASSERT", "ASSERT_NOT"):
        return {""}, True
    if operation == "SUBPATTERN" and not operand[1]:  # it sets no flags
        return _openings(operand[3])
    if operation == "BRANCH" or (operation == "IN" and all(kind.name == "LITERAL" for kind, _ in operand)):
        branches = operand[1] if operation == "BRANCH" else ([each] for each in operand)
        found = list(map(_openings, branches))
        return {word for words, _ in found for word in words}, all(is_whole for _, is_whole in found)
    return {""}, False
