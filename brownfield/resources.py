"""Finds what Brownfield needs on this machine: its own bundled folders, and the programs that it runs."""

import os
import sys

PACKAGE_FOLDER = os.path.dirname(os.path.abspath(__file__))


def bundled(folder: str) -> str:
    """The location of `grammars` or `.claude`, in an installed wheel or in a checkout."""
    installed = os.path.join(PACKAGE_FOLDER, "bundled", folder.lstrip("."))
    return installed if os.path.isdir(installed) else os.path.join(os.path.dirname(PACKAGE_FOLDER), folder)


def find_program(name: str) -> str | None:
    """The absolute path of a program on PATH, such as `git`, or None where there is none.

    Never one from the current folder, which may be the mapped repository. Given a bare name, Windows and
    `shutil.which` look there first, as does any system whose PATH has an empty or relative entry.
    """
    file_name = f"{name}.exe" if sys.platform == "win32" else name
    for folder in os.get_exec_path():
        location = os.path.join(folder.strip('"'), file_name)
        if os.path.isabs(location) and os.path.isfile(location) and os.access(location, os.X_OK):
            return location
    return None
