"""What the extractors and the resolver for Java and Kotlin agree on."""

from brownfield.languages.names.syntax import Extent, Syntax

TYPES = frozenset({"class", "interface", "alias", "facade"})
EXTENSIONS = frozenset({"extension function", "extension property"})
# A reference's form -> the kinds of declaration that it can mean.
KINDS = {
    "type": TYPES,
    "annotation": TYPES,
    "qualifier": TYPES,
    "call": TYPES | {"function", "extension function", "property"},
    "value": TYPES | {"property", "extension property", "constant"},
    "selected call": EXTENSIONS,
    "selected value": frozenset({"extension property"}),
}
# Declared in a type's scope for each supertype. `origin` lists the qualified names it may have, the likeliest first.
SUPERTYPE = "<supertype>"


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
