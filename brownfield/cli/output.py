"""Asks the map with a progress display, and prints the answer."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from brownfield.answers.deleted import Warned, ask_even_if_deleted
from brownfield.cli.progress import shown_progress
from brownfield.mapping.session import Map, MapOptions, ask

if TYPE_CHECKING:
    from brownfield.render.document import Block

_Answer = TypeVar("_Answer")


def query(
    directory: str, question: Callable[[Map], _Answer], *, no_refresh: bool = False, options: MapOptions | None = None
) -> _Answer:
    """Answers a question from the map of `directory`, updating the map first unless `no_refresh`."""
    with shown_progress() as progress:
        return ask(directory, question, refresh=not no_refresh, options=options, progress=progress)


def query_about(directory: str, question: Callable[[Map], Warned], *, no_refresh: bool) -> Warned:
    """Like `query`, for a question about a named file or symbol, which may just have been deleted."""
    with shown_progress() as progress:
        return ask_even_if_deleted(directory, question, refresh=not no_refresh, progress=progress)


def show(answer: _Answer, output_format: str, view: "Callable[[_Answer], list[Block]]") -> None:
    """Prints an answer as JSON, or its `view` as Markdown or text. Only text imports rich."""
    if output_format == "json":
        from brownfield.render.machine import to_json

        sys.stdout.write(to_json(answer))
    elif output_format == "markdown":
        from brownfield.render.markdown import to_markdown

        sys.stdout.write(to_markdown(view(answer)))
    else:
        from brownfield.render.terminal import to_terminal

        sys.stdout.write(to_terminal(view(answer), sys.stdout))
