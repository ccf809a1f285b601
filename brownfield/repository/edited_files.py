"""Asks git which tracked files may differ from its index, without writing that index.

Git cannot trust the times of a file that was written in the same second as the index, as most are in a fresh clone. It
reads each such file on every call, until some command writes the index again. So Brownfield keeps a copy of such an
index beside its map, and git trusts that because it is newer.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from heapq import nlargest
from zlib import crc32

from brownfield.repository.git import GitError, finish
from brownfield.repository.location import Repository
from brownfield.repository.raw_diff import RAW_DIFF

_COPY_PREFIX = "index-"
# A checkout writes files in the order of their paths, so only the last few names need a look.
_NAMES_TO_LOOK_AT = 8


def edited_files(
    repository: Repository, store: str | None, options: tuple[str, ...] = RAW_DIFF, *, index: str = ""
) -> Callable[[], bytes]:
    """Starts `git diff-files`. Call the result for its output.

    `store` is a folder in which the copy may be kept. `index` names another index than the repository's own.
    """
    if store and not index:
        with suppress(OSError, GitError):
            if copy := _copy_of_index(repository, store):
                return partial(_finish_through_copy, repository, _compare(repository, copy, options), copy, options)
    return _compare(repository, index, options)


def _finish_through_copy(
    repository: Repository, listing: Callable[[], bytes], copy: str, options: tuple[str, ...]
) -> bytes:
    """Asks again of the index itself where the copy is damaged or has gone."""
    with suppress(GitError):
        found = listing()
        if os.path.exists(copy):  # git takes a missing index for an empty one
            return found
    return _compare(repository, "", options)()


def _copy_of_index(repository: Repository, store: str) -> str | None:
    """The copy of the present index, if there is one or one is worth making."""
    with open(os.path.join(repository.git_folder(), "index"), "rb") as index:
        status = os.fstat(index.fileno())
        stamp = crc32(f"{status.st_size}:{status.st_ctime_ns}:{status.st_ino}".encode())
        copy = os.path.abspath(os.path.join(store, f"{_COPY_PREFIX}{status.st_mtime_ns:x}-{stamp:x}"))
        if not os.path.exists(copy) and _has_files_from(repository.root, int(status.st_mtime)):
            _make_copy(repository, index.read(), copy, int(status.st_mtime))
    return copy if os.path.exists(copy) else None


def _make_copy(repository: Repository, index: bytes, copy: str, written: int) -> None:
    """Keeps the copy only if it gives the same listing: it would hide an edit that kept a file's size and time."""
    store, draft = os.path.dirname(copy), f"{copy}.{os.getpid()}.tmp"
    for name in os.listdir(store):
        if name.startswith(_COPY_PREFIX):
            os.remove(os.path.join(store, name))
    try:
        with open(draft, "xb") as file:
            file.write(index)
        if int(os.stat(draft).st_mtime) > written and _compare(repository, "")() == _compare(repository, draft)():
            os.replace(draft, copy)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def _has_files_from(root: str, second: int) -> bool:
    names = nlargest(_NAMES_TO_LOOK_AT, (name for name in os.listdir(root) if not name.startswith(".")))
    return any(int(os.lstat(os.path.join(root, name)).st_mtime) == second for name in names)


def _compare(repository: Repository, index: str, options: tuple[str, ...] = RAW_DIFF) -> Callable[[], bytes]:
    assert repository.git
    environment = {"GIT_INDEX_FILE": index} if index else {}
    return partial(finish, repository.git.start_without_filters("diff-files", *options, environment=environment))
