"""The file score: how much breaks if this file is wrong.

score = 1.2 × min(fan_in, 50) + (25 if a public contract) + 0.15 × (100 − coverage)
"""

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
    name: Literal["fan_in", "public_contract", "coverage"]
    points: float
    maximum: int


def file_score(*, fan_in: int, is_contract: bool, coverage: float | None) -> int:
    """`coverage` is a percentage with at most two decimals; unmeasured costs as much as none."""
    return (sum(_units(fan_in, is_contract, coverage)) + _UNIT // 2) // _UNIT


def factors(*, fan_in: int, is_contract: bool, coverage: float | None) -> list[Factor]:
    dependents, contract, uncovered = (units / _UNIT for units in _units(fan_in, is_contract, coverage))
    return [
        Factor("fan_in", dependents, 60),
        Factor("public_contract", contract, 25),
        Factor("coverage", uncovered, 15),
    ]


def band_of(score: float) -> Band:
    return next((band for highest, band in _BANDS if score < highest + 0.5), "Critical")


def _units(fan_in: int, is_contract: bool, coverage: float | None) -> tuple[int, int, int]:
    uncovered_hundredths = 10_000 - round(100 * (coverage or 0))
    return (
        _PER_DEPENDENT * min(fan_in, FAN_IN_CAP),
        _FOR_CONTRACT * is_contract,
        _PER_UNCOVERED_HUNDREDTH * uncovered_hundredths,
    )
