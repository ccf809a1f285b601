"""The part of outlining Ruby that reads expressions, calls and blocks."""

import re
from collections.abc import Mapping
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Call,
    Imported,
    InstanceOf,
    Item,
    Name,
    Operation,
    Role,
    SelfReference,
    Tuple,
    TypeOf,
    Variable,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.ruby.values import arguments_of
from brownfield.patterns import regex

_LOGICAL = frozenset({"&&", "||", "and", "or"})
_SENDERS = frozenset({"send", "__send__", "public_send", "try", "try!", "method", "instance_method"})
_ASSERTIONS = frozenset({"must_be", "wont_be"})
_EXAMPLE_WORDS = frozenset({"describe", "let", "let!", "subject"})
_PROBES = frozenset({"respond_to?", "method_defined?", "try", "stub", "receive", "define_singleton_method"})
_EXPECTING = frozenset({"assert_raises", "assert_raise", "must_raise", "to"})
_MISUSE_ERROR = regex(r"\b(?:NoMethod|Name|Argument)Error\b")
# The blocks of these methods run with another `self`.
_REBINDING = regex(r"(?:instance|class|module)_(?:eval|exec)|define_\w*method|new|draw|configure")
_ITERATORS = frozenset(
    {"each", "map", "flat_map", "filter_map", "select", "reject", "find", "detect", "sum", "count", "each_with_index"}
    | {"each_with_object", "sort_by", "group_by", "min_by", "max_by", "any?", "all?", "none?"}
)
_SPREADS = frozenset({"splat_argument", "hash_splat_argument", "forward_argument"})
# Of a longer array, the first elements say enough about its type.
_MOST_ELEMENTS = 8


