"""Links a Python file to the files that it imports, and to those that define the names it takes."""

import sys

from brownfield.languages.facts import WILDCARD, Facts, Import, Reference
from brownfield.languages.file_types import language_of
from brownfield.languages.links import Links
from brownfield.languages.project import Project
from brownfield.languages.python.contracts import Libraries
from brownfield.languages.python.conventions import StringImports, loaded_reason
from brownfield.languages.python.details import ModuleAttribute
from brownfield.languages.python.layout import Layout, is_member
from brownfield.languages.python.manifests import MANIFEST_FILES
from brownfield.languages.python.modules import FoundModule, Importer, ModuleFinder, PyModule
from brownfield.languages.python.names import ModuleNames
from brownfield.repository.paths import basename, parent


class Resolver:
    """Links Python files, and reads their packaging manifests."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._layout = project.part(Layout)
        self.modules = ModuleFinder(project, self._layout)
        self.names = ModuleNames(project, self.modules)
        self._libraries = Libraries(project, self._layout, self.modules, self.names)
        self._strings = StringImports(self._layout, self.modules, self.names)

    def link(self, path: str, facts: Facts, links: Links) -> None:
        """Records the edges and marks of one source file or manifest."""
        links.module = self._layout.distribution_of(parent(path)) or ""
        if basename(path) in MANIFEST_FILES:
            self._strings.link_manifest(path, links)
        if language_of(path) != "python":
            return
        importer = self.importer(path, facts)
        starred: list[tuple[str, PyModule]] = []
        for found in facts.imports:
            if found.kind != "convention" and (module := self._link_import(importer, found, links)):
                starred += [(found.module, module)] if WILDCARD in found.names and module.file else []
        for reference in facts.references:
            if isinstance(reference.detail, ModuleAttribute):
                self._link_attribute(importer, reference.detail.module, reference, links)
            else:
                self._link_starred_name(starred, reference, links)
        self._strings.link_strings(importer, facts, links)
        self._mark(path, facts, links)
        if facts.error_line > 0:
            links.absences.clear()

    def importer(self, path: str, facts: Facts) -> Importer:
        """What `find_module` needs to know of the importing file."""
        is_script = facts.is_program or basename(path) == "__main__.py"
        added = self._layout.added_by(path)
        return Importer(parent(path), self.project.is_test(path), is_script, is_member(path, facts), added)

    def find_module(self, importer: Importer, name: str, path: str) -> FoundModule:
        """The module that one import in the file `path` means. `names` then follows the names taken from it."""
        lookup = self.modules.find(importer, name)
        if lookup.module and lookup.module.file == path and not lookup.module.folders:
            # `import redis` in redis.py means the library, or the project's own package of that name.
            return self.modules.find(importer._replace(is_script=False, is_test=False, is_member=True), name)
        return lookup

    def _link_import(self, importer: Importer, found: Import, links: Links) -> PyModule | None:
        module, local = self.find_module(importer, found.module, links.path)
        if module is None:
            if not found.optional:
                self._report_missing(importer, found, local, links)
            return None
        kind = "type" if links.path.endswith(".pyi") else found.kind
        if module.file and found.names in ((), (WILDCARD,)):
            links.add(module.file, kind, found.line, found.module)
        for name in found.names if found.names != (WILDCARD,) else ():
            use = _qualified(found.module, name)
            if self.names.is_defined_in(module, name):
                links.add(module.file, kind, found.line, use)
                continue
            submodule, origins = self.modules.submodule(module, name), self.names.origins(module, name)
            if target := (submodule or module).file:
                links.add(target, kind, found.line, found.module if origins.absent else use)
            for file, _ in origins.places:
                links.add(file, "via", found.line)
            if origins.absent and not found.optional:
                links.absent(use, found.line)
                if local and module.folders:
                    links.unresolved(use, found.line, "the package has no such module or name")
        return module

    def _report_missing(self, importer: Importer, found: Import, local: bool, links: Links) -> None:
        above = found.module.rpartition(".")[0]
        package = self.modules.find(importer, above).module if above.strip(".") else None
        # Code can make up submodules, as `six.moves` does.
        if package and package.file and not package.folders and self.project.declared(package.file, WILDCARD):
            return
        if not package and found.module.partition(".")[0] in sys.stdlib_module_names:
            return
        for use in (found.module, *(_qualified(found.module, name) for name in found.names if name != WILDCARD)):
            links.absent(use, found.line)
        if local or self._is_own_package(importer, found.module):
            links.unresolved(found.module, found.line, "no such module")

    def _is_own_package(self, importer: Importer, name: str) -> bool:
        """Whether a name starts with a folder of modules that is named for the project, though it has no `__init__`."""
        top = name.partition(".")[0]
        if top.lower() not in self._layout.search_path(importer.folder, importer.is_test).own_names:
            return False
        package = self.modules.find(importer, top).module
        folders = package.folders if package else ()
        return any(each.endswith(".py") for folder in folders for each in self.project.children(folder))

    def _link_attribute(self, importer: Importer, imported: str, reference: Reference, links: Links) -> None:
        module = self.find_module(importer, imported, links.path).module
        if module is None:
            return
        name, origins = self.names.attribute(module, reference.name)
        use = _qualified(imported, name)
        for file, _ in origins.places:
            links.add(file, "via", reference.line, use)
        if module.file and not origins.absent:
            links.found.setdefault(use, module.file)
        if origins.absent and not reference.optional:
            # Where a whole submodule went, the use that was found before is the longer one.
            parts = reference.name.split(".")
            for count in range(name.count(".") + 1, len(parts) + 1):
                links.absent(_qualified(imported, ".".join(parts[:count])), reference.line)

    def _link_starred_name(self, starred: list[tuple[str, PyModule]], reference: Reference, links: Links) -> None:
        for name, module in reversed(starred):
            if self.names.star_supplies(module.file, reference.name):
                places = self.names.starred(module, reference.name).places
                for file, _ in places:
                    links.add(file, "via", reference.line, _qualified(name, reference.name))
                if places:
                    return

    def _mark(self, path: str, facts: Facts, links: Links) -> None:
        links.source_root = self._libraries.source_root(parent(path))
        if reason := loaded_reason(path, facts):
            links.loaded(path, reason)
        if library := self._libraries.published_name(path):
            links.publish(path, f"the entry point of the package `{library}`")
            for file in self._libraries.reexported_files(path):
                links.publish(file, f"re-exported by the entry point of the package `{library}`")


def _qualified(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"
