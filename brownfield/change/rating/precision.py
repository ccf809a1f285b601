"""The rater of how surgical a change is."""

from collections import defaultdict
from collections.abc import Iterator

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found
from brownfield.change.reading.edits import changed_code, changes_logic
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.change.request import Level
from brownfield.languages.file_types import language_of
from brownfield.repository.paths import parent
from brownfield.text import count

_SIZES: tuple[tuple[Level, int, int], ...] = (("high", 500, 25), ("medium", 200, 10))  # lines, files
_SEVERAL_AREAS = 3


def how_focused_it_is(evidence: ChangeEvidence) -> list[Finding]:
    """Findings for a change's size and its spread."""
    return [*_size(evidence), *_shape(evidence)]


def _size(evidence: ChangeEvidence) -> Iterator[Finding]:
    sources = [file for file in evidence.files if file.counts_towards_size]
    changed = sum(map(_lines_of_source, sources))
    extent = f"{count(changed, 'line')} of source in {count(len(sources), 'file')}"
    for level, lines, files in _SIZES:
        if changed >= lines or len(sources) >= files:
            yield Finding("size", level, f"It changes {extent}; {lines} lines or {files} files is {level}.")
            return


def _lines_of_source(file: ChangedFile) -> int:
    """The changed lines, without tests and those that hold only a comment."""
    lines = file.lines_changed - file.tests_added - file.tests_removed
    if file.changes_tests or not file.language:
        return lines
    excerpts = file.diff.before + file.diff.after
    written = sum(bool(text.strip()) for each in excerpts for _, text in each.changed_lines())
    return max(0, lines - written + len(list(changed_code(excerpts, file.language))))


def _shape(evidence: ChangeEvidence) -> Iterator[Finding]:
    sources = [file for file in evidence.files if file.is_source]
    moved = [file for file in sources if file.diff.status == "renamed"]
    if moved and any(map(changes_logic, sources)):
        yield from found("moves_with_logic", "Moves are mixed with changes to logic", paths_of(moved))
    if len(areas := _unrelated_areas(evidence, sources)) >= _SEVERAL_AREAS:
        yield from found("unrelated_areas", f"It spans {len(areas)} areas that no import joins", areas)
    # Renamed to something that is not code, it is just as gone.
    deleted = [
        file for file in sources if file.diff.status == "deleted" or (file.language and not language_of(file.path))
    ]
    yield from found("source_deleted", "Source is deleted", paths_of(deleted))


def _unrelated_areas(evidence: ChangeEvidence, sources: list[ChangedFile]) -> list[str]:
    """One file from each group. Files are related by sharing a module's first-level folder, or by an edge."""
    changed, neighbours = set(paths_of(sources)), defaultdict(set)
    for file in sources:
        rows = [row for row in evidence.impact.mapped(file) if row.score is not None]
        area = (rows[0].area or parent(file.path)) if rows else "/".join(parent(file.path).split("/")[:2])
        users = {user for side in evidence.impact.sides for path in file.paths for user in side.users.get(path, ())}
        for other in (users & changed) | {area + "/"}:
            neighbours[file.path].add(other)
            neighbours[other].add(file.path)
    seen: set[str] = set()
    groups = []
    for path in paths_of(sources):
        groups += [] if path in seen else [path]
        pending = [path]
        while pending:
            fresh = neighbours[pending.pop()] - seen
            seen |= fresh
            pending += fresh
    return groups
