"""The file score: how much breaks if this file is wrong, and where that stands among the project's source files.

score = 1.2 × min(fan_in, 50) + (25 if a public contract) + 0.15 × (100 − coverage)
"""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import Literal

import msgspec

Band = Literal["Safe", "Moderate", "Risky", "Critical"]

FAN_IN_CAP = 50
# Points are whole numbers of this unit, so that 55.5 is never computed as 55.4999.
_UNIT = 10_000
_PER_DEPENDENT = 12_000
_FOR_CONTRACT = 250_000
_PER_UNCOVERED_HUNDREDTH = 15
_BANDS: tuple[tuple[int, Band], ...] = ((30, "Safe"), (60, "Moderate"), (79, "Risky"))


class Factor(msgspec.Struct, frozen=True, gc=False):
    """One of the three terms of the score."""

    name: Literal["fan_in", "public_contract", "coverage"]
    points: float
    maximum: int


def file_score(*, fan_in: int, is_contract: bool, coverage: float | None) -> int:
    """The score, from 0 to 100.

    `coverage` is a percentage with at most two decimals; unmeasured costs as much as none.
    """
    return (sum(_units(fan_in, is_contract, coverage)) + _UNIT // 2) // _UNIT


@lru_cache(maxsize=4096)  # many files have the same
def factors(*, fan_in: int, is_contract: bool, coverage: float | None) -> tuple[Factor, ...]:
    """The points that each term adds to the score, before rounding."""
    dependents, contract, uncovered = (units / _UNIT for units in _units(fan_in, is_contract, coverage))
    return Factor("fan_in", dependents, 60), Factor("public_contract", contract, 25), Factor("coverage", uncovered, 15)


@lru_cache(maxsize=256)
def band_of(score: float) -> Band:
    """The name of the range in which a score lies."""
    return next((band for highest, band in _BANDS if score < highest + 0.5), "Critical")


class Standing(msgspec.Struct, frozen=True, gc=False):
    """A file's rank by score among the source files, beside their mean and median."""

    mean: float | None
    median: float | None
    top_percent: int | None  # None for a file that is not ranked
    rank: int | None
    files: int


class Distribution:
    """The scores of a set of source files."""

    def __init__(self, counts: dict[int, int]) -> None:
        """`counts` gives the number of source files with each score."""
        self.counts = [counts.get(score, 0) for score in range(101)]
        self._up_to = list(accumulate(self.counts))
        self.files = self._up_to[-1]
        self.mean = self.median = None
        if self.files:
            self.mean = round(sum(score * files for score, files in counts.items()) / self.files, 1)
            middles = ((self.files - 1) // 2, self.files // 2)
            self.median = sum(bisect_right(self._up_to, middle) for middle in middles) / 2

    def standing(self, score: int | None) -> Standing:
        """Where a score ranks among these. Pass None for a file that is not ranked."""
        if score is None or not self.files:
            return Standing(self.mean, self.median, None, None, self.files)
        rank = self.files - self._up_to[score] + 1  # ties share a rank
        return Standing(self.mean, self.median, min(100, -(-100 * rank // self.files)), rank, self.files)

    def by_band(self) -> dict[Band, int]:
        """How many files are in each band, the riskiest first."""
        bands: dict[Band, int] = {}
        for score in reversed(range(101)):
            bands[band_of(score)] = bands.get(band_of(score), 0) + self.counts[score]
        return bands


def _units(fan_in: int, is_contract: bool, coverage: float | None) -> tuple[int, int, int]:
    uncovered_hundredths = 10_000 - round(100 * (coverage or 0))
    return (
        _PER_DEPENDENT * min(fan_in, FAN_IN_CAP),
        _FOR_CONTRACT * is_contract,
        _PER_UNCOVERED_HUNDREDTH * uncovered_hundredths,
    )
