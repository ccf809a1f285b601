"""The second part of binding C#: arguments, overloads, delegates, and what operations give."""

from abc import ABC

from msgspec.structs import replace

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    LIBRARY,
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Intersection,
    Library,
    Meaning,
    Row,
    TypeVariable,
    Union,
    Value,
    is_foreign,
    substitute,
)
from brownfield.languages.csharp import outline_marks as marks
from brownfield.languages.csharp.binding_types import CSharpTypeBinder, is_interface, is_value_type
from brownfield.languages.outlines.expressions import NONE, Call, Member, Name, Operation
from brownfield.languages.outlines.records import Parameter

# Among a meaning's bindings: it is an extension method that was reached through its receiver.
THROUGH_RECEIVER = "receiver"

_NUMBERS = frozenset({"int", "long", "short", "byte", "uint", "ulong", "ushort", "sbyte", "float", "double", "decimal"})
PRIMITIVES = _NUMBERS | {"bool", "char", "void"}
# Libraries' generic methods that give a value of their one type argument, or a task or list of such values.
_MAKERS = {
    **dict.fromkeys(
        """GetService GetRequiredService GetKeyedService GetRequiredKeyedService Resolve CreateInstance Create Freeze Of
        For Get GetValue Parse Deserialize DeserializeObject ToObject Map As IsType IsAssignableFrom Throws ThrowsAny
        GetCustomAttribute GetComponent AddComponent IsAny Any ShouldBeOfType""".split(),  # noqa: SIM905
        "",
    ),
    **dict.fromkeys(("DeserializeAsync", "ReadFromJsonAsync", "GetFromJsonAsync", "ThrowsAsync"), "Task"),
    **dict.fromkeys(("GetServices", "GetCustomAttributes", "OfType", "Cast", "GetValues", "Empty"), "Array"),
    "Set": "DbSet",
}


