"""A snapshot maps paths to blob ids. Nothing after it knows whether it came from the working tree or a commit."""

import hashlib
import os
import re
import stat
from collections.abc import Callable

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.memoising import RecentlyUsed
from brownfield.repository.location import STORE_FOLDER, Repository
from brownfield.repository.paths import LONGEST_PATH, decode_path, join, on_disk, stays_in_repository
from brownfield.repository.raw_diff import LINK, RAW_DIFF, raw_differences
from brownfield.settings import OWN_FILE, SETTINGS_FILES, Settings, load_settings

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_FILES = 1_000_000
# Stands for the id of a file on disk that is too large, or not permitted, to be hashed.
UNHASHED = "unhashed"
_MOST_LINKS_IN_A_ROW = 8
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
# The two sides of a change share most of their files, as do the questions that a server is asked.
_RECENT_BLOBS = RecentlyUsed[bytes](most_bytes=8 << 20)

# For each settings file that is a symbolic link: the paths that it leads through, ending with the file itself.
SettingsLinks = dict[str, list[str]]
_RECENT_COMMITS = RecentlyUsed[tuple[dict[str, str], SettingsLinks]](most_bytes=12 << 20)  # as git lists their files


class BlobReader(msgspec.Struct, frozen=True):
    """Reads files by blob id. It can be sent to a worker process."""

    repository: Repository

    def read(self, path: str, blob: str) -> bytes | None:
        """The blob's bytes, cut just past MAX_FILE_BYTES, or None where they cannot be had."""
        # The file on disk is quicker to read than git's object, but counts only where it has the blob's id.
        if (data := read_file(on_disk(self.repository.root, path))) is not None:
            if blob.startswith(UNHASHED):
                return data if len(data) > MAX_FILE_BYTES else None
            if blob_id(data, self.repository.hash_name) == blob:
                return data
            if blob_id(unix := data.replace(b"\r\n", b"\n"), self.repository.hash_name) == blob:
                return unix
        git = self.repository.git
        return git.read_blob(blob, MAX_FILE_BYTES + 1) if git and not blob.startswith(UNHASHED) else None


class Snapshot(msgspec.Struct, frozen=True):
    """The regular files of a commit or of the working tree, as blob ids by path."""

    blobs: dict[str, str]
    reader: BlobReader
    settings_links: SettingsLinks = {}

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None where there is no such file or it cannot be read."""
        if path not in self.blobs:
            return None
        key = (self.reader.repository.root, self.blobs[path])
        data = _RECENT_BLOBS.get(key)
        if data is None and (data := self.reader.read(path, self.blobs[path])) is not None:
            _RECENT_BLOBS.keep(key, data, len(data))
        return data

    def settings(self) -> Settings:
        """The settings as they are in this snapshot. A settings file that exists but cannot be read is an error."""
        return load_settings(self._read_settings_file)

    def _read_settings_file(self, name: str) -> bytes | None:
        path = self.settings_links.get(name, [name])[-1]
        if name == OWN_FILE and name in self.settings_links and path not in self.blobs:
            raise BrownfieldError(f"{name} is a link to no file of this repository.", "Put the file in its place.")
        data = self.read(path)
        if data is None and path in self.blobs:
            raise BrownfieldError(f"{name} could not be read.", "Check its permissions, or clone without `--filter`.")
        return data


def commit_snapshot(repository: Repository, commit: str) -> Snapshot:
    """The files of a commit, given by its full id."""
    git = repository.git
    assert git
    if known := _RECENT_COMMITS.get((repository.root, commit)):
        return Snapshot(known[0], BlobReader(repository), known[1])
    listing = decode_path(git.run("ls-tree", "-r", "-z", "--full-tree", commit))
    links = listed_files(listing, "120000 blob ", "") if "120000 blob " in listing else {}

    def read_link(path: str) -> str | None:
        return decode_path(git.read_blob(links[path], LONGEST_PATH) or b"") if path in links else None

    snapshot = make_snapshot(repository, listed_files(listing, "100... blob ", ""), follow_settings_links(read_link))
    _RECENT_COMMITS.keep((repository.root, commit), (snapshot.blobs, snapshot.settings_links), len(listing))
    return snapshot


def derived_snapshot(known: Snapshot, known_commit: str, commit: str) -> Snapshot:
    """The files of a commit, from those of another and their difference. In a large repository that is much quicker."""
    repository = known.reader.repository
    assert repository.git
    differences = list(raw_differences(repository.git.run("diff-tree", "-r", *RAW_DIFF, known_commit, commit)))
    if known.settings_links or any(each.new and each.new.mode == LINK for each in differences):
        return commit_snapshot(repository, commit)
    blobs = dict(known.blobs)
    for each in differences:
        path = decode_path(each.path)
        if each.new and each.new.mode.startswith("100") and not path.startswith(STORE_FOLDER + "/"):
            blobs[path] = each.new.blob
        else:
            blobs.pop(path, None)
    require_few_enough(len(blobs))
    return Snapshot(blobs, known.reader)


def listed_files(listing: str, before_id: str, after_id: str) -> dict[str, str]:
    """Blob ids by path, from git's listing of a tree or the index. Takes the entries that fit the two patterns."""
    entry = re.compile(f"\\x00{before_id}([0-9a-f]++){after_id}\\t([^\\0]++)")
    return {path: blob for blob, path in entry.findall("\0" + listing)}


def follow_settings_links(read_link: Callable[[str], str | None]) -> SettingsLinks:
    """Finds where the settings files lead. `read_link` gives a link's target, and None for any other path.

    These are the only links that Brownfield follows, and it never follows one out of the repository.
    """
    found: SettingsLinks = {}
    for name in SETTINGS_FILES:
        links: list[str] = []
        path, pending = "", [name]
        while pending and len(links) < _MOST_LINKS_IN_A_ROW:
            folder, path = path, join(path, pending.pop(0))
            if not stays_in_repository(path):
                break
            if (target := read_link(path)) is not None:
                links.append(path)
                path, pending = "/" if target.startswith("/") else folder, [*target.split("/"), *pending]
        if links:
            found[name] = [*links, path]
    return found


def make_snapshot(repository: Repository, blobs: dict[str, str], settings_links: SettingsLinks) -> Snapshot:
    """A snapshot of `blobs`, less any files of a stored map that were committed."""
    require_few_enough(len(blobs))
    for path in [path for path in blobs if path.startswith(STORE_FOLDER + "/")]:
        del blobs[path]
    return Snapshot(blobs, BlobReader(repository), settings_links)


def require_few_enough(file_count: int) -> None:
    """Raises if a repository has more than MAX_FILES files."""
    if file_count > MAX_FILES:
        raise BrownfieldError(f"This folder holds over {MAX_FILES:,} files.", "Run Brownfield inside one project.")


def blob_id(data: bytes, hash_name: str) -> str:
    """The id that git gives a file with these bytes."""
    digest = hashlib.new(hash_name, b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def read_file(location: str) -> bytes | None:
    """A regular file's bytes, cut just past MAX_FILE_BYTES. Links, pipes and devices give None."""
    try:
        status = os.lstat(location)
        if not stat.S_ISREG(status.st_mode):
            return None
        data, size = b"", min(status.st_size, MAX_FILE_BYTES + 1)
        file = os.open(location, _READ_BYTES)  # in half the time of `open`
        try:
            while len(data) < size and (more := os.read(file, size - len(data))):
                data += more
        finally:
            os.close(file)
        return data
    except OSError:
        return None
