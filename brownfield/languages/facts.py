"""What one file imports, declares and refers to.

Facts depend on a file's bytes and its extension alone, never on its path or on other files, so they are cached by
blob id.
"""

from typing import Literal

import msgspec

EdgeKind = Literal["import", "dynamic", "type", "reference", "via", "convention"]
# A pair of files has one edge, of the first kind that applies.
EDGE_KINDS: tuple[EdgeKind, ...] = ("import", "dynamic", "type", "reference", "via", "convention")

# The name of a declaration that may supply any name: `export *`, `from x import *`, a module's `__getattr__`.
WILDCARD = "*"
# `Facts.error_line` where the extractor took a shortcut that cannot see every syntax error.
UNCHECKED = -1


class Record(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Compact, immutable and hashable. Fields hold only strings, numbers and tuples."""


class Import(Record, frozen=True):
    module: str
    line: int
    kind: EdgeKind = "import"
    names: tuple[str, ...] = ()  # the names taken from the module
    form: str = ""  # the language's own variety, such as "static" or "require_relative"
    alias: str = ""
    scope: str = ""  # the namespace or inline module in which it stands
    in_tests: bool = False  # it stands in the file's inline tests


class Reference(Record, frozen=True):
    """The first use of a name that nothing local hides."""

    name: str
    line: int
    form: str = ""  # the language's own variety, such as "type" or "call"
    scope: str = ""
    in_tests: bool = False


class Declaration(Record, frozen=True):
    """Something that other files can see.

    It has no line, so that an edit which only moves it sends no other file back to be resolved.
    """

    name: str
    kind: str = ""
    scope: str | None = None  # its package or namespace; None where it is reached only through its file
    origin: str = ""  # for a re-export: the module that it comes from
    original: str = ""  # for a re-export: its name there
    signature: int = 0  # a checksum of its parameters and result, to tell when a contract changes
    public: bool = True


class Facts(Record, frozen=True):
    imports: tuple[Import, ...] = ()
    references: tuple[Reference, ...] = ()
    declarations: tuple[Declaration, ...] = ()
    scope: str = ""  # the file's package or namespace
    traits: tuple[str, ...] = ()  # the language's own flags, such as a build constraint
    error_line: int = 0  # the first syntax error; 0 for none, or UNCHECKED
