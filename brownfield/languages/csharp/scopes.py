"""C#'s rules for what a name means: enclosing types and their supertypes, then each namespace with its usings."""

import re
from typing import NamedTuple

from brownfield.languages.csharp.projects import Projects
from brownfield.languages.csharp.syntax import BASE, GLOBAL_USINGS, SYNTAX, TYPE_KINDS, USING, type_index
from brownfield.languages.facts import Declaration
from brownfield.languages.names.lookup import NameIndex, ResolvedName, enclosing
from brownfield.languages.project import Located, Project, tracked

_INTERFACE = re.compile(r"(?:.*\.)?I[A-Z]")
# Supertypes are followed this far, which is further than real programs go.
_MOST_ANCESTORS = 200

_Declarations = tuple[Located, ...]


class Level(NamedTuple):
    """A type or namespace around some code, with the using directives that stand directly in it."""

    scope: str
    aliases: dict[str, str]
    opened: frozenset[str]  # namespaces, and the types of `using static`
    static: tuple[str, ...]


class Ancestry(NamedTuple):
    types: tuple[str, ...]  # a type and its supertypes, nearest first
    is_complete: bool  # False if it inherits from a class that is not in the repository


class Scopes:
    def __init__(self, project: Project, projects: Projects) -> None:
        self.project = project
        self.lookup = NameIndex(project, SYNTAX, projects)
        self._projects = projects

    def type_named(self, path: str, scope: str, name: str, *, inherited: bool = True) -> ResolvedName | None:
        """The outermost type in a qualified name. The rest may be nested types and members."""
        parts = name.split(".")
        levels, first = self.levels(path, scope), 0
        for at, level in enumerate(levels):
            if parts[0] in level.aliases:
                parts, first = [*level.aliases[parts[0]].split("."), *parts[1:]], at
                break
        for taken, part in enumerate(parts):
            holders = self.holders(part.partition("`")[0])
            if not holders:
                continue
            if qualifier := ".".join(parts[:taken]):
                candidates = [SYNTAX.qualify(level.scope, qualifier) for level in levels[first:]]
            else:
                candidates = self._search_order(path, scope, first, inherited)
            for holder in filter(holders.__contains__, candidates):
                if found := self.type_in(path, holder, part, tuple(parts[taken + 1 :])):
                    return found
        return None

    def type_in(self, path: str, holder: str, name: str, rest: tuple[str, ...] = ()) -> ResolvedName | None:
        shared, file_local = self._accessible(self._projects.module_of(path), holder, name)
        declarations = file_local.get(path, shared)
        return (
            ResolvedName(SYNTAX.qualify(holder, name.partition("`")[0]), declarations, rest) if declarations else None
        )

    @tracked
    def _accessible(self, module: str, holder: str, name: str) -> tuple[_Declarations, dict[str, _Declarations]]:
        """The declarations of a type that a whole project can use, and those that only their own file can."""
        shared, file_local = [], {}
        for located in self.lookup.visible(module, holder, name, TYPE_KINDS):
            path, declaration = located
            if declaration.original == "file":
                file_local[path] = (located,)
            elif declaration.public or self._projects.sees_internals(module, self._projects.module_of(path)):
                shared.append(located)
        return tuple(shared), dict(file_local)

    @tracked
    def holders(self, name: str) -> frozenset[str]:
        """The namespaces and types that declare a type of this name, anywhere in the repository."""
        return frozenset(self.project.members(type_index(name)))

    @tracked
    def levels(self, path: str, scope: str) -> list[Level]:
        """Innermost first."""
        by_scope: dict[str, list[Declaration]] = {"": [*self._global_usings(self._projects.module_of(path))]}
        for using in self.project.declared(path, USING):
            by_scope.setdefault(using.original.partition(" ")[2], []).append(using)
        return [self._level(each, tuple(by_scope.get(each, ()))) for each in enclosing(scope)]

    @tracked
    def ancestry(self, module: str, type_name: str) -> Ancestry:
        types, is_complete = [type_name], True
        for current in types:
            for path, base in self.lookup.visible(module, current, BASE):
                found = self.type_named(path, current.rpartition(".")[0], base.origin, inherited=False)
                name = ".".join([found.use, *found.rest]).partition("`")[0] if found else None
                is_complete = is_complete and bool(name or _INTERFACE.match(base.origin))
                if name and name not in types and len(types) < _MOST_ANCESTORS:
                    types.append(name)
        return Ancestry(tuple(types), is_complete)

    @tracked
    def _search_order(self, path: str, scope: str, first_level: int, inherited: bool) -> list[str]:
        """The types and namespaces in which a simple name is looked for."""
        module = self._projects.module_of(path)
        order: list[str] = []
        for level in self.levels(path, scope)[first_level:]:
            has_ancestry = inherited and self.is_type(level.scope)
            order += self.ancestry(module, level.scope).types if has_ancestry else (level.scope,)
            order += sorted(level.opened)
        return order

    def is_type(self, scope: str) -> bool:
        holder, _, name = scope.rpartition(".")
        return holder in self.holders(name)

    @tracked
    def _level(self, scope: str, usings: tuple[Declaration, ...]) -> Level:
        """A directive inside a namespace may name another relative to that one."""
        aliases, opened, static = {}, [], []
        for using in usings:
            if using.kind == "alias":
                aliases[using.original.partition(" ")[0]] = using.origin
                continue
            names = [SYNTAX.qualify(outer, using.origin.partition("`")[0]) for outer in enclosing(scope)]
            name = next(filter(self.lookup.has_scope, names[:-1]), names[-1])
            opened.append(name)
            static += [name] if using.kind == "static" else []
        return Level(scope, aliases, frozenset(opened), tuple(static))

    @tracked
    def _global_usings(self, module: str) -> list[Declaration]:
        by_module = self._written_global_usings()
        settings = self._projects.settings(module)
        linked = by_module.get("", []) if "" in settings.linked else []
        return [*settings.usings, *linked, *by_module.get(module, [])]

    @tracked
    def _written_global_usings(self) -> dict[str, list[Declaration]]:
        by_module: dict[str, list[Declaration]] = {}
        for path, using in self.project.declaring(GLOBAL_USINGS, USING):
            by_module.setdefault(self._projects.module_of(path), []).append(using)
        return by_module
