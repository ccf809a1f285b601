"""Commits uncommitted work in a temporary folder, so that it can be read like any commit and leaves no trace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import PIPE

import msgspec

from brownfield.repository.git import Git, finish, quoted_path
from brownfield.repository.location import Repository
from brownfield.repository.scratch import objects_alone
from brownfield.repository.snapshot import MAX_FILE_BYTES, blob_id, read_file
from brownfield.repository.uncommitted import LINK, SUBMODULE, Entry, UncommittedWork

# Unpacking would touch each object that the repository already has.
_QUICK_IMPORT = ("fastimport.unpackLimit=0", "core.compression=0", "core.fsync=none")
_COMMIT = b"commit refs/heads/draft\nmark :%d\ncommitter Uncommitted <> 0 +0000\ndata 0\n"


class Draft(msgspec.Struct, frozen=True):
    """A temporary commit of uncommitted work."""

    repository: Repository  # whose git also sees the temporary objects
    commit: str
    parent: str  # HEAD, or an empty commit where there is none yet


@contextmanager
def drafted(repository: Repository, work: UncommittedWork) -> Iterator[Draft]:
    """Makes the commit that `work` would become. It can be read until the block ends."""
    git, merged = repository.git, _heads_being_merged(repository)
    assert git
    if work.head and not work.changes and not merged:
        yield Draft(repository, work.head, work.head)
        return
    with objects_alone(repository) as environment:
        objects = os.path.join(environment["GIT_DIR"], "objects")
        os.mkdir(objects)
        script = [_COMMIT % 1] if not work.head else []
        script += [_COMMIT % 2, f"from {work.head or ':1'}\n".encode(), *(b"merge %s\n" % head for head in merged)]
        script += [
            *_file_commands(repository, work, objects),
            b"\nget-mark :2\n",
            b"" if work.head else b"get-mark :1\n",
        ]
        importer = Git(git.folder, environment["GIT_OBJECT_DIRECTORY"]).start(
            "fast-import",
            "--quiet",
            stdin=PIPE,
            environment=environment | {"GIT_OBJECT_DIRECTORY": objects},
            settings=_QUICK_IMPORT,
        )
        commit, *root = finish(importer, b"".join(script)).decode().split()
        yield Draft(msgspec.structs.replace(repository, git=Git(git.folder, objects)), commit, work.head or root[0])


def _heads_being_merged(repository: Repository) -> list[bytes]:
    """The further parents that the next commit will have."""
    return (read_file(os.path.join(repository.git_folder(), "MERGE_HEAD")) or b"").split()


def _file_commands(repository: Repository, work: UncommittedWork, objects: str) -> Iterator[bytes]:
    """Tells `git fast-import` of each change. Deletions go first, as a folder may take a deleted file's name."""
    yield from (b"D %s\n" % quoted_path(path) for path, entry in work.changes.items() if not entry)
    unstaged, converted = set(work.unstaged), []
    for path, entry in work.changes.items():
        if not entry:
            continue
        if path in unstaged and entry.mode != SUBMODULE:
            data = _content(repository.root, path, entry)
            if len(data) > MAX_FILE_BYTES or blob_id(data, repository.hash_name) == entry.blob:
                yield b"M %s inline %s\ndata %d\n%s\n" % (entry.mode.encode(), quoted_path(path), len(data), data)
            else:
                converted.append((path, entry))
        else:
            yield _modification(path, entry)
    if converted:
        blobs = _store_converted(repository, [path for path, _ in converted], objects)
        for (path, entry), blob in zip(converted, blobs, strict=True):
            yield _modification(path, Entry(entry.mode, blob))


def _modification(path: bytes, entry: Entry) -> bytes:
    return f"M {entry.mode} {entry.blob} ".encode() + quoted_path(path) + b"\n"


def _content(root: str, path: bytes, entry: Entry) -> bytes:
    location = os.path.join(root, os.fsdecode(path))
    if entry.mode == LINK and os.path.islink(location):
        return os.fsencode(os.readlink(location))
    return read_file(location) or b""


def _store_converted(repository: Repository, paths: list[bytes], objects: str) -> list[str]:
    """Stores files whose line ends or encoding git converts, and gives their ids."""
    assert repository.git
    process = repository.git.start_without_filters(
        "hash-object",
        "-w",
        "--stdin-paths",
        stdin=PIPE,
        environment={"GIT_OBJECT_DIRECTORY": objects},
        settings=("core.safecrlf=false", *_QUICK_IMPORT),
    )
    return finish(process, b"".join(quoted_path(path) + b"\n" for path in paths)).decode().split()
