"""The start of each file's selection, for many files at once: the tests that a scorecard names."""

from typing import NamedTuple

from brownfield.answers.named_tests import named_tests
from brownfield.answers.selection.ranking import IMPORT, Way, ranked
from brownfield.answers.selection.suite import Suite
from brownfield.answers.selection.units import Unit
from brownfield.store.files import File

_FURTHEST_USEFUL_TEST = 4
# A card names three. The ranking of more, for every file of a page, would take longer than the rest of it.
_MOST_TESTS_RANKED = 50


class NearestTests(NamedTuple):
    """The tests that a runner can run and that are closest to one file, the likeliest first."""

    direct: list[str]  # they use it, or are named for it
    indirect: list[str]  # only where none is direct: those at the least distance, unless that is too far to be of use


def nearest_tests(suite: Suite, files: list[File]) -> dict[int, NearestTests]:
    """By id, the nearest tests of each of `files`."""
    walk, named, direct = suite.walk, named_tests(suite.database, files), dict[int, list[str]]()
    walk.read_users([file.id for file in files])
    for file in files:
        own = dict.fromkeys(filter(suite.is_test_file, named.get(file.path, ())), file.path)
        users = [walk.nodes[test].path for test in walk.tests(file.id, dispatched=False) if suite.can_run(test)]
        direct[file.id] = _in_order(suite, file, users, own)
    untested = [file.id for file in files if file.role != "test" and not direct[file.id]]
    further = _at_least_distance(suite, untested) if suite.has_any else {}
    return {
        file.id: NearestTests(direct[file.id], _in_order(suite, file, further.get(file.id, []), {})) for file in files
    }


def _in_order(suite: Suite, file: File, users: list[str], named: dict[str, str]) -> list[str]:
    tests, unit = sorted({*users, *named}), Unit(file.path)
    if len(tests) < 2:
        return tests
    tests.sort(key=lambda test: test not in named)
    ways = {test: [Way(IMPORT, 0, 1, unit)] for test in set(tests[:_MOST_TESTS_RANKED]).intersection(users)}
    first = [test.path for test in ranked(ways, {unit: 0.0}, named, suite.read)]
    return first + tests[len(first) :]


def _at_least_distance(suite: Suite, files: list[int]) -> dict[int, list[str]]:
    """A file's nearest tests are those of its nearest users, so each file is visited once, however many are asked."""
    walk = suite.walk
    found: list[dict[int, set[int]]] = [{} for _ in range(_FURTHEST_USEFUL_TEST)]  # by steps between file and test
    searched: list[set[int]] = [set() for _ in found]

    def search(wanted: set[int], steps: int) -> None:
        """Finds the tests that lie this many steps from those of the `wanted` files that have none nearer."""
        wanted = wanted - searched[steps]
        searched[steps] |= wanted
        wanted = {file for file in wanted if not any(file in nearer for nearer in found[:steps])}
        walk.read_users(list(wanted))
        if steps:
            users = {file: walk.users(file) for file in wanted}
            everyone, nearer = set[int]().union(*users.values()), found[steps - 1]
            for fewer in range(steps):
                search(everyone, fewer)
            reached = {file: [nearer[user] for user in each if user in nearer] for file, each in users.items()}
            tests = {file: set[int]().union(*sets) for file, sets in reached.items()}
        else:
            tests = {file: set(filter(suite.can_run, walk.tests(file))) for file in wanted}
        found[steps] |= {file: each for file, each in tests.items() if each}

    for steps in range(_FURTHEST_USEFUL_TEST):
        search(set(files), steps)
    nearest = {file: tests for level in found for file, tests in level.items()}
    return {file: [walk.nodes[test].path for test in nearest[file] - {file}] for file in files if file in nearest}
