"""The third step of Rust's binder: what `value.name` and `Type::name` mean."""

from functools import cached_property

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY_OF_ANY_TYPE,
    SELF,
    UNKNOWN,
    UNKNOWN_MEANING,
    Bindings,
    Class,
    Function,
    Instance,
    Library,
    Meaning,
    Namespace,
    Row,
    TypeVariable,
    Union,
    Value,
    any_of,
    substitute,
)
from brownfield.languages.outlines.expressions import (
    NONE,
    Generic,
    Imported,
    Member,
    Name,
    SelfReference,
    TypeOf,
    Use,
)
from brownfield.languages.rust.binding_traits import Supplier, TraitBinder, is_plain, is_trait, projection, type_key
from brownfield.languages.rust.details import STANDARD_CRATES
from brownfield.languages.rust.outline_terms import (
    CONDITIONAL,
    IN_CALL,
    IN_RULE,
    MACRO,
    MACRO_WORDS,
    MAKES_MEMBERS,
    VARIANT,
)
from brownfield.languages.rust.tree import Module
from brownfield.memoising import memoised


class RustMemberBinder(TraitBinder):
    """Looks for a member as the compiler does: in the type, then in its traits, then behind each `Deref`."""

    @cached_property
    def _mentions(self) -> dict[str, list[OutlinedFile]]:
        return {}

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        match receiver:
            case Namespace():
                return self.in_namespace(file, use, receiver)
            case Union():
                return any_of(self.member(file, use, option) for option in receiver.options)
            case Class():
                return self._on_type(file, use, self.apply_type(receiver, ()))
        passed = []
        for value in self.dereferenced(receiver):
            if isinstance(value, Row) and use.name.isdecimal():
                return Meaning("library", value=self.item(file, value, int(use.name)))
            if found := self._supplied(file, use, value, on_class=False):
                return found
            passed.append(value)
        return self._missing(file, use, passed, on_class=False)

    def _on_type(self, file: OutlinedFile, use: Use, value: Value) -> Meaning:
        if use.role == "type" and (own := self._own_associated_type(file, use)):
            return own
        if found := self._supplied(file, use, value, on_class=True):
            return found
        if isinstance(value, Library) and value.name and not value.arguments:
            return self.library_path(f"{value.name}::{use.name}")
        if use.role == "type" and self.bounds(value):
            return Meaning("library", value=Class(projection(value, use.name)))
        return self._missing(file, use, [value], on_class=True)

    def _own_associated_type(self, file: OutlinedFile, use: Use) -> Meaning | None:
        """`Self::Error` in an `impl` is that block's, whichever others the type has."""
        if isinstance(use, Member) and use.receiver != NONE and type(file.expressions[use.receiver]) is SelfReference:
            for each in file.enclosing(use.inside):
                if each.symbol.kind == "extension" and (found := file.declared_in(each.position).get(use.name)):
                    return Meaning("bound", found)
        return None

    def _supplied(self, file: OutlinedFile, use: Use, value: Value, *, on_class: bool) -> Meaning | None:
        """The member that a value has itself, without `Deref`. None if it is not seen to have one."""
        bounds, own = self.bounds(value), self.concrete(value)
        found: list[tuple[Supplier, Value]] = []
        for each in bounds or [own]:
            if isinstance(each, Instance):
                found += [(supplier, each) for supplier in self.suppliers(each.type).get(use.name, ())]
        found = [each for each in found if self._offers(file, use, *each, on_class=on_class)]
        is_foreign = all(each.trait and each.trait.file.is_standard for each, _ in found)
        may_be_method = use.role == "value" and (on_class or use.call != NONE)
        if is_foreign and may_be_method and own is not UNKNOWN and self.traits_with(use.name):
            further = self._from_other_traits(file, use, own, is_generic=bool(bounds))
            if further is None:
                return UNKNOWN_MEANING
            found = [each for each in further if self._offers(file, use, *each, on_class=on_class)] or found
        if not found:
            return None
        if len(found) > 1:
            found = self._likeliest(file, use, found)
        meanings = [self._meaning(file, use, *each, value, on_class=on_class) for each in found]
        if len(meanings) == 1 or all(each.definitions == meanings[0].definitions for each in meanings):
            return meanings[0]
        if all(self._is_conditional(each.definitions[0]) for each in meanings):
            twins = tuple(definition for each in meanings for definition in each.definitions)
            bindings = {key: bound for each in meanings for key, bound in each.bindings.items()}
            return Meaning("bound", twins, None, bindings, on_class)
        return self._by_arguments(file, use, meanings)

    def _offers(self, file: OutlinedFile, use: Use, supplier: Supplier, value: Value, *, on_class: bool) -> bool:
        declared = supplier.block.file.declared_in(supplier.block.position).get(use.name, ())
        if not any(self.can_be(use, each, on_class=on_class) for each in declared):
            return False
        if supplier.impl and supplier.impl is not supplier.block:
            if use.name in supplier.impl.file.declared_in(supplier.impl.position):
                return False  # the `impl` replaces the trait's default
            if "abstract" in declared[0].symbol.traits and "open" in supplier.impl.symbol.traits:
                return True
        return supplier.impl is None or self.applies(supplier.impl, value)

    def can_be(self, use: Use, definition: Definition, *, on_class: bool) -> bool:
        """Whether a use can mean a member: fields, methods and associated items are reached in different ways."""
        symbol = definition.symbol
        is_static = "static" in symbol.traits
        if on_class:
            if symbol.kind == "type" or use.role == "type":
                return (symbol.kind == "type" and use.role == "type") or VARIANT in symbol.modifiers
            return is_static or symbol.kind == "method"
        return not is_static and symbol.kind == ("field" if use.call == NONE else "method")

    def _from_other_traits(
        self, file: OutlinedFile, use: Use, value: Value, *, is_generic: bool
    ) -> list[tuple[Supplier, Value]] | None:
        """What the repository's traits that are in scope add to any type. None where that cannot be told."""
        found: list[tuple[Supplier, Value]] = []
        for trait in self.traits_with(use.name):
            if not file.is_standard and self.is_in_scope(file, use, trait):
                by_type, key = self.implementers(trait), type_key(value)
                impls = by_type.get(key, []) if key else []
                impls = impls or [each for each in by_type.get(None, ()) if self._may_meet_bounds(each, value)]
                found += [(supplier, value) for impl in impls for supplier in self.suppliers_in(impl)]
                is_described = isinstance(value, Instance) and not value.type.file.is_standard
                if not impls and not (is_described or is_generic or self._dereferences(value)):
                    return None  # a macro may implement it, or the library's type may go by another name
        return found

    def _may_meet_bounds(self, impl: Definition, value: Value) -> bool:
        """False where an `impl<T: Shape> Area for T` asks for one of the repository's traits that a type lacks."""
        if not isinstance(value, Instance) or is_trait(value):
            return True
        for bound in self.bounds(self.own_instance(impl)):
            if isinstance(bound, Instance) and not bound.type.file.is_standard:
                by_type = self.implementers(bound.type)
                if value.type not in by_type and None not in by_type:
                    return False
        return True

    def is_in_scope(self, file: OutlinedFile, use: Use, trait: Definition) -> bool:
        """Whether a trait's methods can be called at a place."""
        if self._is_imported(file, self.module_of(file, use.inside), trait):
            return True
        blocks = (each for each in file.enclosing(use.inside) if each.symbol.kind == "extension")
        return any(type_key(self.trait_of(each) or UNKNOWN) is trait for each in blocks)

    @memoised
    def _is_imported(self, file: OutlinedFile, module: Module, trait: Definition) -> bool:
        named = self.resolve(module, trait.symbol.name, ("prefix",))
        return trait in named.definitions or self._is_imported_otherwise(file, trait)

    def _is_imported_otherwise(self, file: OutlinedFile, trait: Definition) -> bool:
        """Whether a file imports a trait in a block, under another name, or with a glob in a block."""
        name = trait.symbol.name
        for entry in self.sources.facts(file.path).imports:
            if entry.module.rpartition(":")[2] == name or (entry.alias == "*" and entry.form == "block"):
                path = f"{entry.module}::{name}" if entry.alias == "*" else entry.module
                if trait in self.imported(file, Imported(path, name, entry.scope)).definitions:
                    return True
        return False

    def _likeliest(
        self, file: OutlinedFile, use: Use, found: list[tuple[Supplier, Value]]
    ) -> list[tuple[Supplier, Value]]:
        """A type's own members come before its traits', and of those, only the ones in scope count."""
        own = [each for each in found if each[0].trait is None]
        if own:
            return own
        traits = {each.trait for each, _ in found if each.trait}
        if len(traits) > 1:
            traits = {each for each in traits if not each.file.is_standard and self.is_in_scope(file, use, each)} or {
                each for each in traits if each.file.is_standard or each.symbol.kind == "extension"
            }
        return [each for each in found if each[0].trait in traits] or found

    def _by_arguments(self, file: OutlinedFile, use: Use, meanings: list[Meaning]) -> Meaning:
        """Of several `impl From<...>` and the like, the one that the arguments single out."""
        if all(each.definitions[0].file.is_standard for each in meanings):
            return meanings[0]
        if call := file.call_of(use):
            functions = [self.value_of_meaning(each) for each in meanings]
            fits = [
                self.fit(file, call, each.overloads[0], each) if isinstance(each, Function) else (False, False, 0)
                for each in functions
            ]
            best = max(fits)
            if fits.count(best) == 1 and (best[2] > 0 or sum(each[1] for each in fits) == 1):
                return meanings[fits.index(best)]
        results = [self.value_of_meaning(each) for each in meanings]
        return Meaning("unknown", value=results[0] if isinstance(results[0], Function) else UNKNOWN)

    def _is_conditional(self, definition: Definition) -> bool:
        return any(CONDITIONAL in each.symbol.modifiers for each in definition.enclosing())

    def _meaning(
        self, file: OutlinedFile, use: Use, supplier: Supplier, value: Value, receiver: Value, *, on_class: bool
    ) -> Meaning:
        block, impl = supplier.block, supplier.impl
        declared = block.file.declared_in(block.position)[use.name]
        found = tuple(each for each in declared if self.can_be(use, each, on_class=on_class))
        bindings: Bindings = {}
        if impl:
            bindings = self.impl_bindings(impl, value)
            if block is not impl and isinstance(
                trait := substitute(self.trait_of(impl) or UNKNOWN, bindings), Instance
            ):
                bindings = self.all_bindings(trait)
        elif isinstance(value, Instance) and value.type is block:
            bindings = self.all_bindings(value)
        elif isinstance(value, Instance) and VARIANT not in block.symbol.modifiers:
            bindings = dict.fromkeys(self.type_parameters(block), UNKNOWN)
        if on_class:
            # `Vec::from(...)` and `Some(...)` learn from the arguments what the path leaves open.
            bindings = {key: bound for key, bound in bindings.items() if bound is not UNKNOWN}
        # In `Default::default()` the type is whatever the surroundings expect.
        is_open = on_class and is_trait(receiver) and "static" in found[0].symbol.traits
        bindings = {**bindings, SELF: UNKNOWN if is_open else receiver}
        if found[0].symbol.kind == "type":
            return Meaning("bound", found, Class(self.settled(projection(receiver, use.name))))
        return Meaning("bound", found, None, bindings, on_class)

    # Members that are not seen

    def _missing(self, file: OutlinedFile, use: Use, passed: list[Value], *, on_class: bool) -> Meaning:
        """The meaning of a name that none of the types behind a receiver is seen to have."""
        is_field = not on_class and use.call == NONE
        if not is_field:
            for root in self.standard_name(self.ROOT_TYPE).definitions:
                if (declared := root.file.declared_in(root.position).get(use.name)) and passed[-1] is not UNKNOWN:
                    return Meaning("bound", declared, None, {SELF: passed[-1]}, on_class)
        status = "absent"
        for value in passed:
            for each in self.bounds(value) or [self.concrete(value)]:
                if each is UNKNOWN or (isinstance(each, Library) and self._may_hold_ours(each)):
                    return UNKNOWN_MEANING
                if not isinstance(each, Instance) or each.type.file.is_standard:
                    is_closed = isinstance(each, Instance) and (is_trait(each) or self._dereferences(each))
                    status = status if is_closed and "open" not in each.type.symbol.traits else "library"  # type: ignore[union-attr]
                elif is_field:
                    if "wrapped" in each.type.symbol.traits or each.type.file.outline.error_line:
                        return UNKNOWN_MEANING
                elif self._has_unseen_trait(each.type):
                    status = "library"
        if status == "library":
            return Meaning("library", value=self.unseen_part(passed[0]))
        if any(isinstance(each, TypeVariable) and not self._is_declared_around(file, use, each) for each in passed):
            return UNKNOWN_MEANING
        types = [each.type for value in passed for each in self.bounds(value) or [value] if isinstance(each, Instance)]
        if not types or all(each.file.is_standard for each in types):
            return LIBRARY_OF_ANY_TYPE
        if is_field:
            return ABSENT
        return UNKNOWN_MEANING if any(self._may_be_supplied(file, use, each) for each in types) else ABSENT

    def _may_hold_ours(self, library: Library) -> bool:
        """Whether a third party's type wraps one of the repository's, to which it may dereference."""
        return not is_plain(library) and library.name.partition(":")[0] not in STANDARD_CRATES

    def _has_unseen_trait(self, definition: Definition) -> bool:
        """Whether a type implements a library's trait whose members are not all described."""
        traits = filter(None, map(self.trait_of, self.impls_of(definition)))
        return any(
            not isinstance(each, Instance) or (each.type.file.is_standard and "open" in each.type.symbol.traits)
            for each in traits
        )

    def _is_declared_around(self, file: OutlinedFile, use: Use, variable: TypeVariable) -> bool:
        return any(variable in self.type_parameters(each) for each in file.enclosing(use.inside))

    def _may_be_supplied(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        """Whether a macro, a trait, or an `impl` that the index does not show could give a type a member."""
        if definition.file.is_standard:
            return False
        if self.is_open(definition):
            return True
        name, root = definition.symbol.name, self.resolver.tree.root
        near = {each for each in self._naming(name, file) if root(each.path) == root(definition.file.path)}
        if any(self._is_given_to_macro(each, name) for each in near):
            return True
        for other in self._naming(use.name, file):
            if other.outline.error_line or (other in near and IN_RULE + use.name in _macro_words(other)):
                return True
            if other in near and self._is_given_to_macro(other, use.name):
                return True
            for impl in other.extensions:
                if use.name in other.declared_in(impl.position) and impl not in self.impls_of(definition):
                    own = self.own_instance(impl)
                    if own is UNKNOWN or type_key(own) is definition:
                        return True
        return any(
            self.is_in_scope(file, use, trait) and self._may_have(definition, trait)
            for trait in self.traits_with(use.name)
        )

    def _is_given_to_macro(self, file: OutlinedFile, word: str) -> bool:
        """Whether a word stands in the call, among a file's items, of a macro that may give a type members."""
        start = f"{IN_CALL}{word} "
        for macro in (each.removeprefix(start) for each in _macro_words(file) if each.startswith(start)):
            symbols = (each for other in self._naming(macro, file) for each in other.outline.symbols)
            definitions = [each for each in symbols if each.name == f"{macro}!"]
            if not definitions or any(MAKES_MEMBERS in each.modifiers for each in definitions):
                return True
        return False

    def _may_have(self, definition: Definition, trait: Definition) -> bool:
        """Whether a macro's rule may implement a trait for any type."""
        return any(
            IN_RULE + trait.symbol.name in _macro_words(each) for each in self._naming(trait.symbol.name, trait.file)
        )

    def _naming(self, word: str, near: OutlinedFile) -> list[OutlinedFile]:
        if word not in self._mentions:
            self._mentions[word] = self.sources.files(
                self.sources.mentioning(word, self.sources.family_paths(near.path))
            )
        return self._mentions[word]

    # Possible uses and overrides

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        symbol, owner = definition.symbol, definition.owner
        if ("private" in symbol.traits and definition.file is not file) or not self._can_reach(file, definition.file):
            return False
        is_path = self._is_path(file, use)
        if owner and (owner.symbol.kind in ("type", "extension") or VARIANT in owner.symbol.modifiers):
            if isinstance(use, Name):
                return VARIANT in symbol.modifiers
            in_tokens = use.inside != NONE and MACRO in file.definitions[use.inside].symbol.modifiers
            if not self.can_be(use, definition, on_class=is_path) and not (in_tokens and use.receiver == NONE):
                return False
        elif not is_path or (owner and owner.symbol.kind != "namespace"):
            return False
        call = file.call_of(use)
        if call is None or symbol.kind not in ("function", "method") or "wrapped" in symbol.traits:
            return True
        takes_receiver = is_path and symbol.kind == "method" and "static" not in symbol.traits
        return self.accepts(definition, call, takes_receiver=takes_receiver)

    def _is_path(self, file: OutlinedFile, use: Use) -> bool:
        if isinstance(use, Name) or use.role in ("type", "import"):
            return True
        before = file.expressions[use.receiver] if use.receiver != NONE else None
        if isinstance(before, Name | Member):
            return before.role in ("type", "import")
        return isinstance(before, Generic | TypeOf) or (isinstance(before, SelfReference) and before.form == "type")

    def _can_reach(self, file: OutlinedFile, other: OutlinedFile) -> bool:
        """False where `other` is in a package on which that of `file` does not depend, however indirectly."""
        user, used = (self.resolver.tree.package(each.path) for each in (file, other))
        return not user or not used or used.folder in self.resolver.cargo.reached_from(user.folder)

    def overridden(self, definition: Definition) -> list[Definition]:
        owner = definition.owner
        trait = self.trait_of(owner) if owner and owner.symbol.kind == "extension" else None
        if not isinstance(trait, Instance):
            return []
        return list(trait.type.file.declared_in(trait.type.position).get(definition.symbol.name, ()))


def _macro_words(file: OutlinedFile) -> tuple[str, ...]:
    holders = file.declared_in(NONE).get(MACRO_WORDS)
    return holders[0].symbol.modifiers if holders else ()
