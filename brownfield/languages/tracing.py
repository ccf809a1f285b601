"""Records which questions each file's resolution asked, and finds the files that a change disturbs."""

from array import array
from collections.abc import Callable, Hashable, Iterable
from hashlib import sha1
from typing import Any
from zlib import crc32

# A remembered result that asked more than this is stored once, as a group, so that traces stay short.
_LARGEST_INLINE_TRACE = 48


class Tracer:
    """Collects the questions that resolving a file asks, and remembers the results of tracked methods.

    A question is kept as the checksum of its key. A collision costs only a needless resolution.
    """

    def __init__(self) -> None:
        self._groups: dict[str, bytes] = {}
        self.results: dict[Hashable, tuple[Any, tuple[int, ...]]] = {}
        self._asked: set[int] = set()

    def ask(self, key: str) -> None:
        """Adds a question to the current trace."""
        self._asked.add(crc32(key.encode("utf-8", "replace")))

    def remember(self, call: tuple[Any, ...]) -> Any:
        """The result of `call`, a function and its arguments. Its questions join the trace on every use."""
        known = self.results.get(call)
        if known is None:
            outer, self._asked = self._asked, set()
            try:
                known = self.results[call] = (call[0](*call[1:]), self._shortened(self._asked))
            except BaseException:
                outer |= self._asked
                raise
            finally:
                self._asked = outer
        self._asked.update(known[1])
        return known[0]

    def take(self) -> bytes:
        """The trace of everything asked since the last call."""
        asked, self._asked = self._asked, set()
        return array("I", list(asked)).tobytes()

    def take_groups(self) -> dict[str, bytes]:
        """The groups that were made since the last call, by name, inner ones first."""
        groups, self._groups = self._groups, {}
        return groups

    def _shortened(self, asked: set[int]) -> tuple[int, ...]:
        if len(asked) <= _LARGEST_INLINE_TRACE:
            return tuple(asked)
        trace = array("I", sorted(asked)).tobytes()
        name = "group:" + sha1(trace, usedforsecurity=False).hexdigest()
        self._groups[name] = trace
        return (crc32(name.encode()),)


def disturbed(
    keys: set[str], groups: Iterable[tuple[str, bytes]], traces: Callable[[list[bytes]], Iterable[tuple[str, bytes]]]
) -> list[str]:
    """The files to resolve again: those whose trace holds one of `keys`.

    `groups` come in the order in which they were made, inner ones first. `traces` may leave out any that holds none of
    the runs of bytes that it is given.
    """
    altered = {crc32(key.encode("utf-8", "replace")) for key in keys}
    for name, trace in groups:
        if not altered.isdisjoint(array("I", trace)):
            altered.add(crc32(name.encode()))
    candidates = traces([array("I", [question]).tobytes() for question in altered])
    return [path for path, trace in candidates if not altered.isdisjoint(array("I", trace))]
