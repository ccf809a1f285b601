"""Reads the stored history."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from typing import Literal

import msgspec

from brownfield.history.periods import date_of
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.people import latest_signature

_COMMITS_TO_COMPARE = 100
_FEWEST_SHARED_COMMITS = 3
_TOUCHES_OF_FILES = "file_lineages JOIN touches USING (lineage) JOIN commits USING (position)"

SignedCommit = tuple[int, int, int, str]  # its time, position, person and address, so that the oldest sorts first


class HistoryState(msgspec.Struct, frozen=True):
    """How much of the repository's history is stored."""

    status: Literal["complete", "truncated", "missing"] = "missing"
    # What is lacking and how to get it; empty where nothing is.
    caveat: str = ""
    head: str | None = None
    head_time: int = 0
    commits: int = 0


class FileHistory(msgspec.Struct, frozen=True, gc=False):
    """A file's commits, counted through its renames."""

    commits: int = 0
    bug_fixes: int = 0
    recent_bug_fixes: int = 0
    created: int | None = None  # unknown for a file that is older than a shallow clone
    last_changed: int | None = None


class Fix(msgspec.Struct, frozen=True):
    """A commit that fixed a bug in a file."""

    sha: str
    date: str
    author: str
    subject: str


class Partner(msgspec.Struct, frozen=True):
    """A file that was in `together` of another file's last `out_of` commits."""

    path: str
    together: int
    out_of: int


def history_state(database: Database) -> HistoryState:
    """The state of the stored history; `missing` where none was read."""
    return database.recall("history", HistoryState) or HistoryState()


def file_histories(database: Database, files: Iterable[int], *, recent_since: int) -> dict[int, FileHistory]:
    """By id, the history of each of `files`. Those that no commit has touched are left out."""
    rows = database.execute(
        f"""SELECT file, sum(NOT boundary), sum(fix), sum(fix AND authored >= ?),
                   CASE WHEN NOT max(boundary) THEN min(authored) END, max(authored) FILTER (WHERE NOT boundary)
            FROM {_TOUCHES_OF_FILES} WHERE file IN {LIST} GROUP BY file""",
        recent_since,
        as_list(files),
    )
    return {file: FileHistory(*figures) for file, *figures in rows}


def latest_fixes(database: Database, file: int, limit: int | None) -> list[Fix]:
    """A file's most recent bug fixes, or all for None, the newest first."""
    return latest_fixes_by_file(database, [file], limit).get(file, [])


def latest_fixes_by_file(database: Database, files: Iterable[int], limit: int | None) -> dict[int, list[Fix]]:
    """By id, the `latest_fixes` of those of `files` that have any, read in bulk."""
    sql = f"""SELECT file, sha, authored, name, subject, CASE WHEN NOT bot THEN person END
              FROM {_TOUCHES_OF_FILES} JOIN authors ON authors.id = author
              WHERE file IN {LIST} AND fix ORDER BY file, authored DESC, position DESC"""
    name_of = cache(lambda person: latest_signature(database, person).name)
    return {
        file: [
            Fix(sha, date_of(authored), name if person is None else name_of(person), subject)
            for _, sha, authored, name, subject, person in islice(rows, limit)
        ]
        for file, rows in groupby(database.execute(sql, as_list(files)), itemgetter(0))
    }


def former_names(database: Database, file: int) -> list[str]:
    """Every path that a file has had in a commit, and those of the earlier files that had one of these paths."""
    sql = """SELECT DISTINCT path FROM names WHERE lineage IN (
                 SELECT lineage FROM names WHERE path IN (
                     SELECT names.path FROM file_lineages JOIN names USING (lineage) WHERE file = ?))
             ORDER BY path"""
    return database.column(sql, file)


def credited_commits(database: Database, files: Iterable[int]) -> Iterable[tuple[int, int]]:
    """Pairs of one of `files` and the position of a commit that gives credit for it."""
    sql = f"SELECT file, position FROM file_lineages JOIN touches USING (lineage) WHERE file IN {LIST} AND credit"
    return database.execute(sql, as_list(files))


def signed_commits(database: Database, positions: Iterable[int]) -> dict[int, SignedCommit]:
    """Those of these commits that no bot made."""
    sql = f"""SELECT authored, position, person, email FROM commits CROSS JOIN authors ON authors.id = author
              WHERE position IN {LIST} AND NOT bot"""
    return {commit[1]: commit for commit in database.execute(sql, as_list(positions))}


def partners_of(database: Database, file: int, *, least_share: float) -> list[Partner]:
    """The files that are in at least `least_share` of this file's latest credited commits, the most frequent first."""
    positions = database.column(
        """SELECT position FROM file_lineages JOIN touches USING (lineage)
           WHERE file = ? AND credit ORDER BY position DESC LIMIT ?""",
        file,
        _COMMITS_TO_COMPARE,
    )
    if len(positions) < _FEWEST_SHARED_COMMITS:
        return []
    partners = database.execute(
        f"""SELECT path, together
            FROM (SELECT lineage, count(*) AS together FROM touches WHERE position IN {LIST} AND credit
                  GROUP BY lineage HAVING together >= ?) AS shared
            JOIN file_lineages AS partner
              ON partner.path IN (SELECT path FROM names WHERE names.lineage = shared.lineage)
             AND partner.lineage = shared.lineage
            WHERE file != ? ORDER BY together DESC, path""",
        as_list(positions),
        max(_FEWEST_SHARED_COMMITS, least_share * len(positions)),
        file,
    )
    return [Partner(path, together, len(positions)) for path, together in partners]


def lineages_of(database: Database, paths: list[str]) -> dict[int, str]:
    """The lineage that each of `paths` now names, with that path. A lineage is a file followed through its renames."""
    sql = f"SELECT lineage, path, max(position) FROM names WHERE path IN {LIST} GROUP BY path"
    return {lineage: path for lineage, path, _ in database.execute(sql, as_list(paths))}


def lineages_in(database: Database, folders: list[str]) -> dict[int, str]:
    """Every lineage that ever lay under one of `folders`, with that folder. The root is the empty string."""
    sql = "SELECT lineage FROM names WHERE path > ? AND path < ?"
    bounds = ((folder, f"{folder}/", f"{folder}0") if folder else ("", "", "\U0010ffff") for folder in folders)
    return {lineage: folder for folder, *between in bounds for lineage in database.column(sql, *between)}


def commits_to(database: Database, lineages: Iterable[int], authors: Iterable[int]) -> list[tuple[int, int, list[int]]]:
    """Each credited commit by one of `authors` to any of `lineages`: its author, its time, and those it touched."""
    sql = f"""SELECT author, authored, group_concat(lineage) FROM touches CROSS JOIN commits USING (position)
              WHERE lineage IN {LIST} AND credit AND author IN {LIST} GROUP BY position ORDER BY position"""
    rows = database.execute(sql, as_list(lineages), as_list(authors))
    return [(author, authored, list(map(int, touched.split(",")))) for author, authored, touched in rows]
