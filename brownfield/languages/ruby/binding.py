"""Ruby's rules for binding: constants, reopened classes, mixins, and the two sides of a class."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY_OF_ANY_TYPE,
    NOTHING,
    SELF,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Library,
    Meaning,
    Namespace,
    SelfType,
    Super,
    Union,
    Value,
    bound_to,
    options_of,
    union,
)
from brownfield.languages.outlines.expressions import NONE, Call, Imported, Member, Name, Operation, Use
from brownfield.languages.outlines.records import accepts
from brownfield.languages.project import grouped
from brownfield.languages.ruby.details import (
    ACCESSOR,
    BOTH_SIDES,
    CORE,
    FOR_HOSTS,
    MODULE,
    NAMESPACE,
    SETTER,
    STANDARD,
    named,
    nesting,
)
from brownfield.languages.ruby.resolver import Resolver
from brownfield.memoising import memoised

# What every object or class answers to, in Ruby itself or with Active Support.
_UNIVERSAL_NAMES = """
    ! != !~ <=> == === =~ < <= > >= Array Float Hash Integer String abort allocate ancestors as_json at_exit autoload
    binding blank? block_given? caller catch class clone deep_dup display dup enum_for eql? equal? eval exec exit
    extend fail fork format freeze frozen? gets hash in? include include? initialize initialize_clone initialize_copy
    initialize_dup inspect instance_of? is_a? itself kind_of? lambda load loop method method_missing methods name new
    nil? object_id open p pp presence present? pretty_inspect pretty_print print printf proc public_send puts raise
    rand require respond_to? respond_to_missing? select send sleep spawn sprintf superclass system tap test then throw
    to_enum to_json to_param to_query to_s to_yaml trap try warn with
