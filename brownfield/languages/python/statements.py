"""Splits scanned code into statements, passing over the bodies of functions that import nothing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from brownfield.languages.facts import EdgeKind
from brownfield.languages.python.scan import NAME, Scan, word
from brownfield.patterns import regex


class Context(NamedTuple):
    """What encloses a statement."""

    owner: str = ""  # the class or function; empty at module level
    kind: EdgeKind = "import"  # that of an import here
    in_function: bool = False
    guarded: bool = False  # a failure here may be caught


# Its opening keyword if it heads a block, its start, its end and its context.
Statement = tuple[bytes, int, int, Context]

_LINE = regex(
    rb"\n([ \t\f]*+)(?=\S)"
    rb"(?:(?:async[ \t]++)?(def|class|if|elif|else|try|except|finally|with|for|while|match|case)(?![\w\x80-\xff]))?"
    rb"[^\n]*+"
)
_COLON = regex(rb":(?!=)")
_CLASS_NAME = regex(rb"class\s++(%s)" % NAME)
_FLAG = rb"(?:\w++\.)?(?:TYPE_CHECKING|MYPY)\b"
_ONLY_FOR_TYPES = regex(rb"(?:el)?if[\s(]++(?:%s[\s)]*+(?::|and\b)|False\s*+:)" % _FLAG)
_NOT_FOR_TYPES = regex(rb"if[\s(]++not[\s(]++%s[\s)]*+:" % _FLAG)
_CATCHES = regex(rb"suppress|[rR]aises")


def statements(scan: Scan) -> Iterator[Statement]:
    """Each statement and block heading of a file, in order."""
    code, position = scan.code, 0
    blocks = [(-1, Context(), b"")]  # indentation, context inside, and heading
    while line := _LINE.search(code, position):
        start, end, keyword = line.end(1), line.end(), line[2]
        indentation = start - line.start(1)
        position = end = _line_end(scan, start, end) if scan.depth(start, end) > 0 else end
        previous = b""
        while blocks[-1][0] >= indentation:
            previous = blocks.pop()[2]
        context = blocks[-1][1]
        if keyword in (b"match", b"case") and not _heads_match(keyword, code[start:end], blocks[-1][2]):
            keyword = b""
        if keyword:
            colon = _heading_end(scan, start, end)
            yield keyword, start, colon, context
            if keyword == b"def" and not context.in_function:
                block_end = _block_end(scan, end, indentation)
                if code.find(b"import", colon, block_end) < 0:
                    position = block_end
                    continue
            heading = code[start:colon]
            context = _inside(context, keyword, heading, previous)
            blocks.append((indentation, context, heading))
            start = end - len(code[colon:end].lstrip())
        while (semicolon := code.find(b";", start, end)) >= 0:
            yield b"", start, semicolon, context
            start = semicolon + 1
            while start < end and code[start] in b" \t":
                start += 1
        if start < end:
            yield b"", start, end, context


def _heads_match(keyword: bytes, text: bytes, enclosing: bytes) -> bool:
    """Whether `match` or `case` opens a block here. Both words are also ordinary names."""
    return text.rstrip().endswith(b":") if keyword == b"match" else enclosing.startswith(b"match")


def _inside(outer: Context, keyword: bytes, heading: bytes, previous: bytes) -> Context:
    if keyword == b"def":
        return Context("def", "type" if outer.kind == "type" else "dynamic", True, outer.in_function and outer.guarded)
    if keyword == b"class":
        name = _CLASS_NAME.match(heading)
        return outer._replace(owner=word(name[1]) if name and not outer.owner else "_inner")
    if keyword in (b"try", b"except") or (keyword == b"with" and _CATCHES.search(heading)):
        return outer._replace(guarded=True)
    if _ONLY_FOR_TYPES.match(heading) or (keyword == b"else" and _NOT_FOR_TYPES.match(previous)):
        return outer._replace(kind="type")
    return outer


def _line_end(scan: Scan, start: int, end: int) -> int:
    """Extends a line until its brackets close."""
    depth, size = scan.depth(start, end), len(scan.code)
    while depth > 0 and end < size:
        closing = scan.shape.find(b")", end)
        further = size if closing < 0 else scan.code.find(b"\n", closing) % (size + 1)
        depth += scan.depth(end, further)
        end = further
    return end


def _heading_end(scan: Scan, start: int, end: int) -> int:
    trimmed = scan.code[start:end].rstrip()
    if trimmed.endswith(b":"):
        return start + len(trimmed)
    depth = 0
    for colon in _COLON.finditer(scan.code, start, end):
        depth += scan.depth(start, colon.end())
        start = colon.end()
        if depth <= 0:
            return start
    return end


def _block_end(scan: Scan, start: int, indentation: int) -> int:
    depth, counted = 0, start
    for line in _line_indented_at_most(indentation).finditer(scan.code, start):
        depth += scan.depth(counted, line.start())
        counted = line.start()
        if depth <= 0:
            return counted
    return len(scan.code)


@lru_cache(maxsize=64)
def _line_indented_at_most(indentation: int) -> re.Pattern[bytes]:
    return re.compile(rb"\n[ \t\f]{0,%d}+\S" % indentation)
