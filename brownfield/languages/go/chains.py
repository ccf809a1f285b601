"""Spells an expression as a chain: a package-level name and the steps taken from it.

After `func (h *handler)`, `h.store.Open().Close` is `handler.store.Open(.Close`. Only the resolver can follow a chain,
as each step's type may be written in another file.
"""

import re
from bisect import bisect_right
from collections.abc import Container
from operator import attrgetter, itemgetter
from sys import maxsize

from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.go.details import CALL, COLLECTION, ELEMENT, PREDECLARED
from brownfield.languages.names.references import Span, bounds_of
from brownfield.languages.names.structure import FileStructure
from brownfield.patterns import regex

_NAME = rb"[\w\x80-\xff]++"
_TYPE = rb"((?:\*|\.\.\.|\[\w*+\]|map\[[\w.*]++\]){0,8}+)(%b(?:\.%b)?)" % (_NAME, _NAME)
_WRITTEN_TYPE = regex(_TYPE)
_PARAMETER_TYPE = regex(rb"(?:,\s*+%b){0,64}+[ \t]*+%b" % (_NAME, _TYPE))
# What is indexed, assigned to or next to an operator is a field. After a package's name, one step is no method yet.
_STEPS, _STEPS_FROM_PACKAGE = (
    regex(rb"(?:\.\s*+%b){%d,8}+(?! ?[-+*=!<>&|\[\]{:])" % (_NAME, fewest)) for fewest in (1, 2)
)
_CALL, _COLLECTION, _ELEMENT = CALL.encode(), f".{COLLECTION}".encode(), f".{ELEMENT}".encode()
_NOT_DECLARED = frozenset(word.encode() for word in (*PREDECLARED, "chan", "func", "interface", "map", "struct"))
_DEEPEST_EXPRESSION = 24
_LONGEST_CHAIN = 400
_NOT_LOCAL = -1
_NEVER_LOCAL = ([0, maxsize], [_NOT_LOCAL])


