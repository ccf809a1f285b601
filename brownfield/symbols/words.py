"""Finds a whole word in a file's bytes, which is much cheaper than parsing the file."""

import string
from collections.abc import Iterator

_WORD_BYTES = frozenset(each.encode() for each in string.ascii_letters + string.digits + "_")


def word_offsets(text: bytes, word: str) -> Iterator[int]:
    """Where a word stands whole in a text. Compiling a pattern for each of many words would cost more than this."""
    spelled = word.encode(errors="replace")
    at = text.find(spelled) if spelled else -1
    while at >= 0:
        end = at + len(spelled)
        if text[at - 1 : at] not in _WORD_BYTES and text[end : end + 1] not in _WORD_BYTES:
            yield at
        at = text.find(spelled, end)


def string_offsets(text: bytes, word: str) -> Iterator[int]:
    """Where a word stands alone in quotes, or as a symbol such as `:name`."""
    for at in word_offsets(text, word):
        before, end = text[at - 1 : at], at + len(word.encode(errors="replace"))
        is_symbol = before == b":" and text[at - 2 : at - 1] not in (b":", *_WORD_BYTES)
        if is_symbol or (before in (b'"', b"'") and text[end : end + 1] == before):
            yield at


def has_word(text: bytes, word: str) -> bool:
    """Whether a word stands whole in a text."""
    return next(word_offsets(text, word), None) is not None
