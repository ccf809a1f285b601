"""Remembers answers that are slow to work out, for as long as the map stays the same."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from brownfield.store.blob_cache import BlobCache
from brownfield.store.database import Database

_Answer = TypeVar("_Answer")


def remembered(
    database: Database,
    cache: BlobCache,
    question: object,
    kind: type[_Answer],
    work_out: Callable[[], tuple[_Answer, bool]],
) -> _Answer:
    """The answer to a question that depends on the mapped files alone.

    `question` is made of plain values. `work_out` gives the answer, and whether it may be kept.
    """
    fingerprint, key = database.recall("fingerprint", str), ascii((kind.__name__, question))
    stored = cache.value("SELECT answer FROM answers WHERE question = ? AND fingerprint = ?", key, fingerprint)
    if stored is not None:
        return msgspec.msgpack.decode(stored, type=kind)
    answer, may_be_kept = work_out()
    with cache.writing():
        if may_be_kept and not cache.has_lost_entries():
            cache.execute("DELETE FROM answers WHERE fingerprint != ?", fingerprint)
            row = (key, fingerprint, msgspec.msgpack.encode(answer))
            cache.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", *row)
    return answer
