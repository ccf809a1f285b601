"""The tests of a file: those named for it, those that depend on it, and those that reach it from further off."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from brownfield.languages.registry import family_of
from brownfield.repository.paths import basename, shared_depth, words
from brownfield.roles.namesakes import closest_namesakes
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import COUNTS_AS_TEST, File, dependent_tests, select_files

_SUPPORT_WORDS = frozenset(
    {"conftest", "init", "setup", "support", "testdata", "testutil", "testutils"}
    | {word + plural for word in ("fixture", "helper", "mock", "util") for plural in ("", "s")}
)
# The names that runners look for. `test_utils.py` tests `utils.py`, but `test-utils.ts` helps tests.
_RUNNABLE = re.compile(r"test.*\.py|.*[._-](?:tests?|spec)\.\w+|.*\w(?:Tests?|Spec|IT)\.\w+")
_TEST_WORDS = frozenset({"test", "tests", "spec"})
_FURTHEST_USEFUL_TEST = 4
# A far test that passes through a hub says little about the hub.
_MOST_USERS_TO_LOOK_BEHIND = 500


def named_tests(database: Database, files: Iterable[File]) -> dict[str, list[str]]:
    """By path, the tests named for each of `files` that has any."""
    subjects = {file.subject for file in files if file.subject and file.role != "test"}
    tested = f"SELECT subject FROM files WHERE subject IN {LIST} AND +role = 'test'"
    groups: dict[tuple[str | None, str | None], list[File]] = defaultdict(list)
    for file in select_files(database, f"WHERE subject IN ({tested}) ORDER BY path", as_list(subjects)):
        groups[file.subject, family_of(file.language) or file.language].append(file)
    named = defaultdict(list)
    with_source = cache(lambda: set(database.column("SELECT DISTINCT module FROM files WHERE role = 'source'")))
    for group in groups.values():
        for test, path in _pair_up(database, group, with_source):
            named[path].append(test)
    return named


def direct_tests(database: Database, file: File, named: list[str]) -> list[str]:
    """The tests named for the file, then the others that depend on it. Their support files come last."""
    users = sorted(user.path for user in dependent_tests(database, file.id))
    subject = file.subject or "\0"
    users.sort(key=lambda path: (subject not in words(basename(path)), -shared_depth(path, file.path), path.count("/")))
    return sorted(dict.fromkeys(named + users), key=lambda path: (is_test_support(path), not _says_test(path)))


def indirect_test_finder(database: Database) -> Callable[[int], list[str]]:
    """Gives the nearest tests that reach a file. It remembers, so asking about every file reads each edge once."""
    sql = f"""SELECT id, CASE WHEN {COUNTS_AS_TEST} THEN path END, test_dependents
              FROM edges JOIN files AS user ON id = source WHERE target = ?"""
    users = cache(lambda file: database.execute(sql, file).fetchall())

    @cache
    def tests_at(file: int, distance: int) -> frozenset[str]:
        if distance == 1:
            return frozenset(test for _, test, _ in users(file) if test and not is_test_support(test))
        if distance > 2 and len(users(file)) > _MOST_USERS_TO_LOOK_BEHIND:
            return frozenset()
        promising = (user for user, _, is_tested in users(file) if is_tested or distance > 2)
        found = {tests for user in promising if (tests := tests_at(user, distance - 1))}
        return found.pop() if len(found) == 1 else frozenset().union(*found)

    def nearest(file: int) -> list[str]:
        rings = (tests_at(file, distance) for distance in range(1, _FURTHEST_USEFUL_TEST + 1))
        return sorted(next(filter(None, rings), ()), key=_plainest_first)

    return nearest


def is_test_support(path: str) -> bool:
    """A file among the tests that holds none to run, such as `conftest.py`."""
    name = basename(path)
    if name.endswith(".go"):
        return not name.endswith("_test.go")
    if _RUNNABLE.fullmatch(name):
        return name.startswith("setupTests.")
    return not _SUPPORT_WORDS.isdisjoint(words(name if _says_test(path) else path))


def _plainest_first(test: str) -> tuple[bool, int, str]:
    return not _RUNNABLE.fullmatch(basename(test)), test.count("/"), test


def _says_test(path: str) -> bool:
    return not _TEST_WORDS.isdisjoint(words(basename(path)))


def _pair_up(
    database: Database, namesakes: list[File], modules_with_source: Callable[[], set[str]]
) -> Iterable[tuple[str, str]]:
    sources = {file.id: file.path for file in namesakes if file.role != "test"}
    by_module = defaultdict(list)
    for file in namesakes:
        if file.role != "test":
            by_module[file.module].append(file.path)
    for test in (file for file in namesakes if file.role == "test"):
        targets = database.column("SELECT target FROM edges WHERE source = ?", test.id)
        used = [sources[target] for target in targets if target in sources]
        near = used or by_module.get(test.module)
        if not near and test.module and test.module in modules_with_source():
            continue  # it tests its own package, whatever another one calls its files
        for path in closest_namesakes(test.path, near or sources.values()):
            yield test.path, path
