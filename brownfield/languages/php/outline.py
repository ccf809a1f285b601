"""Outlines a PHP file: its classes, functions, properties and constants, and the uses of names."""

from zlib import crc32

from tree_sitter import Node

from brownfield.languages.outlines.expressions import NONE, Declared, Generic, Operation, SelfReference
from brownfield.languages.outlines.records import Outline, Symbol, SymbolKind, Trait
from brownfield.languages.php.blade import as_php
from brownfield.languages.php.details import DOCUMENTED, EXTENDS, IMPLEMENTS, TRAIT, excluded, in_namespace
from brownfield.languages.php.doc_blocks import Tag
from brownfield.languages.php.extractor import parse_mended
from brownfield.languages.php.outline_expressions import ExpressionReader
from brownfield.languages.php.outline_types import NAME_NODES

_MODIFIERS: dict[str, Trait] = {"static": "static", "abstract": "abstract", "private": "private"}
_KINDS_OF_CLASS: dict[str, tuple[Trait, ...]] = {
    "interface_declaration": ("interface", "abstract"),
    "trait_declaration": ("abstract",),
}


def read_outline(source: bytes, extension: str) -> Outline:
    """The outline of a PHP file."""
    source = as_php(source, extension)
    root = parse_mended(source)[1]
    return PhpReader(source, root).read(root)


