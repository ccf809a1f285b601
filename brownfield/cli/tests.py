"""`brownfield tests`: its options, and its three forms of output."""

import sys
from typing import Annotated, Literal

import typer

from brownfield.cli.options import Directory, NoRefresh
from brownfield.cli.progress import shown_progress
from brownfield.repository.location import folder_in_repository
from brownfield.text import printable

_TARGETS_HELP = "Files, folders, or symbols as PATH::NAME, PATH:LINE or NAME. By default, the uncommitted work."
_FORMAT_HELP = "text: one test a line; command: the shell command that runs them; json: both, with reasons."


def command(
    targets: Annotated[list[str] | None, typer.Argument(metavar="[PATH]...", help=_TARGETS_HELP)] = None,
    base: Annotated[
        str | None, typer.Option(metavar="REF", help="Also the branch's commits, from its merge base with REF.")
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Take the index, and not the working tree.")] = False,
    output_format: Annotated[Literal["text", "command", "json"], typer.Option("--format", help=_FORMAT_HELP)] = "text",
    no_refresh: NoRefresh = False,
    directory: Directory = ".",
) -> None:
    """Which tests should I run? The likeliest to run the changed code come first."""
    from brownfield.change.tests_to_run import find_tests

    with shown_progress() as progress:
        answer = find_tests(
            directory, targets or (), base=base, staged=staged, refresh=not no_refresh, progress=progress
        )
    if output_format == "json":
        from brownfield.render.machine import to_json

        sys.stdout.write(to_json(answer))
        return
    notes = [f"warning: {warning}" for warning in answer.warnings]
    if answer.run_all_tests:
        notes.append(f"Run all tests: {answer.run_all_tests}")
    elif not answer.tests and not notes:
        notes.append("No test is known to run the changed code.")
    sys.stderr.writelines(f"{printable(note)}\n" for note in notes)
    if output_format == "text":
        sys.stdout.writelines(f"{printable(path)}\n" for path in answer.paths)
    elif answer.commands:
        from brownfield.answers.selection.commands import shell_line

        # One line, so that its exit code is that of the first runner to fail, however it is given to a shell.
        folder = folder_in_repository(directory)
        print(" && ".join(shell_line(each.folder, each.arguments, folder) for each in answer.commands))
