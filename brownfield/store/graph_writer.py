"""Writes a map's files, edges and scores."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from brownfield.languages.facts import EdgeKind
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.links import WHOLE_REPOSITORY, Links, MarkKind
from brownfield.languages.tracing import digest
from brownfield.repository.paths import is_within
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import COUNTS_AS_DEPENDENT, COUNTS_AS_TEST

Pair = tuple[int, int]
# path, blob, language, role, subject, lines, skipped, is_example
FileRow = tuple[str, str, str | None, str, str | None, int, str | None, bool]

_OWNED_BY_SOURCE = ("edges", "marks", "gaps", "traces")
# A caller of its interface, a Makefile that starts a file or a page that links to its route relies on no name in it.
_MAKES_A_CONTRACT = (
    f"{COUNTS_AS_DEPENDENT} AND NOT by_dispatch AND (kind != 'convention' OR user.language = file.language)"
)
# The source of the marks and the trace of `WHOLE_REPOSITORY`. No file has this id.
_NO_FILE = 0


class LinkRows(msgspec.Struct, frozen=True):
    """What is stored of one file's `Links`. Each edge and mark is a row's target, as a path, and its other columns."""

    path: str
    edges: list[tuple[str, tuple[EdgeKind, int, int, int, int, str]]]
    marks: list[tuple[str, tuple[MarkKind, str]]]
    gaps: list[tuple[int, str, str]]
    place: tuple[str, str]  # module, area
    error_line: int
    misses: int
    failure: str | None
    trace: bytes

    @classmethod
    def of(cls, links: Links, error_line: int, trace: bytes) -> "LinkRows":
        """The rows for a file's links."""
        by_tests, by_dispatch, by_pointer = links.used_by_tests_only, links.reached_by_dispatch, links.pointed_to
        edges = []
        for target, (kind, line) in links.edges.items():
            flags = (int(target in by_tests), int(target in by_dispatch), int(target in by_pointer))
            edges.append((target, (kind, line, *flags, links.phrases.get(target, ""))))
        marks = [(target, (kind, reason)) for (target, kind), reason in links.marks.items()]
        gaps = [(line, name, reason) for name, line, reason in links.unresolved_imports]
        gaps += [(0, "", problem) for problem in links.problems]
        failure = links.marks.get((links.path, "failed"))
        place = (links.module, _area(links))
        return cls(links.path, edges, marks, gaps, place, error_line, _digest_of_misses(links), failure, trace)


def clear_graph(database: Database) -> None:
    """Deletes every file and all that resolving it found."""
    for table in ("files", "trace_groups", "checkpoints", *_OWNED_BY_SOURCE):
        database.execute(f"DELETE FROM {table}")


def usage_of(database: Database, files: Iterable[int]) -> Iterator[Any]:
    """For each of `files`, all that its score and contract depend on."""
    sql = f"""SELECT file.id, file.path, file.language, file.role, file.coverage,
                     count(user.id) FILTER (WHERE {COUNTS_AS_DEPENDENT}),
                     count(user.id) FILTER (WHERE {COUNTS_AS_TEST}),
                     (SELECT min(reason) FROM marks WHERE target = file.id AND kind = 'published'),
                     min(user.module) FILTER (WHERE {_MAKES_A_CONTRACT} AND user.module != file.module),
                     count(DISTINCT user.area) FILTER (WHERE {_MAKES_A_CONTRACT} AND user.area NOT IN ('', file.area))
              FROM files AS file LEFT JOIN edges ON target = file.id LEFT JOIN files AS user ON user.id = source
              WHERE file.id IN {LIST} GROUP BY file.id"""
    return database.execute(sql, as_list(files))


def put_scores(database: Database, rows: list[tuple[int, int, str | None, int | None, int]]) -> None:
    """Stores rows of fan-in, dependent tests, contract, score and file id."""
    sql = "UPDATE files SET fan_in = ?, test_dependents = ?, contract = ?, score = ? WHERE id = ?"
    database.execute_many(sql, rows)


