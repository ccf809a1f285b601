"""Follows a name in a module to the files that define it."""

from collections.abc import Sequence

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.project import Project, tracked
from brownfield.languages.python.details import ALL, EXPORT_LIST, OPAQUE
from brownfield.languages.python.modules import Importer, ModuleFinder, PyModule
from brownfield.languages.reexports import Origins, Place, Reexports
from brownfield.repository.paths import parent

_UNKNOWN = Origins((), False)


class ModuleNames(Reexports):
    """Finds where a module's name is defined, through re-exports, star imports and submodules."""

    def __init__(self, project: Project, modules: ModuleFinder) -> None:
        self.project = project
        self._modules = modules

    @tracked
    def origins(self, module: PyModule, name: str) -> Origins:
        """Where `from module import name` gets the name."""
        if submodule := self._modules.submodule(module, name):
            bound = self.follow(module.file, name) if module.file else _UNKNOWN
            # `from .parse import parse` hides the submodule behind the function.
            if bound.places and self.project.declared(module.file, name):
                return bound
            return Origins(((submodule.file, ""),), True) if submodule.file else _UNKNOWN
        if not module.file:
            return Origins((), bool(module.folders) and not self._modules.is_built(module, name))
        found = self.follow(module.file, name)
        if found.absent and (name.startswith("__") or self._modules.is_built(module, name)):
            return _UNKNOWN
        return found

    @tracked
    def attribute(self, module: PyModule, dotted: str) -> tuple[str, Origins]:
        """Follows `a.b.c` for as long as it names modules. Gives the part followed, and where that is defined."""
        names = dotted.split(".")
        for count, name in enumerate(names, 1):
            found = self.origins(module, name)
            inner = self._modules.submodule(module, name)
            if len(found.places) == 1 and not found.places[0][1]:
                file = found.places[0][0]
                module = inner if inner and inner.file == file else self._modules.of_file(file)
            elif inner and not inner.file:
                module = inner
            else:
                return ".".join(names[:count]), found
        return dotted, found

    def is_defined_in(self, module: PyModule, name: str) -> bool:
        """Whether a plain module defines `name` itself. This commonest case needs no search."""
        declared = self.project.declared(module.file, name) if module.file and not module.folders else ()
        return len(declared) == 1 and not declared[0].origin

    def starred(self, module: PyModule, name: str) -> Origins:
        """Where `from module import *` gets `name`. It takes a submodule only if the package lists or binds it."""
        is_listed = self.project.declared(module.file, f"{ALL}.{name}")
        return self.origins(module if is_listed else PyModule(module.file), name)

    def star_supplies(self, path: str, name: str) -> bool:
        """Whether a star import of the file `path` would take `name`, going by `__all__` or the underscore."""
        if self.project.declared(path, f"{ALL}.{name}"):
            return True
        is_listed = any(found.kind == EXPORT_LIST for found in self.project.declared(path, ALL))
        return not is_listed and not name.startswith("_")

    def origin_of(self, path: str, reexport: Declaration) -> PyModule | None:
        """The module that a re-export in the file `path` imports from."""
        importer = Importer(parent(path), self.project.is_test(path))
        module = self._modules.find(importer, reexport.origin).module
        return module or self._modules.find(importer._replace(is_member=False), reexport.origin).module

    def sources(self, path: str, reexport: Declaration, name: str) -> list[Place] | None:
        """One step through an import, which may end at a submodule."""
        module = self.origin_of(path, reexport)
        if module is None:
            return None
        if not reexport.original:
            return [(module.file, "")] if module.file and module.file != path else None
        if reexport.name != WILDCARD:
            name = reexport.original
        elif module.file and not self.star_supplies(module.file, name):
            return []
        submodule = self._modules.submodule(module, name)
        if submodule and (module.file in ("", path) or not self.project.declared(module.file, name)):
            return [(submodule.file, "")] if submodule.file else None
        return [(module.file, name)] if module.file and module.file != path else None

    def files_behind(self, path: str, wildcard: Declaration) -> list[str] | None:
        """The file behind a star import, unless it is a package, whose submodules are not among its declarations."""
        module = self.origin_of(path, wildcard)
        return [module.file] if module and module.file and not module.folders else None

    def wildcards(self, path: str, name: str) -> Sequence[Declaration]:
        """The star imports that may carry `name`, and the stub's imports where a package loads its names lazily."""
        wildcards = super().wildcards(path, name)
        if OPAQUE in wildcards and self.project.exists(stub := path + "i"):
            return [*wildcards, *(found for found in self.project.declared(stub, name) if found.origin)]
        return wildcards
