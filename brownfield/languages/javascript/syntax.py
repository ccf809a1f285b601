"""A parsed script, and the ways to look around in it."""

import re
from typing import NamedTuple

from tree_sitter import Node

from brownfield.languages.javascript.grammar_gaps import without_gaps
from brownfield.languages.parsing import first_error_line, parse

FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_declaration",
        "function_expression",
        "function_signature",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    }
)
_TEXT = frozenset({"comment", "html_comment", "string_fragment", "jsx_text", "regex_pattern", "template_string"})
_GRAMMARS = {"ts": "typescript", "mts": "typescript", "cts": "typescript", "tsx": "tsx"}
_FLOW = re.compile(rb"@(?:no)?flow\b")


class Script(NamedTuple):
    source: bytes  # as written; the tree may come from a rewritten copy with the same offsets
    root: Node
    grammar: str
    error_line: int

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def name(self, node: Node) -> str:
        """An identifier, or the content of a string."""
        return self.text(node)[1:-1] if node.type == "string" else self.text(node)

    def token_at(self, offset: int) -> Node:
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    def is_code(self, offset: int) -> bool:
        return self.token_at(offset).type not in _TEXT


def parse_script(source: bytes, extension: str) -> Script:
    grammar = _GRAMMARS.get(extension, "javascript")
    root = parse(grammar, source)
    if not root.has_error:
        return Script(source, root, grammar, 0)
    attempts = [Script(source, root, grammar, first_error_line(root))]
    rewritten = without_gaps(source, grammar)
    # The TSX grammar reads JSX attributes named by keywords, and most of Flow, where JavaScript's does not.
    for other in (grammar, "tsx") if grammar == "javascript" else (grammar,):
        if attempts[-1].error_line and (other != grammar or rewritten != source):
            root = parse(other, rewritten)
            attempts.append(Script(source, root, other, first_error_line(root)))
    best = max(attempts, key=lambda attempt: (not attempt.error_line, attempt.error_line))
    # There is no grammar for Flow, so its errors cannot be told from its syntax.
    return best._replace(error_line=0) if grammar == "javascript" and _FLOW.search(source) else best


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def parts(node: Node) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra]


class Lines:
    """Line numbers for offsets. Linear in all, provided that the offsets mostly rise."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._offset = 0
        self._line = 1

    def at(self, offset: int) -> int:
        self._line += self._source.count(b"\n", self._offset, offset) - self._source.count(b"\n", offset, self._offset)
        self._offset = offset
        return self._line


class Step(NamedTuple):
    node: Node
    type: str
    in_function: bool
    in_try: bool


class Descent:
    """The way from the root to each of a rising series of offsets. `Node.parent` would start over at every step."""

    def __init__(self, root: Node) -> None:
        self._steps = [Step(root, root.type, False, False)]

    def to(self, offset: int) -> list[Step]:
        """Valid until the next call."""
        steps = self._steps
        while len(steps) > 1 and steps[-1].node.end_byte <= offset:
            steps.pop()
        node, outer, in_function, in_try = steps[-1]
        while (child := node.first_child_for_byte(offset)) is not None and child.start_byte <= offset:
            inner = child.type
            in_function = in_function or outer in FUNCTIONS
            in_try = in_try or (outer == "try_statement" and inner == "statement_block")
            steps.append(Step(child, inner, in_function, in_try))
            node, outer = child, inner
        return steps
