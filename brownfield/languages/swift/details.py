"""How Swift's declarations are spelled in facts, for the extractor and the resolver alike.

A module is one large namespace, so a declaration's scope is its own name (`swift:total`), whatever its owner. Looking
a name up then reads only the files that declare it. A private declaration has no scope.
"""

from brownfield.languages.facts import Detail
from brownfield.languages.names.syntax import Extent, Syntax

TYPE_KINDS = frozenset({"type", "protocol", "alias"})
# The member through which a type names each of its supertypes. It has a scope for each type.
SUPERTYPE = "<supertype>"
# The scope of `@_exported import`.
EXPORTED = "<exported>"

_PUBLIC = frozenset({"public", "open", "package"})
PRIVATE = frozenset({"private", "fileprivate"})


class SwiftMember(Detail, frozen=True):
    """How a function can be called, and whether a member comes from an extension."""

    in_extension: bool = False
    labels: tuple[str, ...] = ()  # of a function's parameters
    required: int = 0  # how many of them a call must give


class CallLabels(Detail, frozen=True):
    """Marks a reference as a call, with the label of its first argument, or of all if it calls a type."""

    labels: tuple[str, ...] = ()  # `_` for an argument that has none


class Inherited(Detail, frozen=True):
    """A superclass or protocol, as it is written."""

    name: str = ""


class HasOutlets(Detail, frozen=True):
    """Marks a file that Interface Builder connects to."""


def _is_public(declaration: Extent) -> bool:
    modifiers, outer = declaration.modifiers, declaration.outer
    if "internal" in modifiers or not PRIVATE.isdisjoint(modifiers):
        return False
    if declaration.kind in ("extension", "case") or not _PUBLIC.isdisjoint(modifiers):
        return True
    return bool(outer and (outer.kind == "protocol" or (outer.kind == "extension" and _PUBLIC & {*outer.modifiers})))


def _normalise(name: str) -> str:
    if name.startswith("["):
        return "Dictionary" if ":" in name else "Array"
    return name.replace("`", "").partition("<")[0] or name


SYNTAX = Syntax(
    "swift",
    prefix="swift:",
    nesting=frozenset({"type", "protocol", "extension"}),
    further_parts=6,
    references_in_types=True,
    is_public=_is_public,
    normalise=_normalise,
)


def supertype_index(type_name: str) -> str:
    """The scope that lists a type's supertypes."""
    return f"{SUPERTYPE}{type_name}"
