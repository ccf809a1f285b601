"""Picks out the references that nothing local hides."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cache
from operator import itemgetter

from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.names.syntax import Syntax
from brownfield.languages.parsing import line_of

Span = tuple[int, int]
# (name space, name) -> the ranges in which a local hides it. The name space "" stands for all of them.
Hidden = dict[tuple[str, bytes], list[Span]]
_Hiders = dict[bytes, list[int]]
_Candidate = tuple[int, str, Node, _Hiders]  # end, form, node, and what hides that form


def free_references(
    syntax: Syntax,
    source: bytes,
    captures: dict[str, list[Node]],
    hidden: Hidden,
    defining: set[int],
    scope_at: Callable[[int], str],
) -> list[Reference]:
    skipped = bounds_of([node.byte_range for node in captures.get("skip", ())])
    further = _further_parts(syntax.separator, syntax.further_parts).match
    separator = syntax.separator.encode()
    first_uses: dict[tuple[bytes, str, str], Node] = {}
    covered = hidden_end = 0
    for start, (end, form, node, hiders) in _in_order(syntax, captures, hidden, defining):
        if start < covered or (skipped and bisect_right(skipped, start) & 1):
            continue
        name = source[start:end]
        bounds = hiders.get(name) or hiders.get(name.partition(separator)[0])
        if bounds and bisect_right(bounds, start) & 1:
            # Most names are hidden, so what follows one is looked at only when a free name comes next.
            covered = hidden_end = end
            continue
        if hidden_end:
            tail, hidden_end = further(source, hidden_end), 0
            if tail and start < (covered := tail.end()):
                continue
        covered = end
        if tail := further(source, end):
            covered = tail.end()
            name = source[start:covered]
        first_uses.setdefault((name, form, scope_at(start)), node)
    references: dict[tuple[str, str, str], Reference] = {}
    for (text, form, scope), node in first_uses.items():
        if spelled := syntax.name_of(text):
            references.setdefault((spelled, form, scope), Reference(spelled, line_of(node), form, scope))
    return list(references.values())


def _in_order(
    syntax: Syntax, captures: dict[str, list[Node]], hidden: Hidden, defining: set[int]
) -> list[tuple[int, _Candidate]]:
    """For each place where references start: the outermost, in the form that comes first in the alphabet."""
    by_start: dict[int, _Candidate] = {}
    hiders_by_spaces: dict[tuple[str, ...], _Hiders] = {}
    for capture in sorted(captures):
        word, _, form = capture.partition(".")
        if word != "reference":
            continue
        spaces = syntax.hidden_by.get(form, ("", form))
        if spaces not in hiders_by_spaces:
            hiders_by_spaces[spaces] = _hiders(hidden, spaces)
        hiders = hiders_by_spaces[spaces]
        for node in captures[capture]:
            start, end = node.byte_range
            if start not in defining and (start not in by_start or by_start[start][0] < end):
                by_start[start] = (end, form, node, hiders)
    return sorted(by_start.items(), key=itemgetter(0))


def _hiders(hidden: Hidden, spaces: tuple[str, ...]) -> _Hiders:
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
