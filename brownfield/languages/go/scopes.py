"""Go's scoping rules: what the names in one file stand for."""

from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.facts import Facts, Import, Reference
from brownfield.languages.go.details import PREDECLARED, SYNTAX, is_exported
from brownfield.languages.go.modules import assumed_package_name
from brownfield.languages.go.packages import BuildContext, Caller, GoPackage, PackageIndex, is_test_file
from brownfield.languages.project import Located
from brownfield.repository.paths import parent

_LONGEST_ALIAS_CHAIN = 16


class PackageMember(NamedTuple):
    """A package-level name. It has no declarations if the package must have it and does not."""

    package: GoPackage
    name: str
    declarations: tuple[Located, ...]
    through: Import | None = None  # None for the file's own package


class GoScope:
    """Resolves the names in one file, through its own package and its imports."""

    def __init__(self, packages: PackageIndex, path: str, facts: Facts) -> None:
        self._packages = packages
        self.package = GoPackage(parent(path), facts.scope)
        constraint, is_test = packages.constraint(path), is_test_file(path)
        own, importer = BuildContext(constraint, is_test), BuildContext(constraint, sees_tests=False)
        self.caller = Caller(importer, own, self.package.folder if is_test else None)
        scope = SYNTAX.prefix + facts.scope
        self.own_kinds = {declared.name: declared.kind for declared in facts.declarations if declared.scope == scope}
        names = (use.name.partition(".") for use in facts.references if use.form != "method")
        selected = {head: name for head, _, name in names if name}
        # Each import with its package, which is None if it is not in the repository.
        self.imports = [(entry, self._package_of(entry, selected)) for entry in facts.imports]
        self.dotted = [(entry, package) for entry, package in self.imports if entry.alias == "."]
        self.named = {
            entry.alias or (package.name if package else assumed_package_name(entry.module)): (entry, package)
            for entry, package in self.imports
        }

    def resolve(self, reference: Reference) -> list[PackageMember]:
        """What `Name` or `pkg.Name` stands for. Nothing, if it is this file's own, a library's or predeclared."""
        head, _, name = reference.name.partition(".")
        if name and head in self.named:
            entry, package = self.named[head]
            return [PackageMember(package, name, self.find(package, name), entry)] if package else []
        if head in self.own_kinds or head == "_":
            return []
        if (found := self.find(self.package, head)) or not (head in PREDECLARED or self.dotted):
            return [PackageMember(self.package, head, found)]
        dotted = [(entry, package) for entry, package in self.dotted if package and is_exported(head)]
        return [PackageMember(each, head, found, entry) for entry, each in dotted if (found := self.find(each, head))]

    def chain_starts(self, chain: str) -> list[tuple[GoPackage, str]]:
        """The packages in which a chain may start, each with the chain as it goes on from there."""
        head, _, rest = chain.partition(".")
        if head in self.named:
            return [(package, rest)] if (package := self.named[head][1]) else []
        return [(self.package, chain), *((each, chain) for _, each in self.dotted if each and is_exported(head))]

    def find(self, package: GoPackage, name: str) -> tuple[Located, ...]:
        """The declarations of a name in a package that can be compiled together with this file."""
        return self._packages.declaring(package, name, self.caller.context_for(package.folder))

    def origins(self, located: Located) -> Iterator[str]:
        """The files behind a re-export such as `type Row = store.Row`."""
        for _ in range(_LONGEST_ALIAS_CHAIN):
            path, alias = located
            package = alias.origin and self._packages.imported(parent(path), alias.origin, alias.original, self.caller)
            if not package or not (found := self.find(package, alias.original)):
                return
            yield from (path for path, _ in found)
            located = found[0]

    def _package_of(self, entry: Import, selected: dict[str, str]) -> GoPackage | None:
        sample = selected.get(entry.alias or assumed_package_name(entry.module), "")
        package = self._packages.imported(self.package.folder, entry.module, sample, self.caller)
        return package if package and package.name else None
