"""Strongly connected components and dominator trees of a graph in memory.

networkx has both, but importing it doubles the time of a query, and its dominators take quadratic time on a long chain.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)
Adjacency = Sequence[Sequence[int]]  # for each node, numbered from 0, the nodes next to it in one direction


def strong_components(successors: Mapping[_Node, Iterable[_Node]]) -> list[list[_Node]]:
    """The groups of two or more nodes that all reach each other, by Tarjan's algorithm.

    Only the keys of `successors` are nodes: an edge to anything else is passed over.
    """
    unseen, finished = -1, len(successors)
    lowest = dict.fromkeys(successors, unseen)  # the lowest place on the stack that a node is known to reach
    groups, stack = [], []
    for root in successors:
        if lowest[root] != unseen:
            continue
        lowest[root] = 0
        stack.append(root)
        trail = [(root, 0, iter(successors[root]))]
        while trail:
            node, place, remaining = trail[-1]
            for other in remaining:
                if (reached := lowest.get(other, finished)) == unseen:
                    lowest[other] = len(stack)
                    trail.append((other, len(stack), iter(successors[other])))
                    stack.append(other)
                    break
                if reached < lowest[node]:
                    lowest[node] = reached
            else:
                trail.pop()
                if lowest[node] < place:
                    caller = trail[-1][0]
                    lowest[caller] = min(lowest[caller], lowest[node])
                    continue
                group = stack[place:]
                del stack[place:]
                for member in group:
                    lowest[member] = finished
                if len(group) > 1:
                    groups.append(group)
    return groups


class DominatorTree:
    """Tells which nodes can be reached from a root only through a given node. The root must reach every node."""

    def __init__(self, successors: Adjacency, predecessors: Adjacency, root: int) -> None:
        self._predecessors = predecessors
        order, self._parent = _immediate_dominators(successors, predecessors, root)
        self.size = [1] * len(order)  # how many nodes each one dominates, itself included
        for node in reversed(order[1:]):
            self.size[self._parent[node]] += self.size[node]
        # The nodes are laid out so that each is followed by those that it dominates.
        self._place, self._laid_out = [0] * len(order), [root] * len(order)
        free = [1] * len(order)
        for node in order[1:]:
            place = self._place[node] = free[self._parent[node]]
            self._laid_out[place] = node
            free[self._parent[node]] += self.size[node]
            free[node] = place + 1

    def dominated_by(self, node: int) -> list[int]:
        """A node, and all that the root reaches only through it."""
        return self._laid_out[self._place[node] : self._place[node] + self.size[node]]

    def bridges(self) -> set[tuple[int, int]]:
        """The edges without which the root would no longer reach their target."""
        found, place = set(), self._place
        for node in self._laid_out[1:]:
            first, end = place[node], place[node] + self.size[node]
            entries = [other for other in self._predecessors[node] if not first <= place[other] < end]
            if len(entries) == 1:
                found.add((entries[0], node))
        return found


def _immediate_dominators(successors: Adjacency, predecessors: Adjacency, root: int) -> tuple[list[int], list[int]]:
    """The nodes in depth-first order, and each one's immediate dominator, by Lengauer and Tarjan's algorithm."""
    order, number, parent = _depth_first(successors, root)
    # From here on, nodes go by their number in that order.
    semi, best, dominator = list(range(len(order))), list(range(len(order))), [0] * len(order)
    ancestor = parent.copy()
    waiting: dict[int, list[int]] = {}

    def least_above(node: int, done_above: int) -> int:
        """Of a node and its ancestors that are numbered above `done_above`, the one with the least semidominator."""
        trail = []
        while ancestor[node] > done_above:
            trail.append(node)
            node = ancestor[node]
        for below in reversed(trail):
            if semi[best[node]] < semi[best[below]]:
                best[below] = best[node]
            ancestor[below], node = ancestor[node], below
        return best[node]

    for node in range(len(order) - 1, 0, -1):
        for other in map(number.__getitem__, predecessors[order[node]]):
            if (candidate := other if other <= node else semi[least_above(other, node)]) < semi[node]:
                semi[node] = candidate
        waiting.setdefault(semi[node], []).append(node)
        for other in waiting.pop(parent[node], ()):
            least = least_above(other, node - 1)
            dominator[other] = least if semi[least] < semi[other] else parent[node]
    for node in range(1, len(order)):
        if dominator[node] != semi[node]:
            dominator[node] = dominator[dominator[node]]
    return order, [order[dominator[place]] for place in number]


def _depth_first(successors: Adjacency, root: int) -> tuple[list[int], list[int], list[int]]:
    """The nodes in depth-first order, each node's number in it, and by number, the number of each one's parent."""
    order, number, parent = [root], [-1] * len(successors), [0]
    number[root] = 0
    trail = [(0, iter(successors[root]))]
    while trail:
        above, remaining = trail[-1]
        for node in remaining:
            if number[node] < 0:
                number[node] = len(order)
                trail.append((len(order), iter(successors[node])))
                order.append(node)
                parent.append(above)
                break
        else:
            trail.pop()
    return order, number, parent
