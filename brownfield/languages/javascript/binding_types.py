"""TypeScript's operators on types: the utility types, indexed access, and narrowing."""

from abc import ABC
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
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
    is_foreign,
    options_of,
    parts_of,
    substitute,
    union,
)
from brownfield.languages.javascript import outline_words as words
from brownfield.languages.outlines.expressions import NONE, Call, Generic, InstanceOf, Member, Name, Operation, TypeOf
from brownfield.memoising import memoised

# The standard types that have some or all of the members of their first argument.
VIEWS = ("Partial", "Omit", "Pick")
# A larger type argument is dropped. Fluent interfaces build types that double in size with each call.
_MOST_PARTS = 24
_DEEPEST_REDUCTION = 12


def literal_text(value: Value) -> str | None:
    """The text of a string literal's type."""
    return value.name[1:] if type(value) is Library and value.name.startswith(words.QUOTE) else None


def standard_name_of(value: Value) -> str:
    """The name of a value's type, if the standard library's description has it."""
    return value.type.symbol.name if type(value) is Instance and value.type.file.is_standard else ""


def type_argument(value: Instance, position: int = 0) -> Value:
    """One of an instance's type arguments, which may have been left out."""
    return value.arguments[position] if position < len(value.arguments) else UNKNOWN


def small(value: Value) -> Value:
    """A value with its oversized type arguments forgotten."""
    if type(value) is Union:
        return union(map(small, value.options))
    if type(value) is not Instance or not value.arguments or not _is_large(value):
        return value
    return Instance(value.type, tuple(UNKNOWN if _is_large(each) else each for each in value.arguments))


def _is_large(value: Value) -> bool:
    return next(islice(parts_of(value, _MOST_PARTS), _MOST_PARTS, None), None) is not None


