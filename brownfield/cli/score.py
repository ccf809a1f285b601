from typing import Annotated, Literal

import typer

from brownfield.answers.leaderboard import Leaderboard
from brownfield.answers.scorecard import Scorecard, score_path
from brownfield.cli.options import Directory, NoRefresh
from brownfield.cli.output import query, show
from brownfield.render.document import Block
from brownfield.render.leaderboard import leaderboard_view
from brownfield.render.scorecard import scorecard_view


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, or folders for a summary.")],
    output_format: Annotated[
        Literal["text", "markdown", "json"], typer.Option("--format", help="The form of the answer.")
    ] = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Why is this file risky?"""
    answers = query(directory, lambda project: [score_path(project, path) for path in paths], no_refresh=no_refresh)
    answer = answers[0] if len(answers) == 1 else answers
    show(answer, output_format, lambda _: [block for each in answers for block in _view(each)])


def _view(answer: Scorecard | Leaderboard) -> list[Block]:
    return scorecard_view(answer) if isinstance(answer, Scorecard) else leaderboard_view(answer)
