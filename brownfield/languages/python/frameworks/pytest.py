"""pytest: the `conftest.py` files above a test, and the plugins that they and its settings load."""

from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.python.layout import Layout
from brownfield.languages.python.wiring import PythonFramework
from brownfield.languages.wiring.framework import WiredFile
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

TEST_MODULE = regex(r"(?:test.*|.*_tests?)\.py")


class Pytest(PythonFramework):
    """Links each test module to the set-up that pytest loads for it."""

    def link(self, file: WiredFile) -> None:
        if TEST_MODULE.fullmatch(basename(file.path)) and self.project.is_test(file.path):
            for path in self._set_up(parent(file.path)):
                file.wire([path], 1, how="gets its fixtures and set-up from")
                file.links.loaded(path, Loading("loaded by pytest"))

    @tracked
    def _set_up(self, folder: str) -> list[str]:
        """pytest looks for `conftest.py` in each folder up to the one that holds its settings."""
        conftest = join(folder, "conftest.py")
        found = [conftest] if self.project.exists(conftest) and self.project.declarations(conftest) else []
        imports = self.project.context(conftest).imports if found else ()
        plugins = [each.module for each in imports if each.kind == "convention" and each.detail is None]
        manifest = self.project.part(Layout).manifest(folder)
        if manifest and manifest.pytest_plugins is not None:
            return found + self._files_of(conftest, plugins + manifest.pytest_plugins)
        return found + self._files_of(conftest, plugins) + (self._set_up(parent(folder)) if folder else [])

    def _files_of(self, conftest: str, plugins: list[str]) -> list[str]:
        modules = (self.module_named(conftest, plugin) for plugin in plugins)
        return [module.file for module in modules if module and module.file]
