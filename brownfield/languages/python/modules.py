"""Finds the file that a module's name means, as Python's import system would."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.project import Project, grouped, tracked
from brownfield.languages.python.bazel import BazelRoots
from brownfield.languages.python.layout import Layout, Root
from brownfield.languages.python.manifests import normalised
from brownfield.repository.globs import name_matches
from brownfield.repository.paths import ancestors, basename, is_within, join, parent

# Loaded before any script runs, or needed by so much of the standard library that nothing working hides them.
_NEVER_HIDDEN_NAMES = """
    __future__ abc builtins codecs collections encodings enum errno functools io itertools marshal operator os re site
    stat sys time types typing warnings
"""
_NEVER_HIDDEN = frozenset(_NEVER_HIDDEN_NAMES.split())
_NEVER_INSTALLED = {"conftest", "docs", "example", "examples", "scripts", "setup", "src", "test", "tests", "tools"}
_COMPILED = (".pyx", ".pyx.in", ".pyx.tp", ".c", ".cc", ".cpp", ".rs", ".so", ".pyd", ".py.in")


class PyModule(NamedTuple):
    """A module or package in the repository."""

    file: str = ""  # empty for a namespace package, or for one that is compiled or generated
    folders: tuple[str, ...] = ()  # where its submodules are


class Importer(NamedTuple):
    """The importing file, reduced to what its imports depend on, so that a folder's files share their answers."""

    folder: str
    is_test: bool = False
    is_script: bool = False
    is_member: bool = True  # it imports its own package, so it is not run from its own folder
    added: tuple[str, ...] = ()  # what it puts on `sys.path`


class FoundModule(NamedTuple):
    """The result of looking for a module. `module` is None where the repository has none of that name."""

    module: PyModule | None
    local: bool  # its top package is in the repository


class _Offer(NamedTuple):
    """A distribution that holds some top-level name."""

    home: str
    root: str
    name: str
    is_whole: bool  # not one portion of a namespace package
    is_fixture: bool


