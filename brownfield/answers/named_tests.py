"""Pairs source files with the tests that are named for them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from brownfield.languages.registry import family_of
from brownfield.roles.test_names import closest_namesakes
from brownfield.store.database import Database
from brownfield.store.edges import steps_from
from brownfield.store.files import File, files_with_tested_subjects, modules_with_source


def named_tests(database: Database, files: Iterable[File]) -> dict[str, list[str]]:
    """By path, the tests named for each of `files` that has any.

    Where several files share the name, a test goes to those that it uses, else to those in its module, else to any.
    """
    subjects = {file.path: file.subject for file in files if file.subject and file.role != "test"}
    groups: dict[tuple[str | None, str | None], list[File]] = defaultdict(list)
    for file in files_with_tested_subjects(database, set(subjects.values())):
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
    return {path: tests for path, tests in named.items() if path in subjects}
