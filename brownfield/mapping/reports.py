"""Which coverage reports the working tree's map should hold. Cheap enough to ask on every query."""

import os

import msgspec

from brownfield.coverage.discovery import Report, find_reports, report_name
from brownfield.errors import BrownfieldError
from brownfield.repository.paths import parent
from brownfield.settings import Settings
from brownfield.store.database import Database


class NamedReports(msgspec.Struct, frozen=True):
    """What `map --coverage` was last given. A database that was copied from another root may not name files."""

    root: str = ""
    names: tuple[str, ...] = ()


def named_reports(database: Database, root: str) -> tuple[str, ...]:
    named = database.recall("named reports", NamedReports) if database.identity() else None
    return named.names if named and named.root == ascii(root) else ()


def remember_reports(database: Database, root: str, names: tuple[str, ...]) -> None:
    database.remember("named reports", NamedReports(ascii(root), names))


def names_of_reports(typed: tuple[str, ...], *, directory: str, root: str) -> tuple[str, ...]:
    """Each is relative to the current folder, else to the root; or absolute."""
    names = set()
    for path in typed:
        location = next(filter(os.path.exists, (os.path.join(base, path) for base in (directory, root))), None)
        if location is None or not os.path.isfile(location):
            cause = "does not exist" if location is None else "is not a regular file"
            raise BrownfieldError(f"The coverage report {path} {cause}.", "Give --coverage the path of a report.")
        names.add(report_name(root, location))
    return tuple(sorted(names))


def present_reports(database: Database, root: str, settings: Settings) -> list[Report]:
    folders = {"", *map(parent, database.column("SELECT path FROM files WHERE role = 'manifest'"))}
    return find_reports(root, folders, named_reports(database, root), settings)


def mapped_reports(database: Database) -> list[Report]:
    return database.recall("reports", list[Report]) or []
