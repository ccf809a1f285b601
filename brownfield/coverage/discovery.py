"""Finds the reports to read: those that were named, or else those in the places where tools leave them."""

import os
import stat
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.repository.globs import glob_matcher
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
    build/coverage.xml  build/coverage.info  build/lcov.info  TestResults/*/coverage.cobertura.xml
"""
# Other programs use these names too, so a file that turns out to be no report is passed over.
_SHARED_NAMES = ".coverage.* coverage.json coverage/coverage.json coverage.txt cover.out c.out profile.cov"

_Tree = dict[str, "_Tree | bool"]


class Report(msgspec.Struct, frozen=True, order=True):
    name: str  # root-relative, or absolute outside the repository
    modified: int = 0  # in nanoseconds
    stamp: str = ""  # changes whenever the file does; empty for a named report that is gone
    may_be_foreign: bool = False


def find_reports(root: str, folders: Iterable[str], named: Iterable[str], settings: Settings) -> list[Report]:
    """`named` holds report names from the command line, which alone may lie outside the repository."""
    reports = {name: _stamped(root, name) or Report(name) for name in named}
    for pattern in settings.coverage:
        reports |= {report.name: report for report in _configured(root, pattern)}
    if not reports:
        places = _tree(dict.fromkeys(_USUAL_PLACES.split(), False) | dict.fromkeys(_SHARED_NAMES.split(), True))
        found = [report for folder in folders for report in _search(root, folder, places)]
        is_excluded = glob_matcher(settings.exclude if found else ())
        reports = {report.name: report for report in found if not is_excluded(report.name)}
    return sorted(reports.values())


def report_name(root: str, location: str) -> str:
    """Root-relative for a report inside the repository, and else absolute."""
    folder, name = os.path.split(os.path.abspath(location))
    real = os.path.join(os.path.realpath(folder), name)
    return decode_path(os.fsencode(real.removeprefix(os.path.join(root, "")))).replace(os.sep, "/")


def _configured(root: str, pattern: str) -> list[Report]:
    relative = join("", pattern.replace("\\", "/"))
    if relative.startswith(("/", "../")) or relative in ("", ".."):
        hint = "Name a report from elsewhere with `brownfield map --coverage FILE`."
        raise BrownfieldError(f"The `coverage` setting names {pattern}, which is no file inside the repository.", hint)
    return list(_search(root, "", _tree({relative: False}))) or [Report(relative)]


def _tree(patterns: dict[str, bool]) -> _Tree:
    tree: _Tree = {}
    for pattern, may_be_foreign in patterns.items():
        *folders, name = pattern.split("/")
        branch = tree
        for folder in folders:
            below = branch.setdefault(folder, {})
            assert isinstance(below, dict)
            branch = below
        branch[name] = may_be_foreign
    return tree


def _search(root: str, start: str, places: _Tree) -> Iterator[Report]:
    """One listing for each folder on the way. Links are not followed, as they could lead out of the repository."""
    pending = [(start, places)]
    while pending:
        folder, tree = pending.pop()
        if isinstance(deeper := tree.get("**"), dict):
            pending.append((folder, deeper))
        # A cheap first test, as a folder may hold thousands of files.
        wildcards = {pattern: pattern.partition("*")[0] for pattern in tree if "*" in pattern}
        openings = tuple(wildcards.values())
        for entry in _entries(root, folder):
            if entry.name not in tree and not entry.name.startswith(openings):
                continue
            path = join(folder, decode_path(os.fsencode(entry.name)))
            for pattern in {entry.name, *(each for each in wildcards if fnmatchcase(entry.name, each))} & tree.keys():
                below = tree[pattern]
                if isinstance(below, bool):
                    if entry.is_file(follow_symlinks=False) and (report := _stamped(root, path, below)):
                        yield report
                elif entry.is_dir(follow_symlinks=False) and entry.name not in (".git", "node_modules"):
                    pending.append((path, {"**": below} if pattern == "**" else below))


def _entries(root: str, folder: str) -> "list[os.DirEntry[str]]":
    try:
        with os.scandir(on_disk(root, folder)) as entries:
            return list(entries)
    except (OSError, ValueError):
        return []


def _stamped(root: str, name: str, may_be_foreign: bool = False) -> Report | None:
    try:
        status = os.stat(on_disk(root, name))
    except OSError:
        return None
    stamp = f"{status.st_size}:{status.st_ctime_ns}:{status.st_ino}"
    return Report(name, status.st_mtime_ns, stamp, may_be_foreign) if stat.S_ISREG(status.st_mode) else None
