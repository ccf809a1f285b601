"""How wiring finds JavaScript and TypeScript code by a name that a file writes."""

from typing import cast

from brownfield.languages.facts import WILDCARD, Facts, Import
from brownfield.languages.javascript.details import DEFAULT, REQUIRE, LocalNames
from brownfield.languages.javascript.entries import ResolvedFile
from brownfield.languages.javascript.files import SOURCE_ENDINGS, as_file, as_index
from brownfield.languages.javascript.resolver import Resolver
from brownfield.languages.project import tracked
from brownfield.languages.reexports import Place
from brownfield.languages.wiring import framework
from brownfield.patterns import regex
from brownfield.repository.paths import join

_LOADED = regex(r"""(?:require|import)\(\s*+["'`]([^"'`\n]++)["'`]\s*+\)\.?""")


class LanguageWiring(framework.LanguageWiring):
    """Follows a dotted name through a file's imports. It may open with `require("./module")`."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        if loaded := _LOADED.match(name):
            return self._exported(path, Import(loaded[1], 0, form=REQUIRE), name[loaded.end() :].split("."))
        first, *members = name.split(".")
        if bound := self._bindings(path).get(first):
            imported, original = bound
            return self._exported(path, imported, [original, *members] if original else members)
        is_own = self.project.declared(path, first) or first in self.matcher.hierarchy.headings(path)
        return [(path, first)] if is_own and not members else []

    def started(self, folder: str, name: str) -> list[str]:
        if "/" not in name and "." not in name:
            return []  # a script of the package, as in `bun run build`
        entries = cast(Resolver, self.matcher.resolver("javascript")).entries
        path = join(folder, name)
        found = as_file(self.project, path) or as_index(self.project, path) or entries.source_of(folder, name)
        return [found] if found else []

    def _exported(self, path: str, imported: Import, names: list[str]) -> list[Place]:
        """Where the first of `names` is defined, or the next one for as long as they name whole modules."""
        resolver = cast(Resolver, self.matcher.resolver("javascript"))
        found = resolver.resolve_import(path, imported)
        if not isinstance(found, ResolvedFile) or not found.target.endswith(SOURCE_ENDINGS):
            return []
        places = [(module, "") for module in (found.target, found.implementation) if module]
        for name in [*filter(None, names), DEFAULT]:
            modules = [module for module, declared in places if not declared]
            places = [place for place in places if place[1]]
            for module in modules:
                # A member of `module.exports = new Cart()` is no export, but it is in that module all the same.
                origins = resolver.barrels.origins(module, name)
                is_a_librarys = name != DEFAULT and any(each.origin for each in self.project.declared(module, WILDCARD))
                places += origins.places or ([] if is_a_librarys else [(module, DEFAULT)])
        return places

    @tracked
    def _bindings(self, path: str) -> dict[str, tuple[Import, str]]:
        return bindings(self.project.context(path))


def bindings(facts: Facts) -> dict[str, tuple[Import, str]]:
    """Each local name that an import binds, with the import and its name there, which is empty for a whole module."""
    found: dict[str, tuple[Import, str]] = {}
    for imported in facts.imports:
        renamed = dict(imported.detail_as(LocalNames).renamed)
        found.update((local, (imported, original)) for local, original in renamed.items())
        originals = set(renamed.values())
        for name in imported.names if "" not in originals else ():
            if name not in originals:
                found.setdefault(name, (imported, name))
    return found
