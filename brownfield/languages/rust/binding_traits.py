"""The second step of Rust's binder: which `impl` blocks and traits a type has, and its associated types."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    LIBRARY,
    SELF,
    UNKNOWN,
    Bindings,
    Class,
    Instance,
    Intersection,
    Library,
    Row,
    SelfType,
    TypeVariable,
    Value,
    is_foreign,
    parts_of,
    substitute,
)
from brownfield.languages.outlines.expressions import NONE, TypeParameter
from brownfield.languages.rust.binding_paths import PathBinder
from brownfield.languages.rust.details import impl_index, trait_index
from brownfield.languages.rust.outline_terms import DERIVES, EQUALS, ON_REFERENCE
from brownfield.memoising import memoised, memoised_with

# `T::Item` is a `Library` named `::Item` with `T` as its argument, until what `T` stands for is known. In the same way,
# the `Item = Cart` of a trait is a further argument named `=Item`.
PROJECTION = "::"
_MOST_DEREFERENCES = 6
# Deeper type arguments are forgotten, or a chain of calls could double a type's size at each step.
_DEEPEST_TYPE = 6
# An `impl<T: Trait> Trait for Box<T>` only passes calls on.
_POINTERS = frozenset({"Box", "Rc", "Arc", "Pin"})


class Supplier(NamedTuple):
    """A place from which a type gets members."""

    block: Definition  # an `impl`, or a trait
    trait: Definition | None = None  # whose members it supplies; None for the type's own
    impl: Definition | None = None  # the `impl` through which the type has that trait


def projection(subject: Value, name: str) -> Library:
    """An associated type of a type."""
    return Library(PROJECTION + name, (subject,))


def is_projection(value: Value) -> bool:
    """Whether a value stands for an associated type that has not been worked out."""
    return type(value) is Library and value.name.startswith(PROJECTION) and len(value.arguments) == 1


def is_trait(value: Value) -> bool:
    """Whether a value is known only by a trait, as a `dyn Trait` is."""
    return type(value) is Instance and "interface" in value.type.symbol.traits


def is_plain(value: Value) -> bool:
    """Whether nothing of the repository's can come out of a value. A standard trait may stand for its types."""
    return is_foreign(value) and not any(is_trait(each) and not each.arguments for each in parts_of(value))  # type: ignore[union-attr]


def type_key(value: Value) -> Definition | str | None:
    """What the values of one type share. For a library's type that is its last name, as re-exports vary the rest."""
    if isinstance(value, Instance):
        return value.type
    return value.name.rpartition(":")[2] or None if isinstance(value, Library) else None


