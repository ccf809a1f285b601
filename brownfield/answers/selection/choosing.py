"""Selects the tests for changed files and symbols. Every command that names tests to run asks here."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from brownfield.answers.selection.covering import covering_tests
from brownfield.answers.selection.ranking import IMPORT, REMOTE, Way, ranked
from brownfield.answers.selection.records import SelectedTest, Selection
from brownfield.answers.selection.started import Started
from brownfield.answers.selection.suite import Suite
from brownfield.answers.selection.units import Unit
from brownfield.answers.selection.whole_suite import readers_of_data, reason_for_unknown_use, reason_to_run_all
from brownfield.languages.file_types import language_of, record_of
from brownfield.mapping.session import stored_settings
from brownfield.repository.globs import glob_matcher
from brownfield.repository.snapshot import Snapshot
from brownfield.roles.classifier import Role

if TYPE_CHECKING:
    from brownfield.symbols.index import SymbolIndex

# The names of more changed files than this say nothing of which test comes first.
_MOST_NAMES_WEIGHED = 200


class Touched(msgspec.Struct, frozen=True):
    """A file that changes, and what in it does."""

    path: str
    role: Role
    units: list[Unit] | None = None  # None for the whole file
    lines: list[range] | None = None  # those of the units, on either side of the change
    changes_tests: bool = False  # it is a test, or tests inside it change

    @property
    def is_template(self) -> bool:
        """Whether it is a whole template or page, whose tests are those of the functions that render it."""
        return self.units is None and record_of(language_of(self.path)).form in ("template", "page")


def select_tests(
    suite: Suite, touched: Sequence[Touched], snapshot: Snapshot, index: "SymbolIndex | None" = None
) -> Selection:
    """The tests of one map that may run what is touched, the likeliest first, and any reason to run them all.

    Without the `index` of its snapshot, only whole files can be touched.
    """
    whole = {each.path: [each.path] for each in touched if each.units is None}
    units = [unit for each in touched for unit in each.units or ()]
    for each in touched:
        if each.role == "test" and not suite.is_test(each.path):
            whole[each.path] = [each.path, *readers_of_data(suite, each.path)]
        elif index and each.is_template:
            units.append(Unit(each.path, "template"))
            del whole[each.path]
    started = Started(suite)
    ways, costs = _ways_to_files(suite, started, [path for paths in whole.values() for path in paths])
    if index and units:
        from brownfield.answers.selection.reach import CallGraph

        graph = CallGraph(suite, started, index, units)
        costs = graph.costs | costs
        for test, more in graph.ways().items():
            ways.setdefault(test, []).extend(more)
    changed = {each.path for each in touched if each.changes_tests and suite.is_runnable(each.path)}
    lines = {each.path: each.lines for each in touched if each.role != "test" and language_of(each.path)}
    covering = covering_tests(suite, snapshot, lines)
    named = suite.tests_named_for(each.path for each in touched if each.units != [])
    order = ranked(ways, costs, covering | {path: path for path in changed} | named, suite.read)
    tests = [_as_known(test, changed, covering) for test in order]
    tests.sort(key=lambda test: (test.how != "changed", test.how != "covers"))
    return Selection(tests, _reason_to_run_all(suite, started, touched, whole, named, is_any_reached=bool(tests)))


def _ways_to_files(suite: Suite, started: Started, paths: list[str]) -> tuple[dict[str, list[Way]], dict[Unit, float]]:
    """The ways to files that change as a whole, which the file graph alone gives."""
    ways = {
        test: [Way(IMPORT * distance, 0, distance, Unit(nearer))]
        for test, (distance, nearer) in suite.ways_of_tests(paths).items()
    }
    for path in suite.loaded_among(paths):
        for test in started.tests_of_file(path):
            ways.setdefault(test, [Way(REMOTE, REMOTE, 1, Unit(path))])
    return ways, {Unit(path): 0.0 for path in paths[:_MOST_NAMES_WEIGHED]}


def _as_known(test: SelectedTest, changed: set[str], covering: dict[str, str]) -> SelectedTest:
    if test.path in changed:
        return SelectedTest(test.path, "changed", 0, test.path)
    return SelectedTest(test.path, "covers", test.distance, covering[test.path]) if test.path in covering else test


def _reason_to_run_all(
    suite: Suite,
    started: Started,
    touched: Sequence[Touched],
    whole: dict[str, list[str]],
    named: dict[str, str],
    *,
    is_any_reached: bool,
) -> str | None:
    is_listed = glob_matcher(stored_settings(suite.database).run_all_tests)

    def is_reached(path: str) -> bool:
        if len(touched) == 1 or path in named.values():
            return is_any_reached
        return suite.is_used_by_a_test(whole.get(path, [path])) or bool(started.tests_of_file(path))

    reasons = (reason_to_run_all(suite, each.path, each.role, is_listed) for each in touched)
    doubts = (reason_for_unknown_use(suite, each.path, each.role, is_reached) for each in touched if each.units != [])
    return next(filter(None, reasons), None) or next(filter(None, doubts), None)
