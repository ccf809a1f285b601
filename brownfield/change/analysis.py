"""One analysis of a change, which every format shows."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import msgspec

from brownfield.answers.selection.records import RunnerCommand
from brownfield.change.impact.breakage import BrokenImport, BrokenUse
from brownfield.change.impact.changed_symbols import ChangedSymbol
from brownfield.change.impact.comparison import Companion, Impact, compare_sides, impact_on_base, impact_without_graph
from brownfield.change.impact.contracts import ContractChange
from brownfield.change.impact.merge import MergeOutcome
from brownfield.change.impact.new_cycles import NewCycle
from brownfield.change.impact.uncovered import Uncovered, measure_change
from brownfield.change.rating.counted_points import counted_points
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, Rating, rating_of
from brownfield.change.rating.focus import Assessment, assess
from brownfield.change.rating.gate import changes_only_docs
from brownfield.change.rating.places import PlaceToRead, reading_order
from brownfield.change.rating.points import Points, score_points
from brownfield.change.rating.raters import rate
from brownfield.change.rating.rule_settings import Adjustment, RuleSettings, require_known_rules
from brownfield.change.rating.scope import narrowed
from brownfield.change.reading.diff import Status
from brownfield.change.reading.edits import added_code
from brownfield.change.reading.files import ChangedFile
from brownfield.change.reading.gh import PullRequest
from brownfield.change.reading.selection import Change, opened_change, read_base
from brownfield.change.request import LEVELS, Level, Opinion, RaterName, Request, highest
from brownfield.change.sides import mapped_ends, rules_of
from brownfield.errors import BrownfieldError
from brownfield.mapping.progress import Progress
from brownfield.mapping.session import Map, with_map
from brownfield.mapping.sides import ensure_stored_map, mapped_side
from brownfield.mapping.standby import keeping_a_worker
from brownfield.repository.location import find_repository
from brownfield.repository.snapshot import commit_snapshot
from brownfield.roles.classifier import Role
from brownfield.roles.harmless import is_harmless
from brownfield.settings import SETTINGS_FILES, load_settings
from brownfield.store.database import Database
from brownfield.text import named

_Result = TypeVar("_Result")

_NOTHING_RATED = "Nothing was rated: the change is empty, so its verdict approves nothing."


class FileSummary(msgspec.Struct, frozen=True):
    """One changed file, as the JSON lists it."""

    path: str
    old_path: str | None
    status: Status
    role: Role
    added: int
    removed: int
    binary: bool


class Raters(msgspec.Struct, frozen=True):
    """What each of the two raters makes of the change."""

    architecture: Rating
    precision: Rating


class Analysis(msgspec.Struct, frozen=True, kw_only=True):
    """All that `pr --format json` says of a change. The verdict and labels follow from the rest: see `raised`."""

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
    adjustments: list[Adjustment]  # what the `[rules]` settings changed
    points: Points
    points_count_as: Level = "low"  # less than their level for docs, comments, the bulk of tests, or by settings
    points_finding: Finding  # the same, with its reason and a place
    assessment: Assessment
    broken_imports: list[BrokenImport]
    broken_uses: list[BrokenUse]
    possibly_broken_uses: list[BrokenUse]
    merge: MergeOutcome  # with the base's tip
    changed_symbols: list[ChangedSymbol]
    contract_changes: list[ContractChange]
    new_cycles: list[NewCycle]
    dependents: list[str]
    tests_to_run: list[str]
    run_all_tests: str | None  # why nothing less than the whole suite is safe
    test_commands: list[RunnerCommand]
    test_warnings: list[str]  # such as that some tests have no known runner, and so are in no command
    usually_changed_too: list[Companion]
    uncovered_lines: list[Uncovered] | None
    files: list[FileSummary]
    warnings: list[str]

    @property
    def is_rated(self) -> bool:
        """False for an empty change, whose `low` approves nothing, unless an outside opinion has raised it."""
        return bool(self.files) or self.needs_human

    @property
    def findings(self) -> list[Finding]:
        """Every reason for the verdict: both raters' findings, and the points where they alone decide it."""
        architecture, precision = self.raters.architecture, self.raters.precision
        points_decide = self.verdict != highest([architecture.level, precision.level])
        return [self.points_finding] * points_decide + architecture.findings + precision.findings

    @property
    def read_first(self) -> list[PlaceToRead]:
        """The places of all findings, in the order in which to read them."""
        return reading_order(self.findings)


def analyse(
    request: Request, use: Callable[[Analysis, Change, Database | None], _Result], progress: Progress | None = None
) -> _Result:
    """Reads a change, maps its two sides and rates it. Returns what `use` makes of the analysis.

    `use` is also given the merge base's map, or None without a repository. It may be run more than once.
    """
    with keeping_a_worker(), opened_change(request) as change:
        return analyse_change(request, _with_a_base(request, change), use, progress)


def analyse_change(
    request: Request,
    change: Change,
    use: Callable[[Analysis, Change, Database | None], _Result],
    progress: Progress | None,
) -> _Result:
    """Like `analyse`, for a change that has been read."""
    base, ends = change.base, change.ends
    # A check that finds no work is the commonest of all, and should not wait for a first map.
    if base is None or (change.work and not change.files):
        return use(_judged(request, change, impact_without_graph(change.files)), change, None)

    def on_the_base(project: Map) -> _Result:
        rules = rules_of(project, change)
        ensure_stored_map(project, rules)
        with mapped_side(project, rules) as old:
            return use(_judged(request, change, impact_on_base(change.files, old)), change, old.database)

    def on_both_sides(project: Map) -> _Result:
        assert ends
        with mapped_ends(project, change) as (old, new):
            impact = compare_sides(project, change.files, base=old, head=new, head_sha=ends.head)
            if ends.base != ends.merge_base and change.files:
                from brownfield.change.impact.merge_check import check_merge

                merge = check_merge(project, change.files, impact, ends, tip=rules_of(project, change), head=new)
                impact = msgspec.structs.replace(impact, merge=merge)
            return use(_judged(request, change, impact), change, old.database)

    return with_map(request.directory, on_both_sides if ends else on_the_base, progress, change.repository)


