"""What the files of one folder declare, as a given file sees it."""

from typing import NamedTuple

from brownfield.languages.facts import WILDCARD
from brownfield.languages.go.constraints import compatible, constraint_of
from brownfield.languages.go.syntax import CONSTRAINT, PACKAGE, SYNTAX
from brownfield.languages.names.lookup import NameIndex
from brownfield.languages.project import Located, Project, tracked
from brownfield.repository.paths import basename, parent


class Package(NamedTuple):
    """A folder may hold several: `shop`, its external tests `shop_test`, and a generator's `main`."""

    folder: str
    name: str


class Viewer(NamedTuple):
    """All about a file that decides which others are compiled with it."""

    constraint: str
    sees_tests: bool


class _Folders:
    """A name is looked up in exactly one folder."""

    def module_of(self, path: str) -> str:
        return parent(path)

    def distance(self, module: str, other: str) -> None:
        return None


class Packages:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._lookup = NameIndex(project, SYNTAX, _Folders())

    @tracked
    def declaring(self, package: Package, name: str, viewer: Viewer) -> tuple[Located, ...]:
        """Several declarations are variants for different platforms or tags."""
        found = self._lookup.within(package.folder, package.name, name)
        if not found:
            return ()
        found = [located for located in found if _is_built(located[0], viewer.sees_tests)]
        if len(found) > 1:
            found = [located for located in found if compatible(viewer.constraint, self.constraint(located[0]))]
        return tuple(found)

    def imported(self, folder: str, assumed: str, sample: str, viewer: Viewer) -> Package:
        """Finding a name under the usual package name spares listing the folder, which any new file would disturb."""
        package = Package(folder, assumed)
        if sample and self.declaring(package, sample, viewer):
            return package
        return Package(folder, self.importable_files(folder)[0])

    def is_fully_read(self, package: Package) -> bool:
        """A syntax error may have hidden a declaration."""
        return not self._lookup.within(package.folder, package.name, WILDCARD)

    @tracked
    def importable_files(self, folder: str) -> tuple[str, list[str]]:
        """The name and files of the package that importing `folder` gives."""
        by_package: dict[str, list[str]] = {}
        for path in self.project.children(folder):
            if path.endswith(".go") and _is_built(path, sees_tests=False):
                for marker in self.project.declared(path, PACKAGE):
                    by_package.setdefault(marker.original, []).append(path)
        ranked = sorted(by_package.items(), key=lambda item: (item[0] in ("main", "documentation", ""), -len(item[1])))
        return ranked[0] if ranked else ("", [])

    @tracked
    def constraint(self, path: str) -> str:
        build_line = "".join(marker.original for marker in self.project.declared(path, CONSTRAINT))
        return constraint_of(basename(path), build_line)


def members_of(package: Package, type_name: str) -> Package:
    return Package(package.folder, f"{package.name}.{type_name}")


def is_test_file(path: str) -> bool:
    return path.endswith("_test.go")


def _is_built(path: str, sees_tests: bool) -> bool:
    return (sees_tests or not is_test_file(path)) and not basename(path).startswith(("_", "."))
