"""Scala's scoping rules: what the names in one file stand for."""

from collections.abc import Iterator

from msgspec.structs import replace

from brownfield.languages.facts import Facts, Import, Reference
from brownfield.languages.jvm.classpath import Classpath
from brownfield.languages.jvm.details import SCALA, TYPES, OpenScopes, ScalaImport
from brownfield.languages.jvm.platform import EVERYDAY_MEMBERS, SCALA_NAMES
from brownfield.languages.jvm.scopes import UNKNOWN, JvmName
from brownfield.languages.names.lookup import Kinds, ResolvedName, enclosing
from brownfield.languages.project import Located
from brownfield.repository.paths import parent

_EXTENSION = frozenset({"extension"})
_VALUES = TYPES | _EXTENSION | {"function", "property", "constant"}
_KINDS = {"type": TYPES - {"object"} | {"constant"}, "value": _VALUES, "pattern": _VALUES}


class ScalaScope:
    """Resolves the names in one Scala file."""

    def __init__(self, classpath: Classpath, path: str, facts: Facts) -> None:
        self._classpath, self._path = classpath, path
        self._module = classpath.builds.module_of(path)
        scopes = facts.detail_as(OpenScopes)
        self._packages, self._types = frozenset(scopes.packages), frozenset(scopes.types)
        self._named: dict[str, list[tuple[Import, JvmName]]] = {}
        self._wildcards: list[tuple[Import, JvmName]] = []
        # What each of the file's imports stands for. An import is itself resolved through those before it.
        self.imports: list[JvmName] = []
        for entry in facts.imports:
            imported = self._resolve(entry.module.split("."), None, entry.scope, entry.line)
            is_missing = (
                imported.missing and entry.form != "wildcard" and not entry.module.startswith(("scala.", "java."))
            )
            imported = JvmName(imported.use, imported.declarations, entry, (entry.module,) if is_missing else ())
            self.imports.append(imported)
            name = entry.alias or entry.module.rpartition(".")[2]
            (self._wildcards if entry.form == "wildcard" else self._named.setdefault(name, [])).append(
                (entry, imported)
            )

    def resolve(self, reference: Reference) -> JvmName:
        """What a name stands for, where it is written."""
        name, line, scope = reference.name, reference.line, reference.scope
        if reference.form not in _KINDS:
            # `x.name` is an extension method in scope, unless `x` is likely to have such a member.
            found = UNKNOWN if name in EVERYDAY_MEMBERS else self._resolve([name], _EXTENSION, scope, line)
            return found if found.declarations else UNKNOWN
        found = self._resolve(name.split("."), _KINDS[reference.form], scope, line)
        is_certain = name[:1].isupper() and all(each.use for _, each in _in_force(self._wildcards, line))
        return found if found.declarations or (is_certain and name.partition(".")[0] not in SCALA_NAMES) else UNKNOWN

    def _resolve(self, parts: list[str], kinds: Kinds, scope: str, line: int) -> JvmName:
        """Tries the types around the name, then named imports, wildcard imports, open packages and the root."""
        head, around = parts[0], enclosing(scope)
        if head == "_root_":
            return self._follow("", parts[1:], kinds) or UNKNOWN
        for home in filter(self._types.__contains__, around):
            if found := self._follow(home, parts, kinds):
                return found
        for entry, imported in _in_force(self._named.get(head, []), line):
            inner = self._follow(imported.use, parts[1:], kinds) if imported.use and parts[1:] else None
            return replace(inner or imported, through=entry, missing=())
        homes: list[tuple[str, Import | None]] = [
            (imported.use, entry)
            for entry, imported in _in_force(self._wildcards, line)
            if imported.use and head not in entry.detail_as(ScalaImport).selected
        ]
        homes += [(each, None) for each in around if each in self._packages]
        # The root holds the top packages, and also what files without a package declare, which only such files see.
        if not self._packages or (head[:1].islower() and (parts[1:] or kinds is None)):
            homes.append(("", None))
        for home, wildcard in homes:
            if found := self._follow(home, parts, kinds):
                return replace(found, through=wildcard)
        return JvmName(missing=tuple(SCALA.qualify(home, head) for home, _ in homes))

    def _follow(self, home: str, parts: list[str], kinds: Kinds) -> JvmName | None:
        """Follows a path of packages, objects and members from `home`. None if it starts with nothing there."""
        declarations: tuple[Located, ...] = ()
        use = home
        for at, part in enumerate(parts, 1):
            found = self._member(use, part, kinds if at == len(parts) else _VALUES)
            if found:
                use, declarations = found.use, declarations + self._variants(found)
            elif declarations:
                is_missing = kinds is None and not self._classpath.has_supertypes(use)
                return JvmName("" if kinds is None else use, declarations, missing=(use,) if is_missing else ())
            elif part[:1].islower():
                use = SCALA.qualify(use, part)
            else:
                return None
        is_package = kinds is None and self._classpath.lookup.has_scope(use)
        return JvmName(use, declarations) if declarations or is_package else None

    def _member(self, home: str, name: str, kinds: Kinds) -> ResolvedName | None:
        classpath, module = self._classpath, self._module
        found = classpath.member(module, home, name, kinds) or classpath.inherited(module, home, name, kinds)
        if not found or classpath.is_declared_dependency(module, found):
            return found
        # A build can add dependencies in ways that only running it would show, so other modules are a last resort.
        is_test = classpath.project.is_test
        is_possible = (
            home and name not in SCALA_NAMES and (is_test(self._path) or not is_test(found.declarations[0][0]))
        )
        return found if is_possible else None

    def _variants(self, found: ResolvedName) -> tuple[Located, ...]:
        """A name may be declared once for each Scala version or platform. All count, unless one is in this folder."""
        return tuple(each for each in found.declarations if parent(each[0]) == parent(self._path)) or found.declarations


def _in_force(imports: list[tuple[Import, JvmName]], line: int) -> Iterator[tuple[Import, JvmName]]:
    """The imports that hold on a line, innermost first."""
    return (each for each in reversed(imports) if each[0].line <= line <= each[0].detail_as(ScalaImport).last_line)
