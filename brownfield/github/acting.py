"""Puts a review on its pull request, and takes an outdated one off when there is no new one to put there."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from brownfield.change.analysis import with_opinions
from brownfield.errors import BrownfieldError
from brownfield.github.assigning import owners_to_tag, request_reviewers
from brownfield.github.client import Client
from brownfield.github.comment import OwnComments, find_own_comments, post_comment, withdraw_comments
from brownfield.github.merge_check import NOT_RATED, check_merge, publish_check
from brownfield.patterns import regex
from brownfield.review.log import Action
from brownfield.review.routing import Prepared, Review, routed

_LOW_LABEL = "merge-risk:low"
_OWN_LABEL = regex(r"(?:merge-risk|needs-human-merge):(?:low|medium|high)", re.IGNORECASE)


class Steps(msgspec.Struct, frozen=True, kw_only=True):
    """What to do on GitHub once a pull request is rated."""

    post: bool = False  # keep a comment and labels
    assign: bool = False  # request reviewers
    check: bool = False  # make the merge check
    status: bool = False  # make it, and set it as a commit status
    queue_commit: str | None = None  # the merge queue's commit, which then takes the status in place of the head

    @property
    def needs_github(self) -> bool:
        """Whether there is anything to do."""
        return self.post or self.assign or self.check or self.status


class ActedReview(msgspec.Struct, frozen=True):
    """A review, with any raises that its comment kept, and what became of acting on it."""

    review: Review
    action: Action
    failures: list[BrownfieldError] = []


def act(prepared: Prepared, steps: Steps) -> ActedReview:
    """Takes the steps that were asked for. A failure is returned, not raised, as the review is still to be shown."""
    change, analysis = prepared.change, prepared.analysis
    assert change.github and change.pull_request
    client, action = Client(change.github, change.pull_request), Action()
    try:
        comments = find_own_comments(client)
        kept = comments.raises_to_keep(analysis.head_sha, analysis.opinions)
        prepared = msgspec.structs.replace(prepared, analysis=with_opinions(analysis, kept))
        head = client.current_head()
    except BrownfieldError as error:
        withdraw(client, steps, analysis.head_sha)
        return _outcome(routed(prepared), action, [error])
    review = routed(prepared)
    if head != review.head_sha:
        client = Client(change.github, msgspec.structs.replace(change.pull_request, head_sha=head))
        withdraw(client, steps, review.head_sha)
        message = f"The pull request's head has moved to {head[:12]}, so {review.head_sha!s:.12} is out of date."
        hint = "Fetch it and run again. In CI, the newer commit has its own run."
        return _outcome(review, action, [BrownfieldError(message, hint)])
    return _outcome(review, action, _take_steps(client, review, comments, steps, action))


def withdraw(client: Client, steps: Steps, attempted: str | None) -> None:
    """After a failure to rate the commit `attempted`, fails the check and removes the last rating's labels and comment.

    Each part is tried alone, and its own failure is dropped, as the caller has the first cause to report.
    """
    head = client.pull_request.head_sha
    if steps.status and (attempted == head or steps.queue_commit):
        with suppress(BrownfieldError):
            publish_check(client, NOT_RATED, steps.queue_commit)
    if not steps.post:
        return
    with suppress(BrownfieldError):
        comments = find_own_comments(client)
        if attempted != head and comments.rate(head):
            return  # a late run for an older commit must not undo the newer one's work
        withdraw_comments(client, comments)
    with suppress(BrownfieldError):
        _set_labels(client, [], Action())


def _take_steps(
    client: Client, review: Review, comments: OwnComments, steps: Steps, action: Action
) -> list[BrownfieldError]:
    """Each step is tried whatever became of the last, so that a stale `low` is not left standing."""
    failures: list[BrownfieldError] = []
    reviewers, tagged = review.routing.reviewer_recommendations, []
    if steps.assign and review.verdict == "high":
        with _collecting(failures):
            tagged = owners_to_tag(client, reviewers)
    if steps.post or tagged:
        with _collecting(failures):
            action.comment = post_comment(client, review, comments, tagged)
            action.tagged = tagged
    if steps.post:
        with _collecting(failures):
            _set_labels(client, review.labels, action)
    if steps.assign and review.verdict != "high":
        with _collecting(failures):
            request_reviewers(client, reviewers, action)
    if steps.check or steps.status:
        action.merge_check = msgspec.structs.replace(NOT_RATED, description="The reviews could not be read.")
        with _collecting(failures):
            action.merge_check = check_merge(client, review)
        if steps.status:
            with _collecting(failures):
                action.status = publish_check(client, action.merge_check, steps.queue_commit)
    return failures


@contextmanager
def _collecting(failures: list[BrownfieldError]) -> Iterator[None]:
    try:
        yield
    except BrownfieldError as error:
        failures.append(error)


def _outcome(review: Review, action: Action, failures: list[BrownfieldError]) -> ActedReview:
    action.error = failures[0].message if failures else None
    return ActedReview(review, action, failures)


def _set_labels(client: Client, wanted: list[str], action: Action) -> None:
    """Makes `wanted` Brownfield's only labels. The stale ones go first: with no label at all, no gate opens."""
    try:
        present = {name.lower(): name for name in client.labels() if _OWN_LABEL.fullmatch(name)}
    except BrownfieldError:
        if _LOW_LABEL not in wanted:
            client.remove_label(_LOW_LABEL)
        raise
    for name in [name for lower, name in present.items() if lower not in wanted]:
        client.remove_label(name)
        action.labels_removed.append(name)
    if missing := [name for name in wanted if name not in present]:
        client.add_labels(missing)
        action.labels_added = missing
