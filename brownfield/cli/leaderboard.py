import sys
from typing import Annotated, Literal

import typer

from brownfield.answers.leaderboard import Order, files_over, leaderboard
from brownfield.cli.options import Directory, NoRefresh
from brownfield.cli.output import query, show
from brownfield.render.leaderboard import leaderboard_view
from brownfield.text import count, printable


def command(
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="Only this folder. By default, the whole repository.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many files to list.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="List every source file.")] = False,
    by: Annotated[
        Order,
        typer.Option(help="score: how much breaks; forecast: the chance of a bug fix; density: that chance per line."),
    ] = "score",
    fail_over: Annotated[
        int | None, typer.Option(min=0, max=100, metavar="N", help="Exit with 1 if any file scores above N.")
    ] = None,
    output_format: Annotated[
        Literal["text", "markdown", "json", "csv"], typer.Option("--format", help="The form of the answer.")
    ] = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Where is the risk?"""
    limit = None if everything else min(top, sys.maxsize)
    board = query(directory, lambda project: leaderboard(project, path, top=limit, by=by), no_refresh=no_refresh)
    over = 0 if fail_over is None else files_over(board, fail_over)
    if output_format == "csv":
        from brownfield.render.spreadsheet import to_csv

        sys.stdout.write(to_csv(board.files))
        sys.stderr.writelines(f"warning: {printable(warning)}\n" for warning in board.warnings)
    else:
        show(board, output_format, leaderboard_view)
    if over:
        print(f"{count(over, 'file scores', 'files score')} above {fail_over}.", file=sys.stderr)
        raise typer.Exit(1)
