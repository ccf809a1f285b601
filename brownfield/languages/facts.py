"""What one file imports, declares and refers to.

Facts depend on a file's bytes and its extension alone, never on its path or on other files, so they are cached by
blob id. The fields here mean the same in every language. What only one language has goes in a `Detail`.
"""

from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import msgspec

EdgeKind = Literal["import", "dynamic", "type", "reference", "via", "convention"]
# A pair of files has one edge, of the first kind that applies.
EDGE_KINDS: tuple[EdgeKind, ...] = ("import", "dynamic", "type", "reference", "via", "convention")

# The name of a declaration that may supply any name: `export *`, `from x import *`, a module's `__getattr__`.
WILDCARD = "*"
# `Facts.error_line` where the extractor took a shortcut that cannot see every syntax error.
UNCHECKED = -1


class Record(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A compact, immutable and hashable value. Fields hold only strings, numbers, tuples and other records."""


class Detail(Record, frozen=True, tag=True):
    """The base of a language's own records, such as a Go build constraint or the argument labels of a Swift method.

    A family defines its subclasses in its `details` module, where the cache finds them. Every field has a default.
    """


_Wanted = TypeVar("_Wanted", bound=Detail)
# The parameter tells the cache's decoder which details to expect. Other code leaves it out.
if TYPE_CHECKING:
    import typing_extensions

    _Details = typing_extensions.TypeVar("_Details", bound=Detail, default=Detail, covariant=True)
else:
    _Details = TypeVar("_Details")


class _HasDetail(Record, frozen=True):
    def detail_as(self, kind: type[_Wanted]) -> _Wanted:
        """The attached detail if it is of this class, and otherwise that class's defaults."""
        detail = self.detail  # type: ignore[attr-defined]
        return detail if isinstance(detail, kind) else kind()


class Import(_HasDetail, Generic[_Details], frozen=True):
    """A statement, call or string that asks for another module or file."""

    module: str  # as it is written
    line: int
    kind: EdgeKind = "import"  # of the edge that it makes
    names: tuple[str, ...] = ()  # the names taken from the module
    form: str = ""  # which of the language's ways to import it is: one word, such as "static" or "require_relative"
    alias: str = ""  # the name that it binds, where the file chooses one
    scope: str = ""  # the namespace or inline module in which it stands
    in_tests: bool = False  # it stands in the file's inline tests
    optional: bool = False  # the file may cope without it, as under `try`
    detail: _Details | None = None


class Reference(_HasDetail, Generic[_Details], frozen=True):
    """The first use of a name that nothing local hides."""

    name: str  # as it is written, with any qualifier
    line: int
    form: str = ""  # how the name is used: one word, such as "type" or "call"
    scope: str = ""  # the namespace, type or inline module in which it stands
    in_tests: bool = False  # it stands in the file's inline tests
    optional: bool = False  # the file may cope without it
    detail: _Details | None = None


class Declaration(_HasDetail, Generic[_Details], frozen=True):
    """Something that other files can see, or that their resolution depends on.

    It has no line, so that an edit which only moves it sends no other file back to be resolved.
    """

    name: str  # a member's is bare: `total`, not `Cart.total`
    kind: str = ""  # one word, such as "class" or "function"
    scope: str | None = None  # where `Project.declaring` finds it; None where it is reached only through its file
    origin: str = ""  # for a re-export: the module that it comes from
    original: str = ""  # for a re-export: its name there
    public: bool = True  # it is part of the file's contract
    owner: str = ""  # for a method, field or other member: the type that has it
    separator: str = "."  # what the language's users write between the owner and the name
    detail: _Details | None = None

    @property
    def qualified_name(self) -> str:
        """The name to show a reader: `total`, `Cart.total` or `Cart::total`."""
        return self.owner + self.separator + self.name if self.owner else self.name


class Facts(_HasDetail, Generic[_Details], frozen=True):
    """All that an extractor finds in one file."""

    imports: tuple[Import[_Details], ...] = ()
    references: tuple[Reference[_Details], ...] = ()
    declarations: tuple[Declaration[_Details], ...] = ()
    scope: str = ""  # the file's package or namespace
    error_line: int = 0  # the first syntax error; 0 for none, or UNCHECKED
    is_program: bool = False  # it has an entry point: a `main`, or statements that run when it is started directly
    holds_tests: bool = False  # it has inline tests
    notes: tuple[Any, ...] = ()  # for wiring, such as its `TypeHeading`s; they are stored apart, and not given back
    probed: tuple[str, ...] = ()  # names whose existence it tests, as a polyfill does
    detail: _Details | None = None
