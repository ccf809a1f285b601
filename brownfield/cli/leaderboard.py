from typing import Annotated, Literal

import typer

from brownfield.answers.leaderboard import leaderboard
from brownfield.cli.options import Directory, NoRefresh
from brownfield.cli.output import query, show
from brownfield.render.leaderboard import leaderboard_view


def command(
    path: Annotated[str | None, typer.Argument(help="Only this folder. By default, the whole repository.")] = None,
    top: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many files to list.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="List every source file.")] = False,
    output_format: Annotated[
        Literal["text", "markdown", "json"], typer.Option("--format", help="The form of the answer.")
    ] = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Where is the risk?"""
    limit = None if everything else top
    board = query(directory, lambda project: leaderboard(project, path, top=limit), no_refresh=no_refresh)
    show(board, output_format, leaderboard_view)
