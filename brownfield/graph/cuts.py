"""Finds the dependencies whose removal shrinks a cycle most.

One edge can shrink a group only if it is a *strong bridge*, and two dominator trees give all of those. Where no single
edge does much, a few together may: those are minimum cuts between the group's hubs.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from brownfield.graph.components import Adjacency, DominatorTree, strong_components

Arc = tuple[int, int]

MOST_EDGES_IN_A_CUT = 5
_SINGLE_CUTS = 3
_HUBS = 6
_WORTH_NAMING = 0.1  # a lesser cut must free this share of what the best one does
# A cut of several edges is worth its extra work only if it leaves at most this share of what the best single one does.
_WORTH_MORE_EDGES = 0.8
# How many edges each search may visit in one group. Up to a size, the search for a single cut is not limited.
_EFFORT = 400_000
_ALWAYS_EXACT = 100


class Split(NamedTuple):
    """What is left of a group after a cut. Of two, the lesser is the better."""

    largest: int  # nodes in the largest group that is left; 0 where none is
    tangled: int  # nodes in all the groups that are left
    ways: list[list[Arc]]  # each is a set of edges whose removal has this result


def best_splits(successors: Adjacency) -> list[Split]:
    """The best few cuts of one edge, the best first, and then a cut of several if that does much better.

    The nodes must all reach each other.
    """
    predecessors: list[list[int]] = [[] for _ in successors]
    for source, targets in enumerate(successors):
        for target in targets:
            predecessors[target].append(source)
    singles = _single_cuts(successors, predecessors)
    to_beat = _WORTH_MORE_EDGES * (singles[0].largest if singles else len(successors))
    wider = [each for each in _hub_cuts(successors, predecessors) if each.largest <= to_beat] if to_beat else []
    return singles + sorted(wider, key=lambda each: _merit(each, len(successors)))[:1]


def _merit(split: Split, size: int) -> tuple[float, Split]:
    """Orders cuts by what they free, with a mild preference for fewer edges."""
    return -(size - split.largest) / len(split.ways[0]) ** 0.5, split


def _single_cuts(successors: Adjacency, predecessors: Adjacency) -> list[Split]:
    size = len(successors)
    # A hub tends to stay in the largest part, which makes the bounds below tight.
    root = max(range(size), key=lambda node: len(successors[node]) * len(predecessors[node]))
    ahead, behind = DominatorTree(successors, predecessors, root), DominatorTree(predecessors, successors, root)
    forward, backward = ahead.bridges(), {(source, target) for target, source in behind.bridges()}
    # For each bridge, the fewest nodes that can stay in the root's group, and so in the largest.
    staying = {
        edge: size - (edge in forward) * ahead.size[edge[1]] - (edge in backward) * behind.size[edge[0]]
        for edge in sorted(forward | backward)
    }
    splits: dict[object, Split] = {}
    leaders: list[int] = []
    effort = 0
    for edge in _promising_first(staying, size):
        if leaders and size - staying[edge] + 1 < _WORTH_NAMING * (size - leaders[0]):
            continue
        # The root alone is no group, so a bound of 1 rules out nothing.
        if len(leaders) == _SINGLE_CUTS and staying[edge] > max(1, leaders[-1]):
            continue
        if effort > _EFFORT and size > _ALWAYS_EXACT:
            break
        parted = frozenset(ahead.dominated_by(edge[1]) if edge in forward else ())
        parted = parted.union(behind.dominated_by(edge[0]) if edge in backward else ())
        rest = {node: successors[node] for node in parted}
        effort += sum(map(len, rest.values())) + 2 * len(rest)
        result = _left(rest, [edge], size - len(parted))
        if (result, parted) not in splits:
            leaders = sorted([*leaders, result[0]])[:_SINGLE_CUTS]
        splits.setdefault((result, parted), Split(*result, [])).ways.append([edge])
    best = sorted(splits.values())[:_SINGLE_CUTS]
    return [each for each in best if size - each.largest >= _WORTH_NAMING * (size - best[0].largest)]


def _promising_first(staying: dict[Arc, int], size: int) -> Iterator[Arc]:
    """By turns, the bridges that part the most nodes from the root, and those that come nearest to halving it."""
    deepest = sorted(staying, key=staying.__getitem__)
    evenest = sorted(staying, key=lambda edge: abs(size - 2 * staying[edge]))
    return iter(dict.fromkeys(chain.from_iterable(zip(deepest, evenest, strict=True))))


def _left(successors: dict[int, Sequence[int]], cut: list[Arc], other_group: int = 0) -> tuple[int, int]:
    """The size of the largest group without the edges of `cut`, and the sum of all. It alters `successors`."""
    for source, target in cut:
        if source in successors:
            successors[source] = [node for node in successors[source] if node != target]
    sizes = [*map(len, strong_components(successors)), other_group if other_group > 1 else 0]
    return max(sizes), sum(sizes)


def _hub_cuts(successors: Adjacency, predecessors: Adjacency) -> Iterator[Split]:
    """Small cuts that keep a much-used node from reaching one that uses much, as a utility should not reach a main."""
    nodes = range(len(successors))
    used = sorted(nodes, key=lambda node: -len(predecessors[node]))[:_HUBS]
    users = sorted(nodes, key=lambda node: -len(successors[node]))[:_HUBS]
    pairs = [(source, sink) for source, sink in product(used, users) if source != sink]
    affordable = _EFFORT // (MOST_EDGES_IN_A_CUT * sum(map(len, successors)))
    seen = set()
    for source, sink in pairs[:affordable]:
        nearest_source = _minimum_cut(successors, source, sink)
        nearest_sink = [(b, a) for a, b in _minimum_cut(predecessors, sink, source)] if nearest_source else []
        for cut in (sorted(nearest_source), sorted(nearest_sink)):
            if len(cut) > 1 and tuple(cut) not in seen:
                seen.add(tuple(cut))
                yield Split(*_left(dict(enumerate(successors)), cut), [cut])


def _minimum_cut(successors: Adjacency, source: int, sink: int) -> list[Arc]:
    """The fewest edges that part `sink` from `source`, as near the source as can be; none if it takes too many."""
    flowing_into: dict[int, list[int]] = {}  # the edges that the paths found so far use, by target
    for _ in range(MOST_EDGES_IN_A_CUT + 1):
        came_from, pending = {source: source}, [source]
        for node in pending:
            unused = [other for other in successors[node] if node not in flowing_into.get(other, ())]
            for other in unused + flowing_into.get(node, []):
                if other not in came_from:
                    came_from[other] = node
                    pending.append(other)
            if sink in came_from:
                break
        else:
            return [(node, other) for node in pending for other in successors[node] if other not in came_from]
        node = sink
        while node != source:
            before = came_from[node]
            if node in flowing_into.get(before, ()):
                flowing_into[before].remove(node)
            else:
                flowing_into.setdefault(node, []).append(before)
            node = before
    return []
