"""Makes a map match a target. This is the only way in which a map changes."""

from collections.abc import Iterator
from contextlib import contextmanager

from brownfield.graph.cycles import update_cycles
from brownfield.mapping.caching import Backlog
from brownfield.mapping.graph_update import GraphUpdate, rescore
from brownfield.mapping.history_update import updating_history
from brownfield.mapping.progress import Progress
from brownfield.mapping.reports import mapped_reports, present_reports
from brownfield.mapping.target import Target
from brownfield.mapping.workers import FEWEST_JOBS_FOR_A_POOL
from brownfield.repository.codeowners import find_codeowners
from brownfield.repository.snapshot import Snapshot
from brownfield.store.blob_cache import BlobCache
from brownfield.store.database import Database


def sync(
    database: Database, cache: BlobCache, target: Target, progress: Progress, upcoming: Snapshot | None = None
) -> GraphUpdate:
    """Updates the files, edges, cycles, scores, history and coverage. Call inside `database.writing()`.

    The result is the same whatever the database held before. `upcoming` is a hint: a snapshot that will be mapped
    next, whose files can be parsed by the same workers.
    """
    graph = GraphUpdate(database, cache, target)
    with _with_facts_and_history(graph, progress, upcoming):
        graph.write_files_and_edges(progress)
        update_cycles(database, graph.written)
        rescore(database, graph.written.to_rescore, target.settings)
    _update_coverage(database, graph, target)
    database.remember("settings", target.settings)
    database.remember("codeowners", find_codeowners(target.snapshot, target.settings.review.codeowners))
    return graph


@contextmanager
def _with_facts_and_history(graph: GraphUpdate, progress: Progress, upcoming: Snapshot | None) -> Iterator[None]:
    """Schedules the slow reading. The body starts once the changed files' facts are cached.

    The history and the upcoming files are read beside the body where that pays, and are stored when it ends.
    """
    target, blobs, backlog = graph.target, graph.linker.snapshot.blobs, Backlog(graph.cache)
    backlog.add_stage((path, blobs[path]) for path in graph.changed)
    if backlog and upcoming:
        backlog.add_stage(sorted(target.without_excluded(upcoming).blobs.items() - blobs.items()))
    history = updating_history(graph.database, target, progress, body_is_long=len(backlog) >= FEWEST_JOBS_FOR_A_POOL)
    with history, backlog.parsing(target.snapshot.reader, progress) as stages:
        next(stages)
        yield
        next(stages, None)


def _update_coverage(database: Database, graph: GraphUpdate, target: Target) -> None:
    root = target.snapshot.reader.repository.root
    reports = present_reports(database, root, target.settings) if target.with_coverage else []
    if reports or mapped_reports(database):
        from brownfield.mapping.coverage_update import update_coverage

        rescore(database, update_coverage(database, target.snapshot, graph, reports), target.settings)
