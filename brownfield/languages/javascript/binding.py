"""The rules of JavaScript and TypeScript for binding members, calls and object literals."""

from collections.abc import Hashable, Iterator
from functools import cached_property

from msgspec.structs import replace

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY,
    LIBRARY_MEANING,
    NOTHING,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Meaning,
    Row,
    TypeVariable,
    Union,
    Value,
    any_of,
    bound_to,
    is_foreign,
    substitute,
    union,
)
from brownfield.languages.javascript import outline_words as words
from brownfield.languages.javascript.binding_errors import ErrorRules
from brownfield.languages.javascript.binding_modules import OPAQUE, PACKAGE, WINDOW
from brownfield.languages.javascript.binding_types import (
    VIEWS,
    is_typescript,
    literal_text,
    small,
    standard_name_of,
    type_argument,
)
from brownfield.languages.javascript.details import DEFAULT
from brownfield.languages.javascript.global_names import is_global
from brownfield.languages.outlines import expressions as code
from brownfield.languages.outlines.expressions import NONE, Call, Member, Name, Operation, Use
from brownfield.languages.outlines.records import Symbol
from brownfield.memoising import memoised

_OF_EVERY_FUNCTION = frozenset({"name", "length", "call", "apply", "bind", "toString", "prototype"})
# Members of the platform's objects that hold whatever a program put there.
_CARRIERS = frozenset(
    {"detail", "data", "cause", "state", "reason", "json", "getStore", "hot", "glob", "value", "read"}
)
_PRIMITIVES = frozenset({"number", "boolean", "bigint", "symbol"})


