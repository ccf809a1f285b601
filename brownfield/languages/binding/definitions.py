"""An outline placed at its path, so that its symbols can be referred to from other files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from brownfield.languages.outlines.expressions import NONE, Call, Declared, Either, Imported, Member, Name, Use
from brownfield.languages.outlines.records import Outline, Symbol
from brownfield.languages.project import grouped
from brownfield.memoising import memoised

if TYPE_CHECKING:
    from brownfield.languages.binding.values import Meaning, Value


class Definition:
    """One declaration in one file. There is a single object for each, so they compare by identity."""

    __slots__ = ("file", "position", "symbol")

    def __init__(self, file: "OutlinedFile", position: int, symbol: Symbol) -> None:
        self.file, self.position, self.symbol = file, position, symbol

    def __repr__(self) -> str:
        return f"<{self.file.path}:{self.symbol.line} {self.symbol.kind} {self.symbol.name}>"

    @property
    def owner(self) -> "Definition | None":
        """The symbol around this one."""
        return self.file.definition(self.symbol.owner)

    @property
    def overloads(self) -> tuple["Definition", ...]:
        """Every declaration of this name in the same owner, this one included. Users see them as one symbol."""
        namesakes = self.file.declared_in(self.symbol.owner).get(self.symbol.name, (self,))
        if len(namesakes) == 1:
            return namesakes
        if "by arity" in self.symbol.traits:
            return self.file.namesakes_by(_arity, namesakes[0]).get(self.arity, ())
        return self.file.namesakes_by(_is_separate, namesakes[0]).get(_is_separate(self), ())

    @property
    def arity(self) -> int:
        """The number of its type parameters, where that tells it from its namesakes; otherwise 0."""
        return len(self.symbol.type_parameters) if "by arity" in self.symbol.traits else 0

    @property
    def first_overload(self) -> "Definition":
        """The declaration that stands for all of its overloads."""
        return next((each for each in self.overloads if each.is_listed), self)

    @property
    def is_member(self) -> bool:
        """Whether it is reached through a type or an instance."""
        return self.symbol.kind in ("method", "constructor", "field")

    @property
    def is_listed(self) -> bool:
        """Whether users see it as a symbol."""
        symbol = self.symbol
        return bool(symbol.name) and symbol.kind not in ("extension", "namespace") and "unlisted" not in symbol.traits

    @property
    def is_in_inline_tests(self) -> bool:
        """Whether it is, or stands inside, a test or code for tests in a file that is not a test."""
        return any("test" in each.symbol.traits for each in self.enclosing())

    @property
    def dotted_name(self) -> str:
        """`Outer.name`. An extension counts as the type that it is named for."""
        return self.file.dotted_names[self.position]

    @property
    def qualified_name(self) -> str:
        """The dotted name, with `#2` and so on where an earlier symbol of the file has the same."""
        return self.file.qualified_names[self.position]

    @property
    def id(self) -> str:
        """`path::Outer.name`, which its overloads share."""
        return f"{self.file.path}::{self.qualified_name}"

    def enclosing(self) -> Iterator["Definition"]:
        """This symbol and those around it, from the inside out."""
        definition: Definition | None = self
        while definition:
            yield definition
            definition = definition.owner


def _arity(definition: Definition) -> int:
    return definition.arity


def _is_separate(definition: Definition) -> int:
    return "separate" in definition.symbol.traits


class OutlinedFile:
    """A file's outline, with what the binder has worked out about it so far."""

    def __init__(self, path: str, outline: Outline, *, is_standard: bool = False) -> None:
        self.path, self.outline, self.expressions = path, outline, outline.expressions
        self.is_standard = is_standard  # it describes the standard library, and is no file of the repository
        self.definitions = [Definition(self, position, symbol) for position, symbol in enumerate(outline.symbols)]
        # By the position of an expression.
        self.values: dict[int, Value] = {}
        self.written_types: dict[int, Value] = {}
        self.meanings: dict[int, Meaning] = {}

    def definition(self, position: int) -> Definition | None:
        """The symbol at a position, or None for NONE."""
        return None if position == NONE else self.definitions[position]

    def enclosing(self, position: int) -> Iterator[Definition]:
        """The symbol at a position and those around it, from the inside out."""
        return iter(()) if position == NONE else self.definitions[position].enclosing()

    def declared_in(self, owner: int) -> dict[str, tuple[Definition, ...]]:
        """The named symbols directly in an owner, or with NONE at the top of the file."""
        return self._by_owner.get(owner, {})

    @memoised
    def namesakes_by(self, trait: Callable[[Definition], int], one: Definition) -> dict[int, tuple[Definition, ...]]:
        """The symbols with the name and owner of one, grouped by a trait."""
        namesakes = self.declared_in(one.symbol.owner)[one.symbol.name]
        return {key: tuple(group) for key, group in grouped(namesakes, trait).items()}

    def uses(self) -> Iterator[tuple[int, Use]]:
        """Each name that the file spells, with its position."""
        for position, expression in enumerate(self.expressions):
            if (type(expression) is Name or type(expression) is Member) and expression.line:
                yield position, expression

    @memoised
    def origins(self, position: int) -> list[Imported | Declared]:
        """The imports and declarations that an expression stands for. There are none for a local variable."""
        found: list[Imported | Declared] = []
        pending, seen = [position], {NONE}
        while pending:
            if (position := pending.pop()) not in seen:
                seen.add(position)
                expression = self.expressions[position]
                if type(expression) is Name:
                    pending.append(expression.definition)
                elif type(expression) is Either:
                    pending += expression.options
                elif isinstance(expression, Imported | Declared):
                    found.append(expression)
        return found

    def call_of(self, use: Use) -> Call | None:
        """The call, if the use is called."""
        call = None if use.call == NONE else self.expressions[use.call]
        return call if isinstance(call, Call) else None

    @cached_property
    def by_name(self) -> dict[str, list[Definition]]:
        """The symbols of each name, at any depth."""
        return grouped(self.definitions, lambda each: each.symbol.name)

    @cached_property
    def extensions(self) -> list[Definition]:
        """The blocks that add members to a type."""
        return [each for each in self.definitions if each.symbol.kind == "extension"]

    @cached_property
    def dotted_names(self) -> list[str]:
        """`Definition.dotted_name` for each symbol."""
        names: list[str] = []
        for symbol in self.outline.symbols:
            outer = names[symbol.owner] if symbol.owner != NONE else ""
            is_shown = symbol.name and not (symbol.kind == "namespace" and "unlisted" in symbol.traits)
            names.append(f"{outer}.{symbol.name}" if outer and is_shown else symbol.name if is_shown else outer)
        return names

    @cached_property
    def qualified_names(self) -> list[str]:
        """`Definition.qualified_name` for each symbol."""
        seen: Counter[str] = Counter()
        by_overloads: dict[tuple[int, str, int, bool], str] = {}
        names = []
        for definition, name in zip(self.definitions, self.dotted_names, strict=True):
            symbol = definition.symbol
            key = (symbol.owner, symbol.name, definition.arity, "separate" in symbol.traits)
            if definition.is_listed and key not in by_overloads:
                seen[name] += 1
                by_overloads[key] = name if seen[name] == 1 else f"{name}#{seen[name]}"
            names.append(by_overloads.get(key, name))
        return names

    @cached_property
    def _by_owner(self) -> dict[int, dict[str, tuple[Definition, ...]]]:
        by_owner: dict[int, dict[str, list[Definition]]] = defaultdict(lambda: defaultdict(list))
        for definition in self.definitions:
            if definition.symbol.name and definition.symbol.kind != "extension":
                by_owner[definition.symbol.owner][definition.symbol.name].append(definition)
        return {owner: {name: tuple(found) for name, found in names.items()} for owner, names in by_owner.items()}
