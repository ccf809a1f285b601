"""Resolves many files into the rows that a map stores: in this process, or on several cores if they are very many."""

import gc
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from typing import TYPE_CHECKING

import msgspec

from brownfield.languages.tracing import SharedTraces
from brownfield.mapping.isolation import prepare_worker, process_pool
from brownfield.mapping.linking import Linker
from brownfield.mapping.target import Target
from brownfield.mapping.workers import usable_cores
from brownfield.store.blob_cache import BlobCache
from brownfield.store.graph_writer import LinkRows
from brownfield.store.place import IN_MEMORY

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

# Each worker must start an interpreter and work out the project's layout for itself, which fewer files do not repay.
FILES_PER_WORKER = 4000
# One process stores all the rows, and cannot keep up with more workers than this.
_MOST_WORKERS = 4
_FILES_IN_A_BATCH = 500
_BATCHES_IN_HAND = 4  # of each worker, so that it need not wait for the process that stores the rows
# Over all workers. Files are resolved in path order, so what is remembered from long ago is rarely asked again.
_MOST_FILES_REMEMBERED = 10_000


class Batch(msgspec.Struct, frozen=True):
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


@contextmanager
def resolving(linker: Linker, target: Target, paths: list[str]) -> Iterator[Iterator[Batch]]:
    """Starts on these files of `target`, and gives their rows. Only their order depends on how many cores there are."""
    starts = range(0, len(paths), _FILES_IN_A_BATCH)
    left = {start: paths[start : start + _FILES_IN_A_BATCH] for start in starts}
    workers = min(usable_cores(), _MOST_WORKERS, len(paths) // FILES_PER_WORKER)
    with ExitStack() as stack:
        from_workers: Iterable[Batch] = ()
        if workers > 1 and linker.cache.location != IN_MEMORY:
            arguments = (linker.cache.location, target, _MOST_FILES_REMEMBERED // workers)
            # A connection to SQLite must not cross a fork, so these workers start afresh.
            pools = (process_pool(1, _start_worker, arguments, may_fork=False) for _ in range(workers))
            with suppress(Exception):
                from_workers = _Crew(list(map(stack.enter_context, pools)), left)
        yield _all_batches(from_workers, left, linker)


def _all_batches(from_workers: Iterable[Batch], left: dict[int, list[str]], linker: Linker) -> Iterator[Batch]:
    # What a failed worker leaves is resolved here, which reports the cause if it lies in the files.
    with suppress(Exception):
        yield from from_workers
    yield from map(_BatchLinker(linker, _MOST_FILES_REMEMBERED).link, left.values())


class _Crew:
    """Gives each worker a run of neighbouring files, as those ask the same questions and a worker remembers answers.

    One that has finished its own run goes on from the far end of the longest. Finished batches are taken from `left`.
    """

    def __init__(self, workers: "list[ProcessPoolExecutor]", left: dict[int, list[str]]) -> None:
        self._left, batches, count = left, list(left), len(workers)
        bounds = pairwise(len(batches) * part // count for part in range(count + 1))
        self._runs = {worker: deque(batches[start:end]) for worker, (start, end) in zip(workers, bounds, strict=True)}
        self._running: dict[Future[Batch], tuple[ProcessPoolExecutor, int]] = {}
        for worker in workers * _BATCHES_IN_HAND:
            self._give_work(worker)

    def __iter__(self) -> Iterator[Batch]:
        from concurrent.futures import FIRST_COMPLETED, wait

        while self._running:
            finished = wait(self._running, return_when=FIRST_COMPLETED).done
            # In the order given, because a batch may refer to the shared traces of its worker's earlier ones.
            future = next(filter(finished.__contains__, self._running))
            worker, batch = self._running.pop(future)
            rows = future.result()
            self._give_work(worker)
            del self._left[batch]
            yield rows

    def _give_work(self, worker: "ProcessPoolExecutor") -> None:
        own, longest = self._runs[worker], max(self._runs.values(), key=len)
        if longest:
            batch = own.popleft() if own else longest.pop()
            self._running[worker.submit(_link_in_worker, self._left[batch])] = (worker, batch)


_worker: _BatchLinker


def _start_worker(cache_location: str, target: Target, most_remembered: int) -> None:
    global _worker
    prepare_worker()
    gc.disable()  # nearly all that resolving makes is kept
    cache = BlobCache(cache_location)
    cache.keep_pages()
    linker = Linker(cache, target.without_excluded(target.snapshot), target)
    _worker = _BatchLinker(linker, most_remembered)


def _link_in_worker(paths: list[str]) -> Batch:
    return _worker.link(paths)
