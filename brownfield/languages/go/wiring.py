"""How wiring finds Go code by name, and the types that satisfy an interface without saying so."""

from typing import cast

from brownfield.languages.go.details import is_exported
from brownfield.languages.go.headings import DeclaredMethods, RequiredMethods, method_name
from brownfield.languages.go.packages import BuildContext, GoPackage
from brownfield.languages.go.resolver import Resolver
from brownfield.languages.go.scopes import GoScope
from brownfield.languages.project import tracked
from brownfield.languages.reexports import Place
from brownfield.languages.wiring import framework
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.repository.paths import join, parent

_Type = tuple[str, str]  # its package's folder, and its name
# So many types have these that satisfying an interface of nothing else shows no intent.
_EVERYDAY_METHODS = frozenset({"Close", "Error", "String", "Read", "Write", "Len", "Name", "ServeHTTP", "Unwrap"})


class LanguageWiring(framework.LanguageWiring):
    """Finds names through a file's package and imports, and interfaces' types by their methods."""

    # A struct that embeds an interface only passes calls on to another value.
    SUBTYPES_IMPLEMENT = False

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        names = self.scope_of(path)
        head, _, rest = name.partition(".")
        package, name = (names.named[head][1], rest.partition(".")[0]) if head in names.named else (names.package, head)
        return [(file, each.name) for file, each in names.find(package, name)] if package else []

    @tracked
    def scope_of(self, path: str) -> GoScope:
        """What the names in a file stand for."""
        return GoScope(cast(Resolver, self.matcher.resolver("go")).packages, path, self.project.context(path))

    def implicit_subtypes(self, path: str, heading: TypeHeading) -> list[tuple[str, TypeHeading]]:
        interfaces = [(path, heading), *self.matcher.hierarchy.supertypes(path, heading)]
        required = [
            signature
            for file, each in interfaces
            for methods in self.project.offers_in(file, RequiredMethods)
            if methods.interface == each.name
            for signature in methods.signatures
        ]
        if not heading.is_interface or _EVERYDAY_METHODS.issuperset(map(method_name, required)):
            return []
        holders = [self._types_with(signature) for signature in required]
        types = {each for each in sorted(holders, key=len)[0] if all(each in held for held in holders)}
        if not all(map(is_exported, required)):
            types = {each for each in types if each[0] == parent(path)}
        files = {(file, each[1]) for held in holders for each in types for file in held[each]}
        return [(file, TypeHeading(name)) for file, name in sorted(files)]

    @tracked
    def _types_with(self, signature: str) -> dict[_Type, list[str]]:
        """The types that have a method, each with the files that declare it."""
        types: dict[_Type, list[str]] = {}
        for path, methods in self.project.offering(DeclaredMethods, method_name(signature)):
            if signature in methods.signatures:
                types.setdefault((parent(path), methods.type), []).append(path)
        return types

    def started(self, folder: str, name: str) -> list[str]:
        """`go run ./cmd/shop` starts the `main` of that folder."""
        package = GoPackage(join(folder, name), "main")
        packages = cast(Resolver, self.matcher.resolver("go")).packages
        return [path for path, _ in packages.declaring(package, "main", BuildContext("", sees_tests=False))]
