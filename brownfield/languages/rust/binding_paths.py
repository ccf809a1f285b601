"""The first step of Rust's binder: what a name or path means, as the resolver finds it."""

from functools import cached_property

from msgspec.structs import replace

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    ABSENT,
    UNKNOWN_MEANING,
    Class,
    Instance,
    Library,
    Meaning,
    Namespace,
    any_of,
    bound_to,
)
from brownfield.languages.facts import WILDCARD
from brownfield.languages.outlines.expressions import NONE, Imported, Member, Name, Use
from brownfield.languages.rust.details import STANDARD_CRATES, qualified
from brownfield.languages.rust.meaning import PRIMITIVES, PathMeaning, PathTarget
from brownfield.languages.rust.outline_terms import MACRO, VARIANT
from brownfield.languages.rust.resolver import Resolver
from brownfield.languages.rust.tree import Module
from brownfield.memoising import memoised, memoised_with

_PRELUDE_NAMES = """
    AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default DoubleEndedIterator Drop Eq ExactSizeIterator
    Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator Iterator Option Ord PartialEq
    PartialOrd Result Send Sized String Sync ToOwned ToString TryFrom TryInto Unpin Vec align_of align_of_val drop
    size_of size_of_val
"""
_PRELUDE = frozenset(_PRELUDE_NAMES.split())
_PRELUDE_VARIANTS = {"Some": "Option", "None": "Option", "Ok": "Result", "Err": "Result"}
# Other crates' types that hand back their contents as a described one does.
_LOOKALIKES = {
    **dict.fromkeys(("IndexMap", "FxHashMap", "FxIndexMap", "AHashMap", "FnvHashMap"), "HashMap"),
    **dict.fromkeys(("IndexSet", "FxHashSet", "FxIndexSet", "AHashSet", "FnvHashSet"), "HashSet"),
    **dict.fromkeys(("Mutex", "RwLock"), "PlainLock"),
    **dict.fromkeys(("MutexGuard", "RwLockReadGuard", "RwLockWriteGuard"), "Guard"),
    **{name: name for name in ("Result", "HashMap", "HashSet", "OnceCell", "Lazy", "Future", "Serialize")},
    **{name: name for name in ("Deserialize", "Receiver", "Sender", "JoinHandle")},
    "Ok": "ok",
}
# The resolver's forms to try for a use of each role. A tuple struct is a type that stands where a value does.
_FORMS = {"type": ("prefix",), "import": ("prefix",)}
_VALUE_FORMS = ("value", "prefix")


