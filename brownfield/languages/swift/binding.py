"""Swift's rules for names and members: extensions, protocols, initialisers, and what the compiler rejects."""

import re
from collections.abc import Iterator, Sequence

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.errors import is_required
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY,
    LIBRARY_MEANING,
    LIBRARY_OF_ANY_TYPE,
    SELF,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Meaning,
    Namespace,
    Row,
    Super,
    Union,
    Value,
    any_of,
    bound_to,
    is_declared,
    is_foreign,
)
from brownfield.languages.outlines.expressions import NONE, Call, Member, Name, Use
from brownfield.languages.swift import outline_marks as marks
from brownfield.languages.swift.binding_calls import VIEW_MODIFIER
from brownfield.languages.swift.binding_overloads import SwiftOverloadBinder
from brownfield.languages.swift.binding_types import Extended, key_of, name_of
from brownfield.languages.swift.members import COMMON_MEMBERS
from brownfield.memoising import memoised

# Standard protocols whose every member is described.
_CLOSED_TYPES = frozenset(
    """Equatable Hashable Comparable Identifiable Sendable Codable Encodable Decodable CaseIterable RawRepresentable
    CustomStringConvertible CustomDebugStringConvertible Error LocalizedError ObservableObject""".split()  # noqa: SIM905
)
# Functions of the standard and C libraries. Where a project's own of such a name goes, these remain.
_STANDARD_FUNCTIONS = frozenset(
    """abs assert assertionFailure ceil close debugPrint dump exit exp fatalError floor free index link log max min open
    pow precondition preconditionFailure print random read readLine remove rename repeatElement round sequence sleep
    sqrt stride swap time type wait write zip""".split()  # noqa: SIM905
)


