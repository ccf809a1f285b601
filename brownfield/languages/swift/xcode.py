"""The targets of an Xcode project, and the Swift files that each compiles."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from brownfield.repository.paths import ancestors, join

# The parser recurses, and a real project nests five deep.
_DEEPEST = 100
_NOT_BRACKETS = re.compile(
    r'(?:"(?:[^"\\]++|\\.)*+"?|\'(?:[^\'\\]++|\\.)*+\'?|/\*.*?(?:\*/|\Z)|[^(){}"\'/]++|/)', re.DOTALL
)

Entry = dict[str, Any]


class XcodeProject(NamedTuple):
    names: dict[str, set[str]]  # target: the names under which it may be imported
    files: dict[str, set[str]]  # the targets that list a file
    folders: dict[str, set[str]]  # the targets that take in a whole folder
    exceptions: dict[str, set[str]]  # the targets for which a path's membership is the opposite of its folder's

    def targets_of(self, path: str) -> set[str]:
        places = (path, *ancestors(path))
        synchronised = {target for place in places for target in self.folders.get(place, ())}
        excepted = {target for place in places for target in self.exceptions.get(place, ())}
        return (synchronised ^ excepted) | self.files.get(path, set())


def read_project(text: str, folder: str) -> XcodeProject:
    """`folder` holds the `.xcodeproj`. Raises ValueError for text that is no project."""
    objects = _Objects(text)
    root = objects.one(objects.top, "rootObject")
    paths = objects.paths(root, join(folder, _text(root, "projectDirPath")))
    project = XcodeProject({}, defaultdict(set), defaultdict(set), defaultdict(set))
    for target in objects.many(root, "targets"):
        name = _text(target, "name")
        project.names[name] = set(filter(None, _module_names(objects, target)))
        for phase in objects.many(target, "buildPhases"):
            for file in objects.many(phase, "files") if phase.get("isa") == "PBXSourcesBuildPhase" else ():
                project.files[paths.get(_text(file, "fileRef"), "/")].add(name)
        for key in _texts(target, "fileSystemSynchronizedGroups"):
            project.folders[paths.get(key, "/")].add(name)
    for key, path in paths.items():
        for exceptions in objects.many(objects.get(key), "exceptions"):
            if name := _text(objects.one(exceptions, "target"), "name"):
                for relative in _texts(exceptions, "membershipExceptions"):
                    project.exceptions[join(path, relative)].add(name)
    return project


class _Objects:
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

    def get(self, key: str) -> Entry:
        entry = self.top["objects"].get(key)
        return entry if isinstance(entry, dict) else {}

    def one(self, entry: Entry, field: str) -> Entry:
        return self.get(_text(entry, field))

    def many(self, entry: Entry, field: str) -> list[Entry]:
        return [self.get(key) for key in _texts(entry, field)]

    def paths(self, root: Entry, folder: str) -> dict[str, str]:
        """Where each group and file is."""
        paths: dict[str, str] = {}
        pending = [(_text(root, "mainGroup"), folder)]
        while pending:
            key, base = pending.pop()
            if key not in paths:
                entry = self.get(key)
                paths[key] = join(folder if entry.get("sourceTree") == "SOURCE_ROOT" else base, _text(entry, "path"))
                pending += [(child, paths[key]) for child in _texts(entry, "children")]
        return paths


def _module_names(objects: _Objects, target: Entry) -> Iterator[str]:
    yield _text(target, "name")
    yield _text(objects.one(target, "productReference"), "path").rpartition(".")[0]
    for configuration in objects.many(objects.one(target, "buildConfigurationList"), "buildConfigurations"):
        settings = configuration.get("buildSettings")
        if isinstance(settings, dict):
            yield _text(settings, "PRODUCT_MODULE_NAME")


def _text(entry: Entry, field: str) -> str:
    value = entry.get(field)
    return value if isinstance(value, str) else ""


def _texts(entry: Entry, field: str) -> list[str]:
    values = entry.get(field)
    return [value for value in values if isinstance(value, str)] if isinstance(values, list) else []
