"""How wiring finds Ruby code by a constant's name."""

from typing import cast

from brownfield.languages.reexports import Place
from brownfield.languages.ruby.details import SYNTAX, nesting
from brownfield.languages.ruby.resolver import Resolver
from brownfield.languages.wiring import framework


class LanguageWiring(framework.LanguageWiring):
    """Looks a constant up as Ruby does. The class that is open in `scope` is never meant, as it is not its own base."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        resolver = cast(Resolver, self.matcher.resolver("ruby"))
        module, opened = resolver.layout.viewpoint(path), nesting(scope)
        found = resolver.constants.find(module, frozenset(), opened, SYNTAX.normalise(name), next(iter(opened), ""))
        home = resolver.constants.home(module, found.name) if found and found.whole else None
        return [(home, found.name.rpartition("::")[2])] if found and home else []
