"""The part of outlining Scala that reads written types, expressions and patterns."""

from collections.abc import Mapping
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.jvm.outline_shared import JvmReader, child, named
from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Call,
    Either,
    Generic,
    InstanceOf,
    Item,
    Member,
    Name,
    Operation,
    SelfReference,
    Tuple,
    TypeOf,
)

_GIVE_THEIR_TYPE = ("asInstanceOf", "implicitly", "summon", "summonInline")
_CASES = ("case_block", "indented_cases")
_PLACEHOLDER_HOLDERS = ("field_expression", "infix_expression", "prefix_expression", "generic_function")


class ScalaExpressionReader(JvmReader):
    """Reads Scala's expressions."""

    BRANCHES = frozenset({"if_expression", "while_expression", "do_while_expression", "for_expression", "guard"})
    IGNORED = frozenset({"comment", "block_comment", "package_identifier", "access_modifier"})
    WRAPPERS = frozenset(
        {"lazy_parameter_type", "repeated_parameter_type", "prefix_expression"} | {"upper_bound", "vararg"}
    )
    NAMES = frozenset()
    LITERALS: ClassVar[Mapping[str, str]] = {
        "boolean_literal": "Boolean",
        "integer_literal": "Integer",
        "floating_point_literal": "Double",
        "character_literal": "Character",
        "string": "String",
        "null_literal": "null",
        "throw_expression": "null",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._takes_placeholders = NONE  # the function to which each `_` adds a parameter

    def text(self, node: Node | None) -> str:
        return super().text(node).strip("`")

    # Written types

    def on_type_identifier(self, node: Node) -> int:
        return self.name(node, "type", "type", text=self.text(node))

    def on_stable_type_identifier(self, node: Node) -> int:
        return self.member(self.visit(node.named_children[0]), node.named_children[-1], "type")

    on_projected_type = on_stable_type_identifier

    def on_generic_type(self, node: Node) -> int:
        base = self.visit(node.named_children[0])
        return self.add(Generic(base, tuple(self.children(node.named_children[-1]))))

    def on_annotated_type(self, node: Node) -> int:
        return self.children(node)[0]

    on_applied_constructor_type = on_annotated_type

    def on_compound_type(self, node: Node) -> int:
        return self.add(Both(tuple(self.children(node))))

    def on_infix_type(self, node: Node) -> int:
        parts, operator = (self.field(node, "left"), self.field(node, "right")), node.named_children[1]
        if self.text(operator) in ("&", "|"):
            return self.add(Both(parts) if self.text(operator) == "&" else Either(parts))
        return self.add(Generic(self.on_type_identifier(operator), parts))

    def on_tuple_type(self, node: Node) -> int:
        items = self.children(node)
        return items[0] if len(items) == 1 else self.add(Tuple(tuple(items)))

    on_tuple_expression = on_tuple_type

    def on_singleton_type(self, node: Node) -> int:
        return self.add(TypeOf(self.visit(node.named_children[0])))

    def on_function_type(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            function = self.anonymous()
            for written in self.children(node.child_by_field_name("parameter_types")):
                self.parameter("", written)
            symbol.type = self.field(node, "return_type")
        return function

    # Names and calls

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        if name in ("this", "super"):
            return self.add(SelfReference(self.inside, "instance" if name == "this" else "super"))
        return self.name(node, text=name)

    on_operator_identifier = on_identifier

    def on_field_expression(self, node: Node) -> int:
        first, name = node.named_children[0], node.named_children[-1]
        if self.text(name) == "this":
            return self.add(SelfReference(self._named_holder(first)))
        return self.member(self.visit(first), name)

    on_stable_identifier = on_postfix_expression = on_field_expression

    def _named_holder(self, name: Node) -> int:
        holder = self.inside
        while holder != NONE and self.symbols[holder].name != self.text(name):
            holder = self.symbols[holder].owner
        return holder

    def on_generic_function(self, node: Node) -> int:
        function, arguments = self.visit(node.named_children[0]), tuple(self.children(node.named_children[-1]))
        called = self.expressions[function] if function != NONE else None
        is_cast = isinstance(called, Name | Member) and called.name in _GIVE_THEIR_TYPE
        if arguments and (is_cast or isinstance(called, SelfReference)):  # or `super[Parent]`
            return self.add(InstanceOf(arguments[0]))
        return self.add(Generic(function, arguments))

    def on_call_expression(self, node: Node) -> int:
        return self.apply(self.visit(node.named_children[0]), node.named_children[-1])

    def apply(self, callee: int, given: Node | None) -> int:
        """Reads one list of arguments. Those that `using` passes are left out, as their parameters are."""
        if given and given.type != "arguments":
            return self.call(callee, [self.visit(given)])
        if given and child(given, "using"):
            self.children(given)
            return callee
        arguments, labels, listed = [], [], named(given)
        for each in listed:
            is_named = each.type == "assignment_expression" and each.named_children[0].type == "identifier"
            label = each.named_children[0] if is_named else None
            self.label(callee, label)
            labels.append(self.text(label))
            arguments.append(self.value(each.named_children[-1] if is_named else each))
        has_spread = bool(listed) and self.source.endswith(b"*", 0, listed[-1].end_byte)
        return self.call(callee, arguments, labels, has_spread=has_spread)

    def on_infix_expression(self, node: Node) -> int:
        left, operator, right = (node.child_by_field_name(each) for each in ("left", "operator", "right"))
        name, first = self.text(operator), self.visit(left)
        if name in ("&&", "||"):
            self.count_branch()
        if right and right.type == "tuple_expression" and name[:1].isalpha():
            return self.call(self.member(first, operator), [self.value(each) for each in named(right)])
        second = self.visit(right)
        receiver, argument = (second, first) if name.endswith(":") else (first, second)
        # An infix call may be rewritten, as `a += b` is, so its arguments prove nothing.
        return self.call(self.member(receiver, operator), [argument], has_spread=True)

    def on_assignment_expression(self, node: Node) -> None:
        target = self.field(node, "left")
        if target != NONE and isinstance(use := self.expressions[target], Name | Member):
            use.role = "write"
        elif target != NONE and isinstance(call := self.expressions[target], Call):
            call.has_spread = True  # `a(i) = b` calls `update`
        self.expect(self.value(node.child_by_field_name("right")), Either((target,)))

    def on_ascription_expression(self, node: Node) -> int:
        self.visit(node.named_children[0])
        return self.add(InstanceOf(self.visit(node.named_children[-1])))

    def on_interpolated_string_expression(self, node: Node) -> int:
        self.visit(node.named_children[-1])
        return self.literal("String") if self.text(node.named_children[0]) in ("s", "f", "raw") else NONE

    # Functions without names

    def value(self, node: Node | None) -> int:
        """Reads a whole expression, which is a function if it has placeholders, as `_.total` does."""
        if node is None or node.type == "wildcard" or not _has_placeholder(node):
            return self.visit(node)
        outer = self._takes_placeholders
        with self.declaring(node, None, "function"):
            function, self._takes_placeholders = self.anonymous(), self.inside
            self.returns(self.visit(node))
        self._takes_placeholders = outer
        return function

    def on_wildcard(self, node: Node) -> int:
        return self.parameter("") if self._takes_placeholders == self.inside != NONE else NONE

    def on_parenthesized_expression(self, node: Node) -> int:
        values = [self.value(each) for each in named(node)]
        return values[-1] if values else NONE

    def on_lambda_expression(self, node: Node) -> int:
        arrow = child(node, "=>", "?=>")
        if arrow is None:  # a block after a colon
            return self.visit(node.named_children[-1])
        with self.declaring(node, None, "function"):
            function, result = self.anonymous(), NONE
            for each in named(node):
                if each.start_byte > arrow.start_byte:
                    result = self.body(each)
                elif each.type != "type_parameters":
                    for binding in named(each) if each.type == "bindings" else [each]:
                        written = self.field(binding, "type")
                        name = self.text(binding.child_by_field_name("name") or binding)
                        self.local(name, written, self.parameter(name, written))
            self.returns(result)
        return function

    on_colon_argument = on_lambda_expression

    def on_case_block(self, node: Node) -> int:
        with self.declaring(node, None, "function"):
            function = self.anonymous()
            self.returns(self._cases(node, self.parameter("")))
        return function

    on_indented_cases = on_case_block

    # Statements and patterns

    def on_block(self, node: Node) -> int:
        self.scopes.open()
        values = [self.value(each) for each in named(node)]
        self.scopes.close()
        return values[-1] if values else NONE

    on_indented_block = on_block

    def on_if_expression(self, node: Node) -> int:
        self.field(node, "condition")
        return self.choice([self.field(node, "consequence"), self.field(node, "alternative")])

    def on_try_expression(self, node: Node) -> int:
        return self.children(node)[0]

    def on_match_expression(self, node: Node) -> int:
        return self._cases(child(node, *_CASES), self.field(node, "value"))

    def on_catch_clause(self, node: Node) -> None:
        self._case(node, NONE)

    def _cases(self, node: Node | None, subject: int) -> int:
        return self.choice([self._case(each, subject) for each in named(node)])

    def _case(self, node: Node, subject: int) -> int:
        self.count_branch()
        self.scopes.open()
        pattern, result = node.child_by_field_name("pattern"), NONE
        for each in named(node):
            result = self.pattern(each, subject) if each == pattern else self.visit(each)
        self.scopes.close()
        return result

    def pattern(self, node: Node, subject: int) -> int:
        """Defines the variables of a pattern that takes `subject` apart, and gives the value that it matches."""
        parts = named(node)
        match node.type:
            case "identifier" if self.source[node.start_byte : node.start_byte + 1].islower():
                self.local(self.text(node), value=subject)
            case "typed_pattern" | "given_pattern":
                subject = self.add(InstanceOf(self.visit(parts[-1])))
                if parts[1:]:
                    self.pattern(parts[0], subject)
            case "capture_pattern":
                self.local(self.text(parts[0]), value=self.pattern(parts[-1], subject))
            case "case_class_pattern":
                subject = self.add(Operation("extract", subject, (self._extractor(parts[0]),)))
                self._items(parts[1:], subject)
            case "infix_pattern":
                self._items([parts[0], parts[-1]], self.add(Operation("extract", subject, (self.name(parts[1]),))))
            case "tuple_pattern" if parts[1:]:
                self._items(parts, subject)
            case "alternative_pattern" | "tuple_pattern" | "repeat_pattern" | "identifiers":
                for each in parts:
                    self.pattern(each, subject)
            case "wildcard":
                pass
            case _:
                self.visit(node)
        return subject

    def _items(self, patterns: list[Node], subject: int) -> None:
        for position, each in enumerate(patterns):
            self.pattern(each, self.add(Item(subject, position)))

    def _extractor(self, node: Node) -> int:
        """The grammar takes the object in `Cart(items)` for a type."""
        return self.on_field_expression(node) if node.named_child_count else self.name(node)

    def on_for_expression(self, node: Node) -> int:
        self.scopes.open()
        first = NONE
        for each in named(child(node, "enumerators")):
            target, *rest = named(each)
            values = [self.visit(part) for part in rest or [target]]
            if rest and child(each, "<-", "←"):
                first = values[0] if first == NONE else first
                values[0] = self.add(Operation("iterate", values[0]))
            if rest:
                self.pattern(target, values[0])
        result = self.visit(node.named_children[-1])
        self.scopes.close()
        return self.add(Operation("yield", first, (result,)))


def _has_placeholder(node: Node) -> bool:
    """Whether an expression has a `_` that no inner argument list or block takes for itself."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type == "wildcard":
            return True
        if node.type in _PLACEHOLDER_HOLDERS:
            pending += node.named_children
        elif node.type == "call_expression":
            pending += (node.named_children[0], *named(node.named_children[-1], "wildcard"))
    return False
