from typing import Annotated

import typer

from brownfield.answers.summary import summarise
from brownfield.cli.options import Directory, TextOrJson
from brownfield.cli.output import query, show
from brownfield.mapping.session import MapOptions
from brownfield.render.health import summary_view


def command(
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
    named = tuple(coverage or ()) if coverage or forget_coverage else None
    options = MapOptions(full=full, with_history=not no_history, coverage=named)
    show(query(directory, summarise, options=options), output_format, summary_view)
