"""How well would the forecast have done here? It is made from the map as it was six months before the head."""

from contextlib import closing

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.history.periods import SIX_MONTHS, date_of
from brownfield.mapping.forecasting import calibration_of, signs_of, update_forecast
from brownfield.mapping.session import Map, stored_settings
from brownfield.mapping.sides import mapped_side
from brownfield.mapping.target import Target
from brownfield.repository.snapshot import commit_snapshot
from brownfield.risk.forecast import chance
from brownfield.risk.forecast_accuracy import Accuracy, Outcome, accuracy
from brownfield.risk.forecast_calibration import Calibration
from brownfield.roles.classifier import Classifier
from brownfield.store.activity import fixed_lineages
from brownfield.store.database import Database
from brownfield.store.files import files_at
from brownfield.store.history import history_state
from brownfield.store.history_writer import file_lineages, last_moment_by
from brownfield.store.impact import unreadable_paths
from brownfield.text import count

# Shorter files are hardly ever fixed, and would flatter any ranking.
FEWEST_LINES = 10
_FEWEST_FIXED_FILES = 10


class Backtest(msgspec.Struct, frozen=True):
    """How well each ranking of the files at the cut foretold which would be fixed."""

    cut_commit: str
    cut_date: str
    head_commit: str
    head_date: str
    files: int  # source files at the cut, but for the very short
    fixed_files: int
    predicted_fixed_files: float | None
    forecast: Accuracy
    density: Accuracy
    lines: Accuracy  # the baseline: longest first
    fewest_lines: Accuracy  # the baseline for a reading budget: shortest first
    warnings: list[str]


def backtest(project: Map) -> Backtest:
    """Forecasts from the commit of six months ago, and scores that by later fixes. Call outside any transaction."""
    with closing(project.database.copy()) as present:
        state = history_state(present)
        if not state.head:
            raise BrownfieldError(
                f"There is nothing to test. {state.caveat}".strip(), "Run `brownfield map` in a full clone."
            )
        if not (cut := last_moment_by(present, state.head_time - SIX_MONTHS)):
            hint = state.caveat or "Try again when the repository is older."
            raise BrownfieldError("History does not reach back six months, so there is no commit to cut at.", hint)
        fixed = fixed_lineages(present, after=cut.position, until=state.commits)
        snapshot, settings = commit_snapshot(project.repository, cut.sha), stored_settings(present)
        target = Target(snapshot, cut.sha, settings, Classifier.of(snapshot, settings))
        with mapped_side(project, target, start=present) as past:
            outcomes = [each for each in outcomes_in(past.database, fixed) if each.signs.lines >= FEWEST_LINES]
            calibration = calibration_of(past.database)
            unreadable = sum(file.role == "source" for file in files_at(past.database, unreadable_paths(past.database)))
    if not outcomes:
        cause = f"No source file of {FEWEST_LINES} lines or more could be read at the cut, {cut.sha[:7]}."
        raise BrownfieldError(cause, "Use a full clone, with over six months of source code.")
    predicted = sum(chance(outcome.signs.strength() + calibration.offset) for outcome in outcomes)
    return Backtest(
        cut_commit=cut.sha,
        cut_date=date_of(cut.committed),
        head_commit=state.head,
        head_date=date_of(state.head_time),
        files=len(outcomes),
        fixed_files=sum(outcome.fixed for outcome in outcomes),
        predicted_fixed_files=None if calibration.caveat else round(predicted, 1),
        forecast=accuracy(outcomes, lambda signs: signs.strength()),
        density=accuracy(outcomes, lambda signs: signs.density(calibration.offset)),
        lines=accuracy(outcomes, lambda signs: signs.lines),
        fewest_lines=accuracy(outcomes, lambda signs: -signs.lines),
        warnings=[*filter(None, [state.caveat]), *_warnings(outcomes, calibration, unreadable)],
    )


def outcomes_in(database: Database, fixed: set[int]) -> list[Outcome]:
    """Adds the forecast to a past commit's map, and pairs each file's signs with whether it was then fixed.

    `fixed` holds lineages. They have the same numbers in every map that was derived from the same history.
    """
    update_forecast(database)
    signs, files = signs_of(database), file_lineages(database)
    return [Outcome(path, signs[file], lineage in fixed) for file, path, lineage in files if file in signs]


def _warnings(outcomes: list[Outcome], calibration: Calibration, unreadable: int) -> list[str]:
    warnings = []
    if unreadable:
        warnings.append(f"{count(unreadable, 'file')} at the cut could not be read from this clone, and did not count.")
    if calibration.caveat:
        warnings.append(f"At the cut there were no probabilities, because {calibration.caveat}.")
    if (fixed := sum(outcome.fixed for outcome in outcomes)) < _FEWEST_FIXED_FILES:
        warnings.append(f"{count(fixed, 'file was', 'files were')} fixed after the cut, too few to judge by.")
    return warnings
