"""Keeps the forecast's sums and calibration in step with the map, and reads them."""

from collections.abc import Iterable
from math import ceil

from brownfield.history.periods import YEAR
from brownfield.risk.forecast import Signs
from brownfield.risk.forecast_calibration import FEWEST_FIXES, Calibration, FixRecord, Strengths, calibrate
from brownfield.store import activity
from brownfield.store.database import Database
from brownfield.store.history import history_state

_MOST_FIXED, _FEWEST_FIXES_TO_STAND_OUT = 20, 5
# In a small library twenty files are most of them.
_FILES_FOR_EACH_MOST_FIXED = 5


def update_forecast(database: Database) -> None:
    """Call after `sync`, which leaves it out so that a pull request does not pay for it."""
    state = history_state(database)
    activity.sum_activity(database, state.head_time)
    calibration, limit = Calibration(), 0
    if state.status != "missing":
        strengths = Strengths(map(Signs.strength, signs_of(database).values()))
        calibration = calibrate(strengths, fix_record(database))
        limit = min(_MOST_FIXED, ceil(strengths.count / _FILES_FOR_EACH_MOST_FIXED))
    database.remember("calibration", calibration)
    worst = activity.most_fixed(
        database, changed_since=state.head_time - YEAR, fewest_fixes=_FEWEST_FIXES_TO_STAND_OUT, limit=limit
    )
    database.remember("most fixed", worst)


def most_fixed_paths(database: Database) -> list[str]:
    """The few source files with the worst record, of those that are still changing. The forecast forgets old fixes."""
    return database.recall("most fixed", list[str]) or []


def calibration_of(database: Database) -> Calibration:
    """The stored calibration; without one, it gives no probabilities."""
    return database.recall("calibration", Calibration) or Calibration()


def signs_of(database: Database, files: Iterable[int] | None = None) -> dict[int, Signs]:
    """By id, what the forecast knows of the source files among `files`, or of all of them."""
    rows = activity.activity_rows(database, history_state(database).head_time, files)
    return {
        file: Signs(lines, (weight := 0.5**years) * bug_fixes, weight * commits, weight * authors, fan_out, age_months)
        for file, years, lines, bug_fixes, commits, authors, fan_out, age_months in rows
    }


def fix_record(database: Database) -> FixRecord:
    """What the calibration needs to know of the stored history."""
    state = history_state(database)
    return FixRecord(
        commits=state.commits,
        fixes=activity.count_fixes(database, up_to=FEWEST_FIXES),
        span=state.head_time - activity.first_commit_time(database),
        since_fix=[state.head_time - moment for moment in activity.last_fixes(database)],
    )
