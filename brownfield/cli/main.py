"""The entry point: picks the command, and turns whatever goes wrong into a cause, a remedy and exit code 2."""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Callable
from importlib import import_module
from itertools import pairwise
from typing import Annotated, Any, cast

import typer
from typer.core import TyperGroup

from brownfield import __version__
from brownfield.errors import BrownfieldError, is_debugging
from brownfield.text import printable

# The commands as `--help` groups them.
_GROUPS = {
    "Find the risk": ("leaderboard", "score", "blast", "why", "report"),
    "Judge a change": ("check", "tests", "pr"),
    "See the structure": ("modules", "cycles", "boundaries", "unused", "trend", "export"),
    "Look after the map": ("map", "doctor", "backtest"),
    "Work with agents": ("init", "mcp", "hook"),
}
COMMANDS = tuple(name for names in _GROUPS.values() for name in names)
# Each of these is the `command` of its own module. The rest are `<name>_command`, in structure.py or commands.py.
_OWN_MODULES = ("check", "hook", "pr", "report", "tests")
_MACHINE_FORMATS = ("json", "points", "routing", "assessment", "sarif", "verdict", "csv")
_COULD_NOT_ANSWER = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main() -> None:
    """Runs the command in `sys.argv` and ends the process."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        code = run(sys.argv[1:])
    except OSError as error:  # not even the error could be written
        if is_debugging() and not _is_closed_pipe(error):
            raise
        code = _PIPE_CLOSED if _is_closed_pipe(error) else _COULD_NOT_ANSWER
    with contextlib.suppress(OSError):
        sys.stderr.flush()
    # Everything is saved and flushed; tearing down the interpreter would add a fifth to a quick query.
    os._exit(code)


def run(arguments: list[str]) -> int:
    """Runs one command line and returns its exit code. An error is printed, not raised."""
    if arguments[:1] == ["-C"] and len(arguments) > 2:
        arguments = [arguments[2], *arguments[:2], *arguments[3:]]  # as git takes it: before the command
    try:
        code = _invoke(arguments)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            return _PIPE_CLOSED
        if is_debugging() and not isinstance(error, BrownfieldError | typer.TyperException):
            raise
        _report(_explained(error, arguments), arguments)
        return _COULD_NOT_ANSWER
    return code


def _invoke(arguments: list[str]) -> int:
    command = typer.main.get_command(_application(arguments[0] if arguments else ""))
    if "_BROWNFIELD_COMPLETE" in os.environ:
        command.main([], "brownfield")
    # Not `main`, which would answer a closed pipe with exit code 1, the code of a tripped gate.
    try:
        # The parser uses up the list that it is given.
        with command.make_context("brownfield", list(arguments) or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as finished:
        return finished.exit_code
    return 0


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports a write to a closed pipe as EINVAL. For a bad path, that error comes with a file name."""
    is_invalid_write = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid_write)


def command_function(name: str) -> Callable[..., None]:
    """The function that runs one of `COMMANDS`."""
    shared = "structure" if name in _GROUPS["See the structure"] else "commands"
    module, function = (name, "command") if name in _OWN_MODULES else (shared, f"{name}_command")
    return cast(Callable[..., None], getattr(import_module(f"brownfield.cli.{module}"), function))


class _GroupedCommands(TyperGroup):
    """Lists the commands under the headings of `_GROUPS`."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in _GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), command_function(name).__doc__) for name in names])


def _application(requested: str) -> typer.Typer:
    application = typer.Typer(
        help="Evidence about where a change to this codebase is risky. Start with `brownfield leaderboard`.",
        cls=_GroupedCommands,
        context_settings={"help_option_names": ["-h", "--help"]},
        rich_markup_mode=None,  # boxes leave a third of 80 columns for the text
        add_completion=requested not in (*COMMANDS, "--version"),
    )
    application.callback()(_options)
    needed = [] if requested == "--version" else [requested] if requested in COMMANDS else COMMANDS
    for name in needed:
        application.command(name)(command_function(name))
    return application


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"brownfield {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Holds the options that come before a command."""


def _explained(error: Exception, arguments: list[str]) -> BrownfieldError:
    if isinstance(error, BrownfieldError):
        return error
    if isinstance(error, typer.TyperException):
        command = f"{arguments[0]} " if arguments[0] in COMMANDS else ""
        return BrownfieldError(getattr(error, "format_message", error.__str__)(), f"See `brownfield {command}--help`.")
    if isinstance(error, OSError):
        return BrownfieldError(f"The system refused: {error}.", "Check the path, its permissions and free disk space.")
    if isinstance(error, MemoryError):
        return BrownfieldError("Brownfield ran out of memory.", "Leave large folders out with the `exclude` setting.")
    hint = "This is a fault in Brownfield. Set BROWNFIELD_DEBUG=1 for a traceback, and please report it."
    return BrownfieldError(f"Unexpected {type(error).__name__}: {error}", hint)


def _report(error: BrownfieldError, arguments: list[str]) -> None:
    message, hint = printable(error.message), printable(error.hint)
    words = [word for argument in arguments for word in argument.split("=", 1)]
    formats = [value for option, value in pairwise(words) if option == "--format"]
    default = "json" if arguments[:1] == ["export"] else "text"
    print(f"error: {message}\nhint: {hint}", file=sys.stderr)
    if [default, *formats][-1] in _MACHINE_FORMATS:
        from brownfield.render.machine import to_json

        sys.stdout.write(to_json({"error": message, "hint": hint}))
    sys.stdout.flush()
