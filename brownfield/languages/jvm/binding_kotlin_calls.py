"""The fourth part of the JVM's binder: Kotlin's calls and lambdas, and the values of its expressions."""

from functools import cached_property
from itertools import takewhile

from msgspec.structs import replace

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    LIBRARY,
    NOTHING,
    UNKNOWN,
    Class,
    Function,
    Instance,
    Intersection,
    Row,
    TypeVariable,
    Value,
    is_foreign,
    options_of,
)
from brownfield.languages.jvm.binding_java import JavaBinder
from brownfield.languages.jvm.binding_kotlin import KotlinMemberBinder, is_extension, is_kotlin
from brownfield.languages.jvm.binding_names import is_java
from brownfield.languages.jvm.outline_shared import TRAILING
from brownfield.languages.outlines.expressions import NONE, Call, Member, Operation, Use
from brownfield.languages.outlines.records import Parameter

# Unused parameters count against an overload, but all together less than one argument of a closer type.
_MOST_SPARE = 16


class KotlinBinder(KotlinMemberBinder):
    """Adds named arguments, defaults, trailing lambdas and smart casts. Scala shares much of it."""

    def as_function(self, file: OutlinedFile, value: Value) -> Function | None:
        instance = self.concrete(value)
        if isinstance(instance, Instance) and not is_java(file):
            for ancestor in self.ancestors(instance):
                if isinstance(ancestor, Function):
                    return ancestor
                members = tuple(self.members_of(ancestor, "invoke" if is_kotlin(file) else "apply"))
                if members and isinstance(ancestor, Instance):
                    return Function(members, self.bindings_of(ancestor))
        return super().as_function(file, value)

    def _relabelled(self, definition: Definition, call: Call) -> Call:
        """Gives a trailing lambda to the last parameter, and drops the labels of arguments that go by position."""
        if not call.labels:
            return call
        parameters = definition.symbol.parameters
        last = parameters[-1].name if parameters and parameters[-1].passing in ("either", "keyword") else ""
        unlabelled = {each.name for each in parameters if each.passing in ("rest", "positional")}
        in_order = takewhile(lambda pair: pair[0] in ("", pair[1].name), zip(call.labels, parameters, strict=False))
        unlabelled |= {label for label, parameter in in_order if parameter.passing == "either"}
        is_standard = definition.file.is_standard
        labels = (
            last if each == TRAILING else "" if each in unlabelled or is_standard else each for each in call.labels
        )
        return replace(call, labels=tuple(labels))

    def accepts(self, definition: Definition, call: Call, *, takes_receiver: bool = False) -> bool:
        """An override has the defaults of what it overrides, which may be out of sight."""
        if super().accepts(definition, self._relabelled(definition, call), takes_receiver=takes_receiver):
            return True
        if is_java(definition.file) or "override" not in definition.symbol.traits:
            return False
        if overridden := self.overridden(definition):
            return self.accepts(overridden[-1], call)
        return len(call.arguments) < len(definition.symbol.parameters)

    def fit(self, file: OutlinedFile, call: Call, overload: Definition, function: Function) -> tuple[bool, bool, int]:
        """Of overloads that fit alike, the one that needs the fewest defaults and no `vararg` wins."""
        is_counted, is_typed, closeness = super().fit(file, call, overload, function)
        parameters = overload.symbol.parameters
        spare = abs(len(parameters) - len(call.arguments)) + any(each.passing == "rest" for each in parameters)
        return is_counted, is_typed, closeness * _MOST_SPARE - min(spare, _MOST_SPARE - 1) * (not call.has_spread)

    def pairs(self, call: Call, overload: Definition, function: Function) -> list[tuple[Parameter, int]]:
        return super().pairs(self._relabelled(overload, call), overload, function)

    def refuses(self, file: OutlinedFile, position: int, use: Use) -> bool:
        """Java passes the receiver of an extension, and the continuation of a suspending function, as arguments."""
        definitions = self.bind(file, position).definitions
        if is_java(file) and any(is_extension(each) or "async" in each.symbol.traits for each in definitions):
            return False
        if len({each.symbol.kind == "type" for each in definitions if each.symbol.kind != "constructor"}) > 1:
            return False
        in_kotlin = [each.file.path for each in definitions if is_kotlin(each.file)] if is_java(file) else []
        if self.sources.mentioning("JvmName", in_kotlin):
            return False
        if self.sources.mentioning("JvmOverloads", in_kotlin) and self._fits_without_defaults(file, position, use):
            return False
        if not is_java(file) and definitions and definitions[0].symbol.kind == "type":
            companion = self.companion_of(definitions[0])
            if companion and self.as_function(file, Instance(companion)):
                return False
            if use.role != "type" and sum(len(each.definitions) for each in self.in_scope(file, use)) > 1:
                return False  # a function may share the name of a type
        return super().refuses(file, position, use)

    def _fits_without_defaults(self, file: OutlinedFile, position: int, use: Use) -> bool:
        """`@JvmOverloads` lets Java leave out the parameters that have a default, wherever they stand."""
        call, called = file.call_of(use), self.called(file, position)
        lists = [each.symbol.parameters for each in called.overloads] if called else []
        return call is not None and any(
            sum(not each.has_default for each in parameters) <= len(call.arguments) <= len(parameters)
            for parameters in lists
        )

    def evaluate(self, file: OutlinedFile, position: int) -> Value:
        call = file.expressions[position]
        if type(call) is Call and is_java(file) and call.callee != NONE:
            callee = file.expressions[call.callee]
            definitions = self.meaning(file, call.callee).definitions if type(callee) is Member else ()
            if definitions and definitions[0].symbol.kind == "field":  # the getter of a Kotlin property
                return self.value_of(file, call.callee)
        return super().evaluate(file, position)

    def expected_argument(self, file: OutlinedFile, call: Call, position: int) -> Value:
        """A library that is given nothing of ours passes nothing of ours to a lambda."""
        callee = self.value_of(file, call.callee)
        if callee == LIBRARY and not call.type_arguments and len(call.arguments) == 1 and is_kotlin(file):
            return LIBRARY
        return super().expected_argument(file, call, position)

    def parameter_value(self, definition: Definition, position: int) -> Value:
        """A function of one parameter takes a key and its value as a map's entry, or in Scala as a tuple."""
        if self.value_of(definition.file, definition.symbol.expected) == LIBRARY:
            return LIBRARY
        expected = None if is_java(definition.file) else self.expected_function(definition)
        count = len(expected.overloads[0].symbol.parameters) if expected else 0
        if count > 1 and len(definition.symbol.parameters) < 2:
            items = [JavaBinder.parameter_value(self, definition, at) for at in range(count)]
            return self.standard_type("Entry", *items) if is_kotlin(definition.file) else Row(tuple(items))
        return super().parameter_value(definition, position)

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        match operation.name:
            case "it":
                # A lambda that takes no argument sees the `it` of the one around it.
                function, outer = (
                    self.value_of(file, each) if each != NONE else UNKNOWN for each in operation.arguments
                )
                expected = self.expected_function(function.overloads[0]) if isinstance(function, Function) else None
                return outer if expected and not expected.overloads[0].symbol.parameters else subject
            case "cast":
                written = self.written_type(file, operation.arguments[0])
                is_bare = isinstance(written, Instance) and all(each is UNKNOWN for each in written.arguments)
                return (
                    self.narrowed(file, subject, written.type) if isinstance(written, Instance) and is_bare else written
                )
            case "class":
                return self.standard_type("Class", subject.instance if isinstance(subject, Class) else subject)
            case "choice":
                return self._common_type([each for each in options_of(subject) if each is not NOTHING])
            case "iterate" if isinstance(self.as_ancestor(subject, self._map), Instance) and is_kotlin(file):
                return self.operate(file, operation, super().operate(file, Operation("entrySet", NONE), subject))
        return super().operate(file, operation, subject)

    @cached_property
    def _map(self) -> Definition:
        return self.standard_library.declared_in(NONE)["Map"][0]

    def narrowed(self, file: OutlinedFile, subject: Value, subtype: Definition) -> Value:
        """A value seen as one of its subtypes, with the type arguments that its own type shows."""
        matched = self.concrete(subject.parts[0] if isinstance(subject, Intersection) else subject)
        inferred: dict[TypeVariable | str, Value] = {}
        if isinstance(matched, Instance) and (seen := self.as_ancestor(self.own_instance(subtype), matched.type)):
            self.match_types(file, seen, matched, inferred)
        return Instance(subtype, tuple(inferred.get(each, UNKNOWN) for each in self.type_parameters(subtype)))

    def _common_type(self, options: list[Value]) -> Value:
        """The nearest type that the branches of a choice share. One that is unknown is taken to be like the others."""
        known = [each for each in options if each is not UNKNOWN]
        if len(known) <= 1 or all(map(is_foreign, known)):
            return known[0] if known else UNKNOWN if options else NOTHING
        first = self.concrete(known[0])
        for ancestor in self.ancestors(first) if isinstance(first, Instance) else ():
            if isinstance(ancestor, Instance) and all(self.as_ancestor(each, ancestor.type) for each in known):
                return ancestor
        return UNKNOWN
