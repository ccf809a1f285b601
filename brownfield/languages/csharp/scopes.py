"""C#'s rules for what a name means: enclosing types and their supertypes, then each namespace with its usings."""

from typing import NamedTuple

from brownfield.languages.csharp.details import (
    BASE,
    GLOBAL_USINGS,
    MEMBER_KINDS,
    SYNTAX,
    TYPE_KINDS,
    USING,
    ArgumentCount,
    BaseType,
    TypeModifiers,
    UsingDirective,
    type_index,
    with_arity,
)
from brownfield.languages.csharp.projects import MSBuildProjects
from brownfield.languages.csharp.razor_files import RazorFiles, is_razor
from brownfield.languages.facts import Reference
from brownfield.languages.names.lookup import MOST_SUPERTYPES, NameIndex, ResolvedName, enclosing
from brownfield.languages.project import Located, Project, grouped, tracked
from brownfield.patterns import regex

_INTERFACE = regex(r"(?:.*\.)?I[A-Z]")
_MOST_COMPONENT_PARAMETERS = 2

_Declarations = tuple[Located, ...]


class ScopeLevel(NamedTuple):
    """A type or namespace around some code, with the using directives that stand directly in it."""

    scope: str
    aliases: dict[str, str]
    opened: frozenset[str]  # namespaces, and the types of `using static`
    static: tuple[str, ...]


class TypeHierarchy(NamedTuple):
    """A type with its supertypes."""

    types: tuple[str, ...]  # a type and its supertypes, nearest first
    is_complete: bool  # False if it inherits from a class that is not in the repository


class NameMeaning(NamedTuple):
    """What a reference stands for: members that need no receiver, a type, or both."""

    name: str  # as it is written, with its arity
    members: _Declarations
    type: ResolvedName | None = None
    is_missing: bool = False  # it can only be a type, and the repository has none


