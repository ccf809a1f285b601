"""Where is the risk? Source files in rank order."""

from typing import Literal

import msgspec

from brownfield.answers.caveats import report_warnings
from brownfield.answers.file_risk import FileRisk, file_risks
from brownfield.answers.lookup import find_path
from brownfield.answers.risk_summary import reasons_in_brief
from brownfield.errors import BrownfieldError
from brownfield.languages.file_types import record_of
from brownfield.mapping.forecasting import calibration_of, signs_of
from brownfield.mapping.session import Map
from brownfield.repository.paths import is_within, parent
from brownfield.risk.forecast import chance
from brownfield.risk.score import Band, Distribution
from brownfield.store.database import Database
from brownfield.store.files import File, files_by_id, manifest_problems
from brownfield.store.history import history_state
from brownfield.store.scores import (
    count_unranked_examples,
    ranked_scores,
    score_counts,
    scored_languages,
    unscored_sources,
)
from brownfield.text import count, listing, quoted

Order = Literal["score", "priority", "forecast", "density"]
_FILES_IN_A_FIXTURE = 5
_LEADERS = 20
_FILES_TO_LOOK_AT_FIRST = 5


class LeadingFile(msgspec.Struct, frozen=True):
    """One of the few files of highest priority; or of highest forecast, where most of the code has no score."""

    path: str
    score: int | None
    band: Band | None
    priority: float | None
    needs_care: bool
    rank_by_score: int | None  # in the folder; ties share a rank
    reason: str


class Leaderboard(msgspec.Struct, frozen=True):
    """A folder's riskiest source files, and how the scores of all of them are spread."""

    path: str  # the folder; empty for the whole repository
    by: Order
    source_files: int
    unscored_files: int  # source files in a language that is not analysed
    example_files: int  # source files among examples, playgrounds and fixtures, which are not ranked with the others
    score_counts: list[int]  # how many source files have each score from 0 to 100
    mean: float | None
    median: float | None
    bands: dict[Band, int]
    look_first: list[LeadingFile]  # empty where history is too thin for a forecast
    files: list[FileRisk]
    warnings: list[str]


def leaderboard(project: Map, typed: str | None, *, top: int | None, by: Order = "score") -> Leaderboard:
    """Ranks the source files under a path as the user typed it, or in the whole repository."""
    return rank_folder(project, "" if typed is None else find_path(project, typed), top=top, by=by)


def rank_folder(
    project: Map, folder: str, *, top: int | None, by: Order = "score", orders: "Orders | None" = None
) -> Leaderboard:
    """Ranks the source files of a mapped folder, and keeps the `top` ones, or all for None.

    `orders` are the folder's, where the caller has them already.
    """
    orders = orders or Orders(project.database, folder)
    ranked = orders.by(by)[:top]
    leading = [] if calibration_of(project.database).caveat else orders.leading()
    by_id = files_by_id(project.database, ranked + leading)
    risks = dict(zip(by_id, file_risks(project, list(by_id.values())), strict=True))
    files, scores = [by_id[file] for file in ranked], Distribution(score_counts(project.database, folder))
    unscored = unscored_sources(project.database, folder)
    return Leaderboard(
        path=folder,
        by=by,
        source_files=scores.files,
        unscored_files=sum(unscored.values()),
        example_files=count_unranked_examples(project.database, folder),
        score_counts=scores.counts,
        mean=scores.mean,
        median=scores.median,
        bands=scores.by_band(),
        look_first=_look_first([risks[file] for file in leading], scores),
        files=[risks[file] for file in ranked],
        warnings=_warnings(project.database, files, scores.files, unscored, by),
    )


def files_over(board: Leaderboard, limit: int) -> int:
    """How many files, listed or not, score above `limit`.

    Where none does but most have no score, it raises an error, so that a gate never passes on unknown code.
    """
    over = sum(board.score_counts[limit + 1 :])
    if not over and (not board.source_files or board.unscored_files > board.source_files):
        total = count(board.source_files + board.unscored_files, "source file")
        hint = "Name a folder in a language that Brownfield analyses, or `exclude` the others."
        raise BrownfieldError(f"--fail-over cannot judge: {board.source_files:,} of {total} here have a score.", hint)
    return over


class Orders:
    """The ids of a folder's source files, in each order. The forecast breaks ties, and then the path."""

    def __init__(self, database: Database, folder: str) -> None:
        self._scores, self._offset = ranked_scores(database, folder), calibration_of(database).offset
        self._signs = signs_of(database, self._scores)
        self._chances = {file: chance(each.strength() + self._offset) for file, each in self._signs.items()}
        self._by_forecast = sorted(
            filter(self._signs.__contains__, self._scores), key=lambda file: -self._chances[file]
        )

    def leading(self) -> list[int]:
        """The few files to look at first. The scored ones cannot stand for code that is mostly not analysed."""
        unscored = sum(score is None for score in self._scores.values())
        return self.by("forecast" if 2 * unscored > len(self._scores) else "priority")[:_FILES_TO_LOOK_AT_FIRST]

    def by(self, order: Order) -> list[int]:
        """History needs no parser, so the orders that rest on it alone hold the files without a score too."""
        if order == "forecast":
            return self._by_forecast
        if order == "density":
            return sorted(self._by_forecast, key=lambda file: -self._signs[file].density(self._offset))
        weights = {
            file: score * self._chances[file] if order == "priority" else score
            for file in self._by_forecast
            if (score := self._scores[file]) is not None
        }
        return sorted(weights, key=weights.__getitem__, reverse=True)


def _look_first(risks: list[FileRisk], scores: Distribution) -> list[LeadingFile]:
    """A file that is Safe and needs no care is not listed, however little there is to list."""
    return [
        LeadingFile(
            risk.path,
            risk.score,
            risk.band,
            risk.priority,
            needs_care=bool(risk.care),
            rank_by_score=scores.standing(risk.score).rank,
            reason=reasons_in_brief(risk),
        )
        for risk in risks
        if risk.care or risk.band not in ("Safe", None)
    ]


def _warnings(database: Database, listed: list[File], scored: int, unscored: dict[str, int], by: Order) -> list[str]:
    warnings = [history_state(database).caveat, *report_warnings(database)]
    if by != "score" and (caveat := calibration_of(database).caveat):
        warnings.append(f"The forecast gives no probabilities, and this order is rough, because {caveat}.")
    # Nearly every project has a few scripts. They are counted in the totals, and need no warning.
    if not all(record_of(language).is_shell for language in unscored) or sum(unscored.values()) > scored:
        files = count(sum(unscored.values()), "source file has", "source files have")
        remedy = " `--by forecast` ranks them too, by their history." * (by in ("score", "priority"))
        warnings.append(f"{files} no score, as Brownfield does not analyse {listing(list(unscored))}.{remedy}")
    manifests = sorted({problem.path for problem in manifest_problems(database)})
    if broken := [quoted(path) for path in manifests if _may_alter_ranking(database, path, listed)]:
        warnings.append(f"Edges may be missing: {listing(broken)} could not be used in full. See `brownfield doctor`.")
    return [warning for warning in warnings if warning]


def _may_alter_ranking(database: Database, manifest: str, listed: list[File]) -> bool:
    """Whether a broken manifest deserves a warning.

    It does not where it governs only a few files far down the list, as in a test fixture. One that governs no file
    does, because other manifests may extend it.
    """
    folder = parent(manifest)
    governed = sum(scored_languages(database, folder).values())
    return not 0 < governed <= _FILES_IN_A_FIXTURE or any(is_within(file.path, folder) for file in listed[:_LEADERS])
