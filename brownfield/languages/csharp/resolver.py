"""Links a C# file to the files that declare the types and extension methods it names."""

from brownfield.languages.csharp.conventions import why_loaded
from brownfield.languages.csharp.extensions import Extensions
from brownfield.languages.csharp.projects import Projects
from brownfield.languages.csharp.scopes import Scopes
from brownfield.languages.csharp.syntax import TYPE_KINDS, with_arity
from brownfield.languages.facts import EdgeKind, Facts, Import, Reference
from brownfield.languages.links import Links
from brownfield.languages.names.lookup import ResolvedName, enclosing
from brownfield.languages.project import Located, Project, tracked
from brownfield.repository.paths import basename, parent, shared_depth

_MEMBERS = frozenset({"method", "property", "field", "constant"})
# The users of a type in more parts than this depend only on its main part and on those whose members they call.
_MOST_PARTS = 32


class Resolver:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._projects = Projects(project)
        self._scopes = Scopes(project, self._projects)
        self._lookup = self._scopes.lookup
        self._extensions = Extensions(project, self._projects, self._scopes)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        if path.lower().endswith(".csproj"):
            self._check_project(path, links)
            return
        module = self._projects.module_of(path)
        links.module = links.source_root = module.rstrip("/")
        if reason := why_loaded(path, facts):
            links.loaded(path, reason)
        for using in facts.imports:
            self._link_using(module, using, links)
        calls = [reference for reference in facts.references if reference.form.startswith("method")]
        types: dict[str, int] = {}
        for reference in facts.references:
            if not reference.form.startswith("method") and (found := self._link_name(module, reference, links)):
                types[found.use] = len(found.declarations)
        large_types = [name for name, parts in types.items() if parts > _MOST_PARTS]
        for call in calls:
            parts = [each for name in large_types for each in self._lookup.visible(module, name, call.name, _MEMBERS)]
            for target, _ in (*parts, *self._extensions.called(path, call, types.keys())):
                links.add(target, "reference", call.line)

    def _link_using(self, module: str, using: Import, links: Links) -> None:
        if using.form == "namespace":
            if self._is_missing_namespace(module, using.module):
                links.unresolved(using.module, using.line, "no file declares this namespace")
        elif found := self._scopes.type_named(links.path, using.scope, using.module):
            self._link_type(module, found, "import", using.line, using.module, links)

    def _link_name(self, module: str, reference: Reference, links: Links) -> ResolvedName | None:
        form = reference.form.rstrip("0123456789")
        name = with_arity(reference.name, int(reference.form[len(form) :] or 0))
        path, scope = links.path, "" if form == "global" else reference.scope
        head = reference.name.partition(".")[0]
        members = self._members_in_sight(module, path, scope, head) if form in ("value", "call") else ()
        for target, _ in members:
            links.add(target, "reference", reference.line)
        if form == "call" or (members and head == reference.name):
            return None
        found = None
        if form == "attribute":
            stem, mark, arity = name.partition("`")
            found = self._scopes.type_named(path, scope, f"{stem}Attribute{mark}{arity}")
        found = found or self._scopes.type_named(path, scope, name)
        # A property may share its type's name, and `Color.Red` then still means the type.
        may_be_member = bool(members) or (form == "value" and not self._inherits_only_known(module, scope))
        if found is None:
            if not may_be_member and head[:1].isupper():
                links.absent(name, reference.line)
        elif not may_be_member or self._has_member(module, found):
            self._link_type(module, found, "reference", reference.line, name, links)
            return found
        return None

    def _link_type(self, module: str, found: ResolvedName, kind: EdgeKind, line: int, use: str, links: Links) -> None:
        # Projects declare `System` types for older targets, and removing one leaves the framework's own.
        use = "" if found.use.startswith("System.") else use
        current: ResolvedName | None = found
        while current:
            for path in self._files_of(module, links.path, current):
                links.add(path, kind, line, use)
            current = self._nested(module, links.path, current)

    def _nested(self, module: str, path: str, found: ResolvedName) -> ResolvedName | None:
        holders = self._scopes.holders(found.rest[0].partition("`")[0]) if found.rest else ()
        for holder in self._scopes.ancestry(module, found.use).types if holders else ():
            if holder in holders and (inner := self._scopes.type_in(path, holder, found.rest[0], found.rest[1:])):
                return inner
        return None

    def _files_of(self, module: str, user: str, found: ResolvedName) -> list[str]:
        first, declaration = found.declarations[0]
        if len(found.declarations) == 1:
            return [first]
        is_own = any(each.scope == declaration.scope for each in self.project.declared(user, declaration.name))
        if declaration.original == "partial" and (is_own or len(found.declarations) > _MOST_PARTS):
            return self._main_part(module, found.use.rpartition(".")[0], declaration.name)
        if declaration.original == "partial":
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
    def _member_scopes(self, module: str, path: str, scope: str) -> list[str]:
        """The types whose members a simple name may mean."""
        own = list(filter(self._scopes.is_type, enclosing(scope)))
        inherited = [each for name in own for each in self._scopes.ancestry(module, name).types[1:]]
        static = [name for level in self._scopes.levels(path, scope) for name in level.static]
        return [*own, *inherited, *static]

    def _members_in_sight(self, module: str, path: str, scope: str, name: str) -> tuple[Located, ...]:
        for holder in self._member_scopes(module, path, scope):
            if members := self._lookup.visible(module, holder, name, _MEMBERS):
                return members
        return ()

    @tracked
    def _inherits_only_known(self, module: str, scope: str) -> bool:
        own = filter(self._scopes.is_type, enclosing(scope))
        return all(self._scopes.ancestry(module, name).is_complete for name in own)

    def _has_member(self, module: str, found: ResolvedName) -> bool:
        """In a controller, `User.Identity` means the inherited property and not a class `User` that lacks it."""
        if not found.rest:
            return True
        ancestors = self._scopes.ancestry(module, found.use).types
        name = found.rest[0].partition("`")[0]
        return any(self._lookup.anywhere(each, name) or each in self._scopes.holders(name) for each in ancestors)

    @tracked
    def _is_missing_namespace(self, module: str, name: str) -> bool:
        """It looks local if it lies under the name of the file's own project."""
        own = [basename(path)[: -len(".csproj")] for path in self._projects.project_files(module.rstrip("/"))]
        if not any(name.startswith(f"{project}.") for project in own) or self._lookup.has_scope(name):
            return False
        packages = self._projects.settings(module).packages
        return not any(f"{name}.".startswith(f"{package}.") or package.startswith(name) for package in packages)

    def _check_project(self, path: str, links: Links) -> None:
        elements, problem = self._projects.read(path)
        if problem:
            links.problem(problem)
        for tag, attributes in elements:
            values = attributes.get("Include", "").split(";") if tag == "ProjectReference" else []
            for value in filter(None, map(str.strip, values)):
                if not self._projects.referenced_file(value, path, parent(path)):
                    links.problem(f"It refers to the project {value}, which is not in the repository")
