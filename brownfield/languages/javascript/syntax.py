"""A parsed script, and the ways to look around in it."""

import re
from bisect import bisect_right

import msgspec
from tree_sitter import Node

from brownfield.languages.javascript.grammar_gaps import without_gaps
from brownfield.languages.parsing import first_error_line, parse
from brownfield.patterns import regex

_TEXT = frozenset({"comment", "html_comment", "string_fragment", "jsx_text", "regex_pattern", "template_string"})
_GRAMMARS = {"ts": "typescript", "mts": "typescript", "cts": "typescript", "tsx": "tsx"}
_FLOW = regex(rb"@(?:no)?flow\b")

_DECLARED_FUNCTIONS = ("function_declaration", "function_signature", "generator_function_declaration")
FUNCTIONS = {*_DECLARED_FUNCTIONS, "arrow_function", "function_expression", "generator_function", "method_definition"}
# tree-sitter walks a run of comments, or the pieces of an error, one by one. Past this many they are bisected.
_MOST_CHILDREN_WALKED = 500


class Script:
    """A script's text and syntax tree."""

    def __init__(self, source: bytes, root: Node, grammar: str) -> None:
        self.source = source  # as written; the tree may come from a rewritten copy with the same offsets
        self.root = root
        self.grammar = grammar
        self.error_line = first_error_line(root)
        self.descent = Descent(root)

    def text(self, node: Node) -> str:
        """A node's text as it is written."""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def name(self, node: Node) -> str:
        """An identifier, or the content of a string."""
        return self.text(node)[1:-1] if node.type == "string" else self.text(node)

    def token_at(self, offset: int) -> Node:
        """The innermost node at `offset`."""
        return self.descent.to(offset)[-1].node

    def bracketed_at(self, offset: int) -> Node:
        """The node whose own bracket stands at `offset`. Within text, the text."""
        steps = self.descent.to(offset)
        return steps[-1 if steps[-1].node.is_named else -2].node

    def is_code(self, offset: int) -> bool:
        """Whether `offset` is outside comments, strings and JSX text."""
        return self.token_at(offset).type not in _TEXT


def parse_script(source: bytes, extension: str) -> Script:
    """Parses a script, trying again around the grammar's known gaps if it has errors."""
    grammar = _GRAMMARS.get(extension, "javascript")
    attempts = [Script(source, parse(grammar, source), grammar)]
    if not attempts[0].error_line:
        return attempts[0]
    rewritten = without_gaps(source, grammar)
    if grammar != "typescript" and b"&" in rewritten:
        rewritten = _without_ampersands_in_jsx(rewritten)
    # The TSX grammar reads JSX attributes named by keywords, and most of Flow, where JavaScript's does not.
    for other in (grammar, "tsx") if grammar == "javascript" else (grammar,):
        if attempts[-1].error_line and (other != grammar or rewritten != source):
            attempts.append(Script(source, parse(other, rewritten), other))
    best = max(attempts, key=lambda attempt: (not attempt.error_line, attempt.error_line))
    if grammar == "javascript" and _FLOW.search(source):
        # There is no grammar for Flow, so its errors cannot be told from its syntax.
        best.error_line = 0
    return best


def _without_ampersands_in_jsx(source: bytes) -> bytes:
    """The grammars refuse one that starts no entity, as in `<p>Terms & Conditions</p>`.

    Only a tree tells these from operators. A bar may stand wherever an ampersand does, and so gives that tree.
    """
    descent, rewritten = Descent(parse("tsx", source.replace(b"&", b"|"))), bytearray(source)
    for ampersand in re.finditer(b"&", source):
        kinds = [step.type for step in descent.to(ampersand.start())[-3:]]
        if kinds[-1] == "jsx_text" or kinds[:2] == ["jsx_attribute", "string"]:
            rewritten[ampersand.start()] = ord("_")
    return bytes(rewritten)


def field(node: Node, name: str) -> Node | None:
    """A node's child by its field name."""
    return node.child_by_field_name(name)


class Step(msgspec.Struct, frozen=True, gc=False):
    """One node on the way from the root to an offset."""

    node: Node
    type: str
    in_function: bool
    in_try: bool


class Descent:
    """Finds the nodes that enclose an offset.

    It keeps the way from the root between calls, whereas `Node.parent` starts over from the root each time.
    """

    def __init__(self, root: Node) -> None:
        self._steps = [Step(root, root.type, False, False)]
        self._wide: dict[int, list[Node]] = {}

    def to(self, offset: int) -> list[Step]:
        """The nodes that enclose `offset`, outermost first. The list is valid until the next call."""
        steps = self._steps
        while len(steps) > 1 and not steps[-1].node.start_byte <= offset < steps[-1].node.end_byte:
            steps.pop()
        node, outer, in_function, in_try = msgspec.structs.astuple(steps[-1])
        while (child := self._child_reaching(node, offset)) is not None and child.start_byte <= offset:
            inner = child.type
            in_function = in_function or outer in FUNCTIONS
            in_try = in_try or (outer == "try_statement" and inner == "statement_block")
            steps.append(Step(child, inner, in_function, in_try))
            node, outer = child, inner
        return steps

    def _child_reaching(self, node: Node, offset: int) -> Node | None:
        if node.child_count <= _MOST_CHILDREN_WALKED:
            return node.first_child_for_byte(offset)
        children = self._wide.get(node.id) or self._wide.setdefault(node.id, node.children)
        at = bisect_right(children, offset, key=lambda child: child.end_byte)
        return children[at] if at < len(children) else None
