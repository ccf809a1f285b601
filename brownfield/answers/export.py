"""The graph, whole or around one path."""

import msgspec

from brownfield.answers.lookup import find_path
from brownfield.graph.reach import files_near
from brownfield.mapping.session import Map
from brownfield.store.edges import edges_among
from brownfield.store.files import Edge, Node, nodes_by_id, paths_within


class Graph(msgspec.Struct, frozen=True):
    """Files and the edges between them, in path order."""

    files: list[Node]
    edges: list[Edge]


def export_graph(project: Map, typed: str | None = None, *, depth: int = 1, symbols: bool = False) -> Graph:
    """The whole graph; or a path's files, and those up to `depth` edges away in either direction."""
    database = project.database
    chosen = set(paths_within(database, "" if typed is None else find_path(project, typed)))
    if typed is not None:
        chosen = files_near(database, chosen, "dependents", depth) | files_near(database, chosen, "dependencies", depth)
    nodes = nodes_by_id(database, chosen)
    graph = Graph(list(nodes.values()), edges_among(database, nodes))
    if symbols:
        from brownfield.answers.symbol_export import with_symbols

        return with_symbols(project, graph, is_whole=typed is None)
    return graph
