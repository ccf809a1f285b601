"""What the Go extractor and resolver agree on."""

from brownfield.languages.names.syntax import Syntax

# Each file declares these, under names that no Go code can use, and with the value as `original`.
PACKAGE, CONSTRAINT = "package", "go:build"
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


def is_exported(name: str) -> bool:
    return name[:1].isupper()


def assumed_package_name(import_path: str) -> str:
    """The name by convention: `yaml` for `gopkg.in/yaml.v3` and for `example.com/go-yaml/v2`."""
    *start, name = import_path.split("/")
    if start and name.startswith("v") and name[1:].isdigit():
        name = start[-1]
    return name.removeprefix("go-").partition(".")[0].partition("-")[0]
