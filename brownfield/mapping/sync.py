"""Makes a map match a target. This is the only way in which a map changes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from brownfield.graph.cycles import update_cycles
from brownfield.languages.file_types import language_of
from brownfield.mapping.extraction import crashed_on, extract_blob, warm_up
from brownfield.mapping.graph_update import GraphUpdate, rescore
from brownfield.mapping.history_update import updating_history
from brownfield.mapping.progress import Progress
from brownfield.mapping.reports import mapped_reports, present_reports
from brownfield.mapping.target import Target
from brownfield.mapping.workers import FEWEST_JOBS_FOR_A_POOL, Job, Work
from brownfield.repository.codeowners import find_codeowners
from brownfield.repository.snapshot import Snapshot
from brownfield.store.blob_cache import BlobCache
from brownfield.store.database import Database
from brownfield.store.facts import facts_key, save_facts, summaries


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
    target, cache, blobs = graph.target, graph.cache, graph.linker.snapshot.blobs
    needed = jobs = _uncached(cache, ((path, blobs[path]) for path in graph.changed))
    if needed and upcoming:
        jobs = needed | _uncached(cache, sorted(target.without_excluded(upcoming).blobs.items() - blobs.items()))
    history = updating_history(graph.database, target, progress, body_is_long=len(jobs) >= FEWEST_JOBS_FOR_A_POOL)
    parsing = Work(extract_blob, crashed_on, target.snapshot.reader, warm_up).started(list(jobs.values()))

    def save_until(enough: int, saved: int) -> int:
        while saved < enough:
            batch = next(batches)
            save_facts(cache, [entry for entry in batch if entry])
            saved += len(batch)
            progress.advance("Parsing", saved, len(jobs))
        return saved

    with history, parsing as batches:
        saved = save_until(len(needed), 0)
        yield
        save_until(len(jobs), saved)


def _uncached(cache: BlobCache, files: Iterable[Job]) -> dict[str, Job]:
    jobs = {facts_key(path, blob): (path, blob) for path, blob in files if language_of(path)}
    cached = summaries(cache, jobs)
    return {key: job for key, job in jobs.items() if key not in cached}


def _update_coverage(database: Database, graph: GraphUpdate, target: Target) -> None:
    root = target.snapshot.reader.repository.root
    reports = present_reports(database, root, target.settings) if target.with_coverage else []
    if reports or mapped_reports(database):
        from brownfield.mapping.coverage_update import update_coverage

        rescore(database, update_coverage(database, target.snapshot, graph, reports), target.settings)
