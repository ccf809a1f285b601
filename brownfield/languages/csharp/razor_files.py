"""What a Razor file gets from its place in a project: a class name, a namespace, and the usings of its folders."""

import re

from brownfield.languages.csharp.details import RAZOR_NAMESPACE, SYNTAX, TypeModifiers
from brownfield.languages.csharp.projects import MSBuildProjects
from brownfield.languages.facts import Declaration
from brownfield.languages.project import Located, Project, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_ROOT_NAMESPACE = regex(r"<RootNamespace>\s*+([\w.]++)\s*+<")


def is_razor(path: str) -> bool:
    """Whether a file is a Razor view or page, or a Blazor component."""
    return path.lower().endswith((".cshtml", ".razor"))


class RazorFiles:
    """The classes that the Razor compiler makes of files."""

    def __init__(self, project: Project, projects: MSBuildProjects) -> None:
        self.project, self._projects = project, projects

    def above(self, path: str, name: str) -> list[str]:
        """The other files of a name in a file's folder and those above it in its project, the nearest first."""
        module = self._projects.module_of(path)
        files = (join(folder, name) for folder in ancestors(path))
        return [each for each in files if each.startswith(module) and each != path and self.project.exists(each)]

    def imports(self, path: str) -> list[str]:
        """The files whose directives hold for this one too."""
        return self.above(path, "_Imports.razor" if path.endswith(".razor") else "_ViewImports.cshtml")

    def class_of(self, path: str) -> str:
        """The qualified name of a file's class. No code can name that of a view."""
        name = _identifier(basename(path).removesuffix(".razor"))
        return SYNTAX.qualify(self._namespace(path), name)

    @tracked
    def components(self, name: str) -> dict[str, list[Located]]:
        """The Blazor components of a name, as parts of a partial class, by their namespace."""
        found: dict[str, list[Located]] = {}
        for path in self.project.named(f"{name}.razor"):
            namespace = self._namespace(path)
            declared = Declaration(name, "class", SYNTAX.prefix + namespace, detail=TypeModifiers(is_partial=True))
            found.setdefault(namespace, []).append((path, declared))
        return found

    @tracked
    def _namespace(self, path: str) -> str:
        for file in (path, *self.imports(path)):
            for directive in self.project.declared(file, RAZOR_NAMESPACE):
                return _with_folders(directive.origin, parent(file), path)
        folder = self._projects.module_of(path).rstrip("/")
        for file in self._projects.project_files(folder) if path.endswith(".razor") else ():
            written = self.project.found_in(file, _ROOT_NAMESPACE)
            return _with_folders(written[0] if written else basename(file)[: -len(".csproj")], folder, path)
        return ""


def _with_folders(namespace: str, folder: str, path: str) -> str:
    return ".".join(map(_identifier, re.findall(r"[^./]++", f"{namespace}/{parent(path)[len(folder) :]}")))


def _identifier(text: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", text)
