"""What the map holds, in a few figures."""

import msgspec

from brownfield.answers.caveats import report_warnings
from brownfield.mapping.session import Map
from brownfield.store.coverage import CoverageState, coverage_state
from brownfield.store.history import HistoryState, history_state
from brownfield.store.scores import map_totals, scored_languages


class MapSummary(msgspec.Struct, frozen=True):
    """The size of the map, and how complete its graph, history and coverage are."""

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
    """Counts what the map holds."""
    database = project.database
    totals = map_totals(database)
    local_imports = totals.direct_edges + totals.unresolved
    return MapSummary(
        files=totals.files,
        languages=scored_languages(database),
        edges=totals.edges,
        unresolved=totals.unresolved,
        # Rounded down, so that 100% means all of them.
        resolved_share=1000 * totals.direct_edges // local_imports / 1000 if local_imports else None,
        cycles=totals.cycles,
        unread_files=totals.unread_files,
        history=history_state(database),
        coverage=coverage_state(database),
        warnings=report_warnings(database),
    )
