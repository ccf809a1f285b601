"""Sets a file beside a riskier and a safer one, and says what makes the difference."""

from functools import cache, partial
from typing import Literal

import msgspec

from brownfield.answers.care import CareFinder
from brownfield.answers.file_risk import factors_of
from brownfield.risk.score import Band, band_of
from brownfield.store.files import File, files_by_id
from brownfield.store.scores import source_scores, sources_with_score
from brownfield.text import count

# A neighbour one point away teaches nothing, so a clear difference is preferred.
_TELLING_DIFFERENCE = 5


class Comparison(msgspec.Struct, frozen=True):
    """Another source file, and the factor that most sets its score apart."""

    relation: Literal["riskier", "safer"]
    path: str
    score: int
    band: Band
    needs_care: bool
    factor: str
    reason: str


def comparisons(finder: CareFinder, files: list[File]) -> dict[int, list[Comparison]]:
    """By id, a riskier and a safer source file whose scores are near each file's, where there are such.

    Among files of one score it prefers the same module, then the same area, then the longest. Only an example is
    compared with examples.
    """
    database = finder.database
    scores = cache(partial(source_scores, database))
    near = cache(lambda score, with_examples: _near_scores(score, scores(with_examples)))
    peers = cache(lambda score, with_examples: _best_by_place(sources_with_score(database, score, with_examples)))

    def peer(file: File, score: int) -> int:
        best = peers(score, bool(file.is_example))
        places = ((file.module, file.area), (file.module, None), (None, file.area), (None, None))
        return next(best[place] for place in places if place in best)

    scored = [file for file in files if file.score is not None]
    chosen = {file.id: [peer(file, score) for score in near(file.score, bool(file.is_example))] for file in scored}
    others = files_by_id(database, {other for each in chosen.values() for other in each})
    care = finder.of(list(others.values()))
    return {
        file.id: [_comparison(file, others[other], needs_care=bool(care[other])) for other in chosen.get(file.id, ())]
        for file in files
    }


def _near_scores(score: int, scores: list[int]) -> list[int]:
    """Of the ascending `scores`, one above `score` and one below, where there are any."""
    sides = [each for each in scores if each > score], [each for each in reversed(scores) if each < score]
    return [
        next((each for each in side if abs(each - score) >= _TELLING_DIFFERENCE), side[0]) for side in sides if side
    ]


def _best_by_place(sources: list[tuple[int, str, str]]) -> dict[tuple[str | None, str | None], int]:
    """The first of `sources` for each module and area, where None stands for any."""
    first_by_place = {(module, area): file for file, module, area in reversed(sources)}
    chosen = set(first_by_place.values())
    best: dict[tuple[str | None, str | None], int] = {}
    for file, module, area in (each for each in sources if each[0] in chosen):
        for place in ((module, area), (module, None), (None, area), (None, None)):
            best.setdefault(place, file)
    return best


def _comparison(file: File, other: File, *, needs_care: bool) -> Comparison:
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
    return Comparison(relation, other.path, other.score, band_of(other.score), needs_care, factor, reasons[factor])


def _coverage(file: File) -> str:
    return "unmeasured" if file.coverage is None else f"{file.coverage:g}%"
