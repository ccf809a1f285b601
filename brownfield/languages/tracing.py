"""Records which questions each file's resolution asked, and finds the files that a change disturbs."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha1
from typing import Any, NamedTuple, Protocol
from zlib import crc32

import msgspec

# A remembered result that asked more than this is stored once, as a group, so that traces stay short.
_LARGEST_INLINE_TRACE = 48
_LARGEST_STORED_RESULT = 4096

_Method = Callable[..., Any]
_Remembered = tuple[Any, tuple[int, ...]]  # a result and its trace


class Checkpoint(NamedTuple):
    """What is stored of one call of a checkpoint."""

    trace: bytes
    digest: bytes  # of its result
    result: bytes | None  # as MessagePack, unless it is large or has no such form


class SharedTraces(msgspec.Struct, frozen=True):
    """The parts of traces that are stored once, by name. A trace holds only the checksum of that name."""

    groups: dict[str, bytes]  # inner ones first
    checkpoints: dict[str, Checkpoint]


class Tracer:
    """Collects the questions that resolving a file asks, and remembers the results of tracked methods.

    A question is kept as the checksum of its key. A collision costs only a needless resolution.
    """

    def __init__(self) -> None:
        self._shared = SharedTraces({}, {})
        self.results: dict[_Method, dict[tuple[Any, ...], _Remembered]] = defaultdict(dict)  # by owner and arguments
        self._asked: set[int] = set()
        # The traces of a map that is up to date with the project. Their checkpoints need not be worked out again.
        self.stored: StoredTraces | None = None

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
                    if is_checkpoint:
                        result, asked = tracer._pass_checkpoint(method, arguments)
                    else:
                        result = method(*arguments)
                        if len(asked) > _LARGEST_INLINE_TRACE:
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

    def discard_checkpoint(self, name: str) -> None:
        """Marks a stored checkpoint that now fails, so that its old result is never taken for its present one."""
        self._shared.checkpoints[name] = Checkpoint(b"", b"", None)

    def take_shared(self) -> SharedTraces:
        """The groups and checkpoints that were made since the last call."""
        shared, self._shared = self._shared, SharedTraces({}, {})
        return shared

    def _pass_checkpoint(self, method: _Method, arguments: tuple[Any, ...]) -> tuple[Any, set[int]]:
        """Its result, and the one question that stands for all that it asks."""
        name = f"{method.__module__} {method.__qualname__} {arguments[1:]!r}"
        question = {crc32(name.encode())}
        if self.stored and (known := self.stored.checkpoint(name)) and known.result:
            with suppress(msgspec.DecodeError):
                result = msgspec.msgpack.decode(known.result, type=method.__annotations__["return"])
                if digest(result) == known.digest:  # or encoding has lost something, such as a tuple's being one
                    return result, question
        result = method(*arguments)
        trace = array("I", list(self._asked)).tobytes()
        self._shared.checkpoints[name] = Checkpoint(trace, digest(result), _encoded(result))
        return result, question

    def _as_group(self) -> set[int]:
        trace = array("I", sorted(self._asked)).tobytes()
        name = "group:" + sha1(trace, usedforsecurity=False).hexdigest()
        self._shared.groups[name] = trace
        return {crc32(name.encode())}


def digest(result: object) -> bytes:
    """What is stored of a checkpoint's result, to tell whether it has changed."""
    return sha1(repr(result).encode(), usedforsecurity=False).digest()


def _encoded(result: object) -> bytes | None:
    try:
        encoded = msgspec.msgpack.encode(result)
    except (OverflowError, RecursionError, UnicodeEncodeError):  # a manifest may hold anything
        return None
    return encoded if len(encoded) <= _LARGEST_STORED_RESULT else None


class StoredTraces(Protocol):
    """The traces of a map."""

    def checkpoint(self, name: str) -> Checkpoint | None:
        """The call of a checkpoint that has this name, if any file has made it."""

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
