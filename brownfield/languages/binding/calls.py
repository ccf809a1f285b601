"""The binder's third step: which overload a call means, and what it gives."""

from abc import abstractmethod
from typing import ClassVar

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.members import MemberBinder
from brownfield.languages.binding.values import (
    LIBRARY,
    NOTHING,
    UNKNOWN,
    Bindings,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Marker,
    Meaning,
    Row,
    SelfType,
    TypeVariable,
    Union,
    Value,
    is_foreign,
    options_of,
    parts_of,
    substitute,
    union,
)
from brownfield.languages.outlines.expressions import NONE, Call, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS, Parameter, accepts, match_arguments

_Inferred = dict[TypeVariable | str, Value]
# Types that refer to themselves through their arguments would otherwise be matched for ever.
_DEEPEST_MATCH = 5
_MOST_MEMBERS_MATCHED = 4


class CallBinder(MemberBinder):
    """Picks overloads, and infers type arguments and results."""

    # The member that is run when an instance is called.
    CALL_MEMBER: ClassVar[str] = ""
    # A type with no constructor of its own has its supertype's.
    INHERITS_CONSTRUCTORS: ClassVar[bool] = True
    # The word that calls the constructor of whatever type is expected, as in `Cart cart = new()`.
    UNTYPED_CONSTRUCTOR: ClassVar[str] = ""
    # Whether a function with no written result has the type of what it returns.
    INFERS_RESULTS: ClassVar[bool] = True
    # A value has an interface if it has the members, without saying so.
    STRUCTURAL_INTERFACES: ClassVar[bool] = False

    @abstractmethod
    def value_of_meaning(self, meaning: Meaning) -> Value: ...

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        """What calling a value gives."""
        match callee:
            case Union():
                return union(self.call_result(file, call, option) for option in callee.options)
            case Class():
                return self.construct(file, call, callee)
            case Library():
                return self.library_result(file, call, callee)
        function = self.as_function(file, callee)
        if function is None:
            return UNKNOWN
        chosen = self.choose(file, call, function)
        result = self.result_of(chosen)
        if any(type(part) in (TypeVariable, SelfType, Function) for part in parts_of(result)):
            return substitute(result, self.infer(file, call, chosen, function))
        return result

    def library_result(self, file: OutlinedFile, call: Call, callee: Library) -> Value:
        """What a library's function gives: one of its own values, unless it may be handing back one of ours."""
        given = [self.value_of(file, each) for each in call.arguments]
        given += [self.written_type(file, each) for each in call.type_arguments]
        return LIBRARY if is_foreign(callee) and all(map(is_foreign, given)) else UNKNOWN

    def construct(self, file: OutlinedFile, call: Call, callee: Class) -> Value:
        """The instance that calling a type makes, with the type arguments that the call shows."""
        instance = callee.instance
        if not isinstance(instance, Instance):
            return instance
        written = instance.arguments or tuple(self.written_type(file, each) for each in call.type_arguments)
        variables = self.type_parameters(instance.type)
        if not written and variables and (function := self.constructor(Instance(instance.type, variables))):
            inferred = self.infer(file, call, self.choose(file, call, function), function)
            written = tuple(UNKNOWN if inferred.get(each, each) == each else inferred[each] for each in variables)
        return self.instantiate(instance.type, written)

    def constructor(self, instance: Value) -> Function | None:
        """The constructors that make an instance. None where there is none, or an unseen supertype may have one."""
        instance = self.concrete(instance)
        for ancestor in self.ancestors(instance) if isinstance(instance, Instance) else ():
            if not isinstance(ancestor, Instance):
                break
            found = tuple(
                definition
                for part in self.parts(ancestor.type, "")
                for overloads in part.file.declared_in(part.position).values()
                for definition in overloads
                if definition.symbol.kind == "constructor"
            )
            if found:
                return Function(found, self.bindings_of(ancestor))
            if not self.INHERITS_CONSTRUCTORS:
                break
        return None

    def as_function(self, file: OutlinedFile, value: Value) -> Function | None:
        """The signatures with which a value can be called."""
        match value := self.concrete(value):
            case Function():
                return value
            case Class():
                return self.constructor(value.instance)
            case Union(options) | Intersection(options):
                return next(filter(None, (self.as_function(file, option) for option in options)), None)
            case Instance() if self.CALL_MEMBER:
                member = self.value_of_meaning(self.member_named(file, value, self.CALL_MEMBER))
                return member if isinstance(member, Function) else None
        return None

    def result_of(self, function: Definition) -> Value:
        """What a function returns, in terms of its own type parameters."""
        symbol = function.symbol
        if symbol.type != NONE:
            return self.written_type(function.file, symbol.type)
        return self.value_of(function.file, symbol.value) if self.INFERS_RESULTS or not symbol.name else UNKNOWN

    def accepts(self, definition: Definition, call: Call, *, takes_receiver: bool = False) -> bool:
        """Whether a call has the right number of arguments, with the right labels, for a function."""
        return accepts(definition.symbol.parameters, call, takes_receiver)

    def choose(self, file: OutlinedFile, call: Call, function: Function) -> Definition:
        """The overload that fits a call best; of equals, the first."""
        if len(function.overloads) == 1:
            return function.overloads[0]
        return max(function.overloads, key=lambda overload: self.fit(file, call, overload, function))

    def best_fit(self, file: OutlinedFile, use: Use, candidates: list[Meaning]) -> Meaning:
        """Of the members of one name in several supertypes, those that fit the call best; of equals, the nearest."""
        call = file.call_of(use)

        def best(candidate: Meaning) -> tuple[bool, bool, int]:
            function = Function(candidate.definitions, candidate.bindings)
            fits = [self.fit(file, call, each, function) for each in candidate.definitions] if call else []
            return max(fits, default=(False, False, 0))

        fits = [best(candidate) for candidate in candidates]
        winner = candidates[fits.index(max(fits))]
        # An override fits no worse than what it overrides, though their written types may differ.
        for nearer in candidates[: candidates.index(winner)]:
            chosen = self.choose(file, call, Function(winner.definitions, winner.bindings)) if call else None
            if any("override" in each.symbol.traits and chosen in self.overridden(each) for each in nearer.definitions):
                return nearer
        return winner

    def fit(self, file: OutlinedFile, call: Call, overload: Definition, function: Function) -> tuple[bool, bool, int]:
        """How well a call fits: whether it can be counted so, whether no type rules it out, and how close they are."""
        if overload.symbol.kind not in CALLABLE_KINDS:
            return True, True, 0
        if not self.accepts(overload, call, takes_receiver=function.takes_receiver):
            return False, False, 0
        scores = []
        for parameter, argument in self.pairs(call, overload, function):
            wanted = substitute(self.written_type(overload.file, parameter.type), function.bindings)
            scores.append(self.closeness(wanted, self.value_of(file, argument)))
        return True, min(scores, default=0) >= 0, sum(scores)

    def closeness(self, wanted: Value, given: Value) -> int:
        """2 for the very type, 1 for a subtype, 0 where it cannot be told, and -1 where it cannot be passed."""
        if isinstance(wanted, Union):
            return max(self.closeness(option, given) for option in wanted.options)
        given = self.concrete(given)
        match wanted, given:
            case Library(name), Library(other) if name and name == other:
                return 2
            case Instance(), Instance() if wanted.type is given.type:
                return 2
            case Instance(), Instance() if self.as_ancestor(given, wanted.type):
                return 1
            case Instance(), Instance() if "interface" not in wanted.type.symbol.traits:
                is_root = wanted.type.file.is_standard and wanted.type.symbol.name == self.ROOT_TYPE
                return 0 if is_root or UNKNOWN in self.ancestors(given) else -1
            case Function((first, *_)), Function((second, *_)):
                return 1 if len(first.symbol.parameters) == len(second.symbol.parameters) else 0
            case Function(), Instance() if given.type.file.is_standard:
                return -1
            case Class(), Class():
                return 1
            case Instance(), Class() if self.is_structural(wanted.type):
                members = wanted.type.file.declared_in(wanted.type.position)
                return (
                    1 if all(self.member_named(wanted.type.file, given, name).definitions for name in members) else -1
                )
        return 0

    def pairs(self, call: Call, overload: Definition, function: Function) -> list[tuple[Parameter, int]]:
        """Each argument of a call, with the parameter that takes it."""
        taken = match_arguments(overload.symbol.parameters, call, function.takes_receiver)
        arguments = call.arguments[function.takes_receiver :]
        return [(parameter, argument) for parameter, argument in zip(taken, arguments, strict=True) if parameter]

    def infer(
        self, file: OutlinedFile, call: Call, overload: Definition, function: Function, *, before: int | None = None
    ) -> Bindings:
        """What a function's type parameters stand for in a call.

        With `before`, the lambdas from that argument on are left out, as their own types depend on the answer.
        """
        inferred: _Inferred = {}
        if call.type_arguments:
            written = (self.written_type(file, each) for each in call.type_arguments)
            inferred.update(zip(self.type_parameters(overload), written, strict=False))
        later = () if before is None else call.arguments[before:]
        for parameter, argument in self.pairs(call, overload, function):
            wanted = substitute(self.written_type(overload.file, parameter.type), function.bindings)
            if any(type(part) in (TypeVariable, Function) for part in parts_of(wanted)):
                given = self.value_of(file, argument) if argument not in later[:1] else UNKNOWN
                if argument not in later or not isinstance(given, Function):
                    self.match_types(file, wanted, given, inferred)
        return {**inferred, **{key: value for key, value in function.bindings.items() if key != value}} | {
            key: inferred[value]
            for key, value in function.bindings.items()
            if type(value) is TypeVariable and value in inferred and overload.symbol.kind == "constructor"
        }

    def match_types(self, file: OutlinedFile, wanted: Value, given: Value, inferred: _Inferred, depth: int = 0) -> None:
        """Adds to `inferred` what the type parameters in `wanted` must be for `given` to have that type."""
        if isinstance(given, Marker) or depth > _DEEPEST_MATCH:
            return
        inner: list[tuple[Value, Value]] = []
        match wanted, given:
            case TypeVariable(), _:
                inferred.setdefault(wanted, given)
            case Union(), _:
                # A bare type parameter would match anything, so it is tried last.
                inner = [(each, given) for each in sorted(wanted.options, key=lambda each: type(each) is TypeVariable)]
            case _, Union():
                inner = [(wanted, option) for option in given.options]
            case Class(), Class():
                inner = [(wanted.instance, given.instance)]
            case Row(), Row():
                inner = list(zip(wanted.items, given.items, strict=False))
            case Library(name), Library(other) if name == other:
                inner = list(zip(wanted.arguments, given.arguments, strict=False))
            case Instance(), Row() if self.TUPLE_TYPE:
                inner = [(wanted, self.standard_type(self.TUPLE_TYPE, union(given.items)))]
            case Instance(), _ if seen := self.as_ancestor(given, wanted.type):
                inner = list(zip(wanted.arguments, seen.arguments, strict=False))
            case Instance(), Instance() | Class() if self.is_structural(wanted.type):
                inner = self.shared_members(file, wanted, given)
            case _, Class() if expected := self.as_function(file, wanted):
                inner = [(self.plain_result(expected), given.instance)]
            case _, Function() if expected := self.as_function(file, wanted):
                inner = [(self.plain_result(expected), self.plain_result(given))]
        for wanted_part, given_part in inner:
            self.match_types(file, wanted_part, given_part, inferred, depth + 1)

    def is_structural(self, definition: Definition) -> bool:
        """Whether any value with the right members has a type, as with Go's interfaces."""
        return self.STRUCTURAL_INTERFACES and ("interface" in definition.symbol.traits or not definition.symbol.name)

    def shared_members(self, file: OutlinedFile, wanted: Instance, given: Value) -> list[tuple[Value, Value]]:
        """The values of a structural type's first few members, each with the same member of another value."""
        names = list(wanted.type.file.declared_in(wanted.type.position))[:_MOST_MEMBERS_MATCHED]
        return [
            (self.value_of_meaning(self.member_named(file, wanted, name)), self.value_of_meaning(found))
            for name in (names if wanted.arguments else ())
            if (found := self.member_named(file, given, name)).definitions
        ]

    def plain_result(self, function: Function) -> Value:
        """What a function gives, whatever its arguments."""
        return substitute(self.result_of(function.overloads[0]), function.bindings)

    def expected_argument(self, file: OutlinedFile, call: Call, position: int) -> Value:
        """The type that a call expects of one of its arguments."""
        function = self.as_function(file, self.value_of(file, call.callee))
        if function is None:
            return UNKNOWN
        chosen = self.choose(file, call, function)
        for parameter, argument in self.pairs(call, chosen, function):
            if argument == call.arguments[position]:
                wanted = self.written_type(chosen.file, parameter.type)
                return substitute(wanted, self.infer(file, call, chosen, function, before=position))
        return UNKNOWN

    def expected_function(self, definition: Definition) -> Function | None:
        """The signature that a lambda, or a method in a literal, is expected to have."""
        file, owner = definition.file, definition.owner
        if definition.symbol.expected != NONE:
            return self.as_function(file, self.value_of(file, definition.symbol.expected))
        if owner and owner.symbol.expected != NONE and definition.is_member:
            member = self.member_named(file, self.value_of(file, owner.symbol.expected), definition.symbol.name)
            return self.as_function(file, self.value_of_meaning(member))
        return None

    def parameter_value(self, definition: Definition, position: int) -> Value:
        """The value of a parameter that has no written type."""
        function = self.expected_function(definition)
        if function is None:
            return UNKNOWN
        overload = function.overloads[0]
        parameters = overload.symbol.parameters
        if position >= len(parameters) and not (parameters and parameters[-1].passing == "rest"):
            return UNKNOWN
        written = self.written_type(overload.file, parameters[min(position, len(parameters) - 1)].type)
        value = substitute(written, function.bindings)
        return UNKNOWN if options_of(value) == (NOTHING,) else value
