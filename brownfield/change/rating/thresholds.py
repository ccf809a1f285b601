"""What a team's own settings call risky. Like an outside opinion, it can only raise a rater."""

import re
from collections.abc import Iterator

from brownfield.change.rating.findings import Finding, found, found_at
from brownfield.change.rating.places import placed
from brownfield.change.reading.files import ChangedFile
from brownfield.change.request import Level
from brownfield.repository.globs import glob_matcher
from brownfield.settings import ReviewSettings
from brownfield.text import count, quoted


def team_findings(files: list[ChangedFile], settings: ReviewSettings) -> list[Finding]:
    """The findings from the team's risky paths, patterns and sizes."""
    places = [*_paths(files, "high", settings.high_risk_paths), *_paths(files, "medium", settings.medium_risk_paths)]
    edits = [
        *_file_lines(files, "high", settings.high_risk_file_lines),
        *_file_lines(files, "medium", settings.medium_risk_file_lines),
        *_patterns(files, "high", settings.high_risk_patterns),
        *_patterns(files, "medium", settings.medium_risk_patterns),
    ]
    return placed(places + edits, files)


def _paths(files: list[ChangedFile], level: Level, patterns: tuple[str, ...]) -> list[Finding]:
    matches = glob_matcher(patterns)
    paths = [path for file in files for path in file.paths if matches(path)]
    return found("risk_path", f"Paths in `{level}-risk-paths` change", paths, level=level)


def _file_lines(files: list[ChangedFile], level: Level, fewest: int | None) -> list[Finding]:
    large = [file for file in files if fewest and file.lines_changed >= fewest]
    shown = [f"{quoted(file.path)} ({count(file.lines_changed, 'line')})" for file in large]
    what = f"A file reaches `{level}-risk-file-lines` ({fewest})"
    return found("file_lines", what, [file.path for file in large], shown, level=level)


def _patterns(files: list[ChangedFile], level: Level, patterns: tuple[str, ...]) -> Iterator[Finding]:
    written = [file for file in files if patterns and (file.is_written_here or file.role == "generated")]
    lines = [(file.path, number, text.rstrip("\r")) for file in written for number, text in file.diff.added_lines()]
    for pattern in map(re.compile, patterns):
        hits = [(path, number) for path, number, text in lines if pattern.search(text)]
        what = f"Added lines match {quoted(pattern.pattern)} of `{level}-risk-patterns`"
        yield from found_at("risk_pattern", what, hits, level=level)
