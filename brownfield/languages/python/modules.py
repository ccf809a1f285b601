"""Finds the file that a module's name means, as Python's import system would."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.project import Project, tracked
from brownfield.languages.python.layout import Layout, Root
from brownfield.languages.python.manifests import normalised
from brownfield.repository.paths import ancestors, basename, is_within, join, parent

# Loaded before any script runs, or needed by so much of the standard library that nothing working hides them.
_NEVER_HIDDEN = {
    "__future__",
    "abc",
    "builtins",
    "codecs",
    "collections",
    "encodings",
    "enum",
    "errno",
    "functools",
    "io",
    "itertools",
    "marshal",
    "operator",
    "os",
    "re",
    "site",
    "stat",
    "sys",
    "time",
    "types",
    "typing",
    "warnings",
}
_NEVER_INSTALLED = {"conftest", "docs", "example", "examples", "scripts", "setup", "src", "test", "tests", "tools"}
_COMPILED = (".pyx", ".pyx.in", ".pyx.tp", ".c", ".cc", ".cpp", ".rs", ".so", ".pyd", ".py.in")


class Module(NamedTuple):
    file: str = ""  # empty for a namespace package, or for one that is compiled or generated
    folders: tuple[str, ...] = ()  # where its submodules are


class Importer(NamedTuple):
    """All that an absolute import's meaning depends on, so that the files of a folder share their answers."""

    folder: str
    is_test: bool = False
    is_script: bool = False
    is_member: bool = True  # it imports its own package, so it is not run from its own folder
    added: tuple[str, ...] = ()  # what it puts on `sys.path`


class Lookup(NamedTuple):
    module: Module | None
    local: bool  # its top package is in the repository


