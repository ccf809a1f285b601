"""The third part of the JVM's binder: Kotlin's objects, extensions, receivers and properties."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    LIBRARY,
    LIBRARY_MEANING,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Meaning,
    Namespace,
    SelfType,
    TypeVariable,
    Union,
    Value,
    bound_to,
    substitute,
)
from brownfield.languages.jvm.binding_java import JavaBinder
from brownfield.languages.jvm.binding_names import UNSEEN, is_java
from brownfield.languages.jvm.outline_shared import COMPANION, SINGLETON
from brownfield.languages.outlines.expressions import NONE, Member, Name, Operation, Use, Variable
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.memoising import memoised
from brownfield.patterns import regex

_ACCESSOR = regex(r"(?:get|set)([A-Z])(\w*)")
# The members that a Kotlin or Scala compiler adds for Java's sake, or that Kotlin's library adds to every type.
_IMPLIED = regex(r"component\d+|javaClass|runCatching|.*\$.*")
# Kotlin's names for Java's types.
_SYNONYMS = {"Int": "Integer", "Char": "Character", "Any": "Object", "Unit": "Void", "KClass": "Class"} | {
    f"Mutable{name}": name for name in ("List", "Set", "Map", "Collection", "Iterable", "Iterator")
}


def is_kotlin(file: OutlinedFile) -> bool:
    """Whether a file is Kotlin source or a Kotlin script."""
    return file.path.endswith((".kt", ".kts"))


def is_extension(definition: Definition) -> bool:
    """Whether a function or property is declared for a receiver of another type."""
    return bool(definition.symbol.bases) and definition.symbol.kind != "type"


class KotlinMemberBinder(JavaBinder):
    """Adds what Kotlin has beyond Java, and how each sees the other's members. Scala shares much of it."""

    def _standard_members(self, holder: str, name: str) -> tuple[Definition, ...]:
        library = self.standard_library
        return library.declared_in(library.declared_in(NONE)[holder][0].position).get(name, ())

    # Names

    def standard_name(self, name: str, otherwise: Meaning = UNSEEN) -> Meaning:
        if name in _SYNONYMS:
            name, otherwise = _SYNONYMS[name], self.library_name(_SYNONYMS[name])
        return super().standard_name(name, otherwise)

    def outside_name(self, file: OutlinedFile, use: Use, *, is_described: bool) -> Meaning:
        if not is_kotlin(file):
            return super().outside_name(file, use, is_described=is_described)
        if functions := [each for each in self._standard_members("Kotlin", use.name) if not is_extension(each)]:
            return bound_to(functions)
        return super().outside_name(file, use, is_described=is_described or use.name == "Comparator")

    def find_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        use = file.expressions[position]
        if is_java(file):
            return super().find_meaning(file, position)
        if type(use) is Member and use.role == "key" and type(label := file.expressions[use.receiver]) is Operation:
            return self._label(file, use, label.subject)
        if type(use) is Name and use.call != NONE and use.definition != NONE and is_kotlin(file):
            local = file.expressions[use.definition]
            # A variable hides a function of its name only if it can be called.
            is_plain = type(local) is Variable and not isinstance(self.value_of(file, use.definition), Function)
            if is_plain and (found := self.unscoped_name(file, use)).definitions:
                return found
        return super().find_meaning(file, position)

    def _label(self, file: OutlinedFile, use: Member, callee: int) -> Meaning:
        function = self.as_function(file, self.value_of(file, callee))
        first = function.overloads[0] if function else None
        if first and first.owner and (first.symbol.kind == "constructor" or first.symbol.name == "copy"):
            namesakes = first.file.declared_in(first.owner.position).get(use.name, ())
            return bound_to((each for each in namesakes if each.symbol.kind == "field"), LIBRARY_MEANING)
        return LIBRARY_MEANING

    def unscoped_name(self, file: OutlinedFile, use: Name) -> Meaning:
        """A member that does not take a call gives way to a function that does."""
        if is_java(file):
            return super().unscoped_name(file, use)
        refused, unseen, is_hidden = None, None, False
        for receiver in self.implicit_receivers(file, use):
            found = self.member(file, use, receiver)
            if found.status == "bound" and self._suits_call(file, use, found):
                is_doubtful = is_hidden and found.definitions and found.definitions[0].symbol.kind != "type"
                return replace(UNKNOWN_MEANING, value=self.value_of_meaning(found)) if is_doubtful else found
            if found.status == "bound":
                refused = refused or found
            elif found.status != "absent" and (unseen is None or found.status == "unknown"):
                unseen = found
            is_hidden = is_hidden or (isinstance(receiver, TypeVariable) and found.status == "unknown")
        found = self.free_name(file, use)
        if found.status == "bound" and (self.takes_call(file, use, found) or not (refused or unseen)):
            return found
        if refused:
            is_alone = found.status != "library" and not unseen
            return refused if is_alone or self.takes_call(file, use, refused) else UNKNOWN_MEANING
        if found.status == "bound":
            return UNKNOWN_MEANING
        is_package = found.status == "library" and isinstance(found.value, Namespace)
        if unseen is None or use.name in self.scope_of(file).imports or is_package:
            return found
        is_type = use.name[:1].isupper() and not use.name.isupper()
        return (found if found.status == "library" else self.library_name(use.name)) if is_type else unseen

    def _suits_call(self, file: OutlinedFile, use: Use, meaning: Meaning) -> bool:
        """`takes_call`, and no argument is known to be of another type."""
        call, function = file.call_of(use), Function(meaning.definitions, meaning.bindings)
        if call is None or not meaning.definitions:
            return True
        if meaning.definitions[0].symbol.kind == "type" and use.role != "type":
            return not self.refuses_call(self.value_of_meaning(meaning), call)
        return any(all(self.fit(file, call, each, function)[:2]) for each in meaning.definitions)

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        kind = definition.symbol.kind
        if not is_kotlin(file) or use.role in ("type", "import", "key") or kind == "constructor":
            return super().can_mean(file, use, definition)
        if kind in CALLABLE_KINDS:
            return use.call != NONE or (definition.file.is_standard and not definition.symbol.parameters)
        call = file.call_of(use)
        if call is None or kind == "type" or (call.has_spread and not call.arguments):
            return True
        value = self.field_value((definition,))
        is_unclear = value is UNKNOWN or (isinstance(value, Library) and not definition.is_member)
        return is_unclear or self.as_function(file, value) is not None

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        """What is declared at the top of a file must be in scope, and only an extension can follow a receiver."""
        if definition.owner is None and definition.symbol.kind != "type" and is_kotlin(file):
            if isinstance(use, Member) and not is_extension(definition):
                return False
            if not any(definition in each.definitions for each in self.in_scope(file, use)):
                return False
        return super().could_mean(file, use, definition)

    def other_spellings(self, definition: Definition) -> Sequence[str]:
        name, kind = definition.symbol.name, definition.symbol.kind
        if name == ("invoke" if is_kotlin(definition.file) else "apply") and not is_java(definition.file):
            return [
                each.symbol.name for each in definition.enclosing() if each.symbol.kind == "type" and each.symbol.name
            ]
        if kind in ("field", "variable") and not is_java(definition.file):
            return [f"{verb}{name[:1].upper()}{name[1:]}" for verb in ("get", "set")]
        accessor = _ACCESSOR.fullmatch(name) if is_java(definition.file) and self.project.with_extension("kt") else None
        return [accessor[1].lower() + accessor[2]] if accessor else ()

    # Receivers

    def implicit_receivers(self, file: OutlinedFile, use: Name) -> list[Value]:
        return self._receivers_at(file, use.inside, use.role == "type")

    @memoised
    def _receivers_at(self, file: OutlinedFile, inside: int, types_only: bool) -> list[Value]:
        return list(self._receivers_in(file, inside, types_only))

    def _receivers_in(self, file: OutlinedFile, inside: int, types_only: bool) -> Iterator[Value]:
        for holder in file.enclosing(inside):
            if holder.symbol.kind == "type":
                yield SelfType(self.own_instance(holder))
                for each in [Instance(holder)] if types_only else self.ancestors(Instance(holder)):
                    if isinstance(each, Instance) and (companion := self.companion_of(each.type)):
                        yield SelfType(self.own_instance(companion))
            elif not types_only and is_kotlin(file) and (receiver := self._receiver_of(holder)) is not None:
                yield receiver

    def _receiver_of(self, function: Definition) -> Value | None:
        """What `this` is in an extension or a lambda. A lambda that is passed to a library may have a receiver."""
        symbol = function.symbol
        if symbol.bases:
            return self.written_type(function.file, symbol.bases[0])
        if symbol.expected == NONE or symbol.type != NONE:
            return None
        expected = self.expected_function(function)
        if expected is None:
            return LIBRARY if self.value_of(function.file, symbol.expected) == LIBRARY else UNKNOWN
        first = expected.overloads[0]
        if not first.symbol.bases:
            return None
        return substitute(self.written_type(first.file, first.symbol.bases[0]), expected.bindings)

    def self_type(self, file: OutlinedFile, inside: int) -> Value:
        for holder in file.enclosing(inside) if is_kotlin(file) else ():
            if holder.symbol.kind == "type":
                break
            receiver = self._receiver_of(holder)
            if receiver is not None and (holder.symbol.bases or receiver not in (UNKNOWN, LIBRARY)):
                return receiver
        return super().self_type(file, inside)

    def companion_of(self, definition: Definition) -> Definition | None:
        """The object whose members are reached through a class."""
        return self._companions_in(definition.file).get(definition.position)

    @memoised
    def _companions_in(self, file: OutlinedFile) -> dict[int, Definition]:
        return {each.symbol.owner: each for each in file.definitions if COMPANION in each.symbol.modifiers}

    # Members

    def value_of_meaning(self, meaning: Meaning) -> Value:
        value = super().value_of_meaning(meaning)
        if isinstance(value, Class) and isinstance(instance := value.instance, Instance):
            return instance if SINGLETON in instance.type.symbol.modifiers else value
        return value

    def class_member(self, file: OutlinedFile, use: Use, receiver: Class) -> Meaning:
        found = super().class_member(file, use, receiver)
        instance = self.concrete(self.apply_type(receiver, ()))
        companion = self.companion_of(instance.type) if isinstance(instance, Instance) else None
        if companion is None:
            return found
        if use.name == "Companion":
            return Meaning("bound", value=Instance(companion))
        call = file.call_of(use)
        is_reference = call is not None and call.has_spread and not call.arguments
        if found.definitions and (is_reference or found.definitions[0].symbol.kind == "type"):
            return found
        shared = self.member(file, use, Instance(companion))
        return shared if shared.status == "bound" or found.status == "absent" else found

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        found = super().member(file, use, receiver)
        if isinstance(receiver, Intersection) and found.definitions and is_extension(found.definitions[0]):
            # `let` and its like pass on all that a smart cast shows.
            whole = {key: receiver if value in receiver.parts else value for key, value in found.bindings.items()}
            return replace(found, bindings=whole)
        if use.role == "type" or isinstance(receiver, Namespace | Union | Intersection):
            return found
        is_ours = bool(found.definitions) and not found.definitions[0].file.is_standard
        if is_ours and (is_java(file) or self._suits_call(file, use, found)):
            return found
        if not is_ours and (accessor := self._accessor(file, use, receiver)):
            return accessor
        if is_java(file):
            return found if found.status != "absent" else self._seen_from_java(use, receiver, found)
        if isinstance(receiver, Function) and use.name in ("invoke", "apply"):
            return Meaning("library", value=receiver)
        if use.role != "import" and (extension := self.extension(file, use, receiver, found)):
            return extension
        if found.definitions and use.call == NONE and found.definitions[0].file.is_standard:
            value = self.value_of_meaning(found)
            return replace(found, value=self.plain_result(value)) if isinstance(value, Function) else found
        if (
            is_kotlin(file)
            and use.role != "import"
            and (found.status == "absent" or is_ours)
            and self._library_may_extend(file, use, receiver)
        ):
            return UNSEEN if not is_ours else found if self.takes_call(file, use, found) else UNKNOWN_MEANING
        return found

    def _library_may_extend(self, file: OutlinedFile, use: Use, receiver: Value) -> bool:
        if _IMPLIED.fullmatch(use.name) or any(each.status == "library" for each in self.in_scope(file, use)):
            return True
        instance = self.concrete(receiver.instance if isinstance(receiver, Class) else receiver)
        ancestors = self.ancestors(instance) if isinstance(instance, Instance) else []
        return any(isinstance(each, Instance) and each.type.file.is_standard for each in ancestors)

    def _seen_from_java(self, use: Use, receiver: Value, missing: Meaning) -> Meaning:
        """A Kotlin or Scala class shows Java members that its source does not spell, and `@JvmName` renames any."""
        instance = self.concrete(receiver.instance if isinstance(receiver, Class) else receiver)
        for ancestor in self.ancestors(instance) if isinstance(instance, Instance) else ():
            if isinstance(ancestor, Instance) and not is_java(file := ancestor.type.file):
                if use.name in ("INSTANCE", "MODULE$"):
                    return Meaning("library", value=instance)
                if (
                    not is_kotlin(file)
                    or _IMPLIED.fullmatch(use.name)
                    or self.sources.mentioning("JvmName", [file.path])
                ):
                    return UNKNOWN_MEANING
        return missing

    def _accessor(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning | None:
        """Kotlin reads Java's `getName()` as `name`, and Java reads Kotlin's `name` as `getName()`."""
        instance = self.concrete(receiver.instance if isinstance(receiver, Class) and is_java(file) else receiver)
        if not isinstance(instance, Instance) or (use.call != NONE) != is_java(file):
            return None
        if is_java(file):
            accessor = _ACCESSOR.fullmatch(use.name)
            names = [accessor[1].lower() + accessor[2], f"is{use.name[3:]}"] if accessor else [use.name]
        else:
            stem = use.name[:1].upper() + use.name[1:]
            names = [f"set{stem.removeprefix('Is')}"] * (use.role == "write") + [f"get{stem}", use.name]
        for ancestor in self.ancestors(instance):
            if not isinstance(ancestor, Instance) or is_java(ancestor.type.file) == is_java(file):
                continue
            for member in (each for name in names for each in self.members_of(ancestor, name)):
                if member.symbol.kind == ("field" if is_java(file) else "method") and not member.symbol.parameters[1:]:
                    written = self.field_value((member,)) if is_java(file) else self.result_of(member)
                    return Meaning("bound", (member,), substitute(written, self.bindings_of(ancestor)))
        return None

    def candidates(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Iterator[Meaning]:
        """An extension that a class declares is no member of it, and Java's private fields leave room for getters."""
        for found in super().candidates(file, use, ancestors, receiver, on_class=on_class):
            first = found.definitions[0]
            if is_java(file) and is_java(first.file):
                yield found
                continue
            is_hidden = is_java(first.file) and first.symbol.kind == "field" and "private" in first.symbol.traits
            if is_hidden and self._accessor(file, use, receiver):
                continue
            is_plain = use.role == "import" or not is_kotlin(file)
            kept = [each for each in found.definitions if is_plain or not is_extension(each)]
            if use.call != NONE:
                kept = [each for each in kept if each.symbol.kind != "field"] or kept
            if kept:
                yield replace(found, definitions=tuple(kept))

    def implements(self, member: Definition, required: Definition) -> bool:
        is_alike = is_java(member.file) == is_java(required.file)
        return super().implements(member, required) if is_alike else "abstract" not in member.symbol.traits

    def may_supply(self, ancestor: Value, required: Definition) -> bool:
        """Java implements a Kotlin property under other names."""
        is_foreign_property = (
            required.symbol.kind == "field" and isinstance(ancestor, Instance) and is_java(ancestor.type.file)
        )
        return is_foreign_property or super().may_supply(ancestor, required)

    # Extensions

    def extensions_named(self, file: OutlinedFile, use: Use) -> Iterator[Definition]:
        """The extensions of a name that are in scope, the nearest first."""
        for holder in file.enclosing(use.inside):
            if holder.symbol.kind != "type":
                yield from file.declared_in(holder.position).get(use.name, ())
        for receiver in self.implicit_receivers(file, Name("", 0, use.inside)):
            instance = self.concrete(receiver)
            for ancestor in self.ancestors(instance) if isinstance(instance, Instance) else ():
                yield from self.members_of(ancestor, use.name)
        for found in self.in_scope(file, use):
            yield from found.definitions
        yield from self._standard_members("Kotlin", use.name)

    def extension(self, file: OutlinedFile, use: Use, receiver: Value, member: Meaning) -> Meaning | None:
        """The extension that a use means. It is only possible where the receiver is not known to have its type."""
        given = receiver
        if isinstance(receiver, Class):
            instance = receiver.instance
            companion = self.companion_of(instance.type) if isinstance(instance, Instance) else None
            is_reference = (call := file.call_of(use)) is not None and call.has_spread and not call.arguments
            given = Instance(companion) if companion and not is_reference else instance
        ranked, is_possible = [], False
        for each in dict.fromkeys(self.extensions_named(file, use)):
            if not is_extension(each) or not self.can_mean(file, use, each):
                continue
            wanted = self.written_type(each.file, each.symbol.bases[0])
            closeness = self._receiver_fit(wanted, given)
            if closeness > 0 and not (each.file.is_standard and member.definitions):
                bindings: dict[TypeVariable | str, Value] = {}
                self.match_types(file, wanted, given.instance if isinstance(given, SelfType) else given, bindings)
                found = Meaning("bound", (each,), None, bindings)
                call = file.call_of(use)
                fit = self.fit(file, call, each, Function((each,), bindings))[:2] if call else (True, True)
                ranked.append(((*fit, not each.file.is_standard, closeness), found))
            is_possible = is_possible or (closeness == 0 and not each.file.is_standard)
        if not ranked:
            return UNKNOWN_MEANING if is_possible and not member.definitions else None
        (is_accepted, *_), best = max(ranked, key=lambda each: each[0])
        if not is_accepted and (is_possible or member.status != "absent"):
            return None if member.definitions or not is_possible else UNKNOWN_MEANING
        if is_possible and best.definitions[0].file.is_standard:
            return UNKNOWN_MEANING
        return best

    def _receiver_fit(self, wanted: Value, given: Value) -> int:
        """Above 0 where an extension certainly applies, the closest type highest; 0 where it cannot be told."""
        if isinstance(wanted, TypeVariable):
            bound = self.bound_of(wanted)
            return 1 if bound is UNKNOWN or isinstance(bound, TypeVariable) else self._receiver_fit(bound, given)
        if wanted == self.standard_type(self.ROOT_TYPE) or (
            isinstance(wanted, Function) and isinstance(given, Function)
        ):
            return 1
        concrete = self.concrete(given)
        ancestors = self.ancestors(concrete) if isinstance(concrete, Instance) else [concrete]
        for distance, each in enumerate(ancestors):
            is_namesake = isinstance(each, Instance) and isinstance(wanted, Instance) and each.type is not wanted.type
            if (name := self.erased(each)) and name == self.erased(wanted) and not is_namesake:
                return max(2, 100 - distance)
        return min(0, self.closeness(wanted, given))
