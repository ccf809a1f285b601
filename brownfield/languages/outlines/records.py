"""What an outline holds. It depends on a file's bytes and extension alone, so it is cached by blob id."""

from typing import Literal

import msgspec

from brownfield.languages.outlines.expressions import NONE, Call, Expression

# A `variable` is a field that belongs to no type. An `extension` adds members to a type that is declared elsewhere, as
# Rust's `impl` does. Extensions and namespaces only hold other symbols, and are not listed themselves.
SymbolKind = Literal["function", "method", "constructor", "type", "field", "variable", "extension", "namespace"]
CALLABLE_KINDS = frozenset({"function", "method", "constructor"})

Trait = Literal[
    "static",
    "private",  # nothing outside its file or type can name it
    "internal",  # nothing outside its build module can name it
    "abstract",  # a member that subtypes must supply, or a type that need not supply such members
    "optional",  # a member of an interface that may be left out
    "override",  # it is declared to override or implement another
    "property",  # a method that is read, not called
    "async",
    "interface",
    "alias",  # another name for the type in `Symbol.type`
    "by arity",  # a type that is another symbol than its namesakes with more or fewer type parameters
    "separate",  # a field that is another symbol than a method of its name
    "open",  # a type that may have members which the outline cannot see
    "wrapped",  # a decorator or macro may replace it, so its signature proves nothing
    "unlisted",  # needed for binding, but too slight to show: a literal's data, or a package around a whole file
    "test",  # a test case, or code that only tests use, in a file that is not a test
]

# `rest` takes any further positional arguments, and `keywords` any further labelled ones.
Passing = Literal["positional", "either", "keyword", "rest", "keywords"]


class Parameter(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One parameter of a function. The receiver (`self`) is not among them."""

    name: str  # as a caller would label it
    type: int = NONE  # of one argument, even for `rest`
    passing: Passing = "positional"
    has_default: bool = False


class Symbol(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """One declaration. Overloads are separate records with the same name and owner."""

    name: str  # empty for a lambda, a literal, or a type without a name
    kind: SymbolKind
    owner: int  # the symbol around it
    line: int  # of its name
    first_line: int
    last_line: int
    traits: tuple[Trait, ...] = ()
    type: int = NONE  # as written: a field's type, a function's result, or what an alias or extension stands for
    value: int = NONE  # where no type is written: what it is given, or what it returns
    parameters: tuple[Parameter, ...] = ()
    expected: int = NONE  # for a lambda or literal, its `Expected`
    complexity: int = 0  # for a function: one, plus its branches and those of its lambdas
    body_hash: int = 0  # of its text; a type's leaves out its members
    signature: str = ""  # its heading on one line, to show
    bases: tuple[int, ...] = ()  # the supertypes, in the order in which members are looked for
    type_parameters: tuple[int, ...] = ()
    modifiers: tuple[str, ...] = ()  # keywords that only its own language's rules read


class Guard(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Lines that are ready for a use to fail, or that may not be compiled. No break is claimed in them."""

    first_line: int
    last_line: int
    name: str = ""  # the only name that it covers; empty for all

    def covers(self, line: int, name: str = "") -> bool:
        """Whether it covers a use of a name on a line."""
        return self.first_line <= line <= self.last_line and self.name in ("", name)


class Outline(msgspec.Struct, array_like=True, gc=False):
    """The symbols and expressions of one file. An owner comes before the symbols that it holds."""

    symbols: list[Symbol] = []
    expressions: list[Expression] = []
    exports: dict[str, int] = {}  # where files are modules: the expression behind each name that others can import
    wildcards: list[int] = []  # the modules whose every name the file imports
    error_line: int = 0  # of the first syntax error, or of code nested too deeply to read; 0 for none
    guards: list[Guard] = []


def accepts(parameters: tuple[Parameter, ...], call: Call, skipped: int = 0) -> bool:
    """Whether the number and labels of a call's arguments fit. The first `skipped` of them are the receiver."""
    taken = match_arguments(parameters, call, skipped)
    if call.has_spread:
        return True
    if None in taken:
        return False
    return all(each.has_default or each.passing in ("rest", "keywords") or each in taken for each in parameters)


def match_arguments(parameters: tuple[Parameter, ...], call: Call, skipped: int = 0) -> list[Parameter | None]:
    """The parameter that takes each argument after the first `skipped`, or None where none does."""
    positional = [each for each in parameters if each.passing in ("positional", "either", "rest")]
    taken: list[Parameter | None] = []
    for label in (call.labels or [""] * len(call.arguments))[skipped:]:
        if label:
            named = (each for each in parameters if each.name == label and each.passing in ("either", "keyword"))
            others = (each for each in parameters if each.passing == "keywords")
            taken.append(next(named, None) or next(others, None))
        elif positional:
            taken.append(positional[0] if positional[0].passing == "rest" else positional.pop(0))
        else:
            taken.append(None)
    return taken
