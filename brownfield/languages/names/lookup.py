"""Finds the files that declare a name, as one module of the build sees them."""

from collections.abc import Callable, Iterable, Iterator
from sys import maxsize
from typing import Any, Protocol

import msgspec

from brownfield.languages.names.syntax import Syntax
from brownfield.languages.project import Located, Project, grouped, tracked

# A unit of the build, as any hashable value that the language chooses: a source set, a target, a package's folder.
Module = Any
# The kinds of declaration that a name may mean; None for any.
Kinds = frozenset[str] | None
# Supertypes are followed this far, which is further than real programs go.
MOST_SUPERTYPES = 200


class Visibility(Protocol):
    """A language's rule for which files can see which."""

    def module_of(self, path: str) -> Module:
        """The module that a file is compiled into."""

    def distance(self, module: Module, other: Module) -> int | None:
        """How far `other` is from `module`, the nearest being chosen; None if it cannot be seen from there."""


class ResolvedName(msgspec.Struct, frozen=True):
    """What a name stands for: its qualified name, and its declarations with their files."""

    use: str  # the qualified name
    declarations: tuple[Located, ...]  # several for overloads, partial types and variants
    rest: tuple[str, ...] = ()  # the parts of the name after the declared one, such as a member


class NameIndex:
    """Looks up one language's declarations by scope and name, preferring the nearest module that declares them.

    Scopes are given without the syntax's prefix.
    """

    def __init__(self, project: Project, syntax: Syntax, modules: Visibility) -> None:
        self.project = project
        self.syntax = syntax
        self._modules = modules

    def first(self, module: Module, scopes: Iterable[str], name: str, kinds: Kinds = None) -> ResolvedName | None:
        """`name` in the first of `scopes` that declares it as one of `kinds`."""
        for scope in scopes:
            if declarations := self.visible(module, scope, name, kinds):
                return ResolvedName(self.syntax.qualify(scope, name), declarations)
        return None

    def descend(self, module: Module, found: ResolvedName, kinds: Kinds = None) -> Iterator[ResolvedName]:
        """Follows `Outer.Inner.member` inwards: yields `found`, then each nested declaration that its rest names."""
        yield found
        while found.rest and (inner := self.first(module, (found.use,), found.rest[0], kinds)):
            found = ResolvedName(inner.use, inner.declarations, found.rest[1:])
            yield found

    def visible(self, module: Module, scope: str, name: str, kinds: Kinds = None) -> tuple[Located, ...]:
        """The declarations of `name` that `module` sees: its own, or else those of the nearest modules."""
        return self._nearest(module, scope, name, kinds) if self.anywhere(scope, name) else ()

    def within(self, module: Module, scope: str, name: str) -> list[Located]:
        """The declarations of `name` in `module` alone."""
        return self._by_module(scope, name, None).get(module, [])

    def anywhere(self, scope: str, name: str) -> list[Located]:
        """The declarations of `name` in every module, visible or not."""
        return self.project.declaring(self.syntax.prefix + scope, name)

    def has_scope(self, scope: str) -> bool:
        """Whether any file declares something in this package, namespace or type."""
        return self.project.has_scope(self.syntax.prefix + scope)

    @tracked
    def _nearest(self, module: Module, scope: str, name: str, kinds: Kinds) -> tuple[Located, ...]:
        return self.nearest(module, self._by_module(scope, name, kinds))

    def nearest(self, module: Module, by_module: dict[Module, list[Located]]) -> tuple[Located, ...]:
        """Of some declarations grouped by module, those that `module` sees."""
        if module in by_module:
            return tuple(by_module[module])
        distances = {other: self._modules.distance(module, other) for other in by_module}
        least = min((distance for distance in distances.values() if distance is not None), default=-1)
        return tuple(located for other, held in by_module.items() if distances[other] == least for located in held)

    @tracked
    def _by_module(self, scope: str, name: str, kinds: Kinds) -> dict[Module, list[Located]]:
        wanted = (located for located in self.anywhere(scope, name) if kinds is None or located[1].kind in kinds)
        return grouped(wanted, lambda located: self._modules.module_of(located[0]))


def enclosing(scope: str, separator: str = ".") -> list[str]:
    """A scope and those around it, innermost first: `a.b` gives `a.b`, `a` and the global scope."""
    scopes = [scope]
    while scope:
        scope = scope.rpartition(separator)[0]
        scopes.append(scope)
    return scopes


def breadth_first(start: str, neighbours: Callable[[str], Iterable[str]], most: int = maxsize) -> dict[str, int]:
    """`start` and up to `most` nodes that it leads to, nearest first, each with the number of steps to it."""
    steps, queue = {start: 0}, [start]
    for node in queue:
        for neighbour in neighbours(node):
            if neighbour not in steps and len(steps) <= most:
                steps[neighbour] = steps[node] + 1
                queue.append(neighbour)
    return steps
