"""The graph, whole or around one path."""

from itertools import islice

import msgspec

from brownfield.answers.lookup import find_path
from brownfield.graph.reach import rings
from brownfield.mapping.session import Map
from brownfield.store.database import LIST, as_list
from brownfield.store.files import Edge, nodes_by_id, within
from brownfield.store.files import Node as Node


class Graph(msgspec.Struct, frozen=True):
    files: list[Node]
    edges: list[Edge]


def export_graph(project: Map, typed: str | None = None, *, depth: int = 1) -> Graph:
    """Around a path: its files, and those up to `depth` edges away in either direction."""
    database = project.database
    condition, parameters = within("" if typed is None else find_path(project, typed))
    start = database.column(f"SELECT id FROM files WHERE {condition}", *parameters)
    chosen = set(start)
    if typed is not None:
        for walk in (rings(database, start, "dependents"), rings(database, start, "dependencies")):
            chosen.update(*islice(walk, depth))
    nodes = nodes_by_id(database, chosen)
    edges = sorted(
        (nodes[source].path, nodes[target].path, kind, line)
        for source, target, kind, line in database.execute(
            f"SELECT source, target, kind, line FROM edges WHERE source IN {LIST}", as_list(nodes)
        )
        if target in nodes
    )
    return Graph(list(nodes.values()), [Edge(*edge) for edge in edges])
