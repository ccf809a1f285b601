"""What a caller asks about, and the three levels of risk."""

from collections.abc import Iterable
from typing import Literal, cast

import msgspec

from brownfield.errors import BrownfieldError

Level = Literal["low", "medium", "high"]
RaterName = Literal["architecture", "precision"]

LEVELS: tuple[Level, ...] = ("low", "medium", "high")


class Opinion(msgspec.Struct, frozen=True):
    """A rating from outside the rules."""

    rater: RaterName
    level: Level
    reason: str


class Request(msgspec.Struct, frozen=True):
    """Which change to rate, as the user named it, and what else they know about it."""

    directory: str = "."
    target: str | None = None  # a pull request's number or URL, a range, or a base branch
    base: str | None = None
    head: str | None = None
    diff: bytes | None = None
    # Makes the change the work that has no commit yet. It runs from HEAD, or from the merge base with `base`.
    uncommitted: Literal["working tree", "index"] | None = None
    coverage: tuple[str, ...] = ()  # reports, relative to `directory`
    opinions: tuple[Opinion, ...] = ()

    def revisions(self) -> tuple[str | None, str | None]:
        """The base and the head as the user named them, or None for the default."""
        if "" in (self.target, self.base, self.head):
            # An unset variable in a script must not pick another change.
            raise BrownfieldError("The base or head is empty.", "Name a branch or commit, or leave the argument out.")
        if self.target is None:
            return self.base, self.head
        base, dots, head = self.target.partition("..." if "..." in self.target else "..")
        if self.base or (dots and self.head):
            raise BrownfieldError("The change is named twice.", "Give either TARGET, or `--base` and `--head`.")
        return (base or "HEAD", head or "HEAD") if dots else (base, self.head)


def highest(levels: Iterable[Level]) -> Level:
    """The riskiest of the levels, or low if there are none."""
    return max(levels, key=LEVELS.index, default="low")


def parse_opinion(text: str) -> Opinion:
    """Reads `RATER=LEVEL:REASON`."""
    rater, _, rest = text.partition("=")
    level, _, reason = rest.partition(":")
    rater, level, reason = rater.strip().lower(), level.strip().lower(), " ".join(reason.split())
    if rater not in ("architecture", "precision") or level not in LEVELS or not reason:
        hint = "Write architecture=LEVEL:REASON or precision=LEVEL:REASON, with a LEVEL of low, medium or high."
        raise BrownfieldError(f"`{text}` is not a rater, a level and a reason.", hint)
    return Opinion(cast(RaterName, rater), level, reason)
