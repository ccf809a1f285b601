"""Draws a document in a terminal, or as plain text in a pipe.

rich's own tables take a millisecond a row and its console 40 ms to import, so only its cell widths are used here.
"""

import os
import re
from collections.abc import Iterator
from typing import TextIO

from brownfield.render.document import (
    Bar,
    Block,
    Bullets,
    Code,
    Column,
    Fold,
    Heading,
    Histogram,
    Paragraph,
    Styled,
    Table,
    Text,
    Title,
    filled_cells,
    spans_of,
)
from brownfield.risk.score import band_of
from brownfield.text import printable

_Run = tuple[str, str]  # text, style
_STYLES = {
    "plain": "",
    "strong": "1",
    "faint": "2",
    "accent": "36",
    "code": "36",
    "warning": "33",
    "Safe": "1;32",
    "Moderate": "1;33",
    "Risky": "1;38;5;208",
    "Critical": "1;31",
}
_INDENT = "  "
_WIDEST_PROSE = 100
_WORDS = re.compile(r" +|[^ ]+")


class Terminal:
    def __init__(self, *, width: int | None, colour: bool) -> None:
        """A pipe has no width. It is laid out for 80 columns, but a table's rows stay whole, for `grep`."""
        self._width, self._colour = width, colour

    @classmethod
    def of(cls, stream: TextIO) -> "Terminal":
        is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
        columns = os.environ.get("COLUMNS", "")
        width = int(columns) if columns.isdecimal() else is_terminal and os.get_terminal_size(stream.fileno()).columns
        colour = not os.environ.get("NO_COLOR") and (is_terminal or bool(os.environ.get("FORCE_COLOR")))
        return cls(width=max(40, width) if width else None, colour=colour)

    def draw(self, blocks: list[Block]) -> str:
        lines: list[str] = []
        indent, after_heading = "", False
        for block in _unfolded(blocks):
            if lines and not after_heading:
                lines.append("")
            after_heading = isinstance(block, Heading)
            if isinstance(block, Title | Heading):
                indent = _INDENT if after_heading else ""
                lines += self._wrap([(text, "strong") for text, _ in _runs(block.text)], "", "")
            else:
                lines += self._body(block, indent)
        return "".join(line.rstrip() + "\n" for line in lines)

    def _body(self, block: Paragraph | Bullets | Table | Histogram, indent: str) -> Iterator[str]:
        if isinstance(block, Paragraph):
            yield from self._wrap(_runs(block.text), indent, indent)
        elif isinstance(block, Bullets):
            marker = ("! ", "warning") if block.are_warnings else ("• ", "faint")
            for item in block.items:
                yield from self._wrap([marker, *_runs(item)], indent, indent + "  ")
        elif isinstance(block, Table):
            layout = _TableLayout(block, (self._width or 80) - len(indent))
            yield from (indent + self._paint(line) for line in layout.lines(keep_whole=not self._width))
            if legend := " ".join(filter(None, (column.legend for column in layout.columns))):
                yield from ["", *self._wrap(_runs(Styled(legend, "faint")), indent, indent)]
        else:
            yield from (indent + self._paint(line) for line in _histogram_lines(block))

    def _wrap(self, runs: list[_Run], first_indent: str, indent: str) -> list[str]:
        """A word longer than the line is left whole, so that paths can be copied."""
        words: list[tuple[str, list[_Run]]] = [("", [])]  # the spaces before each, and its runs
        for text, style in runs:
            for piece in _WORDS.findall(text):
                if piece[0] == " ":
                    words.append((piece, []))
                else:
                    words[-1][1].append((piece, style))
        lines, used = [first_indent], len(first_indent)
        for position, (spaces, word) in enumerate(words):
            if position > 1 and used + len(spaces) + _width_of(word) > min(self._width or 80, _WIDEST_PROSE):
                lines.append(indent)
                spaces, used = "", len(indent)
            lines[-1] += spaces + self._paint(word)
            used += len(spaces) + _width_of(word)
        return lines

    def _paint(self, runs: list[_Run]) -> str:
        if not self._colour:
            return "".join([text for text, _ in runs])
        return "".join(
            [f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if _STYLES[style] and text else text for text, style in runs]
        )


