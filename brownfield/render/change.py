"""A change's analysis for people: in the terminal, and as a pull request comment."""

from collections.abc import Sequence
from itertools import groupby

from brownfield.change.analysis import Analysis
from brownfield.change.rating.findings import Rating
from brownfield.change.request import Level
from brownfield.render.document import (
    Block,
    Bullets,
    Code,
    Fold,
    Heading,
    Paragraph,
    Styled,
    Text,
    Title,
    Tone,
    shortened,
    warning_blocks,
)
from brownfield.review.reviewers import PrimaryReviewer
from brownfield.review.routing import Review
from brownfield.text import count, listing, quoted

_TONES: dict[Level, Tone] = {"low": "Safe", "medium": "Moderate", "high": "Critical"}
_LONGEST_LIST = 10
_LONGEST_ADVICE = 4
_LONGEST_COMMENT = 65_536  # GitHub counts characters; bytes are never fewer
_CUT_SHORT = b"\n\nCut short to fit. `brownfield pr --format json` has the rest.\n"


def review_view(review: Review) -> list[Block]:
    """A change's analysis with its reviewers."""
    if not review.files:
        return change_view(review)
    reviewers = review.routing.reviewer_recommendations
    # Names stand in code, where GitHub notifies nobody.
    items: list[Text] = [(quoted(each.name), f": {each.reason}{_load(each)}") for each in reviewers.primary_reviewers]
    if optional := [quoted(each.name) for each in reviewers.optional_reviewers]:
        items.append(f"Optional: {listing(optional, len(optional))}.")
    section: list[Block] = [
        Heading(f"Reviewers: {count(reviewers.required_approvals, 'approval')} needed"),
        *([Bullets(items)] if items else []),
        *warning_blocks([warning for warning in review.routing.warnings if warning not in review.warnings]),
    ]
    return change_view(review, section)


def change_view(analysis: Analysis, reviewers: Sequence[Block] = ()) -> list[Block]:
    """A change's analysis: the verdict and its reasons, then what to do, and the arithmetic last."""
    blocks: list[Block] = [Title(("Merge risk: ", _level(analysis.verdict))), Paragraph(_conclusion(analysis))]
    blocks += warning_blocks(analysis.warnings)
    if not analysis.files and not analysis.needs_human:
        return [*blocks, *reviewers]
    for name, rating in (("Architecture", analysis.raters.architecture), ("Precision", analysis.raters.precision)):
        blocks += _rating(name, rating) if rating.findings or not analysis.docs_only else []
    if analysis.docs_only:
        return [*blocks, *reviewers]
    return [*blocks, *_graph_findings(analysis), *reviewers, _points(analysis), _assessment(analysis)]


def marker(analysis: Analysis) -> str:
    """The comment's last line, which merge gates read. A bare diff has no commit, and so none."""
    return f"<!-- sous-gate: merge-risk-{analysis.verdict} sha={analysis.head_sha} -->" if analysis.head_sha else ""


def change_comment(analysis: Analysis, blocks: list[Block], opening: str = "", closing: str = "") -> str:
    """The blocks as a pull request comment. Only they are cut to fit, and at the end of a line."""
    from brownfield.render.markdown import to_markdown

    body, closing = to_markdown(blocks).encode(), closing + (f"\n{marker(analysis)}\n" if analysis.head_sha else "")
    room = _LONGEST_COMMENT - len(f"{opening}{closing}".encode())
    if len(body) > room:
        body = body[: room - len(_CUT_SHORT)].rpartition(b"\n")[0] + _CUT_SHORT
    return opening + body.decode() + closing


def _level(level: Level) -> Styled:
    return Styled(level, _TONES[level])


def _conclusion(analysis: Analysis) -> str:
    points, raters = analysis.points, analysis.raters
    sentences = ["A human must merge this." if analysis.needs_human else "This may be merged without a human."]
    extent = f"It changes {points.extent}"
    commits = (
        f" (`{analysis.merge_base_sha[:7]}...{analysis.head_sha[:7]}`)"
        if analysis.merge_base_sha and analysis.head_sha
        else ""
    )
    sentences.append(f"{extent if analysis.files else 'The diff is empty'}{commits}.")
    if not analysis.files and commits:
        sentences.append("Uncommitted work is no part of it.")
    if points.lines_changed < sum(file.added + file.removed for file in analysis.files):
        sentences.append("Lines in lockfiles and in vendored or generated code are not counted.")
    if analysis.docs_only:
        sentences.append("It is docs-only, so the raters were skipped.")
    if analysis.raters_disagree:
        levels = f"architecture says {raters.architecture.level} and precision {raters.precision.level}"
        sentences.append(f"The raters disagree by two levels: {levels}. The higher one stands.")
    return " ".join(sentences)


def _rating(name: str, rating: Rating) -> list[Block]:
    items: list[Text] = [(_level(finding.level), f": {finding.reason}") for finding in rating.findings]
    return [Heading((f"{name}: ", _level(rating.level))), _short_list(items or list(rating.reasons))]


def _graph_findings(analysis: Analysis) -> list[Block]:
    sections: dict[str, list[Text]] = {
        "Broken imports": [
            (Code(f"{each.path}:{each.line}"), " needs ", Code(each.name), ", which was in ", Code(each.target))
            for each in analysis.broken_imports
        ],
        "Broken uses": [(Code(f"{each.path}:{each.line}"), f": {each.reason}") for each in analysis.broken_uses],
        "Possibly broken uses": [
            (Code(f"{each.path}:{each.line}"), f": {each.reason}") for each in analysis.possibly_broken_uses
        ],
        "New cycles": [
            Code(" → ".join([*(f"{edge.source}:{edge.line}" for edge in cycle.loop), cycle.loop[0].source]))
            for cycle in analysis.new_cycles
        ],
        "Added lines that no test ran": [
            (Code(each.path), f": {_ranges(each.lines)}") for each in analysis.uncovered_lines or []
        ],
    }
    advice: dict[str, list[Text]] = {
        "Tests to run": [Code(path) for path in analysis.tests_to_run],
        "Usually changed too": [
            (Code(each.path), f", in {each.together} of {each.out_of} commits to ", Code(each.changes_with))
            for each in analysis.usually_changed_too
        ],
    }
    lists = {title: _short_list(items) for title, items in sections.items() if items}
    lists |= {title: _short_list(items, _LONGEST_ADVICE) for title, items in advice.items() if items}
    return [block for title, bullets in lists.items() for block in (Heading(title), bullets)]


def _points(analysis: Analysis) -> Fold:
    points = analysis.points
    items: list[Text] = [(f"+{each.points} ", Code(each.rule), f": {each.reason}.") for each in points.signals]
    return Fold(f"Points: {points.score}, {points.level}", [Bullets(items or ["No rule applies."])])


def _assessment(analysis: Analysis) -> Fold:
    assessment = analysis.assessment
    items: list[Text] = [
        f"{each.name.replace('_', ' ').capitalize()}, {each.score} × {each.weight}%: {each.details}."
        for each in assessment.factors
        if each.score
    ]
    items.append(f"Review for {listing(assessment.recommended_agents, len(assessment.recommended_agents))}.")
    return Fold(f"Review effort: {assessment.score} of 100, {assessment.level}", [Bullets(items)])


def _short_list(items: list[Text], limit: int = _LONGEST_LIST) -> Bullets:
    return shortened(items, limit, "--format json")


def _ranges(lines: list[int]) -> str:
    runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0]))
    return listing([f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs], _LONGEST_LIST)


def _load(reviewer: PrimaryReviewer) -> str:
    return "" if reviewer.open_reviews is None else f" {reviewer.workload_note}"
