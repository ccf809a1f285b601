"""The folders that Bazel puts on the import path: the `imports` of a package's rules, and of their dependencies."""

from brownfield.languages.project import Project, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import join

_BUILD_FILES = ("BUILD.bazel", "BUILD")
_WORKSPACE_FILES = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")
_COMMENT = regex(r"#.*")
_IMPORTS = regex(r"\bimports\s*+=\s*+\[([^\]]*+)")
_QUOTED = regex(r"""["']([^"'\n]*+)["']""")
_PACKAGE_LABEL = regex(r"""["']@?//([\w./-]*+)""")
_VISIBILITY = regex(r"visibility\s*+=\s*+\[[^\]]*+")


class BazelRoots:
    """Reads BUILD files. All the rules of one file are taken together."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def roots(self, folder: str) -> tuple[str, ...]:
        """The import roots of the Bazel package that holds a folder, the nearest dependencies' first."""
        if not any(self.project.named(name) for name in _WORKSPACE_FILES):
            return ()
        package = self.project.nearest_with(folder, *_BUILD_FILES)
        workspace = self.project.nearest_with(folder, *_WORKSPACE_FILES)
        if package is None or workspace is None:
            return ()
        packages, seen, roots = [package], {package}, [workspace]
        for each in packages:
            imports, dependencies = self._rules(each, workspace)
            roots += imports
            packages += [dependency for dependency in dependencies if dependency not in seen]
            seen.update(dependencies)
        return tuple(dict.fromkeys(roots))

    @tracked
    def _rules(self, package: str, workspace: str) -> tuple[list[str], list[str]]:
        texts = (self.project.text(join(package, name)) for name in _BUILD_FILES)
        text = _VISIBILITY.sub("", _COMMENT.sub("", next(filter(None, texts), "")))
        imports = [join(package, entry) for listed in _IMPORTS.findall(text) for entry in _QUOTED.findall(listed)]
        return imports, [join(workspace, label) for label in dict.fromkeys(_PACKAGE_LABEL.findall(text))]
