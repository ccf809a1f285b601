"""Path patterns in settings, which follow the rules of `.gitignore`."""

import re
from collections.abc import Callable, Iterable

from brownfield.errors import BrownfieldError
from brownfield.repository.wildmatch import path_regex
from brownfield.text import quoted


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    verdict = glob_verdict(patterns)
    return lambda path: bool(verdict(path))


def glob_verdict(patterns: Iterable[str], *, skip_invalid: bool = False) -> Callable[[str], bool | None]:
    """True where the last matching pattern includes a path, False where it is a `!` pattern, else None.

    A `!` pattern that matches only a folder does not undo one that matches the path itself.
    """
    rules = []
    for pattern in patterns:
        try:
            rules += _rule(pattern)
        except ValueError as error:
            if not skip_invalid:
                message = f"The path pattern {quoted(pattern)} is not valid: {error}."
                raise BrownfieldError(message, "Write it as in .gitignore.") from error

    def verdict(path: str) -> bool | None:
        found, by_own_name = None, False
        for match, includes in rules:
            if (matched := match(path)) and (includes or not matched[1] or not by_own_name):
                found, by_own_name = includes, not matched[1]
        return found

    return verdict


def _rule(line: str) -> list[tuple[Callable[[str], re.Match[str] | None], bool]]:
    """None for a blank line or a comment. A match's first group is a slash where it is of a folder."""
    pattern = line.rstrip()
    if (len(pattern) - len(pattern.rstrip("\\"))) % 2:
        pattern = line[: len(pattern) + 1]  # an escaped space
    includes, pattern = not pattern.startswith("!"), pattern.removeprefix("!")
    pattern = pattern.removeprefix(".") if pattern.startswith("./") else pattern
    if line.startswith("#") or not pattern.strip("/"):
        return []
    ending = "(/)" if pattern.endswith("/") else r"(/|\Z)"
    return [(re.compile(path_regex(pattern.removesuffix("/")) + ending).match, includes)]
