"""The second part of binding Swift: argument labels, closures, and what operations give."""

from abc import ABC

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    LIBRARY,
    NOTHING,
    UNKNOWN,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Row,
    SelfType,
    TypeVariable,
    Union,
    Value,
    is_declared,
    is_foreign,
    substitute,
)
from brownfield.languages.outlines import expressions as code
from brownfield.languages.outlines.expressions import NONE, Call, Member, Operation
from brownfield.languages.outlines.records import CALLABLE_KINDS, Parameter
from brownfield.languages.swift import outline_marks as marks
from brownfield.languages.swift.binding_types import SwiftTypeBinder, name_of
from brownfield.memoising import memoised

# A method of SwiftUI's views, all of which give another view.
VIEW_MODIFIER = Library("<view modifier>")
_LITERAL_PROTOCOL = "ExpressibleBy"


class SwiftCallBinder(SwiftTypeBinder, ABC):
    """Matches calls with Swift's functions, initialisers and closures."""

    INHERITS_OVERLOADS = True
    INFERS_RESULTS = False
    CALL_MEMBER = "callAsFunction"

    # Arguments

    def accepts(self, definition: Definition, call: Call, *, takes_receiver: bool = False) -> bool:
        return self._match(definition, call) is not None or (call.has_spread and not definition.file.is_standard)

    def pairs(self, call: Call, overload: Definition, function: Function) -> list[tuple[Parameter, int]]:
        return list(zip(self._match(overload, call) or (), call.arguments, strict=False))

    def _match(self, function: Definition, call: Call) -> list[Parameter] | None:
        """The parameter that takes each argument, in order. None if the labels do not fit."""
        return self._match_labels(function, call.labels or ("",) * len(call.arguments))

    @memoised
    def _match_labels(self, function: Definition, labels: tuple[str, ...]) -> list[Parameter] | None:
        parameters = function.symbol.parameters
        taken: list[Parameter] = []
        at = 0
        for number, label in enumerate(labels):
            if not label and taken and taken[-1].passing == "rest":
                taken.append(taken[-1])
                continue
            if label == marks.TRAILING:
                at = self._trailing_position(function, at, labels[number + 1 :])
            while at < len(parameters) and label not in (marks.TRAILING, parameters[at].name):
                is_unlabelled_closure = label == "_" and not parameters[at].name
                if is_unlabelled_closure or not _is_optional(parameters[at]):
                    break
                at += 1
            if at >= len(parameters) or label not in (
                marks.TRAILING,
                parameters[at].name or "",
                parameters[at].name or "_",
            ):
                return None
            taken.append(parameters[at])
            at += 1
        return taken if all(map(_is_optional, parameters[at:])) else None

    def _trailing_position(self, function: Definition, start: int, later: tuple[str, ...]) -> int:
        """A trailing closure goes to the parameter that needs one, or else to the first that can take one."""
        rest = list(enumerate(function.symbol.parameters))[start:]
        for at, parameter in rest:
            if not _is_optional(parameter) and parameter.name not in later:
                return at
        for at, parameter in rest:
            wanted = self.unwrapped(self.written_type(function.file, parameter.type))
            if isinstance(wanted, Function) or wanted is UNKNOWN:
                return at
        return rest[-1][0] if rest else start

    def fit(self, file: OutlinedFile, call: Call, overload: Definition, function: Function) -> tuple[bool, bool, int]:
        if overload.symbol.kind not in CALLABLE_KINDS or "property" in overload.symbol.traits:
            is_labelled = any(label not in ("", marks.TRAILING) for label in call.labels)
            held = self.unwrapped(self.written_type(overload.file, overload.symbol.type))
            return isinstance(held, Instance) or not is_labelled, not isinstance(held, Instance), 0
        if not self.accepts(overload, call):
            return False, False, 0
        scores = []
        for parameter, argument in self.pairs(call, overload, function):
            wanted = substitute(self.written_type(overload.file, parameter.type), function.bindings)
            scores.append(self._argument_closeness(file, wanted, argument))
        unused = len(overload.symbol.parameters) - len(scores)
        return True, min(scores, default=0) >= 0, 4 * sum(scores) - (unused > 0)

    def _argument_closeness(self, file: OutlinedFile, wanted: Value, argument: int) -> int:
        """An argument such as `.red` takes its type from the overload, so its value cannot help to choose that."""
        first, member = argument, None
        while first != NONE:
            match expression := file.expressions[first]:
                case code.Expected():
                    if member is None:
                        return -1 if isinstance(wanted, Function) else 0
                    return self._implicit_closeness(file, wanted, member)
                case Member():
                    first, member = expression.receiver, expression
                case Call(first) | code.TypeOf(first) | Operation(_, first) | code.Either((first, *_)):
                    pass
                case _:
                    break
        return self.closeness(wanted, self.value_of(file, argument))

    def _implicit_closeness(self, file: OutlinedFile, wanted: Value, member: Member) -> int:
        found, call = self.member(file, Member(member.name, 0, NONE, NONE), Class(wanted)), file.call_of(member)
        if found.status != "bound":
            return -1 if found.status == "absent" else 0
        symbols = [each.symbol for each in found.definitions]
        needs_call = all(each.kind in CALLABLE_KINDS and "property" not in each.traits for each in symbols)
        return -1 if needs_call and call is None else 2 if needs_call or call is None else 1

    def closeness(self, wanted: Value, given: Value) -> int:
        is_lifted = name_of(wanted) == "Optional" and name_of(given) != "Optional"
        if given is NOTHING:
            return 2 if is_lifted else 0
        closeness = self._closeness(self.unwrapped(wanted), self.unwrapped(self.concrete(given)))
        return closeness - (is_lifted and closeness > 1)

    def _closeness(self, wanted: Value, given: Value) -> int:
        match wanted, given:
            case TypeVariable() | SelfType(), _:
                bound = self.concrete(wanted)
                return 0 if bound is UNKNOWN else min(self.closeness(bound, given), 1)
            case Intersection(), _:
                return min(self.closeness(part, given) for part in wanted.parts)
            case Function((expected, *_)), Function((closure, *_)):
                counts = len(expected.symbol.parameters), len(closure.symbol.parameters)
                return 2 if counts[0] == counts[1] else 0 if counts[0] == 1 < counts[1] else -1
            case (Function(), Instance() | Row()) | (Instance(), Function()):
                return -1
            case Instance(), Instance() | Library() | Intersection() if seen := self.as_ancestor(given, wanted.type):
                inner = [self.closeness(*pair) for pair in zip(wanted.arguments, seen.arguments, strict=False)]
                return (
                    -1
                    if min(inner, default=0) < 0
                    else 2 + (name_of(given) == wanted.type.symbol.name) + max(inner, default=0)
                )
            case Instance(), Instance() if not is_declared(given):  # it may be a literal
                takes_literals = any(name_of(each).startswith(_LITERAL_PROTOCOL) for each in self.ancestors(wanted))
                is_number = {name_of(wanted), name_of(given)} <= {"Int", "Double"}
                is_protocol = "interface" in wanted.type.symbol.traits and not is_declared(wanted)
                return 0 if takes_literals or is_number or is_protocol or name_of(wanted) == "Set" else -1
            case Instance(), Instance():
                is_seen = all(isinstance(each, Instance) for each in self.ancestors(given))
                return -1 if is_declared(wanted) or is_seen or "interface" not in wanted.type.symbol.traits else 0
            case Instance(), Library() if is_declared(wanted) and "interface" not in wanted.type.symbol.traits:
                return -1
            case Library(name), Instance() if name and name != "Any":
                return 2 if name in map(name_of, self.ancestors(given)) else 0
            case Library(name), Library(other):
                return 3 if name and name == other else 0
            case Class(), Class():
                return self.closeness(wanted.instance, given.instance)
        return 0

    def match_types(
        self, file: OutlinedFile, wanted: Value, given: Value, inferred: dict[TypeVariable | str, Value], depth: int = 0
    ) -> None:
        if self.unwrapped(wanted) is not wanted:
            wanted, given = self.unwrapped(wanted), self.unwrapped(given)
        super().match_types(file, wanted, given, inferred, depth)

    # Callees and results

    def as_function(self, file: OutlinedFile, value: Value) -> Function | None:
        return super().as_function(file, self.unwrapped(self.concrete(value)))

    def result_of(self, function: Definition) -> Value:
        owner = function.owner
        if function.symbol.kind == "constructor" and owner:
            return SelfType(self.own_instance(owner))
        return super().result_of(function)

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        if callee == VIEW_MODIFIER:
            return self.standard_type("View")
        if isinstance(callee, Library) and callee.name:  # a library's type, which makes one of its own
            is_plain = all(self._is_plain(file, each) for each in call.arguments)
            return callee if is_plain or callee.arguments else Library(callee.name, (UNKNOWN,))
        result = super().call_result(file, call, callee)
        return (
            self.concrete(result)
            if type(result) is SelfType and isinstance(callee, Function) and not callee.bindings
            else result
        )

    def _is_plain(self, file: OutlinedFile, argument: int) -> bool:
        return is_foreign(self.value_of(file, argument))

    def parameter_value(self, definition: Definition, position: int) -> Value:
        """`{ key, value in }` takes apart a parameter that is a tuple."""
        expected = self.expected_function(definition)
        if expected and len(expected.overloads[0].symbol.parameters) == 1 < len(definition.symbol.parameters):
            return self.item(definition.file, super().parameter_value(definition, 0), position)
        return super().parameter_value(definition, position)

    # Operations

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        if isinstance(subject, Union):
            return super().operate(file, operation, subject)
        if operation.name == marks.UNWRAP:
            concrete = self.concrete(subject)
            return self.unwrapped(concrete) if name_of(concrete) == "Optional" else subject
        if operation.name in (marks.ITERATE, marks.ELEMENT):
            return self._element(self.unwrapped(subject), is_literal=operation.name == marks.ELEMENT)
        operator, other = operation.arguments
        if isinstance(method := self.value_of(file, operator), Function):
            return self.call_result(file, Call(NONE, (operation.subject, other)), method)
        return (
            subject if operation.name in "+-*/%" and (isinstance(subject, Instance) or is_foreign(subject)) else UNKNOWN
        )

    def _element(self, collection: Value, *, is_literal: bool) -> Value:
        for made in self.members_of(self.concrete(collection), "init") if is_literal else ():
            if [each.name for each in made.symbol.parameters] == ["arrayLiteral"]:
                return self.written_type(made.file, made.symbol.parameters[0].type)
        sequence = self.standard_type("Sequence")
        seen = self.as_ancestor(collection, sequence.type) if isinstance(sequence, Instance) else None
        if seen:
            return seen.arguments[0] if seen.arguments else UNKNOWN
        if is_literal and "OptionSet" in map(name_of, self.lineage(collection)):
            return collection
        return LIBRARY if is_foreign(collection) else UNKNOWN

    def item(self, file: OutlinedFile, subject: Value, position: int) -> Value:
        """A tuple's item, or one of the values that an enum's case holds."""
        subject = self.unwrapped(subject)
        if isinstance(subject, Row | Union):
            return super().item(file, subject, position)
        if isinstance(subject, Function):
            case = subject.overloads[0]
            held = [self.written_type(case.file, each.type) for each in case.symbol.parameters]
            return substitute(held[position], subject.bindings) if position < len(held) else UNKNOWN
        if isinstance(subject, Instance) and not subject.type.symbol.name:
            items = list(self.members_of(subject))[position : position + 1]
            return substitute(self.field_value(tuple(items)), self.bindings_of(subject)) if items else UNKNOWN
        return LIBRARY if is_foreign(subject) else UNKNOWN


def _is_optional(parameter: Parameter) -> bool:
    return parameter.has_default or parameter.passing == "rest"
