"""Follows files through renames. A lineage is one file, under all the names that it has had."""

from collections.abc import Callable

import msgspec

from brownfield.history.log import FileChange
from brownfield.repository.git import Git
from brownfield.repository.snapshot import MAX_FILE_BYTES
from brownfield.text import as_utf8


class Name(msgspec.Struct, frozen=True, gc=False):
    """A name that a file had: from the commit at `position` on, `path` belongs to `lineage`."""

    path: str
    position: int
    lineage: int
    # Set where the file was renamed away. The name still leads to it, for branches that edit it under that name.
    departed_blob: str = ""


class Successor(msgspec.Struct, frozen=True):
    """A new file at a name that an earlier file was renamed away from."""

    lineage: int
    blob: str
    earlier: Name

    def continues_earlier_file(self, git: Git) -> bool:
        """Whether most of its lines come from the earlier file, as when a file is moved and partly brought back."""
        old, new = (_distinctive_lines(git, blob) for blob in (self.earlier.departed_blob, self.blob))
        return 2 * len(old & new) > len(new)


class Lineages:
    """Assigns changes to lineages, and collects the new names to store."""

    def __init__(self, stored_name: Callable[[str], Name | None], last_lineage: int) -> None:
        self.new_names: list[Name] = []
        self.successors: list[Successor] = []
        self._stored_name = stored_name
        self._last_lineage = last_lineage
        self._current: dict[str, Name] = {}

    def follow(self, change: FileChange, position: int) -> int:
        """The lineage that a change belongs to. Changes must come in history's order."""
        name = self._current.get(change.old_path) or self._stored_name(change.old_path)
        if name is None or (change.status == "A" and name.departed_blob):
            self._last_lineage += 1
            if name:
                self.successors.append(Successor(self._last_lineage, change.blob, name))
            name = self._record(Name(change.old_path, position, self._last_lineage))
        if change.status == "R":
            self._record(Name(change.old_path, position, name.lineage, change.old_blob))
            self._record(Name(change.path, position, name.lineage))
        return name.lineage

    def _record(self, name: Name) -> Name:
        self._current[name.path] = name
        self.new_names.append(name)
        return name


def _distinctive_lines(git: Git, blob: str) -> set[bytes]:
    lines = map(bytes.strip, as_utf8(git.read_blob(blob, MAX_FILE_BYTES) or b"").split(b"\n"))
    return {line for line in lines if len(line) > 3}
