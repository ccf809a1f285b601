"""How the JVM's languages are spelled in facts, for the extractors and the resolver alike."""

from brownfield.languages.facts import Detail
from brownfield.languages.names.syntax import Extent, Syntax

# A facade is the class through which Java reaches the functions of a Kotlin file.
TYPES = frozenset({"class", "interface", "object", "alias", "facade"})
EXTENSIONS = frozenset({"extension", "extension_property"})
# A reference's form -> the kinds of declaration that it can mean.
KINDS = {
    "type": TYPES,
    "annotation": TYPES,
    "qualifier": TYPES,
    "call": TYPES | {"function", "extension", "property"},
    "value": TYPES | {"property", "extension_property", "constant"},
    "selected_call": EXTENSIONS,
    "selected_value": frozenset({"extension_property"}),
}
# Declared in a type's scope for each of its supertypes, with a `Supertype`.
SUPERTYPE = "<supertype>"


class Supertype(Detail, frozen=True):
    """The qualified names that a supertype may have, the likeliest first. One that cannot be seen has none."""

    candidates: tuple[str, ...] = ()


class Receiver(Detail, frozen=True):
    """The simple name of the type that an extension function or property extends."""

    name: str = ""


class ScalaImport(Detail, frozen=True):
    """How far an import of Scala holds, and what its clause says besides."""

    last_line: int = 0  # the end of the block that it stands in
    selected: tuple[str, ...] = ()  # the names that the clause lists, which its wildcard leaves out
    is_export: bool = False


class OpenScopes(Detail, frozen=True):
    """The scopes that a Scala file opens: `package a.b` opens `a.b`, and `package a; package b` opens `a` too."""

    packages: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


def _is_public_in_java(declaration: Extent) -> bool:
    by_default = declaration.kind == "constant" or bool(declaration.outer and declaration.outer.kind == "interface")
    return "private" not in declaration.modifiers and (by_default or bool(declaration.modifiers))


JAVA = Syntax(
    "java",
    prefix="jvm:",
    nesting=frozenset({"class", "interface"}),
    hidden_by={"annotation": ("type",), "qualifier": ("value", "type")},
    references_in_types=True,
    is_public=_is_public_in_java,
)

KOTLIN = Syntax(
    "kotlin",
    prefix=JAVA.prefix,
    nesting=JAVA.nesting,
    hidden_by={"annotation": ("type",), "value": ("value", "type"), "call": ("function", "type")},
    references_in_types=True,
    is_public=lambda declaration: {"private", "internal"}.isdisjoint(declaration.modifiers),
    normalise=lambda name: name.replace("`", ""),
)

SCALA = Syntax(
    "scala",
    prefix=JAVA.prefix,
    nesting=JAVA.nesting | {"object"},
    hidden_by={"pattern": ("", "value")},
    references_in_types=True,
    is_public=lambda declaration: not any(word.startswith("private") for word in declaration.modifiers),
    normalise=KOTLIN.normalise,
)
