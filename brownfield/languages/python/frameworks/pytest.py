"""pytest: the `conftest.py` files above a test, and the plugins that they and its settings load."""

import re

from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.python.manifests import PYTEST_FILES, configures_pytest
from brownfield.languages.python.wiring import PythonFramework
from brownfield.languages.wiring.framework import WiredFile
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, parent

TEST_MODULE = regex(r"(?:test.*|.*_tests?)\.py")

_OPTIONS = regex(r"^addopts\s*+=.*(?:\n[ \t].*)*+", re.MULTILINE)
_PLUGIN = regex(r"""(?<![\w-])-p[\s"',]*+([\w.]++)(?!:)""")
_COMMENT = regex(r"#.*")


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
        for name in PYTEST_FILES:
            text = self.project.text(path) if self.project.exists(path := join(folder, name)) else None
            if text is not None and configures_pytest(name, text):
                options = " ".join(_OPTIONS.findall(_COMMENT.sub("", text)))
                return found + self._files_of(conftest, plugins + _PLUGIN.findall(options))
        return found + self._files_of(conftest, plugins) + (self._set_up(parent(folder)) if folder else [])

    def _files_of(self, conftest: str, plugins: list[str]) -> list[str]:
        modules = (self.module_named(conftest, plugin) for plugin in plugins)
        return [module.file for module in modules if module and module.file]