"""
_UNIVERSAL = frozenset(_UNIVERSAL_NAMES.split())
_RETURNING_SELF = frozenset({"freeze", "dup", "clone", "tap", "itself", "presence", "reload"})
_FINDERS = frozenset({"find", "find_by", "find_by!", "first", "last", "create", "create!", "find_or_create_by"})
_GIVING_ELEMENT = frozenset({"first", "last", "find", "detect", "pop", "shift", "sample", "fetch"})
_KEEPING_ELEMENTS = frozenset({"select", "reject", "sort", "sort_by", "reverse", "uniq", "compact", "each"})
# Of a module that more files open, those that only nest others in it are read when they hold a wanted name.
_MOST_OPENINGS = 12


class LanguageBinder(Binder):
    """Binds Ruby from constants, `self`, `new` and what is evidently assigned or returned."""

    IS_DYNAMIC = True
    CATCH_ALL_MEMBERS = ("method_missing", "included", "extended", "inherited")
    NULL_TYPES = frozenset({"nil"})

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.project)

    # Constants

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        return UNKNOWN_MEANING

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        return UNKNOWN_MEANING

    def find_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        """A superclass is named before its subclass exists, so it cannot be that subclass."""
        use = file.expressions[position]
        if (
            isinstance(use, Name)
            and use.role == "type"
            and isinstance(path := file.expressions[use.definition], Imported)
        ):
            return self._constant(file, path, _full_name(file.definitions[use.inside]))
        return super().find_meaning(file, position)

    def imported(self, file: OutlinedFile, imported: Imported) -> Meaning:
        return self._constant(file, imported, "")

    def _constant(self, file: OutlinedFile, path: Imported, other_than: str) -> Meaning:
        constants, module = self._resolver.constants, self._resolver.layout.viewpoint(file.path)
        found = constants.find(module, frozenset(self._declared(file)), nesting(path.form), path.module, other_than)
        if found is None or not found.whole or found.name in CORE:
            return self.library_name(path.name)
        names = [found.name]
        if found.name.rpartition("::")[2] != path.name:  # it is inherited by the class that was found
            names = [f"{each}::{path.name}" for each in constants.ancestors(module, found.name)]
        return bound_to(next(filter(None, (self._home(file, name) for name in names)), ()))

    @memoised
    def _declared(self, file: OutlinedFile) -> dict[str, list[Definition]]:
        """A file's classes, modules and constants, by full name."""
        return grouped(filter(_full_name, file.definitions), _full_name)

    def _home(self, file: OutlinedFile, name: str) -> list[Definition]:
        """The declaration that stands for all that open a name, as a file sees it."""
        own, module = self._declared(file).get(name, []), self._resolver.layout.viewpoint(file.path)
        home = self._resolver.constants.home(module, name)
        if own and (home is None or (self.project.is_test(file.path) and self.project.is_test(home))):
            return own[:1]
        paths = [home] if home else sorted(self._opening(file, name))[:1]
        return [each for found in self.sources.files(paths) for each in self._declared(found).get(name, [])][:1]

    def _opening(self, file: OutlinedFile, name: str) -> dict[str, str]:
        """The files that open a name, each with its kind of declaration."""
        scope, _, last = name.rpartition("::")
        declared = self._resolver.constants.index.visible(self._resolver.layout.viewpoint(file.path), scope, last)
        return {path: each.kind for path, each in declared if each.public or each.kind != NAMESPACE}

    # Hierarchies

    def own_instance(self, definition: Definition) -> Value:
        homes = self._home(definition.file, _full_name(definition))
        return Instance(homes[0] if homes and homes[0].symbol.kind == "type" else definition)

    def parts(self, definition: Definition, member: str) -> list[Definition]:
        """Every opening of a class. The classes of separate tests are apart, though they share a name."""
        return self._openings(definition, member)

    @memoised
    def _openings(self, definition: Definition, member: str) -> list[Definition]:
        name, file = _full_name(definition), definition.file
        kinds = {path: kind for path, kind in self._opening(file, name).items() if not self.project.is_test(path)}
        paths = [path for path, kind in kinds.items() if kind != NAMESPACE or len(kinds) <= _MOST_OPENINGS]
        if len(kinds) > _MOST_OPENINGS and (word := re.search(r"\w+", member)):
            paths = self.sources.mentioning(word[0], kinds)
        files = dict.fromkeys([file, *self.sources.files(paths)])
        return [each for one in files for each in self._declared(one).get(name, ()) if each.symbol.kind == "type"]

    def bases(self, definition: Definition) -> list[Value]:
        found = self._supertypes(definition, "prepend", "include", "superclass")
        is_reopened = _full_name(definition) in STANDARD
        return [*found, Library(definition.symbol.name)] if is_reopened else found

    def _supertypes(self, definition: Definition, *ways: str) -> list[Value]:
        """What a class's openings prepend, include, extend or inherit, in the order of `ways`."""
        found: dict[str, list[Value]] = {way: [] for way in ways}
        for part in self.parts(definition, ""):
            for position in part.symbol.bases:
                if isinstance(base := part.file.expressions[position], Operation) and base.name in found:
                    value = self.written_type(part.file, position)
                    found[base.name].append(value if isinstance(value, Instance | Library) else UNKNOWN)
        return [each for values in found.values() for each in values]

    def overrides(self, definition: Definition, inherited: Definition) -> bool:
        is_instance_method = "static" not in inherited.symbol.traits and not definition.symbol.name.startswith("@")
        return is_instance_method and super().overrides(definition, inherited)

    # Members

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        found = super().member(file, use, receiver)
        if use.name.startswith("@") and not found.definitions:  # one that is never assigned is nil
            return UNKNOWN_MEANING
        # A library's class may call back what a subclass or a helper defines.
        is_open_ended = isinstance(receiver, SelfType) and found.status == "library" and use.name not in _UNIVERSAL
        return UNKNOWN_MEANING if is_open_ended else found

    def class_member(self, file: OutlinedFile, use: Use, receiver: Class) -> Meaning:
        instance = self.concrete(receiver.instance)
        if not isinstance(instance, Instance):
            return UNKNOWN_MEANING if not isinstance(instance, Library) else LIBRARY_OF_ANY_TYPE
        ancestors, seen = self.ancestors(instance), list[Value]()
        for ancestor in ancestors:
            seen.append(ancestor)
            if not isinstance(ancestor, Instance):
                continue
            is_mixin = ancestor is not instance and MODULE in ancestor.type.symbol.modifiers
            if own := [each for each in self.members_of(ancestor, use.name) if self._is_on_class(use, each, is_mixin)]:
                return Meaning("bound", tuple(own), None, {SELF: receiver.instance}, on_class=True)
            extended = self._class_methods(ancestor) if is_mixin else self._supertypes(ancestor.type, "extend")
            seen += (modules := list(self.linearise(extended)))
            if found := next(self.candidates(file, use, modules, receiver), None):
                return found
        if use.name == "new":
            return self._initializer(file, use, ancestors, receiver.instance)
        if MODULE in instance.type.symbol.modifiers and isinstance(receiver.instance, SelfType):
            return UNKNOWN_MEANING
        return self._missing(use, seen)

    def _is_on_class(self, use: Use, member: Definition, is_mixin: bool) -> bool:
        symbol, owner = member.symbol, member.owner
        if use.name.startswith("@") or _full_name(member):
            return True
        if is_mixin:
            return FOR_HOSTS in symbol.modifiers
        is_shared = owner is not None and BOTH_SIDES in owner.symbol.modifiers
        return ("static" in symbol.traits or is_shared) and _suits_role(use, member)

    def _class_methods(self, concern: Instance) -> list[Value]:
        return [Instance(each) for each in self.members_of(concern, "ClassMethods") if each.symbol.kind == "type"]

    def _initializer(self, file: OutlinedFile, use: Use, ancestors: list[Value], instance: Value) -> Meaning:
        found = next(self.candidates(file, replace(use, name="initialize"), ancestors, instance), None)
        return found or LIBRARY_OF_ANY_TYPE

    def candidates(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Iterator[Meaning]:
        """An instance variable is one and the same in a class and its ancestors."""
        found = [
            members
            for ancestor in ancestors
            if (members := tuple(e for e in self.members_of(ancestor, use.name) if self._is_on_instance(use, e)))
        ]
        if found and use.name.startswith("@"):
            found = [tuple(each for members in found for each in members)]
        return (Meaning("bound", members, None, {SELF: receiver}) for members in found)

    def _is_on_instance(self, use: Use, member: Definition) -> bool:
        return member.is_member and "static" not in member.symbol.traits and _suits_role(use, member)

    def missing_member(self, use: Use, ancestors: list[Value]) -> Meaning:
        """A module's methods may call what its host has."""
        if ancestors and isinstance(own := ancestors[0], Instance) and MODULE in own.type.symbol.modifiers:
            return LIBRARY_OF_ANY_TYPE if use.name in _UNIVERSAL else UNKNOWN_MEANING
        return self._missing(use, ancestors) if ancestors else LIBRARY_OF_ANY_TYPE

    def _missing(self, use: Use, ancestors: list[Value]) -> Meaning:
        if use.name in _UNIVERSAL:
            return LIBRARY_OF_ANY_TYPE
        types = [each for each in ancestors if isinstance(each, Instance)]
        if UNKNOWN in ancestors or any(any(self.members_of(each, "method_missing")) for each in types):
            return UNKNOWN_MEANING
        if len(types) < len(ancestors):
            return LIBRARY_OF_ANY_TYPE
        return UNKNOWN_MEANING if any(self.is_open(each.type) for each in types) else ABSENT

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        """The repository may reopen a library's class."""
        constants = self._resolver.constants
        return UNKNOWN_MEANING if constants.index.anywhere("", receiver.name) else LIBRARY_OF_ANY_TYPE

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        symbol, call = definition.symbol, file.call_of(use)
        receiver = self.value_of(file, use.receiver) if isinstance(use, Member) else UNKNOWN
        if _full_name(definition):
            return call is None
        if not _suits_role(use, definition) or not self._may_own(receiver, definition):
            return False
        if symbol.kind == "function" and isinstance(use, Member) and not isinstance(receiver, SelfType | Class):
            return "wrapped" in symbol.traits and definition.file is file
        if call is None or "wrapped" in symbol.traits:
            return True
        return self.accepts(definition, call)

    def _may_own(self, receiver: Value, member: Definition) -> bool:
        """Whether a receiver may have a member that its known type lacks: a subclass's, or some module's."""
        owner = member.owner
        own = self.concrete(receiver.instance if isinstance(receiver, Class | Super) else receiver)
        if isinstance(own, Library):
            return owner is not None and owner.symbol.name == own.name
        if owner is None or not isinstance(own, Instance) or MODULE in owner.symbol.modifiers:
            return True
        if MODULE not in own.type.symbol.modifiers and any(self.members_of(own, "method_missing")):
            return True
        return not isinstance(receiver, Super) and bool(self.as_ancestor(self.own_instance(owner), own.type))

    def other_spellings(self, definition: Definition) -> Sequence[str]:
        return ("new",) if definition.symbol.kind == "constructor" else ()

    # Calls and values

    def accepts(self, definition: Definition, call: Call, *, takes_receiver: bool = False) -> bool:
        """A method that takes no keywords takes them as one hash."""
        parameters = definition.symbol.parameters
        if call.labels and not any(each.passing in ("keyword", "keywords") for each in parameters):
            call = Call(NONE, (NONE,) * (call.labels.count("") + 1), has_spread=call.has_spread)
        return accepts(parameters, call)

    def may_have_unseen_overloads(self, function: Function) -> bool:
        """Whether a prepended module, a library's mixin or a macro may stand before a method."""
        receiver, owner = self.concrete(function.bindings.get(SELF, UNKNOWN)), function.overloads[0].owner
        for ancestor in self.ancestors(receiver) if isinstance(receiver, Instance) else ():
            if not isinstance(ancestor, Instance) or self._supertypes(ancestor.type, "prepend"):
                return True
            if owner in self.parts(ancestor.type, function.overloads[0].symbol.name):
                break
            if self.is_open(ancestor.type):
                return True
        return False

    def refuses_call(self, callee: Value, call: Call) -> bool:
        return isinstance(callee, Function) and super().refuses_call(callee, call)

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        """Reading an attribute is a call too, and gives the attribute's value."""
        use = file.expressions[call.callee] if call.callee != NONE else None
        if isinstance(use, Member) and (use.name == "new" or not self.meaning(file, call.callee).definitions):
            receivers = options_of(self.value_of(file, use.receiver))
            return union(self._standard_result(use.name, each, call) for each in receivers)
        results = (
            super(LanguageBinder, self).call_result(file, call, each) if isinstance(each, Function) else each
            for each in options_of(callee)
        )
        return UNKNOWN if (result := union(results)) is NOTHING else result

    def _standard_result(self, name: str, receiver: Value, call: Call) -> Value:
        """What a method of Ruby's own, or one of Active Record's finders, gives."""
        if isinstance(receiver, Class) and (name == "new" or (name in _FINDERS and name not in ("first", "last"))):
            return receiver.instance
        if isinstance(receiver, Class) and name in _FINDERS and not call.arguments:
            return receiver.instance
        if name in _RETURNING_SELF:
            return receiver
        if isinstance(receiver, Library) and receiver.arguments:
            is_one = name in _GIVING_ELEMENT and not (call.arguments and name != "fetch")
            return receiver.arguments[0] if is_one else receiver if name in _KEEPING_ELEMENTS else UNKNOWN
        is_plain = (
            isinstance(receiver, Library) and name == "new" and receiver.name in ("String", "Hash", "Array", "Set")
        )
        return receiver if is_plain else UNKNOWN

    def field_value(self, declarations: tuple[Definition, ...]) -> Value:
        """An attribute that others can write may hold anything."""
        value, symbol = super().field_value(declarations), declarations[0].symbol
        is_writable = ACCESSOR in symbol.modifiers and "wrapped" not in symbol.traits
        return UNKNOWN if value is NOTHING else union([value, UNKNOWN]) if is_writable else value

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        if operation.name == "array":
            return Library("Array", (subject,))
        if operation.name != "iterate":  # a supertype
            return subject
        if isinstance(subject, Union):
            return union(self.operate(file, operation, option) for option in subject.options)
        return subject.arguments[0] if isinstance(subject, Library) and subject.arguments else UNKNOWN


def _full_name(definition: Definition) -> str:
    """`A::B` for a class, module or constant, and "" for any other symbol."""
    first = definition.symbol.modifiers[0] if definition.symbol.modifiers else ""
    return first.removeprefix(named("")) if first.startswith(named("")) else ""


def _suits_role(use: Use, member: Definition) -> bool:
    """Whether a member can be written, if the use is a write, or else read."""
    modifiers = member.symbol.modifiers
    if ACCESSOR in modifiers or use.name.startswith("@") or not use.line:
        return True
    return (use.role == "write") == (SETTER in modifiers)
