"""The files that are high on both figures: much breaks if they are wrong, and they are likely to need a fix."""

import msgspec

from brownfield.answers.file_risk import FileRisk
from brownfield.risk.score import band_of

_LEAST_SCORE = next(score for score in range(101) if band_of(score) != "Safe")
_RULE = "High on both: a score above Safe, and a forecast in the top fifth of source files."
_NO_FORECAST = "There is no forecast to set against the score: it needs more history than this map has."


class Hotspots(msgspec.Struct, frozen=True):
    least_score: int
    least_forecast: float | None  # None where no file has a forecast
    rule: str

    def includes(self, file: FileRisk) -> bool:
        chance = file.forecast.probability
        if file.role != "source" or file.score is None or chance is None or self.least_forecast is None:
            return False
        return file.score >= self.least_score and chance >= self.least_forecast


def find_hotspots(ranked: list[FileRisk]) -> Hotspots:
    chances = sorted(chance for file in ranked if (chance := file.forecast.probability) is not None)
    if not chances:
        return Hotspots(_LEAST_SCORE, None, _NO_FORECAST)
    return Hotspots(_LEAST_SCORE, chances[len(chances) * 4 // 5], _RULE)
