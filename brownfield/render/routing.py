"""A change's analysis with its reviewers, for people."""

from brownfield.render.change import change_view
from brownfield.render.document import Block, Bullets, Heading, Text, warning_blocks
from brownfield.review.reviewers import PrimaryReviewer
from brownfield.review.routing import Review
from brownfield.text import count, listing, quoted


def review_view(review: Review) -> list[Block]:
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


def _load(reviewer: PrimaryReviewer) -> str:
    return "" if reviewer.open_reviews is None else f" {reviewer.workload_note}"