class LanguageBinder(ErrorRules):
    """Binds as TypeScript's checker does, and plain JavaScript from what is evidently assigned."""

    STRUCTURAL_INTERFACES = True
    CALL_MEMBER = words.CALL_SIGNATURE
    ROOT_TYPE = "Object"
    TUPLE_TYPE = "Array"
    NULL_TYPES = frozenset({"null", "undefined", "void"})
    UNKNOWN_TYPES = frozenset({"any", "Function", "CallableFunction"})

    # Names

    def find_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        expression = file.expressions[position]
        if type(expression) is Member and expression.role == "key":
            return self._key(file, expression)
        if type(expression) is Operation and expression.name in words.NARROWINGS:
            # A symbol is still that symbol where its type is narrower.
            named = self.meaning(file, expression.arguments[0] if expression.subject == NONE else expression.subject)
            if named.definitions or named.status != "bound":
                return replace(named, value=self.value_of(file, position))
        return super().find_meaning(file, position)

    def suited_to(self, file: OutlinedFile, use: Use, meaning: Meaning) -> Meaning:
        """Only a use's role counts, so all the uses of a name that is declared thousands of times share one answer."""
        if type(use) is not Name or use.definition == NONE:
            return super().suited_to(file, use, meaning)
        key = (file, use.definition, use.role)
        if key not in self._suited:
            self._suited[key] = super().suited_to(file, use, meaning)
        return self._suited[key]

    @cached_property
    def _suited(self) -> dict[Hashable, Meaning]:
        return {}

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        symbol = definition.symbol
        if use.role == "type":
            return symbol.kind in ("type", "namespace") or "static" in symbol.traits
        if use.role == "import":
            return True
        if symbol.kind == "namespace":  # one that shares a variable's name holds only types
            return all(each.symbol.kind != "variable" for each in definition.overloads)
        return symbol.kind != "type" or {"interface", "alias"}.isdisjoint(symbol.traits)

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        kind = definition.symbol.kind
        if use.role == "key":
            if kind != "field" or not self._could_have_type(file.definitions[use.inside], definition):
                return False
        elif type(use) is Member and (kind == "variable" or (use.name == DEFAULT and not definition.is_member)):
            return False  # a module of unknown origin is rare, and a member that is named like some constant is not
        if definition.is_member:
            symbols, outermost = definition.file.outline.symbols, _outermost(definition)
            if not outermost.name and outermost.kind == "function" and not symbols[definition.symbol.owner].name:
                return False  # it is of a literal inside a callback, as a test's stand-in is
            is_private_data = kind == "field" and outermost.kind == "variable" and "private" in outermost.traits
            if is_private_data and definition.file is not file:
                return False
        return super().could_mean(file, use, definition)

    def likeness(self, file: OutlinedFile, use: Use) -> Hashable:
        if use.role == "key":
            return frozenset(file.declared_in(use.inside))
        call = file.call_of(use)
        return type(use), use.role, None if call is None or call.has_spread else len(call.arguments)

    def _could_have_type(self, literal: Definition, field: Definition) -> bool:
        """Whether a literal has all that a field's type requires, or else nothing that the type lacks."""
        owner = field.file.definitions[field.symbol.owner]
        if owner.symbol.expected != NONE or owner.symbol.kind != "type":  # it is another literal
            return False
        (allowed, required), keys = self._keys_of(owner), literal.file.declared_in(literal.position).keys()
        return keys <= allowed or keys >= required

    @memoised
    def _keys_of(self, owner: Definition) -> tuple[set[str], set[str]]:
        """The keys that a type allows, and those that it requires."""
        ancestors = self.ancestors(Instance(owner))
        allowed = {member.symbol.name for each in ancestors for member in self.members_of(each)}
        own = self.members_of(ancestors[0])
        return allowed, {each.symbol.name for each in own if "optional" not in each.symbol.traits}

    def _key(self, file: OutlinedFile, key: Member) -> Meaning:
        """A key in a literal is a use of the member of the type that is expected there."""
        expected = file.expressions[key.receiver]
        if isinstance(expected, code.Expected) and expected.context == NONE:
            return OPAQUE
        if (context := self.value_of(file, key.receiver)) is LIBRARY:
            return LIBRARY_MEANING
        options = self.options_for_literal(file.definitions[key.inside], context)
        found = any_of([self.member(file, key, option) for option in options])
        if found.definitions and all(each.symbol.kind == "method" for each in found.definitions):
            return Meaning("library", value=self.value_of_meaning(found))  # it implements the method, as a class would
        if found.status != "absent":
            return found
        has_no_members = (
            each.type.file.declared_in(each.type.position) == {} for each in options if isinstance(each, Instance)
        )
        return found if self._refuses_other_keys(file, key.receiver) and not any(has_no_members) else OPAQUE

    def _refuses_other_keys(self, file: OutlinedFile, position: int) -> bool:
        """Whether TypeScript refuses the keys of a literal that its expected type lacks."""
        match context := file.expressions[position]:
            case code.Expected():
                return context.context != NONE and self._refuses_other_keys(file, context.context)
            case Member() if context.role == "key":
                return self._refuses_other_keys(file, context.receiver)
            case code.Item() | Operation():
                return context.subject != NONE and self._refuses_other_keys(file, context.subject)
            case code.ResultOf():
                return is_typescript(file) and file.outline.symbols[context.function].type != NONE
            case code.ArgumentOf() if isinstance(call := file.expressions[context.call], Call):
                function = self.as_function(file, self.value_of(file, call.callee))
                is_plain = (
                    function and len(function.overloads) == 1 and not function.overloads[0].symbol.type_parameters
                )
                return is_typescript(file) and bool(is_plain)
        return is_typescript(file) and isinstance(context, code.InstanceOf)

    # Members

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        value = self.concrete(receiver)
        if type(value) is Instance:
            if value.type.file.is_standard and value.type.symbol.name in VIEWS:
                return self._in_view(file, use, value)
            ancestors = self.ancestors(value)
            if len(ancestors) > 1 and self.has_computed_bases(value.type):
                found = self._through_written_bases(file, use, value, receiver)
            else:
                found = self.find_member(file, use, ancestors, receiver)
            # The type argument may be a subtype that could not be inferred.
            return UNKNOWN_MEANING if found is ABSENT and type(receiver) is TypeVariable else found
        if type(value) is Function:
            return self._of_function(use, value)
        return super().member(file, use, value)

    def _through_written_bases(self, file: OutlinedFile, use: Use, instance: Instance, receiver: Value) -> Meaning:
        """Looks in each supertype as it is written, since a flat list of them would have what `Omit` leaves out."""
        if own := next(self.candidates(file, use, [instance], receiver), None):
            return own
        if instance.type in self._inheriting:
            return UNKNOWN_MEANING
        self._inheriting.add(instance.type)
        try:
            for part in self.parts(instance.type, ""):
                for position in part.symbol.bases:
                    base = substitute(self.base(part.file, position), self.part_bindings(part, instance))
                    if (found := self.member(file, use, base)).status == "bound":
                        return found
        finally:
            self._inheriting.remove(instance.type)
        return self.missing_member(use, self.ancestors(instance))

    @cached_property
    def _inheriting(self) -> set[Definition]:
        return set()

    def _in_view(self, file: OutlinedFile, use: Use, view: Instance) -> Meaning:
        name = view.type.symbol.name
        keys = set(map(literal_text, self.options(type_argument(view, 1))))
        is_hidden = use.name in keys if name == "Omit" else name == "Pick" and keys.isdisjoint((None, use.name))
        return ABSENT if is_hidden else self.member(file, use, type_argument(view))

    def _of_function(self, use: Use, function: Function) -> Meaning:
        """A function has the members that are assigned to it, and those of a namespace with its name."""
        first = function.overloads[0]
        for part in first.overloads:
            declared = part.file.declared_in(part.position).get(use.name, ())
            if declared and (part.symbol.kind == "namespace" or declared[0].is_member):
                return bound_to(declared)
        if use.name in _OF_EVERY_FUNCTION:
            return OPAQUE
        return self.beside_whole_module(first, use.name) or UNKNOWN_MEANING

    def class_member(self, file: OutlinedFile, use: Use, receiver: Class) -> Meaning:
        if use.name == "prototype":
            return Meaning("library", value=receiver.instance)
        instance = self.concrete(receiver.instance)
        if not isinstance(instance, Instance):
            return UNKNOWN_MEANING
        found = self.find_member(file, use, self.ancestors(instance), receiver.instance, on_class=True)
        if found.status == "bound":
            return found
        if beside := self.beside_whole_module(instance.type, use.name):
            return beside
        if use.name in _OF_EVERY_FUNCTION:
            return OPAQUE
        return UNKNOWN_MEANING if found is ABSENT and not is_typescript(instance.type.file) else found

    def candidates(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Iterator[Meaning]:
        """A class and its instances have different members. `super` is either."""
        for found in super().candidates(file, use, ancestors, receiver, on_class=on_class):
            suited = [each for each in found.definitions if _is_static(each) == on_class]
            if len(suited) == len(found.definitions):
                yield found
            elif suited:
                yield replace(found, definitions=tuple(suited))
            elif isinstance(use, Member) and use.receiver != NONE and use.line and _is_super(file, use.receiver):
                yield found

    def missing_member(self, use: Use, ancestors: list[Value]) -> Meaning:
        instances = [each for each in ancestors if isinstance(each, Instance)]
        for each in instances:
            if entries := each.type.file.declared_in(each.type.position).get(words.INDEX_SIGNATURE):
                value = substitute(self.field_value(entries), self.bindings_of(each))
                is_anything = value is UNKNOWN and use.role != "key"
                return UNKNOWN_MEANING if is_anything else Meaning("library", value=value)
        found = super().missing_member(use, ancestors)
        if found.status == "library":
            is_plain = all(each.type.file.is_standard for each in instances) and is_foreign(ancestors[0])
            is_generic = any(isinstance(each, Library) and not is_foreign(each) for each in ancestors)
            return found if is_plain else UNKNOWN_MEANING if is_generic else OPAQUE
        if found is not ABSENT or not use.line:
            return found
        for each in instances:
            is_exported = each.type.symbol.name and "private" not in each.type.symbol.traits
            if is_exported and (added := self.added_elsewhere(each.type, use.name)):
                return bound_to(added)
        if use.role == "write" and instances and not is_typescript(instances[0].type.file):
            return UNKNOWN_MEANING
        # A type with a call signature is a function, and `{}` is the type of almost anything.
        members = [each.type.file.declared_in(each.type.position) for each in instances]
        is_function = use.name in _OF_EVERY_FUNCTION and any(words.CALL_SIGNATURE in each for each in members)
        return OPAQUE if is_function else found

    def is_open(self, definition: Definition) -> bool:
        """A global interface is merged with every other of its name, the platform's included."""
        is_global = words.GLOBAL_SCRIPT in definition.file.outline.exports and "interface" in definition.symbol.traits
        is_merged = any(words.AMBIENT_MODULE in each.symbol.modifiers for each in definition.enclosing())
        return ((is_global or is_merged) and not definition.file.is_standard) or super().is_open(definition)

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        if use.role == "key" and is_foreign(receiver):
            return LIBRARY_MEANING
        if receiver.name.startswith(words.QUOTE):
            return self.member(self.standard_library, use, self.standard_type("String"))
        if not is_foreign(receiver):  # it may be a view of the repository's type, as `DeepPartial<Cart>` is
            return UNKNOWN_MEANING if receiver.name.startswith(PACKAGE) else OPAQUE
        if not receiver.name.startswith(PACKAGE):
            added = self.added_to_platform(receiver.name, use.name) if receiver.name[:1].isupper() else None
            if receiver.name == WINDOW:
                return added or (self.library_name(use.name) if is_global(use.name) else UNKNOWN_MEANING)
            return added or (OPAQUE if use.name in _CARRIERS else LIBRARY_MEANING)
        # A package's object may hold anything, as a request holds the application's user.
        return self.library_name(PACKAGE + use.name) if use.name[:1].isupper() else OPAQUE

    def value_of_meaning(self, meaning: Meaning) -> Value:
        if meaning.value is not None or meaning.alternatives or not meaning.definitions:
            return super().value_of_meaning(meaning)
        first = meaning.definitions[0]
        if first.symbol.modifiers and words.TYPED in first.symbol.modifiers:
            return substitute(self.value_of(first.file, first.symbol.expected), meaning.bindings)
        if len(meaning.definitions) > 1:
            signatures = tuple(each for each in meaning.definitions if words.SIGNATURE in each.symbol.modifiers)
            meaning = replace(meaning, definitions=signatures) if signatures else meaning
        return super().value_of_meaning(meaning)

    def field_value(self, declarations: tuple[Definition, ...]) -> Value:
        value = super().field_value(declarations)
        return UNKNOWN if value is NOTHING and declarations[0].symbol.type == NONE else value

    def apply_type(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        applied = super().apply_type(named, arguments)
        return UNKNOWN if standard_name_of(applied) in ("Object", "Proxy") else applied

    # Calls

    def choose(self, file: OutlinedFile, call: Call, function: Function) -> Definition:
        """The first overload that nothing rules out."""
        if len(function.overloads) == 1:
            return function.overloads[0]
        count = len(call.arguments)
        counted = [each for each in function.overloads if _takes(each, count)] or function.overloads
        for overload in counted if len(counted) > 1 else ():
            pairs = zip(overload.symbol.parameters, call.arguments, strict=False)
            if all(self._may_pass(file, argument, overload, parameter.type) for parameter, argument in pairs):
                return overload
        return counted[0]

    def _may_pass(self, file: OutlinedFile, argument: int, overload: Definition, written: int) -> bool:
        given = self.concrete(self.value_of(file, argument))
        sort = self._sort(given)
        for wanted in self.options(self.written_type(overload.file, written)) if sort else ():
            text, wanted_sort = literal_text(wanted), self._sort(wanted)
            if (text == literal_text(given)) if text is not None else wanted_sort in ("", sort):
                return True
        return not sort

    def _sort(self, value: Value) -> str:
        """Which sort of value it is, so that it cannot stand for another. Empty where that is not plain."""
        match value:
            case Library():
                return "String" if literal_text(value) is not None else value.name * (value.name in _PRIMITIVES)
            case Function():
                return "function"
            case Row():
                return "Array"
            case Instance() if value.type.file.is_standard:
                return value.type.symbol.name * (value.type.symbol.name in ("String", "Array", "Promise"))
            case Instance() if not value.type.symbol.bases:
                members = value.type.file.declared_in(value.type.position)
                return "function" if words.CALL_SIGNATURE in members else "object" * bool(members)
            case Intersection():
                return next(filter(None, map(self._sort, value.parts)), "")
        return ""

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        callee = self.concrete(callee)
        if type(callee) is Union:
            callable_options = [each for each in self.options(callee) if self._sort(each) in ("", "function")]
            return union(self.call_result(file, call, each) for each in callable_options or [UNKNOWN])
        return small(super().call_result(file, call, callee))

    def library_result(self, file: OutlinedFile, call: Call, callee: Library) -> Value:
        """A package's function may give anything, but its class gives an instance."""
        name = callee.name.removeprefix(PACKAGE)
        if name[:1].isupper() and not call.type_arguments:
            return callee
        return UNKNOWN if name != callee.name or not is_foreign(callee) else super().library_result(file, call, callee)

    def construct(self, file: OutlinedFile, call: Call, callee: Class) -> Value:
        made = super().construct(file, call, callee)
        if isinstance(made, Instance) and standard_name_of(made) == "Proxy":
            return Intersection((type_argument(made), UNKNOWN))
        return UNKNOWN if standard_name_of(made) == "Object" else made

    def result_of(self, function: Definition) -> Value:
        symbol = function.symbol
        if symbol.type != NONE:
            return self.written_type(function.file, symbol.type)
        result = self.value_of(function.file, symbol.value)
        if words.GENERATOR in symbol.modifiers:
            return self.standard_type("Iterator", result)
        result = UNKNOWN if result is NOTHING else result
        return self.standard_type("Promise", result) if "async" in symbol.traits else result

    def match_types(
        self, file: OutlinedFile, wanted: Value, given: Value, inferred: dict[TypeVariable | str, Value], depth: int = 0
    ) -> None:
        if type(wanted) is not TypeVariable and type(given) is Instance:
            given = self.concrete(given)
        if isinstance(wanted, Instance):
            members = wanted.type.file.declared_in(wanted.type.position)
            if standard_name_of(wanted) in VIEWS:
                wanted = type_argument(wanted)
            elif words.INDEX_SIGNATURE in members:
                wanted, given = self.entry(wanted), union(map(self._any_member, self.options(given)))
        elif isinstance(wanted, Function) and isinstance(given, Function):
            proved = [self._proved(each) for each in (wanted, given)]
            if proved[0] is not UNKNOWN:
                wanted, given = proved
        super().match_types(file, wanted, given, inferred, depth)

    def _proved(self, function: Function) -> Value:
        guard = function.overloads[0]
        if f"{words.GUARDS}0" not in guard.symbol.modifiers:
            return UNKNOWN
        return substitute(self.written_type(guard.file, guard.symbol.value), function.bindings)

    def _any_member(self, record: Value) -> Value:
        """What `Object.values` finds in a value."""
        if not isinstance(record, Instance) or self.is_array(record):
            return self.element(record) if self.is_array(record) else UNKNOWN
        entry = self.entry(record)
        if entry is not UNKNOWN or record.type.symbol.bases:
            return entry
        names = record.type.file.declared_in(record.type.position)
        file = self.standard_library
        return (
            union(self.value_of_meaning(self.member_named(file, record, name)) for name in names) if names else UNKNOWN
        )

    # What is expected of lambdas and literals

    def expected_argument(self, file: OutlinedFile, call: Call, position: int) -> Value:
        callee = self.value_of(file, call.callee)
        called = file.expressions[call.callee] if call.callee != NONE else None
        is_library = isinstance(called, code.Name | Member) and self.meaning(file, call.callee).status == "library"
        if isinstance(callee, Library) or (is_library and callee is UNKNOWN):
            return UNKNOWN if call.type_arguments else LIBRARY
        # In `(rows || [{ id }]).map(...)`, a row may be anything.
        if type(callee) is Union and UNKNOWN in callee.options:
            return UNKNOWN
        return super().expected_argument(file, call, position)

    def expected_result(self, definition: Definition) -> Value:
        if definition.symbol.expected != NONE and self.value_of(definition.file, definition.symbol.expected) is LIBRARY:
            return LIBRARY if definition.symbol.type == NONE else super().expected_result(definition)
        expected = super().expected_result(definition)
        if "async" in definition.symbol.traits:
            return self.standard_type("Awaited", expected)
        return expected

    def _this_in(self, function: Definition) -> Value:
        """What `this` is in a function that is no member of a class."""
        expected = self.expected_function(function)
        if expected and (first := expected.overloads[0]).symbol.bases:
            return substitute(self.written_type(first.file, first.symbol.bases[0]), expected.bindings)
        literal = function.owner
        if literal is None or not function.is_member or literal.symbol.expected == NONE:
            return UNKNOWN
        context = self.value_of(function.file, literal.symbol.expected)
        if expected and not isinstance(context, Library):
            return Intersection((context, UNKNOWN))
        return Intersection((self.own_instance(literal), UNKNOWN))

    # Operations

    def evaluate(self, file: OutlinedFile, position: int) -> Value:
        expression = file.expressions[position]
        if type(expression) is Operation and expression.name in words.NARROWINGS:
            return self.narrowed(file, expression)
        return super().evaluate(file, position)

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        match operation.name:
            case "array":
                return self.standard_type("Array", subject)
            case "await":
                return union(self.concrete(self.awaited(each)) for each in self.options(subject))
            case "iterate":
                return union(self.element(each) for each in self.options(subject))
            case "index":
                index = self.value_of(file, operation.arguments[0]) if operation.arguments else UNKNOWN
                return union(self.indexed(each, index) for each in self.options(subject))
            case "default":
                given = self.value_of(file, operation.arguments[0])
                return union((subject, given)) if subject is UNKNOWN else subject
            case "this":
                return self._this_in(file.definitions[operation.arguments[0]])
            case "class":
                return Class(self.own_instance(file.definitions[operation.arguments[0]]))
            case "unwrap":  # a template reads a Vue reference's value without saying so
                return (
                    type_argument(subject)
                    if isinstance(subject, Instance) and standard_name_of(subject) == "Ref"
                    else subject
                )
        function = self.as_function(file, subject) if not isinstance(subject, Class) else None
        if function is None:  # `bind`, `call` or `apply` is an ordinary method
            return self.value_of(file, operation.arguments[0])
        return function if operation.name == "bind" else self.plain_result(function)

    def item(self, file: OutlinedFile, subject: Value, position: int) -> Value:
        found = []
        for each in self.options(subject):
            is_counted = isinstance(each, Row) and position < len(each.items)
            found.append(each.items[position] if isinstance(each, Row) and is_counted else self.element(each))
        return union(found)


def _outermost(definition: Definition) -> Symbol:
    symbols, symbol = definition.file.outline.symbols, definition.symbol
    while symbol.owner != NONE:
        symbol = symbols[symbol.owner]
    return symbol


def _is_static(definition: Definition) -> bool:
    return "static" in definition.symbol.traits or not definition.is_member


def _is_super(file: OutlinedFile, position: int) -> bool:
    receiver = file.expressions[position]
    return isinstance(receiver, code.SelfReference) and receiver.form == "super"


def _takes(function: Definition, count: int) -> bool:
    """Whether a function has parameters for this many arguments, and needs no more."""
    parameters = function.symbol.parameters
    if count < len(parameters):
        return parameters[count].has_default or parameters[count].passing == "rest"
    return count == len(parameters) or (bool(parameters) and parameters[-1].passing == "rest")