class GraphWriter:
    """Writes one update's files and edges, and notes which scores and cycles that may have altered."""

    def __init__(self, database: Database) -> None:
        self._database = database
        stored = database.execute("SELECT path, id, blob FROM files").fetchall()
        self.stored_blobs: dict[str, str] = {path: blob for path, _, blob in stored}
        self.ids: dict[str, int] = {path: file for path, file, _ in stored}
        self.to_rescore: set[int] = set()
        self.added_imports: list[Pair] = []
        self.removed_imports: list[Pair] = []
        self.groups_that_lost_files: set[int] = set()
        self._last_stored_id = max(self.ids.values(), default=0)
        self._rewritten: set[int] = set()

    def put_files(self, rows: list[FileRow]) -> None:
        """Adds files, or replaces what was stored of their contents. Their edges follow with `put_links`."""
        last_id = self._last_stored_id
        for row in rows:
            if row[0] not in self.ids:
                last_id = self.ids[row[0]] = last_id + 1
            self._rewritten.add(self.ids[row[0]])
        self.to_rescore |= self._rewritten
        self._database.execute_many(
            """INSERT INTO files (id, path, blob, language, role, subject, lines, skipped, is_example)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET blob = excluded.blob, role = excluded.role, subject = excluded.subject,
                                              lines = excluded.lines, skipped = excluded.skipped""",
            ((self.ids[row[0]], *row) for row in rows),
        )

    def remove_files(self, paths: Iterable[str]) -> None:
        """Deletes files and the edges that lead from them."""
        ids = as_list(self.ids.pop(path) for path in paths)
        groups = f"SELECT cycle FROM files WHERE id IN {LIST} AND +cycle IS NOT NULL"
        self.groups_that_lost_files.update(self._database.column(groups, ids))
        for table in ("edges", "marks"):
            self.to_rescore.update(self._database.column(f"SELECT target FROM {table} WHERE source IN {LIST}", ids))
        for table in _OWNED_BY_SOURCE:
            self._database.execute(f"DELETE FROM {table} WHERE source IN {LIST}", ids)
        self._database.execute(f"DELETE FROM files WHERE id IN {LIST}", ids)

    def put_links(self, files: list[LinkRows], skipped: Mapping[str, str]) -> None:
        """Replaces these files' edges, marks, unresolved imports and traces. `skipped` says why some are unparsed."""
        ids, updates = self.ids, []
        inserts: dict[str, list[Any]] = {table: [] for table in _OWNED_BY_SOURCE}
        for file in files:
            source = _NO_FILE if file.path == WHOLE_REPOSITORY else ids[file.path]
            rows: dict[str, set[Any]] = {
                "edges": {(source, ids[target], *columns) for target, columns in file.edges},
                "marks": {(source, ids[target], *columns) for target, columns in file.marks},
                "gaps": {(source, *gap) for gap in file.gaps},
                "traces": {(source, file.trace)},
            }
            for table in self._make_way(source, file, rows) if self.stored_blobs else rows:
                inserts[table] += rows[table]
            reason = skipped.get(file.path, file.failure)
            updates.append((*file.place, len(file.edges), file.error_line, file.misses, reason, source))
        for table, new_rows in inserts.items():
            self._database.insert(f"INSERT OR REPLACE INTO {table}", new_rows)
        update = """UPDATE files SET module = ?, area = ?, fan_out = ?, error_line = ?, misses = ?, skipped = ?
                    WHERE id = ?"""
        self._database.execute_many(update, updates)

    def _make_way(self, source: int, file: LinkRows, new: dict[str, set[Any]]) -> list[str]:
        """Deletes a file's rows from the tables in which they differ from `new`, and returns those tables."""
        database = self._database
        old = {table: set(database.execute(f"SELECT * FROM {table} WHERE source = ?", source)) for table in new}
        differing = [table for table in new if old[table] != new[table]]
        for table in differing:
            database.execute(f"DELETE FROM {table} WHERE source = ?", source)
        moved = file.place != database.execute("SELECT module, area FROM files WHERE id = ?", source).fetchone()
        # Its role or place may have changed, and with it what each of its edges counts for.
        altered = old["edges"] | new["edges"] if moved or source in self._rewritten else old["edges"] ^ new["edges"]
        self.to_rescore.update([source], (row[1] for row in altered | (old["marks"] ^ new["marks"])))
        kinds = record_of(language_of(file.path)).cycle_kinds
        old_imports, imports = ({row[:2] for row in rows["edges"] if row[2] in kinds} for rows in (old, new))
        self.added_imports += imports - old_imports
        self.removed_imports += old_imports - imports
        return differing


def _digest_of_misses(links: Links) -> int:
    absent = sorted({use for use, _ in links.absences if use not in links.found})
    misses = (absent, sorted({use for use, _ in links.misplaced}), bool(links.unresolved_imports))
    return int.from_bytes(digest(misses)[:8], signed=True) if any(misses) else 0


def _area(links: Links) -> str:
    if not is_within(links.path, links.source_root):
        return ""
    slash = links.path.find("/", len(links.source_root) + 1)
    return links.path[:slash] if slash > 0 else ""
