"""The part of outlining JavaScript and TypeScript that reads expressions, JSX, and the conditions that narrow types."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.javascript import outline_words as words
from brownfield.languages.javascript.details import REQUIRE
from brownfield.languages.javascript.outline_types import TypeReader
from brownfield.languages.outlines.expressions import (
    NONE,
    Call,
    Declared,
    Expected,
    Generic,
    Imported,
    InstanceOf,
    Item,
    Member,
    Name,
    Operation,
    SelfReference,
    Tuple,
    TypeOf,
    Variable,
)
from brownfield.languages.outlines.records import Symbol, Trait
from brownfield.languages.parsing import parts
from brownfield.patterns import regex

# For each name or path, the `Operation` that gives its narrower type.
Narrowed = Mapping[str, int]
# The value of a condition, and what it shows where it holds and where it does not.
Condition = tuple[int, Narrowed, Narrowed]
FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})

# A longer array is no tuple. Of a table of literals, the first rows say enough about its type.
_MOST_ELEMENTS = 6
_WORD = regex(rb"""['"][\w:$-]{1,40}['"]""")
_EQUALITIES = {"===": True, "==": True, "!==": False, "!=": False}
_COMPARISONS = frozenset({*_EQUALITIES, "<", ">", "<=", ">=", "instanceof", "in"})
_NOTHING: Narrowed = {}


