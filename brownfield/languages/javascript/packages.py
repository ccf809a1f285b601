"""`package.json` files, and which of the repository's packages a name means."""

from collections.abc import Iterator
from typing import Any

import msgspec

from brownfield.languages.javascript.patterns import Selection
from brownfield.languages.manifests import JsonManifest, Table, read_json, read_yaml_list, string, strings, table
from brownfield.languages.project import Project, checkpoint, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join, parent

_DEPENDENCY_FIELDS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_OFTEN_EDITED = (*_DEPENDENCY_FIELDS, "version", "scripts", "packageManager", "engines", "pnpm", "resolutions")
_LOCAL_PATH = regex(r"(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?/))(.+)")
_WORKSPACE_ALIAS = regex(r"workspace:(@?[^@]+)@")
_MAJOR_VERSION = regex(r"[\^~=v]?(\d+)(?:\.[\w.*+-]*)?")


def split_specifier(specifier: str) -> tuple[str, str]:
    """Splits a specifier into a package and a subpath: `@shop/cart/total` into `@shop/cart` and `./total`."""
    name = "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
    return name, "." + specifier[len(name) :]


class Supply(msgspec.Struct, frozen=True):
    """Where a package comes from."""

    member: str | None  # the package of this repository that would be installed under its name
    is_listed: bool  # as a dependency
    must_be_member: bool


class Packages:
    """The repository's npm packages and workspaces. A package is known by its folder."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def manifest(self, path: str) -> JsonManifest:
        """A parsed JSON manifest. One that does not exist is empty."""
        return read_json(self.project.text(path) or "")

    @checkpoint
    def settings(self, package: str) -> Table:
        """The contents of a package's `package.json`, without its versions, dependencies and scripts."""
        return {key: value for key, value in self.whole(package).items() if key not in _OFTEN_EDITED}

    def whole(self, package: str) -> Table:
        """All of a package's `package.json`. Prefer `settings`, which fewer edits disturb."""
        return self.manifest(_manifest_in(package)).settings

    @tracked
    def around(self, folder: str) -> tuple[str, ...]:
        """The packages that hold `folder`, nearest first."""
        return tuple(each for each in (folder, *ancestors(folder)) if self.project.exists(_manifest_in(each)))

    @tracked
    def owner(self, folder: str) -> str:
        """The nearest real package, passing over files that only set `type` or `main` for a folder."""
        real = (each for each in self.around(folder) if "name" in self.settings(each) or self._lists_any(each))
        return next(real, "")

    @checkpoint
    def _lists_any(self, package: str) -> bool:
        return "dependencies" in self.whole(package) or "devDependencies" in self.whole(package)

    @checkpoint
    def dependencies(self, package: str) -> dict[str, None]:
        """The names of a package's dependencies of any kind."""
        return dict.fromkeys(self._versions(package))

    @tracked
    def _versions(self, package: str) -> dict[str, str]:
        whole = self.whole(package)
        return {name: string(wanted) for key in _DEPENDENCY_FIELDS for name, wanted in table(whole.get(key)).items()}

    def _wanted(self, around: tuple[str, ...], name: str) -> tuple[str, str] | None:
        """The nearest package that depends on `name`, and the version that it asks for."""
        return next(((each, self._versions(each)[name]) for each in around if name in self._versions(each)), None)

    @checkpoint
    def supply(self, around: tuple[str, ...], name: str) -> Supply:
        """How the packages around a file get the package `name`."""
        wanted = self._wanted(around, name)
        asker, version = wanted or ("", "")
        member = self._installed_as(around, name, asker, version) if name else None
        return Supply(member, wanted is not None, version.startswith("workspace:"))

    def _installed_as(self, around: tuple[str, ...], name: str, asker: str, version: str) -> str | None:
        if local := _LOCAL_PATH.match(version):
            if self.project.is_folder(folder := join(asker, local[1])):
                return folder
            # A package may be linked from its build folder.
            return next((each for each in self.around(folder) if self.settings(each).get("name") == name), None) or (
                self._member(around, name, None) if version.startswith("workspace:") else None
            )
        if version.startswith("workspace:"):
            alias = _WORKSPACE_ALIAS.match(version)
            return self._member(around, alias[1] if alias else name, None)
        if not version.startswith("catalog:") and (":" in version or "/" in version):
            return None
        member = self._member(around, name, asker if version else None)
        return member if member is None or _may_satisfy(string(self.whole(member).get("version")), version) else None

    def _member(self, around: tuple[str, ...], name: str, asker: str | None) -> str | None:
        """The workspace member called `name`. With `asker`, only one in the same workspace as that package."""
        for root in dict.fromkeys((*around, *ancestors(around[0] if around else ""), "")):
            by_name, folders = self._members(root)
            if name in by_name and (asker is None or asker in folders):
                return by_name[name]
        return None

    @tracked
    def pnpm_patterns(self, root: str) -> list[str] | None:
        """The member patterns in `root`'s `pnpm-workspace.yaml`, or None if that is not valid YAML."""
        text = self.project.text(join(root, "pnpm-workspace.yaml"))
        return read_yaml_list(text, "packages") if text else []

    @tracked
    def _members(self, root: str) -> tuple[dict[str, str], frozenset[str]]:
        """The packages of the workspace at `root` by name, and all of them, as some have no name."""
        listed = Selection(root, self._member_patterns(root))
        if not listed.included:
            return {}, frozenset()
        found = (parent(path) for path in self.project.named("package.json") if "node_modules/" not in path)
        folders = [*sorted(filter(listed.holds, found), key=lambda folder: folder.count("/")), root]
        return {string(self.settings(each).get("name")): each for each in reversed(folders)}, frozenset(folders)

    def _member_patterns(self, root: str) -> Iterator[str]:
        workspaces: Any = self.settings(root).get("workspaces")
        yield from strings(table(workspaces).get("packages", workspaces))
        yield from self.pnpm_patterns(root) or ()
        if lerna := self.manifest(join(root, "lerna.json")).settings:
            yield from strings(lerna.get("packages", "packages/*"))
        projects = self.manifest(join(root, "rush.json")).settings.get("projects")
        for project in projects if isinstance(projects, list) else ():
            yield from strings(table(project).get("projectFolder"))


def _manifest_in(folder: str) -> str:
    return f"{folder}/package.json" if folder else "package.json"


def _may_satisfy(version: str, wanted: str) -> bool:
    """False where another major version is asked for, which comes from the registry. 0.0.0 is a placeholder."""
    own, asked = _MAJOR_VERSION.fullmatch(version), _MAJOR_VERSION.fullmatch(wanted)
    return not own or not asked or own[1] == asked[1] or version.startswith("0.0.0")
