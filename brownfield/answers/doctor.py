"""What the map could not see."""

import msgspec

from brownfield.answers.coverage_caveats import stale_files
from brownfield.answers.summary import MapSummary, summarise
from brownfield.coverage.lines import StrayPath
from brownfield.mapping.session import Map
from brownfield.mapping.syntax import with_syntax_checked
from brownfield.store.coverage import stray_paths
from brownfield.store.database import Database
from brownfield.store.files import Gap, manifest_problems, select_files, unresolved_imports, unscored_sources
from brownfield.text import quoted


class Finding(msgspec.Struct, frozen=True):
    path: str
    line: int | None
    reason: str


class Diagnosis(msgspec.Struct, frozen=True):
    map: MapSummary
    unresolved: list[Gap]
    manifest_problems: list[Finding]
    skipped: list[Finding]
    parse_errors: list[Finding]
    doubtful_tests: list[Finding]  # called tests, although source code depends on them
    not_analysed: dict[str, int]  # source files in each language that is not analysed
    unmeasured_files: int  # source files that no coverage report mentions
    stray_coverage: list[StrayPath]
    stale_coverage: list[Finding]


def diagnose(project: Map) -> Diagnosis:
    database = project.database
    doubtful = "WHERE score IS NOT NULL AND (skipped IS NOT NULL OR error_line != 0) ORDER BY path"
    files = with_syntax_checked(project.repository, select_files(database, doubtful))
    unmeasured = "SELECT count(*) FROM files WHERE role = 'source' AND score IS NOT NULL AND coverage IS NULL"
    stale = stale_files(project, database.column("SELECT path FROM coverage"))
    return Diagnosis(
        map=summarise(project),
        unresolved=unresolved_imports(database),
        manifest_problems=[Finding(gap.path, None, gap.reason) for gap in manifest_problems(database)],
        skipped=[Finding(file.path, None, file.skipped) for file in files if file.skipped],
        parse_errors=[Finding(file.path, file.error_line, "syntax error") for file in files if file.error_line > 0],
        doubtful_tests=_doubtful_tests(database),
        not_analysed=unscored_sources(database),
        unmeasured_files=database.value(unmeasured),
        stray_coverage=stray_paths(database),
        stale_coverage=[
            Finding(path, None, f"changed after {quoted(report)} was made") for path, report in stale.items()
        ],
    )


def _doubtful_tests(database: Database) -> list[Finding]:
    """Only plain imports count: Rust's `mod tests` is a `reference`, and is no reason for doubt."""
    sql = """SELECT test.path, min(user.path) FROM files AS test
             JOIN edges ON target = test.id JOIN files AS user ON user.id = source
             WHERE test.role = 'test' AND test.fan_in AND user.role = 'source' AND kind = 'import' AND NOT by_tests
             GROUP BY test.path ORDER BY test.path"""
    return [Finding(path, None, f"imported by {quoted(user)}") for path, user in database.execute(sql)]