class ExpressionReader(TypeReader):
    """Reads expressions, other than functions, classes and assignments."""

    BRANCHES = frozenset(
        {"if_statement", "for_statement", "for_in_statement", "while_statement", "do_statement", "catch_clause"}
        | {"ternary_expression"}
    )
    IGNORED = frozenset({"html_comment", "hash_bang_line", "jsx_text", "string_fragment", "break_statement"})
    WRAPPERS = frozenset({"parenthesized_expression", "non_null_expression", "sequence_expression", "jsx_expression"})
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("true", "false"), "boolean"),
        **dict.fromkeys(("null", "undefined"), "null"),
        **dict.fromkeys(("number", "update_expression"), "number"),
        "template_string": "String",
    }

    def __init__(self, source: bytes, *, is_typescript: bool) -> None:
        super().__init__(source, is_typescript=is_typescript)
        self.this = self.super = NONE  # what each of them means here
        self.yielded: list[int] = []
        self.is_module = False
        self.named_conditions: dict[str, Condition] = {}  # the open function's constants such as `isCircle`
        self.is_checked = is_typescript and b"@ts-nocheck" not in source
        self.probed: set[str] = set()  # the members whose existence unchecked code tests
        self._narrowed_members: set[str] = set()

    @abstractmethod
    def function(
        self, whole: Node, node: Node, name: Node | None, traits: Iterable[Trait] = (), *, is_member: bool = False
    ) -> Symbol:
        """Reads the function `node` as a symbol that spans `whole`."""

    # Names and members

    def on_this(self, node: Node) -> int:
        return self._narrowable(node, self.this) if "this" in self._narrowed_members else self.this

    def on_super(self, node: Node) -> int:
        return self.super

    def on_string(self, node: Node) -> int:
        return self.literal("String")

    def on_regex(self, node: Node) -> int:
        return self.literal("RegExp")

    def on_meta_property(self, node: Node) -> int:
        return self.literal("ImportMeta") if self.text(node).startswith("import") else NONE

    def on_member_expression(self, node: Node) -> int:
        children = node.children
        receiver, name = self.visit(children[0]), self.text(children[-1])
        if name == "constructor":
            return self.add(TypeOf(receiver))
        member = self.member(receiver, children[-1], text=name)
        return self._narrowable(node, member) if name in self._narrowed_members else member

    def _narrowable(self, node: Node, value: int) -> int:
        """A path is narrowed as a local is, through a name that means its value unless a scope says otherwise."""
        if value == NONE or not (path := self._path(value)):
            return value
        position = self.name(node, text=path)
        self.expressions[position] = Name(path, 0, self.inside, definition=value)
        return position

    def on_subscript_expression(self, node: Node) -> int:
        subject, index = self.field(node, "object"), node.child_by_field_name("index")
        if index and index.type == "string":
            # The variable tells it from a name after a dot, which cannot reach a private member.
            return self.member(self.add(Variable(value=subject)), index, text=self.text(index)[1:-1])
        if index and index.type == "number" and len(text := self.text(index)) == 1:
            return self.add(Item(subject, int(text)))
        return self.add(Operation("index", subject, (self.visit(index),)))

    def on_as_expression(self, node: Node) -> int:
        value, written = self.visit(node.children[0]), node.children[-1]
        if written.type == "const":
            return value
        return self._cast(value, self.visit(written))

    def on_type_assertion(self, node: Node) -> int:
        written = self.either(self.children(node.children[0]))
        return self._cast(self.visit(node.children[-1]), written)

    def _cast(self, value: int, written: int) -> int:
        self.expect(value, Variable(written))  # unlike a declaration, it lets a literal have keys that the type lacks
        return self.add(InstanceOf(written))

    def on_satisfies_expression(self, node: Node) -> int:
        value = self.visit(node.children[0])
        self.expect(value, InstanceOf(self.visit(node.children[-1])))
        return value

    def on_instantiation_expression(self, node: Node) -> int:
        return self.add(Generic(self.visit(node.children[0]), tuple(self.children(node.children[-1]))))

    def on_await_expression(self, node: Node) -> int:
        value = self.visit(node.children[-1])
        is_module = value != NONE and type(self.expressions[value]) is Imported
        return value if is_module else self.add(Operation("await", value))

    def on_spread_element(self, node: Node) -> int:
        return self.add(Operation("iterate", self.visit(node.children[-1])))

    def on_yield_expression(self, node: Node) -> None:
        value = self.either(self.children(node))
        self.yielded.append(self.add(Operation("iterate", value)) if node.child_count > 2 else value)

    # Calls

    def on_call_expression(self, node: Node) -> int:
        children = node.children
        function, listed = children[0], children[-1]
        kind = function.type
        if kind == "import" or (kind == "identifier" and self.text(function) == "require"):
            return self._loaded(listed, "" if kind == "import" else REQUIRE)
        callee = self.member(self.super, function, text="constructor") if kind == "super" else self.visit(function)
        if self._narrowed_members:  # a call is of the member itself, however its path is narrowed
            callee = self.unnarrowed(callee)
        written = node.child_by_field_name("type_arguments") if len(children) > 2 else None
        if len(children) > 2 and not written:  # `total?.()`
            self._probe(callee)
        call = self._call(callee, written, listed)
        called = self.expressions[callee] if kind == "member_expression" and callee != NONE else None
        if type(called) is Member and called.name in ("bind", "call", "apply"):
            return self.add(Operation("bind" if called.name == "bind" else "apply", called.receiver, (call,)))
        return call

    def on_new_expression(self, node: Node) -> int:
        callee, written = self.field(node, "constructor"), node.child_by_field_name("type_arguments")
        return self._call(callee, written, node.child_by_field_name("arguments"))

    def _call(self, callee: int, written: Node | None, listed: Node | None) -> int:
        arguments, is_counted = [], self.is_checked
        type_arguments = self.children(written) if written else ()
        if listed and listed.type == "arguments":
            for each in listed.named_children:
                kind = each.type
                if kind == "string":
                    arguments.append(self._string_value(each))
                elif kind != "comment":
                    arguments.append(self.visit(each))
                    is_counted = is_counted and kind != "spread_element"
        elif listed:  # a tagged template
            is_counted = False
            self.visit(listed)
        return self.call(callee, arguments, has_spread=not is_counted, type_arguments=type_arguments)

    def _string_value(self, node: Node) -> int:
        """A string that is one word may pick an overload or a member, so it keeps its text."""
        is_word = _WORD.fullmatch(self.source, node.start_byte, node.end_byte)
        return self.literal(words.QUOTE + self.text(node)[1:-1] if is_word else "String")

    def _loaded(self, listed: Node, form: str) -> int:
        """The module of `require()` or `import()`. The promise of a module is taken for the module itself."""
        self.is_module = self.is_module or form == REQUIRE
        first = next(iter(parts(listed)), None)
        if first and first.type in ("string", "template_string") and "${" not in (text := self.text(first)):
            return self.add(Imported(text[1:-1], "", form))
        self.visit(listed)
        return NONE

    # Literals

    def on_array(self, node: Node) -> int:
        elements = parts(node)
        items = [self.visit(each) for each in elements]
        is_tuple = 0 < len(items) <= _MOST_ELEMENTS and all(each.type != "spread_element" for each in elements)
        if is_tuple:
            array = self.add(Tuple(tuple(items)))
        else:
            is_table = all(each.type in ("object", "array") for each in elements)
            kept = items[:_MOST_ELEMENTS] if is_table else list(dict.fromkeys(items))
            last = self.expressions[kept[-1]] if is_table and len(kept) < len(items) else None
            if isinstance(last, Declared):  # it stands for the rows that are left out, which may have other keys
                self.symbols[last.symbol].traits += ("open",)
            array = self.add(Operation("array", self.scopes.either(kept)))
        if any(map(self.awaits_context, items)):
            expected = self.add(Expected())
            for position, item in enumerate(items):
                self.expect(item, Item(expected, position) if is_tuple else Operation("iterate", expected))
            self.await_context(array, expected)
        return array

    def on_object(self, node: Node) -> int:
        # The keys of a top-level constant are used much as fields are.
        owner = self.symbols[-1] if self.symbols and self.inside == len(self.symbols) - 1 else None
        is_constant = owner is not None and owner.kind == "variable" and owner.type == NONE and owner.name != "default"
        outer = self.inside
        literal, value = self._open_literal(node)
        for member in node.named_children:
            kind = member.type
            if kind == "pair":
                key, given = member.children[0], member.children[-1]
                if given.type in FUNCTION_VALUES:
                    self._literal_method(literal, member, key, given)
                else:
                    self._literal_field(literal, member, key, given, is_listed=is_constant)
            elif kind == "shorthand_property_identifier":
                self._literal_field(literal, member, member, member)
            elif kind == "method_definition" and (name := member.child_by_field_name("name")):
                self._literal_method(literal, member, name, member)
            elif kind == "spread_element":
                self._literal_spread(literal, member)
        self.inside = outer
        return value

    def on_shorthand_property_identifier(self, node: Node) -> int:
        return self.name(node)

    def _open_literal(self, node: Node) -> tuple[Symbol, int]:
        """Starts the type of an object literal, to which plain JavaScript can add members at any time."""
        literal = self.add_symbol(node, "", "type", () if self.is_checked else ("open",))
        self.inside = len(self.symbols) - 1
        return literal, self.anonymous()

    def _literal_field(
        self, literal: Symbol, member: Node, key: Node, given: Node | None, *, is_listed: bool = False
    ) -> None:
        kind = key.type
        if kind == "computed_property_name":
            index = tuple(self.children(key))
            entry = self.add_symbol(key, words.INDEX_SIGNATURE, "field", ("unlisted",))
            entry.value = self.visit(given)
            self.expect(entry.value, Operation("index", literal.expected, index))
            return
        name = self.text(key)[1:-1] if kind == "string" else self.text(key)
        use = self.member(literal.expected, key, "key", text=name)
        if is_listed and kind == "property_identifier":
            with self.declaring(member, key, "field") as field:
                field.value = self.visit(given)
        else:
            field = self.add_symbol(key, name, "field", ("unlisted",))
            form, outer = given.type if given else "", self.inside
            if form == "object":  # its methods are named by the keys that lead to them
                self.inside = len(self.symbols) - 1
            field.value = self._string_value(given) if given and form == "string" else self.visit(given)
            self.inside = outer
        if self.awaits_context(field.value):
            self.expect(field.value, Expected(use))

    def _literal_method(self, literal: Symbol, member: Node, key: Node, function: Node) -> None:
        if key.type == "computed_property_name":
            self.add_symbol(key, words.INDEX_SIGNATURE, "field", ("unlisted",))
        else:
            self.member(literal.expected, key, "key", text=self.key_text(key))
        self.function(member, function, key, self.member_traits(member) if member is function else (), is_member=True)

    def _literal_spread(self, literal: Symbol, spread: Node) -> None:
        value = self.visit(spread.children[-1])
        self.expect(value, Variable(value=literal.expected))
        literal.bases = (self.add(TypeOf(value)), *literal.bases)

    # JSX

    def on_jsx_element(self, node: Node) -> int:
        self._on_children(node)
        return self.literal("Element")

    def on_jsx_closing_element(self, node: Node) -> None:
        self._component(node.child_by_field_name("name"))

    def on_jsx_opening_element(self, node: Node) -> int:
        """A component is called with its attributes as one object."""
        component = self._component(node.child_by_field_name("name"))
        type_arguments = self.children(node.child_by_field_name("type_arguments"))
        attributes = node.children_by_field_name("attribute")
        if component is None:
            for attribute in attributes:
                self.visit(attribute.children[-1] if attribute.type == "jsx_attribute" else attribute)
            return self.literal("Element")
        outer = self.inside
        literal, properties = self._open_literal(node)
        for attribute in attributes:
            key, *rest = attribute.children
            if attribute.type != "jsx_attribute":
                for spread in parts(attribute):
                    self._literal_spread(literal, spread)
            elif self.text(key) in ("key", "ref") or not self.text(key).isidentifier():
                self.visit(rest[-1] if rest else None)  # these need not be among the component's properties
            else:
                self._literal_field(literal, attribute, key, rest[-1] if rest else None)
        self.inside = outer
        self.call(component, [properties], has_spread=True, type_arguments=type_arguments)
        return self.literal("Element")

    on_jsx_self_closing_element = on_jsx_opening_element

    def _component(self, name: Node | None) -> int | None:
        """Reads a tag's name. None for one of the platform's own elements."""
        if name is None or (name.type != "member_expression" and self.text(name)[:1].islower()):
            return None
        return self.visit(name)

    # Conditions

    def on_binary_expression(self, node: Node) -> int:
        return self.condition(node)[0]

    def on_unary_expression(self, node: Node) -> int:
        self._probe(self.visit(node.children[-1]))
        return self.literal({"typeof": "String", "void": "null", "!": "boolean"}.get(node.children[0].type, "number"))

    def on_ternary_expression(self, node: Node) -> int:
        _, holds, fails = self.condition(node.child_by_field_name("condition"))
        first = self.given(holds, node.child_by_field_name("consequence"))[0]
        return self.either([first, self.given(fails, node.child_by_field_name("alternative"))[0]])

    def narrow(self, narrowed: Narrowed) -> None:
        """Gives names their narrower types, from here to the end of the scope."""
        for name, position in narrowed.items():
            self.scopes.define(name, position)

    def given(self, narrowed: Narrowed, node: Node | None) -> Condition:
        """Reads a node that runs only where some names have narrower types."""
        if not narrowed:
            return self.condition(node)
        self.scopes.open()
        self.narrow(narrowed)
        read = self.condition(node)
        self.scopes.close()
        return read

    def condition(self, node: Node | None) -> Condition:
        """Reads an expression, with what its outcome shows."""
        kind = node.type if node else ""
        if node and kind == "parenthesized_expression" and node.child_count == 3:
            return self.condition(node.children[1])
        if node and kind == "unary_expression" and node.children[0].type == "!":
            _, holds, fails = self.condition(node.children[-1])
            return self.literal("boolean"), fails, holds
        if node and kind == "binary_expression":
            return self._binary(node)
        value = self.visit(node)
        if kind == "identifier" and self.named_conditions and (named := self.named_conditions.get(self.text(node))):
            return value, named[1], named[2]
        if kind == "member_expression":
            self._probe(value)
        elif kind == "call_expression" and (subject := self.guarded_by(value)) != NONE:
            return value, *self.narrowings(subject, words.GUARDED, words.NOT_GUARDED, [value])
        return value, _NOTHING, _NOTHING

    def _probe(self, position: int) -> None:
        tested = self.expressions[position] if position != NONE and not self.is_checked else None
        if isinstance(tested, Member | Name):
            self.probed.add(tested.name.rpartition(".")[2])

    def guarded_by(self, position: int) -> int:
        """What a call may prove something of, were it of a type guard: its first argument, or else its receiver."""
        call = self.expressions[position] if position != NONE else None
        if type(call) is not Call or call.callee == NONE:
            return NONE
        callee = self.expressions[call.callee]
        subject = call.arguments[0] if call.arguments else callee.receiver if type(callee) is Member else NONE
        return subject if subject != NONE and type(self.expressions[subject]) is not SelfReference else NONE

    def _binary(self, node: Node) -> Condition:
        children = node.children if node.child_count == 3 else [each for each in node.children if not each.is_extra]
        operator, right = children[1].type, children[-1]
        if operator in ("&&", "||", "??"):
            self.count_branch()
            first, holds, fails = self.condition(children[0])
            if operator == "&&":
                second, also_holds, also_fails = self.given(holds, right)
                return second, {**holds, **also_holds}, self._in_either(fails, also_fails)
            second, also_holds, also_fails = self.given(fails, right)
            value = self.either([first, second])
            return value, self._in_either(holds, also_holds), {**fails, **also_fails}
        first, second = self.visit(children[0]), self.visit(right)
        if operator not in _COMPARISONS:
            return self.literal("PropertyKey" if operator == "+" else "number"), _NOTHING, _NOTHING
        holds = fails = _NOTHING
        if right.type in ("undefined", "null"):
            self._probe(first)
        if operator == "instanceof":
            holds, fails = self.narrowings(first, words.IS, words.IS_NOT, [second])
        elif operator == "in" and children[0].type == "string":
            holds, _ = self.narrowings(second, words.HAS, "", [self._string_value(children[0])])
        elif operator in _EQUALITIES and right.type in ("string", "member_expression"):
            holds, fails = self.tagged(first, [self.tag(right, second)])
            holds, fails = (holds, fails) if _EQUALITIES[operator] else (fails, holds)
        return self.literal("boolean"), holds, fails

    def tag(self, node: Node, value: int) -> int:
        """The value, already read, with which a member is compared."""
        return self._string_value(node) if node.type == "string" else value

    def tagged(self, compared: int, tags: Sequence[int]) -> tuple[Narrowed, Narrowed]:
        """What `shape.kind === "circle"` shows of `shape`."""
        member = self.expressions[self.unnarrowed(compared)] if compared != NONE else None
        if type(member) is not Member:
            return _NOTHING, _NOTHING
        return self.narrowings(member.receiver, words.TAGGED, words.NOT_TAGGED, [compared, *tags])

    def narrowings(self, subject: int, holds: str, fails: str, arguments: Sequence[int]) -> tuple[Narrowed, Narrowed]:
        """The narrowings of a name or a path where a check holds and where it fails."""
        path = self._path(subject)
        if not path:
            return _NOTHING, _NOTHING
        if "." in path or path == "this":
            self._narrowed_members.add(path.rpartition(".")[2])
        positive = {path: self.add(Operation(holds, subject, tuple(arguments)))}
        return positive, {path: self.add(Operation(fails, subject, tuple(arguments)))} if fails else _NOTHING

    def _in_either(self, first: Narrowed, second: Narrowed) -> Narrowed:
        shared = (name for name in first if name in second)
        return {name: self.add(Operation(words.ANY_OF, NONE, (first[name], second[name]))) for name in shared}

    def _path(self, position: int) -> str:
        """`a.b.c` or `this.a`, if that is all that an expression is."""
        expression = self.expressions[position] if position != NONE else None
        if type(expression) is Name:
            return expression.name
        if type(expression) is not Member:
            return "this" if position == self.this != NONE else ""
        holder = self._path(expression.receiver)
        return holder and f"{holder}.{expression.name}"

    def unnarrowed(self, position: int) -> int:
        """The member or `this` behind a path that has just been read."""
        expression = self.expressions[position] if position != NONE else None
        return expression.definition if type(expression) is Name and not expression.line else position
