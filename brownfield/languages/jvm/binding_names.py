"""The first part of the JVM's binder: names that come from imports, packages and the standard library."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import ABSENT, UNKNOWN, UNKNOWN_MEANING, Library, Meaning, Namespace, bound_to
from brownfield.languages.jvm.builds import Builds
from brownfield.languages.jvm.classpath import Classpath
from brownfield.languages.jvm.details import JAVA, KINDS, TYPES
from brownfield.languages.jvm.platform import JAVA_TYPES, KOTLIN_FUNCTIONS, KOTLIN_TYPES
from brownfield.languages.jvm.scopes import GENERATED, JavaScope
from brownfield.languages.names.lookup import ResolvedName
from brownfield.languages.outlines.expressions import NONE, Imported, Member, Name, Use
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.languages.project import Located, grouped
from brownfield.memoising import memoised
from brownfield.repository.paths import parent

# A project puts a file in one of these packages to reach its hidden members, and does not own the package.
_PLATFORM_ROOTS = ("java", "javax", "jakarta", "kotlin", "kotlinx", "scala", "android", "androidx")
# The packages whose types `standard_library.stub` describes, by their simple names.
_DESCRIBED = (
    *("java.lang", "java.util", "java.io", "kotlin", "com.google.common", "org.assertj"),
    *("org.junit", "org.mockito", "org.springframework.data"),
)
TOP_PACKAGES = frozenset({"java", "javax", "jakarta", "kotlin", "kotlinx", "scala", "android", "com", "org", "io"})
# Marks a use that the code does not spell as a call with any arguments: no file's first expression is a call.
ANY_CALL = 0
UNSEEN = Meaning("library", value=UNKNOWN)


def is_java(file: OutlinedFile) -> bool:
    """Whether a file is in Java, as the standard library's description is."""
    return file.is_standard or file.path.endswith(".java")


class _FileScope:
    """One file's package and imports."""

    def __init__(self, classpath: Classpath, binder: Binder, path: str) -> None:
        facts = binder.sources.facts(path)
        self.package, self.module = facts.scope, classpath.builds.module_of(path)
        self.resolver = JavaScope(classpath, path, facts)
        self.wildcards = [each.module for each in facts.imports if each.form == "wildcard"]
        self.top_packages = {name.partition(".")[0] for name in (facts.scope, *(each.module for each in facts.imports))}
        self.imports: dict[str, list[str]] = {}
        for each in facts.imports:
            if each.form != "wildcard":
                self.imports.setdefault(each.alias or each.module.rpartition(".")[2], []).append(each.module)
        self.free_names: dict[tuple[str, str, bool], list[Meaning]] = {}


