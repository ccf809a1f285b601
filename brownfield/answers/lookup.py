"""Turns a path as the user typed it into a mapped file or folder, or tells that it names a symbol."""

import os
import re
from typing import NamedTuple

from brownfield.errors import BrownfieldError, NotFound
from brownfield.languages.file_types import extension_of, language_of
from brownfield.mapping.session import Map
from brownfield.repository.globs import glob_matcher
from brownfield.repository.paths import ancestors, basename, decode_path, on_disk
from brownfield.store.files import File, file_at, is_mapped, paths_within
from brownfield.text import listing

_PATH_AND_LINE = r"(?s)(.+?):([0-9]{1,9})(?::[0-9]+)?:?"  # compilers and grep add a column, or a colon
_BARE_NAME = r"[$#@~]?\w[\w$]*(?:(?:\.|::|#|->)[$#@~]?\w+)*[?!=]?(?:\(\))?"


class TypedSymbol(NamedTuple):
    """A symbol as the user named it: by its file with a name or a line, or by a bare name."""

    path: str
    name: str
    line: int | None = None


def find_path_or_symbol(project: Map, typed: str) -> str | TypedSymbol:
    """Like `find_path`, but also takes `PATH::NAME`, `PATH:LINE` and `NAME`. A path that exists always wins."""
    if (path := _existing_path(project, typed)) is not None:
        return path
    # A file's name may hold `::`, and so may a symbol's.
    splits = [(typed[: each.start()], typed[each.start() + 2 :]) for each in re.finditer("(?<=.)(?=::)", typed)]
    for before, name in splits:
        if file := file_at(project.database, _existing_path(project, before) or ""):
            return TypedSymbol(file.path, name)
    if place := re.fullmatch(_PATH_AND_LINE, typed):
        return TypedSymbol(find_file(project, place[1]).path, "", int(place[2]))
    start = splits[0][0] if splits else typed
    if re.fullmatch(_BARE_NAME, typed) and not language_of(start):
        return TypedSymbol("", typed)
    return (
        find_file(project, start).path if splits else find_path(project, typed)
    )  # raises, and suggests the nearest paths


def find_path(project: Map, typed: str, *, with_folders: bool = True) -> str:
    """The mapped file or folder that a typed path names, or an error that says why there is none.

    The path is absolute, or relative to the current folder, or else to the root. The root is the empty string.
    `with_folders` says whether the error may suggest a folder.
    """
    if (path := _existing_path(project, typed)) is not None:
        return path
    nearest = nearest_paths(project, typed, with_folders=with_folders)
    hint = f"Did you mean {listing(nearest).replace(' and ', ' or ')}?" if nearest else "Check the path."
    what = "file or folder" if with_folders and not extension_of(typed) else "file"
    raise NotFound(f"There is no {what} {typed} in this repository.", hint)


def find_file(project: Map, typed: str) -> File:
    """Like `find_path`, but refuses a folder."""
    file = file_at(project.database, find_path(project, typed, with_folders=False))
    if file is None:
        raise BrownfieldError(f"{typed} is a folder.", "Name one file.")
    return file


def _readings(project: Map, typed: str) -> list[str]:
    """The repository paths that a typed one may mean, the likeliest first."""
    root = project.repository.root
    spellings = dict.fromkeys([typed, typed.replace("\\", "/")])
    readings = [_inside(root, os.path.join(base, each)) for each in spellings for base in (project.directory, root)]
    if readings[0] is None and (readings[1] is None or not is_mapped(project.database, readings[1])):
        raise BrownfieldError(f"{typed} is outside the repository at {root}.", "Use -C to name another repository.")
    return [path for path in readings if path is not None]


def _existing_path(project: Map, typed: str) -> str | None:
    # Something on disk at the first reading is what the user meant, even where it is not mapped.
    for path in _readings(project, typed):
        if is_mapped(project.database, path):
            return path
        if os.path.lexists(on_disk(project.repository.root, path)):
            raise _not_mapped(project, path)
    return None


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


def nearest_paths(project: Map, typed: str, *, with_folders: bool = True) -> list[str]:
    """The few mapped files and folders for which a typed path is most likely a slip."""
    from difflib import SequenceMatcher, get_close_matches

    path = _readings(project, typed)[0]
    by_name: dict[str, list[str]] = {}
    files = list(paths_within(project.database, "").values())
    may_be_folder = with_folders and not extension_of(path)
    folders = {folder for file in files for folder in ancestors(file) if folder} if may_be_folder else set()
    for mapped in [*sorted(folders), *files]:
        by_name.setdefault(basename(mapped).lower(), []).append(mapped)
    name = basename(path).lower()
    # difflib is slow, and a slip rarely alters both ends of a name.
    likely = [other for other in by_name if other[:2] == name[:2] or other[-6:] == name[-6:] or len(by_name) < 5000]
    names = [name] if name in by_name else get_close_matches(name, likely, n=5, cutoff=0.7)
    candidates = [mapped for close in names for mapped in by_name[close]][:500]
    return sorted(candidates, key=lambda other: -SequenceMatcher(None, path, other).ratio())[:3]
