"""Opens a repository's map, keeps it fresh, and puts a question to it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

import msgspec

from brownfield.errors import BrownfieldError
from brownfield.mapping.identity import map_identity
from brownfield.mapping.progress import Progress
from brownfield.mapping.reports import (
    mapped_reports,
    named_reports,
    names_of_reports,
    present_reports,
    remember_reports,
)
from brownfield.repository.location import Repository, find_repository
from brownfield.repository.working_tree import Stamps, WorkingTree, scan_working_tree
from brownfield.settings import Settings, load_settings
from brownfield.store.database import Database
from brownfield.store.place import database_location, discard

_Answer = TypeVar("_Answer")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class MapOptions(msgspec.Struct, frozen=True):
    """What `brownfield map` can ask for. A query keeps what the last `map` chose."""

    full: bool = False
    with_history: bool = True
    coverage: tuple[str, ...] | None = None  # report paths as typed; None keeps those that were named before


class Map:
    """A repository and its database."""

    def __init__(self, directory: str, repository: Repository, database: Database, progress: Progress) -> None:
        self.directory = directory  # relative paths start here
        self.repository = repository
        self.database = database
        self.progress = progress

    @property
    def settings(self) -> Settings:
        return self.database.recall("settings", Settings) or Settings()

    def is_built(self) -> bool:
        return self.database.identity() == map_identity(self.repository)

    @contextmanager
    def writing(self, *, afresh: bool = False) -> Iterator[None]:
        """A transaction on a database with today's schema."""
        with self.database.writing():
            if afresh or not self.is_built():
                if not afresh and not self.database.is_empty():
                    self.progress.notice("The stored map is from another version or folder; rebuilding it.")
                named = named_reports(self.database, self.repository.root)
                self.database.reset(map_identity(self.repository))
                remember_reports(self.database, self.repository.root, named)
            yield

    def answer(self, question: Callable[["Map"], _Answer], *, refresh: bool, options: MapOptions | None) -> _Answer:
        with self.database.reading():
            built = self.is_built()
            if not refresh:
                # Without a fingerprint it is a map that `pr` kept of some commit, which has no forecast.
                if not built or not self.database.recall("fingerprint", str):
                    raise BrownfieldError("This repository has no map yet.", "Run `brownfield map`.")
                return question(self)
            known = self.database.recall("stamps", Stamps) if built and not (options and options.full) else None
            tree, head = scan_working_tree(self.repository, known or {}), self.repository.head()
            fingerprint = repr((tree.fingerprint(), head, self.repository.shallow_commits()))
            if built and self._is_current(fingerprint, options) and tree.stamps == known:
                return question(self)
        with self.writing(afresh=bool(options and options.full)):
            # Another process may have done the work while this one waited for the lock.
            if not self._is_current(fingerprint, options):
                self._update(tree, head, options)
                self.database.remember("fingerprint", fingerprint)
            self.database.remember("stamps", tree.stamps)
            try:
                return question(self)
            except BrownfieldError as error:
                refusal = error  # a mistyped path is no reason to throw the update away
        raise refusal

    def _is_current(self, fingerprint: str, options: MapOptions | None) -> bool:
        if options and (options.full or options.with_history != self.database.recall("with history", bool)):
            return False
        if (options and options.coverage is not None) or self.database.recall("fingerprint", str) != fingerprint:
            return False
        return present_reports(self.database, self.repository.root, self.settings) == mapped_reports(self.database)

    def _update(self, tree: WorkingTree, head: str | None, options: MapOptions | None) -> None:
        from brownfield.mapping.forecasting import update_forecast
        from brownfield.mapping.sync import sync
        from brownfield.roles.classifier import Classifier
        from brownfield.store.facts import prune_facts

        with_history = options.with_history if options else self.database.recall("with history", bool) is not False
        snapshot = tree.snapshot()
        settings, root = load_settings(snapshot.read), self.repository.root
        if options and options.coverage is not None:
            names = names_of_reports(options.coverage, directory=self.directory, root=root)
            remember_reports(self.database, root, names)
        sync(
            self.database,
            snapshot,
            head,
            settings=settings,
            classifier=Classifier.of(snapshot, settings),
            progress=self.progress,
            with_history=with_history,
            reports=lambda: present_reports(self.database, root, settings),
        )
        update_forecast(self.database)
        prune_facts(self.database)
        self.database.remember("with history", with_history)


def ask(
    directory: str,
    question: Callable[[Map], _Answer],
    *,
    refresh: bool = True,
    options: MapOptions | None = None,
    progress: Progress | None = None,
) -> _Answer:
    """Brings the map up to date with the working tree and HEAD, then gives `question` one consistent view of it."""
    return with_map(directory, lambda opened: opened.answer(question, refresh=refresh, options=options), progress)


def with_map(directory: str, use: Callable[[Map], _Answer], progress: Progress | None = None) -> _Answer:
    """Opens the map as it is. A damaged database is thrown away, and `use` runs again."""
    repository, progress = find_repository(directory), progress or Progress()
    location = database_location(repository)
    for last_try in (False, True):
        try:
            with closing(Database(location)) as database:
                return use(Map(directory, repository, database, progress))
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if last_try or code not in (*_DAMAGE, sqlite3.SQLITE_ERROR):
                hint = "Free some disk space, or set BROWNFIELD_STORE to another folder."
                raise BrownfieldError(f"Could not use the map in {location}: {error}.", hint) from error
            progress.notice("The stored map is damaged; rebuilding it.")
            discard(location)
    raise AssertionError("the last try returns or raises")
