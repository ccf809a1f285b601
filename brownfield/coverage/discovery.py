"""Finds the reports to read: those that were named, or else those in the places where tools leave them."""

import os
import stat
from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.repository.globs import Globs, glob_matcher
from brownfield.repository.paths import decode_path, join, on_disk
from brownfield.settings import Settings

# Relative to the root, and to each folder that has a manifest.
_USUAL_PLACES = """
    .coverage  coverage.xml  cobertura.xml  clover.xml  jacoco.xml  lcov.info  coverage.lcov  coverage.info
    coverage.out  coverage.cobertura.xml  coverage-final.json  cobertura-coverage.xml
    coverage/lcov.info  coverage/coverage-final.json  coverage/clover.xml  coverage/cobertura-coverage.xml
    coverage/.resultset.json  coverage/coverage.xml  coverage/cobertura.xml  coverage/coverage.out
    coverage/lcov/*.lcov  coverage/*/lcov.info
    target/site/jacoco*/jacoco.xml  target/site/cobertura/coverage.xml  target/site/clover/clover.xml
    target/site/kover/report.xml  target/lcov.info  target/llvm-cov/lcov.info
    build/reports/jacoco/*/*.xml  build/reports/kover/report*.xml  build/logs/clover.xml
    build/coverage.xml  build/coverage.info  build/lcov.info
    coverage.opencover.xml  coverage.*.opencover.xml  coverage.*.cobertura.xml  TestResults/*.cobertura.xml
    TestResults/*/*.cobertura.xml  TestResults/*/coverage.opencover.xml  TestResults/*/coverage.info
"""
# Other programs use these names too, so a file that turns out to be no report is nothing to worry about.
_SHARED_NAMES = ".coverage.* coverage.json coverage/coverage.json coverage.txt cover.out c.out profile.cov"

# Only a report that the user named stops a command when it is unusable.
Origin = Literal["named", "found", "shared name"]


class ReportFile(msgspec.Struct, frozen=True, order=True):
    """A coverage report on disk, not yet read."""

    name: str  # root-relative, or absolute outside the repository
    modified: int = 0  # in nanoseconds
    stamp: str = ""  # changes whenever the file does; empty for a named report that is gone
    origin: Origin = "named"


def find_reports(root: str, folders: Iterable[str], named: Iterable[str], settings: Settings) -> list[ReportFile]:
    """The reports that are `named` or in the settings; without any, those in the usual places under `folders`.

    Only `named` ones, which come from the command line, may lie outside the repository.
    """
    reports = {report.name: report for pattern in settings.coverage for report in _configured(root, pattern)}
    reports |= {name: _stamped(root, name, "named") or ReportFile(name) for name in named}
    if not reports:
        places: dict[str, Origin] = dict.fromkeys(_USUAL_PLACES.split(), "found")
        places |= dict.fromkeys(_SHARED_NAMES.split(), "shared name")
        found = list(_search(root, folders, places))
        is_excluded = glob_matcher(settings.exclude if found else ())
        reports = {report.name: report for report in found if not is_excluded(report.name)}
    return sorted(reports.values())


def report_name(root: str, location: str) -> str:
    """The name by which a report is known: root-relative inside the repository, and else absolute."""
    folder, name = os.path.split(os.path.abspath(location))
    real = os.path.join(os.path.realpath(folder), name)
    return decode_path(os.fsencode(real.removeprefix(os.path.join(root, "")))).replace(os.sep, "/")


def _configured(root: str, pattern: str) -> list[ReportFile]:
    relative = join("", pattern.replace("\\", "/"))
    if relative.startswith(("/", "../")) or relative in ("", ".."):
        hint = "Name a report from elsewhere with `brownfield map --coverage FILE`."
        raise BrownfieldError(f"The `coverage` setting names {pattern}, which is no file inside the repository.", hint)
    return list(_search(root, [""], {relative: "found" if "*" in relative else "named"})) or [ReportFile(relative)]


def _search(root: str, folders: Iterable[str], places: dict[str, Origin]) -> Iterator[ReportFile]:
    """Lists only the folders that a pattern leads into. Links are not followed, as they could leave the repository."""
    start, origins = Globs(places, brackets=False).start, list(places.values())
    pending = [(folder, start) for folder in folders]
    while pending:
        folder, above = pending.pop()
        for entry in _entries(root, folder):
            if (state := above.step(entry.name)).is_dead:
                continue
            path = join(folder, decode_path(os.fsencode(entry.name)))
            if entry.is_dir(follow_symlinks=False) and entry.name not in (".git", "node_modules"):
                pending.append((path, state))
            elif state.matched and entry.is_file(follow_symlinks=False):
                yield from filter(None, [_stamped(root, path, origins[state.matched[0]])])


def _entries(root: str, folder: str) -> "list[os.DirEntry[str]]":
    try:
        with os.scandir(on_disk(root, folder)) as entries:
            return list(entries)
    except (OSError, ValueError):
        return []


def _stamped(root: str, name: str, origin: Origin) -> ReportFile | None:
    try:
        status = os.stat(on_disk(root, name))
    except OSError:
        return None
    stamp = f"{status.st_size}:{status.st_ctime_ns}:{status.st_ino}"
    return ReportFile(name, status.st_mtime_ns, stamp, origin) if stat.S_ISREG(status.st_mode) else None
