"""Links a Java, Kotlin or Scala file to the files that declare the types and top-level names it uses."""

from collections.abc import Iterator

from brownfield.languages.facts import Declaration, Facts
from brownfield.languages.file_types import extension_of
from brownfield.languages.jvm.builds import Builds
from brownfield.languages.jvm.classpath import Classpath
from brownfield.languages.jvm.conventions import imported_stereotype, why_loaded
from brownfield.languages.jvm.details import TYPES
from brownfield.languages.jvm.scala_scopes import ScalaScope
from brownfield.languages.jvm.scopes import UNKNOWN, JavaScope, JvmName
from brownfield.languages.links import Links, Loading
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import basename, parent

_LONGEST_DOMAIN_ENDING = len("com")


class Resolver:
    """Resolves the files of the JVM's languages, and checks `pom.xml`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._builds = Builds(project)
        self.classpath = Classpath(project, self._builds)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the file's edges, its build module, and whether a launcher or framework loads it."""
        source_set, root = self._builds.layout(parent(path))
        links.module = source_set.folder
        if basename(path) == "pom.xml":
            if problem := self._builds.pom(parent(path)).problem:
                links.problem(problem)
            return
        links.source_root = self.top_package(root)
        is_scala = extension_of(path) == "scala"
        scope = (ScalaScope if is_scala else JavaScope)(self.classpath, path, facts)
        for entry, imported in zip(facts.imports, scope.imports, strict=True):
            self._record(imported, entry.line, facts, links)
            if imported.declarations and not imported.missing and entry.form != "wildcard":
                links.found.setdefault(entry.module, imported.declarations[0][0])
            elif imported.missing and not imported.declarations and self._looks_local(entry.module, facts.scope):
                links.unresolved(entry.module, entry.line, "no file of that package declares it; it may be generated")
        annotations: list[str] = []
        for reference in facts.references:
            name = scope.resolve(reference)
            if name.declarations and reference.form == "annotation":
                annotations.append(name.declarations[0][0])
            if name.declarations and "." in reference.name:
                links.types_named.update(reference.name.split("."))
            if name is not UNKNOWN and (is_scala or name.through is None or name.through.form == "wildcard"):
                self._record(name, reference.line, facts, links)
        links.outer_types = _outer_types(facts)
        if loading := why_loaded(path, facts) or next(filter(None, map(self._stereotype, annotations)), None):
            links.loaded(path, loading)

    @tracked
    def _stereotype(self, annotation_file: str) -> Loading | None:
        """Why a class is loaded that has one of the project's own annotations, which may stand for a framework's."""
        return imported_stereotype(self.project.context(annotation_file))

    def _record(self, name: JvmName, line: int, facts: Facts, links: Links) -> None:
        for use in name.missing:
            if not facts.error_line and self.classpath.is_fully_read(use):
                links.absent(use, line)
        line = name.through.line if name.through else line
        for path, declaration in name.declarations:
            links.add(path, "import" if name.through else "reference", line, name.use)
            if (source_set := self._builds.module_of(path)).name == "commonMain":
                for actual in self._actuals(source_set.folder, name.use, declaration):
                    links.add(actual, "via", line)

    def _actuals(self, module_folder: str, use: str, expected: Declaration) -> Iterator[str]:
        """The files in which each platform of a Kotlin Multiplatform module implements a common declaration."""
        scope, _, name = use.rpartition(".")
        for path, actual in self.classpath.lookup.anywhere(scope, name):
            its = self._builds.module_of(path)
            is_platform = its.folder == module_folder and its.name.endswith("Main") and its.name != "commonMain"
            if is_platform and (actual.kind in TYPES) == (expected.kind in TYPES) and actual.detail == expected.detail:
                yield path

    def _looks_local(self, imported: str, own_package: str) -> bool:
        """Whether an import names a package of the repository.

        A project may add a class to a library's package, so the import must also start as the file's package does.
        """
        parts = imported.split(".")
        depth = next((at for at, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
        owner = parts[: 2 if len(parts[0]) <= _LONGEST_DOMAIN_ENDING else 1]
        is_own = own_package.split(".")[: len(owner)] == owner or not own_package
        return depth > 0 and is_own and self.classpath.lookup.has_scope(".".join(parts[:depth]))

    @tracked
    def top_package(self, root: str) -> str:
        """The first folder below `root` with more in it than one subfolder: `src/main/java/com/example/shop`."""
        while True:
            children = [child for child in self.project.children(root) if basename(child) != "module-info.java"]
            if len(children) != 1 or not children[0].endswith("/"):
                return root
            root = children[0][:-1]


def _outer_types(facts: Facts) -> set[str]:
    """The types that a file writes only before the name of a nested type, as `Map` is in `Map.Entry`."""
    outer: set[str] = set()
    used: set[str] = set()
    for reference in facts.references:
        head, _, rest = reference.name.partition(".")
        (outer if rest[:1].isupper() and rest[1:2].islower() else used).add(head)
    return outer - used
