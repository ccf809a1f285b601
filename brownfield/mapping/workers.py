"""Runs one function over many blobs, on all the cores that this process may use."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from brownfield.mapping.isolation import become_expendable, in_a_fork
from brownfield.repository.snapshot import BlobReader

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing.context import DefaultContext

_Result = TypeVar("_Result")
Job = tuple[str, str]  # path, blob id

# Below this many files, starting a pool costs more than it saves.
FEWEST_JOBS_FOR_A_POOL = 100
# A larger file is parsed in another process, which can be ended. The worst known input takes under a second at the
# first size, and under a minute at the second, which is larger because spawning is slow.
_MOST_BYTES_IN_THIS_PROCESS = {"fork": 4 << 10, "spawn": 32 << 10}
_LARGEST_BATCH = 200
_BATCHES_PER_WORKER = 16
# More than one file makes, since nearly all of those are freed without a collection.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Work(Generic[_Result]):
    """`task` runs in a worker, so it must be a module's own function. `on_crash` stands in where a worker dies."""

    def __init__(
        self,
        task: Callable[[BlobReader, str, str], _Result],
        on_crash: Callable[[str, str], _Result],
        reader: BlobReader,
        warm_up: Callable[[list[Job]], None] = lambda jobs: None,
    ) -> None:
        """`warm_up` runs before workers are forked, so that they inherit what it loads."""
        self._task, self._on_crash, self._reader, self._warm_up = task, on_crash, reader, warm_up

    @contextmanager
    def started(self, jobs: list[Job]) -> Iterator[Iterator[list[_Result]]]:
        """Workers start on entry. The results come in batches, in the order of `jobs`."""
        workers = usable_cores()
        size = max(1, min(_LARGEST_BATCH, len(jobs) // (workers * _BATCHES_PER_WORKER)))
        batches = [jobs[start : start + size] for start in range(0, len(jobs), size)]
        if len(jobs) < FEWEST_JOBS_FOR_A_POOL:
            with self._without_a_pool(jobs) as results:
                yield results
            return
        if _start_method() == "fork":
            self._warm_up(jobs)
        with _pool(min(workers, len(jobs) // (FEWEST_JOBS_FOR_A_POOL // 2))) as pool:
            yield self._collect(batches, self._submit(pool, batches))

    @contextmanager
    def _without_a_pool(self, jobs: list[Job]) -> Iterator[Iterator[list[_Result]]]:
        method = _start_method()
        most_bytes = _MOST_BYTES_IN_THIS_PROCESS.get(method, _MOST_BYTES_IN_THIS_PROCESS["spawn"])
        if all(len(self._reader.read(*job) or b"") <= most_bytes for job in jobs):
            yield (_run_batch(self._task, self._reader, [job]) for job in jobs)
        elif method == "fork":
            self._warm_up(jobs)
            reader = pickle.loads(pickle.dumps(self._reader))  # which leaves our git processes behind
            with in_a_fork(_run_batch(self._task, reader, [job]) for job in jobs) as results:
                yield self._with_the_rest(results, jobs)
        else:
            yield self._one_at_a_time(jobs)

    def _with_the_rest(self, results: Iterator[list[_Result]], jobs: list[Job]) -> Iterator[list[_Result]]:
        done = 0
        for result in results:
            done += 1
            yield result
        if done < len(jobs):
            yield from self._one_at_a_time(jobs[done:])

    def _submit(self, pool: "ProcessPoolExecutor", batches: list[list[Job]]) -> "list[Future[list[_Result]]]":
        from concurrent.futures import BrokenExecutor

        futures = []
        try:
            for batch in batches:
                futures.append(pool.submit(_run_batch, self._task, self._reader, batch))
        except BrokenExecutor:
            pass
        return futures

    def _collect(self, batches: list[list[Job]], futures: "list[Future[list[_Result]]]") -> Iterator[list[_Result]]:
        from concurrent.futures import BrokenExecutor

        done = 0
        futures.reverse()
        try:
            while futures:
                yield futures.pop().result()
                done += 1
        except BrokenExecutor:
            pass
        yield from self._one_at_a_time([job for batch in batches[done:] for job in batch])

    def _one_at_a_time(self, jobs: list[Job]) -> Iterator[list[_Result]]:
        """After a worker's death, so that the next one names its file."""
        from concurrent.futures import BrokenExecutor

        jobs = jobs[::-1]
        while jobs:
            with _pool(1) as pool:
                while jobs:
                    job = jobs.pop()
                    try:
                        yield pool.submit(_run_batch, self._task, self._reader, [job]).result()
                    except BrokenExecutor:
                        yield [self._on_crash(*job)]
                        break


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _pool(workers: int) -> "Iterator[ProcessPoolExecutor]":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, process_context(), initializer=prepare_worker)
    try:
        yield pool
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def process_context() -> "DefaultContext":
    import multiprocessing

    return cast("DefaultContext", multiprocessing.get_context(_start_method()))


def _start_method() -> str:
    return os.environ.get("BROWNFIELD_START_METHOD") or ("fork" if _can_fork() else "spawn")


def _can_fork() -> bool:
    """Forking is much the quickest, but safe only on Linux and while there is one thread."""
    return sys.platform == "linux" and threading.active_count() == 1


def prepare_worker() -> None:
    import gc
    import multiprocessing

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    become_expendable()
    threading.Thread(target=leave_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()


def _run_batch(task: Callable[[BlobReader, str, str], _Result], reader: BlobReader, batch: list[Job]) -> list[_Result]:
    return [task(reader, path, blob) for path, blob in batch]
