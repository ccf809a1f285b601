"""The commands that need little more than their options. `pr` and `report` have modules of their own.

Start-up is most of a query's time, so each command imports its code only when it runs. Its docstring is its help.
"""

import gc
import os
import sys
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from brownfield.cli.options import SHORT_LIST, Directory, Everything, Folder, NoRefresh, TextOrJson
from brownfield.cli.output import query, query_about, show
from brownfield.cli.progress import shown_progress
from brownfield.errors import BrownfieldError
from brownfield.mapping.session import Map, MapOptions, with_map
from brownfield.repository.location import find_repository
from brownfield.text import count, printable

if TYPE_CHECKING:
    from brownfield.answers.symbol_records import SymbolCard, SymbolRanking
    from brownfield.render.document import Block

_SYMBOL_FORMS = "PATH::NAME, PATH:LINE or NAME"


def map_command(
    full: Annotated[bool, typer.Option("--full", help="Ignore everything cached.")] = False,
    no_history: Annotated[
        bool, typer.Option("--no-history", help="Leave out git history, until the next `map` without this option.")
    ] = False,
    coverage: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A coverage report to use from now on, in place of those found. Repeatable."),
    ] = None,
    forget_coverage: Annotated[
        bool, typer.Option("--forget-coverage", help="Forget the named reports, and look in the usual places again.")
    ] = False,
    output_format: TextOrJson = "text",
    directory: Directory = ".",
) -> None:
    """Build or update the map. Every other command does this for you."""
    from brownfield.answers.summary import summarise
    from brownfield.render.health import summary_view

    named = tuple(coverage or ()) if coverage or forget_coverage else None
    options = MapOptions(full=full, with_history=not no_history, coverage=named)
    show(query(directory, summarise, options=options), output_format, summary_view)


