"""The cache of what is known about each blob, shared by every snapshot and every running command."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from brownfield.store.database import Database


class BlobCache(Database):
    """A database of its own, so that any command can add to it without touching the map or its lock.

    Read outside any transaction: with its write-ahead log, readers neither wait nor make others wait. `add` holds its
    write lock only for the moment that the rows take to insert.
    """

    schema = ("facts",)
    page_cache_kib = 30_000
    generation: str | None = None  # see `deleting`; a worker, which only reads, never learns it

    def claim(self, identity: str) -> None:
        """Readies the cache for use, emptying it if it was filled by other code or for another folder."""
        self._patiently("PRAGMA journal_mode = WAL")
        with self.reading():
            self.generation = self.recall("generation", str) if self.identity() == identity else None
        if self.generation is None:
            with self.writing():
                if self.identity() != identity:  # unless another process got there first
                    self.reset(identity)
                    self.remember("generation", os.urandom(8).hex())
                self.generation = self.recall("generation", str)

    def add(self, **rows_by_table: Iterable[Sequence[object]]) -> None:
        """Inserts rows that are already computed, all or none. A key that is cached already keeps its row."""
        with self.writing():
            if not self.has_lost_entries():  # or another release may have taken the cache over
                for table, rows in rows_by_table.items():
                    self.insert(f"INSERT OR IGNORE INTO {table}", rows)

    @contextmanager
    def deleting(self) -> Iterator[None]:
        """A transaction that removes entries. It starts a new generation, which tells those who relied on them."""
        with self.writing():
            yield
            self.generation = os.urandom(8).hex()
            self.remember("generation", self.generation)

    def has_lost_entries(self) -> bool:
        """Whether another process has removed entries since this one opened the cache."""
        return self.recall("generation", str) != self.generation

    def flush(self) -> None:
        """Puts what was added safely on disk, as must be done before a map that relies on it is committed."""
        self.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
