"""Finds a short loop in a group of nodes that all reach each other."""

from collections import Counter
from itertools import chain

from brownfield.graph.components import Adjacency

# Once this many edges have been visited, the shortest loop found so far has to do.
_EFFORT = 400_000


def shortest_loop(successors: Adjacency) -> list[int]:
    """The nodes of a shortest loop, with the first again at the end. In a very large group a shorter one may exist."""
    edges = {(source, target) for source, targets in enumerate(successors) for target in targets if source > target}
    for source, targets in enumerate(successors):
        for target in targets:
            if (target, source) in edges:
                return [source, target, source]
    best: list[int] = []
    effort = 0
    for start, _ in Counter(chain.from_iterable(successors)).most_common():
        came_from = _walk_back_to(start, successors, len(best) - 2 if best else len(successors))
        effort += sum(len(successors[node]) for node in came_from)
        if start in came_from:
            best = [start, came_from[start]]
            while best[-1] != start:
                best.append(came_from[best[-1]])
        # With no pair in the group, three nodes is the least.
        if len(best) == 4 or effort > _EFFORT:
            break
    return best[::-1]


def _walk_back_to(start: int, successors: Adjacency, most_steps: int) -> dict[int, int]:
    """Walks breadth-first until it is back at `start` or out of steps. Gives the node before each that it met."""
    came_from: dict[int, int] = {}
    ring = [start]
    for _ in range(most_steps):
        further = []
        for node in ring:
            for other in successors[node]:
                if other not in came_from:
                    came_from[other] = node
                    further.append(other)
            if start in came_from:
                return came_from
        ring = further
    return came_from
