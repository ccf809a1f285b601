"""The binder's fourth step: which code the language is certain to reject.

`pr` reports a break on the strength of these answers, so each is "no" wherever anything is in doubt.
"""

from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from brownfield.languages.binding.calls import CallBinder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import SELF, UNKNOWN, Class, Function, Instance, Meaning, Value
from brownfield.languages.outlines.expressions import NONE, Call, Member, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS, Parameter, accepts

# What a name means that no type declares, where one of them assigns members under names that it computes.
ABSENT_UNLESS_ASSIGNED = Meaning("unknown", value=UNKNOWN)


class ErrorBinder(CallBinder):
    """Finds missing names, calls that do not fit, and types that lack what their supertypes require."""

    # Types are not checked before the program runs, so a subtype may supply what a written type lacks.
    IS_DYNAMIC: ClassVar[bool] = False
    # The compiler rejects a use of a `private` member in a file that holds no part of its type.
    ENFORCES_PRIVATE: ClassVar[bool] = False
    # A type never names its interfaces, so only `unmet_conversions` can show that it falls short of one.
    IMPLICIT_INTERFACES: ClassVar[bool] = False

    def is_dynamic(self, file: OutlinedFile) -> bool:
        """Whether a subtype, or an assignment elsewhere, may supply a member that a file's code asks for."""
        return self.IS_DYNAMIC

    @abstractmethod
    def bind(self, file: OutlinedFile, position: int) -> Meaning: ...

    def is_unseen(self, ancestor: Value) -> bool:
        """Whether a supertype may have members that no outline shows."""
        return not isinstance(ancestor, Instance) or ancestor.type.file.is_standard or self.is_open(ancestor.type)

    # Uses

    def is_missing(self, file: OutlinedFile, position: int, use: Use) -> bool:
        """Whether a use fails because nothing has its name."""
        creates_it = use.role == "write" and self.is_dynamic(file)
        return not creates_it and self.bind(file, position).status == "absent"

    def is_private_to_another(self, file: OutlinedFile, position: int) -> bool:
        """Whether a use means only private members of a type of which the file holds no part."""
        meaning = self.bind(file, position)
        if not self.ENFORCES_PRIVATE or self.is_dynamic(file) or not meaning.definitions or meaning.alternatives:
            return False
        for member in meaning.definitions:
            if not member.is_member or not member.owner or "private" not in member.symbol.traits:
                return False
            holders = [each for each in member.owner.enclosing() if each.symbol.kind == "type"]
            if not holders or any(part.file is file for holder in holders for part in self.parts(holder, "")):
                return False
        return True

    def refuses(self, file: OutlinedFile, position: int, use: Use) -> bool:
        """Whether a use is a call whose arguments, by their number or labels, fit nothing that it could mean."""
        call, meaning = file.call_of(use), self.bind(file, position)
        if call is None or not meaning.definitions or len(meaning.alternatives) > 1:
            return False
        if any(each.symbol.kind in ("field", "variable") for each in meaning.definitions):
            return False
        return self.refuses_call(self.value_of_meaning(meaning), call)

    def result_count(self, function: Definition) -> int | None:
        """How many values a function gives, in a language whose callers must take just that many."""
        return None

    def takes_other_results(self, file: OutlinedFile, position: int, use: Use) -> bool:
        """Whether a use is a call of which more or fewer values are taken than it gives."""
        return False

    def refuses_call(self, callee: Value, call: Call) -> bool:
        """Whether a function or a type cannot be called with these arguments."""
        if call.has_spread:
            return False
        if isinstance(callee, Class):
            instance = self.concrete(self.apply_type(callee, ()))
            if not isinstance(instance, Instance) or instance.type.file.outline.error_line:
                return False
            if (implicit := self.implicit_constructor(instance)) is not None:
                return not accepts(implicit, call)
            if "wrapped" in instance.type.symbol.traits or (self.INHERITS_OVERLOADS and self.is_open(instance.type)):
                return False
            callee = self.constructor(instance) or callee
        if not isinstance(callee, Function) or self.may_have_unseen_overloads(callee):
            return False
        return not any(
            each.file.is_standard
            or each.file.outline.error_line
            or "wrapped" in each.symbol.traits
            or self.accepts(each, call, takes_receiver=callee.takes_receiver)
            for each in callee.overloads
        )

    def may_have_unseen_overloads(self, function: Function) -> bool:
        """Whether a call of a method may go to one of the same name in a supertype that cannot be read."""
        first = function.overloads[0]
        receiver = self.concrete(function.bindings[SELF]) if SELF in function.bindings else None
        if not isinstance(receiver, Instance) or first.symbol.kind == "constructor":
            return False
        ancestors = self.ancestors(receiver)
        if self.INHERITS_OVERLOADS:
            return self.missing_member(Member(first.symbol.name, 0, NONE, NONE), ancestors).status != "absent"
        for ancestor in ancestors:
            if not isinstance(ancestor, Instance):
                return True
            if first.owner in self.parts(ancestor.type, first.symbol.name):
                break
        return False

    def implicit_constructor(self, instance: Instance) -> tuple[Parameter, ...] | None:
        """The parameters of the constructor that the language makes for a type, if that is certainly its only one."""
        return None

    def shapes_constructor(self, member: Definition) -> bool:
        """Whether a change to a member can change how its type is constructed."""
        return member.symbol.kind == "constructor"

    # Declarations

    def unimplemented(self, definition: Definition) -> list[Definition]:
        """The members that the supertypes of a type, or of an extension, require and that it lacks."""
        own = self.concrete(self.own_instance(definition))
        if self.IMPLICIT_INTERFACES or not isinstance(own, Instance) or not self.must_be_complete(definition, own.type):
            return []
        ancestors = self.ancestors(own)
        required = self.linearise([self.written_type(definition.file, at) for at in definition.symbol.bases])
        ancestors += [each for each in required if each not in ancestors]
        missing: dict[tuple[str, int], Definition] = {}
        for member in (each for ancestor in required for each in self.members_of(ancestor) if is_required(each)):
            if not member.file.is_standard and not self.is_supplied(member, ancestors):
                missing.setdefault((member.symbol.name, len(member.symbol.parameters)), member)
        return list(missing.values())

    def unmet_conversions(self, file: OutlinedFile) -> Iterator[tuple[int, Definition, Definition]]:
        """Where types do not declare their interfaces: each value that is used as one whose member its type lacks.

        Gives the line, the value's type, and the interface's member.
        """
        return iter(())

    def must_be_complete(self, definition: Definition, declared: Definition) -> bool:
        """Whether a type must implement every required member. `definition` is the type or an extension of it."""
        parts = (definition, *self.parts(declared, ""))
        return not any({"abstract", "interface", "alias", "wrapped"} & {*each.symbol.traits} for each in parts)

    def is_supplied(self, required: Definition, ancestors: list[Value]) -> bool:
        """Whether any of a type's `ancestors`, itself first, implements a required member or may do so."""
        return any(
            self.may_supply(ancestor, required)
            or any(self.implements(each, required) for each in self.members_of(ancestor, required.symbol.name))
            for ancestor in ancestors
        ) or bool(self.missing_member(Member(required.symbol.name, 0, NONE, NONE), []).definitions)

    def may_supply(self, ancestor: Value, required: Definition) -> bool:
        """Whether a supertype may implement a required member out of sight. A library's interface often cannot."""
        return self.is_unseen(ancestor)

    def implements(self, member: Definition, required: Definition) -> bool:
        """Whether a member satisfies a required one of the same name."""
        both_callable = member.symbol.kind in CALLABLE_KINDS and required.symbol.kind in CALLABLE_KINDS
        return "abstract" not in member.symbol.traits and (not both_callable or self.overrides(member, required))

    def overrides_nothing(self, member: Definition) -> bool:
        """Whether a member is declared to override another that no supertype has, and the language checks that."""
        owner = member.owner
        if owner is None or "override" not in member.symbol.traits or self.is_dynamic(member.file):
            return False
        own = self.concrete(self.own_instance(owner))
        if not isinstance(own, Instance) or self.overridden(member):
            return False
        written = self.linearise([self.written_type(owner.file, at) for at in owner.symbol.bases])
        inherited = [*written] if owner.symbol.kind == "extension" and written else self.ancestors(own)[1:]
        return self.missing_member(Member(member.symbol.name, 0, NONE, NONE), inherited).status == "absent"

    def is_published(self, member: Definition) -> bool:
        """Whether a member of a public type is part of its contract, where the map's declarations do not list it."""
        is_shape = member.owner is not None and bool({"interface", "alias"} & {*member.owner.symbol.traits})
        return (is_shape or is_required(member)) and "private" not in member.symbol.traits

    def members_of(self, ancestor: Value, name: str = "") -> Iterator[Definition]:
        """The members that all parts of one type declare, or only those with a name."""
        for part in self.parts(ancestor.type, name) if isinstance(ancestor, Instance) else ():
            declared = part.file.declared_in(part.position)
            for overloads in [declared.get(name, ())] if name else declared.values():
                yield from overloads


def is_required(member: Definition) -> bool:
    """Whether subtypes must supply a member."""
    return member.is_member and "abstract" in member.symbol.traits and "optional" not in member.symbol.traits
