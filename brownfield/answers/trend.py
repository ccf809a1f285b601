"""Is it getting better? Maps past commits at even steps, and measures each in the same way."""

from contextlib import closing
from functools import partial

import msgspec

from brownfield.answers.boundaries import check_boundaries, passing_through
from brownfield.errors import BrownfieldError
from brownfield.history.periods import DAY, YEAR, date_of
from brownfield.mapping.forecasting import calibration_of, signs_of, update_forecast
from brownfield.mapping.identity import answers_identity
from brownfield.mapping.session import Map, stored_settings
from brownfield.mapping.sides import mapped_in_turn
from brownfield.mapping.target import Target
from brownfield.repository.snapshot import commit_snapshot
from brownfield.risk.forecast_calibration import ALWAYS_HOT_FROM
from brownfield.risk.score import Band, Distribution
from brownfield.roles.classifier import Classifier
from brownfield.settings import Settings
from brownfield.store.answers import remembered
from brownfield.store.database import Database
from brownfield.store.history import HistoryState, history_state
from brownfield.store.history_writer import Moment, first_moment, last_moment_by
from brownfield.store.impact import unreadable_paths
from brownfield.store.scores import folder_totals, ranked_scores, score_counts
from brownfield.text import count

# With a larger share of its source missing from the clone, a commit's graph would only seem simpler.
_MOST_UNREADABLE = 0.01


class Point(msgspec.Struct, frozen=True, kw_only=True):
    """A folder's source at one commit. What could not be measured is None."""

    date: str  # of the step; its commit is the newest that had been made by then
    commit: str
    source_files: int
    lines: int | None = None
    dependencies: int | None = None  # the edges from its source files
    cycles: int | None = None  # the groups with a file in the folder
    files_in_cycles: int | None = None
    largest_cycle: int | None = None
    bands: dict[Band, int] | None = None
    hotspots: int | None = None  # the outright ones only: the highest share of a repository is always as large
    violations: int | None = None  # of today's boundaries


class Trend(msgspec.Struct, frozen=True):
    """How a folder's size, cycles, bands, hotspots and violations have moved."""

    path: str  # the folder; empty for the whole repository
    points: list[Point]  # the oldest first; the last is HEAD
    warnings: list[str]


def trend(project: Map, folder: str = "", *, months: int = 12, points: int = 12) -> Trend:
    """Measures commits up to HEAD, all under HEAD's attributes and today's settings. Call outside any transaction."""
    with closing(project.database.copy()) as database:
        question = (answers_identity(), folder, months, points)
        basis = (history_state(database), stored_settings(database))
        work_out = partial(_measure_all, project, database, folder, months * YEAR // 12, points)
        return remembered(database, project.cache, question, Trend, work_out, basis)


def _measure_all(project: Map, database: Database, folder: str, span: int, points: int) -> tuple[Trend, bool]:
    """The trend, by way of a copy of the map, and whether the clone had every file of it."""
    state, settings = history_state(database), project.settings
    steps = _steps(database, state, span, points)
    commits = list(dict.fromkeys(moment.sha for _, moment in reversed(steps)))
    classifier = Classifier.of(commit_snapshot(project.repository, commits[0]), settings)

    def target_at(sha: str) -> Target:
        return Target(commit_snapshot(project.repository, sha), sha, settings, classifier, exact_lines=False)

    measured, is_whole = dict[str, Point](), True
    for sha in mapped_in_turn(project, database, commits, target_at):
        update_forecast(database)
        measured[sha], is_whole = _measure(database, folder, settings), is_whole and not unreadable_paths(database)
        project.progress.advance("Mapping past commits", len(measured), len(commits))
    found = [msgspec.structs.replace(measured[moment.sha], date=date_of(time)) for time, moment in steps]
    return Trend(folder, found, _warnings(found, state)), is_whole


def _steps(database: Database, state: HistoryState, span: int, points: int) -> list[tuple[int, Moment]]:
    """Even steps in time that end at the head, each with its commit. A young repository's start at its first."""
    first = first_moment(database)
    if not first:
        raise BrownfieldError(f"There is no trend to show. {state.caveat}".strip(), "Run it in a full clone.")
    start = max(state.head_time - span, first.committed)
    if state.status == "truncated" and start > state.head_time - span:
        reach = count(max(0, state.head_time - start) // DAY, "day")
        hint = "Run `git fetch --unshallow`, or ask for fewer `--months`."
        raise BrownfieldError(f"This is a shallow clone, whose history reaches back only {reach}.", hint)
    if start >= state.head_time:
        raise BrownfieldError("All of the history is from one moment, so it has no trend.", "Try again later.")
    times = [start + (state.head_time - start) * step // (points - 1) for step in range(points)]
    return [(time, last_moment_by(database, time) or first) for time in times]


def _measure(database: Database, folder: str, settings: Settings) -> Point:
    state, totals, sources = history_state(database), folder_totals(database, folder), ranked_scores(database, folder)
    point = Point(date="", commit=state.head or "", source_files=len(sources))
    if totals.unreadable > _MOST_UNREADABLE * len(sources):
        return point
    calibration = msgspec.structs.replace(calibration_of(database), hot_from=ALWAYS_HOT_FROM)
    forecasts = map(calibration.forecast, signs_of(database, sources).values())
    violations = passing_through(check_boundaries(database, settings.boundaries).violations, folder)
    return msgspec.structs.replace(
        point,
        lines=totals.lines,
        dependencies=totals.dependencies,
        cycles=len(totals.cycle_sizes),
        files_in_cycles=sum(totals.cycle_sizes),
        largest_cycle=max(totals.cycle_sizes, default=0),
        bands=Distribution(score_counts(database, folder)).by_band(),
        hotspots=None if calibration.caveat else sum(map(calibration.is_high, forecasts)),
        violations=len(violations) if settings.boundaries else None,
    )


def _warnings(points: list[Point], state: HistoryState) -> list[str]:
    warnings = list(filter(None, [state.caveat]))
    if unread := sum(point.lines is None for point in points):
        lacking = f"This clone lacks the contents of files at {count(unread, 'point')}, which could not be measured."
        warnings.append(f"{lacking} Clone without `--filter`.")
    latest = points[-1]
    unscored = latest.source_files - sum(latest.bands.values()) if latest.bands else 0
    if 10 * unscored > latest.source_files:
        files = count(unscored, "source file is", "source files are")
        warnings.append(f"{files} in a language that is not analysed, and count only towards size and hotspots.")
    return warnings
