"""Commits uncommitted work in a temporary folder, so that it can be read like any commit and leaves no trace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import PIPE

import msgspec

from brownfield.repository.git import finish, quoted_path
from brownfield.repository.location import Repository
from brownfield.repository.raw_diff import LINK, SUBMODULE, Entry
from brownfield.repository.snapshot import blob_id, read_file
from brownfield.repository.temporary import COMMIT, QUICK_IMPORT, deletion, inline_file, stored_file, temporary_objects
from brownfield.repository.uncommitted import UncommittedWork

# With its path, this stands for a new file that is too large to read, such as a stray dump. It is binary to git.
_TOO_LARGE = b"\0Too large to read: "


class Draft(msgspec.Struct, frozen=True):
    """A temporary commit of uncommitted work."""

    repository: Repository  # whose git also sees the temporary objects
    commit: str
    parent: str  # HEAD, or an empty commit where there is none yet


@contextmanager
def drafted(repository: Repository, work: UncommittedWork) -> Iterator[Draft]:
    """Makes the commit that `work` would become. It can be read until the block ends."""
    merged = _heads_being_merged(repository)
    if work.head and not work.changes and not merged:
        yield Draft(repository, work.head, work.head)
        return
    with temporary_objects(repository) as objects:
        script = [COMMIT % 1] if not work.head else []
        script += [COMMIT % 2, f"from {work.head or ':1'}\n".encode(), *(b"merge %s\n" % head for head in merged)]
        script += [
            *_file_commands(repository, work, objects.folder),
            b"\nget-mark :2\n",
            b"" if work.head else b"get-mark :1\n",
        ]
        commit, *root = objects.fast_import(script)
        yield Draft(objects.repository, commit, work.head or root[0])


def _heads_being_merged(repository: Repository) -> list[bytes]:
    """The further parents that the next commit will have."""
    return (read_file(os.path.join(repository.git_folder(), "MERGE_HEAD")) or b"").split()


def _file_commands(repository: Repository, work: UncommittedWork, objects: str) -> Iterator[bytes]:
    """Tells `git fast-import` of each change. Deletions go first, as a folder may take a deleted file's name."""
    yield from (deletion(path) for path, entry in work.changes.items() if not entry)
    unstaged, converted = set(work.unstaged), []
    for path, entry in work.changes.items():
        if not entry:
            continue
        if path in unstaged and entry.mode != SUBMODULE:
            data = work.pointers.get(path) or _content(repository.root, path, entry)
            if not entry.blob or blob_id(data, repository.hash_name) == entry.blob:
                yield inline_file(path, entry.mode, data)
            else:
                converted.append((path, entry))
        else:
            yield stored_file(path, entry.mode, entry.blob)
    if converted:
        blobs = _store_converted(repository, [path for path, _ in converted], objects)
        for (path, entry), blob in zip(converted, blobs, strict=True):
            yield stored_file(path, entry.mode, blob)


def _content(root: str, path: bytes, entry: Entry) -> bytes:
    if not entry.blob:
        return _TOO_LARGE + path
    location = os.path.join(root, os.fsdecode(path))
    if entry.mode == LINK and os.path.islink(location):
        return os.fsencode(os.readlink(location))
    return read_file(location) or b""


def _store_converted(repository: Repository, paths: list[bytes], objects: str) -> list[str]:
    """Stores files that are very large, or whose line ends or encoding git converts, and gives their ids."""
    assert repository.git
    process = repository.git.start_without_filters(
        "hash-object",
        "-w",
        "--stdin-paths",
        stdin=PIPE,
        environment={"GIT_OBJECT_DIRECTORY": objects},
        settings=("core.safecrlf=false", *QUICK_IMPORT),
    )
    return finish(process, b"".join(quoted_path(path) + b"\n" for path in paths)).decode().split()
