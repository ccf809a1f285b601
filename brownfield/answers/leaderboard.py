"""Where is the risk? Source files in rank order."""

from typing import Literal

import msgspec

from brownfield.answers.caveats import report_warnings
from brownfield.answers.file_risk import FileRisk, file_risks
from brownfield.answers.lookup import find_path
from brownfield.errors import BrownfieldError
from brownfield.languages.file_types import record_of
from brownfield.mapping.forecasting import calibration_of, signs_of
from brownfield.mapping.session import Map
from brownfield.repository.paths import is_within, parent
from brownfield.risk.score import Band, Distribution
from brownfield.store.database import Database
from brownfield.store.files import File, files_by_id, manifest_problems
from brownfield.store.history import history_state
from brownfield.store.scores import (
    count_unranked_examples,
    highest_scores,
    score_counts,
    scored_languages,
    unscored_sources,
)
from brownfield.text import count, listing, quoted

Order = Literal["score", "forecast", "density"]
_FILES_IN_A_FIXTURE = 5
_LEADERS = 20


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
    files: list[FileRisk]
    warnings: list[str]


def leaderboard(project: Map, typed: str | None, *, top: int | None, by: Order = "score") -> Leaderboard:
    """Ranks the source files under a path as the user typed it, or in the whole repository."""
    return rank_folder(project, "" if typed is None else find_path(project, typed), top=top, by=by)


def rank_folder(project: Map, folder: str, *, top: int | None, by: Order = "score") -> Leaderboard:
    """Ranks the source files of a mapped folder, and keeps the `top` ones, or all for None."""
    ranked = _ranked(project.database, folder, top, by)
    by_id = files_by_id(project.database, ranked)
    files = [by_id[file] for file in ranked]
    scores = Distribution(score_counts(project.database, folder))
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
        files=file_risks(project, files),
        warnings=_warnings(project.database, files, unscored, by),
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


def _ranked(database: Database, folder: str, top: int | None, by: Order) -> list[int]:
    """The forecast breaks ties in the score, and the path breaks all others."""
    scores = highest_scores(database, folder, top if by == "score" else None)
    signs, offset = signs_of(database, scores), calibration_of(database).offset
    ranked = [file for file in scores if file in signs]
    ranked.sort(key=lambda file: -(signs[file].density(offset) if by == "density" else signs[file].strength()))
    if by == "score":
        ranked.sort(key=scores.__getitem__, reverse=True)
    return ranked[:top]


def _warnings(database: Database, listed: list[File], unscored: dict[str, int], by: Order) -> list[str]:
    warnings = [history_state(database).caveat, *report_warnings(database)]
    if by != "score" and (caveat := calibration_of(database).caveat):
        warnings.append(f"The forecast gives no probabilities, and this order is rough, because {caveat}.")
    # Nearly every project has a few scripts. They are counted in the totals, and need no warning.
    if not all(record_of(language).is_shell for language in unscored) or sum(unscored.values()) > len(listed):
        files = count(sum(unscored.values()), "source file is", "source files are")
        warnings.append(f"{files} not ranked, as Brownfield does not analyse {listing(list(unscored))}.")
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
