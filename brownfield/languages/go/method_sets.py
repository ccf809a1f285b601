"""The part of binding Go that finds fields and methods: in other files, and through embedded types."""

from collections.abc import Iterator
from functools import cached_property

from brownfield.languages.binding.binder import Binder
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.types import Sources
from brownfield.languages.binding.values import (
    ABSENT,
    LIBRARY_MEANING,
    LIBRARY_OF_ANY_TYPE,
    UNKNOWN,
    UNKNOWN_MEANING,
    Instance,
    Library,
    Meaning,
    Value,
    is_foreign,
    options_of,
    substitute,
)
from brownfield.languages.go.constraints import compatible
from brownfield.languages.go.details import SYNTAX, is_exported
from brownfield.languages.go.modules import ModuleIndex
from brownfield.languages.go.packages import BuildContext, GoPackage, PackageIndex, is_test_file, members_of
from brownfield.languages.outlines.expressions import NONE, Use
from brownfield.memoising import memoised
from brownfield.repository.paths import parent

# Types can be defined as each other in a circle.
_LONGEST_DEFINITION_CHAIN = 16
# Standard types that are often redefined, and that pass no exported member on to the new type.
_WITHOUT_FIELDS = frozenset(
    {"time.Duration", "time.Time", "net.IP", "net/http.Header", "net/url.Values", "encoding/json.RawMessage"}
)


