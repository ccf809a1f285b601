import os
import sys
from typing import Annotated, Literal

import typer

from brownfield.change.patch import MAX_DIFF_BYTES
from brownfield.change.request import LEVELS, Level, Request, parse_opinion
from brownfield.cli.options import Directory
from brownfield.errors import BrownfieldError
from brownfield.render.machine import to_json

Format = Literal["text", "markdown", "json", "points", "assessment"]


def command(
    target: Annotated[
        str | None, typer.Argument(help="A pull request's number or URL, a range A...B, or a base branch.")
    ] = None,
    base: Annotated[str | None, typer.Option(metavar="REF", help="What the change will be merged into.")] = None,
    head: Annotated[str | None, typer.Option(metavar="REF", help="The change's last commit. Default: HEAD.")] = None,
    diff: Annotated[str | None, typer.Option(metavar="FILE", help="Score a unified diff; - reads stdin.")] = None,
    output_format: Annotated[Format, typer.Option("--format", help="The form of the answer.")] = "text",
    fail_on: Annotated[Literal["medium", "high"] | None, typer.Option(help="Exit 1 at this level or above.")] = None,
    opinions: Annotated[
        list[str] | None,
        typer.Option("--raise", metavar="RATER=LEVEL:REASON", help="Add an opinion to architecture or precision."),
    ] = None,
    coverage: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A coverage report of the head. Can be repeated.")
    ] = None,
    directory: Directory = ".",
) -> None:
    """How risky is this change, and must a human merge it?"""
    request = Request(
        directory=directory,
        target=target,
        base=base,
        head=head,
        opinions=tuple(map(parse_opinion, opinions or ())),
        diff=None if diff is None else _read_diff(directory, diff),
        coverage=tuple(coverage or ()),
    )
    level = _print_points(request) if output_format == "points" else _print_analysis(request, output_format)
    if fail_on and LEVELS.index(level) >= LEVELS.index(fail_on):
        raise typer.Exit(1)


def _print_points(request: Request) -> Level:
    """Needs no map, and so imports none of its code."""
    from brownfield.change.points import score_points
    from brownfield.change.selection import read_change

    if request.opinions:
        raise BrownfieldError("`--raise` acts on the verdict, which `points` does not give.", "Use `--format json`.")
    points = score_points(read_change(request).files)
    sys.stdout.write(to_json(points))
    return points.level


def _print_analysis(request: Request, output_format: Format) -> Level:
    from brownfield.change.analysis import analyse
    from brownfield.cli.output import show
    from brownfield.cli.progress import shown_progress
    from brownfield.render.change import change_comment, change_view

    with shown_progress() as progress:
        analysis = analyse(request, progress)
    if output_format == "assessment":
        from brownfield.render.change_block import assessment_block

        sys.stdout.write(assessment_block(analysis.assessment))
    elif output_format == "markdown":
        sys.stdout.write(change_comment(analysis, change_view(analysis)))
    else:
        show(analysis, output_format, change_view)
    return analysis.verdict


def _read_diff(directory: str, name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(MAX_DIFF_BYTES + 1)
    try:
        with open(os.path.join(directory, name), "rb") as file:
            return file.read(MAX_DIFF_BYTES + 1)
    except OSError as error:
        raise BrownfieldError(f"Cannot read {name}: {error.strerror}.", "Name a diff file, or - for stdin.") from error
