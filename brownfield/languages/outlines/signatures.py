"""Compares the signatures of two versions of a declaration, by structure and not by spelling."""

from collections.abc import Hashable

from brownfield.languages.outlines import expressions as code
from brownfield.languages.outlines.records import Outline, Parameter, Symbol

# Traits that say nothing of how a symbol may be used.
_INCIDENTAL = frozenset({"open", "unlisted", "test", "override"})
# Those that decide how it is called.
_CALLING = frozenset({"static", "property"})
# A written type may refer to itself, and generated ones nest without limit.
_DEEPEST_TYPE = 12
# Python's two names for one type. A function's type with its arguments has no name.
_SPELLINGS = {"list": "List", "dict": "Dict", "set": "Set", "frozenset": "FrozenSet", "type": "Type", "Callable": ""}
_TOP_TYPES = frozenset({"Any", "any", "unknown", "object", "Object", "mixed"})
# Standard types, each with those that accept its values with no conversion, in every language that has both names.
_WIDER_TYPES = {
    name: frozenset(wider.split())
    for names, wider in {
        "short": "int long",
        "int": "long double",
        "float": "double",
        "String": "CharSequence",
        "List ArrayList MutableList IList": "List IList Sequence Collection ICollection Iterable IEnumerable",
        "Set HashSet": "Set AbstractSet ISet Collection Iterable IEnumerable",
        "Sequence Collection ICollection IReadOnlyList": "Collection Iterable IEnumerable",
        "Dict HashMap MutableMap Dictionary": "Mapping MutableMapping Map IDictionary IReadOnlyDictionary",
        "Array": "Iterable IEnumerable",
    }.items()
    for name in names.split()
}


class Signature:
    """What a declaration promises to its users."""

    def __init__(self, outline: Outline, symbol: Symbol, optional_type: str) -> None:
        self._optional_type = optional_type
        self._outline, self.parameters = outline, symbol.parameters
        self.kind, self.traits = symbol.kind, frozenset(symbol.traits) - _INCIDENTAL
        self.parameter_types = [self._written(each.type) for each in symbol.parameters]
        self.result = self._written(symbol.type)
        self.bases = [self._written(each) for each in symbol.bases]
        self.type_parameters = [self._written(each) for each in symbol.type_parameters]

    def is_same(self, other: "Signature") -> bool:
        """Whether the two differ in nothing but layout, comments and the values of defaults."""
        return self._parts() == other._parts()

    def takes_calls_of(self, old: "Signature") -> bool:
        """Whether every call that fitted `old`, by the number and labels of its arguments, fits this too."""
        is_called_alike = self.kind == old.kind and self.traits & _CALLING == old.traits & _CALLING
        is_hidden = "private" in self.traits - old.traits
        return is_called_alike and not is_hidden and self._successors(old) is not None

    def is_compatible_with(self, old: "Signature") -> bool:
        """Whether code that was written against `old` still works. Annotating or widening a parameter does no harm."""
        if old.kind == "field" and "property" in self.traits and not self.parameters:
            return "private" not in self.traits - old.traits and _accepts(old.result, self.result)
        if not self.takes_calls_of(old) or "abstract" in self.traits - old.traits:
            return False
        successors = self._successors(old) or {}
        types = [(old.parameter_types[before], self.parameter_types[after]) for before, after in successors.items()]
        can_widen = "abstract" not in self.traits  # or its implementations no longer fit
        return (
            all(_accepts(after, before) or (can_widen and _is_wider(after, before)) for before, after in types)
            and (_accepts(old.result, self.result) and _accepts(self.result, old.result))
            and ("async" in self.traits) == ("async" in old.traits)
            and all(any(_is_alike(base, each) for each in self.bases) for base in old.bases)
            and len(old.type_parameters) <= len(self.type_parameters)
        )

    def _parts(self) -> tuple[object, ...]:
        parameters = [(each.name, each.passing, each.has_default) for each in self.parameters]
        return self.kind, self.traits, parameters, self.parameter_types, self.result, self.bases, self.type_parameters

    def _successors(self, old: "Signature") -> dict[int, int] | None:
        """For each parameter of `old`, the one here that takes its arguments. None if some call no longer fits."""
        were, are = _by_position(old.parameters), _by_position(self.parameters)
        if are and self.parameters[are[-1]].passing == "rest":
            are += are[-1:] * len(were)  # it takes the arguments of all that are left
        in_order = dict(zip(were, are, strict=False))
        labelled = {_label(each): at for at, each in enumerate(self.parameters) if each.passing != "positional"}
        successors = {}
        for before, parameter in enumerate(old.parameters):
            is_labelled = parameter.passing in ("keyword", "keywords")
            after = labelled.get(_label(parameter)) if is_labelled else in_order.get(before)
            if after is None or not _takes_arguments_of(self.parameters[after], old.parameters[before]):
                return None
            successors[before] = after
        added = (each for at, each in enumerate(self.parameters) if at not in successors.values())
        return successors if all(map(_is_optional, added)) else None

    def _written(self, position: int, depth: int = 0) -> Hashable:
        """A written type in a form that is equal wherever it is written the same. None where there is none."""
        if position == code.NONE or depth > _DEEPEST_TYPE:
            return None

        def each_of(*positions: int) -> tuple[Hashable, ...]:
            return tuple(self._written(each, depth + 1) for each in positions)

        match expression := self._outline.expressions[position]:
            case code.Name(name) | code.Member(name) | code.Standard(name):
                return _SPELLINGS.get(name, name)  # without its qualifier, which changes with the style of import
            case code.Generic(base, arguments) | code.Operation(_, base, arguments):
                return self._applied(each_of(base, *arguments))
            case code.Either(options):
                return frozenset(option for each in each_of(*options) for option in _options(each))
            case code.Both(inner) | code.Tuple(inner):
                return (type(expression), *each_of(*inner))
            case code.InstanceOf(inner) | code.TypeOf(inner):
                return self._written(inner, depth + 1)
            case code.TypeParameter():
                return each_of(expression.bound, expression.default)
            case code.Declared():
                symbol = self._outline.symbols[expression.symbol]
                return (symbol.name, *each_of(symbol.type, *(each.type for each in symbol.parameters)))
            case code.SelfReference():
                return (code.SelfReference, expression.form)
        return type(expression)

    def _applied(self, generic: tuple[Hashable, ...]) -> Hashable:
        """A generic type with its arguments, or the union that it is another way to write."""
        base, *arguments = generic
        if not self._optional_type or base not in (self._optional_type, "Union"):
            return generic
        options = frozenset(option for each in arguments for option in _options(each))
        return options if base == "Union" else options | {"None"}


