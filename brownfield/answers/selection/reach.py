"""Walks from changed units to their callers and on to the tests, and works out which tests can run the change."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import astuple

from brownfield.answers.selection.callers import Callers
from brownfield.answers.selection.member_callers import MemberCallers
from brownfield.answers.selection.named_callers import NamedCallers
from brownfield.answers.selection.ranking import IMPORT, LOOSE, REMOTE, STEP, Way
from brownfield.answers.selection.sources import Sources, TooCostly
from brownfield.answers.selection.started import Started
from brownfield.answers.selection.suite import Suite
from brownfield.answers.selection.units import Unit
from brownfield.answers.selection.wired_callers import WiredCallers
from brownfield.memoising import memoised
from brownfield.symbols.index import SymbolIndex

# The bounds count work and not time, so that every run gives the same answer.
_MOST_UNITS = 600
_MOST_SOURCE_BYTES = 1_200_000
_MOST_DEPENDENTS = 30_000
# After this many units, and at each doubling, the walk looks whether going on could still leave many tests out.
_FIRST_LOOK, _NEARLY_ALL = 2, 0.85
# Stands for all the whole files whose dependents are too many to find apart.
_OTHER_FILES = Unit("")


class CallGraph:
    """The callers of some changed units, as far as the bounds allow. Beyond them a unit counts as its whole file."""

    def __init__(self, suite: Suite, started: Started, index: SymbolIndex, changed: Iterable[Unit]) -> None:
        self._suite, self._changed = suite, sorted(set(changed))
        self._sources, self._started = Sources(index, _MOST_SOURCE_BYTES), started
        self._wired = WiredCallers(suite, self._sources, self._started)
        self._named, self._members = (
            NamedCallers(suite, self._sources, self._wired),
            MemberCallers(suite, self._sources),
        )
        self._callers: dict[Unit, Callers] = {}
        self._dependents_left, self._other_files = _MOST_DEPENDENTS, list[str]()
        self._explore()

    @property
    def costs(self) -> dict[Unit, float]:
        """How far each caller is from the change, the nearest first."""
        return {way.through: way.cost for way in self._cheapest_ways}

    def ways(self) -> dict[str, list[Way]]:
        """Each test that may run a changed unit, with the ways by which it does."""
        reaching = self._solve()
        selected = set[str]().union(*(reaching[unit] for unit in self._changed))
        found = defaultdict(list)
        for cost, doubt, distance, unit in map(astuple, self._cheapest_ways):
            tests = self._callers[unit].tests
            for test in tests.keys() & selected & reaching[unit]:
                found[test].append(Way(cost + tests[test], doubt + tests[test], distance + 1, unit))
        return found

    def _explore(self) -> None:
        """Finds the callers of the nearest units first, so that the bounds cut off only the furthest."""
        queue, changed = [(0.0, unit) for unit in self._changed], set(self._changed)
        is_worthwhile, next_look = True, _FIRST_LOOK
        while queue:
            cost, unit = heapq.heappop(queue)
            if unit in self._callers or unit == _OTHER_FILES:
                continue
            if is_worthwhile and len(self._callers) >= min(next_look, _MOST_UNITS):
                is_worthwhile = next_look < _MOST_UNITS and not self._reaches_nearly_all()
                next_look = next_look * 2
            try:
                if unit.kind == "file":
                    found = self._of_file(unit.path)
                elif is_worthwhile:
                    found = self._of_symbol(unit, unit in changed)
                else:
                    raise TooCostly
            except TooCostly:
                found = Callers({Unit(unit.path): LOOSE})
            self._callers[unit] = found
            for caller, doubt in found.units.items():
                # A whole file is quick to answer, and may show early that the walk can stop.
                heapq.heappush(queue, (0.0 if caller.kind == "file" else cost + STEP + doubt, caller))
            if found.only_with:
                heapq.heappush(queue, (cost + STEP, found.only_with))
        self._callers[_OTHER_FILES] = self._depending_on(self._other_files)

    def _reaches_nearly_all(self) -> bool:
        """Whether the callers so far lead to nearly all the tests that the file graph would give in their place."""
        if not self._possible:
            return False
        reaching = self._solve()
        reached = set[str]().union(*(reaching[unit] for unit in self._changed))
        return len(self._possible & reached) >= _NEARLY_ALL * len(self._possible)

    @cached_property
    def _possible(self) -> set[str]:
        """The tests that depend on the changed files. Empty where finding them would take long."""
        paths = [unit.path for unit in self._changed]
        is_quick = self._suite.dependents(paths, most=_MOST_DEPENDENTS // 10) is not None
        return set(self._suite.tests_depending_on(paths) if is_quick else ())

    def _of_file(self, path: str) -> Callers:
        dependents = self._suite.dependents([path], most=min(self._dependents_left, _MOST_DEPENDENTS // 10))
        self._dependents_left -= _MOST_DEPENDENTS // 10 if dependents is None else len(dependents)
        if dependents is None:
            self._other_files.append(path)
        found = Callers({_OTHER_FILES: 0}) if dependents is None else self._depending_on([path])
        found.add_tests(self._started.tests_of_file(path), REMOTE)
        return found

    def _depending_on(self, paths: list[str]) -> Callers:
        tests = self._suite.tests_depending_on(paths)
        return Callers(tests={test: IMPORT * distance for test, distance in tests.items()})

    def _of_symbol(self, unit: Unit, is_changed: bool) -> Callers:
        if unit.kind == "template":
            found = self._wired.of_template(unit)
        elif unit.kind == "program":
            found = self._wired.of_program(unit)
        elif code := self._sources.outlined([unit.path]).get(unit.path):
            found = (self._members if unit.kind == "member" else self._named).of(unit, code, is_changed=is_changed)
        else:
            raise TooCostly
        for test, doubt in list(found.tests.items()):
            found.add_tests(self._built_on(test), doubt + LOOSE)
        return found

    @memoised
    def _built_on(self, test: str) -> list[str]:
        """The tests that use another, as a base class or for a helper in it."""
        suite = self._suite
        return list(suite.tests_depending_on([test])) if test in suite.used_tests else []

    def _solve(self) -> dict[Unit, set[str]]:
        """The tests of each unit: its own and its callers', and for a method only those that reach its type too."""
        reaching: dict[Unit, set[str]] = defaultdict(set)
        waiting = defaultdict(list)
        for unit, found in self._callers.items():
            for other in [*found.units, *filter(None, [found.only_with])]:
                waiting[other].append(unit)
        pending = dict.fromkeys(self._callers)
        while pending:
            unit, _ = pending.popitem()
            found = self._callers[unit]
            tests = set(found.tests).union(*(reaching[each] for each in found.units))
            if found.only_with:
                tests &= reaching[found.only_with]
            if len(tests) > len(reaching[unit]):
                reaching[unit] = tests
                pending.update(dict.fromkeys(waiting[unit]))
        return reaching

    @cached_property
    def _cheapest_ways(self) -> list[Way]:
        """The cheapest way from each caller to the change. The nearest come first."""
        queue, found = [Way(0.0, 0.0, 0, unit) for unit in self._changed], dict[Unit, Way]()
        while queue:
            way = heapq.heappop(queue)
            if found.setdefault(way.through, way) is way:
                for caller, doubt in self._callers[way.through].units.items():
                    heapq.heappush(queue, Way(way.cost + STEP + doubt, way.doubt + doubt, way.distance + 1, caller))
        return list(found.values())