class LanguageBinder(SwiftOverloadBinder):
    """Binds Swift as its compiler does, as far as the repository and the described standard types go."""

    IMPLICIT_SELF = True

    def other_spellings(self, definition: Definition) -> Sequence[str]:
        owner = definition.owner
        is_constructor = definition.symbol.kind == "constructor" and owner is not None
        return [owner.symbol.name.rpartition(".")[2]] if is_constructor and owner else []

    def find_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        """A type's name that is called also means the initialiser that the labels choose."""
        found, use = super().find_meaning(file, position), file.expressions[position]
        if not isinstance(use, Name | Member) or use.call == NONE or found.status not in ("bound", "library"):
            return found
        is_type = found.definitions[0].symbol.kind == "type" if found.definitions else use.name[:1].isupper()
        named = self.value_of_meaning(found) if is_type else UNKNOWN
        if not isinstance(named, Class | Library):
            return found
        made = self._initialiser(file, use, named)
        if made.status != "bound":
            return found
        if not self.fit_of(file, use, made)[1] and isinstance(use, Name) and self._hides_standard_type(file, found):
            found = self.standard_name(use.name)
            made = self._initialiser(file, use, self.value_of_meaning(found))
            if made.status != "bound":
                return found
        return Meaning("bound", found.definitions + made.definitions, self.value_of_meaning(made))

    def _initialiser(self, file: OutlinedFile, use: Use, named: Value) -> Meaning:
        return self.member(file, Member("init", 0, use.inside, NONE, call=use.call), Class(self.apply_type(named, ())))

    def _hides_standard_type(self, file: OutlinedFile, found: Meaning) -> bool:
        """A call that fits no initialiser of an imported `List` is meant for SwiftUI's."""
        declared = found.definitions[0] if found.definitions else None
        if not declared or declared.file.is_standard or not self.standard_name(declared.symbol.name).definitions:
            return False
        return self.modules.is_imported(self.scope(file).view, self.modules.module_of(declared.file.path))

    def constructors_called(self, file: OutlinedFile, position: int) -> tuple[Definition, ...]:
        return ()  # the name's meaning holds them

    # Bare names

    def unscoped_name(self, file: OutlinedFile, use: Name) -> Meaning:
        is_type = use.role == "type" or use.name[:1].isupper()
        inherited = ABSENT
        for holder, receiver in self._holders(file, use):
            concrete = self.concrete(receiver)
            if is_type and isinstance(concrete, Instance):
                names = list(self.named_parameters(concrete.type))
                if use.name in names[: len(concrete.arguments)]:  # a generic parameter, named in an extension
                    return Meaning("bound", value=Class(concrete.arguments[names.index(use.name)]))
            if use.role == "type" and holder.symbol.bases and self._is_in_heading(file, use, holder):
                found = bound_to(file.declared_in(holder.position).get(use.name, ()), ABSENT)
            else:
                found = self.member(file, use, receiver)
            if found.status == "bound":
                return found
            inherited = found if inherited is ABSENT else inherited
        found = self.free_name(file, use)
        return inherited if not found.definitions and not is_type and inherited is not ABSENT else found

    def _holders(self, file: OutlinedFile, use: Name) -> Iterator[tuple[Definition, Value]]:
        """The types around a name. An extension of a nested type is inside the outer ones too."""
        for holder in file.enclosing(use.inside):
            if holder.symbol.kind in ("type", "extension") and "alias" not in holder.symbol.traits:
                own = self.self_type(file, holder.position)
                yield holder, own
                extended = self.concrete(own) if holder.symbol.kind == "extension" else None
                for outer in list(extended.type.enclosing())[1:] if isinstance(extended, Instance) else ():
                    if outer.symbol.kind in ("type", "extension"):
                        yield outer, self.self_type(outer.file, outer.position)

    def _is_in_heading(self, file: OutlinedFile, use: Name, holder: Definition) -> bool:
        """Whether a name stands among a type's supertypes, where it cannot be an inherited one."""
        return holder.file is file and use.inside == holder.position

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        found = [each for each in self.globals_named(file, use.name) if self.can_mean(file, use, each)]
        chosen = self.best_of(file, use, [Meaning("bound", (each,)) for each in found]) if found else None
        is_standard = use.name in _STANDARD_FUNCTIONS or use.name.startswith(("with", "unsafe"))
        if chosen and (not is_standard or self.fit_of(file, use, chosen)[1]):
            return chosen
        if use.name.lstrip("_")[:1].isupper():
            return self.standard_name(use.name, self.library_name(use.name))
        may_be_generated = use.name[:1] in "_#" or use.role == "type" or re.match("k[A-Z]", use.name)
        return self.standard_name(use.name, LIBRARY_MEANING if is_standard or may_be_generated else ABSENT)

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        return UNKNOWN_MEANING  # a module's name is read as a library's, and no value is a namespace

    # Members

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        if use.role == "key":
            return self._label(file, use, receiver)
        if use.name == marks.SUBSCRIPT and (call := file.call_of(use)) and call.labels == ("keyPath",):
            return LIBRARY_OF_ANY_TYPE
        value, on_class = self.concrete(receiver), False
        if isinstance(value, Class):
            receiver, on_class = self.apply_type(value, ()), True
            value = self.concrete(receiver)
        match value:
            case Union():
                return any_of(self.member(file, use, Class(each) if on_class else each) for each in value.options)
            case Super():
                own, *ancestors = self.lineage(self.concrete(value.instance))
                ancestors, receiver = ancestors if is_declared(own) else [LIBRARY], value.instance
            case Intersection():
                ancestors = [each for part in value.parts for each in self.lineage(self.concrete(part))]
            case Instance() | Library():
                ancestors = self.lineage(value)
            case _:
                return LIBRARY_MEANING if isinstance(value, Function | Row) or _is_operator(use) else UNKNOWN_MEANING
        if isinstance(value, Library) and not file.is_standard and self.scope(file).imports_module(value.name):
            qualified = self.free_name(file, Name(use.name, 0, NONE, use.role, call=use.call))
            modules = (self.modules.module_of(each.file.path) for each in qualified.definitions if each.file.path)
            if any(self.modules.is_named(each, {value.name}) for each in modules):
                return qualified
        found = self.find_member(file, use, ancestors, receiver, on_class=on_class)
        if found.status != "bound" and (inner := self.unwrapped(value)) is not value:
            # Nothing follows which values of an optional chain are optional, so either type may be meant.
            return self.member(file, use, Class(inner) if on_class else inner)
        if found.status == "absent" and use.name == "wrappedValue":  # `$name` is read as `name`
            return Meaning("library", value=receiver)
        if found.status == "absent" and use.name in ("map", "flatMap"):
            return self.member(file, use, self.standard_type("Optional", receiver))
        return LIBRARY_OF_ANY_TYPE if found.status != "bound" and _is_operator(use) else found

    def _label(self, file: OutlinedFile, use: Use, made: Value) -> Meaning:
        """An argument's label names a property where the call is of a memberwise initialiser."""
        call = file.expressions[use.receiver] if isinstance(use, Member) else None
        callee = self.value_of(file, call.callee) if isinstance(call, Call) else None
        function = self.as_function(file, callee) if callee else None
        for each in function.overloads if function else ():
            if marks.MEMBERWISE in each.symbol.modifiers and each.owner and not each.file.is_standard:
                return bound_to(each.file.declared_in(each.owner.position).get(use.name, ()), ABSENT)
        return LIBRARY_OF_ANY_TYPE

    def find_member(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Meaning:
        candidates = list(self.candidates(file, use, ancestors, receiver, on_class=on_class))
        if candidates and use.call == NONE:
            return self.best_of(file, use, candidates)
        missing = self.missing_member(use, ancestors)
        if candidates:
            chosen = self.best_of(file, use, candidates)
            is_counted, is_typed, score = self.fit_of(file, use, chosen) if chosen.definitions else (True, True, 1)
            call = file.call_of(use)
            is_told = is_typed or (call is not None and any(call.labels))
            if missing.status == "absent" or (
                is_counted and is_told and not self._may_be_librarys(file, use, chosen, score)
            ):
                return chosen
            if is_counted:
                return UNKNOWN_MEANING
        if missing.status == "library" and not file.is_standard and self._may_extend_a_library(file, use):
            return Meaning("unknown", value=missing.value)
        return missing

    def _may_be_librarys(self, file: OutlinedFile, use: Use, chosen: Meaning, score: int) -> bool:
        """Whether nothing in a call tells an extension's member from an overload that the extended library type has."""
        call, owner = file.call_of(use), chosen.definitions[0].owner if chosen.definitions else None
        if not call or not call.arguments or any(call.labels) or not owner or owner.symbol.kind != "extension":
            return False
        is_common = use.name in COMMON_MEMBERS or use.name == marks.SUBSCRIPT
        return is_common and score <= 0 and not is_declared(self.own_instance(owner))

    def _may_extend_a_library(self, file: OutlinedFile, use: Use) -> bool:
        """Whether the repository adds this member to some library's type, which a library's value may have."""
        if use.role == "type" or use.name in ("init", marks.SUBSCRIPT):
            return False
        own = (each for each in file.extensions if use.name in file.declared_in(each.position))
        owners = [*self.types.by_owner(use.name), *(each.symbol.name for each in own)]
        return any(owner and not self.types.are_known(self.scope(file).view, (owner,)) for owner in owners)

    def candidates(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Iterator[Meaning]:
        """Each declaration that the name could mean, nearest first."""
        concrete = self.concrete(receiver)
        is_inferred = use.name == "init" and isinstance(concrete, Instance) and not concrete.arguments
        is_inferred = is_inferred and isinstance(concrete, Instance) and bool(concrete.type.symbol.type_parameters)
        for ancestor in ancestors:
            if (key := key_of(ancestor)) is None:
                continue
            for part, member in self._declarations(file, key, use.name):
                if self.can_mean(file, use, member):
                    bindings = dict(self.part_bindings(part, ancestor)) if isinstance(ancestor, Instance) else {}
                    yield Meaning(
                        "bound", (member,), None, bindings if is_inferred else {**bindings, SELF: receiver}, on_class
                    )

    @memoised
    def _declarations(self, file: OutlinedFile, extended: Extended, name: str) -> list[tuple[Definition, Definition]]:
        """The members of a name that a file can reach in one type, each after the part that declares it."""
        parts = dict.fromkeys([*self.parts_of(extended, name), *self.extensions_in(file, extended)])
        found = ((part, each) for part in parts for each in part.file.declared_in(part.position).get(name, ()))
        # A value of the repository's type brings its members along, whether or not their module is imported.
        is_ours = isinstance(extended, Definition) and not extended.file.is_standard
        return [
            (part, each) for part, each in found if self.sees(file, each) or (is_ours and self._may_leak(file, each))
        ]

    def _may_leak(self, file: OutlinedFile, member: Definition) -> bool:
        """Whether a member may be seen through some other file's import."""
        is_for_tests = self.project.is_test(member.file.path) and not self.project.is_test(file.path)
        return "private" not in member.symbol.traits and member.owner is not None and not is_for_tests

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        return definition.symbol.kind == "type" or use.role != "type"

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        symbol = definition.symbol
        if not (self.sees(file, definition) or self._may_leak(file, definition)) or not super().could_mean(
            file, use, definition
        ):
            return False
        if marks.CASE in symbol.modifiers and symbol.kind == "field" and use.call != NONE:
            return False
        if not isinstance(use, Member):
            return not definition.is_member or self._may_have(self.self_type(file, use.inside), definition)
        receiver = self.concrete(self.value_of(file, use.receiver))
        is_static = "static" in symbol.traits or symbol.kind in ("type", "constructor")
        if not (definition.is_member or symbol.kind == "type") or not definition.owner:
            return False
        if isinstance(receiver, Class):
            return is_static and self._may_have(self.apply_type(receiver, ()), definition)
        return (receiver is UNKNOWN or not is_static) and self._may_have(receiver, definition)

    def _may_have(self, receiver: Value, member: Definition) -> bool:
        """A value of a known type has only its supertypes' members, and what extensions add to libraries' types."""
        value, holder = self.unwrapped(self.concrete(receiver)), self.holder(member)
        if not isinstance(value, Instance | Library):
            return True
        lineage = self.lineage(value)
        if holder in [key_of(each) for each in lineage] or UNKNOWN in lineage:
            return True
        is_library = not isinstance(holder, Definition) or holder.file.is_standard
        is_value_type = isinstance(holder, Definition) and {"struct", "enum"} & {*holder.symbol.modifiers}
        return is_library and not (is_value_type and isinstance(value, Instance)) and not all(map(_is_seen, lineage))

    def missing_member(self, use: Use, ancestors: list[Value]) -> Meaning:
        if any(each is UNKNOWN or (isinstance(each, Instance) and self.is_open(each.type)) for each in ancestors):
            return UNKNOWN_MEANING
        # The standard protocols' associated types are not described.
        if all(map(is_declared if use.name[:1].isupper() else _is_seen, ancestors)):
            # `_name` is the storage of a wrapped property, and a class or an enum may have an implied initialiser.
            return (
                LIBRARY_OF_ANY_TYPE
                if use.name[:1] == "_" or (use.name == "init" and self._has_implied_init(ancestors))
                else ABSENT
            )
        if use.call != NONE and use.name != "init" and "View" in map(name_of, ancestors):
            return Meaning("library", value=VIEW_MODIFIER)
        if use.name[:1].isupper() and isinstance(ancestors[0], Library):
            return self.library_name(use.name)
        return LIBRARY_MEANING if is_foreign(ancestors[0]) else LIBRARY_OF_ANY_TYPE

    def _has_implied_init(self, ancestors: list[Value]) -> bool:
        """Whether a class gets `init()`, for declaring no designated initialiser."""
        own = ancestors[0] if ancestors else UNKNOWN
        if not isinstance(own, Instance) or {"class", "actor"}.isdisjoint(own.type.symbol.modifiers):
            return False
        declared = (
            each for ancestor in ancestors if is_declared(ancestor) for each in self.members_of(ancestor, "init")
        )
        return not any(marks.DESIGNATED in each.symbol.modifiers and not is_required(each) for each in declared)

    def is_open(self, definition: Definition) -> bool:
        return bool(definition.symbol.name) and not definition.file.is_standard and super().is_open(definition)

    # Overriding, and what the compiler rejects

    def overridden(self, definition: Definition) -> list[Definition]:
        """A protocol's extension implements that protocol's own requirements too, and static members count."""
        owner = definition.owner
        if not owner or not definition.is_member or "private" in definition.symbol.traits:
            return []
        own = self.concrete(self.own_instance(owner))
        inherited = (
            each for ancestor in self.lineage(own) for each in self.members_of(ancestor, definition.symbol.name)
        )
        return [each for each in inherited if self.overrides(definition, each)]

    def overrides(self, definition: Definition, inherited: Definition) -> bool:
        if inherited is definition or not inherited.is_member or not self.has_same_labels(definition, inherited):
            return False
        if is_required(inherited) or "optional" in inherited.symbol.traits:
            return not (is_required(definition) and definition.owner is inherited.owner) and self.has_same_types(
                definition, inherited
            )
        is_override = "override" in definition.symbol.traits and self.holder(definition) != self.holder(inherited)
        return is_override and self.has_same_types(definition, inherited)

    def implements(self, member: Definition, required: Definition) -> bool:
        return "abstract" not in member.symbol.traits and self.has_same_labels(member, required)

    def may_supply(self, ancestor: Value, required: Definition) -> bool:
        if isinstance(ancestor, Instance) and required.symbol.kind == "constructor" and not required.symbol.parameters:
            return True  # an implied initialiser
        return not _is_seen(ancestor) or (isinstance(ancestor, Instance) and self.is_open(ancestor.type))

    def unimplemented(self, definition: Definition) -> list[Definition]:
        """A requirement under `#if` may not hold where the type is built."""
        return [
            each
            for each in super().unimplemented(definition)
            if not any(guard.covers(each.symbol.line) for guard in each.file.outline.guards)
        ]

    def may_have_unseen_overloads(self, function: Function) -> bool:
        first, owner = function.overloads[0], function.overloads[0].owner
        if not first.is_member or not owner:
            return first.symbol.name in _STANDARD_FUNCTIONS
        receiver = self.concrete(function.bindings.get(SELF, self.own_instance(owner)))
        return self.missing_member(Member(first.symbol.name, 0, NONE, NONE), self.lineage(receiver)).status != "absent"

    def shapes_constructor(self, member: Definition) -> bool:
        return member.symbol.kind == "constructor" or marks.STORED in member.symbol.modifiers

    def is_published(self, member: Definition) -> bool:
        return is_required(member)


def _is_seen(ancestor: Value) -> bool:
    """Whether every member of a type has an outline."""
    return is_declared(ancestor) or (isinstance(ancestor, Instance) and ancestor.type.symbol.name in _CLOSED_TYPES)


def _is_operator(use: Use) -> bool:
    return not use.name[:1].isidentifier() and use.name != marks.SUBSCRIPT
