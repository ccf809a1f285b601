"""Reads what is stored of the coverage reports."""

import msgspec

from brownfield.coverage.lines import StrayPath
from brownfield.repository.paths import basename
from brownfield.store.database import Database


class CoverageState(msgspec.Struct, frozen=True):
    reports: list[str] = []  # those that were read
    unread: dict[str, str] = {}  # those that were passed over, each with the reason
    measured_files: int = 0  # source files
    percent: float | None = None  # of all their measurable lines
    stray_paths: int = 0


class FileCoverage(msgspec.Struct, frozen=True):
    measurable: int
    covered: int
    missed: list[tuple[int, int]]  # first and last lines


def coverage_state(database: Database) -> CoverageState:
    return database.recall("coverage", CoverageState) or CoverageState()


def file_coverage(database: Database, path: str) -> FileCoverage | None:
    sql = "SELECT measurable, covered, missed FROM coverage WHERE path = ? AND percent IS NOT NULL"
    row = database.execute(sql, path).fetchone()
    return FileCoverage(row[0], row[1], msgspec.msgpack.decode(row[2], type=list[tuple[int, int]])) if row else None


def stray_paths(database: Database, limit: int = -1) -> list[StrayPath]:
    return _strays(database, "1", limit)


def ambiguous_namesake(database: Database, path: str) -> StrayPath | None:
    """A path that was left out as ambiguous, and may have meant this file."""
    return next(iter(_strays(database, "reason = 'ambiguous' AND name = ?", basename(path).lower(), 1)), None)


def _strays(database: Database, condition: str, *parameters: object) -> list[StrayPath]:
    sql = f"SELECT report, path, reason, candidates FROM stray_paths WHERE {condition} ORDER BY 1, 2, 3, 4 LIMIT ?"
    return [
        StrayPath(report, path, reason, msgspec.json.decode(candidates, type=tuple[str, ...]))
        for report, path, reason, candidates in database.execute(sql, *parameters)
    ]
