"""`macro_rules!`, which is seen by its place in the source and not through modules."""

from collections import defaultdict

from brownfield.languages.project import Project, tracked
from brownfield.languages.rust.details import OPAQUE, MacroCall, macro_index, qualified, rule_import_index
from brownfield.languages.rust.tree import Module, ModuleTree


class Macros:
    """Finds the files that define `macro_rules!` macros."""

    def __init__(self, project: Project, tree: ModuleTree) -> None:
        self.project = project
        self._tree = tree

    def in_sight(self, path: str, name: str) -> list[str]:
        """The files that define the macro for `path`: its own, or the nearest that `#[macro_use]` carries here."""
        definers = self._by_reach(name)
        if not definers:
            return []
        return next((definers[file] for file in self._tree.lineage(path) if file in definers), [])

    def exported(self, root: str, name: str) -> list[str]:
        """The files whose `#[macro_export]` puts the macro at this crate root."""
        return self._by_crate(name).get(root, [])

    def may_make(self, module: Module, name: str) -> bool:
        """Whether a module that does not spell out an item of this name calls a macro that could."""
        calls, items = (self.project.declared(module.path, qualified(module.inline, each)) for each in (OPAQUE, name))
        return not items and any(call.kind == "opaque" for call in calls)

    def imported_by_calls(self, module: Module, name: str) -> list[tuple[str, str, str]]:
        """The imports of `name` that the macros called among a module's items may expand to.

        Each is the macro's path, a file that defines a macro of that name, and the path that its rule imports.
        """
        opaque = self.project.declared(module.path, qualified(module.inline, OPAQUE))
        calls = [each.detail for each in opaque if isinstance(each.detail, MacroCall)]
        importers = self.project.members(rule_import_index(name)) if calls else {}
        return [(call.path, path, use.origin) for call in calls for path, use in importers.get(f"{call.name}!", ())]

    @tracked
    def _by_reach(self, name: str) -> dict[str, list[str]]:
        """Each file that holds the macro or receives it from a child: the files that define it there."""
        paths = sorted({path for found in self.project.members(macro_index(name)).values() for path, _ in found})
        definers = defaultdict(list)
        for path in paths:
            for file, placement in self._tree.lineage(path).items():
                definers[file].append(path)
                if not (placement and placement.shares_macros):
                    break
        return dict(definers) | {path: [path] for path in paths}

    @tracked
    def _by_crate(self, name: str) -> dict[str, list[str]]:
        definers = defaultdict(list)
        for found in self.project.members(macro_index(name)).values():
            for path, declaration in found:
                if declaration.public:
                    definers[self._tree.root(path)].append(path)
        return dict(definers)
