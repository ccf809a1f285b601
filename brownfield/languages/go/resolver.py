"""Links a Go file to the files that declare the package-level names it uses."""

from brownfield.languages.facts import Facts
from brownfield.languages.go.members import Members
from brownfield.languages.go.modules import ModuleIndex
from brownfield.languages.go.packages import Packages, is_test_file
from brownfield.languages.go.uses import FileUses
from brownfield.languages.links import Links
from brownfield.languages.project import Project
from brownfield.repository.paths import basename, join, parent


class Resolver:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._modules = ModuleIndex(project)
        self._packages = Packages(project)
        self._members = Members(project, self._modules, self._packages)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        root = self._modules.root_of(parent(path))
        links.module = links.source_root = root or ""
        if basename(path) in ("go.mod", "go.work"):
            self._check_manifest(path, links)
            return
        uses = FileUses(self._modules, self._packages, self._members, facts, links)
        uses.link()
        if not is_test_file(path):
            _mark_loaded(facts, links)
            if root == parent(path) and facts.scope != "main":
                self._publish(self._modules.module_path(root), facts, uses, links)

    def _publish(self, module: str, facts: Facts, uses: FileUses, links: Links) -> None:
        host, *folders = module.split("/")
        exported = [declaration for declaration in facts.declarations if declaration.public]
        # `go get` needs a host name, and refuses a path through `internal`.
        if "." not in host or "internal" in folders or "testdata" in links.path.split("/") or not exported:
            return
        links.publish(links.path, f"part of the root package of the Go module `{module}`")
        for declaration in exported:
            for target in uses.origins((links.path, declaration)):
                links.publish(target, f"re-exported by the root package of the Go module `{module}`")

    def _check_manifest(self, path: str, links: Links) -> None:
        manifest = self._modules.manifest(path)
        if basename(path) == "go.mod" and not manifest.module and (self.project.text(path) or "").strip():
            links.problem("it has no `module` line, so imports of its own packages cannot be resolved")
        for folder in manifest.uses:
            if not self.project.exists(join(folder, "go.mod")):
                links.problem(f"it uses {folder or '.'}, which has no go.mod in this repository")


def _mark_loaded(facts: Facts, links: Links) -> None:
    functions = {declaration.name for declaration in facts.declarations if declaration.kind == "function"}
    if facts.scope == "main" and "main" in functions:
        links.loaded(links.path, "a program's `main`, which runs at start-up")
    if "init" in functions:
        links.loaded(links.path, "a file with an `init` function, which runs at start-up")
    types = {f"{declaration.scope}.{declaration.name}" for declaration in facts.declarations}
    if any(declaration.kind == "method" and declaration.scope not in types for declaration in facts.declarations):
        links.loaded(links.path, "a file of methods that callers reach through a type declared in another file")
