"""Finds a whole word in a file's bytes, which is much cheaper than parsing the file."""

import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

_WORD_BYTES = frozenset(each.encode() for each in string.ascii_letters + string.digits + "_")
_ONLY_WORDS = bytes(each if bytes([each]) in _WORD_BYTES else ord(" ") for each in range(256))
# Listing a text's words costs about as much as searching it this many times.
_SEARCHES_FOR_A_LISTING = 24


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


class WordSearch:
    """Finds the files that hold a word. It searches their texts, until that has cost as much as listing their words."""

    def __init__(self, text_of: Callable[[str], bytes]) -> None:
        self._text_of = text_of
        self._searches = 0
        self._listed: set[str] = set()
        self._holders: dict[bytes, list[str]] = defaultdict(list)

    def holders(self, word: str, paths: Iterable[str]) -> list[str]:
        """Those of `paths` in which the word stands whole."""
        spelled, paths, text_of = word.encode(errors="replace"), list(paths), self._text_of
        is_one_word = spelled.translate(_ONLY_WORDS).split() == [spelled]
        unlisted = [path for path in paths if path not in self._listed] if is_one_word else paths
        if is_one_word and self._searches >= _SEARCHES_FOR_A_LISTING * len(unlisted):
            self._list(unlisted)
            unlisted = []
        self._searches += len(unlisted)
        found = {path for path in unlisted if spelled in (text := text_of(path)) and has_word(text, word)}
        found.update(self._holders.get(spelled, ()))
        return list(filter(found.__contains__, paths))

    def _list(self, paths: list[str]) -> None:
        self._searches -= _SEARCHES_FOR_A_LISTING * len(paths)
        self._listed.update(paths)
        holders = self._holders
        for path in paths:
            for word in set(self._text_of(path).translate(_ONLY_WORDS).split()):
                holders[word].append(path)
