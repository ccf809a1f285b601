"""The Composer packages in a repository."""

from typing import Any

import msgspec

from brownfield.languages.manifest_values import strings, table
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import ancestors, is_within, join, parent

MANIFEST = "composer.json"


class Package(msgspec.Struct, frozen=True):
    name: str = ""
    is_library: bool = False
    requires: frozenset[str] = frozenset()
    # A namespace prefix and a folder. PSR-0 folders are extended by their prefix, which makes them PSR-4 ones.
    prefixes: tuple[tuple[str, str], ...] = ()
    files: tuple[str, ...] = ()
    test_files: tuple[str, ...] = ()
    classmaps: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    problem: str = ""

    def paths_for(self, class_name: str) -> list[str]:
        """Where the autoloader looks for a class."""
        return [
            join(folder, class_name.removeprefix(prefix).replace("\\", "/") + ".php")
            for prefix, folder in self.prefixes
            if class_name.startswith(prefix)
        ]

    def cannot_load(self, class_name: str, path: str) -> bool:
        """Whether a class that the autoloader should find is in a file where it never looks."""
        expected, listed = self.paths_for(class_name), (*self.files, *self.test_files, *self.classmaps)
        is_listed = any(is_within(path, each.partition("*")[0].rstrip("/")) for each in listed)
        return bool(expected) and path not in expected and not is_listed


class Packages:
    """A module is a package's folder."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def module_of(self, path: str) -> str:
        return self._root_of(parent(path))

    def distance(self, module: str, other: str) -> int | None:
        """Two applications that both use `App\\` cannot see each other."""
        own, theirs = self.package(module), self.package(other)
        if theirs.is_library or theirs.name in own.requires or is_within(module, other):
            return 1 if theirs.name in own.requires else 2
        return None if {prefix for prefix, _ in own.prefixes} & {prefix for prefix, _ in theirs.prefixes} else 3

    @tracked
    def package(self, root: str) -> Package:
        text = self.project.text(join(root, MANIFEST))
        try:
            manifest = table(msgspec.json.decode("{}" if text is None else text))
        except (ValueError, RecursionError) as error:
            return Package(problem=f"not valid JSON ({error}), so its autoload rules are unknown")
        autoload, for_tests = table(manifest.get("autoload")), table(manifest.get("autoload-dev"))
        name = "".join(strings(manifest.get("name")))
        return Package(
            name=name,
            is_library=bool(name) and manifest.get("type") != "project",
            requires=frozenset({*table(manifest.get("require")), *table(manifest.get("require-dev"))}),
            prefixes=(*_prefixes(root, autoload), *_prefixes(root, for_tests)),
            files=tuple(join(root, path) for path in strings(autoload.get("files"))),
            test_files=tuple(join(root, path) for path in strings(for_tests.get("files"))),
            classmaps=tuple(
                join(root, path) for each in (autoload, for_tests) for path in strings(each.get("classmap"))
            ),
            programs=tuple(join(root, path) for path in strings(manifest.get("bin"))),
        )

    @tracked
    def _root_of(self, folder: str) -> str:
        return next((above for above in ancestors(folder + "/file") if self.project.exists(join(above, MANIFEST))), "")


def _prefixes(root: str, autoload: dict[str, Any]) -> list[tuple[str, str]]:
    found = [
        (prefix, join(root, folder, prefix.replace("\\", "/") if standard == "psr-0" else ""))
        for standard in ("psr-4", "psr-0")
        for spelled, folders in table(autoload.get(standard)).items()
        for prefix in [spelled.strip("\\") + "\\" if spelled else ""]
        for folder in strings(folders)
    ]
    return sorted(found, key=lambda pair: -len(pair[0]))
