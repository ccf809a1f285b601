"""What the binder knows of an expression's value, and of what a name means."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Literal, TypeAlias

import msgspec

from brownfield.languages.binding.definitions import Definition, OutlinedFile

# A wider union says too little to be worth its cost.
_MOST_OPTIONS = 24


class Marker(Enum):
    """Values that have no parts."""

    UNKNOWN = "anything at all"
    NOTHING = "null, which has no members and drops out of a union"


UNKNOWN, NOTHING = Marker.UNKNOWN, Marker.NOTHING


class Library(msgspec.Struct, frozen=True):
    """A type, value or module from outside the repository. None of its members is a symbol."""

    name: str = ""
    arguments: tuple["Value", ...] = ()  # its type arguments, which its members may hand back


class Instance(msgspec.Struct, frozen=True):
    """A value of a declared type."""

    type: Definition
    arguments: tuple["Value", ...] = ()  # for its type parameters; the last ones may be missing


class Class(msgspec.Struct, frozen=True):
    """A type itself, as in `Cart.empty()`."""

    instance: "Value"


class SelfType(msgspec.Struct, frozen=True):
    """`self` inside a type. To a caller it is whatever the method was called on."""

    instance: "Value"


class Super(msgspec.Struct, frozen=True):
    """`super` inside a type."""

    instance: "Value"


class TypeVariable(msgspec.Struct, frozen=True):
    """A value whose type is a type parameter."""

    file: OutlinedFile
    position: int


class Function(msgspec.Struct, frozen=True):
    """Something to call: a function, a method with its receiver, a lambda, or a value of a function type."""

    overloads: tuple[Definition, ...]
    bindings: "Bindings" = {}
    takes_receiver: bool = False  # its first argument is the receiver, as in `Cart.total(cart)`


class Namespace(msgspec.Struct, frozen=True):
    """A module, package or namespace of the repository. Only its language knows what the key means."""

    key: Hashable


class Union(msgspec.Struct, frozen=True):
    """One of several values. Make it with `union`."""

    options: tuple["Value", ...]


class Intersection(msgspec.Struct, frozen=True):
    """A value with the members of several types."""

    parts: tuple["Value", ...]


class Row(msgspec.Struct, frozen=True):
    """A tuple, or the several results of a function."""

    items: tuple["Value", ...]


Value: TypeAlias = (
    Marker
    | Library
    | Instance
    | Class
    | SelfType
    | Super
    | TypeVariable
    | Function
    | Namespace
    | Union
    | Intersection
    | Row
)
# What each type parameter stands for, and under the key SELF, the receiver.
Bindings: TypeAlias = Mapping[TypeVariable | str, Value]
SELF = "self"
LIBRARY = Library()


class Meaning(msgspec.Struct, frozen=True):
    """What a use means.

    It is `bound` to symbols, a local or a module; belongs to a `library`; is `unknown`, so that any symbol of its name
    is possible; or is `absent`, where every place that could supply it was seen and none does.
    """

    status: Literal["bound", "library", "unknown", "absent"]
    definitions: tuple[Definition, ...] = ()  # the symbols that it names, with their overloads
    value: Value | None = None  # None leaves it to be worked out from the definitions
    bindings: Bindings = {}
    on_class: bool = False  # it was reached through the type, not an instance
    alternatives: tuple["Meaning", ...] = ()  # where the receiver is a union: what it means for each option


UNKNOWN_MEANING = Meaning("unknown", value=UNKNOWN)
LIBRARY_MEANING = Meaning("library", value=LIBRARY)
LIBRARY_OF_ANY_TYPE = Meaning("library", value=UNKNOWN)  # a library's name whose value may be one of the project's
ABSENT = Meaning("absent", value=UNKNOWN)


def bound_to(definitions: Iterable[Definition], otherwise: Meaning = UNKNOWN_MEANING) -> Meaning:
    """The meaning of a name that these symbols have, if there are any."""
    found = tuple(definitions)
    return Meaning("bound", found) if found else otherwise


def any_of(meanings: Iterable[Meaning]) -> Meaning:
    """The meaning of a name that has one of several, as on a union. It is absent only if it is so in each."""
    alternatives = tuple(meanings)
    if len(alternatives) <= 1:
        return alternatives[0] if alternatives else UNKNOWN_MEANING
    statuses = {each.status for each in alternatives}
    definitions = tuple(dict.fromkeys(definition for each in alternatives for definition in each.definitions))
    if any(not definition.file.is_standard for definition in definitions):
        return Meaning("bound", definitions, alternatives=alternatives)
    status = next(each for each in ("unknown", "bound", "library", "absent") if each in statuses)
    return Meaning(status, definitions, alternatives=alternatives)


def options_of(value: Value) -> tuple[Value, ...]:
    """A union's options, or else the value alone."""
    return value.options if type(value) is Union else (value,)


def union(values: Iterable[Value]) -> Value:
    """One of `values`, without repeats and without null."""
    options: list[Value] = []
    for value in values:
        for option in options_of(value):
            if option is not NOTHING and option not in options:
                options.append(option)
        if len(options) > _MOST_OPTIONS:
            return UNKNOWN
    if len(options) <= 1:
        return options[0] if options else NOTHING
    return Union(tuple(options))


def substitute(value: Value, bindings: Bindings) -> Value:
    """`value` with type parameters, and the type of `self`, replaced by what they stand for."""
    if not bindings:
        return value
    match value:
        case TypeVariable():
            return bindings.get(value, value)
        case SelfType():
            return bindings[SELF] if SELF in bindings else SelfType(substitute(value.instance, bindings))
        case Instance() if value.arguments:
            return Instance(value.type, _substitute_all(value.arguments, bindings))
        case Library() if value.arguments:
            return Library(value.name, _substitute_all(value.arguments, bindings))
        case Class():
            return Class(substitute(value.instance, bindings))
        case Function():
            # What it was bound to before is kept as it is, or nested calls could double the work at each step.
            own = {
                key: bindings.get(old, old) if type(old) is TypeVariable else old for key, old in value.bindings.items()
            }
            return Function(value.overloads, {**bindings, **own}, value.takes_receiver)
        case Union():
            return union(_substitute_all(value.options, bindings))
        case Intersection():
            return Intersection(_substitute_all(value.parts, bindings))
        case Row():
            return Row(_substitute_all(value.items, bindings))
    return value


def parts_of(value: Value, depth: int = 4) -> Iterator[Value]:
    """A value and those inside it, such as its type arguments, down to a depth."""
    yield value
    inner: tuple[Value, ...] = ()
    match value:
        case Instance() | Library():
            inner = value.arguments
        case Class() | SelfType():
            inner = (value.instance,)
        case Union():
            inner = value.options
        case Intersection():
            inner = value.parts
        case Row():
            inner = value.items
    for each in inner if depth else ():
        yield from parts_of(each, depth - 1)


def is_foreign(value: Value) -> bool:
    """Whether a value is known to be made of libraries' types alone, so that no symbol can come out of it."""
    for part in parts_of(value):
        if type(part) is Instance:
            if not part.type.file.is_standard or len(part.arguments) < len(part.type.symbol.type_parameters):
                return False
        elif part is not NOTHING and type(part) not in (Library, Class, Union, Row):
            return False
    return True


def _substitute_all(values: tuple[Value, ...], bindings: Bindings) -> tuple[Value, ...]:
    return tuple([substitute(value, bindings) for value in values])


def is_declared(value: Value) -> bool:
    """Whether a value is an instance of a type that the repository declares."""
    return isinstance(value, Instance) and not value.type.file.is_standard
