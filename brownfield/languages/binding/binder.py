"""The binder's last step: the value of each expression, and the meaning of each use."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from typing import ClassVar

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.errors import ErrorBinder
from brownfield.languages.binding.values import (
    ABSENT,
    NOTHING,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Meaning,
    Namespace,
    Row,
    Super,
    TypeVariable,
    Union,
    Value,
    bound_to,
    is_foreign,
    substitute,
    union,
)
from brownfield.languages.outlines import expressions as code
from brownfield.languages.outlines.expressions import NONE, Call, Imported, Member, Name, Operation, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS

_LOCAL = Meaning("bound")


class Binder(ErrorBinder):
    """Binds the uses of one family of languages in one snapshot. `bind` is the way in.

    A language supplies `free_name`, `imported` and `in_namespace` from its resolver, sets the class variables, and
    overrides a step only where its rules differ.
    """

    # A bare name can mean a member of an enclosing type.
    IMPLICIT_SELF: ClassVar[bool] = False
    # A method can be called on its type, with the receiver as its first argument.
    PASSES_RECEIVER: ClassVar[bool] = False
    # The operation that gives the elements of a collection.
    ITERATE: ClassVar[str] = "iterate"

    @abstractmethod
    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        """What a bare name means that no scope of its file defines, and that is no member of an enclosing type."""

    def imported(self, file: OutlinedFile, imported: Imported) -> Meaning:
        """What an import brings in."""
        return UNKNOWN_MEANING

    def bind(self, file: OutlinedFile, position: int) -> Meaning:
        """What the use at a position means. Where working that out goes too deep, it is unknown."""
        try:
            return self.meaning(file, position)
        except RecursionError:
            return UNKNOWN_MEANING

    def called(self, file: OutlinedFile, position: int) -> Function | None:
        """The overloads among which the call of a use chooses: the symbol's own, or a type's constructors."""
        meaning = self.bind(file, position)
        if not meaning.definitions or len(meaning.alternatives) > 1:
            return None
        try:
            value = self.value_of_meaning(meaning)
            if isinstance(value, Class):
                return self.constructor(self.apply_type(value, ()))
        except RecursionError:
            return None
        return value if isinstance(value, Function) and value.overloads[0] in meaning.definitions else None

    def constructors_called(self, file: OutlinedFile, position: int) -> tuple[Definition, ...]:
        """The constructors that a call of a type's name runs."""
        function = self.called(file, position)
        return function.overloads if function else ()

    def other_spellings(self, definition: Definition) -> Sequence[str]:
        """The names besides its own by which code can use a symbol without declaring an alias.

        A search for the uses of one symbol binds only these names, as `[Obsolete]` for `ObsoleteAttribute`.
        """
        return ()

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        """Whether a use whose meaning is unknown is a possible use of a symbol with its name."""
        symbol = definition.symbol
        if ("private" in symbol.traits and definition.file is not file) or not self.can_mean(file, use, definition):
            return False
        if definition.is_member:
            if use.role == "type" or (isinstance(use, Name) and not self.IMPLICIT_SELF):
                return False
        elif any(each.symbol.kind in CALLABLE_KINDS for each in definition.file.enclosing(symbol.owner)):
            return False
        call = file.call_of(use)
        if call is None or symbol.kind not in CALLABLE_KINDS or {"property", "wrapped"} & {*symbol.traits}:
            return True
        return self.accepts(definition, call)

    def likeness(self, file: OutlinedFile, use: Use) -> Hashable | None:
        """All that `could_mean` reads of a use, besides its name, to judge the symbols of other files.

        Uses that are alike share one answer. None where a language does not say.
        """
        return None

    # Names

    def meaning(self, file: OutlinedFile, position: int) -> Meaning:
        """What a name, an import or a declaration means. One that depends on itself is unknown there."""
        known = file.meanings.get(position)
        if known is None:
            file.meanings[position] = UNKNOWN_MEANING
            known = file.meanings[position] = self.find_meaning(file, position)
        return known

    def find_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        """`meaning`, worked out afresh."""
        expression = file.expressions[position]
        if type(expression) is Name:
            if expression.definition == NONE:
                return self.unscoped_name(file, expression)
            found = self.meaning(file, expression.definition)
            return self.suited_to(file, expression, found) if len(found.definitions) > 1 else found
        if type(expression) is Member:
            return self.member(file, expression, self.value_of(file, expression.receiver))
        if type(expression) is Imported:
            return self.imported(file, expression)
        if type(expression) is code.Declared and file.definitions[expression.symbol].symbol.name:
            return bound_to(file.definitions[expression.symbol].overloads)
        return _LOCAL

    def suited_to(self, file: OutlinedFile, use: Use, meaning: Meaning) -> Meaning:
        """Where a type and a value share a name, the one that the use asks for."""
        suited = tuple(each for each in meaning.definitions if self.can_mean(file, use, each))
        return meaning if len(suited) in (0, len(meaning.definitions)) else Meaning("bound", suited)

    def unscoped_name(self, file: OutlinedFile, use: Name) -> Meaning:
        """What a bare name means that no scope of its file defines."""
        unseen: Meaning | None = None
        for receiver in self.implicit_receivers(file, use) if self.IMPLICIT_SELF else ():
            found = self.member(file, use, receiver)
            if found.status == "bound":
                return found
            unseen = unseen or (found if found.status != "absent" else None)
        found = self.free_name(file, use)
        return unseen if unseen and found.status == "absent" else found

    def implicit_receivers(self, file: OutlinedFile, use: Name) -> list[Value]:
        """The values whose members a bare name can mean, from the inside out."""
        holders = (each for each in file.enclosing(use.inside) if each.symbol.kind in ("type", "extension"))
        return [self.self_type(file, holder.position) for holder in holders]

    def exported(self, path: str, name: str) -> Meaning:
        """What a file that is a module offers under a name."""
        file = self.sources.file(path)
        position = file.outline.exports.get(name) if file else None
        return UNKNOWN_MEANING if file is None or position is None else self.full_meaning(file, position)

    def full_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        """`meaning`, in a form that can be passed to another file: that of a local or a literal holds its value."""
        found = self.meaning(file, position) if position != NONE else UNKNOWN_MEANING
        return Meaning("bound", value=self.value_of(file, position)) if found is _LOCAL else found

    def declared_at(self, path: str, names: Sequence[str]) -> tuple[Definition, ...]:
        """The symbols of a file with a qualified name, given from the outside in and without any namespace."""
        file = self.sources.file(path)
        if file is None:
            return ()
        owners = [NONE, *(each.position for each in file.definitions if each.symbol.kind == "namespace")]
        found: list[Definition] = []
        for name in names:
            found = [each for owner in owners for each in file.declared_in(owner).get(name, ())]
            owners = [each.position for each in found]
        return tuple(found)

    def standard_name(self, name: str, otherwise: Meaning = ABSENT) -> Meaning:
        """What a name means at the top of the standard library's description."""
        return bound_to(self.standard_library.declared_in(NONE).get(name, ()), otherwise)

    # Values

    def value_of(self, file: OutlinedFile, position: int) -> Value:
        """The value of an expression. One that depends on itself adds nothing to itself."""
        if position == NONE:
            return UNKNOWN
        known = file.values.get(position)
        if known is None:
            file.values[position] = UNKNOWN
            known = file.values[position] = self.evaluate(file, position)
        return known

    def evaluate(self, file: OutlinedFile, position: int) -> Value:
        """`value_of`, worked out afresh."""
        match expression := file.expressions[position]:
            case Name() | Member() | Imported():
                meaning = self.meaning(file, position)
                if meaning is _LOCAL and isinstance(expression, Name):
                    return self.value_of(file, expression.definition)
                return self.value_of_meaning(meaning)
            case code.Variable():
                return self.variable_value(file, expression.type, expression.value)
            case Call():
                return self.call_result(file, expression, self.value_of(file, expression.callee))
            case code.InstanceOf():
                return self.written_type(file, expression.type)
            case code.SelfReference():
                own = self.self_type(file, expression.inside)
                return {"instance": own, "type": Class(own), "super": Super(own)}[expression.form]
            case code.Declared():
                definition = file.definitions[expression.symbol]
                if definition.symbol.name:
                    return self.value_of_meaning(self.meaning(file, position))
                return self.declared_value(definition)
            case code.Either():
                return union(self.value_of(file, each) for each in expression.options)
            case code.Standard():
                return self.value_of_meaning(self.standard_name(expression.name, self.library_name(expression.name)))
            case code.Generic():
                return self.specialised(file, position, expression)
            case Operation():
                return self.operate(file, expression, self.value_of(file, expression.subject))
            case code.Item():
                return self.item(file, self.value_of(file, expression.subject), expression.position)
            case code.Tuple():
                return Row(tuple(self.value_of(file, each) for each in expression.items))
            case code.Both():
                return Intersection(tuple(self.value_of(file, each) for each in expression.parts))
            case code.TypeParameter():
                return Class(TypeVariable(file, position))
            case code.TypeOf():
                return Class(self.value_of(file, expression.value))
            case code.Expected():
                return self.value_of(file, expression.context)
            case code.ArgumentOf() if isinstance(call := file.expressions[expression.call], Call):
                return self.expected_argument(file, call, expression.position)
            case code.ParameterOf():
                return self.parameter_value(file.definitions[expression.function], expression.position)
            case code.ResultOf():
                return self.expected_result(file.definitions[expression.function])
        return UNKNOWN

    def library_name(self, name: str) -> Meaning:
        """The meaning of a name that is known to be a library's."""
        return Meaning("library", value=Library(name))

    def variable_value(self, file: OutlinedFile, type: int, value: int) -> Value:
        """The value of a variable or field: of its written type if it has one."""
        return self.written_type(file, type) if type != NONE else self.value_of(file, value)

    def specialised(self, file: OutlinedFile, position: int, generic: code.Generic) -> Value:
        """The value of a type or function that is given type arguments, as in `Box<Cart>.empty()`."""
        base = self.value_of(file, generic.base)
        if isinstance(base, Function):
            written = (self.written_type(file, each) for each in generic.arguments)
            given = dict(zip(self.type_parameters(base.overloads[0]), written, strict=False))
            return Function(base.overloads, {**base.bindings, **given}, base.takes_receiver)  # type: ignore[dict-item]
        applied = self.written_type(file, position)
        return Class(applied) if isinstance(base, Class) else applied

    def value_of_meaning(self, meaning: Meaning) -> Value:
        """The value of a name with a meaning."""
        if meaning.value is not None:
            return meaning.value
        if meaning.alternatives:
            return union(self.value_of_meaning(each) for each in meaning.alternatives if each.status != "absent")
        if not meaning.definitions:
            return UNKNOWN
        first = meaning.definitions[0]
        symbol = first.symbol
        if symbol.kind in ("type", "namespace"):
            types = (each for each in meaning.definitions if each.symbol.kind == "type")
            return Class(Instance(found)) if (found := next(types, None)) else Namespace(first)
        if "property" in symbol.traits:
            return substitute(self.result_of(first), meaning.bindings)
        if symbol.kind in CALLABLE_KINDS:
            overloads = tuple(each for each in meaning.definitions if each.symbol.kind in CALLABLE_KINDS)
            is_unbound = meaning.on_class and symbol.kind != "function" and "static" not in symbol.traits
            return Function(overloads, meaning.bindings, is_unbound and self.PASSES_RECEIVER)
        return substitute(self.field_value(meaning.definitions), meaning.bindings)

    def field_value(self, declarations: tuple[Definition, ...]) -> Value:
        """The value of a field or variable that may be assigned in several places."""
        for each in declarations:
            if each.symbol.type != NONE:
                return self.written_type(each.file, each.symbol.type)
        return union(self.value_of(each.file, each.symbol.value) for each in declarations)

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        """What an operation gives: by default, the result of the subject's method of that name."""
        if isinstance(subject, Union):
            return union(self.operate(file, operation, option) for option in subject.options)
        if isinstance(subject, Library):
            return Library() if is_foreign(subject) else UNKNOWN
        method = self.value_of_meaning(self.member_named(file, subject, operation.name))
        return self.call_result(file, Call(NONE, operation.arguments), method)

    def item(self, file: OutlinedFile, subject: Value, position: int) -> Value:
        """What destructuring takes from one position."""
        if isinstance(subject, Union):
            return union(self.item(file, option, position) for option in subject.options)
        if isinstance(subject, Row):
            return subject.items[position] if position < len(subject.items) else UNKNOWN
        return NOTHING if subject is NOTHING else self.operate(file, Operation(self.ITERATE, NONE), subject)

    def expected_result(self, definition: Definition) -> Value:
        """The type that a function is written or expected to return."""
        if definition.symbol.type != NONE:
            return self.written_type(definition.file, definition.symbol.type)
        function = self.expected_function(definition)
        return self.plain_result(function) if function else UNKNOWN
