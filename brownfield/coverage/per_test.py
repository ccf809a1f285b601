"""Which test ran which line, where a report says so: coverage.py's contexts, and LCOV's test names."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from brownfield.coverage.lines import ReportedLines, UnusableReport
from brownfield.patterns import regex
from brownfield.text import decode

_OPENING_BYTES = 1 << 16
_NAMED_TEST = regex(r"(?m)^TN:[ \t]*\S")


def records_by_test(
    location: str, file_names: Collection[str], has_contexts: Callable[[str], bool]
) -> list[ReportedLines]:
    """A report's entries that name a test, for the files with these lower-case names.

    There are none for a report that cannot be read: `doctor` says why. `has_contexts` tells cheaply whether a data
    file of coverage.py is worth loading its library for.
    """
    with suppress(OSError, UnusableReport, OverflowError):
        return [record for record in _records(location, file_names, has_contexts) if record.test]
    return []


def _records(
    location: str, file_names: Collection[str], has_contexts: Callable[[str], bool]
) -> Iterator[ReportedLines]:
    with open(location, "rb") as stream:
        opening = decode(stream.read(_OPENING_BYTES))
    if opening.startswith("SQLite format 3") and has_contexts(location):
        from brownfield.coverage.python_data import read_contexts

        yield from read_contexts(location, file_names)
    elif _NAMED_TEST.search(opening):
        from brownfield.coverage.formats import read_records
        from brownfield.coverage.matching import file_name

        yield from (record for record in read_records(location) if file_name(record.path) in file_names)
