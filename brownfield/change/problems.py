"""What to fix before committing: the analysis of uncommitted work, as a linter would report it."""

from typing import Any

import msgspec

from brownfield.answers.selection.records import RunnerCommand
from brownfield.change.analysis import Analysis, FileSummary, Raters, analyse_change
from brownfield.change.impact.breakage import BrokenImport, BrokenUse
from brownfield.change.impact.changed_symbols import ChangedSymbol
from brownfield.change.impact.comparison import Companion
from brownfield.change.impact.new_cycles import NewCycle
from brownfield.change.rating.findings import Finding
from brownfield.change.rating.places import ranked_places
from brownfield.change.rating.points import Points
from brownfield.change.reading.selection import Change
from brownfield.change.request import Level, Request
from brownfield.mapping.progress import Progress
from brownfield.repository.paths import decode_path
from brownfield.repository.snapshot import MAX_FILE_BYTES
from brownfield.text import named

# At `high`, each of these rules says that code cannot work. The others say that it is risky.
_BREAKING_RULES = frozenset({"broken_import", "broken_use", "broken_in_merge", "invented_import", "conflict_markers"})


class Problem(msgspec.Struct, frozen=True):
    """One thing that is wrong or risky at one line."""

    path: str
    line: int
    broken: bool  # for certain
    level: Level
    rule: str
    message: str


class Check(msgspec.Struct, frozen=True, kw_only=True):
    """All that `check --format json` says. The fields after `warnings` are those of `pr`."""

    verdict: Level | None  # None where nothing has changed, which is no approval of anything
    broken: bool
    problems: list[Problem]  # the certain breaks by path and line, then the rest, the gravest first
    warnings: list[str]
    merge_base_sha: str | None
    raters: Raters
    points: Points
    points_count_as: Level
    broken_imports: list[BrokenImport]
    broken_uses: list[BrokenUse]
    possibly_broken_uses: list[BrokenUse]
    changed_symbols: list[ChangedSymbol]
    new_cycles: list[NewCycle]
    tests_to_run: list[str]
    run_all_tests: str | None
    test_commands: list[RunnerCommand]
    usually_changed_too: list[Companion]
    docs_only: bool
    files: list[FileSummary]


def checked(request: Request, change: Change, progress: Progress | None) -> Check:
    """Analyses uncommitted work that has been read."""
    return analyse_change(request, change, lambda analysis, *_: _reported(request, analysis, change), progress)


def broken_lines(problems: list[Problem]) -> int:
    """How many lines certainly fail."""
    return len({(each.path, each.line) for each in problems if each.broken})


def _reported(request: Request, analysis: Analysis, change: Change) -> Check:
    problems = _problems(analysis.findings)
    adjustments = [each.note for each in analysis.adjustments]
    warnings = list(dict.fromkeys(_about_the_work(change) + adjustments + analysis.warnings + analysis.test_warnings))
    own: dict[str, Any] = {
        "verdict": analysis.verdict if analysis.files else None,
        "broken": any(problem.broken for problem in problems),
        "problems": problems,
        "warnings": warnings if analysis.files else [_nothing_in(request)],
    }
    return Check(**{name: own[name] if name in own else getattr(analysis, name) for name in Check.__struct_fields__})


def _problems(findings: list[Finding]) -> list[Problem]:
    """After the breaks, each rule's lines stay together, and the rules come as a reviewer would meet them."""
    problems = [
        Problem(place.path, place.line, _is_break(finding), finding.level, finding.rule, place.problem)
        for finding, place in ranked_places(findings)
        if finding.level != "low"
    ]
    rules = list(dict.fromkeys((each.level, each.rule) for each in problems))
    problems.sort(key=lambda each: (each.path, each.line))
    risks = sorted(
        (each for each in problems if not each.broken), key=lambda each: rules.index((each.level, each.rule))
    )
    return [each for each in problems if each.broken] + risks


def _is_break(finding: Finding) -> bool:
    return finding.rule in _BREAKING_RULES and finding.level == "high"


def _nothing_in(request: Request) -> str:
    if request.base:
        return f"Nothing was checked: the {request.uncommitted} is the same as at the merge base with {request.base}."
    if request.uncommitted == "index":
        return "Nothing was checked: nothing is staged."
    return "Nothing was checked: there is no uncommitted work. For commits, give a base."


def _about_the_work(change: Change) -> list[str]:
    assert change.work
    warnings = []
    if unmerged := [decode_path(path) for path in change.work.unmerged]:
        warnings.append(f"Git still counts {named(unmerged)} as unmerged, so what is on disk was read.")
    if unfiltered := [decode_path(path) for path in change.work.unfiltered]:
        warnings.append(f"No git filter is run, so {named(unfiltered)} may differ once staged. `--staged` is exact.")
    if unread := [decode_path(path) for path, entry in change.work.changes.items() if entry and not entry.blob]:
        warnings.append(f"New files over {MAX_FILE_BYTES >> 20} MiB are not read: {named(unread)}.")
    return warnings
