"""A view of the database for bulk work, in which a query that was asked lately is answered from memory."""

import sqlite3
from functools import lru_cache
from typing import Any, cast

from brownfield.store.database import Database

_QUERIES_REMEMBERED = 20_000


class RememberingDatabase(Database):
    """Caches the results of queries, for `report`, whose scorecards ask many of the same.

    It is right only while nothing is written, so it must not outlive the transaction in which it is made.
    """

    def __init__(self, database: Database) -> None:
        self.location = database.location
        self._rows = lru_cache(_QUERIES_REMEMBERED, typed=True)(lambda *query: _Rows(database.execute(*query)))

    def execute(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        """Runs a query, or gives the rows that it gave before."""
        return cast(sqlite3.Cursor, self._rows(sql, *parameters))


class _Rows(tuple[Any, ...]):
    """Reads as a cursor does, but from the start each time."""

    def fetchone(self) -> Any:
        return self[0] if self else None

    def fetchall(self) -> list[Any]:
        return list(self)
