"""The binder's second step: finding `receiver.name` in a type and its supertypes."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.types import TypeBinder
from brownfield.languages.binding.values import (
    ABSENT,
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
    is_foreign,
    union,
)
from brownfield.languages.outlines.expressions import NONE, Member, Use


class MemberBinder(TypeBinder):
    """Looks up members."""

    # A supertype's method can be called where the subtype's of the same name does not fit the arguments.
    INHERITS_OVERLOADS: ClassVar[bool] = False
    # The standard type whose members every object has.
    ROOT_TYPE: ClassVar[str] = ""
    # The standard type whose members a tuple has.
    TUPLE_TYPE: ClassVar[str] = ""
    # A type with one of these members may answer to any name.
    CATCH_ALL_MEMBERS: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        """What a name means in one of the repository's modules or packages."""

    @abstractmethod
    def best_fit(self, file: OutlinedFile, use: Use, candidates: list[Meaning]) -> Meaning: ...

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        """What the name of `use` means on a receiver."""
        match value := self.concrete(receiver):
            case Instance():
                return self.find_member(file, use, self.ancestors(value), receiver)
            case Namespace():
                return self.in_namespace(file, use, value)
            case Library():
                return self.library_member(use, value)
            case Class():
                return self.class_member(file, use, value)
            case Super() if isinstance(own := self.concrete(value.instance), Instance):
                return self.find_member(file, use, self.ancestors(own)[1:], value.instance)
            case Union():
                return any_of(self.member(file, use, option) for option in value.options)
            case Intersection():
                found = [self.member(file, use, part) for part in value.parts]
                return any_of([each for each in found if each.status == "bound"] or found)
            case Row() if self.TUPLE_TYPE:
                return self.member(file, use, self.standard_type(self.TUPLE_TYPE, union(value.items)))
            case Function():
                return LIBRARY_MEANING
        return UNKNOWN_MEANING

    def class_member(self, file: OutlinedFile, use: Use, receiver: Class) -> Meaning:
        """What a name means on a type itself: a static member, a nested type, or a method without its receiver."""
        instance = receiver.instance
        if isinstance(instance, Instance) and "alias" in instance.type.symbol.traits:
            instance = self.instantiate(instance.type, instance.arguments)
        match value := self.concrete(instance):
            case Instance():
                return self.find_member(file, use, self.ancestors(value), instance, on_class=True)
            case Union():
                return any_of(self.class_member(file, use, Class(option)) for option in value.options)
        return self.member(file, use, instance)

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        """A member of a library's value. What it gives is unknown if the receiver may hold the repository's types."""
        if not is_foreign(receiver):
            return LIBRARY_OF_ANY_TYPE
        return Meaning("library", value=Library(use.name))

    def find_member(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Meaning:
        """The member in the first of `ancestors` that has it, or in the one whose overloads fit best."""
        candidates = self.candidates(file, use, ancestors, receiver, on_class=on_class)
        first = next(candidates, None)
        if first is None:
            return self.missing_member(use, ancestors)
        if self.INHERITS_OVERLOADS and file.call_of(use) and (others := list(candidates)):
            return self.best_fit(file, use, [first, *others])
        return first

    def candidates(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Iterator[Meaning]:
        """What the name would mean in each of `ancestors` that declares it."""
        for ancestor in ancestors:
            if not isinstance(ancestor, Instance):
                continue
            found: list[Definition] = []
            bindings = {SELF: receiver}
            for part in self.parts(ancestor.type, use.name):
                if declared := part.file.declared_in(part.position).get(use.name):
                    found += [each for each in declared if self.can_mean(file, use, each, on_class=on_class)]
                    bindings |= self.part_bindings(part, ancestor)  # type: ignore[arg-type]
            if found:
                yield Meaning("bound", tuple(found), None, bindings, on_class)  # type: ignore[arg-type]

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        """Whether a use can mean a symbol of its name. Languages that keep fields and methods apart say so here."""
        return True

    def missing_member(self, use: Use, ancestors: list[Value]) -> Meaning:
        """The meaning of a name that no declared type among `ancestors` has."""
        if any(each is UNKNOWN or (isinstance(each, Instance) and self.is_open(each.type)) for each in ancestors):
            return UNKNOWN_MEANING
        for each in ancestors:
            if isinstance(each, Library) or (isinstance(each, Instance) and each.type.file.is_standard):
                return Meaning("library", value=Library() if is_foreign(ancestors[0]) else UNKNOWN)
        for root in self.standard_library.declared_in(NONE).get(self.ROOT_TYPE, ()):
            if declared := root.file.declared_in(root.position).get(use.name):
                return Meaning("bound", declared)
        return ABSENT

    def is_open(self, definition: Definition) -> bool:
        """Whether a type of the repository may have members that its outline does not show."""
        for name in ("", *self.CATCH_ALL_MEMBERS):
            for part in self.parts(definition, name):
                if "open" in part.symbol.traits or part.file.outline.error_line:
                    return True
                if name in part.file.declared_in(part.position):
                    return True
        return False

    def member_named(self, file: OutlinedFile, receiver: Value, name: str) -> Meaning:
        """`member`, for a name that the code does not spell."""
        return self.member(file, Member(name, 0, NONE, NONE), receiver)

    def overridden(self, definition: Definition) -> list[Definition]:
        """The members of supertypes that a member overrides or implements, the nearest first."""
        owner = definition.owner
        if not owner or not definition.is_member or {"private", "static"} & {*definition.symbol.traits}:
            return []
        own = self.concrete(self.own_instance(owner))
        ancestors = self.ancestors(own)[1:] if isinstance(own, Instance) else []
        if owner.symbol.kind == "extension":
            ancestors = [*self.linearise([self.written_type(owner.file, at) for at in owner.symbol.bases]), *ancestors]
        elif owner.symbol.expected != NONE:  # a literal implements the type that is expected of it
            ancestors = [*self.linearise([self.value_of(owner.file, owner.symbol.expected)]), *ancestors]
        found = (
            each
            for ancestor in ancestors
            if isinstance(ancestor, Instance)
            for part in self.parts(ancestor.type, definition.symbol.name)
            for each in part.file.declared_in(part.position).get(definition.symbol.name, ())
        )
        return [each for each in dict.fromkeys(found) if self.overrides(definition, each)]

    def overrides(self, definition: Definition, inherited: Definition) -> bool:
        """Whether a member takes the place of a supertype's member of the same name."""
        if inherited is definition or not inherited.is_member or "private" in inherited.symbol.traits:
            return False
        return not self.INHERITS_OVERLOADS or len(definition.symbol.parameters) == len(inherited.symbol.parameters)
