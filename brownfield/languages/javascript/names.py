"""Follows exported names through barrels."""

from collections.abc import Sequence

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.javascript.entries import Found
from brownfield.languages.javascript.files import SOURCE_ENDINGS
from brownfield.languages.javascript.specifiers import Specifiers
from brownfield.languages.javascript.vocabulary import DEFAULT
from brownfield.languages.project import tracked
from brownfield.languages.reexports import Origins, Place, origins_of
from brownfield.repository.paths import parent

# Past this many, a barrel's stars are indexed. That ties its users to all that lies behind it, so fewer are not.
_MOST_STARS_WALKED = 48


class Names:
    def __init__(self, specifiers: Specifiers) -> None:
        self.project = specifiers.project
        self._specifiers = specifiers

    @tracked
    def origins(self, path: str, name: str) -> Origins:
        return origins_of(self, path, name, self._wildcards)

    def sources(self, path: str, reexport: Declaration, name: str) -> list[Place] | None:
        if reexport.name == WILDCARD and name == DEFAULT:
            return []
        found = self._module(path, reexport.origin)
        if found is None:
            return None
        original = name if reexport.name == WILDCARD else reexport.original
        if not found.target.endswith(SOURCE_ENDINGS) or "?" in reexport.origin:
            return None if reexport.name == WILDCARD else [(found.target, "")]
        return [(each, original) for each in (found.target, found.implementation) if each]

    def reexported_by(self, entry: str) -> list[str]:
        """Every file with a name that `entry` passes on, the barrels between included."""
        pending, seen = [(entry, WILDCARD)], {(entry, WILDCARD)}
        files = set()
        while pending:
            path, name = pending.pop()
            if name == WILDCARD:
                declarations = [each for each in self.project.declarations(path) if each.public]
            else:
                declarations = list(self.project.declared(path, name))
            if declarations:
                files.add(path)
            for each in declarations or self.project.declared(path, WILDCARD):
                sources = self.sources(path, each, name) if each.origin else None
                fresh = {(source, original or WILDCARD) for source, original in sources or ()} - seen
                seen |= fresh
                pending += fresh
        return sorted(files - {entry})

    def _wildcards(self, path: str, name: str) -> Sequence[Declaration]:
        stars = self.project.declared(path, WILDCARD)
        if len(stars) <= _MOST_STARS_WALKED:
            return stars
        by_name = self._stars_by_name(path)
        return by_name.get(name, []) + by_name.get(WILDCARD, [])

    @tracked
    def _stars_by_name(self, path: str) -> dict[str, list[Declaration]]:
        """Those that may carry any name are under the wildcard."""
        by_name: dict[str, list[Declaration]] = {}
        for star in self.project.declared(path, WILDCARD):
            sources = self.sources(path, star, WILDCARD) if star.origin else None
            names = {each.name for source, _ in sources or () for each in self.project.declarations(source)}
            for name in [WILDCARD] if sources is None or WILDCARD in names else names:
                by_name.setdefault(name, []).append(star)
        return by_name

    @tracked
    def _module(self, path: str, specifier: str) -> Found | None:
        found = self._specifiers.resolve(self._specifiers.setting_of(path), parent(path), specifier, False)
        return found if isinstance(found, Found) else None
