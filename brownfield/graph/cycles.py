"""Groups of files that import each other. Only `import` edges count."""

from brownfield.graph.reach import shortest_path
from brownfield.store.database import Database
from brownfield.store.graph_writer import GraphWriter

# Past this many altered imports, looking at each costs more than starting afresh.
_MOST_IMPORTS_TO_CHECK = 100


def update_cycles(database: Database, written: GraphWriter) -> None:
    if _may_have_changed(database, written):
        _find_groups(database)


def _may_have_changed(database: Database, written: GraphWriter) -> bool:
    """False only where each new import closes no new loop, and each lost one has a way round."""
    if written.lost_cycle_member or len(written.added_imports) + len(written.removed_imports) > _MOST_IMPORTS_TO_CHECK:
        return True

    def grouped(source: int, target: int) -> bool:
        same = "SELECT 1 FROM files AS a, files AS b WHERE a.id = ? AND b.id = ? AND a.cycle = b.cycle"
        return bool(database.value(same, source, target))

    def reaches(source: int, target: int) -> bool:
        return shortest_path(database, source, target, imports_only=True) is not None

    return any(not grouped(a, b) and reaches(b, a) for a, b in written.added_imports) or any(
        grouped(a, b) and not reaches(a, b) for a, b in written.removed_imports
    )


def _find_groups(database: Database) -> None:
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_edges_from(database.execute("SELECT source, target FROM edges WHERE kind = 'import'"))
    groups = (group for group in networkx.strongly_connected_components(graph) if len(group) > 1)
    database.execute("UPDATE files SET cycle = NULL WHERE cycle IS NOT NULL")
    rows = ((number, file) for number, group in enumerate(groups) for file in group)
    database.execute_many("UPDATE files SET cycle = ? WHERE id = ?", rows)
