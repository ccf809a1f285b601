"""A diff, as plain records."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import msgspec

from brownfield.languages.lexing import Masked, masked
from brownfield.memoising import memoised

Status = Literal["added", "modified", "deleted", "renamed", "copied"]


class Excerpt(msgspec.Struct, frozen=True, dict=True):
    """One side of a hunk. A diff taken from commits has one hunk for each file, which holds all of it."""

    first_line: int
    text: str
    changed: list[int]  # which of its lines, from 0, are added or removed
    heading: str = ""  # the unindented line above it, which git quotes in the hunk's header

    @memoised
    def masked(self, language: str | None) -> Masked:
        """Its text without comments, and without strings too. Every check shares this one reading."""
        return masked(self.text, language)

    def changed_lines(self, stand_in: str | None = None) -> Iterator[tuple[int, str]]:
        """The added or removed lines, with their numbers. `stand_in` replaces the text, line for line."""
        return iter(self._own_changed_lines if stand_in is None else self._changed_in(stand_in))

    @cached_property
    def _own_changed_lines(self) -> list[tuple[int, str]]:
        return self._changed_in(self.text)

    def _changed_in(self, text: str) -> list[tuple[int, str]]:
        lines = text.split("\n", max(self.changed) + 1) if self.changed else []
        return [(self.first_line + at, lines[at]) for at in self.changed]

    def span_of(self, first: int, last: int) -> tuple[int, int]:
        """The offsets at which a run of its lines, counted from 0, starts and ends. The run may overhang the text."""
        lengths = [len(line) + 1 for line in self.text.split("\n")]
        return sum(lengths[: max(first, 0)]), sum(lengths[: last + 1])


class FileDiff(msgspec.Struct, frozen=True):
    """What a change does to one file. `before` and `after` hold the two sides of each hunk."""

    path: str
    old_path: str  # the same, unless it was renamed or copied
    status: Status
    before: list[Excerpt] = []
    after: list[Excerpt] = []
    is_binary: bool = False
    is_submodule: bool = False
    old_mode: str = ""  # as git writes it, such as `100755`; empty where the file or the diff has none
    mode: str = ""

    @property
    def is_link(self) -> bool:
        """Whether it is a symbolic link, before or after."""
        return "120000" in (self.old_mode, self.mode)

    @property
    def changes_mode(self) -> bool:
        """Whether a file that stays gains or loses its executable bit, or turns into a link or out of one."""
        return bool(self.old_mode and self.mode) and self.old_mode != self.mode

    @property
    def added(self) -> int:
        """How many lines are added."""
        return sum(len(excerpt.changed) for excerpt in self.after)

    @property
    def removed(self) -> int:
        """How many lines are removed."""
        return sum(len(excerpt.changed) for excerpt in self.before)

    def added_lines(self) -> Iterator[tuple[int, str]]:
        """The added lines, with their numbers in the new file."""
        return (line for excerpt in self.after for line in excerpt.changed_lines())


class OwnCommit(msgspec.Struct, frozen=True):
    """One of the commits that make up a change."""

    sha: str
    author_name: str
    author_email: str
    committed: int  # 0 where it is not known
    message: str