def score_command(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help=f"Files, folders, or symbols as {_SYMBOL_FORMS}.")
    ],
    symbols: Annotated[bool, typer.Option("--symbols", help="Rank the functions of each file.")] = False,
    output_format: Annotated[
        Literal["text", "markdown", "json"], typer.Option("--format", help="The form of the answer.")
    ] = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Why is this file or symbol risky?"""
    from brownfield.answers.leaderboard import Leaderboard
    from brownfield.answers.scorecard import Scorecard, score_path

    def view(answer: "Scorecard | Leaderboard | SymbolCard | SymbolRanking") -> "list[Block]":
        if isinstance(answer, Scorecard | Leaderboard):
            from brownfield.render.leaderboard import leaderboard_view
            from brownfield.render.scorecard import scorecard_view

            return scorecard_view(answer) if isinstance(answer, Scorecard) else leaderboard_view(answer)
        from brownfield.render.symbol_risk import symbol_risk_view

        return symbol_risk_view(answer)

    # The first question brings the map up to date for the rest.
    answers = [
        query_about(directory, partial(score_path, typed=path, symbols=symbols), no_refresh=no_refresh or number > 0)
        for number, path in enumerate(paths)
    ]
    blocks = (block for answer in answers for block in view(answer))
    show(answers[0] if len(answers) == 1 else answers, output_format, lambda _: list(blocks))


def leaderboard_command(
    path: Folder = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many files to list.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="List every source file.")] = False,
    by: Annotated[
        Literal["score", "priority", "forecast", "density"],
        typer.Option(
            help="score: how much breaks; forecast: the chance of a bug fix; priority: the two multiplied; "
            "density: that chance per line."
        ),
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
    from brownfield.answers.leaderboard import files_over, leaderboard
    from brownfield.render.leaderboard import leaderboard_view

    limit = None if everything else min(top, sys.maxsize)
    board = query(directory, lambda project: leaderboard(project, path, top=limit, by=by), no_refresh=no_refresh)
    over = 0 if fail_over is None else files_over(board, fail_over)
    if output_format == "csv":
        from brownfield.render.machine import to_csv

        sys.stdout.write(to_csv(board.files))
        sys.stderr.writelines(f"warning: {printable(warning)}\n" for warning in board.warnings)
    else:
        show(board, output_format, leaderboard_view)
    if over:
        print(f"{count(over, 'file scores', 'files score')} above {fail_over}.", file=sys.stderr)
        raise typer.Exit(1)


def blast_command(
    path: Annotated[str, typer.Argument(metavar="PATH", help=f"A file, a folder, or a symbol as {_SYMBOL_FORMS}.")],
    depth: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop at this distance.")] = None,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="For a symbol: read every file and follow every user, however slow.")
    ] = False,
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """What depends on this, and which tests reach it?"""
    from brownfield.answers.blast import Blast, blast_radius
    from brownfield.render.reach import blast_view

    blast = query_about(
        directory, lambda project: blast_radius(project, path, depth=depth, thorough=thorough), no_refresh=no_refresh
    )
    limit = None if everything else SHORT_LIST
    if isinstance(blast, Blast):
        show(blast, output_format, lambda answer: blast_view(answer, limit=limit))
    else:
        from brownfield.render.symbol_reach import symbol_blast_view

        show(blast, output_format, lambda answer: symbol_blast_view(answer, limit=limit))


def why_command(
    source: Annotated[str, typer.Argument(metavar="A", help="The file or symbol that may depend on B.")],
    target: Annotated[str, typer.Argument(metavar="B", help="The file or symbol that A may depend on.")],
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """The shortest chain of dependencies from A to B."""
    from brownfield.answers.chains import Why, why
    from brownfield.render.reach import why_view

    chain = query_about(directory, lambda project: why(project, source, target), no_refresh=no_refresh)
    if isinstance(chain, Why):
        show(chain, output_format, why_view)
    else:
        from brownfield.render.symbol_reach import symbol_why_view

        show(chain, output_format, symbol_why_view)


def doctor_command(
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """What could the map not see?"""
    from brownfield.answers.doctor import diagnose
    from brownfield.render.health import doctor_view

    diagnosis = query(directory, diagnose, no_refresh=no_refresh)
    show(diagnosis, output_format, lambda answer: doctor_view(answer, limit=None if everything else SHORT_LIST))


def backtest_command(
    output_format: TextOrJson = "text", no_refresh: NoRefresh = False, directory: Directory = "."
) -> None:
    """How well would the forecast have done on this repository?"""
    from brownfield.answers.backtest import Backtest, backtest
    from brownfield.render.backtest import backtest_view

    def test(project: Map) -> Backtest:
        project.answer(lambda _: None, refresh=not no_refresh, options=None)
        return backtest(project)

    with shown_progress() as progress:
        answer = with_map(directory, test, progress)
    show(answer, output_format, backtest_view)


def init_command(
    mcp: Annotated[bool, typer.Option("--mcp", help="Also register the MCP server, in .mcp.json.")] = False,
    hook: Annotated[
        bool, typer.Option("--hook", help="Also have Claude Code check its edits each time that it stops.")
    ] = False,
    output_format: TextOrJson = "text",
    directory: Directory = ".",
) -> None:
    """Install the skills and agents for Claude Code, and a commented settings file."""
    from brownfield.editor.install import install
    from brownfield.render.health import init_view

    if mcp:
        _require_mcp_sdk()
    files = install(find_repository(directory).root, server=mcp, hook=hook)
    show({"files": files}, output_format, lambda _: init_view({file.path: file.outcome for file in files}))


def mcp_command(directory: Directory = ".") -> None:
    """Serve the map to an editor or agent, by the Model Context Protocol over stdio."""
    _require_mcp_sdk()
    find_repository(directory)  # a wrong folder fails now, and not at every call

    from brownfield.editor.server import build_server
    from brownfield.mapping.standby import keeping_a_worker

    server = build_server(os.path.abspath(directory))
    # Unlike the other commands, this one lives long enough for garbage to matter.
    gc.freeze()
    gc.enable()
    with keeping_a_worker():
        server.run("stdio")


def _require_mcp_sdk() -> None:
    if not find_spec("mcp"):
        hint = 'Install Brownfield with its mcp extra: in its folder, run `pip install ".[mcp]"`.'
        raise BrownfieldError("The MCP SDK is not installed.", hint)
