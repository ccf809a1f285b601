"""Go's rules for binding: packages, the built-in composite types, and the keys of literals."""

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY,
    LIBRARY_MEANING,
    LIBRARY_OF_ANY_TYPE,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Library,
    Meaning,
    Namespace,
    TypeVariable,
    Union,
    Value,
    any_of,
    bound_to,
    is_foreign,
    options_of,
    substitute,
    union,
)
from brownfield.languages.go.details import PREDECLARED, is_exported
from brownfield.languages.go.interfaces import InterfaceBinder
from brownfield.languages.go.modules import is_standard
from brownfield.languages.go.outline_expressions import (
    ASSIGN,
    CHANNEL,
    INDEX,
    LITERAL_KEY,
    MAP,
    NEW,
    RANGE_KEY,
    RANGE_VALUE,
    SLICE,
)
from brownfield.languages.go.packages import GoPackage
from brownfield.languages.go.scopes import GoScope
from brownfield.languages.outlines.expressions import (
    NONE,
    Call,
    Item,
    Member,
    Name,
    Operation,
    Tuple,
    TypeParameter,
    Use,
    Variable,
)
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.memoising import memoised

# The standard packages with generic functions, which can hand back any type.
_GENERIC_PACKAGES = frozenset({"cmp", "errors", "iter", "maps", "reflect", "slices", "sync", "unique", "weak"})


