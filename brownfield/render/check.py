"""The answer of `check` as a linter's lines, which are never wrapped, so that editors and `grep` can read them."""

import posixpath
from collections.abc import Callable
from itertools import groupby

from brownfield.change.problems import Check, Problem, broken_lines
from brownfield.text import count, printable

_MOST_BREAKS = 30
_MOST_LINES_OF_A_RULE = 3
_MOST_TESTS = 5
_LONGEST_COMMANDS = 400
_UNREAD_RULES = ("not_parsed", "not_analysed", "not_mapped", "missing_files")
_COLOURS = {"error": "bold red", "high": "bold red", "medium": "bold yellow", "low": "bold green"}


def check_text(check: Check, *, folder: str, options: str, everything: bool, coloured: bool) -> str:
    """The problems, the tests and the verdict. Paths start at `folder`, and `options` are those that name the work."""
    if check.verdict is None:
        return "".join(f"{printable(warning)}\n" for warning in check.warnings)
    paint = _painted if coloured else str
    problems = problem_lines(check.problems, folder=folder, everything=everything, paint=paint)
    verdict = f"Verdict on {count(len(check.files), 'changed file')}: {paint(check.verdict)}. {_conclusion(check)}"
    lines = [*problems, *([""] if problems else []), *_test_lines(check, folder, options, everything), verdict]
    return "".join(f"{line}\n" for line in lines)


def problem_lines(
    problems: list[Problem], *, folder: str = "", everything: bool = False, paint: Callable[[str], str] = str
) -> list[str]:
    """A line for each problem. Unless `everything` is asked for, a long run of one kind ends in a count."""
    lines = []
    for rule, run in groupby(problems, key=lambda each: None if each.broken else each.rule):
        alike = list(run)
        limit = _MOST_LINES_OF_A_RULE if rule else _MOST_BREAKS
        shown = alike if everything or len(alike) <= limit + 1 else alike[:limit]
        for each in shown:
            place, severity = f"{_relative(each.path, folder)}:{each.line}", "error" if each.broken else each.level
            lines.append(f"{place}: {paint(severity)}: {printable(each.message)} [{each.rule}]")
        if len(shown) < len(alike):
            lines.append(f"  and {len(alike) - len(shown):,} more {f'of {rule}' if rule else 'errors'}")
    return lines


def _conclusion(check: Check) -> str:
    if breaks := broken_lines(check.problems):
        return f"{count(breaks, 'line is', 'lines are')} broken."
    if check.broken_imports or check.broken_uses:
        return "It breaks lines that the team's settings let pass."
    if check.possibly_broken_uses:
        return "Some lines may be broken."
    if any(problem.rule in _UNREAD_RULES for problem in check.problems):
        return "Not all of it could be checked for breaks."
    return "No break was found."


def _test_lines(check: Check, folder: str, options: str, everything: bool) -> list[str]:
    commands = [printable(command.shell) for command in check.test_commands]
    fit = bool(commands) and (everything or sum(map(len, commands)) <= _LONGEST_COMMANDS)
    where = ", from the repository's root" if folder and fit else ""
    if check.run_all_tests:
        heading = f"Run all tests{where}: {printable(check.run_all_tests)}"
        return [heading, *(f"  {command}" for command in commands if fit)]
    if not check.tests_to_run:
        changes_code = bool(check.changed_symbols) or check.verdict != "low"
        return ["No test is known to reach the change."] if changes_code and not check.docs_only else []
    heading = f"Run {count(len(check.tests_to_run), 'test file')}{where}:"
    if fit:
        return [heading, *(f"  {command}" for command in commands)]
    shown = check.tests_to_run if everything else check.tests_to_run[:_MOST_TESTS]
    lines = [heading, *(f"  {_relative(path, folder)}" for path in shown)]
    more = len(check.tests_to_run) - len(shown)
    if more or commands:
        rest = f"and {more:,} more" if more else "to run them"
        lines.append(f"  {rest}: see `brownfield tests{printable(options)} --format command`")
    return lines


def _relative(path: str, folder: str) -> str:
    return printable(posixpath.relpath(f"/{path}", f"/{folder}") if folder else path)


def _painted(word: str) -> str:
    from rich.style import Style

    return Style.parse(_COLOURS[word]).render(word)
