"""The part of outlining Python that reads expressions and annotations."""

from collections.abc import Mapping
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Either,
    InstanceOf,
    Item,
    Member,
    Name,
    Operation,
    SelfReference,
    Tuple,
    TypeOf,
    TypeParameter,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.parsing import parse
from brownfield.languages.python.outline_guards import GUARDING_CALLS, attribute_named, guard_call

_COLLECTIONS = {"list_comprehension": "list", "set_comprehension": "set", "generator_expression": "generator"}
# Of a longer literal, the first elements say enough about its type.
_MOST_ELEMENTS = 8


def last_name(reader: Reader, node: Node) -> str:
    """`cache` for each of `cache`, `functools.cache` and `functools.cache(10)`."""
    return reader.text(node.child_by_field_name("function") or node).rpartition(".")[2]


class ExpressionReader(Reader):
    """Reads Python's expressions. A written type is an expression too, but a string in it is a type's name."""

    BRANCHES = frozenset(
        {"if_statement", "elif_clause", "for_statement", "while_statement", "except_clause"}
        | {"conditional_expression", "boolean_operator", "if_clause"}
    )
    IGNORED = frozenset({"comment", "string_start", "string_content", "string_end", "future_import_statement"})
    WRAPPERS = frozenset({"parenthesized_expression", "type", "expression_statement"})
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("true", "false", "not_operator", "comparison_operator"), "bool"),
        "concatenated_string": "str",
        "integer": "int",
        "float": "float",
        "none": "None",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.yielded: list[int] = []
        self._in_annotation = False
        self._instance_checks: dict[int, tuple[str, int]] = {}  # by the id of a call's node: the name and the type

    # Written types

    def annotation(self, node: Node | None) -> int:
        """Reads a written type."""
        outer, self._in_annotation = self._in_annotation, True
        position = self.visit(node)
        self._in_annotation = outer
        return position

    def class_or_classes(self, node: Node) -> int:
        """Reads the type that `isinstance` or `except` takes, which may be a tuple of types."""
        return self.either(self.children(node)) if node.type == "tuple" else self.visit(node)

    def on_identifier(self, node: Node) -> int:
        """The use of a name. In an annotation, `Self` is the enclosing class."""
        if self._in_annotation and self.text(node) == "Self":
            return self.add(SelfReference(self.inside))
        return self.name(node)

    def on_string(self, node: Node) -> int:
        """A string, or in an annotation the type that it spells. An f-string's expressions are read too."""
        if self._in_annotation and node.named_child_count == 3:
            return self._quoted_annotation(node.named_children[1])
        if node.named_child_count > 2 and b"f" in self.source[node.start_byte : node.start_byte + 2].lower():
            self.children(node)
        return self.literal("str")

    def _quoted_annotation(self, content: Node) -> int:
        file_source, start = self.source, len(self.expressions)
        self.source = file_source[content.start_byte : content.end_byte].strip()
        root = parse("python", self.source)
        try:
            position = self.visit(root.named_children[0]) if root.named_child_count and not root.has_error else NONE
        finally:
            self.source = file_source
        for expression in self.expressions[start:]:
            if isinstance(expression, Name | Member):
                expression.line += content.start_point[0]
        return position

    def on_subscript(self, node: Node) -> int:
        """Reads `a[b]`: an item, a slice or a generic type, with the special forms of `typing`."""
        subject, *indices = (child for child in node.named_children if not child.is_extra)
        if node.type == "generic_type":
            indices = [child for child in indices[0].named_children if not child.is_extra]
        base, word = self.visit(subject), self.text(subject).rpartition(".")[2] if subject.child_count < 4 else ""
        if word == "Callable" and len(indices) == 2:
            return self._function_type(node, *indices)
        if word in ("Literal", "Annotated"):
            kept = self.visit(indices.pop(0)) if word == "Annotated" and indices else NONE
            outer, self._in_annotation = self._in_annotation, False
            values = [self.visit(each) for each in indices]
            self._in_annotation = outer
            return kept if word == "Annotated" else self.add(TypeOf(self.either(values)))
        arguments = tuple(self.visit(each) for each in indices)
        if word in ("tuple", "Tuple") and indices:
            is_open = self.text(indices[-1]) == "..."
            return self.standard("list", arguments[0]) if is_open else self.add(Tuple(arguments))
        return base if indices and indices[0].type == "slice" else self.add(Operation("__getitem__", base, arguments))

    on_generic_type = on_subscript

    def _function_type(self, node: Node, parameters: Node, result: Node) -> int:
        listed = parameters.named_children[0] if parameters.type == "type" else parameters
        with self.declaring(node, None, "function") as symbol:
            function = self.anonymous()
            if listed.type == "list":
                for each in listed.named_children:
                    self.parameter("", self.annotation(each))
            else:
                self.parameter("", self.visit(listed), "rest")
            symbol.type = self.annotation(result)
        return function

    def on_union_type(self, node: Node) -> int:
        """Reads `A | B` in an annotation."""
        return self.add(Either(tuple(self.children(node))))

    def on_binary_operator(self, node: Node) -> int:
        """An operation on two values. `|` is read as a union, which it is between types."""
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = self.text(node.child_by_field_name("operator"))
        return self.add(Either((left, right)) if operator == "|" else Operation(operator, left, (right,)))

    # Names and calls

    def on_attribute(self, node: Node) -> int:
        """The use of a member. `__class__` is the receiver's type."""
        name = node.named_children[-1]
        receiver, spelled = self.visit(node.named_children[0]), self.text(name)
        if spelled == "__class__":
            return self.add(TypeOf(receiver))
        if spelled == "Self" and self._in_annotation:
            return self.add(SelfReference(self.inside))
        return self.member(receiver, name, text=spelled)

    on_member_type = on_attribute

    def on_dotted_name(self, node: Node) -> int:
        """Reads `a.b.c` as a name and its members."""
        first, *others = node.named_children
        position = self.name(first)
        for each in others:
            position = self.member(position, each)
        return position

    def on_keyword_argument(self, node: Node) -> int:
        """Reads only the value, since the keyword is no use of a name."""
        return self.field(node, "value")

    def on_call(self, node: Node) -> int:
        """A call with its arguments and their keywords. Calls such as `super()` and `cast()` give types instead."""
        function, listed = node.named_children[0], node.named_children[-1]
        given = [listed] if listed.type != "argument_list" else [e for e in listed.named_children if not e.is_extra]
        callee = self.visit(function)
        called = self.expressions[callee] if callee != NONE else None
        outer, self._in_annotation = self._in_annotation, False
        result = self._special_call(node, called.name, given) if isinstance(called, Name | Member) else None
        if result is None:
            counted = [each for each in given if not each.type.endswith("splat")]
            for each in given if len(counted) < len(given) else ():
                if each.type.endswith("splat"):
                    self.visit(each)
            labels = [self.text(e.named_children[0]) if e.type == "keyword_argument" else "" for e in counted]
            result = self.call(callee, [self.visit(e) for e in counted], labels, has_spread=len(counted) < len(given))
        self._in_annotation = outer
        return result

    def _special_call(self, node: Node, name: str, given: list[Node]) -> int | None:
        """Reads a call that is about types. None if it is an ordinary one."""
        is_bare = node.named_children[0].type == "identifier"
        if name in GUARDING_CALLS:
            guard_call(self, node, name, given)
        if name in ("setattr", "__setattr__") and (assigned := attribute_named(self, given)):
            self.add(Member(assigned, 0, self.inside, NONE, "write"))
        if name == "super" and is_bare:
            self.children(node.named_children[-1])
            return self.add(SelfReference(self.inside, "super"))
        if name == "type" and is_bare and len(given) == 1:
            return self.add(TypeOf(self.visit(given[0])))
        if name == "isinstance" and is_bare and len(given) == 2:
            self.visit(given[0])
            checked = self.class_or_classes(given[1])
            if given[0].type == "identifier":
                self._instance_checks[node.id] = (self.text(given[0]), checked)
            return self.literal("bool")
        if (
            name == "cast"
            and len(given) == 2
            and self.text(node.named_children[0]) in ("cast", "t.cast", "typing.cast")
        ):
            self.visit(given[1])
            return self.add(InstanceOf(self.annotation(given[0])))
        if name == "TypeVar" and given:
            written = {self.text(each.child_by_field_name("name")): self.annotation(each) for each in given[1:]}
            return self.add(TypeParameter("", written.get("bound", NONE), written.get("default", NONE)))
        return None

    def narrow(self, condition: Node | None, *, holds: bool) -> None:
        """Gives locals the types that a condition, already read, shows them to have where it holds or does not."""
        if condition is None or not self._instance_checks:
            return
        if condition.type == "call" and holds and (check := self._instance_checks.get(condition.id)):
            self.local(check[0], check[1])
        elif condition.type in ("not_operator", "parenthesized_expression"):
            self.narrow(condition.named_children[-1], holds=holds != (condition.type == "not_operator"))
        elif condition.type == "boolean_operator" and (condition.children[1].type == "and") == holds:
            self.narrow(condition.named_children[0], holds=holds)
            self.narrow(condition.named_children[-1], holds=holds)

    def _given(self, condition: Node, node: Node, *, holds: bool) -> int:
        self.scopes.open()
        self.narrow(condition, holds=holds)
        position = self.visit(node)
        self.scopes.close()
        return position

    def on_boolean_operator(self, node: Node) -> int:
        """Reads `and` and `or`, whose left side narrows types on the right."""
        left, is_and = node.named_children[0], self.text(node.child_by_field_name("operator")) == "and"
        first = self.visit(left)
        second = self._given(left, node.named_children[-1], holds=is_and)
        return second if is_and else self.either([first, second])

    def on_conditional_expression(self, node: Node) -> int:
        """Either value of `a if condition else b`, each narrowed by the condition."""
        parts = [child for child in node.named_children if not child.is_extra]
        first, condition, second = parts[0], parts[len(parts) // 2], parts[-1]
        self.visit(condition)
        return self.either([self._given(condition, first, holds=True), self._given(condition, second, holds=False)])

    def on_await(self, node: Node) -> int:
        """What awaiting a value gives."""
        return self.add(Operation("await", self.either(self.children(node))))

    def on_yield(self, node: Node) -> int:
        """Notes what the function yields. `yield from` yields the elements of its value."""
        value = self.either(self.children(node))
        self.yielded.append(self.add(Operation("iterate", value)) if node.child_count > 2 else value)
        return self.add(Operation("yield", value))

    # Collections

    def on_tuple(self, node: Node) -> int:
        """A tuple, which keeps the value at each position."""
        return self.add(Tuple(tuple(self.children(node))))

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> int:
        """A list or set, whose element type comes from its first few elements."""
        return self.add(Operation(node.type, self.either(self.children(node)[:_MOST_ELEMENTS])))

    on_set = on_list

    def on_list_splat(self, node: Node) -> int:
        """The elements that `*value` spreads."""
        return self.add(Operation("iterate", self.either(self.children(node))))

    def on_pair(self, node: Node) -> int:
        """A dictionary's key and value, as a tuple."""
        return self.add(Tuple((self.field(node, "key"), self.field(node, "value"))))

    def on_dictionary(self, node: Node) -> int:
        """A dictionary, whose key and value types come from its first few pairs."""
        return self.add(Operation("dict", self.either(self.children(node)[:_MOST_ELEMENTS])))

    def on_list_comprehension(self, node: Node) -> int:
        """Reads a comprehension or generator expression, whose loop variables have a scope of their own."""
        body, *clauses = (child for child in node.named_children if not child.is_extra)
        self.scopes.open()
        for clause in clauses:
            if clause.type == "for_in_clause":
                self.count_branch()
                self._loop_variables(
                    clause.named_children[0], self.add(Operation("iterate", self.field(clause, "right")))
                )
            else:
                self.visit(clause)
                self.narrow(clause.named_children[0] if clause.named_children else None, holds=True)
        element = self.visit(body)
        self.scopes.close()
        return self.add(Operation(_COLLECTIONS.get(node.type, "dict"), element))

    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension

    def _loop_variables(self, target: Node, value: int) -> None:
        if target.type == "identifier":
            self.local(self.text(target), value=value)
        for position, each in enumerate(target.named_children):
            self._loop_variables(each, self.add(Item(value, position)))