class CSharpCallBinder(CSharpTypeBinder, ABC):
    """Matches calls with C#'s methods, constructors and delegates."""

    INHERITS_OVERLOADS = True
    INHERITS_CONSTRUCTORS = False
    INFERS_RESULTS = False

    # Arguments

    def accepts(self, definition: Definition, call: Call, *, takes_receiver: bool = False) -> bool:
        symbol, owner = definition.symbol, definition.owner
        if call.has_spread or "wrapped" in symbol.traits:
            return True
        if symbol.kind == "constructor" and owner and not call.arguments and "struct" in owner.symbol.modifiers:
            return True
        parameters = _parameters(definition, takes_receiver)
        taken = _match(parameters, call)
        return None not in taken and all(
            each.has_default or each.passing == "rest" or each in taken for each in parameters
        )

    def pairs(self, call: Call, overload: Definition, function: Function) -> list[tuple[Parameter, int]]:
        taken = _match(_parameters(overload, function.takes_receiver), call)
        return [(parameter, argument) for parameter, argument in zip(taken, call.arguments, strict=True) if parameter]

    def fit(self, file: OutlinedFile, call: Call, overload: Definition, function: Function) -> tuple[bool, bool, int]:
        if call.type_arguments and len(call.type_arguments) != len(overload.symbol.type_parameters):
            return False, False, 0
        is_counted, is_typed, score = super().fit(file, call, overload, function)
        parameters = overload.symbol.parameters
        has_rest = bool(parameters) and parameters[-1].passing == "rest"
        # `params` also takes a whole collection, and loses to an overload that fits as well without it.
        may_be_collection = has_rest and is_counted and len(call.arguments) - function.takes_receiver <= len(parameters)
        return is_counted, is_typed or may_be_collection, 2 * score - has_rest

    def closeness(self, wanted: Value, given: Value) -> int:
        wanted = self.not_null(wanted)
        if isinstance(given, Function):
            return self._closeness_of_function(wanted, given)
        given = self.not_null(self.concrete(given))
        match wanted, given:
            case TypeVariable(), _:
                return 1
            case Library(name), Library(other) if name and other and name != other:
                is_mixed = (name in PRIMITIVES) != (other in PRIMITIVES) or "bool" in (name, other)
                return -1 if is_mixed and not is_interface(wanted) and name in PRIMITIVES else 0
            case Library(name), Instance() if name:
                if any(isinstance(each, Library) and each.name == name for each in self.ancestors(given)):
                    return 1
                return -1 if name in PRIMITIVES or self._is_wholly_seen(given) else 0
            case Instance(), Library(name) if not wanted.type.file.is_standard:
                return -1
            case Instance(), Library(name) if name in PRIMITIVES:
                return 0 if wanted.type.symbol.name == self.ROOT_TYPE else -1
            case Instance(), Instance() if is_interface(wanted) and not self.as_ancestor(given, wanted.type):
                return -1 if not wanted.type.file.is_standard or self._is_wholly_seen(given) else 0
        return super().closeness(wanted, given)

    def _is_wholly_seen(self, value: Instance) -> bool:
        return all(isinstance(each, Instance) and not each.type.file.is_standard for each in self.ancestors(value))

    def _closeness_of_function(self, wanted: Value, given: Function) -> int:
        if not isinstance(wanted, Instance):
            return -1 if isinstance(wanted, Library) and wanted.name in PRIMITIVES else 0
        if "delegate" not in wanted.type.symbol.modifiers:
            return 0 if wanted.type.symbol.name in (self.ROOT_TYPE, "Delegate") else -1
        counts = {len(each.symbol.parameters) for each in given.overloads}
        if len(wanted.type.symbol.parameters) not in counts:
            return -1
        result = self.plain_result(Function((wanted.type,), self.bindings_of(wanted)))
        gives_task = isinstance(result, Instance) and result.type.symbol.name in ("Task", "ValueTask")
        return 1 + (gives_task == ("async" in given.overloads[0].symbol.traits))

    # Callees and results

    def value_of_meaning(self, meaning: Meaning) -> Value:
        value = super().value_of_meaning(meaning)
        if type(value) is not Function or meaning.value is not None or THROUGH_RECEIVER in meaning.bindings:
            return value
        is_extension = any(marks.EXTENSION in each.symbol.modifiers for each in value.overloads)
        return replace(value, takes_receiver=True) if is_extension else value

    def as_function(self, file: OutlinedFile, value: Value) -> Function | None:
        concrete = self.concrete(value)
        if isinstance(concrete, Instance) and "delegate" in concrete.type.symbol.modifiers:
            return Function((concrete.type,), self.bindings_of(concrete))
        return super().as_function(file, value)

    def constructor(self, instance: Value) -> Function | None:
        found = super().constructor(instance)
        overloads = tuple(each for each in found.overloads if "static" not in each.symbol.traits) if found else ()
        return replace(found, overloads=overloads) if found and overloads else None

    def result_of(self, function: Definition) -> Value:
        result, symbol = super().result_of(function), function.symbol
        is_implied_task = "async" in symbol.traits and symbol.type == NONE
        return self.standard_type("Task", result) if is_implied_task else result

    def expected_result(self, definition: Definition) -> Value:
        result = super().expected_result(definition)
        return self._awaited(result) if "async" in definition.symbol.traits else result

    def expected_argument(self, file: OutlinedFile, call: Call, position: int) -> Value:
        callee = self.value_of(file, call.callee)
        if isinstance(callee, Library) and callee.name in ("", "Is") and len(call.type_arguments) == 1:
            called, made = file.expressions[call.callee], self.written_type(file, call.type_arguments[0])
            if isinstance(called, Member) and called.name in ("Is", "Configure", "PostConfigure"):
                return self.standard_type("Action", made)
        if isinstance(callee, Library) and self._is_foreign_call(file, call, callee, position):
            return LIBRARY
        return self.not_null(super().expected_argument(file, call, position))

    def _is_foreign_call(self, file: OutlinedFile, call: Call, callee: Library, position: int) -> bool:
        """Whether a library's method is given none of the repository's values, and so can pass none to a lambda."""
        before = Call(NONE, call.arguments[:position], type_arguments=call.type_arguments)
        return self.library_result(file, before, callee) is LIBRARY

    def parameter_value(self, definition: Definition, position: int) -> Value:
        expected = self.value_of(definition.file, definition.symbol.expected)
        return LIBRARY if expected is LIBRARY else super().parameter_value(definition, position)

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        if len(call.type_arguments) == 1 and (callee is UNKNOWN or isinstance(callee, Library)):
            called = file.expressions[call.callee] if call.callee != NONE else None
            name = called.name if isinstance(called, Name | Member) else ""
            if name in _MAKERS and self.meaning(file, call.callee).status == "library":
                made, holder = self.written_type(file, call.type_arguments[0]), _MAKERS[name]
                return self.standard_type(holder, made) if holder else made
        return super().call_result(file, call, callee)

    # Operations

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        if isinstance(subject, Union):
            return super().operate(file, operation, subject)
        match operation.name:
            case marks.NOT_NULL:
                return self.not_null(subject)
            case marks.AWAIT:
                return self._awaited(subject)
            case marks.ITERATE:
                return self._element(file, subject)
            case marks.NULLABLE:
                return UNKNOWN
        operator, right = operation.arguments
        if isinstance(method := self.value_of(file, operator), Function):
            return self.call_result(file, Call(NONE, (operation.subject, right)), method)
        if isinstance(subject, Instance):  # strings, enums and delegates keep their type
            return subject
        if not is_foreign(subject) or not is_foreign(other := self.value_of(file, right)):
            return UNKNOWN
        return other if isinstance(other, Instance) or other == subject else LIBRARY

    def not_null(self, value: Value) -> Value:
        """The struct in a nullable one. Any other value is as it was."""
        is_nullable = type(value) is Instance and value.type.symbol.name == "Nullable" and value.type.file.is_standard
        return value.arguments[0] if is_nullable and isinstance(value, Instance) and value.arguments else value

    def _awaited(self, task: Value) -> Value:
        if arguments := self.standard_arguments(task, "Task"):
            return arguments[0]
        return LIBRARY if is_foreign(task) else UNKNOWN

    def _element(self, file: OutlinedFile, collection: Value) -> Value:
        if arguments := self.standard_arguments(collection, "IEnumerable"):
            return arguments[0]
        if isinstance(collection, Instance):
            method = self.value_of_meaning(self.member_named(file, collection, "GetEnumerator"))
            enumerator = self.call_result(file, Call(NONE), method)
            return self.value_of_meaning(self.member_named(file, enumerator, "Current"))
        return LIBRARY if is_foreign(collection) else UNKNOWN

    def item(self, file: OutlinedFile, subject: Value, position: int) -> Value:
        """What `Deconstruct` or a record's heading has at a position, or a tuple's item."""
        subject = self.not_null(self.concrete(subject))
        if isinstance(subject, Row | Union) or subject is NOTHING:
            return super().item(file, subject, position)
        if not isinstance(subject, Instance):
            return LIBRARY if is_foreign(subject) else UNKNOWN
        members, bindings = list(self.members_of(subject)), self.bindings_of(subject)
        if not subject.type.symbol.name:
            return substitute(self.field_value((members[position],)), bindings) if members[position:] else UNKNOWN
        ways = [each for each in members if each.symbol.name == "Deconstruct" or marks.PRIMARY in each.symbol.modifiers]
        if len(ways) != 1 or position >= len(parameters := ways[0].symbol.parameters):
            return UNKNOWN
        return substitute(self.written_type(ways[0].file, parameters[position].type), bindings)

    def is_invocable(self, member: Definition) -> bool:
        """Whether a field or property may hold a delegate."""
        held = self.written_type(member.file, member.symbol.type)
        if isinstance(held, Instance):
            return "delegate" in held.type.symbol.modifiers
        return not (isinstance(held, Library) and held.name in PRIMITIVES) and not isinstance(held, Intersection | Row)

    def lifted_member(self, name: str, receiver: Value) -> Meaning | None:
        """A member of `Nullable` on a struct, which `?.` may have made nullable."""
        if is_value_type(receiver) and name in ("Value", "HasValue", "GetValueOrDefault"):
            return Meaning("library", value=receiver if name == "Value" else UNKNOWN)
        return None


def _parameters(definition: Definition, takes_receiver: bool) -> tuple[Parameter, ...]:
    """An extension method that is called as a static one has its receiver as a first parameter."""
    symbol = definition.symbol
    if takes_receiver and marks.EXTENSION in symbol.modifiers and symbol.bases:
        return (Parameter(THROUGH_RECEIVER, symbol.bases[0]), *symbol.parameters)
    return symbol.parameters


def _match(parameters: tuple[Parameter, ...], call: Call) -> list[Parameter | None]:
    """The parameter that takes each argument. One without a name goes by its position, even after a named one."""
    rest = parameters[-1] if parameters and parameters[-1].passing == "rest" else None
    taken: list[Parameter | None] = [*parameters[: len(call.arguments)]]
    taken += [rest] * (len(call.arguments) - len(taken))
    for at, label in enumerate(call.labels):
        if label:
            is_receiver = parameters and parameters[0].name == THROUGH_RECEIVER  # its own name is not kept
            taken[at] = next(
                (each for each in parameters if each.name == label), parameters[0] if is_receiver else None
            )
    return taken
