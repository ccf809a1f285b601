"""How well would the forecast have done here? It is made from the map as it was six months before the head."""

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.history.periods import SIX_MONTHS, date_of
from brownfield.mapping.forecasting import calibration_of, signs_of, update_forecast
from brownfield.mapping.graph_update import UNREADABLE
from brownfield.mapping.session import Map
from brownfield.mapping.sync import sync
from brownfield.repository.snapshot import commit_snapshot
from brownfield.risk.forecast import chance
from brownfield.risk.forecast_accuracy import Accuracy, Outcome, accuracy
from brownfield.risk.forecast_calibration import Calibration
from brownfield.roles.classifier import Classifier
from brownfield.store.activity import fixed_lineages
from brownfield.store.database import Database
from brownfield.store.history import history_state
from brownfield.text import count

# Shorter files are hardly ever fixed, and would flatter any ranking.
FEWEST_LINES = 10
_FEWEST_FIXED_FILES = 10


class Moment(msgspec.Struct, frozen=True):
    position: int
    sha: str
    committed: int


class Backtest(msgspec.Struct, frozen=True):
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
    """Call outside any transaction. The stored map is left as it was."""
    database = project.database
    with project.writing():
        state = history_state(database)
        if not state.head:
            raise BrownfieldError(
                f"There is nothing to test. {state.caveat}".strip(), "Run `brownfield map` in a full clone."
            )
        if not (cut := last_moment_by(database, state.head_time - SIX_MONTHS)):
            hint = state.caveat or "Try again when the repository is older."
            raise BrownfieldError("History does not reach back six months, so there is no commit to cut at.", hint)
        fixed = fixed_lineages(database, after=cut.position, until=state.commits)
        database.execute("SAVEPOINT backtest")
        try:
            outcomes = [each for each in outcomes_at(project, cut.sha, fixed) if each.signs.lines >= FEWEST_LINES]
            calibration = calibration_of(database)
            unreadable = database.value("SELECT count(*) FROM files WHERE role = 'source' AND skipped = ?", UNREADABLE)
        finally:
            database.execute("ROLLBACK TO backtest")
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


def last_moment_by(database: Database, time: int) -> Moment | None:
    """The newest first-parent commit that was made by then."""
    sql = """SELECT position, sha, committed FROM commits WHERE mainline AND committed <= ?
             ORDER BY position DESC LIMIT 1"""
    row = database.execute(sql, time).fetchone()
    return Moment(*row) if row else None


def outcomes_at(project: Map, commit: str, fixed: set[int]) -> list[Outcome]:
    """Turns the stored map into that of `commit`. A lineage has the same number in every map that holds it."""
    database, settings, snapshot = project.database, project.settings, commit_snapshot(project.repository, commit)
    classifier = Classifier.of(snapshot, settings)
    sync(database, snapshot, commit, settings=settings, classifier=classifier, progress=project.progress)
    update_forecast(database)
    signs = signs_of(database)
    files = database.execute("SELECT file, path, lineage FROM file_lineages ORDER BY path")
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
