"""The forecast: the chance that a file gets a bug fix in the next six months. docs/forecast.md has the evidence.

log odds = offset + Σ weight × ln(1 + value), where the offset calibrates it to the repository.
"""

from collections import Counter
from collections.abc import Iterable
from math import exp, log1p

import msgspec

# benchmarks/fit_forecast.py fits these.
WEIGHTS = {"lines": 0.512, "commits": 0.335, "bug_fixes": 0.593}
# A shorter file takes as long to open and place as one of this length.
SHORTEST_READ = 10

_LINES, _COMMITS, _FIXES = WEIGHTS.values()
_STEPS_PER_UNIT = 100


class Forecast(msgspec.Struct, frozen=True, gc=False):
    probability: float | None = None
    density: float | None = None  # that probability for each 1,000 lines


class Signs(msgspec.Struct, frozen=True, gc=False):
    """What the forecast knows of a file. A commit counts for 1 at the head's date, and half as much each year."""

    lines: int
    commits: float
    bug_fixes: float

    def strength(self) -> float:
        """The log odds, but for the offset. It orders files even where there is no calibration."""
        return _LINES * log1p(self.lines) + _COMMITS * log1p(self.commits) + _FIXES * log1p(self.bug_fixes)

    def density(self, offset: float) -> float:
        return 1000 * chance(self.strength() + offset) / max(self.lines, SHORTEST_READ)


class Term(msgspec.Struct, frozen=True):
    name: str
    value: float
    weight: float
    odds_ratio: float  # what it multiplies the odds by


def terms_of(signs: Signs) -> list[Term]:
    values = ((name, getattr(signs, name), weight) for name, weight in WEIGHTS.items())
    return [Term(name, round(value, 2), weight, round((1 + value) ** weight, 2)) for name, value, weight in values]


def chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def offset_for(strengths: Iterable[float], expected: float) -> float:
    """The offset at which the chances of these files add up to `expected`."""
    # A histogram is quick to search, and its sum does not depend on the order of the files.
    files = sorted(Counter(round(strength * _STEPS_PER_UNIT) for strength in strengths).items())
    low, high = -40.0, 10.0
    while high - low > 1e-4:
        middle = (low + high) / 2
        total = sum(count * chance(step / _STEPS_PER_UNIT + middle) for step, count in files)
        low, high = (middle, high) if total < expected else (low, middle)
    return round(low, 3)
