"""Runs one function over many blobs, on all the cores that this process may use."""

import operator
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from brownfield.errors import BrownfieldError
from brownfield.mapping.isolation import Fork, process_pool, start_method
from brownfield.mapping.standby import kept_standby
from brownfield.repository.snapshot import BlobReader

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

_Result = TypeVar("_Result")
Job = tuple[str, str]  # path, blob id

# Below this many files, starting a pool costs more than it saves.
FEWEST_JOBS_FOR_A_POOL = 100
# A larger file is parsed in another process, which can be ended. The worst known input takes under a second at the
# first size, and under a minute at the second, which is larger because spawning is slow.
_MOST_BYTES_WITHOUT_FORKING = 4 << 10
_MOST_BYTES_WITHOUT_SPAWNING = 32 << 10
_LARGEST_BATCH = 200
_BATCHES_PER_WORKER = 16
_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more

# In a worker: the results of `anticipate`, by task and job, until they are asked for.
_done_ahead: dict[tuple[object, Job], Any] = {}


def _load_nothing(jobs: list[Job]) -> None:
    """The warm-up of a task that needs none."""


class Work(Generic[_Result]):
    """A function to run over many blobs, such that a blob which kills its process costs only its own result.

    `task(reader, path, blob)` gives one result, and `on_crash(path, blob)` the result for a blob that kills a
    sound worker. `warm_up(jobs)` loads what those jobs need, so that forked workers inherit it. `task` and `warm_up`
    are sent to workers, so they must be a module's own functions.
    """

    def __init__(
        self,
        task: Callable[[BlobReader, str, str], _Result],
        on_crash: Callable[[str, str], _Result],
        reader: BlobReader,
        warm_up: Callable[[list[Job]], None] = _load_nothing,
    ) -> None:
        self._task, self._on_crash, self._reader, self._warm_up = task, on_crash, reader, warm_up

    @contextmanager
    def started(self, jobs: list[Job], least_workers: int = 1) -> Iterator[Iterator[list[_Result]]]:
        """Starts the workers, and gives the results in batches, in the order of `jobs`.

        `least_workers` asks for a pool where the jobs are few but large, if there are the cores for it.
        """
        least_workers = min(least_workers, usable_cores(), len(jobs))
        forking, few = start_method() == "fork", len(jobs) < FEWEST_JOBS_FOR_A_POOL and least_workers <= 1
        most_bytes = _MOST_BYTES_WITHOUT_FORKING if forking else _MOST_BYTES_WITHOUT_SPAWNING
        standby = kept_standby()
        has_kept_fork = bool(standby and forking and jobs)
        if few and not has_kept_fork and all(len(self._reader.read(*job) or b"") <= most_bytes for job in jobs):
            yield (_run_batch(self._task, self._reader, [job]) for job in jobs)
            return
        if forking and not (few and standby):  # a worker that is kept loads what it needs just once
            self._warm_up(jobs)
        if few and forking:
            with standby.fork() if standby else closing(Fork(operator.call)) as child:
                batches = child.map([partial(_run_batch, self._task, self._reader, [job]) for job in jobs])
                yield self._completed(batches, jobs)
        elif few and standby:
            yield self._completed(_results_in_order(self._submit(standby.pool(), jobs, workers=1)), jobs)
        else:
            workers = max(1, least_workers, min(usable_cores(), len(jobs) // (FEWEST_JOBS_FOR_A_POOL // 2)))
            with process_pool(workers) as pool:
                yield self._completed(_results_in_order(self._submit(pool, jobs, workers)), jobs)

    def anticipate(self, jobs: list[Job]) -> None:
        """A hint that these few jobs will soon be started. A worker that is kept and running does them meanwhile."""
        if jobs and (standby := kept_standby()):
            standby.tell(partial(_run_ahead, self._task, self._reader, jobs))

    def _submit(self, pool: "ProcessPoolExecutor", jobs: list[Job], workers: int) -> "list[Future[list[_Result]]]":
        from concurrent.futures import BrokenExecutor

        size = max(1, min(_LARGEST_BATCH, len(jobs) // (workers * _BATCHES_PER_WORKER)))
        futures = []
        with suppress(BrokenExecutor, BrokenPipeError):
            for start in range(0, len(jobs), size):
                futures.append(pool.submit(_run_batch, self._task, self._reader, jobs[start : start + size]))
        return futures

    def _completed(self, batches: Iterator[list[_Result]], jobs: list[Job]) -> Iterator[list[_Result]]:
        """Passes `batches` on. If they end early, as a worker died, runs the other jobs singly to find the cause."""
        done = 0
        for batch in batches:
            done += len(batch)
            yield batch
        while done < len(jobs):
            with process_pool(1) as pool:
                self._require_working(pool, jobs[done])
                for job in jobs[done:]:
                    done += 1
                    if not (batch := next(_results_in_order(self._submit(pool, [job], workers=1)), [])):
                        yield [self._on_crash(*job)]
                        break
                    yield batch

    def _require_working(self, pool: "ProcessPoolExecutor", job: Job) -> None:
        """Raises if a worker dies before it is given a file, for then no file is to blame."""
        from concurrent.futures import BrokenExecutor

        try:
            pool.submit(self._warm_up, [job]).result()
            pool.submit(_run_batch, self._task, self._reader, []).result()
        except (BrokenExecutor, BrokenPipeError) as error:
            hint = "Check that memory is free and that Python may start processes, or install Brownfield again."
            raise BrownfieldError("A worker process could not start.", hint) from error


def usable_cores() -> int:
    """How many workers can run at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else cores


def _results_in_order(futures: "list[Future[_Result]]") -> Iterator[_Result]:
    """The results in order, up to the first that a worker's death cost. Each is let go of once it is given."""
    from concurrent.futures import BrokenExecutor

    futures.reverse()
    with suppress(BrokenExecutor):
        while futures:
            yield futures.pop().result()


def _run_batch(task: Callable[[BlobReader, str, str], _Result], reader: BlobReader, batch: list[Job]) -> list[_Result]:
    return [_done_ahead.pop((task, job), None) or task(reader, *job) for job in batch]


def _run_ahead(task: Callable[[BlobReader, str, str], object], reader: BlobReader, jobs: list[Job]) -> None:
    _done_ahead.clear()
    _done_ahead.update({(task, job): task(reader, *job) for job in jobs})
