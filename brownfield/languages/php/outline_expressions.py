"""The part of outlining PHP that reads expressions and the statements inside functions."""

import re
from collections.abc import Mapping
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Item,
    Member,
    Name,
    Operation,
    Role,
    SelfReference,
    TypeOf,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.outlines.records import Guard
from brownfield.languages.php.details import ANY_PROPERTY, FUNCTION, VALUE, in_namespace
from brownfield.languages.php.doc_blocks import tags_of
from brownfield.languages.php.outline_types import NAME_NODES, TypeReader
from brownfield.languages.php.values import arguments_of, value_of
from brownfield.patterns import regex

_PROBES = frozenset({"method_exists", "property_exists", "is_callable", "function_exists", "class_exists", "defined"})
_MISUSE_ERROR = regex(r"\b(?:Type|ArgumentCount)?Error\b")
_SUPPRESSION = regex(r"@(?:phpstan-ignore|psalm-suppress)")
_LEAVING = frozenset({"return_statement", "continue_statement", "break_statement", "exit_statement"})
_PROPERTY_READS = frozenset({"member_access_expression", "nullsafe_member_access_expression"})
_SHORT_CIRCUITS = {"&&": True, "and": True, "||": False, "or": False}  # what the left is, where the right runs
# Of a longer array, the first elements say enough about its type.
_MOST_ELEMENTS = 8


