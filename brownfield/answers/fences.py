"""Turns the rules of `[[boundaries]]` into the files that each one binds and shields."""

import re
from collections.abc import Iterable
from itertools import accumulate

from brownfield.graph.boundaries import Fence
from brownfield.patterns import regex
from brownfield.repository.globs import glob_matcher
from brownfield.settings import Boundary, Patterns
from brownfield.store.database import Database
from brownfield.store.files import paths_within
from brownfield.store.structure import files_of_tests

_OUTSIDE = -1
# What a pattern says after a bracket or a backslash is not taken for plain text.
_NOT_PLAIN = regex(r"^\.?/|[*?]+/?|[\[\\].*|/?\s*$", re.DOTALL)


class Fences:
    """Builds the fence of each rule for one map. Rules tend to share patterns, so each is matched once."""

    def __init__(self, database: Database) -> None:
        self.paths = paths_within(database, "")
        self._database = database
        self._matches: dict[str, set[int]] = {}

    def unmatched(self, rule: Boundary) -> list[str]:
        """The patterns of a rule that match no file."""
        entries = [*rule.layers, *rule.independent, rule.source, rule.forbid, rule.inside, rule.public or ()]
        entries += [(each.source, each.target) for each in rule.allow]
        patterns = dict.fromkeys(pattern for entry in entries for pattern in as_tuple(entry))
        return [pattern for pattern in patterns if not self._matching(pattern.removeprefix("!"))]

    def build(self, rule: Boundary) -> tuple[Fence, dict[int, str]]:
        """A rule's fence, and the name of each of its parts."""
        allowed = [(self._files(each.source), self._files(each.target)) for each in rule.allow]
        is_indirect = bool(rule.layers) if rule.indirect is None else rule.indirect
        if rule.inside:
            parts = self._split([rule.inside])
            inside = _assigned(parts)
            others = dict.fromkeys(self.paths.keys() - files_of_tests(self._database), _OUTSIDE)
            public = self._files(rule.public or ())
            sources, targets = others | inside, {file: part for file, part in inside.items() if file not in public}
        elif rule.forbid:
            parts = [(name_of(each), self._files(each)) for each in (rule.forbid, rule.source)]
            forbidden, bound = _parted(parts[0][1], parts[1][1])
            targets, sources = dict.fromkeys(forbidden, 0), dict.fromkeys(bound, 1)
        else:
            entries = rule.independent
            # Alone, `features/*` can only mean that each of those folders is a part.
            if len(entries) == 1 and isinstance(entries[0], str) and entries[0].endswith("*"):
                entries = (entries[0].removesuffix("/**") + "/",)
            parts = [(name_of(each), self._files(each)) for each in rule.layers] or self._split(entries)
            sources = targets = _assigned(parts)
        names = {_OUTSIDE: ""} | {number: name for number, (name, _) in enumerate(parts)}
        return Fence(sources, targets, bool(rule.layers or rule.forbid), is_indirect, allowed), names

    def _split(self, entries: Iterable[Patterns]) -> list[tuple[str, set[int]]]:
        """One named part for each entry; but a pattern that ends in `*/` gives one for each folder that it matches."""
        parts = []
        for entry in entries:
            files, first = self._files(entry), next(iter(as_tuple(entry)), "")
            if not first.endswith("*/"):
                parts.append((name_of(entry), files))
                continue
            matches, by_parent = glob_matcher([first]), _by_parent(files, self.paths)
            folders: dict[str, set[int]] = {}
            for folder, children in by_parent.items():
                from_the_top = accumulate(f"{name}/" for name in folder.split("/"))
                folders.setdefault(next(filter(matches, from_the_top), name_of(entry)), set()).update(children)
            parts += sorted(folders.items())
        return parts

    def _files(self, entry: Patterns) -> set[int]:
        """Each pattern adds its files, or with `!` takes them away again."""
        files: set[int] = set()
        for pattern in as_tuple(entry):
            matching = self._matching(pattern.removeprefix("!"))
            files = files - matching if pattern.startswith("!") else files | matching
        return files

    def _matching(self, pattern: str) -> set[int]:
        if pattern not in self._matches:
            matches, plain = glob_matcher([pattern]), max(_NOT_PLAIN.split(pattern), key=len)
            candidates = [file for file, path in self.paths.items() if plain in path]
            found = self._matches[pattern] = set()
            # Most patterns name folders, and one test then does for all of a folder's files.
            for folder, files in _by_parent(candidates, self.paths).items():
                is_whole = folder and matches(f"{folder}/")
                found.update(files if is_whole else (file for file in files if matches(self.paths[file])))
        return self._matches[pattern]


def as_tuple(entry: Patterns) -> tuple[str, ...]:
    """The patterns of an entry, which may be just one."""
    return (entry,) if isinstance(entry, str) else entry


def name_of(entry: Patterns) -> str:
    """What to call the part that an entry names."""
    return ", ".join(as_tuple(entry))


def _by_parent(files: Iterable[int], paths: dict[int, str]) -> dict[str, list[int]]:
    folders: dict[str, list[int]] = {}
    for file in files:
        folders.setdefault(paths[file].rpartition("/")[0], []).append(file)
    return folders


def _parted(forbidden: set[int], bound: set[int]) -> tuple[set[int], set[int]]:
    """Settles the files that `forbid` and `from` both match.

    They are forbidden, unless `from` is a part of `forbid`, which may use itself. Where the two name the very same
    files, none of those may use another.
    """
    if bound == forbidden:
        return forbidden, bound
    return (forbidden - bound, bound) if bound < forbidden else (forbidden, bound - forbidden)


def _assigned(parts: list[tuple[str, set[int]]]) -> dict[int, int]:
    """Each file's part. One that several parts match belongs to the narrowest of them, or else to the first."""
    owners: dict[int, int] = {}
    for number in sorted(range(len(parts)), key=lambda number: (len(parts[number][1]), number), reverse=True):
        owners |= dict.fromkeys(parts[number][1], number)
    return owners
