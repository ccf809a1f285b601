"""C#'s rules for names and members: inheritance, extension methods, and what the compiler rejects."""

import re
from collections.abc import Sequence
from functools import cached_property

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY,
    LIBRARY_MEANING,
    LIBRARY_OF_ANY_TYPE,
    UNKNOWN,
    UNKNOWN_MEANING,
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
    is_declared,
    is_foreign,
)
from brownfield.languages.csharp import outline_marks as marks
from brownfield.languages.csharp.binding_calls import PRIMITIVES, THROUGH_RECEIVER, CSharpCallBinder
from brownfield.languages.csharp.binding_types import is_interface
from brownfield.languages.csharp.extensions import COMMON_METHODS, ExtensionMethods
from brownfield.languages.outlines.expressions import NONE, Imported, Member, Name, Use
from brownfield.languages.outlines.records import Parameter
from brownfield.languages.project import Located

# Standard types whose every member is described, and which no well-known library extends.
_CLOSED_TYPES = frozenset(
    {
        "object",
        "EveryEnum",
        "EveryRecord",
        "IDisposable",
        "IAsyncDisposable",
        "IEquatable",
        "IComparable",
        "IFormattable",
    }
    | {"ICloneable", "IComparer", "IEqualityComparer", "IFormatProvider"}
)


