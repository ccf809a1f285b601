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