class NameBinder(Binder):
    """Finds what no scope or type around a use supplies. A `Namespace` holds a package's name, or a facade's files."""

    @cached_property
    def classpath(self) -> Classpath:
        """What the repository declares."""
        return Classpath(self.project, Builds(self.project))

    @memoised
    def scope_of(self, file: OutlinedFile) -> _FileScope:
        """A file's package and imports."""
        return _FileScope(self.classpath, self, file.path)

    def imported(self, file: OutlinedFile, imported: Imported) -> Meaning:
        return self._qualified(file, imported.module, Member("", 0, NONE, NONE, "import"))

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        if file.is_standard:
            return self.standard_name(use.name, self.library_name(use.name))
        meanings = self.in_scope(file, use)
        if bound := [each for each in meanings if each.status == "bound"]:
            if meanings[0].status == "library" and use.name in self.scope_of(file).imports:
                return UNKNOWN_MEANING
            if bound[1:] and bound[0].definitions and file.call_of(use):
                bound = [self.best_fit(file, use, bound)]
            if len(bound) == len(meanings) or self.takes_call(file, use, bound[0]):
                return bound[0]
        scope, name = self.scope_of(file), use.name
        if name in scope.imports and meanings:
            return next((each for each in meanings if each.status == "library"), meanings[0])
        is_package = name in TOP_PACKAGES or name in scope.top_packages or self.classpath.lookup.has_scope(name)
        if name[:1].islower() and use.call == NONE and (is_package or use.role == "type"):
            return Meaning("library", value=Namespace(name))
        is_supplied = name in JAVA_TYPES if is_java(file) else name in KOTLIN_TYPES or name in KOTLIN_FUNCTIONS
        if is_supplied or any(each.status != "absent" for each in meanings) or file.path.endswith(".kts"):
            return self.outside_name(file, use, is_described=is_supplied)
        if name in GENERATED or not self.classpath.is_fully_read(JAVA.qualify(scope.package, name)):
            return self.library_name(name)
        return Meaning("absent", value=Namespace(name) if name.islower() and use.call == NONE else ABSENT.value)

    def outside_name(self, file: OutlinedFile, use: Use, *, is_described: bool) -> Meaning:
        """A name that the language, or a library's wildcard import, supplies."""
        otherwise = self.library_name(use.name) if use.name[:1].isupper() or use.call != NONE else UNSEEN
        return self.standard_name(use.name, otherwise) if is_described else otherwise

    def takes_call(self, file: OutlinedFile, use: Use, meaning: Meaning) -> bool:
        """Whether a use is no call of functions, or its arguments fit one of them."""
        call = file.call_of(use)
        if call is None or not meaning.definitions:
            return True
        return any(each.symbol.kind not in CALLABLE_KINDS or self.accepts(each, call) for each in meaning.definitions)

    def in_scope(self, file: OutlinedFile, use: Use) -> list[Meaning]:
        """What a name means through each import, in the file, in its package and through each wildcard."""
        scope, key = self.scope_of(file), (use.name, use.role, use.call == NONE)
        if key not in scope.free_names:
            scope.free_names[key] = []  # an import from a type looks for extensions, which are looked for here
            any_use = Name(use.name, 0, NONE, use.role, NONE, NONE if use.call == NONE else ANY_CALL)
            scope.free_names[key] = list(self._in_scope(file, scope, any_use))
        return scope.free_names[key]

    def _in_scope(self, file: OutlinedFile, scope: _FileScope, use: Use) -> Iterator[Meaning]:
        imported = []
        for module in scope.imports.get(use.name, ()):
            found = self._qualified(file, module, Member(use.name, 0, NONE, NONE, "import", use.call))
            if (suited := self._suited(file, use, found.definitions)) or not found.definitions:
                imported.append(replace(found, definitions=tuple(suited)))
        yield from imported
        # An import hides all else, but for the overloads of a Kotlin function.
        if imported and (
            is_java(file) or use.role == "type" or (use.name[:1].isupper() and not imported[0].definitions)
        ):
            return
        if own := self._suited(file, use, file.declared_in(NONE).get(use.name, ())):
            yield bound_to(own)
        form = "type" if use.role == "type" else "value" if use.call == NONE else "call"
        hit = scope.resolver.simple_name(use.name, form)
        if hit and (found := self._located(file, use, hit[0])).status == "bound":
            yield found
        for module in scope.wildcards:
            is_type = module.rpartition(".")[2][:1].isupper()
            found = self._qualified(file, f"{module}.{use.name}", use)
            if found.status != "library" or is_type or not is_java(file) or use.role == "type" or use.call == NONE:
                yield found

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        if isinstance(namespace.key, str):
            return self._in_package(file, use, namespace.key)
        files = self.sources.files(namespace.key if isinstance(namespace.key, tuple) else ())
        return bound_to((each for one in files for each in one.declared_in(NONE).get(use.name, ())), UNSEEN)

    def _qualified(self, file: OutlinedFile, name: str, use: Use) -> Meaning:
        """What a full name means. Only its last part must suit the use."""
        parts = name.split(".")
        start = next((at for at, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
        if found := self.classpath.qualified(self.scope_of(file).module, name, TYPES):
            start = len(parts) - len(found.rest) - 1
        meaning = Meaning("library", value=Namespace(".".join(parts[:start])))
        for count, part in enumerate(parts[start:], start + 1):
            role, call = (use.role, use.call) if count == len(parts) else ("type" if is_java(file) else "import", NONE)
            if meaning.status != "absent":
                meaning = self.member(file, Member(part, 0, NONE, NONE, role, call), self.value_of_meaning(meaning))
        return meaning

    def _in_package(self, file: OutlinedFile, use: Use, package: str) -> Meaning:
        name, full = use.name, JAVA.qualify(package, use.name)
        kinds = TYPES if is_java(file) else KINDS["call"] | KINDS["value"]
        if found := self.classpath.member(self.scope_of(file).module, package, name, kinds):
            return self._located(file, use, found)
        is_ours = self.classpath.lookup.has_scope(package)
        is_called = use.call != NONE and not is_java(file)
        if name[:1].islower() and (self.classpath.lookup.has_scope(full) or not (is_ours or is_called)):
            return Meaning("library", value=Namespace(full) if use.call == NONE else Library())
        if not is_ours and package.startswith(_DESCRIBED):
            return self.standard_name(name, self.library_name(name))
        is_shared = package.partition(".")[0] in _PLATFORM_ROOTS
        if is_ours and not is_shared and name not in GENERATED and self.classpath.is_fully_read(full):
            return Meaning("absent", value=Namespace(full) if name[:1].islower() and not is_called else Library(name))
        return self.library_name(name)

    def _located(self, file: OutlinedFile, use: Use, found: ResolvedName) -> Meaning:
        declarations = found.declarations
        if all(declaration.kind in TYPES for _, declaration in declarations):
            declarations = self.classpath.nearest_to(parent(file.path), self.scope_of(file).module, found)
        if declarations[0][1].kind == "facade" or not found.use.endswith((declarations[0][1].name, "$")):
            return Meaning("bound", value=Namespace(tuple(path for path, _ in declarations)))
        definitions = self.definitions_of(declarations)
        if not definitions:
            return UNKNOWN_MEANING
        return bound_to(self._suited(file, use, definitions), ABSENT)

    def definitions_of(self, declarations: tuple[Located, ...]) -> tuple[Definition, ...]:
        """The symbols behind some of the map's declarations."""
        found: list[Definition] = []
        for path, declaration in declarations:
            if file := self.sources.file(path):
                found += self._by_dotted_name(file).get(declaration.qualified_name, ())
        return tuple(dict.fromkeys(found))

    @memoised
    def _by_dotted_name(self, file: OutlinedFile) -> dict[str, list[Definition]]:
        return grouped((each for each in file.definitions if each.symbol.name), lambda each: each.dotted_name)

    def _suited(self, file: OutlinedFile, use: Use, definitions: tuple[Definition, ...]) -> list[Definition]:
        return [each for each in definitions if self.can_mean(file, use, each)]
