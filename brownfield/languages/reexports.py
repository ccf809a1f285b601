"""Follows a name through barrels and `__init__.py` files to where it is defined."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from brownfield.languages.facts import WILDCARD, Declaration
from brownfield.languages.project import Project, tracked

# A file and a name in it. The name is empty where the module itself is meant, as after `export * as tools`.
Place = tuple[str, str]
# A file with more wildcard re-exports than this gets an index of the names behind them.
_MOST_WILDCARDS_SEARCHED = 4
# A search that has passed through this many files in a row asks for shortcuts.
_DEPTH_FOR_SHORTCUTS = 16


class Origins(NamedTuple):
    """Where a name is defined: in several places if it is bound conditionally, or is both a type and a value."""

    places: tuple[Place, ...]
    complete: bool  # False if the search met something unreadable, such as a library, which may supply the name

    @property
    def absent(self) -> bool:
        """Whether it is certain that nothing defines the name."""
        return self.complete and not self.places


class _Barrel(msgspec.Struct, frozen=True):
    """A file's wildcards, by what is behind them."""

    files: frozenset[str]  # those that list all their names
    leading_to: dict[str, list[Declaration]]  # the wildcards for each of those
    open: list[Declaration]  # the others, which may carry any name


class Reexports(ABC):
    """The search through re-exports. A language's subclass says where each one leads."""

    project: Project

    @abstractmethod
    def sources(self, path: str, reexport: Declaration, name: str) -> list[Place] | None:
        """Where `reexport`, a declaration of `path` with an origin, takes `name` from.

        Empty if a wildcard does not carry that name, and None if the origin cannot be read.
        """

    @abstractmethod
    def files_behind(self, path: str, wildcard: Declaration) -> list[str] | None:
        """The files whose declarations list all that a wildcard of `path` carries, or None if it may carry more."""

    def shortcut(self, path: str, name: str) -> list[str] | None:
        """Files further on at which the search for a name that `path` lacks may resume, with the same result."""
        return None

    def follow(self, path: str, name: str) -> Origins:
        """Where the `name` that `path` offers is defined. Call this from a tracked method, to share the result."""
        places: list[Place] = []
        complete = True
        pending, seen = [(path, name, 0)], {(path, name)}
        while pending:
            path, name, depth = pending.pop()
            named = self.project.declared(path, name) if name else ()
            if not name or any(not declaration.origin for declaration in named):
                places.append((path, name))
            steps: list[list[Place] | None]
            if named or not name:
                steps = [self.sources(path, each, name) for each in named if each.origin]
            elif depth > _DEPTH_FOR_SHORTCUTS and (further := self.shortcut(path, name)) is not None:
                steps = [[(file, name) for file in further]]
            else:
                # A wildcard with no origin, such as a module's `__getattr__`, may supply any name.
                steps = [self.sources(path, each, name) if each.origin else None for each in self.wildcards(path, name)]
            for sources in steps:
                complete = complete and sources is not None
                pending += [(*source, depth + 1) for source in sources or () if source not in seen]
                seen.update(sources or ())
        return Origins(tuple(sorted(places)), complete)

    def wildcards(self, path: str, name: str) -> Sequence[Declaration]:
        """The wildcards of `path` that may carry `name`."""
        wildcards = self.project.declared(path, WILDCARD)
        if len(wildcards) <= _MOST_WILDCARDS_SEARCHED:
            return wildcards
        barrel = self._barrel(path)
        carrying = (each for file in self.project.declarers(barrel.files, name) for each in barrel.leading_to[file])
        return [*dict.fromkeys(carrying), *barrel.open]

    @tracked
    def _barrel(self, path: str) -> _Barrel:
        leading_to: dict[str, list[Declaration]] = {}
        open_wildcards = []
        for wildcard in self.project.declared(path, WILDCARD):
            files = self.files_behind(path, wildcard) if wildcard.origin else None
            if files is None or any(self.project.declared(file, WILDCARD) for file in files):
                open_wildcards.append(wildcard)
            else:
                for file in files:
                    leading_to.setdefault(file, []).append(wildcard)
        return _Barrel(frozenset(leading_to), leading_to, open_wildcards)
