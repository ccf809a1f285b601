"""Parses every branch of `#if`. The grammar reads only the first, and passes over `#elif` and `#else`."""

import re

from tree_sitter import Node

from brownfield.languages.names.syntax import blanked
from brownfield.languages.parsing import parse, parse_around_gaps
from brownfield.patterns import regex

_ALTERNATIVE = regex(rb"#[ \t]*+el(?:se|if)\b")
_DIRECTIVE = regex(rb"^[ \t]*+#[ \t]*+(if|elif|else|endif)\b.*", re.MULTILINE)
# Words that are keywords only inside a pattern, used as the name of its variable.
_GAPS = rb"\b(?:and|or|not)(?=[ ](?:&&|\|\|)|[.)])"


def has_alternatives(source: bytes) -> bool:
    """Whether some code holds an `#else` or `#elif`."""
    return bool(_ALTERNATIVE.search(source))


def trees_of(source: bytes) -> list[Node]:
    """Syntax trees that together cover the branches of `#if`, of which the grammar reads only the first.

    There is one where the branches can stand side by side. Otherwise two: of the first branches, and of the last.
    """
    if not has_alternatives(source):
        return [parse_around_gaps("csharp", source, _GAPS)]
    together = parse("csharp", _DIRECTIVE.sub(lambda directive: b" " * len(directive[0]), source))
    if not together.has_error:
        return [together]
    return [parse_around_gaps("csharp", source, _GAPS), parse("csharp", _last_branches(source))]


def _last_branches(source: bytes) -> bytes:
    dropped: list[tuple[int, int]] = []
    starts: list[int] = []
    for directive in _DIRECTIVE.finditer(source):
        start = directive.start()
        if directive[1] == b"if":
            starts.append(start)
        elif directive[1] == b"endif":
            del starts[-1:]
        elif starts:
            start = starts[-1]
        while dropped and dropped[-1][0] >= start:
            dropped.pop()
        dropped.append((start, directive.end()))
    rewritten = bytearray(source)
    for start, end in dropped:
        rewritten[start:end] = blanked(source[start:end])
    return bytes(rewritten)
