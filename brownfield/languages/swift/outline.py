"""Outlines a Swift file: its types, extensions and members."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Declared,
    InstanceOf,
    Member,
    SelfReference,
    TypeOf,
    TypeParameter,
)
from brownfield.languages.outlines.records import Guard, Outline, Parameter, Passing, Symbol, SymbolKind, Trait
from brownfield.languages.parsing import child_of_type, conditionals
from brownfield.languages.swift import outline_marks as marks
from brownfield.languages.swift.details import PRIVATE, SYNTAX
from brownfield.languages.swift.extractor import parse_swift
from brownfield.languages.swift.outline_statements import StatementReader
from brownfield.languages.swift.outline_types import after, before, split, tokens
from brownfield.patterns import regex

_TRAITS: dict[str, Trait] = {
    **dict.fromkeys(PRIVATE, "private"),
    **dict.fromkeys(("static", "class"), "static"),
    "override": "override",
    "optional": "optional",
    "@Test": "test",
}
# Attributes of a type that add no member which code would name. Any other may be a macro.
_INERT_ATTRIBUTE = regex(
    r"@(?:\w*Actor|objc\w*|available|frozen|main|propertyWrapper|resultBuilder|usableFromInline|preconcurrency|Suite"
    r"|IBDesignable|\w+ApplicationMain|Observable|_\w+)"
)
# Property wrappers that take their value from the memberwise initialiser. Any other may have a value of its own.
_GIVEN_WRAPPERS = frozenset({"@Binding", "@ObservedObject", "@Bindable", "@ViewBuilder"})
# Conditions of `#if` that only choose a platform or a configuration. Code under any other may never be compiled.
_BUILT = regex(r"(?:[\s!&|()]|DEBUG\b|(?:os|canImport|targetEnvironment)\(\w+\))++")


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a Swift file, with the code in every branch of its `#if`s."""
    outline = SwiftReader(source).read(parse_swift(source))
    outline.guards += [Guard(first, last) for first, last, test in conditionals(source) if not _BUILT.fullmatch(test)]
    return outline


