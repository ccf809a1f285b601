"""Remembers answers that are slow to work out, for as long as what they rest on stays the same."""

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
    basis: object = None,
) -> _Answer:
    """The answer to a question that depends on the mapped files alone, or else on `basis` alone.

    `question` and `basis` are made of plain values. `work_out` gives the answer, and whether it may be kept.
    """
    name, key, state = kind.__name__, ascii(question), ascii(basis or database.recall("fingerprint", str))
    stored = cache.value("SELECT answer FROM answers WHERE kind = ? AND question = ? AND basis = ?", name, key, state)
    if stored is not None:
        return msgspec.msgpack.decode(stored, type=kind)
    answer, may_be_kept = work_out()
    with cache.writing():
        if may_be_kept and not cache.has_lost_entries():
            cache.execute("DELETE FROM answers WHERE kind = ? AND basis != ?", name, state)
            row = (name, key, state, msgspec.msgpack.encode(answer))
            cache.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", *row)
    return answer
