"""`brownfield hook`: the command that Claude Code runs when the agent stops."""

import sys
from typing import Annotated

import typer

from brownfield.cli.options import Directory
from brownfield.errors import BrownfieldError
from brownfield.text import printable

_LONGEST_EVENT = 16 * 1024 * 1024  # it holds the agent's last message


def command(
    base: Annotated[
        str | None, typer.Option(metavar="REF", help="Also the branch's commits, for an agent that commits.")
    ] = None,
    directory: Directory = ".",
) -> None:
    """Claude Code's Stop hook: hand the agent what its edits break, once."""
    from brownfield.editor.stop_hook import answer_stop
    from brownfield.render.machine import to_json

    try:
        reply = answer_stop(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(_LONGEST_EVENT), directory, base)
    except BrownfieldError as error:
        # Exit code 2 would keep the agent working. With 1, the user is shown the first line.
        print(f"Brownfield did not check the edits: {printable(f'{error.message} {error.hint}')}", file=sys.stderr)
        raise typer.Exit(1) from error
    sys.stdout.write(to_json(reply) if reply else "")
