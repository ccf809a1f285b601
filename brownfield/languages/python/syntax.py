"""Tells real syntax errors from syntax that this interpreter, or the grammar, does not know."""

import ast
import symtable
import warnings

from brownfield.languages.parsing import captures, parse
from brownfield.patterns import regex
from brownfield.text import decode

# What neither may know, and older syntax of the same shape: unpacking in comprehensions, lazy imports, template
# strings and type parameter defaults.
_RESPELLINGS = (
    (regex(rb"\{\*\*"), rb"{0:"),
    (regex(rb"([\[({])\*(?=\w)"), rb"\1"),
    (regex(rb"(?m)^([ \t]*+)lazy[ \t]++(?=import\b|from\b)"), rb"\1"),
    (regex(rb"""\b(?:[tT][rR]?|[rR][tT])(?=["'])"""), rb"f"),
    (
        regex(rb"\b((?:def|class|type)[ \t]++\w++)\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]){1,999}+\]"),
        rb"\1[T]",
    ),
)


def error_line(source: bytes) -> int:
    """The line of the first syntax error, or 0. Python 2 and versions newer than this interpreter are not errors."""
    error = _interpreter_error(source)
    if error is None:
        return 0
    if isinstance(error, IndentationError):
        # The grammar lets these pass, and every version of Python 3 refuses them. Python 2 allowed mixed tabs.
        return 0 if isinstance(error, TabError) or "too many" in error.msg else error.lineno or 1
    for pattern, replacement in _RESPELLINGS:
        source = pattern.sub(replacement, source)
    error = _interpreter_error(source)
    return (error.lineno or 1) if error and parse("python", source).has_error else 0


def parse_tree(text: str) -> ast.Module:
    """Parses Python with this interpreter's parser, without its warnings. Nothing is run."""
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


def _interpreter_error(source: bytes) -> SyntaxError | None:
    try:
        # This parses as `ast` does, and is a third quicker for building no objects from the tree. Nothing is run.
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(decode(source), "", "exec")
    except SyntaxError as error:
        return error
    except ValueError as error:  # a null byte, before Python 3.11.4
        return SyntaxError(str(error))
    except (RecursionError, MemoryError):  # nested too deeply to tell
        pass
    return None
