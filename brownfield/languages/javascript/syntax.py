"""A parsed script, and the ways to look around in it."""

import re

from tree_sitter import Node

from brownfield.languages.javascript.descent import Descent
from brownfield.languages.javascript.grammar_gaps import without_gaps
from brownfield.languages.parsing import first_error_line, parse

_TEXT = frozenset({"comment", "html_comment", "string_fragment", "jsx_text", "regex_pattern", "template_string"})
_GRAMMARS = {"ts": "typescript", "mts": "typescript", "cts": "typescript", "tsx": "tsx"}
_FLOW = re.compile(rb"@(?:no)?flow\b")


class Script:
    def __init__(self, source: bytes, root: Node, grammar: str) -> None:
        self.source = source  # as written; the tree may come from a rewritten copy with the same offsets
        self.root = root
        self.grammar = grammar
        self.error_line = first_error_line(root)
        self.descent = Descent(root)

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def name(self, node: Node) -> str:
        """An identifier, or the content of a string."""
        return self.text(node)[1:-1] if node.type == "string" else self.text(node)

    def token_at(self, offset: int) -> Node:
        return self.descent.to(offset)[-1].node

    def bracketed_at(self, offset: int) -> Node:
        """The node whose own bracket stands at `offset`. Within text, the text."""
        steps = self.descent.to(offset)
        return steps[-1 if steps[-1].node.is_named else -2].node

    def is_code(self, offset: int) -> bool:
        return self.token_at(offset).type not in _TEXT


def parse_script(source: bytes, extension: str) -> Script:
    grammar = _GRAMMARS.get(extension, "javascript")
    attempts = [Script(source, parse(grammar, source), grammar)]
    if not attempts[0].error_line:
        return attempts[0]
    rewritten = without_gaps(source, grammar)
    # The TSX grammar reads JSX attributes named by keywords, and most of Flow, where JavaScript's does not.
    for other in (grammar, "tsx") if grammar == "javascript" else (grammar,):
        if attempts[-1].error_line and (other != grammar or rewritten != source):
            attempts.append(Script(source, parse(other, rewritten), other))
    best = max(attempts, key=lambda attempt: (not attempt.error_line, attempt.error_line))
    if grammar == "javascript" and _FLOW.search(source):
        # There is no grammar for Flow, so its errors cannot be told from its syntax.
        best.error_line = 0
    return best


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
