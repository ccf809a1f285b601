"""The trend, as a row with a sparkline for each figure."""

from collections.abc import Callable

from brownfield.answers.trend import Point, Trend
from brownfield.render.document import Block, Code, Column, Paragraph, Styled, Table, Text, Title, Tone, warning_blocks
from brownfield.risk.forecast_calibration import ALWAYS_HOT_FROM

_HEIGHTS = "▁▂▃▄▅▆▇█"
# A line spans at least this share of its highest value, or a drift of one in a thousand would look like a cliff.
_LEAST_SPAN = 0.1
_SIZES: dict[str, Callable[[Point], int | None]] = {
    "Source files": lambda point: point.source_files,
    "Lines": lambda point: point.lines,
    "Dependencies": lambda point: point.dependencies,
}
# More of these is worse.
_TROUBLES: dict[str, Callable[[Point], int | None]] = {
    "Cycles": lambda point: point.cycles,
    "Files in cycles": lambda point: point.files_in_cycles,
    "Largest cycle": lambda point: point.largest_cycle,
    "Critical files": lambda point: point.bands["Critical"] if point.bands else None,
    "Risky files": lambda point: point.bands["Risky"] if point.bands else None,
    "Moderate files": lambda point: point.bands["Moderate"] if point.bands else None,
    "Hotspots": lambda point: point.hotspots,
    "Boundary violations": lambda point: point.violations,
}


def trend_view(trend: Trend) -> list[Block]:
    """Each figure at the first and the last point, and the way between."""
    first, last = trend.points[0], trend.points[-1]
    columns = [
        Column(""),
        Column(first.date, "right"),
        Column(""),
        Column(last.date, "right"),
        Column("Change", "right"),
    ]
    rows = [_row(name, values, is_trouble=name in _TROUBLES) for name, values in series_of(trend).items()]
    method = (
        f"{len(trend.points)} points from {first.commit[:7]} to {last.commit[:7]}, all under today's settings, "
        f"and with coverage unmeasured. Hotspots here have a forecast of {ALWAYS_HOT_FROM:.0%} or more."
    )
    return [
        Title(("Trend — ", Code(trend.path)) if trend.path else "Trend"),
        Table(columns, rows),
        Paragraph(Styled(method, "faint")),
        *warning_blocks(trend.warnings),
    ]


def series_of(trend: Trend) -> dict[str, list[int | None]]:
    """Each figure's values by its name, leaving out those that are known at no point."""
    series = {name: list(map(figure, trend.points)) for name, figure in (_SIZES | _TROUBLES).items()}
    return {name: values for name, values in series.items() if any(value is not None for value in values)}


def _row(name: str, values: list[int | None], *, is_trouble: bool) -> list[Text]:
    first, last = values[0], values[-1]
    change: Text = "?"
    if first is not None and last is not None:
        tone: Tone = "plain" if first == last or not is_trouble else "Safe" if last < first else "warning"
        change = Styled(f"{last - first:+,}" if last != first else "0", tone)
    return [name, _number(first), Styled(_sparkline(values), "accent"), _number(last), change]


def _number(value: int | None) -> str:
    return "?" if value is None else f"{value:,}"


def _sparkline(values: list[int | None]) -> str:
    known = [value for value in values if value is not None]
    lowest, span = min(known), max(max(known) - min(known), _LEAST_SPAN * max(known), 1)
    return "".join("?" if each is None else _HEIGHTS[round(7 * (each - lowest) / span)] for each in values)
