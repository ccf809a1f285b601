"""LCOV tracefiles and Go cover profiles."""

from collections.abc import Iterable, Iterator

from brownfield.coverage.lines import MOST_SPANNED_LINES, ReportedLines, UnusableReport, line_array
from brownfield.patterns import regex

_GO_BLOCK = regex(r"(\d{1,20})\.\d+,(\d{1,20})\.\d+\s+(\d{1,20})\s+(\d{1,20})")
_LCOV_LINE = regex(r"[A-Z]+:|#|$")


def read_lcov(lines: Iterable[str]) -> Iterator[ReportedLines]:
    """Reads the `DA` lines of an LCOV tracefile."""
    path, measurable, covered, claims_lines = None, line_array(), line_array(), False
    test = ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("DA:") and path is not None:
            try:
                place, hits = line[3:].split(",", 2)[:2]
                measurable.append(int(place))
                if hits != "0" and float(hits) > 0:
                    covered.append(measurable[-1])
            except (ValueError, OverflowError):
                raise _damaged(number) from None
        elif line.startswith("SF:") and path is None:
            path, measurable, covered, claims_lines = line[3:].strip(), line_array(), line_array(), False
        elif line == "end_of_record":
            # Totals alone say nothing of which lines ran.
            if path is not None and (measurable or not claims_lines):
                yield ReportedLines(path, measurable, covered, test=test)
            path = None
        elif line.startswith("TN:"):
            test = line[3:].strip()
        elif line.startswith("LF:"):
            claims_lines = line[3:].strip() != "0"
        elif line.startswith(("SF:", "DA:")) or not _LCOV_LINE.match(line):
            raise _damaged(number)
    if path is not None:
        raise UnusableReport("is cut short: its last record has no `end_of_record`")


def read_go_profile(lines: Iterable[str]) -> Iterator[ReportedLines]:
    """Reads a Go profile. A line counts where a block with statements spans it, and is covered if any ran."""
    blocks: dict[str, set[int]] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("mode:"):  # profiles that were joined with `cat` repeat it
            path, _, figures = line.rpartition(":")
            if not (path and (block := _GO_BLOCK.fullmatch(figures))):
                raise _damaged(number)
            first, last, statements, hits = map(int, block.groups())
            if not first <= last <= MOST_SPANNED_LINES:
                raise _damaged(number)
            spans = blocks.setdefault(path, set())
            if statements:
                # One number for a block, as a tuple takes four times the memory.
                spans.add(2 * (first * (MOST_SPANNED_LINES + 1) + last) + (hits > 0))
    total = 0
    for path, spans in blocks.items():
        measurable, covered = line_array(), line_array()
        for span in spans:
            first, last = divmod(span // 2, MOST_SPANNED_LINES + 1)
            if (total := total + last - first + 1) > MOST_SPANNED_LINES:
                raise UnusableReport(f"spans over {MOST_SPANNED_LINES:,} lines, which is Brownfield's limit")
            measurable.extend(range(first, last + 1))
            if span % 2:
                covered.extend(range(first, last + 1))
        yield ReportedLines(path, measurable, covered)


def _damaged(number: int) -> UnusableReport:
    return UnusableReport(f"is damaged or cut short at line {number}")
