"""`brownfield check`: its options, and its gate."""

import os
import shlex
import sys
from typing import Annotated, Literal

import typer

from brownfield.change.request import LEVELS
from brownfield.cli.options import Directory, Everything, TextOrJson
from brownfield.cli.progress import shown_progress
from brownfield.repository.location import folder_in_repository
from brownfield.text import printable

_FAIL_ON_HELP = "Exit 1 where something is certainly broken, at this verdict or above, or never."


def command(
    staged: Annotated[bool, typer.Option("--staged", help="Check the index, and not the working tree.")] = False,
    base: Annotated[
        str | None, typer.Option(metavar="REF", help="Also the branch's commits, from its merge base with REF.")
    ] = None,
    fail_on: Annotated[Literal["broken", "medium", "high", "never"], typer.Option(help=_FAIL_ON_HELP)] = "broken",
    everything: Everything = False,
    output_format: TextOrJson = "text",
    directory: Directory = ".",
) -> None:
    """What does my uncommitted work break, and which tests should I run?"""
    from brownfield.change.check import check

    with shown_progress() as progress:
        answer = check(directory, staged=staged, base=base, progress=progress)
    if output_format == "json":
        from brownfield.render.machine import to_json

        sys.stdout.write(to_json(answer))
    else:
        from brownfield.render.check import check_text

        sys.stderr.writelines(f"warning: {printable(warning)}\n" for warning in answer.warnings if answer.files)
        is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        coloured = bool(is_terminal or os.environ.get("FORCE_COLOR")) and not os.environ.get("NO_COLOR")
        folder = folder_in_repository(directory)
        options = (" --staged" if staged else "") + (f" --base {shlex.quote(base)}" if base else "")
        sys.stdout.write(check_text(answer, folder=folder, options=options, everything=everything, coloured=coloured))
    if fail_on == "broken":
        fails = answer.broken
    else:
        fails = fail_on != "never" and LEVELS.index(answer.verdict or "low") >= LEVELS.index(fail_on)
    if fails:
        raise typer.Exit(1)
