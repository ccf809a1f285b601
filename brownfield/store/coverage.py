"""Stores and reads what the coverage reports say."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any

import msgspec

from brownfield.coverage.lines import LineCoverage, StrayPath, line_array
from brownfield.repository.paths import basename
from brownfield.store.database import LIST, Database, as_list


class CoverageState(msgspec.Struct, frozen=True):
    """The reports in the map, and the project's totals."""

    reports: list[str] = []  # those that were read
    unread: dict[str, str] = {}  # those that were passed over, each with the reason
    measured_files: int = 0  # source files
    percent: float | None = None  # of all their measurable lines
    stray_paths: int = 0


class FileCoverage(msgspec.Struct, frozen=True):
    """One file's line counts, and the stretches that no test ran."""

    measurable: int
    covered: int
    missed: list[tuple[int, int]]  # first and last lines


def coverage_state(database: Database) -> CoverageState:
    """The stored state; an empty one where no report was ever found."""
    return database.recall("coverage", CoverageState) or CoverageState()


def unusable_reports(database: Database) -> list[str]:
    """The unread reports that may hold missing coverage. Another program's file under a common name is not one."""
    return database.recall("unusable reports", list[str]) or []


def file_coverage(database: Database, path: str) -> FileCoverage | None:
    """None for a file that is unmeasured."""
    sql = "SELECT measurable, covered, missed FROM coverage WHERE path = ? AND percent IS NOT NULL"
    row = database.execute(sql, path).fetchone()
    return FileCoverage(row[0], row[1], msgspec.msgpack.decode(row[2], type=list[tuple[int, int]])) if row else None


def line_coverage(database: Database, path: str) -> LineCoverage | None:
    """A file's measurable and covered lines. None for one that is unmeasured."""
    if not (figures := file_coverage(database, path)):
        return None
    measurable = line_array()
    measurable.frombytes(database.value("SELECT lines FROM coverage WHERE path = ?", path))
    covered = line_array(measurable)
    for first, last in reversed(figures.missed):
        del covered[bisect_left(covered, first) : bisect_right(covered, last)]
    return LineCoverage(measurable, covered)


def measuring_reports(database: Database, paths: Iterable[str] | None = None) -> dict[str, str]:
    """For each of `paths` that a report names, or for every such file, the oldest report that does. In path order."""
    return dict(_rows(database, "SELECT path, report FROM coverage WHERE {} ORDER BY path", paths))


def stray_paths(database: Database, limit: int = -1) -> list[StrayPath]:
    """The paths in reports that matched no file, or several."""
    return _strays(database, "1", limit)


def ambiguous_namesake(database: Database, path: str) -> StrayPath | None:
    """A path that was left out as ambiguous, and may have meant this file."""
    return next(iter(_strays(database, "reason = 'ambiguous' AND name = ?", basename(path).lower(), 1)), None)


def has_stray_named(database: Database, names: Iterable[str]) -> bool:
    """Whether an unused report path ends in one of these lower-case file names."""
    return bool(database.value(f"SELECT 1 FROM stray_paths WHERE name IN {LIST}", as_list(names)))


def paths_with_role(database: Database, role: str) -> list[str]:
    """The mapped files of one role, among which reports are looked for."""
    return database.column("SELECT path FROM files WHERE role = ?", role)


def last_commit(database: Database, path: str) -> tuple[int, str] | None:
    """The position and hash of the last commit that changed a file, which dates a committed report or its source."""
    sql = """SELECT position, sha FROM file_lineages JOIN touches USING (lineage) JOIN commits USING (position)
             WHERE path = ? ORDER BY position DESC LIMIT 1"""
    row = database.execute(sql, path).fetchone()
    return (row[0], row[1]) if row else None


def replace_coverage(database: Database, files: Iterable[tuple[str, str, LineCoverage | None, bytes | None]]) -> None:
    """Stores each file's path, oldest report, lines and packed tally, in place of all that was there."""
    database.execute("DELETE FROM coverage")
    rows = ((path, report, *_figures(lines), tally) for path, report, lines, tally in files)
    database.insert("INSERT INTO coverage", rows)


def replace_strays(database: Database, strays: Iterable[tuple[str, StrayPath]]) -> None:
    """Stores the unused report paths, each after its lower-case file name, in place of all that were there."""
    database.execute("DELETE FROM stray_paths")
    rows = ((each.report, each.path, name, each.reason, msgspec.json.encode(each.candidates)) for name, each in strays)
    database.insert("INSERT INTO stray_paths", rows)


def stored_tallies(database: Database, paths: Iterable[str] | None) -> list[tuple[str, bytes]]:
    """The packed tallies of those `paths` whose figures depend on their source. None asks for all."""
    return _rows(database, "SELECT path, tally FROM coverage WHERE tally IS NOT NULL AND {}", paths)


def update_lines(database: Database, path: str, lines: LineCoverage | None) -> None:
    """Replaces one file's figures."""
    sql = "UPDATE coverage SET measurable = ?, covered = ?, percent = ?, missed = ?, lines = ? WHERE path = ?"
    database.execute(sql, *_figures(lines), path)


def save_state(database: Database, state: CoverageState) -> None:
    """Stores the state, with the project's totals counted afresh."""
    sql = """SELECT count(percent), total(measurable), total(covered)
             FROM coverage CROSS JOIN files USING (path) WHERE role = 'source'"""
    files, measurable, covered = database.execute(sql).fetchone()
    percent = LineCoverage(range(int(measurable)), range(int(covered))).percent if files else None
    database.remember("coverage", msgspec.structs.replace(state, measured_files=files, percent=percent))


def copy_percentages(database: Database, paths: Iterable[str] | None) -> list[int]:
    """Copies the percentages of `paths`, or of all files, to `files.coverage`. Returns the files where it changed."""
    sql = "SELECT percent, id FROM files LEFT JOIN coverage USING (path) WHERE percent IS NOT files.coverage AND {}"
    altered = _rows(database, sql, paths)
    database.execute_many("UPDATE files SET coverage = ? WHERE id = ?", altered)
    return [file for _, file in altered]


def _rows(database: Database, sql: str, paths: Iterable[str] | None) -> list[Any]:
    """Runs `sql` with its `{}` as the condition that `path` is one of `paths`, or for every path."""
    if paths is None:
        return database.execute(sql.format("1")).fetchall()
    return database.execute(sql.format(f"path IN {LIST}"), as_list(paths)).fetchall()


def _figures(lines: LineCoverage | None) -> tuple[int | None, int | None, float | None, bytes | None, bytes | None]:
    if lines is None:
        return None, None, None, None, None
    missed, numbers = msgspec.msgpack.encode(lines.missed_ranges()), line_array(lines.measurable).tobytes()
    return len(lines.measurable), len(lines.covered), lines.percent, missed, numbers


def _strays(database: Database, condition: str, *parameters: object) -> list[StrayPath]:
    sql = f"SELECT report, path, reason, candidates FROM stray_paths WHERE {condition} ORDER BY 1, 2, 3, 4 LIMIT ?"
    return [
        StrayPath(report, path, reason, msgspec.json.decode(candidates, type=tuple[str, ...]))
        for report, path, reason, candidates in database.execute(sql, *parameters)
    ]
