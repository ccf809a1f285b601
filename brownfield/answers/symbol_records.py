"""The answers about symbols. They stand apart so that showing a remembered one needs no binder."""

from typing import Literal

import msgspec

from brownfield.answers.care import Care
from brownfield.languages.outlines.records import SymbolKind
from brownfield.risk.score import Band
from brownfield.store.history import Fix


class Place(msgspec.Struct, frozen=True, gc=False):
    """A line of a file."""

    path: str
    line: int


class SymbolPlace(msgspec.Struct, frozen=True, gc=False):
    """A symbol, and the line of its name."""

    id: str
    path: str
    name: str
    line: int


class User(msgspec.Struct, frozen=True, gc=False):
    """A line that uses the symbol asked about, or uses one of its users."""

    path: str
    line: int
    inside: str | None  # the innermost symbol around it, by its name in the file; None at the top level
    distance: int
    through: str  # the id of the nearer symbol that it reaches
    dispatched_from: str | None  # the id of the overridden member that it names, where it reaches that by dispatch


class SymbolHeading(msgspec.Struct, frozen=True):
    """The fields with which each answer about a symbol starts."""

    id: str
    path: str
    name: str
    kind: SymbolKind
    line: int
    end_line: int
    signature: str


class SymbolBlast(SymbolHeading, frozen=True):
    """All that uses a symbol, and the tests that reach it, the nearest first."""

    users: list[User]  # certain, and outside the tests
    tests: list[User]  # certain
    possible_users: list[User]  # at distance 1 only
    possible_tests: list[User]  # those too, and any that reach its file or a user's by a route or other convention
    tests_to_run: list[str]  # as `tests` gives them
    imports: list[Place]
    mentions: list[Place]  # its name in strings, templates and other text that is not bound
    overrides: list[SymbolPlace]  # the members that it overrides or implements
    overridden_by: list[SymbolPlace]
    subtypes: list[SymbolPlace]
    dead_ends: list[SymbolPlace]  # users with no certain user of their own: a framework or a person may start them
    not_followed: list[SymbolPlace]  # users whose own users were left out, to keep the answer quick
    warnings: list[str]


class Link(msgspec.Struct, frozen=True):
    """One step of a chain. Each end is a symbol's id, or the path of a file for its top level."""

    source: str
    target: str
    kind: Literal["use", "dispatch"]
    path: str
    line: int


class SymbolWhy(msgspec.Struct, frozen=True):
    """The shortest chain of certain uses from one symbol or file to another."""

    source: str
    target: str
    chain: list[Link]
    reverse_chain: list[Link]  # only where there is no chain
    warnings: list[str]


class SymbolRisk(SymbolHeading, frozen=True):
    """A symbol's figures."""

    complexity: int | None  # only for a function
    users: int  # the symbols and top levels outside the tests that certainly use it, also by dispatch
    user_files: int
    possible_users: int
    direct_tests: int  # test files
    coverage: float | None
    missed_lines: list[int]
    commits: int | None
    bug_fixes: int | None
    recent_bug_fixes: int | None


class SymbolCard(SymbolRisk, frozen=True):
    """A symbol's figures, with the evidence and what to do before editing it."""

    file_score: int | None
    file_band: Band | None
    file_care: list[Care]
    direct_users: list[User]
    tests: list[User]  # at any distance, the nearest first
    tests_to_run: list[str]  # as `tests` gives them
    latest_fixes: list[Fix]
    recommendation: list[str]
    warnings: list[str]


class SymbolRanking(msgspec.Struct, frozen=True):
    """A file's functions, those that need most care first."""

    path: str
    symbols: list[SymbolRisk]
    warnings: list[str]
