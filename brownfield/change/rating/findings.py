"""A rater's findings, and the level that they add up to."""

from collections.abc import Iterable

import msgspec

from brownfield.change.rating.rules import RULES
from brownfield.change.request import LEVELS, Level, highest
from brownfield.text import listing, quoted


class Place(msgspec.Struct, frozen=True):
    """A line to read, and what is wrong there."""

    path: str
    line: int  # at the head; 1 in a deleted file
    problem: str = ""  # a few words, as in a linter's message
    whole_file: bool = False  # the finding is about the file, and `line` is its first changed one
    commit: str | None = None  # the base's tip, where only that has the line


class Finding(msgspec.Struct, frozen=True):
    """One rule that a change trips, with the level that it calls for."""

    rule: str
    level: Level
    reason: str  # prose that cites paths, counts or lines
    files: list[str] = []
    places: list[Place] = []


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
    """A list of one finding about whole files, or an empty list if there are none. `placed` gives them their lines.

    `shown` gives the text to print for each path, where that is the quoted path and a remark after it.
    """
    shown = shown or [quoted(path) for path in paths]
    remarks = {path: text.removeprefix(quoted(path)) for path, text in zip(paths, shown, strict=False)}
    places = [Place(path, 1, what + remark, whole_file=True) for path, remark in remarks.items()]
    return _finding(rule, level, f"{what}: {listing(shown)}.", places)


def found_at(
    rule: str,
    what: str,
    lines: list[tuple[str, int]],
    names: list[str] | None = None,
    *,
    level: Level | None = None,
    problems: list[str] | None = None,
) -> list[Finding]:
    """Like `found`, for lines, each given as a path and a number. `names` says what each is about.

    `problems` says what is wrong at each line, where `what` and the name would not read well there.
    """
    remarks = [f" ({quoted(name)})" for name in names] if names else [""] * len(lines)
    shown = [quoted(f"{path}:{number}") + remark for (path, number), remark in zip(lines, remarks, strict=True)]
    problems = problems or [what + remark for remark in remarks]
    places = [Place(*line, problem.removesuffix(".")) for line, problem in zip(lines, problems, strict=True)]
    return _finding(rule, level, f"{what}: {listing(shown)}.", places)


def _finding(rule: str, level: Level | None, reason: str, places: list[Place]) -> list[Finding]:
    paths = list(dict.fromkeys(place.path for place in places))
    return [Finding(rule, level or RULES[rule].level, reason, paths, places)] if places else []
