"""Maven, Gradle and sbt modules: which source set a file is in, and which others it can see."""

import re
from typing import NamedTuple

import msgspec

from brownfield.languages.names.lookup import breadth_first
from brownfield.languages.project import Project, checkpoint, grouped, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent, shared_depth, words

# The distance from which a module is not a declared dependency. A build can add dependencies in ways that only
# running it would show, so such a module is the last resort rather than invisible.
UNDECLARED = 1_000_000

_GRADLE_FILES = ("build.gradle.kts", "build.gradle")
_BUILD_FILES = ("pom.xml", "build.sbt", *_GRADLE_FILES)
_SOURCE_SET = regex(r"(?:^|/)src/(?:([^/]++)/(java[^/]*+|kotlin[^/]*+|scala[^/]*+|groovy|resources)/)?")
_COMMENT = regex(r"^[ \t]*+(?://.*+|/\*(?:[^*]|\*(?!/))*+)", re.MULTILINE)
_GRADLE_PROJECT = regex(r"""\bproject[( ]\s*+(?:path\s*+[:=]\s*+)?["']([^"'\n]++)["']|\bprojects\.([\w.]++)""")
_SBT_DEFINITION = regex(r"^(?:lazy )?val `?([\w-]++)", re.MULTILINE)
_SBT_FOLDER = regex(r'\b(?:in|base\s*+=|Project\("[^"]*+",)[\s(]*+file\("([^"]*+)"')
_SBT_DEPENDS_ON = regex(r"\bdependsOn\s*+\(((?:[^()]|\([^()]*+\))*+)")


class SourceSet(msgspec.Struct, frozen=True, gc=False, cache_hash=True):
    """The files of one build module that are compiled together."""

    folder: str  # the build module's
    name: str  # "main", "test", "commonMain"


class Pom(NamedTuple):
    """What a `pom.xml` says, with each module named by its artifact id."""

    artifact: str = ""
    parent: str = ""
    dependencies: tuple[str, ...] = ()
    problem: str = ""


class Builds:
    """The JVM's `Visibility`, in which a module is a source set."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def module_of(self, path: str) -> SourceSet:
        """The source set of a file. Gradle's scripts have one of their own."""
        source_set = self.layout(parent(path))[0]
        return SourceSet(source_set.folder, "script") if path.endswith(".gradle.kts") else source_set

    @tracked
    def layout(self, folder: str) -> tuple[SourceSet, str]:
        """The source set of a folder, and the folder above it in which the packages start."""
        module = self.project.nearest_with(folder, *_BUILD_FILES) or ""
        layout = _SOURCE_SET.search(folder + "/", len(module))
        if not layout:
            return SourceSet(module, "main"), module
        name = (layout[1] or "main") + ("/resources" if layout[2] == "resources" else "")
        return SourceSet(folder[: layout.start()], name), folder[: layout.end() - 1]

    @tracked
    def distance(self, module: SourceSet, other: SourceSet) -> int | None:
        """Least within a build module, then by steps of dependency, then by path. None from main code to tests."""
        folder, name, other_folder, other_name = module.folder, module.name, other.folder, other.name
        rank = rank_of_set(name, other_name)
        if rank is None or (folder == other_folder and name != "script"):
            return rank
        if name == "script":
            steps = 1 if {"buildSrc", "build-logic"} & set(other_folder.split("/")) else None
        else:
            steps = self._dependencies(folder).get(other_folder)
        return rank + 10 * steps if steps else 2 * UNDECLARED + rank - 10 * shared_depth(folder, other_folder)

    @checkpoint
    def pom(self, folder: str) -> Pom:
        """Reads the `pom.xml` of a folder. It is empty if there is none."""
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

    @checkpoint
    def _direct_dependencies(self, folder: str) -> list[str]:
        pom = self.pom(folder)
        names = [*pom.dependencies, pom.parent] if pom.artifact else []
        found = [_closest(folder, self._by_artifact().get(name, [])) for name in names if name]
        for build_file in _GRADLE_FILES:
            script = _COMMENT.sub("", self.project.text(join(folder, build_file)) or "")
            for path, accessor in _GRADLE_PROJECT.findall(script):
                found.append(self._gradle_project(folder, re.split("[:.]" if accessor else ":", path or accessor)))
        return [dependency for dependency in found if dependency is not None] + self._sbt_dependencies(folder)

    def _sbt_dependencies(self, folder: str) -> list[str]:
        """A cross-built project is several modules, `core/shared` and `core/jvm`, that take the same dependencies."""
        root = self.project.nearest_with(folder, "build.sbt")
        projects = {} if root is None else self._sbt_projects(root)
        if folder in projects or basename(folder).lstrip(".") not in ("shared", "jvm", "js", "native"):
            return projects.get(folder, [])
        used = [parent(folder), *projects.get(parent(folder), [])] if projects else []
        return [join(each, part) for each in used for part in ("", "shared", basename(folder))]

    @tracked
    def _sbt_projects(self, root: str) -> dict[str, list[str]]:
        """The folder of each project in a `build.sbt`, with the folders of those that it `dependsOn`."""
        _, *pieces = _SBT_DEFINITION.split(_COMMENT.sub("", self.project.text(join(root, "build.sbt")) or ""))
        bodies = dict(zip(pieces[::2], pieces[1::2], strict=True))
        folders = {name: join(root, *_SBT_FOLDER.findall(body)[:1] or [name]) for name, body in bodies.items()}
        used = {name: re.findall(r"[\w-]+", " ".join(_SBT_DEPENDS_ON.findall(body))) for name, body in bodies.items()}
        return {
            folders[name]: [folders[each] for each in used[name] if each in folders] for name in bodies if used[name]
        }

    def _gradle_project(self, folder: str, segments: list[str]) -> str | None:
        """The folder of a Gradle project path. Settings can move it, but rarely change the folder's own name."""
        root = self.project.nearest_with(folder, "settings.gradle.kts", "settings.gradle") or ""
        if self.project.is_folder(by_default := join(root, *segments)):
            return by_default
        namesakes = self._by_folder_name().get(_comparable(segments[-1]), [])
        exact = [other for other in namesakes if _comparable(other) == _comparable(by_default)]
        return _closest(folder, exact or namesakes)

    @tracked
    def _by_artifact(self) -> dict[str, list[str]]:
        return grouped(map(parent, self.project.named("pom.xml")), lambda folder: self.pom(folder).artifact)

    @tracked
    def _by_folder_name(self) -> dict[str, list[str]]:
        folders = (parent(path) for name in _GRADLE_FILES for path in self.project.named(name))
        return grouped(folders, lambda folder: _comparable(basename(folder)))


def rank_of_set(name: str, other: str) -> int | None:
    """How readily one source set takes a name from another, from 1 to 9; None if it cannot."""
    own, theirs = words(name), words(other)
    if other.endswith("/resources") or ("test" in theirs and own[-1:] == ["main"]):
        return None
    rank = 1 if other == "main" or own[:1] == theirs[:1] else 2 if theirs[:1] == ["common"] else 3
    return rank + 3 * ("test" in theirs)


def _closest(folder: str, others: list[str]) -> str | None:
    return max(others, key=lambda other: shared_depth(folder, other), default=None)


def _comparable(name: str) -> str:
    """A name without case and word separators, since `projects.coreApi` is the folder `core-api`."""
    return name.lower().replace("-", "").replace("_", "")
