from typing import Annotated

import typer

from brownfield.answers.chains import why
from brownfield.cli.options import Directory, NoRefresh, TextOrJson
from brownfield.cli.output import query, show
from brownfield.render.reach import why_view


def command(
    source: Annotated[str, typer.Argument(metavar="A", help="The file that may depend on B.")],
    target: Annotated[str, typer.Argument(metavar="B", help="The file that A may depend on.")],
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """The shortest chain of dependencies from A to B."""
    show(query(directory, lambda project: why(project, source, target), no_refresh=no_refresh), output_format, why_view)
