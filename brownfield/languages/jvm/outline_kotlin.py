"""Outlines a Kotlin file: its classes, objects, functions and properties."""

from zlib import crc32

from tree_sitter import Node

from brownfield.languages.jvm.grammar_gaps import error_line, parse_kotlin
from brownfield.languages.jvm.outline_kotlin_expressions import TYPES, KotlinExpressionReader
from brownfield.languages.jvm.outline_shared import COMPANION, COMPONENT, ENUM, SINGLETON, child, named
from brownfield.languages.outlines.expressions import NONE, Declared, InstanceOf, Operation, SelfReference
from brownfield.languages.outlines.records import Outline, Passing, Symbol, SymbolKind, Trait
from brownfield.patterns import regex

# An `actual` declaration takes its defaults from the `expect` one, so its own signature proves nothing.
_TRAITS: dict[str, tuple[Trait, ...]] = {
    "private": ("private",),
    "internal": ("internal",),
    "abstract": ("abstract",),
    "sealed": ("abstract",),
    "override": ("override",),
    "suspend": ("async",),
    "actual": ("wrapped",),
    "expect": ("wrapped",),
    "interface": ("interface", "abstract"),
}
_OBJECTS = {"object_declaration": (SINGLETON,), "companion_object": (SINGLETON, COMPANION)}
_BODIES = ("class_body", "enum_class_body")
_DELEGATES = regex(rb"\sby\s")


def read_kotlin(source: bytes, *, is_script: bool) -> Outline:
    """The outline of a Kotlin file."""
    root, rescued = parse_kotlin(source, is_script=is_script)
    reader = KotlinReader(source)
    outline = reader.read(root)
    reader.rescue(rescued)
    if root.has_error:
        outline.error_line = error_line(root)
    return outline