def _options(written: Hashable) -> frozenset[Hashable]:
    return written if isinstance(written, frozenset) else frozenset([written])


def _accepts(new: Hashable, old: Hashable) -> bool:
    if old is None or new is None:
        return True
    return all(any(_is_alike(before, after) for after in _options(new)) for before in _options(old))


def _is_alike(old: Hashable, new: Hashable) -> bool:
    """Whether two types are the same, but for type arguments that only one of them spells out."""
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(_is_alike, old, new))
    if isinstance(old, frozenset) and isinstance(new, frozenset):
        return len(old) == len(new) and _accepts(new, old)
    return (old[0] if isinstance(old, tuple) else old) == (new[0] if isinstance(new, tuple) else new)


def _is_wider(new: Hashable, old: Hashable) -> bool:
    """Whether each option of a written type has a standard supertype, with the same arguments, in another."""

    def covers(wide: Hashable, narrow: Hashable) -> bool:
        if wide == narrow or wide in _TOP_TYPES:
            return True
        if isinstance(wide, tuple) and isinstance(narrow, tuple):
            return wide[1:] == narrow[1:] and covers(wide[0], narrow[0])
        return isinstance(narrow, str) and wide in _WIDER_TYPES.get(narrow, ())

    return all(any(covers(wide, narrow) for wide in _options(new)) for narrow in _options(old))


def _by_position(parameters: tuple[Parameter, ...]) -> list[int]:
    return [at for at, each in enumerate(parameters) if each.passing in ("positional", "either", "rest")]


def _label(parameter: Parameter) -> str:
    return "**" if parameter.passing == "keywords" else parameter.name


def _is_optional(parameter: Parameter) -> bool:
    return parameter.has_default or parameter.passing in ("rest", "keywords")


def _takes_arguments_of(new: Parameter, old: Parameter) -> bool:
    if _is_optional(old) and not _is_optional(new):
        return False
    if old.passing == "positional":
        return True
    if old.passing in ("rest", "keywords"):
        return new.passing == old.passing
    return new.name == old.name and new.passing in (old.passing, "either")
