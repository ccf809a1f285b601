"""Maps other snapshots than the working tree's, such as the two sides of a change, apart from the stored map."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import msgspec

from brownfield.mapping.caching import Backlog
from brownfield.mapping.graph_update import disturbed_files
from brownfield.mapping.linking import Linker
from brownfield.mapping.session import CacheEmptied, Map
from brownfield.mapping.sync import sync
from brownfield.mapping.target import Target
from brownfield.repository.snapshot import BlobReader, Snapshot
from brownfield.store.database import Database
from brownfield.store.history import history_state
from brownfield.store.traces import Traces

_last_linker: tuple[object, Linker] | None = None  # see `lasting_linker`


class Side(msgspec.Struct, frozen=True):
    """One snapshot, mapped. It holds no lock, and any number can be read at once and in any order."""

    snapshot: Snapshot  # without the excluded files
    database: Database  # its own graph, scores and history, in memory; every query of `store` works on it
    linker: Linker
    # The map that it was derived from, with what `disturbed_by` would find there, as deriving has worked that out.
    derived_from: tuple[Database, list[str]] | None = None

    def __post_init__(self) -> None:
        self.linker.project.tracer.stored = Traces(self.database)

    def disturbed_by(self, other: "Side") -> list[str]:
        """This side's files that may resolve differently on the other side."""
        if other.derived_from and other.derived_from[0] is self.database:
            return other.derived_from[1]
        differing = {path for path, _ in self.snapshot.blobs.items() ^ other.snapshot.blobs.items()}
        # Any other file has the same trace on both sides, and so would have been disturbed on the way here.
        derived = self.derived_from
        among = differing.union(derived[1]) if derived and derived[0] is other.database else None
        return disturbed_files(Traces(self.database, among), self.linker, other.linker, differing)


@contextmanager
def mapped_side(
    project: Map, target: Target, *, start: Database | None = None, upcoming: Snapshot | None = None
) -> Iterator[Side]:
    """Maps `target` by copying a map into memory and updating the copy. Only the blob cache is shared.

    Call it outside any transaction, once the stored map is built. Two hints save time and change no result: `start`
    is a map nearer to the target, such as another side's, and `upcoming` is a snapshot that will be mapped next.
    """
    with closing((start or project.database).copy()) as database:
        with database.writing():
            graph = sync(database, project.cache, target, project.progress, upcoming)
        derived_from = (start, graph.disturbed) if start and graph.written.stored_blobs else None
        linker = graph.linker
        del graph  # which holds two entries for every file
        yield Side(linker.snapshot, database, linker, derived_from)
    if project.cache.has_lost_entries():
        raise CacheEmptied


def lasting_linker(project: Map, snapshot: Snapshot, rules: Target) -> Linker:
    """A linker that keeps what it has resolved for as long as it is asked for again, as a server asks for the base's.

    It is only for reading: an update needs a new one, which has the traces of all that it works out.
    """
    global _last_linker
    made_from = (project.cache.generation, rules.settings, rules.classifier.identity, snapshot.blobs)
    if not _last_linker or _last_linker[0] != made_from:
        _last_linker = (made_from, Linker(project.cache, snapshot, rules))
    _, linker = _last_linker
    linker.reopen(project.cache, snapshot)
    return linker


def mapped_in_turn(
    project: Map, database: Database, commits: list[str], target_at: Callable[[str], Target]
) -> Iterator[str]:
    """Updates one copy of a map to each commit in turn, and yields that commit once the copy matches it.

    The files of the later commits are parsed while the earlier ones are resolved.
    """
    backlog, last = Backlog(project.cache), dict[str, str]()
    for target in map(target_at, commits):
        blobs = target.without_excluded(target.snapshot).blobs
        backlog.add_stage(sorted(blobs.items() - last.items()))
        last = blobs
    with backlog.parsing(BlobReader(project.repository), project.progress) as stages:
        for commit, _ in zip(commits, stages, strict=True):
            with database.writing():
                sync(database, project.cache, target_at(commit), project.progress)
            yield commit
    if project.cache.has_lost_entries():
        raise CacheEmptied


def ensure_stored_map(project: Map, target: Target, upcoming: Snapshot | None = None) -> None:
    """Makes sure that there is a stored map for sides to start from. Call it before making any.

    A map of the working tree is left alone. Without one, as in CI, the target's is stored, which later runs reuse.
    """
    with project.database.reading():
        is_near = project.is_built() and history_state(project.database).head == target.commit
        if is_near or project.maps_working_tree():
            return
    with project.writing():
        if not project.maps_working_tree():
            project.store(target, upcoming)
