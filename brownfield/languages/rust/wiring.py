"""How wiring finds a Rust trait by a path that a file writes."""

from collections import defaultdict
from typing import cast

from brownfield.languages.reexports import Place
from brownfield.languages.rust.resolver import Resolver
from brownfield.languages.rust.tree import Module
from brownfield.languages.wiring import framework
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

# `.save(` calls a method of some value, and `Cart::save` one of a type or a trait.
_METHOD_USE = regex(r"\.\s*+(\w++)(?:\(|::<)|\b(\w++)::(?=(\w++))")
_TYPE_PARAMETER = regex(r"\b([A-Z]\w*+)\s*+:(?!:)")


class LanguageWiring(framework.LanguageWiring):
    """Resolves a path in a file's module. A module that only tests compile implements nothing for the program."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        resolver = cast(Resolver, self.matcher.resolver("rust"))
        targets = resolver.paths.path(Module(path, scope), name, "prefix").targets
        if not targets or resolver.tree.is_test_only(path):
            return []
        return [(each.path, each.name.rpartition("::")[2]) for each in targets if each.name and not each.members]

    def reached(self, caller: str, files: tuple[str, ...]) -> tuple[str, ...]:
        """`Cart::save` runs the implementation for `Cart`. A call on a value or a type parameter may run any."""
        code = SourceText(self.project.text(caller) or "", "rust").code
        qualifiers: dict[str, set[str]] = defaultdict(set)
        for use in _METHOD_USE.finditer(code):
            qualifiers[use[1] or use[3]].add(use[2] or "")
        # For each trait, the types that implement it in each file.
        implementers: dict[TypeHeading, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for path in files:
            for block in self.project.offers_in(path, TypeHeading):
                for _, trait in () if block.is_interface else self.matcher.hierarchy.supertypes(path, block):
                    implementers[trait][path].add(block.name)
        parameters = {"", "Self", *_TYPE_PARAMETER.findall(code)}
        found: set[str] = set()
        # The trait in question is one that all of these files implement.
        for trait, types in (each for each in implementers.items() if len(each[1]) == len(files)):
            used = {name for method in trait.abstract_members for name in qualifiers[method]}
            found.update(path for path in files if used & {trait.name, *parameters, *types[path]})
        return tuple(path for path in files if path in found)
