"""Blanks out strings and comments, so that plain searches of what is left find only code."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, compress, count, repeat

from brownfield.languages.parsing import Lines
from brownfield.patterns import regex

NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"

# Every branch starts with a fixed character, which lets the engine skip plain code quickly.
_TEXT = regex(
    rb"(\#[^\n]*+"
    + b"".join(
        rb"|QQQ[^Q\\]*+(?:(?:\\.|Q(?!QQ))[^Q\\]*+)*+(?:QQQ|\\?\Z)|Q[^Q\\\n]*+(?:\\.[^Q\\\n]*+)*+Q?".replace(b"Q", quote)
        for quote in (b'"', b"'")
    )
    + b")",
    re.DOTALL,
)
_UNCLOSED = regex(rb"\0(?:\"(?:[^\0]*+(?<!\")|\0)|'(?:[^\0]*+(?<!')|\0))")
_LONG_QUOTES = (b'"""', b"'''")
_BLANK = b" " * 256
_ONE_KIND_OF_BRACKET = bytes.maketrans(b"[{]}", b"(())")
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))


class Scan:
    """A file's text in three forms, which have the same offsets and start with an added line feed.

    `source` is as written. `code` has strings, comments and line continuations blanked. `shape` is `code` with every
    bracket round. `odd` says that the file is broken, or is beyond this scan.
    """

    def __init__(self, source: bytes, text_spans: Iterable[tuple[int, int]] | None = None) -> None:
        self.source = source
        parts = _split_at_text(source) if text_spans is None else _split(source, text_spans)
        unclosed = text_spans is None and bool(_UNCLOSED.search(b"\0".join([b"", *parts[1::2], b""])))
        self._parts, self._texts = parts, parts[1::2]
        parts[1::2] = map(bytes.translate, self._texts, repeat(_BLANK))
        self.code = b"".join(parts).replace(b"\\\n", b"  ")
        self.shape = self.code.translate(_ONE_KIND_OF_BRACKET)
        balanced = _is_balanced(self.code)
        if not balanced:
            self.shape = _without_unmatched_brackets(self.shape)
        self.odd = unclosed or not balanced or b"<<<<" in self.code
        self.line_at = Lines(source, first_line=0).at

    def depth(self, start: int, end: int) -> int:
        """How many more brackets are open at `end` than at `start`."""
        return self.shape.count(40, start, end) - self.shape.count(41, start, end)

    def strings(self, start: int, end: int) -> list[tuple[int, str]]:
        """The offset and contents of each string in a stretch that starts in code."""
        found = _TEXT.finditer(self.source, start, end)
        return [(text.start(), word(text[0].strip(b"\"'"))) for text in found if not text[0].startswith(b"#")]

    def literals(self, pattern: re.Pattern[bytes]) -> Iterator[tuple[int, bytes]]:
        """The offset and text of each string that a pattern matches whole, quotes included."""
        matching = list(compress(count(), map(pattern.fullmatch, self._texts)))
        ends = list(accumulate(map(len, self._parts))) if matching else []
        return ((ends[2 * index], self._texts[index]) for index in matching)


def word(raw: bytes) -> str:
    """A name or string from the source, as text."""
    return raw.decode("utf-8", "replace")


def within(spans: list[tuple[int, int]], offset: int) -> bool:
    """Whether an offset lies in one of `spans`, which are sorted and do not overlap."""
    at = bisect_left(spans, (offset + 1, 0))
    return at > 0 and offset < spans[at - 1][1]


def _split_at_text(source: bytes) -> list[bytes]:
    """Splits a file into code and text by turns.

    A long string that is never closed is only its quotes, so what follows is still read.
    """
    parts = _TEXT.split(source)
    for _ in _LONG_QUOTES:
        last = parts[-2] if len(parts) > 1 else b""
        if last[:3] in _LONG_QUOTES and not last[3:].endswith(last[:3]):
            parts[-2:] = [last[:1] + b"  ", *_TEXT.split(last[3:])]
    return parts


def _split(source: bytes, text_spans: Iterable[tuple[int, int]]) -> list[bytes]:
    parts, done = [], 0
    for start, end in sorted(text_spans):
        if start >= done:
            parts += [source[done:start], source[start:end]]
            done = end
    return [*parts, source[done:]]


def _is_balanced(code: bytes) -> bool:
    brackets = code.translate(None, _ALL_BUT_BRACKETS)
    return all(brackets.count(opening) == brackets.count(closing) for opening, closing in (b"()", b"[]", b"{}"))


def _without_unmatched_brackets(shape: bytes) -> bytes:
    repaired, opened = bytearray(shape), []
    for bracket in re.finditer(rb"[()]", shape):
        if bracket[0] == b"(":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            repaired[bracket.start()] = ord(" ")
    for offset in opened:
        repaired[offset] = ord(" ")
    return bytes(repaired)
