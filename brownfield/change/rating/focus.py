"""Which review agents a change needs, and where each should look."""

import msgspec

from brownfield.change.rating.assessment import AssessedLevel, WeightedFactor, total_of, weighted_factors
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.reading.files import paths_of
from brownfield.roles.sensitive_names import subject_named
from brownfield.text import count, listing, named, quoted

_AGENTS_AT_LEVEL = {"LOW": 2, "MEDIUM": 4, "HIGH": 6, "CRITICAL": 7}
_MOST_FILES = 10


class FocusArea(msgspec.Struct, frozen=True):
    """Where one review agent should look, and for what."""

    agent: str
    files: list[str]
    hint: str


class Assessment(msgspec.Struct, frozen=True):
    """How much review a change needs, and from which agents."""

    score: int
    level: AssessedLevel
    factors: list[WeightedFactor]
    recommended_agents: list[str]
    focus_areas: list[FocusArea]


def assess(evidence: ChangeEvidence) -> Assessment:
    """Scores a change, picks the review agents for its level, and points each at its files."""
    factors = weighted_factors(evidence)
    score, level = total_of(factors)
    by_name = {factor.name: factor for factor in factors}
    wanted = set(list(_FINDERS)[: _AGENTS_AT_LEVEL[level]])
    wanted.update(["security"] if by_name["sensitive_paths"].score else [])
    wanted.update(
        ["cross-file-impact"] if evidence.impact.broken_imports or evidence.impact.broken_uses.certain else []
    )
    agents = [agent for agent in _FINDERS if agent in wanted]
    largest = by_name["file_size_scope"].files or paths_of(evidence.files)
    areas = []
    for agent in agents:
        files, hint = _FINDERS[agent](evidence, by_name) if evidence.files else ([], "Nothing changes")
        areas.append(FocusArea(agent, list(dict.fromkeys(files or largest))[:_MOST_FILES], hint))
    return Assessment(score, level, factors, agents, areas)


_Factors = dict[str, WeightedFactor]
_Focus = tuple[list[str], str]


def _correctness(evidence: ChangeEvidence, factors: _Factors) -> _Focus:
    if branching := factors["change_complexity"].files:
        return branching, f"Trace the new branches and error paths, most of which are in {quoted(branching[0])}"
    return [], f"No control flow is added; check the values in the {factors['file_size_scope'].details}"


def _consistency(evidence: ChangeEvidence, factors: _Factors) -> _Focus:
    if missing := evidence.impact.usually_changed_too:
        hint = f"Check whether {named([each.path for each in missing])} should change too, as usual"
        return [each.changes_with for each in missing], hint
    if new := paths_of([file for file in evidence.files if file.diff.status == "added" and file.is_written_here]):
        return new, f"Compare {named(new)} with neighbouring files for naming, layout and existing helpers"
    edited = factors["file_size_scope"].files or paths_of(evidence.files)
    return [], f"Check that the edits follow the conventions of the rest of {named(edited)}"


def _security(evidence: ChangeEvidence, factors: _Factors) -> _Focus:
    if paths := factors["sensitive_paths"].files:
        subjects = sorted(set(filter(None, map(subject_named, paths))))
        if subjects:
            return paths, f"The change touches {listing(subjects, 6)}: check who may now do or read what"
        return paths, f"Check {named(paths)} for exposed secrets, wider access and lost data"
    branching = factors["change_complexity"].files
    return branching, f"No path is sensitive; check how {named(branching) or 'the change'} treats untrusted input"


def _test_quality(evidence: ChangeEvidence, factors: _Factors) -> _Focus:
    if removed := evidence.points.signal("tests_removed"):
        return removed.files, f"{removed.reason}: check that what they proved is still tested"
    if uncovered := evidence.coverage.uncovered:
        lines = sum(len(each.lines) for each in uncovered)
        return [each.path for each in uncovered], f"No test ran {count(lines, 'added line')}"
    if (gap := factors["test_coverage_gap"]).files:
        return gap.files, gap.details
    tests = paths_of([file for file in evidence.files if file.changes_tests])
    return tests, f"Check that {named(tests) or 'some test'} would fail without this change"


def _hallucination(evidence: ChangeEvidence, factors: _Factors) -> _Focus:
    head, base = evidence.impact.head, evidence.impact.base
    new = {path: names - base.unresolved.get(path, set()) for path, names in (head.unresolved if head else {}).items()}
    if paths := sorted(filter(new.__getitem__, new)):
        return paths, f"New imports resolve to nothing: {named(sorted(set().union(*new.values())))}"
    most = sorted(filter(evidence.added.__getitem__, evidence.added), key=lambda path: -len(evidence.added[path]))
    return most, f"Check that the functions, options and packages newly used in {named(most) or 'the change'} exist"


def _cross_file_impact(evidence: ChangeEvidence, factors: _Factors) -> _Focus:
    impact = evidence.impact
    if broken := impact.broken_imports:
        return [each.path for each in broken], f"Still imported, but gone: {named(sorted({b.name for b in broken}))}"
    if uses := impact.broken_uses.certain:
        return [each.path for each in uses], f"Uses no longer fit {named(sorted({each.name for each in uses}))}"
    hint = factors["blast_radius"].details + f"; check {named(impact.dependents)}" * bool(impact.dependents)
    return factors["blast_radius"].files[:3] + impact.dependents, hint


def _historical_context(evidence: ChangeEvidence, factors: _Factors) -> _Focus:
    old = [file for file in evidence.files if file.diff.removed and file.is_written_here]
    paths = paths_of(sorted(old, key=lambda file: -file.diff.removed))
    return paths, f"Read the log of {named(paths) or 'the neighbouring files'} for fixes that this change may undo"


# Each review agent, in the order that rising levels bring them in, with the function that finds its files and hint.
_FINDERS = {
    "correctness": _correctness,
    "consistency": _consistency,
    "security": _security,
    "test-quality": _test_quality,
    "hallucination": _hallucination,
    "cross-file-impact": _cross_file_impact,
    "historical-context": _historical_context,
}
