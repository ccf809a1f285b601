"""The part of outlining C# that reads written types and expressions."""

from collections.abc import Mapping
from itertools import pairwise
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.csharp import outline_marks as marks
from brownfield.languages.outlines.expressions import (
    NONE,
    Expected,
    Generic,
    Imported,
    InstanceOf,
    Item,
    Member,
    Name,
    Operation,
    Role,
    SelfReference,
    Variable,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.parsing import child_of_type

_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">="})
_DIRECTIVES = frozenset(
    f"preproc_{word}"
    for word in "if else endif define undef line region endregion pragma nullable error warning".split()  # noqa: SIM905
)
_NAMES = ("identifier", "generic_name")


def parts(node: Node | None) -> list[Node]:
    """A node's children without comments, directives and punctuation, among which the grammar has `this`."""
    children = node.children if node else ()
    kept = (each for each in children if (each.is_named and not each.is_extra) or each.type in ("this", "base"))
    return [each for each in kept if each.type not in _DIRECTIVES]


class ExpressionReader(Reader):
    """Reads C#'s written types and expressions."""

    IGNORED = _DIRECTIVES | {"comment", "string_content", "interpolation_format_clause", "extern_alias_directive"}
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("string_literal", "verbatim_string_literal", "raw_string_literal"), "string"),
        "interpolated_string_expression": "string",
        "character_literal": "char",
        "integer_literal": "int",
        "real_literal": "double",
        "boolean_literal": "bool",
        "null_literal": "null",
        "throw_expression": "null",
        "range_expression": "Range",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._accessed = NONE  # what stands before the `?` of the conditional access that is being read

    def spelled(self, node: Node | None) -> str:
        """An identifier, without the `@` that lets a keyword be one."""
        return self.text(node).lstrip("@")

    def last(self, node: Node) -> int:
        """Visits a node's last part, which is all that stands for anything in many nodes."""
        inner = parts(node)
        return self.visit(inner[-1]) if inner else NONE

    on_parenthesized_expression = on_arrow_expression_clause = on_checked_expression = last
    on_ref_expression = on_postfix_unary_expression = on_prefix_unary_expression = on_expression_element = last
    on_collection_element = last

    # Written types

    def written(self, node: Node | None) -> int:
        """Reads a written type. `var` gives NONE."""
        if node is None or node.type == "implicit_type":
            return NONE
        match node.type:
            case "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name" | "member_access_expression":
                return self.named(node, "type")
            case "nullable_type":
                return self.add(Operation(marks.NULLABLE, self.written(node.child_by_field_name("type"))))
            case "array_type":
                self.field(node, "rank")
                return self.standard("Array", self.written(node.child_by_field_name("type")))
            case "ref_type" | "scoped_type" | "pointer_type":
                return self.written(node.child_by_field_name("type"))
            case "tuple_type":
                elements = [
                    (each.child_by_field_name("name"), each.child_by_field_name("type")) for each in parts(node)
                ]
                return self.row(
                    node, [(self.spelled(name), self.written(type)) for name, type in elements], is_written=True
                )
        return self.visit(node)

    def named(self, node: Node, role: Role) -> int:
        """Reads a name that may have a qualifier and type arguments."""
        position, arguments = self._name_and_type_arguments(node, role)
        return self.add(Generic(position, arguments)) if arguments else position

    def _name_and_type_arguments(self, node: Node, role: Role) -> tuple[int, tuple[int, ...]]:
        name = node if node.type in _NAMES else node.children[-1]
        arguments: tuple[int, ...] = ()
        receiver = NONE if name is node else self._qualifier(node, role)
        if name.type == "generic_name":
            name, listed = name.children[0], name.children[-1]
            arguments = tuple(map(self.written, parts(listed))) or (NONE,) * (listed.child_count - 1)
        if node.type in _NAMES:
            return self.name(name, role, "type" if role == "type" else "value", text=self.spelled(name)), arguments
        return self.member(receiver, name, role, text=self.spelled(name)), arguments

    def _qualifier(self, node: Node, role: Role) -> int:
        if node.type == "member_binding_expression":
            return self._accessed
        if node.type == "alias_qualified_name":
            return self.add(Imported(self.text(node.children[0])))
        return self.written(node.children[0]) if role == "type" else self.visit(node.children[0])

    def on_predefined_type(self, node: Node) -> int:
        return self.standard(self.text(node))

    def on_nullable_type(self, node: Node) -> int:
        return self.written(node)

    on_array_type = on_tuple_type = on_nullable_type

    def type_or_value(self, node: Node) -> int:
        """Reads a name where the syntax allows a type as well as a value."""
        position = self.visit(node)
        self.add(Operation(marks.TYPE_OR_VALUE, position))
        return position

    # Names and calls

    def on_identifier(self, node: Node) -> int:
        return self.name(node, text=self.spelled(node))

    def on_member_access_expression(self, node: Node) -> int:
        return self.named(node, "value")

    on_generic_name = on_qualified_name = on_alias_qualified_name = on_member_access_expression
    on_member_binding_expression = on_member_access_expression

    def on_this(self, node: Node) -> int:
        return self.add(SelfReference(self.inside))

    def on_base(self, node: Node) -> int:
        return self.add(SelfReference(self.inside, "super"))

    def on_conditional_access_expression(self, node: Node) -> int:
        self._accessed = self.add(Operation(marks.NOT_NULL, self.visit(node.children[0])))
        return self.visit(node.children[-1])

    def on_invocation_expression(self, node: Node) -> int:
        function, listed = node.children[0], node.children[-1]
        if function.type == "identifier" and self.text(function) == "nameof":
            for argument in parts(listed):
                self.type_or_value(argument.children[-1])
            return self.literal("string")
        if function.type in (*_NAMES, "member_access_expression", "member_binding_expression"):
            callee, type_arguments = self._name_and_type_arguments(function, "value")
            return self.call_with(callee, parts(listed), type_arguments)
        return self.call_with(self.visit(function), parts(listed))

    def call_with(self, callee: int, arguments: list[Node], type_arguments: tuple[int, ...] = ()) -> int:
        """Reads the arguments of a call, and gives the call."""
        labels = [self.spelled(each.child_by_field_name("name")) for each in arguments]
        values = [self.visit(each.children[-1]) if each.child_count else NONE for each in arguments]
        varies = bool(arguments) and self.has_conditional(arguments[0].parent)
        return self.call(callee, values, labels, has_spread=varies, type_arguments=type_arguments)

    def has_conditional(self, listed: Node | None) -> bool:
        """Whether `#if` stands among some arguments or parameters, so that their number depends on the build."""
        if not listed or not self.outline.guards:
            return False
        gaps = pairwise([listed.children[0], *parts(listed), listed.children[-1]])
        return any(b"#" in self.source[one.end_byte : other.start_byte] for one, other in gaps)

    def on_element_access_expression(self, node: Node) -> int:
        return self._indexed(self.visit(node.children[0]), node.children[-1])

    def on_element_binding_expression(self, node: Node) -> int:
        return self._indexed(self._accessed, node)

    def _indexed(self, subject: int, listed: Node) -> int:
        return self.call_with(self.member(subject, listed, text=marks.INDEXER), parts(listed))

    def expected_value(self) -> int:
        """A value of whatever type its surroundings expect."""
        expected = self.add(Expected())
        return self.await_context(expected, expected)

    def on_declaration_expression(self, node: Node) -> int:
        """`out var name`."""
        written, value = self.written(node.child_by_field_name("type")), self.expected_value()
        self.designate(node.children[-1], written, value)
        return value if written == NONE else self.add(InstanceOf(written))

    def designate(self, node: Node | None, written: int, value: int) -> None:
        """Defines the local that a declaration names, or each of those in `var (a, b)`."""
        if node and node.type == "identifier":
            self.local(self.spelled(node), written, value if written == NONE else NONE)
        for position, each in enumerate(parts(node)):
            self.designate(each, NONE, self.add(Item(value, position)))

    # Making objects

    def on_object_creation_expression(self, node: Node) -> int:
        written = self.written(node.child_by_field_name("type"))
        self.call_with(written, parts(node.child_by_field_name("arguments")))
        made = self.add(InstanceOf(written))
        self.initialise(made, node.child_by_field_name("initializer"))
        return made

    def on_implicit_object_creation_expression(self, node: Node) -> int:
        made = self.expected_value()
        constructor = self.member(made, node.children[0], text=marks.TARGET_TYPED_NEW)
        self.call_with(constructor, parts(child_of_type(node, "argument_list")))
        self.initialise(made, child_of_type(node, "initializer_expression"))
        return made

    def initialise(self, made: int, initializer: Node | None) -> None:
        """Reads `{ Name = value, [key] = value, element, { key, value } }`."""
        for each in parts(initializer):
            if each.type == "assignment_expression":
                self._initialise_member(made, each.children[0], each.children[-1])
            elif each.type == "initializer_expression":
                self.call(self.add(Member("Add", 0, self.inside, made)), [self.visit(one) for one in parts(each)])
            elif self.awaits_context(element := self.visit(each)):
                self.expect(element, Operation(marks.ITERATE, made))

    def _initialise_member(self, made: int, key: Node, value: Node) -> None:
        if key.type == "identifier":
            target = self.member(made, key, "key", text=self.spelled(key))
        else:
            self._accessed = made
            target = self.visit(key)
        if value.type == "initializer_expression":
            self.initialise(target, value)
        else:
            self.expect(self.visit(value), Variable(value=target))

    def on_with_expression(self, node: Node) -> int:
        original, *changes = parts(node)
        copy = self.visit(original)
        for each in changes:
            self._initialise_member(copy, each.children[0], each.children[-1])
        return copy

    def on_anonymous_object_creation_expression(self, node: Node) -> int:
        items, name = [], ""
        children = [each for each in node.children if not each.is_extra]
        for each, following in pairwise(children):
            if following.type == "=":
                name = self.spelled(each)
            elif each.is_named or each.type == "this":
                items.append(self._item(name, each))
                name = ""
        return self.row(node, items)

    def on_tuple_expression(self, node: Node) -> int:
        named = ((self.spelled(each.child_by_field_name("name")), each.children[-1]) for each in parts(node))
        return self.row(node, [self._item(name, value) for name, value in named])

    def _item(self, name: str, node: Node) -> tuple[str, int]:
        """An item with no name of its own takes that of its value."""
        value = self.visit(node)
        use = self.expressions[value] if value != NONE else None
        return name or (use.name if isinstance(use, Name | Member) else ""), value

    def on_array_creation_expression(self, node: Node) -> int:
        made = self.add(InstanceOf(self.written(node.child_by_field_name("type"))))
        self.initialise(made, child_of_type(node, "initializer_expression"))
        return made

    on_stackalloc_expression = on_array_creation_expression

    def on_implicit_array_creation_expression(self, node: Node) -> int:
        elements = [self.visit(each) for each in parts(node.children[-1])]
        return self.collection("Array", *[each for each in elements if not self.awaits_context(each)][:1] or [NONE])

    def on_collection_expression(self, node: Node) -> int:
        made = self.expected_value()
        self.initialise(made, node)
        return made

    on_initializer_expression = on_collection_expression

    # Operators

    def on_assignment_expression(self, node: Node) -> int:
        left, right = node.children[0], node.children[-1]
        if left.type in ("declaration_expression", "tuple_expression"):
            self.deconstruct(left, value := self.visit(right))
            return value
        target = self._assigned(left)
        self.expect(self.visit(right), Variable(value=target))
        return target

    def _assigned(self, node: Node) -> int:
        target = self.visit(node)
        if target != NONE and isinstance(use := self.expressions[target], Name | Member):
            use.role = "write"
        return target

    def deconstruct(self, node: Node, value: int) -> None:
        """Reads the left of `(var a, b) = value`."""
        if node.type == "declaration_expression":
            self.designate(node.children[-1], self.written(node.child_by_field_name("type")), value)
        elif node.type == "tuple_expression":
            for position, each in enumerate(parts(node)):
                self.deconstruct(each.children[-1], self.add(Item(value, position)))
        else:
            self._assigned(node)

    def on_binary_expression(self, node: Node) -> int:
        # A long sum nests as deeply as it is long, so its left edge is walked in a loop.
        chain = [node]
        while (left := chain[-1].children[0]).type == "binary_expression":
            chain.append(left)
        value = self.visit(left)
        for each in reversed(chain):
            value = self._operation(value, each.child_by_field_name("operator") or each, self.visit(each.children[-1]))
        return value

    def _operation(self, left: int, operator: Node, right: int) -> int:
        sign = operator.type
        if sign in ("&&", "||", "??"):
            self.count_branch()
            return self.common([self.add(Operation(marks.NOT_NULL, left)), right]) if sign == "??" else self.truth()
        used = self.member(left, operator, text=sign)
        return self.truth() if sign in _COMPARISONS else self.add(Operation(sign, left, (used, right)))

    def truth(self) -> int:
        """A boolean."""
        return self.literal("bool")

    def on_conditional_expression(self, node: Node) -> int:
        self.field(node, "condition")
        return self.common([self.field(node, "consequence"), self.field(node, "alternative")])

    def on_cast_expression(self, node: Node) -> int:
        written = self.written(node.child_by_field_name("type"))
        self.expect(self.field(node, "value"), InstanceOf(written))
        return self.add(InstanceOf(written))

    def on_as_expression(self, node: Node) -> int:
        self.visit(node.children[0])
        return self.add(InstanceOf(self.written(node.children[-1])))

    def on_default_expression(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        return self.add(InstanceOf(self.written(written))) if written else self.literal("null")

    def on_typeof_expression(self, node: Node) -> int:
        self.written(node.child_by_field_name("type"))
        return self.literal("Type" if node.type == "typeof_expression" else "int")

    on_sizeof_expression = on_typeof_expression

    def on_await_expression(self, node: Node) -> int:
        return self.add(Operation(marks.AWAIT, self.last(node)))

    def on_attribute(self, node: Node) -> None:
        written = self.written(node.child_by_field_name("name"))
        self.add(Operation(marks.ATTRIBUTE, written))
        given = parts(child_of_type(node, "attribute_argument_list"))
        self.call_with(written, [each for each in given if not child_of_type(each, "=")])
        for each in given:
            if child_of_type(each, "="):
                self._initialise_member(self.add(InstanceOf(written)), each.children[0], each.children[-1])
