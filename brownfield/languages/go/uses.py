"""Go's scoping rules, applied to the names in one file."""

from collections.abc import Iterator

from brownfield.languages.facts import EdgeKind, Facts, Import, Reference
from brownfield.languages.go.members import Caller, Members
from brownfield.languages.go.modules import ModuleIndex
from brownfield.languages.go.packages import Package, Packages, Viewer, is_test_file, members_of
from brownfield.languages.go.syntax import PREDECLARED, SYNTAX, assumed_package_name, is_exported
from brownfield.languages.links import Links
from brownfield.languages.project import Located
from brownfield.repository.paths import parent

_LONGEST_ALIAS_CHAIN = 16


class FileUses:
    def __init__(self, modules: ModuleIndex, packages: Packages, members: Members, facts: Facts, links: Links) -> None:
        self._modules, self._packages, self._facts, self._links = modules, packages, facts, links
        self._members = members
        self._package = Package(parent(links.path), facts.scope)
        self._viewer = Viewer(packages.constraint(links.path), is_test_file(links.path))
        self._importer = self._viewer._replace(sees_tests=False)
        scope = SYNTAX.prefix + facts.scope
        self._own = {declared.name: declared.kind for declared in facts.declarations if declared.scope == scope}
        # By the name that the file knows it by. The package is None if it is not in the repository.
        self._imported: dict[str, tuple[Import, Package | None]] = {}
        self._dotted: list[tuple[Import, Package | None]] = []
        self._types = dict.fromkeys((self._package, name) for name, kind in self._own.items() if kind == "type")

    def link(self) -> None:
        by_form: dict[str, list[Reference]] = {"method": [], "key": [], "foreign_key": []}
        names: list[Reference] = []
        for reference in self._facts.references:
            by_form.get(reference.form, names).append(reference)
        self._read_imports(names)
        for reference in names:
            self._link_name(reference)
        # A library's struct has no field that this package could name in lower case, so such a key is a value.
        for key in by_form["key"] + [key for key in by_form["foreign_key"] if not is_exported(key.name)]:
            self._link_key(key)
        self._link_methods(by_form["method"])

    def origins(self, located: Located) -> Iterator[str]:
        """The files behind a declaration such as `type Row = store.Row`."""
        for _ in range(_LONGEST_ALIAS_CHAIN):
            path, declaration = located
            folder = self._modules.locate(parent(path), declaration.origin).folder if declaration.origin else None
            if folder is None:
                return
            package = self._package_in(folder, assumed_package_name(declaration.origin), declaration.original)
            found = self._find(package, declaration.original)
            if not found:
                return
            yield from (path for path, _ in found)
            located = found[0]

    def _read_imports(self, references: list[Reference]) -> None:
        selected = {head: name for head, _, name in (use.name.partition(".") for use in references) if name}
        for entry in self._facts.imports:
            assumed = assumed_package_name(entry.module)
            package = self._package_of(entry, assumed, selected.get(entry.alias or assumed, ""))
            if entry.alias == ".":
                self._dotted.append((entry, package))
            elif entry.alias != "_":
                self._imported[entry.alias or (package.name if package else assumed)] = (entry, package)
            elif package:
                self._link_side_effects(entry, package)

    def _package_of(self, entry: Import, assumed: str, sample: str) -> Package | None:
        place = self._modules.locate(self._package.folder, entry.module)
        if place.folder is not None and (package := self._package_in(place.folder, assumed, sample)).name:
            return package
        if place.missing or place.folder is not None:
            self._links.unresolved(entry.module, entry.line, "its module has no Go package in that folder")
        if place.missing or place.folder is not None or "." in entry.module:
            self._links.absent(entry.module, entry.line)
        return None

    def _package_in(self, folder: str, assumed: str, sample: str) -> Package:
        return self._packages.imported(folder, assumed, sample, self._viewer_of(folder))

    def _link_side_effects(self, entry: Import, package: Package) -> None:
        """A blank import is there for the package's `init` functions, or else for whatever its files set up."""
        initialisers = [path for path, _ in self._find(package, "init")]
        for path in initialisers or self._packages.importable_files(package.folder)[1]:
            self._links.add(path, "import", entry.line, entry.module)

    def _link_name(self, reference: Reference) -> None:
        head, _, member = reference.name.partition(".")
        if member and head in self._imported:
            entry, package = self._imported[head]
            if package and not self._link_imported(entry, package, member):
                self._note_missing(package, f"{entry.module}.{member}", reference.line)
        elif head not in self._own and head != "_":
            use = f"./{self._package.name}.{head}"
            if self._add(self._package, head, "reference", reference.line, use) or head in PREDECLARED:
                return
            for entry, package in self._dotted:
                if package and is_exported(head):
                    self._link_imported(entry, package, head)
            if not self._dotted and not self._facts.error_line and self._packages.is_fully_read(self._package):
                self._links.absent(use, reference.line)

    def _link_imported(self, entry: Import, package: Package, name: str) -> bool:
        found = self._add(package, name, "import", entry.line, f"{entry.module}.{name}")
        if found:
            self._links.found.setdefault(entry.module, found[0][0])
        return bool(found)

    def _note_missing(self, package: Package, use: str, line: int) -> None:
        if is_exported(use.rpartition(".")[2]) and not self._facts.error_line:
            self._links.unresolved(use, line, "no file of that package declares the name")
            if self._packages.is_fully_read(package):
                self._links.absent(use, line)

    def _link_key(self, key: Reference) -> None:
        """Without the literal's type, a key is a field if one of the types that the file names has such a field."""
        found = () if key.name in self._own else self._find(self._package, key.name)
        is_value = any(declaration.kind in ("constant", "variable") for _, declaration in found)
        if is_value and not any(self._find(members_of(*named), key.name) for named in self._types):
            self._add(self._package, key.name, "reference", key.line, "")

    def _link_methods(self, chains: list[Reference]) -> None:
        """A method may stand in another file than its type, and is reached through that type."""
        caller = Caller(self._importer, self._viewer, self._package.folder if self._viewer.sees_tests else None)
        unqualified = [self._package, *[package for _, package in self._dotted if package]]
        for reference in chains:
            head, _, chain = reference.name.partition(".")
            if head not in self._imported:
                packages, chain = unqualified if is_exported(head) else unqualified[:1], reference.name
            elif package := self._imported[head][1]:
                packages = [package]
            else:
                continue
            for package in packages:
                for path in self._members.method_files(package, chain, caller):
                    self._links.add(path, "via", reference.line)

    def _add(self, package: Package, name: str, kind: EdgeKind, line: int, use: str) -> tuple[Located, ...]:
        found = self._find(package, name)
        for path, declaration in found:
            self._links.add(path, kind, line, use)
            if declaration.kind == "type":
                self._types[package, name] = None
            elif declaration.origin:
                for target in self.origins((path, declaration)):
                    self._links.add(target, "via", line)
        return found

    def _find(self, package: Package, name: str) -> tuple[Located, ...]:
        return self._packages.declaring(package, name, self._viewer_of(package.folder))

    def _viewer_of(self, folder: str) -> Viewer:
        """Only the tests of a folder see what its test files declare."""
        return self._viewer if folder == self._package.folder else self._importer
