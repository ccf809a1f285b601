"""Puts a review on its pull request."""

import re
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from brownfield.change.analysis import with_opinions
from brownfield.change.reading.gh import GitHubError
from brownfield.errors import BrownfieldError
from brownfield.github.client import Client
from brownfield.github.comment import Posted, comment_body, find_posted
from brownfield.review.log import Action
from brownfield.review.reviewers import OptionalReviewer
from brownfield.review.routing import Prepared, Review, routed
from brownfield.text import listing

_OWN_LABEL = re.compile(r"(?:merge-risk|needs-human-merge):(?:low|medium|high)", re.IGNORECASE)
_GITHUB_HANDLE = re.compile(r"@[A-Za-z0-9][\w-]{0,38}(?:/[\w.-]{1,100})?", re.ASCII)
_MOST_TAGGED = 15
_UNPROCESSABLE = 422
_HINTS = {
    403: "The token needs `pull-requests: write`. On a fork's pull request it is read-only: leave out `--post`.",
    422: "GitHub refused the request as it stands. The result above is complete.",
}


class Outcome(NamedTuple):
    review: Review  # with any raise that was kept
    action: Action
    failure: BrownfieldError | None = None


def act(prepared: Prepared, *, post: bool, assign: bool) -> Outcome:
    """A failure is returned and not raised, as the review is still to be shown."""
    change, analysis, action = prepared.change, prepared.analysis, Action()
    assert change.github and change.pull_request
    client = Client(change.github, change.pull_request.number)
    try:
        posted = find_posted(client)
    except BrownfieldError as error:
        return _failed(routed(prepared), action, error)
    kept = posted.opinions_to_add(analysis.head_sha, analysis.opinions)
    review = routed(msgspec.structs.replace(prepared, analysis=with_opinions(analysis, kept)))
    tagged = _owners_to_tag(review) if assign and review.verdict == "high" else []
    if failure := _attempt(lambda: _require_same_head(client, review)):
        return _failed(review, action, failure)
    # Each step is tried whatever became of the last, so that a stale `low` is not left standing.
    failures = [
        _attempt(lambda: _comment(client, review, posted, tagged, action)) if post or tagged else None,
        _attempt(lambda: _label(client, review, action)) if post else None,
        _attempt(lambda: _request(client, review, action)) if assign and review.verdict != "high" else None,
    ]
    failure = next(filter(None, failures), None)
    return _failed(review, action, failure) if failure else Outcome(review, action)


def _attempt(step: Callable[[], None]) -> BrownfieldError | None:
    try:
        step()
    except BrownfieldError as error:
        return error
    return None


def _failed(review: Review, action: Action, error: BrownfieldError) -> Outcome:
    if isinstance(error, GitHubError) and error.status:
        hint = "GitHub had a fault; run it again." if error.status >= 500 else _HINTS.get(error.status, error.hint)
        error = BrownfieldError(f"Could not update the pull request: {error.message}", hint)
    action.error = error.message
    return Outcome(review, action, error)


def _require_same_head(client: Client, review: Review) -> None:
    if (head := client.head_sha()) != review.head_sha:
        message = (
            f"The pull request's head has moved to {head[:12]}, from {review.head_sha!s:.12}, so nothing was sent."
        )
        raise BrownfieldError(message, "Fetch it and run again. In CI, the newer commit has its own run.")


def _comment(client: Client, review: Review, posted: Posted, tagged: list[str], action: Action) -> None:
    body = comment_body(review, posted, tagged).rstrip("\n")
    if posted.comment is None:
        client.add_comment(body)
        action.comment = "created"
    elif posted.comment.body.rstrip() == body:
        action.comment = "unchanged"
    else:
        client.edit_comment(posted.comment, body)
        action.comment = "updated"
    action.tagged = tagged


def _label(client: Client, review: Review, action: Action) -> None:
    """The stale ones go first: with no label at all, no gate opens."""
    present = {name.lower(): name for name in client.labels() if _OWN_LABEL.fullmatch(name)}
    for name in [name for lower, name in present.items() if lower not in review.labels]:
        client.remove_label(name)
        action.labels_removed.append(name)
    if missing := [name for name in review.labels if name not in present]:
        client.add_labels(missing)
        action.labels_added = missing


def _request(client: Client, review: Review, action: Action) -> None:
    """One at a time, as one outsider fails a whole request. An optional reviewer stands in for each who is refused."""
    reviewers = review.routing.reviewer_recommendations
    have_reviewed = {handle.lower() for handle in client.past_reviewers()}
    asked: list[OptionalReviewer] = []
    refusal = None
    for reviewer in (*reviewers.primary_reviewers, *reviewers.optional_reviewers):
        if len(asked) == len(reviewers.primary_reviewers):
            break
        if not (handle := _handle_on(review, reviewer)):
            action.not_requested.append(reviewer.name)
            continue
        try:
            if handle.lower() not in have_reviewed:  # every push would call them back
                client.request_review(handle)
                action.requested.append(handle)
            asked.append(reviewer)
        except GitHubError as error:
            if error.status != _UNPROCESSABLE:
                raise
            action.not_requested.append(handle)
            refusal = error
    required = [each.name for each in reviewers.primary_reviewers if each.required and each not in asked]
    if required or (refusal and not asked):
        cause = refusal.message if refusal else "no handle is known"
        hint = "A reviewer needs a handle (see `review.handles`) and access to the repository."
        raise BrownfieldError(
            f"Could not request a review from {listing(required or action.not_requested)}: {cause}", hint
        )


def _owners_to_tag(review: Review) -> list[str]:
    """Without owners, those who know the code best."""
    reviewers = review.routing.reviewer_recommendations
    everyone = [*reviewers.primary_reviewers, *reviewers.optional_reviewers]
    for chosen in ([each for each in everyone if each.code_owner or each.required], reviewers.primary_reviewers):
        if handles := [handle for each in chosen if (handle := _handle_on(review, each))]:
            return handles[:_MOST_TAGGED]
    return []


def _handle_on(review: Review, reviewer: OptionalReviewer) -> str | None:
    """A team is asked for by its bare name, which another organisation's team must not be taken for."""
    assert review.pull_request
    handle, organisation = reviewer.handle or "", review.pull_request.repository.partition("/")[0]
    is_foreign = "/" in handle and not handle.lower().startswith(f"@{organisation.lower()}/")
    return handle if _GITHUB_HANDLE.fullmatch(handle) and not is_foreign else None
