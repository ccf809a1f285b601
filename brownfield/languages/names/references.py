"""Picks out the references that nothing local hides."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cache

from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.names.syntax import Syntax
from brownfield.languages.parsing import line_of

Span = tuple[int, int]
# (name space, name) -> the ranges in which a local hides it. The name space "" stands for all of them.
Hidden = dict[tuple[str, bytes], list[Span]]


def free_references(
    syntax: Syntax,
    source: bytes,
    captures: dict[str, list[Node]],
    hidden: Hidden,
    defining: set[int],
    scope_at: Callable[[int], str],
) -> list[Reference]:
    skipped = bounds_of((node.start_byte, node.end_byte) for node in captures.get("skip", ()))
    further = _further_parts(syntax.separator, syntax.further_parts).match
    separator = syntax.separator.encode()
    first_uses: dict[tuple[bytes, str, str], Node] = {}
    covered = 0
    for start, negated_end, form, node, hiders in _in_order(syntax, captures, hidden, defining):
        if start < covered or bisect_right(skipped, start) & 1:
            continue
        tail = further(source, -negated_end)
        covered = tail.end() if tail else -negated_end
        text = source[start:covered]
        bounds = hiders.get(source[start:-negated_end].partition(separator)[0])
        if not (bounds and bisect_right(bounds, start) & 1):
            first_uses.setdefault((text, form, scope_at(start)), node)
    references: dict[tuple[str, str, str], Reference] = {}
    for (text, form, scope), node in first_uses.items():
        if name := syntax.name_of(text):
            references.setdefault((name, form, scope), Reference(name, line_of(node), form, scope))
    return list(references.values())


def _in_order(
    syntax: Syntax, captures: dict[str, list[Node]], hidden: Hidden, defining: set[int]
) -> list[tuple[int, int, str, Node, dict[bytes, list[int]]]]:
    """Outer nodes come before inner ones, and the forms of one node in alphabetical order."""
    found = []
    for capture, nodes in captures.items():
        word, _, form = capture.partition(".")
        if word == "reference":
            hiders = _hiders(hidden, syntax.hidden_by.get(form, ("", form)))
            by_start = {node.byte_range: node for node in nodes}
            found += [
                (start, -end, form, node, hiders) for (start, end), node in by_start.items() if start not in defining
            ]
    found.sort()
    return found


def _hiders(hidden: Hidden, spaces: tuple[str, ...]) -> dict[bytes, list[int]]:
    spans: dict[bytes, list[Span]] = {}
    for (space, name), found in hidden.items():
        if space in spaces:
            spans[name] = spans[name] + found if name in spans else found
    return {name: list(found[0]) if len(found) == 1 else bounds_of(found) for name, found in spans.items()}


def bounds_of(spans: Iterable[Span]) -> list[int]:
    """Merged ranges as one sorted list: an offset is covered when an odd number of bounds lie at or before it."""
    bounds: list[int] = []
    for start, end in sorted(spans):
        if not bounds or start > bounds[-1]:
            bounds += (start, end)
        elif end > bounds[-1]:
            bounds[-1] = end
    return bounds


@cache
def _further_parts(separator: str, most: int) -> re.Pattern[bytes]:
    part = rb"\s*+%b\s*+[A-Za-z_\x80-\xff][\w\x80-\xff]*+" % re.escape(separator.encode())
    return re.compile(rb"(?:%b){1,%d}" % (part, most) if most else rb"(?!)")
