"""The merge check: a pull request may merge if it is low risk, or if enough people have approved its head.

It is published as a commit status, not as a job's result. GitHub keeps a job's result for each event that ran it, so
one that failed on a push would go on blocking after the run for an approval had passed. A status replaces the last.
"""

import os

from brownfield.change.reading.gh import Account
from brownfield.github.client import Client, SubmittedReview
from brownfield.history.people import is_bot
from brownfield.review.log import MergeCheck
from brownfield.review.routing import Review
from brownfield.text import count, listing

NOT_RATED = MergeCheck("error", "This commit could not be rated.")

_DECISIONS = ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")  # a later comment leaves any of these standing
_LONGEST_DESCRIPTION = 140


def check_merge(client: Client, review: Review) -> MergeCheck:
    """Decides whether the rated commit may merge, from its verdict and the reviews so far."""
    if review.verdict == "low":
        return MergeCheck("success", "Low risk: no approval is needed.")
    approved, objecting = [], []
    for login, decision in _latest_decisions(client).items():
        if decision.state == "APPROVED" and decision.commit_id == review.head_sha and client.can_write(login):
            approved.append(login)
        # A request for changes outlasts a push, until its author approves or it is dismissed.
        elif decision.state == "CHANGES_REQUESTED" and client.can_write(login):
            objecting.append(login)
    risk = f"{review.verdict.capitalize()} risk"
    if objecting:
        return MergeCheck("failure", f"{risk}: changes requested by {listing(objecting, 2)}.", approved, objecting)
    required = review.routing.reviewer_recommendations.required_approvals
    if len(approved) < required:
        progress = f"{len(approved)} of {count(required, 'approval')}"
        return MergeCheck("pending", f"{risk}: this commit has {progress} from people with write access.", approved)
    return MergeCheck("success", f"{risk}: approved by {listing(approved)}.", approved)


def publish_check(client: Client, check: MergeCheck, queue_commit: str | None) -> str:
    """Sets the status on the pull request's head, or on its commit in the merge queue. Returns the status's name."""
    pull_request = client.pull_request
    # A status belongs to a commit. With the base in its name, a pass against one branch opens no other.
    name = f"brownfield/{pull_request.base_branch}"
    # No review runs the queue's check again, so waiting would only hold up the pull requests behind it.
    state = "failure" if queue_commit and check.state == "pending" else check.state
    description = check.description[:_LONGEST_DESCRIPTION]
    link = _workflow_run_url() or pull_request.url
    client.set_status(queue_commit or pull_request.head_sha, name, state, description, link)
    return name


def _workflow_run_url() -> str | None:
    """The page with this run's summary and log, in GitHub Actions."""
    server, repository, run = (os.environ.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID"))
    return f"{server}/{repository}/actions/runs/{run}" if server and repository and run else None


def _latest_decisions(client: Client) -> dict[str, SubmittedReview]:
    """Each person's last approval or request for changes, by login, without the author and bots."""
    author = client.pull_request.author.lower()
    return {
        review.user.login: review
        for review in client.reviews()
        if review.state in _DECISIONS and review.user and _is_person(review.user)
        if review.user.login.lower() != author
    }


def _is_person(account: Account) -> bool:
    """GitHub marks apps as bots. A machine user is an ordinary account, known only by its name."""
    return account.type == "User" and not is_bot(account.login, "")
