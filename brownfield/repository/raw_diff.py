"""Reads git's raw diff format, which gives the mode and object id of each path that differs."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

RAW_DIFF = ("-z", "--raw", "--no-renames", "--ignore-submodules=dirty")
LINK, SUBMODULE = "120000", "160000"
_ABSENT = "000000"


class Entry(NamedTuple):
    """A path's mode and object id, as in a tree or the index."""

    mode: str
    blob: str


class Difference(msgspec.Struct, frozen=True):
    """A path's entry on each side, or None on a side that lacks it."""

    path: bytes
    status: str
    old: Entry | None
    new: Entry | None


def raw_differences(output: bytes) -> Iterator[Difference]:
    """The differences that a command listed, given the options in RAW_DIFF."""
    fields = output.split(b"\0")
    for summary, path in zip(fields[0::2], fields[1::2], strict=False):
        old_mode, mode, old_blob, blob, status = summary.decode().removeprefix(":").split()
        old, new = Entry(old_mode, old_blob), Entry(mode, blob)
        yield Difference(path, status, None if old_mode == _ABSENT else old, None if mode == _ABSENT else new)
