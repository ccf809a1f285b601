"""The rater of how surgical a change is."""

import re
from collections import defaultdict
from collections.abc import Iterator

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found, found_at
from brownfield.change.reading.edits import Line, changes_logic
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.change.reading.migrations import destructive_lines
from brownfield.change.request import Level
from brownfield.languages.file_types import language_of
from brownfield.repository.paths import parent
from brownfield.text import count

_SIZES: tuple[tuple[Level, int, int], ...] = (("high", 500, 25), ("medium", 200, 10))  # lines, files
_SEVERAL_AREAS = 3
_CREDENTIALS = re.compile(
    r"(?i:passw(?:or)?d|passphrase|secret(?!ar)|credential|(?:api|private|access|signing)[-_]?key"
    r"|(?:access|auth|api|bearer|refresh|session|github)[-_]?token)|PRIVATE KEY|\bBearer |[\"']Authorization[\"']"
)
_DESTRUCTION = re.compile(
    r"\brm -[a-z]{0,4}[rf]|\b(?:rmtree|rm_rf?|RemoveAll|remove_dir_all|remove_file|rmSync|unlinkSync|rimraf)\b"
    r"|\b(?:os\.[Rr]emove|fsp?\.rm|unlink|Files?\.[Dd]elete\w*|Directory\.Delete|deleteRecursively|removeItem)\("
    r"|\b(?:delete_all|destroy_all|deleteAll|deleteMany|delete_many|drop_all|drop_table|dropTable|dropDatabase"
    r"|drop_collection|flushall|flushdb|forceDelete|ExecuteDelete\w*)\b|\.delete\(\)"
    r"|\b(?:DROP (?:TABLE|DATABASE|SCHEMA|COLUMN)|DELETE FROM|TRUNCATE )"
    # In lower case these words may be prose, unless the statement ends after the table or goes on as SQL.
    r"|\b(?:drop table|delete from|truncate table) [^\s;\"'`]{0,200}+"
    r"(?: (?:where|exists|cascade|using)\b| ?[;\"'`]|\s*$)"
)


def how_focused_it_is(evidence: ChangeEvidence) -> list[Finding]:
    """Findings for a change's size, its tests, its spread and what its added lines do."""
    return [*_size(evidence), *_tests(evidence), *_shape(evidence), *_added_lines(evidence)]


def _size(evidence: ChangeEvidence) -> Iterator[Finding]:
    sources = [file for file in evidence.files if file.counts_towards_size]
    changed = sum(file.lines_changed - file.tests_added - file.tests_removed for file in sources)
    extent = f"{count(changed, 'line')} of source in {count(len(sources), 'file')}"
    for level, lines, files in _SIZES:
        if changed >= lines or len(sources) >= files:
            yield Finding("size", level, f"It changes {extent}; {lines} lines or {files} files is {level}.")
            return


def _tests(evidence: ChangeEvidence) -> Iterator[Finding]:
    if removed := evidence.points.signal("tests_removed"):
        yield from found("tests_removed", f"Tests are removed ({removed.reason.lower()})", removed.files)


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


def _added_lines(evidence: ChangeEvidence) -> Iterator[Finding]:
    lines = [(file.path, line) for file in evidence.files for line in _lines_that_act(evidence, file)]
    for rule, pattern, what in (
        ("credentials", _CREDENTIALS, "Added lines handle credentials"),
        ("destroys_data", _DESTRUCTION, "Added lines destroy data"),
    ):
        hits = [(path, line.number) for path, line in lines if pattern.search(line.uncommented)]
        yield from found_at(rule, what, hits)


def _lines_that_act(evidence: ChangeEvidence, file: ChangedFile) -> list[Line]:
    """The added lines to search for risky acts: none in a test, and only the destructive ones in a migration."""
    lines = [] if file.is_test else evidence.added.get(file.path, [])
    if not file.has_role("migration"):
        return lines
    destructive = set(destructive_lines(file.diff))
    return [line for line in lines if line.number in destructive]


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
