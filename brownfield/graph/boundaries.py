"""Finds the dependencies that cross a boundary, once a rule's patterns have been turned into files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

# A file between the parts leads to at most this many of them, the first ones. Without a limit, a rule with hundreds
# of parts would walk the graph once for each; and any two are enough to show that a boundary is crossed.
_MOST_PARTS_REACHED = 10


class Fence(NamedTuple):
    """A rule as numbered parts. One part may not use another or, if `is_ordered`, an earlier one."""

    sources: dict[int, int]  # the files that must keep to it, each with its part
    targets: dict[int, int]  # the files that it shields, each with its part
    is_ordered: bool
    is_indirect: bool  # a chain through files that are in no part crosses it too
    allowed: list[tuple[set[int], set[int]]]  # an edge from the first set to the second is passed over

    def separates(self, source_part: int, target_part: int) -> bool:
        """Whether it stands between two parts, in that direction."""
        return target_part < source_part if self.is_ordered else target_part != source_part

    def bound_files(self) -> set[int]:
        """The files that could cross it. Those of the top layer cannot."""
        return {file for file, part in self.sources.items() if part or not self.is_ordered}


def crossings(fence: Fence, edges: Mapping[int, list[int]], paths: Mapping[int, str]) -> Iterator[list[int]]:
    """The files along each way over a fence: every direct edge, and from every first step a chain to each part."""
    edges = _without_allowed(edges, fence.allowed)
    onward = _ways_to_targets(fence, edges, paths) if fence.is_indirect else {}
    targets = fence.targets
    for source, own in fence.sources.items():
        for step in edges.get(source, ()):
            if (part := targets.get(step)) is not None:
                if part != own and fence.separates(own, part):
                    yield [source, step]
            elif step in onward:
                for part in onward[step]:
                    if fence.separates(own, part):
                        chain = [source, step]
                        while chain[-1] in onward:
                            chain.append(onward[chain[-1]][part])
                        yield chain


def _without_allowed(
    edges: Mapping[int, list[int]], allowed: list[tuple[set[int], set[int]]]
) -> Mapping[int, list[int]]:
    if not allowed:
        return edges
    kept = dict(edges)
    for sources, targets in allowed:
        kept |= {source: [each for each in kept[source] if each not in targets] for source in sources & kept.keys()}
    return kept


def _ways_to_targets(
    fence: Fence, edges: Mapping[int, list[int]], paths: Mapping[int, str]
) -> dict[int, dict[int, int]]:
    """For each file between the parts, and each part that it leads to, the next file on a shortest way there."""
    in_parts = fence.sources.keys() | fence.targets.keys()
    between = {step for source in fence.sources for step in edges.get(source, ())} - in_parts
    users: dict[int, list[int]] = defaultdict(list)
    pending = list(between)
    for file in pending:
        for target in edges.get(file, ()):
            users[target].append(file)
            if target not in between and target not in in_parts:
                between.add(target)
                pending.append(target)
    entered: dict[int, list[int]] = defaultdict(list)
    for target in users.keys() & fence.targets.keys():
        entered[fence.targets[target]].append(target)
    onward: dict[int, dict[int, int]] = {}
    for part, ring in sorted(entered.items()):
        while ring:
            reached = []
            # In path order, so that ties never depend on the order in which files entered the map.
            for file in sorted(ring, key=paths.__getitem__):
                for user in users.get(file, ()):
                    ways = onward.setdefault(user, {})
                    if part not in ways and len(ways) < _MOST_PARTS_REACHED:
                        ways[part] = file
                        reached.append(user)
            ring = reached
    return onward
