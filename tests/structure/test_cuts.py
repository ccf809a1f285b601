"""The search for cuts, against trying every edge."""

import random

import networkx
import pytest

from brownfield.graph.components import DominatorTree, strong_components
from brownfield.graph.cuts import best_splits


def random_group(seed):
    """The largest group of a random graph, which is made of a few clusters with thin links between them."""
    chance = random.Random(seed)
    size, clusters = chance.choice([4, 8, 20, 50, 100]), chance.randint(1, 4)
    graph = networkx.cycle_graph(chance.randint(2, size), create_using=networkx.DiGraph)
    for _ in range(int(size * chance.uniform(0.2, 3))):
        source, target = chance.sample(range(size), 2)
        if source % clusters == target % clusters or chance.random() < 0.2:
            graph.add_edge(source, target)
    members = list(max(networkx.strongly_connected_components(graph), key=len))
    chance.shuffle(members)
    return networkx.relabel_nodes(graph.subgraph(members), {node: place for place, node in enumerate(members)})


def adjacency(graph):
    return [sorted(graph[node]) for node in range(len(graph))]


def left_without(graph, edges):
    graph.remove_edges_from(edges)
    sizes = [len(group) for group in networkx.strongly_connected_components(graph) if len(group) > 1]
    graph.add_edges_from(edges)
    return max(sizes, default=0), sum(sizes)


@pytest.mark.parametrize("seed", range(120))
def test_cuts_leave_what_they_say_and_the_first_is_the_best(seed):
    graph = random_group(seed)
    splits = best_splits(adjacency(graph))
    for split in splits:
        assert {left_without(graph, way) for way in split.ways} == {(split.largest, split.tangled)}
    best = min(left_without(graph, [edge]) for edge in list(graph.edges))
    singles = [(split.largest, split.tangled) for split in splits if len(split.ways[0]) == 1]
    assert singles[:1] == ([best] if best[0] < len(graph) else [])


@pytest.mark.parametrize("seed", range(40))
def test_components_and_dominators_agree_with_networkx(seed):
    graph = networkx.gnm_random_graph(30, 45, seed=seed, directed=True)
    expected = [sorted(group) for group in networkx.strongly_connected_components(graph) if len(group) > 1]
    assert sorted(map(sorted, strong_components(dict(enumerate(adjacency(graph)))))) == sorted(expected)
    group = random_group(seed)
    tree = DominatorTree(adjacency(group), adjacency(group.reverse()), 0)
    known = networkx.DiGraph((above, node) for node, above in networkx.immediate_dominators(group, 0).items() if node)
    for node in group:
        assert set(tree.dominated_by(node)) == {node, *networkx.descendants(known, node)}


def test_two_knots_are_parted_where_no_single_edge_does_it():
    knots = [networkx.complete_graph(nodes, networkx.DiGraph) for nodes in (range(8), range(8, 16))]
    graph = networkx.compose_all(knots)
    graph.add_edges_from([(0, 8), (1, 9), (8, 0), (9, 1), (10, 0), (11, 1), (12, 2), (13, 3)])
    assert best_splits(adjacency(graph)) == [(8, 16, [[(0, 8), (1, 9)]])]


def test_a_long_chain_is_cut_in_the_middle_without_trying_every_edge():
    chain = networkx.path_graph(5000).to_directed()
    assert best_splits(adjacency(chain))[0][:2] == (2500, 5000)
