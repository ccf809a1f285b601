"""MSBuild projects: which one a file belongs to, and which others it can see.

A module is a project's folder with a slash at its end, or "" for the files that are in no project.
"""

import re
from collections.abc import Iterator

import msgspec

from brownfield.languages.csharp.details import FRIENDS, UsingDirective
from brownfield.languages.names.lookup import breadth_first
from brownfield.languages.project import Project, checkpoint, grouped, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_SHARED_FILES = ("Directory.Build.props", "Directory.Build.targets")
_OWN_FOLDER = regex(r"\$\(MSBuild(ThisFile|Project)Directory\)/?", re.IGNORECASE)
_ITEMS = frozenset({"ProjectReference", "PackageReference", "Reference", "Compile", "Using", "Import"})
_SDK_SYMBOL = regex(r"DEBUG|RELEASE|TRACE|NET|NET\w+_OR_GREATER")
# Further than any chain of project references.
_LINKED, _LOOSE = 1_000_000, 2_000_000

Element = tuple[str, dict[str, str]]


class ProjectSettings(msgspec.Struct):
    """What a project's files, and those that they import, say about the names that it can use."""

    references: list[str] = []
    linked: list[str] = []  # the modules from which it compiles single files
    packages: list[str] = []
    usings: list[UsingDirective] = []
    has_friends: bool = False


class MSBuildProjects:
    """C#'s `Visibility`, read from `.csproj` files and `Directory.Build` files."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def module_of(self, path: str) -> str:
        """The nearest project above a file."""
        return self._module_around(parent(path))

    def distance(self, module: str, other: str) -> int | None:
        """The number of project references from `module` to `other`; None if there is no such chain."""
        return self._visible_modules(module).get(other) if module and other else _LOOSE

    def sees_internals(self, module: str, other: str) -> bool:
        """Whether `module` may use the `internal` types of `other`."""
        if module == other or not module or not other or other in self.settings(module).linked:
            return True
        return self.settings(other).has_friends or other in self._with_friend_attributes()

    def may_define(self, module: str, symbol: str) -> bool:
        """Whether some build of a project defines a symbol for `#if`, through the SDK or a build file."""
        files = self._build_files(module.rstrip("/")) if module else []
        word = re.compile(rf"\b{symbol}\b")
        return bool(_SDK_SYMBOL.fullmatch(symbol)) or any(self.project.found_in(path, word) for path in files)

    def _build_files(self, folder: str) -> list[str]:
        return [*self.project_files(folder), *filter(None, (self._above(folder, name) for name in _SHARED_FILES))]

    def project_files(self, folder: str) -> list[str]:
        """The `.csproj` files directly in a folder."""
        return self._by_folder().get(folder, [])

    @checkpoint
    def settings(self, module: str) -> ProjectSettings:
        """Gathers a project's references, packages and usings. Conditions are ignored, so every item counts."""
        settings = ProjectSettings()
        folder = module.rstrip("/")
        for holder, (tag, attributes) in self._elements_of(folder) if module else ():
            if tag == "InternalsVisibleTo":
                settings.has_friends = True
            elif tag == "Using":
                _apply_using(settings.usings, attributes)
            for value in filter(None, attributes.get("Include", "").split(";")):
                self._add_item(settings, tag, value.strip(), holder, folder)
        return settings

    def referenced_file(self, value: str, holder: str, folder: str) -> str | None:
        """The file that a path in the build file `holder` names, for the project in `folder`.

        A path that holds unknown properties is found by its last part, if only one file has that.
        """
        path = _expanded(value, holder, folder)
        if self.project.exists(path):
            return path
        named = self.project.named(basename(path))
        return named[0] if len(named) == 1 else None

    @tracked
    def read(self, path: str) -> tuple[list[Element], str]:
        """A build file's elements that matter here, and why it could not be read, if so."""
        from xml.parsers import expat

        elements: list[Element] = []

        def opened(tag: str, attributes: dict[str, str]) -> None:
            if "InternalsVisibleTo" in tag + attributes.get("Include", ""):
                elements.append(("InternalsVisibleTo", {}))
            elif tag in _ITEMS:
                elements.append((tag, attributes))

        parser = expat.ParserCreate()
        parser.StartElementHandler = opened
        try:
            parser.Parse((self.project.text(path) or "<Project/>").lstrip(), True)
        except expat.ExpatError as error:
            return elements, f"It is not valid XML ({error}), so its project references may be missing"
        return elements, ""

    def _add_item(self, settings: ProjectSettings, tag: str, value: str, holder: str, folder: str) -> None:
        if tag == "ProjectReference" and (path := self.referenced_file(value, holder, folder)):
            settings.references.append(parent(path) + "/")
        elif tag == "Compile":
            settings.linked.append(self.module_of(_expanded(value, holder, folder)))
        elif tag in ("Reference", "PackageReference"):
            name = value.partition(",")[0]
            settings.packages.append(name)
            if tag == "Reference":
                settings.references += [parent(path) + "/" for path in self.project.named(f"{name}.csproj")]

    def _elements_of(self, folder: str) -> Iterator[tuple[str, Element]]:
        pending = self._build_files(folder)
        seen = set(pending)
        while pending:
            holder = pending.pop()
            for element in self.read(holder)[0]:
                yield holder, element
                path = self._imported(element[1].get("Project", ""), holder) if element[0] == "Import" else None
                if path and path not in seen:
                    seen.add(path)
                    pending.append(path)

    def _imported(self, value: str, holder: str) -> str | None:
        if "Above" not in value:
            return self.referenced_file(value, holder, parent(holder)) if value else None
        return self._above(parent(parent(holder)), basename(holder))

    def _above(self, folder: str, name: str) -> str | None:
        holder = self.project.nearest_with(folder, name)
        return None if holder is None else join(holder, name)

    @tracked
    def _visible_modules(self, module: str) -> dict[str, int]:
        distances = breadth_first(module, lambda each: self.settings(each).references)
        return dict.fromkeys(self.settings(module).linked, _LINKED) | distances

    @tracked
    def _module_around(self, folder: str) -> str:
        return next((each + "/" for each in (folder, *ancestors(folder)) if self.project_files(each)), "")

    @tracked
    def _by_folder(self) -> dict[str, list[str]]:
        return grouped(self.project.with_extension("csproj"), parent)

    @tracked
    def _with_friend_attributes(self) -> set[str]:
        return {self.module_of(path) for path, _ in self.project.declaring(FRIENDS, "friends")}


def _expanded(value: str, holder: str, folder: str) -> str:
    """The repository path of an item. Items are relative to the project, even in a file that it imports."""
    value = value.replace("\\", "/")
    own = _OWN_FOLDER.match(value)
    base = parent(holder) if own and own[1].lower() == "thisfile" else folder
    return join(base, value[own.end() :] if own else value)


def _apply_using(usings: list[UsingDirective], attributes: dict[str, str]) -> None:
    usings[:] = [using for using in usings if using.target != attributes.get("Remove")]
    alias = attributes.get("Alias", "")
    form = "alias" if alias else "static" if attributes.get("Static", "").lower() == "true" else "namespace"
    for name in filter(None, attributes.get("Include", "").split(";")):
        usings.append(UsingDirective(form, name.strip(), alias))
