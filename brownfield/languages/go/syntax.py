"""Parses Go, around the gaps in its grammar."""

from tree_sitter import Node

from brownfield.languages.parsing import parse
from brownfield.patterns import regex

_NEW_CALL = regex(rb"\bnew\(")


def parse_go(source: bytes) -> tuple[bytes, Node]:
    """The source with a line end after its last declaration, which the grammar wants, and its syntax tree."""
    if not source.endswith(b"\n"):
        source += b"\n"
    root = parse("go", source)
    if root.has_error and b"new(" in source:
        # The grammar takes only a type in `new`, which since Go 1.26 takes a value too.
        root = parse("go", _NEW_CALL.sub(b"NEW(", source))
    return source, root
