"""Starts the command line, for both `brownfield` and `python -m brownfield`."""

import gc
import os
import sys


def main() -> None:
    """Takes the current folder off the import path before anything is imported, then runs the command.

    `python -m` puts it there, as does an empty or relative entry in PYTHONPATH. It is usually the mapped
    repository, whose `signal.py` or `socket.py` would run in place of the standard library's.
    """
    entries = ["", *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    try:
        unsafe = {os.path.abspath(entry) for entry in entries if not os.path.isabs(entry)}
    except FileNotFoundError:  # the current folder was deleted
        unsafe = set()
    unsafe.discard(os.path.dirname(os.path.dirname(__file__)))  # where Brownfield itself is
    sys.path[:] = [entry for entry in sys.path if entry not in unsafe]
    # The process is short-lived and makes few cycles, so collecting them only costs time.
    gc.disable()

    from brownfield.cli import main as command_line

    command_line.main()


if __name__ == "__main__":
    main()
