"""The forecast: the chance that a file gets a bug fix in the next six months. docs/forecast.md has the evidence.

log odds = offset + Σ weight × ln(1 + value), where the offset calibrates it to the repository.
"""

from math import exp, log1p

import msgspec

# benchmarks/fit_forecast.py fits these.
WEIGHTS = {"lines": 0.46, "bug_fixes": 0.63, "commits": 0.28, "authors": 0.39, "fan_out": 0.22, "age_months": -0.21}
# A shorter file takes as long to open and place as one of this length.
SHORTEST_READ = 30

_LINES, _FIXES, _COMMITS, _AUTHORS, _FAN_OUT, _AGE = WEIGHTS.values()


class Forecast(msgspec.Struct, frozen=True, gc=False):
    """The chance of a bug fix in the next six months; None where history is too thin to tell."""

    probability: float | None = None
    density: float | None = None  # that probability for each 1,000 lines


class Signs(msgspec.Struct, frozen=True, gc=False):
    """What the forecast knows of a file. A commit counts for 1 at the head's date, and half as much each year."""

    lines: int
    bug_fixes: float
    commits: float
    authors: float  # each counts as much as their latest commit
    fan_out: int
    age_months: float

    def strength(self) -> float:
        """The log odds without the offset. It orders files even where there is no calibration."""
        return (
            _LINES * log1p(self.lines)
            + _FIXES * log1p(self.bug_fixes)
            + _COMMITS * log1p(self.commits)
            + _AUTHORS * log1p(self.authors)
            + _FAN_OUT * log1p(self.fan_out)
            + _AGE * log1p(self.age_months)
        )

    def density(self, offset: float) -> float:
        """The chance of a fix for each 1,000 lines."""
        return 1000 * chance(self.strength() + offset) / max(self.lines, SHORTEST_READ)


class Term(msgspec.Struct, frozen=True, gc=False):
    """What one of a file's signs adds to its forecast."""

    name: str
    value: float
    weight: float
    odds_ratio: float  # what it multiplies the odds by


def terms_of(signs: Signs) -> list[Term]:
    """Splits a file's forecast into its terms."""
    values = ((name, getattr(signs, name), weight) for name, weight in WEIGHTS.items())
    return [Term(name, round(value, 2), weight, round((1 + value) ** weight, 2)) for name, value, weight in values]


def chance(log_odds: float) -> float:
    """The probability that these log odds stand for."""
    return 1 / (1 + exp(-log_odds))


def as_percent(probability: float) -> str:
    """A probability in whole percent, which never claims certainty by rounding to 0% or 100%."""
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"
