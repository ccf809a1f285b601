"""Regular expressions that are compiled when first used. Compiling one takes as long as importing a small module."""

import re
from functools import cache
from typing import Any, AnyStr, cast


class _Uncompiled:
    """Stands for a compiled pattern, and takes over each of its attributes as it is asked for."""

    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """`re.compile` for a module's constants. Call the result's methods: the functions of `re` do not accept it."""
    return cast(re.Pattern[AnyStr], _Uncompiled(pattern, flags))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """A pattern that a record or table holds as text. An empty one matches nothing."""
    return re.compile(pattern or "(?!)")
