"""A rater's findings, and the level that they add up to."""

from collections.abc import Iterable

import msgspec

from brownfield.change.rating.rules import RULES
from brownfield.change.request import LEVELS, Level, highest
from brownfield.text import listing, quoted


class Place(msgspec.Struct, frozen=True):
    """A line to read."""

    path: str
    line: int


class Finding(msgspec.Struct, frozen=True):
    """One rule that a change trips, with the level that it calls for."""

    rule: str
    level: Level
    reason: str  # prose that cites paths, counts or lines
    files: list[str] = []
    places: list[Place] = []  # at the head, where the rule is about lines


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


def found(
    rule: str, what: str, paths: list[str], shown: list[str] | None = None, *, level: Level | None = None
) -> list[Finding]:
    """A list of one finding that names `paths`, or an empty list if there are none.

    `shown` gives the text to print for each path, where that is more than the path itself.
    """
    cited = listing(shown or [quoted(path) for path in paths])
    return [Finding(rule, level or RULES[rule].level, f"{what}: {cited}.", list(dict.fromkeys(paths)))] if paths else []


def found_at(
    rule: str, what: str, lines: list[tuple[str, int]], names: list[str] | None = None, *, level: Level | None = None
) -> list[Finding]:
    """Like `found`, for lines, each given as a path and a number. `names` says what each is about."""
    shown = [quoted(f"{path}:{number}") for path, number in lines]
    if names:
        shown = [f"{line} ({quoted(name)})" for line, name in zip(shown, names, strict=True)]
    findings = found(rule, what, [path for path, _ in lines], shown, level=level)
    return [msgspec.structs.replace(each, places=[Place(*line) for line in lines]) for each in findings]
