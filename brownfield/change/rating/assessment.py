"""Six weighted factors, from 0 to 100, that say how much review a change needs."""

from typing import Literal

import msgspec

from brownfield.change.rating.authorship import agent_signs
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.sensitive import sensitive_paths
from brownfield.change.reading.edits import control_flow_lines
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.risk.score import file_score
from brownfield.roles.test_names import subject_of
from brownfield.text import count, named, quoted

AssessedLevel = Literal["LOW", "MEDIUM", "HIGH", "CRITICAL"]

_LEVELS: tuple[tuple[int, AssessedLevel], ...] = ((30, "LOW"), (60, "MEDIUM"), (80, "HIGH"), (100, "CRITICAL"))
_SCOPE_TIERS = ((1001, 100), (500, 80), (200, 60), (50, 30), (0, 10))
_PER_DEPENDENT = 10


class WeightedFactor(msgspec.Struct, frozen=True):
    """One factor of the assessment, scored from 0 to 100."""

    name: str
    weight: int  # percent
    score: int
    details: str
    files: list[str]  # those that it comes from, the weightiest first


def weighted_factors(evidence: ChangeEvidence) -> list[WeightedFactor]:
    """Scores the six factors of a change."""
    return [
        WeightedFactor("blast_radius", 25, *_blast_radius(evidence)),
        WeightedFactor("change_complexity", 20, *_complexity(evidence)),
        WeightedFactor("sensitive_paths", 20, *_sensitivity(evidence)),
        WeightedFactor("file_size_scope", 15, *_scope(evidence)),
        WeightedFactor("ai_authored_signals", 10, *_authorship(evidence)),
        WeightedFactor("test_coverage_gap", 10, *_test_gap(evidence)),
    ]


def total_of(factors: list[WeightedFactor]) -> tuple[int, AssessedLevel]:
    """The weighted sum of the factors, rounded half up, and the level that it falls in."""
    total = (sum(factor.weight * factor.score for factor in factors) + 50) // 100
    return total, next(level for most, level in _LEVELS if total <= most)


_Scored = tuple[int, str, list[str]]


def _blast_radius(evidence: ChangeEvidence) -> _Scored:
    impact, scores = evidence.impact, {}
    for file in evidence.files:
        for row in impact.mapped(file):
            if row.score is not None:
                # The stored score may rest on the user's own coverage report, which is no part of the two commits.
                covered = evidence.coverage.percent.get(row.path)
                scores[row.path] = file_score(fan_in=row.fan_in, is_contract=bool(row.contract), coverage=covered)
    ranked = sorted(scores, key=lambda path: (-scores[path], path))
    parts = [f"{count(len(impact.dependents), 'file depends', 'files depend')} on the change"]
    parts += [f"the highest file score is {scores[path]}, for {quoted(path)}" for path in ranked[:1]]
    if unknown := paths_of(evidence.unmapped_code()):
        parts = [*(parts if scores else []), f"what depends on {named(unknown)} is unknown"]
    score = max([min(100, _PER_DEPENDENT * len(impact.dependents)), *scores.values()])
    return score, _sentence(parts), ranked + unknown


def _complexity(evidence: ChangeEvidence) -> _Scored:
    branching, total = {}, 0
    for file in evidence.files:
        lines = [line for line in evidence.added.get(file.path, ()) if line.code.strip()]
        total += len(lines)
        branching[file.path] = len(control_flow_lines(lines, file.language)) if lines else 0
    found = sum(branching.values())
    details = f"{found:,} of {count(total, 'added line')} of code branch, loop, handle errors, await or return"
    ranked = sorted(filter(branching.__getitem__, branching), key=lambda path: -branching[path])
    return _share(found, total), details if total else "No lines of code are added", ranked


def _sensitivity(evidence: ChangeEvidence) -> _Scored:
    paths = paths_of(sensitive_paths(evidence.files, evidence.change.settings))
    return (100, f"Sensitive: {named(paths)}", paths) if paths else (0, "No changed path is sensitive", [])


def _scope(evidence: ChangeEvidence) -> _Scored:
    files, lines = evidence.files, evidence.points.lines_changed
    score = next(score for fewest, score in _SCOPE_TIERS if lines >= fewest) if files else 0
    largest = sorted((file for file in files if file.lines_changed), key=lambda file: -file.lines_changed)
    return score, f"{count(lines, 'line')} changed in {count(len(files), 'file')}", paths_of(largest)


def _authorship(evidence: ChangeEvidence) -> _Scored:
    found = agent_signs(evidence.change.commits, evidence.added)
    unread = ["commit messages were not available"] if evidence.files and not evidence.change.commits else []
    return found.score, _sentence((found.signs or ["no sign that an agent wrote it"]) + unread), found.files


def _test_gap(evidence: ChangeEvidence) -> _Scored:
    sources = [file for file in evidence.files if file.needs_tests and file.diff.status != "deleted"]
    tests = {file.path for file in evidence.files if file.is_test and file.diff.status != "deleted"}
    subjects = {subject_of(test, is_test=True) for test in tests}
    head = evidence.impact.head

    def has_changed_test(file: ChangedFile) -> bool:
        if head and file.path in head.files and head.files[file.path].score is not None:
            return bool(file.tests_added) or not tests.isdisjoint(head.tests.get(file.path, ()))
        is_named = subject_of(file.path, is_test=False) in subjects
        return bool(file.tests_added) or is_named or not tests.isdisjoint(evidence.impact.base.tests.get(file.path, ()))

    untested = paths_of([file for file in sources if not has_changed_test(file)])
    details = f"No matching test changes for {len(untested):,} of {count(len(sources), 'source file')}"
    if not untested:
        details = "Every changed source file has a changed test" if sources else "No source file is added or edited"
    return _share(len(untested), len(sources)), details + f": {named(untested)}" * bool(untested), untested


def _share(part: int, whole: int) -> int:
    """A percentage, rounded half up."""
    return (200 * part + whole) // (2 * whole) if whole else 0


def _sentence(parts: list[str]) -> str:
    text = "; ".join(parts)
    return text[:1].upper() + text[1:]
