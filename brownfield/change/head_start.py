"""Reads uncommitted work while another process parses its files, so that their facts and outlines are cached in time.

It only saves waiting. Whatever it leaves undone, or fails to do, is done later in the usual way.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib import import_module

import msgspec

from brownfield.change.reading.selection import Change, change_of_work, find_work
from brownfield.change.request import Request
from brownfield.languages.registry import has_symbols, load_linking
from brownfield.mapping.extraction import extract_blob
from brownfield.mapping.identity import map_identity
from brownfield.mapping.progress import Progress
from brownfield.mapping.standby import keeping_a_worker
from brownfield.mapping.workers import Job, Work
from brownfield.repository.location import Repository
from brownfield.repository.paths import decode_path
from brownfield.repository.snapshot import BlobReader
from brownfield.repository.uncommitted import UncommittedWork
from brownfield.store.blob_cache import BlobCache
from brownfield.store.facts import CachedFacts, facts_key, save_facts
from brownfield.store.outlines import load_outlines, save_outlines
from brownfield.store.place import IN_MEMORY, cache_location, database_location
from brownfield.symbols.outlining import outline_blob

# A blob's facts and its encoded outline. Either is None where there is nothing to cache.
_Parsed = tuple[CachedFacts | None, bytes | None]

# The settings are not known yet, and may exclude any of the files. More are better shared among workers anyway.
_MOST_BLOBS = 20
_STORE_FAULTS = (sqlite3.DatabaseError, msgspec.DecodeError)


@contextmanager
def opened_work(request: Request, progress: Progress | None, *, loading: Sequence[str]) -> Iterator[Change]:
    """`opened_change` for uncommitted work. `loading` names the modules to import while the files are parsed."""
    repository, work = find_work(request)
    blobs = _source_blobs(work)
    with keeping_a_worker(), ExitStack() as stack:
        with _parsing(repository, blobs, progress or Progress()):
            change = stack.enter_context(change_of_work(request, repository, work))
            for module in loading:
                import_module(module)
            load_linking(path for path, _ in blobs.values())
        yield change


def _source_blobs(work: UncommittedWork) -> dict[str, Job]:
    """Both versions of each changed source file, by the cache's key."""
    entries = [*work.changes.items(), *work.replaced.items()]
    files = [(decode_path(path), each.blob) for path, each in entries if each and each.mode.startswith("100")]
    return {facts_key(path, blob): (path, blob) for path, blob in files if blob and has_symbols(path)}


@contextmanager
def _parsing(repository: Repository, blobs: dict[str, Job], progress: Progress) -> Iterator[None]:
    """Parses the blobs that have no outline yet during the block, and caches the results at its end."""
    if not 0 < len(blobs) <= _MOST_BLOBS or (location := database_location(repository)) == IN_MEMORY:
        yield
        return
    with ExitStack() as stack:
        batches: Iterator[list[_Parsed]] = iter(())
        with suppress(*_STORE_FAULTS):
            cache = stack.enter_context(closing(BlobCache(cache_location(location), progress.notice)))
            cache.claim(map_identity(repository))
            outlined = load_outlines(cache, blobs)
            jobs = [job for key, job in blobs.items() if key not in outlined]
            batches = stack.enter_context(Work(_parse, _left_for_later, BlobReader(repository)).started(jobs))
        yield
        if parsed := [(facts, outline) for batch in batches for facts, outline in batch if facts]:
            with suppress(*_STORE_FAULTS):
                save_facts(cache, [facts for facts, _ in parsed])
                save_outlines(cache, {facts.key: outline for facts, outline in parsed if outline})


def _parse(reader: BlobReader, path: str, blob: str) -> _Parsed:
    facts = extract_blob(reader, path, blob)
    return facts, outline_blob(reader, path, blob)[1] if facts and not facts.skipped else None


def _left_for_later(path: str, blob: str) -> _Parsed:
    """The usual way tells whether it is the extractor or the outliner that the file kills."""
    return None, None