class SwiftReader(StatementReader):
    """Reads Swift's declarations."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._memberwise: list[list[Parameter]] = []  # for each open type, its stored properties so far
        self._wrapper = NONE  # the value of the latest attribute

    # What all declarations share

    @contextmanager
    def _declaration(
        self, node: Node, name: Node | None, kind: SymbolKind, text: str = "", body: Node | None = None
    ) -> Iterator[Symbol]:
        """Declares a symbol with its modifiers, attributes and generic parameters."""
        owner = self.symbols[self.inside] if self.inside != NONE else None
        is_local, position, words = self._is_local(), len(self.symbols), self._modifiers(node)
        traits = [_TRAITS[word] for word in words if word in _TRAITS]
        if owner and "interface" in owner.traits and kind != "type":
            traits.append("abstract")
        if owner and owner.kind == "extension" and "private" in owner.traits:
            traits.append("private")
        with self.declaring(
            node, name, kind, dict.fromkeys(traits), text=text or self.spelled(name), body=body
        ) as symbol:
            self._generic_parameters(node)
            self._wrapper = NONE
            self.visit(child_of_type(node, "modifiers"))
            yield symbol
        if is_local:
            declared = self.add(Declared(position))
            self.scopes.define(symbol.name, declared, hoisted=True)
            if kind == "type":
                self.scopes.define(symbol.name, declared, "type", hoisted=True)

    def _is_local(self) -> bool:
        kind = self.innermost_kind()
        return kind not in ("type", "extension") and (kind is not None or self.scopes.depth > 1)

    def _modifiers(self, node: Node) -> list[str]:
        """The keywords before a declaration, and its attributes without their arguments."""
        listed = tokens(child_of_type(node, "modifiers"))
        words = [f"@{self.text(each.children[1])}" if each.type == "attribute" else self.text(each) for each in listed]
        return [*words, "class"] if node.type == "function_declaration" and child_of_type(node, "class") else words

    def on_attribute(self, node: Node) -> None:
        """Reads a property wrapper or a macro."""
        inner = tokens(node)
        if len(inner) < 2 or not self.text(inner[1])[:1].isupper():
            return
        arguments = split(inner[3:-1])
        labels = [self.spelled(each[0]) if after(each, ":") else "" for each in arguments]
        values = [self.visit(each[-1]) for each in arguments]
        # The property's initial value may be an argument too.
        self._wrapper = self.call(self.visit(inner[1]), values, labels, has_spread=True)

    def _generic_parameters(self, node: Node) -> None:
        """Reads `<T: P>` and `where`. What an extension or member says of an outer parameter makes a new one."""
        declared: dict[str, TypeParameter] = {}

        def parameter(name: str) -> TypeParameter:
            if name not in declared:
                declared[name] = self.type_parameter(name)
                self.scopes.define(name, self.symbols[self.inside].type_parameters[-1], hoisted=True)
            return declared[name]

        listed = tokens(child_of_type(node, "type_parameters"))
        constraints = [each for each in listed if each.type == "type_parameter"]
        for holder in (node, child_of_type(node, "type_parameters")):
            found = tokens(child_of_type(holder, "type_constraints")) if holder else []
            constraints += [each.children[0] for each in found if each.type == "type_constraint"]
        for each in constraints:
            inner = tokens(each)
            name, written = self.spelled(inner[0]).removeprefix("each "), self.written(inner[1:])
            if each.type != "type_parameter" and name not in declared and name != "Self":
                self.type_path(inner[0].named_children)  # it may be an associated type
            if name.isidentifier():
                known = parameter(name)
                known.bound = written if known.bound == NONE else self.add(Both((known.bound, written)))

    # Types

    def on_class_declaration(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        keyword = self.text(node.child_by_field_name("declaration_kind"))
        is_extension = keyword == "extension"
        extended = self.visit(name) if is_extension else NONE
        text = SYNTAX.name_of(self.text(name).encode())
        with self._declaration(node, name, "extension" if is_extension else "type", text) as symbol:
            symbol.type, symbol.modifiers = extended, (keyword,)
            inherited = (each for each in node.named_children if each.type == "inheritance_specifier")
            symbol.bases = tuple(at for each in inherited if (at := self.visit(each)) != NONE)
            symbol.traits += ("interface", "abstract") if keyword == "protocol" else ()
            if any(word[0] == "@" and not _INERT_ATTRIBUTE.fullmatch(word) for word in self._modifiers(node)):
                symbol.traits += ("open", "wrapped")
            self._memberwise.append([])
            for member in tokens(body):
                self.body(member if member.is_named else None)
                symbol.traits += ("open",) if member.type == "macro_invocation" else ()
            stored = self._memberwise.pop()
            if keyword == "struct" and not any(each.type == "init_declaration" for each in tokens(body)):
                with self.declaring(name or node, name, "constructor", ["unlisted"], text="init") as made:
                    made.parameters, made.modifiers = tuple(stored), (marks.MEMBERWISE,)

    on_protocol_declaration = on_class_declaration

    def on_typealias_declaration(self, node: Node) -> None:
        with self._declaration(node, child_of_type(node, "type_identifier"), "type") as symbol:
            symbol.traits += ("alias",)
            symbol.type = self.written(after(tokens(node), "="))

    def on_associatedtype_declaration(self, node: Node) -> None:
        with self._declaration(node, child_of_type(node, "type_identifier"), "type") as symbol:
            symbol.traits, symbol.modifiers = ("alias",), (marks.ASSOCIATED,)
            symbol.type = self.written(after(before(tokens(node), "="), ":"))
            self.written(after(tokens(node), "="))

    def on_enum_entry(self, node: Node) -> None:
        for case in split(after(tokens(node), "case")):
            payload = next((each for each in case if each.type == "enum_type_parameters"), None)
            with self.declaring(
                node, case[0], "method" if payload else "field", ["static"], text=self.spelled(case[0])
            ) as symbol:
                symbol.type, symbol.modifiers = self.add(SelfReference(self.inside)), (marks.CASE,)
                for each in split(tokens(payload)[1:-1]):
                    self._parameter(before(each, "="), after(each, "="))

    # Properties

    def on_property_declaration(self, node: Node) -> None:
        inner = tokens(node)
        start = next((at for at, each in enumerate(inner) if each.type == "pattern"), len(inner))
        bindings = split(inner[start:])
        for at, binding in enumerate(bindings):
            names = [each for each in tokens(binding[0]) if each.type != "value_binding_pattern"]
            # In `var a, b: Int` the type is that of both.
            typed = next((each for each in bindings[at : at + 8] if len(each) > 1), binding)
            annotation = next((each for each in typed if each.type == "type_annotation"), None)
            if self._is_local() or len(names) != 1:
                self._local_variable(node, binding, annotation)
            elif self.text(names[0]) == "_":
                self._initial_value(binding, self.visit(annotation))
            else:
                self._property(node, names[0], binding, annotation)

    on_protocol_property_declaration = on_property_declaration

    def _initial_value(self, binding: list[Node], written: int) -> int:
        given = after(binding, "=")
        value = self.visit(given[0]) if given else NONE
        if written != NONE:
            self.expect(value, InstanceOf(written))
        return value

    def _local_variable(self, node: Node, binding: list[Node], annotation: Node | None) -> None:
        self.visit(child_of_type(node, "modifiers"))
        written = self.visit(annotation)
        value = self._initial_value(binding, written)
        if binding[-1].type in ("computed_property", "willset_didset_block"):
            with self.declaring(node, None, "function") as symbol:
                symbol.type = written
                self._accessors(binding[-1], written)
        self.pattern(binding[:1], self.add(InstanceOf(written)) if written != NONE else value, binds=True)

    def _property(self, node: Node, name: Node, binding: list[Node], annotation: Node | None) -> None:
        code, is_member = binding[-1], self.innermost_kind() is not None
        is_computed = code.type == "computed_property"
        kinds: tuple[SymbolKind, SymbolKind] = ("field", "method") if is_member else ("variable", "function")
        body = code if code.type in ("computed_property", "willset_didset_block") else child_of_type(node, "=")
        with self._declaration(node, name, kinds[is_computed], body=body) as symbol:
            symbol.traits += ("property",) if is_computed else ()
            symbol.type = self.visit(annotation)
            symbol.value = self._initial_value(binding, symbol.type)
            if symbol.type == symbol.value == NONE:
                symbol.value = self.add(Member("wrappedValue", 0, self.inside, self._wrapper))
            self._accessors(code, symbol.type)
        if is_member and not is_computed and "static" not in symbol.traits:
            self._note_stored(node, symbol, has_value=bool(after(binding, "=")), annotation=annotation)

    def _note_stored(self, node: Node, symbol: Symbol, *, has_value: bool, annotation: Node | None) -> None:
        is_constant = self.text(child_of_type(node, "value_binding_pattern")) == "let"
        symbol.modifiers = (marks.STORED,)
        if self._memberwise and not (is_constant and has_value):
            is_wrapped = any(word[0] == "@" and word not in _GIVEN_WRAPPERS for word in self._modifiers(node))
            is_optional = not is_constant and self.text(annotation).endswith(("?", "!"))
            written = symbol.type if symbol.type != NONE else self.add(TypeOf(symbol.value))
            written = self.standard("Binding", written) if "@Binding" in self._modifiers(node) else written
            self._memberwise[-1].append(
                Parameter(symbol.name, written, "keyword", has_value or is_wrapped or is_optional)
            )

    def _accessors(self, code: Node, written: int) -> None:
        if code.type not in ("computed_property", "willset_didset_block"):
            return
        self.function_body(code)
        for accessor in code.named_children:
            if accessor.type.startswith(("computed_", "willset_", "didset_")):
                self.scopes.open()
                implied = "oldValue" if accessor.type == "didset_clause" else "newValue"
                self.local(self.spelled(child_of_type(accessor, "simple_identifier")) or implied, written)
                self.function_body(accessor)
                self.scopes.close()

    # Functions

    def on_function_declaration(self, node: Node) -> None:
        name = next(iter(after(tokens(node), "func")), None)
        self._function(node, name, "method" if self.innermost_kind() in ("type", "extension") else "function")

    on_protocol_function_declaration = on_function_declaration

    def on_init_declaration(self, node: Node) -> None:
        self._function(node, child_of_type(node, "init"), "constructor")

    def on_deinit_declaration(self, node: Node) -> None:
        self._function(node, child_of_type(node, "deinit"), "method")

    def on_subscript_declaration(self, node: Node) -> None:
        self._function(node, child_of_type(node, "subscript"), "method", marks.SUBSCRIPT)

    def on_macro_declaration(self, node: Node) -> None:
        name = child_of_type(node, "simple_identifier")
        is_attached = "@attached" in self._modifiers(node)
        self._function(node, name, "function", "" if is_attached else f"#{self.text(name)}")

    def _function(self, node: Node, name: Node | None, kind: SymbolKind, text: str = "") -> None:
        inner = tokens(node)
        body = node.child_by_field_name("body") or child_of_type(node, "computed_property")
        with self._declaration(node, name, kind, text, body) as symbol:
            is_designated = kind == "constructor" and "convenience" not in self._modifiers(node)
            symbol.modifiers = (marks.DESIGNATED,) if is_designated else ()
            is_labelled = symbol.name.lstrip("#")[:1].isidentifier()  # an operator's and a subscript's are not
            defined = []
            for each in split(before(after(inner, "("), ")")):
                self.visit(each[0] if each[0].type == "attribute" else None)
                if parameter := next((one for one in each if one.type == "parameter"), None):
                    defined.append(self._parameter(tokens(parameter), after(each, "="), is_labelled=is_labelled))
            self.visit(child_of_type(node, "throws_clause"))
            symbol.type = self.written(after(inner, "->"))
            for word, written in defined:
                self.local(word, written)
            if body and body.type == "computed_property":
                self._accessors(body, symbol.type)
            else:
                self.function_body(body)

    def _parameter(self, nodes: list[Node], default: list[Node], *, is_labelled: bool = True) -> tuple[str, int]:
        """Adds a parameter to the open function. Gives the name and written type that it has in the body."""
        names = [self.spelled(each) for each in before(nodes, ":")] if after(nodes, ":") else []
        label = names[0] if names and names[0] != "_" and (is_labelled or len(names) > 1) else ""
        written, is_variadic = self.written(nodes), bool(nodes) and nodes[-1].type == "..."
        is_variadic = is_variadic or any(each.type == "type_pack_expansion" for each in nodes)
        passing: Passing = "rest" if is_variadic else "keyword" if label else "positional"
        self.parameter(label, written, passing, has_default=bool(default))
        if default:
            self.expect(self.visit(default[0]), InstanceOf(written))
        return names[-1] if names else "", self.standard("Array", written) if is_variadic else written
