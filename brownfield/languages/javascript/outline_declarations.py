"""The part of outlining JavaScript and TypeScript that reads functions, classes, types and variables."""

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from brownfield.languages.javascript import outline_words as words
from brownfield.languages.javascript.outline_expressions import FUNCTION_VALUES, ExpressionReader
from brownfield.languages.javascript.outline_types import DocType
from brownfield.languages.outlines.expressions import (
    NONE,
    Declared,
    Expected,
    Generic,
    Imported,
    InstanceOf,
    Item,
    Member,
    Operation,
    SelfReference,
    Tuple,
    Variable,
)
from brownfield.languages.outlines.records import Symbol, SymbolKind, Trait
from brownfield.languages.outlines.scopes import Space
from brownfield.languages.parsing import parts
from brownfield.patterns import regex

# Takes each name in a pattern, with its value.
Binding = Callable[[Node, int], None]

_WITH_PROTOTYPE = regex(rb"^([\w$]+)\.prototype\b", re.MULTILINE)
_ADDS_MEMBERS = regex(rb"assign\(\s*this\b|definePropert\w+\(\s*this\b|this\[[^\]\n]*\]\s*=[^=]|new Proxy\(")
_REQUIRED = regex(rb"""require\(\s*['"][^'"\n]+['"]\s*\)(?:\.[\w$]+)?""")
_CONDITION_NAME = regex(rb"_?(?:is|has|can)[A-Z]")
_PROPERTY_MARKS = frozenset({"accessibility_modifier", "readonly", "override_modifier"})


class OpenClass:
    """A class whose members are being read."""

    def __init__(self, position: int, instance: int, itself: int, parent: int) -> None:
        self.position = position
        self.instance, self.itself, self.parent = instance, itself, parent  # `this`, a static `this`, and `super`
        self.declared: set[str] = set()
        # Each assignment to a member of `this`: the assignment, the name, the documented type and the value.
        self.assigned: list[tuple[Node, Node, int, int]] = []


