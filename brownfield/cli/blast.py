from typing import Annotated

import typer

from brownfield.answers.blast import blast_radius
from brownfield.cli.options import SHORT_LIST, Directory, Everything, NoRefresh, TextOrJson
from brownfield.cli.output import query, show
from brownfield.render.reach import blast_view


def command(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file or folder.")],
    depth: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop at this distance.")] = None,
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """What depends on this, and which tests reach it?"""
    blast = query(directory, lambda project: blast_radius(project, path, depth=depth), no_refresh=no_refresh)
    show(blast, output_format, lambda answer: blast_view(answer, limit=None if everything else SHORT_LIST))
