"""Reads the edges between the mapped files."""

from collections.abc import Iterable
from typing import Literal

from brownfield.store.database import LIST, Database, as_list

Direction = Literal["dependents", "dependencies"]


def steps_from(
    database: Database, files: Iterable[int], direction: Direction, *, imports_only: bool = False
) -> Iterable[tuple[int, int, bool]]:
    """Each edge that leads from one of `files`: its near end, its far end, and whether only inline tests make it."""
    near, far = ("target", "source") if direction == "dependents" else ("source", "target")
    kinds = "AND kind = 'import'" if imports_only else ""
    return database.execute(f"SELECT {near}, {far}, by_tests FROM edges WHERE {near} IN {LIST} {kinds}", as_list(files))
