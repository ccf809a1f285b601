"""Finds which files declare a name, through scopes that the language supplies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

import msgspec

from brownfield.languages.facts import EdgeKind
from brownfield.languages.links import Links
from brownfield.languages.names.syntax import Syntax
from brownfield.languages.project import Located, Project, tracked

Kinds = frozenset[str] | None


class Modules(Protocol):
    """Which files can see which. A module is any string: a build module, a target, a package's folder."""

    def module_of(self, path: str) -> str: ...

    def distance(self, module: str, other: str) -> int | None:
        """How far `other` is from `module`, the nearest being chosen; None if it cannot be seen from there."""


class Found(msgspec.Struct, frozen=True):
    use: str  # the qualified name
    declarations: tuple[Located, ...]  # several for overloads, partial types and variants
    rest: tuple[str, ...] = ()  # the parts of the name after the declared one, such as a member


class Lookup:
    """Scopes are given without the syntax's prefix. With no `modules`, every file sees every other."""

    def __init__(self, project: Project, syntax: Syntax, modules: Modules | None = None) -> None:
        self.project = project
        self.syntax = syntax
        self._modules = modules

    def first(self, module: str, scopes: Iterable[str], name: str, kinds: Kinds = None) -> Found | None:
        """`name` in the first of `scopes` that declares it as one of `kinds`."""
        for scope in scopes:
            if declarations := self.visible(module, scope, name, kinds):
                return Found(self.syntax.qualify(scope, name), declarations)
        return None

    def qualified(self, module: str, scopes: Iterable[str], name: str, kinds: Kinds = None) -> Found | None:
        """The shortest start of a qualified name that is declared, in the first of `scopes` that has one.

        `a.b.Outer.Inner` finds `Outer` in `<scope>.a.b`, and leaves `Inner` as the rest.
        """
        parts = name.split(self.syntax.separator)
        for scope in scopes:
            for taken, part in enumerate(parts, 1):
                declarations = self.visible(module, scope, part, kinds)
                scope = self.syntax.qualify(scope, part)
                if declarations:
                    return Found(scope, declarations, tuple(parts[taken:]))
        return None

    def descend(self, module: str, found: Found, kinds: Kinds = None) -> Iterator[Found]:
        """`found`, then each nested declaration that its rest names."""
        yield found
        while found.rest and (inner := self.first(module, (found.use,), found.rest[0], kinds)):
            found = Found(inner.use, inner.declarations, found.rest[1:])
            yield found

    def visible(self, module: str, scope: str, name: str, kinds: Kinds = None) -> tuple[Located, ...]:
        """The declarations in `module` itself, or else in the nearest modules that it can see."""
        return self._nearest(module, scope, name, kinds) if self.anywhere(scope, name) else ()

    def within(self, module: str, scope: str, name: str) -> list[Located]:
        """The declarations in `module` alone."""
        return self._by_module(scope, name, None).get(module, [])

    def anywhere(self, scope: str, name: str) -> list[Located]:
        return self.project.declaring(self.syntax.prefix + scope, name)

    def has_scope(self, scope: str) -> bool:
        return self.project.has_scope(self.syntax.prefix + scope)

    @tracked
    def _nearest(self, module: str, scope: str, name: str, kinds: Kinds) -> tuple[Located, ...]:
        by_module = self._by_module(scope, name, kinds)
        if self._modules is None or module in by_module:
            return tuple(by_module.get(module if self._modules else "", ()))
        distances = {other: self._modules.distance(module, other) for other in by_module}
        least = min((distance for distance in distances.values() if distance is not None), default=-1)
        return tuple(located for other, held in by_module.items() if distances[other] == least for located in held)

    @tracked
    def _by_module(self, scope: str, name: str, kinds: Kinds) -> dict[str, list[Located]]:
        by_module = defaultdict(list)
        for located in self.anywhere(scope, name):
            if kinds is None or located[1].kind in kinds:
                by_module[self._modules.module_of(located[0]) if self._modules else ""].append(located)
        return dict(by_module)


def record(links: Links, found: Found | None, kind: EdgeKind, line: int, *, certain: Iterable[str] = ()) -> None:
    """Adds the edges to what was found. If nothing was, each use in `certain` is noted as absent."""
    if found is None:
        for use in certain:
            links.absent(use, line)
        return
    for path, _ in found.declarations:
        links.add(path, kind, line, found.use)


def enclosing(scope: str, separator: str = ".") -> list[str]:
    """`a.b` gives `a.b`, `a` and the global scope."""
    scopes = [scope]
    while scope:
        scope = scope.rpartition(separator)[0]
        scopes.append(scope)
    return scopes
