"""Groups of files that import each other. Only `import` edges count."""

from collections import Counter
from functools import partial
from itertools import chain

from brownfield.graph.reach import shortest_path
from brownfield.store.cycles import files_to_regroup, replace_cycles, shared_cycle
from brownfield.store.database import Database
from brownfield.store.edges import steps_from
from brownfield.store.graph_writer import GraphWriter

# Past this many altered imports, looking for a way round each costs more than taking it to matter.
_MOST_IMPORTS_TO_CHECK = 100


def update_cycles(database: Database, written: GraphWriter) -> None:
    """Brings the stored cycles up to date with the edges that were just written.

    A cycle changes only where it loses a file, loses an import with no way round, or a new import closes a loop.
    """
    if not written.stored_blobs:
        _regroup(database, set(written.ids.values()))
        return
    many = len(written.added_imports) + len(written.removed_imports) > _MOST_IMPORTS_TO_CHECK

    shared_group = partial(shared_cycle, database)

    def reaches(source: int, target: int) -> bool:
        return shortest_path(database, source, target, imports_only=True) is not None

    closing = [(a, b) for a, b in written.added_imports if not shared_group(a, b) and (many or reaches(b, a))]
    weakened = written.groups_that_lost_files | {
        group for a, b in written.removed_imports if (group := shared_group(a, b)) and (many or not reaches(a, b))
    }
    # Every file on a new loop lies downstream of a new import.
    if closing or weakened:
        _regroup(database, set(files_to_regroup(database, [b for _, b in closing], weakened)))


def _regroup(database: Database, files: set[int]) -> None:
    """Finds the cycles among `files`, which hold the whole of every cycle that they touch, old or new."""
    imports: dict[int, list[int]] = {}
    for source, target, _ in steps_from(database, files, "dependencies", imports_only=True):
        if target in files:
            imports.setdefault(source, []).append(target)
    groups = []
    if tangled := _without_loose_ends(imports):
        import networkx

        graph: networkx.DiGraph[int] = networkx.DiGraph()
        graph.add_edges_from((source, target) for source in tangled for target in imports[source] if target in tangled)
        groups = [group for group in networkx.strongly_connected_components(graph) if len(group) > 1]
    replace_cycles(database, files, groups)


def _without_loose_ends(imports: dict[int, list[int]]) -> set[int]:
    """Peels off the files that nothing imports, again and again. That is most files, and far cheaper than a graph."""
    importers = Counter(chain.from_iterable(imports.values()))
    loose = [file for file in imports if file not in importers]
    for file in loose:
        for target in imports.get(file, ()):
            importers[target] -= 1
            if not importers[target]:
                loose.append(target)
    return imports.keys() - loose
