"""Outlines a JavaScript or TypeScript file, or the scripts of a component."""

from collections import defaultdict

from tree_sitter import Node

from brownfield.languages.javascript import outline_words as words
from brownfield.languages.javascript.components import COMPONENT_EXTENSIONS, scripts_of
from brownfield.languages.javascript.outline_expressions import FUNCTION_VALUES, Narrowed
from brownfield.languages.javascript.outline_markup import read_markup
from brownfield.languages.javascript.outline_modules import ModuleReader
from brownfield.languages.javascript.syntax import parse_script
from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Declared,
    Expected,
    InstanceOf,
    Member,
    Name,
    Operation,
    Variable,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.outlines.records import Guard, Outline, Symbol, Trait
from brownfield.languages.parsing import Lines, parts
from brownfield.patterns import regex

STUB_EXTENSION = "ts"

_TYPESCRIPT = ("ts", "tsx", "mts", "cts")
_LEAVING = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})
_ASSIGNED_MEMBER = regex(rb"([\w$]+)(\.prototype)?\.[\w$]+")
_ASSERTION = regex(rb"(?:[\w$]+\.)?(?:assert|invariant|ensure)")
_SUPPRESSION = regex(rb"@ts-(?:expect-error|ignore)[^\n]*+(?:\s*+//[^\n]*+)*+\s*+")
# The compiler puts a call's error on an argument, which may stand some lines below the function's name.
_LINES_OF_ARGUMENTS = 3
_AMONG_ARGUMENTS = regex(rb"[(,]\s*/[/*]\s*\Z")
_MOST_TAGS = 32


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a script or a component."""
    markup = (source, extension) if extension in COMPONENT_EXTENSIONS else None
    if markup:
        source, extension, _ = scripts_of(source, extension)
    script = parse_script(source, extension)
    return ScriptReader(source, markup, is_typescript=extension in _TYPESCRIPT).read(script.root)


class ScriptReader(ModuleReader):
    """Reads statements and assignments."""

    BLOCKS = frozenset({"statement_block", "for_statement"})

    def __init__(self, source: bytes, markup: tuple[bytes, str] | None, *, is_typescript: bool) -> None:
        super().__init__(source, is_typescript=is_typescript)
        self._markup = markup  # a component's whole text, and its extension
        self._assignments: list[tuple[Name, int]] = []
        self._holders: dict[int, int] = {}  # for a variable, the type that holds the methods assigned to it

    def read(self, root: Node) -> Outline:
        outline = super().read(root)
        self._add_assigned_values()
        return outline

    def finish(self) -> None:
        for opened in self.classes.values():
            self.declare_assigned(opened)
        if self._markup:
            self.is_module = True
            read_markup(self, *self._markup, self.top_level)
        self._add_guards()
        super().finish()

    def _add_guards(self) -> None:
        """No error is certain on a line that the compiler is told to pass, or for a name that the file tests for."""
        lines = Lines(self.source)
        for comment in _SUPPRESSION.finditer(self.source):
            is_argument = _AMONG_ARGUMENTS.search(self.source, max(0, comment.start() - 80), comment.start())
            above = _LINES_OF_ARGUMENTS if is_argument else 0
            self.outline.guards.append(Guard(lines.at(comment.start()) - above, lines.at(comment.end()), ""))
        last = lines.at(len(self.source))
        self.outline.guards += [Guard(1, last, name) for name in sorted(self.probed)]

    # Control flow

    def on_expression_statement(self, node: Node) -> None:
        expression = node.children[0]
        if not _ASSERTION.match(self.source, node.start_byte) or expression.type != "call_expression":
            self.visit(expression)
            return
        # `assert(x instanceof Cart)` and `assertIsCart(x)` both narrow what follows.
        given = parts(expression.children[-1])
        if given and given[0].type in ("binary_expression", "call_expression", "unary_expression"):
            callee, (first, holds, _) = self.visit(expression.children[0]), self.condition(given[0])
            self.call(callee, [first, *map(self.visit, given[1:])], has_spread=True)
            self.narrow(holds)
        else:
            self.narrow(self.condition(expression)[1])

    on_return_statement = Reader.read_return

    def on_if_statement(self, node: Node) -> None:
        _, holds, fails = self.condition(node.child_by_field_name("condition"))
        first, second = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
        self._branch(first, holds)
        if second:
            self._branch(second.children[-1], fails)
        if fails and _leaves(first):
            self.narrow(fails)
        elif holds and second and _leaves(second.children[-1]):
            self.narrow(holds)

    def on_while_statement(self, node: Node) -> None:
        self._branch(node.child_by_field_name("body"), self.condition(node.child_by_field_name("condition"))[1])

    def _branch(self, node: Node | None, narrowed: Narrowed) -> None:
        self.scopes.open()
        self.narrow(narrowed)
        if node and node.type == "statement_block":
            self._on_children(node)
        else:
            self.visit(node)
        self.scopes.close()

    def on_switch_statement(self, node: Node) -> None:
        subject, body = self.field(node, "value"), node.child_by_field_name("body")
        tags: list[int] = []  # of the cases that lead here, with NONE for the default
        for case in parts(body) if body else ():
            value, statements = case.child_by_field_name("value"), case.children_by_field_name("body")
            tags.append(self.tag(value, self.visit(value)) if value else NONE)
            if value:
                self.count_branch()
            if statements:
                self.scopes.open()
                self.narrow(self.tagged(subject, tags if len(tags) <= _MOST_TAGS else [NONE])[0])
                for statement in statements:
                    self.visit(statement)
                self.scopes.close()
                tags = [] if _leaves(statements[-1]) else tags

    def on_for_in_statement(self, node: Node) -> None:
        subject, target = self.field(node, "right"), node.child_by_field_name("left")
        value = self.literal("String")
        if self.text(node.child_by_field_name("operator")) == "of":
            value = self.add(Operation("iterate", subject))
            value = self.add(Operation("await", value)) if node.children[1].type == "await" else value
        self.scopes.open()
        if target:
            self.destructure(target, value, self.define_local if node.child_by_field_name("kind") else self._assign)
        self._branch(node.child_by_field_name("body"), {})
        self.scopes.close()

    def on_catch_clause(self, node: Node) -> None:
        self.scopes.open()
        if parameter := node.child_by_field_name("parameter"):
            self.destructure(parameter, self.add(InstanceOf(self.field(node, "type"))), self.define_local)
        self.field(node, "body")
        self.scopes.close()

    # Assignments

    def on_assignment_expression(self, node: Node) -> int:
        left, right = node.children[0], node.children[-1]
        if left.type == "using":  # the grammar takes this declaration for an assignment
            self.define_local(node.children[1], self.visit(right))
            return NONE
        if left.type == "member_expression":
            declared = self.commonjs_export(node, left, right)
            declared = self._assigned_method(node, left, right) if declared is None else declared
            if declared is not None:
                return declared
        start = len(self.expressions)
        value = self.visit(right)
        if left.type == "identifier":
            earlier = self.scopes.waiting["value"].get(self.text(left))
            self._assign(left, value, is_cyclic=bool(earlier and earlier[-1] >= start))
        else:
            self.destructure(left, value, self._assign)
        if not self.is_typescript and left.type == "member_expression" and left.children[0].type == "this":
            written = self.doc_type(self.documented(node).get("@type"))
            if opened := self.classes.get(self.this):
                opened.assigned.append((node, left.children[-1], written, value))
        return value

    def on_augmented_assignment_expression(self, node: Node) -> int:
        target, value = self.visit(node.children[0]), self.visit(node.children[-1])
        self.expect(value, Expected(target))
        if node.children[1].type not in ("||=", "??=", "&&="):
            return target
        self.count_branch()
        if target != NONE and isinstance(name := self.expressions[target], Name):
            self._assignments.append((name, value))
        return self.scopes.either([target, value])

    def _assign(self, target: Node, value: int, *, is_cyclic: bool = False) -> None:
        """Reads what stands left of an assignment. `is_cyclic` says that the value is worked out from it."""
        is_name = target.type in ("identifier", "shorthand_property_identifier_pattern")
        position = self.name(target, "write") if is_name else self.visit(target)
        written = self.expressions[position] if position != NONE else None
        if position != NONE and isinstance(spelled := self.expressions[self.unnarrowed(position)], Name | Member):
            spelled.role = "write"
        self.expect(value, Expected(position))
        if isinstance(written, Name):
            self.scopes.define(written.name, self.add(Operation(words.ASSIGNED, position, (value,))))
            if is_name and not is_cyclic:
                self._assignments.append((written, value))

    def _assigned_method(self, node: Node, left: Node, right: Node) -> int | None:
        """Reads `Cart.prototype.total = function () {}` or `cart.total = ...`, where the file declares the holder."""
        if self.scopes.depth > 1 or right.type not in FUNCTION_VALUES:
            return None
        target = _ASSIGNED_MEMBER.fullmatch(self.source, left.start_byte, left.end_byte)
        definition = self.top_level.get(target[1].decode(), NONE) if target else NONE
        declared = self.expressions[definition] if definition != NONE else None
        if not target or not isinstance(declared, Declared):
            return None
        owner, holder = declared.symbol, self.symbols[declared.symbol]
        if self.is_typescript and (holder.kind != "function" or words.TYPED in holder.modifiers):
            return None
        this = self.visit(left.children[0])
        traits: list[Trait] = [] if target[2] or holder.kind == "variable" else ["static"]
        if holder.kind == "variable":
            owner = self._holder_for(owner, holder, node)
        elif target[2]:
            this = next((each.instance for each in self.classes.values() if each.position == owner), NONE)
        position = len(self.symbols)
        self.function(node, right, left.children[-1], traits, is_member=True, this=this, owner=owner)
        if opened := self.classes.get(this):
            opened.declared.add(self.symbols[position].name)
        return self.add(Declared(position))

    def _holder_for(self, position: int, variable: Symbol, node: Node) -> int:
        if position not in self._holders:
            self._holders[position] = len(self.symbols)
            self.add_symbol(node, "", "type", ("open",)).owner = position
            variable.value = self.add(Both((self.add(Declared(self._holders[position])), variable.value)))
        return self._holders[position]

    def _add_assigned_values(self) -> None:
        """Gives a variable that starts with no type and no value, or null, the type of all that is assigned to it."""
        assigned: dict[int, list[int]] = defaultdict(list)
        declarations: dict[int, int] = {}  # so that a long run of assignments is followed back once
        for name, value in self._assignments:
            position = self._declaration_of(name.definition, declarations)
            if position != NONE:
                assigned[position].append(value)
        null = self.literal("null")
        for position, values in assigned.items():
            expression = self.expressions[position]
            variable = self.symbols[expression.symbol] if isinstance(expression, Declared) else expression
            is_variable = isinstance(variable, Variable) or (
                isinstance(variable, Symbol) and variable.kind == "variable"
            )
            if isinstance(variable, Variable | Symbol) and is_variable and variable.value in (NONE, null):
                variable.value = self.scopes.either(values)

    def _declaration_of(self, start: int, known: dict[int, int]) -> int:
        """The declaration behind the narrowings of a name."""
        position = start
        while position != NONE and position not in known:
            expression = self.expressions[position]
            if isinstance(expression, Operation) and expression.name in words.NARROWINGS:
                position = expression.arguments[0] if expression.name == words.ANY_OF else expression.subject
            elif isinstance(expression, Name):
                position = expression.definition
            else:
                break
        known[start] = known.get(position, position)
        return known[start]


def _leaves(node: Node | None) -> bool:
    while node and node.type == "statement_block":
        node = next(reversed(parts(node)), None)
    return node is not None and node.type in _LEAVING
