"""The JSON of coverage.py, Istanbul and SimpleCov. Each file's part is decoded only when its turn comes."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Raw
from msgspec.json import decode

from brownfield.coverage.lines import Record, UnknownFormat, UnusableReport, line_array

_Object = dict[str, Raw]
# One entry a line: its hits, null where there is no code, or "ignored".
_RubyHits = list[float | Literal["ignored"] | None]


class _PythonSummary(msgspec.Struct):
    covered_lines: int | None = None


class _PythonFile(msgspec.Struct):
    executed_lines: list[int]
    missing_lines: list[int]
    excluded_lines: list[int] = []
    summary: _PythonSummary = msgspec.field(default_factory=_PythonSummary)


class _Position(msgspec.Struct, gc=False):
    line: int | None = None


class _Statement(msgspec.Struct, gc=False):
    start: _Position


class _IstanbulFile(msgspec.Struct, rename="camel"):
    statement_map: dict[str, _Statement]
    s: dict[str, float | None]
    path: str = ""


class _RubyLines(msgspec.Struct):
    lines: _RubyHits


class _RubyFile(msgspec.Struct):
    filename: str
    coverage: _RubyHits | _RubyLines


def read_json(data: bytes) -> Iterator[Record]:
    try:
        yield from _records(decode(memoryview(data)[len(BOM_UTF8) * data.startswith(BOM_UTF8) :], type=_Object))
    except msgspec.ValidationError as error:
        raise UnknownFormat from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnusableReport(f"is damaged or cut short: {error}") from error


def _records(document: _Object) -> Iterator[Record]:
    if "files" in document:
        files = decode(document["files"], type=_Object | list[Raw])
        if isinstance(files, dict):
            yield from (_python(path, decode(file, type=_PythonFile)) for path, file in files.items())
        else:
            listed = (decode(file, type=_RubyFile) for file in files)
            yield from (_ruby(file.filename, file.coverage) for file in listed)
    elif "coverage" in document:
        yield from _ruby_runs([document["coverage"]])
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
        yield from _ruby_runs(runs)


def _python(path: str, file: _PythonFile) -> Record:
    covered = sorted(set(file.executed_lines).difference(file.excluded_lines))
    if file.summary.covered_lines is not None:
        # Older versions list a module's docstring as run, though they do not count it.
        del covered[: max(0, len(covered) - file.summary.covered_lines)]
    return Record(path, line_array(covered + file.missing_lines), covered)


def _istanbul(key: str, entry: Raw) -> Record:
    """As Istanbul counts lines: a statement is on the line where it starts."""
    file = decode(entry, type=_IstanbulFile)
    lines = {name: statement.start.line for name, statement in file.statement_map.items() if statement.start.line}
    covered = [line for name, line in lines.items() if (file.s.get(name) or 0) > 0]
    return Record(file.path or key, line_array(lines.values()), covered)


def _ruby_runs(runs: list[Raw]) -> Iterator[Record]:
    """A run that never loaded a file guesses its lines. So, as in SimpleCov, a line is missed only if all agree."""
    entries: dict[str, list[Raw]] = {}
    for run in runs:
        for path, file in decode(run, type=_Object).items():
            entries.setdefault(path, []).append(file)
    for path, files in entries.items():
        records = [_ruby(path, decode(file, type=_RubyHits | _RubyLines)) for file in files]
        covered = [line for record in records for line in record.covered]
        yield Record(
            path, [*set.intersection(*(set(record.measurable or ()) for record in records)), *covered], covered
        )


def _ruby(path: str, file: _RubyHits | _RubyLines) -> Record:
    entries = file.lines if isinstance(file, _RubyLines) else file
    hits = {line: entry for line, entry in enumerate(entries, 1) if isinstance(entry, float)}
    return Record(path, list(hits), [line for line, count in hits.items() if count > 0])