class DeclarationReader(ExpressionReader):
    """Reads everything that gives a name a meaning, other than imports."""

    def __init__(self, source: bytes, *, is_typescript: bool) -> None:
        super().__init__(source, is_typescript=is_typescript)
        self.top_level: dict[str, int] = {}  # the expression behind each of the file's own names
        self.defined_in_order: list[str] = []  # the same names, once for each declaration
        self.classes: dict[int, OpenClass] = {}  # by the expression for their `this`
        self.outermost_depth = 1  # of the scope in which variables are symbols: the file's, or a namespace's
        has_prototypes = not is_typescript and b".prototype" in source
        self._with_prototype = {each.decode() for each in _WITH_PROTOTYPE.findall(source)} if has_prototypes else set()

    def define(self, name: str, definition: int, *spaces: Space) -> None:
        """Makes a name mean an expression in all of the open scope."""
        for space in spaces:
            self.scopes.define(name, definition, space, hoisted=True)
        if self.scopes.depth == 1:
            self.top_level.setdefault(name, definition)
            self.defined_in_order.append(name)

    def define_next(self, name: Node | None, *spaces: Space) -> None:
        """Makes a name mean the symbol that is about to be declared."""
        self.define(self.text(name) or "default", self.add(Declared(len(self.symbols))), *spaces)

    # Functions

    def on_function_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.define_next(name, "value")
        self._named_function(node, node, name)

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def _named_function(self, whole: Node, node: Node, name: Node | None) -> None:
        if self.scopes.depth > 1 or self.text(name) not in self._with_prototype:
            self.function(whole, node, name, text=self.text(name) or "default")
            return
        # A function with a prototype is a class, written as classes were before there was a keyword for them.
        outer = self.this
        with self.declaring(whole, name, "type", ["open"], body=node.child_by_field_name("body")):
            opened = self._open_class()
            self.function(whole, node, name, text="constructor", is_member=True, this=opened.instance)
        self.this = outer

    def on_arrow_function(self, node: Node) -> int:
        position = len(self.symbols)
        symbol = self.function(node, node, None)
        symbol.expected = self.add(Expected())
        return self.await_context(self.add(Declared(position)), symbol.expected)

    on_function_expression = on_generator_function = on_arrow_function

    def function(
        self,
        whole: Node,
        node: Node,
        name: Node | None,
        traits: Iterable[Trait] = (),
        *,
        is_member: bool = False,
        text: str = "",
        this: int | None = None,
        owner: int | None = None,
    ) -> Symbol:
        """`this` is what the word means in the function. By default it is what the surroundings expect."""
        form, body = node.type, node.child_by_field_name("body")
        text = text or (self.key_text(name) if name else "")
        kind: SymbolKind = "function" if not is_member else "constructor" if text == "constructor" else "method"
        outer = (self.this, self.yielded, self.named_conditions)
        with self.declaring(whole, name, kind, traits, text=text, body=body, owner=owner) as symbol:
            self.yielded, self.named_conditions = [], {}
            if "async" not in symbol.traits and self.source.startswith(b"async", node.start_byte):
                symbol.traits += ("async",) if node.children[0].type == "async" else ()
            if form != "arrow_function":
                self.this = self.add(Operation("this", NONE, (self.inside,))) if this is None else this
                if form in FUNCTION_VALUES and (own_name := node.child_by_field_name("name")):
                    self.define(self.text(own_name), self.add(Declared(self.inside)), "value")
            documented = self.documented(whole) if self.has_doc_types else None
            self.heading(node, symbol, documented)
            if symbol.bases:
                self.this = self.add(InstanceOf(symbol.bases[0]))
            if whole.type == "variable_declarator" or whole.type.endswith("field_definition") or documented:
                self._written_type_of_function(whole, symbol, documented)
            self._function_body(body, symbol)
        self.this, self.yielded, self.named_conditions = outer
        return symbol

    def _written_type_of_function(self, whole: Node, symbol: Symbol, documented: dict[str, DocType] | None) -> None:
        written = self.doc_type(documented.get("@type")) if documented else self.field(whole, "type")
        if written != NONE and symbol.name:
            symbol.expected = self.add(InstanceOf(written))
            symbol.modifiers += (words.TYPED,)

    def _function_body(self, body: Node | None, symbol: Symbol) -> None:
        if body is None:
            symbol.modifiers += (words.SIGNATURE,)
            return
        proved = symbol.value
        if body.type == "statement_block":
            for statement in body.named_children:
                self.body(statement)
        else:
            self.returns(self.body(body))
        if self.yielded and proved == NONE:
            symbol.value = self.scopes.either(self.yielded)
            symbol.modifiers += (words.GENERATOR,)

    def heading(self, node: Node, symbol: Symbol, documented: dict[str, DocType] | None = None) -> None:
        listed = node.child_by_field_name("parameters")
        if self.is_typescript:
            self.type_parameters(node.child_by_field_name("type_parameters"))
        for each in listed.named_children if listed else filter(None, [node.child_by_field_name("parameter")]):
            if not each.is_extra:
                self._parameter(each, symbol, documented)
        if documented:
            symbol.type = self.doc_type(documented.get("@return"))
        elif written := node.child_by_field_name("return_type") or node.child_by_field_name("type"):
            self.result(written, symbol)
        elif "property" in symbol.traits and symbol.parameters:  # a setter
            symbol.type = symbol.parameters[0].type

    def _parameter(self, node: Node, symbol: Symbol, documented: dict[str, DocType] | None) -> None:
        form, pattern, written, default = node.type, node, NONE, None
        if form in ("required_parameter", "optional_parameter"):
            pattern = node.child_by_field_name("pattern") or node
            if node.child_count > 1:
                written, default = self.field(node, "type"), node.child_by_field_name("value")
        elif form == "assignment_pattern":
            pattern, default = node.children[0], node.children[-1]
        if pattern is node and form.endswith("_parameter"):
            return
        shape = pattern.type
        if shape == "this":
            symbol.bases = (written,)
            return
        is_rest = shape == "rest_pattern"
        pattern = pattern.children[-1] if is_rest else pattern
        name = self.text(pattern) if pattern.type == "identifier" else ""
        written = self.doc_type(documented.get(name)) if documented else written
        if is_rest:
            self._rest_parameter(node, pattern, name, self.array_of(written) if documented else written)
            return
        value = self.parameter(name, written, has_default=default is not None or form == "optional_parameter")
        if default:
            given = self.visit(default)
            self.expect(given, Expected(value))
            value = self.add(Operation("default", value, (given,))) if written == NONE else value
        if name:
            self.scopes.define(name, value, hoisted=True)
        else:
            self.destructure(pattern, value, self.define_local)
        if node.start_byte != pattern.start_byte and form.endswith("_parameter"):
            self._parameter_property(node, pattern, written, value)

    def _rest_parameter(self, node: Node, pattern: Node, name: str, written: int) -> None:
        expression = self.expressions[written] if written != NONE else None
        if isinstance(expression, Tuple):  # it stands for that many parameters, of which some may be optional
            is_fixed = b"?" not in self.source[pattern.end_byte : node.end_byte]
            for item in expression.items:
                self.parameter(name, item, has_default=not is_fixed)
        else:
            element = NONE if written == NONE else self.standard("IndexedAccess", written, self.plain_type("number"))
            self.parameter(name, element, "rest")
        array = self.array_of(NONE) if written == NONE else written
        self.destructure(pattern, self.add(InstanceOf(array)), self.define_local)

    def _parameter_property(self, node: Node, name: Node, written: int, value: int) -> None:
        """Reads what stands before a parameter: its decorators, and keywords that make it a field as well."""
        self.decorators(node)
        if any(each.type in _PROPERTY_MARKS for each in node.children):
            owner = self.symbols[self.inside].owner
            with self.declaring(node, name, "field", self.member_traits(node), owner=owner) as field:
                field.type, field.value = written, value

    def decorators(self, node: Node) -> None:
        """Reads the decorators of a class, a member or a parameter."""
        for decorator in node.children_by_field_name("decorator"):
            self.visit(decorator)

    # Classes

    def on_class_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.define_next(name, "value", "type")
        self.read_class(node, node, name, self.text(name) or "default")

    on_abstract_class_declaration = on_class_declaration

    def on_class(self, node: Node) -> int:
        name, position = node.child_by_field_name("name"), len(self.symbols)
        self.read_class(node, node, name, self.text(name))
        return self.add(Operation("class", NONE, (position,)))

    def read_class(self, whole: Node, node: Node, name: Node | None, text: str) -> None:
        """Reads the class `node` as a symbol that spans `whole`."""
        body, outer = node.child_by_field_name("body"), (self.this, self.super)
        traits: list[Trait] = ["abstract"] if node.type == "abstract_class_declaration" else []
        if not self.is_typescript and _ADDS_MEMBERS.search(self.source, node.start_byte, node.end_byte):
            traits.append("open")
        with self.declaring(whole, name, "type", traits, text=text, body=body) as symbol:
            if node.type == "class" and (own_name := node.child_by_field_name("name")):
                self.define(self.text(own_name), self.add(Declared(self.inside)), "value", "type")
            self.decorators(node)
            if not self.is_typescript and (text in self._with_prototype or node.child_by_field_name("decorator")):
                symbol.traits += ("open",)
            self.type_parameters(node.child_by_field_name("type_parameters"))
            for heritage in node.named_children:
                if heritage.type == "class_heritage":
                    symbol.bases = tuple(base for clause in parts(heritage) for base in self._bases(clause))
            opened = self._open_class()
            for member in body.named_children if body else ():
                self._class_member(member, opened)
            self.declare_assigned(opened)
        self.this, self.super = outer

    def _open_class(self) -> OpenClass:
        instance, itself = self.add(SelfReference(self.inside)), self.add(SelfReference(self.inside, "type"))
        opened = OpenClass(self.inside, instance, itself, self.add(SelfReference(self.inside, "super")))
        self.classes[instance] = opened
        return opened

    def _bases(self, clause: Node) -> list[int]:
        if clause.type == "implements_clause":
            return self.children(clause)
        if clause.type != "extends_clause":
            return [self.visit(clause)]
        base, written = self.field(clause, "value"), clause.child_by_field_name("type_arguments")
        return [self.add(Generic(base, tuple(self.children(written)))) if written else base]

    def _class_member(self, member: Node, opened: OpenClass) -> None:
        name = member.child_by_field_name("name") or member.child_by_field_name("property")
        traits = self.member_traits(member) if name else []
        self.this, self.super = opened.itself if "static" in traits or not name else opened.instance, opened.parent
        if name is None or member.type == "index_signature":
            self.visit(member)
            return
        opened.declared.add(self.text(name))
        value, is_field = member.child_by_field_name("value"), member.type.endswith("field_definition")
        if not is_field or (value and value.type in FUNCTION_VALUES):
            self.function(member, value or member, name, traits, is_member=True, this=self.this)
            self.decorators(member)
            return
        with self.declaring(member, name, "field", traits, text=self.key_text(name), body=value) as field:
            self.decorators(member)
            field.type, field.value = self._typed_value(member, value)

    def declare_assigned(self, opened: OpenClass) -> None:
        """Declares the fields that a JavaScript class only assigns. The first assignment of each is the one to show."""
        shown = set()
        for assignment, name, written, value in opened.assigned:
            text = self.text(name)
            if text not in opened.declared:
                traits: list[Trait] = ["unlisted"] if text in shown else []
                with self.declaring(assignment, name, "field", traits, owner=opened.position) as field:
                    field.type, field.value = written, value
                shown.add(text)
        opened.assigned = []

    # TypeScript's declarations

    def on_interface_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.define_next(name, "type")
        with self.declaring(node, name, "type", ["interface"]) as symbol:
            self.type_parameters(node.child_by_field_name("type_parameters"))
            for clause in node.named_children:
                if clause.type == "extends_type_clause":
                    symbol.bases = tuple(self.children(clause))
                elif clause.type in ("interface_body", "object_type"):
                    self.signatures(clause.named_children)

    def on_type_alias_declaration(self, node: Node) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        self.define_next(name, "type")
        body = value if value and value.type == "object_type" else None
        with self.declaring(node, name, "type", ["alias"], body=body) as symbol:
            self.type_parameters(node.child_by_field_name("type_parameters"))
            symbol.type = self.visit(value)

    def on_enum_declaration(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        self.define_next(name, "value", "type")
        with self.declaring(node, name, "type") as symbol:
            symbol.type = self.plain_type("PropertyKey")
            for member in parts(body) if body else ():
                key = member.child_by_field_name("name") or member
                self.define_next(key, "value")
                with self.declaring(member, key, "field", ["static"], text=self.key_text(key)) as field:
                    # Each member is its own type, by which the options of a union can be told apart.
                    field.type = self.plain_type(f"{words.QUOTE}{symbol.name}.{field.name}")
                    self.field(member, "value")

    # Variables

    def on_lexical_declaration(self, node: Node) -> None:
        is_var = node.type == "variable_declaration"
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                self._declarator(declarator, is_var=is_var)

    on_variable_declaration = on_using_declaration = on_lexical_declaration

    def _declarator(self, node: Node, *, is_var: bool) -> None:
        name, value = node.children[0], node.child_by_field_name("value")
        form, is_outermost = value.type if value else "", self.scopes.depth == self.outermost_depth
        if name.type != "identifier":
            written, given = self._typed_value(node, value)
            whole = self.add(InstanceOf(written)) if written != NONE else given
            self.destructure(name, whole, self._define_outermost if is_outermost else self._definer(is_var))
        elif value and (form in FUNCTION_VALUES or form == "class"):
            self.define_next(name, "value")
            if form == "class":
                self.read_class(node, value, name, self.text(name))
            else:
                self._named_function(node, value, name)
        elif value and _REQUIRED.fullmatch(self.source, value.start_byte, value.end_byte):
            self.define(self.text(name), self.visit(value), "value", "type")
        elif is_outermost:
            self.define_next(name, "value")
            with self.declaring(node, name, "variable", body=value) as symbol:
                symbol.type = self.field(node, "type")
                symbol.type, symbol.value = self._typed_value(node, value, symbol.type)
        elif node.child_count == 3 and _CONDITION_NAME.match(self.source, node.start_byte):
            condition = self.named_conditions[self.text(name)] = self.condition(value)
            self._definer(is_var)(name, condition[0])
        else:
            self._definer(is_var)(name, self.add(Variable(*self._typed_value(node, value))))

    def _typed_value(self, node: Node, value: Node | None, written: int = NONE) -> tuple[int, int]:
        """Reads the type and the value of a variable or a field."""
        if written == NONE:
            written = self.doc_type(self.documented(node).get("@type")) if self.has_doc_types else NONE
            written = self.field(node, "type") if written == NONE else written
        given = self.visit(value)
        if written != NONE:
            self.expect(given, InstanceOf(written))
        return written, given

    def _definer(self, is_var: bool) -> Binding:
        return self._define_in_function if is_var else self.define_local

    def define_local(self, name: Node, value: int) -> None:
        """Defines a name in all of the open block."""
        self.scopes.define(self.text(name), self._as_variable(value), hoisted=True)

    def _define_in_function(self, name: Node, value: int) -> None:
        self.scopes.define_in_function(self.text(name), self._as_variable(value))

    def _define_outermost(self, name: Node, value: int) -> None:
        if self._is_imported(value):
            self.define(self.text(name), value, "value", "type")
            return
        self.define_next(name, "value")
        with self.declaring(name, name, "variable") as symbol:
            symbol.value = value

    def _as_variable(self, value: int) -> int:
        """A name that is taken from a module means what it means there. Any other only has its value."""
        is_ready = value != NONE and (type(self.expressions[value]) is Variable or self._is_imported(value))
        return value if is_ready else self.add(Variable(NONE, value))

    def _is_imported(self, position: int) -> bool:
        member = self.expressions[position] if position != NONE else None
        return type(member) is Member and member.role == "import"

    def destructure(self, pattern: Node, value: int, bind: Binding) -> None:
        """Reads a pattern, in which each key is a use of the value's member."""
        form = pattern.type
        if form == "object_pattern":
            is_module = value != NONE and type(self.expressions[value]) is Imported
            for part in parts(pattern):
                self._destructure_key(part, value, bind, is_module=is_module)
        elif form == "array_pattern":
            position = 0
            for part in pattern.children:
                if part.type == ",":
                    position += 1
                elif part.type == "rest_pattern":
                    rest = self.add(Operation("array", self.add(Operation("iterate", value))))
                    self.destructure(part.children[-1], rest, bind)
                elif part.is_named and not part.is_extra:
                    self.destructure(part, self.add(Item(value, position)), bind)
        elif form in ("assignment_pattern", "object_assignment_pattern"):
            default = self.visit(pattern.children[-1])
            self.expect(default, Expected(value))
            self.destructure(pattern.children[0], self.add(Operation("default", value, (default,))), bind)
        else:
            bind(pattern, value)

    def _destructure_key(self, part: Node, value: int, bind: Binding, *, is_module: bool) -> None:
        key = part.children[0] if part.child_count else part
        target = part.children[-1] if part.type in ("pair_pattern", "rest_pattern") else part
        if part.type == "rest_pattern":
            taken = value
        elif key.type == "computed_property_name":
            taken = self.add(Operation("index", value, tuple(self.children(key))))
        else:
            taken = self.member(value, key, "import" if is_module else "value", text=self.key_text(key))
        self.destructure(target, taken, bind)
