"""Where one file's code spells a name, and which unit of the file runs that place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from brownfield.answers.selection.units import Unit
from brownfield.languages.binding.definitions import Definition, OutlinedFile
from brownfield.languages.outlines.expressions import (
    NONE,
    Declared,
    Either,
    Generic,
    Imported,
    Member,
    Name,
    SelfReference,
    Use,
)
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.languages.testing import testing_of
from brownfield.memoising import memoised
from brownfield.patterns import compiled, regex

# What a module exports under one of these, each importer names as it likes.
UNNAMED_EXPORTS = ("", "default", "export=")
_WHOLE_MODULE = ("", "*")
_LEADING_TO_IMPORTS = frozenset({Imported, Name, Either})
_ADDS_TO = regex(rb"\s*(\w+)[.[]")
_LONGEST_STATEMENT = 200
_ANNOTATION = regex(rb"\s*(?:@(?!Override\b|Deprecated\b|Suppress)\w|#\[[A-Z]|\[[A-Z])")


class Code:
    """One file's outline and text, indexed by the names that it uses."""

    def __init__(self, file: OutlinedFile, text: bytes) -> None:
        self.file, self.path, self.text = file, file.path, text
        self.rules = testing_of(file.path)

    def declarations(self, unit: Unit) -> list[Definition]:
        """A unit's own declarations: several for overloads, or for a type and its extensions."""
        named = self.file.by_name.get(unit.name, ()) if unit.name else ()
        return [each for each in named if each.symbol.kind != "constructor" and self.unit_at(each.position) == unit]

    def members_named(self, name: str) -> list[Unit]:
        """The methods of a name, in all of the file's types."""
        units = (self.unit_at(each.position) for each in self.file.by_name.get(name, ()))
        return [unit for unit in dict.fromkeys(units) if unit.kind == "member" and unit.name == name]

    @cached_property
    def units(self) -> list[Unit]:
        """Every unit of the file that has a name."""
        units = (self.unit_at(each.position) for each in self.file.definitions if each.symbol.name)
        return [unit for unit in dict.fromkeys(units) if unit.name]

    @memoised
    def unit_at(self, position: int) -> Unit:
        """The unit that holds the symbol at a position, or with NONE the file."""
        return Unit(self.path) if position == NONE else unit_of(self.file.definitions[position])

    def unit_running(self, inside: int, line: int) -> Unit:
        """The unit that runs the code on a line, which stands in the symbol at the position `inside`."""
        if any(line in block for block in self._program_blocks):
            return Unit(self.path, "program")
        unit = self.unit_at(inside)
        return (self._filled_on(line) or unit) if unit.kind == "file" else unit

    def _filled_on(self, line: int) -> Unit | None:
        """The variable of the file that a top-level statement adds to, as `handlers["x"] = f` and `app.use(f)` do."""
        opening = next(
            (each for each in range(line, max(line - _LONGEST_STATEMENT, 0), -1) if self.line(each)[:1].strip()), line
        )
        for each in (line, opening):
            if found := _ADDS_TO.match(self.line(each)):
                variable = Unit(self.path, "variable", found[1].decode())
                if self.rules.FILES_ARE_MODULES and self.declarations(variable):
                    return variable
        return None

    def symbol_on(self, line: int) -> int:
        """The position of the innermost symbol that covers a line, or NONE."""
        inmost_first = reversed(self.file.definitions)
        return next(
            (each.position for each in inmost_first if each.symbol.first_line <= line <= each.symbol.last_line), NONE
        )

    def is_inline_test(self, inside: int) -> bool:
        """Whether the symbol at a position belongs to tests that stand in a source file."""
        return inside != NONE and self.file.definitions[inside].is_in_inline_tests

    def is_annotated(self, definition: Definition) -> bool:
        """Whether a decorator or an annotation may hand a symbol to a framework."""
        symbol = definition.symbol
        if "property" in symbol.traits and "wrapped" in symbol.traits:
            return False
        is_marked = not self.rules.FILES_ARE_MODULES or not {"property", "static", "abstract"} & {*symbol.traits}
        return "wrapped" in symbol.traits or (is_marked and bool(_ANNOTATION.match(self.line(symbol.first_line))))

    @cached_property
    def listeners(self) -> set[str]:
        """The names of the functions that the file has a library call on events, such as the saving of a model."""
        text = self.text.decode(errors="replace") if self.rules.LISTENER else ""
        return {each[each.lastindex or 0] for each in compiled(self.rules.LISTENER).finditer(text)}

    def base_names(self, type: Definition) -> Iterator[str]:
        """The last name of each of a type's bases, as it is written. Empty for one that is computed."""
        for position in type.symbol.bases:
            base = self.file.expressions[position] if position != NONE else None
            while isinstance(base, Generic) and base.base != NONE:
                base = self.file.expressions[base.base]
            yield base.name if isinstance(base, Name | Member | Imported) else ""

    def line(self, number: int) -> bytes:
        """One line of the text, or nothing past its end."""
        return self._lines[number - 1] if 0 < number <= len(self._lines) else b""

    def lines_at(self, offsets: Iterable[int]) -> Iterator[int]:
        """The line of each of some ascending offsets in the text."""
        line, at = 1, 0
        for offset in offsets:
            line, at = line + self.text.count(b"\n", at, offset), offset
            yield line

    @memoised
    def shows(self, pattern: str, definition: Definition | None = None) -> bool:
        """Whether a pattern of the language's rules is found in a symbol's text, or in the file's."""
        symbol = definition.symbol if definition else None
        text = b"\n".join(self._lines[symbol.first_line - 1 : symbol.last_line]) if symbol else self.text
        return bool(compiled(pattern).search(text.decode(errors="replace")))

    def uses(self, name: str) -> list[Use]:
        """Where the code spells a name, or another name under which it imports that one."""
        return self._uses.get(name, [])

    def is_local(self, use: Use) -> bool:
        """Whether a use is of a local variable or a parameter."""
        return type(use) is Name and use.definition != NONE and not self.file.origins(use.definition)

    def is_own(self, use: Use) -> bool:
        """Whether a use is of a symbol that the file declares itself."""
        origins = self.file.origins(use.definition) if type(use) is Name else []
        return bool(origins) and all(type(each) is Declared for each in origins)

    def imported_modules(self, use: Use) -> list[str]:
        """The modules that a use stands for as a whole."""
        origins = self.file.origins(use.definition) if type(use) is Name else []
        return [each.module for each in origins if type(each) is Imported and each.name in _WHOLE_MODULE]

    def is_on_value(self, use: Use) -> bool:
        """Whether a use is a member of some object, as opposed to a bare name or a member of a module or type."""
        while type(use) is Member:
            receiver = self.file.expressions[use.receiver] if use.receiver != NONE else None
            if type(receiver) is not Name and type(receiver) is not Member:
                return type(receiver) is not Imported
            if self.is_local(receiver):
                return True
            use = receiver
        return False

    def receiver_form(self, use: Use) -> str:
        """Whether a member is taken from the own `instance`, the own `type` or `super`. Empty for anything else."""
        receiver = self.file.expressions[use.receiver] if type(use) is Member and use.receiver != NONE else None
        if type(receiver) is Name and receiver.definition != NONE:
            receiver = self.file.expressions[receiver.definition]
        return receiver.form if type(receiver) is SelfReference else ""

    def receiver_name(self, use: Use) -> str:
        """The name before the dot of a member, unless it is a local variable's."""
        receiver = self.file.expressions[use.receiver] if type(use) is Member and use.receiver != NONE else None
        return receiver.name if type(receiver) is Name and not self.is_local(receiver) else ""

    def exported_as(self, name: str) -> list[str]:
        """The names under which other files can import what this one knows as `name`."""
        return self._exports.get(name, [])

    def module_values(self, stem: str) -> list[Use]:
        """Where the module of a file named `stem` is used as one value, so that no name tells what for."""
        return [use for use, stems in self._module_values if stem in (stems or [stem])]

    def default_imports(self, stem: str) -> list[Use]:
        """The uses of what is imported without a name from the module of a file named `stem`."""
        uses = (use for name in UNNAMED_EXPORTS for use in self.uses(name) if type(use) is Name)
        return [
            use
            for use in uses
            for origin in self.file.origins(use.definition)
            if type(origin) is Imported and stem in (stems_of(origin.module) or [stem])
        ]

    @cached_property
    def _module_values(self) -> list[tuple[Use, list[str]]]:
        receivers = {each.receiver for each in self.file.expressions if type(each) is Member}
        return [
            (use, stems_of(origin.module) if origin.name in _WHOLE_MODULE else [origin.name])
            for position, use in self.file.uses()
            if type(use) is Name and use.role == "value" and position not in receivers and use.call == NONE
            for origin in self.file.origins(use.definition)
            if type(origin) is Imported
        ]

    @cached_property
    def _uses(self) -> dict[str, list[Use]]:
        found: dict[str, list[Use]] = defaultdict(list)
        expressions = self.file.expressions
        for use in expressions:
            if type(use) is Member:
                found[use.name].append(use)
            elif type(use) is Name:
                found[use.name].append(use)
                if use.definition != NONE and type(expressions[use.definition]) in _LEADING_TO_IMPORTS:
                    for origin in self.file.origins(use.definition):
                        if type(origin) is Imported and origin.name != use.name:
                            found[origin.name].append(use)
        return found

    @cached_property
    def _exports(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        symbols = self.file.outline.symbols
        for alias, position in self.file.outline.exports.items():
            for origin in self.file.origins(position) if not alias.startswith("<") else ():
                found[symbols[origin.symbol].name if isinstance(origin, Declared) else origin.name].append(alias)
        return found

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.text.split(b"\n")

    @cached_property
    def _program_blocks(self) -> list[range]:
        text = self.text.decode(errors="replace") if self.rules.PROGRAM_BLOCK else ""
        blocks = compiled(self.rules.PROGRAM_BLOCK).finditer(text)
        starts = ((text.count("\n", 0, each.start()) + 1, each[0].count("\n")) for each in blocks)
        return [range(first, first + more + 1) for first, more in starts]


def stems_of(module: str) -> list[str]:
    """The last words of a module's name, of which one is its file's or its folder's."""
    return re.findall(r"[\w-]+", module)[-3:]


def unit_of(definition: Definition) -> Unit:
    """The unit that holds a symbol. A constructor and a field of data count as their type."""
    path, owner = definition.file.path, ""
    for each in reversed(list(definition.enclosing())):
        symbol = each.symbol
        if symbol.kind in ("type", "extension"):
            owner = symbol.name or owner
        elif symbol.kind == "namespace":
            continue
        elif owner and (symbol.kind == "constructor" or not symbol.name or _is_data(each)):
            break
        elif not symbol.name or (each.is_member and not owner):
            return Unit(path)
        elif owner:
            return Unit(path, "member", symbol.name, owner)
        else:
            return Unit(path, "variable" if _is_data(each) else "function", symbol.name)
    return Unit(path, "type", owner) if owner else Unit(path)


def lines_of(definition: Definition) -> range:
    """The lines of a symbol."""
    return range(definition.symbol.first_line, definition.symbol.last_line + 1)


def _is_data(definition: Definition) -> bool:
    symbol, file = definition.symbol, definition.file
    if symbol.kind in CALLABLE_KINDS:
        return False
    value = file.expressions[symbol.value] if symbol.value != NONE else None
    return not (type(value) is Declared and file.outline.symbols[value.symbol].kind in CALLABLE_KINDS)
