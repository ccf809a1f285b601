"""Links a Go file to the files that declare the package-level names it uses."""

from brownfield.languages.facts import EdgeKind, Facts, Import, Reference
from brownfield.languages.go.details import CALL, PACKAGE, is_exported
from brownfield.languages.go.members import MethodFinder
from brownfield.languages.go.modules import ModuleIndex
from brownfield.languages.go.packages import GoPackage, PackageIndex, is_test_file, members_of
from brownfield.languages.go.scopes import GoScope, PackageMember
from brownfield.languages.links import Links, Loading
from brownfield.languages.project import Located, Project
from brownfield.repository.paths import basename, join, parent


class Resolver:
    """Resolves Go files, and checks `go.mod` and `go.work`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._modules = ModuleIndex(project)
        self.packages = PackageIndex(project, self._modules)
        self._methods = MethodFinder(project, self.packages)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the file's edges, its module, and whether it is published or loaded at start-up."""
        root = self._modules.root_of(parent(path))
        links.module = links.source_root = root or ""
        if basename(path) in ("go.mod", "go.work"):
            self._check_manifest(path, links)
            return
        scope = GoScope(self.packages, path, facts)
        for entry, package in scope.imports:
            self._link_import(scope, entry, package, links)
        self._link_references(scope, facts, links)
        if not is_test_file(path):
            _mark_loaded(facts, links)
            if root == parent(path) and facts.scope != "main":
                self._publish(self._modules.module_path(root), facts, scope, links)

    def _link_import(self, scope: GoScope, entry: Import, package: GoPackage | None, links: Links) -> None:
        """Only a blank import is an edge by itself: to the package's `init` functions, or else to all its files."""
        if package is None:
            place = self._modules.locate(scope.package.folder, entry.module)
            if is_local := place.missing or place.folder is not None:
                links.unresolved(entry.module, entry.line, "its module has no Go package in that folder")
            if is_local or "." in entry.module:
                links.absent(entry.module, entry.line)
        elif entry.alias == "_":
            initialisers = [path for path, _ in scope.find(package, "init")]
            for path in initialisers or self.packages.importable_files(package.folder)[1]:
                links.add(path, "import", entry.line, entry.module)

    def _link_references(self, scope: GoScope, facts: Facts, links: Links) -> None:
        named_types = {(scope.package, name) for name, kind in scope.own_kinds.items() if kind == "type"}
        keys = []
        links.methods_called = {}
        for reference in facts.references:
            if reference.form == "method":
                for package, chain in scope.chain_starts(reference.name):
                    for path in self._methods.method_files(package, chain, scope.caller):
                        links.add(path, "via", reference.line)
                        method = chain.rpartition(".")[2].removesuffix(CALL)
                        links.methods_called.setdefault(path, {}).setdefault(method, reference.line)
            elif reference.form not in ("key", "foreign_key"):
                for member in scope.resolve(reference):
                    self._link_member(scope, member, reference.line, facts, links)
                    if any(declaration.kind == "type" for _, declaration in member.declarations):
                        named_types.add((member.package, member.name))
            # A library's struct has no field that this package could name in lower case, so such a key is a value.
            elif reference.form == "key" or not is_exported(reference.name):
                keys.append(reference)
        for key in keys:
            _link_key(scope, key, named_types, links)

    def _link_member(self, scope: GoScope, member: PackageMember, line: int, facts: Facts, links: Links) -> None:
        package, name, declarations, entry = member
        use = f"{entry.module}.{name}" if entry else f"./{package.name}.{name}"
        if declarations and entry:
            links.found.setdefault(entry.module, declarations[0][0])
            _add(scope, declarations, "import", entry.line, use, links)
        elif declarations:
            _add(scope, declarations, "reference", line, use, links)
        elif not facts.error_line and (not entry or is_exported(name)):
            if entry:
                links.unresolved(use, line, "no file of that package declares the name")
            if self.packages.is_fully_read(package):
                links.absent(use, line)

    def _publish(self, module: str, facts: Facts, scope: GoScope, links: Links) -> None:
        host, *folders = module.split("/")
        exported = [declaration for declaration in facts.declarations if declaration.public]
        # `go get` needs a host name, and refuses a path through `internal`.
        if "." not in host or "internal" in folders or "testdata" in links.path.split("/") or not exported:
            return
        links.publish(links.path, f"part of the root package of the Go module `{module}`")
        for declaration in exported:
            for target in scope.origins((links.path, declaration)):
                links.publish(target, f"re-exported by the root package of the Go module `{module}`")

    def _check_manifest(self, path: str, links: Links) -> None:
        manifest = self._modules.manifest(path)
        if basename(path) == "go.mod" and not manifest.module and (self.project.text(path) or "").strip():
            links.problem("it has no `module` line, so imports of its own packages cannot be resolved")
        for folder in manifest.uses:
            if not self.project.exists(join(folder, "go.mod")):
                links.problem(f"it uses {folder or '.'}, which has no go.mod in this repository")


def _link_key(scope: GoScope, key: Reference, named_types: set[tuple[GoPackage, str]], links: Links) -> None:
    """Links the key of a literal as a value, unless one of the types that the file names has such a field."""
    found = () if key.name in scope.own_kinds else scope.find(scope.package, key.name)
    is_value = any(declaration.kind in ("constant", "variable") for _, declaration in found)
    if is_value and not any(scope.find(members_of(*named), key.name) for named in sorted(named_types)):
        _add(scope, found, "reference", key.line, "", links)


def _add(scope: GoScope, found: tuple[Located, ...], kind: EdgeKind, line: int, use: str, links: Links) -> None:
    for path, declaration in found:
        links.add(path, kind, line, use)
        for target in scope.origins((path, declaration)) if declaration.origin else ():
            links.add(target, "via", line)


def _mark_loaded(facts: Facts, links: Links) -> None:
    functions = {declaration.name for declaration in facts.declarations if declaration.kind == "function"}
    if facts.scope == "main" and "main" in functions:
        links.loaded(links.path, Loading("a program's `main`, which runs at start-up", "start_up"))
    if all(each.name == PACKAGE for each in facts.declarations) and not facts.error_line:
        links.loaded(links.path, Loading("a file of its package's documentation, directives or checks"))
    if "init" in functions:
        links.loaded(links.path, Loading("a file with an `init` function, which runs at start-up", "initializer"))
    types = {f"{declaration.scope}.{declaration.name}" for declaration in facts.declarations}
    if any(declaration.kind == "method" and declaration.scope not in types for declaration in facts.declarations):
        reason = "a file of methods that callers reach through a type declared in another file"
        links.loaded(links.path, Loading(reason))
