"""Has another process parse the files of uncommitted work, before the map is asked for them.

No result depends on it: whatever it leaves undone, or fails to do, is done later in the usual way.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import msgspec

from brownfield.languages.registry import has_symbols
from brownfield.mapping.extraction import crashed_on, extract_blob
from brownfield.mapping.identity import map_identity
from brownfield.mapping.progress import Progress
from brownfield.mapping.workers import Job, Work
from brownfield.repository.location import Repository
from brownfield.repository.paths import decode_path
from brownfield.repository.snapshot import BlobReader
from brownfield.repository.uncommitted import UncommittedWork
from brownfield.store.blob_cache import BlobCache
from brownfield.store.facts import facts_key, save_facts, summaries
from brownfield.store.place import IN_MEMORY, cache_location, database_location
from brownfield.symbols.outline_cache import anticipate_outlines

# The settings are not known yet, and may exclude any of the files. More are better shared among workers anyway.
_MOST_BLOBS = 20
_STORE_FAULTS = (sqlite3.DatabaseError, msgspec.DecodeError)


def source_blobs(work: UncommittedWork) -> dict[str, Job]:
    """Both versions of each changed source file, by the cache's key."""
    entries = [*work.changes.items(), *work.replaced.items()]
    files = [(decode_path(path), each.blob) for path, each in entries if each and each.mode.startswith("100")]
    return {facts_key(path, blob): (path, blob) for path, blob in files if blob and has_symbols(path)}


@contextmanager
def parsing(repository: Repository, blobs: dict[str, Job], progress: Progress) -> Iterator[None]:
    """Extracts the facts that are not cached during the block. At its end the worker goes on to the outlines."""
    if not 0 < len(blobs) <= _MOST_BLOBS or (location := database_location(repository)) == IN_MEMORY:
        yield
        return
    reader, batches = BlobReader(repository), None
    with ExitStack() as stack, ExitStack() as worker:
        with suppress(*_STORE_FAULTS):
            cache = stack.enter_context(closing(BlobCache(cache_location(location), progress.notice)))
            cache.claim(map_identity(repository))
            known = summaries(cache, blobs)
            jobs = [job for key, job in blobs.items() if key not in known]
            batches = worker.enter_context(Work(extract_blob, crashed_on, reader).started(jobs))
        yield
        if batches:
            extracted = [entry for batch in batches for entry in batch if entry]
            worker.close()
            with suppress(*_STORE_FAULTS):
                save_facts(cache, extracted)
                anticipate_outlines(cache, reader, blobs)
