"""The module tree: which file a `mod` means, and which module and crate a file belongs to.

It is walked upwards from the file in question, so that no update has to read a whole crate.
"""

import msgspec

from brownfield.languages.facts import Declaration
from brownfield.languages.project import Located, Project, grouped, tracked
from brownfield.languages.rust.cargo import Cargo, CargoPackage
from brownfield.languages.rust.details import OPAQUE, ItemOptions, file_indexes, qualified
from brownfield.repository.paths import basename, join, parent

_USUAL_ROOTS = ("lib.rs", "main.rs")


class Module(msgspec.Struct, frozen=True, gc=False):
    """A Rust module: a file, or an inline module in one."""

    path: str
    inline: str = ""  # `a::b`, for a module written inside that file


class Placement(msgspec.Struct, frozen=True, gc=False):
    """Where a file hangs in the module tree."""

    holder: Module
    is_included: bool = False  # by `include!`, so that it is a part of its holder and no module of its own
    shares_macros: bool = False
    is_test_only: bool = False
    other_holders: tuple[Module, ...] = ()  # further modules of the holder's file that declare it too


class ModuleTree:
    """Relates files to their modules and crates."""

    def __init__(self, project: Project, cargo: Cargo) -> None:
        self.project = project
        self._cargo = cargo

    def file_of(self, path: str, declaration: Declaration) -> str | None:
        """The file that a `mod x;` or an `include!` in `path` means."""
        return self._file_under(path, declaration, self._children_folder(path))

    def unwritten_child(self, module: Module, name: str) -> str | None:
        """The file of a `mod` that a macro may have written."""
        name = qualified(module.inline, name)
        if any(each.kind == "module" for each in self.project.declared(module.path, name)):
            return None
        path = self.file_of(module.path, Declaration(name, "module"))
        return path if path and self._placement(path) == Placement(module) else None

    def parents(self, module: Module) -> list[Module]:
        """The modules that `super` may mean in `module`."""
        module = self.home(module)
        if module.inline:
            return [Module(module.path, module.inline.rpartition("::")[0])]
        placement = self._placement(module.path)
        return [placement.holder, *placement.other_holders] if placement else []

    def home(self, module: Module) -> Module:
        """The module that an included file is a part of. Any other is its own."""
        placement = None if module.inline else self._placement(module.path)
        return placement.holder if placement and placement.is_included else module

    @tracked
    def lineage(self, path: str) -> dict[str, Placement | None]:
        """`path` and the files of the modules around it, ending with the crate's root."""
        files: dict[str, Placement | None] = {}
        while path not in files:
            placement = files[path] = self._placement(path)
            path = placement.holder.path if placement else path
        return files

    @tracked
    def root(self, path: str) -> str:
        """The root file of the crate that holds `path`. A file that no module declares is its own."""
        return next(reversed(self.lineage(path)))

    @tracked
    def package(self, path: str) -> CargoPackage | None:
        """The Cargo package of the crate that holds `path`."""
        return self._cargo.package_around(parent(self.root(path)))

    @tracked
    def target_kind(self, path: str) -> str | None:
        """The kind of crate whose root `path` is, such as "lib" or "bin". None if it is no root."""
        if package := self._cargo.package_around(parent(path)):
            return package.target_kind(path)
        return {"lib.rs": "lib", "main.rs": "bin"}.get(basename(path))

    def is_test_only(self, path: str) -> bool:
        """Whether a file is reached only through a `#[cfg(test)] mod`."""
        return any(placement and placement.is_test_only for placement in self.lineage(path).values())

    def is_inside(self, module: Module, outer: Module) -> bool:
        """Whether `module` is `outer` or lies within it, and so sees its private names."""
        if module.path != outer.path:
            placements = self.lineage(module.path).values()
            module = next((each.holder for each in placements if each and each.holder.path == outer.path), module)
        return module.path == outer.path and (not outer.inline or f"{module.inline}::".startswith(f"{outer.inline}::"))

    @tracked
    def _placement(self, path: str) -> Placement | None:
        """The module that declares a file. Of several, the library's comes first."""
        kind = self.target_kind(path)
        if kind in ("lib", "bin", "build"):
            return None
        declarers = [located for index in file_indexes(path) for located in self._declarers(index).get(path, ())]
        if not declarers:
            return None if kind else self._unwritten_placement(path)
        holder, declaration = min(declarers, key=lambda located: self._rank(path, *located))
        module = Module(holder, declaration.name.rpartition("::")[0])
        is_included = declaration.kind == "include"
        is_test_only = all(each.detail_as(ItemOptions).is_test_only for _, each in declarers)
        inlines = {each.name.rpartition("::")[0] for file, each in declarers if file == holder} - {module.inline}
        others = tuple(Module(holder, inline) for inline in sorted(inlines))
        shares_macros = is_included or declaration.detail_as(ItemOptions).shares_macros
        return Placement(module, is_included, shares_macros, is_test_only, others)

    def _rank(self, path: str, holder: str, declaration: Declaration) -> tuple[bool, bool, bool, str]:
        is_foreign = self._cargo.package_around(parent(holder)) != self._cargo.package_around(parent(path))
        return is_foreign, bool(_written_path(declaration)), self.target_kind(holder) != "lib", holder

    def _unwritten_placement(self, path: str) -> Placement | None:
        folder = parent(parent(path)) if basename(path) == "mod.rs" else parent(path)
        for holder in (join(folder, "mod.rs"), f"{folder}.rs", *(join(folder, name) for name in _USUAL_ROOTS)):
            if holder != path and self.project.exists(holder) and self.project.declared(holder, OPAQUE):
                return Placement(Module(holder))
        return None

    @tracked
    def _declarers(self, index: str) -> dict[str | None, list[Located]]:
        return grouped(self._in_index(index), lambda located: self.file_of(*located))

    @tracked
    def _children_folder(self, path: str) -> str:
        """The folder of a file's submodules: `a/` for `a.rs`, unless it is a crate's root or has a `#[path]`."""
        if basename(path) == "mod.rs" or self.target_kind(path) in ("lib", "bin", "build"):
            return parent(path)
        named, moved = self._candidates(file_indexes(path)[0])
        is_plain = path in named or not (path in moved or self.target_kind(path) or basename(path) in _USUAL_ROOTS)
        return path.removesuffix(".rs") if is_plain else parent(path)

    @tracked
    def _candidates(self, index: str) -> tuple[set[str | None], set[str | None]]:
        """The files that may be meant by name, and by `#[path]`, without asking where their declarers stand."""
        named: set[str | None] = set()
        moved: set[str | None] = set()
        for path, declaration in self._in_index(index):
            for folder in (parent(path), path.removesuffix(".rs")):
                (moved if _written_path(declaration) else named).add(self._file_under(path, declaration, folder))
        return named, moved

    def _in_index(self, index: str) -> list[Located]:
        return [located for found in self.project.members(index).values() for located in found]

    def _file_under(self, path: str, declaration: Declaration, folder: str) -> str | None:
        *outer, name = declaration.name.split("::")
        written = _written_path(declaration)
        if written and (not outer or declaration.kind == "include"):
            folder, outer = parent(path), []
        for depth, part in enumerate(outer):
            inline = self.project.declared(path, "::".join(outer[: depth + 1]))
            moved = next((_written_path(each) for each in inline if each.kind == "inline"), "")
            folder = join(parent(path) if moved and not depth else folder, moved or part)
        candidates = [written] if written else [f"{name}.rs", f"{name}/mod.rs"]
        files = (join(folder, candidate) for candidate in candidates)
        return next((file for file in files if file != path and self.project.exists(file)), None)


def _written_path(declaration: Declaration) -> str:
    """What a module's `#[path]`, or an `include!`, names. Empty for a module that is found by its name."""
    return declaration.detail_as(ItemOptions).path
