"""The first part of binding C#: which type a name means, and what a type is made of."""

import re
from abc import ABC
from collections.abc import Iterable

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.types import Sources
from brownfield.languages.binding.values import UNKNOWN, Class, Instance, Library, Meaning, Row, Value, bound_to
from brownfield.languages.csharp import outline_marks as marks
from brownfield.languages.csharp.details import SYNTAX, TYPE_KINDS, with_arity
from brownfield.languages.csharp.projects import MSBuildProjects
from brownfield.languages.csharp.scopes import CSharpScopes
from brownfield.languages.outlines.expressions import NONE, Generic, Imported, Member, Name, Operation, Use
from brownfield.languages.project import Located
from brownfield.memoising import memoised
from brownfield.patterns import regex

_INTERFACE_NAME = regex(r"I[A-Z][a-z]")
# The code behind a view, whose other part is generated from markup.
_CODE_BEHIND = regex(r"\.(?:a?xaml|razor|cshtml|as[pc]x|master)\.cs$", re.IGNORECASE)
# The standard types from which each kind of type inherits without saying so.
_IMPLIED_BASES = {"enum": "EveryEnum", "record": "EveryRecord", "delegate": "Delegate"}
_KEYWORD_TYPES = {"String": "string", "Object": "object", "Int32": "int", "Int64": "long", "Boolean": "bool"}


class FileNames:
    """What surrounds the names of one file, and where its types are. Names are known by their `id`."""

    def __init__(self, file: OutlinedFile) -> None:
        self.arities: dict[int, int] = {}
        self.marks: dict[int, str] = {}
        self.followed_by: dict[int, Member] = {}
        expressions = file.expressions
        for each in expressions:
            if type(each) is Member:
                self.followed_by[id(expressions[each.receiver])] = each
            elif type(each) is Generic:
                self.arities[id(expressions[each.base])] = len(each.arguments)
            elif type(each) is Operation and each.name in (marks.ATTRIBUTE, marks.TYPE_OR_VALUE):
                marked = expressions[each.subject]
                self.marks[id(expressions[marked.base] if type(marked) is Generic else marked)] = each.name
        # For each symbol, and last for the top of the file: the namespace and types around the code in it.
        self.scopes = [""] * (len(file.definitions) + 1)
        self.types: dict[tuple[str, str], list[Definition]] = {}
        for definition in file.definitions:
            symbol = definition.symbol
            outer = self.scopes[symbol.owner]
            is_scope = symbol.kind in ("type", "namespace")
            self.scopes[definition.position] = SYNTAX.qualify(outer, symbol.name) if is_scope else outer
            if symbol.kind == "type":
                self.types.setdefault((outer, spelling(definition)), []).append(definition)


def spelling(definition: Definition) -> str:
    """A type's name with its arity."""
    return with_arity(definition.symbol.name, len(definition.symbol.type_parameters))


def is_interface(value: Value) -> bool:
    """Whether a type is an interface. A library's is known by its name."""
    if isinstance(value, Library):
        return bool(_INTERFACE_NAME.match(value.name))
    return isinstance(value, Instance) and "interface" in value.type.symbol.traits


