"""Warnings that a file's figures may be wrong: edges that the map cannot see, and coverage that is stale or unused."""

import os

from brownfield.languages.project import grouped
from brownfield.mapping.reports import mapped_reports
from brownfield.mapping.session import Map
from brownfield.repository.paths import is_within, on_disk, parent
from brownfield.settings import Settings
from brownfield.store.coverage import (
    ambiguous_namesake,
    coverage_state,
    last_commit,
    measuring_reports,
    stray_paths,
    unusable_reports,
)
from brownfield.store.database import Database
from brownfield.store.files import File, Gap, Marks, marks_by_file, paths_within, unresolved_imports
from brownfield.text import count, listing, named, quoted

# A checkout writes a committed report and its sources in one burst, in an order that means nothing.
_CHECKOUT_NANOSECONDS = 500_000_000
_STRAYS_NAMED = 3


def unseen_edges(database: Database, files: list[File]) -> dict[str, list[str]]:
    """By path, warnings of users that no import shows, and of unresolved imports."""
    ids = [file.id for file in files]
    marks, gaps = marks_by_file(database, ids), grouped(unresolved_imports(database, ids), lambda gap: gap.path)
    return {file.path: _unseen_edges(file, marks.get(file.id, {}), gaps.get(file.path, [])) for file in files}


def _unseen_edges(file: File, marks: Marks, unresolved: list[Gap]) -> list[str]:
    warnings = []
    if "loaded" in marks:
        warnings.append(f"Fan-in understates the risk: it is {marks['loaded']}.")
    elif "published" in marks and not file.fan_in:
        warnings.append("Fan-in understates the risk: its users are outside this repository.")
    if "miswired" in marks:
        warnings.append(f"Some of its dependencies may be missing: {quoted(marks['miswired'])} failed on it.")
    if unresolved:
        names = listing([quoted(gap.name) for gap in unresolved])
        warnings.append(f"{count(len(unresolved), 'import')} could not be resolved: {names}.")
    return warnings


def unread_parts(file: File, problems: list[Gap]) -> list[str]:
    """Warns where the file, or a manifest above it, could not be read in full."""
    if file.score is None:
        what = f"Brownfield does not analyse {file.language} code" if file.language else "This file is not code"
        users = (
            "more may depend on it than is shown,"
            if file.fan_in or file.test_dependents
            else "what depends on it is unknown"
        )
        return [f"{what}, so {users} and it has no score. That does not make it safe."]
    warnings = []
    if file.skipped:
        warnings.append(f"This file was not parsed, because {file.skipped}. What it depends on is unknown.")
    if file.error_line > 0:
        warnings.append(f"The parser reports a syntax error at line {file.error_line}, so imports may be missing.")
    return warnings + [
        f"Fan-in may be too low, because {quoted(problem.path)} could not be used in full: {problem.reason}"
        for problem in problems
        if is_within(file.path, parent(problem.path))
    ]


def stale_files(project: Map, paths: list[str] | None = None) -> dict[str, str]:
    """The files, among `paths` or all, that changed after a report that measures them, each with that report."""
    database = project.database
    made = {report.name: report.modified for report in mapped_reports(database)}
    committed = database.recall("committed reports", dict[str, int]) or {}
    return {
        path: report
        for path, report in measuring_reports(database, paths if made else []).items()
        if _modified(project.repository.root, path) > made[report] + _CHECKOUT_NANOSECONDS * (report in committed)
        or (report in committed and (last_commit(database, path) or (0, ""))[0] > committed[report])
    }


def coverage_warnings(project: Map, files: list[File]) -> dict[str, list[str]]:
    """By path, why the coverage of any of `files` is stale, or is missing although there are reports."""
    database, unusable = project.database, unusable_reports(project.database)
    if not unusable and not coverage_state(database).reports:
        return {}
    warnings = {file.path: _why_unmeasured(database, file, unusable) for file in files if file.coverage is None}
    for path, report in stale_files(project, [file.path for file in files if file.coverage is not None]).items():
        warnings[path] = [f"Coverage is stale: the report {quoted(report)} is older than this file's last change."]
    return warnings


def _why_unmeasured(database: Database, file: File, unusable: list[str]) -> list[str]:
    if report := measuring_reports(database, [file.path]).get(file.path):
        cause = "this Python cannot parse it, or coverage.py's exclusions are not valid"
        return [f"{quoted(report)} was not used for this file: {cause}. A report from `coverage xml` would be."]
    if stray := ambiguous_namesake(database, file.path):
        return [f"Coverage for {quoted(stray.path)} in {quoted(stray.report)} was not used: the path is ambiguous."]
    if unusable and file.role == "source":
        return [f"Coverage may be missing because {named(unusable)} could not be read. See `brownfield doctor`."]
    return []


def report_warnings(database: Database) -> list[str]:
    """Warns of coverage reports that were not read, and of paths in them that match no single file."""
    state = coverage_state(database)
    warnings = [f"The coverage report {quoted(name)} {reason}." for name, reason in state.unread.items()]
    if state.stray_paths:
        strays = [f"{quoted(stray.path)} ({stray.reason})" for stray in stray_paths(database, _STRAYS_NAMED)]
        rest = [f"{state.stray_paths - len(strays):,} more"] * (state.stray_paths > len(strays))
        paths = count(state.stray_paths, "path in coverage reports was", "paths in coverage reports were")
        warnings.append(f"{paths} not used: {listing(strays + rest, _STRAYS_NAMED + 1)}. See `brownfield doctor`.")
    return warnings


def settings_warnings(database: Database) -> list[str]:
    """Warns of the declared edges and entry points whose pattern matches no mapped file."""
    settings = database.recall("settings", Settings)
    if not settings or not (settings.edges or settings.entry_points):
        return []
    from brownfield.languages.wiring.declared import unmatched_patterns

    unmatched = unmatched_patterns(settings, list(paths_within(database, "").values()))
    return [f"The pattern {quoted(pattern)} under `{setting}` matches no file." for setting, pattern in unmatched]


def _modified(root: str, path: str) -> int:
    try:
        return os.lstat(on_disk(root, path)).st_mtime_ns
    except OSError:
        return 0
