"""The words and records that PHP's extractor writes into facts and its resolver reads."""

from brownfield.languages.facts import Detail
from brownfield.languages.names.syntax import Syntax

SYNTAX = Syntax("php", prefix="php:", separator="\\", further_parts=0)
# Kinds of declaration, and forms of import and reference.
CLASS, FUNCTION, VALUE = "class", "function", "value"
# The form of a `require` or `include`.
PATH = "path"
# What a fixed path may start with: the file's own folder, the application's, or `<NAME>` for a constant's value.
HERE, APPLICATION = "<__DIR__>", "<base_path>"


class DefinedValue(Detail, frozen=True):
    """On a constant that `define` declares: its value, where that is a fixed string or path."""

    text: str = ""


def index_key(name: str, kind: str) -> tuple[str, str]:
    """The scope and name under which a full name is declared: in lower case, but for a constant's own name."""
    namespace, _, last = name.rpartition("\\")
    return namespace.lower(), last if kind == VALUE else last.lower()


# Modifiers in outlines.
TRAIT = "trait"
DOCUMENTED = "documented"  # the symbol's `value` is of its doc block's type; also the form of a reference in one
ANY_PROPERTY = "any property"  # a class that assigns properties by computed names
# Operations that say how a class takes a supertype.
EXTENDS, IMPLEMENTS = "extends", "implements"
# The type in `standard_library.stub` that stands for `array`.
ARRAY = "NativeArray"


def in_namespace(namespace: str) -> str:
    """The modifier of a class, function or constant that is declared in a namespace."""
    return f"in {namespace.lower()}"


def excluded(trait: str, method: str) -> str:
    """The modifier of a class that leaves out one method of a trait, with `insteadof`."""
    return f"without {trait}::{method}".lower()
