"""The answer to "which tests should I run?"."""

from typing import Literal

import msgspec

# Why a test is selected, from the surest to the least sure.
How = Literal["changed", "covers", "calls", "named", "may_call", "depends", "suite"]


class SelectedTest(msgspec.Struct, frozen=True):
    """A file of tests that may run the changed code."""

    path: str
    how: How
    distance: int  # the calls or imports between it and the change; 0 where there is no such way
    through: str  # the symbol or file that it uses, on the way to the change


class RunnerCommand(msgspec.Struct, frozen=True):
    """One run of one test runner."""

    runner: str
    folder: str  # where to run it, from the repository's root; empty for the root
    arguments: list[str]  # the program first; none is quoted
    shell: str  # the same as one line for a POSIX shell, to be run from the repository's root


class Selection(msgspec.Struct, frozen=True):
    """The tests to run, the likeliest to run the changed code first."""

    tests: list[SelectedTest] = []
    run_all_tests: str | None = (
        None  # why nothing less than the whole suite is safe; `tests` then ends with the rest of it
    )
    commands: list[RunnerCommand] = []  # they run `tests`
    warnings: list[str] = []

    @property
    def paths(self) -> list[str]:
        """The path of each test, in order."""
        return [test.path for test in self.tests]
