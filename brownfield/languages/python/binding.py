"""Python's rules for binding: modules, the typing forms, and attributes that are only assigned."""

import builtins
import enum
import sys
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from types import GeneratorType

from msgspec.structs import replace

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.errors import ABSENT_UNLESS_ASSIGNED, is_required
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY_OF_ANY_TYPE,
    NOTHING,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Library,
    Meaning,
    Namespace,
    Row,
    Union,
    Value,
    any_of,
    is_foreign,
    substitute,
    union,
)
from brownfield.languages.outlines.expressions import NONE, Call, Imported, InstanceOf, Name, Operation, Use
from brownfield.languages.outlines.records import Parameter, Passing
from brownfield.languages.python.modules import Importer, PyModule
from brownfield.languages.python.outline import (
    ABSTRACT_BASE,
    ASSIGNED,
    CONTEXT_MANAGER,
    GENERATOR,
    HAS_VALUE,
    KEYWORD_ONLY,
    NOT_TAKEN,
    OVERLOAD,
    RECORD,
    SETS_ATTRIBUTES,
)
from brownfield.languages.python.resolver import Resolver
from brownfield.languages.reexports import Origins
from brownfield.memoising import memoised

# The modules whose types and functions `standard_library.stub` describes.
_DESCRIBED_MODULES = frozenset(
    {
        "typing",
        "typing_extensions",
        "collections",
        "collections.abc",
        "copy",
        "weakref",
        "contextlib",
        "contextvars",
        "asyncio",
    }
)
_QUALIFIERS = frozenset({"Optional", "Union", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar"})
_DESCRIBED_VALUES = frozenset({"str", "int", "list", "set", "tuple", "deque", "dict", "Iterable", "Collection"})
_VALUE_TYPES = (str, int, list, set, deque, defaultdict, OrderedDict, Counter, ChainMap, GeneratorType)
# A metaclass with one of these may give its classes members.
_CLASS_MAKERS = frozenset({"__new__", "__init__", "__prepare__", "__call__", "__getattr__", "__getattribute__"})
_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "%": "__mod__", "&": "__and__"}


class LanguageBinder(Binder):
    """Binds Python as its type checkers do, from annotations and from what is evidently assigned."""

    PASSES_RECEIVER = True
    IS_DYNAMIC = True
    STRUCTURAL_INTERFACES = True
    CALL_MEMBER = "__call__"
    ROOT_TYPE = "object"
    TUPLE_TYPE = "list"
    CATCH_ALL_MEMBERS = ("__getattr__", "__getattribute__")
    NULL_TYPES = frozenset({"None", "NoReturn", "Never"})
    UNKNOWN_TYPES = frozenset({"Any", "Callable", "TypeAlias"})

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.project)

    # Modules

    def imported(self, file: OutlinedFile, imported: Imported) -> Meaning:
        """What an import gives: a module or a name in it, from the repository or from a library."""
        module, is_local = self._module(file, imported.module)
        if module is None:
            library = Library(imported.module)
            if is_local:
                return UNKNOWN_MEANING
            return self._in_library(library, imported.name) if imported.name else Meaning("library", value=library)
        if not imported.name:
            return Meaning("bound", value=Namespace(module))
        return self._in_module(module, imported.name)

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        """What `module.name` means."""
        return self._in_module(namespace.key, use.name) if isinstance(namespace.key, PyModule) else UNKNOWN_MEANING

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        """A name that the file does not define comes from a star import, the last one first, or is built in."""
        missing = ABSENT
        for position in reversed(file.outline.wildcards):
            module = self.value_of(file, position)
            if not (isinstance(module, Namespace) and isinstance(module.key, PyModule) and module.key.file):
                missing = UNKNOWN_MEANING
            elif self._resolver.names.star_supplies(module.key.file, use.name):
                found = self._defined_at(self._resolver.names.starred(module.key, use.name))
                if found.status in ("bound", "library"):
                    return found
                missing = missing if found is ABSENT else UNKNOWN_MEANING
        if hasattr(builtins, use.name) or use.name.startswith("__") or file.is_standard:
            return self.standard_name(use.name, self.library_name(use.name))
        return missing

    def _module(self, file: OutlinedFile, name: str) -> tuple[PyModule | None, bool]:
        return self._resolver.find_module(self._importer(file.path), name, file.path)

    @memoised
    def _importer(self, path: str) -> Importer:
        return self._resolver.importer(path, self.sources.facts(path))

    def _in_module(self, module: PyModule, name: str) -> Meaning:
        origins = self._resolver.names.origins(module, name)
        submodule = self._resolver.modules.submodule(module, name)
        if submodule and origins.places in ((), ((submodule.file, ""),)):
            return Meaning("bound", value=Namespace(submodule))
        if not origins.places and module.file and (found := self.exported(module.file, name)).status == "library":
            return found
        return self._defined_at(origins)

    def _defined_at(self, origins: Origins) -> Meaning:
        if origins.absent:
            return ABSENT
        of_file = self._resolver.modules.of_file
        return any_of(
            self.exported(path, name) if name else Meaning("bound", value=Namespace(of_file(path)))
            for path, name in origins.places
        )

    # Libraries

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        """What an attribute of a library's module or object means."""
        return self._in_library(receiver, use.name)

    def _in_library(self, library: Library, name: str) -> Meaning:
        """An attribute of a third party's object may hold anything, as a request holds the application's user."""
        if library.name in _DESCRIBED_MODULES and name != "abc":
            return self.standard_name(name, self.library_name(name))
        is_known = _is_standard(library) or not any(part[:1].isupper() for part in library.name.split("."))
        return Meaning(
            "library", value=Library(f"{library.name}.{name}") if is_known and is_foreign(library) else UNKNOWN
        )

    def library_result(self, file: OutlinedFile, call: Call, callee: Library) -> Value:
        """A capitalised callee is taken for a class. Of functions, only the standard library's are trusted."""
        if callee.name.rpartition(".")[2][:1].isupper():
            return (
                callee
                if super().library_result(file, call, callee) is not UNKNOWN
                else Library(callee.name, (UNKNOWN,))
            )
        is_plain = _is_standard(callee) and super().library_result(file, call, callee) is not UNKNOWN
        return Library(callee.name) if is_plain else UNKNOWN

    # Types

    def read_type(self, file: OutlinedFile, position: int) -> Value:
        """Reads `Type[arguments]` as a generic type."""
        expression = file.expressions[position]
        if isinstance(expression, Operation) and expression.name == "__getitem__":
            arguments = tuple(self.written_type(file, each) for each in expression.arguments)
            return self.apply_type(self.value_of(file, expression.subject), arguments)
        written = super().read_type(file, position)
        # Outside an annotation, a type's name in quotes is read as a plain string.
        return UNKNOWN if isinstance(expression, InstanceOf) and written is not NOTHING else written

    def apply_type(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        """Gives a type its arguments. `type[X]` is the class itself, and a qualifier stands for what it wraps."""
        name = named.name.rpartition(".")[2] if isinstance(named, Library) else ""
        if name in _QUALIFIERS:
            return union(arguments) if arguments else UNKNOWN
        if name in ("type", "Type"):
            return Class(arguments[0]) if arguments else UNKNOWN
        applied = super().apply_type(named, arguments)
        is_root = (
            isinstance(applied, Instance) and applied.type.file.is_standard and applied.type.symbol.name == "object"
        )
        return UNKNOWN if is_root else applied

    def variable_value(self, file: OutlinedFile, type: int, value: int) -> Value:
        """What is assigned narrows the written type."""
        written = super().variable_value(file, type, value)
        given = self.value_of(file, value) if type != NONE else UNKNOWN
        if isinstance(given, Instance) and not given.type.file.is_standard and not given.arguments:
            return given
        return written

    def field_value(self, declarations: tuple[Definition, ...]) -> Value:
        """An attribute with no annotation has the one that a superclass gives it, and a descriptor what it gets."""
        first = declarations[0]
        if first.is_member and all(each.symbol.type == NONE for each in declarations):
            annotated = [each for each in self.overridden(first) if each.symbol.type != NONE]
            if annotated and (annotated[0].symbol.kind == "field" or "property" in annotated[0].symbol.traits):
                declarations = (annotated[0],)
        value = super().field_value(declarations)
        if first.is_member and isinstance(value, Instance) and ASSIGNED not in first.symbol.modifiers:
            getter = self.value_of_meaning(self.member_named(first.file, value, "__get__"))
            if isinstance(getter, Function):
                written = [each for each in getter.overloads if OVERLOAD in each.symbol.modifiers] or getter.overloads
                return substitute(self.result_of(written[-1]), getter.bindings)
        if value is UNKNOWN:  # a bare `Final` or `ClassVar`
            value = union(self.value_of(each.file, each.symbol.value) for each in declarations)
        return UNKNOWN if value is NOTHING else value

    # Members and calls

    def candidates(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Iterator[Meaning]:
        """Assigning to an attribute that a superclass declares does not make a new one."""
        only_assigned = []
        for found in super().candidates(file, use, ancestors, receiver, on_class=on_class):
            if all(ASSIGNED in each.symbol.modifiers and each.symbol.type == NONE for each in found.definitions):
                only_assigned.append(found)
            else:
                yield found
        if only_assigned:
            yield replace(
                only_assigned[0], definitions=tuple(each for one in only_assigned for each in one.definitions)
            )

    def missing_member(self, use: Use, ancestors: list[Value]) -> Meaning:
        """What a member means that no ancestor declares. A class that sets attributes by name may have it."""
        if ancestors and isinstance(ancestors[0], Instance) and not ancestors[0].type.file.is_standard:
            ancestors = [each for each in ancestors if not _is_known_to_lack(each, use.name)]
        found = super().missing_member(use, ancestors)
        if found is ABSENT and use.name.startswith("__"):
            return LIBRARY_OF_ANY_TYPE
        if found.status in ("absent", "library") and any(map(_sets_attributes, ancestors)):
            return ABSENT_UNLESS_ASSIGNED if found is ABSENT else UNKNOWN_MEANING
        return found

    def is_open(self, definition: Definition) -> bool:
        """Whether a class may have undeclared members, counting those that a metaclass supplies."""
        return super().is_open(definition) or self._has_inventive_metaclass(definition)

    def _has_inventive_metaclass(self, definition: Definition) -> bool:
        """Whether a class has a metaclass that may supply members. One that only checks instances supplies none."""
        if definition.symbol.value == NONE:
            return False
        metaclass = self.value_of(definition.file, definition.symbol.value)
        if not isinstance(metaclass, Class) or not isinstance(metaclass.instance, Instance):
            return True
        declared = metaclass.instance.type
        bases = (self.value_of(declared.file, each) for each in declared.symbol.bases)
        names = declared.file.declared_in(declared.position)
        is_plain = all(each in (Library("type"), Library("abc.ABCMeta")) for each in bases)
        return not is_plain or any(name in _CLASS_MAKERS or not name.startswith("__") for name in names)

    def constructor(self, instance: Value) -> Function | None:
        """A class's `__init__`, unless `__new__`, a decorator, a metaclass or a record's fields decide the call."""
        concrete = self.concrete(instance)
        for ancestor in self.ancestors(concrete) if isinstance(concrete, Instance) else ():
            if isinstance(ancestor, Instance):
                symbol, members = ancestor.type.symbol, ancestor.type.file.declared_in(ancestor.type.position)
                if "__new__" in members or "wrapped" in symbol.traits:
                    return None
                if "__init__" in members:
                    break
                if RECORD in symbol.modifiers:
                    return None
        return super().constructor(instance)

    def choose(self, file: OutlinedFile, call: Call, function: Function) -> Definition:
        """Callers see a function's `@overload` signatures, not the one that implements them."""
        declared = tuple(each for each in function.overloads if OVERLOAD in each.symbol.modifiers)
        return super().choose(file, call, replace(function, overloads=declared) if declared else function)

    def result_of(self, function: Definition) -> Value:
        """What a call gives. Coroutines and context managers wrap what the function returns or yields."""
        symbol, result = function.symbol, super().result_of(function)
        if CONTEXT_MANAGER in symbol.modifiers:
            return self.standard_type("ContextManager", self.operate(function.file, Operation("iterate", NONE), result))
        if symbol.type == NONE and ("wrapped" in symbol.traits or result is NOTHING):
            return UNKNOWN
        is_coroutine = "async" in symbol.traits and GENERATOR not in symbol.modifiers
        return self.standard_type("Awaitable", result) if is_coroutine else result

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        """The result of an operator, a loop, `with` or `await`, found through the special method behind it."""

        def result(value: Value, *methods: str) -> Value:
            results = (super(LanguageBinder, self).operate(file, Operation(name, NONE), value) for name in methods)
            return next((each for each in results if each is not UNKNOWN), UNKNOWN)

        match operation.name:
            case "list" | "set" | "generator":
                return self.standard_type(operation.name.replace("generator", "Iterator"), subject)
            case "dict":
                return self.standard_type("dict", self.item(file, subject, 0), self.item(file, subject, 1))
            case _ if isinstance(subject, Union):
                return super().operate(file, operation, subject)
            case "iterate" if isinstance(subject, Class):  # an enumeration
                return subject.instance
            case "iterate":
                return result(result(subject, "__iter__", "__aiter__"), "__next__", "__anext__")
            case "enter":
                entered = result(subject, "__enter__")
                return entered if entered is not UNKNOWN else result(result(subject, "__aenter__"), "awaited")
            case "await":
                # A library's awaitable, such as a future, gives its type argument.
                return (
                    subject.arguments[-1]
                    if isinstance(subject, Library) and subject.arguments
                    else result(subject, "awaited")
                )
            case "yield":
                return UNKNOWN
            case "__getitem__" if isinstance(subject, Class):
                return Class(self.apply_type(subject, tuple(self.written_type(file, at) for at in operation.arguments)))
            case "__getitem__" if isinstance(subject, Row):
                return subject.items[0] if len(subject.items) and union(subject.items) == subject.items[0] else UNKNOWN
        named = Operation(_OPERATORS.get(operation.name, operation.name), NONE, operation.arguments)
        return super().operate(file, named, subject)

    # Errors

    def is_unseen(self, ancestor: Value) -> bool:
        """An ancestor that sets attributes by name hides members too."""
        return super().is_unseen(ancestor) or _sets_attributes(ancestor)

    def refuses_call(self, callee: Value, call: Call) -> bool:
        """An inherited metaclass may pass a constructor other arguments than it is given."""
        made = self.concrete(callee.instance) if isinstance(callee, Class) else None
        ancestors = self.ancestors(made) if isinstance(made, Instance) else []
        if any(isinstance(each, Instance) and self._has_inventive_metaclass(each.type) for each in ancestors):
            return False
        return super().refuses_call(callee, call)

    def implicit_constructor(self, instance: Instance) -> tuple[Parameter, ...] | None:
        """A record's takes its fields, and a class with no constructor anywhere takes nothing."""
        ancestors = self.ancestors(instance)
        for position, ancestor in enumerate(ancestors):
            if not isinstance(ancestor, Instance) or ancestor.type.file.is_standard:
                return None
            symbol, members = ancestor.type.symbol, ancestor.type.file.declared_in(ancestor.type.position)
            if {"__new__", "__init__"} & members.keys() or "wrapped" in symbol.traits or NOT_TAKEN in symbol.modifiers:
                return None
            if ancestor.type.file.outline.error_line or len(ancestor.type.overloads) > 1:
                return None
            if RECORD in symbol.modifiers:
                return self._record_parameters(ancestors[position:])
        return ()

    def _record_parameters(self, ancestors: list[Value]) -> tuple[Parameter, ...] | None:
        taken: dict[str, Parameter] = {}
        for ancestor in reversed(ancestors):
            if not isinstance(ancestor, Instance) or "wrapped" in ancestor.type.symbol.traits:
                if isinstance(ancestor, Library) and ancestor.name.endswith("NamedTuple"):
                    continue
                return None
            modifiers = ancestor.type.symbol.modifiers
            by_name = KEYWORD_ONLY in modifiers
            for field in (each.symbol for each in self.members_of(ancestor) if RECORD in modifiers):
                if field.kind != "field" or ASSIGNED in field.modifiers:
                    continue
                if NOT_TAKEN in field.modifiers:
                    by_name = by_name or (KEYWORD_ONLY in field.modifiers and field.name == "_")
                    if field.type != NONE:
                        taken.pop(field.name, None)
                    continue
                passing: Passing = "keyword" if by_name or KEYWORD_ONLY in field.modifiers else "either"
                # A field with no value still has any that a superclass or a property gives to its name.
                namesakes = (each.symbol for one in ancestors for each in self.members_of(one, field.name))
                has_default = any(
                    each.kind != "field" or {HAS_VALUE, NOT_TAKEN} & {*each.modifiers} for each in namesakes
                )
                taken[field.name] = Parameter(field.name, NONE, passing, has_default)
        return tuple(taken.values())

    def shapes_constructor(self, member: Definition) -> bool:
        """A record's fields are its constructor's parameters."""
        is_field = member.symbol.kind == "field" and ASSIGNED not in member.symbol.modifiers
        is_in_record = member.owner is not None and RECORD in member.owner.symbol.modifiers
        return (is_field and is_in_record) or super().shapes_constructor(member)

    def is_published(self, member: Definition) -> bool:
        """Whether a member is public: it has no leading underscore, or subclasses must supply it."""
        return not member.symbol.name.startswith("_") or is_required(member)

    def must_be_complete(self, definition: Definition, declared: Definition) -> bool:
        """Python enforces `abstractmethod` only below `ABC`. A class that declares one, or that base, is abstract."""
        own, *inherited = self.ancestors(Instance(declared))
        if ABSTRACT_BASE in declared.symbol.modifiers or any(map(is_required, self.members_of(own))):
            return False
        is_enforced = any(isinstance(e, Instance) and ABSTRACT_BASE in e.type.symbol.modifiers for e in inherited)
        return is_enforced and super().must_be_complete(definition, declared)


def _sets_attributes(ancestor: Value) -> bool:
    return isinstance(ancestor, Instance) and SETS_ATTRIBUTES in ancestor.type.symbol.modifiers


def _is_known_to_lack(ancestor: Value, name: str) -> bool:
    """Whether a superclass is a built-in one, a collection or an enumeration, and has no member of this name."""
    if isinstance(ancestor, Instance) and ancestor.type.file.is_standard:
        # One class of the stub stands for several real ones.
        is_collection = ancestor.type.symbol.name in _DESCRIBED_VALUES
        return is_collection and name not in ("data", "maps") and not any(hasattr(each, name) for each in _VALUE_TYPES)
    module, _, class_name = ancestor.name.rpartition(".") if isinstance(ancestor, Library) else ("?", "", "")
    known = getattr({"": builtins, "enum": enum}.get(module), class_name, None)
    is_closed = isinstance(known, type) and not issubclass(known, type)
    return is_closed and not name.startswith("_") and name not in ("name", "value") and not hasattr(known, name)


def _is_standard(library: Library) -> bool:
    top = library.name.partition(".")[0]
    return (not top or top in sys.stdlib_module_names or hasattr(builtins, top)) and top not in _LOADERS


# What these give can be any object at all.
_LOADERS = frozenset({"getattr", "globals", "locals", "vars", "eval", "pickle", "importlib", "sys", "pkgutil", "types"})
