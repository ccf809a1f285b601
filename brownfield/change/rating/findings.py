"""A rater's findings, and the level that they add up to."""

from collections.abc import Iterable

import msgspec

from brownfield.change.request import LEVELS, Level, highest
from brownfield.text import listing, quoted


class Finding(msgspec.Struct, frozen=True):
    """One rule that a change trips, with the level that it calls for."""

    rule: str
    level: Level
    reason: str  # prose that cites paths, counts or lines
    files: list[str] = []


class Rating(msgspec.Struct, frozen=True):
    """A rater's level for a change, and its reasons, the gravest first."""

    level: Level
    reasons: list[str]
    findings: list[Finding]  # the same reasons, for programs


def rating_of(findings: Iterable[Finding], *, otherwise: str) -> Rating:
    """Rates at the highest level among the findings. With none, it is low, and `otherwise` is the reason."""
    ordered = sorted(findings, key=lambda finding: -LEVELS.index(finding.level))
    reasons = [finding.reason for finding in ordered] or [otherwise]
    return Rating(highest(finding.level for finding in ordered), reasons, ordered)


def found(rule: str, level: Level, what: str, paths: list[str], shown: list[str] | None = None) -> list[Finding]:
    """A list of one finding that names `paths`, or an empty list if there are none.

    `shown` gives the text to print for each path, where that is more than the path itself.
    """
    cited = listing(shown or [quoted(path) for path in paths])
    return [Finding(rule, level, f"{what}: {cited}.", list(dict.fromkeys(paths)))] if paths else []


def found_at(rule: str, level: Level, what: str, lines: list[tuple[str, int]]) -> list[Finding]:
    """Like `found`, for lines, each given as a path and a number."""
    return found(rule, level, what, [path for path, _ in lines], [quoted(f"{path}:{number}") for path, number in lines])
