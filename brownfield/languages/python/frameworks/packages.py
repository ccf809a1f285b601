"""The `__init__.py` files that run when a module below them is imported."""

from brownfield.languages.project import tracked
from brownfield.languages.python.imports import SideEffects
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.repository.paths import ancestors, is_within, join, parent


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
