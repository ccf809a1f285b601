"""What one file sees: its own declarations, its module's, and the public ones of the modules that it imports."""

from collections.abc import Iterable
from typing import NamedTuple

from brownfield.languages.facts import Declaration, Facts, Reference
from brownfield.languages.names.lookup import MOST_SUPERTYPES, NameIndex, breadth_first, enclosing
from brownfield.languages.project import Located, Project, grouped, tracked
from brownfield.languages.swift.details import (
    SUPERTYPE,
    SYNTAX,
    TYPE_KINDS,
    CallLabels,
    Inherited,
    SwiftMember,
    supertype_index,
)
from brownfield.languages.swift.modules import SwiftModules, View


class TypeIndex:
    """The members and supertypes of the repository's types. Globals count as members of the type ""."""

    def __init__(self, project: Project, modules: SwiftModules) -> None:
        self.project, self.modules = project, modules
        self._lookup = NameIndex(project, SYNTAX, modules)

    @tracked
    def by_owner(self, name: str) -> dict[str, list[Located]]:
        """Every declaration of a name that is not private, by the type that has it."""
        return grouped(self._lookup.anywhere(name, name), lambda located: located[1].owner)

    @tracked
    def member(self, view: View, owner: str, name: str) -> tuple[Located, ...]:
        """The declarations of a type's member in the nearest modules that a file sees."""
        declared = self.by_owner(name).get(owner, ())
        return self._lookup.nearest(view, grouped(declared, lambda located: self.modules.module_of(located[0])))

    @tracked
    def with_ancestors(self, view: View, type_name: str) -> tuple[str, ...]:
        """A type, its superclasses and its protocols, nearest first."""

        def supertypes(of: str) -> list[str]:
            found = self._lookup.visible(view, supertype_index(of), SUPERTYPE)
            return [each.detail_as(Inherited).name for _, each in found]

        return tuple(breadth_first(type_name, supertypes, MOST_SUPERTYPES))

    @tracked
    def around(self, view: View, scope: str) -> tuple[str, ...]:
        """The types whose members code in `scope` can name without a receiver."""
        return tuple(dict.fromkeys(each for name in enclosing(scope)[:-1] for each in self.with_ancestors(view, name)))

    @tracked
    def are_known(self, view: View, types: tuple[str, ...]) -> bool:
        """Whether the repository declares all these types."""
        return all(self.member(view, owner, name) for owner, _, name in (each.rpartition(".") for each in types))


class FirstName(NamedTuple):
    """What the first part of a reference stands for, after any module's name."""

    name: str
    declarations: list[Located]
    rest: list[str]  # the parts after it


class SwiftScope:
    """Resolves the names in one file."""

    def __init__(self, types: TypeIndex, path: str, facts: Facts) -> None:
        self.types, self._modules = types, types.modules
        self._imports = frozenset(entry.module for entry in facts.imports)
        self._testable = frozenset(entry.module for entry in facts.imports if entry.form == "testable")
        self.view: View = self._modules.view(self._modules.module_of(path), self._imports)
        own = ((path, declaration) for declaration in facts.declarations)
        self._own = grouped(own, lambda located: (located[1].owner, located[1].name))
        self._own_names = {name for _, name in self._own}

    def resolve(self, reference: Reference) -> FirstName:
        """What a name that has no receiver, or has `self`, stands for in its scope."""
        head, *rest = reference.name.split(".")
        around = self.types.around(self.view, reference.scope)
        owners = around if reference.form == "own" else (*around, "")
        if rest and head in self._imports and not self.first(owners, head):
            (head, *rest), owners = rest, ("",)
        return FirstName(head, self.first(owners, head, call_of(reference), reference.form == "type"), rest)

    def declared(self, owner: str, name: str, call: CallLabels | None = None) -> list[Located]:
        """The declarations of `owner`'s member, or of a global if there is no owner, that accept the call's labels."""
        own = [located for located in self._own.get((owner, name), ()) if _accepts(located[1], call)]
        return own or [located for located in self.visible(owner, name) if _accepts(located[1], call)]

    def visible(self, owner: str, name: str) -> list[Located]:
        """The declarations of a member or a global, other than private ones, that the file can name."""
        found = self.types.member(self.view, owner, name)
        return [(path, declaration) for path, declaration in found if declaration.public or self._sees_internals(path)]

    def first(
        self, owners: Iterable[str], name: str, call: CallLabels | None = None, is_type: bool = False
    ) -> list[Located]:
        """The declarations of a member in the first of `owners` that has a fitting one."""
        known = self.types.by_owner(name)
        for owner in owners if known or name in self._own_names else ():
            if owner in known or (owner, name) in self._own:
                found = self.declared(owner, name, call)
                if found := [each for each in found if each[1].kind in TYPE_KINDS] if is_type else found:
                    return found
        return []

    def imports_module(self, name: str) -> bool:
        """Whether the file imports a module of this name."""
        return name in self._imports

    def _sees_internals(self, path: str) -> bool:
        module = self._modules.module_of(path)
        return not self._modules.is_imported(self.view, module) or self._modules.is_named(module, self._testable)


def call_of(reference: Reference) -> CallLabels | None:
    """The labels with which a name is called; None if it is not called."""
    return reference.detail if isinstance(reference.detail, CallLabels) else None


def has_label(call: CallLabels | None) -> bool:
    """Whether a reference is a call whose first argument has a label."""
    return call is not None and call.labels not in ((), ("_",))


def _accepts(declaration: Declaration, call: CallLabels | None) -> bool:
    if call is None or declaration.kind != "function":
        # A property may hold a closure, which takes no labels.
        return declaration.kind != "property" or not has_label(call)
    function = declaration.detail_as(SwiftMember)
    has_all_labels = not call.labels or declaration.name == "init"
    return set(call.labels) <= set(function.labels) and (not has_all_labels or len(call.labels) >= function.required)
