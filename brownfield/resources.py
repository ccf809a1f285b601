"""Finds the folders that live at the top of the repository and ship inside the wheel."""

import os

PACKAGE_FOLDER = os.path.dirname(os.path.abspath(__file__))


def bundled(folder: str) -> str:
    """The location of `grammars` or `.claude`, in an installed wheel or in a checkout."""
    installed = os.path.join(PACKAGE_FOLDER, "bundled", folder.lstrip("."))
    return installed if os.path.isdir(installed) else os.path.join(os.path.dirname(PACKAGE_FOLDER), folder)
