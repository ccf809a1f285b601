"""Links a C# file to the files that declare the types and extension methods it names."""

from brownfield.languages.csharp.conventions import why_loaded
from brownfield.languages.csharp.details import MEMBER_KINDS, TYPE_KINDS, TypeModifiers
from brownfield.languages.csharp.extensions import ExtensionMethods
from brownfield.languages.csharp.projects import MSBuildProjects
from brownfield.languages.csharp.scopes import CSharpScopes
from brownfield.languages.facts import EdgeKind, Facts, Import
from brownfield.languages.links import Links
from brownfield.languages.names.lookup import ResolvedName
from brownfield.languages.project import Project, tracked
from brownfield.languages.reexports import Place
from brownfield.patterns import regex
from brownfield.repository.paths import basename, parent, shared_depth

# The users of a type in more parts than this depend only on its main part and on those whose members they call.
_MOST_PARTS = 32
_MOCKED = regex(r"(?:Mock|Mock\.Of|Substitute\.For|A\.Fake|\.Setup|\.Verify)<(\w++)")


class Resolver:
    """Resolves C# files, and checks `.csproj` files."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.projects = MSBuildProjects(project)
        self.scopes = CSharpScopes(project, self.projects)
        self._lookup = self.scopes.lookup
        self._extensions = ExtensionMethods(project, self.projects, self.scopes)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the file's edges, its project, and whether a framework loads it."""
        if path.lower().endswith(".csproj"):
            self._check_project(path, links)
            return
        module = self.projects.module_of(path)
        links.module = links.source_root = module.rstrip("/")
        if loading := why_loaded(path, facts):
            links.loaded(path, loading)
        if self.project.is_test(path):
            links.types_mocked.update(_MOCKED.findall(self.project.text(path) or ""))
        for using in facts.imports:
            self._link_using(module, using, links)
        types: dict[str, int] = {}  # the types that the file names -> the number of their parts
        for reference in (each for each in facts.references if each.form != "method"):
            name, members, found, is_missing = self.scopes.resolve(path, reference)
            for target, _ in members:
                links.add(target, "reference", reference.line)
            if found:
                self._link_type(module, found, "reference", reference.line, name, links)
                types[found.use] = len(found.declarations)
            elif is_missing:
                links.absent(name, reference.line)
        large = [name for name, parts in types.items() if parts > _MOST_PARTS]
        for call in (each for each in facts.references if each.form == "method"):
            parts = [each for of in large for each in self._lookup.visible(module, of, call.name, MEMBER_KINDS)]
            for target, _ in (*parts, *self._extensions.called(path, call, types.keys())):
                links.add(target, "reference", call.line)

    def locate(self, path: str, scope: str, name: str) -> list[Place]:
        """The files that declare the type which a name means in a file and scope, each with the type's bare name."""
        module = self.projects.module_of(path)
        found = self.scopes.type_named(path, scope, name)
        while found and found.rest and (inner := self.scopes.nested(module, path, found)):
            found = inner
        return [(file, found.use.rpartition(".")[2]) for file in self._files_of(module, path, found)] if found else []

    def _link_using(self, module: str, using: Import, links: Links) -> None:
        if using.form == "namespace":
            if self.is_missing_namespace(module, using.module):
                links.unresolved(using.module, using.line, "no file declares this namespace")
        elif found := self.scopes.type_named(links.path, using.scope, using.module):
            self._link_type(module, found, "import", using.line, using.module, links)

    def _link_type(self, module: str, found: ResolvedName, kind: EdgeKind, line: int, use: str, links: Links) -> None:
        # MSBuildProjects declare `System` types for older targets, and removing one leaves the framework's own.
        use = "" if found.use.startswith("System.") else use
        current: ResolvedName | None = found
        while current:
            links.types_named.add(current.use.rpartition(".")[2])
            for path in self._files_of(module, links.path, current):
                links.add(path, kind, line, use)
            current = self.scopes.nested(module, links.path, current)

    def _files_of(self, module: str, user: str, found: ResolvedName) -> list[str]:
        """The files that `user` depends on for a type, which may have several parts or namesakes."""
        first, declaration = found.declarations[0]
        if len(found.declarations) == 1:
            return [first]
        is_own = any(each.scope == declaration.scope for each in self.project.declared(user, declaration.name))
        is_partial = declaration.detail_as(TypeModifiers).is_partial
        if is_partial and (is_own or len(found.declarations) > _MOST_PARTS):
            return self._main_part(module, found.use.rpartition(".")[0], declaration.name)
        if is_partial:
            return [path for path, _ in found.declarations]
        if is_own:
            return [user]
        # Namesakes outside any project, or variants for other platforms: the nearest folder's is meant.
        shared = {path: shared_depth(path, user) for path, _ in found.declarations}
        most = max(shared.values())
        return [path for path, depth in shared.items() if depth == most]

    @tracked
    def _main_part(self, module: str, holder: str, name: str) -> list[str]:
        paths = [path for path, _ in self._lookup.visible(module, holder, name, TYPE_KINDS)]
        return [path for path in paths if basename(path) == name.partition("`")[0] + ".cs"] or paths[:1]

    @tracked
    def is_missing_namespace(self, module: str, name: str) -> bool:
        """Whether a namespace lies under the name of the file's own project, and no file or package has it."""
        own = [basename(path)[: -len(".csproj")] for path in self.projects.project_files(module.rstrip("/"))]
        if not any(name.startswith(f"{project}.") for project in own) or self._lookup.has_scope(name):
            return False
        packages = self.projects.settings(module).packages
        return not any(f"{name}.".startswith(f"{package}.") or package.startswith(name) for package in packages)

    def _check_project(self, path: str, links: Links) -> None:
        elements, problem = self.projects.read(path)
        if problem:
            links.problem(problem)
        for tag, attributes in elements:
            values = attributes.get("Include", "").split(";") if tag == "ProjectReference" else []
            for value in filter(None, map(str.strip, values)):
                if not self.projects.referenced_file(value, path, parent(path)):
                    links.problem(f"It refers to the project {value}, which is not in the repository")
