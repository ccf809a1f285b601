"""Finds the imports of modules that `go.mod` does not require."""

import re
from collections.abc import Iterator

from brownfield.languages.dependencies import Dependencies, PackageUse
from brownfield.languages.facts import Facts
from brownfield.languages.go.modules import ModuleIndex, is_standard
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent

_NEVER_BUILT = regex(r"^//\s?(?:go:build|\+build) ignore\b", re.MULTILINE)


class LanguageDependencies(Dependencies):
    """A file may use what its module requires, and in a workspace, what any member does."""

    NAMES_ARE_EXACT = True

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        modules = ModuleIndex(self.project)
        root = modules.root_of(parent(path))
        # The toolchain passes over files and folders whose names start so.
        if root is None or not modules.module_path(root) or re.search(r"/[_.]", "/" + path[len(root) :]):
            return
        workspace = self.project.nearest_with(root, "go.work")
        members = () if workspace is None else modules.manifest(join(workspace, "go.work")).uses
        manifests = [modules.manifest(join(each, "go.mod")) for each in (members if root in members else [root])]
        known = {name for manifest in manifests for name in (manifest.module, *manifest.requires)}
        for each in facts.imports:
            if is_standard(each.module) or not known.isdisjoint((each.module, *ancestors(each.module))):
                continue
            is_outside = modules.locate(parent(path), each.module).folder is None
            if is_outside and not _NEVER_BUILT.search(self.project.text(path) or ""):
                yield PackageUse(each.module, each.line)
