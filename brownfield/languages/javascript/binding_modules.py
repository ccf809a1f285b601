"""What imports, namespaces and global names mean in JavaScript and TypeScript."""

from abc import ABC
from functools import cached_property

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import (
    ABSENT,
    UNKNOWN,
    UNKNOWN_MEANING,
    Library,
    Meaning,
    Namespace,
    any_of,
    bound_to,
)
from brownfield.languages.facts import Import
from brownfield.languages.javascript import outline_words as words
from brownfield.languages.javascript.binding_types import TypeOperators, is_typescript
from brownfield.languages.javascript.details import AMBIENT, DEFAULT, REQUIRE, is_builtin
from brownfield.languages.javascript.entries import ResolvedFile
from brownfield.languages.javascript.files import SOURCE_ENDINGS, is_declaration_file
from brownfield.languages.javascript.global_names import HOLDERS, is_global
from brownfield.languages.javascript.resolver import Resolver
from brownfield.languages.javascript.specifiers import Missing
from brownfield.languages.outlines.expressions import NONE, Imported, Name, Use
from brownfield.memoising import memoised, memoised_with

# The name of a `Library` that comes from a package starts with this. Any other is the platform's.
PACKAGE = "npm:"
WINDOW = "Window"
OPAQUE = Meaning("library", value=UNKNOWN)


