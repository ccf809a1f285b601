"""Cargo's packages: their crate roots, and the crates that each can name."""

from typing import Any

import msgspec

from brownfield.languages.manifests import Table, table
from brownfield.languages.project import Project, checkpoint, tracked
from brownfield.repository.paths import ancestors, basename, join, parent
from brownfield.text import parse_toml

MANIFEST = "Cargo.toml"

# The table that lists a kind of target: the folder in which Cargo finds them by itself.
_TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "bench": "benches", "example": "examples"}
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies")


class CargoPackage(msgspec.Struct, frozen=True):
    """A Cargo package. Paths are from the repository's root."""

    folder: str
    name: str
    library: str  # its root file, which may not exist
    library_name: str
    roots: dict[str, str]  # file: kind of target, for those that the manifest fixes
    is_published: bool
    is_2015: bool

    def target_kind(self, path: str) -> str | None:
        """The kind of crate whose root `path` is, such as "lib" or "test". None if it is no root."""
        if path in self.roots:
            return self.roots[path]
        folders = [parent(path), parent(parent(path))] if basename(path) == "main.rs" else [parent(path)]
        return next((kind for kind, name in _TARGET_FOLDERS.items() if join(self.folder, name) in folders), None)


class Cargo:
    """Reads the repository's `Cargo.toml` files."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @tracked
    def package_around(self, folder: str) -> CargoPackage | None:
        """The nearest package at or above `folder`."""
        holders = (each for each in (folder, *ancestors(folder)) if self.project.exists(join(each, MANIFEST)))
        return next(filter(None, map(self.package, holders)), None)

    @checkpoint
    def package(self, folder: str) -> CargoPackage | None:
        """The package whose manifest is in `folder`, if there is one."""
        manifest = self.manifest(folder)[0]
        name = _text(table(manifest, "package"), "name")
        if not name:
            return None
        library = join(folder, _text(table(manifest, "lib"), "path") or "src/lib.rs")
        roots = {join(folder, "src/main.rs"): "bin"}
        roots[join(folder, _text(table(manifest, "package"), "build") or "build.rs")] = "build"
        for kind in _TARGET_FOLDERS:
            targets = manifest.get(kind)
            paths = [_text(target, "path") for target in targets] if isinstance(targets, list) else []
            roots.update({join(folder, path): kind for path in paths if path})
        return CargoPackage(
            folder=folder,
            name=name,
            library=library,
            library_name=_text(table(manifest, "lib"), "name") or name.replace("-", "_"),
            roots=roots | {library: "lib"},
            is_published=self._setting(folder, "publish") not in (False, []),
            is_2015=self._setting(folder, "edition") in (None, "2015"),
        )

    @checkpoint
    def crates(self, folder: str) -> dict[str, str | None]:
        """The name in code of each crate that a package can use: its root file, or None if it is not in here."""
        manifest = self.manifest(folder)[0]
        crates: dict[str, str | None] = {}
        for holder in (manifest, *table(manifest, "target").values()):
            for heading in _DEPENDENCY_TABLES:
                for key, entry in table(holder, heading).items():
                    name, root = self._dependency(folder, key, entry)
                    crates[name] = crates.get(name) or root
        own = self.package(folder)
        if own and self.project.exists(own.library):
            crates.setdefault(own.library_name, own.library)
        return crates

    @tracked
    def reached_from(self, folder: str) -> frozenset[str]:
        """The folders of a package and of all in the repository on which it depends, directly or not."""
        reached = [folder]
        for each in reached:
            packages = (self.package_around(parent(root)) for root in self.crates(each).values() if root)
            reached += {package.folder for package in packages if package} - {*reached}
        return frozenset(reached)

    @tracked
    def manifest(self, folder: str) -> tuple[Table, str]:
        """The contents of the manifest in `folder`, and why it could not be read, if it could not."""
        try:
            return parse_toml(self.project.text(join(folder, MANIFEST)) or ""), ""
        except ValueError as error:
            return {}, f"It is not valid TOML ({error}), so the crates that it names are not linked"

    @tracked
    def _workspace(self, folder: str) -> str:
        named = _text(table(self.manifest(folder)[0], "package"), "workspace")
        candidates = [join(folder, named)] if named else [folder, *ancestors(folder)]
        return next((candidate for candidate in candidates if "workspace" in self.manifest(candidate)[0]), folder)

    def _setting(self, folder: str, key: str) -> Any:
        value = table(self.manifest(folder)[0], "package").get(key)
        if isinstance(value, dict):
            return table(self.manifest(self._workspace(folder))[0], "workspace", "package").get(key)
        return value

    def _dependency(self, folder: str, key: str, entry: Any) -> tuple[str, str | None]:
        workspace = self._workspace(folder)
        top = self.manifest(workspace)[0]
        if isinstance(entry, dict) and entry.get("workspace"):
            folder, entry = workspace, table(top, "workspace", "dependencies", key)
        renamed = _text(entry, "package")
        if not _text(entry, "path"):
            source = _text(entry, "git") or _text(entry, "registry") or "crates-io"
            folder, entry = workspace, table(top, "patch", source, renamed or key)
        package = self.package(join(folder, _text(entry, "path"))) if _text(entry, "path") else None
        name = package.library_name if package and not renamed else key.replace("-", "_")
        return name, package.library if package and self.project.exists(package.library) else None


def _text(holder: Any, key: str) -> str:
    value = table(holder).get(key)
    return value.replace("\\", "/") if isinstance(value, str) else ""
