"""The SQLite connection, its transactions, and the check that a database is ours and current."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

_Value = TypeVar("_Value")
_SCHEMA_FOLDER = os.path.join(os.path.dirname(__file__), "schema")
# Another process may be building the first map of a very large repository.
_LOCK_WAIT_SECONDS = 3600
_ROWS_PER_INSERT = 100
# For `IN` with a list of any length, bound as one parameter by `as_list`.
LIST = "(SELECT value FROM json_each(?))"


class Database:
    def __init__(self, location: str) -> None:
        self.location = location
        self._attached: list[str] = []
        self._connection = sqlite3.connect(location, isolation_level=None, timeout=0.1)
        self.execute("PRAGMA temp_store = MEMORY")

    def close(self) -> None:
        self._connection.close()

    def execute(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        return self._connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(sql, rows)

    def insert(self, opening: str, rows: Iterable[Sequence[Any]]) -> None:
        """`opening` is the statement up to VALUES. Many rows to a statement take half the time of `execute_many`."""
        remaining = iter(rows)
        while batch := list(islice(remaining, _ROWS_PER_INSERT)):
            row = f"({'?,' * (len(batch[0]) - 1)}?)"
            self._connection.execute(f"{opening} VALUES {f'{row},' * (len(batch) - 1)}{row}", [*chain(*batch)])

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.execute(sql, *parameters)]

    def value(self, sql: str, *parameters: Any) -> Any:
        row = self.execute(sql, *parameters).fetchone()
        return row[0] if row else None

    def recall(self, key: str, kind: type[_Value]) -> _Value | None:
        stored = self.value("SELECT value FROM meta WHERE key = ?", key)
        return None if stored is None else msgspec.json.decode(stored, type=kind)

    def remember(self, key: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, msgspec.json.encode(value))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Every query inside sees the same map."""
        self.execute("BEGIN")
        try:
            self._patiently("SELECT 1 FROM sqlite_master LIMIT 1")
            yield
        finally:
            self._connection.rollback()

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[None]:
        """All or nothing: a reader sees the old map or the new one."""
        self._patiently("PRAGMA cache_size = -200000")
        self._patiently(f"PRAGMA synchronous = {'NORMAL' if durable else 'OFF'}")
        self._patiently("BEGIN IMMEDIATE")
        try:
            yield
            self._patiently("COMMIT")
        finally:
            self._connection.rollback()
            while self._attached:
                self.execute(f"DETACH {self._attached.pop()}")

    def copy_in(self, location: str, tables: Iterable[str]) -> None:
        """Fills empty tables from another database of the same schema. Call inside `writing`."""
        other = f"other{len(self._attached)}"
        self.execute(f"ATTACH ? AS {other}", location)
        self._attached.append(other)  # SQLite lets go of it only after the transaction
        for table in tables:
            self.execute(f"INSERT INTO main.{table} SELECT * FROM {other}.{table}")

    def identity(self) -> str | None:
        """What `reset` was given, or None for a database that it never set up."""
        has_meta = self.value("SELECT 1 FROM sqlite_master WHERE name = 'meta' AND sql LIKE '%(key TEXT%'")
        return self.recall("identity", str) if has_meta else None

    def is_empty(self) -> bool:
        return not self.value("SELECT 1 FROM sqlite_master")

    def reset(self, identity: str) -> None:
        """Drops everything and makes the schema anew, inside the current transaction."""
        held = "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'"
        for kind, name in self.execute(held).fetchall():
            quoted = name.replace('"', '""')
            self.execute(f'DROP {kind} "{quoted}"')
        self.execute("CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB NOT NULL)")
        for name in sorted(os.listdir(_SCHEMA_FOLDER)):
            with open(os.path.join(_SCHEMA_FOLDER, name), encoding="utf-8") as file:
                # One at a time, because `executescript` would commit.
                for statement in file.read().split(";\n"):
                    self.execute(statement)
        self.remember("identity", identity)

    def _patiently(self, sql: str) -> None:
        """Waits for a lock in short steps, because SQLite's own wait cannot be ended by Ctrl-C."""
        for _ in range(_LOCK_WAIT_SECONDS * 10):
            try:
                self.execute(sql).fetchall()
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
        self.execute(sql)


def as_list(values: Iterable[object]) -> str:
    return msgspec.json.encode(list(values)).decode()