class ExpressionReader(TypeReader):
    """Reads PHP's expressions. A variable's name keeps its `$`, and a property's does not."""

    BRANCHES = frozenset(
        {"if_statement", "else_if_clause", "for_statement", "foreach_statement", "while_statement", "do_statement"}
        | {"case_statement", "catch_clause", "conditional_expression", "match_conditional_expression"}
    )
    BLOCKS = frozenset({"for_statement", "while_statement", "case_statement", "default_statement"})
    IGNORED = frozenset(
        {"text", "text_interpolation", "goto_statement", "named_label_statement", "declare_directive", "nowdoc"}
    )
    WRAPPERS = frozenset(
        {"parenthesized_expression", "argument", "clone_expression", "error_suppression_expression", "by_ref"}
    )
    NAMES = frozenset()
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("string", "encapsed_string", "heredoc"), "string"),
        **dict.fromkeys(("integer", "float"), "number"),
        **dict.fromkeys(("null", "throw_expression", "boolean"), "null"),
        "unary_op_expression": "bool",
    }

    def __init__(self, source: bytes, root: Node) -> None:
        super().__init__(source, root)
        self.sees_outer_variables = False  # as an arrow function does
        self.yielded: list[int] = []
        self.assigned_properties: dict[str, list[int]] = {}  # what the open class gives each property of `$this`
        self._annotated: dict[str, tuple[int, int]] = {}  # by variable: its `@var` type, and that comment's last line
        self._instance_checks: dict[int, tuple[str, int]] = {}  # by the id of a node: the variable, and its value

    # Variables

    def on_variable_name(self, node: Node) -> int:
        name = self.text(node)
        if name == "$this":
            return self.add(SelfReference(self.inside))
        if not self.sees_outer_variables:
            self.scopes.declare_variable(name, in_function=True)
        position = self.add(Name(name, 0, self.inside))
        self.scopes.waiting["value"][name].append(position)
        return position

    def set_variable(self, name: str, value: int) -> None:
        """Gives a variable of the open function a value."""
        self.scopes.declare_variable(name, in_function=True)
        self.scopes.assign(name, value)

    def on_comment(self, node: Node) -> None:
        if self.innermost_kind() == "type" or "@" not in (text := self.text(node)):
            return
        last_line = node.end_point[0] + 1
        if _SUPPRESSION.search(text):
            self.outline.guards.append(Guard(last_line, last_line + 1))
        for tag in tags_of(text):
            if tag.kind == "var" and tag.name != "$this":
                value = self.instance(self.doc_type(tag.type))
                self._annotated[tag.name] = (value, last_line)
                if tag.name:
                    self.set_variable(tag.name, value)

    def on_assignment_expression(self, node: Node) -> int:
        value = self.field(node, "right")
        self._assign(node.named_children[0], value)
        return value

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, node: Node) -> int:
        if node.children[1].type != "??=":
            self.children(node)
            return NONE
        self._guard_property(node.named_children[0])
        value = self.either(self.children(node))
        self._assign(node.named_children[0], value)
        return value

    def on_static_variable_declaration(self, node: Node) -> None:
        self.field(node, "value")
        self._assign(node.named_children[0], NONE)

    def _assign(self, target: Node, value: int) -> None:
        if target.type == "variable_name":
            name = self.text(target)
            annotated, line = self._annotated.pop(name if name in self._annotated else "", (NONE, -1))
            self.set_variable(name, annotated if target.start_point[0] <= line else value)
        elif target.type in ("list_literal", "array_creation_expression", "array_element_initializer", "by_ref"):
            is_list = target.type in ("list_literal", "array_creation_expression")
            for position, each in enumerate(target.named_children):
                self._assign(each, self.add(Item(value, position)) if is_list else value)
        elif target.type in _PROPERTY_READS:
            self.on_member_access_expression(target, "write")
            if self.classes and self.text(target.named_children[0]) == "$this":
                name_node = target.named_children[-1]
                if name_node.type == "name":
                    self.assigned_properties.setdefault(self.text(name_node), []).append(value)
                elif ANY_PROPERTY not in self.symbols[self.classes[-1]].modifiers:
                    self.symbols[self.classes[-1]].modifiers += (ANY_PROPERTY,)
        elif target.type == "subscript_expression" and target.named_children[0].type == "variable_name":
            array = self.children(target)[0]
            if (name := self.text(target.named_children[0])) != "$this":
                self.set_variable(name, self.add(Operation("append", array, (value,))))
        else:
            self.visit(target)

    # Members and calls

    def on_name(self, node: Node) -> int:
        return self.named(node, VALUE)

    on_qualified_name = on_relative_name = on_name

    def on_member_access_expression(self, node: Node, role: Role = "value") -> int:
        return self._member(self.field(node, "object"), node.child_by_field_name("name"), role)

    on_nullsafe_member_access_expression = on_member_access_expression

    def on_member_call_expression(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if self.text(name) == "expectException" and _MISUSE_ERROR.search(self.text(node)) and self.inside != NONE:
            self.outline.guards.append(Guard(node.start_point[0] + 1, self.symbols[self.inside].last_line))
        return self._call(self._member(self.field(node, "object"), name), node.child_by_field_name("arguments"))

    on_nullsafe_member_call_expression = on_member_call_expression

    def on_scoped_call_expression(self, node: Node) -> int:
        callee = self._member(self.scope(node.named_children[0]), node.child_by_field_name("name"))
        return self._call(callee, node.child_by_field_name("arguments"))

    def on_scoped_property_access_expression(self, node: Node) -> int:
        scope, name = self.scope(node.named_children[0]), node.named_children[-1]
        return self.member(scope, name, text=self.text(name)[1:]) if name.type == "variable_name" else self.visit(name)

    def on_class_constant_access_expression(self, node: Node) -> int:
        holder, name = node.named_children[0], node.named_children[-1]
        scope = self.scope(holder)
        if self.text(name).lower() != "class":
            return self._member(scope, name)
        return self.add(TypeOf(scope)) if holder.type == "variable_name" else scope

    def scope(self, node: Node) -> int:
        """What stands before `::`, or after `new`."""
        if node.type not in NAME_NODES and node.type != "relative_scope":
            return self.visit(node)
        word = self.text(node).lower()
        if word in ("static", "parent"):
            return self.add(SelfReference(self.inside, "type" if word == "static" else "super"))
        return self.own_class() if word == "self" else self.named(node)

    def on_function_call_expression(self, node: Node) -> int:
        function, arguments = node.named_children[0], node.child_by_field_name("arguments")
        if function.type not in NAME_NODES:
            return self._call(self.visit(function), arguments)
        word = self.text(function).lstrip("\\").lower()
        if word == "define" and self._define(node):
            return NONE
        if word in _PROBES:
            for name in re.findall(r"\w+", self.text(arguments)):
                self.guard(self.root, name)
        result = self._call(self.named(function, FUNCTION), arguments)
        for each in arguments_of(node) if word in ("isset", "empty", "assert") else ():
            if word == "assert":
                self.narrow(each.named_children[-1], holds=True)
            else:
                self._guard_property(each.named_children[-1])
        return result

    def on_object_creation_expression(self, node: Node) -> int:
        made = next(each for each in node.named_children if not each.is_extra)
        arguments = node.named_children[-1] if node.named_children[-1].type == "arguments" else None
        if made.type == "anonymous_class":
            return self.visit(made)
        if made.type not in NAME_NODES:
            self.children(arguments)
            return self.add(Operation("new", self.visit(made)))
        word = self.text(made).lower()
        if word not in ("self", "static"):
            return self._call(self.scope(made), arguments)
        own = self.add(Name(word, made.start_point[0] + 1, self.inside, "value", self.own_class()))
        result = self._call(own, arguments)
        if word == "self":
            return result
        self.guard(made, word)  # a subclass may have another constructor
        return self.add(SelfReference(self.inside))

    def on_attribute(self, node: Node) -> None:
        self._call(self.named(node.named_children[0]), node.child_by_field_name("parameters"))

    def _member(self, receiver: int, name: Node | None, role: Role = "value") -> int:
        if name is not None and name.type == "name":
            return self.member(receiver, name, role)
        self.visit(name)
        return NONE

    def _call(self, callee: int, arguments: Node | None) -> int:
        values, labels, has_spread = [], [], False
        for each in arguments.named_children if arguments else ():
            if each.type == "variadic_placeholder":  # `method(...)` makes a closure, and calls nothing
                self.call(callee, has_spread=True)
                return callee
            if each.type == "argument":
                given = each.named_children[-1]
                if given.type == "variadic_unpacking":
                    self.visit(given)
                    has_spread = True
                else:
                    values.append(self.visit(given))
                    labels.append(self.text(each.child_by_field_name("name")))
        return self.call(callee, values, labels, has_spread=has_spread)

    def _define(self, call: Node) -> bool:
        """Declares the constant of a call of `define`, if its name is fixed."""
        given = arguments_of(call)
        namespace, _, name = ((value_of(given[0]) or "") if given[1:] else "").rpartition("\\")
        if name.isidentifier():
            with self.declaring(call, given[0], "variable", text=name, owner=NONE) as symbol:
                symbol.modifiers, symbol.value = (in_namespace(namespace),), self.visit(given[1])
        return name.isidentifier()

    def _guard_property(self, node: Node) -> None:
        """`isset` and `??` are ready for each property in a chain to be missing."""
        while node.type in _PROPERTY_READS or node.type.startswith(("subscript", "scoped_property")):
            if node.type != "subscript_expression":
                self.guard(node, self.text(node.named_children[-1]).lstrip("$"))
            node = node.named_children[0]

    # Arrays

    def on_array_creation_expression(self, node: Node) -> int:
        elements = [each for each in node.named_children if not each.is_extra]
        values = [self.visit(each) for each in elements]
        if len(elements) == 2 and elements[0].named_child_count == elements[1].named_child_count == 1:
            self._callable_array(elements[0], values[0], elements[1].named_children[0])
        return self.add(Operation("array", self.either(values[:_MOST_ELEMENTS]) if values else self.literal("null")))

    def _callable_array(self, first: Node, receiver: int, second: Node) -> None:
        """`[$this, 'save']` and `[Cart::class, 'save']` name a method."""
        if second.type not in ("string", "encapsed_string") or not (name := self.text(second)[1:-1]).isidentifier():
            return
        holder = first.named_children[0]
        is_evident = self.text(holder) == "$this" or self.source.endswith(b"::class", 0, holder.end_byte)
        if is_evident or holder.type in ("variable_name", "member_access_expression", "object_creation_expression"):
            self.call(self.add(Member(name, second.start_point[0] + 1, self.inside, receiver)), has_spread=True)
            if not is_evident:  # it may be a pair of plain values
                self.guard(second, name)

    def on_array_element_initializer(self, node: Node) -> int:
        return self.children(node)[-1]

    def on_variadic_unpacking(self, node: Node) -> int:
        return self.add(Operation("iterate", self.children(node)[0]))

    def on_subscript_expression(self, node: Node) -> int:
        return self.add(Operation("offsetGet", self.children(node)[0]))

    def on_cast_expression(self, node: Node) -> int:
        self.field(node, "value")
        return self.instance(self.field(node, "type"))

    def on_yield_expression(self, node: Node) -> None:
        value = self.either(self.children(node))
        self.yielded.append(self.add(Operation("iterate", value)) if node.child_count > 2 else value)

    # Conditions

    def on_binary_expression(self, node: Node) -> int:
        left, right = node.named_children[0], node.named_children[-1]
        operator = self.text(node.child_by_field_name("operator")).lower()
        first = self.visit(left)
        if operator == "instanceof":
            checked = self.add(Operation("new", self.scope(right)))
            if left.type == "variable_name":
                self._instance_checks[node.id] = (self.text(left), self.add(Operation("narrow", first, (checked,))))
        elif operator in _SHORT_CIRCUITS:
            self.count_branch()
            self._given(left, right, holds=_SHORT_CIRCUITS[operator])
        elif operator == "??":
            self.count_branch()
            self._guard_property(left)
            return self.either([first, self.visit(right)])
        else:
            second = self.visit(right)
            return self.either([first, second]) if operator == "+" else self.literal("string")
        return self.literal("bool")

    def narrow(self, condition: Node | None, *, holds: bool) -> None:
        """Gives variables the types that a condition, already read, shows them to have where it holds or does not."""
        checks = self._checks(condition, holds=holds) if condition and self._instance_checks else {}
        for name, value in checks.items():
            self.local(name, value=value)

    def _checks(self, condition: Node, *, holds: bool) -> dict[str, int]:
        if check := self._instance_checks.get(condition.id):
            return dict([check]) if holds else {}
        operator = self.text(condition.child_by_field_name("operator")).lower()
        if condition.type == "parenthesized_expression" or operator == "!":
            return self._checks(condition.named_children[-1], holds=holds != (operator == "!"))
        if operator not in _SHORT_CIRCUITS:
            return {}
        left, right = (self._checks(condition.named_children[at], holds=holds) for at in (0, -1))
        if _SHORT_CIRCUITS[operator] == holds:
            return left | right
        return {name: self.either([left[name], right[name]]) for name in left if name in right}

    def _given(self, condition: Node | None, node: Node | None, *, holds: bool = True) -> int:
        """Reads code that runs only where a condition holds, or only where it does not."""
        self.scopes.open("branch")
        self.narrow(condition, holds=holds)
        position = self.visit(node)
        self.scopes.close(falls_through=not _leaves(node))
        return position

    def on_conditional_expression(self, node: Node) -> int:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        tested = self.visit(condition)
        first = self._given(condition, body) if body else tested
        return self.either([first, self._given(condition, node.child_by_field_name("alternative"), holds=False)])

    def on_if_statement(self, node: Node) -> None:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        self.visit(condition)
        self._given(condition, body)
        for alternative in node.children_by_field_name("alternative"):
            self._given(condition, alternative, holds=False)
        if node.type == "if_statement" and _leaves(body):
            self.narrow(condition, holds=False)

    on_else_if_clause = on_if_statement

    def on_match_expression(self, node: Node) -> int:
        self.field(node, "condition")
        return self.either(self.children(node.child_by_field_name("body")))

    def on_match_conditional_expression(self, node: Node) -> int:
        conditions = node.child_by_field_name("conditional_expressions")
        self.visit(conditions)
        only = conditions.named_children[0] if conditions and conditions.named_child_count == 1 else None
        return self._given(only, node.child_by_field_name("return_expression"))

    on_match_default_expression = on_match_conditional_expression

    # Statements

    def on_foreach_statement(self, node: Node) -> None:
        subject, target, *body = (each for each in node.named_children if not each.is_extra)
        element = self.add(Operation("iterate", self.visit(subject)))
        self.scopes.open("branch")
        if target.type == "pair":
            self._assign(target.named_children[0], NONE)
            target = target.named_children[-1]
        self._assign(target, element)
        for each in body:
            self.visit(each)
        self.scopes.close()

    def on_catch_clause(self, node: Node) -> None:
        caught, name, body = (node.child_by_field_name(each) for each in ("type", "name", "body"))
        if node.parent and _MISUSE_ERROR.search(self.text(caught)):
            self.guard(node.parent.child_by_field_name("body") or node)
        self.scopes.open("branch")
        value = self.instance(self.visit(caught))
        if name:
            self._assign(name, value)
        self.visit(body)
        self.scopes.close(falls_through=not _leaves(body))

    on_return_statement = Reader.read_return


def _leaves(node: Node | None) -> bool:
    """Whether a statement or block ends by returning, throwing or the like."""
    while node and node.type in ("compound_statement", "colon_block", "expression_statement", "else_clause"):
        node = next((each for each in reversed(node.named_children) if not each.is_extra), None)
    return node is not None and (node.type in _LEAVING or node.type == "throw_expression")
