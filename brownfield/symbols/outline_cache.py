"""Reads outlines from the blob cache, and makes those that it lacks."""

from collections.abc import Mapping

import msgspec

from brownfield.languages.binding.definitions import OutlinedFile
from brownfield.languages.outlines.records import Outline
from brownfield.languages.registry import has_symbols
from brownfield.mapping.progress import Progress
from brownfield.memoising import RecentlyUsed
from brownfield.repository.snapshot import BlobReader
from brownfield.store.blob_cache import BlobCache
from brownfield.store.facts import facts_key, summaries
from brownfield.store.outlines import load_outlines, save_outlines

decode_outline = msgspec.msgpack.Decoder(Outline).decode
# Counted as encoded; decoded, they take about eight times as much.
_RECENT_OUTLINES = RecentlyUsed[Outline](most_bytes=6 << 20)


def outlined_files(
    cache: BlobCache, reader: BlobReader, blobs: Mapping[str, str], progress: Progress
) -> dict[str, OutlinedFile]:
    """The outlines of files, given as blob ids by path. Those that are not source that can be read are left out."""
    keys = {path: facts_key(path, blob) for path, blob in blobs.items() if has_symbols(path)}
    outlines = {key: outline for key in keys.values() if (outline := _RECENT_OUTLINES.get((cache.generation, key)))}
    wanted = {key: (path, blobs[path]) for path, key in keys.items() if key not in outlines}
    encoded = load_outlines(cache, wanted) if wanted else {}
    if missing := {key: job for key, job in wanted.items() if key not in encoded}:
        encoded |= _make(cache, reader, missing, progress)
    for key, data in encoded.items():
        outlines[key] = decode_outline(data)
        _RECENT_OUTLINES.keep((cache.generation, key), outlines[key], len(data))
    return {path: OutlinedFile(path, outlines[key]) for path, key in keys.items() if key in outlines}


def anticipate_outlines(cache: BlobCache, reader: BlobReader, by_key: dict[str, tuple[str, str]]) -> None:
    """A hint that these few files, given as paths with blob ids by the cache's key, will soon be asked for."""
    from brownfield.symbols.outlining import anticipate_outlining

    cached = load_outlines(cache, by_key)
    anticipate_outlining(reader, _parsed_among(cache, {key: job for key, job in by_key.items() if key not in cached}))


def _parsed_among(cache: BlobCache, by_key: dict[str, tuple[str, str]]) -> list[tuple[str, str]]:
    """A file that the map left unparsed gets no outline."""
    known = summaries(cache, by_key)
    return [job for key, job in by_key.items() if key in known and not known[key][1]]


def _make(
    cache: BlobCache, reader: BlobReader, by_key: dict[str, tuple[str, str]], progress: Progress
) -> dict[str, bytes]:
    """Makes and caches outlines."""
    from brownfield.symbols.outlining import outlining

    blobs = dict(_parsed_among(cache, by_key))
    made: dict[str, bytes] = {}
    with outlining(reader, list(blobs.items())) as batches:
        for batch in batches:
            made.update((facts_key(path, blobs[path]), outline) for path, outline in batch if outline)
            progress.advance("Reading symbols", len(made), len(blobs))
    save_outlines(cache, made)
    return made
