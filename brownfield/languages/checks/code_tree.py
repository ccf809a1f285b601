"""Reads declarations, error handlers and conditions from a syntax tree, alike in every language.

Each question starts from an offset and climbs, so the cost does not depend on the size of the file.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from tree_sitter import Node

from brownfield.languages.checks.safeguards import Syntax
from brownfield.languages.lexing import Masked, without_spacing
from brownfield.languages.parsing import parts
from brownfield.languages.record import Span
from brownfield.patterns import regex

_NOT_ASCII = regex(r"[^\x00-\x7f]")
_TEXT = regex(r"string|heredoc|nowdoc|regex|text$|^object_type$|^property_signature$")
_IN_TEXT_AGAIN = regex(r"interpolat(?:ion|ed_expression)|substitution|comment|statement|block$")
_DECIDED_BY = {True: ("||", "or"), False: ("&&", "and")}
_OPERATORS = (*_DECIDED_BY[True], *_DECIDED_BY[False])
_LEVELS_IN_A_CONDITION = 4
_DEEPEST = 200  # levels to climb, as finding each parent takes time in proportion to the depth


class Declaration(NamedTuple):
    """A function or a type."""

    name: str  # for a function that has none, the text that leads up to its body
    owner: str
    heading: str  # without spacing
    at: int  # the offset of its name
    start: int  # that of its first annotation
    end: int
    is_function: bool
    body: Node | None

    @property
    def span(self) -> Span:
        """The offsets at which it starts and ends."""
        return self.start, self.end


class Handler(NamedTuple):
    """Code that runs when other code fails."""

    at: int
    end: int
    heading: str  # what it catches, as written
    statements: list[str]
    watched: str  # the code whose errors it takes, without strings


class Guard(NamedTuple):
    """A conditional statement."""

    span: Span
    condition: str


class CodeTree:
    """One file's syntax tree. Offsets count characters, as they do in its masked text."""

    def __init__(self, text: str, masked: Masked, syntax: Syntax, extension: str) -> None:
        source = _NOT_ASCII.sub("x", text.replace("\ufeff", " ")).encode()
        self._root = syntax.parse(source, extension)
        self._text, self._code, self._syntax = masked.uncommented, masked.code, syntax
        self._functions, self._blocks = set(syntax.functions.split()), set(syntax.blocks.split())
        self._declarations = self._functions | set(syntax.types.split())
        self._annotations = set(syntax.annotations.split())

    def text(self, node: Node) -> str:
        """A node's text, without comments."""
        return self._text[node.start_byte : node.end_byte].strip()

    def is_text(self, offset: int) -> bool:
        """Whether an offset is in a string, the prose of a page or a written type, and so in nothing that runs."""
        for node in self._around(offset):
            if node.is_error or _IN_TEXT_AGAIN.search(node.type):
                break
            if node.is_named and _TEXT.search(node.type):
                return True
        return False

    def declaration_at(self, offset: int) -> Declaration | None:
        """The innermost function or type around an offset, or the one that an annotation there is on."""
        for node in self._around(offset):
            following: Node | None = node
            while following and (following.type in self._annotations or following.is_extra):
                following = following.next_named_sibling
            if following and following.is_named and following.type in self._declarations:
                return self._declaration(following)
        return None

    def named_at(self, offset: int) -> Declaration | None:
        """Like `declaration_at`, but a function that is only passed to another counts as part of what holds it."""
        found = self.declaration_at(offset)
        while found and not found.name.isidentifier() and found.start and (outer := self._holder(found)):
            found = outer
        return found

    def declarations_named(self, name: str) -> list[Declaration]:
        """The declarations of a name, in order."""
        places = (match.end() - 1 for match in re.finditer(rf"{re.escape(name)}(?<!\w(?=\w))", self._text))
        found = {each.at: each for each in map(self.declaration_at, places) if each and each.name == name}
        return list(found.values())

    def statements(self, body: Node | None) -> list[Node]:
        """The statements of a body, or the expression that stands for them. Docstrings are left out."""
        if body is None:
            return []
        if body.type not in self._blocks:
            return [body] if self.text(body) else []
        return [statement for child in parts(body) for statement in self.statements(child)]

    def is_function(self, node: Node) -> bool:
        """Whether a node declares a function."""
        return node.type in self._functions

    def handler_at(self, offset: int) -> Handler | None:
        """The handler whose heading holds an offset."""
        around = (each for each in self._around(offset) if each.is_named)
        node = next((each for each in around if each.type in self._syntax.handlers), None)
        if node is None or node.has_error:
            return None
        holder = node
        if (arguments := node.child_by_field_name("arguments")) is not None:
            holder = next((each for each in parts(arguments) if each.type in self._functions), arguments)
            if holder is arguments:
                return None
        body = node.child_by_field_name("handler") or self._body(holder)
        opening = body.start_byte if body else node.end_byte
        if offset > opening:
            return None
        at = self._text.rfind("\n", 0, offset) + 1
        heading = self._text[max(at, node.start_byte) : opening].strip()
        statements = [self.text(each) for each in self.statements(body)]
        return Handler(offset, node.end_byte, heading, statements, self._watched(node, offset))

    def guard_at(self, offset: int) -> Guard | None:
        """The conditional that decides whether the statement at an offset runs."""
        conditionals = self._syntax.conditionals.split()
        node = next((each for each in self._within_function(offset) if each.type in conditionals), None)
        condition = self._condition(node) if node else None
        return Guard((node.start_byte, node.end_byte), self.text(condition)) if node and condition else None

    def handler_around(self, offset: int) -> int | None:
        """Where the clause starts that catches an exception and holds an offset."""
        if not self._syntax.broad:  # errors are values
            return None
        clauses = (each for each in self._within_function(offset) if self._syntax.handlers.get(each.type))
        return next((each.start_byte for each in clauses), None)

    def statement_at(self, offset: int) -> Span:
        """The offsets of the innermost statement around one."""
        around = [*self._around(offset)]
        node = next((each for each, parent in pairwise(around) if parent.type in self._blocks), around[0])
        return node.start_byte, node.end_byte

    def decides_a_condition(self, start: int, end: int, value: bool) -> bool:
        """Whether the constant between two offsets is all of a condition, or settles an `and` or `or` by itself."""
        node = self._root.named_descendant_for_byte_range(start, end)
        if node is None or (node.start_byte, node.end_byte) != (start, end):
            return False
        is_boolean = self._code[start].isalpha()
        has_decided = False
        for parent in self._above(node):
            marks = [self.text(child) for child in parent.children[:4] if child != node and self.text(child)]
            if parent.type in self._syntax.conditionals.split() and self._condition(parent) == node:
                return True
            if marks in (["!"], ["not"]):
                value = not value
            elif len(marks) == 2 and (operator := self.text(parent.children[1])) in _OPERATORS:
                if operator not in _DECIDED_BY[value]:
                    # Among other operands and outside a condition, `report() && false` is an idiom.
                    around = islice(self._above(parent), _LEVELS_IN_A_CONDITION)
                    return (
                        has_decided
                        and (value or any(each.type in self._syntax.conditionals.split() for each in around))
                        and is_boolean
                    )
                has_decided = True
            elif marks not in ([], ["(", ")"]):
                break
            node = parent
        # Outside a condition, `count or 1` only gives a default.
        return has_decided and is_boolean

    def _condition(self, conditional: Node) -> Node | None:
        if (condition := conditional.child_by_field_name("condition")) is not None:
            return condition
        keyword = next((child for child in conditional.children if child.type == "if"), None)
        return keyword.next_named_sibling if keyword else None

    def _within_function(self, offset: int) -> Iterator[Node]:
        return (
            each for each in takewhile(lambda node: not self.is_function(node), self._around(offset)) if each.is_named
        )

    def _around(self, offset: int) -> Iterator[Node]:
        if (node := self._root.descendant_for_byte_range(offset, offset + 1)) is not None:
            yield node
            yield from self._above(node)

    def _above(self, node: Node) -> Iterator[Node]:
        for _ in range(_DEEPEST):
            if (parent := node.parent) is None:
                return
            yield (node := parent)

    def _holder(self, inner: Declaration) -> Declaration | None:
        nodes = (each for each in self._around(inner.start) if each.type in self._functions)
        return next((self._declaration(each) for each in nodes if each.start_byte < inner.start), None)

    def _body(self, node: Node) -> Node | None:
        for field in ("body", "consequence"):
            if (body := node.child_by_field_name(field)) is not None:
                return body
        block = next((child for child in parts(node) if child.type in self._blocks), None)
        return block or (node.child_by_field_name("value") if node.type in self._syntax.handlers else None)

    def _name(self, node: Node) -> Node | None:
        declarator = node
        while (inner := declarator.child_by_field_name("declarator")) is not None:
            declarator = inner
        if declarator != node:
            return declarator
        if (name := node.child_by_field_name("name")) is not None or "declaration" not in node.type:
            return name
        return next((child for child in node.children if child.type.endswith("identifier")), None)

    def _declaration(self, node: Node) -> Declaration:
        name, body, first = self._name(node), self._body(node), node
        while (previous := first.prev_named_sibling) and (previous.type in self._annotations or previous.is_extra):
            first = previous
        opening = body.start_byte if body else node.end_byte
        at = name.start_byte if name else node.start_byte
        line_start = self._text.rfind("\n", 0, at) + 1
        label = self.text(name) if name else self._text[line_start : max(opening, at + 1)].partition("\n")[0].strip()
        owners = (self._name(each) for each in self._above(node) if each.type in self._declarations)
        owner = next(filter(None, owners), None) or node.child_by_field_name("receiver")
        heading = without_spacing(self._text[at:opening])
        is_function = node.type in self._functions
        return Declaration(
            label, self.text(owner) if owner else "", heading, at, first.start_byte, node.end_byte, is_function, body
        )

    def _watched(self, handler: Node, offset: int) -> str:
        levels = self._syntax.handlers[handler.type]
        if levels:
            top = [handler, *self._above(handler)][: levels + 1][-1]
            first = next((child for child in top.children if child.type == handler.type), handler)
            return self._code[top.start_byte : first.start_byte]
        # A bare test of an error follows the statement that gave it.
        own = self._code[handler.start_byte : (self._body(handler) or handler).start_byte]
        if self._syntax.checks_error and "(" not in own and (previous := handler.prev_named_sibling):
            return self._code[previous.start_byte : previous.end_byte]
        return own or self._code[handler.start_byte : offset]
