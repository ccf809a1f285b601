"""How C#'s declarations are spelled in facts, for the extractor and the resolver alike.

Besides standing in its namespace or type, each type and extension method is listed under its own name. One question
then tells that a name is the standard library's, where a search of every open namespace would take dozens.
"""

from brownfield.languages.names.syntax import Extent, Syntax

TYPE_KINDS = frozenset({"class", "struct", "interface", "enum", "record", "delegate"})
# Scopes for what holds for a whole project.
GLOBAL_USINGS = "csharp-global-usings"
FRIENDS = "csharp-internals-visible"
# Names that no program can declare: a file's using directives, and a type's supertypes.
USING = "<using>"
BASE = "<base>"


def _is_public(declaration: Extent) -> bool:
    if declaration.outer and declaration.outer.kind in ("interface", "enum"):
        return "private" not in declaration.modifiers and "internal" not in declaration.modifiers
    return "public" in declaration.modifiers or "protected" in declaration.modifiers


SYNTAX = Syntax(
    "csharp",
    prefix="csharp:",
    nesting=TYPE_KINDS - {"delegate"},
    hidden_by={"global": (), "attribute": (), "call": ("value",)}
    | {f"value{arity}": ("", "value") for arity in range(1, 17)},
    references_in_types=True,
    is_public=_is_public,
    normalise=lambda name: name.replace("@", "").removeprefix("global::"),
)


def type_index(name: str) -> str:
    """Each entry is named for the namespace or type that holds the type."""
    return f"csharp-type:{name}"


def extension_index(name: str) -> str:
    """Each entry is named for the class that holds the method, and has its receiver's type as `origin`."""
    return f"csharp-extension:{name}"


def with_arity(name: str, arity: int) -> str:
    """`List` and `List<T>` are different types."""
    return f"{name}`{arity}" if arity else name


def accepts(counts: str, arguments: int) -> bool:
    """`counts` is a method's `original`: the least and the most arguments that it takes."""
    least, _, most = counts.partition(" ")
    return not counts or int(least) <= arguments <= int(most)
