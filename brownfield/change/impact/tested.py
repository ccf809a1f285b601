"""The changed code that a test reaches which the change adds or alters."""

import re
from collections.abc import Iterator
from itertools import accumulate

from brownfield.answers.named_tests import named_tests
from brownfield.answers.selection.suite import Suite
from brownfield.change.impact.versions import Versions
from brownfield.change.reading.altered_tests import alters_tests
from brownfield.change.reading.files import ChangedFile
from brownfield.graph.dependents import DependentsWalk
from brownfield.repository.paths import ancestors, basename, parent
from brownfield.roles.harmless import is_snapshot
from brownfield.roles.test_names import owner_of_snapshot
from brownfield.store.database import Database
from brownfield.store.edges import neighbours_by_file
from brownfield.store.files import File, files_at
from brownfield.symbols.index import SymbolIndex

# A larger change needs a human for its size alone.
_MOST_FILES_BY_SYMBOL = 10
_MOST_DEPENDENTS_BY_FUNCTION = 20


def tested_paths(files: list[ChangedFile], rows: dict[str, File], database: Database, versions: Versions) -> set[str]:
    """The changed source files that an altered test reaches at the head, whose map has `rows` for them."""
    sources = [rows[file.path] for file in files if file.needs_tests and file.path in rows]
    if not sources or not (altered := [file for file in files if alters_tests(file)]):
        return set()
    from brownfield.change.impact.missed_functions import tests_miss_the_change

    walk = DependentsWalk(database)
    code = {file.path: file for file in altered if file.holds_code}
    data = [file.path for file in altered if not file.holds_code]
    readers = {test for path in data for test in _readers(path, rows.get(path), walk)}
    if data:
        tests = Suite(database, versions.head.index.text).tests_depending_on(row.path for row in sources)
        readers.update(_folder_readers(data, list(tests), versions.head.index))
    revisions = {each.file.path: each for each in versions.files} if len(sources) <= _MOST_FILES_BY_SYMBOL else {}
    # A test that is named for a file may come to it through a registry, unless it uses no code of the project at all.
    named, tested = named_tests(database, sources), set()
    running = {path for path in code if path in rows and rows[path].fan_out}
    # The callers that follow a new name or signature need no tests of their own.
    revised = (each for file in versions.files if file.file.needs_tests for each in file.symbols or ())
    is_refactoring = any(each.change in ("removed", "signature") for each in revised)
    for row in sources if code or readers else ():
        reaching = _reaching(row, readers.union(code), walk) | running.intersection(named.get(row.path, ()))
        if reaching and row.path in revisions and reaching.isdisjoint(readers):
            altered_code = [code[path] for path in sorted(reaching)]
            is_near = _has_few_dependents(row, walk)
            elsewhere = _names_used_by(reaching, row, database, versions.head.index) if is_near else set()
            each_one = is_near and not is_refactoring
            if tests_miss_the_change(
                revisions[row.path], altered_code, versions.head, elsewhere=elsewhere, each_one=each_one
            ):
                continue
        if reaching:
            tested.add(row.path)
    return tested


def _has_few_dependents(row: File, walk: DependentsWalk) -> bool:
    """Whether the ways to a file are so few that following each of its functions is quick."""
    sizes = (len(ring.files - ring.test_files) for ring in walk.rings([row.id]))
    return all(total <= _MOST_DEPENDENTS_BY_FUNCTION for total in accumulate(sizes))


def _names_used_by(tests: set[str], changed: File, database: Database, index: SymbolIndex) -> set[str]:
    """The names that are declared in the other source files which some tests use."""
    neighbours = neighbours_by_file(database, [each.id for each in files_at(database, tests)], "dependencies")
    used = {each.path for found in neighbours.values() for each in found} - {changed.path}
    return {each.name for path in used if not index.project.is_test(path) for each in index.project.declarations(path)}


def _readers(path: str, row: File | None, walk: DependentsWalk) -> list[str]:
    """The tests that a snapshot or a file of test data belongs to. To alter it is to alter them."""
    readers = [walk.nodes[test].path for test in next(walk.rings([row.id])).test_files] if row else []
    if is_snapshot(path):
        readers.append(owner_of_snapshot(path))
    return readers


def _folder_readers(data: list[str], tests: list[str], index: SymbolIndex) -> Iterator[str]:
    """Those of `tests` that may run every case in a folder of data, as they lie above it and name it in a path."""
    for folder in {parent(path) for path in data} - {""}:
        above = set(ancestors(folder))
        naming = re.compile(rb"[\"'/]%b/?[\"'*]" % re.escape(basename(folder).encode(errors="replace")))
        yield from (test for test in tests if parent(test) in above and naming.search(index.text(test)))


def _reaching(row: File, tests: set[str], walk: DependentsWalk) -> set[str]:
    """Those of `tests` that reach a file, which may hold some itself."""
    found = tests & {row.path}
    for ring in walk.rings([row.id]):
        # A source file with inline tests is a plain dependent where those reach the file through its other code.
        found |= tests.intersection(walk.nodes[user].path for user in ring.test_files | ring.files)
        if found == tests:
            break
    return found