class Modules:
    def __init__(self, project: Project, layout: Layout) -> None:
        self.project = project
        self._layout = layout

    @tracked
    def find(self, importer: Importer, name: str) -> Lookup:
        relative = name.lstrip(".")
        if relative == name:
            return self._absolute(importer, name)
        parts = importer.folder.split("/") if importer.folder else []
        kept = len(parts) + 1 - (len(name) - len(relative))
        if kept < 0:
            return Lookup(None, True)
        folder = "/".join(parts[:kept])
        return Lookup(self._descend(Module(self._layout.init_of(folder), (folder,)), relative), True)

    @tracked
    def submodule(self, package: Module, name: str) -> Module | None:
        portions: list[str] = []
        first = None
        for folder in package.folders:
            stem = join(folder, name)
            is_folder = self.project.is_folder(stem)
            init = self._layout.init_of(stem) if is_folder else ""
            file = self._layout.file_of(stem)
            if init and not (init.endswith("i") and file.endswith(".py")):
                if not self.project.declared(init, "__path__"):
                    return Module(first or init, (*portions, stem) if first else (stem,))
                first = first or init
            elif file and not first:
                return Module(file)
            if is_folder:
                portions.append(stem)
        return Module(first or "", tuple(portions)) if portions else None

    def of_file(self, path: str) -> Module:
        return Module(path, (parent(path),) if basename(path).startswith("__init__.") else ())

    def is_built(self, package: Module, name: str) -> bool:
        """Whether a build makes this submodule, from Cython or a template for instance."""
        return any(
            self.project.exists(join(folder, name) + ending) for folder in package.folders for ending in _COMPILED
        )

    def _absolute(self, importer: Importer, name: str) -> Lookup:
        top, _, rest = name.partition(".")
        if top in sys.stdlib_module_names:
            return self._hiding_standard_module(importer, top, rest)
        roots = tuple(dict.fromkeys(self._roots(importer, top)))
        for root in roots:
            if root.package and (name + ".").startswith(root.package + "."):
                package = Module(self._layout.init_of(root.folder), (root.folder,))
                return Lookup(self._descend(package, name[len(root.package) + 1 :]), True)
        folders = tuple(root.folder for root in roots if not root.package)
        package_or_none = self._top(folders, top, bool(rest))
        if (
            package_or_none is None
            or not package_or_none.file
            or self.project.declared(package_or_none.file, "__path__")
        ):
            folders += self._installed(importer.folder, top, bool(rest))
            package_or_none = self._top(tuple(dict.fromkeys(folders)), top, bool(rest))
        if package_or_none is None:
            return Lookup(None, False)
        return Lookup(self._descend(package_or_none, rest), bool(package_or_none.file))

    def _top(self, folders: tuple[str, ...], top: str, needs_package: bool) -> Module | None:
        found = self.submodule(Module("", folders), top)
        while found and needs_package and not found.folders:
            folders = tuple(folder for folder in folders if folder != parent(found.file))
            found = self.submodule(Module("", folders), top)
        return found

    def _roots(self, importer: Importer, top: str) -> Iterator[Root]:
        path = self._layout.search_path(importer.folder, importer.is_test)
        yield from map(Root, importer.added)
        is_library = top.lower() in path.dependencies
        runs_from_base = importer.is_script or importer.is_test or not importer.is_member
        base_is_root = runs_from_base or (path.base != importer.folder and not is_library)
        if importer.is_script or (base_is_root and not self._layout.in_namespace(path.base)):
            yield Root(path.base)
        yield from path.roots
        if not is_library:
            yield from (root for root in path.guesses if root.folder != importer.folder or runs_from_base)
            if not importer.is_member and (importer.is_script or path.base == importer.folder):
                yield Root(importer.folder)

    def _hiding_standard_module(self, importer: Importer, top: str, rest: str) -> Lookup:
        path = self._layout.search_path(importer.folder, importer.is_test)
        folders = [
            root.folder
            for root in (Root(path.base), *path.roots, *path.guesses)
            if self._is_standard_library(root.folder)
        ]
        beside = path.base == importer.folder and not importer.is_member and not self._layout.in_namespace(path.base)
        if not folders and top not in _NEVER_HIDDEN and (beside or Root(path.base) in path.roots):
            folders = [path.base]
        package = self._top(tuple(folders), top, bool(rest))
        if package is None or not package.file:
            return Lookup(None, False)
        # A file that imports its own name wraps the standard module, so it cannot be hiding it.
        if not package.folders and any(found.origin == top for found in self.project.declared(package.file, top)):
            return Lookup(None, False)
        module = self._descend(package, rest)
        return Lookup(module, module is not None)

    @tracked
    def _is_standard_library(self, folder: str) -> bool:
        return all(self._layout.file_of(join(folder, name)) for name in ("abc", "codecs", "genericpath"))

    def _installed(self, folder: str, top: str, is_dotted: bool) -> tuple[str, ...]:
        """The roots of other distributions in the repository that supply `top`, likeliest first."""
        dependencies = self._layout.search_path(folder, False).dependencies
        offers = [offer for offer in self._offers(top) if not is_within(folder, offer[0])]
        chosen = [offer for offer in offers if offer[2] in dependencies]
        chosen += [offer for offer in offers if offer[2] == top.lower() or offer[2].startswith(top.lower() + "_")]
        if not chosen and top.lower() not in dependencies:
            packages = [offer for offer in offers if self._layout.init_of(join(offer[1], top))]
            if len(offers) == 1:
                chosen = [offer for offer in packages if is_dotted or offer[0] != offer[1]]
            elif not packages and is_dotted:
                chosen = offers
        chosen.sort(
            key=lambda offer: (
                offer[2] not in dependencies,
                -sum(is_within(folder, above) for above in ancestors(offer[0])),
            )
        )
        return tuple(root for _, root, _ in chosen)

    @tracked
    def _offers(self, top: str) -> list[tuple[str, str, str]]:
        """The folder, root and name of each distribution that holds `top`."""
        if top in _NEVER_INSTALLED:
            return []
        return [
            (home, root.folder, normalised(manifest.name))
            for home in self._layout.distributions()
            if (manifest := self._layout.manifest(home))
            for root in self._layout.roots_of(home)
            if not root.package
            and (self.project.is_folder(stem := join(root.folder, top)) or self.project.exists(stem + ".py"))
        ]

    def _descend(self, package: Module, dotted: str) -> Module | None:
        module: Module | None = package
        for name in filter(None, dotted.split(".")):
            package, module = module or package, module and self.submodule(module, name)
            if module is None:
                return Module() if self.is_built(package, name) else None
        return module
