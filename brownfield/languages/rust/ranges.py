"""Tells what encloses an offset."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Generic, TypeVar

from tree_sitter import Node

_Value = TypeVar("_Value")


class Nested(Generic[_Value]):
    """Byte ranges that nest, each with a value."""

    def __init__(self, ranges: Iterable[tuple[int, int, _Value]]) -> None:
        self._starts = [0]
        self._values: list[_Value | None] = [None]
        opened: list[tuple[int, _Value]] = []
        for start, end, value in sorted(ranges, key=lambda entry: (entry[0], -entry[1])):
            self._close(opened, start)
            opened.append((end, value))
            self._starts.append(start)
            self._values.append(value)
        self._close(opened, 1 << 62)

    def innermost(self, offset: int) -> _Value | None:
        """The value of the innermost range that holds `offset`, or None."""
        return self._values[bisect_right(self._starts, offset) - 1]

    def _close(self, opened: list[tuple[int, _Value]], offset: int) -> None:
        while opened and opened[-1][0] <= offset:
            self._starts.append(opened.pop()[0])
            self._values.append(opened[-1][1] if opened else None)


class Brackets:
    """Finds the brackets around an offset.

    Asked for rising offsets, it walks the tree once, whereas `Node.parent` would start from the root each time.
    """

    def __init__(self, root: Node) -> None:
        self._path = [root]

    def around(self, offset: int) -> tuple[int, int]:
        """The range of the block or token tree that holds the bracket or `use` keyword at `offset`."""
        path = self._path
        while len(path) > 1 and path[-1].end_byte <= offset:
            path.pop()
        while (
            (child := path[-1].first_child_for_byte(offset))
            and child.start_byte <= offset
            and child.child_count
            and child.type != "use_declaration"
        ):
            path.append(child)
        return path[-1].byte_range
