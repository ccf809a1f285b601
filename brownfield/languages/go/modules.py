"""go.mod and go.work: from an import path to a folder."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from brownfield.languages.project import Project, checkpoint, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_TOKEN = regex(r'//.*|"[^"]*"|`[^`]*`|[()]|=>|(?:(?!//|=>)[^\s()"`])+')
_Providers = dict[str, str | None]  # module path -> folder, or None for another published module


class ModuleFile(NamedTuple):
    """What a `go.mod` or `go.work` says."""

    module: str
    requires: list[str]
    replacements: _Providers
    uses: dict[str, None]  # folders, in order


class PackageFolder(NamedTuple):
    """Where an import path leads."""

    folder: str | None  # None for the standard library and other people's modules
    missing: bool = False  # it belongs to a module of this repository, which has no such package


_OUTSIDE = PackageFolder(None)


class ModuleIndex:
    """Finds the folder of an import path, by the rules of modules, workspaces and vendoring."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def root_of(self, folder: str) -> str | None:
        """The folder of the nearest go.mod."""
        return self.project.nearest_with(folder, "go.mod")

    def locate(self, folder: str, import_path: str) -> PackageFolder:
        """The package that a file in `folder` means by `import_path`."""
        if import_path.startswith(("./", "../")) or import_path in (".", ".."):
            return self._package(join(folder, import_path))
        root = self.root_of(folder)
        return self._without_module(folder, import_path) if root is None else self._in_module(root, import_path)

    @checkpoint
    def manifest(self, path: str) -> ModuleFile:
        """Reads the `go.mod` or `go.work` at `path`."""
        folder = parent(path)
        module, requires, replacements, uses = "", set(), {}, []
        for verb, words in _directives(self.project.text(path) or ""):
            if verb == "module":
                module = words[0]
            elif verb == "require":
                requires.add(words[0])
            elif verb == "use":
                uses.append(join(folder, words[0].replace("\\", "/")))
            elif verb == "replace" and "=>" in words[:-1]:
                target = words[words.index("=>") + 1].replace("\\", "/")
                replacements[words[0]] = join(folder, target) if target.startswith((".", "/")) else None
        return ModuleFile(module, sorted(requires), replacements, dict.fromkeys(uses))

    def module_path(self, root: str) -> str:
        """The path of the module whose `go.mod` is in the folder `root`."""
        return self.manifest(join(root, "go.mod")).module

    @tracked
    def _in_module(self, root: str, import_path: str) -> PackageFolder:
        providers = self._providers(root)
        own_is_missing = claimed_by_library = False
        for module, rest in _splits(import_path):
            if module in providers:
                folder = providers[module]
                if folder is None:
                    claimed_by_library = True
                elif (place := self._package(join(folder, rest))).folder is not None:
                    return place
                else:
                    own_is_missing |= not claimed_by_library and self.project.is_folder(folder)
        vendored = self._package(join(root, "vendor", import_path))
        return PackageFolder(None, own_is_missing) if vendored.folder is None or is_standard(import_path) else vendored

    @tracked
    def _providers(self, root: str) -> Mapping[str, str | None]:
        """Module path -> its folder, or None if it comes from outside. Earlier tables take precedence."""
        own = self.manifest(join(root, "go.mod"))
        # The standard library's own import paths do not start with its module's.
        itself: _Providers = {"" if own.module == "std" else own.module or "?": root}
        # A required module that is developed here is this code, even where a release of it is what gets built.
        required = {module: self._developed_here().get(module) for module in own.requires}
        folder = self.project.nearest_with(root, "go.work")
        if folder is None or root not in (work := self.manifest(join(folder, "go.work"))).uses:
            return ChainMap(itself, own.replacements, required)
        members, replaced_by_members = self._workspace_providers(folder)
        return ChainMap(itself, members, work.replacements, own.replacements, replaced_by_members, required)

    @tracked
    def _workspace_providers(self, workspace: str) -> tuple[_Providers, _Providers]:
        """The members of a workspace, and what any of them replaces."""
        members = {each: self.manifest(join(each, "go.mod")) for each in self.manifest(join(workspace, "go.work")).uses}
        replaced = {name: to for manifest in members.values() for name, to in manifest.replacements.items()}
        return {manifest.module: member for member, manifest in members.items()}, replaced

    @tracked
    def _developed_here(self) -> dict[str, str]:
        """Module path -> folder, for the repository's modules. Of two with one path, the shallower counts.

        Copies kept for tests or by vendoring are left out.
        """
        manifests = [path for path in self.project.named("go.mod") if not {"testdata", "vendor"} & set(path.split("/"))]
        manifests.sort(key=lambda path: -path.count("/"))
        return {self.manifest(path).module: parent(path) for path in manifests}

    @tracked
    def _without_module(self, folder: str, import_path: str) -> PackageFolder:
        """Locates a package by GOPATH's rules. The repository may itself be the folder `host/owner/name`."""
        holders = [folder, *ancestors(folder)]
        candidates = [join(holder, "vendor", import_path) for holder in holders]
        candidates += [join(holder, import_path) for holder in holders if basename(holder) == "src"]
        if not is_standard(import_path):
            candidates += import_path.split("/", 3)[3:]
        return next(
            (PackageFolder(candidate) for candidate in candidates if self.project.is_folder(candidate)), _OUTSIDE
        )

    def _package(self, folder: str) -> PackageFolder:
        return PackageFolder(folder) if self.project.is_folder(folder) else PackageFolder(None, missing=True)


def assumed_package_name(import_path: str) -> str:
    """The name by convention: `yaml` for `gopkg.in/yaml.v3` and for `example.com/go-yaml/v2`."""
    *start, name = import_path.split("/")
    if start and name.startswith("v") and name[1:].isdigit():
        name = start[-1]
    return name.removeprefix("go-").partition(".")[0].partition("-")[0]


def is_standard(import_path: str) -> bool:
    """Whether an import path belongs to the standard library: it has no host name."""
    return "." not in import_path.partition("/")[0]


def _splits(import_path: str) -> Iterator[tuple[str, str]]:
    """Each way to read it as a module path and a folder in that module, the longest module first."""
    for module in (import_path, *ancestors(import_path)):
        yield module, import_path[len(module) :].lstrip("/")


def _directives(text: str) -> Iterator[tuple[str, list[str]]]:
    block = ""
    for line in text.split("\n"):
        words = [token.strip('"`') for token in _TOKEN.findall(line) if not token.startswith("//")]
        if words[1:] == ["("]:
            block = words[0]
        elif words == [")"]:
            block = ""
        elif block and words:
            yield block, words
        elif words[1:]:
            yield words[0], words[1:]
