"""The SQLite connection, its transactions, and the check that a database is ours and current."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

from brownfield.store.place import IN_MEMORY
from brownfield.text import printable

_Value = TypeVar("_Value")
_SCHEMA_FOLDER = os.path.join(os.path.dirname(__file__), "schema")
# Another process may be building the first map of a very large repository.
_LOCK_WAIT_SECONDS = 3600
_SILENT_WAIT_SECONDS = 1
_ROWS_PER_INSERT = 100
# For `IN` with a list of any length, bound as one parameter by `as_list`.
LIST = "(SELECT value FROM json_each(?))"


class Database:
    """A connection to a map's database, with a table of named values beside those of the schema."""

    schema: tuple[str, ...] = ("activity", "coverage", "graph", "history")  # files in schema/
    page_cache_kib = 80_000

    def __init__(self, location: str, notice: Callable[[str], None] = lambda message: None) -> None:
        """`notice` is told when a lock is long in coming."""
        self.location, self._notice = location, notice
        self._attached: list[str] = []
        self._connection = sqlite3.connect(location, isolation_level=None, timeout=0.1)
        self.execute("PRAGMA temp_store = MEMORY")

    def close(self) -> None:
        """Closes the connection, rolling back any open transaction."""
        self._connection.close()

    def execute(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        """Runs one statement, and returns its rows."""
        return self._connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Runs one statement once for each row of parameters."""
        self._connection.executemany(sql, rows)

    def insert(self, opening: str, rows: Iterable[Sequence[Any]]) -> None:
        """Inserts rows in half the time of `execute_many`. `opening` is the statement up to VALUES."""
        remaining = iter(rows)
        while batch := list(islice(remaining, _ROWS_PER_INSERT)):
            row = f"({'?,' * (len(batch[0]) - 1)}?)"
            self._connection.execute(f"{opening} VALUES {f'{row},' * (len(batch) - 1)}{row}", [*chain(*batch)])

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        """The first value of each row of a query."""
        return [row[0] for row in self.execute(sql, *parameters)]

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first value of a query's first row, or None where it has no rows."""
        row = self.execute(sql, *parameters).fetchone()
        return row[0] if row else None

    def recall(self, key: str, kind: type[_Value]) -> _Value | None:
        """The value that `remember` stored under `key`, or None."""
        stored = self.value("SELECT value FROM meta WHERE key = ?", key)
        return None if stored is None else msgspec.json.decode(stored, type=kind)

    def remember(self, key: str, value: object) -> None:
        """Stores a value under `key`, as JSON."""
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, msgspec.json.encode(value))

    def keep_pages(self) -> None:
        """Lets this connection keep more of the file in memory than a quick query needs."""
        self._patiently(f"PRAGMA cache_size = -{self.page_cache_kib}")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A transaction in which every query sees the same state. Writers cannot commit until it ends."""
        self.execute("BEGIN")
        try:
            self._patiently("SELECT 1 FROM sqlite_master LIMIT 1")
            yield
        finally:
            self._connection.rollback()

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[None]:
        """A transaction that holds the write lock. Readers see all of its changes or none.

        Without `durable` it is quicker, and an error or a crash spoils the file.
        """
        self.keep_pages()
        self._patiently(f"PRAGMA synchronous = {'NORMAL' if durable else 'OFF'}")
        if not durable:
            self.execute("PRAGMA journal_mode = OFF")
        self._patiently("BEGIN IMMEDIATE")
        try:
            yield
            self._patiently("COMMIT", other_is="reading")
        finally:
            self._connection.rollback()
            while self._attached:
                self.execute(f"DETACH {self._attached.pop()}")

    @contextmanager
    def trying(self) -> Iterator[None]:
        """A transaction that is always rolled back, and never touches the file. Others can read, and wait to write."""
        self._patiently("PRAGMA journal_mode = MEMORY")
        self.execute("PRAGMA cache_spill = OFF")
        self._patiently("BEGIN IMMEDIATE", other_is="using")
        try:
            yield
        finally:
            self._connection.rollback()

    def named_values(self) -> dict[str, bytes]:
        """All that `remember` has stored."""
        return dict(self.execute("SELECT key, value FROM meta"))

    def copy(self) -> "Database":
        """A private copy in memory. Call outside any transaction."""
        with self.reading():
            return self.copy_as_read()

    def copy_as_read(self) -> "Database":
        """A private copy in memory of what the current transaction sees. Call inside `reading`."""
        copy = Database(IN_MEMORY)
        self._connection.backup(copy._connection)
        return copy

    def compact(self) -> None:
        """Gives back the space of deleted rows, which `copy` would otherwise copy. Call outside any transaction."""
        self._patiently("VACUUM", other_is="using")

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
        """Whether it has no tables at all, as when it is new."""
        return not self.value("SELECT 1 FROM sqlite_master")

    def reset(self, identity: str) -> None:
        """Drops everything and makes the schema anew, inside the current transaction."""
        held = "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'"
        for kind, name in self.execute(held).fetchall():
            quoted = name.replace('"', '""')
            self.execute(f'DROP {kind} "{quoted}"')
        self.execute("CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB NOT NULL)")
        for name in self.schema:
            with open(os.path.join(_SCHEMA_FOLDER, f"{name}.sql"), encoding="utf-8") as file:
                # One at a time, because `executescript` would commit.
                for statement in file.read().split(";\n"):
                    self.execute(statement)
        self.remember("identity", identity)

    def _patiently(self, sql: str, other_is: str = "updating") -> None:
        """Waits for a lock in short steps, because SQLite's own wait is silent and cannot be ended by Ctrl-C."""
        began, has_said = time.monotonic(), False
        while True:
            try:
                self.execute(sql).fetchall()
                return
            except sqlite3.OperationalError as error:
                waited = time.monotonic() - began
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or waited > _LOCK_WAIT_SECONDS:
                    raise
            if waited > _SILENT_WAIT_SECONDS and not has_said:
                self._notice(f"Waiting for another process to finish {other_is} {printable(self.location)}.")
                has_said = True


def as_list(values: Iterable[object]) -> str:
    """The parameter that goes with `LIST` in a query."""
    return msgspec.json.encode(list(values)).decode()
