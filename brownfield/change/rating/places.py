"""Gives every finding lines to read, and puts a change's lines in the order in which to read them."""

from collections.abc import Iterable

import msgspec

from brownfield.change.rating.findings import Finding, Place
from brownfield.change.reading.diff import FileDiff
from brownfield.change.reading.files import ChangedFile
from brownfield.change.request import LEVELS, Level


class PlaceToRead(msgspec.Struct, frozen=True):
    """One line of a change, with the gravest finding there."""

    path: str
    line: int
    level: Level
    rule: str
    problem: str
    whole_file: bool  # the finding is about the file, and `line` is its first changed one
    commit: str | None  # the base's tip, where only that has the line
    also: list[str]  # the problems that other findings have with this line
    rules: list[str]  # of all the findings here, `rule` first

    @property
    def message(self) -> str:
        """All that is wrong here, as sentences."""
        return " ".join(f"{problem[:1].upper()}{problem[1:]}." for problem in (self.problem, *self.also))


def placed(findings: Iterable[Finding], files: list[ChangedFile]) -> list[Finding]:
    """The findings, with each changed file that they name pointed to at its first changed line, the largest first.

    A finding that names no changed file, such as one about size, points to the source file that changes most.
    """
    by_path = {path: file for file in files for path in file.paths} | {file.path: file for file in files}
    largest = max(files, key=lambda file: (file.counts_towards_size, file.lines_changed), default=None)

    def places_of(finding: Finding) -> list[Place]:
        reason, places = finding.reason.removesuffix("."), []
        for place in finding.places or [Place(path, 1, reason, whole_file=True) for path in finding.files]:
            if not place.whole_file:
                places.append(place)
            elif place.path in by_path:
                places.append(_at_first_change(by_path[place.path].diff, place.problem))
        places.sort(key=lambda place: -by_path[place.path].lines_changed if place.whole_file else 0)
        return list(dict.fromkeys(places)) or ([_at_first_change(largest.diff, reason)] if largest else [])

    return [msgspec.structs.replace(finding, places=places_of(finding)) for finding in findings]


def ranked_places(findings: Iterable[Finding]) -> list[tuple[Finding, Place]]:
    """Every place with its finding: the gravest first, and among those, exact lines before whole files.

    Findings that tie take turns, so that one with many places does not bury the others.
    """
    turns = [(turn, finding, place) for finding in findings for turn, place in enumerate(finding.places)]
    turns.sort(key=lambda each: (-LEVELS.index(each[1].level), each[2].whole_file, each[0]))
    return [(finding, place) for _, finding, place in turns]


def reading_order(findings: Iterable[Finding]) -> list[PlaceToRead]:
    """The lines of `ranked_places`, each only once."""
    ordered: dict[tuple[str, int], PlaceToRead] = {}
    for finding, place in ranked_places(findings):
        entry = PlaceToRead(**msgspec.structs.asdict(place), level=finding.level, rule=finding.rule, also=[], rules=[])
        first = ordered.setdefault((place.path, place.line), entry)
        if place.problem not in (first.problem, *first.also):
            first.also.append(place.problem)
        if finding.rule not in first.rules:
            first.rules.append(finding.rule)
    return list(ordered.values())


def _at_first_change(diff: FileDiff, problem: str) -> Place:
    """Where lines are only removed, the place is the line that follows them, or else the file's last."""
    line = 1
    for before, after in zip(diff.before, diff.after, strict=True):
        if changed := before.changed[:1] + after.changed[:1]:
            line = max(1, after.first_line + min(*changed, after.text.removesuffix("\n").count("\n")))
            break
    return Place(diff.path, line, problem, whole_file=True)
