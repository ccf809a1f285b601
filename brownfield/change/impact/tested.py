"""The changed code that a test reaches which the change adds or alters."""

from brownfield.change.reading.altered_tests import alters_tests
from brownfield.change.reading.files import ChangedFile
from brownfield.graph.dependents import DependentsWalk
from brownfield.repository.paths import basename, parent
from brownfield.roles.harmless import is_snapshot
from brownfield.store.database import Database
from brownfield.store.files import File


def tested_paths(files: list[ChangedFile], rows: dict[str, File], database: Database) -> set[str]:
    """The changed source files that an altered test reaches at the head, whose map has `rows` for them."""
    sources = [rows[file.path] for file in files if file.needs_tests and file.path in rows]
    if not sources:
        return set()
    walk = DependentsWalk(database)
    altered = [file for file in files if alters_tests(file)]
    tests = {file.path for file in altered if file.holds_code}
    for data in (file for file in altered if not file.holds_code):
        tests.update(_readers(data.path, rows.get(data.path), walk))
    return {row.path for row in sources if tests and (row.path in tests or _is_reached(row, tests, walk))}


def _readers(path: str, row: File | None, walk: DependentsWalk) -> list[str]:
    """The tests that a snapshot or a file of test data belongs to. To alter it is to alter them."""
    readers = [walk.nodes[test].path for test in next(walk.rings([row.id])).tests] if row else []
    if is_snapshot(path):
        readers.append(f"{parent(parent(path))}/{basename(path).removesuffix('.snap')}".lstrip("/"))
    return readers


def _is_reached(row: File, tests: set[str], walk: DependentsWalk) -> bool:
    # A source file with inline tests is a plain dependent where those reach the file through its other code.
    reaching = (user for ring in walk.rings([row.id]) for user in (*ring.tests, *ring.dependents))
    return any(walk.nodes[user].path in tests for user in reaching)
