"""Records which questions each file's resolution asked, and finds the files that a change disturbs."""

from array import array
from collections.abc import Callable, Hashable, Iterable
from typing import Any
from zlib import crc32

# A remembered result that asked more than this is stored once, as a group, so that traces stay short.
_LARGEST_INLINE_TRACE = 48


class Tracer:
    def __init__(self) -> None:
        self.keys: set[str] = set()
        self.groups: dict[str, bytes] = {}
        self._results: dict[Hashable, tuple[Any, tuple[str, ...]]] = {}

    def remember(self, function: Callable[..., Any], arguments: tuple[Hashable, ...]) -> Any:
        known = self._results.get((function, arguments))
        if known is None:
            outer, self.keys = self.keys, set()
            try:
                known = self._results[function, arguments] = (function(*arguments), self._shortened(self.keys))
            except BaseException:
                outer |= self.keys
                raise
            finally:
                self.keys = outer
        self.keys.update(known[1])
        return known[0]

    def take(self) -> bytes:
        """The trace of everything asked since the last call."""
        keys, self.keys = self.keys, set()
        return _pack(keys)

    def _shortened(self, keys: set[str]) -> tuple[str, ...]:
        if len(keys) <= _LARGEST_INLINE_TRACE:
            return tuple(keys)
        from hashlib import sha1

        trace = _pack(keys)
        name = "group:" + sha1(trace, usedforsecurity=False).hexdigest()
        self.groups[name] = trace
        return (name,)


def disturbed(keys: set[str], groups: Iterable[tuple[str, bytes]], traces: Iterable[tuple[str, bytes]]) -> list[str]:
    """The paths whose trace holds one of `keys`. `groups` come in the order they were made: inner ones first.

    Keys are compared by checksum. A collision costs only a needless resolution.
    """
    altered = {crc32(key.encode()) for key in keys}
    for name, trace in groups:
        if not altered.isdisjoint(array("I", trace)):
            altered.add(crc32(name.encode()))
    return [path for path, trace in traces if not altered.isdisjoint(array("I", trace))]


def _pack(keys: set[str]) -> bytes:
    return array("I", sorted([crc32(key.encode("utf-8", "replace")) for key in keys])).tobytes()
