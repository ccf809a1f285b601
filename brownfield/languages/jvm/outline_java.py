"""Outlines a Java file."""

from collections.abc import Mapping
from typing import ClassVar

from tree_sitter import Node

from brownfield.languages.jvm.grammar_gaps import parse_java
from brownfield.languages.jvm.outline_shared import COMPLETE, COMPONENT, ENUM, JvmReader, child, named
from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Declared,
    Either,
    Generic,
    InstanceOf,
    Item,
    Member,
    Name,
    Operation,
    SelfReference,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.outlines.records import Outline, Symbol, Trait

_TRAITS: dict[str, Trait] = {"private": "private", "static": "static", "abstract": "abstract", "@Override": "override"}
_INTERFACES = ("interface_declaration", "annotation_type_declaration")
_LOMBOK_GETTERS = frozenset({"@Data", "@Getter", "@Value"})
_PRIMITIVES = {"int": "Integer", "char": "Character"}
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


def read_java(source: bytes) -> Outline:
    """The outline of a Java file."""
    root, rescued = parse_java(source)
    reader = JavaReader(source)
    outline = reader.read(root)
    reader.rescue(rescued)
    return outline


class JavaReader(JvmReader):
    """Reads Java. A bare name that no local defines is left to the binder, as a supertype may supply it."""

    BRANCHES = frozenset(
        {"if_statement", "for_statement", "enhanced_for_statement", "while_statement", "do_statement"}
        | {"catch_clause", "ternary_expression", "guard"}
    )
    BLOCKS = frozenset({"block", "for_statement", "catch_clause", "try_with_resources_statement", "switch_rule"})
    IGNORED = frozenset(
        {"line_comment", "block_comment", "package_declaration", "module_declaration"}
        | {"break_statement", "continue_statement"}
    )
    WRAPPERS = frozenset({"parenthesized_expression", "annotated_type", "wildcard", "unary_expression", "pattern"})
    LITERALS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("true", "false"), "Boolean"),
        **{f"{base}_integer_literal": "Integer" for base in ("decimal", "hex", "octal", "binary")},
        "decimal_floating_point_literal": "Double",
        "character_literal": "Character",
        "null_literal": "null",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._has_generator = b"lombok." in source
        self._subject = NONE  # of the innermost switch

    def on_import_declaration(self, node: Node) -> None:
        parts, name = [], child(node, "scoped_identifier")
        while name and name.type == "scoped_identifier":
            parts.append(name.named_children[-1])
            name = name.child_by_field_name("scope")
        self.import_path([*filter(None, [name]), *reversed(parts)])

    # Types

    def on_class_declaration(self, node: Node) -> None:
        name, body, words = node.child_by_field_name("name"), node.child_by_field_name("body"), self._modifiers(node)
        traits = self._traits(words) + (["interface", "abstract"] if node.type in _INTERFACES else [])
        traits += ["open", "wrapped"] if self._has_generator else []
        is_local = self.innermost_kind() not in (None, "type")
        if is_local:
            self.local_type(self.text(name))
        with self.declaring(node, name, "type", dict.fromkeys(traits)) as symbol:
            symbol.modifiers += (COMPLETE,) if "@Complete" in words else ()
            self._heading(node)
            superclass = self.children(child(node, "superclass"))
            listed = child(node, "super_interfaces", "extends_interfaces")
            symbol.bases = (*superclass, *self.children(listed and child(listed, "type_list")))
            if node.type == "enum_declaration":
                symbol.bases += (self.standard("Enum", self.add(Declared(self.inside))),)
                symbol.modifiers += (ENUM,)
            self.visit(child(node, "permits"))
            if node.type == "record_declaration":
                self._components(node, name, body)
            elif node.type == "class_declaration" and not named(body, "constructor_declaration"):
                with self.declaring(name or node, name, "constructor", ["unlisted"]):
                    self._implicit_super(symbol, symbol.line)
            self._members(body, is_local=is_local)
            if not _LOMBOK_GETTERS.isdisjoint(words):
                self._getters(node)

    on_interface_declaration = on_enum_declaration = on_class_declaration
    on_record_declaration = on_annotation_type_declaration = on_class_declaration

    def _members(self, body: Node | None, *, is_local: bool) -> None:
        """The fields of a local class hide the locals around it."""
        owner = self.inside
        for each in named(body):
            first = len(self.symbols)
            self.body(each)
            for position in range(first, len(self.symbols)) if is_local and each.type == "field_declaration" else ():
                if self.symbols[position].owner == owner:
                    self.scopes.define(self.symbols[position].name, NONE, hoisted=True)

    def _anonymous_class(self, body: Node, base: int) -> int:
        with self.declaring(body, None, "type", ["open"] if self._has_generator else []) as symbol:
            symbol.bases, position = (base,), self.inside
            self._members(body, is_local=True)
        return self.add(Declared(position))

    def _components(self, node: Node, name: Node | None, body: Node | None) -> None:
        """A record's fields, with the accessors and the constructor that the compiler writes."""
        components = []
        for each in named(node.child_by_field_name("parameters")):
            with self.declaring(each, self._parameter_name(each), "field") as field:
                written = self._parameter_type(each)
                field.type = self.standard("Array", written) if each.type == "spread_parameter" else written
                field.modifiers = (COMPONENT,)
            self.generated(each, field.name, field.type)
            components.append((field.name, written, each.type == "spread_parameter"))
        compact = body and child(body, "compact_constructor_declaration")
        spelled = compact.child_by_field_name("name") if compact else name
        with self.declaring(compact or node, spelled, "constructor", [] if compact else ["unlisted"]):
            for label, written, is_rest in components:
                self.parameter(label, written, "rest" if is_rest else "positional")
            if compact:
                self._heading(compact)
                self.body(compact.child_by_field_name("body"))

    def on_compact_constructor_declaration(self, node: Node) -> None:
        """It is read with its record's components."""

    def _getters(self, node: Node) -> None:
        """Declares the getters that Lombok writes, so that a chain of calls can be followed through them."""
        members = [each for each in self.symbols[self.inside :] if each.owner == self.inside]
        declared = {each.name for each in members}
        for field in (each for each in members if each.kind == "field"):
            if (getter := f"get{field.name[:1].upper()}{field.name[1:]}") not in declared:
                self.generated(node, getter, field.type)

    # Members

    def on_enum_constant(self, node: Node) -> None:
        enum, own = self.symbols[self.inside], self.add(Declared(self.inside))
        with self.declaring(node, node.child_by_field_name("name"), "field", ["static", "separate"]) as field:
            field.type = own
            self._heading(node)
            arguments = self.children(node.child_by_field_name("arguments"))
            self.call(self.constructors_of(own, field.line, enum.name), arguments)
            if body := node.child_by_field_name("body"):
                enum.traits += () if "abstract" in enum.traits else ("abstract",)
                self._anonymous_class(body, own)

    def on_field_declaration(self, node: Node) -> None:
        words, written = self._modifiers(node), NONE
        traits: list[Trait] = [*self._traits(words), "separate"]
        for declarator in node.children_by_field_name("declarator"):
            name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            with self.declaring(node, name, "field", traits, body=value) as field:
                if written == NONE:
                    self._heading(node)
                    written = self.field(node, "type")
                field.type = self._with_dimensions(written, declarator)
                field.modifiers = (COMPONENT,) if "@Component" in words else ()
                self.expect(self.visit(value), InstanceOf(field.type))

    on_constant_declaration = on_field_declaration

    def on_method_declaration(self, node: Node) -> None:
        words, body, owner = self._modifiers(node), node.child_by_field_name("body"), self.enclosing_type()
        traits = self._traits(words)
        if body is None and "native" not in words and "abstract" not in traits:
            traits += ["abstract", "optional"] if node.child_by_field_name("value") else ["abstract"]
        with self.declaring(
            node, node.child_by_field_name("name"), "method" if owner else "function", traits
        ) as symbol:
            self._heading(node)
            symbol.type = self._with_dimensions(self.field(node, "type"), node)
            self._parameters(node.child_by_field_name("parameters"))
            self.visit(child(node, "throws"))
            self.field(node, "value")
            self.body(body)

    on_annotation_type_element_declaration = on_method_declaration

    def on_constructor_declaration(self, node: Node) -> None:
        traits, body = self._traits(self._modifiers(node)), node.child_by_field_name("body")
        with self.declaring(node, node.child_by_field_name("name"), "constructor", traits) as symbol:
            self._heading(node)
            self._parameters(node.child_by_field_name("parameters"))
            self.visit(child(node, "throws"))
            if (owner := self.enclosing_type()) and not named(body, "explicit_constructor_invocation"):
                self._implicit_super(owner, symbol.line)
            self.body(body)

    def _implicit_super(self, owner: Symbol, line: int) -> None:
        if owner.bases and ENUM not in owner.modifiers:
            self.call(self.constructors_of(owner.bases[0], line))

    def on_explicit_constructor_invocation(self, node: Node) -> None:
        owner, keyword, line = self.enclosing_type(), node.child_by_field_name("constructor"), node.start_point[0] + 1
        self.field(node, "object")
        callee = NONE
        if owner and keyword and keyword.type == "this":
            callee = self.constructors_of(self.add(SelfReference(self.inside)), line, owner.name)
        elif owner and owner.bases:
            callee = self.constructors_of(owner.bases[0], line)
        self.call(callee, self.children(node.child_by_field_name("arguments")))

    def _modifiers(self, node: Node) -> list[str]:
        """A declaration's keywords, and its annotations' names after an `@`."""
        first = node.child(0)
        return [
            f"@{self.text(each.child_by_field_name('name'))}" if each.is_named else each.type
            for each in (first.children if first and first.type == "modifiers" else ())
        ]

    def _traits(self, words: list[str]) -> list[Trait]:
        return [_TRAITS[word] for word in words if word in _TRAITS]

    def _heading(self, node: Node) -> None:
        """Reads a declaration's annotations and type parameters."""
        self.visit(child(node, "modifiers"))
        for each in named(node.child_by_field_name("type_parameters")):
            parameter = self.type_parameter(self.text(child(each, "type_identifier")))
            if bounds := self.children(child(each, "type_bound")):
                parameter.bound = self.add(Both(tuple(bounds))) if bounds[1:] else bounds[0]

    def _parameters(self, node: Node | None) -> None:
        for each in [node] if node and node.type == "identifier" else named(node):
            if each.type == "receiver_parameter":
                # In the standard library's description, `T this` is the receiver of a Kotlin extension.
                written = self.visit(each.named_children[-2])
                self.symbols[self.inside].bases = (written,) if b"@Extension" in self.source[:200] else ()
                continue
            name, written = self.text(self._parameter_name(each)), self._parameter_type(each)
            is_rest = each.type == "spread_parameter"
            value = self.parameter(name, written, "rest" if is_rest else "positional")
            self.local(name, self.standard("Array", written) if is_rest else written, value)

    def _parameter_name(self, node: Node) -> Node | None:
        holder = child(node, "variable_declarator") or node
        return node if node.type == "identifier" else holder.child_by_field_name("name")

    def _parameter_type(self, node: Node) -> int:
        self.visit(child(node, "modifiers"))
        if node.type == "spread_parameter":
            return self.visit(next(each for each in named(node) if each.type != "modifiers"))
        return self._with_dimensions(self.field(node, "type"), node)

    # Written types

    def on_type_identifier(self, node: Node) -> int:
        name = self.text(node)
        return NONE if name == "var" else self.name(node, "type", "type", text=name)

    def on_scoped_type_identifier(self, node: Node) -> int:
        return self.member(self.visit(node.named_children[0]), node.named_children[-1], "type")

    on_scoped_identifier = on_scoped_type_identifier

    def on_generic_type(self, node: Node) -> int:
        base, arguments = self.visit(node.named_children[0]), self.children(node.named_children[-1])
        return self.add(Generic(base, tuple(arguments))) if arguments else base

    def on_array_type(self, node: Node) -> int:
        return self._with_dimensions(self.field(node, "element"), node)

    def on_integral_type(self, node: Node) -> int:
        keyword = self.text(node)
        return self.standard(_PRIMITIVES.get(keyword) or keyword.capitalize())

    on_floating_point_type = on_boolean_type = on_void_type = on_integral_type

    def _with_dimensions(self, written: int, node: Node) -> int:
        for each in node.children_by_field_name("dimensions"):
            self.visit(each)
            for _ in range(1 if each.type == "dimensions_expr" else self.text(each).count("[")):
                written = self.standard("Array", written)
        return written

    def _type(self, node: Node | None) -> int:
        """Reads a type that the grammar takes for a value."""
        if node and node.type == "scoped_identifier":
            return self.member(self._type(node.child_by_field_name("scope")), node.named_children[-1], "type")
        return self.name(node, "type", "type") if node and node.type == "identifier" else self.visit(node)

    def on_annotation(self, node: Node) -> None:
        instance = self.add(InstanceOf(self._type(node.child_by_field_name("name"))))
        for each in named(node.child_by_field_name("arguments")):
            self.member(instance, each.child_by_field_name("key"), "key")
            self.visit(each.child_by_field_name("value") if each.type == "element_value_pair" else each)

    on_marker_annotation = on_annotation

    # Statements

    def on_local_variable_declaration(self, node: Node) -> None:
        self.visit(child(node, "modifiers"))
        written = self.field(node, "type")
        for each in node.children_by_field_name("declarator"):
            value = self.field(each, "value")
            self.local(self.text(each.child_by_field_name("name")), self._with_dimensions(written, each), value)

    def on_resource(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self.local(self.text(name), self.field(node, "type"), self.field(node, "value"))
        else:
            self.children(node)

    def on_catch_formal_parameter(self, node: Node) -> None:
        caught = self.children(child(node, "catch_type"))
        self.local(self.text(node.child_by_field_name("name")), caught[0] if len(caught) == 1 else NONE)

    def on_enhanced_for_statement(self, node: Node) -> None:
        written, element = self.field(node, "type"), self.add(Operation("iterate", self.field(node, "value")))
        self.scopes.open()
        self.local(self.text(node.child_by_field_name("name")), self._with_dimensions(written, node), element)
        self.field(node, "body")
        self.scopes.close()

    def on_if_statement(self, node: Node) -> None:
        """A pattern's variable outlives the statement only if the test for it is negated."""
        condition = node.child_by_field_name("condition")
        spelled = self.source[condition.start_byte : condition.end_byte] if condition else b""
        is_scoped = b"instanceof" in spelled and b"!(" not in spelled
        if is_scoped:
            self.scopes.open()
        self.visit(condition)
        self.field(node, "consequence")
        if is_scoped:
            self.scopes.close()
        self.field(node, "alternative")

    def on_labeled_statement(self, node: Node) -> None:
        self.visit(node.named_children[-1])

    on_return_statement = Reader.read_return

    def on_switch_expression(self, node: Node) -> None:
        outer, self._subject = self._subject, self.field(node, "condition")
        self.scopes.open()
        self.field(node, "body")
        self.scopes.close()
        self._subject = outer

    def on_switch_label(self, node: Node) -> None:
        if node.named_child_count:
            self.count_branch()
        for each in named(node):
            if each.type == "identifier":
                # It is a constant of the subject's enum, or else any constant in scope.
                self.member(self.add(Operation("case", self._subject)), each, "key")
            else:
                self.visit(each)

    def on_instanceof_expression(self, node: Node) -> int:
        self.field(node, "left")
        written = self.field(node, "right")
        self.field(node, "pattern")
        if name := node.child_by_field_name("name"):
            self.local(self.text(name), written)
        return self.literal("Boolean")

    def on_type_pattern(self, node: Node, value: int = NONE) -> None:
        if len(parts := named(node)) > 1:
            self.local(self.text(parts[-1]), self.visit(parts[-2]), value)

    def on_record_pattern(self, node: Node) -> None:
        record = self.add(InstanceOf(self._type(node.named_children[0])))
        for position, each in enumerate(named(child(node, "record_pattern_body"))):
            if each.type == "record_pattern":
                self.visit(each)
            else:
                self.on_type_pattern(each, self.add(Item(record, position)))

    # Expressions

    def on_string_literal(self, node: Node) -> int:
        return self.literal("String")

    def on_this(self, node: Node) -> int:
        return self.add(SelfReference(self.inside))

    def on_super(self, node: Node) -> int:
        return self.add(SelfReference(self.inside, "super"))

    def on_field_access(self, node: Node) -> int:
        receiver, name = node.child_by_field_name("object"), node.child_by_field_name("field")
        if name and name.type == "this":
            return self.add(InstanceOf(self._type(receiver)))
        return self.member(self._receiver(node), name)

    def _receiver(self, node: Node) -> int:
        receiver = node.child_by_field_name("object")
        if (second := node.named_child(1)) and second.type == "super":
            return self.add(Operation("super", self.add(InstanceOf(self._type(receiver)))))
        return self.visit(receiver)

    def on_method_invocation(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        is_bare = name.start_byte == node.start_byte
        callee = self.name(name, space=None) if is_bare else self.member(self._receiver(node), name)
        type_arguments = self.children(node.child_by_field_name("type_arguments"))
        return self.call(callee, self.children(node.child_by_field_name("arguments")), type_arguments=type_arguments)

    def on_object_creation_expression(self, node: Node) -> int:
        first, written = node.children[0], node.child_by_field_name("type")
        if first.is_named and written and written.type == "type_identifier":  # `outer.new Inner()`
            callee = self.member(self.visit(first), written, "type")
        else:
            self.visit(first if first.is_named else None)
            callee = self.visit(written)
        instance = self.call(callee, self.children(node.child_by_field_name("arguments")))
        body = node.children[-1]
        return self._anonymous_class(body, callee) if body.type == "class_body" else instance

    def on_method_reference(self, node: Node) -> int:
        first, last = node.named_children[0], node.children[-1]
        if last.type != "new":
            return self.method_reference(self.member(self.visit(first), last))
        return self.method_reference(self._type(first))

    def on_lambda_expression(self, node: Node) -> int:
        body = node.child_by_field_name("body")
        with self.declaring(node, None, "function"):
            function = self.anonymous()
            self._parameters(node.child_by_field_name("parameters"))
            value = self.body(body)
            if body and body.type != "block":
                self.returns(value)
        return function

    def on_assignment_expression(self, node: Node) -> int:
        target = self.field(node, "left")
        written = self.expressions[target] if target != NONE else None
        if isinstance(written, Name | Member):
            written.role = "write"
        self.expect(self.field(node, "right"), Either((target,)))
        return target

    def on_binary_expression(self, node: Node) -> int:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = self.text(node.child_by_field_name("operator"))
        if operator in ("&&", "||"):
            self.count_branch()
        return self.literal("Boolean") if operator in _TESTS else self.add(Operation("arithmetic", left, (right,)))

    def on_ternary_expression(self, node: Node) -> int:
        self.field(node, "condition")
        return self.either([self.field(node, "consequence"), self.field(node, "alternative")])

    def on_cast_expression(self, node: Node) -> int:
        types = [self.visit(each) for each in node.children_by_field_name("type")]
        written = types[0] if len(types) == 1 else self.add(Both(tuple(types)))
        self.expect(self.field(node, "value"), InstanceOf(written))
        return self.add(InstanceOf(written))

    def on_array_access(self, node: Node) -> int:
        array = self.field(node, "array")
        self.field(node, "index")
        return self.add(Operation("iterate", array))

    def on_array_creation_expression(self, node: Node) -> int:
        written = self._with_dimensions(self.field(node, "type"), node)
        self.field(node, "value")
        return self.add(InstanceOf(written))

    def on_class_literal(self, node: Node) -> int:
        return self.add(InstanceOf(self.standard("Class", self.visit(node.named_children[0]))))
