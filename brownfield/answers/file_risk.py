"""The figures of one file that its scorecard and its leaderboard row share."""

import msgspec

from brownfield.answers.caveats import coverage_warnings, unread_parts
from brownfield.answers.related_tests import named_tests
from brownfield.history.periods import DAY, SIX_MONTHS, today
from brownfield.mapping.forecasting import calibration_of, signs_of
from brownfield.mapping.session import Map
from brownfield.risk.forecast import Forecast
from brownfield.risk.score import Band, Distribution, Factor, Standing, band_of, factors
from brownfield.roles.classifier import Role
from brownfield.store.files import File, files_with_inline_tests, manifest_problems
from brownfield.store.history import FileHistory, file_histories, history_state
from brownfield.store.scores import score_counts


class FileRisk(msgspec.Struct, frozen=True):
    """A file's score, forecast and other figures. What is not known is None, never zero."""

    path: str
    score: int | None
    band: Band | None
    language: str | None
    role: Role
    lines: int
    fan_in: int | None
    fan_out: int | None
    public_contract: bool
    contract_reason: str | None
    coverage: float | None
    has_tests: bool
    in_cycle: bool
    commits: int | None
    bug_fixes: int | None
    recent_bug_fixes: int | None
    age_days: int | None
    days_since_change: int | None
    factors: list[Factor]
    project: Standing
    forecast: Forecast
    warnings: list[str]


def file_risks(project: Map, files: list[File]) -> list[FileRisk]:
    """The figures of each of `files`, in the order given, read in bulk."""
    database, now = project.database, today()
    state, problems = history_state(database), manifest_problems(database)
    distribution, of_coverage = Distribution(score_counts(database)), coverage_warnings(project, files)
    histories = file_histories(database, (file.id for file in files), recent_since=now - SIX_MONTHS)
    named = named_tests(database, (file for file in files if not file.test_dependents))
    tested_inline = files_with_inline_tests(database)
    has_history, of_history = state.status != "missing", [state.caveat] if state.caveat else []
    calibration, signs = calibration_of(database), signs_of(database, (file.id for file in files))

    def risk_of(file: File) -> FileRisk:
        history, scored = histories.get(file.id, FileHistory()), file.score is not None
        return FileRisk(
            path=file.path,
            score=file.score,
            band=None if file.score is None else band_of(file.score),
            language=file.language,
            role=file.role,
            lines=file.lines,
            fan_in=file.fan_in if scored or file.fan_in else None,
            fan_out=file.fan_out if scored and not file.skipped else None,
            public_contract=bool(file.contract),
            contract_reason=file.contract,
            coverage=file.coverage,
            has_tests=bool(file.test_dependents) or file.path in named or file.id in tested_inline,
            in_cycle=file.cycle is not None,
            commits=history.commits if has_history else None,
            bug_fixes=history.bug_fixes if has_history else None,
            recent_bug_fixes=history.recent_bug_fixes if has_history else None,
            age_days=_days_since(history.created, now),
            days_since_change=_days_since(history.last_changed, now),
            factors=factors_of(file),
            project=distribution.standing(file.score if file.role == "source" and not file.is_example else None),
            forecast=calibration.forecast(signs[file.id]) if file.id in signs else Forecast(),
            warnings=unread_parts(file, problems) + of_coverage.get(file.path, []) + of_history,
        )

    return [risk_of(file) for file in files]


def factors_of(file: File) -> list[Factor]:
    """The terms of a file's score; none for a file that has no score."""
    if file.score is None:
        return []
    return factors(fan_in=file.fan_in, is_contract=bool(file.contract), coverage=file.coverage)


def _days_since(moment: int | None, now: int) -> int | None:
    return None if moment is None else max(0, now - moment) // DAY
