"""Outlines blobs in worker processes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from brownfield.languages.file_types import extension_of, language_of
from brownfield.languages.outlines.records import Outline
from brownfield.languages.registry import family_of, outliner
from brownfield.mapping.extraction import normalised, reason_for
from brownfield.mapping.isolation import time_limit
from brownfield.mapping.workers import FEWEST_JOBS_FOR_A_POOL, Job, Work
from brownfield.repository.snapshot import BlobReader

# A path, and its encoded outline: None where the blob cannot be read, which must not be cached.
Outlined = tuple[str, bytes | None]

# Generated code chains hundreds of operators, and each level of a tree takes up to three calls.
_DEEPEST_CALLS = 4000
# Outlining this much takes about twice as long as starting a pool.
_BYTES_WORTH_A_WORKER = 250_000
_UNREADABLE = msgspec.msgpack.encode(Outline(error_line=1))


class _ReadAlready(BlobReader, frozen=True):
    """Spares a short-lived worker from starting git for a few blobs."""

    contents: dict[str, bytes | None]

    def read(self, path: str, blob: str) -> bytes | None:
        return self.contents[path]


@contextmanager
def outlining(reader: BlobReader, jobs: list[Job]) -> Iterator[Iterator[list[Outlined]]]:
    """Outlines files, given as paths with blob ids, and gives the results in batches."""
    workers = 1
    if len(jobs) < FEWEST_JOBS_FOR_A_POOL:
        contents = {path: reader.read(path, blob) for path, blob in jobs}
        workers = sum(len(each or b"") for each in contents.values()) // _BYTES_WORTH_A_WORKER
        reader = _ReadAlready(reader.repository, contents) if workers <= 1 else reader
    with Work(_outline_blob, _crashed_on, reader, _warm_up).started(jobs, workers) as batches:
        yield batches


def anticipate_outlining(reader: BlobReader, jobs: list[Job]) -> None:
    """Lets a worker that is running make a start on a few files that are about to be outlined."""
    Work(_outline_blob, _crashed_on, reader).anticipate(jobs)


def _outline_blob(reader: BlobReader, path: str, blob: str) -> Outlined:
    data = reader.read(path, blob)
    if data is None:
        return path, None
    source, limit = normalised(data), sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_CALLS))
    try:
        with time_limit(source):
            return path, msgspec.msgpack.encode(_read(source, path))
    except Exception as error:
        reason_for(error)
        return _crashed_on(path, blob)
    finally:
        sys.setrecursionlimit(limit)


def _crashed_on(path: str, blob: str) -> Outlined:
    return path, _UNREADABLE


def _warm_up(jobs: list[Job]) -> None:
    for path in {extension_of(path): path for path, _ in jobs}.values():
        _read(b"", path)


def _read(source: bytes, path: str) -> Outline:
    return outliner(family_of(language_of(path)) or "").read_outline(source, extension_of(path))
