"""The files that are high on both figures: much breaks if they are wrong, and they are likely to need a fix."""

import msgspec

from brownfield.answers.file_risk import FileRisk
from brownfield.risk.score import band_of

_LEAST_SCORE = next(score for score in range(101) if band_of(score) != "Safe")
_ALWAYS_HIGH = 0.5
_RULE = "High on both: a score above Safe, and a forecast in the top tenth of source files or of 50% or more."


class Hotspots(msgspec.Struct, frozen=True):
    least_score: int
    least_forecast: float | None  # None where no file has a forecast
    rule: str

    def includes(self, file: FileRisk) -> bool:
        chance = file.forecast.probability
        if file.role != "source" or file.score is None or chance is None or self.least_forecast is None:
            return False
        return file.score >= self.least_score and chance >= self.least_forecast


def find_hotspots(ranked: list[FileRisk], caveat: str) -> Hotspots:
    """`caveat` says why the forecast gives no probabilities, where it gives none."""
    chances = sorted(chance for file in ranked if (chance := file.forecast.probability) is not None)
    if not chances:
        return Hotspots(_LEAST_SCORE, None, f"There is no forecast, because {caveat or 'no file is ranked'}.")
    return Hotspots(_LEAST_SCORE, min(_ALWAYS_HIGH, chances[len(chances) * 9 // 10]), _RULE)
