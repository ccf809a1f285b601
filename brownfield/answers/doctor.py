"""What the map could not see."""

import msgspec

from brownfield.answers.coverage_caveats import stale_files
from brownfield.answers.summary import MapSummary, summarise
from brownfield.coverage.lines import StrayPath
from brownfield.mapping.session import Map
from brownfield.mapping.syntax import with_syntax_checked
from brownfield.store.coverage import stray_paths
from brownfield.store.edges import tests_imported_by_source
from brownfield.store.files import Gap, files_not_fully_parsed, manifest_problems, unresolved_imports
from brownfield.store.scores import count_unmeasured, unscored_sources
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
    files = with_syntax_checked(project.repository, files_not_fully_parsed(database))
    imported_tests, stale = tests_imported_by_source(database), stale_files(project)
    return Diagnosis(
        map=summarise(project),
        unresolved=unresolved_imports(database),
        manifest_problems=[Finding(gap.path, None, gap.reason) for gap in manifest_problems(database)],
        skipped=[Finding(file.path, None, file.skipped) for file in files if file.skipped],
        parse_errors=[Finding(file.path, file.error_line, "syntax error") for file in files if file.error_line > 0],
        doubtful_tests=[Finding(path, None, f"imported by {quoted(user)}") for path, user in imported_tests.items()],
        not_analysed=unscored_sources(database),
        unmeasured_files=count_unmeasured(database),
        stray_coverage=stray_paths(database),
        stale_coverage=[
            Finding(path, None, f"changed after {quoted(report)} was made") for path, report in stale.items()
        ],
    )
