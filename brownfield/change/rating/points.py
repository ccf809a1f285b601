"""Fixed rules over the diff alone."""

from collections.abc import Iterator

import msgspec

from brownfield.change.rating.sensitive import code_with_sensitive_names
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.change.reading.migrations import destructive_lines
from brownfield.change.request import Level
from brownfield.roles.conventions import is_template_without_language
from brownfield.roles.sensitive_names import subject_named
from brownfield.text import count, listing

_LINE_TIERS = (50, 200, 500)
_FILE_TIERS = (10, 25)
_FEWEST_POINTS_FOR_MEDIUM = 3
_FEWEST_POINTS_FOR_HIGH = 6


class Signal(msgspec.Struct, frozen=True):
    """One rule that scored, and the files that it applies to."""

    rule: str
    points: int
    reason: str
    files: list[str]


class Points(msgspec.Struct, frozen=True):
    """A change's total under the fixed rules, with the level that it reaches."""

    score: int
    level: Level
    files_changed: int
    lines_changed: int
    signals: list[Signal]

    @property
    def extent(self) -> str:
        """The size of the change in words: "12 lines in 3 files"."""
        return f"{count(self.lines_changed, 'line')} in {count(self.files_changed, 'file')}"

    def signal(self, rule: str) -> Signal | None:
        """The signal of one rule, or None if the rule did not score."""
        return next((signal for signal in self.signals if signal.rule == rule), None)


def score_points(files: list[ChangedFile], *, sized: list[ChangedFile] | None = None) -> Points:
    """Applies every fixed rule to the changed files, and adds up the points. `sized` limits the rules about size."""
    sized = files if sized is None else sized
    lines = sum(file.lines_changed for file in sized)
    rules = (*_size(sized, lines), *_migrations(files), *_places(files), *_tests(files))
    signals = [Signal(rule, points, reason, paths_of(hit)) for rule, points, reason, hit in rules if points and hit]
    return Points(sum(signal.points for signal in signals), level_of(signals), len(files), lines, signals)


def level_of(signals: list[Signal]) -> Level:
    """The level that the signals' points add up to."""
    score = sum(signal.points for signal in signals)
    return "high" if score >= _FEWEST_POINTS_FOR_HIGH else "medium" if score >= _FEWEST_POINTS_FOR_MEDIUM else "low"


# Each gives the rule, its points, its reason, and the files that it applies to, if any.
_Rules = Iterator[tuple[str, int, str, list[ChangedFile]]]


def _size(files: list[ChangedFile], lines: int) -> _Rules:
    counted = [file for file in files if file.lines_changed]
    yield "large_diff", sum(lines >= tier for tier in _LINE_TIERS), f"{count(lines, 'line')} changed", counted
    yield "many_files", sum(len(files) >= tier for tier in _FILE_TIERS), f"{count(len(files), 'file')} changed", files


def _migrations(files: list[ChangedFile]) -> _Rules:
    migrations = [file for file in files if file.has_role("migration")]
    yield "migration", 2, "A database migration or SQL file changes", migrations
    destructive = [file for file in migrations if destructive_lines(file.diff)]
    yield "destructive_migration", 3, "A migration drops, renames, alters a column, truncates or deletes", destructive


def _places(files: list[ChangedFile]) -> _Rules:
    sensitive = code_with_sensitive_names(files)
    subjects = sorted({subject for file in sensitive for subject in map(subject_named, file.paths) if subject})
    yield "sensitive_path", 3, f"Code for {listing(subjects, len(subjects))} changes", sensitive
    manifests = [file for file in files if file.has_role("manifest", "lockfile")]
    yield "dependencies", 2, "A dependency manifest or lockfile changes", manifests
    infrastructure = [file for file in files if file.has_role("infrastructure")]
    yield "infra_config", 2, "CI, infrastructure or configuration changes", infrastructure


def _tests(files: list[ChangedFile]) -> _Rules:
    tests = [file for file in files if file.changes_tests]
    code = [file for file in files if file.needs_tests or _is_shipped_template(file)]
    yield "untested_code", 2, "Code changes and no test does", [] if tests else code
    added, removed = sum(file.tests_added for file in tests), sum(file.tests_removed for file in tests)
    shrinking = [file for file in tests if file.tests_removed > file.tests_added and removed > added]
    yield "tests_removed", 2, f"Tests lose {count(removed, 'line')} and gain {added:,}", shrinking


def _is_shipped_template(file: ChangedFile) -> bool:
    if file.is_code_without_language:
        return is_template_without_language(file.path)
    return file.is_template and file.is_source
