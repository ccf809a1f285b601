from brownfield.answers.chains import cycles
from brownfield.cli.options import SHORT_LIST, Directory, Everything, NoRefresh, TextOrJson
from brownfield.cli.output import query, show
from brownfield.render.reach import cycles_view


def command(
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Which files import each other?"""
    found = query(directory, cycles, no_refresh=no_refresh)
    show(found, output_format, lambda answer: cycles_view(answer, limit=None if everything else SHORT_LIST))
