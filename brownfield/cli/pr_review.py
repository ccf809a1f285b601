"""The part of `pr` that needs the whole analysis: it routes the change, acts on it, and prints it."""

import contextlib
import os
import sys
from collections.abc import Iterator

import msgspec

from brownfield.change.reading.gh import locate_pull_request, names_pull_request
from brownfield.change.reading.selection import Change, warning_of_uncommitted_work
from brownfield.change.request import Request
from brownfield.change.short_verdict import short_verdict
from brownfield.cli.output import show
from brownfield.cli.progress import shown_progress
from brownfield.errors import BrownfieldError
from brownfield.github.acting import ActedReview, Steps, act, withdraw
from brownfield.github.client import Client
from brownfield.preloading import preloading
from brownfield.render.change import change_comment, review_view
from brownfield.render.machine import assessment_block, to_json
from brownfield.repository.location import find_repository
from brownfield.review.inputs import Inputs
from brownfield.review.links import site_of
from brownfield.review.log import Action, log_line, open_log
from brownfield.review.routing import Review, prepare, routed
from brownfield.text import listing, printable


def review_and_act(request: Request, inputs: Inputs, steps: Steps, output_format: str, log: str | None) -> ActedReview:
    """Rates the change, takes the steps, and prints the review, also where a step fails."""
    with contextlib.ExitStack() as stack:
        with withdrawing_on_failure(request, steps), shown_progress() as progress:
            # The log is opened first, so that no rating is posted which could not be recorded.
            log_file = None if log is None else stack.enter_context(open_log(os.path.join(request.directory, log)))
            prepared = prepare(request, inputs, progress)
        acted = act(prepared, steps) if steps.needs_github else ActedReview(routed(prepared), Action())
        if log_file:
            log_file.write(log_line(acted.review, prepared.change, acted.action))
    with preloading("brownfield.render.terminal") if output_format == "text" else contextlib.nullcontext():
        notes = _notes(request, prepared.change, acted)  # for which git scans the working tree
    _print(acted.review, prepared.change, output_format)
    for note in notes:
        print(printable(note), file=sys.stderr)
    return acted


def require_pull_request(request: Request) -> Request:
    """Refuses a request for anything else. In a workflow that a pull request started, its number can be left out."""
    reference = os.environ.get("GITHUB_REF", "")
    if request.target is None and reference.startswith("refs/pull/"):
        request = msgspec.structs.replace(request, target=reference.split("/")[2])
    if not (request.target and names_pull_request(request.target)):
        message = "`--post`, `--assign`, `--status` and `--fail-on unapproved` need a pull request."
        raise BrownfieldError(message, "Give its number or URL, as in `brownfield pr 42 --post`.")
    return request


@contextlib.contextmanager
def withdrawing_on_failure(request: Request, steps: Steps) -> Iterator[None]:
    """If the block raises, there will be no new rating to post, so the last one is taken off the pull request."""
    try:
        yield
    except Exception:
        if request.target and (steps.post or steps.status):
            with contextlib.suppress(BrownfieldError):
                github, number = locate_pull_request(request.directory, request.target)
                pull_request = github.pull_request(number)
                head = request.head or pull_request.head_sha
                attempted = find_repository(request.directory).commit_id(head) or head
                withdraw(Client(github, pull_request), steps, attempted)
        raise


def _notes(request: Request, change: Change, acted: ActedReview) -> list[str]:
    """What the user should know beside the review."""
    notes = [f"warning: {warning}" for warning in warning_of_uncommitted_work(request, change)]
    action, pull_request = acted.action, change.pull_request
    if pull_request and change.base and not request.base and change.base.sha != pull_request.base_sha:
        notes.append(
            f"warning: This clone lacks the tip of {pull_request.base_branch}, so only the settings are the tip's. "
            "Run `git fetch` for its CODEOWNERS and attributes too."
        )
    if action.not_requested and not acted.failures:
        notes.append(
            f"warning: Not requested: {listing(action.not_requested, 10)}. A reviewer needs a known handle and access, "
            "and a team needs a token that can see the organisation."
        )
    if action.merge_check:
        notes.append(f"Merge check: {action.merge_check.state}. {action.merge_check.description}")
    return notes


def _print(review: Review, change: Change, output_format: str) -> None:
    if output_format == "assessment":
        sys.stdout.write(assessment_block(review.assessment))
    elif output_format == "markdown":
        sys.stdout.write(change_comment(review, site_of(change)))
    elif output_format == "verdict":
        sys.stdout.write(to_json(short_verdict(review)))
    elif output_format == "sarif":
        from brownfield.render.sarif import to_sarif

        sys.stdout.write(to_sarif(review))
    elif output_format in ("points", "routing"):
        sys.stdout.write(to_json(review.points if output_format == "points" else review.routing))
    else:
        show(review, output_format, review_view)
