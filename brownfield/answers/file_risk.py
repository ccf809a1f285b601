"""The figures of one file that its scorecard and its leaderboard row share."""

import msgspec

from brownfield.answers.care import Care, CareFinder
from brownfield.answers.caveats import coverage_warnings, unread_parts, unseen_edges
from brownfield.answers.named_tests import named_tests
from brownfield.answers.owners import Author, Authorship, knowledge_warnings
from brownfield.answers.unread import UnreadFiles
from brownfield.history.periods import DAY, SIX_MONTHS, today
from brownfield.mapping.forecasting import calibration_of, signs_of
from brownfield.mapping.session import Map
from brownfield.mapping.syntax import with_syntax_checked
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
    priority: float | None  # score × the forecast's probability
    care: list[Care]
    warnings: list[str]


def file_risks(
    project: Map, files: list[File], finder: CareFinder | None = None, authorship: Authorship | None = None
) -> list[FileRisk]:
    """The figures of each of `files`, in the order given, read in bulk.

    A `finder` is left knowing their care, and an `authorship` their authors.
    """
    database, now, finder = project.database, today(), finder or CareFinder(project)
    distribution, has_history = Distribution(score_counts(database)), history_state(database).status != "missing"
    histories = file_histories(database, (file.id for file in files), recent_since=now - SIX_MONTHS)
    named = named_tests(database, (file for file in files if not file.test_dependents))
    tested_inline = files_with_inline_tests(database)
    calibration, signs = calibration_of(database), signs_of(database, (file.id for file in files))
    authors = (authorship or Authorship(database)).of_files(file.id for file in files)
    care, warnings = finder.of(files), _warnings(project, files, finder.unread, authors)

    def risk_of(file: File) -> FileRisk:
        history, scored = histories.get(file.id, FileHistory()), file.score is not None
        forecast = calibration.forecast(signs[file.id]) if file.id in signs else Forecast()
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
            forecast=forecast,
            priority=priority_of(file.score, forecast),
            care=care[file.id],
            warnings=warnings[file.path],
        )

    return [risk_of(file) for file in files]


def factors_of(file: File) -> list[Factor]:
    """The terms of a file's score; none for a file that has no score."""
    if file.score is None:
        return []
    return list(factors(fan_in=file.fan_in, is_contract=bool(file.contract), coverage=file.coverage))


def priority_of(score: int | None, forecast: Forecast) -> float | None:
    """How much is expected to break: the score times the chance of a bug fix."""
    return None if score is None or forecast.probability is None else round(score * forecast.probability, 2)


def _warnings(
    project: Map, files: list[File], unread: UnreadFiles, authors: dict[int, list[Author]]
) -> dict[str, list[str]]:
    """By path, all that makes a file's figures doubtful."""
    database = project.database
    problems, of_history = manifest_problems(database), list(filter(None, [history_state(database).caveat]))
    of_edges, of_coverage = unseen_edges(database, files), coverage_warnings(project, files)
    of_people = {file: knowledge_warnings(people) for file, people in authors.items()}
    return {
        file.path: [
            *of_edges[file.path],
            *unread.warnings(file),
            *unread_parts(file, problems),
            *of_coverage.get(file.path, ()),
            *of_history,
            *of_people.get(file.id, ()),
        ]
        for file in with_syntax_checked(project, files)
    }


def _days_since(moment: int | None, now: int) -> int | None:
    return None if moment is None else max(0, now - moment) // DAY
