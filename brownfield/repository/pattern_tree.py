"""Matches a path against thousands of patterns at once, trying only those that its folders leave possible."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Generic, TypeVar

_Value = TypeVar("_Value")
# Brackets have intricate rules, so everything from the first is left to `fnmatch`.
_WILDCARD = re.compile(r"[*?]|\[.*")


class PatternTree(Generic[_Value]):
    """A pattern is `fnmatch` globs joined by `/`, from the root, where `**` stands for any number of folders."""

    def __init__(self, patterns: list[tuple[str, _Value]]) -> None:
        self._root = _Node(patterns, repeats=False)
        self._reached: dict[tuple[frozenset[_Node[_Value]], str], frozenset[_Node[_Value]]] = {}

    def along(self, path: str) -> Iterator[list[_Value]]:
        """The values of the patterns that match each folder of `path`, from the top, and last the path itself."""
        nodes = frozenset(self._root.opened())
        for name in path.split("/"):
            if (nodes, name) not in self._reached:
                reached = (each for node in nodes for child in node.step(name) for each in child.opened())
                self._reached[nodes, name] = frozenset(reached)
            nodes = self._reached[nodes, name]
            yield [value for node in nodes for value in node.values]


class _Node(Generic[_Value]):
    """Sorts its patterns only when a path first reaches it, as most are never reached."""

    def __init__(self, patterns: list[tuple[str, _Value]], *, repeats: bool) -> None:
        self.values: list[_Value] = []
        self._unsorted = patterns
        self._repeats = repeats
        self._groups: dict[str, list[tuple[str, _Value]]] = defaultdict(list)
        self._children: dict[str, _Node[_Value]] = {}
        # By the lengths, then the text, of each glob's plain start and end; with its longest plain part.
        self._globs: dict[tuple[int, int], dict[str, list[tuple[str, str]]]] = {}

    def opened(self) -> Iterator["_Node[_Value]"]:
        """Itself, and what follows a `**` that matches no folder."""
        node: _Node[_Value] | None = self
        while node:
            if node._unsorted:
                node._sort()
            yield node
            node = node._child("**") if "**" in node._groups else None

    def step(self, name: str) -> Iterator["_Node[_Value]"]:
        if self._repeats:
            yield self
        if name in self._groups and not _WILDCARD.search(name):
            yield self._child(name)
        for (start, end), globs in self._globs.items():
            if start + end <= len(name):
                for glob, plain in globs.get(name[:start] + name[len(name) - end :], ()):
                    # Compiling a glob costs a thousand times what these checks do.
                    if plain in name and (glob[start : len(glob) - end] == "*" or fnmatchcase(name, glob)):
                        yield self._child(glob)

    def _child(self, glob: str) -> "_Node[_Value]":
        if glob not in self._children:
            self._children[glob] = _Node(self._groups[glob], repeats=glob == "**")
        return self._children[glob]

    def _sort(self) -> None:
        for pattern, value in self._unsorted:
            if pattern:
                first, _, rest = pattern.partition("/")
                while first == "**" and rest.startswith("**/"):
                    rest = rest[3:]
                self._groups[first].append((rest, value))
            else:
                self.values.append(value)
        self._unsorted = []
        for glob in filter(_WILDCARD.search, self._groups):
            if glob != "**":
                start, *_, end = parts = _WILDCARD.split(glob)
                alike = self._globs.setdefault((len(start), len(end)), {}).setdefault(start + end, [])
                alike.append((glob, max(parts, key=len)))
