"""Shortest loops within a group of files that import each other."""

from brownfield.graph.reach import shortest_path
from brownfield.store.database import Database

# A group's shortest loop is sought through this many of its files, the most imported first.
_MOST_LOOP_STARTS = 200
_MOST_LOOP_STEPS = 20_000


def loop_through(database: Database, file: int) -> list[int]:
    """The shortest loop that starts and ends at a file, or nothing."""
    return shortest_path(database, file, file, imports_only=True) or []


def shortest_loop(database: Database, group: int) -> list[int]:
    pair = database.execute(
        """SELECT one.id, other.id FROM files AS one
           JOIN edges AS out ON out.source = one.id AND out.kind = 'import'
           JOIN edges AS back ON back.source = out.target AND back.target = one.id AND back.kind = 'import'
           JOIN files AS other ON other.id = out.target
           WHERE one.cycle = ? ORDER BY one.path, other.path LIMIT 1""",
        group,
    ).fetchone()
    if pair:
        return [*pair, pair[0]]
    starts = "SELECT id FROM files WHERE cycle = ? ORDER BY fan_in DESC, path LIMIT ?"
    best: list[int] = []
    steps = 0
    for file in database.column(starts, group, _MOST_LOOP_STARTS):
        loop = loop_through(database, file)
        best = loop if not best or len(loop) < len(best) else best
        steps += len(loop)
        # With no pair in the group, three files is the least.
        if len(best) == 4 or steps > _MOST_LOOP_STEPS:
            break
    return best
