"""One analysis of a change, which every format shows."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import msgspec

from brownfield.change.impact.broken import BrokenImport
from brownfield.change.impact.comparison import Companion, Impact, compare_sides, impact_on_base, impact_without_graph
from brownfield.change.impact.new_cycles import NewCycle
from brownfield.change.impact.two_maps import Sides, borrowed
from brownfield.change.impact.uncovered import Uncovered, measure_change
from brownfield.change.rating.architecture import rate_architecture
from brownfield.change.rating.evidence import Evidence
from brownfield.change.rating.findings import Finding, Rating, rating_of
from brownfield.change.rating.focus import Assessment, assess
from brownfield.change.rating.gate import is_docs_only
from brownfield.change.rating.points import Points, score_points
from brownfield.change.rating.precision import rate_precision
from brownfield.change.rating.thresholds import team_findings
from brownfield.change.reading.diff import Status
from brownfield.change.reading.edits import added_code
from brownfield.change.reading.gh import PullRequest
from brownfield.change.reading.selection import Change, read_base, read_change
from brownfield.change.request import LEVELS, Level, Opinion, RaterName, Request, highest
from brownfield.mapping.progress import Progress
from brownfield.mapping.session import Map, with_map
from brownfield.repository.location import find_repository
from brownfield.roles.classifier import Role
from brownfield.settings import load_settings
from brownfield.store.database import Database
from brownfield.text import named

_Result = TypeVar("_Result")
_SKIPPED = "The raters were skipped, as only docs change."


class FileSummary(msgspec.Struct, frozen=True):
    path: str
    old_path: str | None
    status: Status
    role: Role
    added: int
    removed: int
    binary: bool


class Raters(msgspec.Struct, frozen=True):
    architecture: Rating
    precision: Rating


class Analysis(msgspec.Struct, frozen=True, kw_only=True):
    """`pr --format json`. The verdict, the gap and the labels follow from the rest: see `raised`."""

    head_sha: str | None
    merge_base_sha: str | None
    pull_request: PullRequest | None
    verdict: Level = "low"
    needs_human: bool = False
    labels: list[str] = []
    docs_only: bool
    raters: Raters
    raters_disagree: bool = False  # by two levels
    opinions: list[Opinion] = []
    points: Points
    assessment: Assessment
    broken_imports: list[BrokenImport]
    new_cycles: list[NewCycle]
    dependents: list[str]
    tests_to_run: list[str]
    usually_changed_too: list[Companion]
    uncovered_lines: list[Uncovered] | None
    files: list[FileSummary]
    warnings: list[str]


def analyse(
    request: Request, use: Callable[[Analysis, Change, Database | None], _Result], progress: Progress | None = None
) -> _Result:
    """`use` runs while the database holds the files and history of the merge base; it is None without a repository."""
    change = _with_a_base(request, read_change(request))
    base, ends = change.base, change.ends
    if base is None:
        return use(_judged(request, change, impact_without_graph(change.files)), change, None)

    def on_both_sides(project: Map) -> _Result:
        sides = Sides(project, base, ends.merge_base if ends else base.sha)
        with borrowed(project, sides, ends.head if ends else base.sha) as first:
            if ends:
                impact = compare_sides(project, change.files, sides, first, ends.merge_base)
            else:
                impact = impact_on_base(project.database, change.files)
            return use(_judged(request, change, impact), change, project.database)

    return with_map(request.directory, on_both_sides, progress)


def raised(analysis: Analysis, rater: RaterName, findings: Iterable[Finding]) -> Analysis:
    """Adds findings to a rater. Its level and the verdict can only rise."""
    rating: Rating = getattr(analysis.raters, rater)
    rating = rating_of([*rating.findings, *findings], otherwise=rating.reasons[0])
    return _concluded(
        msgspec.structs.replace(analysis, raters=msgspec.structs.replace(analysis.raters, **{rater: rating}))
    )


def with_opinions(analysis: Analysis, opinions: Iterable[Opinion]) -> Analysis:
    for opinion in opinions:
        if opinion not in analysis.opinions:
            reason = f"Outside opinion, given with `--raise` ({opinion.level}): {opinion.reason}"
            analysis = raised(analysis, opinion.rater, [Finding("outside_opinion", opinion.level, reason)])
            analysis = msgspec.structs.replace(analysis, opinions=[*analysis.opinions, opinion])
    return analysis


def _with_a_base(request: Request, change: Change) -> Change:
    """A bare diff is read against HEAD. Its files keep their default roles, as HEAD may be the change itself."""
    if change.base:
        return change
    if change.github and change.pull_request:
        # Or a shallow checkout would pass a change that the team's settings call risky.
        read = partial(change.github.file_at, change.pull_request.base_sha)
        return msgspec.structs.replace(change, remote_settings=load_settings(read))
    repository = find_repository(request.directory)
    head = repository.head()
    return msgspec.structs.replace(change, base=read_base(repository, head)) if head else change


def _judged(request: Request, change: Change, impact: Impact) -> Analysis:
    files, docs_only = change.files, is_docs_only(change.files) and not impact.broken_imports
    added = added_code(files)
    evidence = Evidence(change, score_points(files), impact, added, measure_change(request, change, added))
    skipped = rating_of([], otherwise=_SKIPPED)
    analysis = Analysis(
        head_sha=change.head_sha,
        merge_base_sha=change.ends.merge_base if change.ends else None,
        pull_request=change.pull_request,
        docs_only=docs_only,
        raters=Raters(skipped, skipped) if docs_only else Raters(rate_architecture(evidence), rate_precision(evidence)),
        points=evidence.points,
        assessment=assess(evidence),
        broken_imports=impact.broken_imports,
        new_cycles=impact.new_cycles,
        dependents=impact.dependents,
        tests_to_run=impact.tests_to_run,
        usually_changed_too=impact.usually_changed_too,
        uncovered_lines=evidence.coverage.uncovered,
        files=[
            FileSummary(
                d.path, d.old_path if d.old_path != d.path else None, d.status, role, d.added, d.removed, d.is_binary
            )
            for d, role in ((file.diff, file.role) for file in files)
        ],
        warnings=[] if docs_only else _warnings(evidence),
    )
    for rater, findings in team_findings(files, change.settings.review).items():
        analysis = raised(analysis, rater, findings)
    return with_opinions(analysis, request.opinions)


def _concluded(analysis: Analysis) -> Analysis:
    levels = [analysis.raters.architecture.level, analysis.raters.precision.level]
    verdict = highest(levels if analysis.docs_only else [*levels, analysis.points.level])
    return msgspec.structs.replace(
        analysis,
        verdict=verdict,
        needs_human=verdict != "low",
        labels=[f"merge-risk:{verdict}", *([f"needs-human-merge:{verdict}"] if verdict != "low" else [])],
        raters_disagree=abs(LEVELS.index(levels[0]) - LEVELS.index(levels[1])) == 2,
    )


def _warnings(evidence: Evidence) -> list[str]:
    change, warnings = evidence.change, []
    if evidence.files and not change.ends:
        seen = f"Dependents are those at {change.base.sha[:12]}" if change.base else "No graph was read"
        warnings.append(f"{seen}, and broken imports and new cycles were not looked for: that needs both commits.")
    if opaque := [file.path for file in evidence.files if file.role == "other"]:
        warnings.append(f"What uses {named(opaque)} is unknown: only code is mapped.")
    loaded = {path for side in evidence.impact.sides for path in side.loaded}
    if hidden := [file.path for file in evidence.files if file.is_source and not loaded.isdisjoint(file.paths)]:
        warnings.append(f"Dependents are understated: not every use of {named(hidden)} shows as an import.")
    return warnings + evidence.impact.caveats + evidence.coverage.warnings
