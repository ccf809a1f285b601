"""What lies behind a file's figures."""

import msgspec

from brownfield.answers.owners import Author, authors_of
from brownfield.answers.related_tests import direct_tests, nearest_tests
from brownfield.graph.dependents import DependentsWalk
from brownfield.graph.reach import files_near, loop_through
from brownfield.mapping.forecasting import calibration_of, signs_of
from brownfield.risk.forecast import Term, terms_of
from brownfield.roles.test_names import is_test_support
from brownfield.store.coverage import FileCoverage, coverage_state, file_coverage
from brownfield.store.cycles import cycle_size
from brownfield.store.database import Database
from brownfield.store.edges import neighbours
from brownfield.store.files import File, Gap, Neighbour, files_at, marks_of, paths_by_id, unresolved_imports
from brownfield.store.history import Fix, Partner, latest_fixes, partners_of

_FIXES = 3
_PARTNER_SHARE = 0.25
_DEPENDENTS_WITH_OWNERS = 20


class Evidence(msgspec.Struct, frozen=True):
    """The files, tests, commits and people behind a scorecard's figures."""

    dependents: list[Neighbour]  # those that count towards fan-in
    dependencies: list[Neighbour]
    unresolved: list[Gap]
    tests: list[str]
    indirect_tests: list[str]  # the nearest, and only where no test that can be run is direct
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
    database: Database,
    file: File,
    named_tests: list[str],
    walk: DependentsWalk,
    code_owners: list[str],
    largest_cycle_searched: float,
) -> Evidence:
    """Reads the evidence for one file. No loop is sought in a cycle of more than `largest_cycle_searched` files."""
    counted = neighbours(database, file.id, "dependents")
    marks, tests = marks_of(database, file.id), direct_tests(walk, file, named_tests)
    size = cycle_size(database, file.cycle)
    loop = loop_through(database, file.id) if 0 < size <= largest_cycle_searched else []
    paths = paths_by_id(database, loop)
    main_users = files_at(database, (user.path for user in counted[:_DEPENDENTS_WITH_OWNERS] if file.contract))
    signs, calibration = signs_of(database, [file.id]).get(file.id), calibration_of(database)
    return Evidence(
        dependents=counted,
        dependencies=neighbours(database, file.id, "dependencies"),
        unresolved=unresolved_imports(database, [file.id]),
        tests=tests,
        indirect_tests=nearest_tests(walk, file) if file.role != "test" and all(map(is_test_support, tests)) else [],
        has_inline_tests="tested" in marks,
        is_published="published" in marks,
        loaded_as=marks.get("loaded"),
        cycle=[paths[step] for step in loop],
        cycle_size=size,
        latest_fixes=latest_fixes(database, file.id, _FIXES),
        code_owners=code_owners,
        authors=authors_of(database, [file.id]),
        dependents_authors=authors_of(database, (user.id for user in main_users)),
        changes_with=_hidden_partners(database, file),
        covered_lines=file_coverage(database, file.path),
        project_coverage=coverage_state(database).percent,
        forecast_terms=terms_of(signs) if signs else [],
        forecast_caveat=calibration.caveat if signs else "",
        is_forecast_high=signs is not None and calibration.is_high(calibration.forecast(signs)),
    )


def _hidden_partners(database: Database, file: File) -> list[Partner]:
    """The files that often change with this one, although no edge joins them."""
    if not (partners := partners_of(database, file.id, least_share=_PARTNER_SHARE)):
        return []
    joined = files_near(database, [file.id], "dependents", 1) | files_near(database, [file.id], "dependencies", 1)
    others = files_at(database, (partner.path for partner in partners))
    # A changelog or a lockfile changes with everything.
    hidden = {other.path for other in others if other.id not in joined and other.role not in ("docs", "lockfile")}
    return [partner for partner in partners if partner.path in hidden]