def raised(analysis: Analysis, rater: RaterName, findings: Iterable[Finding]) -> Analysis:
    """Adds findings to a rater. Its level and the verdict can only rise."""
    rating: Rating = getattr(analysis.raters, rater)
    rating = rating_of([*rating.findings, *findings], otherwise=rating.reasons[0])
    return _concluded(
        msgspec.structs.replace(analysis, raters=msgspec.structs.replace(analysis.raters, **{rater: rating}))
    )


def with_opinions(analysis: Analysis, opinions: Iterable[Opinion]) -> Analysis:
    """Adds the opinions given with `--raise`, each only once."""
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
    files = change.files
    added = added_code(files)
    evidence = ChangeEvidence(change, score_points(files), impact, added, measure_change(request, change, added))
    rated = narrowed(evidence)
    docs_only = len(rated.files) == len(files) and changes_only_docs(rated.change)
    docs_only = docs_only and not impact.broken_imports and not impact.broken_uses.certain
    docs_only = docs_only and not impact.merge.conflicts and not impact.merge.breaks
    rules = RuleSettings(change.settings, files)
    architecture, precision, adjustments = rate(rated, files, rules, docs_only=docs_only)
    points_finding, points_adjustments = counted_points(evidence.points, rated, rules)
    adjusted = {each.rule for each in adjustments}
    adjustments += [each for each in points_adjustments if each.rule not in adjusted]
    analysis = Analysis(
        head_sha=change.head_sha,
        merge_base_sha=change.branch_point if change.ends else None,
        pull_request=change.pull_request,
        docs_only=docs_only,
        raters=Raters(architecture, precision),
        adjustments=list({each.note: each for each in adjustments}.values()),
        points=evidence.points,
        points_count_as=points_finding.level,
        points_finding=points_finding,
        assessment=assess(evidence),
        broken_imports=impact.broken_imports,
        broken_uses=impact.broken_uses.certain,
        possibly_broken_uses=impact.broken_uses.possible,
        merge=impact.merge,
        changed_symbols=impact.changed_symbols,
        contract_changes=impact.contract_changes,
        new_cycles=impact.new_cycles.of_files,
        dependents=impact.dependents,
        tests_to_run=impact.selection.paths,
        run_all_tests=impact.selection.run_all_tests,
        test_commands=impact.selection.commands,
        test_warnings=impact.selection.warnings,
        usually_changed_too=impact.usually_changed_too,
        uncovered_lines=evidence.coverage.uncovered,
        files=[
            FileSummary(
                d.path, d.old_path if d.old_path != d.path else None, d.status, role, d.added, d.removed, d.is_binary
            )
            for d, role in ((file.diff, file.role) for file in files)
        ],
        warnings=[_NOTHING_RATED] if not files else [] if docs_only else _warnings(rated, architecture),
    )
    return with_opinions(_concluded(analysis), request.opinions)


def _concluded(analysis: Analysis) -> Analysis:
    levels = [analysis.raters.architecture.level, analysis.raters.precision.level]
    verdict = highest([*levels, analysis.points_count_as])
    labels = [f"merge-risk:{verdict}", f"needs-human-merge:{verdict}"]
    return msgspec.structs.replace(
        analysis,
        verdict=verdict,
        needs_human=verdict != "low",
        labels=labels if verdict != "low" else labels[:1] if analysis.files else [],
        raters_disagree=abs(LEVELS.index(levels[0]) - LEVELS.index(levels[1])) == 2,
    )


def _warnings(evidence: ChangeEvidence, architecture: Rating) -> list[str]:
    change, warnings = evidence.change, []
    if evidence.files and not change.ends:
        seen = f"Dependents are those at {change.base.sha[:12]}" if change.base else "No graph was read"
        warnings.append(f"{seen}, and broken imports and new cycles were not looked for: that needs both commits.")
    reported = {path for each in architecture.findings if each.rule in ("unknown_file", "gate") for path in each.files}
    if opaque := [file.path for file in evidence.files if file.path not in reported and _is_opaque(evidence, file)]:
        warnings.append(f"What uses {named(opaque)} is unknown: only code is mapped.")
    loaded = {path for side in evidence.impact.sides for path in side.loaded}
    existing = (file for file in evidence.files if file.is_source and file.diff.status != "added")
    if hidden := [file.path for file in existing if not loaded.isdisjoint(file.paths)]:
        warnings.append(f"Dependents are understated: not every use of {named(hidden)} shows as an import.")
    return warnings + _broken_settings(change) + evidence.impact.caveats + evidence.coverage.warnings


def _broken_settings(change: Change) -> list[str]:
    """The head's settings do not apply yet, but a mistake in them would stop every later pull request."""
    if change.base and change.ends and not change.paths.isdisjoint(SETTINGS_FILES):
        try:
            require_known_rules(commit_snapshot(change.base.snapshot.reader.repository, change.ends.head).settings())
        except BrownfieldError as error:
            return [f"Once merged, its settings would be refused: {error.message} {error.hint}"]
    return []


def _is_opaque(evidence: ChangeEvidence, file: ChangedFile) -> bool:
    has_users = any(side.users.get(file.path) or side.tests.get(file.path) for side in evidence.impact.sides)
    return file.role == "other" and not file.language and not has_users and not is_harmless(file.path)
