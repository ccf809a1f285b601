"""The last part of the JVM's binder: Scala's rules. One binder serves all three languages, which use each other."""

from collections.abc import Iterator

from msgspec.structs import replace

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    LIBRARY_MEANING,
    UNKNOWN,
    UNKNOWN_MEANING,
    Class,
    Function,
    Instance,
    Library,
    Meaning,
    Namespace,
    Row,
    Value,
    bound_to,
    substitute,
)
from brownfield.languages.facts import Reference
from brownfield.languages.jvm.binding_kotlin import is_extension
from brownfield.languages.jvm.binding_kotlin_calls import KotlinBinder
from brownfield.languages.jvm.binding_names import TOP_PACKAGES
from brownfield.languages.jvm.details import JAVA, OpenScopes
from brownfield.languages.jvm.outline_shared import CASE, SINGLETON
from brownfield.languages.jvm.platform import SCALA_NAMES
from brownfield.languages.jvm.scala_scopes import ScalaScope
from brownfield.languages.jvm.scopes import JvmName
from brownfield.languages.outlines.expressions import NONE, Call, Generic, Member, Name, Operation, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.languages.project import grouped
from brownfield.memoising import memoised

# The containers that all behave, as far as their elements go, like the description of `Seq`.
_SEQUENCES = frozenset(
    """ArrayBuffer Array Future IndexedSeq Iterable Iterator LazyList List ListBuffer Option Seq Set Some Stream Success
    Try Vector""".split()  # noqa: SIM905
)


def is_scala(file: OutlinedFile) -> bool:
    """Whether a file is Scala source."""
    return file.path.endswith(".scala")


