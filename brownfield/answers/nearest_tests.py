"""For a file that no test uses directly, the tests that reach it in the fewest steps."""

from functools import cache

from brownfield.graph.dependents import DependentsWalk
from brownfield.roles.test_names import is_runnable_test, is_test_support

_FURTHEST_USEFUL_TEST = 4


def nearest_tests(walk: DependentsWalk, files: list[int]) -> dict[int, list[str]]:
    """By id, the tests at the least distance at which any reaches each file; none where that is too far to be of use.

    A file's nearest tests are those of its nearest users, so each file is visited once, however many are asked about.
    """
    can_run = cache(lambda test: not is_test_support(walk.nodes[test].path))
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
            tests = {file: set(filter(can_run, walk.tests(file))) for file in wanted}
        found[steps] |= {file: each for file, each in tests.items() if each}

    for steps in range(_FURTHEST_USEFUL_TEST):
        search(set(files), steps)
    nearest = {file: tests for level in found for file, tests in level.items()}
    order = cache(lambda test: _plainest_first(walk.nodes[test].path))
    return {file: [path for *_, path in sorted(map(order, nearest.get(file, set()) - {file}))] for file in files}


def _plainest_first(test: str) -> tuple[bool, int, str]:
    return not is_runnable_test(test), test.count("/"), test