class TypeOperators(Binder, ABC):
    """Works out a computed type when its members are asked for, by which time its type parameters are known."""

    _reducing = 0

    @cached_property
    def _operators(self) -> dict[Definition, Callable[[Value, Value], Value]]:
        """What each computed type makes of one option of its first argument, and of its second argument."""
        by_name: dict[str, Callable[[Value, Value], Value]] = {
            "IndexedAccess": self.indexed,
            "ReturnType": lambda function, _: self._returned(function),
            "Parameters": lambda function, _: self._parameters(function),
            "ConstructorParameters": lambda made, _: self._parameters(made),
            "InstanceType": lambda made, _: self.instance_made_by(made),
            "Awaited": lambda value, _: self.awaited(value),
            "EachAwaited": lambda values, _: self._each_awaited(values),
            "Exclude": lambda option, other: NOTHING if self.is_among(option, other) else option,
            "Extract": lambda option, other: option if self._has_tags_of(option, other) else NOTHING,
            "Flattened": lambda value, _: self.element(value) if self.is_array(value) else value,
            "Preferred": lambda first, second: second if first is UNKNOWN else first,
        }
        declared = self.standard_library.declared_in(NONE)
        return {declared[name][0]: operator for name, operator in by_name.items()}

    def concrete(self, value: Value) -> Value:
        if type(value) is SelfType or type(value) is TypeVariable:
            value = super().concrete(value)
        if type(value) is not Instance or (operator := self._operators.get(value.type)) is None:
            return value
        if self._reducing > _DEEPEST_REDUCTION:
            return UNKNOWN
        self._reducing += 1
        try:
            second = type_argument(value, 1)
            return self.concrete(union([operator(each, second) for each in self.options(type_argument(value))]))
        finally:
            self._reducing -= 1

    def options(self, value: Value) -> tuple[Value, ...]:
        """The concrete types of which a value is one."""
        value = self.concrete(value)
        return options_of(union(map(self.concrete, value.options))) if type(value) is Union else (value,)

    def instantiate(self, definition: Definition, arguments: tuple[Value, ...] = ()) -> Value:
        if "alias" in definition.symbol.traits:
            value = small(super().instantiate(definition, arguments))
            is_oversized = arguments and type(value) is not Instance and _is_large(value)
            return super().instantiate(definition, (UNKNOWN,) * len(arguments)) if is_oversized else value
        if definition.symbol.type != NONE:  # an enumeration is the union of its members
            members = definition.file.declared_in(definition.position).values()
            return union(self.written_type(definition.file, each[0].symbol.type) for each in members)
        return Instance(definition, arguments)

    def bases(self, definition: Definition) -> list[Value]:
        own, found = Instance(definition, self.type_parameters(definition)), []
        for part in self.parts(definition, ""):
            is_class = "interface" not in part.symbol.traits and part.symbol.expected == NONE
            for position in part.symbol.bases:
                shapes = self._shapes(substitute(self.base(part.file, position), self.part_bindings(part, own)))
                # What a class only implements supplies no member, so a library's interface leaves nothing unseen.
                is_implemented = is_class and not is_extended(part.file, position)
                found += [
                    each for each in shapes if not is_implemented or part.file.is_standard or is_own_instance(each)
                ]
        return found

    def base(self, file: OutlinedFile, position: int) -> Value:
        """One written supertype. What a class extends is a value, which may be a mixin's result."""
        if position == NONE or not is_extended(file, position):
            return self.written_type(file, position)
        written = file.expressions[position]
        made = self.value_of(file, written.base if isinstance(written, Generic) else position)
        is_plain = isinstance(written, Generic) and isinstance(made, Class | Library)
        return self.written_type(file, position) if is_plain else self.instance_made_by(made)

    @memoised
    def has_computed_bases(self, definition: Definition) -> bool:
        """Whether a type inherits, at any depth, through `Partial`, `Omit` or `Pick`."""
        inherited = (each.type for each in self.ancestors(Instance(definition)) if isinstance(each, Instance))
        parts = (part for each in inherited for part in self.parts(each, ""))
        bases = (self.base(part.file, position) for part in parts for position in part.symbol.bases)
        return not all(map(self._is_plain_supertype, bases))

    def _is_plain_supertype(self, base: Value) -> bool:
        """Whether a subtype has a supertype's members just as they are declared, none of them left out or optional."""
        base = self.concrete(base)
        if isinstance(base, Intersection):
            return all(map(self._is_plain_supertype, base.parts))
        return standard_name_of(base) not in VIEWS

    def _shapes(self, base: Value, depth: int = 0) -> list[Value]:
        """The types whose members a supertype or a spread value has."""
        base = self.concrete(base)
        if depth > _DEEPEST_REDUCTION:
            return [UNKNOWN]
        if isinstance(base, Intersection):
            return [shape for part in base.parts for shape in self._shapes(part, depth + 1)]
        if isinstance(base, Instance) and standard_name_of(base) in VIEWS:
            return self._shapes(type_argument(base), depth + 1)
        return [base if isinstance(base, Instance | Library) else UNKNOWN]

    # Computed types

    def indexed(self, subject: Value, index: Value) -> Value:
        """`subject[index]`, as a value or as a type."""
        found = []
        for key in self.options(index):
            if name := literal_text(key):
                meaning = self.member_named(self.standard_library, subject, name)
                found.append(self.value_of_meaning(meaning))
            elif self.is_array(subject) or standard_name_of(subject) == "String":
                found.append(self.element(subject))
            elif isinstance(subject, Library):
                found.append(self.value_of_meaning(self.member_named(self.standard_library, subject, "")))
            else:
                found.append(self.entry(subject))
        return union(found)

    def entry(self, subject: Value) -> Value:
        """What a record holds under any key."""
        meaning = self.member_named(self.standard_library, subject, words.INDEX_SIGNATURE)
        return self.value_of_meaning(meaning) if meaning.definitions else UNKNOWN

    def is_array(self, value: Value) -> bool:
        """Whether a concrete value is an array or a tuple."""
        return type(value) is Row or standard_name_of(value) == "Array"

    def element(self, collection: Value) -> Value:
        """What iterating over a concrete value gives."""
        if isinstance(collection, Row):
            return union(collection.items)
        if isinstance(collection, Instance) and standard_name_of(collection) == "Array":
            return type_argument(collection)
        method = self.value_of_meaning(self.member_named(self.standard_library, collection, "iterate"))
        return self.plain_result(method) if isinstance(method, Function) else method

    def awaited(self, value: Value) -> Value:
        """What awaiting a concrete value gives."""
        if isinstance(value, Instance) and standard_name_of(value) == "Promise":
            return self.standard_type("Awaited", type_argument(value))
        return UNKNOWN if isinstance(value, Library) and not is_foreign(value) else value

    def _each_awaited(self, values: Value) -> Value:
        if isinstance(values, Row):
            return Row(tuple(self.standard_type("Awaited", each) for each in values.items))
        return self.standard_type("Array", self.standard_type("Awaited", self.element(values)))

    def instance_made_by(self, constructor: Value) -> Value:
        """What `new` makes of a value, whatever its arguments."""
        constructor = self.concrete(constructor)
        if isinstance(constructor, Intersection):
            return Intersection(tuple(map(self.instance_made_by, constructor.parts)))
        if isinstance(constructor, Class | Library):
            return self.apply_type(constructor, ())
        return self._returned(constructor)

    def _returned(self, value: Value) -> Value:
        function = self.as_function(self.standard_library, value)
        return substitute(self.result_of(function.overloads[-1]), function.bindings) if function else UNKNOWN

    def _parameters(self, value: Value) -> Value:
        function = self.as_function(self.standard_library, value)
        if function is None:
            return UNKNOWN
        last = function.overloads[-1]
        types = (self.written_type(last.file, each.type) for each in last.symbol.parameters)
        return substitute(Row(tuple(types)), function.bindings)

    # Narrowing

    def narrowed(self, file: OutlinedFile, check: Operation) -> Value:
        """The type that a name has where a check holds."""
        if check.name == words.ANY_OF:
            return union(self.value_of(file, each) for each in check.arguments)
        if check.name == words.ASSIGNED:
            return self._assigned(file, check)
        subject, argument = self.value_of(file, check.subject), check.arguments[0]
        if check.name in (words.IS, words.IS_NOT):
            proved = self.instance_made_by(self.value_of(file, argument))
            return self._as_type(subject, proved, holds=check.name == words.IS)
        if check.name in (words.GUARDED, words.NOT_GUARDED):
            guarded = self._proved_by(file, argument)
            return subject if guarded is None else self._as_type(subject, guarded, holds=check.name == words.GUARDED)
        options = self.options(subject)
        if check.name == words.HAS:
            name = literal_text(self.value_of(file, argument)) or ""
            kept = [each for each in options if self.member_named(file, each, name).status != "absent"]
            return union(kept) if kept else Intersection((subject, UNKNOWN))
        return self._with_tag(file, check, options) if len(options) > 1 else subject

    def _as_type(self, subject: Value, proved: Value, *, holds: bool) -> Value:
        options = self.options(subject)
        matching = [each for each in options if self.is_among(each, proved)]
        if not holds:
            return (
                union(each for each in options if each not in matching) if 0 < len(matching) < len(options) else subject
            )
        if matching:
            return union(matching)
        is_subtype = any(self.is_among(proved, each) for each in options)
        return proved if is_subtype or subject is UNKNOWN or len(options) > 1 else Intersection((proved, subject))

    def is_among(self, value: Value, types: Value) -> bool:
        """Whether a value is declared to be of a type, or of one option of a union."""
        for other in self.options(types):
            if isinstance(other, Instance):
                if self.as_ancestor(value, other.type) or (self.is_array(value) and self.is_array(other)):
                    return True
            elif other == value and other is not UNKNOWN:
                return True
        return False

    def _proved_by(self, file: OutlinedFile, position: int) -> Value | None:
        """The type that a call proves, if it is of a type guard."""
        call = file.expressions[position]
        function = self.as_function(file, self.value_of(file, call.callee)) if isinstance(call, Call) else None
        if function is None or not isinstance(call, Call):
            return None
        guard = self.choose(file, call, function)
        if f"{words.GUARDS}{0 if call.arguments else 'this'}" not in guard.symbol.modifiers:
            return None
        return substitute(self.written_type(guard.file, guard.symbol.value), self.infer(file, call, guard, function))

    def _with_tag(self, file: OutlinedFile, check: Operation, options: tuple[Value, ...]) -> Value:
        compared = file.expressions[check.arguments[0]]
        name = compared.name.rpartition(".")[2] if isinstance(compared, Name | Member) else ""
        tags = {literal_text(self.value_of(file, each)) for each in check.arguments[1:]}
        kept = []
        for option in options:
            own = self._tags(option, name)
            is_ruled_out = tags.isdisjoint(own) if check.name == words.TAGGED else own <= tags
            if None in tags or None in own or not is_ruled_out:
                kept.append(option)
        return union(kept or options)

    def _tags(self, value: Value, name: str) -> set[str | None]:
        """The literals that a member can be, with None for anything else."""
        member = self.value_of_meaning(self.member_named(self.standard_library, value, name))
        return set(map(literal_text, self.options(member)))

    def _has_tags_of(self, value: Value, pattern: Value) -> bool:
        """Whether no member of `pattern` that is a string literal rules out that a value has that type."""
        pattern = self.concrete(pattern)
        declared = pattern.type.file.declared_in(pattern.type.position) if isinstance(pattern, Instance) else {}
        for name, (field, *_) in declared.items():
            wanted = self._tags(pattern, name) if _may_be_tag(field) else {None}
            if None not in wanted and None not in (own := self._tags(value, name)) and wanted.isdisjoint(own):
                return False
        return True

    def options_for_literal(self, literal: Definition, expected: Value) -> Sequence[Value]:
        """The options of an expected union that an object literal's own tags do not rule out."""
        if literal not in self._literal_options:
            options = self.options(expected)
            kept = [each for each in options if self._has_tags_of(each, Instance(literal))] if len(options) > 1 else ()
            self._literal_options[literal] = kept or options
        return self._literal_options[literal]

    @cached_property
    def _literal_options(self) -> dict[Definition, Sequence[Value]]:
        return {}

    def _assigned(self, file: OutlinedFile, assignment: Operation) -> Value:
        """An assignment ends earlier narrowings, and picks among the options of the declared type."""
        declared = self._unnarrowed(file, assignment.subject)
        if is_typescript(file) and declared is not UNKNOWN and type(declared) is not Union:
            return declared
        given = self.value_of(file, assignment.arguments[0])
        if given is NOTHING or (given is UNKNOWN and is_typescript(file)):
            return declared
        if declared is UNKNOWN or not is_typescript(file):
            return given
        matching = [
            each for each in self.options(declared) if all(self.is_among(one, each) for one in options_of(given))
        ]
        return union(matching) if matching else declared

    def _unnarrowed(self, file: OutlinedFile, start: int) -> Value:
        """The declared type of a name. Each answer is kept, so that a long run of assignments is followed back once."""
        position = start
        while isinstance(name := file.expressions[position], Name) and name.definition != NONE:
            check = file.expressions[name.definition]
            while isinstance(check, Operation) and check.name == words.ANY_OF:
                check = file.expressions[check.arguments[0]]
            if not isinstance(check, Operation) or check.name not in words.NARROWINGS:
                break
            position = self._declarations.get((file, check.subject), check.subject)
        self._declarations[file, start] = position
        return self.value_of(file, position)

    @cached_property
    def _declarations(self) -> dict[tuple[OutlinedFile, int], int]:
        return {}


def is_typescript(file: OutlinedFile) -> bool:
    """Whether a compiler checks a file's types."""
    return words.CHECKED in file.outline.exports


def is_own_instance(value: Value) -> bool:
    """Whether a value is of one of the repository's types."""
    return isinstance(value, Instance) and not value.type.file.is_standard


def is_extended(file: OutlinedFile, position: int) -> bool:
    """Whether a supertype is written after a class's `extends`, where it is a value and not a type."""
    written = file.expressions[position] if position != NONE else None
    if isinstance(written, Generic):
        return is_extended(file, written.base)
    return written.role == "value" if isinstance(written, Name | Member) else not isinstance(written, TypeOf)


def _may_be_tag(field: Definition) -> bool:
    """Whether a field has a written type, or is given a constant or an enumeration's member."""
    value = field.file.expressions[field.symbol.value] if field.symbol.value != NONE else None
    return field.symbol.kind == "field" and (value is None or isinstance(value, InstanceOf | Member))