class PhpReader(ExpressionReader):
    """Reads PHP's declarations."""

    # Classes

    def on_class_declaration(self, node: Node) -> int:
        name, (comment, tags) = node.child_by_field_name("name"), self.doc_block(node)
        for arguments in (each for each in node.named_children if each.type == "arguments"):
            self.children(arguments)
        outer = (self.templates, self.assigned_properties)
        traits = [*_KINDS_OF_CLASS.get(node.type, ()), *self._traits(node)]
        with self.declaring(node, name, "type", traits) as symbol:
            position, self.assigned_properties = self.inside, {}
            self.classes.append(position)
            symbol.modifiers = (in_namespace(self.namespace), *([TRAIT] if node.type == "trait_declaration" else []))
            self.declare_templates(tags)
            self.field(node, "attributes")
            self._supertypes(node, symbol, tags)
            self.field(node, "body")
            self._finish_members(comment, tags)
            self.classes.pop()
        self.templates, self.assigned_properties = outer
        return self.add(Declared(position))

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_anonymous_class = on_class_declaration

    def _supertypes(self, node: Node, symbol: Symbol, tags: list[Tag]) -> None:
        for clause in node.named_children:
            if clause.type in ("base_clause", "class_interface_clause"):
                is_parent = clause.type == "base_clause" and "interface" not in symbol.traits
                for base in self._bases(clause, tags):
                    symbol.bases += (self.add(Operation(EXTENDS if is_parent else IMPLEMENTS, base)),)
        if node.type == "enum_declaration":
            symbol.bases += (self.standard("BackedEnum"),)
        if any(tag.kind == "mixin" for tag in tags):
            symbol.traits += ("open",)

    def _bases(self, clause: Node, tags: list[Tag]) -> list[int]:
        """The types that a clause lists, each with the type arguments that the doc block gives it."""
        supertypes = (tag.type for tag in tags if tag.kind in ("extends", "implements", "use"))
        given = {each.name.rpartition("\\")[2]: each.arguments for each in supertypes}
        bases = []
        for name in (each for each in clause.named_children if each.type in NAME_NODES):
            base = self.named(name, role="type")
            arguments = tuple(map(self.doc_type, given.get(self.text(name).rpartition("\\")[2], ())))
            bases.append(self.add(Generic(base, arguments)) if arguments else base)
        return bases

    def on_use_declaration(self, node: Node) -> None:
        """A trait's members come before those of the parent class."""
        if not self.classes:
            return
        symbol = self.symbols[self.classes[-1]]
        symbol.bases = (*self._bases(node, self.doc_block(node)[1]), *symbol.bases)
        rules = node.named_children[-1]
        for rule in (each for each in rules.named_children if rules.type == "use_list" and not each.is_extra):
            source, last = rule.named_children[0], rule.named_children[-1]
            if source.type == "name":
                method = self.member(self.add(SelfReference(self.inside)), source)
            else:
                method = self.visit(source)
            result = self.call(method, has_spread=True)
            if rule.type == "use_instead_of_clause":
                self.named(last, role="type")
                symbol.modifiers += (excluded(self.text(last).rpartition("\\")[2], self.text(source.children[-1])),)
            elif last.type == "name":
                with self.declaring(rule, last, "method", ["wrapped"]) as alias:
                    alias.value = result

    def _finish_members(self, comment: Node | None, tags: list[Tag]) -> None:
        """Gives untyped properties what the class assigns them, and declares the members of the doc block."""
        members = [each for each in self.symbols[self.inside :] if each.owner == self.inside]
        for each in members:
            is_untyped = each.kind == "field" and each.type == NONE and DOCUMENTED not in each.modifiers
            if is_untyped and each.name in self.assigned_properties:
                each.value = self.either([each.value, *self.assigned_properties[each.name]])
        declared = {(each.kind, each.name) for each in members}
        for tag in tags:
            kind: SymbolKind = "method" if tag.kind == "method" else "field"
            name = tag.name.lstrip("$")
            if comment and name and tag.kind in ("method", "property") and (kind, name) not in declared:
                declared.add((kind, name))
                traits: list[Trait] = ["wrapped", "static"] if tag.is_static else ["wrapped"]
                traits += ["separate"] if kind == "field" else []
                with self.declaring(comment, None, kind, [*traits, "unlisted"], text=name) as symbol:
                    self._document(symbol, self.doc_type(tag.type))
                symbol.line = symbol.first_line = symbol.last_line = symbol.first_line + tag.line
                symbol.traits, symbol.signature, symbol.body_hash = tuple(traits), tag.text, crc32(tag.text.encode())

    # Properties and constants

    def on_property_declaration(self, node: Node) -> None:
        elements = [each for each in node.named_children if each.type == "property_element"]
        tags, written = self.doc_block(node)[1], NONE
        traits: list[Trait] = ["separate", *self._traits(node)]
        for element in elements:
            name, is_first = element.named_children[0], element is elements[0]
            whole = node if len(elements) == 1 else element
            with self.declaring(whole, name, "field", traits, text=self.text(name)[1:]) as symbol:
                if is_first:
                    self.field(node, "attributes")
                    written = self.field(node, "type")
                default = element.child_by_field_name("default_value")
                symbol.type, symbol.value = written, self.visit(default) if default else self.literal("null")
                self._document(symbol, self.documented(tags, "var", self.text(name)))
                if node.named_children[-1].type == "property_hook_list":
                    self.children(node.named_children[-1])

    def on_const_declaration(self, node: Node) -> None:
        elements = [each for each in node.named_children if each.type == "const_element"]
        is_member = self.innermost_kind() == "type"
        traits: list[Trait] = ["static", "separate", *self._traits(node)] if is_member else []
        self.field(node, "attributes")
        self.field(node, "type")
        for element in elements:
            name, whole = element.named_children[0], node if len(elements) == 1 else element
            with self.declaring(whole, name, "field" if is_member else "variable", traits) as symbol:
                symbol.modifiers = () if is_member else (in_namespace(self.namespace),)
                symbol.value = self.visit(element.named_children[-1])

    def on_enum_case(self, node: Node) -> None:
        with self.declaring(node, node.child_by_field_name("name"), "field", ["static", "separate"]) as symbol:
            self.field(node, "attributes")
            self.field(node, "value")
            symbol.value = self.instance(self.own_class())

    # Functions

    def on_function_definition(self, node: Node) -> None:
        self._function(node, node.child_by_field_name("name"), "function")

    def on_method_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self._function(node, name, "constructor" if self.text(name).lower() == "__construct" else "method")

    def on_anonymous_function(self, node: Node) -> int:
        return self._function(node, None, "function")

    on_arrow_function = on_property_hook = on_anonymous_function

    def _function(self, node: Node, name: Node | None, kind: SymbolKind) -> int:
        body, tags = node.child_by_field_name("body"), self.doc_block(node)[1] if name else []
        traits = self._traits(node) if name else []
        traits += ["abstract"] if body is None and "abstract" not in traits else []
        captured = self._captured(node) if node.type == "anonymous_function" else []
        outer = (self.templates, self.yielded, self.sees_outer_variables)
        with self.declaring(node, name, kind, traits) as symbol:
            function = NONE if name else self.anonymous()
            self.yielded, self.sees_outer_variables = [], node.type == "arrow_function"
            symbol.modifiers = (in_namespace(self.namespace),) if name and kind == "function" else ()
            self.declare_templates(tags)
            self.field(node, "attributes")
            symbol.type = self.field(node, "return_type")
            for variable, value in captured:
                self.set_variable(variable, value)
            parameters = node.child_by_field_name("parameters")
            for parameter in parameters.named_children if parameters else ():
                if not parameter.is_extra:
                    self._parameter(parameter, tags)
            result = self.body(body)
            if node.type == "arrow_function":
                self.returns(result)
            if self.yielded:
                symbol.value = self.add(Operation("array", self.either(self.yielded)))
            self._document(symbol, self.documented(tags, "return"))
        self.templates, self.yielded, self.sees_outer_variables = outer
        return function

    def _captured(self, closure: Node) -> list[tuple[str, int]]:
        """The variables that a closure takes with `use`, with their values. One taken by reference may change."""
        clauses = (each for each in closure.named_children if each.type == "anonymous_function_use_clause")
        return [
            (self.text(each).lstrip("& "), self.visit(each) if each.type == "variable_name" else NONE)
            for clause in clauses
            for each in clause.named_children
            if not each.is_extra
        ]

    def _parameter(self, node: Node, tags: list[Tag]) -> None:
        name_node, default = node.child_by_field_name("name"), node.child_by_field_name("default_value")
        name, is_rest = self.text(name_node).lstrip("& "), node.type == "variadic_parameter"
        self.field(node, "attributes")
        written, documented = self.field(node, "type"), self.documented(tags, "param", name)
        if documented == NONE and node.type == "property_promotion_parameter":
            documented = self.documented(self.doc_block(node)[1], "var", name)
        self.visit(default)
        # A doc block is no part of a signature, but it alone can say how type arguments follow from a call.
        declared = documented if self.templates and documented != NONE else written
        value = self.parameter(name[1:], declared, "rest" if is_rest else "either", has_default=default is not None)
        if documented != NONE:
            value = self.add(Operation(DOCUMENTED, self.instance(written), (self.instance(documented),)))
        self.set_variable(name, self.add(Operation("array", value)) if is_rest else value)
        if node.type == "property_promotion_parameter" and self.classes:
            traits: list[Trait] = ["separate", *self._traits(node)]
            with self.declaring(node, name_node, "field", traits, text=name[1:], owner=self.classes[-1]) as symbol:
                symbol.type = written
                self._document(symbol, documented)

    def _document(self, symbol: Symbol, documented: int) -> None:
        if documented != NONE:
            symbol.value = self.instance(documented)
            symbol.modifiers += (DOCUMENTED,)

    def _traits(self, node: Node) -> list[Trait]:
        words = (self.text(each).lower() for each in node.named_children if each.type.endswith("_modifier"))
        return [_MODIFIERS[word] for word in words if word in _MODIFIERS]
