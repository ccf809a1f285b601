"""Counts the mapped files, and finds them by score."""

from typing import Any

import msgspec

from brownfield.languages.file_types import LANGUAGES
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import OWN_UNRESOLVED, VENDORED_FILES, within

_SCORED_SOURCE = "role = 'source' AND score >= 0"


class Totals(msgspec.Struct, frozen=True):
    """Counts over the whole map."""

    files: int
    languages: dict[str, int]  # files in each language that is analysed
    edges: int
    unresolved: int
    # Of the imports that look local; `via` and `convention` edges are not imports. None where there are none.
    resolved_share: float | None
    cycles: int
    unread_files: int  # skipped, with a syntax error, or a manifest that could not be used


def map_totals(database: Database) -> Totals:
    """Counts the files, edges, cycles and gaps of the map."""
    is_import = "kind NOT IN ('via', 'convention')"
    sql = f"""SELECT (SELECT count(*) FROM files), count(*),
                     count(*) FILTER (WHERE {is_import})
                     - (SELECT count(*) FROM edges WHERE source IN {VENDORED_FILES} AND {is_import}),
                     (SELECT count(*) FROM gaps WHERE {OWN_UNRESOLVED}),
                     (SELECT count(DISTINCT cycle) FROM files WHERE cycle IS NOT NULL),
                     (SELECT count(*) FROM files WHERE score IS NOT NULL AND (skipped IS NOT NULL OR error_line > 0))
                     + (SELECT count(DISTINCT source) FROM gaps WHERE name = '') FROM edges"""
    files, edges, resolved, unresolved, cycles, unread = database.execute(sql).fetchone()
    # Rounded down, so that 100% means all of them.
    share = 1000 * resolved // (resolved + unresolved) / 1000 if resolved + unresolved else None
    return Totals(files, scored_languages(database), edges, unresolved, share, cycles, unread)


class FolderTotals(msgspec.Struct, frozen=True):
    """Counts over the source files of a folder that `ranked_scores` gives."""

    lines: int
    dependencies: int
    unreadable: int  # files whose contents this clone lacks
    cycle_sizes: list[int]  # of the groups that hold any of them, in whole


def folder_totals(database: Database, folder: str) -> FolderTotals:
    """Adds up a folder's source."""
    condition, parameters = within(folder)
    sources = f"FROM files WHERE {_listed(database, folder)} AND {condition}"
    sums = database.execute(f"SELECT total(lines), total(fan_out), total(blob = '') {sources}", *parameters).fetchone()
    sql = f"SELECT count(*) FROM files WHERE cycle IN (SELECT cycle {sources}) GROUP BY cycle"
    lines, dependencies, unreadable = map(int, sums)
    return FolderTotals(lines, dependencies, unreadable, database.column(sql, *parameters))


def scored_languages(database: Database, folder: str = "") -> dict[str, int]:
    """How many files of any role are in each language that is analysed, the commonest first."""
    return _count_by(database, "language", "score IS NOT NULL", folder)


def unscored_sources(database: Database, folder: str = "") -> dict[str, int]:
    """How many source files are in each language that is not analysed, the commonest first."""
    return _count_by(database, "language", "role = 'source' AND score IS NULL", folder)


def score_counts(database: Database, folder: str = "") -> dict[int, int]:
    """How many of a folder's ranked source files have each score."""
    return _count_by(database, "score", _ranked(database, folder), folder)


def count_unranked_examples(database: Database, folder: str) -> int:
    """How many scored source files of a folder are left out of its ranking as examples."""
    return sum(_count_by(database, "score", f"{_SCORED_SOURCE} AND NOT ({_ranked(database, folder)})", folder).values())


def _ranked(database: Database, folder: str) -> str:
    """The condition for the files to rank in a folder. Examples count only where there is nothing else."""
    condition, parameters = within(folder)
    own = f"{_SCORED_SOURCE} AND NOT is_example"
    return (
        own
        if database.value(f"SELECT 1 FROM files WHERE {own} AND {condition} LIMIT 1", *parameters)
        else _SCORED_SOURCE
    )


def count_unmeasured(database: Database) -> int:
    """How many scored source files no coverage report measures, templates and styles aside."""
    markup = [name for name, record in LANGUAGES.items() if record.form != "code"]
    unmeasured = "role = 'source' AND score >= 0 AND coverage IS NULL"
    return int(
        database.value(f"SELECT count(*) FROM files WHERE {unmeasured} AND language NOT IN {LIST}", as_list(markup))
    )


def ranked_scores(database: Database, folder: str) -> dict[int, int | None]:
    """By id and in path order, the scores of a folder's ranked source files, and None for its sources without one."""
    condition, parameters = within(folder)
    sql = f"SELECT id, score FROM files WHERE {_listed(database, folder)} AND {condition} ORDER BY path"
    return dict(database.execute(sql, *parameters))


def _listed(database: Database, folder: str) -> str:
    """The condition for the ranked files of a folder, with the sources that have no score to rank."""
    return f"({_ranked(database, folder)} OR role = 'source' AND score IS NULL AND NOT is_example)"


def source_scores(database: Database, with_examples: bool) -> list[int]:
    """The scores that any source file has, ascending."""
    sql = f"SELECT DISTINCT score FROM files WHERE {_SCORED_SOURCE} AND is_example <= ? ORDER BY score"
    return database.column(sql, with_examples)


def sources_with_score(database: Database, score: int, with_examples: bool) -> list[tuple[int, str, str]]:
    """The id, module and area of each source file that has this score, the longest first."""
    sql = """SELECT id, module, area FROM files WHERE role = 'source' AND score = ? AND is_example <= ?
             ORDER BY lines DESC, path"""
    return database.execute(sql, score, with_examples).fetchall()


def _count_by(database: Database, column: str, wanted: str, folder: str) -> dict[Any, int]:
    condition, parameters = within(folder)
    sql = f"SELECT {column}, count(*) FROM files WHERE {wanted} AND {condition} GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(database.execute(sql, *parameters))
