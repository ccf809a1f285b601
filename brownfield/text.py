"""Turns files into text, and text from a repository into safe, readable sentences.

Every file that a user wrote is decoded here. It is UTF-8, unless a byte-order mark says that it is UTF-16.
"""

import codecs
import io
from collections.abc import Iterator, Sequence
from typing import IO, Any

import webencodings

from brownfield.patterns import regex

# Control characters, line separators and bidirectional overrides: each can forge or hide output.
_UNPRINTABLE = regex("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# tomllib takes quadratic time and memory over the parts of one dotted key.
_MOST_DOTS_IN_A_LINE = 2000
_CHUNK_BYTES = 1 << 16


def decode(data: bytes) -> str:
    """A file's text, without its byte-order mark. Invalid bytes become U+FFFD."""
    return webencodings.decode(data, webencodings.UTF8)[0]


def as_utf8(data: bytes) -> bytes:
    """A file as UTF-8 without a byte-order mark, for parsers that take bytes. Invalid UTF-8 is left as it is."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return decode(data).encode() if is_utf16 else data.removeprefix(codecs.BOM_UTF8)


def decode_stream(stream: IO[bytes], errors: str = "replace") -> Iterator[str]:
    """The text of a file that may be too large to hold, piece by piece. `errors` is as in `bytes.decode`."""
    chunks = iter(lambda: stream.read(_CHUNK_BYTES), b"")
    return webencodings.iter_decode(chunks, webencodings.UTF8, errors)[0]


def decode_lines(stream: IO[bytes], errors: str = "replace") -> Iterator[str]:
    """The lines of a file that may be too large to hold, without their endings (LF, CRLF or CR)."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    for piece in decode_stream(stream, errors):
        *lines, rest = newlines.decode(piece).split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield from lines
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield last


def parse_toml(text: str) -> dict[str, Any]:
    """A TOML document's tables. Raises ValueError, whatever is wrong with it."""
    import tomllib

    if any(line.count(".") > _MOST_DOTS_IN_A_LINE for line in text.split("\n")):
        raise ValueError(f"a line has over {_MOST_DOTS_IN_A_LINE:,} dots, which is Brownfield's limit")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def printable(text: str) -> str:
    """Repository text as one inert line: anything that a terminal would act on is spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def count(number: int, singular: str, plural: str = "") -> str:
    """A number with its noun: `1 file`, `1,200 files`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listing(items: Sequence[str], limit: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    shown = [*items[:limit], f"{len(items) - limit:,} more"] if len(items) > limit else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(text: str) -> str:
    """Repository text inside a sentence. Renderers show what stands between backticks as code."""
    return "`" + text.replace("`", "'") + "`"


def named(names: Sequence[str]) -> str:
    """The first few paths or names from a repository, inside a sentence."""
    return listing([quoted(name) for name in names])
