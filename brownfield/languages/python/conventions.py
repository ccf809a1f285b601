"""Modules that are loaded with no import: by their name or place, or by a string in the settings or a manifest."""

from brownfield.languages.facts import WILDCARD, Facts, Import
from brownfield.languages.links import Links, Loading
from brownfield.languages.python.details import SETTINGS_MODULE, SettingValue
from brownfield.languages.python.layout import Layout
from brownfield.languages.python.modules import Importer, ModuleFinder, PyModule
from brownfield.languages.python.names import ModuleNames
from brownfield.repository.paths import basename, parent

_SETTINGS = Loading("a settings module, loaded at start-up", "start_up")
_URLS = Loading("a Django URL configuration, consulted on every request", "request")
_MIDDLEWARE = Loading("middleware, which runs on every request", "request")
_SERVERLESS = Loading("a serverless handler, which runs on every request", "request", is_endpoint=True)

_ANYWHERE = {
    "__main__": Loading("the program that `python -m` runs at start-up", "start_up"),
    "wsgi": Loading("the application that a server loads at start-up", "start_up"),
    "asgi": Loading("the application that a server loads at start-up", "start_up"),
    "gunicorn.conf": Loading("Gunicorn's configuration, loaded at start-up", "start_up"),
    "sitecustomize": Loading("loaded by Python at start-up", "start_up"),
    "conftest": Loading("loaded by pytest"),
    "noxfile": Loading("loaded by Nox"),
}
_IN_DJANGO = {
    "manage": Loading("Django's command line"),
    "middleware": _MIDDLEWARE,
    "apps": Loading("a Django application's configuration, loaded at start-up", "start_up"),
    "admin": Loading("registered with Django's admin site by its name"),
    "models": Loading("a module of models, which Django finds by its name"),
    "context_processors": Loading("a module of context processors, which run on every rendered request", "request"),
}
_DJANGO_FOLDERS = {
    "migrations": Loading("a Django migration"),
    "templatetags": Loading("a template tag library, which Django loads by its name"),
}
_DJANGO_SETTINGS = frozenset(("INSTALLED_APPS", "ROOT_URLCONF", "MIDDLEWARE", "DATABASES"))

_REASONS = {
    SETTINGS_MODULE: _SETTINGS,
    "ROOT_URLCONF": _URLS,
    "MIDDLEWARE": _MIDDLEWARE,
    "MIDDLEWARE_CLASSES": _MIDDLEWARE,
}
# What these name, such as a class that authenticates or a context processor, has no route of its own.
# They are not among `_REASONS`, as not each of their strings must name a module.
_FOR_ANY_REQUEST = dict.fromkeys(
    ("REST_FRAMEWORK", "AUTHENTICATION_BACKENDS", "TEMPLATES"),
    Loading("named in the settings, and may run on any request", "request"),
)
# Their dotted strings name loggers, models and hosts, which only look like modules.
_NOT_MODULES = ("_MODEL", "_HOSTS", "_HOST", "_DOMAIN", "_NAME", "_URL", "_FILE")


def is_settings(path: str, facts: Facts) -> bool:
    """Whether a module holds a framework's settings."""
    names = list(filter(str.isupper, _top_level_names(facts)))
    if "settings" in path.rpartition(".")[0].replace("_", "/").split("/")[-3:]:
        return bool(names) or any(found.kind == "convention" for found in facts.imports)
    return not _DJANGO_SETTINGS.isdisjoint(names)


def loaded_reason(path: str, facts: Facts) -> Loading | None:
    """Why Python, a server or a framework loads a file, or None if none does."""
    stem, folder = basename(path).rpartition(".")[0], parent(path)
    libraries = {found.module.partition(".")[0] for found in facts.imports}
    if stem in _ANYWHERE:
        return _ANYWHERE[stem]
    if folder.endswith("management/commands") and not stem.startswith("_"):
        return Loading("a Django management command")
    if stem == "formats" and basename(parent(folder)) in ("formats", "locale"):
        return Loading("a locale's formats, which Django finds by its name")
    if basename(folder) == "settings" and any(
        WILDCARD in each.names and each.module[0] == "." for each in facts.imports
    ):
        return Loading("a variant of the settings, which the environment chooses")
    if reason := _reason_by_declarations(stem, libraries, _top_level_names(facts)):
        return reason
    if "django" in libraries:
        name = basename(folder) if stem == "__init__" else stem
        if reason := _DJANGO_FOLDERS.get(basename(folder)) or _IN_DJANGO.get(name):
            return reason
    if stem == "__init__":
        return Loading("a package's `__init__.py`, which runs when any of its modules is imported")
    return Loading("a script, run directly") if facts.is_program else None


