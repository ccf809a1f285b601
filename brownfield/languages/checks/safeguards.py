"""The table in which a family says how its languages switch off a check, handle an error or take a lock.

Patterns are searched for in text without comments. A match counts where it starts in code or at the opening quote of a
string, such as a key in a table of options.
"""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Literal

import msgspec

from brownfield.languages.checks import table_of
from brownfield.languages.registry import family_of

if TYPE_CHECKING:
    from tree_sitter import Node

Kind = Literal[
    # These matter when a change adds them.
    "check_off",
    "access_opened",  # only on code that was there before
    "escaping_off",
    "silencer",
    "constant_guard",
    "dropped_error",  # only if the error was checked before
    "swallowed",
    "unwritten",
    "destruction",
    # These matter when a change takes them from code that stays.
    "lock",
    "transaction",
    "authorisation",  # an annotation, or middleware
    "access_check",  # a statement that refuses a caller
]


class Sign(msgspec.Struct, frozen=True):
    """One way to write something that the verdict looks for. Its pattern may have these groups:

    `ignored` passes over text in which the rest of the pattern means nothing. `call` is the function that is called.
    `was` is text that the change must also remove. `route` is the opening of the route that middleware protects.
    """

    kind: Kind
    words: str  # in lower case; text without any of them is not searched
    pattern: str
    languages: str = ""  # where it is not for the whole family
    in_strings: bool = False  # it counts inside a string too, as a query or a command does


class Syntax(msgspec.Struct, frozen=True):
    """The types of node in a family's grammars, and patterns for the statements in them."""

    parse: Callable[[bytes, str], "Node"]  # given a file's text and its extension
    functions: str
    types: str
    blocks: str  # nodes that only hold statements
    conditionals: str
    handler: str  # a pattern that ends inside the heading of an error's handler
    # Each type of handler, and how many levels above it the code that it watches begins.
    handlers: dict[str, int]
    annotations: str = ""
    broad: str = ""  # a pattern for the heading of a handler that takes every error
    expected: str = ""  # the same, for errors that are caught to ask a question rather than to hide a failure
    is_untyped: bool = False  # handlers seldom or never say which errors they take
    checks_error: str = ""  # where errors are values, a pattern for a line that passes one on
    tolerates_error: str = ""  # and one for a line that goes on only if there is none
    call: str = r"\b\w[\w.:>-]*+\("  # a pattern for the start of a call


class Safeguards(msgspec.Struct, frozen=True):
    """A family's `SAFEGUARDS`. Templates have signs, and no syntax."""

    signs: tuple[Sign, ...] = ()
    syntax: Syntax | None = None


# Parts for the families' patterns.
IS = r"""['"]?\]?[ \t]*+(?:=>|=(?!=)|:|\(|,)\s*+"""
OFF = rf"""{IS}['"]?(?i:false|0)\b(?!\.)"""
ON = rf"{IS}(?i:true)\b"
ARGUMENTS = r"\((?:[^()]|\([^()]{0,200}+\)){0,400}+\)"
PATH = r"""\(\s*+r?['"`][^'"`\n]{0,200}+['"`]"""
ACCESS_WORDS = "auth login logged signed admin role permi jwt token csrf protect user owner staff"
# The usual names of middleware that turns callers away, in any letter case and with or without underscores.
GUARD_NAME = (
    r"\b(?i:(?:requires?|ensure|is|verify|check|must_?be|with|has|only)_?"
    r"(?:auth|login|logged_?in|signed_?in|admin|role|permission|jwt|token|user\b|owner|staff)\w*+"
    r"|(?:basic|jwt|bearer|api|token|user|admin)?_?auth(?:enticat\w++|ori[sz]\w++|n|z)?"
    r"(?:_?(?:middleware|guard|required))?|(?:admin|login|jwt)_?(?:only|required|middleware|guard)|csrf\w*+|protect)\b"
)

_SQL_NAME = r"[^\s;\"'`]{0,200}+"
_IN_ANY_LANGUAGE = (
    # libcurl's options have these names in each of its bindings.
    Sign("check_off", "ssl_verify", rf"""['"]?\b(?:CURLOPT_)?SSL_VERIFY(?:PEER|HOST){IS}(?:0L?|(?i:false))\b"""),
    Sign(
        "destruction",
        "drop delete truncate",
        r"\b(?:DROP (?:TABLE|DATABASE|SCHEMA|COLUMN)|DELETE FROM|TRUNCATE )"
        # In lower case these words may be prose, unless the statement ends after the table or goes on as SQL.
        rf"|\b(?:drop table|delete from|truncate table) {_SQL_NAME}"
        r"(?: (?:where|exists|cascade|using)\b| ?[;\"'`]|[ \t]*+(?m:$))",
        in_strings=True,
    ),
    Sign("destruction", "rm", r"""(?:(?m:^)[ \t]*+|["'`]|[;&] |sudo )rm(?: |["'], *["'])-[a-z]{0,4}[rR]""", "", True),
    Sign(
        "access_check",
        "403 401 forbidden denied unauthori",
        r"\b(?:raise|throw|return|abort\w*|head|render|status|sendStatus|Error|WriteHeader|Abort\w*+|Err)\b"
        r"[^\n;{]{0,80}?(?:\b40[13]\b|[fF]orbid|FORBIDDEN|(?:Permission|Access)Denied|[uU]n[aA]uthori[sz]ed"
        r"|UNAUTHORIZED)",
    ),
)


def syntax_of(language: str | None) -> Syntax | None:
    """How to read the syntax tree of a language, if it is analysed."""
    return _table(language).syntax


@cache
def signs_of(language: str | None, *kinds: Kind) -> list[Sign]:
    """The signs of some kinds to look for in a language."""
    signs = (sign for sign in (*_table(language).signs, *_IN_ANY_LANGUAGE) if sign.kind in kinds)
    return [sign for sign in signs if not sign.languages or language in sign.languages.split()]


def _table(language: str | None) -> Safeguards:
    return table_of(family_of(language), "safeguards") or Safeguards()
