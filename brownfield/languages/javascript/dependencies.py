"""Finds the imports of npm packages that no enclosing `package.json` names."""

import re
from collections.abc import Iterator
from functools import cached_property

from brownfield.languages.dependencies import Dependencies, PackageUse, supplied_by
from brownfield.languages.facts import Facts
from brownfield.languages.javascript.details import FILE_PATH, GLOB, MENTION, URL
from brownfield.languages.javascript.packages import split_specifier
from brownfield.languages.javascript.resolver import Resolver
from brownfield.languages.javascript.specifiers import Missing, without_bundler_syntax
from brownfield.languages.manifests import string, table
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, basename, join, parent

_PACKAGE_NAME = regex(r"(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*")
# Runtimes and hosts supply these, or every package in such a scope.
_ALWAYS_THERE = frozenset(
    {"bun", "k6", "meteor", "pnpapi", "vscode", "@site", "@theme", "@theme-original", "@generated"}
)
# The packages or scopes that come with a framework, and that its manual imports.
_SUPPLIED = """
    @docusaurus/core: @docusaurus
    @nestjs/platform-express: express
    codemirror: @codemirror @lezer
    ember-source: @ember @glimmer ember rsvp
    expo: @expo
    gatsby: @reach
    jest: @jest
    next: client-only server-only styled-jsx
    nuxt: @nuxt defu h3 nitropack ofetch ufo vue vue-router
    react-native-dotenv: @env
    unocss: uno.css
    vitepress: vue
"""
_TEST_RUNNERS = frozenset({"@jest/globals", "vitest"})
_OTHER_MANIFESTS = ("deno.json", "deno.jsonc", "config/importmap.rb")


class LanguageDependencies(Dependencies):
    """A package may use what it or a package around it lists, in any group. A sibling's list does not count."""

    NAMES_ARE_EXACT = True
    resolver: Resolver

    def undeclared(self, path: str, facts: Facts) -> Iterator[PackageUse]:
        for each in facts.imports:
            name = split_specifier(without_bundler_syntax(each.module))[0]
            if each.optional or each.form in (FILE_PATH, GLOB, MENTION, URL) or not _PACKAGE_NAME.fullmatch(name):
                continue
            if self.resolver.resolve_import(path, each) != Missing(certain=True) or not self._has_manifest(path):
                continue
            if not self._is_supplied(path, name) and not self._may_be_an_alias(path, name):
                yield PackageUse(name, each.line)

    def _has_manifest(self, path: str) -> bool:
        packages = self.resolver.packages
        manifests = [packages.manifest(join(each, "package.json")) for each in packages.around(parent(path))]
        if any(self.project.exists(join(folder, name)) for folder in ancestors(path) for name in _OTHER_MANIFESTS):
            return False
        return bool(packages.whole(packages.owner(parent(path)))) and not any(each.problem for each in manifests)

    def _is_supplied(self, path: str, name: str) -> bool:
        packages = self.resolver.packages
        around = packages.around(parent(path))
        declared = {each for package in around for each in packages.dependencies(package)}
        declared.update(
            each for package in around for each in table(packages.settings(package), "peerDependenciesMeta")
        )
        supplied = _ALWAYS_THERE | supplied_by(declared, _SUPPLIED) | self._own_names
        if self.project.is_test(path):
            supplied |= _TEST_RUNNERS
        types = "@types/" + name.removeprefix("@").replace("/", "__")
        return types in declared or not supplied.isdisjoint((name, name.partition("/")[0]))

    def _may_be_an_alias(self, path: str, name: str) -> bool:
        """Whether settings that only running them would explain, or an ambient declaration, may give it a meaning."""
        first = name.partition("/")[0]
        owner = self.resolver.packages.owner(parent(path))
        folders = [*ancestors(path), *(join(owner, each) for each in ("src", "app", "config", ".storybook"))]
        children = [child for folder in folders for child in self.project.children(folder) if child != path]
        if any(child.endswith("/") and basename(child[:-1]) == first.removeprefix("@") for child in children):
            return True
        spelled = "|".join(map(re.escape, {name, first}))
        as_a_key = re.compile(rf"""["'^\s{{](?:{spelled})(?:/\*|\$)?["']?\s*+:|find:\s*+["'](?:{spelled})["']""")
        settings = [child for child in children if re.search(r"config|rc\b|webpack", basename(child))]
        if any(as_a_key.search(self.project.text(each) or "") for each in settings):
            return True
        declaration = re.compile(rf"""declare\s++module\s*+["'](?:{spelled})[/"']""")
        declarations = (each for each in self.project.with_extension("ts") if each.endswith(".d.ts"))
        return any(declaration.search(self.project.text(each) or "") for each in declarations)

    @cached_property
    def _own_names(self) -> set[str]:
        packages = map(parent, self.project.named("package.json"))
        return {string(self.resolver.packages.settings(each).get("name")) for each in packages}
