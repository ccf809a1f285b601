"""Reads Rust's paths, written types and patterns."""

from tree_sitter import Node

from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Declared,
    Generic,
    InstanceOf,
    Item,
    Member,
    Operation,
    Role,
    SelfReference,
    Tuple,
    TypeOf,
    TypeParameter,
)
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.parsing import parts
from brownfield.languages.rust.outline_terms import ARRAY, EQUALS, INDEX, UNPACK

_SCOPED = frozenset({"scoped_identifier", "scoped_type_identifier"})
_GENERIC = frozenset({"generic_type", "generic_type_with_turbofish", "generic_function"})
_SEGMENTS = frozenset({"identifier", "type_identifier", "self", "super", "crate"})
_NO_TYPES = frozenset({"lifetime", "removed_trait_bound", "use_bounds", "trait_bounds", "attribute_item"})


class TypeReader(Reader):
    """References are read as what they refer to, since they have the same members."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.generics: dict[str, TypeParameter] = {}  # the latest of each name

    def text(self, node: Node | None) -> str:
        return super().text(node).removeprefix("r#")

    # Paths

    def path(self, node: Node | None, role: Role) -> int:
        """Reads a path. `role` is that of its last part; those before it name types or modules."""
        if node is None:
            return NONE
        kind = node.type
        if kind in _SEGMENTS:
            return self.first_segment(node, role)
        if kind in _SCOPED:
            prefix, name = node.child_by_field_name("path"), node.child_by_field_name("name")
            if prefix is None:
                return self.name(name, role, None, text=f"::{self.text(name)}") if name else NONE
            if prefix.type == "bracketed_type":
                return self.member(self._qualifier(parts(prefix)[0], role), name, role)
            return self.member(self.path(prefix, "type"), name, role)
        if kind in _GENERIC:
            base = self.path(node.named_children[0], role)
            arguments = self.types(node.child_by_field_name("type_arguments"))
            return self.add(Generic(base, arguments)) if arguments else base
        return self.visit(node)

    def first_segment(self, node: Node, role: Role) -> int:
        """Reads the name with which a path starts."""
        text = self.text(node)
        if text == "Self":
            return self.add(SelfReference(self.inside, "type"))
        return self.name(node, role, "value" if role == "value" else "type", text=text)

    def _qualifier(self, node: Node, role: Role) -> int:
        """Reads `<Type>` or `<Type as Trait>`. A function of the second is the trait's."""
        written = self.field(node, "type") if node.type == "qualified_type" else self.visit(node)
        trait = self.field(node, "alias")
        return self.add(TypeOf(self.add(InstanceOf(written if trait == NONE or role == "type" else trait))))

    # Types

    def types(self, node: Node | None) -> tuple[int, ...]:
        """Reads a list of type arguments or bounds, without its lifetimes."""
        return tuple([self.visit(each) for each in parts(node) if each.type not in _NO_TYPES])

    def all_of(self, bounds: tuple[int, ...]) -> int:
        """The type that meets several bounds."""
        return NONE if not bounds else bounds[0] if len(bounds) == 1 else self.add(Both(bounds))

    def on_type_identifier(self, node: Node) -> int:
        return NONE if self.text(node) == "_" else self.path(node, "type")

    on_scoped_type_identifier = on_generic_type = on_type_identifier

    def on_primitive_type(self, node: Node) -> int:
        return self.standard(self.text(node))

    def on_unit_type(self, node: Node) -> int:
        return self.standard("unit")

    def on_array_type(self, node: Node) -> int:
        self.field(node, "length")
        return self.standard(ARRAY, self.field(node, "element"))

    def on_tuple_type(self, node: Node) -> int:
        items = self.types(node)
        is_parenthesised = len(items) == 1 and node.children[-2].type != ","
        return items[0] if is_parenthesised else self.add(Tuple(items))

    def on_bounded_type(self, node: Node) -> int:
        return self.all_of(self.types(node))

    def on_type_binding(self, node: Node) -> int:
        return self.add(Operation(EQUALS + self.text(node.child_by_field_name("name")), self.field(node, "type")))

    def on_function_type(self, node: Node) -> int:
        with self.declaring(node, None, "function") as symbol:
            for each in parts(node.child_by_field_name("parameters")):
                self.parameter("", self.field(each, "type") if each.type == "parameter" else self.visit(each))
            symbol.type = self.field(node, "return_type")
            position = self.inside
        return self.add(Declared(position))

    def type_parameters(self, item: Node) -> None:
        """Reads the type parameters of the open item, with the bounds in its `where` clause."""
        for each in parts(item.child_by_field_name("type_parameters")):
            if each.type in ("type_parameter", "const_parameter"):
                name = self.text(each.child_by_field_name("name"))
                parameter = self.type_parameter(name, "type" if each.type == "type_parameter" else "value")
                parameter.bound = self.all_of(self.types(each.child_by_field_name("bounds")))
                parameter.default = self.field(each, "default_type")
                self.generics[name] = parameter
        clause = next((each for each in item.named_children if each.type == "where_clause"), None)
        for predicate in parts(clause):
            left, bounds = predicate.child_by_field_name("left"), self.types(predicate.child_by_field_name("bounds"))
            self.visit(left)
            if bounded := self.generics.get(self.text(left)):
                bounded.bound = self.all_of(bounds if bounded.bound == NONE else (bounded.bound, *bounds))
            elif item.type == "trait_item" and self.text(left) == "Self":
                self.symbols[self.inside].bases += bounds
            else:
                self.guard(item)  # the bound may supply members that the binder does not see

    # Patterns

    def pattern(self, node: Node | None, value: int) -> None:
        """Defines the locals that a pattern takes from a value. A name in capitals is a constant or a variant."""
        if node is None:
            return
        match node.type:
            case "identifier" | "self" if not (name := self.text(node))[:1].isupper():
                self.local(name, NONE, value)
            case "tuple_pattern":
                items = self._counted(node, parts(node))
                is_parenthesised = len(items) == 1 and node.child_count == 3
                for each, position in items:
                    item = NONE if position == NONE else self.add(Item(value, position))
                    self.pattern(each, value if is_parenthesised else item)
            case "tuple_struct_pattern":
                path, *others = parts(node)
                whole = self.add(Operation(UNPACK, self.path(path, "value"), (value,)))
                for each, position in self._counted(node, others):
                    self.pattern(each, NONE if position == NONE else self.add(Member(str(position), 0, NONE, whole)))
            case "struct_pattern":
                path, *others = parts(node)
                whole = self.add(Operation(UNPACK, self.path(path, "type"), (value,)))
                for each in others:
                    self._field_pattern(each, whole)
            case "slice_pattern":
                element = self.add(Operation(INDEX, value))
                for each in parts(node):
                    self.pattern(each, value if self.text(each).endswith("..") else element)
            case "or_pattern" | "ref_pattern" | "mut_pattern" | "reference_pattern" | "captured_pattern":
                for each in parts(node):
                    self.pattern(each, value)
            case _:
                self.visit(node)

    def _field_pattern(self, node: Node, whole: int) -> None:
        if name := node.child_by_field_name("name"):
            field = self.member(whole, name)
            if inner := node.child_by_field_name("pattern"):
                self.pattern(inner, field)
            else:
                self.local(self.text(name), NONE, field)

    def _counted(self, node: Node, items: list[Node]) -> list[tuple[Node, int]]:
        """The items of a tuple's pattern, each with its position, which is unknown after `..`."""
        wanted, counted, position = set(items), [], 0
        for child in node.children:
            if child.type == "remaining_field_pattern":
                position = NONE
            elif child.type == "," and position != NONE:
                position += 1
            elif child in wanted:
                counted.append((child, position))
        return counted
