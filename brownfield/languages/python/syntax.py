"""Tells real syntax errors from syntax that this interpreter, or the grammar, does not know."""

import ast
import re
import warnings

from brownfield.languages.parsing import captures, parse
from brownfield.text import decode

# What neither may know, and older syntax of the same shape: lazy imports, template strings, type parameter defaults.
_RESPELLINGS = (
    (re.compile(rb"(?m)^([ \t]*+)lazy[ \t]++(?=import\b|from\b)"), rb"\1"),
    (re.compile(rb"""\b(?:[tT][rR]?|[rR][tT])(?=["'])"""), rb"f"),
    (
        re.compile(rb"\b((?:def|class|type)[ \t]++\w++)\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]){1,999}+\]"),
        rb"\1[T]",
    ),
)


def error_line(source: bytes) -> int:
    """The line of the first syntax error, or 0. Python 2 and versions newer than this interpreter are not errors."""
    try:
        parse_tree(decode(source))
    except IndentationError as error:
        # The grammar lets these pass, and every version of Python 3 refuses them. Python 2 allowed mixed tabs.
        return 0 if isinstance(error, TabError) or "too many" in error.msg else error.lineno or 1
    except (SyntaxError, ValueError) as error:
        for pattern, replacement in _RESPELLINGS:
            source = pattern.sub(replacement, source)
        return (getattr(error, "lineno", 0) or 1) if parse("python", source).has_error else 0
    except (RecursionError, MemoryError):
        return 0
    return 0


def parse_tree(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def text_spans(source: bytes) -> list[tuple[int, int]] | None:
    """Where the grammar finds strings and comments, or None if it cannot read the file."""
    root = parse("python", source)
    if root.has_error:
        return None
    # A string's prefix stays with the code, as it does in the quick scan.
    return [
        (node.end_byte - len((node.text or b"").lstrip(b"bBfFrRtTuU")), node.end_byte)
        for node in captures("python", root).get("text", [])
    ]
