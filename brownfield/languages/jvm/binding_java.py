"""The second part of the JVM's binder: Java's rules for members, calls and overriding, which the others build on."""

from collections.abc import Hashable
from functools import cached_property
from typing import cast

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY,
    NOTHING,
    SELF,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Meaning,
    Super,
    TypeVariable,
    Union,
    Value,
    bound_to,
    is_foreign,
    substitute,
)
from brownfield.languages.jvm.binding_names import ANY_CALL, UNSEEN, NameBinder, is_java
from brownfield.languages.jvm.outline_shared import COMPLETE, COMPONENT, CONSTRUCTORS, ENUM, SINGLETON
from brownfield.languages.outlines.expressions import NONE, Call, Declared, Member, Name, Operation, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS

_NUMBERS = frozenset({"Byte", "Short", "Character", "Integer", "Long", "Float", "Double"})
# Types that have no subtypes, so that nothing else can be passed for one.
_FINAL = _NUMBERS | {"Boolean", "String", "Array", "Class"}


class JavaBinder(NameBinder):
    """Binds Java as its compiler does, as far as the repository and the standard library's description show."""

    IMPLICIT_SELF = True
    INHERITS_OVERLOADS = True
    INHERITS_CONSTRUCTORS = False
    ENFORCES_PRIVATE = True
    ROOT_TYPE = "Object"
    NULL_TYPES = frozenset({"null", "Nothing"})

    @cached_property
    def _root(self) -> Value:
        return self.standard_type(self.ROOT_TYPE)

    # Names

    def find_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        use = file.expressions[position]
        if type(use) is Name and use.definition == NONE and use.inside != NONE:
            holder = file.definitions[use.inside]
            if holder.symbol.kind == "type" and position <= max(holder.symbol.bases, default=NONE):
                # A type's heading cannot see its members.
                return self.unscoped_name(file, Name(use.name, use.line, holder.symbol.owner, use.role, NONE, use.call))
        elif type(use) is Member and use.receiver != NONE:
            operation = file.expressions[use.receiver]
            if type(operation) is Operation and operation.name == CONSTRUCTORS:
                return self._constructors(self.written_type(file, operation.subject))
            if type(operation) is Operation and operation.name == "case":
                return self._case_label(file, use, self.concrete(self.value_of(file, operation.subject)))
        elif type(use) is Declared and (own := file.definitions[use.symbol]).symbol.kind == "type" and own.symbol.name:
            # Local types in separate blocks may share a name. Only a companion object belongs with this one.
            is_object = SINGLETON in own.symbol.modifiers
            return bound_to([own, *(e for e in own.overloads if (SINGLETON in e.symbol.modifiers) != is_object)])
        return super().find_meaning(file, position)

    def _constructors(self, instance: Value) -> Meaning:
        """A constructor that the compiler writes is no symbol, so its calls count as uses of its type."""
        function = self.constructor(instance)
        if function is None:
            return UNSEEN
        first = function.overloads[0]
        implied = (first.owner,) if first.owner and not first.is_listed else ()
        return Meaning("bound", function.overloads + implied, function)

    def _case_label(self, file: OutlinedFile, use: Member, subject: Value) -> Meaning:
        if isinstance(subject, Instance) and ENUM in subject.type.symbol.modifiers:
            return self.member(file, use, subject)
        found = self.unscoped_name(file, Name(use.name, use.line, use.inside))
        return found if found.status == "bound" else UNKNOWN_MEANING if subject is UNKNOWN else UNSEEN

    def unscoped_name(self, file: OutlinedFile, use: Name) -> Meaning:
        """A library's supertype is not taken to hide an imported name, nor to supply a type that the file imports."""
        unseen: Meaning | None = None
        for receiver in self.implicit_receivers(file, use):
            found = self.member(file, use, receiver)
            if found.status == "bound":
                return found
            unseen = unseen or (found if found.status != "absent" else None)
        found = self.free_name(file, use)
        is_imported = not file.is_standard and use.name in self.scope_of(file).imports
        is_doubtful = found.status == "absent" or found is UNSEEN or (use.call != NONE and found.status == "library")
        if unseen and is_doubtful and not is_imported:
            return self.library_name(use.name) if use.role == "type" else unseen
        return found

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        kind = definition.symbol.kind
        if kind == "constructor" or use.role in ("type", "import", "key"):
            return kind == "type" if use.role == "type" else kind != "constructor"
        return not is_java(file) or (kind in CALLABLE_KINDS) == (use.call != NONE)

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        """Another file cannot have a value whose type is private, or has no name."""
        for owner in definition.file.enclosing(definition.symbol.owner) if definition.file is not file else ():
            symbol = owner.symbol
            if "private" in symbol.traits or symbol.kind != "type" or not (symbol.name or symbol.modifiers):
                return False
        is_qualifier = definition.symbol.kind == "type" and use.role == "value" and isinstance(use, Member)
        return not is_qualifier and super().could_mean(file, use, definition)

    # Members

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        if use.role == "type":
            # Its own nested types are found without its supertypes, whose type arguments may name them.
            own = self.concrete(receiver.instance if isinstance(receiver, Class) else receiver)
            if isinstance(own, Instance):
                declared = own.type.file.declared_in(own.type.position).get(use.name, ())
                if types := [each for each in declared if each.symbol.kind == "type"]:
                    return bound_to(types)
        if isinstance(receiver, Intersection):
            meanings = [self.member(file, use, part) for part in receiver.parts]
            ours = (each for each in meanings if each.status == "bound")
            return next(ours, None) or next((each for each in meanings if each.status != "absent"), ABSENT)
        found = super().member(file, use, receiver)
        if isinstance(receiver, TypeVariable) and found.status in ("absent", "unknown"):
            # Outside its own declaration, a type parameter is one whose argument could not be inferred.
            if not any(receiver in self.type_parameters(each) for each in file.enclosing(use.inside)):
                return UNKNOWN_MEANING
            if found.status == "unknown" and (inherited := self.member(file, use, self._root)).status == "bound":
                return inherited
        return found

    def member_named(self, file: OutlinedFile, receiver: Value, name: str) -> Meaning:
        """It means a method if there is one."""
        method = self.member(file, Member(name, 0, NONE, NONE, call=ANY_CALL), receiver)
        return super().member_named(file, receiver, name) if method.status == "absent" else method

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        if use.name[:1].isupper() and not use.name.isupper():
            return self.library_name(use.name)
        return Meaning("library", value=LIBRARY if is_foreign(receiver) else UNKNOWN)

    def find_member(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Meaning:
        """Where no declared overload takes a call, one in a supertype that cannot be seen may."""
        found = super().find_member(file, use, ancestors, receiver, on_class=on_class)
        if found.definitions and not found.definitions[0].file.is_standard and not self.takes_call(file, use, found):
            other = self.missing_member(use, ancestors)
            return found if other is ABSENT else other
        return found

    def missing_member(self, use: Use, ancestors: list[Value]) -> Meaning:
        root = cast(Instance, self._root).type
        if use.role != "type" and (declared := root.file.declared_in(root.position).get(use.name)):
            return Meaning("bound", declared, bindings={SELF: ancestors[0]} if ancestors else {})
        unlisted = [each for each in ancestors if not self._is_fully_described(each, use)]
        if use.role == "type" and not any(isinstance(each, Library) or each is UNKNOWN for each in unlisted):
            is_open = any(isinstance(each, Instance) and self.is_open(each.type) for each in unlisted)
            is_standard = any(isinstance(each, Instance) and each.type.file.is_standard for each in ancestors[:1])
            return self.library_name(use.name) if is_open or is_standard else ABSENT
        return super().missing_member(use, unlisted)

    def _is_fully_described(self, ancestor: Value, use: Use) -> bool:
        if not isinstance(ancestor, Instance) or COMPLETE not in ancestor.type.symbol.modifiers:
            return False
        return use.name not in ancestor.type.file.declared_in(ancestor.type.position)

    def parts(self, definition: Definition, member: str) -> list[Definition]:
        return [definition]

    def overrides(self, definition: Definition, inherited: Definition) -> bool:
        """Parameters must have the same types, where both are plain to see."""
        own, other = definition.symbol, inherited.symbol
        if "constructor" in (own.kind, other.kind) or (is_java(definition.file) and own.kind == "field"):
            return False
        if (is_java(inherited.file) and other.kind == "field") or not super().overrides(definition, inherited):
            return False
        for mine, theirs in zip(own.parameters, other.parameters, strict=True):
            first = self.erased(self.written_type(definition.file, mine.type))
            second = self.erased(self.written_type(inherited.file, theirs.type))
            if first and second and first != second and is_java(definition.file) and is_java(inherited.file):
                return False
        return True

    def erased(self, value: Value) -> Hashable:
        """The simple name of a value's type, or something false where that is not known."""
        return value.type.symbol.name if isinstance(value, Instance) else isinstance(value, Library) and value.name

    def may_supply(self, ancestor: Value, required: Definition) -> bool:
        is_described = isinstance(ancestor, Instance) and COMPLETE in ancestor.type.symbol.modifiers
        return not is_described and super().may_supply(ancestor, required)

    def overrides_nothing(self, member: Definition) -> bool:
        """`@Override` may also mark the accessor of a record's component."""
        is_accessor = any(COMPONENT in each.symbol.modifiers for each in member.overloads) and is_java(member.file)
        return not is_accessor and super().overrides_nothing(member)

    def shapes_constructor(self, member: Definition) -> bool:
        is_component = any(COMPONENT in each.symbol.modifiers for each in member.overloads)
        return is_component or super().shapes_constructor(member)

    def implements(self, member: Definition, required: Definition) -> bool:
        return member.file.is_standard or super().implements(member, required)

    # Calls

    def as_function(self, file: OutlinedFile, value: Value) -> Function | None:
        """An interface with one abstract method is the type of a function."""
        instance = self.concrete(value)
        if not isinstance(instance, Instance):
            return super().as_function(file, value)
        for ancestor in self.ancestors(instance) if "interface" in instance.type.symbol.traits else ():
            required = [each for each in self.members_of(ancestor) if "abstract" in each.symbol.traits]
            required = [each for each in required if each.symbol.name != "equals"]
            if required and isinstance(ancestor, Instance):
                return None if required[1:] else Function((required[0],), self.bindings_of(ancestor))
        return None

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        """Where overloads fit equally well and give different types, the result is unknown."""
        if isinstance(callee, Function) and callee.overloads[1:] and not callee.overloads[0].file.is_standard:
            fit_by_types = super().fit  # with no preference among equals
            fits = [fit_by_types(file, call, each, callee) for each in callee.overloads]
            best = [each for each, fit in zip(callee.overloads, fits, strict=True) if fit == max(fits)]
            if len({self.erased(self.result_of(each)) for each in best}) > 1:
                return UNKNOWN
        return super().call_result(file, call, callee)

    def closeness(self, wanted: Value, given: Value) -> int:
        given = self.concrete(given)
        if isinstance(given, Union):
            return max(self.closeness(wanted, option) for option in given.options)
        if isinstance(given, Function) and isinstance(wanted, Instance | Function):
            file = given.overloads[0].file
            if expected := self.as_function(file, wanted):
                return super().closeness(expected, given)
        first, second = self.erased(wanted), self.erased(given)
        if not first or not second or first == second or first == self.ROOT_TYPE:
            return super().closeness(wanted, given)
        if first in _NUMBERS and second in _NUMBERS:
            return 1
        if isinstance(wanted, Instance) and self.as_ancestor(given, wanted.type):
            return 1
        is_ours = isinstance(wanted, Instance) and not wanted.type.file.is_standard
        if first in _FINAL or (is_ours and isinstance(given, Library)):
            return -1
        ancestors = self.ancestors(given) if isinstance(given, Instance) else [given]
        is_seen = all(isinstance(each, Instance) and not each.type.file.is_standard for each in ancestors)
        return -1 if is_seen or (is_ours and UNKNOWN not in ancestors) else 0

    def expected_argument(self, file: OutlinedFile, call: Call, position: int) -> Value:
        callee = self.value_of(file, call.callee)
        made = callee.instance if isinstance(callee, Class) else None
        if isinstance(made, Instance) and "interface" in made.type.symbol.traits:  # Kotlin's `Listener { ... }`
            return made
        return super().expected_argument(file, call, position)

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        match operation.name:
            case "arithmetic":
                right = self.value_of(file, operation.arguments[0])
                return right if self.erased(right) == "String" else subject if subject is not UNKNOWN else LIBRARY
            case "super":
                is_interface = isinstance(subject, Instance) and "interface" in subject.type.symbol.traits
                return subject if is_interface else Super(subject)
            case "iterate" if not isinstance(subject, Union):
                iterable = self.as_ancestor(subject, cast(Instance, self.standard_type("Iterable")).type)
                if iterable and iterable.arguments:
                    return iterable.arguments[0]
                if isinstance(subject, Library) and len(subject.arguments) == 1:
                    return subject.arguments[0]
                iterator = super().operate(file, Operation("iterator", NONE), subject)
                return super().operate(file, Operation("next", NONE), iterator)
        return super().operate(file, operation, subject)

    def item(self, file: OutlinedFile, subject: Value, position: int) -> Value:
        instance = self.concrete(subject)
        if isinstance(instance, Instance) and instance.type.file.is_standard and instance.type.symbol.name == "Entry":
            return instance.arguments[position] if position < len(instance.arguments) else UNKNOWN
        components = [each for each in self.members_of(instance) if COMPONENT in each.symbol.modifiers]
        if isinstance(instance, Instance) and position < len(components):
            return substitute(self.field_value((components[position],)), self.bindings_of(instance))
        return UNKNOWN if subject is NOTHING else super().item(file, subject, position)
