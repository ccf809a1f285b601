"""The two kinds of pattern in JavaScript's manifests: globs over paths, and keys with one star."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from brownfield.repository.paths import join

_BRACES = re.compile(r"\{([^{}]*)\}")
_WILD = re.compile(r"[*?/]+")
_MOST_ALTERNATIVES = 256


class Selection:
    """Globs from one folder, with `{a,b}`, less those that start with `!`."""

    def __init__(self, folder: str, globs: Iterable[str]) -> None:
        self.included: list[str] = []
        self._excluded: list[str] = []
        for glob in globs:
            patterns = self._excluded if glob.startswith("!") else self.included
            patterns += [join(folder, each) for each in _without_braces(glob.removeprefix("!"))]

    def holds(self, path: str) -> bool:
        return matches_any(self.included, path) and not matches_any(self._excluded, path)


def matches_any(patterns: Iterable[str], path: str) -> bool:
    return any(_matches(pattern, path) for pattern in patterns)


def _matches(pattern: str, path: str) -> bool:
    """`*` and `?` stay within one folder, `**` spans any number, and brackets are plain text."""
    fixed = pattern.partition("*")[0].partition("?")[0]
    if not path.startswith(fixed.rstrip("/")) or not all(piece in path for piece in _WILD.split(pattern)):
        return False
    names = path.split("/")
    reached = {0}
    for part in pattern.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            part = part.replace("[", "[[]")
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached


def _without_braces(pattern: str) -> list[str]:
    done: list[str] = []
    pending = [pattern]
    while pending and len(done) + len(pending) <= _MOST_ALTERNATIVES:
        text = pending.pop()
        if braces := _BRACES.search(text):
            pending += [text[: braces.start()] + each + text[braces.end() :] for each in braces[1].split(",")]
        else:
            done.append(text)
    return done


def best_key(keys: Iterable[str], specifier: str) -> tuple[str, str] | None:
    """The key that matches, and what its star stands for. An exact key wins, then the longest start."""
    best, best_rank = None, (-1, 0)
    for key in keys:
        start, star, end = key.partition("*")
        if not star and key == specifier:
            return key, ""
        fits = star and len(specifier) >= len(key) - 1 and specifier.startswith(start) and specifier.endswith(end)
        if fits and (len(start), len(key)) > best_rank:
            best, best_rank = (key, specifier[len(start) : len(specifier) - len(end)]), (len(start), len(key))
    return best
