"""The rules of C and C++ for binding: what includes make visible, namespaces, and definitions apart from prototypes."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.types import Sources
from brownfield.languages.binding.values import (
    LIBRARY,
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
    bound_to,
    is_foreign,
    union,
)
from brownfield.languages.c.details import HEADER_EXTENSIONS
from brownfield.languages.c.headers import Headers
from brownfield.languages.c.implementations import Implementations
from brownfield.languages.c.outline import FORWARD, MACRO, PLAIN_C, PROTOTYPE, VIRTUAL
from brownfield.languages.c.outline_expressions import ARROW, GLOBAL, INDEX, STAR
from brownfield.languages.outlines.expressions import NONE, Call, Member, Name, Operation, Use
from brownfield.languages.project import grouped
from brownfield.memoising import memoised

# A qualified name, from the outermost namespace in.
_Path = tuple[str, ...]

# The standard library's templates and functions that hand a repository's types back.
_POINTERS = frozenset({"unique_ptr", "shared_ptr", "optional", "iterator"})
_MAPS = frozenset({"map", "multimap", "unordered_map", "unordered_multimap"})
_STANDARD_TYPES = (
    _POINTERS
    | _MAPS
    | {"vector", "deque", "list", "queue", "stack", "set", "unordered_set", "array", "pair", "tuple"}
    | {"string", "string_view", "size_t", "FILE"}
) - {"iterator"}
_GIVE_ELEMENT = frozenset({"at", "front", "back", "top", "get", "release", "value", "load", "data"})
_GIVE_ITERATOR = frozenset({"begin", "end", "rbegin", "cbegin", "find", "lower_bound", "upper_bound"})
_MAKERS = {"make_unique": "unique_ptr", "make_shared": "shared_ptr"}
_RESULT = "()"  # a `Library` of this name is a method, and its argument is what a call gives


class LanguageBinder(Binder):
    """Binds without expanding macros. A name that is found nowhere is unknown, as a system header may supply it."""

    IMPLICIT_SELF = True
    INHERITS_CONSTRUCTORS = False
    INFERS_RESULTS = False
    CALL_MEMBER = "operator()"

    def __init__(self, sources: Sources, standard_library: OutlinedFile) -> None:
        super().__init__(sources, standard_library)
        self._headers = self.project.part(Headers)
        self._implementations = self.project.part(Implementations)

    # Names

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        if use.name == "std":
            return self.library_name("std")
        around = _path(file.definition(use.inside))
        for depth in range(len(around), -1, -1):
            if (found := self._qualified(file, use, around[:depth])).status == "bound":
                return found
        for each in self._visible_from(file) if use.role != "import" else ():
            for position in each.outline.wildcards:
                used = self.value_of(each, position)
                if isinstance(used, Namespace) and (found := self.in_namespace(file, use, used)).status == "bound":
                    return found
        return self.library_name(use.name) if use.name in _STANDARD_TYPES else UNKNOWN_MEANING

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        return self._qualified(file, use, namespace.key) if isinstance(namespace.key, tuple) else UNKNOWN_MEANING

    def library_name(self, name: str) -> Meaning:
        return Meaning("bound", value=Namespace(())) if name == GLOBAL else super().library_name(name)

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        symbol = definition.symbol
        if FORWARD in symbol.modifiers or symbol.kind == "constructor":
            return False
        return use.role != "type" or symbol.kind in ("type", "namespace") or MACRO in symbol.modifiers

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        if isinstance(use, Member) and not definition.is_member and definition.symbol.kind != "type":
            return False
        holders = (each.symbol.kind in ("type", "extension") for each in file.enclosing(use.inside))
        if isinstance(use, Name) and definition.is_member and not any(holders):
            return False
        return super().could_mean(file, use, definition)

    def _qualified(self, file: OutlinedFile, use: Use, scope: _Path) -> Meaning:
        """What a name means directly in one namespace or class."""
        path = (*scope, use.name)
        declared = self._lookup(file, path)
        found = [each for each in declared if self.can_mean(file, use, each)]
        if any(each.symbol.kind == "namespace" for each in found):
            return Meaning("bound", value=Namespace(path))
        # A function or variable hides a struct of its name.
        found = [each for each in found if each.symbol.kind != "type" and use.role != "type"] or found
        forward = [each for each in declared if FORWARD in each.symbol.modifiers]
        if forward and all(each.symbol.kind == "type" for each in found):
            found = (found or self._completed(forward[0], path)) + [each for each in forward if each.is_listed]
        elif (call := file.call_of(use)) and len({each.file for each in found}) > 1:
            found = self._fitting_overloads(found, call)
        return self._with_definitions(file, use, bound_to(found))

    def _fitting_overloads(self, found: list[Definition], call: Call) -> list[Definition]:
        """The functions that can take a call. A definition does not repeat its prototype's default arguments."""
        functions = [each for each in found if each.symbol.kind == "function" and MACRO not in each.symbol.modifiers]
        counts = {len(each.symbol.parameters) for each in functions if self.accepts(each, call)}
        return [each for each in found if not counts or each not in functions or len(each.symbol.parameters) in counts]

    @memoised
    def _lookup(self, file: OutlinedFile, path: _Path) -> list[Definition]:
        return self._declared_at(self._visible_from(file), path)

    @memoised
    def _visible_from(self, file: OutlinedFile) -> list[OutlinedFile]:
        """A file and all that it includes, the nearest first."""
        paths, seen = [file.path], {file.path}
        for path in paths:
            fresh = sorted(self._headers.included_by(path) - seen)
            seen.update(fresh)
            paths.extend(fresh)
        return self.sources.files(paths)

    def _declared_at(self, files: Iterable[OutlinedFile], path: _Path) -> list[Definition]:
        return [each for file in files for each in self._by_path(file).get(path, ())]

    @memoised
    def _by_path(self, file: OutlinedFile) -> dict[_Path, list[Definition]]:
        named = (each for each in file.definitions if each.symbol.name and each.symbol.kind != "extension")
        return grouped(named, _path)

    # Definitions apart from declarations

    def _completed(self, forward: Definition, path: _Path) -> list[Definition]:
        """The type behind a forward declaration: in the header's own implementation, or else in just one header."""
        for paths in (self._implementations.of_header(forward.file.path), self._headers_by_type.get(path[-1], [])):
            found = self._declared_at(self.sources.files(paths), path)
            found = [each for each in found if each.symbol.kind == "type" and FORWARD not in each.symbol.modifiers]
            if len({each.file for each in found}) == 1:
                return found
        return []

    @cached_property
    def _headers_by_type(self) -> dict[str, list[str]]:
        headers = defaultdict(list)
        for path in sorted(path for ending in HEADER_EXTENSIONS for path in self.project.with_extension(ending)):
            for name in {each.name for each in self.project.declarations(path) if each.kind in ("type", "class")}:
                headers[name].append(path)
        return headers

    def _with_definitions(self, file: OutlinedFile, use: Use, meaning: Meaning) -> Meaning:
        """A use of a prototype is a use of its definition too."""
        prototypes = [each for each in meaning.definitions if PROTOTYPE in each.symbol.modifiers]
        if not prototypes:
            return meaning
        defined = (each for prototype in prototypes for each in self._definitions_of(prototype))
        return replace(meaning, definitions=tuple(dict.fromkeys((*meaning.definitions, *defined))))

    @memoised
    def _definitions_of(self, prototype: Definition) -> list[Definition]:
        file, path = prototype.file, _path(prototype)
        found = [each for each in self._declared_at([file], path) if PROTOTYPE not in each.symbol.modifiers]
        if not found and "private" not in prototype.symbol.traits:
            linked = path[-2] if prototype.is_member and len(path) > 1 else path[-1]
            others = self.sources.files(self._implementations.of_declaration(file.path, linked))
            found = [each for each in self._declared_at(others, path) if "private" not in each.symbol.traits]
        return [each for each in found if each.symbol.kind != "type"]

    def constructors_called(self, file: OutlinedFile, position: int) -> tuple[Definition, ...]:
        declared = super().constructors_called(file, position)
        return declared + tuple(each for one in declared for each in self._definitions_of(one))

    # Members

    def parts(self, definition: Definition, member: str) -> list[Definition]:
        types = (each for each in definition.overloads if each.symbol.kind == "type")
        return [each for each in types if FORWARD not in each.symbol.modifiers] or [definition]

    def find_member(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Meaning:
        found = super().find_member(file, use, ancestors, receiver, on_class=on_class)
        if found.status != "absent" or not isinstance(use, Member):
            return self._with_definitions(file, use, found)
        if on_class and isinstance(owner := ancestors[0], Instance):
            return self._qualified(file, use, _path(owner.type))  # a nested type that is defined outside
        is_implicit = use.name.startswith(("~", "operator")) or "::" in use.name
        is_macro = any(MACRO in each.symbol.modifiers for each in self._lookup(file, (use.name,)))
        return UNKNOWN_MEANING if is_macro or is_implicit else found

    def overridden(self, definition: Definition) -> list[Definition]:
        """Only virtual methods are overridden. One that is defined apart from its prototype counts with it."""
        inherited = super().overridden(definition)
        if not any(VIRTUAL in each.symbol.modifiers for each in inherited):
            return []
        return inherited + [each for one in inherited for each in self._definitions_of(one) if each is not one]

    def must_be_complete(self, definition: Definition, declared: Definition) -> bool:
        """A class that lacks a pure virtual method is only abstract, which is no error."""
        return False

    def overrides_nothing(self, member: Definition) -> bool:
        return not member.symbol.name.startswith("~") and super().overrides_nothing(member)

    def may_have_unseen_overloads(self, function: Function) -> bool:
        """In C++, the types of the arguments can bring in functions of other namespaces."""
        first = function.overloads[0]
        if first.symbol.kind == "method" and first.owner:
            return first.owner.symbol.kind != "type" or self.is_open(first.owner)
        return any(PLAIN_C not in each.symbol.modifiers for each in function.overloads)

    # The standard library

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        arguments, value = receiver.arguments, None
        if receiver.name == "pair" and use.name in ("first", "second") and len(arguments) == 2:
            value = arguments[use.name == "second"]
        elif arguments and use.name in _GIVE_ELEMENT:
            value = Library(_RESULT, (arguments[min(receiver.name in _MAPS, len(arguments) - 1)],))
        elif arguments and use.name in _GIVE_ITERATOR:
            value = Library(_RESULT, (Library("iterator", (_element(receiver),)),))
        elif arguments and use.name.endswith("iterator"):
            value = Library("iterator", (_element(receiver),))
        return super().library_member(use, receiver) if value is None else Meaning("library", value=value)

    def library_result(self, file: OutlinedFile, call: Call, callee: Library) -> Value:
        if callee.name == _RESULT:
            return callee.arguments[0]
        if callee.name in _STANDARD_TYPES and callee.arguments:
            return callee
        if callee.name in _MAKERS:
            return Library(_MAKERS[callee.name], callee.arguments)
        if callee.name in ("move", "forward") and len(call.arguments) == 1:
            return self.value_of(file, call.arguments[0])
        return super().library_result(file, call, callee)

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        """On a plain pointer or array, each of these operations gives what it holds."""
        match value := self.concrete(subject):
            case Union():
                return union(self.operate(file, operation, option) for option in value.options)
            case Library(name, arguments) if operation.name in (ARROW, STAR):
                return arguments[0] if name in _POINTERS and arguments else subject
            case Library(name, (_, mapped, *_)) if name in _MAPS and operation.name == INDEX:
                return mapped
            case Library():
                return _element(value)
            case Instance() if operation.name == self.ITERATE:
                return UNKNOWN if self.member_named(file, value, "begin").status != "absent" else subject
            case Instance():
                if self.member_named(file, value, operation.name).definitions and operation.subject != NONE:
                    return super().operate(file, operation, subject) if operation.name != INDEX else UNKNOWN
        return UNKNOWN if isinstance(subject, Class | Row) else subject

    def item(self, file: OutlinedFile, subject: Value, position: int) -> Value:
        is_row = isinstance(subject, Library) and subject.name in ("pair", "tuple")
        return (
            subject.arguments[position]
            if is_row and isinstance(subject, Library) and position < len(subject.arguments)
            else UNKNOWN
        )


def _element(container: Library) -> Value:
    if container.name in _MAPS:
        return Library("pair", container.arguments[:2])
    return container.arguments[0] if container.arguments else LIBRARY if is_foreign(container) else UNKNOWN


def _path(definition: Definition | None) -> _Path:
    """The qualified name of a symbol. An extension is named for the classes that it stands in."""
    names = [each.symbol.name for each in definition.enclosing()] if definition else []
    return tuple(part for name in reversed(names) if name for part in name.split("."))
