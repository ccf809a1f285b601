"""The graph, whole or around one path."""

from itertools import islice

import msgspec

from brownfield.answers.lookup import find_path
from brownfield.graph.reach import rings
from brownfield.mapping.session import Map
from brownfield.roles.classifier import Role
from brownfield.store.database import LIST, as_list
from brownfield.store.files import Edge, within


class Node(msgspec.Struct, frozen=True, gc=False):
    path: str
    language: str | None
    role: Role
    score: int | None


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
    rows = f"SELECT id, path, language, role, score FROM files WHERE id IN {LIST} ORDER BY path"
    nodes = {file: Node(*details) for file, *details in database.execute(rows, as_list(chosen))}
    edges = sorted(
        (nodes[source].path, nodes[target].path, kind, line)
        for source, target, kind, line in database.execute(
            f"SELECT source, target, kind, line FROM edges WHERE source IN {LIST}", as_list(nodes)
        )
        if target in nodes
    )
    return Graph(list(nodes.values()), [Edge(*edge) for edge in edges])
