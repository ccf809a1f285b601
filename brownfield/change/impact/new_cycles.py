"""Import cycles that the head has and the base had not."""

from collections import defaultdict, deque

import msgspec

from brownfield.change.reading.files import ChangedFile, old_paths_of
from brownfield.mapping.sides import Side
from brownfield.store.files import Edge
from brownfield.store.impact import cycle_groups, imports_within


class NewCycle(msgspec.Struct, frozen=True):
    """A loop of imports that the change closes."""

    files: list[str]  # those in the loop
    loop: list[Edge]


def new_cycles(files: list[ChangedFile], *, base: Side, head: Side) -> list[NewCycle]:
    """One loop for each group of files that import each other and is new, or has grown."""
    old_paths, old_groups, groups = old_paths_of(files), cycle_groups(base.database), cycle_groups(head.database)
    group_at_base = {path: old_groups.get(old_paths.get(path, path)) for path in groups}
    earlier: dict[int, set[int | None]] = defaultdict(set)
    for path, group in groups.items():
        earlier[group].add(group_at_base[path])
    grown = [group for group, were in earlier.items() if len(were) > 1 or None in were]
    outgoing = defaultdict(list)
    closing: dict[int, list[Edge]] = defaultdict(list)
    for edge in imports_within(head.database, grown):
        outgoing[edge.source].append(edge)
        if group_at_base[edge.source] is None or group_at_base[edge.source] != group_at_base[edge.target]:
            closing[groups[edge.source]].append(edge)
    changed = {path for file in files for path in file.paths}
    firsts = [min(edges, key=lambda edge: edge.source not in changed) for edges in closing.values()]
    loops = [_loop_from(edge, outgoing) for edge in firsts]
    return [NewCycle(sorted(edge.source for edge in loop), loop) for loop in loops]


def _loop_from(first: Edge, outgoing: dict[str, list[Edge]]) -> list[Edge]:
    arrived_by, pending = {first.target: first}, deque([first.target])
    while first.source not in arrived_by:
        for edge in outgoing[pending.popleft()]:
            if arrived_by.setdefault(edge.target, edge) is edge:
                pending.append(edge.target)
    loop = [arrived_by[first.source]]
    while loop[-1] is not first:
        loop.append(arrived_by[loop[-1].source])
    return loop[::-1]