class MethodSetBinder(Binder):
    """Looks up selectors as the language specification does: the member at the shallowest depth wins."""

    def __init__(self, sources: Sources, standard_library: OutlinedFile) -> None:
        super().__init__(sources, standard_library)
        self._parts: dict[tuple[Definition, str], list[Definition]] = {}

    @cached_property
    def packages(self) -> PackageIndex:
        """The resolver's index of what each package declares."""
        return PackageIndex(self.project, ModuleIndex(self.project))

    @memoised
    def package_of(self, file: OutlinedFile) -> GoPackage:
        """The package that a file belongs to."""
        return GoPackage(parent(file.path), self.sources.facts(file.path).scope)

    def underlying(self, value: Value) -> Value:
        """The struct, interface, slice or the like that a named type is defined as."""
        for _ in range(_LONGEST_DEFINITION_CHAIN):
            value = self.concrete(value)
            if not isinstance(value, Instance) or value.type.symbol.type == NONE:
                return value
            value = substitute(self.written_type(value.type.file, value.type.symbol.type), self.bindings_of(value))
        return UNKNOWN

    def parts(self, definition: Definition, member: str) -> list[Definition]:
        """A type, and the extension around each of its methods of one name."""
        if not member or definition.symbol.owner != NONE or not definition.symbol.name:
            return [definition]
        if (definition, member) not in self._parts:
            self._parts[definition, member] = [definition, *self._extensions_with(definition, member)]
        return self._parts[definition, member]

    def can_mean(self, file: OutlinedFile, use: Use, definition: Definition, *, on_class: bool = False) -> bool:
        other = definition.file
        if other is file or other.is_standard or file.is_standard:
            return True
        if parent(other.path) != parent(file.path):
            return is_exported(use.name) and not is_test_file(other.path)
        return is_test_file(file.path) or not is_test_file(other.path)

    def find_member(
        self, file: OutlinedFile, use: Use, ancestors: list[Value], receiver: Value, *, on_class: bool = False
    ) -> Meaning:
        level, seen = ancestors[:1], set()
        missing = ABSENT
        while level:
            unseen, deeper = missing, []
            for value in level:
                if isinstance(value, Instance) and value.type in seen:
                    continue
                found = self._own_member(file, use, value, receiver, on_class)
                if found.status == "bound":
                    # A library's type nearer the surface would hide this member if it had one of the name.
                    return found if missing is ABSENT else UNKNOWN_MEANING
                if found is not ABSENT and unseen is not UNKNOWN_MEANING:
                    unseen = found
                if isinstance(value, Instance):
                    seen.add(value.type)
                    deeper += self.embedded(value)
            level, missing = deeper, unseen
        return missing

    def embedded(self, value: Value) -> list[Value]:
        """The types that lend their members to a struct or an interface."""
        holder = self.underlying(value)
        if not isinstance(holder, Instance):
            return []
        bindings, file = self.bindings_of(holder), holder.type.file
        written = (substitute(self.written_type(file, at), bindings) for at in holder.type.symbol.bases)
        return [option for each in written for option in options_of(each)]

    def built_together(self, first: OutlinedFile, second: OutlinedFile) -> bool:
        """Whether the build constraints of two files can hold at once."""
        if first is second or first.is_standard or second.is_standard:
            return True
        return compatible(self.packages.constraint(first.path), self.packages.constraint(second.path))

    def _own_member(self, file: OutlinedFile, use: Use, value: Value, receiver: Value, on_class: bool) -> Meaning:
        """What a name means in a type, leaving out what it embeds."""
        if isinstance(value, Library):
            if not is_exported(use.name):
                return ABSENT
            return LIBRARY_MEANING if is_foreign(value) else LIBRARY_OF_ANY_TYPE
        if not isinstance(value, Instance):
            return UNKNOWN_MEANING
        for found in self.candidates(file, use, [value], receiver, on_class=on_class):
            built = tuple(each for each in found.definitions if self.built_together(file, each.file))
            return Meaning("bound", built or found.definitions, None, found.bindings, on_class)
        source = value.type.file
        if source.outline.error_line or not (
            source.is_standard or self.packages.is_fully_read(self.package_of(source))
        ):
            return UNKNOWN_MEANING
        return ABSENT if value.type.symbol.type == NONE else self._underlying_member(file, use, value)

    def _underlying_member(self, file: OutlinedFile, use: Use, value: Instance) -> Meaning:
        """`type A B` has the fields of a struct B or the methods of an interface B, but no method declared on B."""
        match holder := self.underlying(value):
            case Instance(definition):
                found = definition.file.declared_in(definition.position).get(use.name)
                return Meaning("bound", found, None, self.bindings_of(holder)) if found else ABSENT
            case Library(name) if name not in _WITHOUT_FIELDS:
                return self._own_member(file, use, holder, value, False) if "." in name else ABSENT
        return UNKNOWN_MEANING if holder is UNKNOWN else ABSENT

    def _extensions_with(self, definition: Definition, member: str) -> Iterator[Definition]:
        file = definition.file
        if file.is_standard:
            yield from filter(None, [self._methods_in(file).get((definition.symbol.name, member))])
            return
        package = self.package_of(file)
        for receiver in (definition, *self._aliases_in(package)):
            name = receiver.symbol.name
            located = self.packages.declaring(members_of(package, name), member, BuildContext("", sees_tests=True))
            if located and (receiver is definition or self._stands_for(receiver, definition)):
                for other in self.sources.files(path for path, declared in located if declared.kind == "method"):
                    extension = self._methods_in(other).get((name, member))
                    if extension and self.built_together(file, other):
                        yield extension

    @memoised
    def _methods_in(self, file: OutlinedFile) -> dict[tuple[str, str], Definition]:
        """The extension around each method of a file, by the names of the receiver's type and the method."""
        return {(each.symbol.name, name): each for each in file.extensions for name in file.declared_in(each.position)}

    @memoised
    def _aliases_in(self, package: GoPackage) -> list[Definition]:
        """The package's aliases that are the receiver of some method."""
        scope = SYNTAX.prefix + package.name
        return [
            alias
            for name, located in self.project.members(scope).items()
            for path, declared in located
            if declared.kind == "alias" and parent(path) == package.folder
            if self.project.has_scope(f"{scope}.{name}")
            for alias in self.declared_at(path, [name])
        ]

    def _stands_for(self, alias: Definition, definition: Definition) -> bool:
        return any(
            isinstance(each, Instance) and each.type is definition for each in options_of(self.instantiate(alias))
        )
