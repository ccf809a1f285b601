"""The first part of binding Swift: global names, and types with the extensions that other files add to them."""

from abc import ABC
from collections.abc import Iterable

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.types import Sources
from brownfield.languages.binding.values import (
    UNKNOWN,
    Class,
    Instance,
    Intersection,
    Library,
    SelfType,
    TypeVariable,
    Value,
)
from brownfield.languages.outlines.expressions import NONE, TypeParameter
from brownfield.languages.project import grouped
from brownfield.languages.swift import outline_marks as marks
from brownfield.languages.swift.details import SUPERTYPE, SYNTAX, supertype_index
from brownfield.languages.swift.modules import SwiftModules
from brownfield.languages.swift.scopes import SwiftScope, TypeIndex
from brownfield.memoising import memoised

# A type of the repository, or the name of a library's.
Extended = Definition | str

_SHOW_ELEMENT = ("Element", "next", "makeIterator", marks.SUBSCRIPT)
_HOLDERS = ("Optional", "Binding")
_RAW_TYPES = frozenset({"String", "Character", "Double", "Float", "CGFloat", "Int", "UInt"})


class SwiftTypeBinder(Binder, ABC):
    """Finds globals and extensions through the resolver's index of names."""

    NULL_TYPES = frozenset({"null", "Never"})
    UNKNOWN_TYPES = frozenset({"AnyObject", "AnyClass"})

    def __init__(self, sources: Sources, standard_library: OutlinedFile) -> None:
        super().__init__(sources, standard_library)
        self.modules = SwiftModules(self.project)
        self.types = TypeIndex(self.project, self.modules)
        self._parts: dict[tuple[Extended, str], list[Definition]] = {}

    @memoised
    def scope(self, file: OutlinedFile) -> SwiftScope:
        """What a file sees of its own module and of those that it imports."""
        return SwiftScope(self.types, file.path, self.sources.facts(file.path))

    def globals_named(self, file: OutlinedFile, name: str) -> list[Definition]:
        """The top-level symbols of a name that a file sees, its own first."""
        own = list(file.declared_in(NONE).get(name, ()))
        if file.is_standard or (own and own[0].symbol.kind != "function"):
            return own
        paths = dict.fromkeys(path for path, _ in self.scope(file).visible("", name.lstrip("#")) if path != file.path)
        others = (each for other in self.sources.files(paths) for each in other.declared_in(NONE).get(name, ()))
        return own + [each for each in others if "private" not in each.symbol.traits]

    def sees(self, file: OutlinedFile, definition: Definition) -> bool:
        """Whether a symbol is one that a file can name."""
        if definition.file is file or definition.file.is_standard:
            return True
        if "private" in definition.symbol.traits or file.is_standard:
            return False
        return self.modules.distance(self.scope(file).view, self.modules.module_of(definition.file.path)) is not None

    # Extensions

    def parts(self, definition: Definition, member: str) -> list[Definition]:
        return self.parts_of(definition, member)

    def parts_of(self, extended: Extended, member: str) -> list[Definition]:
        """A type with its own file's extensions, and the others that declare `member`, or with "", a supertype."""
        key = (extended, member)
        if key not in self._parts:
            name, own = extended, []
            if isinstance(extended, Definition):
                variants = [each for each in extended.overloads if each.symbol.kind == "type"]
                name, own = extended.symbol.name, [*variants, *self.extensions_in(extended.file, extended)]
            self._parts[key] = own
            files = self.sources.files(self._extending(extended, str(name), member)) if name else []
            others = (each for file in files for each in self.extensions_in(file, extended))
            self._parts[key] = list(dict.fromkeys([*own, *others]))
        return self._parts[key]

    def _extending(self, extended: Extended, name: str, member: str) -> Iterable[str]:
        if not member:
            written = extended.dotted_name if isinstance(extended, Definition) else name
            found = self.project.declaring(SYNTAX.prefix + supertype_index(written), SUPERTYPE)
            return sorted({path for path, _ in found})
        by_owner = self.types.by_owner("subscript" if member == marks.SUBSCRIPT else member)
        owners = (owner for owner in by_owner if owner == name or owner.endswith(f".{name}"))
        return sorted({path for owner in owners for path, _ in by_owner[owner]})

    def extensions_in(self, file: OutlinedFile, extended: Extended) -> list[Definition]:
        """Only those that spell the type's name are bound, as binding one may need the others."""
        name = extended if isinstance(extended, str) else extended.symbol.name
        return [each for each in self._extensions_named(file).get(name, ()) if self.extended_by(each) == extended]

    @memoised
    def _extensions_named(self, file: OutlinedFile) -> dict[str, list[Definition]]:
        return grouped(file.extensions, lambda each: each.symbol.name.rpartition(".")[2])

    def extended_by(self, extension: Definition) -> Extended | None:
        """The type that an extension extends."""
        return key_of(self.written_type(extension.file, extension.symbol.type))

    def own_instance(self, definition: Definition) -> Value:
        """In an extension, `self` has the type's own generic parameters, or those that `where` narrows."""
        own = super().own_instance(definition)
        if definition.symbol.kind != "extension" or not isinstance(own, Instance) or own.arguments:
            return own
        narrowed = self.named_parameters(definition)
        variables = self.named_parameters(own.type).items()
        return Instance(own.type, tuple(narrowed.get(name, variable) for name, variable in variables))

    def named_parameters(self, definition: Definition) -> dict[str, TypeVariable]:
        """A symbol's own generic parameters, by name."""
        file = definition.file
        declared = ((file.expressions[at], at) for at in definition.symbol.type_parameters)
        return {each.name: TypeVariable(file, at) for each, at in declared if isinstance(each, TypeParameter)}

    def self_type(self, file: OutlinedFile, inside: int) -> Value:
        own = super().self_type(file, inside)
        for definition in file.enclosing(inside) if isinstance(own, SelfType) else ():
            if definition.symbol.type_parameters and (narrowed := self.named_parameters(definition).get("Self")):
                return SelfType(Intersection((self.bound_of(narrowed), self.concrete(own))))
        return own

    def apply_type(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        if isinstance(named, Class) and isinstance(named.instance, Instance) and not arguments:
            arguments = named.instance.arguments
        return super().apply_type(named, arguments)

    def bases(self, definition: Definition) -> list[Value]:
        """An enum's raw type is not its supertype, but gives it a raw value."""
        found = [self._with_element(definition, each) for each in super().bases(definition)]
        if "enum" in definition.symbol.modifiers and found and name_of(found[0]).rstrip("0123456789") in _RAW_TYPES:
            found[0] = self.standard_type("RawRepresentable", found[0])
        return [*found, self.standard_type("Hashable")] if "enum" in definition.symbol.modifiers else found

    def _with_element(self, definition: Definition, base: Value) -> Value:
        """A standard collection protocol, with the element that the conforming type's members show."""
        if not isinstance(base, Instance) or base.arguments or not base.type.file.is_standard:
            return base
        if list(self.named_parameters(base.type)) != ["Element"]:
            return base
        own = self.own_instance(definition)
        element: Value | None = self.named_parameters(definition).get("Element")
        for member in (each for name in _SHOW_ELEMENT for each in self.members_of(own, name)):
            symbol = member.symbol
            shown = (
                Instance(member)
                if symbol.kind == "type" and "alias" not in symbol.traits
                else self.written_type(member.file, symbol.type)
            )
            if symbol.name == "makeIterator":
                shown = next(iter(shown.arguments), UNKNOWN) if isinstance(shown, Instance | Library) else UNKNOWN
                is_indexing = isinstance(shown, Instance) and shown.type.symbol.name == "Array" and shown.arguments
                shown = shown.arguments[0] if is_indexing and isinstance(shown, Instance) else shown
            element = element or (self.unwrapped(shown) if symbol.name == "next" else shown)
        return Instance(base.type, (element or UNKNOWN,))

    def lineage(self, value: Value) -> list[Value]:
        """A value as its own type and each supertype. A library's type has the protocols that extensions give it."""
        if isinstance(value, Instance):
            return self.ancestors(value)
        parts = self.parts_of(value.name, "") if isinstance(value, Library) and value.name else []
        return [value, *self.linearise([self.written_type(e.file, at) for e in parts for at in e.symbol.bases])]

    def as_ancestor(self, value: Value, definition: Definition) -> Instance | None:
        value = self.concrete(value)
        parts = value.parts if isinstance(value, Intersection) else (value,)
        ancestors = (each for part in parts for each in self.lineage(self.concrete(part)))
        return next((each for each in ancestors if isinstance(each, Instance) and each.type is definition), None)

    def unwrapped(self, value: Value) -> Value:
        """What an optional or a binding holds. Any other value is as it was."""
        while type(value) is Instance and value.type.symbol.name in _HOLDERS and value.type.file.is_standard:
            value = value.arguments[0] if value.arguments else UNKNOWN
        return value


def key_of(value: Value) -> Extended | None:
    """What the extensions of a value's type are found by."""
    return value.type if isinstance(value, Instance) else value.name or None if isinstance(value, Library) else None


def name_of(value: Value) -> str:
    """The name of a value's type, or "" where it is not known."""
    return value.type.symbol.name if isinstance(value, Instance) else value.name if isinstance(value, Library) else ""
