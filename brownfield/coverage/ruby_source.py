"""SimpleCov's `# :nocov:` marks, which its result set does not apply."""

import re

from brownfield.coverage.lines import LineCoverage, line_array

_MARK = re.compile(rb"[ \t]*#[ \t]*:nocov:")


def without_marked_lines(lines: LineCoverage, source: bytes) -> LineCoverage:
    """A mark that is never closed holds to the end of the file."""
    if b":nocov:" not in source:
        return lines
    marked, inside = set(), False
    for number, text in enumerate(source.split(b"\n"), 1):
        inside ^= bool(_MARK.match(text))
        if inside:
            marked.add(number)
    kept = (line_array(line for line in part if line not in marked) for part in (lines.measurable, lines.covered))
    return LineCoverage(*kept)