class LanguageBinder(InterfaceBinder):
    """Binds Go as its type checker does, for every platform at once.

    A `Namespace` holds a `GoPackage`, or the import path of a library's package.
    """

    PASSES_RECEIVER = True
    INFERS_RESULTS = False
    STRUCTURAL_INTERFACES = True
    UNKNOWN_TYPES = frozenset({"any", "comparable"})

    # Packages

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        if file.is_standard:
            missing = (
                self.library_name(use.name)
                if use.name in PREDECLARED
                else Meaning("library", value=Namespace(use.name))
            )
            return self.standard_name(use.name, missing)
        scope, known = self._scope(file)
        if use.name not in known:
            known[use.name] = self._package_level(file, scope, use.name)
        return known[use.name]

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        if isinstance(namespace.key, GoPackage):
            return self._in_package(self._scope(file)[0], namespace.key, use.name)
        path = str(namespace.key)
        described = f"{path.removeprefix('golang.org/x/exp/').replace('/', '_')}_{use.name}"
        return self.standard_name(described, self.library_name(f"{path}.{use.name}"))

    def could_mean(self, file: OutlinedFile, use: Use, definition: Definition) -> bool:
        if isinstance(use, Member) and not definition.is_member and use.role != "key":
            # It follows a package's name, if the package was found. Only then can it be a package-level name.
            receiver = self.value_of(file, use.receiver)
            if not (isinstance(receiver, Namespace) and receiver.key == self.package_of(definition.file)):
                return False
        elif not definition.is_member and self.package_of(file) != self.package_of(definition.file):
            return False
        return (use.role != "key" or definition.symbol.kind != "method") and super().could_mean(file, use, definition)

    @memoised
    def _scope(self, file: OutlinedFile) -> tuple[GoScope, dict[str, Meaning]]:
        """The resolver's view from a file, and the package-level names that have been looked up in it."""
        return (GoScope(self.packages, file.path, self.sources.facts(file.path)), {})

    def _package_level(self, file: OutlinedFile, scope: GoScope, name: str) -> Meaning:
        if own := file.declared_in(NONE).get(name):
            return bound_to(own)
        if name in scope.named:
            entry, package = scope.named[name]
            return Meaning("bound" if package else "library", value=Namespace(package or entry.module))
        missing = self._in_package(scope, scope.package, name)
        if missing.status == "bound":
            return missing
        if name in PREDECLARED:
            return self.standard_name(name, self.library_name(name))
        for _, package in scope.dotted if is_exported(name) else ():
            found = self._in_package(scope, package, name) if package else LIBRARY_OF_ANY_TYPE
            if found.status == "bound":
                return found
            missing = missing if found is ABSENT else found
        return missing

    def _in_package(self, scope: GoScope, package: GoPackage, name: str) -> Meaning:
        """A name that is declared once for each platform means all that can be built with the asking file."""
        paths = dict.fromkeys(path for path, _ in scope.find(package, name))
        if paths:
            return any_of(bound_to(self.declared_at(path, [name])) for path in paths)
        return ABSENT if self.packages.is_fully_read(package) else UNKNOWN_MEANING

    # Libraries

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        return LIBRARY_MEANING if is_foreign(receiver) else LIBRARY_OF_ANY_TYPE

    def library_result(self, file: OutlinedFile, call: Call, callee: Library) -> Value:
        """Only a generic function can give one of the repository's types, and no method is generic."""
        package = callee.name.rpartition(".")[0]
        if package and (package in _GENERIC_PACKAGES or not is_standard(package)):
            return super().library_result(file, call, callee)
        return LIBRARY if is_foreign(callee) else UNKNOWN

    # Values

    def find_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        use = file.expressions[position]
        if type(use) is Member and use.role == "key" and isinstance(key := file.expressions[use.receiver], Operation):
            return self._literal_key(file, use, self.value_of(file, key.subject), key.arguments[0])
        return super().find_meaning(file, position)

    def _literal_key(self, file: OutlinedFile, use: Member, literal: Value, plain_name: int) -> Meaning:
        """A key is a field in a struct's literal, and a value in any other."""
        holder = self.underlying(options_of(literal)[0])
        if not isinstance(holder, Library):
            return self.member(file, use, literal)
        plain = self.meaning(file, plain_name)
        if holder.name in (MAP, SLICE) or not is_exported(use.name):
            return Meaning(plain.status, plain.definitions, UNKNOWN)
        is_value = any(each.symbol.kind == "variable" for each in plain.definitions)
        return UNKNOWN_MEANING if is_value else LIBRARY_MEANING

    def bound_of(self, variable: TypeVariable) -> Value:
        """A receiver's type parameter has the constraint that the type's declaration gives it."""
        parameter = variable.file.expressions[variable.position]
        if isinstance(parameter, TypeParameter) and parameter.bound == NONE:
            # The receiver's type is read straight after its parameters.
            for following in range(variable.position, len(variable.file.expressions)):
                if isinstance(name := variable.file.expressions[following], Name):
                    method = variable.file.definition(name.inside)
                    own = self.own_instance(method.owner) if method and method.owner else UNKNOWN
                    if isinstance(own, Instance):
                        declared = dict(zip(own.arguments, self.type_parameters(own.type), strict=False))
                        return declared.get(variable, UNKNOWN)
                    break
        return super().bound_of(variable)

    def as_function(self, file: OutlinedFile, value: Value) -> Function | None:
        return super().as_function(file, self.underlying(value))

    def match_types(
        self, file: OutlinedFile, wanted: Value, given: Value, inferred: dict[TypeVariable | str, Value], depth: int = 0
    ) -> None:
        if isinstance(wanted, TypeVariable) and isinstance(core := self.bound_of(wanted), Library):
            super().match_types(file, core, self.underlying(given), inferred, depth + 1)  # `S ~[]E` gives E too
        if isinstance(wanted, Library | Function):
            given = self.underlying(given)
        if isinstance(wanted, Function) and isinstance(given, Function) and depth < 2:
            for one, other in zip(self._parameter_types(wanted), self._parameter_types(given), strict=False):
                self.match_types(file, one, other, inferred, depth + 1)
        super().match_types(file, wanted, given, inferred, depth)

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        if isinstance(subject, Union):
            return union(self.operate(file, operation, option) for option in subject.options)
        if operation.name == NEW:
            return self.apply_type(subject, ())
        if operation.name in (INDEX, RANGE_KEY, RANGE_VALUE, self.ITERATE):
            return self._element(file, operation, subject)
        if operation.name == LITERAL_KEY or not isinstance(subject, Library):
            return subject
        return self.value_of(file, operation.arguments[0])  # in arithmetic, a constant takes the other side's type

    def _element(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        """What indexing, receiving or ranging gives. Indexing a generic function or type gives it type arguments."""
        if operation.name == INDEX and isinstance(subject, Class | Function):
            written = tuple(self.written_type(file, each) for each in operation.arguments)
            if isinstance(subject, Class):
                return Class(self.apply_type(subject, written))
            given = zip(self.type_parameters(subject.overloads[0]), written, strict=False)
            return Function(subject.overloads, {**subject.bindings, **dict(given)})
        match holder := self.underlying(subject):
            case Library(name, (*_, element)) if name in (SLICE, MAP, CHANNEL):
                if operation.name != RANGE_KEY:
                    return element
                return LIBRARY if name == SLICE else holder.arguments[0]
            case Library() if "." in holder.name and isinstance(file.expressions[operation.subject], Member):
                # It may be a library's generic function, and the index one of the repository's types.
                indices = [self.value_of(file, each) for each in operation.arguments]
                return LIBRARY if is_foreign(holder) and not any(isinstance(e, Class) for e in indices) else UNKNOWN
            case Library():
                return LIBRARY if is_foreign(holder) else UNKNOWN
            case Function() if operation.name != INDEX:
                receives = self.as_function(file, next(iter(self._parameter_types(holder)), UNKNOWN))
                yielded = self._parameter_types(receives)[operation.name == RANGE_VALUE :] if receives else []
                return next(iter(yielded), UNKNOWN)
        return UNKNOWN

    def result_count(self, function: Definition) -> int | None:
        if function.symbol.kind not in CALLABLE_KINDS:
            return None
        written = function.file.expressions[function.symbol.type] if function.symbol.type != NONE else None
        return len(written.items) if isinstance(written, Tuple) else 1

    def takes_other_results(self, file: OutlinedFile, position: int, use: Use) -> bool:
        taken = self._values_taken(file).get(use.call) if use.call != NONE else None
        counts = set(map(self.result_count, self.bind(file, position).definitions)) if taken else set()
        return bool(counts) and counts.isdisjoint({taken, None})

    @memoised
    def _values_taken(self, file: OutlinedFile) -> dict[int, int]:
        """By the position of an expression, how many values the code assigns or returns from it."""
        taken = {}
        for each in file.expressions:
            if type(each) is Item:
                taken[each.subject] = each.position + 1
            elif type(each) is Variable:
                taken[each.value] = 1
            elif type(each) is Operation and each.name == ASSIGN:
                taken[each.subject] = 1
        return taken

    def _parameter_types(self, function: Function) -> list[Value]:
        first = function.overloads[0]
        written = (self.written_type(first.file, each.type) for each in first.symbol.parameters)
        return [substitute(each, function.bindings) for each in written]
