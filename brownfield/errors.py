"""The one exception that users see, and what becomes of the others."""

import os


class BrownfieldError(Exception):
    """Brownfield could not answer. `message` names the cause and `hint` the remedy."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message


class NotFound(BrownfieldError):
    """The map has no file or symbol of the name that was asked about."""


def is_debugging() -> bool:
    """Whether BROWNFIELD_DEBUG asks for tracebacks."""
    return bool(os.environ.get("BROWNFIELD_DEBUG"))


def stops_the_run(error: Exception) -> bool:
    """Whether an error met on one file should end the command, rather than skip that file.

    It should where the machine is at fault, as with a full disk, and always while debugging.
    """
    import sqlite3

    return is_debugging() or isinstance(error, BrownfieldError | MemoryError | OSError | ImportError | sqlite3.Error)