class PathBinder(Binder):
    """Binds paths. A library's module, type or function is a `Class` of a `Library` that has its path as its name."""

    @cached_property
    def resolver(self) -> Resolver:
        """The resolver that also links the map."""
        return Resolver(self.project)

    @memoised
    def module_of(self, file: OutlinedFile, inside: int) -> Module:
        """The module in which a symbol stands."""
        definition = file.definition(inside)
        if definition is None:
            return Module(file.path)
        module, symbol = self.module_of(file, definition.symbol.owner), definition.symbol
        if symbol.kind == "namespace" and symbol.name:
            return Module(file.path, qualified(module.inline, symbol.name))
        return module

    def find_meaning(self, file: OutlinedFile, position: int) -> Meaning:
        found, use = super().find_meaning(file, position), file.expressions[position]
        if not isinstance(use, Name | Member):
            return found
        if isinstance(use, Name) and use.definition != NONE and use.role != "import":
            found = self._through_block_import(file, use, found)
        if found.status == "absent" and any(MACRO in each.symbol.modifiers for each in file.enclosing(use.inside)):
            return UNKNOWN_MEANING
        return found

    def _through_block_import(self, file: OutlinedFile, use: Name, found: Meaning) -> Meaning:
        """A `use` in a block hides only the namespaces in which it finds something."""
        brings_module = isinstance(found.value, Namespace)
        kinds = {each.symbol.kind for each in found.definitions}
        if (kinds <= {"function", "variable"} and kinds) if use.role == "type" else (brings_module and not kinds):
            return self.free_name(file, use)
        return found

    def imported(self, file: OutlinedFile, imported: Imported) -> Meaning:
        """`form` holds the inline module, and `name` what the `use` binds, if the path ends here."""
        module, binds = Module(file.path, imported.form), imported.name
        return self.resolve(module, imported.module, ("use",) if binds else ("prefix",), binds or WILDCARD)

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        if file.is_standard:
            return self.standard_name(use.name, Meaning("library", value=Class(Library(f"std::{use.name}"))))
        module, globs = self.module_of(file, use.inside), self.globs_around(file, use.inside)
        is_hidden = False
        for glob in globs[:-1]:
            for found in self._in_globs(file, use, glob):
                if found.status == "bound":
                    return found
                is_hidden = is_hidden or found.status != "absent"
        found = self.resolve(module, use.name, self._forms(use))
        if found.status in ("bound", "library"):
            return found
        if use.name[0].isupper():
            for variant in self._in_globs(file, use, globs[-1]):
                if variant.definitions and VARIANT in variant.definitions[0].symbol.modifiers:
                    return variant
        if self.project.declared(file.path, qualified(module.inline, use.name)):
            return found if self._is_import_absent(module, use.name) else UNKNOWN_MEANING
        if use.name in _PRELUDE or use.name in PRIMITIVES:
            return self.library_path(f"std::{use.name}")
        if use.name in _PRELUDE_VARIANTS:
            return self.library_path(f"std::{_PRELUDE_VARIANTS[use.name]}::{use.name}")
        may_be_crate = use.role != "value" and not use.name[0].isupper()
        return UNKNOWN_MEANING if is_hidden or may_be_crate else found

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        key = namespace.key
        if isinstance(key, Module):
            return self.resolve(key, f"self::{use.name}", self._forms(use))
        return bound_to(key.file.declared_in(key.position).get(use.name, ()) if isinstance(key, Definition) else ())

    def globs_around(self, file: OutlinedFile, inside: int) -> list[list[int]]:
        """The expressions of the glob imports in each symbol around a place, ending with those of its module."""
        by_holder, found = self._globs_in(file), list[list[int]]()
        for each in file.enclosing(inside) if by_holder else ():
            if each.symbol.kind == "namespace" and each.symbol.name:
                return [*found, by_holder.get(each.position, [])]
            found.append(by_holder.get(each.position, []))
        return [*found, by_holder.get(NONE, [])]

    @memoised
    def _globs_in(self, file: OutlinedFile) -> dict[int, list[int]]:
        by_holder: dict[int, list[int]] = {}
        for position in file.outline.wildcards:
            if position != NONE and isinstance(path := file.expressions[position], Name | Member):
                by_holder.setdefault(path.inside, []).append(position)
        return by_holder

    def resolve(self, module: Module, path: str, forms: tuple[str, ...], binds: str | None = None) -> Meaning:
        """What a path means in a module, in the first of the resolver's `forms` that finds it."""
        return self._resolve(module, path, forms, binds)

    @memoised_with(UNKNOWN_MEANING)
    def _resolve(self, module: Module, path: str, forms: tuple[str, ...], binds: str | None) -> Meaning:
        tried = []
        for form in forms:
            found = self.resolver.paths.path(module, path.removesuffix("!"), form, binds=binds)
            if found.targets:
                return self._of_targets(found, path.rpartition(":")[2].removesuffix("!"), form)
            tried.append(found)
        if library := next((each.library for each in tried if each.library), ""):
            return self.library_path(library)
        if path.endswith("!") or ("::" not in path and binds):
            return UNKNOWN_MEANING  # a macro of a library, or a crate that no manifest names
        asked = (replace(each, asked=each.asked or (module,)) for each in tried)
        is_absent = all(self.resolver.is_certainly_absent(each, path) for each in asked)
        return ABSENT if is_absent and (not binds or tried[0].asked) else UNKNOWN_MEANING

    def _of_targets(self, found: PathMeaning, name: str, form: str) -> Meaning:
        """A `use` takes a module and a function of one name together; `cfg` twins are all meant."""
        modules = [Meaning("bound", value=Namespace(each.module)) for each in found.targets if each.module]
        items = [self._of_item(each, name, form) for each in found.targets if not each.module]
        if len(items) > 1:
            return bound_to(dict.fromkeys(definition for each in items for definition in each.definitions))
        return items[0] if items else any_of(modules)

    def _of_item(self, target: PathTarget, name: str, form: str) -> Meaning:
        file = self.sources.file(target.path)
        if file is None:
            return UNKNOWN_MEANING
        if not target.name:
            macros = (each for each in file.definitions if each.symbol.name == f"{name}!")
            return bound_to(each for each in macros if not each.owner or each.owner.symbol.kind == "namespace")
        declared = self.item_at(file, target.name)
        if form != "use" or target.members:
            declared = [each for each in declared if (each.symbol.kind == "type") == (form != "value")] or declared
        found = bound_to(declared)
        for member in target.members:
            found = self.member(file, Member(member, 0, NONE, NONE, "import"), self.value_of_meaning(found))
        return found

    def item_at(self, file: OutlinedFile, name: str) -> list[Definition]:
        """The items of a file with a name as the facts give it: `tests::helper`."""
        owners, found = [NONE], list[Definition]()
        for part in name.split("::"):
            found = [each for owner in owners for each in file.declared_in(owner).get(part, ())]
            owners = [each.position for each in found if each.symbol.kind == "namespace"]
        return [each for each in found if each.symbol.kind != "namespace"]

    def library_path(self, path: str) -> Meaning:
        """What a path into another crate means: a described type or function, or else only a name."""
        crate, *parts = path.split("::")
        for position, part in enumerate(parts):
            if crate in STANDARD_CRATES:
                # The description writes `fmt_Write` where a module's name is needed to tell two apart.
                names = [f"{parts[position - 1]}_{part}", *([part] if part[:1].isupper() or len(parts) == 1 else [])]
            else:
                names = [_LOOKALIKES.get(part, "")]
            for found in (self.standard_name(name) for name in names):
                if found is not ABSENT:
                    for member in parts[position + 1 :]:
                        named = Member(member, 0, NONE, NONE, "import")
                        found = self.member(self.standard_library, named, self.value_of_meaning(found))
                    return found
        return Meaning("library", value=Class(Library(path)))

    def _in_globs(self, file: OutlinedFile, use: Name, globs: list[int]) -> list[Meaning]:
        found = []
        for position in globs:
            match self.value_of(file, position):
                case Namespace() as module:
                    found.append(self.in_namespace(file, use, module))
                case Class(named) if isinstance(enum := self.concrete(self.apply_type(Class(named), ())), Instance):
                    found.append(bound_to(enum.type.file.declared_in(enum.type.position).get(use.name, ()), ABSENT))
                case _:
                    found.append(UNKNOWN_MEANING)
        return found

    def _is_import_absent(self, module: Module, name: str) -> bool:
        """Whether each `use` that binds a name in a module leads to something that is certainly missing."""
        declarations = self.project.declared(module.path, qualified(module.inline, name))
        imports = (self.resolve(module, each.origin, ("use",), name) for each in declarations if each.kind == "use")
        return {each.status for each in imports} == {"absent"}

    def _forms(self, use: Use) -> tuple[str, ...]:
        return ("macro",) if use.name.endswith("!") else _FORMS.get(use.role, _VALUE_FORMS)
