"""PHP's rules for binding: full names, traits, letter case, magic methods and doc-block types."""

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
    Instance,
    Intersection,
    Library,
    Meaning,
    Namespace,
    SelfType,
    Super,
    TypeVariable,
    Union,
    Value,
    any_of,
    bound_to,
    options_of,
    union,
)
from brownfield.languages.outlines.expressions import NONE, Call, Imported, Member, Name, Operation, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS, accepts
from brownfield.languages.php.details import (
    ANY_PROPERTY,
    ARRAY,
    CLASS,
    DOCUMENTED,
    EXTENDS,
    FUNCTION,
    IMPLEMENTS,
    TRAIT,
    VALUE,
    excluded,
    in_namespace,
    index_key,
)
from brownfield.languages.php.outline_types import OR_GLOBAL
from brownfield.languages.php.resolver import Resolver
from brownfield.languages.project import grouped
from brownfield.memoising import memoised

_SYMBOL_KINDS = {CLASS: "type", FUNCTION: "function", VALUE: "variable"}
# Functions whose types are those of one that `standard_library.stub` describes.
_TYPED_LIKE = {
    **dict.fromkeys(("reset", "end", "next", "array_pop", "array_shift", "array_first", "array_last"), "current"),
    **dict.fromkeys(("array_values", "array_reverse", "array_slice", "array_unique"), "array_filter"),
    "iterator_to_array": "array_filter",
    "uasort": "usort",
}
# What libraries call the functions that make an instance of `Name::class`: service containers, and test doubles.
_CONTAINERS = frozenset({"app", "resolve", "make", "get"})
_DOUBLES = frozenset({"createMock", "createStub", "createPartialMock", "mock", "partialMock"})
# Starts the name of a library's type that is known to be an interface.
_INTERFACE = "interface "


