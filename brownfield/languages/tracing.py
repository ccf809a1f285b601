"""Records which questions each file's resolution asked, and finds the files that a change disturbs."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from hashlib import sha1
from typing import Any, NamedTuple, Protocol
from zlib import crc32

# A remembered result that asked more than this is stored once, as a group, so that traces stay short.
_LARGEST_INLINE_TRACE = 48

_Method = Callable[..., Any]
_Remembered = tuple[Any, tuple[int, ...]]  # a result and its trace


class SharedTraces(NamedTuple):
    """The parts of traces that are stored once, by name. A trace holds only the checksum of that name."""

    groups: dict[str, bytes]  # inner ones first
    checkpoints: dict[str, tuple[bytes, bytes]]  # for each call, its trace and the `digest` of its result


class Tracer:
    """Collects the questions that resolving a file asks, and remembers the results of tracked methods.

    A question is kept as the checksum of its key. A collision costs only a needless resolution.
    """

    def __init__(self) -> None:
        self._shared = SharedTraces({}, {})
        self.results: dict[_Method, dict[tuple[Any, ...], _Remembered]] = defaultdict(dict)  # by owner and arguments
        self._asked: set[int] = set()

    def ask(self, key: str) -> None:
        """Adds a question to the current trace."""
        self._asked.add(crc32(key.encode("utf-8", "replace")))

    @staticmethod
    def remembering(method: _Method, *, is_checkpoint: bool) -> _Method:
        """Memoises a method of an object that has a `project`. Its questions join the trace on every call."""

        def remembered(*arguments: Any) -> Any:
            tracer = arguments[0].project.tracer
            results = tracer.results[method]
            known = results.get(arguments)
            if known is None:
                outer = tracer._asked
                asked = tracer._asked = set()
                try:
                    result = method(*arguments)
                    if is_checkpoint:
                        asked = tracer._as_checkpoint(method, arguments, result)
                    elif len(asked) > _LARGEST_INLINE_TRACE:
                        asked = tracer._as_group()
                finally:
                    outer |= asked
                    tracer._asked = outer
                results[arguments] = (result, tuple(asked))
                return result
            tracer._asked.update(known[1])
            return known[0]

        return remembered

    def take(self) -> bytes:
        """The trace of everything asked since the last call."""
        asked, self._asked = self._asked, set()
        return array("I", list(asked)).tobytes()

    def take_shared(self) -> SharedTraces:
        """The groups and checkpoints that were made since the last call."""
        shared, self._shared = self._shared, SharedTraces({}, {})
        return shared

    def _as_checkpoint(self, method: _Method, arguments: tuple[Any, ...], result: object) -> set[int]:
        name = f"{method.__module__} {method.__qualname__} {arguments[1:]!r}"
        self._shared.checkpoints[name] = (array("I", list(self._asked)).tobytes(), digest(result))
        return {crc32(name.encode())}

    def _as_group(self) -> set[int]:
        trace = array("I", sorted(self._asked)).tobytes()
        name = "group:" + sha1(trace, usedforsecurity=False).hexdigest()
        self._shared.groups[name] = trace
        return {crc32(name.encode())}


def digest(result: object) -> bytes:
    """What is stored of a checkpoint's result, to tell whether it has changed."""
    return sha1(repr(result).encode(), usedforsecurity=False).digest()


class StoredTraces(Protocol):
    """The traces of a map."""

    def groups(self) -> Iterable[tuple[str, bytes]]:
        """The groups by name, inner ones first."""

    def checkpoints(self, holding: list[bytes]) -> Iterable[tuple[str, bytes, bytes]]:
        """The name, trace and digest of at least those checkpoints that hold one of these runs of bytes."""

    def files(self, holding: list[bytes]) -> Iterable[tuple[str, bytes]]:
        """Traces by path: at least those that hold one of these runs of bytes."""


def disturbed(keys: set[str], stored: StoredTraces, digest_now: Callable[[str], bytes]) -> list[str]:
    """The files to resolve again: those whose trace holds one of `keys`, or a checkpoint whose result has changed."""
    altered = {crc32(key.encode("utf-8", "replace")) for key in keys}

    def is_hit(trace: bytes) -> bool:
        return not altered.isdisjoint(array("I", trace))

    # Groups and checkpoints may hold each other, so a checkpoint that changes starts another round.
    checked: set[str] = set()
    while True:
        for name, trace in stored.groups():
            if is_hit(trace):
                altered.add(crc32(name.encode()))
        hit = {name: before for name, trace, before in stored.checkpoints(_as_bytes(altered)) if is_hit(trace)}
        changed = [name for name, before in hit.items() if name not in checked and before != digest_now(name)]
        checked.update(hit)
        if not changed:
            break
        altered.update(crc32(name.encode()) for name in changed)
    return [path for path, trace in stored.files(_as_bytes(altered)) if is_hit(trace)]


def _as_bytes(questions: set[int]) -> list[bytes]:
    return [array("I", [question]).tobytes() for question in questions]
