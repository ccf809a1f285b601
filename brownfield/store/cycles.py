"""Reads and writes `files.cycle`, the number shared by the files of one cycle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import starmap
from operator import attrgetter

import msgspec

from brownfield.store.database import LIST, Database, as_list
from brownfield.store.edges import MAKES_CYCLES
from brownfield.store.files import UNCOUNTED_ROLES, Edge, within

_BOTH_OWN = "+one.role = 'source' AND +other.role = 'source' AND NOT one.is_example AND NOT other.is_example"
_ends = attrgetter("source", "target")


def cycle_members(database: Database) -> dict[int, dict[int, str]]:
    """For every cycle, the paths of its files, by id and in path order."""
    members: dict[int, dict[int, str]] = defaultdict(dict)
    rows = database.execute("SELECT cycle, id, path FROM files WHERE cycle IS NOT NULL ORDER BY cycle, path")
    for cycle, file, path in rows:
        members[cycle][file] = path
    return members


def edges_of_cycles(database: Database, cycles: Iterable[int]) -> dict[int, list[int]]:
    """For each file of these cycles, the targets of its edges that count towards cycles, in the group or outside it."""
    sql = f"""SELECT id, (SELECT json_group_array(target) FROM edges WHERE source = files.id AND {MAKES_CYCLES})
              FROM files WHERE cycle IN {LIST}"""
    return {file: msgspec.json.decode(targets) for file, targets in database.execute(sql, as_list(cycles))}


def cycles_in_own_code(database: Database) -> set[int]:
    """The cycles that hold any file that is not a test, an example or vendored."""
    own = f"role NOT IN {UNCOUNTED_ROLES} AND NOT is_example"
    return set(database.column(f"SELECT DISTINCT cycle FROM files WHERE cycle IS NOT NULL AND {own}"))


def cycle_size(database: Database, cycle: int | None) -> int:
    """How many files a cycle holds; 0 for None."""
    return int(database.value("SELECT count(*) FROM files WHERE cycle = ?", cycle))


def shared_cycle(database: Database, one: int, other: int) -> int:
    """The cycle that holds both files; 0 where none does."""
    sql = "SELECT a.cycle FROM files AS a, files AS b WHERE a.id = ? AND b.id = ? AND a.cycle = b.cycle"
    return int(database.value(sql, one, other) or 0)


def files_to_regroup(database: Database, imported: Iterable[int], cycles: Iterable[int]) -> list[int]:
    """The `imported` files and all that they import, at any depth, with the files of `cycles`.

    A cycle is never taken in part: one that the imports enter comes whole.
    """
    sql = f"""WITH RECURSIVE reached(file) AS (
                  SELECT value FROM json_each(?)
                  UNION SELECT target FROM reached JOIN edges ON source = file WHERE {MAKES_CYCLES})
              SELECT file FROM reached UNION SELECT id FROM files
              WHERE cycle IN {LIST} OR cycle IN (SELECT cycle FROM files WHERE id IN reached)"""
    return database.column(sql, as_list(imported), as_list(cycles))


def imports_within(database: Database, cycle: int) -> list[Edge]:
    """The edges that join the files of a cycle, in path order."""
    return sorted(_edges(database, "one.cycle = ? AND other.cycle = one.cycle", cycle), key=_ends)


def imports_of(database: Database, paths: Iterable[str]) -> list[Edge]:
    """The edges from some files that count towards cycles, where both ends are the project's own source."""
    return sorted(_edges(database, f"one.path IN {LIST} AND {_BOTH_OWN}", as_list(paths)), key=_ends)


def imports_leaving(database: Database, folder: str, into: str) -> Iterator[Edge]:
    """The same kind of edges, from a folder's files to those of `into` that lie outside it, in no order."""
    (inside, own), (wanted, others) = within(folder, "one"), within(into, "other")
    outside = f"NOT {within(folder, 'other')[0]}"
    return _edges(database, f"{inside} AND {wanted} AND {outside} AND {_BOTH_OWN}", *own, *others, *own)


def _edges(database: Database, condition: str, *parameters: object) -> Iterator[Edge]:
    sql = f"""SELECT one.path, other.path, kind, line FROM files AS one
              CROSS JOIN edges ON source = one.id CROSS JOIN files AS other ON other.id = target
              WHERE {condition} AND {MAKES_CYCLES}"""
    return starmap(Edge, database.execute(sql, *parameters))


def replace_cycles(database: Database, files: Iterable[int], groups: Iterable[list[int]]) -> None:
    """Takes `files` out of their cycles, and stores each of `groups` as a new one."""
    database.execute(f"UPDATE files SET cycle = NULL WHERE cycle IS NOT NULL AND id IN {LIST}", as_list(files))
    first = 1 + (database.value("SELECT max(cycle) FROM files WHERE cycle IS NOT NULL") or 0)
    rows = ((number, file) for number, group in enumerate(groups, first) for file in group)
    database.execute_many("UPDATE files SET cycle = ? WHERE id = ?", rows)
