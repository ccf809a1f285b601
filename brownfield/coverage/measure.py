"""From report files to the measurable and covered lines of each repository file."""

import os
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

import msgspec

from brownfield.coverage.discovery import report_name
from brownfield.coverage.formats import read_records
from brownfield.coverage.lines import (
    LineCoverage,
    ReportedLines,
    StrayPath,
    UnknownFormat,
    UnusableReport,
    distinct,
    line_array,
)
from brownfield.coverage.matching import PathMatcher, Spelling, file_name
from brownfield.coverage.python_data import Read, Statements
from brownfield.coverage.source import without_excluded_lines
from brownfield.errors import BrownfieldError
from brownfield.repository.paths import LONGEST_PATH, parent

_MOST_ROOTS = 1000
_FORMATS = "coverage.py's data or JSON, Cobertura, LCOV, JaCoCo, Clover, OpenCover, a Go profile, Istanbul or SimpleCov"


class Measurements(msgspec.Struct, frozen=True):
    """What a set of reports says about a repository."""

    files: dict[str, LineCoverage]  # a file that is not here is unmeasured
    strays: list[StrayPath]


class ReportError(BrownfieldError):
    """A report that could not be used, with the reason."""

    def __init__(self, report: str, cause: Exception) -> None:
        self.is_foreign = isinstance(cause, UnknownFormat)
        self.reason = f"could not be read: {cause.strerror}" if isinstance(cause, OSError) else str(cause)
        hint = f"A report must be {_FORMATS}." if self.is_foreign else "Run the tests again, or delete it."
        super().__init__(f"The coverage report {report} {self.reason}.", hint)


def measure(reports: Iterable[str], *, root: str, paths: Collection[str], read: Read) -> Measurements:
    """Merges the report files at `reports` (absolute, or from the current folder), and raises at a bad one.

    `paths` are the repository's files and `read` gives their bytes: a snapshot's `blobs` and `read`.
    """
    merged, statements = MergedReports(root, paths, read), Statements(read)
    for location in reports:
        merged.add(location)
    files = ((path, tally.coverage(path, statements)) for path, tally in sorted(merged.files.items()))
    return Measurements({path: lines for path, lines in files if lines}, sorted(merged.strays))


class Tally(msgspec.Struct, gc=False):
    """All that reports say about a file, unsorted and with repeats. None where no report of that kind names it."""

    measurable: "array[int] | None" = None
    covered: "array[int]" = msgspec.field(default_factory=line_array)
    executed: "array[int] | None" = None  # from coverage.py's data files
    has_exclusions_left: bool = False

    def add(self, measurable: Iterable[int] | None, covered: Iterable[int]) -> None:
        """Adds one entry. Without `measurable`, the lines are from a data file of coverage.py."""
        if measurable is None:
            self.executed = self.executed or line_array()
            self.executed.extend(covered)
        else:
            self.measurable = self.measurable or line_array()
            self.measurable.extend(measurable)
            self.covered.extend(covered)

    def coverage(self, path: str, statements: Statements) -> LineCoverage | None:
        """The file's lines, with what its source adds or excludes. None where that cannot be told."""
        analysed = None if self.executed is None else statements.coverage_of(path, self.executed)
        if self.measurable is None:
            return analysed
        more = analysed or LineCoverage((), ())
        lines = LineCoverage(
            distinct(chain(self.measurable, more.measurable)), distinct(chain(self.covered, more.covered))
        )
        return without_excluded_lines(lines, path, statements.read(path) or b"") if self.has_exclusions_left else lines

    def packed(self) -> bytes | None:
        """The tally as bytes, to count again when the source changes. None where the source has no bearing."""
        if self.executed is None and not self.has_exclusions_left:
            return None
        parts = [None if part is None else list(part) for part in (self.measurable, self.covered, self.executed)]
        return msgspec.msgpack.encode([parts, self.has_exclusions_left])

    @classmethod
    def unpacked(cls, packed: bytes) -> "Tally":
        """The reverse of `packed`."""
        parts, has_exclusions_left = msgspec.msgpack.decode(packed)
        measurable, covered, executed = (None if part is None else line_array(part) for part in parts)
        return cls(measurable, covered or line_array(), executed, has_exclusions_left)


class MergedReports:
    """Adds up reports, by the repository file that each of their paths means."""

    def __init__(self, root: str, paths: Collection[str], read: Read) -> None:
        self.files: dict[str, Tally] = {}
        self.strays: set[StrayPath] = set()
        self.file_names: set[str] = set()  # of the paths that some file shares a name with
        self._root, self.matcher = root, PathMatcher(root, paths, read)

    def add(self, location: str) -> set[str]:
        """Reads one report, and returns the files that it measures. A bad one raises, and adds nothing."""
        name = report_name(self._root, location)
        tallies, hopeless, by_package = self._tally(_checked_records(location, name))
        folder = "" if os.path.isabs(name) else parent(name)
        matches = self.matcher.match(tallies, folder, hopeless, by_package=by_package)
        self.strays.update(StrayPath(name, path, "unmatched") for path in hopeless)
        for spelling, files in matches.items():
            tally, path = tallies.pop(spelling), spelling[0]
            if len(files) != 1:
                self.strays.add(StrayPath(name, path, "ambiguous" if files else "unmatched", tuple(files)))
            elif (merged := self.files.setdefault(files[0], tally)) is not tally:
                merged.add(tally.measurable, tally.covered if tally.executed is None else tally.executed)
                merged.has_exclusions_left |= tally.has_exclusions_left
        return {files[0] for files in matches.values() if len(files) == 1}

    def _tally(self, records: Iterable[ReportedLines]) -> tuple[dict[Spelling, Tally], set[str], bool]:
        """Keeps no lines for a path whose name no file has, as a report may be mostly about other code."""
        tallies: dict[Spelling, Tally] = defaultdict(Tally)
        hopeless, by_package = set(), False
        for record in records:
            by_package |= record.is_by_package
            if file_name(record.path) in self.matcher.file_names:
                tally = tallies[record.path, record.roots]
                tally.add(record.measurable, record.covered)
                tally.has_exclusions_left |= record.has_exclusions_left
            else:
                hopeless.add(record.path)
        self.file_names.update(file_name(path) for path, _ in tallies)
        return tallies, hopeless, by_package


def _checked_records(location: str, name: str) -> Iterator[ReportedLines]:
    record = None
    try:
        for record in read_records(location):
            if len(record.roots) > _MOST_ROOTS or max(map(len, (record.path, *record.roots))) > LONGEST_PATH:
                raise UnusableReport(f"has a path over {LONGEST_PATH:,} characters or over {_MOST_ROOTS:,} sources")
            yield record
    except OverflowError as error:
        raise ReportError(name, UnusableReport("has an impossible line number")) from error
    except (UnusableReport, OSError) as error:
        raise ReportError(name, error) from error
    if record is None:
        raise ReportError(name, UnusableReport("is empty: it lists the lines of no file"))
