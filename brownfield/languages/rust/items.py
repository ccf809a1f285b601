"""The items of a file's modules, also those written inside macros such as `cfg_if!` and `bitflags!`.

The grammar leaves a macro's input as bare tokens. So both syntax nodes and tokens are cut into pieces, one for each
item, and a piece's opening words say what it is.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from brownfield.languages.rust.details import qualified
from brownfield.patterns import regex

NAME = rb"(?:r\#)?[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
# Module names grow with their depth, so what is nested deeper than any real program goes is left out.
LONGEST_MODULE = 2000

_OPENING = regex(
    rb"""(pub\b\s*+(\([^()]*+\))?\s*+)?
    (?:(?:default|const|async|unsafe|safe|auto|extern(?:\s*+"[^"]*+")?)\s++){0,4}
    (fn|struct|enum|union|trait|type|const|static|mod|use|impl|macro_rules|macro|extern\s++crate)\b
    [\s!]*+(?:(?:mut|ref)\s++)?(%b)?"""
    % NAME,
    re.VERBOSE,
)
_INVOCATION = regex(rb"(?:::)?(?:\$?%b::)*+(%b)\s*+!" % (NAME, NAME))
_WRAPPER = regex(rb"(?:if|else|(?:unsafe\s++)?extern)\b")
TEST = regex(rb"\[\s*+(?:\w++::)*+(?:\w*test|test_case|bench|quickcheck)\s*+[\](]")
_TEST_ONLY = regex(rb"\[\s*+cfg\s*+\(\s*+(?:all\s*+\((?:[^()\]]*,)?\s*+)?test\s*+[,)]")
# A rule that exports the macro that it is given.
_EXPORTING = regex(rb"\#\[macro_export\b[^\]\#]*+\](?:\s++|//[^\n]*+|\#\[[^\]\#]*+\]){0,40}+\$\w")
_COMMENTS = frozenset({"line_comment", "block_comment", "shebang"})
_ENDING_IN_SEMICOLON = frozenset({b"use", b"static", b"const", b"type"})


class RustItem(NamedTuple):
    """A function, type, module, `use`, `impl`, macro definition or macro call in a module."""

    keyword: str  # "!" for a macro invocation
    name: str
    module: str  # the inline module that holds it
    visibility: str  # "public", "restricted" or "private"
    attributes: bytes
    keyword_offset: int
    in_tests: bool  # it, or something around it, is a test or is compiled only for tests
    top: Node  # its first attribute, or else `first`
    first: Node
    last: Node


class _Piece(NamedTuple):
    attributes: bytes
    top: Node
    first: Node
    last: Node


def items_of(root: Node, source: bytes) -> Iterator[RustItem]:
    """Every item of a file and of its inline modules."""
    rules: dict[str, Node] = {}
    exporting: set[str] = set()
    exported: set[int] = set()  # the inputs of those macros, by offset
    pending = [(root, "", False)]
    while pending:
        holder, module, in_tests = pending.pop()
        inner: list[tuple[Node, str, bool]] = []
        for piece in (_token_pieces if holder.type == "token_tree" else _pieces)(holder, source):
            in_tests = in_tests or limits_its_holder_to_tests(piece.first)
            is_test = in_tests or marks_test_code(piece.attributes)
            item = _item(piece, module, source, in_tests=is_test)
            if item is None:
                is_arm = (
                    piece.last.prev_sibling is not None and piece.last.prev_sibling.type == "=>"
                )  # of `cfg_select!`
                if (is_arm or _WRAPPER.match(source, piece.first.start_byte)) and (body := body_of(piece.last)):
                    inner.append((body, module, is_test))
                continue
            if item.keyword == "macro_rules" and holder.start_byte in exported:
                item = item._replace(attributes=item.attributes + b"#[macro_export]")
            yield item
            if item.keyword == "macro_rules":
                rules[item.name] = item.last
                if item.last.type == "macro_definition" and _EXPORTING.search(source, *item.last.byte_range):
                    exporting.add(item.name)
            elif item.keyword == "mod" and len(module) < LONGEST_MODULE and (body := body_of(item.last)):
                inner.append((body, qualified(module, item.name), is_test))
            elif item.keyword == "!":
                bodies = [body_of(item.last), *expansions(rules.pop(item.name, None))]
                if item.name in exporting and bodies[0]:
                    exported.add(bodies[0].start_byte)
                inner += [(body, module, is_test) for body in bodies if body]
        pending += reversed(inner)


def test_ranges(items: list[RustItem], source: bytes) -> Iterator[tuple[int, int]]:
    """The bytes of each item, and of each member of an `impl`, that is a test or is compiled only for tests."""
    for item in items:
        if item.in_tests:
            yield item.top.start_byte, item.last.end_byte
        elif item.keyword == "impl" and _TEST_ONLY.search(source, *item.last.byte_range):
            body = item.last.child_by_field_name("body")
            for piece in _pieces(body, source) if body else ():
                if marks_test_code(piece.attributes):
                    yield piece.top.start_byte, piece.last.end_byte


def body_of(node: Node) -> Node | None:
    """What stands in an item's closing brackets."""
    if node.type == "token_tree":
        return node
    if node.type == "macro_invocation":
        return node.children[-1]
    return node.child_by_field_name("body")


def name_of(text: bytes) -> str:
    """An identifier or path as text, without the `r#` of raw identifiers."""
    return text.decode("utf-8", "replace").replace("r#", "")


def marks_test_code(attributes: bytes) -> bool:
    return bool(attributes and (TEST.search(attributes) or _TEST_ONLY.search(attributes)))


def limits_its_holder_to_tests(node: Node) -> bool:
    return node.type == "inner_attribute_item" and bool(_TEST_ONLY.search(node.text or b""))


def _item(piece: _Piece, module: str, source: bytes, *, in_tests: bool) -> RustItem | None:
    start = piece.first.start_byte
    if opening := _OPENING.match(source, start):
        visibility = "restricted" if opening[2] else "public" if opening[1] else "private"
        keyword, name = opening[3].split()[-1].decode(), name_of(opening[4] or b"")
        return RustItem(keyword, name, module, visibility, piece.attributes, opening.start(3), in_tests, *piece[1:])
    if invocation := _INVOCATION.match(source, start):
        return RustItem("!", name_of(invocation[1]), module, "private", piece.attributes, start, in_tests, *piece[1:])
    return None


def expansions(definition: Node | None) -> list[Node | None]:
    """The right side of each rule of a `macro_rules!`."""
    rules = definition.named_children if definition else []
    return [rule.child_by_field_name("right") for rule in rules if rule.type == "macro_rule"]


def _pieces(holder: Node, source: bytes) -> Iterator[_Piece]:
    attributes: list[Node] = []
    for node in holder.named_children:
        kind = node.type
        if kind == "attribute_item":
            attributes.append(node)
        elif kind not in _COMMENTS:
            last = node.children[0] if kind == "expression_statement" else node
            yield _Piece(_joined(attributes, source), attributes[0] if attributes else node, node, last)
            attributes = []


def _token_pieces(tree: Node, source: bytes) -> Iterator[_Piece]:
    attributes: list[Node] = []
    first = last = None
    needs_semicolon = False
    for node in tree.children[1:-1]:
        kind = node.type
        if kind in _COMMENTS:
            continue
        if first is None:
            if kind in ("#", "!", ",") or source[node.start_byte : node.start_byte + 1] == b"[":
                attributes.append(node)
                continue
            first = node
            opening = _OPENING.match(source, node.start_byte)
            needs_semicolon = bool(opening and opening[3] in _ENDING_IN_SEMICOLON)
        if kind != ";":
            last = node
        if kind == ";" or (kind == "token_tree" and not needs_semicolon and source.startswith(b"{", node.start_byte)):
            yield _Piece(_joined(attributes, source), attributes[0] if attributes else first, first, last or node)
            attributes, first, last = [], None, None
    if first and last:
        yield _Piece(_joined(attributes, source), attributes[0] if attributes else first, first, last)


def _joined(nodes: list[Node], source: bytes) -> bytes:
    return b"".join([source[node.start_byte : node.end_byte] for node in nodes]) if nodes else b""
