"""Brings the stored coverage in line with a set of reports, reading them again only when that could matter."""

from collections.abc import Iterable

import msgspec

from brownfield.coverage.discovery import Report
from brownfield.coverage.lines import LineCoverage, line_array
from brownfield.coverage.matching import file_name
from brownfield.coverage.measure import MergedReports, ReportError, Tally
from brownfield.coverage.python_data import CONFIGURATION_FILES, Statements
from brownfield.mapping.graph_update import GraphUpdate
from brownfield.mapping.reports import mapped_reports
from brownfield.repository.paths import basename, on_disk
from brownfield.repository.snapshot import Snapshot
from brownfield.store.coverage import CoverageState, coverage_state
from brownfield.store.database import LIST, Database, as_list

_Figures = tuple[int | None, int | None, float | None, bytes | None]


def update_coverage(database: Database, snapshot: Snapshot, graph: GraphUpdate, reports: list[Report]) -> list[int]:
    """Call once the files and history are stored. Returns the files whose percentage changed."""
    state, touched = coverage_state(database), graph.changed + graph.removed
    if reports != mapped_reports(database) or _could_match_differently(database, graph):
        state = _read_reports(database, snapshot, graph.written.ids, reports)
        database.remember("reports", reports)
        scope = "1"
    elif any(basename(path) in CONFIGURATION_FILES for path in touched):
        _recount(database, snapshot, database.column("SELECT path FROM coverage WHERE tally IS NOT NULL"))
        scope = "1"
    else:
        _recount(database, snapshot, graph.changed)
        scope = f"id IN ({','.join(str(graph.written.ids[path]) for path in graph.changed)})"
    database.remember("coverage", _with_totals(database, state))
    database.remember("committed reports", _committed(database, snapshot, state.reports))
    sql = (
        f"SELECT percent, id FROM files LEFT JOIN coverage USING (path) WHERE {scope} AND percent IS NOT files.coverage"
    )
    altered = database.execute(sql).fetchall()
    database.execute_many("UPDATE files SET coverage = ? WHERE id = ?", altered)
    return [file for _, file in altered]


def _could_match_differently(database: Database, graph: GraphUpdate) -> bool:
    stored = graph.written.stored_blobs
    if not stored or any(basename(path) == "go.mod" for path in graph.changed + graph.removed):
        return True
    names = {basename(path).lower() for path in graph.removed + [each for each in graph.changed if each not in stored]}
    if not names:
        return False
    is_stray = database.value(f"SELECT 1 FROM stray_paths WHERE name IN {LIST}", as_list(names))
    return bool(is_stray) or not names.isdisjoint(database.recall("reported names", list[str]) or ())


def _read_reports(
    database: Database, snapshot: Snapshot, paths: dict[str, int], reports: list[Report]
) -> CoverageState:
    root = snapshot.reader.repository.root
    merged, statements = MergedReports(root, paths, snapshot.read), Statements(snapshot.read)
    unread = {report.name: "does not exist" for report in reports if not report.stamp}
    oldest: dict[str, str] = {}
    for report in sorted(reports, key=lambda report: -report.modified):
        try:
            oldest |= dict.fromkeys(merged.add(on_disk(root, report.name)) if report.stamp else (), report.name)
        except ReportError as error:
            if not (report.may_be_foreign and error.is_foreign):
                raise
            unread[report.name] = error.reason
    database.execute("DELETE FROM coverage")
    database.insert(
        "INSERT INTO coverage",
        (
            (path, oldest[path], *_figures(tally.coverage(path, statements)), _packed(path, tally))
            for path, tally in merged.files.items()
        ),
    )
    database.execute("DELETE FROM stray_paths")
    database.insert(
        "INSERT INTO stray_paths",
        (
            (stray.report, stray.path, file_name(stray.path), stray.reason, msgspec.json.encode(stray.candidates))
            for stray in merged.strays
        ),
    )
    database.remember("reported names", sorted(merged.file_names))
    read = [report.name for report in reports if report.name not in unread]
    return CoverageState(read, dict(sorted(unread.items())), stray_paths=len(merged.strays))


def _recount(database: Database, snapshot: Snapshot, paths: Iterable[str]) -> None:
    """For files whose statements or exclusions come from the source as it now is."""
    statements = Statements(snapshot.read)
    sql = f"SELECT path, tally FROM coverage WHERE path IN {LIST} AND tally IS NOT NULL"
    for path, tally in database.execute(sql, as_list(paths)).fetchall():
        update = "UPDATE coverage SET measurable = ?, covered = ?, percent = ?, missed = ? WHERE path = ?"
        database.execute(update, *_figures(_unpacked(tally).coverage(path, statements)), path)


def _with_totals(database: Database, state: CoverageState) -> CoverageState:
    sql = """SELECT count(percent), total(measurable), total(covered)
             FROM coverage CROSS JOIN files USING (path) WHERE role = 'source'"""
    files, measurable, covered = database.execute(sql).fetchone()
    percent = LineCoverage(range(int(measurable)), range(int(covered))).percent if files else None
    return msgspec.structs.replace(state, measured_files=files, percent=percent)


def _committed(database: Database, snapshot: Snapshot, reports: list[str]) -> dict[str, int]:
    """The position of the commit that holds each report as it now is. A checkout gives such a file a new date."""
    git, positions = snapshot.reader.repository.git, {}
    sql = """SELECT position, sha FROM file_lineages JOIN touches USING (lineage) JOIN commits USING (position)
             WHERE path = ? ORDER BY position DESC LIMIT 1"""
    for name in reports:
        if git and (last := database.execute(sql, name).fetchone()):
            blob = git.attempt("rev-parse", "--verify", "--quiet", f"{last[1]}:{name}") or b""
            if blob.decode().strip() == snapshot.blobs[name]:
                positions[name] = last[0]
    return positions


def _figures(lines: LineCoverage | None) -> _Figures:
    if lines is None:
        return None, None, None, None
    return len(lines.measurable), len(lines.covered), lines.percent, msgspec.msgpack.encode(lines.missed_ranges())


def _packed(path: str, tally: Tally) -> bytes | None:
    parts = (None if lines is None else list(lines) for lines in msgspec.structs.astuple(tally))
    return msgspec.msgpack.encode(list(parts)) if tally.depends_on_source(path) else None


def _unpacked(packed: bytes) -> Tally:
    measurable, covered, executed = (
        None if part is None else line_array(part) for part in msgspec.msgpack.decode(packed)
    )
    return Tally(measurable, covered or line_array(), executed)
