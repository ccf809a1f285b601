"""A riskier and a safer file to set beside this one."""

from typing import Literal

import msgspec

from brownfield.answers.file_risk import factors_of
from brownfield.risk.score import Band, band_of
from brownfield.store.database import Database
from brownfield.store.files import File
from brownfield.store.scores import nearest_in_score
from brownfield.text import count

# A neighbour one point away teaches nothing, so a clear difference is preferred.
_TELLING_DIFFERENCE = 5


class Comparison(msgspec.Struct, frozen=True):
    """Another source file, and the factor that most sets its score apart."""

    relation: Literal["riskier", "safer"]
    path: str
    score: int
    band: Band
    factor: str
    reason: str


def compare(database: Database, file: File) -> list[Comparison]:
    """Picks a riskier and a safer source file whose scores are near this one's, where there are such."""
    if file.score is None:
        return []
    others = (
        nearest_in_score(database, file, sign * _TELLING_DIFFERENCE) or nearest_in_score(database, file, sign)
        for sign in (1, -1)
    )
    return [_comparison(file, other) for other in others if other]


def _comparison(file: File, other: File) -> Comparison:
    assert file.score is not None and other.score is not None
    direction = 1 if other.score > file.score else -1
    pairs = zip(factors_of(file), factors_of(other), strict=True)
    factor = max(pairs, key=lambda pair: direction * (pair[1].points - pair[0].points))[0].name
    reasons = {
        "fan_in": f"it has {count(other.fan_in, 'dependent')}, against {file.fan_in:,}",
        "public_contract": "it is a public contract" if other.contract else "it is not a public contract",
        "coverage": f"its coverage is {_coverage(other)}, against {_coverage(file)}",
    }
    relation: Literal["riskier", "safer"] = "riskier" if direction > 0 else "safer"
    return Comparison(relation, other.path, other.score, band_of(other.score), factor, reasons[factor])


def _coverage(file: File) -> str:
    return "unmeasured" if file.coverage is None else f"{file.coverage:g}%"
