"""tree-sitter: the parsers, and the queries in `grammars/`."""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, cast

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from brownfield.languages.file_types import record_of
from brownfield.resources import bundled

_LARGEST_SOURCE_KEPT = 200_000


def parse(grammar: str, source: bytes) -> Node:
    """The root of the syntax tree, which may hold errors."""
    return _tree(grammar, source) if len(source) <= _LARGEST_SOURCE_KEPT else _tree.__wrapped__(grammar, source)


@lru_cache(maxsize=4)
def _tree(grammar: str, source: bytes) -> Node:
    """The last few are kept, as an edited file is parsed for its facts and then for its outline."""
    return _parser(grammar).parse(source).root_node


def parse_around_gaps(grammar: str, source: bytes, gaps: bytes) -> Node:
    """Parses again, if that fails, with the valid syntax that the grammar misreads overwritten in place.

    `gaps` is a verbose pattern. What its group `blank` matches becomes spaces, and any other match becomes a name.
    """
    root = parse(grammar, source)
    if not root.has_error:
        return root
    pattern = re.compile(gaps, re.VERBOSE | re.MULTILINE)
    rewritten = pattern.sub(lambda gap: (b" " if gap.lastgroup == "blank" else b"x") * len(gap[0]), source)
    return root if rewritten == source else parse(grammar, rewritten)


def captures(grammar: str, root: Node, *query_names: str) -> dict[str, list[Node]]:
    """Runs `grammars/<name>.scm` for each name, by default the grammar's own. The nodes come in no fixed order."""
    return QueryCursor(query(grammar, *query_names)).captures(root)


@cache
def query(grammar: str, *query_names: str) -> Query:
    """Compiles `grammars/<name>.scm` for each name, by default the grammar's own, into one query."""
    texts = []
    for name in query_names or (grammar,):
        with open(os.path.join(bundled("grammars"), f"{name}.scm"), encoding="utf-8") as file:
            texts.append(file.read())
    return Query(language(grammar), "\n".join(texts))


@cache
def language(grammar: str) -> Language:
    """Loads a grammar, from the wheel that its language's record names or else from the pack."""
    if package := record_of(grammar).grammar_package:
        return Language(import_module(package).language())
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, grammar))


def text_of(node: Node) -> str:
    """The source text of a node."""
    return (node.text or b"").decode("utf-8", "replace")


def line_of(node: Node) -> int:
    """The line on which a node starts, counted from 1."""
    return node.start_point[0] + 1


def child_of_type(node: Node, node_type: str) -> Node | None:
    """A node's first child of a type, which may be punctuation."""
    for child in node.children:
        if child.type == node_type:
            return child
    return None


def parts(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def conditionals(source: bytes) -> Iterator[tuple[int, int, str]]:
    """The first line, the last line and the condition of each `#if` in a file."""
    lines, opened = Lines(source), []
    for directive in (
        re.finditer(rb"(?m)^[ \t]*+#[ \t]*+(?:if\b([^/\n]*+)|endif\b)", source) if b"endif" in source else ()
    ):
        if directive[1] is not None:
            opened.append((lines.at(directive.start()), directive[1].decode("utf-8", "replace").strip()))
        elif opened:
            first, condition = opened.pop()
            yield first, lines.at(directive.start()), condition


def first_error_line(root: Node) -> int:
    """The line of the first syntax error, or 0."""
    if not root.has_error:
        return 0
    node = root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return line_of(node)


@cache
def _parser(grammar: str) -> Parser:
    return Parser(language(grammar))


class Lines:
    """Turns byte offsets into line numbers. It counts from the last offset asked about, so ask mostly in order."""

    def __init__(self, source: bytes, first_line: int = 1) -> None:
        self._source, self._offset, self._line = source, 0, first_line

    def at(self, offset: int) -> int:
        """The line that holds `offset`."""
        self._line += self._source.count(b"\n", self._offset, offset) - self._source.count(b"\n", offset, self._offset)
        self._offset = offset
        return self._line