class ModuleBinder(TypeOperators, ABC):
    """Follows names out of a file. A `Namespace` is a module's `ResolvedFile`, or a declared namespace."""

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.project)

    # Imports

    def imported(self, file: OutlinedFile, imported: Imported) -> Meaning:
        module = self._resolve(file, imported.module, imported.form)
        if isinstance(module, Missing):
            is_local = (module.reason or module.certain) and not self._is_described(imported.module)
            return UNKNOWN_MEANING if is_local else self._from_library(imported)
        if not module.target.endswith(SOURCE_ENDINGS) or "?" in imported.module:
            return OPAQUE
        if imported.name:
            return self.in_module(module, imported.name)
        whole = self._whole(module) if imported.form == REQUIRE else None
        return whole or Meaning("bound", value=Namespace(module))

    @memoised
    def _resolve(self, file: OutlinedFile, specifier: str, form: str = "") -> ResolvedFile | Missing:
        return self._resolver.resolve_import(file.path, Import(specifier, 0, form=form))

    def _whole(self, module: ResolvedFile) -> Meaning | None:
        """The function or class that `module.exports` is, if it is one."""
        file = self.sources.file(module.target)
        whole = self.full_meaning(file, file.outline.exports.get(words.WHOLE_MODULE, NONE)) if file else None
        return whole if whole and whole.definitions else None

    @memoised_with(UNKNOWN_MEANING)
    def in_module(self, module: ResolvedFile, name: str) -> Meaning:
        """What a module exports under a name. A declaration file speaks for the script beside it."""
        found = [self._in_file(path, name) for path in (module.target, module.implementation) if path]
        is_unsure = module.is_indirect and found[0] is ABSENT
        return UNKNOWN_MEANING if is_unsure else self._merged(found)

    def _in_file(self, path: str, name: str) -> Meaning:
        origins = self._resolver.barrels.origins(path, name)
        if origins.places:
            return self._merged([self._defined_in(*place) for place in origins.places])
        if origins.absent and not is_declaration_file(path):
            file = self.sources.file(path)
            if file and name not in file.outline.exports:  # a type in a comment is exported without a statement
                return ABSENT
        return self._defined_in(path, name)

    def _defined_in(self, path: str, name: str) -> Meaning:
        if not name:
            return Meaning("bound", value=Namespace(ResolvedFile(path))) if path.endswith(SOURCE_ENDINGS) else OPAQUE
        file = self.sources.file(path)
        if file is None:
            return UNKNOWN_MEANING
        exports = file.outline.exports
        if name in exports:
            return self.full_meaning(file, exports[name])
        if name == DEFAULT:
            return Meaning("bound", value=Namespace(ResolvedFile(path)))
        if words.WHOLE_MODULE in exports:
            whole = exports[words.WHOLE_MODULE]
            namespaces = (
                each for each in self.full_meaning(file, whole).definitions if each.symbol.kind == "namespace"
            )
            declared = bound_to([each for namespace in namespaces for each in self._in_declared(namespace, name)])
            found = self._merged([self.member_named(file, self.value_of(file, whole), name), declared])
            return found if found.status == "bound" else UNKNOWN_MEANING
        return bound_to(file.declared_in(NONE).get(name, ()) if is_declaration_file(path) else ())

    def _merged(self, meanings: list[Meaning]) -> Meaning:
        bound = [each for each in meanings if each.definitions]
        if len(bound) <= 1:
            return bound[0] if bound else any_of(meanings)
        bound.sort(key=lambda each: not is_declaration_file(each.definitions[0].file.path))
        definitions = tuple(dict.fromkeys(definition for each in bound for definition in each.definitions))
        return Meaning("bound", definitions)

    def in_namespace(self, file: OutlinedFile, use: Use, namespace: Namespace) -> Meaning:
        key = namespace.key
        if isinstance(key, Definition):
            found = bound_to(self._in_declared(key, use.name), ABSENT)
            if found is ABSENT and key.file.is_standard:
                return Meaning("library", value=Library(PACKAGE + use.name))
            found = UNKNOWN_MEANING if found is ABSENT and self._may_be_merged(key) else found
        elif use.name in ("then", "catch", "finally"):  # it came from `import()`
            return self.member(file, use, self.standard_type("Promise", namespace))
        else:
            found = self.in_module(key, use.name) if isinstance(key, ResolvedFile) else UNKNOWN_MEANING
        return self.suited_to(file, use, found) if len(found.definitions) > 1 else found

    def _in_declared(self, namespace: Definition, name: str) -> list[Definition]:
        declared_in = namespace.file.declared_in
        return [each for part in namespace.overloads for each in declared_in(part.position).get(name, ())]

    def _may_be_merged(self, namespace: Definition) -> bool:
        """Whether a namespace may have members elsewhere: in another file, or through `export import`."""
        exports = namespace.file.outline.exports
        return words.GLOBAL_SCRIPT in exports or is_declaration_file(namespace.file.path) or bool(namespace.owner)

    # Libraries

    def _is_described(self, specifier: str) -> bool:
        return f'"{specifier}"' in self.standard_library.declared_in(NONE)

    def _from_library(self, imported: Imported) -> Meaning:
        name = "" if imported.name == DEFAULT else imported.name
        for described in self.standard_library.declared_in(NONE).get(f'"{imported.module}"', ()):
            module = Namespace(described)
            return self.member_named(described.file, module, name) if name else Meaning("bound", value=module)
        return self.library_name(("" if is_builtin(imported.module) else PACKAGE) + (name or imported.module))

    # Global names

    def free_name(self, file: OutlinedFile, use: Name) -> Meaning:
        for holder in file.enclosing(use.inside):
            if holder.symbol.kind == "namespace" and (declared := self._in_declared(holder, use.name)):
                return self.suited_to(file, use, bound_to(declared))
        name = use.name
        if name in ("window", "globalThis", "self", "global"):
            return self.library_name(WINDOW)
        if name in HOLDERS:
            return OPAQUE
        if name == "React":
            return self._from_library(Imported("react"))
        if (standard := self.standard_name(name)) is not ABSENT:
            return standard
        if is_global(name) or file.is_standard:
            return self.library_name(name)
        if declared := self._global_declarations(name):
            is_single = len({each.file for each in declared}) == 1  # several may belong to different programs
            return self.suited_to(file, use, bound_to(declared)) if is_single else UNKNOWN_MEANING
        is_in_comment = use.role == "type" and not is_typescript(file)
        is_unseen = words.GLOBAL_SCRIPT in file.outline.exports or self._resolver.imports_automatically(file.path)
        return UNKNOWN_MEANING if is_in_comment or is_unseen or use.role == "write" else ABSENT

    @memoised
    def _global_declarations(self, name: str) -> list[Definition]:
        """What `declare global`, or a declaration file with no exports, has of a name."""
        found: list[Definition] = []
        for file in self._ambient_files(name):
            if words.GLOBAL_SCRIPT in file.outline.exports:
                found += file.declared_in(NONE).get(name, ())
            for namespace in file.declared_in(NONE).get(words.GLOBAL, ())[:1]:
                found += self._in_declared(namespace, name)
        return found

    def _ambient_files(self, word: str) -> list[OutlinedFile]:
        """The files that can declare a global, or add to another module's types, and that hold a word."""
        return self.sources.files(self.sources.mentioning(word, self._ambient_paths))

    @cached_property
    def _ambient_paths(self) -> list[str]:
        return [path for path, _ in self.project.declaring(AMBIENT, AMBIENT)]

    def added_to_platform(self, type_name: str, name: str) -> Meaning | None:
        """What the repository's global declarations add to one of the platform's types, such as `Window`."""
        parts = self._global_declarations(type_name)
        found = [each for part in parts for each in part.file.declared_in(part.position).get(name, ())]
        if type_name == WINDOW and not found:
            found = [each for each in self._global_declarations(name) if each.symbol.kind != "type"]
        return bound_to(found) if found else None

    def added_elsewhere(self, definition: Definition, name: str) -> list[Definition]:
        """The members that `declare module` adds to a type, in any file."""
        parts = self._augmentations(definition)
        return [each for part in parts for each in part.file.declared_in(part.position).get(name, ())]

    @memoised_with([])
    def _augmentations(self, definition: Definition) -> list[Definition]:
        type_name = definition.symbol.name
        namesakes = (each for file in self._ambient_files(type_name) for each in file.definitions)
        return [each for each in namesakes if each.symbol.name == type_name and self._augments(each, definition)]

    def _augments(self, part: Definition, definition: Definition) -> bool:
        holder = part.owner
        if holder is None or words.AMBIENT_MODULE not in holder.symbol.modifiers:
            return False
        module = self._resolve(part.file, holder.symbol.name[1:-1])
        return isinstance(module, ResolvedFile) and definition in self.in_module(module, part.symbol.name).definitions

    def beside_whole_module(self, definition: Definition, name: str) -> Meaning | None:
        """What `module.exports.name = ...` adds to a function or class that is the module as a whole."""
        file, exports = definition.file, definition.file.outline.exports
        if words.WHOLE_MODULE not in exports or name not in exports:
            return None
        is_whole = definition in self.full_meaning(file, exports[words.WHOLE_MODULE]).definitions
        return self.full_meaning(file, exports[name]) if is_whole else None
