"""Which modules a Swift file is compiled into, and what it can see from there.

A module is a target: its manifest and its name, parted by a tab. Xcode may compile a file into several, so what a
file is in, and what it sees, are lines of them. A file that no manifest claims is placed by its folder.
"""

import re
from collections.abc import Iterable

from brownfield.languages.project import Project, tracked
from brownfield.languages.swift.packages import Target, targets_of
from brownfield.languages.swift.syntax import EXPORTED
from brownfield.languages.swift.xcode import XcodeProject, read_project
from brownfield.repository.paths import ancestors, basename, join, parent, shared_depth

PACKAGE = "Package.swift"
XCODE_PROJECT = "project.pbxproj"

# In place of a manifest: a folder in `Sources` or `Tests`, and any other top folder.
_BY_CONVENTION, _LOOSE = "<convention>", "<loose>"
_IMPORTED = "import"
_FAR = 1_000_000
_MANIFEST_NAME = re.compile(r"Package(@swift-[\d.]+)?\.swift")


def is_manifest(path: str) -> bool:
    return bool(_MANIFEST_NAME.fullmatch(basename(path)))


class Modules:
    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def module_of(self, path: str) -> str:
        if is_manifest(path):
            return f"{path}\t"
        return self._package_target(path) or self._xcode_targets(path) or self._folder_target(path)

    def view(self, path: str, imports: Iterable[str]) -> str:
        """What a file sees: its own modules, and those that it imports."""
        return self._view(self.module_of(path), frozenset(imports))

    @tracked
    def distance(self, view: str, other: str) -> int | None:
        seen, targets = view.split("\n"), other.split("\n")
        if not set(seen).isdisjoint(targets):
            return 0
        if any(f"{_IMPORTED}\t{name}" in seen for target in targets for name in self._import_names(target)):
            return _FAR - shared_depth(view.partition("\t")[0], other.partition("\t")[0])
        is_tests = other.lower().endswith("tests")
        return 2 * _FAR if view.startswith(_LOOSE) and other.startswith(_LOOSE) and not is_tests else None

    def is_imported(self, view: str, other: str) -> bool:
        """Whether only an import shows `other`, whose internal names are then hidden."""
        return not other.startswith(_LOOSE) and self.distance(view, other) != 0

    def is_named(self, module: str, names: frozenset[str]) -> bool:
        return any(not names.isdisjoint(self._import_names(target)) for target in module.split("\n"))

    def folder_of(self, path: str) -> str:
        """The folder that stands for the file's module, where that is a folder of its own."""
        manifest, _, name = self.module_of(path).partition("\n")[0].partition("\t")
        if basename(manifest) == PACKAGE and name:
            folders = (folder for folder, targets in self.package(manifest).items() if name in _names(targets))
            return next(folders, parent(manifest))  # a broken manifest can put a line break in a name
        if manifest == _BY_CONVENTION:
            return name
        # The targets of an Xcode project share files freely, so the project is the unit.
        return parent(parent(manifest))

    @tracked
    def package(self, manifest: str) -> dict[str, list[Target]]:
        """The targets in each folder."""
        by_folder: dict[str, list[Target]] = {}
        for target in targets_of(self.project.text(manifest) or ""):
            folders = [join(parent(manifest), folder) for folder in target.folders]
            only = join(parent(manifest), parent(target.folders[0]))
            is_flat = len(folders) > 1 and not any(each.endswith("/") for each in self.project.children(only))
            folder = next(filter(self.project.is_folder, folders), only if is_flat else folders[0])
            by_folder.setdefault(folder, []).append(target)
        return by_folder

    @tracked
    def xcode_project(self, path: str) -> XcodeProject | str:
        """The project, or why it cannot be read."""
        try:
            return read_project(self.project.text(path) or "", parent(parent(path)))
        except ValueError as error:
            return f"It is not an Xcode project ({error}), so its files are placed by their folders"

    def _package_target(self, path: str) -> str | None:
        folders = list(ancestors(path))
        for manifest in filter(self.project.exists, (join(folder, PACKAGE) for folder in folders)):
            package = self.package(manifest)
            for folder in folders:
                for target in package.get(folder, ()):
                    if target.holds(path[len(folder) :].lstrip("/")):
                        return f"{manifest}\t{target.name}"
        return None

    def _xcode_targets(self, path: str) -> str:
        projects = self._xcode_projects().items()
        return "\n".join(f"{file}\t{name}" for file, project in projects for name in sorted(project.targets_of(path)))

    def _folder_target(self, path: str) -> str:
        for folder in ancestors(path):
            if basename(parent(folder)) in ("Sources", "Tests") and self.project.exists(
                join(parent(parent(folder)), PACKAGE)
            ):
                return f"{_BY_CONVENTION}\t{folder}"
        return f"{_LOOSE}\t{path.partition('/')[0] if '/' in path else ''}"

    @tracked
    def _xcode_projects(self) -> dict[str, XcodeProject]:
        projects = {path: self.xcode_project(path) for path in self.project.named(XCODE_PROJECT)}
        return {path: project for path, project in projects.items() if not isinstance(project, str)}

    @tracked
    def _import_names(self, target: str) -> frozenset[str]:
        manifest, _, name = target.partition("\t")
        project = self._xcode_projects().get(manifest) if basename(manifest) == XCODE_PROJECT else None
        names = project.names.get(name, ()) if project else [basename(name)]
        return frozenset(re.sub(r"\W", "_", each) for each in names)

    @tracked
    def _view(self, module: str, imports: frozenset[str]) -> str:
        """An `@_exported import` holds for the rest of its own module too."""
        names, exports = set(imports), self._exports()
        names.update(name for holder, name in exports if self.distance(module, holder) == 0)
        while more := {name for holder, name in exports if self.is_named(holder, frozenset(names))} - names:
            names |= more
        return "\n".join([module, *(f"{_IMPORTED}\t{name}" for name in sorted(names))])

    @tracked
    def _exports(self) -> set[tuple[str, str]]:
        members = self.project.members(EXPORTED)
        return {(self.module_of(path), name) for name, found in members.items() for path, _ in found}


def _names(targets: list[Target]) -> list[str]:
    return [target.name for target in targets]