class KotlinReader(KotlinExpressionReader):
    """Reads Kotlin's declarations."""

    def on_import_header(self, node: Node) -> None:
        self.import_path(named(child(node, "identifier")))

    def _modifiers(self, node: Node) -> list[str]:
        listed = [self.text(each) for each in named(child(node, "modifiers")) if each.type != "annotation"]
        return listed + [each.type for each in node.children if each.type in ("interface", "enum")]

    def _traits(self, node: Node) -> list[Trait]:
        return list(dict.fromkeys(trait for word in self._modifiers(node) for trait in _TRAITS.get(word, ())))

    def _heading(self, node: Node) -> None:
        """Reads a declaration's annotations, its type parameters, and the type that it extends."""
        self.visit(child(node, "modifiers"))
        parameters = {}
        for each in named(child(node, "type_parameters")):
            parameter = self.type_parameter(self.text(child(each, "type_identifier")))
            parameters[parameter.name] = parameter
            parameter.bound = self.written(each)
        for each in named(child(node, "type_constraints")):
            if constrained := parameters.get(self.text(child(each, "type_identifier"))):
                constrained.bound = self.written(each)
        if receiver := node.child_by_field_name("receiver"):
            self.symbols[self.inside].bases = (self.visit(receiver),)

    def _is_local(self) -> bool:
        return self.innermost_kind() not in (None, "type") or (self.inside == NONE and self.scopes.depth > 1)

    # Types

    def on_type_alias(self, node: Node) -> None:
        with self.declaring(node, child(node, "type_identifier"), "type", [*self._traits(node), "alias"]) as symbol:
            self._heading(node)
            symbol.type = self.written(node)

    def on_class_declaration(self, node: Node) -> int:
        name, body, words = child(node, "type_identifier"), child(node, *_BODIES), self._modifiers(node)
        if name and self._is_local():
            self.local_type(self.text(name))
        with self.declaring(node, name, "type", self._traits(node), body=body) as symbol:
            own = self.add(Declared(self.inside))
            self._heading(node)
            supertypes = named(node, "delegation_specifier")
            symbol.bases = tuple(
                self.written(each if child(each, *TYPES) else each.named_children[0]) for each in supertypes
            )
            if "enum" in words:
                symbol.bases += (self.standard("Enum", own),)
                symbol.modifiers, symbol.traits = (ENUM,), (*symbol.traits, "abstract")
            symbol.modifiers += _OBJECTS.get(node.type, ())
            heading_end = body.start_byte if body else node.end_byte
            is_delegating = supertypes and _DELEGATES.search(self.source, supertypes[0].start_byte, heading_end)
            if is_delegating or "wrapped" in symbol.traits:
                symbol.traits += ("open",)
            # What is passed to the primary constructor can be seen by initialisers, and not by methods.
            self.scopes.open("function")
            if node.type == "class_declaration" and "interface" not in words:
                self._primary_constructor(node, symbol, own, is_data="data" in words)
            for written, each in zip(symbol.bases, supertypes, strict=False):
                self._supertype_arguments(written, each.named_children[0])
            self._members(body)
            self.scopes.close()
        return own

    on_object_declaration = on_companion_object = on_object_literal = on_class_declaration

    def _supertype_arguments(self, written: int, node: Node) -> None:
        if node.type == "constructor_invocation":
            self.apply(written, named(node, "value_arguments"))
        elif node.type == "explicit_delegation":
            self.visit(node.named_children[-1])

    def _members(self, body: Node | None) -> None:
        for each in named(body):
            start = len(self.expressions)
            self.body(each)
            if each.type not in ("property_declaration", "anonymous_initializer"):
                self.scopes.hide_from(start)

    def _primary_constructor(self, node: Node, owner: Symbol, own: int, *, is_data: bool) -> None:
        primary = child(node, "primary_constructor")
        if primary is None and named(child(node, *_BODIES), "secondary_constructor"):
            return
        parameters = named(primary, "class_parameter")
        traits: list[Trait] = self._traits(primary) if primary else ["unlisted"]
        with self.declaring(primary or node, None, "constructor", traits, text=owner.name) as constructor:
            self.visit(primary and child(primary, "modifiers"))
            types = [self._parameter(each, "vararg" in self._modifiers(each)) for each in parameters]
            for each in parameters:
                self._default(each.named_children[-1] if child(each, "=") else None, NONE)
        for each, written in zip(parameters, types, strict=True):
            name = child(each, "simple_identifier")
            if child(each, "binding_pattern_kind"):
                with self.declaring(each, name, "field", [*self._traits(each), "separate"]) as field:
                    field.type, field.modifiers = written, (COMPONENT,)
                    self.visit(child(each, "modifiers"))
            else:
                self.local(self.text(name), written)
        if is_data:
            self.copy_method(node, constructor, own)

    def on_enum_entry(self, node: Node) -> None:
        enum, own = self.symbols[self.inside], self.add(Declared(self.inside))
        with self.declaring(node, child(node, "simple_identifier"), "field", ["static", "separate"]) as field:
            field.type = own
            self.visit(child(node, "modifiers"))
            self.apply(self.constructors_of(own, field.line, enum.name), named(node, "value_arguments"))
            if body := child(node, "class_body"):
                with self.declaring(body, None, "type") as symbol:
                    symbol.bases = (own,)
                    self.children(body)

    # Functions

    def on_function_declaration(self, node: Node) -> int:
        name, body, traits = child(node, "simple_identifier"), child(node, "function_body"), self._traits(node)
        is_local = self._is_local()
        kind: SymbolKind = "method" if self.innermost_kind() == "type" else "function"
        if name and is_local:
            self.scopes.define(self.text(name), self.add(Declared(len(self.symbols))))
        elif name:
            self.tested = {}
        with self.declaring(node, name, kind, traits + self._abstract(traits, body), body=body) as symbol:
            function = NONE if name else self.anonymous()
            self._heading(node)
            self._parameters(node)
            symbol.type = self.written(node)
            value = self.body(body)
            if body and child(body, "="):
                self.returns(value)
            elif symbol.type == NONE:
                symbol.value = self.literal("Void")
        return function

    on_anonymous_function = on_function_declaration

    def _abstract(self, traits: list[Trait], body: Node | None) -> list[Trait]:
        is_in_interface = self.inside != NONE and "interface" in self.symbols[self.inside].traits
        return ["abstract"] if is_in_interface and body is None and "abstract" not in traits else []

    def on_secondary_constructor(self, node: Node) -> None:
        owner, body = self.symbols[self.inside], child(node, "statements")
        with self.declaring(node, None, "constructor", self._traits(node), text=owner.name, body=child(node, "{")):
            self._heading(node)
            self._parameters(node)
            if delegation := child(node, "constructor_delegation_call"):
                line, callee = delegation.start_point[0] + 1, NONE
                if child(delegation, "this"):
                    callee = self.constructors_of(self.add(SelfReference(self.inside)), line, owner.name)
                elif owner.bases:
                    callee = self.constructors_of(owner.bases[0], line)
                self.apply(callee, named(delegation, "value_arguments"))
            self.body(body)

    def on_anonymous_initializer(self, node: Node) -> None:
        with self.declaring(node, None, "function"):
            self.children(node)

    def _parameters(self, node: Node) -> None:
        """The grammar puts each parameter's modifiers and default beside it, not in it."""
        is_rest, written = False, NONE
        for each in named(child(node, "function_value_parameters")):
            if each.type == "parameter_modifiers":
                is_rest = "vararg" in self.text(each).split()
                self.visit(each)
            elif each.type == "parameter":
                is_rest, written = False, self._parameter(each, is_rest)
            else:
                self._default(each, written)

    def _parameter(self, node: Node, is_rest: bool) -> int:
        """Adds and defines a parameter, and gives the type that it has inside its function."""
        name, written, following = self.text(child(node, "simple_identifier")), self.written(node), node.next_sibling
        while following and following.is_extra:
            following = following.next_sibling
        is_after_rest = any(each.passing == "rest" for each in self.symbols[self.inside].parameters)
        passing: Passing = "rest" if is_rest else "keyword" if is_after_rest else "either"
        self.parameter(
            name, written, passing, has_default=bool(child(node, "=") or (following and following.type == "="))
        )
        written = self.standard("Array", written) if is_rest else written
        self.local(name, written)
        return written

    def _default(self, node: Node | None, written: int) -> None:
        self.expect(self.visit(node), InstanceOf(written))

    # Properties

    def on_property_declaration(self, node: Node) -> None:
        target = child(node, "variable_declaration", "multi_variable_declaration")
        if target is None:
            return
        if self._is_local() or target.type != "variable_declaration":
            self.visit(child(node, "modifiers"))
            self.bind_names(target, self._initial_value(node), self.written(target))
            return
        accessors, following = named(node, "getter", "setter"), node.next_named_sibling
        while following and (following.is_extra or following.type in ("getter", "setter")):
            accessors += [] if following.is_extra else [following]
            following = following.next_named_sibling
        kind: SymbolKind = "field" if self.innermost_kind() else "variable"
        traits = self._traits(node)
        traits += self._abstract(traits, accessors[0] if accessors else None)
        name, equals = child(target, "simple_identifier"), child(node, "=", "property_delegate", "getter")
        with self.declaring(node, name, kind, [*traits, "separate"], body=equals) as symbol:
            self._heading(node)
            symbol.type, symbol.value = self.written(target), self._initial_value(node)
            self.expect(symbol.value, InstanceOf(symbol.type))
            for each in accessors:
                self._accessor(each, symbol)
        for each in accessors:
            symbol.body_hash = crc32(self.source[each.start_byte : each.end_byte], symbol.body_hash)
            symbol.last_line = max(symbol.last_line, each.end_point[0] + 1)

    def _initial_value(self, node: Node) -> int:
        if delegate := child(node, "property_delegate"):
            return self.add(Operation("getValue", self.visit(delegate.named_children[-1])))
        equals = child(node, "=")
        value = equals and equals.next_named_sibling
        while value and value.is_extra:
            value = value.next_named_sibling
        # `by` may have been respelled for the grammar's sake.
        is_delegated = equals and self.text(equals) != "="
        return self.add(Operation("getValue", self.visit(value))) if is_delegated else self.visit(value)

    def _accessor(self, node: Node, symbol: Symbol) -> None:
        self.scopes.open()
        self.local("field", symbol.type, symbol.value)
        if parameter := child(node, "parameter_with_optional_type"):
            self.bind_names(parameter, symbol.value, symbol.type)
        value = self.body(child(node, "function_body"))
        self.scopes.close()
        if node.type == "getter" and symbol.value == NONE:
            symbol.value = value

    def on_getter(self, node: Node) -> None:
        """It is read with its property."""

    on_setter = on_getter