class CSharpTypeBinder(Binder, ABC):
    """Finds types through the resolver, and joins the parts of partial ones."""

    NULL_TYPES = frozenset({"null"})
    UNKNOWN_TYPES = frozenset({"dynamic"})
    ROOT_TYPE = "object"

    def __init__(self, sources: Sources, standard_library: OutlinedFile) -> None:
        super().__init__(sources, standard_library)
        self.projects = MSBuildProjects(self.project)
        self.scopes = CSharpScopes(self.project, self.projects)
        self._parts: dict[Definition, list[Definition]] = {}

    @memoised
    def names(self, file: OutlinedFile) -> FileNames:
        """What surrounds a file's names."""
        return FileNames(file)

    # Names of types

    def type_meant(self, file: OutlinedFile, use: Use) -> Meaning | None:
        """The type that a name means, with any namespace before it. None where it is no type that has an outline."""
        names = self.names(file)
        written, scope, first = use.name, names.scopes[use.inside], use
        while type(first) is Member:
            qualifier = file.expressions[first.receiver] if first.receiver != NONE else None
            if isinstance(qualifier, Imported):  # `global::`
                scope = ""
                break
            if not isinstance(qualifier, Name | Member) or (type(qualifier) is Name and qualifier.definition != NONE):
                return None
            written, first = f"{qualifier.name}.{written}", qualifier
        arity = names.arities.get(id(use), 0)
        for ending in ("Attribute", "") if names.marks.get(id(use)) == marks.ATTRIBUTE else ("",):
            if found := self.declared_type(file, scope, with_arity(written + ending, arity)):
                return bound_to(found)
        if first is use or first.name == "System":
            name = with_arity(_KEYWORD_TYPES.get(use.name, use.name), arity)
            if described := self.names(self.standard_library).types.get(("", name)):
                return bound_to(described)
        return None

    @memoised
    def declared_type(self, file: OutlinedFile, scope: str, written: str) -> tuple[Definition, ...]:
        """The parts of the repository's type that has a name, as it is written in a scope."""
        found = None if file.is_standard else self.scopes.type_named(file.path, scope, written)
        while found and found.rest:
            found = self.scopes.nested(self.projects.module_of(file.path), file.path, found)
        declared = self._definitions_of(found.declarations) if found else []
        # Of namesakes that are not parts of one type, as in scripts outside any project, the file's own is meant.
        own = [each for each in declared if each.file is file]
        return tuple(self.parts((own or declared)[0], "") if own or len(declared) == 1 else declared)

    def _definitions_of(self, declarations: Iterable[Located]) -> list[Definition]:
        found: dict[Definition, None] = {}
        for path, declaration in declarations:
            if file := self.sources.file(path):
                holder = (declaration.scope or "").removeprefix(SYNTAX.prefix)
                found.update(dict.fromkeys(self.names(file).types.get((holder, declaration.name), ())))
        return list(found)

    def standard_type(self, name: str, *arguments: Value) -> Value:
        described = self.names(self.standard_library).types.get(("", with_arity(name, len(arguments))))
        return Instance(described[0], arguments) if described else super().standard_type(name, *arguments)

    def standard_arguments(self, value: Value, name: str) -> tuple[Value, ...] | None:
        """The type arguments with which a value has a generic standard type, or None if it is not known to have it."""
        standard = self.standard_type(name, UNKNOWN)
        seen = self.as_ancestor(value, standard.type) if isinstance(standard, Instance) else None
        return (seen.arguments or (UNKNOWN,)) if seen else None

    # Written types

    def read_type(self, file: OutlinedFile, position: int) -> Value:
        expression = file.expressions[position]
        if type(expression) is Operation and expression.name == marks.NULLABLE:
            inner = self.written_type(file, expression.subject)
            return self.standard_type("Nullable", inner) if is_value_type(inner) else inner
        return super().read_type(file, position)

    def apply_type(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        match named:
            case Library("Expression") if arguments:  # it is given a lambda, as its argument would be
                return arguments[0]
            case Class(Instance(definition, given)):
                return Instance(self.parts(definition, "")[0], arguments or given)
        return super().apply_type(named, arguments)

    # What a type is made of

    def parts(self, definition: Definition, member: str) -> list[Definition]:
        """The parts of a partial type, or else the type's variants under `#if`. The first stands for the type."""
        if definition not in self._parts:
            file, symbol = definition.file, definition.symbol
            key = (self.names(file).scopes[symbol.owner], spelling(definition))
            found = self.names(file).types.get(key, []) if symbol.name else []
            if "partial" in symbol.modifiers:
                declared = self.scopes.lookup.visible(self.projects.module_of(file.path), *key, TYPE_KINDS)
                self.sources.files(path for path, _ in declared)
                found = self._definitions_of(sorted(declared, key=lambda each: each[0]))
            found = found if definition in found else [definition]
            self._parts.update(dict.fromkeys(found, found))
        return self._parts[definition]

    def own_instance(self, definition: Definition) -> Value:
        return Instance(self.parts(definition, "")[0], self.type_parameters(definition))

    def bases(self, definition: Definition) -> list[Value]:
        implied = [_IMPLIED_BASES[word] for word in definition.symbol.modifiers if word in _IMPLIED_BASES]
        return sorted([*super().bases(definition), *map(self.standard_type, implied)], key=is_interface)

    def is_open(self, definition: Definition) -> bool:
        """A partial type is open where a source generator or a view is likely to supply another part."""
        parts = self.parts(definition, "")
        if not definition.symbol.name or any(each.file.outline.error_line for each in parts):
            return True
        if "partial" not in definition.symbol.modifiers:
            return False
        if any(marks.ANNOTATED in each.symbol.modifiers or _CODE_BEHIND.search(each.file.path) for each in parts):
            return True
        members = definition.file.declared_in(definition.position).values()
        has_reason = len(parts) > 1 or any("partial" in each.symbol.modifiers for named in members for each in named)
        library_classes = (each for each in self.bases(definition) if type(each) is Library and not is_interface(each))
        return not has_reason or any(library_classes)


def is_value_type(value: Value) -> bool:
    """Whether a value is a tuple, or of a struct or an enum that has an outline."""
    if not isinstance(value, Instance):
        return isinstance(value, Row)
    return not value.type.symbol.name or not {"struct", "enum"}.isdisjoint(value.type.symbol.modifiers)
