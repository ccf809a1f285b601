"""The targets of an Xcode project, and the Swift files that each compiles."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from brownfield.languages.manifests import Table, string, strings, table
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join

# The parser recurses, and a real project nests five deep.
_DEEPEST = 100
_NOT_BRACKETS = regex(r'(?:"(?:[^"\\]++|\\.)*+"?|\'(?:[^\'\\]++|\\.)*+\'?|/\*.*?(?:\*/|\Z)|[^(){}"\'/]++|/)', re.DOTALL)


class XcodeProject(NamedTuple):
    """Which targets of an Xcode project compile which files."""

    names: dict[str, set[str]]  # target: the names under which it may be imported
    files: dict[str, set[str]]  # the targets that list a file
    folders: dict[str, set[str]]  # the targets that take in a whole folder
    exceptions: dict[str, set[str]]  # the targets for which a path's membership is the opposite of its folder's

    def targets_of(self, path: str) -> set[str]:
        """The names of the targets that compile a file."""
        places = (path, *ancestors(path))
        synchronised = {target for place in places for target in self.folders.get(place, ())}
        excepted = {target for place in places for target in self.exceptions.get(place, ())}
        return (synchronised ^ excepted) | self.files.get(path, set())


def read_project(text: str, folder: str) -> XcodeProject:
    """Reads a `project.pbxproj` whose `.xcodeproj` is in `folder`. Raises ValueError for text that is no project."""
    objects = _Objects(text)
    root = objects.one(objects.top, "rootObject")
    paths = objects.paths(root, join(folder, string(root.get("projectDirPath"))))
    project = XcodeProject({}, defaultdict(set), defaultdict(set), defaultdict(set))
    for target in objects.many(root, "targets"):
        name = string(target.get("name"))
        project.names[name] = set(filter(None, _module_names(objects, target)))
        for phase in objects.many(target, "buildPhases"):
            for file in objects.many(phase, "files") if phase.get("isa") == "PBXSourcesBuildPhase" else ():
                project.files[paths.get(string(file.get("fileRef")), "/")].add(name)
        for key in strings(target.get("fileSystemSynchronizedGroups")):
            project.folders[paths.get(key, "/")].add(name)
    for key, path in paths.items():
        for exceptions in objects.many(objects.get(key), "exceptions"):
            if name := string(objects.one(exceptions, "target").get("name")):
                for relative in strings(exceptions.get("membershipExceptions")):
                    project.exceptions[join(path, relative)].add(name)
    return project


class _Objects:
    """The objects of a project file, which refer to each other by key."""

    def __init__(self, text: str) -> None:
        import openstep_plist  # type: ignore[import-untyped]

        brackets = _NOT_BRACKETS.sub("", text)
        if max(accumulate(1 if each in "({" else -1 for each in brackets), default=0) > _DEEPEST:
            raise ValueError(f"it nests more than {_DEEPEST} deep")
        try:
            self.top = openstep_plist.loads(text)
        except openstep_plist.ParseError as error:
            raise ValueError(str(error)) from error
        if not isinstance(self.top, dict) or not isinstance(self.top.get("objects"), dict):
            raise ValueError("it lists no objects")

    def get(self, key: str) -> Table:
        """The object with this key, or an empty one."""
        return table(self.top["objects"], key)

    def one(self, entry: Table, field: str) -> Table:
        """The object that a field refers to."""
        return self.get(string(entry.get(field)))

    def many(self, entry: Table, field: str) -> list[Table]:
        """The objects that a field lists."""
        return [self.get(key) for key in strings(entry.get(field))]

    def paths(self, root: Table, folder: str) -> dict[str, str]:
        """Where each group and file is."""
        paths: dict[str, str] = {}
        pending = [(string(root.get("mainGroup")), folder)]
        while pending:
            key, base = pending.pop()
            if key not in paths:
                entry = self.get(key)
                paths[key] = join(
                    folder if entry.get("sourceTree") == "SOURCE_ROOT" else base, string(entry.get("path"))
                )
                pending += [(child, paths[key]) for child in strings(entry.get("children"))]
        return paths


def _module_names(objects: _Objects, target: Table) -> Iterator[str]:
    yield string(target.get("name"))
    yield string(objects.one(target, "productReference").get("path")).rpartition(".")[0]
    for configuration in objects.many(objects.one(target, "buildConfigurationList"), "buildConfigurations"):
        yield string(table(configuration, "buildSettings").get("PRODUCT_MODULE_NAME"))
