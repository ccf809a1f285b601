"""Which test ran which line, where a report says so: coverage.py's contexts, and LCOV's test names."""

import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path

from brownfield.coverage.lines import ReportedLines, UnusableReport
from brownfield.text import decode

_OPENING_BYTES = 1 << 16
_NAMED_TEST = re.compile(r"(?m)^TN:[ \t]*\S")


def records_by_test(location: str, file_names: Collection[str]) -> list[ReportedLines]:
    """A report's entries that name a test, for the files with these lower-case names.

    There are none for a report that names no test, which is told cheaply, or that cannot be read: `doctor` says why.
    """
    with suppress(OSError, UnusableReport, OverflowError, sqlite3.Error):
        return [record for record in _records(location, file_names) if record.test]
    return []


def _records(location: str, file_names: Collection[str]) -> Iterator[ReportedLines]:
    with open(location, "rb") as stream:
        opening = decode(stream.read(_OPENING_BYTES))
    if opening.startswith("SQLite format 3") and _has_contexts(location):
        from brownfield.coverage.python_data import read_contexts

        yield from read_contexts(location, file_names)
    elif _NAMED_TEST.search(opening):
        from brownfield.coverage.formats import read_records
        from brownfield.coverage.matching import file_name

        yield from (record for record in read_records(location) if file_name(record.path) in file_names)


def _has_contexts(location: str) -> bool:
    """Asks without the library, whose import would cost every query in a project with a plain data file."""
    with closing(sqlite3.connect(f"{Path(location).absolute().as_uri()}?immutable=1", uri=True)) as data:
        return data.execute("SELECT 1 FROM context WHERE context != ''").fetchone() is not None