class CSharpScopes:
    """Resolves C# names, for any file of the project."""

    def __init__(self, project: Project, projects: MSBuildProjects) -> None:
        self.project = project
        self.lookup = NameIndex(project, SYNTAX, projects)
        self.razor = RazorFiles(project, projects)
        self._projects = projects

    def resolve(self, path: str, reference: Reference) -> NameMeaning:
        """What a name stands for, where it is written in this file and scope."""
        module, form = self._projects.module_of(path), reference.form
        name = with_arity(reference.name, reference.detail.count if isinstance(reference.detail, ArgumentCount) else 0)
        scope, head = "" if form == "global" else reference.scope, reference.name.partition(".")[0]
        if in_markup := is_razor(path):
            scope = self.razor.class_of(path)
        if form == "component":
            found = self._component(module, path, scope, name)
            return NameMeaning(name, (), found, is_missing=found is None)
        members = self._members_named(module, path, scope, head) if form in ("value", "call") else ()
        if form == "call" or (members and head == reference.name):
            return NameMeaning(name, members)
        stem, mark, arity = name.partition("`")
        found = self.type_named(path, scope, f"{stem}Attribute{mark}{arity}") if form == "attribute" else None
        found = found or self.type_named(path, scope, name)
        # A property may share its type's name, and `Color.Red` then still means the type.
        if members or (form == "value" and (in_markup or not self._inherits_only_known(module, scope))):
            return NameMeaning(name, members, found if found and self._has_member(module, found) else None)
        return NameMeaning(name, (), found, is_missing=found is None and head[:1].isupper())

    def type_named(self, path: str, scope: str, name: str, *, inherited: bool = True) -> ResolvedName | None:
        """The outermost type in a qualified name, as written in `scope`. The rest may be nested types and members."""
        parts = name.split(".")
        levels, first = self.levels(path, scope), 0
        for at, level in enumerate(levels):
            if parts[0] in level.aliases:
                parts, first = [*level.aliases[parts[0]].split("."), *parts[1:]], at
                break
        for taken, part in enumerate(parts):
            containers = self.containers(part.partition("`")[0])
            if not containers:
                continue
            if qualifier := ".".join(parts[:taken]):
                candidates = [SYNTAX.qualify(level.scope, qualifier) for level in levels[first:]]
            else:
                candidates = self._search_order(path, scope, first, inherited)
            for holder in filter(containers.__contains__, candidates):
                if found := self.type_in(path, holder, part, tuple(parts[taken + 1 :])):
                    return found
        return None

    def type_in(self, path: str, holder: str, name: str, rest: tuple[str, ...] = ()) -> ResolvedName | None:
        """The type of this name directly in the namespace or type `holder`, if the file `path` may use it."""
        shared, file_local = self._accessible(self._projects.module_of(path), holder, name)
        declarations = file_local.get(path, shared)
        return (
            ResolvedName(SYNTAX.qualify(holder, name.partition("`")[0]), declarations, rest) if declarations else None
        )

    def nested(self, module: str, path: str, found: ResolvedName) -> ResolvedName | None:
        """The nested type, perhaps an inherited one, with which the rest of a qualified name goes on."""
        containers = self.containers(found.rest[0].partition("`")[0]) if found.rest else ()
        for holder in self.ancestry(module, found.use).types if containers else ():
            if holder in containers and (inner := self.type_in(path, holder, found.rest[0], found.rest[1:])):
                return inner
        return None

    def _component(self, module: str, path: str, scope: str, tag: str) -> ResolvedName | None:
        """The component that a tag names: a `.razor` file, or a class that inherits from a library's."""
        for arity in range(_MOST_COMPONENT_PARAMETERS + 1):
            found = self.type_named(path, scope, with_arity(tag, arity))
            if found and (is_razor(found.declarations[-1][0]) or not self.ancestry(module, found.use).is_complete):
                return found
        return None

    def _components(self, name: str) -> dict[str, list[Located]]:
        return self.razor.components(name) if self.project.has_extension("razor") else {}

    @tracked
    def _member_scopes(self, module: str, path: str, scope: str) -> list[str]:
        """The types whose members a simple name may mean."""
        own = list(filter(self.is_type, enclosing(scope)))
        inherited = [each for name in own for each in self.ancestry(module, name).types[1:]]
        static = [name for level in self.levels(path, scope) for name in level.static]
        return [*own, *inherited, *static]

    def _members_named(self, module: str, path: str, scope: str, name: str) -> tuple[Located, ...]:
        for holder in self._member_scopes(module, path, scope):
            if members := self.lookup.visible(module, holder, name, MEMBER_KINDS):
                return members
        return ()

    @tracked
    def _inherits_only_known(self, module: str, scope: str) -> bool:
        own = filter(self.is_type, enclosing(scope))
        return all(self.ancestry(module, name).is_complete for name in own)

    def _has_member(self, module: str, found: ResolvedName) -> bool:
        """Whether the type has the member that follows its name.

        In a controller, `User.Identity` means the inherited property and not a class `User` that lacks it.
        """
        if not found.rest:
            return True
        ancestors = self.ancestry(module, found.use).types
        name = found.rest[0].partition("`")[0]
        return any(self.lookup.anywhere(each, name) or each in self.containers(name) for each in ancestors)

    @tracked
    def _accessible(self, module: str, holder: str, name: str) -> tuple[_Declarations, dict[str, _Declarations]]:
        """The declarations of a type that a whole project can use, and those that only their own file can."""
        shared, file_local = [], {}
        for located in self.lookup.visible(module, holder, name, TYPE_KINDS):
            path, declaration = located
            if declaration.detail_as(TypeModifiers).is_file_local:
                file_local[path] = (located,)
            elif declaration.public or self._projects.sees_internals(module, self._projects.module_of(path)):
                shared.append(located)
        for located in self._components(name.partition("`")[0]).get(holder, ()):
            if self._projects.distance(module, self._projects.module_of(located[0])) is not None:
                shared.append(located)
        return tuple(shared), dict(file_local)

    @tracked
    def containers(self, name: str) -> frozenset[str]:
        """The namespaces and types that declare a type of this name, anywhere in the repository."""
        return frozenset([*self.project.members(type_index(name)), *self._components(name)])

    @tracked
    def levels(self, path: str, scope: str) -> list[ScopeLevel]:
        """The types and namespaces around `scope`, innermost first, each with its using directives."""
        files = [path]
        if is_razor(path):
            files, scope = [path, *self.razor.imports(path)], self.razor.class_of(path)
        own = [using.detail_as(UsingDirective) for file in files for using in self.project.declared(file, USING)]
        by_scope = grouped(own, lambda using: using.namespace)
        by_scope[""] = [*self._global_usings(self._projects.module_of(path)), *by_scope.get("", ())]
        return [self._level(each, tuple(by_scope.get(each, ()))) for each in enclosing(scope)]

    @tracked
    def ancestry(self, module: str, type_name: str) -> TypeHierarchy:
        """A type with the supertypes that the repository declares."""
        types, is_complete = [type_name], True
        for current in types:
            for path, base in self.lookup.visible(module, current, BASE):
                written = base.detail_as(BaseType).name
                found = self.type_named(path, current.rpartition(".")[0], written, inherited=False)
                name = ".".join([found.use, *found.rest]).partition("`")[0] if found else None
                is_complete = is_complete and bool(name or _INTERFACE.match(written))
                if name and name not in types and len(types) < MOST_SUPERTYPES:
                    types.append(name)
        return TypeHierarchy(tuple(types), is_complete)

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
        """Whether a scope is a type, rather than a namespace."""
        holder, _, name = scope.rpartition(".")
        return holder in self.containers(name)

    @tracked
    def _level(self, scope: str, usings: tuple[UsingDirective, ...]) -> ScopeLevel:
        """Resolves the directives that stand in `scope`, where each may name a namespace relative to that one."""
        aliases, opened, static = {}, [], []
        for using in usings:
            if using.form == "alias":
                aliases[using.alias] = using.target
                continue
            names = [SYNTAX.qualify(outer, using.target.partition("`")[0]) for outer in enclosing(scope)]
            name = next(filter(self.lookup.has_scope, names[:-1]), names[-1])
            opened.append(name)
            static += [name] if using.form == "static" else []
        return ScopeLevel(scope, aliases, frozenset(opened), tuple(static))

    @tracked
    def _global_usings(self, module: str) -> list[UsingDirective]:
        by_module = self._written_global_usings()
        settings = self._projects.settings(module)
        written = [*(by_module.get("", []) if "" in settings.linked else []), *by_module.get(module, [])]
        return [*settings.usings, *(using.detail_as(UsingDirective) for _, using in written)]

    @tracked
    def _written_global_usings(self) -> dict[str, list[Located]]:
        usings = self.project.declaring(GLOBAL_USINGS, USING)
        return grouped(usings, lambda located: self._projects.module_of(located[0]))
