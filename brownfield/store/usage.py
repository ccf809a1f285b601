"""Reads which files the entry points reach, in a few queries over the whole map."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from brownfield.roles.classifier import Role
from brownfield.store.database import Database, as_list


class UsedFile(msgspec.Struct, frozen=True, gc=False):
    """What deciding whether a file is in use needs to know of it."""

    id: int
    path: str
    blob: str
    language: str | None
    role: Role
    lines: int
    module: str
    is_example: int
    is_read: int  # it is in an analysed language, and was parsed
    fan_in: int
    fan_out: int


class EntryMark(NamedTuple):
    """A mark that makes a file an entry point."""

    file: int
    kind: str
    reason: str
    is_configured: bool  # a manifest, a Procfile or other configuration makes it


def all_files(database: Database) -> dict[int, UsedFile]:
    """Every mapped file, by id and in path order."""
    columns = "id, path, blob, language, role, lines, module, is_example, score NOT NULL AND skipped IS NULL"
    rows = database.execute(f"SELECT {columns}, fan_in, fan_out FROM files ORDER BY path")
    return {row[0]: UsedFile(*row) for row in rows}


def entry_marks(database: Database) -> list[EntryMark]:
    """The marks that say that something outside the map loads, runs or imports a file, with one reason for each."""
    kinds = ("loaded", "published", "start_up", "request")
    sql = f"""SELECT target, kind, min(reason), max(language IS NULL) FROM marks CROSS JOIN files ON id = source
              WHERE kind IN {kinds} GROUP BY target, kind ORDER BY kind"""
    return list(map(EntryMark._make, database.execute(sql)))


def reached_from(database: Database, files: Iterable[int]) -> set[int]:
    """These files and all that they depend on at any distance, leaving out what only inline tests lead to."""
    sql = """WITH RECURSIVE reached(id) AS (
                  SELECT value FROM json_each(?)
                  UNION SELECT target FROM reached CROSS JOIN edges ON source = reached.id WHERE NOT by_tests)
              SELECT id FROM reached"""
    return set(database.column(sql, as_list(files)))