def _top_level_names(facts: Facts) -> set[str]:
    return {declaration.name for declaration in facts.declarations if not declaration.owner}


def _reason_by_declarations(stem: str, libraries: set[str], names: set[str]) -> Loading | None:
    if not _DJANGO_SETTINGS.isdisjoint(names) or (stem == "settings" and "BOT_NAME" in names):
        return _SETTINGS
    if "urlpatterns" in names:
        return _URLS
    if ("alembic" in libraries and stem == "env") or "down_revision" in names:
        return Loading("loaded by Alembic")
    if stem == "tasks" and libraries & {"celery", "invoke"}:
        return Loading("a module of tasks, found by its name")
    if stem.startswith("gunicorn") and names & {"bind", "workers"}:
        return _ANYWHERE["gunicorn.conf"]
    if stem == "conf" and names & {"extensions", "html_theme"}:
        return Loading("loaded by Sphinx")
    if stem == "setup" and libraries & {"setuptools", "distutils"}:
        return Loading("the script that builds the package")
    return _SERVERLESS if "lambda_handler" in names else None


class StringImports:
    """Links the modules that are named in strings: in settings, `include()` and declared entry points."""

    def __init__(self, layout: Layout, modules: ModuleFinder, names: ModuleNames) -> None:
        self._layout = layout
        self._modules = modules
        self._names = names

    def link_strings(self, importer: Importer, facts: Facts, links: Links) -> None:
        """Records the edges for a source file's dotted strings that name modules."""
        strings = [found for found in facts.imports if found.kind == "convention"]
        in_settings = bool(strings) and is_settings(links.path, facts)
        for found in strings:
            setting = found.detail_as(SettingValue).setting
            if setting in ("", SETTINGS_MODULE) or (in_settings and not setting.endswith(_NOT_MODULES)):
                self._link_string(importer, found, setting, links)

    def link_manifest(self, path: str, links: Links) -> None:
        """Records the edges for the entry points and settings modules that a manifest declares."""
        manifest, file = self._layout.manifest(parent(path)), basename(path)
        if manifest is None:
            return
        if file in manifest.problems and file != "setup.py":
            links.problem(manifest.problems[file])
        importer = Importer(parent(path))
        entries = [
            (*entry, Loading("a declared entry point, run at start-up", "start_up")) for entry in manifest.entry_points
        ]
        entries += [(source, module, "", _SETTINGS) for source, module in manifest.settings_modules]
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

    def _link_string(self, importer: Importer, found: Import, setting: str, links: Links) -> None:
        module, attribute = self._modules.find(importer, found.module).module, ""
        if module is None and "." in found.module:
            name, _, attribute = found.module.rpartition(".")
            module = self._modules.find(importer, name).module
        is_certain = setting in _REASONS or setting == "INSTALLED_APPS"
        if module is None or (attribute and self._names.origins(module, attribute).absent):
            if is_certain:
                links.absent(found.module, found.line)
        elif attribute or setting != "LOGGING":
            fallback = Loading("named in the settings" if setting else "named in a string that a framework loads")
            self._add(module, attribute, found, _REASONS.get(setting) or _FOR_ANY_REQUEST.get(setting, fallback), links)
            if setting.endswith("APPS") and (configuration := self._modules.submodule(module, "apps")):
                self._add(configuration, "", found, _IN_DJANGO["apps"], links)

    def _add(self, module: PyModule, attribute: str, found: Import, reason: Loading, links: Links) -> None:
        places = self._names.origins(module, attribute).places if attribute else ()
        for file in filter(None, [module.file, *(file for file, _ in places)]):
            links.add(file, "convention", found.line, found.module)
            links.loaded(file, reason)
