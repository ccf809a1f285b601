"""Follows a name through barrels and `__init__.py` files to where it is defined."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.project import Project

# A file and a name in it. The name is empty where the module itself is meant, as after `export * as tools`.
Place = tuple[str, str]
# The wildcards of a file that may carry a name. Without it every one is tried, which is slow for a huge barrel.
Wildcards = Callable[[str, str], Iterable[Declaration]]


class Origins(NamedTuple):
    """Where a name is defined: in several places if it is bound conditionally, or is both a type and a value."""

    places: tuple[Place, ...]
    complete: bool  # False if the walk met something opaque, such as a library, which may supply the name

    @property
    def absent(self) -> bool:
        return self.complete and not self.places


class Modules(Protocol):
    """A language's rules for one step of the walk."""

    @property
    def project(self) -> Project: ...

    def sources(self, path: str, reexport: Declaration, name: str) -> list[Place] | None:
        """Where `reexport`, a declaration of `path` with an origin, takes `name` from.

        Empty if a wildcard does not carry that name, and None if the origin cannot be read.
        """


def origins_of(modules: Modules, path: str, name: str, wildcards: Wildcards | None = None) -> Origins:
    """A wildcard without an origin makes a file opaque. Call this from a tracked method, to share the result."""
    places: list[Place] = []
    complete = True
    pending, seen = [(path, name)], {(path, name)}
    while pending:
        path, name = place = pending.pop()
        if not name:
            places.append(place)
            continue
        named = modules.project.declared(path, name)
        if any(not declaration.origin for declaration in named):
            places.append(place)
        for declaration in named or (wildcards(path, name) if wildcards else modules.project.declared(path, WILDCARD)):
            if named and not declaration.origin:
                continue
            sources = modules.sources(path, declaration, name) if declaration.origin else None
            complete = complete and sources is not None
            pending.extend(source for source in sources or () if source not in seen)
            seen.update(sources or ())
    return Origins(tuple(sorted(places)), complete)
