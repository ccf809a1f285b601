"""`--assign`: requests reviewers, or at high risk chooses the owners whom the comment tags."""

import re

from brownfield.change.reading.gh import UNPROCESSABLE, GitHubError
from brownfield.errors import BrownfieldError
from brownfield.github.client import Client
from brownfield.patterns import regex
from brownfield.review.log import Action
from brownfield.review.reviewers import OptionalReviewer, Recommendations
from brownfield.text import listing

_GITHUB_HANDLE = regex(r"@[A-Za-z0-9][\w-]{0,38}(?:/[\w.-]{1,100})?", re.ASCII)
_MOST_TAGGED = 15
# A workflow's own token cannot see the organisation: requesting a team fails, and mentioning one notifies nobody.
_WORKFLOW_LOGIN = "github-actions[bot]"


def request_reviewers(client: Client, reviewers: Recommendations, action: Action) -> None:
    """Requests each primary reviewer once in the pull request's life. Optional ones stand in for any who are refused.

    They are requested one at a time, as one outsider fails a whole request.
    """
    have_reviewed = [f"@{review.user.login}" for review in client.reviews() if review.user]
    already_asked = {handle.lower() for handle in (*have_reviewed, *client.ever_requested())}
    asked: list[OptionalReviewer] = []
    unseen_teams: list[OptionalReviewer] = []
    refusal = None
    for reviewer in (*reviewers.primary_reviewers, *reviewers.optional_reviewers):
        if len(asked) == len(reviewers.primary_reviewers):
            break
        if not (handle := _usable_handle(client, reviewer)):
            action.not_requested.append(reviewer.name)
            continue
        try:
            if handle.lower() not in already_asked:
                client.request_review(handle)
                action.requested.append(handle)
            asked.append(reviewer)
        except GitHubError as error:
            if error.status != UNPROCESSABLE:
                raise
            action.not_requested.append(handle)
            if _is_team(handle) and not _sees_teams(client):
                unseen_teams.append(reviewer)
            else:
                refusal = error
    missing = [each.name for each in reviewers.primary_reviewers if each.required and each not in asked + unseen_teams]
    if missing or (refusal and not asked):
        cause = refusal.message if refusal else "no handle is known"
        hint = "A reviewer needs a handle (see `review.handles`) and access to the repository."
        names = listing(missing or action.not_requested)
        raise BrownfieldError(f"Could not request a review from {names}: {cause}", hint)


def owners_to_tag(client: Client, reviewers: Recommendations) -> list[str]:
    """The handles of the owners, or else of the primary reviewers. People join teams that cannot be notified."""
    everyone = [*reviewers.primary_reviewers, *reviewers.optional_reviewers]
    handles = {each: handle for each in everyone if (handle := _usable_handle(client, each))}
    owners = [handle for each, handle in handles.items() if each.code_owner or each.required]
    tagged = owners or [handle for each, handle in handles.items() if each in reviewers.primary_reviewers]
    if tagged and all(map(_is_team, tagged)) and not _sees_teams(client):
        people = [handle for handle in handles.values() if not _is_team(handle)][: reviewers.required_approvals]
        return tagged[: _MOST_TAGGED - len(people)] + people
    return tagged[:_MOST_TAGGED]


def _usable_handle(client: Client, reviewer: OptionalReviewer) -> str | None:
    """A team is asked for by its bare name, which another organisation's team must not be taken for."""
    handle, organisation = reviewer.handle or "", client.pull_request.repository.partition("/")[0]
    is_foreign = _is_team(handle) and not handle.lower().startswith(f"@{organisation.lower()}/")
    return handle if _GITHUB_HANDLE.fullmatch(handle) and not is_foreign else None


def _is_team(handle: str) -> bool:
    return "/" in handle


def _sees_teams(client: Client) -> bool:
    return client.own_login() != _WORKFLOW_LOGIN
