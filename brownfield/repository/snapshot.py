"""A snapshot maps paths to blob ids. Nothing after it knows whether it came from the working tree or a commit."""

import hashlib
import os
import re
import stat

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.repository.location import STORE_FOLDER, Repository
from brownfield.repository.paths import decode_path, on_disk

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_FILES = 1_000_000
# Stands for the id of a file on disk that is too large, or not permitted, to be hashed.
UNHASHED = "unhashed"


class BlobReader(msgspec.Struct, frozen=True):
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
    blobs: dict[str, str]
    reader: BlobReader

    def read(self, path: str) -> bytes | None:
        return self.reader.read(path, self.blobs[path]) if path in self.blobs else None


def commit_snapshot(repository: Repository, commit: str) -> Snapshot:
    assert repository.git
    listing = decode_path(repository.git.run("ls-tree", "-r", "-z", "--full-tree", commit))
    blobs = regular_files(listing, "100... blob ", "")
    return make_snapshot(repository, blobs)


def regular_files(listing: str, before_id: str, after_id: str) -> dict[str, str]:
    """From git's listing of a tree or the index, given the patterns around each id. No symlinks or submodules."""
    entry = re.compile(f"\\x00{before_id}([0-9a-f]++){after_id}\\t([^\\0]++)")
    return {path: blob for blob, path in entry.findall("\0" + listing)}


def make_snapshot(repository: Repository, blobs: dict[str, str]) -> Snapshot:
    require_few_enough(len(blobs))
    for path in [path for path in blobs if path.startswith(STORE_FOLDER + "/")]:
        del blobs[path]
    return Snapshot(blobs, BlobReader(repository))


def require_few_enough(file_count: int) -> None:
    if file_count > MAX_FILES:
        raise BrownfieldError(f"This folder holds over {MAX_FILES:,} files.", "Run Brownfield inside one project.")


def blob_id(data: bytes, hash_name: str) -> str:
    digest = hashlib.new(hash_name, b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def read_file(location: str) -> bytes | None:
    """A regular file's bytes, cut just past MAX_FILE_BYTES. Links, pipes and devices give None."""
    try:
        status = os.lstat(location)
        if not stat.S_ISREG(status.st_mode):
            return None
        with open(location, "rb") as file:
            return file.read(min(status.st_size, MAX_FILE_BYTES) + 1)
    except OSError:
        return None
