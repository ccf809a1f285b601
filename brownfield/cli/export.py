import sys
from typing import Annotated, Literal

import typer

from brownfield.answers.export import export_graph
from brownfield.cli.options import Directory, NoRefresh
from brownfield.cli.output import query
from brownfield.render.graph_formats import to_dot, to_graphml, to_mermaid
from brownfield.render.machine import to_json


def command(
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="Only the part around this file or folder.")
    ] = None,
    depth: Annotated[int, typer.Option(min=0, metavar="N", help="How many edges from PATH to go.")] = 1,
    output_format: Annotated[
        Literal["json", "dot", "mermaid", "graphml"], typer.Option("--format", help="The form of the graph.")
    ] = "json",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Print the graph, whole or around one path."""
    depth = min(depth, sys.maxsize)
    graph = query(directory, lambda project: export_graph(project, path, depth=depth), no_refresh=no_refresh)
    write = {"json": to_json, "dot": to_dot, "mermaid": to_mermaid, "graphml": to_graphml}[output_format]
    sys.stdout.write(write(graph))
