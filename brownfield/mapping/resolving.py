"""Resolves many files into the rows that a map stores: in this process, or on several cores if they are very many."""

import gc
from collections.abc import Generator
from contextlib import suppress
from typing import NamedTuple

from brownfield.languages.tracing import SharedTraces
from brownfield.mapping.isolation import prepare_worker, process_pool
from brownfield.mapping.linking import Linker
from brownfield.mapping.target import Target
from brownfield.mapping.workers import results_in_order, usable_cores
from brownfield.store.blob_cache import BlobCache
from brownfield.store.graph_writer import LinkRows
from brownfield.store.place import IN_MEMORY

# Each worker must start an interpreter and work out the project's layout for itself, which fewer files do not repay.
FILES_PER_WORKER = 4000
# One process stores all the rows, and cannot keep up with more workers than this.
_MOST_WORKERS = 4
_FILES_IN_A_BATCH = 500
# Over all workers. Files are resolved in path order, so what is remembered from long ago is rarely asked again.
_MOST_FILES_REMEMBERED = 20_000


class Batch(NamedTuple):
    """The rows of some files, and the shared traces that theirs refer to."""

    files: list[LinkRows]
    shared_traces: SharedTraces


class _BatchLinker:
    """Resolves one batch after another, and frees what it remembers from time to time."""

    def __init__(self, linker: Linker, most_remembered: int) -> None:
        self._linker, self._most_remembered, self._remembered = linker, most_remembered, 0

    def link(self, paths: list[str]) -> Batch:
        linker, tracer, files = self._linker, self._linker.project.tracer, []
        if self._remembered >= self._most_remembered:
            linker.forget()
            self._remembered = 0
        self._remembered += len(paths)
        with linker.cache.reading():  # or each query would take and release the cache's lock
            linker.read_ahead(paths)
            for path in paths:
                facts = linker.facts(path)
                files.append(LinkRows.of(linker.link(path, facts), facts.error_line, tracer.take()))
        return Batch(files, tracer.take_shared())


def resolved(linker: Linker, target: Target, paths: list[str]) -> Generator[Batch, None, None]:
    """The rows of these files of `target`, in their order. The result does not depend on how many cores there are."""
    batches = [paths[start : start + _FILES_IN_A_BATCH] for start in range(0, len(paths), _FILES_IN_A_BATCH)]
    workers, done = min(usable_cores(), _MOST_WORKERS, len(paths) // FILES_PER_WORKER), 0
    if workers > 1 and linker.cache.location != IN_MEMORY:
        arguments = (linker.cache.location, target, _MOST_FILES_REMEMBERED // workers)
        # What a failed worker leaves is resolved below, which reports the cause if it lies in the files.
        # A connection to SQLite must not cross a fork, so these workers start afresh.
        with suppress(Exception), process_pool(workers, _start_worker, arguments, may_fork=False) as pool:
            for batch in results_in_order([pool.submit(_link_in_worker, each) for each in batches]):
                done += 1
                yield batch
    yield from map(_BatchLinker(linker, _MOST_FILES_REMEMBERED).link, batches[done:])


_worker: _BatchLinker


def _start_worker(cache_location: str, target: Target, most_remembered: int) -> None:
    global _worker
    prepare_worker()
    gc.disable()  # nearly all that resolving makes is kept
    linker = Linker(BlobCache(cache_location), target.without_excluded(target.snapshot), target)
    _worker = _BatchLinker(linker, most_remembered)


def _link_in_worker(paths: list[str]) -> Batch:
    return _worker.link(paths)
