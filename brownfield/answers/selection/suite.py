"""The tests of one map, and what the file graph says of which reach a file."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain, islice

from brownfield.graph.dependents import DependentsWalk
from brownfield.languages.checks.suites import suites_of
from brownfield.languages.file_types import language_of
from brownfield.languages.links import MarkKind
from brownfield.languages.record import compiled
from brownfield.languages.registry import family_of
from brownfield.languages.testing import testing_of
from brownfield.memoising import memoised
from brownfield.repository.paths import basename, parent
from brownfield.roles.test_names import has_test_word, is_runnable_test, is_test_support
from brownfield.store.database import Database
from brownfield.store.files import File, file_at, files_at, files_with_inline_tests, marks_of, paths_by_id
from brownfield.store.users import (
    FileUser,
    loaded_paths,
    modules_using,
    paths_in_role,
    tests_with_users,
    tests_without_source,
    users_of_file,
)

# In a larger suite a test's name is trusted, as reading each to see that it holds tests would take too long.
_MOST_TESTS_READ = 3000


class Suite:
    """Answers questions about one map's tests, and remembers what it has read. `read` gives a file's text."""

    def __init__(self, database: Database, read: Callable[[str], bytes]) -> None:
        self.database, self.read, self.walk = database, read, DependentsWalk(database)

    @memoised
    def file(self, path: str) -> File | None:
        """A file's row in the map."""
        return file_at(self.database, path)

    @memoised
    def users(self, path: str) -> list[FileUser]:
        """The files with an edge to this one."""
        return users_of_file(self.database, path)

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
        if len(self.among_tests) > _MOST_TESTS_READ and is_runnable_test(path):
            return True
        text, opening = self.read(path).decode(errors="replace"), suites_of(language_of(path)).opening
        has_case = is_runnable_test(path) or not opening or compiled(f"(?m){opening}").search(text)
        return bool(has_case) and not testing_of(path).is_helper(path, text)

    def is_runnable(self, path: str) -> bool:
        """Whether a runner can run a file: a file of tests, or a source file with tests in it."""
        return self.is_test_file(path) or path in self._with_inline_tests

    @memoised
    def everything(self) -> list[str]:
        """Every test that can be run, in path order."""
        return sorted(filter(self.is_runnable, self.among_tests | self._with_inline_tests))

    def tests_around(self, path: str) -> list[str]:
        """The tests of a file's language in its build module, and in the modules whose tests use that."""
        file = self.file(path)
        return self._tests_of_module(file.module, family_of(file.language)) if file else []

    def black_box_tests(self, path: str) -> list[str]:
        """The tests that use no source file and so may start a program, if they are in a file's module or in none."""
        file = self.file(path)
        return self._black_box_tests(file.module) if file and not file.is_example else []

    @memoised
    def is_requested(self, path: str) -> bool:
        """Whether some test reaches a file by one of its routes or by naming it in a string."""
        return any(user.kind == "convention" and user.role == "test" and user.how for user in self.users(path))

    def dependents(self, paths: Iterable[str], *, most: int) -> list[str] | None:
        """All that depends on some files at any distance, or None if that is more than `most` files."""
        found: list[str] = []
        for ring in self.walk.rings(self._ids(paths)):
            found += [self.walk.nodes[each].path for each in ring.dependents.keys() | ring.tests.keys()]
            if len(found) > most:
                return None
        return found

    def tests_depending_on(self, paths: Iterable[str], depth: int | None = None) -> dict[str, tuple[int, str]]:
        """The tests among some files or depending on them, each with its distance and the nearer file that it uses."""
        nodes, paths = self.walk.nodes, list(paths)
        found = {path: (0, path) for path in paths if self.is_runnable(path)}
        for distance, ring in enumerate(islice(self.walk.rings(self._ids(paths)), depth), 1):
            for test, nearer in (ring.dependents | ring.tests).items():
                if self.is_runnable(nodes[test].path):
                    found.setdefault(nodes[test].path, (distance, nodes[nearer].path))
        return found

    def is_used_by_a_test(self, paths: list[str]) -> bool:
        """Whether any test is among some files or depends on them. The walk ends at the first."""
        rings = self.walk.rings(self._ids(paths))
        reached = (self.walk.nodes[each].path for ring in rings for each in ring.dependents | ring.tests)
        return any(map(self.is_runnable, chain(paths, reached)))

    def loaded_among(self, paths: list[str]) -> list[str]:
        """Those of some files that a runtime or framework loads by convention."""
        return loaded_paths(self.database, paths)

    @cached_property
    def used_tests(self) -> set[str]:
        """The files among the tests that some other file uses."""
        return set(tests_with_users(self.database))

    def _ids(self, paths: Iterable[str]) -> list[int]:
        return [file.id for file in files_at(self.database, paths)]

    @memoised
    def _tests_of_module(self, module: str, family: str | None) -> list[str]:
        paths = (
            path for each in modules_using(self.database, module) for path in paths_in_role(self.database, "test", each)
        )
        return sorted(path for path in paths if family_of(language_of(path)) == family and self.is_test_file(path))

    @memoised
    def _black_box_tests(self, module: str) -> list[str]:
        return [path for path, own in self._without_source if (own == module or not own) and self.is_test_file(path)]

    @cached_property
    def _without_source(self) -> list[tuple[str, str]]:
        return tests_without_source(self.database)

    @cached_property
    def among_tests(self) -> set[str]:
        """All the code among the tests, their helpers included."""
        return set(paths_in_role(self.database, "test"))

    @cached_property
    def _with_inline_tests(self) -> set[str]:
        return set(paths_by_id(self.database, files_with_inline_tests(self.database)).values())


def may_be_collected(path: str) -> bool:
    """Whether the name and folder of a file among the tests let a runner collect it."""
    suites, rooted = suites_of(language_of(path)), f"/{parent(path).lower()}/{basename(path)}"
    if compiled(suites.ignored).search(rooted) or is_test_support(path):
        return False
    return is_runnable_test(path) or has_test_word(path) or bool(compiled(suites.collected).search(rooted))
