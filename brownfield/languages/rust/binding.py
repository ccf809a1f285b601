"""Binds Rust: what calls, patterns and operators give. The `binding_*` modules hold the steps before these."""

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    LIBRARY,
    SELF,
    UNKNOWN,
    Bindings,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Meaning,
    Row,
    TypeVariable,
    Value,
    parts_of,
    substitute,
)
from brownfield.languages.outlines.expressions import (
    NONE,
    ArgumentOf,
    Call,
    Either,
    Expected,
    Member,
    Name,
    Operation,
    Use,
)
from brownfield.languages.rust import outline_terms as terms
from brownfield.languages.rust.binding_members import RustMemberBinder
from brownfield.languages.rust.binding_traits import is_plain, is_projection, is_trait, type_key
from brownfield.languages.rust.outline_terms import EQUALS, VARIANT

# By convention, these associated functions give a value of their type.
_MAKERS = frozenset({"new", "from", "default", "with_capacity"})
_Inferred = dict[TypeVariable | str, Value]


class LanguageBinder(RustMemberBinder):
    """Binds Rust as the compiler does, as far as types follow from what comes before."""

    PASSES_RECEIVER = True
    INFERS_RESULTS = False
    ROOT_TYPE = "Anything"

    # Values

    def evaluate(self, file: OutlinedFile, position: int) -> Value:
        expression = file.expressions[position]
        if type(expression) is Either:
            return self._best_known(file, expression.options)
        value = super().evaluate(file, position)
        is_read = isinstance(expression, Name | Member) and expression.role == "value" and expression.call == NONE
        return self._type_as_value(value) if is_read and type(value) is Class else value

    def _best_known(self, file: OutlinedFile, branches: tuple[int, ...]) -> Value:
        """All branches have one type, so it is that of the branch which shows most of it."""
        best: Value = UNKNOWN
        for branch in branches:
            value = self.value_of(file, branch)
            if UNKNOWN not in parts_of(value) and value != LIBRARY and not isinstance(value, Function):
                return value
            best = value if best is UNKNOWN or (best == LIBRARY and value is not UNKNOWN) else best
        return best

    def _type_as_value(self, named: Class) -> Value:
        """A unit struct is its own instance, and a tuple struct is a function. A library's constant is its own."""
        instance = self.apply_type(named, ())
        if isinstance(instance, Library):
            return LIBRARY
        return named if self.constructor(instance) else instance

    def value_of_meaning(self, meaning: Meaning) -> Value:
        first = meaning.definitions[0] if meaning.definitions and meaning.value is None else None
        if first and VARIANT in first.symbol.modifiers:
            if first.symbol.parameters:
                return Function(meaning.definitions, meaning.bindings)
            enum = self.result_of(first)
            return substitute(enum, {**dict.fromkeys(self.type_parameters(first), UNKNOWN), **meaning.bindings})
        value = super().value_of_meaning(meaning)
        return self.settled(value) if first and first.symbol.kind == "field" else value

    def library_name(self, name: str) -> Meaning:
        return Meaning("library", value=Class(Library(f"std::{name}")))

    # Types

    def read_type(self, file: OutlinedFile, position: int) -> Value:
        """A type parameter that is bounded by `Fn` is read as that signature."""
        expression = file.expressions[position]
        if isinstance(expression, Operation) and expression.name.startswith(EQUALS):
            return Library(expression.name, (self.written_type(file, expression.subject),))
        written = super().read_type(file, position)
        if isinstance(expression, Name) and isinstance(written, TypeVariable):
            bound = self.bound_of(written)
            options = bound.parts if isinstance(bound, Intersection) else (bound,)
            return next((each for each in options if isinstance(each, Function)), written)
        return written

    def type_parameters(self, definition: Definition) -> tuple[TypeVariable, ...]:
        """A variant has those of its enum, and a literal those of its struct."""
        owner = definition.owner if _makes_its_owner(definition) else None
        if owner is None and not definition.symbol.type_parameters:
            return ()
        file, positions = definition.file, (owner or definition).symbol.type_parameters
        return tuple([TypeVariable(file, position) for position in positions])

    # Calls

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        if isinstance(callee, Class):
            callee = Class(self.apply_type(callee, ()))
            if isinstance(callee.instance, Library):
                return self._library_function_result(file, call, callee.instance)
            function = self.constructor(callee.instance)
            if function is None or not self.type_parameters(function.overloads[0]):
                return callee.instance
            callee = function
        return self._collected(callee, self.settled(super().call_result(file, call, callee)))

    def variable_value(self, file: OutlinedFile, type: int, value: int) -> Value:
        """The `_` in `let carts: Vec<_>` is filled in from the value."""
        written = super().variable_value(file, type, value)
        if type == NONE or value == NONE or not isinstance(written, Instance) or UNKNOWN not in parts_of(written):
            return written
        given, source = self.value_of(file, value), file.expressions[value]
        if isinstance(given, Instance) and given.type is written.type:
            return _with_arguments(written, given.arguments)
        return self._collected(self.value_of(file, source.callee), written) if isinstance(source, Call) else written

    def _collected(self, callee: Value, result: Value) -> Value:
        """What `collect` gives, with its items in the place of each `_`. Any other call's result is left alone."""
        if not isinstance(callee, Function) or callee.overloads[0].symbol.name != "collect":
            return result
        if not callee.overloads[0].file.is_standard:
            return result
        return self._holding(result, self._behind_dereferences(callee.bindings.get(SELF, UNKNOWN), "Item"))

    def _holding(self, collection: Value, item: Value) -> Value:
        if not isinstance(collection, Instance) or not collection.type.file.is_standard or not collection.arguments:
            return collection
        if collection.type.symbol.name in ("Option", "Result"):
            inner = self._holding(collection.arguments[0], self._behind_dereferences(item, "Item"))
            return Instance(collection.type, (inner, *collection.arguments[1:]))
        if collection.type.symbol.name == "HashMap":
            return _with_arguments(collection, item.items) if isinstance(item, Row) else collection
        is_sequence = collection.type.symbol.name in ("Vec", "VecDeque", "HashSet")
        return _with_arguments(collection, (item,)) if is_sequence else collection

    def _library_function_result(self, file: OutlinedFile, call: Call, callee: Library) -> Value:
        holder, _, name = callee.name.rpartition("::")
        given = self.library_result(file, call, LIBRARY)
        if given is not UNKNOWN and name in _MAKERS and holder.rpartition(":")[2][:1].isupper():
            return Library(holder)
        return given

    def library_result(self, file: OutlinedFile, call: Call, callee: Library) -> Value:
        given = [self.value_of(file, each) for each in call.arguments]
        given = [self.plain_result(each) if isinstance(each, Function) else each for each in given]
        given += [self.written_type(file, each) for each in call.type_arguments]
        return LIBRARY if all(map(is_plain, [callee, *given])) else UNKNOWN

    def constructor(self, instance: Value) -> Function | None:
        """A struct is made from its fields."""
        if not isinstance(instance, Instance):
            return None
        literal = instance.type.file.declared_in(instance.type.position).get(terms.LITERAL)
        known = {key: value for key, value in self.bindings_of(instance).items() if value is not UNKNOWN}
        return Function(literal, known) if literal else None

    def constructors_called(self, file: OutlinedFile, position: int) -> tuple[Definition, ...]:
        return ()

    def called(self, file: OutlinedFile, position: int) -> Function | None:
        """A struct that has `cfg` twins can be made as any of them."""
        function, named = super().called(file, position), self.bind(file, position).definitions
        return None if function and len(named) > len(function.overloads) else function

    def result_of(self, function: Definition) -> Value:
        symbol = function.symbol
        if function.owner and _makes_its_owner(function):
            return self.own_instance(function.owner)
        result = super().result_of(function)
        return self._future(result) if "async" in symbol.traits else result

    def _future(self, output: Value) -> Value:
        return self.standard_type(terms.FUTURE, Library(f"{EQUALS}Output", (output,)))

    def as_function(self, file: OutlinedFile, value: Value) -> Function | None:
        if isinstance(value, Class):
            return self.constructor(self.apply_type(value, ()))
        found = (super(LanguageBinder, self).as_function(file, each) for each in self.dereferenced(value))
        return next(filter(None, found), None)

    def plain_result(self, function: Function) -> Value:
        """What is not known of a named function's own type parameters must not pass for a type."""
        unknown: _Inferred = dict.fromkeys(self._open_parameters(function.overloads[0]), UNKNOWN)
        return self.settled(substitute(self.result_of(function.overloads[0]), {**unknown, **function.bindings}))

    def _open_parameters(self, function: Definition) -> tuple[TypeVariable, ...]:
        """The type parameters that a call of a function settles: its own, and those of its `impl`."""
        owner = function.owner if function.symbol.kind == "method" else None
        return self.type_parameters(function) + (self.type_parameters(owner) if owner else ())

    def infer(
        self, file: OutlinedFile, call: Call, overload: Definition, function: Function, *, before: int | None = None
    ) -> Bindings:
        inferred = dict(super().infer(file, call, overload, function, before=before))
        variables = self._open_parameters(overload)
        inferred = {key: value for key, value in inferred.items() if key in variables or key in function.bindings}
        inferred.update({key: value for key, value in function.bindings.items() if key == value})
        self.infer_from_bounds(overload, inferred)
        return {**dict.fromkeys(variables, UNKNOWN), **inferred}

    def match_types(self, file: OutlinedFile, wanted: Value, given: Value, inferred: _Inferred, depth: int = 0) -> None:
        if depth > 5 or is_projection(wanted):
            return
        inner: list[tuple[Value, Value]] = []
        if isinstance(wanted, Intersection):
            inner = [(each, given) for each in wanted.parts]
        elif isinstance(wanted, Instance) and is_trait(wanted):
            for each in wanted.arguments:
                if isinstance(each, Library) and each.name.startswith(EQUALS):
                    inner.append((each.arguments[0], self.associated(given, each.name[1:]) or UNKNOWN))
            if same := next((each for each in self.bounds(given) if type_key(each) is wanted.type), None):
                inner += zip(wanted.arguments[: len(wanted.type.symbol.type_parameters)], same.arguments, strict=False)  # type: ignore[union-attr]
        elif isinstance(wanted, Instance):
            for each in self.dereferenced(given) if wanted.arguments else ():
                if isinstance(each, Instance) and each.type is wanted.type:
                    inner = list(zip(wanted.arguments, each.arguments, strict=False))
                    break
        elif isinstance(wanted, Function) and given == LIBRARY:
            inner = [(self.plain_result(wanted), LIBRARY)]
        else:
            super().match_types(file, wanted, given, inferred, depth)
        for wanted_part, given_part in inner:
            self.match_types(file, wanted_part, given_part, inferred, depth + 1)

    def closeness(self, wanted: Value, given: Value) -> int:
        keys = type_key(wanted), type_key(given)
        if None in keys or is_trait(wanted) or is_trait(given) or is_projection(wanted) or is_projection(given):
            return 0
        if keys[0] == keys[1]:
            return 2
        return -1 if all(isinstance(each, Definition) for each in keys) and not self._dereferences(given) else 0

    def parameter_value(self, definition: Definition, position: int) -> Value:
        value = self.settled(super().parameter_value(definition, position))
        return LIBRARY if value is UNKNOWN and self._is_given_only_library_values(definition) else value

    def _is_given_only_library_values(self, closure: Definition) -> bool:
        """Whether a closure is passed to a method that has nothing of the repository's to pass to it."""
        file = closure.file
        expected = file.expressions[closure.symbol.expected]
        place = file.expressions[expected.context] if isinstance(expected, Expected) and expected.context >= 0 else None
        call = file.expressions[place.call] if isinstance(place, ArgumentOf) else None
        if not isinstance(place, ArgumentOf) or not isinstance(call, Call) or call.type_arguments:
            return False
        earlier = (self.value_of(file, each) for each in call.arguments[: place.position])
        return self.value_of(file, call.callee) == LIBRARY and all(map(is_plain, earlier))

    def expected_result(self, definition: Definition) -> Value:
        return self.settled(super().expected_result(definition))

    # What the compiler rejects

    def refuses(self, file: OutlinedFile, position: int, use: Use) -> bool:
        """A call must fit a function, and a literal must give every field of its struct or variant."""
        call, meaning = file.call_of(use), self.bind(file, position)
        function = self.called(file, position) if call else None
        if call is None or function is None or any(each.file.is_standard for each in meaning.definitions):
            return False
        return self.refuses_call(function, call)

    def is_private_to_another(self, file: OutlinedFile, position: int) -> bool:
        """Free functions and types can be private too, which the outline says only of a file with no files below it."""
        meaning = self.bind(file, position)
        is_private = all("private" in each.symbol.traits and each.file is not file for each in meaning.definitions)
        return bool(meaning.definitions) and is_private and not meaning.alternatives

    def may_have_unseen_overloads(self, function: Function) -> bool:
        return False

    def shapes_constructor(self, member: Definition) -> bool:
        return member.symbol.kind == "field" and "static" not in member.symbol.traits

    def unimplemented(self, definition: Definition) -> list[Definition]:
        """Each `impl` must itself give all that its trait leaves open."""
        trait = self._implemented_trait(definition)
        if trait is None or {"open", "wrapped"} & {*definition.symbol.traits} or definition.file.outline.error_line:
            return []
        given = definition.file.declared_in(definition.position)
        return [
            declared[0]
            for name, declared in trait.file.declared_in(trait.position).items()
            if name not in given and all(map(_is_always_required, declared))
        ]

    def overrides_nothing(self, member: Definition) -> bool:
        trait = self._implemented_trait(member.owner) if member.owner else None
        if trait is None or "wrapped" in member.symbol.traits or terms.CONDITIONAL in member.symbol.modifiers:
            return False
        return "override" in member.symbol.traits and not self.overridden(member)

    def _implemented_trait(self, impl: Definition) -> Definition | None:
        """The trait of an `impl`, if it is the repository's, has no twin, and shows all of its members."""
        trait = self.trait_of(impl) if impl.symbol.kind == "extension" else None
        if not isinstance(trait, Instance) or trait.type.file.is_standard or self._is_conditional(trait.type):
            return None
        return None if "open" in trait.type.symbol.traits or trait.type.file.outline.error_line else trait.type

    def is_published(self, member: Definition) -> bool:
        owner = member.owner
        is_in_variant = owner is not None and VARIANT in owner.symbol.modifiers
        return is_in_variant or member.symbol.signature.startswith("pub ") or super().is_published(member)

    # Operators and patterns

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        match operation.name:
            case terms.UNPACK:
                return self._unpacked(file, operation)
            case terms.ARRAY | terms.VECTOR:
                return self.standard_type(operation.name, subject)
            case terms.FUTURE:
                return self._future(subject)
            case terms.TRY if isinstance(subject, Instance) and subject.type.file.is_standard and subject.arguments:
                return subject.arguments[0]
            case terms.AWAIT if isinstance(subject, Instance) and subject.type.symbol.name in ("Guard", "Result"):
                return subject  # the locks and channels of an async runtime are described as their plain twins
            case terms.AWAIT | terms.ARITHMETIC:
                return self._behind_dereferences(subject, "Output")
            case terms.ITERATE:
                return self._behind_dereferences(subject, "Item")
            case terms.INDEX:
                return self._indexed_by(file, operation, subject)
            case terms.DEREFERENCE:
                return self.associated(subject, "Target") or subject
        return self.unseen_part(subject)

    def _behind_dereferences(self, subject: Value, name: str) -> Value:
        """The first associated type of a name that a value, or what it dereferences to, has."""
        for each in self.dereferenced(subject):
            found = self.settled(Library(f"::{name}", (each,)))
            if self.associated(each, name) or is_projection(found):
                return found
        return self.unseen_part(subject)

    def _indexed_by(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        """A position gives an element, and a range a slice."""
        index = self.value_of(file, operation.arguments[0]) if operation.arguments else LIBRARY
        for each in self.dereferenced(subject):
            is_slice = type_key(each) is type_key(self.standard_type(terms.ARRAY))
            if is_slice and isinstance(index, Instance):
                return each if index.type.symbol.name.startswith("Range") else self.unseen_part(each)
        return self._behind_dereferences(subject, "Output")

    def _unpacked(self, file: OutlinedFile, operation: Operation) -> Value:
        """The struct or variant that a pattern or literal names, with the type arguments of the matched value."""
        matched = self.value_of(file, operation.arguments[0]) if operation.arguments else UNKNOWN
        named = self.value_of(file, operation.subject)
        if isinstance(named, Class):
            named = self.apply_type(named, ())
        shape = (
            named.overloads[0] if isinstance(named, Function) else named.type if isinstance(named, Instance) else None
        )
        if shape is None:
            return (
                self.unseen_part(matched) if operation.arguments else named if isinstance(named, Library) else UNKNOWN
            )
        whole = shape.owner if VARIANT in shape.symbol.modifiers else shape
        for each in self.dereferenced(matched):
            if isinstance(each, Instance) and each.type is whole:
                return Instance(shape, each.arguments)
        part = self.unseen_part(matched) if shape.file.is_standard else UNKNOWN
        return Instance(shape, (part,) * len(self.type_parameters(shape)))

    def item(self, file: OutlinedFile, subject: Value, position: int) -> Value:
        for each in self.dereferenced(subject):
            if isinstance(each, Row):
                return each.items[position] if position < len(each.items) else UNKNOWN
        return self.unseen_part(subject)


def _makes_its_owner(definition: Definition) -> bool:
    return definition.symbol.kind == "constructor" or VARIANT in definition.symbol.modifiers


def _with_arguments(instance: Instance, known: tuple[Value, ...]) -> Instance:
    """An instance whose unknown type arguments are taken from `known`."""
    if len(known) != len(instance.arguments):
        return instance
    pairs = zip(instance.arguments, known, strict=True)
    return Instance(instance.type, tuple(other if own is UNKNOWN else own for own, other in pairs))


def _is_always_required(member: Definition) -> bool:
    symbol = member.symbol
    return "abstract" in symbol.traits and "wrapped" not in symbol.traits and terms.CONDITIONAL not in symbol.modifiers
