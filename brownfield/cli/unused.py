"""The `unused` command."""

from brownfield.cli.options import Directory, Everything, Folder, NoRefresh, TextOrJson
from brownfield.cli.output import query, show

_SHORT_LIST = 40


def command(
    path: Folder = None,
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Which files does nothing use?"""
    from brownfield.answers.unused.finding import unused
    from brownfield.render.unused import unused_view

    found = query(directory, lambda project: unused(project, path), no_refresh=no_refresh)
    show(found, output_format, lambda answer: unused_view(answer, limit=None if everything else _SHORT_LIST))
