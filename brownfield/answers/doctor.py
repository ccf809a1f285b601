"""What the map could not see."""

import msgspec

from brownfield.answers.caveats import settings_warnings, stale_files
from brownfield.answers.summary import MapSummary, summarise
from brownfield.answers.unread import UnreadFiles, UnreadKind
from brownfield.coverage.lines import StrayPath
from brownfield.mapping.session import Map
from brownfield.mapping.syntax import with_syntax_checked
from brownfield.store.coverage import stray_paths
from brownfield.store.edges import tests_imported_by_source
from brownfield.store.files import (
    File,
    Gap,
    files_not_fully_parsed,
    manifest_problems,
    miswired_files,
    own_unresolved_imports,
)
from brownfield.store.scores import count_unmeasured, unscored_sources
from brownfield.text import quoted


class FileProblem(msgspec.Struct, frozen=True):
    """Something that is wrong with one file."""

    path: str
    line: int | None
    reason: str


class Diagnosis(msgspec.Struct, frozen=True):
    """Everything that may make the map incomplete or wrong."""

    map: MapSummary
    unresolved: list[Gap]
    manifest_problems: list[FileProblem]
    skipped: list[FileProblem]
    parse_errors: list[FileProblem]
    doubtful_tests: list[FileProblem]  # called tests, although source code depends on them
    not_analysed: dict[str, int]  # source files in each language that is not analysed
    unread: list[UnreadKind]  # every kind of file that may hold code and is not read
    wiring_faults: list[FileProblem]  # each with the framework, or other part of wiring, that raised an error on it
    unmatched_settings: list[str]
    unmeasured_files: int  # source files that no coverage report mentions
    stray_coverage: list[StrayPath]
    stale_coverage: list[FileProblem]


def diagnose(project: Map, analysed: list[File] | None = None) -> Diagnosis:
    """Lists what the map could not read, resolve or measure. A caller that has all `analysed` files passes them."""
    database = project.database
    files = with_syntax_checked(project, files_not_fully_parsed(database) if analysed is None else analysed)
    imported_tests, stale = tests_imported_by_source(database), stale_files(project)
    return Diagnosis(
        map=summarise(project),
        unresolved=own_unresolved_imports(database),
        manifest_problems=[FileProblem(gap.path, None, gap.reason) for gap in manifest_problems(database)],
        skipped=[FileProblem(file.path, None, file.skipped) for file in files if file.skipped],
        parse_errors=[FileProblem(file.path, file.error_line, "syntax error") for file in files if file.error_line > 0],
        doubtful_tests=[
            FileProblem(path, None, f"imported by {quoted(user)}") for path, user in imported_tests.items()
        ],
        not_analysed=unscored_sources(database),
        unread=UnreadFiles(database).kinds,
        wiring_faults=[FileProblem(path, None, part) for part, path in miswired_files(database)],
        unmatched_settings=settings_warnings(database),
        unmeasured_files=count_unmeasured(database),
        stray_coverage=stray_paths(database),
        stale_coverage=[
            FileProblem(path, None, f"changed after {quoted(report)} was made") for path, report in stale.items()
        ],
    )
