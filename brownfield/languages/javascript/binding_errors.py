"""What TypeScript's compiler refuses, and what fails when plain JavaScript runs."""

from abc import ABC
from collections.abc import Iterator

from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.binding.values import NOTHING, Function, Instance, TypeVariable, Value, substitute
from brownfield.languages.javascript import outline_words as words
from brownfield.languages.javascript.binding_modules import ModuleBinder
from brownfield.languages.javascript.binding_types import is_extended, is_typescript
from brownfield.languages.outlines.expressions import NONE, Call, Either, InstanceOf, Member, Standard, Variable
from brownfield.languages.outlines.records import Parameter, accepts


class ErrorRules(ModuleBinder, ABC):
    """Counts arguments, finds constructors, and says which classes must be complete."""

    ENFORCES_PRIVATE = True

    def is_private_to_another(self, file: OutlinedFile, position: int) -> bool:
        """TypeScript lets `cart["total"]` and `Cart["total"]` reach a private member."""
        use = file.expressions[position]
        if not isinstance(use, Member) or use.role == "key" or use.receiver == NONE:
            return False
        is_indexed = isinstance(file.expressions[use.receiver], Variable | InstanceOf)
        return not is_indexed and super().is_private_to_another(file, position)

    def is_dynamic(self, file: OutlinedFile) -> bool:
        return not is_typescript(file)

    def is_published(self, member: Definition) -> bool:
        is_enumerated = (
            member.owner is not None and member.owner.symbol.kind == "type" and member.owner.symbol.type != NONE
        )
        return is_enumerated or super().is_published(member)

    # Arguments

    def accepts(self, definition: Definition, call: Call, *, takes_receiver: bool = False) -> bool:
        """Only TypeScript counts arguments, and it lets a caller leave out those that may be `void`."""
        symbol = definition.symbol
        if call.has_spread or words.TYPED in symbol.modifiers or not is_typescript(definition.file):
            return True
        if len(call.arguments) > len(symbol.parameters):
            return accepts(symbol.parameters, call)
        return all(
            each.has_default or each.passing == "rest" or self._may_be_void(definition, each.type)
            for each in symbol.parameters[len(call.arguments) :]
        )

    def _may_be_void(self, function: Definition, written: int) -> bool:
        file = function.file
        expression = file.expressions[written] if written != NONE else None
        if isinstance(expression, Either):
            return any(self._may_be_void(function, each) for each in expression.options)
        if isinstance(expression, Standard):
            return expression.name == "void"
        value = self.written_type(file, written)
        return value is NOTHING or (type(value) is TypeVariable and value not in self.type_parameters(function))

    # Constructors

    def constructor(self, instance: Value) -> Function | None:
        """A class has the constructor of the class that it extends, but not of one that it implements."""
        for each in self._lineage(instance):
            if not isinstance(each, Instance):
                break
            if found := self._own_constructors(each.type):
                signatures = tuple(one for one in found if words.SIGNATURE in one.symbol.modifiers)
                return Function(signatures or found, self.bindings_of(each))
        return None

    def implicit_constructor(self, instance: Instance) -> tuple[Parameter, ...] | None:
        for each in self._lineage(instance):
            is_read = isinstance(each, Instance) and is_typescript(each.type.file) and not self.is_unseen(each)
            if not isinstance(each, Instance) or not is_read or self._own_constructors(each.type):
                return None
            if not _class_part(each.type):
                return None
        return ()

    def _own_constructors(self, definition: Definition) -> tuple[Definition, ...]:
        part = _class_part(definition)
        return part.file.declared_in(part.position).get("constructor", ()) if part else ()

    def _lineage(self, instance: Value) -> Iterator[Value]:
        """An instance as its own class, and as each class that it extends."""
        seen = set()
        while True:
            yield (instance := self.concrete(instance))
            part = _class_part(instance.type) if isinstance(instance, Instance) else None
            if not isinstance(instance, Instance) or part is None or part in seen:
                return
            if not part.symbol.bases or not is_extended(part.file, part.symbol.bases[0]):
                return
            seen.add(part)
            instance = substitute(self.base(part.file, part.symbol.bases[0]), self.bindings_of(instance))

    # Classes and their interfaces

    def must_be_complete(self, definition: Definition, declared: Definition) -> bool:
        if not is_typescript(definition.file) or definition.symbol.expected != NONE:
            return False
        # A mixin's result, or an interface merged into a class, supplies members that no class declares.
        for each in self._lineage(Instance(declared)):
            if not isinstance(each, Instance) or any("interface" in one.symbol.traits for one in each.type.overloads):
                return False
        return not self.has_computed_bases(declared) and super().must_be_complete(definition, declared)


def _class_part(definition: Definition) -> Definition | None:
    """The class among the declarations of a name, which an interface or a namespace may share."""
    types = (each for each in definition.overloads if each.symbol.kind == "type")
    return next((each for each in types if {"interface", "alias"}.isdisjoint(each.symbol.traits)), None)
