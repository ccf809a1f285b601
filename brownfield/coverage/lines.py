"""What a report says about one file."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec

# A few bytes can claim a span of any length, so the total is limited.
MOST_SPANNED_LINES = 25_000_000


class UnusableReport(Exception):
    """A report that cannot be read. The message completes "The coverage report X ..."."""


class UnknownFormat(UnusableReport):
    """A file that is no coverage report, as far as Brownfield can tell."""

    def __init__(self) -> None:
        super().__init__("is in no format that Brownfield reads")


class ReportedLines(msgspec.Struct, frozen=True, gc=False):
    """One entry of a report: lines of one file. A report may have any number of these for a file."""

    path: str  # as the report spells it
    # None where the report lists only the lines that ran, and the rest must come from the source.
    measurable: Sequence[int] | None
    covered: Sequence[int]
    roots: tuple[str, ...] = ()  # folders that the report says `path` may be relative to
    is_by_package: bool = False  # `path` is a declared package and a file's name, as in JaCoCo
    has_exclusions_left: bool = False  # comments in the source may exclude some of these lines, as in SimpleCov
    test: str = ""  # the test that ran the covered lines, as the report names it; empty for the whole run


class LineCoverage(msgspec.Struct, frozen=True, gc=False):
    """A file's measurable and covered line numbers, ascending. Every covered line is measurable."""

    measurable: Sequence[int]
    covered: Sequence[int]

    @property
    def missed(self) -> list[int]:
        """The measurable lines that did not run."""
        return sorted(set(self.measurable).difference(self.covered))

    @property
    def percent(self) -> float:
        """To two decimals, and 0 or 100 only when exactly so. A file with nothing to run misses nothing."""
        covered, measurable = len(self.covered), len(self.measurable)
        if covered == measurable:
            return 100.0
        return min(9_999, max(covered > 0, (20_000 * covered + measurable) // (2 * measurable))) / 100

    def missed_ranges(self) -> list[tuple[int, int]]:
        """First and last line of each stretch with no covered line in it."""
        ranges: list[tuple[int, int]] = []
        covered, in_stretch = set(self.covered), False
        for line in self.measurable:
            if line not in covered:
                ranges.append((ranges.pop()[0] if in_stretch else line, line))
            in_stretch = line not in covered
        return ranges


class StrayPath(msgspec.Struct, frozen=True, order=True):
    """A path in a report that was not used."""

    report: str
    path: str
    reason: Literal["unmatched", "ambiguous"]
    candidates: tuple[str, ...] = ()  # the first few


def line_array(lines: Iterable[int] = ()) -> "array[int]":
    """Line numbers in four bytes each, as a report may list ten million. Raises OverflowError at an absurd one."""
    return array("I", lines)


def distinct(lines: Iterable[int]) -> "array[int]":
    """The lines in order, each once, and without line 0, where some tools put code that a compiler made up."""
    return line_array(sorted(set(lines) - {0}))
