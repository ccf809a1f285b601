"""What the files of one folder declare, as a given file sees it."""

from typing import NamedTuple

from brownfield.languages.facts import WILDCARD
from brownfield.languages.go.constraints import compatible, constraint_of
from brownfield.languages.go.details import PACKAGE, SYNTAX, PackageClause
from brownfield.languages.go.modules import ModuleIndex, assumed_package_name
from brownfield.languages.project import Located, Project, grouped, tracked
from brownfield.repository.paths import basename, parent


class GoPackage(NamedTuple):
    """One package. A folder may hold several: `shop`, its external tests `shop_test`, and a generator's `main`."""

    folder: str
    name: str


class BuildContext(NamedTuple):
    """All about a file that decides which others are compiled with it."""

    constraint: str
    sees_tests: bool


class Caller(NamedTuple):
    """The build contexts from which one file sees its own folder and all the others."""

    importer: BuildContext
    own: BuildContext
    test_folder: str | None  # the folder whose test files it sees

    def context_for(self, folder: str) -> BuildContext:
        """The context in which to look into `folder`. Only the tests of a folder see what its test files declare."""
        return self.own if folder == self.test_folder else self.importer


class PackageIndex:
    """Looks up names in packages, leaving out the files that are not built with the asking one."""

    def __init__(self, project: Project, modules: ModuleIndex) -> None:
        self.project, self._modules = project, modules

    @tracked
    def declaring(self, package: GoPackage, name: str, context: BuildContext) -> tuple[Located, ...]:
        """The declarations of a name in a package. Several are variants for different platforms or tags."""
        found = self._by_folder(package.name, name).get(package.folder, [])
        found = [located for located in found if _is_built(located[0], context.sees_tests)]
        if len(found) > 1:
            found = [located for located in found if compatible(context.constraint, self.constraint(located[0]))]
        return tuple(found)

    def imported(self, importer: str, import_path: str, sample: str, caller: Caller) -> GoPackage | None:
        """The package that a file in the folder `importer` imports; None if it is not in the repository.

        `sample` is a name taken from it. Finding that under the usual package name spares listing the folder, which
        any new file would disturb.
        """
        folder = self._modules.locate(importer, import_path).folder
        if folder is None:
            return None
        package = GoPackage(folder, assumed_package_name(import_path))
        if sample and self.declaring(package, sample, caller.context_for(folder)):
            return package
        return GoPackage(folder, self.importable_files(folder)[0])

    def is_fully_read(self, package: GoPackage) -> bool:
        """False if a syntax error may have hidden one of the package's declarations."""
        return package.folder not in self._by_folder(package.name, WILDCARD)

    @tracked
    def importable_files(self, folder: str) -> tuple[str, list[str]]:
        """The name and files of the package that importing `folder` gives."""
        by_package: dict[str, list[str]] = {}
        for path in self.project.children(folder):
            if path.endswith(".go") and _is_built(path, sees_tests=False):
                for marker in self.project.declared(path, PACKAGE):
                    by_package.setdefault(marker.detail_as(PackageClause).name, []).append(path)
        ranked = sorted(by_package.items(), key=lambda item: (item[0] in ("main", "documentation", ""), -len(item[1])))
        return ranked[0] if ranked else ("", [])

    @tracked
    def constraint(self, path: str) -> str:
        """A file's build constraint, from its `//go:build` line and its name."""
        build_line = "".join(each.detail_as(PackageClause).constraint for each in self.project.declared(path, PACKAGE))
        return constraint_of(basename(path), build_line)

    @tracked
    def _by_folder(self, package_name: str, name: str) -> dict[str, list[Located]]:
        return grouped(self.project.declaring(SYNTAX.prefix + package_name, name), lambda located: parent(located[0]))


def members_of(package: GoPackage, type_name: str) -> GoPackage:
    """The scope that holds a type's fields and methods, to be searched like a package."""
    return GoPackage(package.folder, f"{package.name}.{type_name}")


def is_test_file(path: str) -> bool:
    """Whether only `go test` compiles this file."""
    return path.endswith("_test.go")


def _is_built(path: str, sees_tests: bool) -> bool:
    return (sees_tests or not is_test_file(path)) and not basename(path).startswith(("_", "."))
