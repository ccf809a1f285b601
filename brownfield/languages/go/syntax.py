"""What the Go extractor and resolver agree on."""

from brownfield.languages.names.syntax import Syntax

# Each file declares these, under names that no Go code can use, and with the value as `original`.
PACKAGE, CONSTRAINT = "package", "go:build"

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
