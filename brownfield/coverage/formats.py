"""Tells a report's format from its first bytes, whatever the file is called."""

import io
import os
import re
import stat
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from typing import IO

from brownfield.coverage.json_formats import read_json
from brownfield.coverage.lines import Record, UnknownFormat, UnusableReport
from brownfield.coverage.python_data import read_data_file
from brownfield.coverage.text_formats import read_go_profile, read_lcov
from brownfield.coverage.xml_formats import read_xml
from brownfield.text import decode

MAX_REPORT_BYTES = 2 << 30
_OPENING_BYTES = 1 << 16
_LCOV_OPENING = re.compile(r"(?:#[^\n]*+\s*+)*+(?:TN|SF):")


def read_records(location: str) -> Iterator[Record]:
    """Raises UnusableReport or OSError."""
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
        elif text.startswith("<") or opening.startswith((BOM_UTF16_LE + b"<\0", BOM_UTF16_BE + b"\0<")):
            yield from read_xml(stream)
        elif text.startswith("{"):
            yield from read_json(stream.read())
        elif text.startswith("mode:"):
            yield from read_go_profile(_lines(stream))
        elif _LCOV_OPENING.match(text):
            yield from read_lcov(_lines(stream))
        elif opening.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise UnusableReport("is saved as UTF-16, and must be UTF-8")
        else:
            raise UnknownFormat


def _lines(stream: IO[bytes]) -> Iterator[str]:
    with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="backslashreplace") as text:
        yield from text
