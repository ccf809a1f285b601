"""Lets an object remember what its methods have worked out."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from types import MethodType
from typing import Any, TypeVar, cast

_Method = TypeVar("_Method", bound=Callable[..., Any])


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
