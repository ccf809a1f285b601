"""The part of outlining Swift that reads expressions.

The grammar gets precedence wrong: it reads `a + b.c(1)` as a call of `a + b.c`. So an expression is first laid out as
operands and operators in the order of the source, and then put together as Swift does.
"""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Expected,
    Generic,
    InstanceOf,
    Item,
    Member,
    Name,
    Operation,
    ParameterOf,
    SelfReference,
    TypeOf,
    Variable,
)
from brownfield.languages.outlines.records import Parameter
from brownfield.languages.parsing import child_of_type
from brownfield.languages.swift import outline_marks as marks
from brownfield.languages.swift.outline_types import TypeReader, after, before, split, tokens

_SUFFIXED = frozenset({"call_expression", "navigation_expression", "postfix_expression"})
_PREFIXED = frozenset({"try_expression", "await_expression", "consume_expression"})
_CASTS = frozenset({"as_expression", "check_expression"})
_BINARY = frozenset(
    f"{kind}_expression"
    for kind in """additive multiplicative comparison equality conjunction disjunction nil_coalescing range infix
    ternary""".split()  # noqa: SIM905
) | {"bitwise_operation"}
_COMPARISONS = frozenset({"==", "!=", "===", "!==", "<", ">", "<=", ">=", "~="})
_CAST = 5
_PRECEDENCE = {"?": 0, "||": 1, "&&": 2, **dict.fromkeys(_COMPARISONS, 3), "??": 4, "...": 6, "..<": 6, "+": 7, "-": 7}
_TIGHTEST = 8
# Of a longer literal, the first elements say enough about its type.
_MOST_ELEMENTS = 8


class _Operator(NamedTuple):
    sign: str
    node: Node
    middle: int = NONE  # what stands between `?` and `:`

    @property
    def precedence(self) -> int:
        return _PRECEDENCE.get(self.sign, _TIGHTEST)


