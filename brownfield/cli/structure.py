"""The commands about the structure as a whole. As in commands.py, each imports its code only when it runs."""

import sys
from typing import Annotated, Literal

import typer

from brownfield.cli.options import SHORT_LIST, Directory, Everything, Folder, NoRefresh, TextOrJson
from brownfield.cli.output import query, show
from brownfield.cli.progress import shown_progress
from brownfield.errors import BrownfieldError
from brownfield.mapping.session import Map, with_map

_UNUSED_LISTED = 40


def cycles_command(
    path: Folder = None,
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Which files depend on each other, and where is it best to cut?"""
    from brownfield.answers.cycles import cycles
    from brownfield.render.cycles import cycles_view

    found = query(directory, lambda project: cycles(project, path), no_refresh=no_refresh)
    show(found, output_format, lambda answer: cycles_view(answer, limit=None if everything else SHORT_LIST))


def modules_command(
    path: Folder = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Fold to N levels below PATH, and not to about 30 modules.")
    ] = None,
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """What are the main parts, how do they depend on each other, and who knows them?"""
    from brownfield.answers.modules import modules
    from brownfield.render.modules import modules_view

    found = query(directory, lambda project: modules(project, path, depth=depth), no_refresh=no_refresh)
    show(found, output_format, lambda answer: modules_view(answer, limit=None if everything else SHORT_LIST))


def boundaries_command(
    path: Folder = None,
    everything: Everything = False,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Which dependencies break the boundaries in the settings? Exits with 1 if any does."""
    from brownfield.answers.boundaries import boundaries
    from brownfield.render.boundaries import boundaries_view

    found = query(directory, lambda project: boundaries(project, path), no_refresh=no_refresh)
    show(found, output_format, lambda answer: boundaries_view(answer, limit=None if everything else SHORT_LIST))
    if found.violations:
        raise typer.Exit(1)


def export_command(
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="Only the part around this file or folder.")
    ] = None,
    folds: Annotated[
        bool | None,
        typer.Option(
            "--modules/--files",
            help="Fold files into modules, or do not. By default only a picture that is too large to read is folded.",
            show_default=False,
        ),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Levels of folders to keep, with --modules or without PATH. Otherwise, edges to go from PATH.",
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Draw even the lightest edges between modules.")] = False,
    output_format: Annotated[
        Literal["json", "dot", "mermaid", "graphml"], typer.Option("--format", help="The form of the graph.")
    ] = "json",
    symbols: Annotated[
        bool, typer.Option("--symbols", help="Add functions, methods, types and fields, with their uses.")
    ] = False,
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Print the graph of files or of modules, whole or around one path."""
    from brownfield.answers.export import Graph, export_graph, export_modules, export_picture
    from brownfield.answers.folded import FoldedGraph
    from brownfield.render.graph_formats import to_dot, to_graphml, to_mermaid
    from brownfield.render.machine import to_json

    if symbols and (output_format != "json" or folds):
        what = "in modules" if folds else f"as {output_format}"
        raise BrownfieldError(f"Symbols cannot be exported {what}.", "Use `--format json`, without `--modules`.")

    def export(project: Map) -> Graph | FoldedGraph:
        if folds or (folds is None and depth is not None and path is None and not symbols):
            return export_modules(project, path, depth=depth)
        if folds is None and depth is None and output_format in ("dot", "mermaid"):
            return export_picture(project, path)
        return export_graph(project, path, depth=1 if depth is None else min(depth, sys.maxsize), symbols=symbols)

    graph = query(directory, export, no_refresh=no_refresh)
    if output_format in ("dot", "mermaid"):
        sys.stdout.write((to_dot if output_format == "dot" else to_mermaid)(graph, draws_all=everything))
    else:
        sys.stdout.write(to_json(graph) if output_format == "json" else to_graphml(graph))


def unused_command(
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
    show(found, output_format, lambda answer: unused_view(answer, limit=None if everything else _UNUSED_LISTED))


def trend_command(
    path: Folder = None,
    months: Annotated[int, typer.Option(min=1, max=1200, metavar="N", help="How far back to go.")] = 12,
    points: Annotated[int, typer.Option(min=2, max=100, metavar="N", help="How many commits to map.")] = 12,
    output_format: TextOrJson = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Is it getting better? Size, cycles, bands, hotspots and violations over time."""
    from brownfield.answers.lookup import find_path
    from brownfield.answers.trend import Trend, trend
    from brownfield.render.trend import trend_view

    def measure(project: Map) -> Trend:
        folder = project.answer(
            lambda _: find_path(project, path) if path else "", refresh=not no_refresh, options=None
        )
        return trend(project, folder, months=months, points=points)

    with shown_progress() as progress:
        answer = with_map(directory, measure, progress)
    show(answer, output_format, trend_view)
