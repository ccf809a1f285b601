"""Everything that the page shows, for the whole repository at once."""

import os
from collections.abc import Iterator

import msgspec

from brownfield.answers.cycles import Cycle, cycles
from brownfield.answers.doctor import Diagnosis, diagnose
from brownfield.answers.file_risk import FileRisk, file_risks
from brownfield.answers.leaderboard import Leaderboard, leaderboard
from brownfield.answers.scorecard import Scorecard, scorecards
from brownfield.mapping.forecasting import calibration_of
from brownfield.mapping.session import Map
from brownfield.risk.score import band_of
from brownfield.store.files import File, code_files, files_at

# A shortest loop through every file of a group takes time that grows with the square of the group.
_LARGEST_CYCLE_SEARCHED = 500
_LEAST_HOT_SCORE = next(score for score in range(101) if band_of(score) != "Safe")
_ALWAYS_HOT_FORECAST = 0.5
_HOTSPOT_RULE = "High on both: a score above Safe, and a forecast in the top tenth of source files or of 50% or more."


class Hotspots(msgspec.Struct, frozen=True):
    """The thresholds above which a file is both costly to break and likely to need a fix."""

    least_score: int
    least_forecast: float | None  # None where no file has a forecast
    rule: str

    def includes(self, file: FileRisk) -> bool:
        """Whether a source file is over both thresholds."""
        chance = file.forecast.probability
        if file.role != "source" or file.score is None or chance is None or self.least_forecast is None:
            return False
        return file.score >= self.least_score and chance >= self.least_forecast


class Report(msgspec.Struct, frozen=True):
    """The data of the HTML report."""

    name: str
    board: Leaderboard
    hotspots: Hotspots
    cycles: list[Cycle]
    diagnosis: Diagnosis
    files: list[FileRisk]  # the leaderboard's, then the rest of the code and whatever it uses
    cards: Iterator[Scorecard]  # of `files`; each is made when it is asked for, so the map must still be open


def gather_report(project: Map) -> Report:
    """Reads the leaderboard, cycles and diagnosis, and prepares a scorecard for every file."""
    board, diagnosis = leaderboard(project, None, top=None), diagnose(project)
    by_path = {file.path: file for file in code_files(project.database)}
    ranked = [by_path.pop(file.path) for file in board.files]
    others = list(by_path.values())
    return Report(
        name=os.fsencode(os.path.basename(project.repository.root)).decode(errors="replace"),
        board=board,
        hotspots=_hotspots(board.files, calibration_of(project.database).caveat),
        cycles=cycles(project).cycles,
        diagnosis=diagnosis,
        files=board.files + file_risks(project, others),
        cards=_cards(project, ranked + others, files_at(project.database, (lead.path for lead in board.look_first))),
    )


def _hotspots(ranked: list[FileRisk], caveat: str) -> Hotspots:
    """`caveat` says why the forecast gives no probabilities, where it gives none."""
    chances = sorted(chance for file in ranked if (chance := file.forecast.probability) is not None)
    if not chances:
        return Hotspots(_LEAST_HOT_SCORE, None, f"There is no forecast, because {caveat or 'no file is ranked'}.")
    return Hotspots(_LEAST_HOT_SCORE, min(_ALWAYS_HOT_FORECAST, chances[len(chances) * 9 // 10]), _HOTSPOT_RULE)


def _cards(project: Map, files: list[File], outlined: list[File]) -> Iterator[Scorecard]:
    for done, card in enumerate(
        scorecards(project, files, outlined=outlined, largest_cycle_searched=_LARGEST_CYCLE_SEARCHED), 1
    ):
        project.progress.advance("Writing scorecards", done, len(files))
        yield card