class ExpressionReader(TypeReader):
    """Reads Swift's expressions."""

    IGNORED = frozenset(
        {"comment", "multiline_comment", "directive", "import_declaration", "value_argument_label", "diagnostic"}
        | {"availability_condition", "operator_declaration", "precedence_group_declaration", "macro_definition"}
    )
    WRAPPERS = frozenset({"directly_assignable_expression", "interpolated_expression"})
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("line_string_literal", "multi_line_string_literal", "raw_string_literal"), "String"),
        **dict.fromkeys(("integer_literal", "hex_literal", "oct_literal", "bin_literal"), "Int"),
        "real_literal": "Double",
        "boolean_literal": "Bool",
        "nil_literal": "null",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.closures: list[int] = []  # the open closures, whose parameters `$0` and `$1` are
        self._specialised = NONE  # the `Box<Item>` to which the next `.name` belongs

    # Names

    def on_simple_identifier(self, node: Node) -> int:
        word = self.spelled(node)
        if word in ("defer", "fallthrough"):  # the grammar takes these for names
            return NONE
        if word == "Self":
            return self.add(SelfReference(self.inside, "type"))
        if word[:1] == "$" and word[1:].isdecimal() and len(word) < 4 and self.closures:
            return self.numbered_parameter(int(word[1:]))
        return self.name(node, text=word.lstrip("$"))  # `$name` is the wrapper around `name`

    def numbered_parameter(self, number: int) -> int:
        """The value of `$0`, `$1` and so on. The closure has at least that many parameters."""
        closure = self.symbols[self.closures[-1]]
        closure.parameters += (Parameter(""),) * (number + 1 - len(closure.parameters))
        return self.add(ParameterOf(self.closures[-1], number))

    def on_self_expression(self, node: Node) -> int:
        return self.add(SelfReference(self.inside))

    def on_super_expression(self, node: Node) -> int:
        return self.add(SelfReference(self.inside, "super"))

    def implicit_member(self, name: Node) -> tuple[int, int]:
        """Reads `.name`, a member of the expected type. Gives it and its `Expected`."""
        expected = self.add(Expected())
        return self.member(self.add(TypeOf(expected)), name, text=self.spelled(name)), expected

    # Operators

    def expression(self, node: Node) -> int:
        """Reads any expression that has operators or suffixes."""
        operands: list[int] = []
        operators: list[_Operator] = []
        # What is still to be read, last first: an operator, or a node with the suffixes that belong to its right end.
        pending: list[_Operator | tuple[Node, list[Node]]] = [(node, [])]
        while pending:
            entry = pending.pop()
            if isinstance(entry, _Operator) and self._closes_type_argument(entry, operators) and len(operands) > 1:
                operators.pop()
                argument = operands.pop()
                self._specialised = self.add(Generic(operands.pop(), (argument,)))
                continue
            if isinstance(entry, _Operator):
                self._apply(entry, operands, operators)
                continue
            base, suffixes = _base_and_suffixes(*entry)
            inner = tokens(base) if base.type in _BINARY or base.type in _CASTS or base.type in _PREFIXED else []
            if base.type in _BINARY and len(inner) > 2:
                pending += [(inner[-1], suffixes), _Operator(self.text(inner[1]), inner[1]), (inner[0], [])]
            elif base.type in _CASTS:
                pending += [_Operator("as", base), (inner[0], [])]
                pending[-2:-2] = [(each, []) for each in suffixes if each.type == "call_suffix"]
            elif inner:
                pending.append((inner[-1], suffixes))
            elif base.type == "prefix_expression" and base.children[0].type != ".":
                pending.append((base.children[-1], suffixes))
            elif base.type == "call_suffix":
                self.visit(base)
            else:
                operands.append(self._operand(base, suffixes))
        self._reduce(operands, operators, -1)
        return operands[-1] if operands else NONE

    on_call_expression = on_navigation_expression = on_postfix_expression = on_prefix_expression = expression
    on_try_expression = on_await_expression = on_consume_expression = expression
    on_as_expression = on_check_expression = on_ternary_expression = on_bitwise_operation = expression
    on_additive_expression = on_multiplicative_expression = on_comparison_expression = expression
    on_equality_expression = on_conjunction_expression = on_disjunction_expression = expression
    on_nil_coalescing_expression = on_range_expression = on_infix_expression = expression

    def _closes_type_argument(self, operator: _Operator, operators: list[_Operator]) -> bool:
        """The grammar reads `Box<Item>.empty` as two comparisons."""
        is_opened = (
            bool(operators) and operators[-1].sign == "<" and self.source[operators[-1].node.end_byte] != ord(" ")
        )
        return is_opened and self.source.startswith(b">.", operator.node.start_byte) and operator.sign == ">"

    def _apply(self, operator: _Operator, operands: list[int], operators: list[_Operator]) -> None:
        if operator.sign == "as":
            self._reduce(operands, operators, _CAST)
            written = self.written(tokens(operator.node)[1:])
            self.expect(operands[-1], InstanceOf(written))
            is_check = operator.node.type == "check_expression"
            operands[-1] = self.literal("Bool") if is_check else self.add(InstanceOf(written))
            return
        is_right_associative = operator.sign in ("?", "??")
        self._reduce(operands, operators, operator.precedence - (not is_right_associative))
        if operator.sign == "?" and (whole := operator.node.parent):
            operator = operator._replace(middle=self.field(whole, "if_true"))
        operators.append(operator)

    def _reduce(self, operands: list[int], operators: list[_Operator], looser: int) -> None:
        while operators and operators[-1].precedence > looser and len(operands) > 1:
            right = operands.pop()
            operands[-1] = self._operation(operands[-1], operators.pop(), right)

    def _operation(self, left: int, operator: _Operator, right: int) -> int:
        sign = operator.sign
        if sign in ("?", "??", "&&", "||"):
            self.count_branch()
            if sign == "??":
                return self.common([self.add(Operation(marks.UNWRAP, left)), right])
            return self.common([operator.middle, right]) if sign == "?" else self.literal("Bool")
        typed, other = (right, left) if self.awaits_context(left) else (left, right)
        used = self.member(typed, operator.node)
        if not self.awaits_context(typed):
            self.expect(other, Variable(value=typed))
        elif sign not in _COMPARISONS:
            return self.either([left, right])
        if sign in ("...", "..<"):
            return self.collection("Range" if sign == "..<" else "ClosedRange", typed)
        return self.literal("Bool") if sign in _COMPARISONS else self.add(Operation(sign, typed, (used, other)))

    def on_open_end_range_expression(self, node: Node) -> int:
        return self.collection("Range", self.either(self.children(node)))

    on_open_start_range_expression = on_open_end_range_expression

    def on_assignment(self, node: Node) -> None:
        target, inner = self.field(node, "target"), tokens(node)
        if target != NONE and isinstance(use := self.expressions[target], Name | Member):
            use.role = "write"
        self.expect(self.visit(inner[-1]), Variable(value=target))

    # Suffixes

    def _operand(self, base: Node, suffixes: list[Node]) -> int:
        if base.type == "key_path_expression":
            return self._key_path(base, suffixes)
        if base.type != "prefix_expression":
            is_type = bool(suffixes) and base.type in ("array_literal", "dictionary_literal")
            value = self._literal_as_type(base) if is_type and _is_call(suffixes[0]) else self.visit(base)
            return self._with_suffixes(value, suffixes)
        base, suffixes = _base_and_suffixes(base.children[-1], suffixes)
        if not self.spelled(base)[:80].isidentifier():  # it may be a keyword, as in `.if` or `.self`
            return self._with_suffixes(self.visit(base), suffixes)
        if self._specialised != NONE:
            owner, self._specialised = self._specialised, NONE
            return self._with_suffixes(self._navigate(owner, base), suffixes)
        member, expected = self.implicit_member(base)
        return self.await_context(self._with_suffixes(member, suffixes), expected)

    def _with_suffixes(self, value: int, suffixes: list[Node]) -> int:
        at = 0
        while at < len(suffixes):
            suffix, at = suffixes[at], at + 1
            if suffix.type == "navigation_suffix":
                value = self._navigate(value, suffix.children[-1])
            elif suffix.type == "call_suffix":
                parts = tokens(suffix)
                if at < len(suffixes) and suffixes[at].type == "call_suffix" and not _is_call(suffixes[at], "(["):
                    parts, at = parts + tokens(suffixes[at]), at + 1  # the closures that trail it
                value = self.call_with(value, parts)
            elif suffix.type in ("?", "bang"):
                value = self.add(Operation(marks.UNWRAP, value))
        return value

    def _navigate(self, value: int, name: Node) -> int:
        word = self.spelled(name)
        if word.isdecimal():
            return self.add(Item(value, int(word[:4])))
        return value if word == "self" else self.member(value, name, text=word.lstrip("$"))

    def call_with(self, callee: int, parts: list[Node]) -> int:
        """Reads a call or a subscript, from its bracketed arguments and trailing closures."""
        labels: list[Node | None] = []
        values: list[int] = []
        label, first_trailing = None, -1
        for part in parts:
            if part.type == "value_arguments":
                if part.children[0].type == "[":
                    callee = self.member(callee, part, text=marks.SUBSCRIPT)
                for each in part.named_children:
                    if each.child_by_field_name("reference_specifier"):  # `name(label:)` only names a function
                        return callee
                    if each.type == "value_argument":
                        labels.append(child_of_type(each, "value_argument_label"))
                        values.append(self.visit(each.children[-1]))
            elif part.type == "simple_identifier":
                label = part
            elif part.type == "lambda_literal":
                first_trailing = len(labels) if label is None else first_trailing
                labels.append(label)
                values.append(self.visit(part))
        words = [marks.TRAILING if at == first_trailing else self.spelled(each) for at, each in enumerate(labels)]
        call = self.call(callee, values, words)
        if self._may_be_type(callee):  # the labels of a memberwise initialiser name properties
            for each in filter(None, labels):
                self.member(call, each, "key", text=self.spelled(each))
        return call

    def _may_be_type(self, callee: int) -> bool:
        called = self.expressions[callee] if callee != NONE else None
        return not isinstance(called, Name | Member) or called.name == "init" or called.name.lstrip("_")[:1].isupper()

    def on_constructor_expression(self, node: Node) -> int:
        written = self.visit(node.children[0])
        return self.call_with(self.member(written, node.children[0], text="init"), tokens(node.children[-1]))

    def on_macro_invocation(self, node: Node) -> int:
        name, suffix = child_of_type(node, "simple_identifier"), child_of_type(node, "call_suffix")
        return self.call_with(self.name(name, text=f"#{self.text(name)}") if name else NONE, tokens(suffix))

    def _key_path(self, base: Node, suffixes: list[Node]) -> int:
        """`\\.a.b` is read as `{ $0.a.b }`."""
        root = self.type_path([each for each in base.named_children if each.type.startswith("type_")])
        with self.declaring(base, None, "function"):
            function = self.anonymous()
            self.returns(self._with_suffixes(self.parameter("", root), suffixes))
        return function

    # Literals

    def on_tuple_expression(self, node: Node) -> int:
        items = []
        for each in split(tokens(node)[1:-1]):
            items.append((self.spelled(each[0]) if after(each, ":") else "", self.visit(each[-1])))
        if len(items) == 1:
            return items[0][1]
        expected = self.add(Expected())
        for position, (_, value) in enumerate(items):
            self.expect(value, Item(expected, position))
        return self.await_context(self.row(node, items), expected)

    def on_array_literal(self, node: Node) -> int:
        elements, expected = [self.visit(each[-1]) for each in split(tokens(node)[1:-1])], self.add(Expected())
        typed = [each for each in elements[:_MOST_ELEMENTS] if not self.awaits_context(each)]
        for each in elements:
            self.expect(each, Variable(value=typed[0]) if typed else Operation(marks.ELEMENT, expected))
        return self.await_context(self.collection("Array", typed[0]) if typed else expected, expected)

    def on_dictionary_literal(self, node: Node) -> int:
        expected, first = self.add(Expected()), None
        pair = self.add(Operation(marks.ITERATE, expected))
        for entry in split(tokens(node)[1:-1]):
            if (keys := before(entry, ":")) and after(entry, ":"):
                key, value = self.visit(keys[0]), self.visit(entry[-1])
                if first is None and not self.awaits_context(key) and not self.awaits_context(value):
                    first = (key, value)
                self.expect(key, Item(pair, 0))
                self.expect(value, Item(pair, 1))
        return self.await_context(self.collection("Dictionary", *first) if first else expected, expected)

    def _literal_as_type(self, node: Node) -> int:
        """Reads the `[Item]` of `[Item]()`."""
        arguments = [self.visit(each) for each in node.named_children if not each.is_extra]
        return self.standard("Array" if node.type == "array_literal" else "Dictionary", *arguments)


def _base_and_suffixes(node: Node, suffixes: list[Node]) -> tuple[Node, list[Node]]:
    """What stands first in `a.b(c)?.d`, and each thing that follows it."""
    backwards = suffixes[::-1]
    while node.type in _SUFFIXED and node.child_count > 1:
        node, *following = node.children
        backwards += reversed(following)
    return node, [each for each in reversed(backwards) if not each.is_extra]


def _is_call(suffix: Node, brackets: str = "(") -> bool:
    return (
        suffix.type == "call_suffix"
        and suffix.children[0].child_count > 0
        and suffix.children[0].children[0].type in brackets
    )
