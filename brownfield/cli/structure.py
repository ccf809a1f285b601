"""The commands about the structure as a whole. As in commands.py, each imports its code only when it runs."""

from typing import Annotated

import typer

from brownfield.cli.options import SHORT_LIST, Directory, Everything, NoRefresh, TextOrJson
from brownfield.cli.output import query, show

_Part = Annotated[
    str | None, typer.Argument(metavar="[PATH]", help="Only this folder. By default, the whole repository.")
]


def cycles_command(
    path: _Part = None,
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Which files depend on each other, and where is it best to cut?"""
    from brownfield.answers.cycles import cycles
    from brownfield.render.structure import cycles_view

    found = query(directory, lambda project: cycles(project, path), no_refresh=no_refresh)
    show(found, output_format, lambda answer: cycles_view(answer, limit=None if everything else SHORT_LIST))
