"""Remembers what has been worked out: for the life of an object, or within a bound on memory."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import cache, cached_property, partial
from types import MethodType
from typing import Any, Generic, TypeVar, cast

_Method = TypeVar("_Method", bound=Callable[..., Any])
_Value = TypeVar("_Value")
_BYTES_OF_AN_ENTRY = 400  # beside its value


def memoised(method: _Method) -> _Method:
    """`functools.cache` for a method, with a cache for each object rather than one that keeps every object alive.

    Arguments must be hashable, and callers share the result. A subclass must not override the method, because the
    cache is stored on the object under the method's name. Resolvers use `tracked`, which also records what they ask.
    """
    return cast(_Method, cached_property(lambda owner: cache(MethodType(method, owner))))


def memoised_with(meanwhile: object) -> Callable[[_Method], _Method]:
    """Like `memoised`, for a method that may come back to its own question. That inner call gets `meanwhile`.

    Arguments must be positional.
    """

    def decorate(method: _Method) -> _Method:
        return cast(_Method, cached_property(partial(_remembering, method, meanwhile)))

    return decorate


def _remembering(method: Callable[..., Any], meanwhile: object, owner: object) -> Callable[..., Any]:
    results: dict[tuple[Any, ...], Any] = {}

    def remembered(*arguments: Any) -> Any:
        if arguments not in results:
            results[arguments] = meanwhile
            results[arguments] = method(owner, *arguments)
        return results[arguments]

    return remembered


class RecentlyUsed(Generic[_Value]):
    """The values that were used last, up to a total size. Unlike `functools.lru_cache`, it weighs each one."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = self._bytes_left = most_bytes
        self._kept: OrderedDict[Hashable, tuple[_Value, int]] = OrderedDict()

    def get(self, key: Hashable) -> _Value | None:
        """The value under a key, or None if it is not kept."""
        if key not in self._kept:
            return None
        self._kept.move_to_end(key)
        return self._kept[key][0]

    def keep(self, key: Hashable, value: _Value, size: int) -> None:
        """Adds a value under a new key, and drops those that have gone unused for longest to make room."""
        size += _BYTES_OF_AN_ENTRY
        if size > self._most_bytes:
            return
        self._kept[key] = (value, size)
        self._bytes_left -= size
        while self._bytes_left < 0:
            _, (_, freed) = self._kept.popitem(last=False)
            self._bytes_left += freed
