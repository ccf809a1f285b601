"""Aliases that a bundler or a framework defines, rather than a tsconfig."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.javascript.details import ALIAS, BundlerAlias
from brownfield.languages.javascript.packages import Packages
from brownfield.languages.javascript.tool_settings import NAME_MAPPER, ROOT_KEYS, ToolSettings
from brownfield.languages.project import Project, checkpoint, grouped, tracked
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_TOOLS = "vite vitest webpack rollup rspack rsbuild svelte nuxt vue astro babel craco electron.vite"
_CONFIG_NAMES = [f"{tool}.config.{end}" for tool in _TOOLS.split() for end in ("js", "ts", "mjs", "mts", "cjs")]
_QUASAR = {
    "src": "src",
    "app": "",
    **{name: f"src/{name}" for name in ("components", "layouts", "pages", "boot", "stores")},
}
# dependency: {alias: folder}
_STANDARD = {
    "@docusaurus/core": {"@site": "", "@theme": "src/theme"},
    "@quasar/app-vite": _QUASAR,
    "@quasar/app-webpack": _QUASAR,
    "umi": {"@": "src"},
    "@umijs/max": {"@": "src"},
    "parcel": {"~": ""},
    "wxt": {"@": "", "~": ""},
}
# A pattern of Jest's name mapper that only says "starts with this", or "is this".
_PLAIN_MAPPING = regex(r"\^?((?:[\w@~#/-]|\\{1,2}[/$.])+?)(?:(\(\.[*+]\))\$?|\$)")


class Alias(NamedTuple):
    """A rule that replaces the start of a specifier, such as `@` by `src`."""

    key: str  # empty for a folder in which any bare specifier is looked for
    target: str
    is_path: bool = True  # from the repository's root; otherwise another specifier

    def applied(self, specifier: str) -> str | None:
        """`specifier` with this alias replaced, or None if it does not apply."""
        if not self.key:
            return join(self.target, specifier) if specifier[:1].isalnum() else None
        if self.key.endswith("$") and len(self.key) > 1:
            return self.target if specifier == self.key[:-1] else None
        key = self.key.removesuffix("/")
        if specifier != self.key and not specifier.startswith(key + "/"):
            return None
        rest = specifier[len(key) :]
        return join(self.target, "." + rest) if self.is_path else self.target + rest


class Aliases:
    """Finds the aliases that apply in a folder: those in bundler configuration, and frameworks' standard ones."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._packages = project.part(Packages)
        self.tool_settings = project.part(ToolSettings)

    @checkpoint
    def in_force(self, folder: str) -> tuple[Alias, ...]:
        """The aliases for the files of `folder`, nearest definitions first."""
        configs, packages = self._configs(), self._packages.around(folder)
        places = [each for each in (folder, *ancestors(folder)) if each in configs or each in packages]
        return tuple(alias for place in places for alias in self._defined_in(place))

    def _uses(self, folder: str, tool: str, dependency: str) -> bool:
        """Whether `folder` is the root of a project of a framework."""
        configs = self._configs().get(folder, ())
        return dependency in self._packages.dependencies(folder) or any(
            basename(config).startswith(tool + ".") for config in configs
        )

    @tracked
    def _defined_in(self, folder: str) -> list[Alias]:
        aliases = [alias for config in self._configs().get(folder, ()) for alias in self._written_in(config)]
        aliases += [Alias(key, join(folder, target)) for key, target in self._standard(folder)]
        return aliases + list(self._of_tools(folder))

    def _of_tools(self, folder: str) -> Iterator[Alias]:
        """Jest's name mapper, less its mocks, which only tests get; and the module roots of Jest, webpack and Babel."""
        for _, setting in self.tool_settings.in_package(folder):
            if setting.key in ROOT_KEYS and "node_modules" not in setting.value:
                yield Alias("", setting.value)
            elif setting.key == NAME_MAPPER and (plain := _PLAIN_MAPPING.fullmatch(setting.label)):
                key = plain[1].replace("\\", "")
                if plain[2] and setting.value.endswith("$1") and not key.startswith("."):
                    yield Alias(key, setting.value.removesuffix("$1").rstrip("/"))
                elif not plain[2] and not re.search("mock|stub|node_modules", setting.value, re.IGNORECASE):
                    yield from [Alias(f"{key}$", setting.value)] if "/" in setting.value else []

    def _written_in(self, config: str) -> Iterator[Alias]:
        for each in (declaration.detail_as(BundlerAlias) for declaration in self.project.declared(config, ALIAS)):
            # SvelteKit's aliases are paths even without a leading dot.
            if each.target.startswith(".") or basename(config).startswith("svelte."):
                yield Alias(each.key, join(parent(config), each.target))
            else:
                yield Alias(each.key, each.target, is_path=False)

    def _standard(self, folder: str) -> Iterator[tuple[str, str]]:
        dependencies = self._packages.dependencies(folder)
        for dependency, aliases in _STANDARD.items():
            if dependency in dependencies:
                yield from aliases.items()
        if self._uses(folder, "svelte", "@sveltejs/kit"):
            yield "$lib", "src/lib"
        if self._uses(folder, "vue", "@vue/cli-service"):
            yield "@", "src"
        if self._uses(folder, "nuxt", "nuxt"):
            # The source folder is `app` from Nuxt 4, and the root before that, unless it is set to `src`.
            yield from ((key, source) for source in ("app", "", "src") for key in ("~", "@"))
            yield from (("~~", ""), ("@@", ""), ("#shared", "shared"), ("#server", "server"))
        if "ember-cli" in dependencies and isinstance(name := self._packages.settings(folder).get("name"), str):
            yield from ((name, "addon"), (name, "app"), (f"{name}/tests", "tests"))

    @tracked
    def _configs(self) -> dict[str, list[str]]:
        return grouped((path for name in _CONFIG_NAMES for path in self.project.named(name)), parent)
