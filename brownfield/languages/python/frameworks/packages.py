"""What runs because of the package that it is in: `__init__.py` files, and a Django application's modules."""

from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.python.imports import SideEffects
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.repository.paths import ancestors, basename, is_within, join, parent

# Django and its common extensions import these from every installed application.
_DISCOVERED = frozenset(
    f"{name}.py"
    for name in (
        "admin",
        "models",
        "tasks",
        "wagtail_hooks",
        "search_indexes",
        "translation",
        "cms_apps",
        "cms_plugins",
        "cms_toolbars",
        "cms_menus",
        "imagegenerators",
        "dynamic_preferences_registry",
    )
)


class Packages(Framework):
    """Links an importer to the packages above the module, where it is outside them and their code has effects.

    One that only imports and defines names gets no edge: through it, everything would depend on the whole package.
    """

    def link(self, file: WiredFile) -> None:
        for target, (kind, line) in list(file.links.edges.items()):
            inits = self._with_effects(parent(target)) if kind in ("import", "dynamic") else ()
            entered = [init for init in inits if not is_within(file.path, parent(init))]
            file.wire(entered, line, how="imports from a package, and so runs")

    @tracked
    def _with_effects(self, folder: str) -> list[str]:
        inits = (join(each, "__init__.py") for each in (folder, *ancestors(folder)))
        return [init for init in inits if self.project.exists(init) and self.project.offers_in(init, SideEffects)]


class Applications(Framework):
    """Marks the modules that Django finds by their name in an application, whatever they import."""

    def link(self, file: WiredFile) -> None:
        if basename(file.path) in _DISCOVERED and self._is_application(parent(file.path)):
            file.links.loaded(file.path, Loading("a module of a Django application, found by its name"))

    def _is_application(self, folder: str) -> bool:
        has_parts = any(
            self.project.exists(join(folder, name)) for name in ("apps.py", "urls.py")
        ) or self.project.is_folder(join(folder, "migrations"))
        return has_parts and self.project.nearest_with(folder, "manage.py") is not None
