"""A change's review for people, in the terminal or as a pull request comment: the verdict, then what to read."""

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby

from brownfield.change.analysis import Analysis
from brownfield.change.rating.places import PlaceToRead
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
from brownfield.review.links import Site
from brownfield.review.reviewers import PrimaryReviewer
from brownfield.review.routing import Review
from brownfield.text import count, listing, quoted

_TONES: dict[Level, Tone] = {"low": "Safe", "medium": "Moderate", "high": "Critical"}
_MOST_PLACES = 5  # to read first, and of one problem among the rest
_LONGEST_LIST = 10
_LONGEST_ADVICE = 4
_LONGEST_COMMENT = 65_536  # GitHub counts characters; bytes are never fewer
_CUT_SHORT = b"\n\nCut short to fit. `brownfield pr --format json` has the rest.\n"

_Linker = Callable[[PlaceToRead], Code]


def review_view(review: Review, site: Site | None = None) -> list[Block]:
    """The verdict and the few places to read first, with the rest in folds. With a `site`, each place is a link."""
    if not review.is_rated:
        empty = f"The diff is empty{_commits(review)}, so nothing is approved."
        uncommitted = " Uncommitted work is no part of it." if _commits(review) else ""
        return [Title("Nothing to rate"), Paragraph(empty + uncommitted)]
    blocks: list[Block] = [Title(("Merge risk: ", _level(review.verdict))), Paragraph(_conclusion(review))]
    # An outside opinion has no place to read.
    if opinions := [each for each in review.findings if not each.places]:
        blocks.append(Bullets([(_level(each.level), f" {each.reason}") for each in opinions]))
    first, others = _first_and_others(review.read_first)
    link = _linker(review, site)
    if first:
        blocks += [Heading("Read first"), Bullets(_by_problem(first, link))]
    if review.adjustments:
        blocks.append(Paragraph(" ".join(each.note for each in review.adjustments)))
    # Where no human has to look, what could not be seen stays in view.
    blocks += [] if review.needs_human else warning_blocks(review.warnings)
    if others:
        blocks.append(Fold(f"{count(len(others), 'more place')} to read", [_short_list(_by_problem(others, link))]))
    if review.warnings and review.needs_human:
        blocks.append(Fold(count(len(review.warnings), "warning"), [Bullets(list(review.warnings))]))
    return blocks if not review.files else [*blocks, *_advice(review), *_reviewers(review)]


def change_comment(review: Review, site: Site | None, opening: str = "", closing: str = "") -> str:
    """The review as a pull request comment, between two texts. Only it is cut to fit, and at the end of a line."""
    from brownfield.render.markdown import to_markdown

    # Merge gates read the last line. A bare diff has no commit, and an empty one must not approve its head.
    if review.head_sha and review.is_rated:
        closing += f"\n<!-- sous-gate: merge-risk-{review.verdict} sha={review.head_sha} -->\n"
    body = to_markdown(review_view(review, site)).encode()
    room = _LONGEST_COMMENT - len(f"{opening}{closing}".encode())
    if len(body) > room:
        body = body[: room - len(_CUT_SHORT)].rpartition(b"\n")[0] + _CUT_SHORT
    return opening + body.decode() + closing


def _level(level: Level) -> Styled:
    return Styled(level, _TONES[level])


def _commits(analysis: Analysis) -> str:
    base, head = analysis.merge_base_sha, analysis.head_sha
    return f" (`{base[:7]}...{head[:7]}`)" if base and head else ""


def _conclusion(review: Review) -> str:
    points, raters = review.points, review.raters
    approvals = count(review.routing.reviewer_recommendations.required_approvals, "approval")
    sentences = [
        f"A human must merge this, with {approvals}." if review.needs_human else "This may be merged without a human."
    ]
    uncounted = points.lines_changed < sum(file.added + file.removed for file in review.files)
    aside = ", not counting the lines of lockfiles and of vendored or generated code" if uncounted else ""
    sentences.append(f"It changes {points.extent}{_commits(review)}{aside}.")
    if review.docs_only:
        sentences.append("It is docs-only, so the raters were skipped.")
    elif not review.findings and not review.adjustments:
        sentences.append(raters.architecture.reasons[0])
    if review.raters_disagree:
        levels = f"architecture says {raters.architecture.level} and precision {raters.precision.level}"
        sentences.append(f"The raters disagree by two levels: {levels}.")
    return " ".join(sentences)


