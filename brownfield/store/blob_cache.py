"""The cache of what is known about each blob, shared by every snapshot and every running command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from brownfield.store.database import Database


class BlobCache(Database):
    """A database of its own, so that any command can add to it without touching the map or its lock.

    Read outside any transaction: with its write-ahead log, readers neither wait nor make others wait. To add entries,
    compute them first and then insert them in one short `writing()`.
    """

    schema = ("facts",)
    page_cache_kib = 30_000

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
