"""Outlines a Scala file: its classes, traits, objects, methods and values."""

from contextlib import ExitStack

from tree_sitter import Node

from brownfield.languages.jvm.outline_scala_expressions import ScalaExpressionReader
from brownfield.languages.jvm.outline_shared import CASE, COMPONENT, SINGLETON, child, named
from brownfield.languages.outlines.expressions import NONE, Declared, InstanceOf, SelfReference, TypeParameter
from brownfield.languages.outlines.records import Outline, Symbol, SymbolKind, Trait
from brownfield.languages.parsing import parse

_TRAITS: dict[str, Trait] = {"private": "private", "abstract": "abstract", "override": "override"}
_TYPE_TRAITS: dict[str, list[Trait]] = {"trait_definition": ["interface", "abstract"], "enum_definition": ["abstract"]}
_BODIES = ("template_body", "enum_body", "with_template_body")


def read_scala(source: bytes) -> Outline:
    """The outline of a Scala file."""
    return ScalaReader(source).read(parse("scala", source))


class ScalaReader(ScalaExpressionReader):
    """Reads Scala's declarations. What a package object holds counts as declared at the top of its file."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._extended: dict[int, int] = {}  # for each owner whose methods are extensions here, the type they extend
        self._top_depth = 1  # how many scopes are open outside any block

    def on_import_declaration(self, node: Node) -> None:
        path = NONE
        for each in node.children[1:]:
            if each.type == ",":
                path = NONE
            elif each.type == "namespace_selectors":
                for selector in named(each):
                    self._selector(path, selector)
            elif each.is_named:
                path = self._selector(path, each)

    on_export_declaration = on_import_declaration

    def _selector(self, path: int, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        if name.type not in ("identifier", "operator_identifier"):
            return NONE
        return self.name(name, "import") if path == NONE else self.member(path, name, "import")

    def on_package_clause(self, node: Node) -> None:
        for each in named(node.child_by_field_name("body")):
            self.body(each)

    on_package_object = on_package_clause

    def _words(self, node: Node) -> list[str]:
        """`private[shop]` stays one word, as it hides nothing from the package's other files."""
        return self.text(child(node, "modifiers")).replace("[this]", "").split()

    def _traits(self, node: Node) -> list[Trait]:
        """At the top of a file, `private` means private to the package."""
        words = self._words(node)
        return [_TRAITS[each] for each in words if each in _TRAITS and (each != "private" or self.inside != NONE)]

    def _heading(self, node: Node) -> None:
        for each in named(node, "annotation"):
            self.visit(each)
        parameter = None
        listed = named(child(node, "type_parameters"))
        for each in (part for one in listed for part in (named(one) if one.type.endswith("parameter") else [one])):
            if each.type == "identifier":
                parameter = self.type_parameter(self.text(each))
            elif each.type == "upper_bound" and parameter:
                parameter.bound = self.visit(each)
            elif each.type != "type_parameters":
                self.visit(each)

    def _is_local(self) -> bool:
        """Whether a declaration stands in a block. Each member's own blocks open a scope."""
        return self.innermost_kind() not in (None, "type") or self.scopes.depth > self._top_depth

    # Types

    def on_type_definition(self, node: Node) -> None:
        with self.declaring(node, node.child_by_field_name("name"), "type", self._traits(node)) as symbol:
            self._heading(node)
            symbol.type, bound = self.field(node, "type"), self.visit(child(node, "upper_bound"))
            if symbol.type == NONE or child(node, "opaque_modifier"):
                symbol.traits, symbol.bases = (*symbol.traits, "open", "abstract"), (bound,) * (bound != NONE)
            else:
                symbol.traits += ("alias",)

    def on_class_definition(self, node: Node) -> None:
        name, body, enum = node.child_by_field_name("name"), child(node, *_BODIES), self.inside
        is_object, is_enum_case = node.type == "object_definition", node.type == "full_enum_case"
        if self._is_local():
            self.local_type(self.text(name), hoisted=True)
        traits = self._traits(node) + _TYPE_TRAITS.get(node.type, [])
        with self.declaring(node, name, "type", dict.fromkeys(traits), body=body) as symbol:
            own = self.add(Declared(self.inside))
            symbol.modifiers = (SINGLETON,) if is_object else (CASE,) if is_enum_case or child(node, "case") else ()
            self._heading(node)
            arguments = self._supertypes(symbol, named(child(node, "extends_clause")), body)
            if is_enum_case and not symbol.bases:
                symbol.bases = (self.add(Declared(enum)),)
            if not is_object:
                self._primary_constructor(node, symbol, own)
            for written, given in arguments:
                self.apply(written, given)
            self.visit(child(node, "derives_clause"))
            self._members(body)

    on_object_definition = on_trait_definition = on_enum_definition = on_full_enum_case = on_class_definition

    def _supertypes(self, symbol: Symbol, parts: list[Node], body: Node | None) -> list[tuple[int, Node]]:
        """Reads the supertypes and the self type. Gives the arguments for their constructors, which are yet unread."""
        bases: list[int] = []
        arguments: list[tuple[int, Node]] = []
        pending, start = parts[::-1], len(self.expressions)
        while pending:
            part = pending.pop()
            if part.type in ("compound_type", "applied_constructor_type"):
                pending += named(part)[::-1]
            elif part.type == "arguments":
                arguments.append((bases[-1] if bases and not arguments else NONE, part))
            elif part.type not in _BODIES:
                bases.append(self.visit(part))
        for each in self.expressions[start:]:
            if isinstance(each, SelfReference):  # `extends super.Node` speaks of the type around this one
                each.inside = symbol.owner
        own = named(body and child(body, "self_type"))
        symbol.bases = (*reversed(bases), *(self.visit(each) for each in own[1:]))  # the last mixin comes first
        if own and self.text(own[0]) != "this":
            self.local(self.text(own[0]), value=self.add(SelfReference(self.inside)))
        return arguments

    def _members(self, body: Node | None) -> None:
        outer, self._top_depth = self._top_depth, self.scopes.depth
        for each in named(body):
            if each.type == "export_declaration":
                self.symbols[self.inside].traits += ("open",)
            if each.type != "self_type":
                self.body(each)
        self._top_depth = outer

    def _primary_constructor(self, node: Node, owner: Symbol, own: int) -> None:
        """Every parameter of a class is a field, if only a private one."""
        lists = named(node, "class_parameters")
        traits: list[Trait] = [] if lists else ["unlisted"]
        with self.declaring(lists[0] if lists else node, None, "constructor", traits, text=owner.name) as constructor:
            first = lists[0] if lists and not _is_implicit(lists[0]) else None
            types = {each.id: self._parameter(each, is_passed=one == first) for one in lists for each in named(one)}
        for each in (each for one in lists for each in named(one, "class_parameter")):
            is_public = CASE in owner.modifiers or child(each, "val", "var")
            traits = self._traits(each) if is_public else ["private"]
            with self.declaring(each, each.child_by_field_name("name"), "field", traits) as field:
                field.type, field.modifiers = types[each.id], (COMPONENT,) if CASE in owner.modifiers else ()
        if CASE in owner.modifiers:
            self.copy_method(node, constructor, own)
        if "implicit" in self._words(node) and constructor.parameters:
            self._extended[self.inside] = constructor.parameters[0].type

    def on_instance_expression(self, node: Node) -> int:
        parts, body = named(node), child(node, *_BODIES)
        if body is None and parts[0].type not in ("compound_type", "structural_type"):
            written, *lists = named(parts[0]) if parts[0].type == "applied_constructor_type" else parts
            instance = self.apply(self.visit(written), lists[0] if lists else None)
            for each in lists[1:]:
                self.visit(each)
            return instance
        return self._anonymous_class(node, parts, body)

    def _anonymous_class(self, node: Node, parts: list[Node], body: Node | None) -> int:
        with self.declaring(node, None, "type") as symbol:
            own = self.add(Declared(self.inside))
            arguments = self._supertypes(symbol, parts, body)
            self._members(body)
        for written, given in arguments:
            self.apply(written, given)
        return own

    def on_simple_enum_case(self, node: Node) -> None:
        enum = self.add(Declared(self.inside))
        with self.declaring(node, node.child_by_field_name("name"), "field", ["static"]) as field:
            field.type = enum
            self.visit(child(node, "extends_clause"))

    # Functions

    def on_function_definition(self, node: Node) -> None:
        name, body, owner = node.child_by_field_name("name"), node.child_by_field_name("body"), self.inside
        lists, is_member = named(node, "parameters"), self.innermost_kind() == "type" and not self._is_local()
        passed = [each for each in lists if not _is_implicit(each)]
        kind: SymbolKind = "function" if not is_member else "constructor" if self.text(name) == "this" else "method"
        traits = self._traits(node) + ([] if passed else ["property"])
        traits += ["abstract"] if body is None and node.type == "function_declaration" else []
        spelled = self.symbols[owner].name if kind == "constructor" else ""
        if self._is_local():
            self.scopes.define(self.text(name), self.add(Declared(len(self.symbols))), hoisted=True)
        with self.declaring(node, name, kind, dict.fromkeys(traits), text=spelled) as symbol, ExitStack() as inner:
            symbol.bases = (self._extended[owner],) if owner in self._extended else ()
            self._heading(node)
            for each in lists:
                if each in passed[1:]:  # each further list makes the result a function
                    outer, symbol = symbol, inner.enter_context(self.declaring(each, None, "function"))
                    outer.type = self.add(Declared(self.inside))
                for parameter in named(each):
                    self._parameter(parameter, is_passed=each in passed)
            symbol.type = self.field(node, "return_type")
            if body and body.type in _BODIES:  # a `given` that is written out
                with self.declaring(body, None, "type") as instance:
                    instance.bases = (symbol.type,)
                    self._members(body)
            else:
                self.returns(self.body(body))

    on_function_declaration = on_given_definition = on_function_definition

    def on_extension_definition(self, node: Node) -> None:
        owner, depth = self.inside, self._top_depth
        self._top_depth += not self._is_local()
        self.scopes.open()
        for each in named(child(node, "type_parameters"), "identifier"):
            self.scopes.define(self.text(each), self.add(TypeParameter(self.text(each))), "type")
        types = [self._parameter(each, is_passed=False) for one in named(node, "parameters") for each in named(one)]
        self._extended[owner] = types[0] if types else NONE
        for each in node.children_by_field_name("body"):
            for member in named(each) if each.type in ("block", "indented_block") else [each]:
                self.visit(member)
        self._extended.pop(owner, None)
        self.scopes.close()
        self._top_depth = depth

    def _parameter(self, node: Node, *, is_passed: bool) -> int:
        """Defines a parameter, and gives the type that it has inside its function."""
        if not node.type.endswith("parameter"):  # `using Ordering[A]`
            return self.visit(node)
        name, type_node = self.text(node.child_by_field_name("name")), node.child_by_field_name("type")
        written, default = self.visit(type_node), node.child_by_field_name("default_value")
        is_rest = type_node is not None and type_node.type == "repeated_parameter_type"
        self.expect(self.value(default), InstanceOf(written))
        if is_passed:
            self.parameter(name, written, "rest" if is_rest else "either", has_default=default is not None)
        written = self.standard("Seq", written) if is_rest else written
        self.local(name, written)
        return written

    # Values

    def on_val_definition(self, node: Node) -> None:
        target = node.child_by_field_name("pattern") or node.child_by_field_name("name") or node
        value = node.child_by_field_name("value")
        if target.type == "identifier" and not self._is_local():
            kind: SymbolKind = "field" if self.innermost_kind() else "variable"
            traits = self._traits(node) + (["abstract"] if node.type.endswith("declaration") else [])
            with self.declaring(node, target, kind, traits, body=value) as symbol:
                self._heading(node)
                symbol.type, symbol.value = self.field(node, "type"), self.value(value)
                self.expect(symbol.value, InstanceOf(symbol.type))
            return
        written, given = self.field(node, "type"), self.value(value)
        if target.type == "identifier":
            self.local(self.text(target), written, given)
        elif target != node:
            self.pattern(target, self.add(InstanceOf(written)) if written != NONE else given)
            if self.innermost_kind() == "type" and not self._is_local():
                self.symbols[self.inside].traits += ("open",)

    on_var_definition = on_val_declaration = on_var_declaration = on_val_definition


def _is_implicit(parameters: Node) -> bool:
    return child(parameters, "implicit", "using") is not None