class TraitBinder(PathBinder):
    """Finds a type's `impl` blocks through the index in the facts, so that only their files are outlined."""

    @cached_property
    def _implementers(self) -> dict[Definition, dict[Definition | str | None, list[Definition]]]:
        return {}

    # Impl blocks

    def parts(self, definition: Definition, member: str) -> list[Definition]:
        return [definition, *self.impls_of(definition)]

    @memoised_with([])
    def impls_of(self, definition: Definition) -> list[Definition]:
        """The `impl` blocks for a type in its own crate. For a standard type, those of the description."""
        files, root = [definition.file], self.resolver.tree.root
        if not definition.file.is_standard and "private" not in definition.symbol.traits:
            crate = root(definition.file.path)
            paths = self._indexed(impl_index(definition.symbol.name))
            files += self.sources.files(each for each in paths if each != files[0].path and root(each) == crate)
        return [each for file in files for each in self.extensions_in(file, definition)]

    def trait_of(self, impl: Definition) -> Value | None:
        """The trait that an `impl` implements, or None for a type's own."""
        return self.written_type(impl.file, impl.symbol.bases[0]) if impl.symbol.bases else None

    @memoised_with({})
    def suppliers(self, definition: Definition) -> dict[str, list[Supplier]]:
        """For each name, the type itself, `impl` blocks and traits that give a declared type a member of that name."""
        found = [Supplier(definition)]
        for impl in self.impls_of(definition):
            found += self.suppliers_in(impl)
        for modifier in definition.symbol.modifiers:
            if modifier.startswith(DERIVES):
                derived = self.library_path(f"std::derive::{modifier.removeprefix(DERIVES)}")
                found += [Supplier(each, each) for each in derived.definitions]
        by_name = defaultdict(list)
        for supplier in found:
            for name in supplier.block.file.declared_in(supplier.block.position):
                by_name[name].append(supplier)
        return dict(by_name)

    def suppliers_in(self, impl: Definition) -> list[Supplier]:
        """An `impl`, and after it the trait whose default members it brings."""
        trait = self.trait_of(impl)
        if isinstance(trait, Instance):
            return [Supplier(impl, trait.type, impl), Supplier(trait.type, trait.type, impl)]
        return [Supplier(impl, None if trait is None else impl, impl)]

    @memoised
    def traits_with(self, member: str) -> list[Definition]:
        """The repository's traits that declare a member of this name."""
        located = sorted(
            (path, declaration.origin)
            for found in self.project.members(trait_index(member)).values()
            for path, declaration in found
        )
        files = ((self.sources.file(path), name) for path, name in located)
        return [each for file, name in files if file for each in self.item_at(file, name)]

    def implementers(self, trait: Definition) -> dict[Definition | str | None, list[Definition]]:
        """The `impl` blocks of one of the repository's traits, by `type_key`. Those for any type are under None."""
        if trait not in self._implementers:
            found = self._implementers[trait] = {}
            for file in self.sources.files(self._indexed(impl_index(trait.symbol.name))):
                for impl in file.extensions:
                    if type_key(self.trait_of(impl) or UNKNOWN) is trait and not self._forwards(impl):
                        own = self.own_instance(impl)
                        if (key := type_key(own)) or isinstance(own, TypeVariable):
                            found.setdefault(key, []).append(impl)
        return self._implementers[trait]

    def _forwards(self, impl: Definition) -> bool:
        own = self.own_instance(impl)
        if isinstance(own, Instance) and own.type.file.is_standard and own.type.symbol.name in _POINTERS:
            return all(isinstance(each, TypeVariable) or is_trait(each) for each in own.arguments)
        return ON_REFERENCE in impl.symbol.modifiers and isinstance(own, TypeVariable)

    def _indexed(self, index: str) -> list[str]:
        return sorted({path for found in self.project.members(index).values() for path, _ in found})

    def part_bindings(self, part: Definition, instance: Instance) -> Bindings:
        return self.impl_bindings(part, instance) if part.symbol.kind == "extension" else self.all_bindings(instance)

    def impl_bindings(self, impl: Definition, value: Value) -> Bindings:
        """What the type parameters of an `impl` stand for in one value. Those that it does not show are unknown."""
        variables = self.type_parameters(impl)
        if not variables:
            return {}
        inferred: dict[TypeVariable | str, Value] = {}
        self.match_types(impl.file, self.own_instance(impl), value, inferred)
        self.infer_from_bounds(impl, inferred)
        return {**dict.fromkeys(variables, UNKNOWN), **inferred}

    def infer_from_bounds(self, generic: Definition, inferred: dict[TypeVariable | str, Value]) -> None:
        """Adds the type parameters that follow from others, as `T` does from `I` in `I: Iterator<Item = T>`."""
        variables = self.type_parameters(generic)
        for variable in variables if any(each not in inferred for each in variables) else ():
            if variable in inferred:
                self.match_types(generic.file, self.bound_of(variable), inferred[variable], inferred)

    def all_bindings(self, instance: Instance) -> Bindings:
        """What each of a type's parameters stands for. Those with no argument are unknown."""
        return {**dict.fromkeys(self.type_parameters(instance.type), UNKNOWN), **self.bindings_of(instance)}

    def applies(self, impl: Definition, value: Value) -> bool:
        """False where an `impl Cart<Open>` is for other type arguments than a value has."""
        pending = [(self.own_instance(impl), value)]
        while pending:
            wanted, given = pending.pop()
            if isinstance(wanted, Instance) and isinstance(given, Instance):
                if wanted.type is given.type:
                    pending += zip(wanted.arguments, given.arguments, strict=False)
                elif not (is_trait(wanted) or is_trait(given)):
                    return False
        return True

    # Bounds

    def bound_of(self, variable: TypeVariable) -> Value:
        parameter = variable.file.expressions[variable.position]
        return self.written_type(variable.file, parameter.bound) if isinstance(parameter, TypeParameter) else UNKNOWN

    def bounds(self, value: Value) -> list[Value]:
        """The traits and supertraits of a value whose type is known only by them. Empty for any other value."""
        found: list[Value] = []
        pending = [value]
        for each in pending:
            each = self.concrete(each)
            if isinstance(each, Intersection):
                pending += each.parts
            elif isinstance(each, Instance) and is_trait(each):
                if not any(type_key(seen) is each.type for seen in found):
                    found.append(each)
                    file, bindings = each.type.file, {**self.bindings_of(each), SELF: value}
                    pending += [substitute(self.written_type(file, at), bindings) for at in each.type.symbol.bases]
            elif len(pending) > 1 or isinstance(value, TypeVariable):
                found.append(each)
            if len(pending) > 64:
                return [*found, UNKNOWN]
        return found

    # Associated types

    def concrete(self, value: Value) -> Value:
        for _ in range(8):
            if type(value) is Instance:
                return value
            value = super().concrete(value)
            if not (isinstance(value, Library) and is_projection(value)):
                return value
            subject, name = value.arguments[0], value.name.removeprefix(PROJECTION)
            value = self.associated(subject, name) or self._associated_bound(subject, name)
        return UNKNOWN

    def associated(self, subject: Value, name: str) -> Value | None:
        """What an associated type of a value stands for. None where only a bound is known."""
        try:
            return self._projected_type(subject, name)
        except TypeError:  # a closure among its type arguments cannot be hashed
            return self._associated(subject, name)

    @memoised_with(None)
    def _projected_type(self, subject: Value, name: str) -> Value | None:
        return self._associated(subject, name)

    def _associated(self, subject: Value, name: str) -> Value | None:
        if bounds := self.bounds(subject):
            arguments = (each for bound in bounds if isinstance(bound, Instance | Library) for each in bound.arguments)
            named = (each for each in arguments if isinstance(each, Library) and each.name == EQUALS + name)
            return next((each.arguments[0] for each in named), None)
        value = self.concrete(subject)
        if not isinstance(value, Instance):
            return None
        found = [
            substitute(self.written_type(alias.file, alias.symbol.type), self.impl_bindings(supplier.block, value))
            for supplier in self.suppliers(value.type).get(name, ())
            if supplier.block.symbol.kind == "extension" and self.applies(supplier.block, value)
            for alias in supplier.block.file.declared_in(supplier.block.position)[name]
            if alias.symbol.kind == "type"
        ]
        return found[0] if found and all(each == found[0] for each in found) else None

    def _associated_bound(self, subject: Value, name: str) -> Value:
        for bound in self.bounds(subject):
            if isinstance(bound, Instance):
                for alias in bound.type.file.declared_in(bound.type.position).get(name, ()):
                    written = self.written_type(alias.file, alias.symbol.value)
                    # A `where` clause may add bounds, so these are not all that it has.
                    return Intersection((substitute(written, {**self.bindings_of(bound), SELF: subject}), UNKNOWN))
        return self.unseen_part(subject)

    def unseen_part(self, value: Value) -> Value:
        """What comes out of a value in a way that is not described."""
        return LIBRARY if is_plain(value) else UNKNOWN

    def settled(self, value: Value, depth: int = _DEEPEST_TYPE) -> Value:
        """A value with the associated types in it worked out, where they can be."""
        if isinstance(value, Row):
            return Row(tuple(self.settled(each, depth - 1) for each in value.items)) if depth > 0 else UNKNOWN
        if not isinstance(value, Instance | Library) or not value.arguments:
            return value
        if depth <= 0:
            return UNKNOWN
        arguments = tuple([self.settled(each, depth - 1) for each in value.arguments])
        if isinstance(value, Instance):
            return Instance(value.type, arguments)
        if not is_projection(value):
            return Library(value.name, arguments)
        if found := self.associated(arguments[0], value.name.removeprefix(PROJECTION)):
            return self.settled(found, depth - 1)
        is_generic = isinstance(arguments[0], TypeVariable | SelfType) or self.bounds(arguments[0])
        return Library(value.name, arguments) if is_generic else self.unseen_part(arguments[0])

    def dereferenced(self, value: Value) -> Iterator[Value]:
        """A value, and then each that `Deref` leads to."""
        for _ in range(_MOST_DEREFERENCES):
            yield value
            if not self._dereferences(value):
                return
            value = self.associated(value, "Target") or UNKNOWN
        yield UNKNOWN

    def _dereferences(self, value: Value) -> bool:
        if isinstance(value, Instance) and not is_trait(value):
            return "deref" in self.suppliers(value.type)
        traits = (each.type for each in self.bounds(value) if isinstance(each, Instance))
        return any(each.file.is_standard and each.symbol.name == "Deref" for each in traits)

    def apply_type(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        if isinstance(named, Class) and isinstance(named.instance, Instance):
            arguments = arguments or named.instance.arguments
        return super().apply_type(named, arguments)

    def instantiate(self, definition: Definition, arguments: tuple[Value, ...] = ()) -> Value:
        """Arguments that are left out have their defaults, and associated types come after all of them."""
        named = tuple(each for each in arguments if isinstance(each, Library) and each.name.startswith(EQUALS))
        given = arguments[: len(arguments) - len(named)]
        for position in definition.symbol.type_parameters[len(given) :]:
            parameter = definition.file.expressions[position]
            default = parameter.default if isinstance(parameter, TypeParameter) else NONE
            given += (self.written_type(definition.file, default),)
        return super().instantiate(definition, given + named)

    def self_type(self, file: OutlinedFile, inside: int) -> Value:
        """`Self` varies only in a trait."""
        for each in file.enclosing(inside):
            if each.symbol.kind in ("type", "extension") and "alias" not in each.symbol.traits:
                own = self.own_instance(each)
                return SelfType(own) if "interface" in each.symbol.traits else own
        return UNKNOWN
