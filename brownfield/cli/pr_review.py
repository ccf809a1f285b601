"""The part of `pr` that needs the whole analysis: it routes the change, acts on it, and prints it."""

import contextlib
import os
import sys

import msgspec

from brownfield.change.request import Request
from brownfield.cli.output import show
from brownfield.cli.progress import shown_progress
from brownfield.errors import BrownfieldError
from brownfield.render.change import change_comment
from brownfield.render.machine import to_json
from brownfield.render.routing import review_view
from brownfield.review.inputs import Inputs
from brownfield.review.log import Action, log_line, open_log
from brownfield.review.routing import Review, prepare, routed
from brownfield.text import listing, printable


def review_and_act(
    request: Request, inputs: Inputs, output_format: str, *, post: bool, assign: bool, log: str | None
) -> tuple[Review, BrownfieldError | None]:
    """Prints the review, also where acting on it fails."""
    if post or assign:
        request = _of_a_pull_request(request)
    with contextlib.nullcontext() if log is None else open_log(os.path.join(request.directory, log)) as log_file:
        with shown_progress() as progress:
            prepared = prepare(request, inputs, progress)
        if post or assign:
            from brownfield.github.acting import act

            review, action, failure = act(prepared, post=post, assign=assign)
        else:
            review, action, failure = routed(prepared), Action(), None
        if log_file:
            log_file.write(log_line(review, prepared.change, action))
    _print(review, output_format)
    if action.not_requested and not failure:
        names = printable(listing(action.not_requested, 10))
        print(f"warning: Not requested, having no known handle or no access: {names}.", file=sys.stderr)
    return review, failure


def _of_a_pull_request(request: Request) -> Request:
    """In a workflow that a pull request started, its number can be left out."""
    from brownfield.change.reading.gh import named_pull_request

    reference = os.environ.get("GITHUB_REF", "")
    if request.target is None and reference.startswith("refs/pull/"):
        request = msgspec.structs.replace(request, target=reference.split("/")[2])
    if not (request.target and named_pull_request(request.directory, request.target)):
        hint = "Give its number or URL, as in `brownfield pr 42 --post`."
        raise BrownfieldError("`--post` and `--assign` need a pull request.", hint)
    return request


def _print(review: Review, output_format: str) -> None:
    if output_format == "assessment":
        from brownfield.render.change_block import assessment_block

        sys.stdout.write(assessment_block(review.assessment))
    elif output_format == "markdown":
        sys.stdout.write(change_comment(review, review_view(review)))
    elif output_format in ("points", "routing"):
        sys.stdout.write(to_json(review.points if output_format == "points" else review.routing))
    else:
        show(review, output_format, review_view)
