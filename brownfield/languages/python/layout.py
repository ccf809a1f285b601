"""The folders that are on the import path, as declared or as the layout implies."""

from itertools import islice
from sys import stdlib_module_names
from typing import NamedTuple

from brownfield.languages.facts import Facts
from brownfield.languages.project import Project, checkpoint, tracked
from brownfield.languages.python.details import ADDED_PATH, SysPathEntry
from brownfield.languages.python.manifests import MANIFEST_FILES, PACKAGING_FILES, Manifest, normalised, read_manifest
from brownfield.repository.paths import ancestors, basename, is_within, join, parent

_PROJECT_MARKERS = ("manage.py", "requirements.txt", "Pipfile")
_PROGRAMS = ("main.py", "app.py", "run.py", "server.py")


class Root(NamedTuple):
    """A folder of top-level modules, or with `package`, the folder of that one package."""

    folder: str
    package: str = ""


class ImportPath(NamedTuple):
    """What `sys.path` is likely to hold for the files of one folder."""

    base: str  # what Python or pytest puts first: the file's own folder, or the one above its top package
    roots: tuple[Root, ...]  # declared, or the folder of a project
    guesses: tuple[Root, ...]  # other enclosing folders, from which the code may be started
    dependencies: frozenset[str]
    own_names: frozenset[str]  # of the enclosing distributions


class Layout:
    """Works out the repository's Python projects and their import roots."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def search_path(self, folder: str, for_tests: bool) -> ImportPath:
        """Where the files of `folder` look for top-level modules."""
        enclosing = [folder, *ancestors(folder)]
        roots = [Root(join(root)) for root in self.project.source_roots]
        guesses: list[Root] = []
        for above in enclosing:
            test_roots = [Root(join(above, root)) for root in (self.manifest(above) or Manifest()).test_roots]
            if self._is_project(above):
                roots += [*test_roots, *self.roots_of(above)] if for_tests else [*self.roots_of(above), *test_roots]
            elif not self.is_inside_package(above):
                guesses += self.roots_of(above)
            elif self._is_started_from(above):
                guesses.append(Root(above))
            if for_tests:
                roots += map(Root, self.added_by(join(above, "conftest.py")))
        base = next((above for above in enclosing if not self.init_of(above) or self._is_project(above)), "")
        manifests = [manifest for above in enclosing if (manifest := self.manifest(above))]
        own_names = frozenset(normalised(manifest.name) for manifest in manifests)
        dependencies = frozenset(name for manifest in manifests for name in manifest.dependencies) - own_names
        return ImportPath(base, tuple(dict.fromkeys(roots)), tuple(guesses), dependencies, own_names)

    @tracked
    def roots_of(self, folder: str) -> tuple[Root, ...]:
        """Where the project in `folder` keeps its code."""
        manifest = self.manifest(folder) or Manifest()
        roots = [Root(join(folder, place), package) for package, place in manifest.package_folders.items()]
        roots += [Root(join(folder, root)) for root in manifest.roots]
        source = join(folder, "src")
        return tuple(dict.fromkeys([*roots, Root(folder), *([Root(source)] if self.project.is_folder(source) else [])]))

    def added_by(self, path: str) -> tuple[str, ...]:
        """The folders that a file puts on `sys.path`."""
        folders: list[str] = []
        for added in self.project.declared(path, ADDED_PATH) if self.project.exists(path) else ():
            candidates = (join(above, added.detail_as(SysPathEntry).folder) for above in ancestors(path))
            folders += islice(filter(self.project.is_folder, candidates), 1)
        return tuple(folders)

    @tracked
    def manifest(self, folder: str) -> Manifest | None:
        """What the manifests in `folder` say, or None if it has none."""
        present = {name for name in MANIFEST_FILES if self.project.exists(join(folder, name))}
        manifest = self._read(folder) if present else Manifest()
        # A module of a package may well be called setup.py.
        if present <= {"setup.py"} and not (manifest.packaged and (manifest.name or not self.init_of(folder))):
            return None
        return manifest

    @checkpoint
    def _read(self, folder: str) -> Manifest:
        return read_manifest(lambda name: self.project.text(join(folder, name)))

    @tracked
    def distribution_of(self, folder: str) -> str | None:
        """The nearest folder with packaging metadata."""
        enclosing = (folder, *ancestors(folder))
        return next((above for above in enclosing if (found := self.manifest(above)) and found.packaged), None)

    @tracked
    def distributions(self) -> tuple[str, ...]:
        """Every folder that has a packaging file, sorted."""
        return tuple(sorted({parent(path) for name in PACKAGING_FILES for path in self.project.named(name)}))

    @tracked
    def init_of(self, folder: str) -> str:
        """A folder's `__init__` file, or an empty string."""
        return self.file_of(join(folder, "__init__"))

    def file_of(self, stem: str) -> str:
        """The module file for a path without its extension, or an empty string."""
        return next((stem + ending for ending in (".py", ".pyi", ".pyw") if self.project.exists(stem + ending)), "")

    @tracked
    def is_inside_package(self, folder: str) -> bool:
        """Whether a folder is a package or part of one, and so is not on the import path."""
        for above in (folder, *ancestors(folder)):
            if self._is_project(above) or not basename(above).isidentifier():
                break
            if self.init_of(above):
                # A stray `__init__.py` in `src` does not stop its packages being imported by their own names.
                return basename(above) != "src"
        return not self._is_project(folder) and self._is_shipped_namespace(folder)

    @tracked
    def _is_started_from(self, folder: str) -> bool:
        """Whether a program in a package takes its neighbours for top-level modules, whatever `__init__.py` says."""
        programs = filter(self.project.exists, (join(folder, name) for name in _PROGRAMS))
        return any(map(self._imports_a_neighbour, programs))

    @checkpoint
    def _imports_a_neighbour(self, path: str) -> bool:
        facts = self.project.context(path)
        tops = {each.module.partition(".")[0] for each in facts.imports} - stdlib_module_names
        stems = (join(parent(path), top) for top in sorted(tops))
        return not is_member(path, facts) and any(self.project.is_folder(each) or self.file_of(each) for each in stems)

    def _is_shipped_namespace(self, folder: str) -> bool:
        home = self.distribution_of(folder)
        manifest = None if home is None else self.manifest(home)
        if home is None or manifest is None:
            return False
        declared = {join(home, root) for root in manifest.roots} - {home}
        roots = [root.folder for root in self.roots_of(home) if not root.package and is_within(folder, root.folder)]
        root = max(roots, key=len)
        top = folder[len(root) :].lstrip("/").partition("/")[0]
        name = normalised(manifest.name)
        return bool(top) and (root in declared or name.startswith(top + "_") or (name == top and root != home))

    @tracked
    def _is_project(self, folder: str) -> bool:
        if not folder or self.manifest(folder) or self.project.exists(join(folder, "manage.py")):
            return True
        return not self.init_of(folder) and any(self.project.exists(join(folder, name)) for name in _PROJECT_MARKERS)


def is_member(path: str, facts: Facts) -> bool:
    """Whether a file imports as part of a package does: by a relative name, or by that of a folder around it."""
    folders = set(parent(path).split("/"))
    modules = (each.module for each in facts.imports if each.kind != "convention")
    return any(module.startswith(".") or module.partition(".")[0] in folders for module in modules)