class ModuleFinder:
    """Resolves dotted module names against the likely import path."""

    def __init__(self, project: Project, layout: Layout) -> None:
        self.project = project
        self._layout = layout
        self._bazel = BazelRoots(project)

    @tracked
    def find(self, importer: Importer, name: str) -> FoundModule:
        """The module that an absolute or relative name means to `importer`."""
        relative = name.lstrip(".")
        if relative == name:
            return self._absolute(importer, name)
        parts = importer.folder.split("/") if importer.folder else []
        kept = len(parts) + 1 - (len(name) - len(relative))
        if kept < 0:
            return FoundModule(None, True)
        folder = "/".join(parts[:kept])
        return FoundModule(self._descend(PyModule(self._layout.init_of(folder), (folder,)), relative), True)

    @tracked
    def submodule(self, package: PyModule, name: str) -> PyModule | None:
        """The module or package called `name` directly in `package`."""
        portions: list[str] = []
        first = None
        for folder in package.folders:
            stem = join(folder, name)
            is_folder = self.project.is_folder(stem)
            init = self._layout.init_of(stem) if is_folder else ""
            file = self._layout.file_of(stem)
            if init and not (init.endswith("i") and file.endswith(".py")):
                if not self.is_portion(init):
                    return PyModule(first or init, (*portions, stem) if first else (stem,))
                first = first or init
            elif file and not first:
                return PyModule(file)
            if is_folder:
                portions.append(stem)
        return PyModule(first or "", tuple(portions)) if portions else None

    def is_portion(self, init: str) -> bool:
        """Whether a package goes on in other roots: it extends its path, or only type checkers see its `__init__`."""
        return init.endswith(".pyi") or bool(self.project.declared(init, "__path__"))

    def of_file(self, path: str) -> PyModule:
        """The module that a file is."""
        return PyModule(path, (parent(path),) if basename(path).startswith("__init__.") else ())

    def is_built(self, package: PyModule, name: str) -> bool:
        """Whether a submodule comes from outside the repository's Python: Cython, a template, or a file git ignores."""
        stems = [join(folder, name) for folder in package.folders]
        return any(self.project.exists(stem + ending) for stem in stems for ending in _COMPILED) or any(
            name_matches(pattern, name + ".py")
            for stem in stems
            for above in ancestors(stem)
            for pattern in self._ignored_modules(above)
        )

    @tracked
    def _ignored_modules(self, folder: str) -> list[str]:
        lines = (self.project.text(join(folder, ".gitignore")) or "").split("\n")
        patterns = [basename(line.strip()) for line in lines if not line.startswith(("#", "!"))]
        return [pattern for pattern in patterns if pattern.endswith(".py") and pattern != "*.py"]

    def _absolute(self, importer: Importer, name: str) -> FoundModule:
        top, _, rest = name.partition(".")
        if top in sys.stdlib_module_names:
            package = self._hiding_standard_module(importer, top, bool(rest))
            module = package and self._descend(package, rest)
            return FoundModule(module, module is not None)
        for root in self._layout.search_path(importer.folder, importer.is_test).roots:
            if root.package and (name + ".").startswith(root.package + "."):
                package = PyModule(self._layout.init_of(root.folder), (root.folder,))
                return FoundModule(self._descend(package, name[len(root.package) + 1 :]), True)
        package, local = self._top_level(importer, top, bool(rest))
        return FoundModule(package and self._descend(package, rest), local)

    @tracked
    def _top_level(self, importer: Importer, top: str, is_dotted: bool) -> FoundModule:
        folders = tuple(dict.fromkeys(root.folder for root in self._roots(importer, top) if not root.package))
        found = self._top(folders, top, is_dotted)
        if found is None or not found.file or self.is_portion(found.file):
            folders += self._bazel.roots(importer.folder) + self._installed(importer.folder, top, is_dotted)
            found = self._top(tuple(dict.fromkeys(folders)), top, is_dotted)
        return FoundModule(found, bool(found and found.file and not self.is_portion(found.file)))

    def _top(self, folders: tuple[str, ...], top: str, needs_package: bool) -> PyModule | None:
        found = self.submodule(PyModule("", folders), top)
        while found and needs_package and not found.folders:
            folders = tuple(folder for folder in folders if folder != parent(found.file))
            found = self.submodule(PyModule("", folders), top)
        return found

    def _roots(self, importer: Importer, top: str) -> Iterator[Root]:
        path = self._layout.search_path(importer.folder, importer.is_test)
        is_loose = path.base == importer.folder
        is_library = top.lower() in path.dependencies
        if importer.is_test:
            # Tests often mirror the folders of the package that they import.
            base_leads = top.lower() not in path.own_names
        else:
            base_leads = not importer.is_member if is_loose else not is_library
        yield from map(Root, importer.added)
        if (importer.is_script and is_loose) or (base_leads and not self._layout.is_inside_package(path.base)):
            yield Root(path.base)
        yield from path.roots
        if is_library:
            return
        # A file that imports its own package by name is not started from its own folder.
        yield from (root for root in path.guesses if root.folder != importer.folder or not importer.is_member)
        if importer.is_test and not self._layout.is_inside_package(path.base):
            yield Root(path.base)
        if not importer.is_member and (importer.is_script or is_loose):
            yield Root(importer.folder)

    def _hiding_standard_module(self, importer: Importer, top: str, is_dotted: bool) -> PyModule | None:
        path = self._layout.search_path(importer.folder, importer.is_test)
        known = (Root(path.base), *path.roots, *path.guesses)
        folders = [root.folder for root in known if self._is_standard_library(root.folder)]
        if not folders and top not in _NEVER_HIDDEN:
            runs_here = path.base == importer.folder and not importer.is_member
            if Root(path.base) in path.roots or (runs_here and not self._layout.is_inside_package(path.base)):
                folders.append(path.base)
            if is_dotted or importer.is_test:
                folders += [root.folder for root in path.roots if not root.package]
        package = self._top(tuple(folders), top, is_dotted)
        if package is None or not package.file:
            return None
        # A file that imports its own name wraps the standard module, so it cannot be hiding it.
        wraps = not package.folders and any(found.origin == top for found in self.project.declared(package.file, top))
        return None if wraps else package

    @tracked
    def _is_standard_library(self, folder: str) -> bool:
        return all(self._layout.file_of(join(folder, name)) for name in ("abc", "codecs", "genericpath"))

    def _installed(self, folder: str, top: str, is_dotted: bool) -> tuple[str, ...]:
        """The roots of the repository's other distributions that supply `top`, likeliest first."""
        dependencies = self._layout.search_path(folder, False).dependencies
        offers = [offer for offer in self._offers(top) if not is_within(folder, offer.home)]
        namesakes = [offer for offer in offers if (offer.name + "_").startswith(top.lower() + "_")]
        chosen = [offer for offer in offers if offer.name in dependencies]
        chosen += [offer for offer in namesakes if not (offer.is_fixture and offer.is_whole)]
        offers = [offer for offer in offers if not offer.is_fixture]
        if not chosen and top.lower() not in dependencies:
            if len(offers) == 1 and offers[0].is_whole:
                chosen = [offer for offer in offers if is_dotted or offer.root != offer.home]
            elif is_dotted and not any(offer.is_whole for offer in offers):
                chosen = offers

        def rank(offer: _Offer) -> tuple[bool, int]:
            return offer.name not in dependencies, -sum(is_within(folder, above) for above in ancestors(offer.home))

        return tuple(offer.root for offer in sorted(chosen, key=rank))

    @tracked
    def _offers(self, top: str) -> list[_Offer]:
        if top in _NEVER_INSTALLED:
            return []
        offers, roots = [], self._installable_roots()
        holders = set(map(parent, (*self.project.folders_named(top), *self.project.named(f"{top}.py"))))
        for _, home, root, name in sorted(each for folder in holders for each in roots.get(folder, ())):
            stem = join(root, top)
            init = self._layout.init_of(stem) or self._layout.file_of(stem)
            is_fixture = self.project.is_test(join(home, "setup.py"))
            offers.append(_Offer(home, root, name, bool(init) and not self.is_portion(init), is_fixture))
        return offers

    @tracked
    def _installable_roots(self) -> dict[str, list[tuple[int, str, str, str]]]:
        """By its folder, each root of a distribution: its rank, the distribution's home, the folder, and the name."""
        roots = (
            (home, root.folder, normalised(manifest.name))
            for home in self._layout.distributions()
            if (manifest := self._layout.manifest(home))
            for root in self._layout.roots_of(home)
            if not root.package
        )
        return grouped(((rank, *root) for rank, root in enumerate(roots)), lambda root: root[2])

    @tracked
    def _descend(self, package: PyModule, dotted: str) -> PyModule | None:
        for name in filter(None, dotted.split(".")):
            module = self.submodule(package, name)
            if module is None:
                return PyModule() if self.is_built(package, name) else None
            package = module
        return package
