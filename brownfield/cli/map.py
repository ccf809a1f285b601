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
    output_format: TextOrJson = "text",
    directory: Directory = ".",
) -> None:
    """Build or update the map. Every other command does this for you."""
    options = MapOptions(full=full, with_history=not no_history)
    show(query(directory, summarise, options=options), output_format, summary_view)
