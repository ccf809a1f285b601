"""How many of a repository's files will be fixed in the next six months, judged by how many lately were."""

from collections.abc import Sequence

import msgspec

from brownfield.history.periods import DAY, SIX_MONTHS, YEAR
from brownfield.risk.forecast import Forecast, Signs, chance, offset_for

_FEWEST_COMMITS = 10
FEWEST_FIXES = 3
_FEWEST_DAYS = 90
# Of a repository with the usual rate of fixes.
_USUAL_OFFSET = -4.803


class Calibration(msgspec.Struct, frozen=True):
    offset: float = _USUAL_OFFSET
    expected_files: float | None = None  # None where history is too thin to give probabilities
    caveat: str = "there is no history"  # why so

    def forecast(self, signs: Signs) -> Forecast:
        if self.expected_files is None:
            return Forecast()
        return Forecast(round(chance(signs.strength() + self.offset), 6), round(signs.density(self.offset), 6))


class FixRecord(msgspec.Struct, frozen=True):
    """The repository's history, as of its head commit."""

    commits: int
    fixes: int
    span: int  # seconds from the first commit to the head
    since_fix: Sequence[int]  # seconds from each file's latest fix, for the files that have had one


def calibrate(strengths: Sequence[float], record: FixRecord) -> Calibration:
    if record.commits < _FEWEST_COMMITS or record.span < _FEWEST_DAYS * DAY:
        return Calibration(caveat=f"history is too thin (under {_FEWEST_COMMITS} commits or {_FEWEST_DAYS} days)")
    if record.fixes < FEWEST_FIXES:
        return Calibration(caveat=f"history is too thin (under {FEWEST_FIXES} commits read as bug fixes)")
    expected = expected_files(len(strengths), record)
    return Calibration(offset_for(strengths, expected), round(expected, 1), "")


def expected_files(files: int, record: FixRecord) -> float:
    half_year, year = (sum(since <= period for since in record.since_fix) for period in (SIX_MONTHS, YEAR))
    return min(0.5 + 0.5 * half_year + 0.3 * year, 0.9 * files)
