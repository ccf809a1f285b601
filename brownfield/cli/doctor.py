from brownfield.answers.doctor import diagnose
from brownfield.cli.options import SHORT_LIST, Directory, Everything, NoRefresh, TextOrJson
from brownfield.cli.output import query, show
from brownfield.render.health import doctor_view


def command(
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """What could the map not see?"""
    diagnosis = query(directory, diagnose, no_refresh=no_refresh)
    show(diagnosis, output_format, lambda answer: doctor_view(answer, limit=None if everything else SHORT_LIST))
