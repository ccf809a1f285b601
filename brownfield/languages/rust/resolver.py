"""Links a Rust file to the files whose modules, items and macros it names."""

from collections import defaultdict

from brownfield.languages.facts import WILDCARD, EdgeKind, Facts, Import, Reference
from brownfield.languages.links import Links, Loading
from brownfield.languages.project import Project
from brownfield.languages.rust.cargo import MANIFEST, Cargo
from brownfield.languages.rust.details import DERIVED, DerivingType, ItemOptions, qualified
from brownfield.languages.rust.lookup import FUEL, PathResolver
from brownfield.languages.rust.meaning import PathMeaning
from brownfield.languages.rust.tree import Module, ModuleTree
from brownfield.repository.paths import basename, parent

_LOADED = {
    "bin": Loading("a program's entry point, which runs at start-up", "start_up"),
    "build": Loading("a build script, which Cargo runs"),
    "example": Loading("an example program, which Cargo builds"),
    "bench": Loading("a benchmark, which Cargo runs"),
}


class Resolver:
    """Links Rust files, and checks their `Cargo.toml`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.cargo = Cargo(project)
        self.tree = ModuleTree(project, self.cargo)
        self.paths = PathResolver(project, self.cargo, self.tree)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the edges and marks of one source file or manifest."""
        if basename(path) == MANIFEST:
            if problem := self.cargo.manifest(parent(path))[1]:
                links.problem(problem)
            return
        self._place(path, links)
        if facts.holds_tests:
            links.tested_inline()
        block_globs: dict[str, dict[Module, None]] = defaultdict(dict)
        for entry in facts.imports:
            if entry.form in ("module", "include"):
                self._link_file(entry, links)
                continue
            meaning = self._link_import(entry, links)
            if entry.alias == WILDCARD and entry.form == "block":
                block_globs[entry.scope].update({target.module: None for target in meaning.targets if target.module})
        for reference in facts.references:
            self._link_reference(reference, list(block_globs.get(reference.scope, ())), links)
        if self.tree.is_test_only(path):
            links.used_by_tests_only.update(links.edges)

    def resolve_import(self, path: str, entry: Import) -> PathMeaning:
        """What a `use` or an `extern crate` in the file `path` names."""
        if entry.form == "crate":
            return self.paths.crate(path, entry.module) or PathMeaning()
        form = "prefix" if entry.alias == WILDCARD else "use"
        return self.paths.path(Module(path, entry.scope), entry.module, form, binds=entry.alias)

    def _place(self, path: str, links: Links) -> None:
        package, kind = self.tree.package(path), self.tree.target_kind(path)
        links.module = package.folder if package else ""
        links.source_root = parent(self.tree.root(path))
        if kind in _LOADED and self.tree.root(path) == path:
            links.loaded(path, _LOADED[kind])
        if kind == "lib" and package and not package.is_published:
            links.loaded(path, Loading("the root of a crate, which Cargo builds"))
        elif kind == "lib":
            crate = f"the crate `{package.name}`" if package else "a crate"
            links.publish(path, f"the entry point of {crate}")
            for target in self._reexported(path):
                links.publish(target, f"re-exported by the entry point of {crate}")

    def _reexported(self, root: str) -> list[str]:
        """The files that define what the root's `pub use` lines, and those of its public inline modules, name."""
        files: dict[str, None] = {}
        pending, seen = [Module(root)], {Module(root)}
        while pending:
            module = pending.pop()
            for declaration in self.project.declarations(module.path):
                inline, _, name = declaration.name.rpartition("::")
                if not declaration.public or inline != module.inline or declaration.detail_as(ItemOptions).is_test_only:
                    continue
                modules = [Module(module.path, declaration.name)] if declaration.kind == "inline" else []
                if declaration.kind == "use":
                    form = "prefix" if name == WILDCARD else "use"
                    targets = self.paths.path(module, declaration.origin, form, binds=name).targets
                    files.update(dict.fromkeys(target.path for target in targets))
                    modules = [target.module for target in targets if target.module and name == WILDCARD]
                pending += [each for each in modules if each not in seen]
                seen.update(modules)
        return list(files)

    def _link_file(self, entry: Import, links: Links) -> None:
        is_module = entry.form == "module"
        use = f"mod {qualified(entry.scope, entry.module)}" if is_module else entry.module
        declared = self.project.declared(links.path, qualified(entry.scope, entry.module if is_module else WILDCARD))
        files = [
            self.tree.file_of(links.path, each)
            for each in declared
            if each.kind == entry.form and (is_module or each.detail_as(ItemOptions).path == entry.module)
        ]
        for file in filter(None, files):
            links.add(file, entry.kind, entry.line, use, by_tests=entry.in_tests)
        if not any(files):
            links.absent(use, entry.line)
            links.unresolved(use, entry.line, "no such file")

    def _link_import(self, entry: Import, links: Links) -> PathMeaning:
        meaning = self.resolve_import(links.path, entry)
        self._record(meaning, entry.module, entry.kind, entry, links)
        if meaning.targets:
            return meaning
        if self.is_certainly_absent(meaning, entry.module) and (meaning.asked or entry.form != "block"):
            links.absent(entry.module, entry.line)
        if meaning.is_complete and meaning.asked:
            links.unresolved(entry.module, entry.line, f"{meaning.asked[0].path} declares no such name")
        elif entry.module.partition("::")[0] in ("crate", "super") and self._is_stray(links.path) and not entry.scope:
            links.unresolved(entry.module, entry.line, "no crate declares this file as a module")
        return meaning

    def _link_reference(self, reference: Reference, block_globs: list[Module], links: Links) -> None:
        meaning = self.paths.path(Module(links.path, reference.scope), reference.name, reference.form)
        for module in block_globs if not meaning.targets and not meaning.asked else ():
            head, _, rest = reference.name.partition("::")
            if self.paths.member(module, head, "prefix" if rest else reference.form, FUEL).targets:
                meaning = self.paths.path(module, f"self::{reference.name}", reference.form)
        self._record(meaning, reference.name, "reference", reference, links)
        if meaning.asked and self.is_certainly_absent(meaning, reference.name):
            links.absent(reference.name, reference.line)

    def _record(self, meaning: PathMeaning, use: str, kind: EdgeKind, place: Import | Reference, links: Links) -> None:
        line, by_tests = place.line, place.in_tests
        for target in meaning.targets:
            links.types_named.add(target.name.rpartition("::")[2])
            if target.reexporter:
                links.add(target.path, "via", line, use, by_tests=by_tests)
            links.add(target.reexporter or target.path, kind, line, use, by_tests=by_tests)
        for module in meaning.asked:
            links.add(module.path, kind, line, "" if meaning.is_complete else use, by_tests=by_tests)

    def is_certainly_absent(self, meaning: PathMeaning, path: str) -> bool:
        """Whether nothing can supply a path, not even a derive macro."""
        if meaning.targets or not meaning.is_complete:
            return False
        types = (each for module in meaning.asked for each in self._deriving_types(module.path))
        parts = path.split("::")
        return not any(each.may_declare(part) for each in types for part in parts)

    def _deriving_types(self, path: str) -> list[DerivingType]:
        return [declaration.detail_as(DerivingType) for declaration in self.project.declared(path, DERIVED)]

    def _is_stray(self, path: str) -> bool:
        return self.tree.root(path) == path and not self.tree.target_kind(path)
