"""Fills the cache with the facts that it lacks, while the caller gets on with those that it has."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from brownfield.languages.file_types import language_of
from brownfield.mapping.extraction import crashed_on, extract_blob, warm_up
from brownfield.mapping.progress import Progress
from brownfield.mapping.workers import Job, Work
from brownfield.repository.snapshot import BlobReader
from brownfield.store.blob_cache import BlobCache
from brownfield.store.facts import CachedFacts, facts_key, save_facts, summaries


class Backlog:
    """The blobs that are yet to be parsed, in the stages in which they will be needed."""

    def __init__(self, cache: BlobCache) -> None:
        self._cache = cache
        self._jobs: dict[str, Job] = {}
        self._stage_ends: list[int] = []

    def __len__(self) -> int:
        return len(self._jobs)

    def add_stage(self, files: Iterable[Job]) -> None:
        """Adds those of the files that are neither cached nor in an earlier stage."""
        jobs = {facts_key(path, blob): (path, blob) for path, blob in files if language_of(path)}
        cached = summaries(self._cache, jobs)
        self._jobs.update((key, job) for key, job in jobs.items() if key not in cached)
        self._stage_ends.append(len(self._jobs))

    @contextmanager
    def parsing(self, reader: BlobReader, progress: Progress) -> Iterator[Iterator[int]]:
        """Starts the workers on all stages. Each step of the result waits until one more stage is in the cache."""
        with ExitStack() as workers:
            work = Work(extract_blob, crashed_on, reader, warm_up)
            yield self._saved(workers.enter_context(work.started(list(self._jobs.values()))), progress, workers)

    def _saved(
        self, batches: Iterator[list[CachedFacts | None]], progress: Progress, workers: ExitStack
    ) -> Iterator[int]:
        saved = 0
        for end in self._stage_ends:
            while saved < end:
                batch = next(batches)
                save_facts(self._cache, [entry for entry in batch if entry])
                saved += len(batch)
                progress.advance("Parsing", saved, len(self._jobs))
            if saved == len(self._jobs):
                workers.close()  # resolving needs their memory
            yield saved
