"""Tells a report's format from its first bytes, whatever the file is called."""

import os
import stat
from collections.abc import Iterator

from brownfield.coverage.json_formats import read_json
from brownfield.coverage.lines import ReportedLines, UnknownFormat, UnusableReport
from brownfield.coverage.python_data import read_data_file
from brownfield.coverage.text_formats import read_go_profile, read_lcov
from brownfield.coverage.xml_formats import read_xml
from brownfield.patterns import regex
from brownfield.text import as_utf8, decode, decode_lines, decode_stream

MAX_REPORT_BYTES = 2 << 30
_OPENING_BYTES = 1 << 16
_LCOV_OPENING = regex(r"(?:#[^\n]*+\s*+)*+(?:TN|SF):")


def read_records(location: str) -> Iterator[ReportedLines]:
    """The entries of the report at `location`, in any format. Raises UnusableReport or OSError."""
    status = os.stat(location)
    if not stat.S_ISREG(status.st_mode):
        raise UnusableReport("is not a file")
    if status.st_size > MAX_REPORT_BYTES:
        raise UnusableReport(f"is over {MAX_REPORT_BYTES >> 30} GiB, which is Brownfield's limit")
    with open(location, "rb") as stream:
        opening = stream.read(_OPENING_BYTES)
        stream.seek(0)
        text = decode(opening).lstrip()
        if not text:
            raise UnusableReport("is empty")
        if text.startswith("SQLite format 3"):
            # The header gives the page size. SQLite would read a cut last page as if it ended in zeros.
            if status.st_size % max(512, int.from_bytes(opening[16:18])):
                raise UnusableReport("is damaged or cut short")
            yield from read_data_file(location)
        elif text.startswith("<"):
            # XML declares its own encoding, but a byte-order mark overrules that: PowerShell converts only the bytes.
            is_marked = as_utf8(opening) != opening
            yield from read_xml(decode_stream(stream) if is_marked else iter(lambda: stream.read(_OPENING_BYTES), b""))
        elif text.startswith("{"):
            yield from read_json(stream.read())
        elif text.startswith("mode:"):
            yield from read_go_profile(decode_lines(stream, "backslashreplace"))
        elif _LCOV_OPENING.match(text):
            yield from read_lcov(decode_lines(stream, "backslashreplace"))
        else:
            raise UnknownFormat
