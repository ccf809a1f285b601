"""How wiring finds a Swift type by a name that a file writes."""

from typing import cast

from brownfield.languages.facts import Reference
from brownfield.languages.reexports import Place
from brownfield.languages.swift.details import TYPE_KINDS
from brownfield.languages.swift.resolver import Resolver
from brownfield.languages.swift.scopes import SwiftScope
from brownfield.languages.wiring import framework


class LanguageWiring(framework.LanguageWiring):
    """Looks a name up in a file's module and in those that it imports."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        resolver = cast(Resolver, self.matcher.resolver("swift"))
        visible = SwiftScope(resolver.types, path, self.project.context(path))
        _, found, rest = visible.resolve(Reference(name, 0, "type", scope))
        for inner in rest:
            found = visible.declared(found[0][1].qualified_name, inner) if found else []
        return [(file, each.name) for file, each in found if each.kind in TYPE_KINDS - {"alias"}]
