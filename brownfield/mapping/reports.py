"""Which coverage reports the working tree's map should hold. Cheap enough to ask on every query."""

import os

import msgspec

from brownfield.coverage.discovery import ReportFile, find_reports, report_name
from brownfield.errors import BrownfieldError
from brownfield.repository.paths import basename, parent
from brownfield.roles.conventions import folder_traits, is_manifest
from brownfield.settings import Settings
from brownfield.store.coverage import paths_with_role
from brownfield.store.database import Database


class NamedReports(msgspec.Struct, frozen=True):
    """What `map --coverage` was last given. A database that was copied from another root may not name files."""

    root: str = ""
    names: tuple[str, ...] = ()


def named_reports(database: Database, root: str) -> tuple[str, ...]:
    """The reports that `map --coverage` last named for this root."""
    named = database.recall("named reports", NamedReports) if database.identity() else None
    return named.names if named and named.root == ascii(root) else ()


def remember_reports(database: Database, root: str, names: tuple[str, ...]) -> None:
    """Keeps the named reports for later commands."""
    database.remember("named reports", NamedReports(ascii(root), names))


def names_of_reports(typed: tuple[str, ...], *, directory: str, root: str) -> tuple[str, ...]:
    """The names of reports as typed after `--coverage`: from the current folder, else from the root."""
    names = set()
    for path in typed:
        location = next(filter(os.path.exists, (os.path.join(base, path) for base in (directory, root))), None)
        if location is None or not os.path.isfile(location):
            cause = "does not exist" if location is None else "is not a regular file"
            raise BrownfieldError(f"The coverage report {path} {cause}.", "Give --coverage the path of a report.")
        names.add(report_name(root, location))
    return tuple(sorted(names))


def present_reports(database: Database, root: str, settings: Settings) -> list[ReportFile]:
    """The reports that are now on disk. Those that nobody named are looked for in the root and beside each manifest."""
    folders = {"", *map(parent, paths_with_role(database, "manifest"))}
    tests, at_root = set(paths_with_role(database, "test")), folder_traits("")
    manifest_names = {name for name in set(map(basename, tests)) if is_manifest(at_root, name)}
    folders.update(parent(path) for path in tests if basename(path) in manifest_names)
    reports = find_reports(root, folders, named_reports(database, root), settings)
    if settings.coverage:
        return reports
    # A report among the tests that git does not ignore is a fixture, unless it lies where a test run leaves its own.
    return [
        each for each in reports if each.origin == "named" or each.name not in tests or "/TestResults/" in each.name
    ]


def mapped_reports(database: Database) -> list[ReportFile]:
    """The reports that the stored coverage came from."""
    return database.recall("reports", list[ReportFile]) or []
