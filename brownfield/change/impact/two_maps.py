"""Borrows the stored map to look at both sides of a change, and hands it back as it was."""

from collections.abc import Iterator
from contextlib import contextmanager

from brownfield.change.reading.selection import Base
from brownfield.mapping.session import Map
from brownfield.mapping.sync import Synced, sync
from brownfield.repository.snapshot import Snapshot, commit_snapshot
from brownfield.store.database import Database
from brownfield.store.facts import entries_after, newest_entry, prune_facts, save_facts


class Sides:
    """Both sides are mapped under the base's rules, with the history that came before the change."""

    def __init__(self, project: Map, base: Base, before: str) -> None:
        self._project, self._base, self._before = project, base, before
        self._snapshots = {base.sha: base.snapshot}

    def turn_to(self, commit: str, *, with_lines: bool = True) -> Synced:
        return sync(
            self._project.database,
            self._snapshot(commit),
            self._before,
            settings=self._base.settings,
            classifier=self._base.classifier,
            progress=self._project.progress,
            upcoming=self._snapshot(self._before),
            with_lines=with_lines,
        )

    def _snapshot(self, commit: str) -> Snapshot:
        if commit not in self._snapshots:
            self._snapshots[commit] = commit_snapshot(self._project.repository, commit)
        return self._snapshots[commit]


@contextmanager
def borrowed(project: Map, sides: Sides, first: str) -> Iterator[Synced]:
    """The map is at `first`, and the body may turn it elsewhere.

    The head goes first because the user's map is usually there already. Where there is no map of a working tree to
    hand back, as in CI, the head's is kept, so that the next run is warm.
    """
    database = project.database
    with project.writing():
        kept = None if database.recall("fingerprint", str) else sides.turn_to(first)
        prune_facts(database)
        with _undone_but_for_facts(database):
            yield kept or sides.turn_to(first)


@contextmanager
def _undone_but_for_facts(database: Database) -> Iterator[None]:
    last_known = newest_entry(database)
    database.execute("SAVEPOINT borrowed")
    yield  # on an error, the whole transaction is rolled back
    parsed = entries_after(database, last_known)
    database.execute("ROLLBACK TO borrowed")
    save_facts(database, parsed)