class LanguageBinder(Binder):
    """Binds PHP as its analysers do, from declared types, doc blocks and what is evidently assigned."""

    IS_DYNAMIC = True
    CALL_MEMBER = "__invoke"
    CATCH_ALL_MEMBERS = ("__call", "__callStatic", "__get")
    NULL_TYPES = frozenset({"null"})
    UNKNOWN_TYPES = frozenset({"mixed"})

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.project)

    # Full names

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        return UNKNOWN_MEANING

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        return UNKNOWN_MEANING

    def imported(self, file: OutlinedFile, imported: Imported) -> Meaning:
        kind, name = imported.form.removesuffix(OR_GLOBAL), imported.name
        full_names = [imported.module] if kind == imported.form else [imported.module, name]
        for full_name in full_names:
            if own := self._declared(file, full_name, kind):
                return bound_to(own)
            if not file.is_standard and self._resolver.index.anywhere(*index_key(full_name, kind)):
                homes = self.sources.files(self._resolver.files_declaring(file.path, full_name, kind, set()))
                if homes or full_name == full_names[-1]:
                    return any_of(bound_to(self._declared(home, full_name, kind)) for home in homes)
        if "\\" not in full_names[-1]:
            # A function or constant that is not the repository's may be PHP's own, or may be gone.
            unseen = self.library_name(name) if kind == CLASS else Meaning("unknown", value=Library(name))
            return self.standard_name(_TYPED_LIKE.get(name, name) if kind == FUNCTION else name, unseen)
        return ABSENT if self._is_ours(file, imported.module, kind) else self.library_name(imported.module)

    def _is_ours(self, file: OutlinedFile, full_name: str, kind: str) -> bool:
        """Whether only the repository could declare a name: its package autoloads that namespace, and fills it."""
        is_autoloaded = bool(self._resolver.composer.package_of(file.path).paths_for(full_name))
        return is_autoloaded and self._resolver.index.has_scope(index_key(full_name, kind)[0])

    def _declared(self, file: OutlinedFile, full_name: str, kind: str) -> list[Definition]:
        namespace, _, name = full_name.rpartition("\\")
        return [
            each
            for each in self._in_any_case(file, name)
            if each.symbol.kind == _SYMBOL_KINDS[kind] and in_namespace(namespace) in each.symbol.modifiers
            if kind != VALUE or each.symbol.name == name
        ]

    def _in_any_case(self, file: OutlinedFile, name: str) -> list[Definition]:
        return self._by_lower_case_name(file).get(name.lower(), [])

    @memoised
    def _by_lower_case_name(self, file: OutlinedFile) -> dict[str, list[Definition]]:
        return grouped(file.definitions, lambda each: each.symbol.name.lower())

    def other_spellings(self, definition: Definition) -> Sequence[str]:
        """Of the spellings that differ in letter case, the two that people write."""
        name = definition.symbol.name
        if definition.symbol.kind not in ("method", "function"):
            return ()
        return sorted({name.lower(), name[:1].swapcase() + name[1:]} - {name})

    # Members

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        """`parent::` passes over the class's own traits."""
        if not isinstance(receiver, Super):
            return super().member(file, use, receiver)
        own = self.concrete(receiver.instance)
        for position in own.type.symbol.bases if isinstance(own, Instance) else ():
            base = file.expressions[position]
            if isinstance(base, Operation) and base.name == EXTENDS:
                parent = self.written_type(file, position)
                ancestors: list[Value] = self.ancestors(parent) if isinstance(parent, Instance) else [parent]
                return self.find_member(file, use, ancestors, receiver.instance)
        return UNKNOWN_MEANING

    def candidates(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Iterator[Meaning]:
        """A trait's abstract method only asks for one, so it comes last."""
        required, left_out = [], set[str]()
        for ancestor in (each for each in ancestors if isinstance(each, Instance)):
            symbol = ancestor.type.symbol
            left_out.update(symbol.modifiers)
            found = tuple(each for each in self.members_of(ancestor, use.name) if self.can_mean(file, use, each))
            if found and not (TRAIT in symbol.modifiers and excluded(symbol.name, use.name) in left_out):
                meaning = Meaning("bound", found, None, {SELF: receiver, **self.bindings_of(ancestor)}, on_class)
                if TRAIT in symbol.modifiers and "abstract" in found[0].symbol.traits:
                    required.append(meaning)
                else:
                    yield meaning
        yield from required

    def members_of(self, ancestor: Value, name: str = "") -> Iterator[Definition]:
        """A method's name is the same in any letter case."""
        if not name or not isinstance(ancestor, Instance):
            yield from super().members_of(ancestor)
            return
        for each in self._in_any_case(ancestor.type.file, name):
            is_spelled = each.symbol.name == name or each.symbol.kind != "field"
            if is_spelled and each.symbol.owner == ancestor.type.position:
                yield each

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        if not isinstance(use, Member):
            return (use.call == NONE) == (definition.symbol.kind == "variable") or definition.symbol.kind == "type"
        return definition.is_member and (not use.line or (use.call == NONE) == (definition.symbol.kind == "field"))

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        if not isinstance(use, Member):
            target = file.expressions[use.definition] if use.definition != NONE else None
            kind = _SYMBOL_KINDS[target.form.removesuffix(OR_GLOBAL)] if isinstance(target, Imported) else ""
            namespace = target.module.rpartition("\\")[0] if isinstance(target, Imported) else ""
            is_there = not {in_namespace(namespace), in_namespace("")}.isdisjoint(definition.symbol.modifiers)
            return is_there and definition.symbol.kind == kind
        owner = definition.owner
        if owner and TRAIT in owner.symbol.modifiers:  # its private members are those of any class that uses it
            return self.can_mean(file, use, definition)
        return super().could_mean(file, use, definition)

    def is_private_to_another(self, file: OutlinedFile, position: int) -> bool:
        """PHP refuses when it runs, unless a magic method answers. A trait's private members are its users' own."""
        meaning = self.bind(file, position)
        hidden = [each for each in meaning.definitions if "private" in each.symbol.traits and each.file is not file]
        owners = [each.owner for each in hidden if each.owner and TRAIT not in each.owner.symbol.modifiers]
        is_hidden = 0 < len(owners) == len(meaning.definitions) and not meaning.alternatives
        return is_hidden and not any(map(self.is_open, owners))

    def overrides(self, definition: Definition, inherited: Definition) -> bool:
        is_same_kind = (definition.symbol.kind == "field") == (inherited.symbol.kind == "field")
        return is_same_kind and super().overrides(definition, inherited)

    def implements(self, member: Definition, required: Definition) -> bool:
        return member.symbol.kind in CALLABLE_KINDS and "abstract" not in member.symbol.traits

    def may_supply(self, ancestor: Value, required: Definition) -> bool:
        """Neither an interface nor `__call` implements a method."""
        if not isinstance(ancestor, Instance):
            return not _is_interface(ancestor)
        file = ancestor.type.file
        return bool(file.outline.error_line) or (file.is_standard and not _is_interface(ancestor))

    def missing_member(self, use: Use, ancestors: list[Value]) -> Meaning:
        is_called = use.call != NONE
        magic = self.CATCH_ALL_MEMBERS if not use.line else ("__call", "__callStatic") if is_called else ("__get",)
        own = ancestors[0].type.symbol if ancestors and isinstance(ancestors[0], Instance) else None
        if own and TRAIT in own.modifiers:  # the class that uses it may have anything
            return UNKNOWN_MEANING
        # A class that can be instantiated has every member of its interfaces itself, but for their constants.
        is_complete = own is not None and "abstract" not in own.traits and (is_called or use.name[:1].islower())
        found = ABSENT
        for each in ancestors:
            if isinstance(each, Instance) and not each.type.file.is_standard:
                symbol = each.type.symbol
                is_open = "open" in symbol.traits or (ANY_PROPERTY in symbol.modifiers and not is_called)
                if is_open or each.type.file.outline.error_line or any(any(self.members_of(each, m)) for m in magic):
                    return UNKNOWN_MEANING
            elif not isinstance(each, Instance | Library):
                return UNKNOWN_MEANING
            elif not ((is_complete and _is_interface(each)) or _is_enum_base(each)):
                found = self.library_member(use, Library())
        return found

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        """A library's property or method may give anything, as a query gives the application's models."""
        if use.call == NONE:
            return LIBRARY_OF_ANY_TYPE
        return self.library_name(use.name)

    # Values

    def apply_type(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        """The standard collections are described by their element, which is written after the key."""
        match named:
            case Class(Instance(definition)) if definition.file.is_standard and arguments[1:]:
                arguments = arguments[1:2]
        return super().apply_type(named, arguments)

    def accepts(self, definition: Definition, call: Call, *, takes_receiver: bool = False) -> bool:
        """Extra positional arguments are ignored, and a variadic parameter takes named ones too."""
        parameters = definition.symbol.parameters
        if parameters and parameters[-1].passing == "rest":
            return accepts((*parameters, replace(parameters[-1], passing="keywords")), call)
        return accepts(parameters, call if call.labels else replace(call, arguments=call.arguments[: len(parameters)]))

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        result = super().call_result(file, call, callee)
        return UNKNOWN if result is NOTHING else result

    def library_result(self, file: OutlinedFile, call: Call, callee: Library) -> Value:
        called = file.expressions[call.callee] if call.callee != NONE else None
        if isinstance(called, Name) and callee.name[:1] and self.meaning(file, call.callee).status == "library":
            return callee  # `new` of a library's class
        if callee.name in _CONTAINERS or callee.name in _DOUBLES:
            first = self.value_of(file, call.arguments[0]) if call.arguments else UNKNOWN
            if isinstance(first, Class):
                return Intersection((first.instance, Library())) if callee.name in _DOUBLES else first.instance
        if callee.name == "array_merge":
            elements = (self._element(file, self.value_of(file, each)) for each in call.arguments)
            return self.standard_type(ARRAY, UNKNOWN if call.has_spread else union(elements))
        return UNKNOWN

    def result_of(self, function: Definition) -> Value:
        return self._declared_value(function)

    def field_value(self, declarations: tuple[Definition, ...]) -> Value:
        value = self._declared_value(declarations[0])
        return UNKNOWN if value is NOTHING else value

    def _declared_value(self, definition: Definition) -> Value:
        """A property's or result's type: as declared and documented, else as inherited, else as it is given."""
        symbol, file = definition.symbol, definition.file
        written = self.written_type(file, symbol.type)
        if DOCUMENTED in symbol.modifiers:
            return self._refined(written, self.value_of(file, symbol.value))
        if written is not UNKNOWN and not _is_bare_collection(written):
            return written
        for inherited in self.overridden(definition) if definition.is_member else ():
            if DOCUMENTED in inherited.symbol.modifiers and not inherited.file.is_standard:
                return self._refined(written, self.value_of(inherited.file, inherited.symbol.value))
        if symbol.type != NONE and (written is UNKNOWN or symbol.kind == "field"):
            return written
        return self._refined(written, self.value_of(file, symbol.value))

    def _refined(self, declared: Value, documented: Value) -> Value:
        """A documented type, unless it says less than the declared one or contradicts it."""
        if documented is UNKNOWN or documented is NOTHING:
            return declared
        own = self.concrete(declared)
        if isinstance(own, Instance) and not own.type.file.is_standard:
            parts = documented.parts if isinstance(documented, Intersection) else options_of(documented)
            is_narrower = any(isinstance(each, TypeVariable) or self.as_ancestor(each, own.type) for each in parts)
            is_self_lost = isinstance(declared, SelfType) and not isinstance(documented, SelfType)
            return documented if is_narrower and not is_self_lost else declared
        return documented

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        given = self.value_of(file, operation.arguments[0]) if operation.arguments else UNKNOWN
        if operation.name in (EXTENDS, IMPLEMENTS):
            is_interface = operation.name == IMPLEMENTS
            return Library(_INTERFACE + subject.name) if is_interface and isinstance(subject, Library) else subject
        if operation.name == DOCUMENTED:
            return self._refined(subject, given)
        match operation.name:
            case "array":
                return self.standard_type(ARRAY, subject)
            case "narrow":
                return self._narrowed(subject, given)
            case _ if isinstance(subject, Union):
                return union(self.operate(file, operation, option) for option in subject.options)
            case "new":
                return subject.instance if isinstance(subject, Class) else UNKNOWN
            case "append":
                is_array = isinstance(subject, Instance) and subject.type.symbol.name == ARRAY
                return self.standard_type(ARRAY, union([self._element(file, subject), given])) if is_array else subject
            case "offsetGet" if isinstance(self.concrete(subject), Instance):
                found = super().operate(file, operation, subject)
                return UNKNOWN if isinstance(found, TypeVariable) and found.file.is_standard else found
        return self._element(file, subject)

    def _element(self, file: OutlinedFile, collection: Value) -> Value:
        """What `foreach` takes from a value. A library's collection gives its last type argument."""
        value = self.concrete(collection)
        if isinstance(value, Union):
            return union(self._element(file, option) for option in value.options)
        for ancestor in self.ancestors(value) if isinstance(value, Instance) else [value]:
            is_standard = isinstance(ancestor, Instance) and ancestor.type.file.is_standard
            if isinstance(ancestor, Instance | Library) and (is_standard or isinstance(ancestor, Library)):
                last = ancestor.arguments[-1] if ancestor.arguments else UNKNOWN
                if last is not UNKNOWN and not (isinstance(last, TypeVariable) and last.file.is_standard):
                    return last
        if not isinstance(value, Instance) or value.type.file.is_standard:
            return UNKNOWN
        iterator = super().operate(file, Operation("getIterator", NONE), value)
        if isinstance(iterator, Instance) and iterator.type.file.is_standard:
            return self._element(file, iterator)
        return super().operate(file, Operation("current", NONE), value if iterator is UNKNOWN else iterator)

    def _narrowed(self, value: Value, checked: Value) -> Value:
        """A value that has passed `instanceof`."""
        own, wanted = self.concrete(value), self.concrete(checked)
        if checked is UNKNOWN or (isinstance(wanted, Instance) and self.as_ancestor(value, wanted.type)):
            return value
        if isinstance(own, Instance) and not self.as_ancestor(checked, own.type):
            return Intersection((checked, value))
        return checked


def _is_interface(ancestor: Value) -> bool:
    if isinstance(ancestor, Instance):
        return "interface" in ancestor.type.symbol.traits
    return isinstance(ancestor, Library) and ancestor.name.startswith(_INTERFACE)


def _is_enum_base(ancestor: Value) -> bool:
    return isinstance(ancestor, Instance) and ancestor.type.symbol.name == "BackedEnum"


def _is_bare_collection(value: Value) -> bool:
    return isinstance(value, Instance) and value.type.file.is_standard and not value.arguments
