"""Merges two commits without touching the repository, and the same way with every git and all settings.

`git merge-tree --write-tree` would need git 2.38, and obeys merge drivers. So files are paired here, and
`git merge-file` joins the text of those that both sides edit.
"""

import os
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from brownfield.repository.git import GitError, finish
from brownfield.repository.paths import ancestors, decode_path
from brownfield.repository.snapshot import MAX_FILE_BYTES
from brownfield.repository.temporary import COMMIT, TemporaryObjects, deletion, inline_file, stored_file

_Value = TypeVar("_Value")
_REGULAR_MODES = frozenset({"100644", "100755"})
# A higher exit status of `git merge-file` is no count of conflicts.
_MOST_CONFLICTS = 127


class _File(NamedTuple):
    path: bytes
    mode: str
    blob: str


class _Edit(NamedTuple):
    """What one side does to a file. It has no `before` if it is added, and no `after` if it is deleted."""

    before: _File | None
    after: _File | None


class _Conflict(Exception):
    """The two sides cannot both have their way with a file. The message says why."""


class TrialMerge:
    """The result of merging `head` into `tip`, both of which descend from `ancestor`."""

    def __init__(self, objects: TemporaryObjects, *, ancestor: str, tip: str, head: str) -> None:
        assert objects.repository.git
        self._objects, self._git, self._tip = objects, objects.repository.git, tip
        self._deletions: list[bytes] = []
        self._writes: list[bytes] = []
        self.conflicts: dict[str, str] = {}  # the head's paths, each with what stands in the way

        tip_edits = list(self._edits(ancestor, tip))
        self._tip_edits = {edit.before.path: edit for edit in tip_edits if edit.before}
        arrivals = (edit.after for edit in tip_edits if edit.after and _is_new_path(edit))
        self._new_at_tip = {decode_path(file.path): file for file in arrivals}
        self._new_folders = {folder for path in self._new_at_tip for folder in ancestors(path)}
        for edit in self._edits(ancestor, head):
            try:
                self._apply(edit)
            except _Conflict as conflict:
                file = edit.after or edit.before
                assert file
                self.conflicts[decode_path(file.path)] = str(conflict)

    def commit(self) -> str:
        """Stores the merge among the temporary objects. It is only of use where there are no conflicts."""
        script = [COMMIT % 1, f"from {self._tip}\n".encode(), *self._deletions, *self._writes, b"\nget-mark :1\n"]
        return self._objects.fast_import(script)[0]

    def _edits(self, old: str, new: str) -> Iterator[_Edit]:
        options = ("-r", "-z", "--raw", "--no-abbrev", "-M50%", "-l5000")
        process = self._git.start("diff-tree", *options, old, new, environment=self._objects.environment)
        fields = iter(finish(process).split(b"\0")[:-1])
        for heading in fields:
            old_mode, mode, old_blob, blob, status = heading.decode().removeprefix(":").split()
            old_path = next(fields)
            path = next(fields) if status.startswith("R") else old_path
            yield _Edit(
                None if status == "A" else _File(old_path, old_mode, old_blob),
                None if status == "D" else _File(path, mode, blob),
            )

    def _apply(self, edit: _Edit) -> None:
        before, after = edit
        at_tip = self._tip_edits.get(before.path) if before else None
        if at_tip and at_tip.after == after:
            return
        if after and _is_new_path(edit) and not (at_tip and at_tip.after and at_tip.after.path == after.path):
            self._require_free(after)
        if before and at_tip:
            if not after or not at_tip.after:
                raise _Conflict("the base has deleted it" if after else "the base has changed it")
            self._join(before, at_tip.after, after)
            return
        if before:
            self._deletions.append(deletion(before.path))
        if after:
            self._writes.append(stored_file(*after))

    def _require_free(self, file: _File) -> None:
        path = decode_path(file.path)
        if self._new_at_tip.get(path, file) != file:
            raise _Conflict("the base has added it too")
        if path in self._new_folders or not self._new_at_tip.keys().isdisjoint(ancestors(path)):
            raise _Conflict("one side has a file where the other has a folder")

    def _join(self, before: _File, at_tip: _File, at_head: _File) -> None:
        path = _changed_one(before.path, at_tip.path, at_head.path)
        mode = _changed_one(before.mode, at_tip.mode, at_head.mode)
        if not path or not mode:
            raise _Conflict("the base has changed its mode" if path else "the base has moved it elsewhere")
        self._deletions.append(deletion(at_tip.path))
        if blob := _changed_one(before.blob, at_tip.blob, at_head.blob):
            self._writes.append(stored_file(path, mode, blob))
        else:
            self._writes.append(inline_file(path, mode, self._merged_text(before, at_tip, at_head)))

    def _merged_text(self, before: _File, at_tip: _File, at_head: _File) -> bytes:
        if not _REGULAR_MODES.issuperset((before.mode, at_tip.mode, at_head.mode)):
            raise _Conflict("the base has changed it too")
        locations = []
        for name, file in (("tip", at_tip), ("ancestor", before), ("head", at_head)):
            data = self._git.read_blob(file.blob, MAX_FILE_BYTES + 1)
            if data is None:
                raise GitError(b"this clone lacks the contents of " + file.path)
            if len(data) > MAX_FILE_BYTES:
                raise _Conflict("the base has changed it too, and it is too large to merge here")
            locations.append(os.path.join(self._objects.environment["GIT_DIR"], name))
            with open(locations[-1], "wb") as copy:
                copy.write(data)
        process = self._git.start("merge-file", "--stdout", *locations, environment=self._objects.environment)
        text, _ = process.communicate()
        if process.returncode:
            is_text = 0 < process.returncode <= _MOST_CONFLICTS
            raise _Conflict("the base has changed the same lines" if is_text else "the base has changed it too")
        return text


def _is_new_path(edit: _Edit) -> bool:
    return edit.after is not None and (edit.before is None or edit.before.path != edit.after.path)


def _changed_one(before: _Value, one: _Value, other: _Value) -> _Value | None:
    """The value that a merge takes, or None if the two sides change it differently."""
    if one == before:
        return other
    return one if other in (before, one) else None
