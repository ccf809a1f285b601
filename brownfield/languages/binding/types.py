"""The binder's first step: what written types stand for, and which supertypes a type has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Protocol

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    NOTHING,
    UNKNOWN,
    Bindings,
    Class,
    Function,
    Instance,
    Intersection,
    Library,
    Meaning,
    Row,
    SelfType,
    TypeVariable,
    Union,
    Value,
    substitute,
    union,
)
from brownfield.languages.facts import Facts
from brownfield.languages.outlines.expressions import (
    NONE,
    Both,
    Either,
    Generic,
    Member,
    Name,
    Operation,
    SelfReference,
    Tuple,
    TypeOf,
    TypeParameter,
)
from brownfield.languages.project import Project


class Sources(Protocol):
    """What the binder may ask about the files of one snapshot."""

    @property
    def project(self) -> Project: ...

    def facts(self, path: str) -> Facts:
        """The imports and declarations that the map has for a file."""

    def file(self, path: str) -> OutlinedFile | None:
        """A file's outline, made on demand. None where it is not source that can be read."""

    def mentioning(self, word: str, paths: Iterable[str]) -> list[str]:
        """Those of `paths` whose text holds a word. It is much cheaper than outlining them."""

    def family_paths(self, path: str) -> list[str]:
        """Every source file that is in a language of the same family as `path`, in path order."""

    def files(self, paths: Iterable[str]) -> list[OutlinedFile]:
        """The outlines of many files, which is quicker than asking for each."""


