"""Opens a repository's map, keeps it fresh, and puts a question to it."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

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
from brownfield.repository.snapshot import Snapshot
from brownfield.repository.working_tree import Stamps, WorkingTree, start_scan
from brownfield.settings import Settings
from brownfield.store.blob_cache import BlobCache
from brownfield.store.database import Database
from brownfield.store.place import cache_location, database_location, discard

if TYPE_CHECKING:
    from brownfield.mapping.target import Target

_Answer = TypeVar("_Answer")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class MapOptions(msgspec.Struct, frozen=True):
    """What `brownfield map` can ask for. A query keeps what the last `map` chose."""

    full: bool = False
    with_history: bool = True
    coverage: tuple[str, ...] | None = None  # report paths as typed; None keeps those that were named before


class CacheEmptied(Exception):
    """Another process removed entries from the blob cache while this one relied on them. `with_map` starts again."""


class Map:
    """A repository, its stored map and its blob cache."""

    def __init__(self, directory: str, repository: Repository, database: Database, progress: Progress) -> None:
        self.directory = directory  # relative paths start here
        self.repository = repository
        self.database = database
        self.progress = progress
        self._to_close = ExitStack()
        self._to_close.callback(database.close)

    @property
    def settings(self) -> Settings:
        """The settings that the stored map was made with."""
        return stored_settings(self.database)

    @cached_property
    def cache(self) -> BlobCache:
        """The blob cache, which is opened on first use. Any command may add to it, also while it only reads the map."""
        cache = BlobCache(cache_location(self.database.location), self.progress.notice)
        self._to_close.callback(cache.close)
        cache.claim(map_identity(self.repository))
        return cache

    def close(self) -> None:
        """Closes the map and the cache."""
        self._to_close.close()

    def is_built(self) -> bool:
        """Whether the stored map was made by this code, for this folder."""
        return self.database.identity() == map_identity(self.repository)

    def maps_working_tree(self) -> bool:
        """Whether it is a map of the working tree, now or earlier. One that `pr` stored of a commit has no forecast."""
        return self.is_built() and bool(self.database.recall("fingerprint", str))

    def was_mapped_at(self, head: str | None) -> bool:
        """Whether this was HEAD when the working tree was last mapped."""
        return repr(head) in (self.database.recall("fingerprint", str) or "")

    @contextmanager
    def writing(self, *, afresh: bool = False) -> Iterator[None]:
        """A transaction on the stored map, which is first emptied if it is outdated or `afresh` is given."""
        with self.database.writing():
            is_outdated = not self.is_built() and not self.database.is_empty()
            if is_outdated and not afresh:
                self.progress.notice("The stored map is from another version or folder; rebuilding it.")
            if afresh or not self.is_built():
                named = named_reports(self.database, self.repository.root)
                self.database.reset(map_identity(self.repository))
                remember_reports(self.database, self.repository.root, named)
            if afresh:
                with self.cache.deleting():
                    self.cache.reset(map_identity(self.repository))
            yield
        if is_outdated:
            self.database.compact()

    def store(self, target: "Target", upcoming: Snapshot | None = None) -> None:
        """Makes the stored map match `target`, and trims the blob cache. Call inside `writing`."""
        from brownfield.mapping.sync import sync
        from brownfield.store.facts import prune_facts

        sync(self.database, self.cache, target, self.progress, upcoming)
        prune_facts(self.cache, target.snapshot.blobs)
        self.cache.flush()
        self.database.remember("cache generation", self.cache.generation)

    def answer(self, question: Callable[["Map"], _Answer], *, refresh: bool, options: MapOptions | None) -> _Answer:
        """Puts `question` to one consistent view of the map, which `refresh` first brings up to date."""
        with self.database.reading():
            if not refresh:
                if not self.maps_working_tree():
                    raise BrownfieldError("This repository has no map yet.", "Run `brownfield map`.")
                return question(self)
            built = self.is_built()
            known = self.database.recall("stamps", Stamps) if built and not (options and options.full) else None
            store = os.path.dirname(self.database.location)  # empty for a map in memory
            finish_scan = start_scan(self.repository, known or {}, store)
            head, has_inputs = self.repository.head(), built and self._has_inputs(options)
            tree = finish_scan()
            fingerprint = repr((tree.fingerprint(), head, self.repository.shallow_commits()))
            if has_inputs and self.database.recall("fingerprint", str) == fingerprint and tree.stamps == known:
                return question(self)
        with self.writing(afresh=bool(options and options.full)):
            # Another process may have done the work while this one waited for the lock.
            if self.database.recall("fingerprint", str) != fingerprint or not self._has_inputs(options):
                self._update(tree, head, options)
                self.database.remember("fingerprint", fingerprint)
            self.database.remember("stamps", tree.stamps)
        return self.answer(question, refresh=False, options=None)

    def _has_inputs(self, options: MapOptions | None) -> bool:
        """Whether the map was made from these options, this cache and the reports that are now on disk."""
        if options and (options.full or options.with_history != self.database.recall("with history", bool)):
            return False
        if options and options.coverage is not None:
            return False
        if self.database.recall("cache generation", str) != self.cache.generation:
            return False  # the cache was deleted or damaged, and symbols need its facts
        return present_reports(self.database, self.repository.root, self.settings) == mapped_reports(self.database)

    def _update(self, tree: WorkingTree, head: str | None, options: MapOptions | None) -> None:
        from brownfield.mapping.forecasting import update_forecast
        from brownfield.mapping.target import Target
        from brownfield.roles.classifier import Classifier

        with_history = options.with_history if options else self.database.recall("with history", bool) is not False
        snapshot = tree.snapshot()
        settings, root = snapshot.settings(), self.repository.root
        if options and options.coverage is not None:
            names = names_of_reports(options.coverage, directory=self.directory, root=root)
            remember_reports(self.database, root, names)
        classifier = Classifier.of(snapshot, settings)
        self.store(Target(snapshot, head, settings, classifier, with_history, with_coverage=True))
        update_forecast(self.database)
        self.database.remember("with history", with_history)


def stored_settings(database: Database) -> Settings:
    """The settings that a map was made with."""
    return database.recall("settings", Settings) or Settings()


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


def with_map(
    directory: str,
    use: Callable[[Map], _Answer],
    progress: Progress | None = None,
    repository: Repository | None = None,
) -> _Answer:
    """Opens the map as it is, for `use`. That runs again if the store proves damaged, or is emptied under it.

    `repository` is the one around `directory`, where the caller has just found it.
    """
    repository, progress = repository or find_repository(directory), progress or Progress()
    location = database_location(repository)
    # An error does not say which file is damaged. The map goes last, as it remembers the named coverage reports.
    suspects = [location, cache_location(location)]
    while True:
        try:
            with closing(Map(directory, repository, Database(location, progress.notice), progress)) as project:
                return use(project)
        except CacheEmptied:
            continue
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if not suspects or code not in (*_DAMAGE, sqlite3.SQLITE_ERROR):
                hint = "Free some disk space, or set BROWNFIELD_STORE to another folder."
                raise BrownfieldError(f"Could not use the map in {location}: {error}.", hint) from error
            if len(suspects) > 1:
                progress.notice("The stored map is damaged; rebuilding it.")
            discard(suspects.pop())
