"""Walks from symbols to all that uses them, through certain uses and dispatch.

Possible uses are reported and never followed: within a few steps they would reach nearly everything.
"""

from collections.abc import Iterable, Iterator

import msgspec

from brownfield.languages.binding.definitions import Definition
from brownfield.roles.test_names import is_runnable_test
from brownfield.symbols.search import SymbolSearch
from brownfield.symbols.uses import FoundUse


class Step(msgspec.Struct, frozen=True, gc=False):
    """A use that reaches a symbol, by naming it or a member that it overrides."""

    found: FoundUse
    reaches: Definition
    in_tests: bool

    @property
    def by_dispatch(self) -> bool:
        """Whether it names an overridden member, and reaches the symbol only at run time."""
        return self.found.symbol is not self.reaches

    @property
    def is_import(self) -> bool:
        """Whether it only imports or re-exports the name."""
        return self.found.use.role == "import"

    @property
    def around(self) -> list[Definition]:
        """The symbols around the use, from the inside out. There are none at the top level of a file."""
        return [each.first_overload for each in self.found.file.enclosing(self.found.use.inside) if each.is_listed]

    @property
    def user(self) -> Definition | None:
        """The symbol whose own users are affected next. A local function counts as part of the one around it."""
        around = self.around
        return next((each for each in reversed(around) if each.symbol.kind != "type"), around[0] if around else None)


class Effort(msgspec.Struct, frozen=True):
    """How far a walk goes beyond the direct users. It counts work and not time, so every run gives the same answer."""

    symbols_in_a_ring: int
    source_bytes: int  # of the files that are outlined, those of the direct users included
    files_read: int  # where only each symbol's dependents are searched


class UsersWalk:
    """A breadth-first walk against the uses. With no `effort` it goes on until no user is left."""

    def __init__(self, search: SymbolSearch, effort: Effort | None = None, *, into_tests: str = "") -> None:
        """A walk ends at a test, except in the file `into_tests`."""
        self.not_followed: list[Definition] = []  # users that were too costly to follow
        self.dead_ends: list[Definition] = []  # users outside the tests that have no certain use there themselves
        self._search, self._effort, self._into_tests = search, effort, into_tests
        self._paid_for: set[str] = set()
        self._spent = 0

    def rings(self, start: Iterable[Definition]) -> Iterator[list[Step]]:
        """The uses at distance 1, 2 and so on. Each symbol is followed once."""
        ring = list(start)
        seen, in_tests, is_first = set(ring), set[Definition](), True
        while ring:
            steps = self.steps_to(ring)
            yield steps
            leading = [step for step in steps if step.found.certain and not step.is_import]
            if is_first:
                self._pay(self._search.files_naming(ring))
            else:
                used = {step.reaches for step in leading if not step.in_tests and step.user is not step.reaches}
                self.dead_ends += [each for each in ring if each not in used and each not in in_tests]
            users = {step.user: step for step in leading if step.user and self._leads_on(step)}
            in_tests.update(user for user, step in users.items() if step.in_tests)
            ring, is_first = self._affordable([user for user in users if user not in seen]), False
            seen.update(users)

    def steps_to(self, symbols: list[Definition]) -> list[Step]:
        """The uses of some symbols, and those that reach them by dispatch, by path and line."""
        search = self._search
        overriding: dict[Definition, list[Definition]] = {}
        for symbol in symbols:
            for inherited in search.overridden(symbol):
                if not inherited.file.is_standard:
                    overriding.setdefault(inherited.first_overload, []).append(symbol)
        named, steps = set(symbols), []
        for found in search.uses(dict.fromkeys([*symbols, *overriding])):
            reached = [found.symbol] if found.symbol in named else []
            if found.certain:
                reached += [each for each in overriding.get(found.symbol, ()) if search.dispatches_to(found, each)]
            steps += [Step(found, symbol, self._is_in_tests(found)) for symbol in reached]
        return steps

    def _leads_on(self, step: Step) -> bool:
        """A test is where a walk ends, but a helper in a file of its own leads to more tests."""
        path = step.found.file.path
        if not step.in_tests or path == self._into_tests:
            return True
        return not is_runnable_test(path) and all("test" not in each.symbol.traits for each in step.around)

    def _is_in_tests(self, found: FoundUse) -> bool:
        around = found.file.enclosing(found.use.inside)
        return self._search.index.project.is_test(found.file.path) or any(
            "test" in each.symbol.traits for each in around
        )

    def _affordable(self, users: list[Definition]) -> list[Definition]:
        """The users that can be followed with the effort that is left, the cheapest first."""
        effort = self._effort
        if effort is None:
            return users
        chosen = set()
        if len(users) <= effort.symbols_in_a_ring and self._spent <= effort.source_bytes:
            search = self._search
            paths = {user: search.files_naming([user]) for user in users if search.files_read <= effort.files_read}
            for user in sorted(paths, key=lambda user: self._cost(paths[user])):
                if self._spent + self._cost(paths[user]) <= effort.source_bytes:
                    self._pay(paths[user])
                    chosen.add(user)
        self.not_followed += [user for user in users if user not in chosen]
        return [user for user in users if user in chosen]

    def _cost(self, paths: list[str]) -> int:
        return sum(len(self._search.index.text(path)) for path in paths if path not in self._paid_for)

    def _pay(self, paths: list[str]) -> None:
        self._spent += self._cost(paths)
        self._paid_for.update(paths)
