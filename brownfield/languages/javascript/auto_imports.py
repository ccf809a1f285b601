"""The auto-imports of Nuxt and unplugin: components and composables that a file uses without importing them."""

import re
from collections.abc import Iterator

from brownfield.languages.facts import Reference
from brownfield.languages.javascript.files import SOURCE_ENDINGS
from brownfield.languages.javascript.packages import Packages
from brownfield.languages.project import tracked
from brownfield.patterns import regex
from brownfield.repository.paths import basename, join, words

_SOURCE_FOLDERS = ("app", "src", "")
_MODE = regex(r"(?:\.(?:client|server|global)){0,3}\.\w++$")


class AutoImports:
    """Finds the files that a tool imports by itself."""

    def __init__(self, packages: Packages) -> None:
        self.project = packages.project
        self._packages = packages

    def suppliers(self, package: str, reference: Reference) -> list[str]:
        """The files that define a component or composable. Empty unless `package` has a tool that imports it."""
        plugin = "unplugin-vue-components" if reference.form == "tag" else "unplugin-auto-import"
        if {"nuxt", plugin}.isdisjoint(self._packages.dependencies(package)):
            return []
        if reference.form != "tag":
            return self._composables(package, reference.name)
        components, name = self._components(package), "".join(words(reference.name))
        return components.get(name) or components.get(name.removeprefix("lazy"), [])

    @tracked
    def _composables(self, package: str, name: str) -> list[str]:
        return [path for path in self._scanned(package) if self.project.declared(path, name)] or [
            path for path in self._scanned(package) if words(_MODE.sub("", basename(path))) == words(name)
        ]

    @tracked
    def _scanned(self, package: str) -> list[str]:
        """The files in which Nuxt looks for composables: those at the top of its folders, and subfolders' indexes."""
        folders = (join(package, root, name) for root in _SOURCE_FOLDERS for name in ("composables", "utils", "stores"))
        children = (child for folder in folders for child in self.project.children(folder))
        paths = (path for child in children for path in (child, child + "index.ts", child + "index.js"))
        return [path for path in paths if path.endswith(SOURCE_ENDINGS) and self.project.exists(path)]

    @tracked
    def _components(self, package: str) -> dict[str, list[str]]:
        components: dict[str, list[str]] = {}
        # Nuxt puts a component's folders into its name, and the plugin does not.
        by_folders = "nuxt" in self._packages.dependencies(package)
        for folder in (join(package, root, "components") for root in _SOURCE_FOLDERS):
            for path in self.project.files_under(folder):
                if path.endswith(SOURCE_ENDINGS):
                    inside = path[len(folder) + 1 :]
                    name = _component_name(inside if by_folders else re.sub(r".*/(?!index\.)", "", inside))
                    components.setdefault("".join(name), []).append(path)
        return components


def _component_name(path: str) -> Iterator[str]:
    """The words of a component's name: its folders and file name, without repeats.

    Both `base/Button.vue` and `base/BaseButton.vue` are BaseButton.
    """
    *folders, name = _MODE.sub("", path).removeprefix("global/").split("/")
    own = [] if name == "index" else words(name)
    for at, folder in enumerate(folders):
        repeated = words("/".join(folders[at:]))
        if own[: len(repeated)] == repeated or own[:1] == [folder.lower()]:
            break
        yield from words(folder)
    yield from own
