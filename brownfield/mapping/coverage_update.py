"""Brings the stored coverage in line with a set of reports, reading them again only when that could matter."""

from brownfield.coverage.discovery import ReportFile
from brownfield.coverage.matching import MODULE_FILE, file_name
from brownfield.coverage.measure import MergedReports, ReportError, Tally
from brownfield.coverage.python_data import CONFIGURATION_FILES, Statements
from brownfield.coverage.source import declared_package
from brownfield.mapping.graph_update import GraphUpdate
from brownfield.mapping.reports import mapped_reports
from brownfield.repository.paths import basename, on_disk
from brownfield.repository.snapshot import Snapshot
from brownfield.store import coverage as stored
from brownfield.store.database import Database


def update_coverage(database: Database, snapshot: Snapshot, graph: GraphUpdate, reports: list[ReportFile]) -> list[int]:
    """Call once the files and history are stored. Returns the files whose percentage changed."""
    state = stored.coverage_state(database)
    affected: list[str] | None = None  # None for every file
    if reports != mapped_reports(database) or _could_match_differently(database, snapshot, graph):
        state = _read_reports(database, snapshot, graph.written.ids, reports)
    else:
        if not any(basename(path) in CONFIGURATION_FILES for path in graph.changed + graph.removed):
            affected = graph.changed
        statements = Statements(snapshot.read)
        for path, tally in stored.stored_tallies(database, affected):
            stored.update_lines(database, path, Tally.unpacked(tally).coverage(path, statements))
    stored.save_state(database, state)
    database.remember("committed reports", _committed(database, snapshot, state.reports))
    return stored.copy_percentages(database, affected)


def _could_match_differently(database: Database, snapshot: Snapshot, graph: GraphUpdate) -> bool:
    """Whether the changed files could alter which file a report's path means."""
    known = graph.written.stored_blobs
    if not known or any(basename(path) == MODULE_FILE for path in graph.changed + graph.removed):
        return True
    packages = database.recall("reported packages", dict[str, str]) or {}
    if any(declared_package(path, snapshot.read(path)) != packages[path] for path in packages.keys() & graph.changed):
        return True
    names = {basename(path).lower() for path in graph.removed + [each for each in graph.changed if each not in known]}
    return bool(names) and (
        stored.has_stray_named(database, names)
        or not names.isdisjoint(database.recall("reported names", list[str]) or ())
    )


def _read_reports(
    database: Database, snapshot: Snapshot, paths: dict[str, int], reports: list[ReportFile]
) -> stored.CoverageState:
    """Only a report that the user named can raise. Any other that is unusable is recorded with the reason."""
    root = snapshot.reader.repository.root
    merged, statements = MergedReports(root, paths, snapshot.read), Statements(snapshot.read)
    unread = {report.name: "does not exist" for report in reports if not report.stamp}
    oldest: dict[str, str] = {}
    foreign = set()
    for report in sorted(reports, key=lambda report: -report.modified):
        try:
            oldest |= dict.fromkeys(merged.add(on_disk(root, report.name)) if report.stamp else (), report.name)
        except ReportError as error:
            if report.origin == "named":
                raise
            unread[report.name] = error.reason
            if error.is_foreign and report.origin == "shared name":
                foreign.add(report.name)
    files = (
        (path, oldest[path], each.coverage(path, statements), each.packed()) for path, each in merged.files.items()
    )
    stored.replace_coverage(database, files)
    stored.replace_strays(database, ((file_name(stray.path), stray) for stray in merged.strays))
    database.remember("reports", reports)
    database.remember("unusable reports", sorted(unread.keys() - foreign))
    database.remember("reported names", sorted(merged.file_names))
    database.remember("reported packages", merged.matcher.packages)
    read = [report.name for report in reports if report.name not in unread]
    return stored.CoverageState(read, dict(sorted(unread.items())), stray_paths=len(merged.strays))


def _committed(database: Database, snapshot: Snapshot, reports: list[str]) -> dict[str, int]:
    """The position of the commit that holds each report as it now is. A checkout gives such a file a new date."""
    git, positions = snapshot.reader.repository.git, {}
    for name in reports:
        if git and (last := stored.last_commit(database, name)):
            blob = git.attempt("rev-parse", "--verify", "--quiet", f"{last[1]}:{name}") or b""
            if blob.decode().strip() == snapshot.blobs[name]:
                positions[name] = last[0]
    return positions
