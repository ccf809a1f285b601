"""How Swift's declarations are spelled in facts, for the extractor and the resolver alike.

A module is one large namespace, so a declaration's scope is its own last name (`swift:total`) and its name is the
qualified one (`Cart.total`). Looking a name up then reads only the files that declare it. A private declaration has
no scope.
"""

from brownfield.languages.names.syntax import Extent, Syntax

TYPE_KINDS = frozenset({"type", "protocol", "alias"})
# The member of a type that names one of its supertypes, as its `origin`. It has a scope for each type.
SUPERTYPE = "<supertype>"
# The scope of `@_exported import`.
EXPORTED = "<exported>"
# Starts the kind of a member that an extension adds.
ADDED = "added "

_PUBLIC = frozenset({"public", "open", "package"})
PRIVATE = frozenset({"private", "fileprivate"})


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
    return f"{SUPERTYPE}{type_name}"
