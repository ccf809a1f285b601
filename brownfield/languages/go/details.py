"""How Go is spelled in facts, for the extractor and the resolver alike."""

from brownfield.languages.facts import Detail
from brownfield.languages.names.syntax import Syntax

# Each file declares this name, which no Go code can use, with its `PackageClause`.
PACKAGE = "package"
# A type declares this once for each type that it embeds.
EMBEDDED = "go:embedded"
# In a chain: the end of a step that is called, the step to a slice or map of a type, and the step to an element.
CALL, COLLECTION, ELEMENT = "(", "[", "]"

PREDECLARED = frozenset(
    """any append bool byte cap clear close comparable complex complex128 complex64 copy delete error false float32
    float64 imag int int16 int32 int64 int8 iota len make max min new nil panic print println real recover rune string
    true uint uint16 uint32 uint64 uint8 uintptr""".split()  # noqa: SIM905
)

_ANY_LOCAL = ("value", "type")

SYNTAX = Syntax(
    "go",
    prefix="go:",
    nesting=frozenset({"type"}),
    # A variable cannot stand where a type does, so a type of its name is the outer one: `func f(url *url.URL)`.
    hidden_by=dict.fromkeys(("value", "index", "key", "foreign_key"), _ANY_LOCAL),
    further_parts=1,
)


class PackageClause(Detail, frozen=True):
    """The package that a file belongs to, and when it is built."""

    name: str = ""
    constraint: str = ""  # its `//go:build` expression


class WrittenType(Detail, frozen=True):
    """The type of a variable or field, the first result of a function, or what a type is defined as."""

    chain: str = ""  # see `chains.py`
    import_path: str = ""  # the package in which the chain starts, if not the declaration's own


def is_exported(name: str) -> bool:
    """Whether other packages can use this name."""
    return name[:1].isupper()
