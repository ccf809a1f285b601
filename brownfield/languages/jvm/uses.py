"""The scoping rules of Java and Kotlin, applied to the names in one file."""

from brownfield.languages.facts import EdgeKind, Facts, Import, Reference
from brownfield.languages.file_types import extension_of
from brownfield.languages.jvm.builds import Builds
from brownfield.languages.jvm.classpath import Classpath
from brownfield.languages.jvm.extensions import ExtensionChooser
from brownfield.languages.jvm.platform import EVERYDAY_MEMBERS, JAVA_TYPES, KOTLIN_TYPES
from brownfield.languages.jvm.syntax import JAVA, KINDS, TYPES
from brownfield.languages.links import Links
from brownfield.languages.names.lookup import ResolvedName, enclosing
from brownfield.languages.project import Located
from brownfield.repository.paths import parent

# Android's build writes these into the application's own package.
_GENERATED = frozenset({"R", "BR", "BuildConfig", "Manifest", "databinding"})
_LONGEST_DOMAIN_ENDING = len("com")


class FileUses:
    def __init__(self, builds: Builds, classpath: Classpath, facts: Facts, links: Links) -> None:
        self._builds, self._classpath, self._facts, self._links = builds, classpath, facts, links
        self._module = builds.module_of(links.path)
        self._is_java = extension_of(links.path) == "java"
        self._platform = JAVA_TYPES if self._is_java else KOTLIN_TYPES
        # The kinds of declaration that each imported name stands for; None where they are unknown.
        self._imported: dict[str, set[str] | None] = {}
        self._wildcards: list[Import] = []
        self._has_foreign_wildcard = False
        self._extensions = ExtensionChooser(classpath, self._module, facts)

    def link(self) -> None:
        for entry in self._facts.imports:
            if entry.form == "wildcard":
                self._link_wildcard(entry)
            else:
                self._link_import(entry)
        for reference in self._facts.references:
            self._link_reference(reference)

    def _link_import(self, entry: Import) -> None:
        name = entry.alias or entry.module.rpartition(".")[2]
        known_kinds = self._imported.get(name, set())
        self._imported[name] = None
        kinds = TYPES if self._is_java else None
        found = self._classpath.qualified(self._module, entry.module, kinds)
        if found is None and not self._is_java:
            # Kotlin can import from the default package.
            head, *rest = entry.module.split(".")
            top = self._classpath.member(self._module, "", head, TYPES if rest else None)
            found = top and ResolvedName(top.use, top.declarations, tuple(rest))
        if found is None:
            self._note_missing(entry)
            return
        self._add(found, "import", entry.line, self._extensions.imported(found))
        *_, innermost = self._classpath.lookup.descend(self._module, _without_companion(found))
        if not innermost.rest:
            self._links.found.setdefault(entry.module, innermost.declarations[0][0])
            if known_kinds is not None:
                self._imported[name] = known_kinds | {declaration.kind for _, declaration in innermost.declarations}
        elif not self._classpath.inherits(innermost.use):
            self._absent(entry.module, entry.line)

    def _link_wildcard(self, entry: Import) -> None:
        owner = self._classpath.qualified(self._module, entry.module, TYPES)
        if owner:
            self._add(owner, "import", entry.line)
        if owner or self._classpath.lookup.has_scope(entry.module):
            self._wildcards.append(entry)
        else:
            self._has_foreign_wildcard = True

    def _note_missing(self, entry: Import) -> None:
        parts = entry.module.split(".")
        depth = next((at for at, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
        if parts[0] in ("java", "kotlin") or not _GENERATED.isdisjoint(parts):
            return
        self._absent(entry.module, entry.line)
        package = ".".join(parts[:depth])
        # A project may add a class to a library's package, so the import must also start as this file's package does.
        owner = parts[: 2 if len(parts[0]) <= _LONGEST_DOMAIN_ENDING else 1]
        is_own = self._facts.scope.split(".")[: len(owner)] == owner or not self._facts.scope
        if package and is_own and self._classpath.lookup.has_scope(package):
            self._links.unresolved(entry.module, entry.line, "no file of that package declares it; it may be generated")

    def _link_reference(self, reference: Reference) -> None:
        head, dot, _ = reference.name.partition(".")
        if head in self._imported and _can_mean(reference.form, self._imported[head]):
            return
        hit = self._simple_name(head, reference.form)
        if hit and not self._is_inherited(head, reference):
            found, wildcard = hit
            chosen = self._extensions.in_scope(found, KINDS[reference.form])
            if wildcard:
                self._add(found, "import", wildcard.line, chosen)
            else:
                self._add(found, "reference", reference.line, chosen)
        elif hit or head in self._platform:
            return
        elif dot and (full := self._classpath.qualified(self._module, reference.name, self._top_level(reference))):
            self._add(full, "reference", reference.line)
        elif head[:1].isupper() and not self._has_foreign_wildcard and self._can_only_be_a_type(reference):
            if not self._is_inherited(head, reference):
                for scope in (self._facts.scope, *(entry.module for entry in self._wildcards)):
                    self._absent(JAVA.qualify(scope, head), reference.line)
        elif dot and reference.form == "type":
            self._absent(reference.name, reference.line)

    def _simple_name(self, name: str, form: str) -> tuple[ResolvedName, Import | None] | None:
        """The file's own package comes before its wildcard imports."""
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
        """A member that an enclosing type inherits hides whatever a package declares."""
        kinds = _meanings(reference.form)
        for scope in enclosing(reference.scope):
            if len(scope) <= len(self._facts.scope):
                break
            if self._classpath.inherits_member(self._module, scope, name, kinds):
                return True
        return False

    def _top_level(self, reference: Reference) -> frozenset[str]:
        return KINDS["call"] if reference.form == "value" else TYPES

    def _can_only_be_a_type(self, reference: Reference) -> bool:
        """A name in capitals may be a constant that comes from a library's supertype."""
        return reference.form in ("type", "annotation") or not reference.name.partition(".")[0].isupper()

    def _add(self, found: ResolvedName, kind: EdgeKind, line: int, chosen: tuple[Located, ...] | None = None) -> None:
        if chosen is None or chosen is found.declarations:
            chosen = self._classpath.nearest_to(parent(self._links.path), self._module, found)
        for path, declaration in chosen:
            self._links.add(path, kind, line, found.use)
            if declaration.kind in TYPES:
                self._extensions.named_types.add(found.use)
            if self._builds.module_of(path).endswith("\0commonMain"):
                self._link_actuals(found, path, line)

    def _link_actuals(self, found: ResolvedName, common: str, line: int) -> None:
        """In Kotlin Multiplatform, each platform's source set implements what the common one expects."""
        scope, _, name = found.use.rpartition(".")
        folder = self._builds.module_of(common).partition("\0")[0]
        expected = {(one.kind in TYPES, one.original) for path, one in found.declarations if path == common}
        for path, declaration in self._classpath.lookup.anywhere(scope, name):
            other_folder, _, other_set = self._builds.module_of(path).partition("\0")
            is_actual = other_folder == folder and other_set.endswith("Main") and other_set != "commonMain"
            if is_actual and (declaration.kind in TYPES, declaration.original) in expected:
                self._links.add(path, "via", line)

    def _absent(self, use: str, line: int) -> None:
        if not self._facts.error_line and self._classpath.is_fully_read(use):
            self._links.absent(use, line)


def _meanings(form: str) -> frozenset[str]:
    """Java's qualifier is linked only to types, but a field of that name hides them."""
    return KINDS["value" if form == "qualifier" else form]


def _can_mean(form: str, kinds: set[str] | None) -> bool:
    return kinds is None or not kinds.isdisjoint(_meanings(form))


def _without_companion(found: ResolvedName) -> ResolvedName:
    return ResolvedName(found.use, found.declarations, tuple(part for part in found.rest if part != "Companion"))
