"""The part of outlining Kotlin that reads written types, expressions and statements."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.jvm.outline_shared import TRAILING, JvmReader, child, named
from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Either,
    Generic,
    InstanceOf,
    Item,
    Member,
    Name,
    Operation,
    ParameterOf,
    SelfReference,
)
from brownfield.languages.outlines.records import Guard

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
# A name or a chain of names, with a type that it is known to have.
_Cast = tuple[bytes, int]
_LONGEST_CAST_NAME = 80
_MOST_CASTS = 6


class KotlinExpressionReader(JvmReader):
    """Reads Kotlin's expressions, with the smart casts that hold for them."""

    BRANCHES = frozenset(
        {"if_expression", "for_statement", "while_statement", "do_while_statement", "catch_block", "when_condition"}
        | {"conjunction_expression", "disjunction_expression", "elvis_expression"}
    )
    IGNORED = frozenset({"line_comment", "multiline_comment", "package_header", "label", "string_content"})
    WRAPPERS = frozenset(
        {"parenthesized_expression", "postfix_expression", "prefix_expression", "control_structure_body"}
        | {"nullable_type", "parenthesized_type", "type_projection", "receiver_type", "annotated_lambda"}
        | {"function_body", "spread_expression", "parenthesized_user_type"}
    )
    NAMES = frozenset()
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("boolean_literal", "comparison_expression", "equality_expression"), "Boolean"),
        **dict.fromkeys(("integer_literal", "hex_literal", "bin_literal"), "Integer"),
        "long_literal": "Long",
        "real_literal": "Double",
        "character_literal": "Character",
        "string_literal": "String",
        "null_literal": "null",
        "range_expression": "Range",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._casts: list[_Cast] = []  # those that hold here
        self.tested: dict[bytes, list[int]] = {}  # every type that this function has tested or cast each name to
        self._tests: dict[int, tuple[_Cast, bool]] = {}  # by the id of an `is` node; False for `!is`
        self._it = NONE  # the implicit parameter of the innermost lambda

    def text(self, node: Node | None) -> str:
        return super().text(node).strip("`")

    # Written types

    def written(self, node: Node) -> int:
        """Reads the type that is written among a node's children."""
        return self.visit(child(node, *TYPES))

    def on_user_type(self, node: Node) -> int:
        position = NONE
        for each in named(node):
            if each.type == "type_arguments":
                position = self.add(Generic(position, tuple(self.children(each))))
            elif position == NONE:
                position = self.name(each, "type", "type", text=self.text(each))
            else:
                position = self.member(position, each, "type")
        return position

    def on_not_nullable_type(self, node: Node) -> int:
        return self.children(node)[0]

    def on_function_type(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            function = self.anonymous()
            *heading, result = named(node)
            for each in heading:
                if each.type != "function_type_parameters":
                    symbol.bases = (self.visit(each),)
            for each in named(child(node, "function_type_parameters"), "parameter", *TYPES):
                self.parameter("", self.written(each) if each.type == "parameter" else self.visit(each))
            symbol.type = self.visit(result)
        return function

    # Names

    def on_simple_identifier(self, node: Node) -> int:
        name = self.text(node)
        if name == "it" and self._it != NONE:
            return self._with_casts(node, self._it)
        return self._with_casts(node, self.name(node, text=name))

    on_interpolated_identifier = on_simple_identifier

    def on_this_expression(self, node: Node) -> int:
        this, label = self.add(SelfReference(self.inside)), self.text(child(node, "type_identifier"))
        holder = self.inside
        while label and holder != NONE and self.symbols[holder].name != label:
            holder = self.symbols[holder].owner
        if label:
            this = self.add(SelfReference(holder)) if holder != NONE else NONE
        return self._with_casts(node, this)

    def on_super_expression(self, node: Node) -> int:
        written = self.written(node)
        return self.add(InstanceOf(written) if written != NONE else SelfReference(self.inside, "super"))

    def on_navigation_expression(self, node: Node) -> int:
        receiver = self.visit(node.named_children[0])
        return self._with_casts(node, self._suffix(receiver, node.named_children[-1]))

    def _suffix(self, receiver: int, suffix: Node) -> int:
        if suffix.type != "navigation_suffix":
            return self.add(Operation("get", receiver, tuple(self.children(suffix))))
        name = child(suffix, "simple_identifier")
        if name is None and child(suffix, "class"):
            return self.add(Operation("class", receiver))
        position = self.member(receiver, name)
        return self.method_reference(position) if child(suffix, "::") else position

    def on_indexing_expression(self, node: Node) -> int:
        return self._suffix(self.visit(node.named_children[0]), node.named_children[-1])

    def on_callable_reference(self, node: Node) -> int:
        owner, name = child(node, "type_identifier"), child(node, "simple_identifier")
        if owner is None:
            return self.method_reference(self.name(name)) if name else NONE
        receiver = self.name(owner)
        return self.method_reference(self.member(receiver, name)) if name else self.add(Operation("class", receiver))

    # Calls

    def on_call_expression(self, node: Node) -> int:
        function, suffixes = node.named_children[0], named(node.named_children[-1])
        if suffixes[0].type == "value_arguments" and suffixes[0].start_point[0] > function.end_point[0]:
            # The grammar takes a statement that starts with a parenthesis for a call of the one before.
            self.guard(node.parent or node)
            self.visit(function)
            values = [self.visit(each.named_children[-1]) for each in named(suffixes[0], "value_argument")]
            return self.apply(values[0], suffixes[1:]) if suffixes[1:] and values else self.either(values)
        if function.type == "call_expression" and [each.type for each in suffixes] == ["annotated_lambda"]:
            function, suffixes = function.named_children[0], named(function.named_children[-1]) + suffixes
        return self.apply(self.visit(function), suffixes)

    def apply(self, callee: int, suffixes: list[Node]) -> int:
        """Reads a call from what follows the callee: its type arguments, arguments and trailing lambda."""
        arguments, labels, type_arguments, has_spread = [], [], [], False
        for suffix in suffixes:
            if suffix.type == "type_arguments":
                type_arguments = self.children(suffix)
            elif suffix.type == "annotated_lambda":
                arguments.append(self.visit(suffix))
                labels.append(TRAILING)
            for each in named(suffix, "value_argument"):
                parts = named(each)
                label = parts[-2] if parts[1:] and child(each, "=") else None
                self.label(callee, label)
                labels.append(self.text(label))
                arguments.append(self.visit(parts[-1]))
                has_spread = has_spread or parts[-1].type == "spread_expression" or bool(child(each, "*"))
        return self.call(callee, arguments, labels, has_spread=has_spread, type_arguments=type_arguments)

    def on_constructor_invocation(self, node: Node) -> int:
        return self.apply(self.written(node), named(node, "value_arguments"))

    def on_infix_expression(self, node: Node) -> int:
        left, name, right = named(node)
        return self.call(self.member(self.visit(left), name), [self.visit(right)])

    def on_additive_expression(self, node: Node) -> int:
        left, right = self.visit(node.named_children[0]), self.visit(node.named_children[-1])
        operator = child(node, *_OPERATORS)
        return self.add(Operation(_OPERATORS[operator.type], left, (right,))) if operator else NONE

    on_multiplicative_expression = on_additive_expression

    def on_lambda_literal(self, node: Node) -> int:
        outer, parameters = self._it, named(child(node, "lambda_parameters"))
        with self.declaring(node, None, "function"):
            function = self.anonymous()
            for each in parameters:
                written = self.written(each)
                self.bind_names(each, self.parameter("", written), written)
            if not child(node, "->"):
                self._it = self.add(Operation("it", self.add(ParameterOf(self.inside, 0)), (function, outer)))
            elif any(self.text(each).partition(":")[0] == "it" for each in parameters):
                self._it = NONE
            self.returns(self.body(child(node, "statements")))
        self._it = outer
        return function

    def bind_names(self, target: Node, value: int, written: int = NONE) -> None:
        """Defines a variable, or each of those in `(a, b)`."""
        if target.type == "multi_variable_declaration":
            for position, each in enumerate(named(target)):
                self.bind_names(each, self.add(Item(value, position)), self.written(each))
        else:
            name = self.text(child(target, "simple_identifier"))
            self.tested.pop(name.encode(), None)
            self.local(name, written, value)

    # Statements

    def on_statements(self, node: Node) -> int:
        self.scopes.open()
        with self._assuming([]):
            values = self.children(node)
        self.scopes.close()
        return values[-1] if values else NONE

    def on_assignment(self, node: Node) -> None:
        first, *suffixes = named(node.named_children[0]) or [node.named_children[0]]
        target = self.visit(first)
        for each in suffixes:
            target = self._suffix(target, each) if each.type.endswith("suffix") else self.visit(each)
        if target != NONE and isinstance(use := self.expressions[target], Name | Member):
            use.role = "write"
        self.expect(self.visit(node.named_children[-1]), Either((target,)))

    def on_for_statement(self, node: Node) -> None:
        target, iterated, *body = (each for each in named(node) if each.type != "annotation")
        element = self.add(Operation("iterate", self.visit(iterated)))
        self.scopes.open()
        self.bind_names(target, element, self.written(target))
        for each in body:
            self.visit(each)
        self.scopes.close()

    def on_try_expression(self, node: Node) -> int:
        values = self.children(node)
        return values[0] if values else NONE

    def on_catch_block(self, node: Node) -> None:
        self.scopes.open()
        self.bind_names(node, NONE, self.written(node))
        self.visit(child(node, "statements"))
        self.scopes.close()

    def on_jump_expression(self, node: Node) -> int:
        self.children(node)
        return self.literal("null")

    def on_elvis_expression(self, node: Node) -> int:
        return self.choice(self.children(node))

    # Smart casts

    def _with_casts(self, node: Node, value: int) -> int:
        """A cast that holds comes first. One that may hold, by a contract or an early exit, comes last."""
        if not self.tested or node.end_byte - node.start_byte > _LONGEST_CAST_NAME:
            return value
        spelled = self.source[node.start_byte : node.end_byte]
        if spelled not in self.tested or self.source[node.end_byte : node.end_byte + 1] == b"(":
            return value
        types = [type for name, type in self._casts[::-1] if name == spelled][:_MOST_CASTS]
        certain = [self.add(Operation("cast", value, (type,))) for type in types]
        possible = [self.add(InstanceOf(type)) for type in self.tested[spelled][: -_MOST_CASTS - 1 : -1]]
        return self.add(Both((*certain, value, *possible)))

    def _cast(self, subject: Node, written: int) -> _Cast:
        spelled = self.source[subject.start_byte : min(subject.end_byte, subject.start_byte + _LONGEST_CAST_NAME)]
        self.tested.setdefault(spelled, []).append(written)
        if spelled == b"this" and self.inside != NONE:  # from here on, a bare name may mean a member of that type
            self.outline.guards.append(Guard(subject.start_point[0] + 1, self.symbols[self.inside].last_line))
        return spelled, written

    @contextmanager
    def _assuming(self, casts: list[_Cast]) -> Iterator[None]:
        count = len(self._casts)
        self._casts += casts
        yield
        del self._casts[count:]

    def _given(self, casts: list[_Cast], node: Node | None) -> int:
        """Reads code for which some casts hold. A cast of `this` makes it the body of an extension of that type."""
        with self._assuming(casts):
            receivers = tuple(type for name, type in casts if name == b"this")
            if node is None or not receivers:
                return self.visit(node)
            with self.declaring(node, None, "function") as symbol:
                symbol.bases, value = receivers, self.visit(node)
            return value

    def _shown_by(self, condition: Node | None, *, holds: bool, depth: int = 8) -> list[_Cast]:
        """The casts that a condition, already read, shows where it holds or does not."""
        if condition is None or not self._tests or not depth:
            return []
        if test := self._tests.get(condition.id):
            return [test[0]] if test[1] == holds else []
        if condition.type in (
            "parenthesized_expression",
            "conjunction_expression" if holds else "disjunction_expression",
        ):
            return [cast for each in named(condition) for cast in self._shown_by(each, holds=holds, depth=depth - 1)]
        return []

    def on_check_expression(self, node: Node) -> int:
        subject, tested = node.named_children[0], node.named_children[-1]
        self.visit(subject)
        written = self.visit(tested)
        if tested.type in TYPES:
            self._tests[node.id] = (self._cast(subject, written), not child(node, "!is"))
        return self.literal("Boolean")

    def on_as_expression(self, node: Node) -> int:
        self.visit(node.named_children[0])
        written = self.visit(node.named_children[-1])
        self._cast(node.named_children[0], written)
        return self.add(InstanceOf(written))

    def on_conjunction_expression(self, node: Node) -> int:
        left = node.named_children[0]
        self.visit(left)
        self._given(self._shown_by(left, holds=node.type == "conjunction_expression"), node.named_children[-1])
        return self.literal("Boolean")

    on_disjunction_expression = on_conjunction_expression

    def on_if_expression(self, node: Node) -> int:
        condition, values = node.child_by_field_name("condition"), []
        self.visit(condition)
        for branch, holds in (("consequence", True), ("alternative", False)):
            values.append(self._given(self._shown_by(condition, holds=holds), node.child_by_field_name(branch)))
        if values[0] == self.literal("null") and not node.child_by_field_name("alternative"):  # it returns or throws
            self._casts += self._shown_by(condition, holds=False)
        return self.choice(values)

    def on_when_expression(self, node: Node) -> int:
        self.scopes.open()
        parts, values = named(child(node, "when_subject")), []
        value = self.visit(parts[-1]) if parts else NONE
        if parts and parts[0].type == "variable_declaration":
            self.bind_names(parts[0], value, self.written(parts[0]))
        for entry in named(node, "when_entry"):
            casts, conditions = [], named(entry, "when_condition")
            for condition in conditions:
                if (test := child(condition, "type_test")) and parts:
                    cast = self._cast(parts[0], self.written(test))
                    casts += [] if child(test, "!is") else [cast]
                    self.count_branch()
                else:
                    self.visit(condition)
                    casts += self._shown_by(condition.named_child(0), holds=True)
            self.visit(child(entry, "guard_condition"))
            values.append(self._given([] if conditions[1:] else casts, child(entry, "control_structure_body")))
        self.scopes.close()
        return self.choice(values)
