"""How many of a repository's files will be fixed in the next six months, judged by how many lately were."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

import msgspec

from brownfield.history.periods import DAY, SIX_MONTHS, YEAR
from brownfield.risk.forecast import Forecast, Signs, chance

_FEWEST_COMMITS = 10
FEWEST_FIXES = 3
_FEWEST_DAYS = 90
# Of a repository with the usual rate of fixes.
_USUAL_OFFSET = -4.6
_STEPS_PER_UNIT = 100
# A hotspot's chance of a fix is among this share of the repository's highest, within the two bounds below.
_HOT_SHARE = 0.15
_NEVER_HOT_BELOW, ALWAYS_HOT_FROM = 0.05, 0.2


class Calibration(msgspec.Struct, frozen=True):
    """Fits the forecast to one repository's rate of bug fixes."""

    offset: float = _USUAL_OFFSET
    caveat: str = "there is no history"  # why it gives no probabilities; empty where it does
    hot_from: float = ALWAYS_HOT_FROM  # the least chance of a fix that makes a file a hotspot

    def forecast(self, signs: Signs) -> Forecast:
        """A file's forecast, which is empty where there is a caveat."""
        if self.caveat:
            return Forecast()
        return Forecast(round(chance(signs.strength() + self.offset), 6), round(signs.density(self.offset), 6))

    def is_high(self, forecast: Forecast) -> bool:
        """Whether a forecast makes its file a hotspot."""
        return forecast.probability is not None and forecast.probability >= self.hot_from


class FixRecord(msgspec.Struct, frozen=True):
    """The repository's history, as of its head commit."""

    commits: int
    fixes: int
    span: int  # seconds from the first commit to the head
    since_fix: Sequence[int]  # seconds from each file's latest fix, for the files that have had one


class Strengths:
    """The uncalibrated log odds of all source files.

    They are kept as a histogram, which is quick to sum, and whose sum does not depend on the files' order.
    """

    def __init__(self, strengths: Iterable[float]) -> None:
        self._files = sorted(Counter(round(strength * _STEPS_PER_UNIT) for strength in strengths).items())
        self.count = sum(files for _, files in self._files)

    def total_chance(self, offset: float) -> float:
        """How many files are expected to be fixed, at this offset."""
        return sum(files * chance(step / _STEPS_PER_UNIT + offset) for step, files in self._files)

    def least_in_top(self, share: float) -> float:
        """The lowest strength among the strongest `share` of the files."""
        seen = accumulate(files for _, files in reversed(self._files))
        steps = (
            step for (step, _), files in zip(reversed(self._files), seen, strict=True) if files >= share * self.count
        )
        return next(steps, 0) / _STEPS_PER_UNIT

    def offset_for(self, expected: float) -> float:
        """The offset at which the chances add up to `expected`."""
        low, high = -40.0, 10.0
        while high - low > 1e-4:
            middle = (low + high) / 2
            low, high = (middle, high) if self.total_chance(middle) < expected else (low, middle)
        return round(low, 3)


def calibrate(strengths: Strengths, record: FixRecord) -> Calibration:
    """Finds the offset for a repository, or says why its history is too thin for one."""
    if record.commits < _FEWEST_COMMITS or record.span < _FEWEST_DAYS * DAY:
        return Calibration(caveat=f"history is too thin (under {_FEWEST_COMMITS} commits or {_FEWEST_DAYS} days)")
    if record.fixes < FEWEST_FIXES:
        return Calibration(caveat=f"history is too thin (under {FEWEST_FIXES} commits read as bug fixes)")
    offset = strengths.offset_for(expected_files(strengths, record))
    high_here = chance(strengths.least_in_top(_HOT_SHARE) + offset)
    return Calibration(offset, "", round(min(max(high_here, _NEVER_HOT_BELOW), ALWAYS_HOT_FROM), 6))


def expected_files(strengths: Strengths, record: FixRecord) -> float:
    """How many files will be fixed in the next six months.

    This is mostly the recent count. That is noisy, so the usual rate steadies it, capped by the last two years' count.
    """
    periods = (SIX_MONTHS // 2, SIX_MONTHS, 2 * YEAR)
    quarter, half_year, two_years = (sum(since <= period for since in record.since_fix) for period in periods)
    usual = min(strengths.total_chance(_USUAL_OFFSET), 2 * two_years + 2)
    return min(0.5 + 0.6 * quarter + 0.4 * half_year + 0.3 * usual, 0.9 * strengths.count)
