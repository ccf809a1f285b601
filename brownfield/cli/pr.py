"""`brownfield pr`: its options, and its gate."""

import os
import re
import sys
from typing import Annotated, Literal

import typer
from msgspec.structs import replace

from brownfield.change.reading.patch import MAX_DIFF_BYTES
from brownfield.change.request import LEVELS, Level, Request, parse_opinion
from brownfield.cli.options import Directory
from brownfield.errors import BrownfieldError
from brownfield.render.machine import to_json
from brownfield.text import decode, printable

Format = Literal["text", "markdown", "json", "points", "assessment", "routing", "verdict", "sarif"]
_TARGET_HELP = (
    "A pull request's number or URL, a range A...B, or a base branch. The default base is origin's default "
    "branch, main or master. Uncommitted work is left out; `check` rates it."
)
_FAIL_ON_HELP = "Exit 1 at this level or above; with unapproved, unless the pull request is low or has its approvals."


def command(
    target: Annotated[str | None, typer.Argument(metavar="[TARGET]", help=_TARGET_HELP)] = None,
    base: Annotated[str | None, typer.Option(metavar="REF", help="What the change will be merged into.")] = None,
    head: Annotated[str | None, typer.Option(metavar="REF", help="The change's last commit. Default: HEAD.")] = None,
    diff: Annotated[str | None, typer.Option(metavar="FILE", help="Score a unified diff; - reads stdin.")] = None,
    output_format: Annotated[Format, typer.Option("--format", help="The form of the answer.")] = "text",
    fail_on: Annotated[Literal["medium", "high", "unapproved"] | None, typer.Option(help=_FAIL_ON_HELP)] = None,
    opinions: Annotated[
        list[str] | None,
        typer.Option("--raise", metavar="RATER=LEVEL:REASON", help="Add an opinion to architecture or precision."),
    ] = None,
    coverage: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A coverage report of the head. Can be repeated.")
    ] = None,
    author: Annotated[str | None, typer.Option(metavar="WHO", help="Who wrote it, and so cannot review it.")] = None,
    expertise: Annotated[str | None, typer.Option(metavar="FILE", help="JSON: reviewers by path pattern.")] = None,
    workload: Annotated[str | None, typer.Option(metavar="FILE", help="JSON: open reviews by reviewer.")] = None,
    post: Annotated[bool, typer.Option("--post", help="Keep a comment and labels on the pull request.")] = False,
    assign: Annotated[bool, typer.Option("--assign", help="Request the reviewers; at high, tag the owners.")] = False,
    status: Annotated[bool, typer.Option("--status", help="Set the merge check as a commit status.")] = False,
    queue_commit: Annotated[
        str | None, typer.Option(metavar="SHA", help="Set the status on this commit of the merge queue instead.")
    ] = None,
    annotate: Annotated[
        bool, typer.Option("--annotate", help="Mark the places to read in GitHub Actions, through stderr.")
    ] = False,
    log: Annotated[str | None, typer.Option(metavar="FILE", help="Append the result as a line of JSON.")] = None,
    directory: Directory = ".",
) -> None:
    """How risky is this change, who reviews it, and must a human merge it?"""
    request = Request(directory=directory, target=target, base=base, head=head, coverage=tuple(coverage or ()))
    needs_approval = fail_on == "unapproved"
    if queue_commit is not None and not (status and re.fullmatch(r"[0-9a-f]{40,64}", queue_commit)):
        raise BrownfieldError("`--queue-commit` needs `--status` and a full commit id.", "Give both, or leave it out.")
    if output_format == "points" and opinions:
        raise BrownfieldError("`--raise` acts on the verdict, which `points` does not give.", "Use `--format json`.")
    if output_format == "points" and not (post or assign or status or needs_approval or annotate or log):
        level = _print_points(_with_diff(request, diff, is_gated=bool(fail_on)))
    else:
        from brownfield.cli.pr_review import require_pull_request, review_and_act, withdrawing_on_failure
        from brownfield.github.acting import Steps
        from brownfield.review.inputs import read_inputs

        steps = Steps(post=post, assign=assign, check=needs_approval, status=status, queue_commit=queue_commit)
        if steps.needs_github:
            request = require_pull_request(request)
        with withdrawing_on_failure(request, steps):
            request = replace(request, opinions=tuple(map(parse_opinion, opinions or ())))
            request = _with_diff(request, diff, is_gated=bool(fail_on or post or status))
            inputs = read_inputs(directory, author=author, expertise=expertise, workload=workload)
        acted = review_and_act(request, inputs, steps, output_format, log)
        if annotate:
            from brownfield.github.annotations import annotations

            sys.stderr.writelines(f"{line}\n" for line in annotations(acted.review))
        # Not raised, as stdout already holds the result.
        for failure in acted.failures:
            print(f"error: {printable(failure.message)}\nhint: {printable(failure.hint)}", file=sys.stderr)
        if acted.failures:
            raise typer.Exit(2)
        if needs_approval and not (acted.action.merge_check and acted.action.merge_check.state == "success"):
            raise typer.Exit(1)
        level = acted.review.points.level if output_format == "points" else acted.review.verdict
    if fail_on in ("medium", "high") and LEVELS.index(level) >= LEVELS.index(fail_on):
        raise typer.Exit(1)


def _print_points(request: Request) -> Level:
    """Needs no map, and so imports none of its code."""
    from brownfield.change.rating.points import score_points
    from brownfield.change.reading.selection import read_change, warning_of_uncommitted_work

    change = read_change(request)
    points = score_points(change.files)
    sys.stdout.write(to_json(points))
    for warning in warning_of_uncommitted_work(request, change):
        print(f"warning: {warning}", file=sys.stderr)
    return points.level


def _with_diff(request: Request, name: str | None, *, is_gated: bool) -> Request:
    """The request with the content of `--diff`, if that was given."""
    if name is None:
        return request
    diff = _read_diff(request.directory, name)
    if is_gated and not decode(diff).strip():
        hint = "Check the command that made it: a `git diff` that fails prints nothing. Or name the base and head."
        raise BrownfieldError("The diff is empty, so it cannot pass a gate.", hint)
    return replace(request, diff=diff)


def _read_diff(directory: str, name: str) -> bytes:
    if name == "-":
        if sys.stdin.isatty():
            print("Waiting for a diff on standard input.", file=sys.stderr)
        return sys.stdin.buffer.read(MAX_DIFF_BYTES + 1)
    try:
        with open(os.path.join(directory, name), "rb") as file:
            return file.read(MAX_DIFF_BYTES + 1)
    except OSError as error:
        raise BrownfieldError(f"Cannot read {name}: {error.strerror}.", "Name a diff file, or - for stdin.") from error
