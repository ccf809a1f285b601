"""How wiring finds a C++ class by its name, and the files that define its methods."""

from typing import cast

from brownfield.languages.c.details import INCLUDES, Included
from brownfield.languages.c.resolver import Resolver
from brownfield.languages.names.lookup import breadth_first
from brownfield.languages.project import tracked
from brownfield.languages.reexports import Place
from brownfield.languages.wiring import framework
from brownfield.languages.wiring.hierarchy import TypeHeading

_MOST_HEADERS = 300


class LanguageWiring(framework.LanguageWiring):
    """Looks for a class in the file, and then in the headers that it includes, the nearest first."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        """Namespaces are not told apart, so of several namesakes at one distance none is taken."""
        if name.removeprefix("::").startswith(("std::", "boost::")):
            return []
        bare = name.rpartition("::")[2]
        found: list[str] = []
        nearest = 0
        for file, distance in self._visible(path).items():
            if found and distance > nearest:
                break
            # In `class Cart : public legacy::Cart`, the base is not the class itself.
            is_itself = file == path and any(each.name == bare and name in each.bases for each in self._headings(path))
            if not is_itself and self._declares(file, bare):
                found, nearest = [*found, file], distance
        return [(found[0], bare)] if len(found) == 1 else []

    def files_of(self, path: str) -> list[str]:
        return [path, *self._resolver.implementations.of_header(path)]

    @property
    def _resolver(self) -> Resolver:
        return cast(Resolver, self.matcher.resolver("c"))

    def _headings(self, path: str) -> tuple[TypeHeading, ...]:
        return self.project.offers_in(path, TypeHeading)

    @tracked
    def _declares(self, path: str, name: str) -> bool:
        is_class = any(each.kind == "class" for each in self.project.declared(path, name))
        return is_class or any(each.name == name for each in self._headings(path))

    @tracked
    def _visible(self, path: str) -> dict[str, int]:
        return breadth_first(path, self._included, _MOST_HEADERS)

    @tracked
    def _included(self, path: str) -> list[str]:
        operands = (each.detail_as(Included).operand for each in self.project.declared(path, INCLUDES))
        return [header for operand in operands for header in self._resolver.headers.find(path, operand)]
