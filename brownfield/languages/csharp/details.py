"""How C#'s declarations are spelled in facts, for the extractor and the resolver alike.

Besides standing in its namespace or type, each type and extension method is listed under its own name. One question
then tells that a name is the standard library's, where a search of every open namespace would take dozens.
"""

from brownfield.languages.facts import Detail
from brownfield.languages.names.syntax import Extent, Syntax

TYPE_KINDS = frozenset({"class", "struct", "interface", "enum", "record", "delegate"})
MEMBER_KINDS = frozenset({"method", "property", "field", "constant"})
# Scopes for what holds for a whole project.
ASSEMBLY = "[assembly]"  # the name of a declaration in each file that has attributes of its assembly
GLOBAL_USINGS = "csharp-global-usings"
FRIENDS = "csharp-internals-visible"
# Names that no program can declare: a file's using directives, and a type's supertypes and constructors.
USING = "<using>"
BASE = "<base>"
CONSTRUCTOR = "<constructor>"
# The declaration whose `origin` is what a Razor file's `@namespace` says.
RAZOR_NAMESPACE = "<namespace>"
# The most arguments that a method with `params` takes.
MANY = 999


class TypeModifiers(Detail, frozen=True):
    """The modifiers of a type that decide which files a use of it depends on."""

    is_partial: bool = False
    is_file_local: bool = False


class MethodArity(Detail, frozen=True):
    """How many arguments a method takes, not counting the receiver of an extension method."""

    least: int = 0
    most: int = MANY
    receiver: str = ""  # the type that an extension method extends, as it is written

    def accepts(self, arguments: int) -> bool:
        """Whether a call with this many arguments can mean the method."""
        return self.least <= arguments <= self.most


class BaseType(Detail, frozen=True):
    """A class or interface that a type derives from, as it is written."""

    name: str = ""


class UsingDirective(Detail, frozen=True):
    """A `using` in a file, or a `<Using>` item in a project."""

    form: str = "namespace"  # or "static" or "alias"
    target: str = ""
    alias: str = ""
    namespace: str = ""  # the one in which it stands


class ArgumentCount(Detail, frozen=True):
    """For a reference: the arguments of a method call, or else the type arguments of the name's last part."""

    count: int = 0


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
    """The scope that lists the types of this name. Each entry is named for the namespace or type that holds one."""
    return f"csharp-type:{name}"


def extension_index(name: str) -> str:
    """The scope that lists the extension methods of this name. Each entry is named for the class that holds one."""
    return f"csharp-extension:{name}"


def with_arity(name: str, arity: int) -> str:
    """A generic type's name as the runtime spells it, ``List`1``, since `List` and `List<T>` are different types."""
    return f"{name}`{arity}" if arity else name