def _first_and_others(places: list[PlaceToRead]) -> tuple[list[PlaceToRead], list[PlaceToRead]]:
    """Splits the places, keeping their order. A problem's second place waits until each has had its first."""
    firsts = {place.problem: at for at, place in reversed(list(enumerate(places)))}
    by_novelty = sorted(range(len(places)), key=lambda at: firsts[places[at].problem] != at)
    chosen = set(by_novelty[:_MOST_PLACES])
    return [places[at] for at in sorted(chosen)], [place for at, place in enumerate(places) if at not in chosen]


def _linker(analysis: Analysis, site: Site | None) -> _Linker:
    deleted = {file.path for file in analysis.files if file.status == "deleted"}

    def link(place: PlaceToRead) -> Code:
        commit = place.commit or (analysis.merge_base_sha if place.path in deleted else analysis.head_sha)
        url = site.line_url(commit, place.path, place.line) if site and commit else ""
        return Code(f"{place.path}:{place.line}", url)

    return link


def _by_problem(places: list[PlaceToRead], link: _Linker) -> list[Text]:
    """One item for each thing that is wrong, with its first few places."""
    groups: dict[tuple[Level, str], list[PlaceToRead]] = defaultdict(list)
    for place in places:
        groups[place.level, place.message].append(place)
    items: list[Text] = []
    for (level, message), group in groups.items():
        links = [span for place in group[:_MOST_PLACES] for span in (", ", link(place))][1:]
        more = f" and {len(group) - _MOST_PLACES:,} more" if len(group) > _MOST_PLACES else ""
        rules = Styled(f"({', '.join(map(quoted, group[0].rules))})", "faint")
        items.append((_level(level), " ", *links, f"{more}: {message} ", rules))
    return items


def _advice(analysis: Analysis) -> list[Block]:
    tests: list[Text] = [f"All of them: {analysis.run_all_tests}"] if analysis.run_all_tests else []
    sections: dict[str, list[Text]] = {
        "New cycles": [
            Code(" → ".join([*(f"{edge.source}:{edge.line}" for edge in cycle.loop), cycle.loop[0].source]))
            for cycle in analysis.new_cycles
        ],
        "Added lines that no test ran": [
            (Code(each.path), f": {_ranges(each.lines)}") for each in analysis.uncovered_lines or []
        ],
        "Tests to run": tests or [Code(path) for path in analysis.tests_to_run],
        "Usually changed too": [
            (Code(each.path), f", in {each.together} of {each.out_of} commits to ", Code(each.changes_with))
            for each in analysis.usually_changed_too
        ],
    }
    return [Fold(title, [_short_list(items, _LONGEST_ADVICE)]) for title, items in sections.items() if items]


def _reviewers(review: Review) -> list[Block]:
    reviewers = review.routing.reviewer_recommendations
    # Names stand in code, where GitHub notifies nobody.
    items: list[Text] = [(quoted(each.name), f": {each.reason}{_load(each)}") for each in reviewers.primary_reviewers]
    if not review.needs_human:
        return [Fold("Who to ask, if you want a review", [Bullets(items)])] if items else []
    if optional := [quoted(each.name) for each in reviewers.optional_reviewers]:
        items.append(f"Optional: {listing(optional, len(optional))}.")
    warnings: list[Text] = [warning for warning in review.routing.warnings if warning not in review.warnings]
    lists = [Bullets(items), Bullets(warnings, are_warnings=True)]
    return [Fold("Reviewers", [each for each in lists if each.items])]


def _short_list(items: list[Text], limit: int = _LONGEST_LIST) -> Bullets:
    return shortened(items, limit, "--format json")


def _ranges(lines: list[int]) -> str:
    runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0]))
    return listing([f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs], _LONGEST_LIST)


def _load(reviewer: PrimaryReviewer) -> str:
    return "" if reviewer.open_reviews is None else f" {reviewer.workload_note}"
