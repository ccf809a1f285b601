"""The JSON of coverage.py, Istanbul and SimpleCov. Each file's part is decoded only when its turn comes."""

from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Raw
from msgspec.json import decode

from brownfield.coverage.lines import ReportedLines, UnknownFormat, UnusableReport, line_array
from brownfield.text import as_utf8

_Object = dict[str, Raw]
# One entry a line: its hits, null where there is no code, or "ignored".
_SimpleCovHits = list[float | Literal["ignored"] | None]


class _CoveragePySummary(msgspec.Struct):
    covered_lines: int | None = None


class _CoveragePyFile(msgspec.Struct):
    executed_lines: list[int]
    missing_lines: list[int]
    excluded_lines: list[int] = []
    summary: _CoveragePySummary = msgspec.field(default_factory=_CoveragePySummary)


class _IstanbulPosition(msgspec.Struct, gc=False):
    line: int | None = None


class _IstanbulStatement(msgspec.Struct, gc=False):
    start: _IstanbulPosition


class _IstanbulFile(msgspec.Struct, rename="camel"):
    statement_map: dict[str, _IstanbulStatement]
    s: dict[str, float | None]
    path: str = ""


class _SimpleCovLines(msgspec.Struct):
    lines: _SimpleCovHits


class _SimpleCovFile(msgspec.Struct):
    filename: str
    coverage: _SimpleCovHits | _SimpleCovLines


def read_json(data: bytes) -> Iterator[ReportedLines]:
    """Reads any of the JSON formats, which are told apart by their keys."""
    try:
        yield from _records(decode(as_utf8(data), type=_Object))
    except msgspec.ValidationError as error:
        raise UnknownFormat from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnusableReport(f"is damaged or cut short: {error}") from error


def _records(document: _Object) -> Iterator[ReportedLines]:
    if "files" in document:
        files = decode(document["files"], type=_Object | list[Raw])
        if isinstance(files, dict):
            yield from (_coverage_py(path, decode(file, type=_CoveragePyFile)) for path, file in files.items())
        else:
            listed = (decode(file, type=_SimpleCovFile) for file in files)
            yield from (_simplecov(file.filename, file.coverage) for file in listed)
    elif "coverage" in document:
        yield from _simplecov_runs([document["coverage"]])
    elif "coverageMap" in document:  # from `jest --json`
        yield from (_istanbul(*entry) for entry in decode(document["coverageMap"], type=_Object).items())
    else:
        runs = []
        for key, entry in document.items():
            fields = decode(entry, type=_Object)
            if "coverage" in fields:  # one test run in SimpleCov's .resultset.json
                runs.append(fields["coverage"])
            else:
                yield _istanbul(key, fields.get("data", entry))
        yield from _simplecov_runs(runs)


def _coverage_py(path: str, file: _CoveragePyFile) -> ReportedLines:
    covered = sorted(set(file.executed_lines).difference(file.excluded_lines))
    if file.summary.covered_lines is not None:
        # Older versions list a module's docstring as run, though they do not count it.
        del covered[: max(0, len(covered) - file.summary.covered_lines)]
    return ReportedLines(path, line_array(covered + file.missing_lines), covered)


def _istanbul(key: str, entry: Raw) -> ReportedLines:
    """As Istanbul counts lines: a statement is on the line where it starts."""
    file = decode(entry, type=_IstanbulFile)
    lines = {name: statement.start.line for name, statement in file.statement_map.items() if statement.start.line}
    covered = [line for name, line in lines.items() if (file.s.get(name) or 0) > 0]
    return ReportedLines(file.path or key, line_array(lines.values()), covered)


def _simplecov_runs(runs: list[Raw]) -> Iterator[ReportedLines]:
    """A run that never loaded a file guesses its lines. So, as in SimpleCov, a line is missed only if all agree."""
    entries: dict[str, list[Raw]] = {}
    for run in runs:
        for path, file in decode(run, type=_Object).items():
            entries.setdefault(path, []).append(file)
    for path, files in entries.items():
        records = [_simplecov(path, decode(file, type=_SimpleCovHits | _SimpleCovLines)) for file in files]
        covered = [line for record in records for line in record.covered]
        agreed = set.intersection(*(set(record.measurable or ()) for record in records))
        yield ReportedLines(path, [*agreed, *covered], covered, has_exclusions_left=True)


def _simplecov(path: str, file: _SimpleCovHits | _SimpleCovLines) -> ReportedLines:
    entries = file.lines if isinstance(file, _SimpleCovLines) else file
    hits = {line: entry for line, entry in enumerate(entries, 1) if isinstance(entry, float)}
    covered = [line for line, count in hits.items() if count > 0]
    return ReportedLines(path, list(hits), covered, has_exclusions_left=True)
