"""A change's analysis, with who should review it."""

import msgspec

from brownfield.change.analysis import Analysis, analyse
from brownfield.change.reading.selection import Change
from brownfield.change.request import Level, Request
from brownfield.mapping.progress import Progress
from brownfield.review.inputs import Inputs
from brownfield.review.pool import Pool, gather_pool
from brownfield.review.reviewers import Recommendations, recommend_reviewers
from brownfield.text import named

_SCORE_RANGES: dict[Level, tuple[int, int]] = {"low": (0, 30), "medium": (31, 60), "high": (61, 100)}


class RiskFactor(msgspec.Struct, frozen=True):
    """One reason for the verdict."""

    factor: str
    severity: Level
    evidence: str


class RiskAssessment(msgspec.Struct, frozen=True):
    """The verdict, as a level and a score from 0 to 100, with its reasons."""

    risk_level: Level
    risk_score: int
    rationale: str
    risk_factors: list[RiskFactor]


class Routing(msgspec.Struct, frozen=True):
    """Who should review a change, and why."""

    risk_assessment: RiskAssessment
    reviewer_recommendations: Recommendations
    warnings: list[str]


class Review(Analysis, frozen=True, kw_only=True):
    """Everything that is known of a change."""

    routing: Routing


class Prepared(msgspec.Struct, frozen=True):
    """The part of a review that needs the map. The verdict can still be raised before reviewers are chosen."""

    analysis: Analysis
    change: Change
    pool: Pool


def prepare(request: Request, inputs: Inputs, progress: Progress | None = None) -> Prepared:
    """Analyses a change, and ranks those who may review it."""
    return analyse(
        request,
        lambda analysis, change, database: Prepared(analysis, change, gather_pool(change, database, inputs)),
        progress,
    )


def routed(prepared: Prepared) -> Review:
    """Chooses the reviewers that the verdict calls for, which completes the review."""
    analysis, triage_lines = prepared.analysis, prepared.change.settings.review.triage_lines
    reviewers, shortfalls = recommend_reviewers(prepared.pool, analysis.verdict)
    warnings = [*analysis.warnings, *prepared.pool.warnings, *(shortfalls if analysis.files else [])]
    if (lines := analysis.points.lines_changed) > triage_lines:
        warnings.append(
            f"It changes {lines:,} lines, over {triage_lines:,}: it needs human triage, and perhaps splitting."
        )
    routing = Routing(_risk(analysis), reviewers, list(dict.fromkeys(warnings)))
    return Review(**msgspec.structs.asdict(analysis), routing=routing)


def _risk(analysis: Analysis) -> RiskAssessment:
    least, most = _SCORE_RANGES[analysis.verdict]
    raters, points = analysis.raters, analysis.points
    extent = points.extent
    factors = [
        # An outside opinion may cite nothing, so it is given what it was an opinion of.
        RiskFactor(each.rule, each.level, each.reason + (f" (On {extent}.)" if each.rule == "outside_opinion" else ""))
        for each in raters.architecture.findings + raters.precision.findings
    ]
    rationale = f"The highest of architecture ({raters.architecture.level}), precision ({raters.precision.level})"
    rationale += f" and points ({analysis.points_count_as})."
    if analysis.docs_only:
        rationale = "Only docs change, so the raters were skipped" + (", but it was raised." if factors else ".")
    elif analysis.points_count_as != "low":
        signals = "; ".join(f"+{each.points} {each.rule} ({named(each.files)})" for each in points.signals)
        factors.append(RiskFactor("points", analysis.points_count_as, f"{points.score} points: {signals}."))
    return RiskAssessment(
        analysis.verdict,
        least + (analysis.assessment.score * (most - least) + 50) // 100,
        rationale,
        sorted(factors, key=lambda each: -_SCORE_RANGES[each.severity][0])
        or [RiskFactor("size", "low", f"It changes {extent}.")],
    )
