"""The changed code that a test reaches which the change adds or alters."""

from brownfield.change.impact.missed_functions import tests_miss_the_change
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.altered_tests import alters_tests
from brownfield.change.reading.files import ChangedFile
from brownfield.graph.dependents import DependentsWalk
from brownfield.repository.paths import basename, parent
from brownfield.roles.harmless import is_snapshot
from brownfield.store.database import Database
from brownfield.store.files import File

# A larger change needs a human for its size alone.
_MOST_FILES_BY_SYMBOL = 10


def tested_paths(files: list[ChangedFile], rows: dict[str, File], database: Database, versions: Versions) -> set[str]:
    """The changed source files that an altered test reaches at the head, whose map has `rows` for them."""
    sources = [rows[file.path] for file in files if file.needs_tests and file.path in rows]
    if not sources:
        return set()
    walk = DependentsWalk(database)
    altered = [file for file in files if alters_tests(file)]
    code = {file.path: file for file in altered if file.holds_code}
    data = [file.path for file in altered if not file.holds_code]
    readers = {test for path in data for test in _readers(path, rows.get(path), walk)}
    revisions = {each.file.path: each for each in versions.files} if len(sources) <= _MOST_FILES_BY_SYMBOL else {}
    tested = set()
    for row in sources if code or readers else ():
        reaching = _reaching(row, readers.union(code), walk)
        if reaching and row.path in revisions and reaching.isdisjoint(readers):
            tests = [code[path] for path in sorted(reaching)]
            if tests_miss_the_change(revisions[row.path], tests, versions.head):
                continue
        if reaching:
            tested.add(row.path)
    return tested


def _readers(path: str, row: File | None, walk: DependentsWalk) -> list[str]:
    """The tests that a snapshot or a file of test data belongs to. To alter it is to alter them."""
    readers = [walk.nodes[test].path for test in next(walk.rings([row.id])).tests] if row else []
    if is_snapshot(path):
        readers.append(f"{parent(parent(path))}/{basename(path).removesuffix('.snap')}".lstrip("/"))
    return readers


def _reaching(row: File, tests: set[str], walk: DependentsWalk) -> set[str]:
    """Those of `tests` that reach a file, which may hold some itself."""
    found = tests & {row.path}
    for ring in walk.rings([row.id]):
        # A source file with inline tests is a plain dependent where those reach the file through its other code.
        found |= tests.intersection(walk.nodes[user].path for user in (*ring.tests, *ring.dependents))
        if found == tests:
            break
    return found
