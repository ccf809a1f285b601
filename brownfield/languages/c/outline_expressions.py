"""The part of outlining C and C++ that reads expressions. Pointers, references and arrays count as what they hold."""

from collections.abc import Mapping
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Generic,
    InstanceOf,
    Operation,
    Role,
    SelfReference,
    TypeOf,
)
from brownfield.languages.outlines.reader import Reader

# Operations, named as the methods that overload them.
ARROW, STAR, INDEX = "operator->", "operator*", "operator[]"
# The `Standard` name of the namespace before a leading `::`.
GLOBAL = "::"

_CASTS = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})
_TEMPLATES = frozenset({"template_type", "template_function", "template_method"})


class ExpressionReader(Reader):
    """Reads expressions and written types."""

    BRANCHES = frozenset(
        {"if_statement", "for_statement", "for_range_loop", "while_statement", "do_statement"}
        | {"conditional_expression", "catch_clause"}
    )
    BLOCKS = frozenset({"compound_statement", "if_statement", "for_statement", "while_statement", "switch_statement"})
    IGNORED = frozenset({"attribute_specifier", "attribute_declaration", "null"})
    WRAPPERS = frozenset({"parenthesized_expression", "comma_expression", "update_expression", "dependent_type"})
    TYPE_NAMES = frozenset({"type_identifier", "namespace_identifier"})
    LITERALS: ClassVar[Mapping[str, str]] = {"number_literal": "int", "true": "bool", "false": "bool"}

    # Names and types

    def on_primitive_type(self, node: Node) -> int:
        return self.standard(" ".join(self.text(node).split()))

    on_sized_type_specifier = on_primitive_type

    def on_type_descriptor(self, node: Node) -> int:
        return self.field(node, "type")

    def on_this(self, node: Node) -> int:
        return self.add(SelfReference(self.inside))

    def on_template_type(self, node: Node) -> int:
        return self._with_arguments(self.field(node, "name"), node)

    on_template_function = on_template_type

    def on_qualified_identifier(self, node: Node) -> int:
        scope = node.child_by_field_name("scope")
        receiver = self.visit(scope) if scope else self.standard(GLOBAL)
        name = node.child_by_field_name("name")
        while name and name.type == "qualified_identifier":
            receiver = self.part(receiver, name.child_by_field_name("scope"))
            name = name.child_by_field_name("name")
        return self.part(receiver, name)

    def part(self, receiver: int, node: Node | None) -> int:
        """What follows `::`, `.` or `->`."""
        if node is None:
            return receiver
        if node.type == "dependent_name":
            return self.part(receiver, node.named_child(0))
        if node.type in _TEMPLATES:
            return self._with_arguments(self.part(receiver, node.child_by_field_name("name")), node)
        role: Role = "type" if node.type in self.TYPE_NAMES else "value"
        return self.member(receiver, node, role)

    def _with_arguments(self, base: int, template: Node) -> int:
        return self.add(Generic(base, tuple(self.children(template.child_by_field_name("arguments")))))

    # Values

    def on_field_expression(self, node: Node) -> int:
        receiver = self.field(node, "argument")
        if self.text(node.child_by_field_name("operator")) == "->":
            receiver = self.add(Operation(ARROW, receiver))
        return self.part(receiver, node.child_by_field_name("field"))

    def on_pointer_expression(self, node: Node) -> int:
        value = self.field(node, "argument")
        return self.add(Operation(STAR, value)) if self.source.startswith(b"*", node.start_byte) else value

    def on_subscript_expression(self, node: Node) -> int:
        return self.add(Operation(INDEX, self.children(node)[0]))

    def on_binary_expression(self, node: Node) -> int:
        left, operator = self.field(node, "left"), self.text(node.child_by_field_name("operator"))
        self.field(node, "right")
        if operator in ("&&", "||"):
            self.count_branch()
        return left if operator in ("+", "-") else NONE

    def on_assignment_expression(self, node: Node) -> int:
        target = self.field(node, "left")
        self.field(node, "right")
        return target

    def on_conditional_expression(self, node: Node) -> int:
        return self.either(each for each in self.children(node)[1:] if each != NONE)

    def on_case_statement(self, node: Node) -> None:
        if node.child_by_field_name("value"):
            self.count_branch()
        self.children(node)

    def on_cast_expression(self, node: Node) -> int:
        written = self.field(node, "type")
        self.initialiser(node.child_by_field_name("value"), written)
        return self.add(InstanceOf(written))

    on_compound_literal_expression = on_cast_expression

    def on_new_expression(self, node: Node) -> int:
        self.field(node, "placement")
        self.field(node, "declarator")
        written = self.field(node, "type")
        self.called(written, node.child_by_field_name("arguments"))
        return self.add(InstanceOf(written))

    def on_call_expression(self, node: Node) -> int:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function and function.type == "template_function" and self.text(function.named_child(0)) in _CASTS:
            written = self.either(self.children(function.child_by_field_name("arguments")))
            self.visit(arguments)
            return self.add(InstanceOf(written))
        return self.called(self.visit(function), arguments)

    def called(self, callee: int, arguments: Node | None) -> int:
        """A call. A macro among its arguments may stand for several, so then they cannot be counted."""
        given = arguments.named_children if arguments else []
        has_spread = bool(arguments and arguments.has_error) or any(
            each.type == "parameter_pack_expansion"
            or (
                each.type in ("identifier", "call_expression")
                and self.text(each.child(0) if each.child_count else each).isupper()
            )
            for each in given
        )
        return self.call(callee, [self.visit(each) for each in given], has_spread=has_spread)

    def initialiser(self, node: Node | None, written: int) -> int:
        """Reads what something of a written type is given. `.name =` in a list is a use of that field."""
        if node is None or node.type != "initializer_list":
            return self.visit(node)
        is_table = all(each.type == "initializer_list" for each in node.named_children)
        for each in node.named_children:
            if each.type != "initializer_pair":
                # The list may be a row of an array, or a nested struct. Only the first has the same type.
                self.initialiser(each, written if is_table else NONE)
                continue
            target = self.add(InstanceOf(written))
            for designator in each.children_by_field_name("designator"):
                if designator.type == "field_designator":
                    target = self.member(target, designator.named_child(0), "key")
                else:
                    self.visit(designator)
            self.initialiser(each.child_by_field_name("value"), self.add(TypeOf(target)))
        return NONE