class LanguageBinder(CSharpCallBinder):
    """Binds C# as its compiler does, as far as the repository and the described standard types go."""

    IMPLICIT_SELF = True
    UNTYPED_CONSTRUCTOR = marks.TARGET_TYPED_NEW

    @cached_property
    def _extension_methods(self) -> ExtensionMethods:
        return ExtensionMethods(self.project, self.projects, self.scopes)

    def other_spellings(self, definition: Definition) -> Sequence[str]:
        symbol = definition.symbol
        is_attribute = symbol.kind in ("type", "constructor") and symbol.name.endswith("Attribute")
        return [symbol.name.removesuffix("Attribute") or symbol.name] if is_attribute else []

    # Bare names

    def unscoped_name(self, file: OutlinedFile, use: Name) -> Meaning:
        if use.name in ("base", "this") and use.call != NONE:
            own = self.concrete(self.self_type(file, use.inside))
            made = own if use.name == "this" else next(iter(self._classes(own)[1:]), UNKNOWN)
            return self._construction(made)
        if use.role == "type":
            return self.type_meant(file, use) or self.library_name(use.name)
        inherited = ABSENT
        for receiver in [*self.implicit_receivers(file, use), *self._static_imports(file, use)]:
            found = super().member(file, use, receiver)
            if found.status == "bound":
                return self._type_named_alike(file, use, found) or found
            inherited = found if inherited is ABSENT else inherited
        found = self.free_name(file, use)
        if inherited is not ABSENT and not self._must_be_type(file, use, found):
            return inherited if found is ABSENT or found.definitions else Meaning(inherited.status, value=found.value)
        return found

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        if use.call == NONE and (found := self.type_meant(file, use)):
            return found
        names = self.names(file)
        may_be_type = use.call == NONE and (id(use) in names.followed_by or id(use) in names.marks)
        if (may_be_type or id(use) in names.arities) and not use.name.startswith("_"):
            return self.library_name(use.name)
        return LIBRARY_MEANING if use.name in ("_", "args") else ABSENT

    def imported(self, file: OutlinedFile, imported: Imported) -> Meaning:
        return LIBRARY_MEANING

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        return UNKNOWN_MEANING  # a qualified name is looked up whole, so no value is a namespace

    def implicit_receivers(self, file: OutlinedFile, use: Name) -> list[Value]:
        holders = (each for each in file.enclosing(use.inside) if each.symbol.kind == "type")
        return [self.self_type(file, holder.position) for holder in holders]

    def _static_imports(self, file: OutlinedFile, use: Name) -> list[Value]:
        if file.is_standard:
            return []
        levels = self.scopes.levels(file.path, self.names(file).scopes[use.inside])
        types = (self.declared_type(file, "", name) for level in levels for name in level.static)
        return [Class(Instance(found[0])) if found else LIBRARY for found in types]

    def _type_named_alike(self, file: OutlinedFile, use: Name, member: Meaning) -> Meaning | None:
        """Where a property has its type's name, `Color.Red` and `is Color` still mean the type."""
        names = self.names(file)
        following, is_pattern = names.followed_by.get(id(use)), id(use) in names.marks
        if not (following or is_pattern) or not use.name[:1].isupper() or member.definitions[0].symbol.kind == "type":
            return None
        value = self.not_null(self.value_of_meaning(member))
        if not isinstance(value, Instance) or value.type.symbol.name != use.name:
            return None
        found = super().member(file, following, value).definitions if following else ()
        is_static = found and all("static" in each.symbol.traits or each.symbol.kind == "type" for each in found)
        return self.type_meant(file, use) if is_static or not following else None

    def _must_be_type(self, file: OutlinedFile, use: Name, found: Meaning) -> bool:
        """In a controller, `User.Identity` means the inherited property, and not a class `User` that lacks it."""
        names = self.names(file)
        if not found.definitions:
            return False
        if following := names.followed_by.get(id(use)):
            members = super().member(file, following, self.value_of_meaning(found)).definitions
            is_static = any("static" in each.symbol.traits or each.symbol.kind == "type" for each in members)
            return is_static or id(following) in names.marks or found.definitions[0].file.is_standard
        return id(use) in names.marks or id(use) in names.arities

    def _construction(self, made: Value) -> Meaning:
        """The meaning of `new(...)`, `base(...)` or `this(...)`."""
        made = self.not_null(self.concrete(made))
        constructor = self.constructor(made)
        return Meaning("bound", constructor.overloads, Class(made)) if constructor else LIBRARY_OF_ANY_TYPE

    # Members

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        value = self.concrete(receiver)
        if use.name == marks.TARGET_TYPED_NEW:
            return self._construction(value)
        if isinstance(value, Union):
            return any_of(self.member(file, use, option) for option in value.options)
        if not use.name[:1].isidentifier() and use.name != marks.INDEXER:  # an operator
            found = super().member(file, use, self.not_null(value)) if isinstance(value, Instance) else ABSENT
            return found if found.status == "bound" else LIBRARY_OF_ANY_TYPE
        if isinstance(value, Library) and not value.arguments and use.line and (named := self.type_meant(file, use)):
            return named
        if isinstance(value, Row) and use.name.startswith("Item") and use.name[4:].isdecimal():
            return Meaning("library", value=self.item(file, value, int(use.name[4:]) - 1))
        if use.name == "Invoke" and isinstance(value, Instance) and (function := self.as_function(file, value)):
            return Meaning("library", value=function)
        found = super().member(file, use, receiver)
        if found.status != "bound" and (inner := self.not_null(value)) is not value:
            return self._extension(file, use, value, found) if found.definitions else self.member(file, use, inner)
        if use.role == "type" and isinstance(value, Library):
            return self.library_name(use.name)
        if found.status != "bound" and (lifted := self.lifted_member(use.name, value)):
            return lifted
        return self._extension(file, use, receiver, found) if use.role != "type" and not file.is_standard else found

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        return LIBRARY_MEANING if is_foreign(receiver) else LIBRARY_OF_ANY_TYPE

    def find_member(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Meaning:
        """A class has none of its interfaces' members, though a described standard one may stand for its extensions."""
        own = self.concrete(receiver)
        if isinstance(own, Instance) and not is_interface(own) and not own.type.file.is_standard:
            ancestors = [each for each in ancestors if not is_interface(each) or not is_declared(each)]
        if use.name in self._root_members:
            ancestors = [*ancestors, self.standard_type(self.ROOT_TYPE)]
        return super().find_member(file, use, ancestors, receiver, on_class=on_class)

    @cached_property
    def _root_members(self) -> frozenset[str]:
        return frozenset(each.symbol.name for each in self.members_of(self.standard_type(self.ROOT_TYPE)))

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        symbol = definition.symbol
        if symbol.kind == "type":
            arity = self.names(file).arities.get(id(use), 0)
            return arity == len(symbol.type_parameters) and (use.role == "type" or use.call == NONE)
        if use.role == "type" or symbol.kind == "constructor" or marks.EXPLICIT in symbol.modifiers:
            return False
        owner = definition.owner if "private" in symbol.traits and definition.file is not file else None
        if owner and all(part.file is not file for part in self.parts(owner, "")):
            return False
        if symbol.kind == "field" or "property" in symbol.traits:
            return use.call == NONE or self.is_invocable(definition)
        return use.role not in ("write", "key")

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        symbol, names = definition.symbol, self.names(file)
        if not super().could_mean(file, use, definition) or (type(use) is Member and symbol.kind == "type"):
            return False
        is_static = "static" in symbol.traits and marks.EXTENSION not in symbol.modifiers
        is_method = symbol.kind == "method" and "property" not in symbol.traits
        if (type(use) is Member and is_static) or (is_method and use.call == NONE and id(use) in names.followed_by):
            return False
        module, other = self.projects.module_of(file.path), self.projects.module_of(definition.file.path)
        return self.projects.distance(module, other) is not None

    def missing_member(self, use: Use, ancestors: list[Value]) -> Meaning:
        if any(each is UNKNOWN or (isinstance(each, Instance) and self.is_open(each.type)) for each in ancestors):
            return UNKNOWN_MEANING
        own = ancestors[0] if ancestors else UNKNOWN
        # A library's interface gives a class no members, but libraries extend it, and `x.Name()` may mean that.
        counts_interfaces = is_interface(own) or (type(use) is Member and use.call != NONE)
        for each in ancestors:
            if not is_declared(each) and not _is_closed(each) and (counts_interfaces or not is_interface(each)):
                return LIBRARY_MEANING if is_foreign(own) else LIBRARY_OF_ANY_TYPE
        return LIBRARY_OF_ANY_TYPE if use.name in self._root_members else ABSENT

    def _classes(self, value: Value) -> list[Value]:
        return [each for each in self.ancestors(value) if not is_interface(each)] if type(value) is Instance else []

    # Extension methods

    def _extension(self, file: OutlinedFile, use: Use, receiver: Value, own: Meaning) -> Meaning:
        """The extension member that a use means, or else `own`, which is what the receiver's type has of that name."""
        groups = self._extension_methods.in_scope(file.path, self.names(file).scopes[use.inside], use.name)
        value, call = self.concrete(receiver), file.call_of(use)
        if not groups or value is UNKNOWN or (own.definitions and self._fits(file, use, own)):
            return own
        extended, is_doubtful = value.instance if isinstance(value, Class) else value, False
        for group in groups:
            by_closeness: dict[int, list[Definition]] = {}
            for each in self._extensions_at(file, use, group):
                if call is None or self.fit(file, call, each, Function((each,)))[0]:
                    by_closeness.setdefault(self._applicability(each, extended), []).append(each)
            best = max(by_closeness, default=-1)
            # A library's type may have a method of its own with so common a name.
            if best > 0 and (
                own.status != "library"
                or use.name not in COMMON_METHODS
                or self._is_ours(file, use, by_closeness[best])
            ):
                return self._extended(file, by_closeness[best], extended)
            is_doubtful = is_doubtful or best >= 0
        if is_doubtful and not own.definitions:
            return UNKNOWN_MEANING
        if own.status == "absent" and (unfit := self._extensions_of(file, use, value, groups)):
            return self._extended(file, unfit, value)
        return own

    def _extensions_of(
        self, file: OutlinedFile, use: Use, value: Value, groups: list[list[Located]]
    ) -> list[Definition]:
        """The extensions that apply to a receiver, whatever the arguments."""
        places = [located for group in groups for located in group]
        return [each for each in self._extensions_at(file, use, places) if self._applicability(each, value) > 0]

    def _extensions_at(self, file: OutlinedFile, use: Use, places: list[Located]) -> list[Definition]:
        return [
            each
            for path, name in dict.fromkeys((path, declaration.name) for path, declaration in places)
            if (holder := self.sources.file(path))
            for owner in self.names(holder).types.get(name.rpartition(".")[::2], ())
            for each in holder.declared_in(owner.position).get(use.name, ())
            if marks.EXTENSION in each.symbol.modifiers and self.can_mean(file, use, each)
        ]

    def _fits(self, file: OutlinedFile, use: Use, own: Meaning) -> bool:
        call, function = file.call_of(use), Function(own.definitions, own.bindings)
        if marks.EXTENSION in own.definitions[0].symbol.modifiers and not own.on_class:
            return False
        return call is None or any(self.fit(file, call, each, function)[1] for each in own.definitions)

    def _is_ours(self, file: OutlinedFile, use: Use, extensions: list[Definition]) -> bool:
        """Whether an extension takes one of the repository's types, which no method of a library could."""
        call = file.call_of(use)
        for each in extensions:
            pairs = self.pairs(call, each, Function((each,))) if call else []
            if is_declared(self.written_type(each.file, each.symbol.bases[0])):
                return True
            for parameter, argument in pairs:
                wanted = self.written_type(each.file, parameter.type)
                if is_declared(wanted) and self.closeness(wanted, self.value_of(file, argument)) > 0:
                    return True
        return False

    def _applicability(self, extension: Definition, receiver: Value) -> int:
        """Above 0 where a receiver has the extended type, the more the closer; 0 where it may; else -1."""
        wanted = self.written_type(extension.file, extension.symbol.bases[0])
        if isinstance(wanted, TypeVariable):
            bound = self.bound_of(wanted)
            return 1 if bound is UNKNOWN else min(self._closeness_of_receiver(bound, receiver), 1)
        return self._closeness_of_receiver(wanted, receiver)

    def _closeness_of_receiver(self, wanted: Value, receiver: Value) -> int:
        if isinstance(wanted, Instance) and wanted.type.symbol.name == self.ROOT_TYPE:
            return 1
        if isinstance(wanted, Library) and isinstance(receiver, Library) and receiver.name in PRIMITIVES:
            return 4 if wanted.name == receiver.name else -1
        closeness = self.closeness(wanted, receiver)
        if closeness > 0 and isinstance(wanted, Instance) and (seen := self.as_ancestor(receiver, wanted.type)):
            arguments = [self.closeness(*pair) for pair in zip(wanted.arguments, seen.arguments, strict=False)]
            closeness = -1 if min(arguments, default=0) < 0 else closeness
        return 2 * closeness if closeness >= 0 else -1

    def _extended(self, file: OutlinedFile, extensions: list[Definition], receiver: Value) -> Meaning:
        bindings: dict[TypeVariable | str, Value] = {THROUGH_RECEIVER: receiver}
        for each in extensions:
            self.match_types(file, self.written_type(each.file, each.symbol.bases[0]), receiver, bindings)
        return Meaning("bound", tuple(extensions), None, bindings)

    # Overriding, and what the compiler rejects

    def overrides(self, definition: Definition, inherited: Definition) -> bool:
        symbol, owner = definition.symbol, inherited.owner
        if not super().overrides(definition, inherited) or symbol.kind == "constructor" or not owner:
            return False
        if "interface" in owner.symbol.traits:
            is_in_interface = definition.owner and "interface" in definition.owner.symbol.traits
            if marks.EXPLICIT in inherited.symbol.modifiers or (
                is_in_interface and marks.EXPLICIT not in symbol.modifiers
            ):
                return False
        elif "override" not in symbol.traits:
            return False
        pairs = zip(symbol.parameters, inherited.symbol.parameters, strict=True)
        types = (
            (self.written_type(definition.file, a.type), self.written_type(inherited.file, b.type)) for a, b in pairs
        )
        return not any(_differ(self.not_null(own), self.not_null(other)) for own, other in types)

    def may_supply(self, ancestor: Value, required: Definition) -> bool:
        return not is_interface(ancestor) and not _is_closed(ancestor) and self.is_unseen(ancestor)

    def implements(self, member: Definition, required: Definition) -> bool:
        """An abstract class's member leaves the work to its subclasses, which `override` it."""
        owner = member.owner
        if owner and "interface" in owner.symbol.traits and marks.EXPLICIT not in member.symbol.modifiers:
            # Under `#if`, one declaration may have a body in one branch and none in the other.
            is_variant = member.file is required.file and member.symbol.line == required.symbol.line
            return is_variant and "abstract" not in member.symbol.traits
        return "abstract" not in member.symbol.traits and len(member.symbol.parameters) == len(
            required.symbol.parameters
        )

    def overrides_nothing(self, member: Definition) -> bool:
        is_checked = member.symbol.name not in self._root_members and self._is_built(member.file, member.symbol.line)
        return is_checked and super().overrides_nothing(member)

    def is_missing(self, file: OutlinedFile, position: int, use: Use) -> bool:
        return super().is_missing(file, position, use) and self._is_built(file, use.line)

    def refuses(self, file: OutlinedFile, position: int, use: Use) -> bool:
        return super().refuses(file, position, use) and self._is_built(file, use.line)

    def unimplemented(self, definition: Definition) -> list[Definition]:
        """A member under `#if` may be required only of builds that lack the type."""
        missing = super().unimplemented(definition) if self._is_built(definition.file, definition.symbol.line) else []
        return [each for each in missing if not _conditions(each.file, each.symbol.line)]

    def _is_built(self, file: OutlinedFile, line: int) -> bool:
        """Whether a line stands under no `#if` that tests a symbol which no build is known to define."""
        symbols = re.findall(r"\w+", " ".join(_conditions(file, line)))
        return all(self.projects.may_define(self.projects.module_of(file.path), each) for each in symbols)

    def may_have_unseen_overloads(self, function: Function) -> bool:
        first = function.overloads[0]
        if THROUGH_RECEIVER in function.bindings or first.symbol.kind == "constructor":
            return False
        return super().may_have_unseen_overloads(function)

    def implicit_constructor(self, instance: Instance) -> tuple[Parameter, ...] | None:
        symbol = instance.type.symbol
        is_plain = not instance.type.file.is_standard and "delegate" not in symbol.modifiers
        return () if is_plain and not self.is_open(instance.type) and not self.constructor(instance) else None


def _conditions(file: OutlinedFile, line: int) -> list[str]:
    """The conditions of the `#if`s around a line."""
    return [each.name.removeprefix(marks.IF) for each in file.outline.guards if each.covers(line, each.name)]


def _is_closed(value: Value) -> bool:
    return isinstance(value, Instance) and value.type.file.is_standard and value.type.symbol.name in _CLOSED_TYPES


def _differ(own: Value, other: Value) -> bool:
    """Whether two parameters' types are known not to be the same."""
    names = [
        each.name if type(each) is Library else each.type.symbol.name if type(each) is Instance else ""
        for each in (own, other)
    ]
    return all(names) and names[0].lower() != names[1].lower()
