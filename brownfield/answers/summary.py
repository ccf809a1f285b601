"""What the map holds, in a few figures."""

import msgspec

from brownfield.answers.coverage_caveats import report_warnings
from brownfield.mapping.session import Map
from brownfield.store.coverage import CoverageState, coverage_state
from brownfield.store.history import HistoryState, history_state


class MapSummary(msgspec.Struct, frozen=True):
    files: int
    languages: dict[str, int]  # files in each language that is analysed
    edges: int
    unresolved: int
    # Of the imports that look local; `via` and `convention` edges are not imports. None where there are none.
    resolved_share: float | None
    cycles: int
    unread_files: int  # skipped, with a syntax error, or a manifest that could not be used
    history: HistoryState
    coverage: CoverageState
    warnings: list[str]


def summarise(project: Map) -> MapSummary:
    database = project.database
    by_language = "SELECT language, count(*) FROM files WHERE score IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
    by_directness = "SELECT count(*), count(*) FILTER (WHERE kind NOT IN ('via', 'convention')) FROM edges"
    edges, direct = database.execute(by_directness).fetchone()
    unresolved = database.value("SELECT count(*) FROM gaps WHERE name != ''")
    unread = """SELECT (SELECT count(*) FROM files WHERE score IS NOT NULL AND (skipped IS NOT NULL OR error_line > 0))
                     + (SELECT count(DISTINCT source) FROM gaps WHERE name = '')"""
    return MapSummary(
        files=database.value("SELECT count(*) FROM files"),
        languages=dict(database.execute(by_language)),
        edges=edges,
        unresolved=unresolved,
        # Rounded down, so that 100% means all of them.
        resolved_share=1000 * direct // (direct + unresolved) / 1000 if direct + unresolved else None,
        cycles=database.value("SELECT count(DISTINCT cycle) FROM files WHERE cycle IS NOT NULL"),
        unread_files=database.value(unread),
        history=history_state(database),
        coverage=coverage_state(database),
        warnings=report_warnings(database),
    )