class ExpressionReader(Reader):
    """Reads Ruby's expressions. A name that is no local is a call on `self`, and `x=` is a write of `x`."""

    BRANCHES = frozenset(
        {"if", "unless", "elsif", "while", "until", "for", "when", "in_clause", "rescue", "conditional"}
        | {"if_modifier", "unless_modifier", "while_modifier", "until_modifier", "rescue_modifier"}
    )
    IGNORED = frozenset({"comment", "uninterpreted", "undef"})
    WRAPPERS = frozenset({"in", "pattern", "superclass"})
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("string", "chained_string", "heredoc_beginning", "simple_symbol"), "String"),
        **dict.fromkeys(("integer", "float", "true", "false", "regex", "range"), "Object"),
        **dict.fromkeys(("string_array", "symbol_array"), "Array"),
        "nil": "nil",
    }

    def __init__(self, source: bytes, root: Node) -> None:
        super().__init__(source)
        self.root = root
        self.scope = ""  # the open classes and modules, as the resolver writes them
        self.own = NONE  # what `self` is; NONE at the top of a file, and where it cannot be told
        self.method = ""  # the name of the open method
        self.locals: set[str] = set()

    def assign(self, target: Node, value: int) -> None:
        """Reads what stands left of an assignment, or names a block's parameter."""
        if target.type == "identifier":
            if (name := self.text(target)) not in self.locals:
                self.locals.add(name)
                self.scopes.declare_variable(name, in_function=True)
            self.scopes.assign(name, value)
        elif target.type == "call":
            self.member(self.field(target, "receiver"), target.child_by_field_name("method"), "write")
        elif target.type.endswith(("left_assignment_list", "destructured_left_assignment", "destructured_parameter")):
            for position, each in enumerate(target.named_children):
                self.assign(each, self.add(Item(value, position)))
        elif target.type in ("rest_assignment", "exception_variable"):
            for each in target.named_children:
                self.assign(each, value if target.type == "exception_variable" else NONE)
        elif target.type == "element_reference":
            receiver, *_ = self.children(target)
            self.mention(receiver, target, "[]=")
        else:
            self.visit(target)

    def mention(self, receiver: int, node: Node, name: str) -> int:
        """A call of a method whose arguments cannot be counted, as where a symbol names it."""
        return self.call(self.member(receiver, node, text=name), has_spread=True)

    def symbol_name(self, node: Node | None) -> str:
        """The name that a symbol or plain string spells, or "" for anything else."""
        if node is not None and node.type == "string" and node.named_child_count == 1:
            node = node.named_children[0]
        is_fixed = node is not None and node.type in ("simple_symbol", "string_content", "hash_key_symbol")
        return self.text(node).removeprefix(":") if is_fixed else ""

    # Names

    def on_self(self, node: Node) -> int:
        return self.own

    def on_identifier(self, node: Node) -> int:
        return self.name(node) if self.text(node) in self.locals else self.call(self._on_self(node))

    def _on_self(self, name: Node) -> int:
        if self.text(name) == "new":  # `self` may be a subclass with another constructor
            self.guard(name, "new")
        return self.name(name) if self.own == NONE else self.member(self.own, name)

    def on_instance_variable(self, node: Node) -> int:
        return NONE if self.own == NONE else self.member(self.own, node)

    on_class_variable = on_instance_variable

    def on_constant(self, node: Node, role: Role = "value") -> int:
        name, holder = node.child_by_field_name("name") or node, node.child_by_field_name("scope")
        receiver = self.visit(holder)
        outer = self.expressions[receiver] if receiver != NONE else None
        if holder and not (isinstance(outer, Name) and holder.type in ("constant", "scope_resolution")):
            return self.member(receiver, name)
        path = "".join(self.text(node).split()).replace("::", ".")
        target = self.add(Imported(path, self.text(name), self.scope))
        return self.add(Name(self.text(name), name.start_point[0] + 1, self.inside, role, target))

    on_scope_resolution = on_constant

    def on_super(self, node: Node) -> int:
        return self.call(self._super(node), has_spread=True)

    def _super(self, node: Node) -> int:
        own = self.expressions[self.own] if self.own != NONE else None
        if not self.method or not isinstance(own, SelfReference) or own.form != "instance":
            return NONE
        return self.member(self.add(SelfReference(self.inside, "super")), node, text=self.method)

    # Calls

    def on_call(self, node: Node) -> int:
        method, receiver_node = node.child_by_field_name("method"), node.child_by_field_name("receiver")
        name, arguments = self.text(method), arguments_of(node)
        receiver = self.visit(receiver_node) if receiver_node else self.own
        if name == "class" and not arguments:
            self.guard(node, "new")
            return self.add(TypeOf(receiver))
        named = self.symbol_name(arguments[0]) if arguments else ""
        if named and name in _PROBES:
            self.guard(self.root, named)
        if name in _EXPECTING and _MISUSE_ERROR.search(self.text(node.child_by_field_name("arguments"))):
            self.guard(node)
        if method is None:
            callee = self.member(receiver, node.children[1], text="call")
        elif method.type == "super":
            callee = self._super(method)
        else:
            callee = self.member(receiver, method) if receiver_node else self._on_self(method)
        element = self.add(Operation("iterate", receiver)) if name in _ITERATORS else NONE
        result = self._call(callee, arguments, element)
        if named and name in _SENDERS:
            sent = self.mention(NONE if name == "instance_method" else receiver, arguments[0], named)
            result = NONE if name.endswith("method") else sent
        elif named and name in _ASSERTIONS:
            self.mention(receiver, arguments[0], named)
        if block := node.child_by_field_name("block"):
            given = receiver if name in ("tap", "then") else element
            own = NONE if _REBINDING.fullmatch(name) else self._self_in_block(block)
            if self.own == NONE and name in _EXAMPLE_WORDS:
                self._example(name, named, result, block)
            else:
                self.block(block, own, given)
        return self.literal("nil") if name == "raise" else result

    def _example(self, word: str, named: str, call: int, block: Node) -> None:
        """RSpec's `describe` and `let` define names for all of the group that they open, or stand in."""
        if word != "describe":
            value = self.add(Variable(NONE, self.block(block, NONE)))
            self.scopes.define(named or "subject", value, hoisted=True)
            return
        self.scopes.open()
        described = self.expressions[call]
        for first in described.arguments[:1] if isinstance(described, Call) else ():
            if first != NONE and isinstance(self.expressions[first], Name):
                self.local("described_class", value=first)
        self.block(block, NONE)
        self.scopes.close()

    def _call(self, callee: int, arguments: list[Node], element: int = NONE) -> int:
        values, labels, has_spread = [], [], False
        for each in arguments:
            if each.type == "block_argument" and (name := self.symbol_name(next(iter(each.named_children), None))):
                self.mention(element, each, name)
                continue
            value = self.visit(each)
            key = each.child_by_field_name("key") if each.type == "pair" else None
            label = self.symbol_name(key) if key and (key.type != "string" or each.children[1].type == ":") else ""
            if each.type in _SPREADS or (key and not label):
                has_spread = True
            elif each.type not in ("block_argument", "heredoc_body"):
                values.append(value)
                labels.append(label)
        return self.call(callee, values, labels, has_spread=has_spread)

    def on_pair(self, node: Node) -> int:
        key, value = node.named_children[0], node.child_by_field_name("value")
        self.visit(key)
        return self.visit(value) if value else self.on_identifier(key)

    def on_element_reference(self, node: Node) -> int:
        receiver, *arguments = (each for each in node.named_children if not each.is_extra)
        return self._call(self.member(self.visit(receiver), node, text="[]"), arguments)

    def on_binary(self, node: Node) -> int:
        operator, left = node.child_by_field_name("operator"), self.field(node, "left")
        if self.text(operator) not in _LOGICAL:
            return self.call(self.member(left, operator), [self.field(node, "right")])
        self.count_branch()
        right = self._branch(node.child_by_field_name("right"))
        return right if self.text(operator) in ("&&", "and") else self.either([left, right])

    def on_unary(self, node: Node) -> None:
        self.children(node)
        if node.children[0].type == "defined?":
            for name in re.findall(r"\w+[?!]?", self.text(node.named_children[-1])):
                self.guard(self.root, name)

    # Blocks

    def _self_in_block(self, block: Node) -> int:
        """A block in a class's body, such as a callback or a test, may run on an instance or on the class."""
        own = self.expressions[self.own] if self.own != NONE else None
        if self.method or not isinstance(own, SelfReference):
            return self.own
        self.guard(block)
        return self.either([self.add(SelfReference(self.inside)), self.own])

    def block(self, node: Node, own: int, first: int = NONE, parameters: Node | None = None) -> int:
        """Reads a block in which `self` is `own`, and whose first parameter is given `first`. Gives its result."""
        outer = (self.own, self.locals)
        self.own, self.locals = own, set(self.locals)
        self.scopes.open("branch")
        parameters = parameters or node.child_by_field_name("parameters")
        for position, each in enumerate(parameters.named_children if parameters else ()):
            self.field(each, "value")
            self.declare(each, first if parameters and parameters.named_child_count == 1 and not position else NONE)
        for name in () if parameters else ("_1", "it"):
            if name == "_1" or self.method:  # outside a method, `it` is usually a test
                self.locals.add(name)
                self.local(name, value=first)
        result = self.field(node, "body")
        self.scopes.close()
        self.own, self.locals = outer
        return result

    def declare(self, parameter: Node, value: int) -> None:
        """Declares the locals of a parameter, which hide any others of their names."""
        name = parameter.child_by_field_name("name") or parameter
        if name.type == "identifier":
            self.locals.add(self.text(name))
            self.scopes.declare_variable(self.text(name))
            self.scopes.assign(self.text(name), value)
        for each in parameter.named_children if parameter.type == "destructured_parameter" else ():
            self.declare(each, NONE)

    def on_lambda(self, node: Node) -> None:
        if body := node.child_by_field_name("body"):
            self.block(body, self._self_in_block(body), NONE, node.child_by_field_name("parameters"))

    # Statements

    def on_body_statement(self, node: Node) -> int:
        last, others = NONE, []
        for each in (each for each in node.named_children if not each.is_extra):
            value = self.visit(each)
            if each.type in ("rescue", "else"):
                others.append(value)
            elif each.type != "ensure":
                last = value
        return self.either([last, *others])

    on_begin = on_then = on_else = on_block_body = on_parenthesized_statements = on_body_statement

    def _branch(self, node: Node | None) -> int:
        self.scopes.open("branch")
        value = self.visit(node) if node else self.literal("nil")
        self.scopes.close()
        return value

    def on_if(self, node: Node) -> int:
        self.field(node, "condition")
        return self.either([self._branch(node.child_by_field_name(each)) for each in ("consequence", "alternative")])

    on_unless = on_elsif = on_conditional = on_if

    def on_if_modifier(self, node: Node) -> int:
        self.field(node, "condition")
        return self._branch(node.child_by_field_name("body"))

    on_unless_modifier = on_while_modifier = on_until_modifier = on_while = on_until = on_if_modifier

    def on_case(self, node: Node) -> int:
        subject = node.child_by_field_name("value")
        self.visit(subject)
        return self.either(
            [self._branch(each) for each in node.named_children if each != subject and not each.is_extra]
        )

    on_case_match = on_case

    def on_when(self, node: Node) -> int:
        return self.children(node)[-1] if node.child_by_field_name("body") else self.on_body_statement(node)

    def on_in_clause(self, node: Node) -> int:
        self.field(node, "value")
        self._pattern(node.child_by_field_name("pattern"))
        self.field(node, "guard")
        return self.field(node, "body")

    on_match_pattern = on_test_pattern = on_in_clause

    def _pattern(self, node: Node | None) -> None:
        if node is None:
            return
        if node.type == "identifier":
            self.assign(node, NONE)
        elif node.type == "keyword_pattern" and node.named_child_count == 1:
            self.locals.add(self.text(node.named_children[0]))
            self.local(self.text(node.named_children[0]))
        elif node.type.endswith(("_pattern", "_parameter")) and "reference" not in node.type:
            for each in node.named_children:
                self._pattern(each)
        else:
            self.visit(node)

    def on_for(self, node: Node) -> None:
        self.assign(node.named_children[0], self.add(Operation("iterate", self.field(node, "value"))))
        self._branch(node.child_by_field_name("body"))

    def on_rescue(self, node: Node) -> int:
        listed, variable = node.child_by_field_name("exceptions"), node.child_by_field_name("variable")
        if node.parent and _MISUSE_ERROR.search(self.text(listed)):
            self.guard(node.parent)
        caught = self.add(InstanceOf(self.either(self.children(listed))))
        if variable:
            self.assign(variable, caught)
        return self._branch(node.child_by_field_name("body"))

    def on_rescue_modifier(self, node: Node) -> int:
        self.guard(node)
        return self.either(self.children(node))

    def on_return(self, node: Node) -> int:
        for listed in node.named_children:
            values = self.children(listed)
            self.returns(values[0] if len(values) == 1 else self.add(Tuple(tuple(values))))
        return self.literal("nil")

    def on_array(self, node: Node) -> int:
        return self.add(Operation("array", self.either(self.children(node)[:_MOST_ELEMENTS])))

    def on_right_assignment_list(self, node: Node) -> int:
        values = tuple(self.children(node))
        return NONE if any(each.type in _SPREADS for each in node.named_children) else self.add(Tuple(values))