def _unfolded(blocks: list[Block]) -> Iterator[Title | Heading | Paragraph | Bullets | Table | Histogram]:
    for block in blocks:
        if isinstance(block, Fold):
            yield from (Heading(block.summary), *block.blocks)
        else:
            yield block


def _runs(text: Text) -> list[_Run]:
    runs: list[_Run] = []
    for span in spans_of(text):
        if isinstance(span, Bar):
            runs += [("█" * filled_cells(span), span.tone), ("░" * (span.width - filled_cells(span)), "faint")]
        elif isinstance(span, Code):
            runs.append((printable(span.text), "code"))
        else:
            prose, tone = (span.prose, span.tone) if isinstance(span, Styled) else (span, "plain")
            runs += [(part, "code" if at % 2 else tone) for at, part in enumerate(printable(prose).split("`"))]
    return runs


class _TableLayout:
    def __init__(self, table: Table, room: int) -> None:
        self._table, self._room = table, room
        self._cells = [[_runs(cell) for cell in row] for row in table.rows]
        if any(column.title for column in table.columns):
            self._cells.insert(0, [[(column.title, "faint")] for column in table.columns])
        self._sizes = [[_width_of(cell) for cell in row] for row in self._cells]
        self._widths = dict(enumerate(map(max, zip(*self._sizes, strict=True))))
        self._fit(room)

    @property
    def columns(self) -> list[Column]:
        return [self._table.columns[at] for at in self._widths]

    def lines(self, *, keep_whole: bool) -> Iterator[list[_Run]]:
        """A last cell that is too long moves to a line of its own, so that no path is cut."""
        for row, sizes in zip(self._cells, self._sizes, strict=True):
            line: list[_Run] = []
            used = 0
            for at, width in self._widths.items():
                if not keep_whole and used and used + sizes[at] > self._room and at == len(row) - 1:
                    yield line
                    line = [(" " * (self._room - sizes[at]), "plain")]
                padding = (" " * (width - sizes[at]), "plain")
                line += [padding, *row[at]] if self._table.columns[at].align == "right" else [*row[at], padding]
                line.append(("  ", "plain"))
                used += width + 2
            yield line

    def _fit(self, room: int) -> None:
        """A few long paths in the last column cost no other column its place."""
        columns, last = self._table.columns, len(self._table.columns) - 1
        if self._sizes and not columns[last].optional and columns[last].align == "left":
            self._widths[last] = sorted(row[last] for row in self._sizes)[len(self._sizes) * 4 // 5]
        for at in reversed([at for at in self._widths if columns[at].optional]):
            if sum(self._widths.values()) + 2 * (len(self._widths) - 1) > room:
                del self._widths[at]


def _histogram_lines(histogram: Histogram) -> list[list[_Run]]:
    """Two scores to a cell. Heights follow the square root, or the crowd of unused files would flatten the rest."""
    counts = [sum(histogram.counts[max(0, 2 * cell - 1) : 2 * cell + 1]) for cell in range(51)]
    tallest = max(counts) or 1
    bars: list[_Run] = [
        ("▁▂▃▄▅▆▇█"[round(7 * (files / tallest) ** 0.5)], band_of(2 * cell)) if files else ("·", "faint")
        for cell, files in enumerate(counts)
    ]
    pointer = (" " * (2 + (histogram.marked + 1) // 2) + "▲ this file", "strong")
    return [[("0 ", "faint"), *bars, (" 100", "faint")], [pointer]]


def _width_of(runs: list[_Run]) -> int:
    text = "".join([text for text, _ in runs])
    if text.isascii() or max(text) < "\u0300" or all(c < "\u0300" or "\u2010" <= c <= "\u25e0" for c in text):
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
