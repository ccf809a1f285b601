"""The `report` command, and where its page may be written."""

import os
import sys
from typing import Annotated

import typer

from brownfield.answers.report import gather_report
from brownfield.answers.trend import trend
from brownfield.cli.options import Directory, NoRefresh
from brownfield.cli.progress import shown_progress
from brownfield.errors import BrownfieldError
from brownfield.mapping.session import Map, with_map
from brownfield.render.page.html import is_report, to_html
from brownfield.render.page.packs import pack_cards
from brownfield.repository.saving import save
from brownfield.store.place import IN_MEMORY
from brownfield.text import printable

_STANDARD_OUTPUT = "-"


def command(
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Where to write it; `-` for stdout. By default, .brownfield/."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE even if it is not a report.")] = False,
    with_trend: Annotated[bool, typer.Option("--trend", help="Add the trend, which maps 12 past commits.")] = False,
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Write one HTML page to explore the whole map."""

    def build(project: Map) -> tuple[str | None, bytes]:
        # The destination is checked first, so that a refusal does not come after all the work.
        location = None if output == _STANDARD_OUTPUT else _destination(project, output, force)
        past = None
        if with_trend:
            project.answer(lambda _: None, refresh=not no_refresh, options=None)
            past = trend(project)
        report = project.answer(
            lambda _: gather_report(project, pack_cards, past), refresh=not no_refresh, options=None
        )
        return location, to_html(report)

    with shown_progress() as progress:
        location, page = with_map(directory, build, progress)
    if location is None:
        sys.stdout.write(page.decode())
    else:
        save(location, page)
        print(printable(location))


def _destination(project: Map, output: str | None, force: bool) -> str:
    if output is not None:
        location = os.path.abspath(os.path.join(project.directory, output))
    elif project.database.location == IN_MEMORY:
        raise BrownfieldError("There is no folder here that Brownfield can write to.", "Name a file with --output.")
    else:
        location = os.path.abspath(os.path.join(os.path.dirname(project.database.location), "report.html"))
    if not os.path.isdir(folder := os.path.dirname(location)):
        raise BrownfieldError(f"There is no folder {folder}.", "Create it, or give --output another file.")
    if os.path.islink(location) or (os.path.exists(location) and not os.path.isfile(location)):
        raise BrownfieldError(f"{location} is not a plain file.", "Give --output a file's name, or `-` for stdout.")
    if os.path.exists(location) and not force:
        with open(location, "rb") as file:
            opening = file.read(1024)
        if opening and not is_report(opening):
            raise BrownfieldError(f"{location} is not a Brownfield report.", "Name another file, or pass --force.")
    return location
