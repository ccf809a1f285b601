"""Writes a map's files, edges and scores."""

from collections.abc import Iterable, Iterator
from typing import Any

from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.links import Links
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


def clear_graph(database: Database) -> None:
    """Deletes every file and all that resolving it found."""
    for table in ("files", "trace_groups", *_OWNED_BY_SOURCE):
        database.execute(f"DELETE FROM {table}")


def traces(database: Database) -> tuple[Iterator[tuple[str, bytes]], Iterator[tuple[str, bytes]]]:
    """The trace groups by name, oldest first, and each file's trace by path. See languages/tracing.py."""
    groups = database.execute("SELECT name, keys FROM trace_groups ORDER BY rowid")
    return groups, database.execute("SELECT path, keys FROM traces JOIN files ON id = source")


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

    def put_trace_groups(self, groups: dict[str, bytes]) -> None:
        """Stores the parts of traces that many files share."""
        self._database.insert("INSERT OR IGNORE INTO trace_groups", groups.items())

    def put_links(self, links: Links, *, error_line: int, skipped: str | None, trace: bytes) -> None:
        """Replaces one file's edges, marks, unresolved imports and trace. `skipped` says why it was not parsed."""
        database, ids, source = self._database, self.ids, self.ids[links.path]
        by_tests, by_dispatch = links.used_by_tests_only, links.reached_by_dispatch
        edges = {
            (
                source,
                ids[target],
                kind,
                line,
                int(target in by_tests),
                int(target in by_dispatch),
                int(target in links.pointed_to),
                links.phrases.get(target, ""),
            )
            for target, (kind, line) in links.edges.items()
        }
        marks = {(source, ids[target], kind, reason) for (target, kind), reason in links.marks.items()}
        gaps = {(source, line, name, reason) for name, line, reason in links.unresolved_imports}
        gaps |= {(source, 0, "", problem) for problem in links.problems}
        place = (links.module, _area(links))
        old_edges = self._replace("edges", source, edges)
        old_marks = self._replace("marks", source, marks)
        self._replace("gaps", source, gaps)
        if source <= self._last_stored_id:
            moved = place != database.execute("SELECT module, area FROM files WHERE id = ?", source).fetchone()
            # Its role or place may have changed, and with it what each of its edges counts for.
            altered = old_edges | edges if moved or source in self._rewritten else old_edges ^ edges
            self.to_rescore.update([source], (row[1] for row in altered | (old_marks ^ marks)))
        elif self.stored_blobs:
            self.to_rescore.update(row[1] for row in edges | marks)
        if self.stored_blobs:
            kinds = record_of(language_of(links.path)).cycle_kinds
            old_imports, imports = ({row[:2] for row in rows if row[2] in kinds} for rows in (old_edges, edges))
            self.added_imports += imports - old_imports
            self.removed_imports += old_imports - imports
        database.execute("INSERT OR REPLACE INTO traces VALUES (?, ?)", source, trace)
        skipped = skipped or links.marks.get((links.path, "failed"))
        update = "UPDATE files SET module = ?, area = ?, fan_out = ?, error_line = ?, skipped = ? WHERE id = ?"
        database.execute(update, *place, len(edges), error_line, skipped, source)

    def _replace(self, table: str, source: int, rows: set[Any]) -> set[Any]:
        """Replaces a file's rows in a table, and returns the rows that were there."""
        old = set()
        if source <= self._last_stored_id:
            old = set(self._database.execute(f"SELECT * FROM {table} WHERE source = ?", source))
        if old != rows:
            if old:
                self._database.execute(f"DELETE FROM {table} WHERE source = ?", source)
            self._database.insert(f"INSERT INTO {table}", rows)
        return old


def _area(links: Links) -> str:
    if not is_within(links.path, links.source_root):
        return ""
    slash = links.path.find("/", len(links.source_root) + 1)
    return links.path[:slash] if slash > 0 else ""
