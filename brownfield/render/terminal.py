"""Draws a document with rich, in a terminal or as plain text in a pipe.

Text reaches rich only as `Text` and `Segment` objects, so nothing from a repository is ever read as markup.
"""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from brownfield.render import document
from brownfield.render.document import Block, Bullets, Fold, Heading, Histogram, Paragraph, Styled, Table, Title
from brownfield.risk.score import band_of
from brownfield.text import printable

_Line = list[Segment]
_STYLES = {
    "plain": None,
    "strong": Style(bold=True),
    "faint": Style(dim=True),
    "accent": Style(color="cyan"),
    "warning": Style(color="yellow"),
    "Safe": Style(color="green", bold=True),
    "Moderate": Style(color="yellow", bold=True),
    "Risky": Style(color="dark_orange", bold=True),
    "Critical": Style(color="red", bold=True),
}
_INDENT = _GAP = 2
_NARROWEST, _PIPE_WIDTH, _WIDEST_PROSE = 40, 80, 100


def to_terminal(blocks: list[Block], stream: TextIO) -> str:
    """The document as `stream` should show it. A pipe is laid out for 80 columns, with whole rows for `grep`.

    The caller writes it, because rich answers a closed pipe with exit code 1, the code of a tripped gate.
    """
    console = Console(file=stream)
    has_width = stream.isatty() or os.environ.get("COLUMNS", "").isdecimal()
    width = max(_NARROWEST, console.width) if has_width else _PIPE_WIDTH
    has_colour = bool(console.color_system) and not console.no_color
    lines: list[str] = []
    indent, after_heading = 0, False
    for block in _unfolded(blocks):
        if lines and not after_heading:
            lines.append("")
        after_heading = isinstance(block, Heading)
        if isinstance(block, Title | Heading):
            indent = 0
        for line in _lines(block, console, width - indent, min(width, _WIDEST_PROSE) - indent, has_width):
            painted = [style.render(text) if has_colour and style else text for text, style, _ in line]
            lines.append(" " * indent + "".join(painted))
        indent = _INDENT if after_heading else indent
    return "".join(line.rstrip(" ") + "\n" for line in lines)


def _unfolded(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from (Heading(block.summary), *block.blocks) if isinstance(block, Fold) else (block,)


def _lines(block: Block, console: Console, room: int, prose_room: int, splits_rows: bool) -> Iterator[_Line]:
    if isinstance(block, Title | Heading):
        yield from _wrapped([_styled(each.text, "strong") for each in _segments(block.text)], console, prose_room)
    elif isinstance(block, Paragraph):
        yield from _wrapped(_segments(block.text), console, prose_room)
    elif isinstance(block, Bullets):
        marker = _styled("! ", "warning") if block.are_warnings else _styled("• ", "faint")
        for item in block.items:
            for number, line in enumerate(_wrapped(_segments(item), console, prose_room - 2)):
                yield [_styled("  ") if number else marker, *line]
    elif isinstance(block, Table):
        rows = [[_segments(cell) for cell in row] for row in block.rows]
        if any(column.title for column in block.columns):
            rows.insert(0, [[_styled(column.title, "faint")] for column in block.columns])
        sizes = [[cell_len("".join([each.text for each in cell])) for cell in row] for row in rows]
        widths = _column_widths(block.columns, sizes, room)
        for row, row_sizes in zip(rows, sizes, strict=True):
            yield from _row_lines(block.columns, row, row_sizes, widths, room if splits_rows else None)
        if legend := " ".join(filter(None, (block.columns[at].legend for at in widths))):
            yield from [[], *_wrapped(_segments(Styled(legend, "faint")), console, prose_room)]
    elif isinstance(block, Histogram):
        yield from _histogram_lines(block)


@lru_cache(maxsize=1024)  # a table repeats most of its cells
def _styled(text: str, tone: str = "plain") -> Segment:
    return Segment(text, _STYLES[tone])


def _segments(text: document.Text) -> _Line:
    line: _Line = []
    for span in document.spans_of(text):
        if isinstance(span, document.Bar):
            filled = document.filled_cells(span)
            line += [_styled("█" * filled, span.tone), _styled("░" * (span.width - filled), "faint")]
        elif isinstance(span, document.Code):
            line.append(_styled(printable(span.text), "accent"))
        else:
            prose, tone = (span.prose, span.tone) if isinstance(span, Styled) else (span, "plain")
            line += [_styled(part, "accent" if at % 2 else tone) for at, part in enumerate(printable(prose).split("`"))]
    return line


def _wrapped(line: _Line, console: Console, room: int) -> list[_Line]:
    """A word longer than the room stands whole on its own line, so that a path can be copied."""
    if Segment.get_line_length(line) <= room:
        return [line]
    text = Text.assemble(*((each.text, each.style or "") for each in line))
    long_words = (word for word in re.finditer(r"([^ ]+) *", text.plain) if cell_len(word[1]) > room)
    parts = text.divide([offset for word in long_words for offset in word.span()])
    wrapped = (part.wrap(console, room) if " " in part.plain.strip() else [part] for part in parts if part)
    return [list(each.render(console)) for lines in wrapped for each in lines]


def _column_widths(columns: list[document.Column], rows: list[list[int]], room: int) -> dict[int, int]:
    """The width of each column that fits, by position.

    A few long paths at the end cost no other column its place, unless that has no title and so is only a picture.
    """
    sizes = [sorted(column) for column in zip(*rows, strict=True)]
    widths = {at: each[-1] for at, each in enumerate(sizes)}

    def drop_until_it_fits(positions: list[int]) -> None:
        for at in reversed(positions):
            if sum(widths.values()) + _GAP * (len(widths) - 1) > room:
                del widths[at]

    drop_until_it_fits([at for at in widths if columns[at].optional and not columns[at].title])
    if rows and not columns[-1].optional and columns[-1].align == "left":
        widths[len(columns) - 1] = sizes[-1][len(rows) * 4 // 5]
    drop_until_it_fits([at for at in widths if columns[at].optional])
    return widths


def _row_lines(
    columns: list[document.Column], row: list[_Line], sizes: list[int], widths: dict[int, int], room: int | None
) -> Iterator[_Line]:
    """A last cell that is too long moves to a line of its own. rich's `Table` would cut it, and is 40 times slower."""
    line: _Line = []
    used = 0
    for at, width in widths.items():
        size = sizes[at]
        if room and used and at == len(row) - 1 and used + size > room:
            yield line
            line = [_styled(" " * (room - size))]
        before = width - size if columns[at].align == "right" else 0
        line += [_styled(" " * before), *row[at], _styled(" " * (width - size - before + _GAP))]
        used += width + _GAP
    yield line


def _histogram_lines(histogram: Histogram) -> list[_Line]:
    """Two scores to a cell. Heights follow the square root, or the crowd of unused files would flatten the rest."""
    counts = [sum(histogram.counts[max(0, 2 * cell - 1) : 2 * cell + 1]) for cell in range(51)]
    tallest = max(counts) or 1
    bars = [
        _styled("▁▂▃▄▅▆▇█"[round(7 * (files / tallest) ** 0.5)], band_of(2 * cell)) if files else _styled("·", "faint")
        for cell, files in enumerate(counts)
    ]
    pointer = _styled(" " * (2 + (histogram.marked + 1) // 2) + "▲ this file", "strong")
    return [[_styled("0 ", "faint"), *bars, _styled(" 100", "faint")], [pointer]]
