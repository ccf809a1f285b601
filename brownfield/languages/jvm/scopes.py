"""The scoping rules of Java and Kotlin: what the names in one file stand for."""

import msgspec

from brownfield.languages.facts import Facts, Import, Reference
from brownfield.languages.file_types import extension_of
from brownfield.languages.jvm.classpath import Classpath
from brownfield.languages.jvm.details import JAVA, KINDS, TYPES
from brownfield.languages.jvm.extensions import ExtensionChooser
from brownfield.languages.jvm.platform import EVERYDAY_MEMBERS, JAVA_TYPES, KOTLIN_TYPES
from brownfield.languages.names.lookup import ResolvedName
from brownfield.languages.project import Located
from brownfield.repository.paths import parent

# Android's build writes these into the application's own package.
GENERATED = frozenset({"R", "BR", "BuildConfig", "Manifest", "databinding"})


class JvmName(msgspec.Struct, frozen=True, gc=False):
    """What an import or a reference stands for. It is empty for a library's name."""

    use: str = ""  # the qualified name
    declarations: tuple[Located, ...] = ()
    through: Import | None = None  # the import that brings it in
    missing: tuple[str, ...] = ()  # the qualified names that it may have, where the repository declares none of them


UNKNOWN = JvmName()


class JavaScope:
    """Resolves the names in one Java or Kotlin file."""

    def __init__(self, classpath: Classpath, path: str, facts: Facts) -> None:
        self._classpath, self._facts, self._folder = classpath, facts, parent(path)
        self._module = classpath.builds.module_of(path)
        self._is_java = extension_of(path) == "java"
        self._platform = JAVA_TYPES if self._is_java else KOTLIN_TYPES
        # Each imported name, with the kinds of declaration that it stands for; None where they are unknown.
        self._imported: dict[str, list[tuple[JvmName, set[str] | None]]] = {}
        self._wildcards: list[Import] = []
        self._has_foreign_wildcard = False
        self._extensions = ExtensionChooser(classpath, self._module, facts)
        # What each of the file's imports stands for.
        self.imports = [
            self._wildcard(each) if each.form == "wildcard" else self._single(each) for each in facts.imports
        ]

    def resolve(self, reference: Reference) -> JvmName:
        """What a name stands for, unless it is a member that the type around it inherits."""
        head, dot, _ = reference.name.partition(".")
        for imported, kinds in self._imported.get(head, ()):
            if kinds is None or not kinds.isdisjoint(_meanings(reference.form)):
                return imported
        hit = self.simple_name(head, reference.form)
        if hit and not self._is_inherited(head, reference):
            found, wildcard = hit
            return self._chosen(found, self._extensions.in_scope(found, KINDS[reference.form]), wildcard)
        if hit or head in self._platform:
            return UNKNOWN
        top_level = KINDS["call"] if reference.form == "value" else TYPES
        if dot and (full := self._classpath.qualified(self._module, reference.name, top_level)):
            return self._chosen(full, full.declarations, None)
        # A name in capitals may be a constant that comes from a library's supertype.
        is_type = head[:1].isupper() and (reference.form in ("type", "annotation") or not head.isupper())
        if is_type and not self._has_foreign_wildcard:
            homes = (self._facts.scope, *(entry.module for entry in self._wildcards))
            missing = tuple(JAVA.qualify(home, head) for home in homes)
            return UNKNOWN if self._is_inherited(head, reference) else JvmName(missing=missing)
        return JvmName(missing=(reference.name,)) if dot and reference.form == "type" else UNKNOWN

    def _single(self, entry: Import) -> JvmName:
        found = self._classpath.qualified(self._module, entry.module, TYPES if self._is_java else None)
        parts, kinds = entry.module.split("."), None
        if found is None and not self._is_java:
            # Kotlin can import from the default package.
            top = self._classpath.member(self._module, "", parts[0], TYPES if parts[1:] else None)
            found = top and ResolvedName(top.use, top.declarations, tuple(parts[1:]))
        if found is None:
            is_supplied = parts[0] in ("java", "kotlin") or not GENERATED.isdisjoint(parts)
            imported = JvmName(through=entry, missing=() if is_supplied else (entry.module,))
        else:
            imported = self._chosen(found, self._extensions.imported(found), entry)
            *_, innermost = self._classpath.lookup.descend(self._module, _without_companion(found))
            if not innermost.rest:
                kinds = {declaration.kind for _, declaration in innermost.declarations}
            elif not self._classpath.has_supertypes(innermost.use):
                imported = JvmName(imported.use, imported.declarations, entry, (entry.module,))
        self._imported.setdefault(entry.alias or parts[-1], []).append((imported, kinds))
        return imported

    def _wildcard(self, entry: Import) -> JvmName:
        owner = self._classpath.qualified(self._module, entry.module, TYPES)
        if owner or self._classpath.lookup.has_scope(entry.module):
            self._wildcards.append(entry)
        else:
            self._has_foreign_wildcard = True
        return self._chosen(owner, owner.declarations, entry) if owner else UNKNOWN

    def simple_name(self, name: str, form: str) -> tuple[ResolvedName, Import | None] | None:
        """A name in the file's own package, or else in a wildcard import, which is then returned with it."""
        last_resort = None
        for wildcard in (None, *self._wildcards):
            scope = wildcard.module if wildcard else self._facts.scope
            found = self._classpath.member(self._module, scope, name, KINDS[form])
            if found is None:
                continue
            path, declaration = found.declarations[0]
            is_package_private = wildcard and not declaration.public and path.endswith(".java")
            if not is_package_private and self._classpath.is_declared_dependency(self._module, found):
                return found, wildcard
            # Nothing else could supply the name, so the build must make this one visible somehow.
            is_needed = name not in self._platform and name not in EVERYDAY_MEMBERS and not self._has_foreign_wildcard
            if not is_package_private and (wildcard or (is_needed and scope)):
                last_resort = last_resort or (found, wildcard)
        return last_resort

    def _is_inherited(self, name: str, reference: Reference) -> bool:
        """Whether a type around the reference inherits such a member, which hides whatever a package declares."""
        scope, kinds = reference.scope, _meanings(reference.form)
        while len(scope) > len(self._facts.scope):
            if self._classpath.inherited(self._module, scope, name, kinds):
                return True
            scope = scope.rpartition(".")[0]
        return False

    def _chosen(self, found: ResolvedName, overloads: tuple[Located, ...], through: Import | None) -> JvmName:
        if overloads is found.declarations:
            overloads = self._classpath.nearest_to(self._folder, self._module, found)
        if any(declaration.kind in TYPES for _, declaration in overloads):
            self._extensions.named_types.add(found.use)
        return JvmName(found.use, overloads, through)


def _meanings(form: str) -> frozenset[str]:
    """The kinds of declaration that can hide a reference. Java's qualifier links only to types, but fields hide it."""
    return KINDS["value" if form == "qualifier" else form]


def _without_companion(found: ResolvedName) -> ResolvedName:
    return ResolvedName(found.use, found.declarations, tuple(part for part in found.rest if part != "Companion"))
