"""What goes wrong only when a change is merged into a base that has moved on, although each side works alone."""

from typing import Literal

import msgspec


class MergeBreak(msgspec.Struct, frozen=True):
    """A place that works on its own branch, and fails in the merge."""

    path: str
    line: int  # with `path`, as on the side that wrote it
    target: str  # the file or symbol that it needs
    name: str  # what it asks for
    reason: str
    written_on: Literal["base", "head"]
    certain: bool = True


class MergeOutcome(msgspec.Struct, frozen=True):
    """What goes wrong in merging a change into the tip of its base."""

    conflicts: dict[str, str] = {}  # by path, what stands in the way
    breaks: list[MergeBreak] = []  # looked for only where there is no conflict
    not_tried: str = ""  # why the merge could not be made in this clone
