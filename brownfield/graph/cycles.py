"""Groups of files that import each other. Only `import` edges count."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from brownfield.graph.reach import shortest_path
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.graph_writer import GraphWriter

# Past this many altered imports, looking for a way round each costs more than taking it to matter.
_MOST_IMPORTS_TO_CHECK = 100


def update_cycles(database: Database, written: GraphWriter) -> None:
    """A group changes only where it loses a file or an import with no way round, or a new import closes a loop."""
    if not written.stored_blobs:
        _regroup(database, written.ids.values())
        return
    many = len(written.added_imports) + len(written.removed_imports) > _MOST_IMPORTS_TO_CHECK

    def shared_group(source: int, target: int) -> int | None:
        same = "SELECT a.cycle FROM files AS a, files AS b WHERE a.id = ? AND b.id = ? AND a.cycle = b.cycle"
        group: int | None = database.value(same, source, target)
        return group

    def reaches(source: int, target: int) -> bool:
        return shortest_path(database, source, target, imports_only=True) is not None

    closing = [(a, b) for a, b in written.added_imports if shared_group(a, b) is None and (many or reaches(b, a))]
    weakened = written.groups_that_lost_files | {
        group for a, b in written.removed_imports if (group := shared_group(a, b)) and (many or not reaches(a, b))
    }
    # Every file on a new loop lies downstream of a new import.
    region = _imported_from(database, [b for _, b in closing])
    members = f"""SELECT id FROM files WHERE cycle IN {LIST}
                  OR cycle IN (SELECT cycle FROM files WHERE id IN {LIST})"""
    if region or weakened:
        _regroup(database, {*region, *database.column(members, as_list(weakened), as_list(region))})


def _imported_from(database: Database, start: list[int]) -> list[int]:
    walk = """WITH RECURSIVE reached(file) AS (
                  SELECT value FROM json_each(?)
                  UNION SELECT target FROM reached JOIN edges ON source = file WHERE kind = 'import')
              SELECT file FROM reached"""
    return database.column(walk, as_list(start))


def _regroup(database: Database, region: Iterable[int]) -> None:
    """`region` holds the whole of every group that it touches, before the update and after."""
    files = set(region)
    ids = as_list(files)
    database.execute(f"UPDATE files SET cycle = NULL WHERE cycle IS NOT NULL AND id IN {LIST}", ids)
    imports: dict[int, list[int]] = {}
    for source, target in database.execute(
        f"SELECT source, target FROM edges WHERE source IN {LIST} AND kind = 'import'", ids
    ):
        if target in files:
            imports.setdefault(source, []).append(target)
    if not (tangled := _without_loose_ends(imports)):
        return

    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_edges_from((source, target) for source in tangled for target in imports[source] if target in tangled)
    first = 1 + (database.value("SELECT max(cycle) FROM files WHERE cycle IS NOT NULL") or 0)
    groups = (group for group in networkx.strongly_connected_components(graph) if len(group) > 1)
    rows = ((number, file) for number, group in enumerate(groups, first) for file in group)
    database.execute_many("UPDATE files SET cycle = ? WHERE id = ?", rows)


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