class TypeBinder(ABC):
    """Reads written types and hierarchies."""

    # The name, in the standard library's outline, of the type of null.
    NULL_TYPES: ClassVar[frozenset[str]] = frozenset()
    # Written types that say nothing of a value, such as `any`.
    UNKNOWN_TYPES: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, sources: Sources, standard_library: OutlinedFile) -> None:
        self.sources, self.project, self.standard_library = sources, sources.project, standard_library
        self._type_parameters: dict[Definition, tuple[TypeVariable, ...]] = {}
        self._ancestors: dict[Definition, tuple[Value, ...]] = {}
        self._extensions: dict[OutlinedFile, dict[Definition | str, list[Definition]]] = {}

    @abstractmethod
    def value_of(self, file: OutlinedFile, position: int) -> Value: ...

    @abstractmethod
    def meaning(self, file: OutlinedFile, position: int) -> Meaning: ...

    @abstractmethod
    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value: ...

    def written_type(self, file: OutlinedFile, position: int) -> Value:
        """Any value of the type that is written at a position. A type that refers to itself is unknown there."""
        if position == NONE:
            return UNKNOWN
        known = file.written_types.get(position)
        if known is None:
            file.written_types[position] = UNKNOWN
            known = file.written_types[position] = self.read_type(file, position)
        return known

    def read_type(self, file: OutlinedFile, position: int) -> Value:
        """`written_type`, worked out afresh."""
        match expression := file.expressions[position]:
            case Generic():
                arguments = tuple(self.written_type(file, each) for each in expression.arguments)
                return self.apply_type(self.value_of(file, expression.base), arguments)
            case Either():
                return union(self.written_type(file, each) for each in expression.options)
            case Both():
                return Intersection(tuple(self.written_type(file, each) for each in expression.parts))
            case Tuple():
                return Row(tuple(self.written_type(file, each) for each in expression.items))
            case TypeOf():
                return self.value_of(file, expression.value)
            case Operation():
                return self.operate(file, expression, self.written_type(file, expression.subject))
            case SelfReference():
                return self.self_type(file, expression.inside)
            case Name() | Member():
                for definition in self.meaning(file, position).definitions[:1]:
                    if definition.symbol.kind in ("variable", "field") and definition.symbol.value != NONE:
                        return self.written_type(definition.file, definition.symbol.value)  # an alias by assignment
        return self.apply_type(self.value_of(file, position), ())

    def apply_type(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        """Any value of a type, given the type itself and its type arguments."""
        match named:
            case Class(Instance(definition)):
                return self.instantiate(definition, arguments)
            case Class():
                return self.apply_type(named.instance, arguments)
            case Library() if named.name in self.UNKNOWN_TYPES:
                return UNKNOWN
            case Library():
                return NOTHING if named.name in self.NULL_TYPES else Library(named.name, arguments or named.arguments)
            case Union():
                return union(self.apply_type(option, arguments) for option in named.options)
        return named

    def instantiate(self, definition: Definition, arguments: tuple[Value, ...] = ()) -> Value:
        """Any value of a declared type. An alias gives way to what it stands for."""
        if "alias" not in definition.symbol.traits:
            return Instance(definition, arguments)
        aliased = self.written_type(definition.file, definition.symbol.type)
        return substitute(aliased, self.bindings_of(Instance(definition, arguments)))

    def standard_type(self, name: str, *arguments: Value) -> Value:
        """Any value of a type in the standard library, whether or not that is described."""
        for definition in self.standard_library.declared_in(NONE).get(name, ()):
            if definition.symbol.kind == "type":
                return self.instantiate(definition, arguments)
        return self.apply_type(Library(name), arguments)

    def type_parameters(self, definition: Definition) -> tuple[TypeVariable, ...]:
        """A symbol's type parameters. One without a name has those of the symbols around it."""
        known = self._type_parameters.get(definition)
        if known is None:
            self._type_parameters[definition] = ()
            is_own = definition.symbol.name or definition.symbol.kind != "type"
            declaring = [definition] if is_own else definition.enclosing()
            written = (self.written_type(each.file, at) for each in declaring for at in each.symbol.type_parameters)
            variables = dict.fromkeys(each for each in written if isinstance(each, TypeVariable))
            known = self._type_parameters[definition] = tuple(variables)
        return known

    def bindings_of(self, instance: Instance) -> Bindings:
        """What each of a type's parameters stands for in one instance."""
        if not instance.arguments:
            return {}
        return dict(zip(self.type_parameters(instance.type), instance.arguments, strict=False))

    def own_instance(self, definition: Definition) -> Value:
        """What `self` is inside a type or an extension."""
        if definition.symbol.kind == "extension":
            return self.written_type(definition.file, definition.symbol.type)
        return Instance(definition, self.type_parameters(definition))

    def self_type(self, file: OutlinedFile, inside: int) -> Value:
        """What `self` is inside a symbol."""
        for definition in file.enclosing(inside):
            if definition.symbol.kind in ("type", "extension"):
                return SelfType(self.own_instance(definition))
        return UNKNOWN

    def bound_of(self, variable: TypeVariable) -> Value:
        """The most that is known of a value whose type is a type parameter."""
        parameter = variable.file.expressions[variable.position]
        if not isinstance(parameter, TypeParameter):
            return UNKNOWN
        return self.written_type(variable.file, parameter.bound if parameter.bound != NONE else parameter.default)

    def ancestors(self, instance: Instance) -> list[Value]:
        """An instance as its own type and as each supertype, in the order in which members are looked for.

        A supertype that is not in the repository is among them as a `Library`, or as unknown.
        """
        inherited = self._ancestors.get(instance.type)
        if inherited is None:
            self._ancestors[instance.type] = (UNKNOWN,)
            inherited = self._ancestors[instance.type] = self.linearise(self.bases(instance.type))
        if not inherited:
            return [instance]
        bindings = self.bindings_of(instance)
        return [instance, *(substitute(each, bindings) for each in inherited)]

    def bases(self, definition: Definition) -> list[Value]:
        """A type's direct supertypes, those that its other parts add included."""
        found: list[Value] = []
        for part in self.parts(definition, ""):
            bindings = self.part_bindings(part, Instance(definition, self.type_parameters(definition)))
            for position in part.symbol.bases:
                base = substitute(self.written_type(part.file, position), bindings)
                found += base.parts if isinstance(base, Intersection) else [base]
        return [base if isinstance(base, Instance | Library) else UNKNOWN for base in found]

    def linearise(self, bases: list[Value]) -> tuple[Value, ...]:
        """All supertypes, depth first, with one that several share coming after all of those."""
        order: dict[object, Value] = {}
        for base in bases:
            for each in self.ancestors(base) if isinstance(base, Instance) else [base]:
                key = each.type if isinstance(each, Instance) else each.name if isinstance(each, Library) else each
                order.pop(key, None)
                order[key] = each
        return tuple(order.values())

    def parts(self, definition: Definition, member: str) -> list[Definition]:
        """The declarations that make up a type: itself, others of its name, and its extensions.

        A language in which they can stand in other files adds those that may supply `member`, or with "", a supertype.
        """
        own = [each for each in definition.overloads if each.symbol.kind in ("type", "namespace")]
        return own + self.extensions_in(definition.file, definition) if definition.file.extensions else own

    def part_bindings(self, part: Definition, instance: Instance) -> Bindings:
        """What the type parameters of one part of a type stand for in an instance."""
        if not instance.arguments:
            return {}
        own = self.own_instance(part)
        pairs = zip(own.arguments if isinstance(own, Instance) else (), instance.arguments, strict=False)
        return {variable: value for variable, value in pairs if isinstance(variable, TypeVariable)}

    def extensions_in(self, file: OutlinedFile, extended: Definition | str) -> list[Definition]:
        """A file's extensions of a declared type, or of the library's type with a name."""
        if file not in self._extensions:
            by_type = self._extensions[file] = {}
            for extension in file.extensions:
                match self.own_instance(extension):
                    case Instance(type=key) | Library(name=key):
                        by_type.setdefault(key, []).append(extension)
        return self._extensions[file].get(extended, [])

    def as_ancestor(self, value: Value, definition: Definition) -> Instance | None:
        """A value seen as an instance of one of its supertypes, or None if it is not known to have that one."""
        value = self.concrete(value)
        ancestors = self.ancestors(value) if isinstance(value, Instance) else []
        return next((each for each in ancestors if isinstance(each, Instance) and each.type is definition), None)

    def concrete(self, value: Value) -> Value:
        """A value with `self` and type parameters replaced by the type whose members they have."""
        for _ in range(8):  # type parameters can be bounded by each other
            match value:
                case SelfType():
                    value = value.instance
                case TypeVariable():
                    value = self.bound_of(value)
                case _:
                    return value
        return UNKNOWN

    def declared_value(self, definition: Definition) -> Value:
        """What a lambda, a literal or a type without a name stands for."""
        return self.own_instance(definition) if definition.symbol.kind == "type" else Function((definition,))
