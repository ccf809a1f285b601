"""The options that several commands take."""

from typing import Annotated, Literal

import typer

SHORT_LIST = 15  # how many items a list shows without --all

Directory = Annotated[str, typer.Option("-C", metavar="DIR", help="Run as if started in DIR.", show_default=False)]
Folder = Annotated[
    str | None, typer.Argument(metavar="[PATH]", help="Only this folder. By default, the whole repository.")
]
NoRefresh = Annotated[bool, typer.Option("--no-refresh", help="Read the stored map without updating it first.")]
Everything = Annotated[bool, typer.Option("--all", help="Do not shorten long lists.")]
TextOrJson = Annotated[Literal["text", "json"], typer.Option("--format", help="The form of the answer.")]
