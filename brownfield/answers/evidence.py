"""What lies behind a file's figures."""

from collections.abc import Iterator
from functools import cache, partial

import msgspec

from brownfield.answers.owners import Author, Authorship, codeowners_of
from brownfield.answers.selection.nearest import nearest_tests
from brownfield.answers.selection.suite import Suite
from brownfield.answers.unread import UnreadFiles
from brownfield.graph.reach import files_near, loop_through
from brownfield.languages.project import grouped
from brownfield.mapping.forecasting import calibration_of, signs_of
from brownfield.mapping.reports import mapped_reports
from brownfield.mapping.session import Map
from brownfield.risk.forecast import Term, terms_of
from brownfield.store.coverage import FileCoverage, coverage_state, file_coverage
from brownfield.store.cycles import cycle_size
from brownfield.store.database import Database
from brownfield.store.edges import neighbours_by_file
from brownfield.store.files import File, Gap, Neighbour, files_at, marks_by_file, paths_by_id, unresolved_imports
from brownfield.store.history import Fix, Partner, latest_fixes_by_file, partners_of

_FIXES = 3
_PARTNER_SHARE = 0.25
_DEPENDENTS_WITH_OWNERS = 20


class Evidence(msgspec.Struct, frozen=True):
    """The files, tests, commits and people behind a scorecard's figures."""

    dependents: list[Neighbour]  # those that count towards fan-in
    dependencies: list[Neighbour]
    unresolved: list[Gap]
    tests: list[str]  # those that a runner can run, and that use it or are named for it; the likeliest first
    indirect_tests: list[str]  # the nearest, and only where none is direct
    has_inline_tests: bool
    is_published: bool
    loaded_as: str | None  # how a runtime or framework loads it by convention
    cycle: list[str]  # a shortest loop, from the file back to itself
    cycle_size: int
    latest_fixes: list[Fix]
    code_owners: list[str]
    authors: list[Author]
    dependents_authors: list[Author]  # only for a contract
    changes_with: list[Partner]  # although no edge joins them
    covered_lines: FileCoverage | None
    project_coverage: float | None
    forecast_terms: list[Term]  # only for a source file
    forecast_caveat: str  # why the forecast gives no probability
    is_forecast_high: bool
    unread_users: list[str] = []  # where it has no dependent, the kinds of unread file that could use it


def gather_evidence(
    project: Map,
    files: list[File],
    authorship: Authorship,
    unread: UnreadFiles,
    largest_cycle_searched: float,
) -> Iterator[Evidence]:
    """The evidence for each of `files`, read in bulk. No loop is sought in a cycle larger than the size given."""
    database, ids = project.database, [file.id for file in files]
    dependents = neighbours_by_file(database, ids, "dependents")
    dependencies = neighbours_by_file(database, ids, "dependencies")
    marks, fixes = marks_by_file(database, ids), latest_fixes_by_file(database, ids, _FIXES)
    gaps = grouped(unresolved_imports(database, ids), lambda gap: gap.path)
    tests = nearest_tests(Suite.of_map(project), files)
    authors = authorship.of_files(ids)
    dependents_authors = authorship.of_groups(_main_dependents(database, files, dependents))
    signs, calibration = signs_of(database, ids), calibration_of(database)
    codeowners, project_coverage = codeowners_of(database), coverage_state(database).percent
    size_of = cache(partial(cycle_size, database))
    for file in files:
        own_marks, own_signs, size = marks.get(file.id, {}), signs.get(file.id), size_of(file.cycle)
        yield Evidence(
            dependents=dependents.get(file.id, []),
            dependencies=dependencies.get(file.id, []),
            unresolved=gaps.get(file.path, []),
            tests=tests[file.id].direct,
            indirect_tests=tests[file.id].indirect,
            has_inline_tests="tested" in own_marks,
            is_published="published" in own_marks,
            loaded_as=own_marks.get("loaded"),
            cycle=_loop(database, file) if 0 < size <= largest_cycle_searched else [],
            cycle_size=size,
            latest_fixes=fixes.get(file.id, []),
            code_owners=codeowners.owners(file.path),
            authors=authors[file.id],
            dependents_authors=dependents_authors.get(file.path, []),
            changes_with=_hidden_partners(database, file),
            covered_lines=None if file.coverage is None else file_coverage(database, file.path),
            project_coverage=project_coverage,
            forecast_terms=terms_of(own_signs) if own_signs else [],
            forecast_caveat=calibration.caveat if own_signs else "",
            is_forecast_high=own_signs is not None and calibration.is_high(calibration.forecast(own_signs)),
            unread_users=[each.kind for each in unread.that_may_use(file)],
        )


def _main_dependents(
    database: Database, files: list[File], dependents: dict[int, list[Neighbour]]
) -> dict[str, list[int]]:
    """By path, those of each contract."""
    users = {file.path: dependents.get(file.id, [])[:_DEPENDENTS_WITH_OWNERS] for file in files if file.contract}
    ids = {file.path: file.id for file in files_at(database, {user.path for each in users.values() for user in each})}
    return {path: [ids[user.path] for user in each] for path, each in users.items()}


def _loop(database: Database, file: File) -> list[str]:
    loop = loop_through(database, file.id)
    paths = paths_by_id(database, loop)
    return [paths[step] for step in loop]


def _hidden_partners(database: Database, file: File) -> list[Partner]:
    """The files that often change with this one, although no edge joins them."""
    if not (partners := partners_of(database, file.id, least_share=_PARTNER_SHARE)):
        return []
    joined = files_near(database, [file.id], "dependents", 1) | files_near(database, [file.id], "dependencies", 1)
    others = files_at(database, (partner.path for partner in partners))
    # A changelog, a lockfile or a committed coverage report changes with everything.
    hidden = {other.path for other in others if other.id not in joined and other.role not in ("docs", "lockfile")}
    hidden.difference_update(report.name for report in mapped_reports(database))
    return [partner for partner in partners if partner.path in hidden]
