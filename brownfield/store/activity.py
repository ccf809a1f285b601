"""Keeps each source file's history as a few sums, so that a forecast never has to read its commits."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from brownfield.history.periods import YEAR, recency
from brownfield.store.database import LIST, Database, as_list

_TOUCHES_OF_UNSUMMED = """
    SELECT path, position, credit, fix, min(authored, committed), CASE WHEN NOT bot THEN lower(name) END
    FROM (SELECT path, lineage FROM file_lineages WHERE file IN (
              SELECT id FROM files WHERE role = 'source' AND path NOT IN (SELECT path FROM activity)) LIMIT -1)
    LEFT JOIN touches USING (lineage) LEFT JOIN commits USING (position)
    LEFT JOIN authors ON authors.id = author"""


def sum_activity(database: Database, now: int) -> None:
    """Brings the sums up to date, reading only the files whose history has changed.

    `cut_history` deletes the rows that a cut outdates.
    """
    if (mailmap := database.recall("mailmap", str)) != database.recall("mailmap of activity", str):
        database.execute("DELETE FROM activity")
        database.remember("mailmap of activity", mailmap)
    database.execute(
        """DELETE FROM activity WHERE path IN (
               SELECT path FROM touches JOIN names USING (lineage)
               WHERE touches.position > (SELECT max(position) FROM activity))"""
    )
    database.execute("DELETE FROM activity WHERE ahead OR latest > ?", now)
    touches = groupby(database.execute(_TOUCHES_OF_UNSUMMED), itemgetter(0))
    rows = [(path, *_sums(list(rows), now)) for path, rows in touches]
    database.insert("INSERT INTO activity", rows)


def activity_rows(database: Database, now: int, files: Iterable[int] | None) -> Iterator[Any]:
    """For each source file among `files`, or all: its id, the years since its sums were taken, and its figures."""
    condition, parameters = ("1", []) if files is None else (f"id IN {LIST}", [as_list(files)])
    sql = f"""SELECT id, ({now:d} - latest) / {YEAR:d}.0, lines, bug_fixes, commits, authors, fan_out,
                     coalesce(max(0, {now:d} - created), 0) * 12.0 / {YEAR:d}
              FROM files CROSS JOIN activity USING (path) WHERE +role = 'source' AND {condition}"""
    return database.execute(sql, *parameters)


def last_fixes(database: Database) -> list[int]:
    """The time of the latest bug fix of each source file that has had one."""
    sql = "SELECT last_fix FROM activity CROSS JOIN files USING (path) WHERE last_fix IS NOT NULL AND role = 'source'"
    return database.column(sql)


def most_fixed(database: Database, *, changed_since: int, fewest_fixes: int, limit: int) -> list[str]:
    """The source files with the most bug fixes of all time, among those that have changed since a moment."""
    sql = """SELECT path FROM activity CROSS JOIN files USING (path)
             WHERE all_fixes >= ? AND changed >= ? AND role = 'source' AND NOT is_example
             ORDER BY all_fixes DESC, path LIMIT ?"""
    return database.column(sql, fewest_fixes, changed_since, limit)


def first_commit_time(database: Database) -> int:
    """When the stored history begins; 0 where it is empty."""
    return int(database.value("SELECT coalesce(min(min(authored, committed)), 0) FROM commits"))


def count_fixes(database: Database, *, up_to: int) -> int:
    """How many commits are bug fixes. Counting stops at `up_to`."""
    return len(database.column("SELECT DISTINCT position FROM touches WHERE fix LIMIT ?", up_to))


def fixed_lineages(database: Database, *, after: int, until: int) -> set[int]:
    """The lineages that got a bug fix between two positions in history."""
    return set(
        database.column("SELECT lineage FROM touches WHERE position > ? AND position <= ? AND fix", after, until)
    )


def _sums(touches: list[Any], now: int) -> tuple[object, ...]:
    """A row of `activity`, after its path."""
    _, positions, _, _, moments, _ = zip(*touches, strict=True)
    credited = sorted((moment, fix, person or "") for _, _, credit, fix, moment, person in touches if credit)
    newest = credited[-1][0] if credited else 0
    latest, bug_fixes, commits, last_fix = min(newest, now), 0.0, 0.0, None
    people = {}
    for moment, fix, person in credited:
        commits += (weight := recency(moment, latest))
        if person:
            people[person] = weight
        if fix:
            bug_fixes, last_fix = bug_fixes + weight, moment
    decayed = (bug_fixes, commits, sum(people.values()))
    all_fixes = sum(fix for _, fix, _ in credited)
    return max(positions) or 0, latest, *decayed, min(moments), max(moments), last_fix, all_fixes, newest > now
