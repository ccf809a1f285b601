"""Import cycles that the head has and the base had not."""

from collections import defaultdict, deque

import msgspec

from brownfield.change.impact.side import Side
from brownfield.store.files import Edge


class NewCycle(msgspec.Struct, frozen=True):
    files: list[str]  # those in the loop
    loop: list[Edge]


def new_cycles(imports: list[Edge], *, base: Side, head: Side, old_paths: dict[str, str]) -> list[NewCycle]:
    """One loop for each group that is new, or has grown. `imports` are those inside the head's groups."""
    earlier: dict[int, set[int | None]] = defaultdict(set)
    for path, group in head.groups.items():
        earlier[group].add(base.groups.get(old_paths.get(path, path)))
    grown = {group for group, were in earlier.items() if len(were) > 1 or None in were}
    outgoing = defaultdict(list)
    closing: dict[int, list[Edge]] = defaultdict(list)
    for edge in imports:
        if head.groups[edge.source] not in grown:
            continue
        outgoing[edge.source].append(edge)
        source, target = (base.groups.get(old_paths.get(path, path)) for path in (edge.source, edge.target))
        if source is None or source != target:
            closing[head.groups[edge.source]].append(edge)
    firsts = [min(edges, key=lambda edge: edge.source not in head.files) for edges in closing.values()]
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
