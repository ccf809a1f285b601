"""The part of outlining Go that reads expressions. Pointers are left out: `*T` and `T` have the same members."""

from collections.abc import Mapping
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.outlines.expressions import NONE, Generic, InstanceOf, Member, Name, Operation
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.parsing import parts

# The built-in composite types, as `Standard` names them.
SLICE, MAP, CHANNEL = "[]", "map", "chan"
# Operations. `ASSIGN` has no result: it records that its subject is stored where its argument's type is wanted.
INDEX, RANGE_KEY, RANGE_VALUE, NEW, ASSIGN = "index", "range key", "range value", "new", "assign"
# The receiver of a literal's key: the literal, with the key as a plain name in case the literal is a map.
LITERAL_KEY = "literal key"

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
_COLLECTION_TYPES = frozenset({"map_type", "slice_type", "array_type", "implicit_length_array_type"})


class ExpressionReader(Reader):
    """Reads Go's expressions and the written types that declare nothing. Types and values share one namespace."""

    BRANCHES = frozenset({"if_statement", "for_statement", "expression_case", "communication_case"})
    IGNORED = frozenset({"comment", "package_clause", "import_declaration", "label_name", "nil"})
    WRAPPERS = frozenset(
        {"parenthesized_expression", "parenthesized_type", "pointer_type", "negated_type", "variadic_argument"}
    )
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("int_literal", "rune_literal", "iota"), "int"),
        **dict.fromkeys(("true", "false"), "bool"),
        "float_literal": "float64",
    }

    def assigned(self, value: int, target: int) -> None:
        """Records that a value is stored where `target`'s type is wanted, which may be an interface."""
        if value != NONE and target != NONE and value not in self._literals.values():
            self.add(Operation(ASSIGN, value, (target,)))

    # Written types

    def on_type_identifier(self, node: Node) -> int:
        return self.name(node, "type")

    def on_qualified_type(self, node: Node) -> int:
        return self.member(self.name(node.named_children[0]), node.named_children[-1], "type")

    def on_generic_type(self, node: Node) -> int:
        base = self.field(node, "type")
        return self.add(Generic(base, tuple(self.children(node.child_by_field_name("type_arguments")))))

    def on_type_elem(self, node: Node) -> int:
        return self.either(self.children(node))

    on_type_constraint = on_type_elem

    def on_slice_type(self, node: Node) -> int:
        self.field(node, "length")
        return self.standard(SLICE, self.field(node, "element"))

    on_array_type = on_implicit_length_array_type = on_slice_type

    def on_map_type(self, node: Node) -> int:
        return self.standard(MAP, self.field(node, "key"), self.field(node, "value"))

    def on_channel_type(self, node: Node) -> int:
        return self.standard(CHANNEL, self.field(node, "value"))

    # Values

    def on_interpreted_string_literal(self, node: Node) -> int:
        return self.literal("string")

    on_raw_string_literal = on_interpreted_string_literal

    def on_selector_expression(self, node: Node) -> int:
        children = node.named_children
        return self.member(self.visit(children[0]), children[-1])

    def on_index_expression(self, node: Node) -> int:
        return self.add(Operation(INDEX, self.field(node, "operand"), (self.field(node, "index"),)))

    def on_slice_expression(self, node: Node) -> int:
        return self.children(node)[0]

    def on_unary_expression(self, node: Node) -> int:
        operand = self.field(node, "operand")
        return self.add(Operation(INDEX, operand)) if self.source.startswith(b"<-", node.start_byte) else operand

    def on_binary_expression(self, node: Node) -> int:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = self.text(node.child_by_field_name("operator"))
        if operator in ("&&", "||"):
            self.count_branch()
        if operator in _COMPARISONS:
            return self.literal("bool")
        return left if operator in ("<<", ">>") else self.add(Operation(operator, left, (right,)))

    def on_type_assertion_expression(self, node: Node) -> int:
        self.field(node, "operand")
        return self.add(InstanceOf(self.field(node, "type")))

    # Calls

    def on_call_expression(self, node: Node) -> int:
        function = node.named_children[0]
        given = parts(node.child_by_field_name("arguments"))
        if given and function.type == "identifier" and (name := self.text(function)) in ("new", "make"):
            first, *_ = [self.visit(each) for each in given]
            return self.add(Operation(NEW, first) if name == "new" else InstanceOf(first))
        callee = self.visit(function)
        if listed := node.child_by_field_name("type_arguments"):
            callee = self.add(Generic(callee, tuple(self.children(listed))))
        return self._called(callee, given)

    def on_type_conversion_expression(self, node: Node) -> int:
        """The grammar also reads `handlers[name](request)` and `Map[int](items)` as conversions."""
        written, *given = parts(node)
        if written.type != "generic_type":
            converted = self.add(InstanceOf(self.visit(written)))
            for each in given:
                self.visit(each)
            return converted
        base = self.as_value(self.field(written, "type"))
        indices = [self.as_value(each) for each in self.children(written.child_by_field_name("type_arguments"))]
        call = self._called(self.add(Operation(INDEX, base, tuple(indices))), given)
        if base != NONE and isinstance(use := self.expressions[base], Name | Member):
            use.call = call
        return call

    def on_type_instantiation_expression(self, node: Node) -> int:
        base, *arguments = self.children(node)
        return self.add(Generic(self.as_value(base), tuple(arguments)))

    def _called(self, callee: int, given: list[Node]) -> int:
        # In `f(g())`, each result of `g` is an argument.
        passes_results = len(given) == 1 and given[0].type == "call_expression"
        has_spread = passes_results or (bool(given) and given[-1].type == "variadic_argument")
        return self.call(callee, [self.visit(each) for each in given], has_spread=has_spread)

    # Composite literals

    def on_composite_literal(self, node: Node) -> int:
        written = node.named_children[0]
        literal = self.add(InstanceOf(self.visit(written)))
        self._elements(node.named_children[-1], literal, may_be_struct=written.type not in _COLLECTION_TYPES)
        return literal

    def _elements(self, body: Node, literal: int, *, may_be_struct: bool = True) -> None:
        element = self.add(Operation(INDEX, literal))
        for each in parts(body):
            target = element
            if each.type == "keyed_element":
                key, *_, each = parts(each)
                if may_be_struct and (name := key.named_children[0]).type == "identifier":
                    target = self._field_or_key(name, literal)
                else:
                    self._element(key, self.add(Operation(RANGE_KEY, literal)), NONE)
            self._element(each, element, target)

    def _element(self, node: Node, elided_type: int, target: int) -> None:
        for inner in parts(node):
            if inner.type == "literal_value":
                self._elements(inner, elided_type)
            else:
                self.assigned(self.visit(inner), target)

    def _field_or_key(self, name: Node, literal: int) -> int:
        """Only the literal's type, which may be in another file, says which of the two a name is."""
        plain = self.name(name)
        if isinstance(unspelled := self.expressions[plain], Name):
            unspelled.line = 0
        return self.member(self.add(Operation(LITERAL_KEY, literal, (plain,))), name, "key")
