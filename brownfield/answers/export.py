"""The graph of files or of modules, whole or around one path."""

import msgspec

from brownfield.answers.folded import FoldedGraph, fold
from brownfield.answers.lookup import find_path
from brownfield.graph.reach import files_near
from brownfield.mapping.session import Map
from brownfield.store.edges import edges_among
from brownfield.store.files import Edge, Node, nodes_by_id, paths_within
from brownfield.store.scores import scored_languages

_MOST_FILES_DRAWN = 35


class Graph(msgspec.Struct, frozen=True):
    """Files and the edges between them, in path order."""

    files: list[Node]
    edges: list[Edge]

    def drawn(self) -> list[Node]:
        """The files that a drawing shows: code, and whatever an edge touches."""
        joined = {path for edge in self.edges for path in (edge.source, edge.target)}
        return [node for node in self.files if node.language or node.path in joined]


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


def export_modules(project: Map, typed: str | None = None, *, depth: int | None = None) -> FoldedGraph:
    """The graph of a path's modules and those that touch them, as `modules` folds it."""
    return fold(project.database, "" if typed is None else find_path(project, typed), depth=depth).graph


def export_picture(project: Map, typed: str | None = None) -> Graph | FoldedGraph:
    """A graph that is small enough to read: that of the files where they are few, and otherwise a folded one."""
    database, path = project.database, "" if typed is None else find_path(project, typed)
    # The whole path is counted first, as finding a large one's neighbours is slow.
    if sum(scored_languages(database, path).values()) <= _MOST_FILES_DRAWN:
        graph = export_graph(project, typed)
        if len(graph.drawn()) <= _MOST_FILES_DRAWN:
            return graph
    return fold(database, path, keeps_few_files=True).graph
