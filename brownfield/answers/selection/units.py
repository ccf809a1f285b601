"""The pieces of code between which test selection follows calls."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from brownfield.languages.outlines.expressions import NONE, Declared
from brownfield.languages.outlines.records import CALLABLE_KINDS

if TYPE_CHECKING:
    from brownfield.languages.binding.definitions import Definition


class Unit(NamedTuple):
    """A symbol with all that is nested in it, or a part of a file that no symbol holds.

    An `import` is a name that the file takes from another. A `file` is run by whatever loads it, a `template` by
    whatever names it, and a `program` is the block that runs only when its file is started.
    """

    path: str
    kind: Literal["function", "member", "type", "variable", "import", "file", "template", "program"] = "file"
    name: str = ""
    owner: str = ""  # for a member, the name of its type

    def __str__(self) -> str:
        name = ".".join(filter(None, [self.owner, self.name]))
        return f"{self.path}::{name}" if name else self.path


def unit_of(definition: "Definition") -> Unit:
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


def lines_of(definition: "Definition") -> range:
    """The lines of a symbol."""
    return range(definition.symbol.first_line, definition.symbol.last_line + 1)


def _is_data(definition: "Definition") -> bool:
    symbol, file = definition.symbol, definition.file
    if symbol.kind in CALLABLE_KINDS:
        return False
    value = file.expressions[symbol.value] if symbol.value != NONE else None
    return not (type(value) is Declared and file.outline.symbols[value.symbol].kind in CALLABLE_KINDS)
