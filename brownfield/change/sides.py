"""Maps the two sides of a change."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from msgspec.structs import replace

from brownfield.change.reading.selection import Change
from brownfield.errors import BrownfieldError
from brownfield.mapping.session import CacheEmptied, Map
from brownfield.mapping.sides import Side, ensure_stored_map, lasting_linker, mapped_side
from brownfield.mapping.sync import sync
from brownfield.mapping.target import Target
from brownfield.store.database import Database
from brownfield.store.place import IN_MEMORY


def rules_of(project: Map, change: Change) -> Target:
    """The tip of the base. Every side is mapped under its rules, with the history that came before the change."""
    base = change.base
    assert base
    # Whoever mapped without history should not wait for it at each edit. No verdict depends on it.
    skips_history = change.work and project.is_built() and project.database.recall("with history", bool) is False
    return Target(base.snapshot, change.branch_point, base.settings, base.classifier, with_history=not skips_history)


@contextmanager
def mapped_ends(project: Map, change: Change) -> Iterator[tuple[Side, Side]]:
    """The merge base and the head."""
    base, ends, rules = change.base, change.ends, rules_of(project, change)
    assert base and ends
    after = replace(rules, snapshot=base.snapshot_at(ends.head))
    before = replace(rules, snapshot=base.snapshot_at(ends.merge_base), exact_lines=False)
    if change.work:
        _catch_up(project, change.work.head)
    ensure_stored_map(project, after, upcoming=before.snapshot)
    # A trial merge starts from a copy of the head, which cannot be taken from an open transaction.
    if change.work and ends.base == ends.merge_base and project.database.location != IN_MEMORY:
        with _on_the_stored_map(project, before, after) as sides:
            yield sides
    else:
        # The head goes first because the stored map is usually nearest to it.
        with (
            mapped_side(project, after, upcoming=before.snapshot) as new,
            mapped_side(project, before, start=new.database) as old,
        ):
            yield old, new


def _catch_up(project: Map, head: str | None) -> None:
    """Updates a stored map that was made at another commit, or each later check would repeat that work in memory."""
    if project.maps_working_tree() and not project.was_mapped_at(head):
        with suppress(BrownfieldError):  # settings that are half edited are no part of the base's rules
            project.answer(lambda _: None, refresh=True, options=None)


@contextmanager
def _on_the_stored_map(project: Map, before: Target, after: Target) -> Iterator[tuple[Side, Side]]:
    """Spares the copies, which are most of the time in a large repository, at the price of holding the map's lock.

    One side is the stored map with an update that is never committed. The other is often the stored map as it is.
    """
    stored, files = project.database, before.without_excluded(before.snapshot)
    with closing(Database(stored.location, project.progress.notice)) as trial, trial.trying():
        graph = sync(trial, project.cache, after, project.progress, before.snapshot)
        new = Side(graph.linker.snapshot, trial, graph.linker)
        # The rules, the history and the coverage are told by the named values, and the graph by the files.
        mapped = graph.written.stored_blobs if trial.named_values() == stored.named_values() else None
        if mapped == files.blobs:
            new = replace(new, derived_from=(stored, graph.disturbed))
            yield Side(files, stored, lasting_linker(project, files, before)), new
        elif mapped == new.snapshot.blobs:
            graph = sync(trial, project.cache, before, project.progress)
            yield Side(files, trial, graph.linker, (stored, graph.disturbed)), Side(new.snapshot, stored, new.linker)
        else:
            with mapped_side(project, before) as old:
                yield old, new
    if project.cache.has_lost_entries():
        raise CacheEmptied