class LanguageBinder(KotlinBinder):
    """Binds each use by the rules of its own file's language. In Scala an implicit may supply any member."""

    # Names

    def _resolve(self, file: OutlinedFile, use: Use, form: str) -> JvmName:
        package = self.sources.facts(file.path).scope
        return self._scala_scope(file).resolve(Reference(use.name, use.line, form, package))

    @memoised
    def _scala_scope(self, file: OutlinedFile) -> ScalaScope:
        return ScalaScope(self.classpath, file.path, self.sources.facts(file.path))

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        if not is_scala(file):
            return super().free_name(file, use)
        name, resolved = use.name, self._resolve(file, use, "type" if use.role == "type" else "value")
        declared = self.definitions_of(resolved.declarations) or file.declared_in(NONE).get(name, ())
        spelled = resolved.use.rpartition(".")[2] or name
        if suited := [each for each in declared if each.symbol.name == spelled and self.can_mean(file, use, each)]:
            return self._one_of_companions(use, bound_to(suited))
        for owner in (each for each in declared[::-1] if SINGLETON in each.symbol.modifiers):
            # The map lists no private member, which a companion can import.
            if (found := self.member(file, use, Instance(owner))).status == "bound":
                return found
        if resolved.declarations:
            return UNKNOWN_MEANING
        if resolved.use:
            return Meaning("library", value=Namespace(resolved.use))
        packages = self.sources.facts(file.path).detail_as(OpenScopes).packages
        for package in (JAVA.qualify(home, name) for home in (*packages[::-1], "")):
            if self.classpath.lookup.has_scope(package) or (package == name and name in TOP_PACKAGES):
                return Meaning("library", value=Namespace(package))
        if name in _SEQUENCES or name in ("Map", "::", "Nil"):
            return self.standard_name("ScalaMap" if name == "Map" else "Seq")
        is_ours = not self.scope_of(file).package.startswith("scala.")  # the library has classes in those packages too
        if is_ours and resolved.missing and all(map(self.classpath.is_fully_read, resolved.missing)):
            return Meaning("absent", value=Library(name))
        if name in ("Int", "Char", "Unit", "Any", "String"):
            return self.standard_name(name, self.library_name(name))
        if name in self.scope_of(file).imports or name[:1].isupper() or name in SCALA_NAMES or not name[:1].isalpha():
            return self.library_name(name)
        if use.role == "import":
            return Meaning("library", value=Namespace(name))
        may_be_inherited = self.scope_of(file).wildcards or any(map(self.classpath.has_supertypes, packages))
        return UNKNOWN_MEANING if may_be_inherited else Meaning("absent", value=UNKNOWN)

    def _one_of_companions(self, use: Use, meaning: Meaning) -> Meaning:
        """Of a class and an object with one name, a type means the class and a value the object."""
        wants_object = use.role != "type"
        kept = [each for each in meaning.definitions if (SINGLETON in each.symbol.modifiers) == wants_object]
        return replace(meaning, definitions=tuple(kept)) if kept and meaning.definitions[1:] else meaning

    def suited_to(self, file: OutlinedFile, use: Use, meaning: Meaning) -> Meaning:
        suited = super().suited_to(file, use, meaning)
        return self._one_of_companions(use, suited) if is_scala(file) else suited

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        symbol = definition.symbol
        if is_scala(file) and use.role == "type" and SINGLETON in symbol.modifiers:
            return False
        if is_scala(file) and use.role == "value" and "alias" in symbol.traits:
            return False
        return super().can_mean(file, use, definition)

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        found = super().in_namespace(file, use, namespace)
        if is_scala(file) and found.status == "absent" and not use.name[:1].isupper():
            return replace(found, status="unknown")  # a package object may inherit it
        return found

    # Members

    def member(self, file: OutlinedFile, use: Use, receiver: Value) -> Meaning:
        if not is_scala(file):
            return super().member(file, use, receiver)
        if isinstance(receiver, Function) and not receiver.overloads[0].symbol.parameters:
            receiver = self.plain_result(receiver)  # its empty parentheses are left out
        if isinstance(receiver, Row) and use.name[1:].isdigit():
            return Meaning("library", value=self.item(file, receiver, int(use.name[1:]) - 1))
        found = super().member(file, use, receiver)
        if found.status == "absent" and not isinstance(receiver, Namespace):
            # The cases of an enum are reached through its companion.
            declared = self._namesake(receiver, wants_object=False)
            if declared and "abstract" in declared.symbol.traits:
                cases = declared.file.declared_in(declared.position).get(use.name, ())
                found = bound_to((e for e in cases if "static" in e.symbol.traits or CASE in e.symbol.modifiers), found)
            found = UNKNOWN_MEANING if found.status == "absent" and isinstance(use, Member) else found
        return self._one_of_companions(use, found) if not found.alternatives else found

    def _namesake(self, value: Value, *, wants_object: bool) -> Definition | None:
        """The companion of an object or of a class."""
        instance = self.concrete(value)
        if not isinstance(instance, Instance) or (SINGLETON in instance.type.symbol.modifiers) == wants_object:
            return None
        namesakes = (each for each in instance.type.overloads if each.symbol.kind == "type")
        return next((each for each in namesakes if (SINGLETON in each.symbol.modifiers) == wants_object), None)

    def extensions_named(self, file: OutlinedFile, use: Use) -> Iterator[Definition]:
        if not is_scala(file):
            yield from super().extensions_named(file, use)
        elif isinstance(use, Member):
            paths = [path for path, _ in self._resolve(file, use, "selected_call").declarations]
            for one in (file, *self.sources.files(paths)):
                yield from self._extensions_of(one).get(use.name, ())

    @memoised
    def _extensions_of(self, file: OutlinedFile) -> dict[str, list[Definition]]:
        return grouped(filter(is_extension, file.definitions), lambda each: each.symbol.name)

    def library_member(self, use: Use, receiver: Library) -> Meaning:
        return LIBRARY_MEANING if use.name in ("==", "!=") else super().library_member(use, receiver)

    def overrides(self, definition: Definition, inherited: Definition) -> bool:
        return (definition.symbol.kind == "type") == (inherited.symbol.kind == "type") and super().overrides(
            definition, inherited
        )

    def implements(self, member: Definition, required: Definition) -> bool:
        """Parameter lists and abstract types leave too many ways to match, so in Scala the name is enough."""
        return "abstract" not in member.symbol.traits if is_scala(member.file) else super().implements(member, required)

    # Calls

    def as_function(self, file: OutlinedFile, value: Value) -> Function | None:
        """Calling the companion of a class makes an instance, unless it has an `apply` of its own."""
        function = super().as_function(file, value)
        declared = self._namesake(value, wants_object=False) if is_scala(file) else None
        return function or (self.constructor(Instance(declared)) if declared else None)

    def call_result(self, file: OutlinedFile, call: Call, callee: Value) -> Value:
        declared = self._namesake(callee, wants_object=False) if is_scala(file) else None
        function = super().as_function(file, callee) if declared else None
        if declared and not (function and any(self.accepts(each, call) for each in function.overloads)):
            return self.construct(file, call, Class(Instance(declared)))
        return super().call_result(file, call, callee)

    def constructors_called(self, file: OutlinedFile, position: int) -> tuple[Definition, ...]:
        """Calling an object runs its `apply` or `invoke`."""
        value, use = self.value_of(file, position), file.expressions[position]
        call = file.call_of(use) if isinstance(use, Name | Member) else None
        if call and isinstance(value, Instance) and (function := self.as_function(file, value)):
            return tuple(each for each in function.overloads if self.accepts(each, call))
        return super().constructors_called(file, position)

    def refuses(self, file: OutlinedFile, position: int, use: Use) -> bool:
        """Several arguments may be taken as one tuple, and an implicit may supply an overload for a receiver."""
        definitions, call = self.bind(file, position).definitions, file.call_of(use)
        if not is_scala(file) and any(is_scala(each.file) for each in definitions):
            return False
        if is_scala(file) and call and definitions:
            function = self.as_function(file, self.value_of(file, position))
            if function is None or (
                definitions[0].symbol.kind == "type" and SINGLETON in definitions[0].symbol.modifiers
            ):
                return False
            if any(len(each.symbol.parameters) < 2 for each in function.overloads):
                return False
        return super().refuses(file, position, use)

    def specialised(self, file: OutlinedFile, position: int, generic: Generic) -> Value:
        """`empty[Cart]` gives type arguments to a method without parameters, and `Box[Cart](...)` to an `apply`."""
        base = file.expressions[generic.base] if generic.base != NONE else None
        if is_scala(file) and isinstance(base, Name | Member) and base.role != "type":
            value, definitions = self.value_of(file, generic.base), self.meaning(file, generic.base).definitions
            if definitions and definitions[0].symbol.kind in CALLABLE_KINDS and not isinstance(value, Function):
                written = (self.written_type(file, each) for each in generic.arguments)
                return substitute(value, dict(zip(self.type_parameters(definitions[0]), written, strict=False)))
            if isinstance(value, Instance):
                return value
        return super().specialised(file, position, generic)

    def operate(self, file: OutlinedFile, operation: Operation, subject: Value) -> Value:
        if not is_scala(file):
            return super().operate(file, operation, subject)
        given = self.value_of(file, operation.arguments[0]) if operation.arguments else UNKNOWN
        instance = self.concrete(subject)
        match operation.name:
            case "extract":
                return self._extracted(file, given, subject)
            case "iterate":  # `for` passes its body to `map`
                mapping = self.value_of_meaning(self.member_named(file, subject, "map"))
                if (element := self._first_parameter(file, self._first_parameter(file, mapping))) is not UNKNOWN:
                    return element
                return instance.arguments[-1] if isinstance(instance, Library) and instance.arguments else UNKNOWN
            case "yield" if isinstance(instance, Instance | Library) and instance.arguments:
                return replace(instance, arguments=(*instance.arguments[:-1], given))
            case "yield":
                return UNKNOWN
        return super().operate(file, operation, subject)

    def _first_parameter(self, file: OutlinedFile, value: Value) -> Value:
        function = self.as_function(file, value)
        if function is None or not (first := function.overloads[0]).symbol.parameters:
            return UNKNOWN
        return substitute(self.written_type(first.file, first.symbol.parameters[0].type), function.bindings)

    def _extracted(self, file: OutlinedFile, extractor: Value, subject: Value) -> Value:
        """The instance that a case class's pattern matches, with the type arguments that the subject shows."""
        declared = self._namesake(extractor, wants_object=False)
        if isinstance(extractor, Class) and isinstance(extractor.instance, Instance):
            declared = extractor.instance.type
        if declared is None or not (CASE in declared.symbol.modifiers or declared.file.is_standard):
            return UNKNOWN
        return self.narrowed(file, subject, declared)
