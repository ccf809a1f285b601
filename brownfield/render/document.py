"""The blocks that a view is made of, so that each is written once for both the terminal and Markdown.

A plain string is prose: what stands between backticks is code, and nothing else in it is markup.
"""

from typing import Literal

import msgspec

from brownfield.risk.score import Band

Tone = Band | Literal["plain", "strong", "faint", "accent", "warning"]


class Styled(msgspec.Struct, frozen=True):
    """Prose in a tone, which a terminal shows as colour or weight."""

    prose: str
    tone: Tone


class Code(msgspec.Struct, frozen=True):
    """Repository text, shown exactly."""

    text: str
    url: str = ""  # percent-encoded; only Markdown links to it


class Bar(msgspec.Struct, frozen=True):
    """A value drawn as a bar of `width` cells."""

    value: float
    maximum: float
    tone: Tone
    width: int = 20


Span = str | Styled | Code | Bar
Text = Span | tuple[Span, ...]


class Title(msgspec.Struct, frozen=True):
    """A document's first line."""

    text: Text


class Heading(msgspec.Struct, frozen=True):
    """The start of a section."""

    text: Text


class Paragraph(msgspec.Struct, frozen=True):
    """Prose, wrapped to fit."""

    text: Text


class Bullets(msgspec.Struct, frozen=True):
    """A list of items, or of warnings."""

    items: list[Text]
    are_warnings: bool = False


class Column(msgspec.Struct, frozen=True):
    """A table's column."""

    title: str
    align: Literal["left", "right"] = "left"
    optional: bool = False  # left out where the terminal is too narrow, the last such column first
    legend: str = ""  # shown under the table, where the column is


class Table(msgspec.Struct, frozen=True):
    """Rows with one cell for each column."""

    columns: list[Column]
    rows: list[list[Text]]


class Histogram(msgspec.Struct, frozen=True):
    """How many files have each score from 0 to 100, with one score pointed out. Only a terminal draws it."""

    counts: list[int]
    marked: int


class Fold(msgspec.Struct, frozen=True):
    """A section that few readers need: a heading in a terminal, and closed until clicked in Markdown."""

    summary: str
    blocks: list[Paragraph | Bullets]


Block = Title | Heading | Paragraph | Bullets | Table | Histogram | Fold


def spans_of(text: Text) -> tuple[Span, ...]:
    """The parts of a text, which may be just one."""
    return text if isinstance(text, tuple) else (text,)


def filled_cells(bar: Bar) -> int:
    """How many of a bar's cells are filled. Anything above zero shows."""
    return max(round(bar.width * min(1, bar.value / bar.maximum)), bar.value > 0)


def warning_blocks(warnings: list[str]) -> list[Block]:
    """A list of the warnings, or nothing where there are none."""
    return [Bullets(list(warnings), are_warnings=True)] if warnings else []


def shortened(items: list[Text], limit: int | None, option: str = "--all") -> Bullets:
    """A list of the first `limit` items, which says how many more `option` would show."""
    if limit is None or len(items) <= limit + 1:
        return Bullets(items)
    return Bullets([*items[:limit], Styled(f"and {len(items) - limit:,} more (`{option}` lists them)", "faint")])
