"""Keeps the groups of files that depend on each other up to date.

An *import* here is any edge that counts towards cycles: see `Language.cycle_kinds`.
"""

from functools import partial

from brownfield.graph.components import strong_components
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
        return shortest_path(database, source, target, cycle_edges_only=True) is not None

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
    for source, target, _ in steps_from(database, files, "dependencies", cycle_edges_only=True):
        imports.setdefault(source, []).append(target)
    replace_cycles(database, files, strong_components(imports))
