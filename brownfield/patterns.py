"""Regular expressions that are compiled when first used. Compiling one takes as long as importing a small module."""

import re
from functools import cache
from typing import Any, AnyStr, cast


class _Uncompiled:
    """Stands for a compiled pattern, and takes over each of its attributes as it is asked for."""

    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags
        self._compiled: re.Pattern[Any] | None = None

    def compiled(self) -> re.Pattern[Any]:
        self._compiled = self._compiled or re.compile(self.pattern, self._flags)
        return self._compiled

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self.compiled(), name)
        setattr(self, name, value)
        return value


_ALL: list[_Uncompiled] = []


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """`re.compile` for a module's constants. Call the result's methods: the functions of `re` do not accept it."""
    _ALL.append(made := _Uncompiled(pattern, flags))
    return cast(re.Pattern[AnyStr], made)


def compile_all() -> None:
    """Compiles the patterns of the modules that are loaded, so that forked workers need not each do so."""
    for each in _ALL:
        each.compiled()


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """A pattern that a record or table holds as text. An empty one matches nothing."""
    return re.compile(pattern or "(?!)")
