"""The tests of one map, and what the file graph says of which reach a file."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain

from brownfield.answers.named_tests import named_tests
from brownfield.graph.dependents import DependentsWalk, Ring
from brownfield.languages.checks.suites import suites_of
from brownfield.languages.file_types import language_of
from brownfield.languages.links import MarkKind
from brownfield.languages.registry import family_of
from brownfield.languages.testing import testing_of
from brownfield.mapping.session import Map
from brownfield.memoising import memoised
from brownfield.patterns import compiled
from brownfield.repository.paths import basename, words
from brownfield.repository.snapshot import BlobReader
from brownfield.roles.collected import may_be_collected
from brownfield.roles.test_names import is_runnable_test
from brownfield.store.database import Database
from brownfield.store.edges import neighbours
from brownfield.store.files import File, file_at, files_at, files_with_inline_tests, marks_of, paths_by_id
from brownfield.store.users import (
    FileUser,
    loaded_paths,
    modules_serving_requests,
    modules_using,
    paths_in_role,
    tests_with_requests,
    tests_with_users,
    users_of_file,
)

# The most files whose text is searched to answer one question.
MOST_FILES_SEARCHED = 1500
# In a larger suite a test's name is trusted, as reading each to see that it holds tests would take too long.
_MOST_TESTS_READ = 3000
_MOST_NAMES_COMPARED = 500_000


class Suite:
    """Answers questions about one map's tests, and remembers what it has read. `read` gives a file's text."""

    def __init__(self, database: Database, read: Callable[[str], bytes]) -> None:
        self.database, self.read, self.walk = database, read, DependentsWalk(database)

    @classmethod
    def of_map(cls, project: Map) -> "Suite":
        """The suite of the stored map, for a question that needs no symbols."""
        reader, database = BlobReader(project.repository), project.database
        return cls(database, lambda path: ((file := file_at(database, path)) and reader.read(path, file.blob)) or b"")

    @memoised
    def file(self, path: str) -> File | None:
        """A file's row in the map."""
        return file_at(self.database, path)

    @memoised
    def users(self, path: str) -> list[FileUser]:
        """The files with an edge to this one."""
        return users_of_file(self.database, path)

    @memoised
    def dependencies(self, path: str) -> list[str]:
        """The files that this one has an edge to."""
        file = self.file(path)
        return [each.path for each in neighbours(self.database, file.id, "dependencies")] if file else []

    @memoised
    def marks(self, path: str) -> dict[MarkKind, str]:
        """What resolving showed of a file."""
        return marks_of(self.database, file.id) if (file := self.file(path)) else {}

    def is_test(self, path: str) -> bool:
        """Whether a file is code among the tests, be it only as a helper."""
        return path in self.among_tests

    @memoised
    def is_test_file(self, path: str) -> bool:
        """Whether a file is among the tests and a runner finds tests in it, unlike a helper, a fixture or data."""
        if not self.is_test(path) or not may_be_collected(path):
            return False
        is_named = is_runnable_test(path) and not self._may_be_named_for_what_it_helps(path)
        if is_named and (len(self.among_tests) > _MOST_TESTS_READ or not testing_of(path).HAS_TESTS):
            return True
        text, opening = self.read(path).decode(errors="replace"), suites_of(language_of(path)).opening
        has_case = is_named or not opening or compiled(f"(?m){opening}").search(text)
        rules = testing_of(path)
        return bool(has_case or compiled(rules.TEST_MACRO).search(text)) and not rules.is_helper(text)

    def is_runnable(self, path: str) -> bool:
        """Whether a runner can run a file: a file of tests, or a source file with tests in it."""
        return self.is_test_file(path) or path in self._with_inline_tests

    @memoised
    def can_run(self, test: int) -> bool:
        """Whether a runner can run a file that the walk has met as a test. A source file is met for its inline ones."""
        node = self.walk.nodes[test]
        return node.role != "test" or self.is_runnable(node.path)

    @memoised
    def everything(self) -> list[str]:
        """Every test that can be run, in path order."""
        return sorted(filter(self.is_runnable, self.among_tests | self._with_inline_tests))

    def tests_around(self, path: str) -> list[str]:
        """The tests of a file's language in its build module, and in the modules whose tests use that."""
        file = self.file(path)
        return self._tests_of_module(file.module, family_of(file.language)) if file else []

    def is_in_application(self, path: str) -> bool:
        """Whether a file's build module serves requests, unlike a library."""
        return (file := self.file(path)) is not None and file.module in self._serving_modules

    @memoised
    def is_requested(self, path: str) -> bool:
        """Whether some test reaches a file by one of its routes or by naming it in a string."""
        return any(user.kind == "convention" and user.role == "test" and user.how for user in self.users(path))

    @memoised
    def has_only_untested_routes(self, path: str) -> bool:
        """Whether a table of routes lists a file that no test requests, although the tests' requests can be read."""
        if "handler" not in self.marks(path) or self.is_requested(path) or len(self.among_tests) > MOST_FILES_SEARCHED:
            return False
        return bool(self.making_requests) and any("request" in self.marks(user.path) for user in self.users(path))

    @cached_property
    def making_requests(self) -> set[str]:
        """The files among the tests that have an edge to a handler of routes."""
        return tests_with_requests(self.database)

    def dependents(self, paths: Iterable[str], *, most: int) -> list[str] | None:
        """All that depends on some files at any distance, or None if that is more than `most` files."""
        found: list[str] = []
        for ring in self.walk.rings(self._ids(paths)):
            found += [self.walk.nodes[each].path for each in ring.files | ring.test_files]
            if len(found) > most:
                return None
        return found

    def tests_depending_on(self, paths: Iterable[str]) -> dict[str, int]:
        """The tests among some files or depending on them, each with its distance."""
        return {path: distance for path, distance, _, _ in self._tests_reaching(paths)}

    def ways_of_tests(self, paths: Iterable[str]) -> dict[str, tuple[int, str]]:
        """Like `tests_depending_on`, with the nearer file that each uses too."""
        return {
            path: (distance, self.walk.nodes[ring.nearer_to(test)].path if ring else path)
            for path, distance, test, ring in self._tests_reaching(paths)
        }

    def rings_with_tests(self, start: list[int]) -> Iterator[tuple[Ring, set[int]]]:
        """Each ring of the walk from some files, with the runnable tests that are first met in it."""
        listed = set(start)
        for ring in self.walk.rings(start):
            tests = ((ring.files & self._ids_with_inline_tests) | set(filter(self.can_run, ring.test_files))) - listed
            listed |= tests
            yield ring, tests

    def is_used_by_a_test(self, paths: list[str]) -> bool:
        """Whether any test is among some files or depends on them. The walk ends at the first."""
        rings = self.walk.rings(self._ids(paths))
        reached = (self.walk.nodes[each].path for ring in rings for each in ring.files | ring.test_files)
        return any(map(self.is_runnable, chain(paths, reached)))

    def tests_named_for(self, paths: Iterable[str]) -> dict[str, str]:
        """The tests that are named for some files, each with its file.

        A test of what a framework loads need not import it, so for such a file part of the test's name is enough.
        """
        files = files_at(self.database, paths)
        found = {test: path for path, tests in named_tests(self.database, files).items() for test in tests}
        for file in files if len(files) * len(self.among_tests) <= _MOST_NAMES_COMPARED else ():
            if file.subject and "loaded" in self.marks(file.path) and not self.is_requested(file.path):
                alike = (test for test in self.among_tests if file.subject in test.lower())
                found |= {
                    test: file.path for test in alike if file.subject in words(basename(test)) and test not in found
                }
        return {test: path for test, path in sorted(found.items()) if self.is_test_file(test)}

    def loaded_among(self, paths: list[str]) -> list[str]:
        """Those of some files that a runtime or framework loads by convention."""
        return loaded_paths(self.database, paths)

    @cached_property
    def used_tests(self) -> set[str]:
        """The files among the tests that some other file uses."""
        return set(tests_with_users(self.database))

    def _tests_reaching(self, paths: Iterable[str]) -> Iterator[tuple[str, int, int, Ring | None]]:
        """Each test's path, distance, id and ring. One that is among the files themselves is in no ring."""
        files = files_at(self.database, paths)
        yield from ((file.path, 0, file.id, None) for file in files if self.is_runnable(file.path))
        rings = self.rings_with_tests([file.id for file in files]) if self.has_any else ()
        for distance, (ring, tests) in enumerate(rings, 1):
            yield from ((self.walk.nodes[test].path, distance, test, ring) for test in tests)

    def _may_be_named_for_what_it_helps(self, path: str) -> bool:
        """Whether other tests import a file such as `util-test.js`, which most runners would not collect."""
        is_loosely_named = basename(path).rpartition(".")[0].endswith("-test")
        return is_loosely_named and any(user.role == "test" and user.kind == "import" for user in self.users(path))

    def _ids(self, paths: Iterable[str]) -> list[int]:
        return [file.id for file in files_at(self.database, paths)]

    @memoised
    def _tests_of_module(self, module: str, family: str | None) -> list[str]:
        paths = (
            path for each in modules_using(self.database, module) for path in paths_in_role(self.database, "test", each)
        )
        return sorted(path for path in paths if family_of(language_of(path)) == family and self.is_test_file(path))

    @cached_property
    def has_any(self) -> bool:
        """Whether the repository has any test code. If not, no walk need look for it."""
        return bool(self.among_tests or self._with_inline_tests)

    @cached_property
    def _serving_modules(self) -> set[str]:
        return modules_serving_requests(self.database)

    @cached_property
    def among_tests(self) -> set[str]:
        """All the code among the tests, their helpers included."""
        return set(paths_in_role(self.database, "test"))

    @cached_property
    def _with_inline_tests(self) -> set[str]:
        return set(paths_by_id(self.database, self._ids_with_inline_tests).values())

    @cached_property
    def _ids_with_inline_tests(self) -> set[int]:
        return files_with_inline_tests(self.database)
