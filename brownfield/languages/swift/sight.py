"""What one file sees: its own declarations, its module's, and the public ones of the modules that it imports."""

from collections.abc import Iterable

from brownfield.languages.facts import Facts
from brownfield.languages.names.lookup import NameIndex, enclosing
from brownfield.languages.project import Located, tracked
from brownfield.languages.swift.modules import Modules
from brownfield.languages.swift.syntax import SUPERTYPE, SYNTAX, TYPE_KINDS, supertype_index

# Supertypes are followed this far, which is further than real programs go.
_MOST_ANCESTORS = 200


class Sight:
    def __init__(self, lookup: NameIndex, modules: Modules, path: str, facts: Facts) -> None:
        self.path = path
        self.view = modules.view(path, (entry.module for entry in facts.imports))
        self._lookup, self._modules = lookup, modules
        self._testable = frozenset(entry.module for entry in facts.imports if entry.form == "testable")
        self._own: dict[str, list[Located]] = {}
        for declaration in facts.declarations:
            self._own.setdefault(declaration.name, []).append((path, declaration))
        self._own_names = {name.rpartition(".")[2] for name in self._own}

    def declared(self, owner: str, name: str, label: str = "") -> list[Located]:
        """`owner`'s member, or a global if there is no owner, that can be called with this first label."""
        full_name = f"{owner}.{name}" if owner else name
        own = [located for located in self._own.get(full_name, ()) if _takes(located, label)]
        return own or [
            located
            for located in self._lookup.visible(self.view, name, full_name)
            if _takes(located, label) and (located[1].public or self._sees_internals(located[0]))
        ]

    def first(self, owners: Iterable[str], name: str, label: str = "", *, is_type: bool = False) -> list[Located]:
        known = self._lookup.project.members(SYNTAX.prefix + name)
        if not known and name not in self._own_names:
            return []
        for owner in owners:
            full_name = f"{owner}.{name}" if owner else name
            if full_name not in known and full_name not in self._own:
                continue
            found = self.declared(owner, name, label)
            if found := [each for each in found if is_type_declaration(each)] if is_type else found:
                return found
        return []

    def _sees_internals(self, path: str) -> bool:
        module = self._modules.module_of(path)
        return not self._modules.is_imported(self.view, module) or self._modules.is_named(module, self._testable)


class Supertypes:
    def __init__(self, lookup: NameIndex) -> None:
        self.project = lookup.project
        self._lookup = lookup

    @tracked
    def with_ancestors(self, view: str, type_name: str) -> tuple[str, ...]:
        """A type, its superclasses and its protocols, nearest first."""
        types = [type_name]
        for current in types:
            for _, supertype in self._lookup.visible(view, supertype_index(current), SUPERTYPE):
                if supertype.origin not in types and len(types) < _MOST_ANCESTORS:
                    types.append(supertype.origin)
        return tuple(types)

    @tracked
    def around(self, view: str, scope: str) -> tuple[str, ...]:
        """The types whose members code in `scope` can name without a receiver."""
        return tuple(dict.fromkeys(each for name in enclosing(scope)[:-1] for each in self.with_ancestors(view, name)))

    @tracked
    def are_known(self, view: str, types: tuple[str, ...]) -> bool:
        return all(self._lookup.visible(view, name.rpartition(".")[2], name) for name in types)


def is_type_declaration(located: Located) -> bool:
    return located[1].kind.rpartition(" ")[2] in TYPE_KINDS


def _takes(located: Located, label: str) -> bool:
    declaration = located[1]
    if not label or not declaration.original:
        # A property may hold a closure, which takes no labels.
        return label in ("", "_", "()") or not declaration.kind.endswith("property")
    _, *declared, required = declaration.original.split(":")
    given = [] if label == "()" else label.split(":")
    has_all_labels = label == "()" or declaration.name.endswith(".init")
    return set(given) <= set(declared) and (not has_all_labels or len(given) >= int(required))
