"""Stands in for git's clean filters, which are programs and so are never run."""

import hashlib
import os
from collections.abc import Collection
from subprocess import PIPE

from brownfield.repository.git import Git, finish

_POINTER_START = b"version https://git-lfs.github.com/spec/v1\n"


def filters_of(git: Git, paths: Collection[bytes]) -> dict[bytes, str]:
    """The name of the filter that `git add` would run on each of these files that has one."""
    configured = {key.removeprefix("filter.").rpartition(".")[0] for key in git.filter_settings} if paths else set()
    if not configured:
        return {}
    process = git.start("check-attr", "-z", "--stdin", "filter", stdin=PIPE)
    fields = finish(process, b"".join(path + b"\0" for path in paths)).split(b"\0")
    names = dict(zip(fields[0::3], map(os.fsdecode, fields[2::3]), strict=False))
    return {path: name for path, name in names.items() if name in configured}


def lfs_pointer(location: str) -> bytes | None:
    """What Git LFS would store for a file, or None where it would store the file itself."""
    with open(location, "rb") as file:
        if file.read(len(_POINTER_START)) in (b"", _POINTER_START):
            return None
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return _POINTER_START + f"oid sha256:{digest}\nsize {file.tell()}\n".encode()
