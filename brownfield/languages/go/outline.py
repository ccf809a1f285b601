"""Outlines a Go file: its types, functions, methods and variables, and the uses of names."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from brownfield.languages.go.outline_expressions import INDEX, RANGE_KEY, RANGE_VALUE, SLICE, ExpressionReader
from brownfield.languages.go.syntax import parse_go
from brownfield.languages.outlines.expressions import NONE, Declared, InstanceOf, Item, Member, Name, Operation, Tuple
from brownfield.languages.outlines.records import Outline, Symbol, Trait
from brownfield.languages.parsing import parts

# Go's own modifier, for a field that lends its type's members.
EMBEDDED = "embedded"

_Local = tuple[str, int]  # a name and its written type


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a Go file."""
    source, root = parse_go(source)
    return GoReader(source).read(root)


class GoReader(ExpressionReader):
    """Reads Go's declarations and statements.

    Package-level names are left to the binder, as any file of the package may declare them. Each method stands in an
    extension of its own, which is named for the receiver's type.
    """

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._in_function = False
        self._results: list[int] = []  # a value of each result type of the function being read
        self._block_locals: set[str] = set()  # `:=` assigns to these, and declares any other name

    # Functions

    def on_function_declaration(self, node: Node) -> None:
        with self.declaring(node, node.child_by_field_name("name"), "function") as symbol:
            self._function(node, symbol, [])

    def on_method_declaration(self, node: Node) -> None:
        receiver = next(iter(parts(node.child_by_field_name("receiver"))), node)
        written = receiver.child_by_field_name("type")
        while written and written.type in ("pointer_type", "parenthesized_type"):
            written = written.named_children[-1]
        generic = written if written and written.type == "generic_type" else None
        type_name = generic.child_by_field_name("type") if generic else written
        with self.declaring(node, type_name, "extension", ["unlisted"]) as extension:
            for each in parts(generic and generic.child_by_field_name("type_arguments")):
                self.type_parameter(self.text(each), "value")
            with self.declaring(node, node.child_by_field_name("name"), "method") as symbol:
                extension.type = self.visit(written)
                self._function(node, symbol, [(self.text(receiver.child_by_field_name("name")), extension.type)])

    def on_func_literal(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            function = self.add(Declared(self.inside))
            self._function(node, symbol, [])
        return function

    def on_function_type(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            function = self.add(Declared(self.inside))
            self._signature(node, symbol)
        return function

    def _function(self, node: Node, symbol: Symbol, receiver: list[_Local]) -> None:
        self._type_parameters(node)
        named, results = self._signature(node, symbol)
        outer = (self._in_function, self._results, self._block_locals)
        self._in_function, self._results, self._block_locals = True, [self.add(InstanceOf(t)) for t in results], set()
        for name, written in receiver + named:
            self._declare(name, written)
        for statements in parts(node.child_by_field_name("body")):
            self.body(statements)
        self._in_function, self._results, self._block_locals = outer

    def _signature(self, node: Node, symbol: Symbol) -> tuple[list[_Local], list[int]]:
        """Reads parameters and results. Gives the locals that they declare, and the type of each result."""
        named = []
        for name, written, is_variadic in self._listed(node.child_by_field_name("parameters")):
            self.parameter(name, written, "rest" if is_variadic else "positional")
            named.append((name, self.standard(SLICE, written) if is_variadic else written))
        result = node.child_by_field_name("result")
        if result and result.type == "parameter_list":
            results = [(name, written) for name, written, _ in self._listed(result)]
        else:
            results = [("", self.visit(result))] if result else []
        types = [written for _, written in results]
        symbol.type = types[0] if len(types) == 1 else self.add(Tuple(tuple(types)))
        return named + results, types

    def _listed(self, parameters: Node | None) -> Iterator[tuple[str, int, bool]]:
        for each in parts(parameters):
            written = self.field(each, "type")
            for name in [self.text(name) for name in each.children_by_field_name("name")] or [""]:
                yield name, written, each.type == "variadic_parameter_declaration"

    def _type_parameters(self, node: Node) -> None:
        for each in parts(node.child_by_field_name("type_parameters")):
            declared = [self.type_parameter(self.text(name), "value") for name in each.children_by_field_name("name")]
            bound = self.field(each, "type")
            for parameter in declared:
                parameter.bound = bound

    # Types

    def on_type_spec(self, node: Node) -> None:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        if self._in_function:
            self.scopes.define(self.text(name), self.add(Declared(len(self.symbols))))
        has_members = written is not None and written.type in ("struct_type", "interface_type")
        body = _opening_brace(written) if written and has_members else None
        with self.declaring(node, name, "type", body=body) as symbol:
            self._type_parameters(node)
            if written and has_members:
                self._members(written, symbol)
            else:
                symbol.type = self.visit(written)
                symbol.traits = ("alias",) if node.type == "type_alias" else ()

    on_type_alias = on_type_spec

    def on_struct_type(self, node: Node) -> int:
        if not node.named_child_count:
            return self.standard("any")
        with self.declaring(node, None, "type") as symbol:
            declared = self.add(Declared(self.inside))
            self._members(node, symbol)
        return declared

    on_interface_type = on_struct_type

    def _members(self, written: Node, owner: Symbol) -> None:
        if written.type == "struct_type":
            # The rows of a test's table, and the like, are too slight to list.
            traits: list[Trait] = ["unlisted"] if self._in_function and not owner.name else []
            for each in parts(written.named_children[-1]):
                self._fields(each, owner, traits)
            return
        owner.traits = ("interface", "abstract")
        for each in parts(written):
            if each.type == "method_elem":
                with self.declaring(each, each.child_by_field_name("name"), "method", ["abstract"]) as method:
                    self._signature(each, method)
            else:
                owner.bases += (self.visit(each),)

    def _fields(self, node: Node, owner: Symbol, traits: list[Trait]) -> None:
        written, position = node.child_by_field_name("type"), None
        names = node.children_by_field_name("name")
        for name in names or ([_embedded_name(written)] if written else []):
            with self.declaring(node, name, "field", ["unlisted"] if self.text(name) == "_" else traits) as symbol:
                symbol.type = position = self.visit(written) if position is None else position
                if not names:
                    symbol.modifiers = (EMBEDDED,)
                    owner.bases += (position,)

    # Variables

    def on_const_declaration(self, node: Node) -> None:
        repeated = (NONE, NONE)  # a constant with no value has the type of the one before
        for spec in parts(node):
            repeated = self._variables(spec, repeated)

    def on_var_spec(self, node: Node) -> None:
        self._variables(node, (NONE, NONE))

    def _variables(self, spec: Node, default: tuple[int, int]) -> tuple[int, int]:
        """Reads `a, b T = x, y`. Gives the written type and the first value."""
        names = [name for name in spec.children_by_field_name("name") if name.is_named]
        read: tuple[int, list[int]] | None = None
        for position, name in enumerate(names):
            if self._in_function or self.text(name) == "_":
                read = read or self._type_and_values(spec, len(names), default)
                self._declare(self.text(name), read[0], read[1][position])
            else:
                with self.declaring(spec, name, "variable", body=spec.child_by_field_name("value")) as symbol:
                    read = read or self._type_and_values(spec, len(names), default)
                    symbol.type, symbol.value = read[0], read[1][position]
                symbol.signature = symbol.signature.rstrip(" =")
        return (read[0], read[1][0]) if read else default

    def _type_and_values(self, spec: Node, count: int, default: tuple[int, int]) -> tuple[int, list[int]]:
        written, given = self.field(spec, "type"), spec.child_by_field_name("value")
        if given is None:
            return default[0] if written == NONE else written, [default[1]] * count
        values = self._values(given, count)
        for value in values if written != NONE else ():
            self.assigned(value, self.add(InstanceOf(written)))
        return written, values

    def _values(self, listed: Node | None, count: int) -> list[int]:
        """The value for each of `count` targets: several results of a call, or a value and its `ok`."""
        nodes = parts(listed) if listed is None or listed.type == "expression_list" else [listed]
        values = [self.visit(each) for each in nodes]
        if len(nodes) == 1 < count and nodes[0].type in ("call_expression", "type_conversion_expression"):
            return [self.add(Item(values[0], position)) for position in range(count)]
        return (values + [self.literal("bool")] * count)[:count]

    def _declare(self, name: str, written: int = NONE, value: int = NONE) -> None:
        if name and name != "_":
            self._block_locals.add(name)
            self.local(name, written, value)

    # Statements

    def on_short_var_declaration(self, node: Node) -> None:
        targets = parts(node.child_by_field_name("left"))
        self._store(node, targets, self._values(node.child_by_field_name("right"), len(targets)))

    on_assignment_statement = on_receive_statement = on_short_var_declaration

    def on_range_clause(self, node: Node) -> None:
        subject = self.field(node, "right")
        values = [self.add(Operation(RANGE_KEY, subject)), self.add(Operation(RANGE_VALUE, subject))]
        self._store(node, parts(node.child_by_field_name("left")), values)

    def _store(self, statement: Node, targets: list[Node], values: list[int]) -> None:
        declares = statement.type == "short_var_declaration" or any(each.type == ":=" for each in statement.children)
        for target, value in zip(targets, values, strict=False):
            if not declares:
                self.assigned(value, self._written_to(target))
            elif (name := self.text(target)) not in self._block_locals:
                self._declare(name, value=value)

    def _written_to(self, target: Node) -> int:
        position = NONE if self.text(target) == "_" else self.visit(target)
        if target.type in ("identifier", "selector_expression") and position != NONE:
            use = self.expressions[position]
            if isinstance(use, Name | Member):
                use.role = "write"
        return position

    def on_inc_statement(self, node: Node) -> None:
        self._written_to(node.named_children[0])

    on_dec_statement = on_inc_statement

    def on_send_statement(self, node: Node) -> None:
        element = self.add(Operation(INDEX, self.field(node, "channel")))
        self.assigned(self.field(node, "value"), element)

    def on_return_statement(self, node: Node) -> None:
        for listed in parts(node):
            for value, result in zip(self._values(listed, len(self._results)), self._results, strict=True):
                self.assigned(value, result)

    def on_block(self, node: Node) -> None:
        with self._block():
            for child in node.named_children:
                self.visit(child)

    on_if_statement = on_for_statement = on_expression_switch_statement = on_block
    on_expression_case = on_default_case = on_communication_case = on_block

    def on_type_switch_statement(self, node: Node) -> None:
        with self._block():
            self.field(node, "initializer")
            subject, alias = self.field(node, "value"), self.text(node.child_by_field_name("alias"))
            for case in node.named_children:
                if case.type in ("type_case", "default_case"):
                    self._type_case(case, alias, subject)

    def _type_case(self, case: Node, alias: str, subject: int) -> None:
        """The switch's variable has the case's type where the case names just one."""
        listed = [each for each in case.children_by_field_name("type") if each.is_named]
        types = [self.visit(each) for each in listed]
        if listed:
            self.count_branch()
        with self._block():
            self._declare(alias, types[0] if len(types) == 1 and self.text(listed[0]) != "nil" else NONE, subject)
            for child in case.named_children:
                if child.type == "statement_list":
                    self.visit(child)

    @contextmanager
    def _block(self) -> Iterator[None]:
        outer, self._block_locals = self._block_locals, set()
        self.scopes.open()
        yield
        self.scopes.close()
        self._block_locals = outer


def _opening_brace(written: Node) -> Node | None:
    return written.child(1) if written.child_count > 1 else None


def _embedded_name(written: Node) -> Node:
    """The `Name` of `pkg.Name[T]`."""
    while written.type in ("generic_type", "qualified_type"):
        written = written.named_children[0 if written.type == "generic_type" else -1]
    return written
