"""Reads a map's traces, and writes the parts that many files share. See languages/tracing.py."""

from collections.abc import Iterable, Iterator
from typing import Any

from brownfield.languages.links import WHOLE_REPOSITORY
from brownfield.languages.tracing import Checkpoint, SharedTraces
from brownfield.store.database import LIST, Database, as_list

# Each search of the traces by SQLite takes a sixth of the time that reading them all does.
_MOST_SEARCHES_IN_SQL = 5


class Traces:
    """The `StoredTraces` of one map. With `among`, only those files count."""

    def __init__(self, database: Database, among: Iterable[str] | None = None) -> None:
        self._database, self._among = database, among

    def groups(self) -> Iterator[tuple[str, bytes]]:
        """The groups by name, oldest first."""
        return self._database.execute("SELECT name, keys FROM trace_groups ORDER BY rowid")

    def checkpoint(self, name: str) -> Checkpoint | None:
        """The call of a checkpoint that has this name, if any file has made it."""
        row = self._database.execute("SELECT keys, digest, result FROM checkpoints WHERE name = ?", name).fetchone()
        return Checkpoint(*row) if row else None

    def checkpoints(self, holding: list[bytes]) -> Iterator[tuple[str, bytes, bytes]]:
        """The name, trace and digest of at least those checkpoints that hold one of these runs of bytes."""
        return self._holding(holding, "SELECT name, keys, digest FROM checkpoints")

    def files(self, holding: list[bytes]) -> Iterator[tuple[str, bytes]]:
        """Traces by path: at least those that hold one of these runs of bytes."""
        if self._among is not None:
            sql = f"SELECT path, keys FROM files CROSS JOIN traces ON source = id WHERE path IN {LIST}"
            return self._database.execute(sql, as_list(self._among))
        sql = "SELECT coalesce(path, ?), keys FROM traces LEFT JOIN files ON id = source"
        return self._holding(holding, sql, WHOLE_REPOSITORY)

    def put_shared(self, shared: SharedTraces) -> None:
        """Stores new groups, and the present state of checkpoints."""
        self._database.insert("INSERT OR IGNORE INTO trace_groups", shared.groups.items())
        rows = ((name, *state) for name, state in shared.checkpoints.items())
        self._database.insert("INSERT OR REPLACE INTO checkpoints", rows)

    def _holding(self, runs: list[bytes], sql: str, *parameters: str) -> Iterator[Any]:
        if 0 < len(runs) <= _MOST_SEARCHES_IN_SQL:
            searches = " OR ".join(["instr(keys, ?)"] * len(runs))
            return self._database.execute(f"{sql} WHERE {searches}", *parameters, *runs)
        return self._database.execute(sql, *parameters)