class Chains:
    """Works out the chains of one file's expressions, following its locals and parameters.

    An empty chain stands for a type that is not known. A local is known by its name and where its scope starts.
    """

    def __init__(self, structure: FileStructure) -> None:
        self._source, self._captures, self._hidden = structure.source, structure.captures, structure.hidden
        self._bindings = {node.end_byte: node for node in self._captures.get("binding", ())}
        self._parameters: dict[bytes, list[int]] = {}
        for start, end in map(attrgetter("byte_range"), self._captures.get("local.value", ())):
            self._parameters.setdefault(self._source[start:end], []).append(end)
        self._scopes: dict[bytes, tuple[list[int], list[int]]] = {}
        self._parameter_ends: dict[tuple[bytes, int], int] = {}
        self._locals: dict[tuple[bytes, int], bytes] = {}
        # A type at the top of the file is in scope to the file's end.
        self._local_types = {
            name: bounds_of(local)
            for (space, name), spans in self._hidden.items()
            if space == "type" and (local := [span for span in spans if span[1] < len(self._source)])
        }

    def selections(self, imported: Container[bytes], declared: Container[bytes]) -> list[Reference]:
        """The first use of each chain that may hold another file's method.

        `imported` are the names of this file's imports, and `declared` its own members, as `Type.member`.
        """
        first_uses = self._selections_from_names(imported)
        for node in sorted(self._captures.get("operand.other", ()), key=attrgetter("end_byte")):
            if (steps := _STEPS.match(self._source, node.end_byte)) and (chain := self._of_value(node, 0)):
                chain += steps[0]
                first_uses[chain] = min(steps.end(), first_uses.get(chain, maxsize))
        references = []
        line, counted = 1, 0
        for chain, offset in sorted(first_uses.items(), key=itemgetter(1)):
            if chain not in declared:
                line += self._source.count(b"\n", counted, offset)
                counted = offset
                references.append(Reference(b"".join(chain.split()).decode("utf-8", "replace"), line, "method"))
        return references

    def _selections_from_names(self, imported: Container[bytes]) -> dict[bytes, int]:
        """The first use of each chain that starts with a plain name.

        This loop sees every `a.b`, so it looks a name up again only where its scope may have changed.
        """
        source = self._source
        first_uses: dict[bytes, int] = {}
        meanings: dict[bytes, tuple[int, bytes, re.Pattern[bytes]]] = {}
        for start, end in sorted(map(attrgetter("byte_range"), self._captures.get("operand.name", ()))):
            name = source[start:end]
            meaning = meanings.get(name)
            if meaning is None or start >= meaning[0]:
                chain = self._of_name(name, start, 0)
                offsets = self._scopes[name][0]
                pattern = _STEPS_FROM_PACKAGE if chain in imported else _STEPS
                meaning = meanings[name] = (offsets[bisect_right(offsets, start)], chain, pattern)
            _, chain, pattern = meaning
            if chain and (steps := pattern.match(source, end)):
                first_uses.setdefault(chain + steps[0], end)
        return first_uses

    def of_type(self, node: Node | None) -> bytes:
        """The chain of a written type; of a list of results, the first one's."""
        if node and node.type == "parameter_list":
            first = node.named_child(0) if node.named_child_count else None
            node = first and first.child_by_field_name("type")
        return self._written(_WRITTEN_TYPE.match(self._source, node.start_byte)) if node else b""

    def of_variable(self, binding: Node, name: bytes, depth: int = 0) -> bytes:
        """The chain of a variable's type. `binding` is the `var`, `:=` or `range` that declares `name`."""
        field = binding.child_by_field_name
        if left := field("left"):
            names, values = left.named_children, field("right")
        elif written := field("type"):
            return self.of_type(written)
        else:
            names, values = binding.children_by_field_name("name"), field("value")
        texts = [self._text(node) for node in names if not node.is_extra]
        if not values or name not in texts:
            return b""
        position = texts.index(name)
        if binding.type == "range_clause":
            return (chain := self._of_value(values, depth) if position else b"") and chain + _ELEMENT
        expressions = [node for node in values.named_children if not node.is_extra]
        is_listed = values.type == "expression_list" and position < len(expressions)
        return self._of_value(expressions[position], depth) if is_listed else b""

    def _of_value(self, node: Node | None, depth: int) -> bytes:
        if node is None or depth > _DEEPEST_EXPRESSION:
            return b""
        kind, field, depth = node.type, node.child_by_field_name, depth + 1
        if kind == "identifier":
            return self._of_name(self._text(node), node.start_byte, depth)
        if kind == "selector_expression":
            return (chain := self._of_value(field("operand"), depth)) and chain + b"." + self._text(field("field"))
        if kind == "call_expression":
            return self._of_call(node, depth)
        if kind in ("composite_literal", "type_assertion_expression"):
            return self.of_type(field("type"))
        if kind == "index_expression":
            return (chain := self._of_value(field("operand"), depth)) and chain + _ELEMENT
        if kind == "unary_expression" and self._source[node.start_byte] in b"&*":
            return self._of_value(field("operand"), depth)
        return self._of_value(node.named_child(0), depth) if kind == "parenthesized_expression" else b""

    def _of_call(self, call: Node, depth: int) -> bytes:
        function = call.child_by_field_name("function")
        if function and function.type == "identifier":
            name = self._text(function)
            if self._scope_of(name, call.start_byte) != _NOT_LOCAL:
                return b""
            if name in (b"new", b"make"):
                return self._written(_WRITTEN_TYPE.match(self._source, function.end_byte + 1))
        return (chain := self._of_value(function, depth)) and chain + _CALL

    def _of_name(self, name: bytes, offset: int, depth: int) -> bytes:
        scope = self._scope_of(name, offset)
        if scope == _NOT_LOCAL:
            return name if self._is_package_level(name, offset) else b""
        chain = self._locals.get((name, scope))
        if chain is None:
            if end := self._parameter_ends.get((name, scope)):
                chain = self._written(_PARAMETER_TYPE.match(self._source, end))
            else:
                chain = self.of_variable(self._bindings[scope], name, depth) if scope in self._bindings else b""
            chain = self._locals[name, scope] = chain if len(chain) < _LONGEST_CHAIN else b""
        return chain

    def _scope_of(self, name: bytes, offset: int) -> int:
        known = self._scopes.get(name)
        if known is None:
            spans = self._hidden.get(("value", name))
            known = offsets, scopes = self._scopes[name] = _innermost(spans) if spans else _NEVER_LOCAL
            for end in self._parameters.get(name, ()):
                self._parameter_ends[name, scopes[bisect_right(offsets, end - 1) - 1]] = end
        return known[1][bisect_right(known[0], offset) - 1]

    def _written(self, written: re.Match[bytes] | None) -> bytes:
        if not written or not self._is_package_level(written[2], written.start()):
            return b""
        wrappers = written[1]
        return written[2] + _COLLECTION * (wrappers.count(b"[") + wrappers.count(b"...")) if wrappers else written[2]

    def _is_package_level(self, name: bytes, offset: int) -> bool:
        bounds = self._local_types.get(name)
        return not (name in _NOT_DECLARED or (bounds and bisect_right(bounds, offset) & 1))

    def _text(self, node: Node | None) -> bytes:
        return self._source[node.start_byte : node.end_byte] if node else b""


def _innermost(spans: list[Span]) -> tuple[list[int], list[int]]:
    """The offsets at which the innermost of some nested spans changes, and where the new one starts."""
    offsets, starts = [0], [_NOT_LOCAL]
    outer: list[Span] = []
    scope, limit = _NOT_LOCAL, maxsize + 1
    for start, end in (*sorted(spans), (maxsize, maxsize)):
        while limit <= start:
            offsets.append(limit)
            scope, limit = outer.pop()
            starts.append(scope)
        outer.append((scope, limit))
        scope, limit = start, min(end, limit)
        offsets.append(start)
        starts.append(start)
    return offsets, starts
