"""The added lines that no test ran, by the coverage reports that the request names."""

import os

import msgspec

from brownfield.change.reading.edits import Line
from brownfield.change.reading.selection import Change
from brownfield.change.request import Request
from brownfield.repository.snapshot import commit_snapshot
from brownfield.text import count, named


class Uncovered(msgspec.Struct, frozen=True):
    """The added lines of one file that no test ran."""

    path: str
    lines: list[int]


class ChangeCoverage(msgspec.Struct, frozen=True):
    """What the coverage reports say of the changed files."""

    percent: dict[str, float] = {}
    uncovered: list[Uncovered] | None = None  # None where no report was given
    warnings: list[str] = []


def measure_change(request: Request, change: Change, added: dict[str, list[Line]]) -> ChangeCoverage:
    """Measures the changed files and their added lines. The reports are taken to be of the head."""
    if not request.coverage:
        return ChangeCoverage()

    from brownfield.coverage.measure import measure
    from brownfield.coverage.source import lines_not_run

    reports = [os.path.join(request.directory, report) for report in request.coverage]
    paths = {file.path for file in change.files if file.diff.status != "deleted"}
    repository = change.base.snapshot.reader.repository if change.base else None
    root = repository.root if repository else os.path.realpath(request.directory)
    if repository and change.ends:
        head = commit_snapshot(repository, change.ends.head)
        found = measure(reports, root=root, paths=head.blobs, read=head.read)
    else:
        known = paths.union(change.base.snapshot.blobs if change.base else ())
        found = measure(reports, root=root, paths=known, read=lambda path: None)
    uncovered, unmeasured = [], []
    for file in change.files:
        if file.needs_tests and added.get(file.path):
            if file.path not in found.files:
                unmeasured.append(file.path)
                continue
            excerpts = [(excerpt.first_line, excerpt.text) for excerpt in file.diff.after]
            not_run = lines_not_run(found.files[file.path], file.path, excerpts)
            if missed := sorted(not_run.intersection(line.number for line in added[file.path])):
                uncovered.append(Uncovered(file.path, missed))
    warnings = [f"No coverage report measures {named(unmeasured)}."] if unmeasured else []
    if strays := [stray.path for stray in found.strays]:
        warnings.append(f"{count(len(strays), 'path')} in the reports matched no single file: {named(strays)}.")
    return ChangeCoverage({path: found.files[path].percent for path in paths & found.files.keys()}, uncovered, warnings)
