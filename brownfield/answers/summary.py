"""What the map holds, in a few figures."""

import msgspec

from brownfield.answers.caveats import report_warnings, settings_warnings
from brownfield.mapping.session import Map
from brownfield.store.coverage import CoverageState, coverage_state
from brownfield.store.history import HistoryState, history_state
from brownfield.store.scores import Totals, map_totals


class MapSummary(Totals, frozen=True):
    """The size of the map, and how complete its graph, history and coverage are."""

    history: HistoryState
    coverage: CoverageState
    warnings: list[str]


def summarise(project: Map) -> MapSummary:
    """Counts what the map holds."""
    database = project.database
    return MapSummary(
        **msgspec.structs.asdict(map_totals(database)),
        history=history_state(database),
        coverage=coverage_state(database),
        warnings=report_warnings(database) + settings_warnings(database),
    )
