"""How wiring finds a Rust trait by a path that a file writes."""

from typing import cast

from brownfield.languages.reexports import Place
from brownfield.languages.rust.resolver import Resolver
from brownfield.languages.rust.tree import Module
from brownfield.languages.wiring import framework


class LanguageWiring(framework.LanguageWiring):
    """Resolves a path in a file's module. A module that only tests compile implements nothing for the program."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        resolver = cast(Resolver, self.matcher.resolver("rust"))
        targets = resolver.paths.path(Module(path, scope), name, "prefix").targets
        if not targets or resolver.tree.is_test_only(path):
            return []
        return [(each.path, each.name.rpartition("::")[2]) for each in targets if each.name and not each.members]
