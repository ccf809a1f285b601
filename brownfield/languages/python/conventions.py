"""Edges to modules that are named in strings: settings, `include()` and declared entry points."""

from brownfield.languages.facts import Facts, Import
from brownfield.languages.links import Links
from brownfield.languages.python.layout import Layout
from brownfield.languages.python.loading import MIDDLEWARE, SETTINGS, URLS, is_settings
from brownfield.languages.python.modules import Importer, Module, Modules
from brownfield.languages.python.names import Names
from brownfield.languages.python.strings import LOADED, SETTINGS_MODULE
from brownfield.repository.paths import basename, parent

_REASONS = {SETTINGS_MODULE: SETTINGS, "ROOT_URLCONF": URLS, "MIDDLEWARE": MIDDLEWARE, "MIDDLEWARE_CLASSES": MIDDLEWARE}
# Their dotted strings name loggers, models and hosts, which only look like modules.
_NOT_MODULES = ("_MODEL", "_HOSTS", "_HOST", "_DOMAIN", "_NAME", "_URL", "_FILE")


class Conventions:
    def __init__(self, layout: Layout, modules: Modules, names: Names) -> None:
        self._layout = layout
        self._modules = modules
        self._names = names

    def link_strings(self, importer: Importer, facts: Facts, links: Links) -> None:
        strings = [found for found in facts.imports if found.kind == "convention"]
        in_settings = bool(strings) and is_settings(links.path, facts)
        for found in strings:
            if found.form in (LOADED, SETTINGS_MODULE) or (in_settings and not found.form.endswith(_NOT_MODULES)):
                self._link_string(importer, found, links)

    def link_manifest(self, path: str, links: Links) -> None:
        manifest, file = self._layout.manifest(parent(path)), basename(path)
        if manifest is None:
            return
        if file in manifest.problems and file != "setup.py":
            links.problem(manifest.problems[file])
        importer = Importer(parent(path))
        entries = [(*entry, "a declared entry point, run at start-up") for entry in manifest.entry_points]
        entries += [(source, module, "", SETTINGS) for source, module in manifest.settings_modules]
        text = self._layout.project.text(path) or ""
        for _, name, attribute, reason in (entry for entry in entries if entry[0] == file):
            module, local = self._modules.find(importer, name)
            written = text.find(f"{name}:{attribute}" if attribute else name)
            line = text.count("\n", 0, max(written, 0)) + 1
            if module and module.file:
                self._add(module, attribute.partition(".")[0], Import(name, line), reason, links)
            elif module is None:
                links.absent(name, line)
                if local:
                    links.unresolved(name, line, "no such module")

    def _link_string(self, importer: Importer, found: Import, links: Links) -> None:
        module, attribute = self._modules.find(importer, found.module).module, ""
        if module is None and "." in found.module:
            name, _, attribute = found.module.rpartition(".")
            module = self._modules.find(importer, name).module
        is_certain = found.form in _REASONS or found.form == "INSTALLED_APPS"
        if module is None or (attribute and self._names.origins(module, attribute).absent):
            if is_certain:
                links.absent(found.module, found.line)
        elif attribute or found.form != "LOGGING":
            fallback = "named in a string that a framework loads" if found.form == LOADED else "named in the settings"
            self._add(module, attribute, found, _REASONS.get(found.form, fallback), links)
            if found.form.endswith("APPS") and (configuration := self._modules.submodule(module, "apps")):
                self._add(configuration, "", found, "a Django application's configuration, loaded at start-up", links)

    def _add(self, module: Module, attribute: str, found: Import, reason: str, links: Links) -> None:
        places = self._names.origins(module, attribute).places if attribute else ()
        for file in filter(None, [module.file, *(file for file, _ in places)]):
            links.add(file, "convention", found.line, found.module)
            links.loaded(file, reason)
