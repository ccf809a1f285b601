"""Maven and Gradle modules: which source set a file is in, and which others it can see."""

import re
from typing import NamedTuple

from brownfield.languages.names.lookup import breadth_first
from brownfield.languages.project import Project, tracked
from brownfield.repository.paths import ancestors, basename, join, parent, shared_depth, words

# The distance from which a module is not a declared dependency. A build can add dependencies in ways that only
# running it would show, so such a module is the last resort rather than out of sight.
UNDECLARED = 1_000_000

_GRADLE_FILES = ("build.gradle.kts", "build.gradle")
_BUILD_FILES = ("pom.xml", *_GRADLE_FILES)
_SOURCE_SET = re.compile(r"(?:^|/)src/(?:([^/]++)/(java[^/]*+|kotlin[^/]*+|groovy|scala|resources)/)?")
_GRADLE_COMMENT = re.compile(r"^[ \t]*+(?://.*+|/\*(?:[^*]|\*(?!/))*+)", re.MULTILINE)
_GRADLE_PROJECT = re.compile(r"""\bproject[( ]\s*+(?:path\s*+[:=]\s*+)?["']([^"'\n]++)["']|\bprojects\.([\w.]++)""")


class SourceSet(NamedTuple):
    module: str  # the build module's folder
    name: str  # "main", "test", "commonMain"
    root: str  # the folder that holds the packages


class Pom(NamedTuple):
    artifact: str = ""
    parent: str = ""
    dependencies: tuple[str, ...] = ()
    problem: str = ""


class Builds:
    """For `NameIndex`, a module is a source set: its build module's folder and its name, with a NUL between."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def module_of(self, path: str) -> str:
        source_set = self.source_set(parent(path))
        return f"{source_set.module}\0{'script' if path.endswith('.gradle.kts') else source_set.name}"

    @tracked
    def source_set(self, folder: str) -> SourceSet:
        module = next((at for at in (folder, *ancestors(folder)) if self._is_module(at)), "")
        layout = _SOURCE_SET.search(folder + "/", len(module))
        if not layout:
            return SourceSet(module, "main", module)
        name = (layout[1] or "main") + ("/resources" if layout[2] == "resources" else "")
        return SourceSet(folder[: layout.start()], name, folder[: layout.end() - 1])

    @tracked
    def distance(self, module: str, other: str) -> int | None:
        (folder, name), (other_folder, other_name) = module.split("\0"), other.split("\0")
        rank = rank_of_set(name, other_name)
        if rank is None or (folder == other_folder and name != "script"):
            return rank
        if name == "script":
            steps = 1 if {"buildSrc", "build-logic"} & set(other_folder.split("/")) else None
        else:
            steps = self._dependencies(folder).get(other_folder)
        return rank + 10 * steps if steps else 2 * UNDECLARED + rank - 10 * shared_depth(folder, other_folder)

    @tracked
    def pom(self, folder: str) -> Pom:
        from xml.etree.ElementTree import ParseError, fromstring

        text = self.project.text(join(folder, "pom.xml"))
        if not text:
            return Pom()
        try:
            root = fromstring(text.lstrip())
        except ParseError as error:
            return Pom(problem=f"it is not valid XML ({error}), so its dependencies are unknown")

        def artifacts(*paths: str) -> list[str]:
            found = (root.iterfind("/".join(f"{{*}}{tag}" for tag in f"{path} artifactId".split())) for path in paths)
            return [(element.text or "").strip() for elements in found for element in elements]

        dependencies = artifacts("dependencies dependency", "profiles profile dependencies dependency")
        return Pom("".join(artifacts("")), "".join(artifacts("parent")), tuple(dependencies))

    @tracked
    def _dependencies(self, folder: str) -> dict[str, int]:
        """Each module that `folder` depends on, with the number of steps to it."""
        return breadth_first(folder, self._direct_dependencies)

    @tracked
    def _direct_dependencies(self, folder: str) -> list[str]:
        pom = self.pom(folder)
        names = [*pom.dependencies, pom.parent] if pom.artifact else []
        found = [_closest(folder, self._by_artifact().get(name, [])) for name in names]
        for build_file in _GRADLE_FILES:
            script = _GRADLE_COMMENT.sub("", self.project.text(join(folder, build_file)) or "")
            for path, accessor in _GRADLE_PROJECT.findall(script):
                found.append(self._gradle_project(folder, re.split("[:.]" if accessor else ":", path or accessor)))
        return [dependency for dependency in found if dependency is not None]

    def _gradle_project(self, folder: str, segments: list[str]) -> str | None:
        """By default its path is its folder. Settings can move it, but rarely change the folder's own name."""
        settings = ("settings.gradle.kts", "settings.gradle")
        holders = (folder, *ancestors(folder))
        root = next((at for at in holders if any(self.project.exists(join(at, name)) for name in settings)), "")
        if self.project.is_folder(by_default := join(root, *segments)):
            return by_default
        namesakes = self._by_folder_name().get(_squeezed(segments[-1]), [])
        exact = [other for other in namesakes if _squeezed(other) == _squeezed(by_default)]
        return _closest(folder, exact or namesakes)

    @tracked
    def _by_artifact(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for folder in map(parent, self.project.named("pom.xml")):
            if artifact := self.pom(folder).artifact:
                folders.setdefault(artifact, []).append(folder)
        return folders

    @tracked
    def _by_folder_name(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for folder in (parent(path) for name in _GRADLE_FILES for path in self.project.named(name)):
            folders.setdefault(_squeezed(basename(folder)), []).append(folder)
        return folders

    @tracked
    def _is_module(self, folder: str) -> bool:
        return any(self.project.exists(join(folder, name)) for name in _BUILD_FILES)


def rank_of_set(name: str, other: str) -> int | None:
    """How readily one source set takes a name from another, from 1 to 9; None if it cannot."""
    own, theirs = words(name), words(other)
    if other.endswith("/resources") or ("test" in theirs and own[-1:] == ["main"]):
        return None
    rank = 1 if other == "main" or own[:1] == theirs[:1] else 2 if theirs[:1] == ["common"] else 3
    return rank + 3 * ("test" in theirs)


def _closest(folder: str, others: list[str]) -> str | None:
    return max(others, key=lambda other: shared_depth(folder, other), default=None)


def _squeezed(name: str) -> str:
    """`projects.coreApi` is the folder `core-api`."""
    return name.lower().replace("-", "").replace("_", "")
