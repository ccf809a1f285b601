"""Which targets a Swift file is compiled into, and what it can see from there.

A file that no manifest claims is placed by its folder.
"""

import re
from collections.abc import Set
from typing import NamedTuple

from brownfield.languages.project import Project, checkpoint, tracked
from brownfield.languages.swift.details import EXPORTED
from brownfield.languages.swift.packages import PackageTarget, targets_of
from brownfield.languages.swift.xcode import XcodeProject, read_project
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent, shared_depth

PACKAGE = "Package.swift"
XCODE_PROJECT = "project.pbxproj"

# In place of a manifest: a folder in `Sources` or `Tests`, and any other top folder.
_BY_CONVENTION, _LOOSE = "<convention>", "<loose>"
_FAR = 1_000_000
_MANIFEST_NAME = regex(r"Package(@swift-[\d.]+)?\.swift")


def is_manifest(path: str) -> bool:
    """Whether this is `Package.swift`, or its variant for one version of Swift."""
    return bool(_MANIFEST_NAME.fullmatch(basename(path)))


class BuildTarget(NamedTuple):
    """A SwiftPM or Xcode target, or a folder that stands in for one."""

    manifest: str
    name: str


class View(NamedTuple):
    """What a file sees: the targets that compile it, of which Xcode may have several, and the modules it imports."""

    targets: tuple[BuildTarget, ...]
    imports: frozenset[str] = frozenset()


class SwiftModules:
    """Swift's `Visibility`, read from `Package.swift` and Xcode projects."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def module_of(self, path: str) -> View:
        """The targets that compile a file, with no imports."""
        if is_manifest(path):
            return View((BuildTarget(path, ""),))
        return View(self._package_target(path) or self._xcode_targets(path) or (self._folder_target(path),))

    @tracked
    def view(self, module: View, imports: frozenset[str]) -> View:
        """Adds a file's imports to its module, with all that those and the module itself bring in as `@_exported`."""
        names, exports = set(imports), self._exports()
        names.update(name for holder, name in exports if self.distance(module, holder) == 0)
        while more := {name for holder, name in exports if self.is_named(holder, names)} - names:
            names |= more
        return View(module.targets, frozenset(names))

    @tracked
    def distance(self, view: View, other: View) -> int | None:
        """0 for a file's own targets, more for imported ones and unclaimed folders, and None for all others."""
        if not set(view.targets).isdisjoint(other.targets):
            return 0
        own, theirs = view.targets[0], other.targets[0]
        if self.is_named(other, view.imports):
            return _FAR - shared_depth(own.manifest, theirs.manifest)
        are_loose = own.manifest == theirs.manifest == _LOOSE
        return 2 * _FAR if are_loose and not theirs.name.lower().endswith("tests") else None

    def is_imported(self, view: View, other: View) -> bool:
        """Whether only an import shows `other`, whose internal names are then hidden."""
        return other.targets[0].manifest != _LOOSE and self.distance(view, other) != 0

    def is_named(self, module: View, names: Set[str]) -> bool:
        """Whether importing one of these names gives the module."""
        return any(not names.isdisjoint(self._import_names(target)) for target in module.targets)

    def folder_of(self, path: str) -> str:
        """The folder that stands for the file's module, where that is a folder of its own."""
        manifest, name = self.module_of(path).targets[0]
        if basename(manifest) == PACKAGE and name:
            return next(at for at, held in self.package(manifest).items() if any(each.name == name for each in held))
        # The targets of an Xcode project share files freely, so the project is the unit.
        return name if manifest == _BY_CONVENTION else parent(parent(manifest))

    @checkpoint
    def package(self, manifest: str) -> dict[str, list[PackageTarget]]:
        """A package's targets, by their folders."""
        by_folder: dict[str, list[PackageTarget]] = {}
        for target in targets_of(self.project.text(manifest) or ""):
            folders = [join(parent(manifest), folder) for folder in target.folders]
            only = join(parent(manifest), parent(target.folders[0]))
            is_flat = len(folders) > 1 and not any(each.endswith("/") for each in self.project.children(only))
            folder = next(filter(self.project.is_folder, folders), only if is_flat else folders[0])
            by_folder.setdefault(folder, []).append(target)
        return by_folder

    @tracked
    def xcode_project(self, path: str) -> XcodeProject | str:
        """The Xcode project at `path`, or why it cannot be read."""
        try:
            return read_project(self.project.text(path) or "", parent(parent(path)))
        except ValueError as error:
            return f"It is not an Xcode project ({error}), so its files are placed by their folders"

    def _package_target(self, path: str) -> tuple[BuildTarget, ...]:
        folders = list(ancestors(path))
        for manifest in filter(self.project.exists, (join(folder, PACKAGE) for folder in folders)):
            package = self.package(manifest)
            for folder in folders:
                for target in package.get(folder, ()):
                    if target.holds(path[len(folder) :].lstrip("/")):
                        return (BuildTarget(manifest, target.name),)
        return ()

    def _xcode_targets(self, path: str) -> tuple[BuildTarget, ...]:
        projects = self._xcode_projects().items()
        return tuple(BuildTarget(file, name) for file, project in projects for name in sorted(project.targets_of(path)))

    def _folder_target(self, path: str) -> BuildTarget:
        for folder in ancestors(path):
            holder = parent(folder)
            if basename(holder) in ("Sources", "Tests") and self.project.exists(join(parent(holder), PACKAGE)):
                return BuildTarget(_BY_CONVENTION, folder)
        return BuildTarget(_LOOSE, path.partition("/")[0] if "/" in path else "")

    @tracked
    def _xcode_projects(self) -> dict[str, XcodeProject]:
        projects = {path: self.xcode_project(path) for path in self.project.named(XCODE_PROJECT)}
        return {path: project for path, project in projects.items() if not isinstance(project, str)}

    @tracked
    def _import_names(self, target: BuildTarget) -> frozenset[str]:
        manifest, name = target
        project = self._xcode_projects().get(manifest) if basename(manifest) == XCODE_PROJECT else None
        names = project.names.get(name, ()) if project else [basename(name)]
        return frozenset(re.sub(r"\W", "_", each) for each in names)

    @tracked
    def _exports(self) -> set[tuple[View, str]]:
        members = self.project.members(EXPORTED)
        return {(self.module_of(path), name) for name, found in members.items() for path, _ in found}
