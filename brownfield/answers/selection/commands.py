"""The commands that run some tests with the project's own runners. They are only ever printed."""

import posixpath
import shlex
from collections import defaultdict

import msgspec

from brownfield.answers.selection.records import RunnerCommand, SelectedTest, Selection
from brownfield.answers.selection.suite import Suite
from brownfield.languages.file_types import language_of
from brownfield.languages.project import Project, grouped
from brownfield.languages.registry import family_of
from brownfield.languages.testing import Runner, as_argument, family_testing
from brownfield.repository.paths import parent
from brownfield.text import named, printable

# Shells and systems limit a command's length. Past this, the runner is left to run all of its tests.
_MOST_CHARACTERS = 30_000
# Past this many tests, those in one folder are taken to share a runner, so that not each is read.
_MOST_TESTS_ASKED_SINGLY = 1000


def with_commands(selection: Selection, suite: Suite, project: Project) -> Selection:
    """Adds one command for each runner and folder, and warns of the tests for which none is known.

    Where all tests are to be run, the list gets the rest of them too, for a caller who uses only that.
    """
    if selection.run_all_tests:
        rest = sorted(set(suite.everything()).difference(selection.paths))
        selection = msgspec.structs.replace(
            selection, tests=selection.tests + [SelectedTest(path, "suite", 0, "") for path in rest]
        )
    # In the usual order, as a test that passes only after another would fail in that of the ranking.
    tests = sorted(selection.paths)
    commands, left_out = [], list[str]()
    for family, own in grouped(tests, lambda test: family_of(language_of(test))).items():
        testing, by_runner = family_testing(family)(project), defaultdict[Runner, list[str]](list)
        for alike in grouped(own, parent if len(tests) > _MOST_TESTS_ASKED_SINGLY else str).values():
            runner = testing.runner_of(alike[0])
            is_usable = runner and all(printable(word) == word for word in (runner.folder, *runner.command))
            (by_runner[runner] if runner and is_usable else left_out).extend(alike)
        for runner, paths in by_runner.items():
            paths = [path.removeprefix(runner.folder).lstrip("/") for path in paths]
            # A name with a control character cannot be shown as it is.
            is_nameable = sum(map(len, paths)) <= _MOST_CHARACTERS and all(printable(each) == each for each in paths)
            is_narrow = is_nameable and not selection.run_all_tests
            arguments = testing.arguments(runner, paths) if is_narrow else list(runner.command)
            commands.append(RunnerCommand(runner.name, runner.folder, arguments, shell_line(runner.folder, arguments)))
    warnings = [f"No command is known that runs {named(left_out)}."] if left_out else []
    distinct = {command.shell: command for command in commands}
    return msgspec.structs.replace(selection, commands=[*distinct.values()], warnings=selection.warnings + warnings)


def shell_line(folder: str, arguments: list[str], start: str = "") -> str:
    """A command for a POSIX shell that is in the folder `start`, and is left there."""
    way = posixpath.relpath(f"/{folder}", f"/{start}")
    return shlex.join(arguments) if way == "." else f"(cd {shlex.quote(as_argument(way))} && {shlex.join(arguments)})"
