"""The part of binding Go that knows which types implement which interfaces, though no code says so."""

from collections.abc import Iterator

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    Function,
    Instance,
    Library,
    Meaning,
    Row,
    Value,
    options_of,
)
from brownfield.languages.go.details import is_exported
from brownfield.languages.go.method_sets import MethodSetBinder
from brownfield.languages.go.outline_expressions import ASSIGN
from brownfield.languages.outlines.expressions import NONE, Call, Generic, InstanceOf, Item, Member, Name, Operation


class InterfaceBinder(MethodSetBinder):
    """Compares method sets."""

    IMPLICIT_INTERFACES = True

    def is_published(self, member: Definition) -> bool:
        return is_exported(member.symbol.name)

    def overridden(self, definition: Definition) -> list[Definition]:
        """The methods of the interfaces that this method's type implements, alone or embedded in another type."""
        owner, name = definition.owner, definition.symbol.name
        if owner is None or definition.symbol.kind != "method":
            return []
        paths = self.sources.mentioning(name, self.sources.family_paths(definition.file.path))
        namesakes = [
            each
            for file in self.sources.files(self.sources.mentioning("interface", paths))
            for each in file.definitions
            if each.symbol.name == name and "abstract" in each.symbol.traits and each.symbol.kind == "method"
            if each is not definition and self._same_signature(definition, each)
        ]
        holders = [each for each in options_of(self.own_instance(owner)) if isinstance(each, Instance)]
        found = [each for each in namesakes if self._any_implements(holders, each)]
        if len(found) < len(namesakes):
            holders = self._embedding(holders, definition)
            found += [each for each in namesakes if each not in found and self._any_implements(holders, each)]
        return found

    def required_methods(self, interface: Instance) -> list[Definition]:
        """The methods of an interface and of those that it embeds, as far as they can be seen."""
        methods: dict[str, Definition] = {}
        pending: list[Value] = [interface]
        seen = set()
        while pending:
            holder = self.underlying(pending.pop())
            if isinstance(holder, Instance) and "interface" in holder.type.symbol.traits and holder.type not in seen:
                seen.add(holder.type)
                for name, declared in holder.type.file.declared_in(holder.type.position).items():
                    methods.setdefault(name, declared[0])
                pending += self.embedded(holder)
        return list(methods.values())

    def unmet_conversions(self, file: OutlinedFile) -> Iterator[tuple[int, Definition, Definition]]:
        """Each place where a value is used as an interface that its type lacks a method of.

        Gives the line, the value's type, and the interface's method. One with other parameters counts as lacking.
        """
        for position, wanted in self._conversions(file):
            if isinstance(wanted, Instance) and (required := self.required_methods(wanted)):
                given = self.value_of(file, position)
                if isinstance(given, Instance) and given.type is not wanted.type and (line := _line_of(file, position)):
                    yield from ((line, given.type, each) for each in required if self._lacks(file, given, each))

    def _conversions(self, file: OutlinedFile) -> Iterator[tuple[int, Value]]:
        """Each value that is assigned, returned, passed or converted, with the type that is wanted of it."""
        for expression in file.expressions:
            if type(expression) is Operation and expression.name == ASSIGN:
                yield expression.subject, self.value_of(file, expression.arguments[0])
            elif type(expression) is Call and expression.arguments:
                callee = self.value_of(file, expression.callee)
                if isinstance(callee, Function) and len(callee.overloads) == 1:
                    chosen = callee.overloads[0]
                    for parameter, argument in self.pairs(expression, chosen, callee):
                        if not (expression.has_spread and parameter.passing == "rest"):
                            yield argument, self.written_type(chosen.file, parameter.type)

    def _lacks(self, file: OutlinedFile, given: Instance, required: Definition) -> bool:
        found = self._method(given, required, file)
        if found.status != "bound":
            return found.status == "absent"
        return not any(self._same_signature(each, required) for each in found.definitions)

    def _method(self, holder: Instance, required: Definition, *others: OutlinedFile) -> Meaning:
        """What a type has under the name of an interface's method, as seen from the files that could declare it."""
        name = required.symbol.name
        found = [self.member_named(each, holder, name) for each in (*others, holder.type.file, required.file)]
        return next((each for each in found if each.status != "absent"), found[0])

    def _any_implements(self, holders: list[Instance], method: Definition) -> bool:
        required = self.required_methods(Instance(method.owner)) if method.owner else []
        return any(not any(self._lacks(each.type.file, each, one) for one in required) for each in holders)

    def _embedding(self, embedded: list[Instance], method: Definition) -> list[Instance]:
        """The types that get `method` by embedding one of some types, at any depth."""
        found: dict[Definition, Instance] = {}
        names = {each.type.symbol.name for each in embedded} - {""}
        while names:
            name = names.pop()
            paths = self.sources.mentioning(name, self.sources.family_paths(method.file.path))
            paths = [path for path in paths if any(d.name == name for d in self.sources.project.declarations(path))]
            for each in (each for file in self.sources.files(paths) for each in file.definitions):
                if each.symbol.bases and each.symbol.name and each not in found:
                    holder = Instance(each)
                    if method in self.member_named(each.file, holder, method.symbol.name).definitions:
                        found[each] = holder
                        names.add(each.symbol.name)
        return list(found.values())

    def _same_signature(self, method: Definition, required: Definition) -> bool:
        """False only where the parameters or results of the two surely differ."""
        if method.symbol.kind != "method":
            return False
        ours, theirs = method.symbol.parameters, required.symbol.parameters
        if [each.passing for each in ours] != [each.passing for each in theirs]:
            return False
        pairs = [(one.type, other.type) for one, other in zip(ours, theirs, strict=True)]
        return not any(
            _differ(self.written_type(method.file, one), self.written_type(required.file, other))
            for one, other in (*pairs, (method.symbol.type, required.symbol.type))
        )


# Predeclared names for one type.
_SYNONYMS = {"byte": "uint8", "rune": "int32"}


def _differ(first: Value, second: Value) -> bool:
    """Whether two types are surely not identical. A library's type may be an alias of any other."""
    match first, second:
        case Row(), Row():
            return len(first.items) != len(second.items) or any(map(_differ, first.items, second.items))
        case (Row(), _) | (_, Row()):
            return True
        case Instance(), Instance():
            is_named = bool(first.type.symbol.name and second.type.symbol.name)
            return is_named and first.type.symbol.name != second.type.symbol.name
        case Library(one), Library(other) if _is_built_in(one) and _is_built_in(other):
            is_same = _SYNONYMS.get(one, one) == _SYNONYMS.get(other, other)
            return not is_same or any(map(_differ, first.arguments, second.arguments))
        case (Instance(), Library(name)) | (Library(name), Instance()):
            return _is_built_in(name)
    return False


def _is_built_in(name: str) -> bool:
    return bool(name) and "." not in name


def _line_of(file: OutlinedFile, position: int) -> int:
    """The line of the last name in an expression, or 0 if it has none."""
    while position != NONE:
        match expression := file.expressions[position]:
            case Name() | Member():
                return expression.line
            case Call(inner) | InstanceOf(inner) | Generic(inner) | Item(inner) | Operation(subject=inner):
                position = inner
            case _:
                break
    return 0
