"""The tests of a file: those named for it, those that depend on it, and those that reach it from further off."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from brownfield.graph.dependents import DependentsWalk, Ring
from brownfield.languages.registry import family_of
from brownfield.repository.paths import basename, shared_depth, words
from brownfield.roles.test_names import closest_namesakes, has_test_word, is_test_support
from brownfield.store.database import Database
from brownfield.store.edges import steps_from
from brownfield.store.files import File, files_with_tested_subjects, modules_with_source


def named_tests(database: Database, files: Iterable[File]) -> dict[str, list[str]]:
    """By path, the tests named for each of `files` that has any.

    Where several files share the name, a test goes to those that it uses, else to those in its module, else to any.
    """
    subjects = {file.subject for file in files if file.subject and file.role != "test"}
    groups: dict[tuple[str | None, str | None], list[File]] = defaultdict(list)
    for file in files_with_tested_subjects(database, subjects):
        groups[file.subject, family_of(file.language) or file.language].append(file)
    named = defaultdict(list)
    with_source = cache(lambda: modules_with_source(database))
    for group in groups.values():
        sources = {file.id: file for file in group if file.role != "test"}
        by_module = defaultdict(list)
        for file in sources.values():
            by_module[file.module].append(file)
        for test in (file for file in group if file.role == "test"):
            used = [sources[each] for _, each, _ in steps_from(database, [test.id], "dependencies") if each in sources]
            near = used or by_module.get(test.module)
            if not near and test.module and test.module in with_source():
                continue  # it tests its own package, whatever another one calls its files
            for path in closest_namesakes(test.path, [file.path for file in near or sources.values()]):
                named[path].append(test.path)
    return named


def direct_tests(walk: DependentsWalk, file: File, named: list[str]) -> list[str]:
    """The tests named for the file, then the others that depend on it. Their support files come last."""
    ring = next(walk.rings([file.id]))
    users = sorted(walk.nodes[test].path for test in ring.tests if test not in ring.dispatched)
    subject = file.subject or "\0"
    users.sort(key=lambda path: (subject not in words(basename(path)), -shared_depth(path, file.path), path.count("/")))
    return sorted(dict.fromkeys(named + users), key=lambda path: (is_test_support(path), not has_test_word(path)))


def tests_reaching(database: Database, files: list[File]) -> list[str]:
    """Every test that can be run and that depends on one of `files` at any distance, the nearest first."""
    walk = DependentsWalk(database)
    return [test for ring in walk.rings(file.id for file in files) for test in sorted(_runnable(walk, ring))]


def _runnable(walk: DependentsWalk, ring: Ring) -> list[str]:
    return [path for test in ring.tests if not is_test_support(path := walk.nodes[test].path)]
