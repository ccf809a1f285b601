"""Scans the working tree: git's index plus the files that differ from it, or all of a folder that has no git."""

import hashlib
import os
import stat
import time
from collections.abc import Callable
from functools import partial

import msgspec

from brownfield.patterns import regex
from brownfield.repository.edited_files import edited_files
from brownfield.repository.git import finish
from brownfield.repository.location import STORE_FOLDER, Repository
from brownfield.repository.paths import decode_path, on_disk, stays_in_repository
from brownfield.repository.snapshot import (
    MAX_FILE_BYTES,
    UNHASHED,
    SettingsLinks,
    Snapshot,
    blob_id,
    follow_settings_links,
    listed_files,
    make_snapshot,
    read_file,
    require_few_enough,
)
from brownfield.settings import OWN_FILE
from brownfield.text import decode

# (the folder of a .gitignore, its verdict on a path relative to that folder), nearest first
_IgnoreRules = tuple[tuple[str, Callable[[str], bool | None]], ...]
# path: (size, times and inode when it was hashed, blob id)
Stamps = dict[str, tuple[str, str]]

# A file this fresh could change again within the clock's grain, so its stamp proves nothing.
_SETTLING_NANOSECONDS = 2_000_000_000
_UNWATCHED_ENTRY = regex(rb"\0[Ssh] 100[^\t]*\t([^\0]*)")
_BUILD_FOLDERS = ("build", "out", "cmake-build")
_NEVER_PROJECT_FILES = frozenset({STORE_FOLDER, ".git", ".hg", ".svn", "node_modules", "__pycache__", ".tox"})
# In the root's .gitignore, this means that the files were tracked regardless, as in Debian's source packages.
_EVERYTHING = ("*", "/*")


class WorkingTree(msgspec.Struct, frozen=True):
    """One scan of the working tree: git's index, and the files that differ from it."""

    repository: Repository
    index: bytes
    differences: dict[str, str | None]  # blob ids; None for a file that is gone
    stamps: Stamps
    settings_links: SettingsLinks

    def fingerprint(self) -> str:
        """A hash that changes whenever the snapshot would, and is much quicker to get."""
        digest = hashlib.sha1(self.index, usedforsecurity=False)
        digest.update(msgspec.json.encode((self.differences, self.settings_links), order="sorted"))
        return digest.hexdigest()

    def snapshot(self) -> Snapshot:
        """The files as they are on disk."""
        blobs = listed_files(decode_path(self.index), ". 100... ", " .")
        for path, blob in self.differences.items():
            if blob is None:
                blobs.pop(path, None)
            else:
                blobs[path] = blob
        return make_snapshot(self.repository, blobs, self.settings_links)


def start_scan(repository: Repository, known: Stamps, store: str | None = None) -> Callable[[], WorkingTree]:
    """Sets git to scanning the working tree. Call the result to finish.

    Two things spare reading unchanged files again: an earlier scan's stamps, `known`, and the map's folder, `store`.
    """
    listing = _ask_git(repository, store) if repository.git else lambda: (b"", [], _list_plain_folder(repository.root))
    return lambda: _scanned(repository, known, *listing())


def _scanned(
    repository: Repository, known: Stamps, index: bytes, deleted: list[str], suspects: list[str]
) -> WorkingTree:
    differences: dict[str, str | None] = dict.fromkeys(deleted)
    stamps: Stamps = {}
    for path in suspects:
        differences[path] = _identify(repository, path, known, stamps)
    links = follow_settings_links(partial(_read_link, repository.root))
    for path in _unwatched(index) + _useful_though_ignored(repository.root, links):
        if blob := _identify(repository, path, known, stamps):
            differences[path] = blob
    return WorkingTree(repository, index, differences, stamps, links)


def _ask_git(repository: Repository, store: str | None) -> Callable[[], tuple[bytes, list[str], list[str]]]:
    """Starts to list the index, the tracked files that are gone, and those that are untracked or may have changed."""
    git = repository.git
    assert git
    index = git.start("ls-files", "-z", "--stage", "-v")
    untracked = git.start("ls-files", "-z", "--others", "--exclude-standard")
    edited = edited_files(repository, store, ("-z", "--name-status", "--no-renames", "--ignore-submodules=all"))

    def listing() -> tuple[bytes, list[str], list[str]]:
        entries, fields = finish(index), decode_path(edited()).split("\0")
        changes = list(zip(fields[0::2], fields[1::2], strict=False))
        suspects = [path for status, path in changes if status != "D"]
        suspects += decode_path(finish(untracked)).split("\0")[:-1]
        return entries, [path for status, path in changes if status == "D"], suspects

    return listing


def _unwatched(index: bytes) -> list[str]:
    """The files that git was told not to check. Those that a sparse checkout leaves out are still mapped."""
    return [decode_path(path) for path in _UNWATCHED_ENTRY.findall(b"\0" + index)]


def _read_link(root: str, path: str) -> str | None:
    location = on_disk(root, path)
    return decode_path(os.fsencode(os.readlink(location))).replace(os.sep, "/") if os.path.islink(location) else None


def _useful_though_ignored(root: str, links: SettingsLinks) -> list[str]:
    """The files that shape the map even where `.gitignore` hides them: settings, and C compilation databases."""
    with os.scandir(root) as entries:
        builds = [e.name for e in entries if e.name.startswith(_BUILD_FOLDERS) and e.is_dir(follow_symlinks=False)]
    databases = [f"{decode_path(os.fsencode(folder))}/compile_commands.json" for folder in builds]
    settings = links.get(OWN_FILE, [OWN_FILE])[-1]
    return [*([settings] if stays_in_repository(settings) else []), "compile_commands.json", *databases]


def _identify(repository: Repository, path: str, known: Stamps, stamps: Stamps) -> str | None:
    location = on_disk(repository.root, path)
    try:
        status = os.lstat(location)
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"
    known_stamp, blob = known.get(path, ("", ""))
    if known_stamp != stamp:
        data = read_file(location) if status.st_size <= MAX_FILE_BYTES else None
        blob = f"{UNHASHED}:{stamp}" if data is None else blob_id(data, repository.hash_name)
    if time.time_ns() - status.st_ctime_ns > _SETTLING_NANOSECONDS:
        stamps[path] = (stamp, blob)
    return blob


def _list_plain_folder(root: str) -> list[str]:
    """The files of a folder without git, less virtual environments and what `.gitignore` files name."""
    from brownfield.repository.globs import glob_verdict

    files: list[str] = []
    pending: list[tuple[str, str, _IgnoreRules]] = [(root, "", ())]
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


def _is_ignored(path: str, rules: _IgnoreRules) -> bool:
    verdicts = (verdict(path[len(prefix) :]) for prefix, verdict in rules)
    return next((ignored for ignored in verdicts if ignored is not None), False)
