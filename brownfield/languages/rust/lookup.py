"""Resolves a path to what it names, through `use`, globs and other crates.

Imports may refer to each other in circles. Each step through one therefore uses up fuel, which is part of what is
remembered, so an answer never depends on which question came first.
"""

from collections import defaultdict
from typing import NamedTuple

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.project import Project, tracked
from brownfield.languages.rust.cargo import Cargo
from brownfield.languages.rust.details import MACRO_USE, OPAQUE, STANDARD_CRATES, ItemOptions, qualified
from brownfield.languages.rust.macros import Macros
from brownfield.languages.rust.meaning import (
    KINDS,
    NAMESPACES,
    NOTHING,
    PRIMITIVES,
    UNKNOWN,
    PathMeaning,
    PathTarget,
    continued,
    merged,
    of_library,
    of_module,
    passed_on,
)
from brownfield.languages.rust.tree import Module, ModuleTree

FUEL = 24
# A module with more globs than this gets an index of their names.
_FEW_GLOBS = 8


# A module that a glob names, and whether its private names show.
_Source = tuple[Module, bool]


class _Globs(NamedTuple):
    always: tuple[_Source, ...]  # to be searched for any name
    by_name: dict[str, list[_Source]]
    is_complete: bool


class PathResolver:
    """Resolves Rust paths as the compiler's name resolution does."""

    def __init__(self, project: Project, cargo: Cargo, tree: ModuleTree) -> None:
        self.project = project
        self._cargo, self._tree, self._macros = cargo, tree, Macros(project, tree)

    def path(self, module: Module, path: str, form: str, fuel: int = FUEL, *, binds: str | None = None) -> PathMeaning:
        """What a path means in `module`. `form` says how it is used; see `KINDS`.

        `binds` is given for the path of a `use`, which does not see the name that it binds itself.
        """
        head, *rest = path.split("::")
        if not head and rest:
            head, *rest = rest
            meaning = self._global(module, head, "prefix" if rest else form, fuel)
        else:
            meaning = self._first_part(module, head, "prefix" if rest else form, fuel, binds)
        for taken, part in enumerate(rest, 1):
            if not any(target.module for target in meaning.targets):
                meaning = continued(meaning, rest[taken - 1 :])
                break
            meaning = self._step(meaning, part, form if taken == len(rest) else "prefix", fuel, module)
        # What a module named `str` lacks is looked for in the type.
        return UNKNOWN if head in PRIMITIVES and binds is None and not meaning.targets else meaning

    def crate(self, path: str, name: str) -> PathMeaning | None:
        """The crate that `name` means in the file `path`, or None if there is none."""
        if name == "self":
            return of_module(Module(self._tree.root(path)))
        package = self._tree.package(path)
        crates = self._cargo.crates(package.folder) if package else {}
        if root := crates.get(name):
            return of_module(Module(root))
        return of_library(name) if name in crates or name in STANDARD_CRATES else None

    @tracked
    def member(self, module: Module, name: str, form: str, fuel: int, with_private: bool = True) -> PathMeaning:
        """What `module` holds under `name`."""
        own = self._held(module, name, form, fuel, with_private)
        return own if own.targets or not own.is_complete else self._globbed(module, name, form, fuel, with_private)

    def _first_part(self, module: Module, name: str, form: str, fuel: int, binds: str | None) -> PathMeaning:
        if name in ("crate", "self", "super"):
            return self._relative(module, name)
        files = self._macros.in_sight(module.path, name) if form in ("macro", "use") else []
        if files and form == "macro":
            return PathMeaning(tuple(map(PathTarget, files)))
        home = self._tree.home(module)
        if binds is not None and (package := self._tree.package(module.path)) and package.is_2015:
            root = Module(self._tree.root(module.path))
            if root != home and (found := self.member(root, name, form, fuel)).targets:
                return found
        own = self._own(home, name, form, fuel, True, name != binds)
        if own.targets or not own.is_complete:
            return own
        if form in ("prefix", "use") and (crate := self._prelude(module, name)):
            return crate
        if files:
            return PathMeaning(tuple(map(PathTarget, files)))
        globbed = self._globbed(home, name, form, fuel)
        if globbed.targets or form not in ("macro", "attribute"):
            return globbed
        return self._macro_of_other_crate(module.path, name, form, fuel)

    def _relative(self, module: Module, keyword: str) -> PathMeaning:
        if keyword == "crate":
            root = self._tree.root(module.path)
            return of_module(Module(root)) if self._tree.target_kind(root) or root != module.path else UNKNOWN
        found = [self._tree.home(module)] if keyword == "self" else self._tree.parents(module)
        return merged([of_module(each) for each in found]) if found else UNKNOWN

    def _global(self, module: Module, name: str, form: str, fuel: int) -> PathMeaning:
        package = self._tree.package(module.path)
        if package and package.is_2015:
            return self._step(self._relative(module, "crate"), name, form, fuel, module)
        return self._prelude(module, name) or UNKNOWN

    def _prelude(self, module: Module, name: str) -> PathMeaning | None:
        return self._prelude_of_crate(self._tree.root(module.path), name)

    @tracked
    def _prelude_of_crate(self, root: str, name: str) -> PathMeaning | None:
        for declaration in self.project.declared(root, name):
            if declaration.kind == "crate":
                return self.crate(root, declaration.origin) or UNKNOWN
        return self.crate(root, name)

    def _macro_of_other_crate(self, path: str, name: str, form: str, fuel: int) -> PathMeaning:
        for declaration in self.project.declared(self._tree.root(path), MACRO_USE):
            crate = self.crate(path, declaration.origin)
            if crate and (found := self._step(crate, name, form, fuel, Module(path))).targets:
                return found
        return UNKNOWN

    def _step(self, meaning: PathMeaning, name: str, form: str, fuel: int, asker: Module) -> PathMeaning:
        """Follows one more part of a path. It ends at a type, as what follows is a member of that."""
        modules = [target.module for target in meaning.targets if target.module]
        found = []
        if len(modules) < len(meaning.targets) or not meaning.is_complete:
            types = tuple(target for target in meaning.targets if not target.module)
            found.append(continued(PathMeaning(types, meaning.is_complete), [name]))
        for module in modules:
            if name in ("self", "super"):
                inner = self._relative(module, name)
            elif self._tree.root(module.path) == self._tree.root(asker.path):
                inner = self.member(module, name, form, fuel)
            elif not (inner := self.member(module, name, form, fuel, False)).targets:
                # A macro may have made public what reads as private, so that is not called missing.
                hidden = self.member(module, name, form, fuel)
                inner = UNKNOWN if hidden.targets else hidden
            found.append(inner if inner.targets else PathMeaning((), inner.is_complete, (module,), inner.library))
        return merged(found)

    def _held(self, module: Module, name: str, form: str, fuel: int, with_private: bool) -> PathMeaning:
        """What `module` itself has under `name`, with what its globs add in the namespaces that this leaves free.

        So a derive macro does not hide the trait of the same name that a glob brings.
        """
        own = self._own(module, name, form, fuel, with_private)
        if form != "use" or not own.targets or not self._sources(module, False, fuel).always:
            return own
        free = [each for each in NAMESPACES if not self._own(module, name, each, fuel, True).targets]
        return merged([own, *(PathMeaning(self._globbed(module, name, each, fuel, False).targets) for each in free)])

    def _own(
        self, module: Module, name: str, form: str, fuel: int, with_private: bool, with_imports: bool = True
    ) -> PathMeaning:
        declarations = self.project.declared(module.path, qualified(module.inline, name))
        if form == "use" and len(declarations) > 1 and any(map(_is_shared, declarations)):
            # In `mod play; pub use play::play;` it is the function that others import.
            declarations = tuple(each for each in declarations if _is_shared(each) or each.kind != "module")
        found = [
            self._declared(module, declaration, form, fuel)
            for declaration in declarations
            if (with_private or _is_shared(declaration)) and (with_imports or declaration.kind != "use")
        ]
        if "macro" in KINDS[form] and not module.inline and self._tree.target_kind(module.path):
            found += [PathMeaning((PathTarget(path),)) for path in self._macros.exported(module.path, name)]
        return merged(found)

    def _declared(self, module: Module, declaration: Declaration, form: str, fuel: int) -> PathMeaning:
        kind = declaration.kind
        if kind == "use":
            binds = declaration.name.rpartition("::")[2]
            found = self.path(module, declaration.origin, form, fuel - 1, binds=binds) if fuel else UNKNOWN
            if form == "prefix" and not found.targets and declaration.origin.startswith(f"{binds}::"):
                return NOTHING  # after `use regex::regex`, a path that starts with `regex` still means the crate
            if not found.targets and form in ("use", "item"):
                name = declaration.origin.rpartition("::")[2]
                makers = tuple(PathTarget(each.path) for each in found.asked if self._macros.may_make(each, name))
                found = PathMeaning(makers, found.is_complete, library=found.library)
            return passed_on(found, module.path)
        if kind not in KINDS[form] or kind == "macro":
            return NOTHING
        if kind == "crate":
            return passed_on(self.crate(module.path, declaration.origin) or UNKNOWN, module.path)
        if kind == "inline":
            return of_module(Module(module.path, declaration.name))
        if kind == "module":
            path = self._tree.file_of(module.path, declaration)
            return of_module(Module(path)) if path else NOTHING
        return PathMeaning((PathTarget(module.path, name=declaration.name),))

    def _globbed(self, start: Module, name: str, form: str, fuel: int, with_private: bool = True) -> PathMeaning:
        found = []
        pending, seen = [(start, with_private)], {start}
        while pending:
            globs = self._globs(*pending.pop(), fuel)
            found.append(PathMeaning(is_complete=globs.is_complete))
            for module, sees_private in (*globs.by_name.get(name, ()), *globs.always):
                if module not in seen:
                    seen.add(module)
                    found.append(own := self._held(module, name, form, fuel, sees_private))
                    if not own.targets and own.is_complete:
                        pending.append((module, sees_private))
        meaning = passed_on(merged(found), start.path)
        is_settled = meaning.targets or meaning.is_complete or meaning.library
        return meaning if is_settled else self._unwritten(start, name, form, fuel)

    def _unwritten(self, module: Module, name: str, form: str, fuel: int) -> PathMeaning:
        """What a macro that `module` calls may have declared there under `name`."""
        if "module" in KINDS[form] and (path := self._tree.unwritten_child(module, name)):
            return of_module(Module(path))
        found = [UNKNOWN]
        for macro, definer, origin in self._macros.imported_by_calls(module, name) if fuel else ():
            if any(target.path == definer for target in self.path(module, macro, "macro", 0).targets):
                start = Module(definer) if origin.startswith("crate::") else module  # as `$crate` is read
                found.append(self.path(start, origin, form, fuel // 2, binds=name))
        return passed_on(merged(found), module.path)

    @tracked
    def _globs(self, module: Module, with_private: bool, fuel: int) -> _Globs:
        globs = self._sources(module, with_private, fuel)
        if len(globs.always) <= _FEW_GLOBS:
            return globs
        always, by_name, is_complete = [], defaultdict(list), globs.is_complete
        for source in globs.always:
            reached = self._reached(source, module, fuel)
            if reached is None:
                always.append(source)
            for each in reached or ():
                is_complete = is_complete and self._sources(*each, fuel).is_complete
                for declaration in self.project.declarations(each[0].path):
                    inline, _, name = declaration.qualified_name.rpartition("::")
                    if inline == each[0].inline and (each[1] or _is_shared(declaration)):
                        by_name[name].append(source)
        return _Globs(tuple(always), dict(by_name), is_complete)

    def _reached(self, source: _Source, importer: Module, fuel: int) -> list[_Source] | None:
        """The modules whose names a glob carries. None if they are too many to list for each glob."""
        reached = [source]
        for each in reached:
            further = self._sources(*each, fuel).always
            if len(reached) + len(further) > _FEW_GLOBS or self._tree.target_kind(each[0].path) == "lib":
                return None
            reached += [other for other in further if other[0] != importer and other not in reached]
        return reached

    @tracked
    def _sources(self, module: Module, with_private: bool, fuel: int) -> _Globs:
        is_complete = self._is_fully_read(module)
        sources: dict[Module, bool] = {}
        for declaration in self.project.declared(module.path, qualified(module.inline, WILDCARD)):
            if declaration.kind == "include":
                path = self._tree.file_of(module.path, declaration)
                sources |= {Module(path): with_private} if path else {}
                is_complete = is_complete and bool(path)
            elif with_private or _is_shared(declaration):
                found = self.path(module, declaration.origin, "prefix", fuel - 1, binds=WILDCARD) if fuel else UNKNOWN
                modules = [target.module for target in found.targets if target.module]
                sources |= {source: self._tree.is_inside(module, source) for source in modules}
                is_complete = is_complete and found.is_complete and bool(modules)
        return _Globs(tuple(sources.items()), {}, is_complete)

    def _is_fully_read(self, module: Module) -> bool:
        """Whether all of a module's names are known.

        They are not if a macro may add names, the file has a syntax error, or it stands in a function or a macro's
        rule.
        """
        path, inline = module.path, module.inline
        is_broken = any(each.kind == "broken" for each in self.project.declared(path, OPAQUE))
        is_item = not inline or bool(self.project.declared(path, inline))
        return is_item and not is_broken and not self.project.declared(path, qualified(inline, OPAQUE))


def _is_shared(declaration: Declaration) -> bool:
    return declaration.public or declaration.detail_as(ItemOptions).is_restricted
