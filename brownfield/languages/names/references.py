"""Picks out the references that no local, parameter or member shadows."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from sys import maxsize

from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.names.syntax import Syntax

Span = tuple[int, int]
# (name space, name) -> the ranges in which a local hides it. The name space "" stands for all of them.
Hidden = dict[tuple[str, bytes], list[Span]]
_Hiders = dict[bytes, list[int]]
_FirstUses = dict[tuple[bytes, str, str], int]  # text, form and scope -> offset


def free_references(
    syntax: Syntax,
    source: bytes,
    captures: dict[str, list[Node]],
    hidden: Hidden,
    defining: set[int],
    scopes: tuple[list[int], list[str]],
) -> list[Reference]:
    """The first use of each name, form and scope among the `@reference` captures, leaving out shadowed ones.

    `defining` holds the offsets of names that are being declared. `scopes` are the offsets at which the scope changes,
    and what it changes to.
    """
    by_form = {name.partition(".")[2]: nodes for name, nodes in captures.items() if name.startswith("reference")}
    # Where several start together, the outermost comes first, in the form that is first in the alphabet.
    candidates = [
        (start, -node.end_byte, form)
        for form, nodes in by_form.items()
        for node in nodes
        if (start := node.start_byte) not in defining
    ]
    candidates.sort()
    spaces = {form: syntax.hidden_by.get(form, ("", form)) for form in by_form}
    by_spaces = {each: _hiders(hidden, each) for each in set(spaces.values())}
    hiders = {form: by_spaces[spaces[form]] for form in by_form}
    skipped = bounds_of([node.byte_range for node in captures.get("skip", ())])
    return spelled_references(syntax, source, _first_uses(syntax, source, candidates, hiders, skipped, scopes))


def spelled_references(syntax: Syntax, source: bytes, first_uses: _FirstUses) -> list[Reference]:
    """Turns raw text and offsets into references with names and lines. `first_uses` must be in source order."""
    references: dict[tuple[str, str, str], Reference] = {}
    line, counted, name_of = 1, 0, syntax.name_of
    for (text, form, scope), start in first_uses.items():
        if name := name_of(text):
            line += source.count(b"\n", counted, start)
            counted = start
            references.setdefault((name, form, scope), Reference(name, line, form, scope))
    return list(references.values())


def _first_uses(
    syntax: Syntax,
    source: bytes,
    candidates: list[tuple[int, int, str]],
    hiders: dict[str, _Hiders],
    skipped: list[int],
    scopes: tuple[list[int], list[str]],
) -> _FirstUses:
    """The offset at which each name is first used.

    This loop sees nearly every word of a repository, so it calls no Python function.
    """
    further = _further_parts(syntax.separator, syntax.further_parts).match
    separator = syntax.separator.encode()
    separator_start = separator[0]
    scope_starts, scope_names = [*scopes[0], maxsize], scopes[1]
    skipped = [*skipped, maxsize]
    first_uses: _FirstUses = {}
    scope = ""
    covered = hidden_end = scope_end = next_skipped = 0
    for start, end, form in candidates:
        if start < covered:
            continue
        if start >= next_skipped:
            at = bisect_right(skipped, start)
            if at & 1:
                continue
            next_skipped = skipped[at]
        end = -end
        name = source[start:end]
        bounds = hiders[form].get(name)
        if bounds is None and separator_start in name:
            bounds = hiders[form].get(name.partition(separator)[0])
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
        if start >= scope_end:
            at = bisect_right(scope_starts, start)
            scope, scope_end = scope_names[at - 1], scope_starts[at]
        first_uses.setdefault((name, form, scope), start)
    return first_uses


def _hiders(hidden: Hidden, spaces: tuple[str, ...]) -> _Hiders:
    """For each name, the merged ranges in which a local of one of these name spaces shadows it."""
    spans: dict[bytes, list[Span]] = {}
    for (space, name), found in hidden.items():
        if space in spaces:
            spans[name] = spans[name] + found if name in spans else found
    return {name: list(found[0]) if len(found) == 1 else bounds_of(found) for name, found in spans.items()}


def bounds_of(spans: Iterable[Span]) -> list[int]:
    """Merges ranges into one sorted list of their starts and ends, for `bisect`.

    An offset is covered when an odd number of bounds lie at or before it.
    """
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
