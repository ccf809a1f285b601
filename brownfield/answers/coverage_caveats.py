"""Why a file's coverage may be out of date, or is missing although there is a report."""

import os

from brownfield.mapping.reports import mapped_reports
from brownfield.mapping.session import Map
from brownfield.repository.paths import on_disk
from brownfield.store.coverage import ambiguous_namesake, coverage_state, measuring_reports, stray_paths
from brownfield.store.database import Database
from brownfield.store.files import File
from brownfield.store.history import last_position_of
from brownfield.text import count, listing, quoted

# A checkout writes a committed report and its sources in one burst, in an order that means nothing.
_CHECKOUT_NANOSECONDS = 500_000_000
_STRAYS_NAMED = 3


def stale_files(project: Map, paths: list[str] | None = None) -> dict[str, str]:
    """Those of `paths` that changed after a report that measures them was made, each with that report."""
    database = project.database
    made = {report.name: report.modified for report in mapped_reports(database)}
    committed = database.recall("committed reports", dict[str, int]) or {}
    return {
        path: report
        for path, report in measuring_reports(database, paths if made else []).items()
        if _modified(project.repository.root, path) > made[report] + _CHECKOUT_NANOSECONDS * (report in committed)
        or (report in committed and last_position_of(database, path) > committed[report])
    }


def coverage_warnings(database: Database, file: File, stale_report: str | None, *, has_reports: bool) -> list[str]:
    if stale_report and file.coverage is not None:
        return [f"Coverage is stale: the report {quoted(stale_report)} is older than this file's last change."]
    if file.coverage is not None or not has_reports:
        return []
    if report := measuring_reports(database, [file.path]).get(file.path):
        cause = "this Python cannot parse it, or coverage.py's exclusions are not valid"
        return [f"{quoted(report)} was not used for this file: {cause}. A report from `coverage xml` would be."]
    if stray := ambiguous_namesake(database, file.path):
        return [f"Coverage for {quoted(stray.path)} in {quoted(stray.report)} was not used: the path is ambiguous."]
    return []


def report_warnings(database: Database) -> list[str]:
    state = coverage_state(database)
    warnings = [f"The coverage report {quoted(name)} {reason}." for name, reason in state.unread.items()]
    if state.stray_paths:
        named = [f"{quoted(stray.path)} ({stray.reason})" for stray in stray_paths(database, _STRAYS_NAMED)]
        rest = [f"{state.stray_paths - len(named):,} more"] * (state.stray_paths > len(named))
        paths = count(state.stray_paths, "path in coverage reports was", "paths in coverage reports were")
        warnings.append(f"{paths} not used: {listing(named + rest, _STRAYS_NAMED + 1)}. See `brownfield doctor`.")
    return warnings


def _modified(root: str, path: str) -> int:
    try:
        return os.lstat(on_disk(root, path)).st_mtime_ns
    except OSError:
        return 0
