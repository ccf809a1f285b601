"""Walks a syntax tree and builds its outline. Each language adds a method for each kind of node that matters."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar, cast
from zlib import crc32

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    ArgumentOf,
    Call,
    Declared,
    Expected,
    Expression,
    Generic,
    InstanceOf,
    Member,
    Name,
    ParameterOf,
    ResultOf,
    Role,
    Standard,
    Tuple,
    TypeOf,
    TypeParameter,
    Variable,
)
from brownfield.languages.outlines.records import (
    CALLABLE_KINDS,
    Guard,
    Outline,
    Parameter,
    Passing,
    Symbol,
    SymbolKind,
    Trait,
)
from brownfield.languages.outlines.scopes import Scopes, Space
from brownfield.languages.parsing import first_error_line

_Handler = Callable[[Any, Node], int | None]
_LONGEST_SIGNATURE = 240


class _OpenSymbol:
    """A symbol whose declaration is being read."""

    __slots__ = ("inner_spans", "position", "returned", "symbol")

    def __init__(self, position: int, symbol: Symbol) -> None:
        self.position, self.symbol = position, symbol
        self.returned: list[int] = []
        self.inner_spans: list[tuple[int, int]] = []


class Reader:
    """Reads one file.

    A method `on_<node type>` handles each node of that type, and returns the position of the expression that it stands
    for, if any. A node with no method has its children visited. The tables below spare the commonest methods.
    """

    BRANCHES: ClassVar[frozenset[str]] = frozenset()  # each adds one to its function's complexity
    BLOCKS: ClassVar[frozenset[str]] = frozenset()  # each is a scope
    IGNORED: ClassVar[frozenset[str]] = frozenset()  # nothing in them is a use: comments, labels
    WRAPPERS: ClassVar[frozenset[str]] = frozenset()  # each stands for its last child that stands for anything
    NAMES: ClassVar[frozenset[str]] = frozenset({"identifier"})  # each is the use of a value
    TYPE_NAMES: ClassVar[frozenset[str]] = frozenset()  # each is the use of a type
    LITERALS: ClassVar[Mapping[str, str]] = {}  # each is an instance of this standard type

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.outline = Outline()
        self.symbols, self.expressions = self.outline.symbols, self.outline.expressions
        self.scopes = Scopes(self.expressions)
        self.inside = NONE  # the position of the innermost open symbol
        self._handlers = _handlers_of(cast(Hashable, type(self)))
        self._waiting = self.scopes.waiting
        self._open: list[_OpenSymbol] = []
        self._awaiting_context: dict[int, int] = {}
        self._literals: dict[str, int] = {}

    def read(self, root: Node) -> Outline:
        """The outline of a whole file."""
        self.outline.error_line = first_error_line(root)
        self.scopes.open("function")
        for statement in root.named_children:
            self.body(statement)
        self.finish()
        self.scopes.close()
        return self.outline

    def finish(self) -> None:
        """Runs last, while the file's scope is still open."""

    # Walking

    def visit(self, node: Node | None) -> int:
        """Reads a node, and gives the position of the expression that it stands for, or NONE."""
        if node is None:
            return NONE
        handler = self._handlers.get(node.type)
        if handler is None:
            for child in node.named_children:
                self.visit(child)
            return NONE
        position = handler(self, node)
        return NONE if position is None else position

    def field(self, node: Node, name: str) -> int:
        """Visits the child in one of the grammar's fields."""
        return self.visit(node.child_by_field_name(name))

    def children(self, node: Node | None) -> list[int]:
        """Visits every named child that is not a comment."""
        return [self.visit(child) for child in node.named_children if not child.is_extra] if node else []

    def body(self, node: Node | None) -> int:
        """Visits a function's body or a top-level statement. If it is nested too deeply, only it is lost."""
        depth, symbols, inside = self.scopes.depth, len(self._open), self.inside
        try:
            return self.visit(node)
        except RecursionError:
            while self.scopes.depth > depth:
                self.scopes.close()
            del self._open[symbols:]
            self.inside = inside
            self.outline.error_line = self.outline.error_line or (node.start_point[0] + 1 if node else 1)
            return NONE

    def text(self, node: Node | None) -> str:
        """A node's source, or "" for no node."""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""

    def count_branch(self) -> None:
        """Adds one to the complexity of the function being read."""
        if self._open:
            self._open[-1].symbol.complexity += 1

    def guard(self, node: Node, name: str = "") -> None:
        """Notes that the lines of `node` are ready for any use to fail, or for those of one name."""
        self.outline.guards.append(Guard(node.start_point[0] + 1, node.end_point[0] + 1, name))

    # Expressions

    def add(self, expression: Expression) -> int:
        """Adds an expression to the outline, and gives its position."""
        self.expressions.append(expression)
        return len(self.expressions) - 1

    def name(self, node: Node, role: Role = "value", space: Space | None = "value", *, text: str = "") -> int:
        """The use of a bare name. With no `space`, no local can hide it."""
        name = text or self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        position = len(self.expressions)
        self.expressions.append(Name(name, node.start_point[0] + 1, self.inside, role))
        if space:
            self._waiting[space][name].append(position)
        return position

    def member(self, receiver: int, node: Node | None, role: Role = "value", *, text: str = "") -> int:
        """The use of a receiver's member, whose name is `node`."""
        if node is None:
            return NONE
        return self.add(Member(text or self.text(node), node.start_point[0] + 1, self.inside, receiver, role))

    def as_value(self, position: int) -> int:
        """Takes a name that the grammar read as a type for the value that it is."""
        if position != NONE and isinstance(use := self.expressions[position], Name | Member):
            use.role = "value"
        return position

    def imported(self, node: Node, definition: int) -> int:
        """The mention of a name in an import statement."""
        return self.add(Name(self.text(node), node.start_point[0] + 1, self.inside, "import", definition))

    def call(
        self,
        callee: int,
        arguments: Sequence[int] = (),
        labels: Sequence[str] = (),
        *,
        has_spread: bool = False,
        type_arguments: Sequence[int] = (),
    ) -> int:
        """A call, or the making of an instance. Lambdas and literals among the arguments learn what is expected."""
        call = Call(callee, tuple(arguments), tuple(labels) if any(labels) else (), has_spread, tuple(type_arguments))
        position = self.add(call)
        called = self.expressions[callee] if callee != NONE else None
        if isinstance(called, Generic) and called.base != NONE:
            called = self.expressions[called.base]
        if isinstance(called, Name | Member):
            called.call = position
        for index, argument in enumerate(arguments):
            if argument in self._awaiting_context:
                self.expect(argument, ArgumentOf(position, index))
        return position

    def standard(self, name: str, *arguments: int) -> int:
        """A type of the standard library, with written types as its arguments."""
        position = self.add(Standard(name))
        return self.add(Generic(position, arguments)) if arguments else position

    def literal(self, type_name: str) -> int:
        """Any instance of a standard type that takes no arguments."""
        if type_name not in self._literals:
            self._literals[type_name] = self.add(InstanceOf(self.standard(type_name)))
        return self._literals[type_name]

    def await_context(self, value: int, expected: int) -> int:
        """Has `expect` fill in `expected`, the position of an `Expected`, once it is told of `value`. Gives `value`."""
        self._awaiting_context[value] = expected
        return value

    def awaits_context(self, value: int) -> bool:
        """Whether `value` is a lambda, a literal or the like, to which the expected type matters."""
        return value in self._awaiting_context

    def expect(self, value: int, context: Expression) -> None:
        """Says what the surroundings expect of a value, where that matters to it."""
        position = self._awaiting_context.pop(value, NONE)
        if position != NONE and isinstance(expected := self.expressions[position], Expected):
            expected.context = self.add(context)

    def either(self, options: Iterable[int]) -> int:
        """Any one of several values or types. What is expected of it is expected of each."""
        options = list(options)
        position = self.scopes.either(options)
        if len(options) > 1 and any(option in self._awaiting_context for option in options):
            expected = self.add(Expected())
            for option in options:
                self.expect(option, Expected(expected))
            self.await_context(position, expected)
        return position

    def common(self, options: Iterable[int]) -> int:
        """The value of a choice. Options that await a type take that of the others, where any but `null` has one."""
        options = list(options)
        typed = [each for each in options if not self.awaits_context(each) and each != self._literals.get("null")]
        if not typed:
            return self.either(options)
        value = self.either(typed)
        for each in options:
            self.expect(each, Variable(value=value))
        return value

    def collection(self, type_name: str, *values: int) -> int:
        """An instance of a standard type whose type arguments are the types of these values."""
        return self.add(InstanceOf(self.standard(type_name, *(self.add(TypeOf(each)) for each in values))))

    def row(self, node: Node, items: list[tuple[str, int]], *, is_written: bool = False) -> int:
        """A tuple or an anonymous object, from the name and the written type or value of each item."""
        if not any(name for name, _ in items):
            return self.add(Tuple(tuple(item for _, item in items)))
        with self.declaring(node, None, "type"):
            position = self.inside
            for number, (name, item) in enumerate(items, 1):
                with self.declaring(node, None, "field", ["unlisted"], text=name or f"Item{number}") as field:
                    field.type, field.value = (item, NONE) if is_written else (NONE, item)
        return self.add(Declared(position))

    def local(self, name: str, type: int = NONE, value: int = NONE, *, hoisted: bool = False) -> int:
        """Defines a local that keeps one type, from here to the end of its scope. It also serves to narrow one."""
        if type != NONE:
            self.expect(value, InstanceOf(type))
        position = self.add(Variable(type, value))
        self.scopes.define(name, position, hoisted=hoisted)
        return position

    # Symbols

    @contextmanager
    def declaring(
        self,
        node: Node,
        name: Node | None,
        kind: SymbolKind,
        traits: Iterable[Trait] = (),
        *,
        text: str = "",
        owner: int | None = None,
        body: Node | None = None,
    ) -> Iterator[Symbol]:
        """Declares a symbol that spans `node`, and opens its scope. Its position is `self.inside` meanwhile.

        `text` replaces the spelling of its name. Its signature is the text up to `body`, by default the field `body`.
        """
        first, last = node.start_point[0] + 1, node.end_point[0] + bool(node.end_point[1])
        line = name.start_point[0] + 1 if name else first
        outer, position = self.inside, len(self.symbols)
        owner = outer if owner is None else owner
        symbol = Symbol(text or self.text(name), kind, owner, line, first, max(line, last), tuple(traits))
        is_callable = kind in CALLABLE_KINDS
        opened = _OpenSymbol(position, symbol)
        self.symbols.append(symbol)
        self._open.append(opened)
        self.inside = position
        self.scopes.open("function" if is_callable or kind == "type" else "block")
        yield symbol
        if opened.returned and symbol.value == NONE:
            symbol.value = self.scopes.either(opened.returned)
        self.scopes.close()
        self._open.pop()
        self.inside = outer
        if self._open and not (symbol.name and (is_callable or kind == "type")):
            self._open[-1].symbol.complexity += symbol.complexity
        symbol.complexity = symbol.complexity + 1 if is_callable else 0
        if symbol.name and "unlisted" not in symbol.traits:
            self._describe(opened, node, name, body or node.child_by_field_name("body"))

    def define_symbol(self, position: int, *spaces: Space) -> int:
        """Lets bare names in all of the open scope mean a symbol. Gives the expression for it."""
        declared = self.add(Declared(position))
        for space in spaces or ("value",):
            self.scopes.define(self.symbols[position].name, declared, space, hoisted=True)
        return declared

    def anonymous(self) -> int:
        """The expression for the open symbol, a lambda or literal, which takes its types from what is expected."""
        self.symbols[self.inside].expected = expected = self.add(Expected())
        return self.await_context(self.add(Declared(self.inside)), expected)

    def parameter(
        self, name: str, type: int = NONE, passing: Passing = "positional", *, has_default: bool = False
    ) -> int:
        """Adds a parameter to the open function. Gives its value, for the caller to define as a local."""
        symbol = self.symbols[self.inside]
        symbol.parameters += (Parameter(name, type, passing, has_default),)
        return self.add(InstanceOf(type) if type != NONE else ParameterOf(self.inside, len(symbol.parameters) - 1))

    def type_parameter(self, name: str, space: Space = "type") -> TypeParameter:
        """Adds a type parameter to the open symbol. The caller fills in its bound, which may mention it."""
        parameter = TypeParameter(name)
        position = self.add(parameter)
        self.symbols[self.inside].type_parameters += (position,)
        self.scopes.define(name, position, space, hoisted=True)
        return parameter

    def returns(self, value: int) -> None:
        """Notes a value that the innermost function returns."""
        for opened in reversed(self._open):
            if opened.symbol.kind in CALLABLE_KINDS:
                opened.returned.append(value)
                self.expect(value, ResultOf(opened.position))
                return

    def read_return(self, node: Node) -> None:
        """Handles a `return` statement whose children are the values that it returns."""
        for value in self.children(node):
            self.returns(value)

    def innermost_kind(self) -> SymbolKind | None:
        """The kind of the innermost open symbol, or None at the top of the file."""
        return self._open[-1].symbol.kind if self._open else None

    def _describe(self, opened: _OpenSymbol, node: Node, name: Node | None, body: Node | None) -> None:
        symbol, start, end = opened.symbol, node.start_byte, node.end_byte
        line_start = max(start, self.source.rfind(b"\n", start, name.start_byte if name else start))
        heading = self.source[line_start : min(body.start_byte if body else end, line_start + 2 * _LONGEST_SIGNATURE)]
        if body and b"\n" in heading.rstrip():
            while (before := body.prev_sibling) and before.is_extra:  # a comment above the first statement
                body = before
            heading = heading[: max(0, body.start_byte - line_start)]
        heading = b" ".join(heading.split()).replace(b"( ", b"(").replace(b", )", b")").replace(b" )", b")")
        symbol.signature = heading.decode("utf-8", "replace").rstrip(" :;{")[:_LONGEST_SIGNATURE]
        if self._open and self._open[-1].symbol.kind == "type":
            self._open[-1].inner_spans.append((start, end))
        for inner_start, inner_end in [*opened.inner_spans, (end, end)]:
            symbol.body_hash = crc32(self.source[start:inner_start].strip(), symbol.body_hash)
            start = max(start, inner_end)

    # The handlers behind the tables

    def _on_children(self, node: Node) -> None:
        for child in node.named_children:
            self.visit(child)

    def _on_block(self, node: Node) -> None:
        self.scopes.open("branch")
        for child in node.named_children:
            self.visit(child)
        self.scopes.close()

    def _on_wrapper(self, node: Node) -> int:
        last = NONE
        for child in node.named_children:
            if (position := self.visit(child)) != NONE:
                last = position
        return last

    def _on_literal(self, node: Node) -> int:
        if node.named_child_count:
            self._on_children(node)
        return self.literal(self.LITERALS[node.type])


@cache
def _handlers_of(reader: type[Reader]) -> dict[str, _Handler]:
    """The method for each type of node. One that a language writes out wins over its tables."""
    tables: list[tuple[Iterable[str], _Handler]] = [
        (reader.IGNORED, lambda self, node: None),
        (reader.BLOCKS, reader._on_block),
        (reader.WRAPPERS, reader._on_wrapper),
        (reader.LITERALS, reader._on_literal),
        (reader.NAMES, reader.name),
        (reader.TYPE_NAMES, lambda self, node: self.name(node, "type", "type")),
    ]
    handlers = {node_type: handler for node_types, handler in tables for node_type in node_types}
    handlers |= {name.removeprefix("on_"): getattr(reader, name) for name in dir(reader) if name.startswith("on_")}
    return handlers | {each: _counted(handlers.get(each, reader._on_children)) for each in reader.BRANCHES}


def _counted(handler: _Handler) -> _Handler:
    def count_and_handle(reader: Reader, node: Node) -> int | None:
        reader.count_branch()
        return handler(reader, node)

    return count_and_handle
