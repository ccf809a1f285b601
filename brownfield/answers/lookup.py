"""Turns a path as the user typed it into a mapped file or folder."""

import os

from brownfield.errors import BrownfieldError
from brownfield.mapping.session import Map
from brownfield.repository.globs import glob_matcher
from brownfield.repository.paths import basename, decode_path, on_disk
from brownfield.store.files import File, file_at, is_mapped, paths_within
from brownfield.text import listing


def find_path(project: Map, typed: str) -> str:
    """The mapped file or folder that a typed path names, or an error that says why there is none.

    The path is absolute, or relative to the current folder, or else to the root. The root is the empty string.
    """
    root = project.repository.root
    spellings = dict.fromkeys([typed, typed.replace("\\", "/")])
    readings = [_inside(root, os.path.join(base, each)) for each in spellings for base in (project.directory, root)]
    if readings[0] is None and (readings[1] is None or not is_mapped(project.database, readings[1])):
        raise BrownfieldError(f"{typed} is outside the repository at {root}.", "Use -C to name another repository.")
    paths = [path for path in readings if path is not None]
    # Something on disk at the first reading is what the user meant, even where it is not mapped.
    for path in paths:
        if is_mapped(project.database, path):
            return path
        if os.path.lexists(on_disk(root, path)):
            raise _not_mapped(project, path)
    nearest = _nearest(project, paths[0])
    hint = f"Did you mean {listing(nearest).replace(' and ', ' or ')}?" if nearest else "Check the path."
    raise BrownfieldError(f"There is no file {typed} in this repository.", hint)


def find_file(project: Map, typed: str) -> File:
    """Like `find_path`, but refuses a folder."""
    file = file_at(project.database, find_path(project, typed))
    if file is None:
        raise BrownfieldError(f"{typed} is a folder.", "Name one file.")
    return file


def _inside(root: str, location: str) -> str | None:
    """Links are followed, so that the name of a link to a mapped file finds that file."""
    try:
        relative = os.path.relpath(os.path.realpath(location), root).replace(os.sep, "/")
    except ValueError:  # a NUL byte, or another drive
        return None
    if relative == ".." or relative.startswith("../"):
        return None
    return "" if relative == "." else decode_path(os.fsencode(relative))


def _not_mapped(project: Map, path: str) -> BrownfieldError:
    git = project.repository.git
    if glob_matcher(project.settings.exclude)(path):
        return BrownfieldError(f"{path} is excluded by the settings.", "Take it out of `exclude` to map it.")
    if git and git.attempt("check-ignore", "--", os.path.join(".", on_disk("", path))):
        return BrownfieldError(f"{path} is ignored by git, so it is not mapped.", "Track it with `git add --force`.")
    hint = "Run `brownfield map`. Submodules and nested repositories are mapped on their own, with -C."
    return BrownfieldError(f"{path} is not in the map.", hint)


def _nearest(project: Map, path: str) -> list[str]:
    from difflib import SequenceMatcher, get_close_matches

    by_name: dict[str, list[str]] = {}
    for mapped in paths_within(project.database, "").values():
        by_name.setdefault(basename(mapped).lower(), []).append(mapped)
    name = basename(path).lower()
    # difflib is slow, and a slip rarely alters both ends of a name.
    likely = [other for other in by_name if other[:2] == name[:2] or other[-6:] == name[-6:] or len(by_name) < 5000]
    names = [name] if name in by_name else get_close_matches(name, likely, n=5, cutoff=0.7)
    candidates = [mapped for close in names for mapped in by_name[close]][:500]
    return sorted(candidates, key=lambda other: -SequenceMatcher(None, path, other).ratio())[:3]
