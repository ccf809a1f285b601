"""Lists a folder that has no git, as git would if it were a repository."""

import os
from collections.abc import Callable

from brownfield.repository.globs import glob_verdict
from brownfield.repository.location import STORE_FOLDER
from brownfield.repository.paths import decode_path
from brownfield.repository.snapshot import read_file, require_few_enough
from brownfield.text import decode

# (the folder of a .gitignore, its verdict on a path relative to that folder), nearest first
_Rules = tuple[tuple[str, Callable[[str], bool | None]], ...]

_NEVER_PROJECT_FILES = frozenset({STORE_FOLDER, ".git", ".hg", ".svn", "node_modules", "__pycache__", ".tox"})
# At the root, this means that the files were tracked regardless, as in Debian's source packages.
_EVERYTHING = ("*", "/*")


def list_files(root: str) -> list[str]:
    """The paths of the files under `root`, less those that `.gitignore` files name and virtual environments."""
    files: list[str] = []
    pending: list[tuple[str, str, _Rules]] = [(root, "", ())]
    while pending:
        location, prefix, rules = pending.pop()
        if prefix and os.path.exists(os.path.join(location, "pyvenv.cfg")):
            continue
        if ignored := read_file(os.path.join(location, ".gitignore")):
            lines = [line for line in decode(ignored).splitlines() if prefix or line.strip() not in _EVERYTHING]
            rules = ((prefix, glob_verdict(lines, skip_invalid=True)), *rules)
        for entry in _entries(location):
            path = prefix + decode_path(os.fsencode(entry.name))
            if not entry.is_dir(follow_symlinks=False):
                if not _is_ignored(path, rules):
                    files.append(path)
            elif entry.name not in _NEVER_PROJECT_FILES and not _is_ignored(path + "/", rules):
                pending.append((entry.path, path + "/", rules))
        require_few_enough(len(files))
    return files


def _entries(location: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(location) as entries:
            return list(entries)
    except PermissionError:
        return []


def _is_ignored(path: str, rules: _Rules) -> bool:
    verdicts = (verdict(path[len(prefix) :]) for prefix, verdict in rules)
    return next((ignored for ignored in verdicts if ignored is not None), False)
