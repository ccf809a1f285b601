"""How wiring finds a C# type by a name that a file writes."""

from typing import cast

from brownfield.languages.csharp.details import with_arity
from brownfield.languages.csharp.resolver import Resolver
from brownfield.languages.reexports import Place
from brownfield.languages.wiring import framework


class LanguageWiring(framework.LanguageWiring):
    """Follows a name through a file's namespaces and usings. A generic type is written as for `typeof`: `Map<,>`."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        stem, is_generic, commas = name.partition("<")
        resolver = cast(Resolver, self.matcher.resolver("csharp"))
        return resolver.locate(path, scope, with_arity(stem, commas.count(",") + 1 if is_generic else 0))

    def reached(self, caller: str, files: tuple[str, ...]) -> tuple[str, ...]:
        """A project with an implementation of its own does not reach those of projects that are unrelated to it."""
        projects = cast(Resolver, self.matcher.resolver("csharp")).projects
        own, modules = projects.module_of(caller), {file: projects.module_of(file) for file in files}
        if own not in modules.values():
            return files
        return tuple(
            file
            for file, other in modules.items()
            if projects.distance(own, other) is not None or projects.distance(other, own) is not None
        )
