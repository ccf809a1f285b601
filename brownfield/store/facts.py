"""The cache of facts by blob id."""

import functools
import operator
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from importlib.util import find_spec
from itertools import starmap
from typing import Any, TypeVar

import msgspec

from brownfield.languages.facts import Declaration, Detail, Facts
from brownfield.languages.file_types import extension_of, is_named_minified, language_of
from brownfield.languages.project import Offers
from brownfield.languages.registry import family_of
from brownfield.languages.wiring.notes import Offer, Packed, index_key, pack
from brownfield.memoising import RecentlyUsed
from brownfield.store.blob_cache import BlobCache
from brownfield.store.database import LIST, as_list

_Part = TypeVar("_Part")

# Enough for switching among branches without parsing again.
_SPARE_ENTRIES = 10_000
_RECENT_PARTS = RecentlyUsed[Any](most_bytes=2 << 20)  # counted as encoded
_decode_offers = msgspec.msgpack.Decoder(Offers).decode
_NOTES_DECODER = msgspec.msgpack.Decoder(Packed)


class Interface(msgspec.Struct, frozen=True, gc=False):
    """What a blob declares, and what it offers through frameworks."""

    declarations: tuple[Declaration, ...]
    offers: Offers


NO_INTERFACE = Interface((), Offers({}, []))


class CachedFacts(msgspec.Struct, frozen=True, array_like=True):
    """A row of `facts`, encoded by the worker that extracted it."""

    key: str
    lines: int
    skipped: str | None
    generated: bool
    declarations: bytes
    body: bytes
    offers: bytes
    notes: bytes
    scopes: list[str]

    @classmethod
    def of(cls, key: str, facts: Facts, *, lines: int, skipped: str | None, generated: bool) -> "CachedFacts":
        """Encodes the facts of one blob."""
        body = msgspec.msgpack.encode(msgspec.structs.replace(facts, declarations=(), notes=()))
        offers = [note for note in facts.notes if isinstance(note, Offer)]
        keys = sorted({index_key(type(offer).__name__, key) for offer in offers for key in offer.keys()})  # noqa: SIM118
        encode, scopes = msgspec.msgpack.encode, _scopes_of(facts.declarations) + keys
        wiring = (encode((pack(offers), keys)) if offers else b"", encode(pack(facts.notes)) if facts.notes else b"")
        return cls(key, lines, skipped, generated, encode(facts.declarations), body, *wiring, scopes)


def facts_key(path: str, blob: str) -> str:
    """The cache's key for a file: its blob id, and all of its name that an extractor's result depends on."""
    return f"{blob}.{'min.' * is_named_minified(path)}{extension_of(path)}"


def save_facts(cache: BlobCache, entries: list[CachedFacts]) -> None:
    """Adds entries to the cache, and indexes them by the scopes that they declare names in."""
    rows = (msgspec.structs.astuple(entry)[:-1] for entry in entries)
    scopes = ((scope, entry.key) for entry in entries for scope in entry.scopes)
    cache.add(facts=rows, scopes=scopes)


def summaries(cache: BlobCache, keys: Iterable[str]) -> dict[str, tuple[int, str | None, bool]]:
    """For those of `keys` that are cached: lines, why it was skipped, and whether it is generated."""
    rows = cache.execute(f"SELECT key, lines, skipped, generated FROM facts WHERE key IN {LIST}", as_list(keys))
    return {key: (lines, skipped, bool(generated)) for key, lines, skipped, generated in rows}


def load_declarations(cache: BlobCache, key: str) -> tuple[Declaration, ...]:
    """A blob's declarations. They are stored apart, as other files' resolution reads nothing else."""
    return load_interface(cache, key).declarations


def load_interface(cache: BlobCache, key: str) -> Interface:
    """What other files can see of a blob."""
    return _decoded(cache, "declarations, offers", key, _interface) or NO_INTERFACE


def load_body(cache: BlobCache, key: str) -> Facts:
    """A blob's facts without its declarations."""
    return _decoded(cache, "body", key, _body) or Facts()


def load_offers(cache: BlobCache, key: str) -> Offers:
    """What a blob offers through frameworks."""
    return load_interface(cache, key).offers


def load_notes(cache: BlobCache, key: str) -> Packed:
    """All that frameworks found in a blob."""
    return _decode_notes(cache.value("SELECT notes FROM facts WHERE key = ?", key))


def load_bodies(cache: BlobCache, keys: Iterable[str]) -> dict[str, tuple[Facts, Packed]]:
    """What `load_body` and `load_notes` give for each of many blobs, in one query."""
    rows = cache.execute(f"SELECT key, body, notes FROM facts WHERE key IN {LIST}", as_list(keys))
    return {key: (_body(key, body), _decode_notes(notes)) for key, body, notes in rows}


def keys_declaring_in(cache: BlobCache, scope: str) -> list[str]:
    """The keys of the cached blobs that declare something in a package or namespace, or have an offer under a key."""
    return cache.column("SELECT key FROM scopes WHERE scope = ?", scope)


def checked_error_lines(cache: BlobCache, keys: Iterable[str]) -> dict[str, int]:
    """The line of the first syntax error, or 0, of those of `keys` that have been parsed in full."""
    return dict(cache.execute(f"SELECT key, error_line FROM syntax_checks WHERE key IN {LIST}", as_list(keys)))


def prune_facts(cache: BlobCache, mapped: Mapping[str, str]) -> None:
    """Forgets the blobs outside the stored map, given as blob ids by path, once they far outnumber it."""
    if cache.value("SELECT count(*) FROM facts") > 2 * len(mapped) + _SPARE_ENTRIES:
        with cache.deleting():
            cache.execute(f"DELETE FROM facts WHERE key NOT IN {LIST}", as_list(starmap(facts_key, mapped.items())))
            for table in ("scopes", "outlines", "syntax_checks"):
                cache.execute(f"DELETE FROM {table} WHERE key NOT IN (SELECT key FROM facts)")


def _decode_notes(stored: bytes | None) -> Packed:
    return _NOTES_DECODER.decode(stored) if stored else {}


def _decoded(cache: BlobCache, columns: str, key: str, decode: Callable[..., _Part]) -> _Part | None:
    place = (cache.generation, columns, key)
    part: _Part | None = _RECENT_PARTS.get(place)
    if part is None and (row := cache.execute(f"SELECT {columns} FROM facts WHERE key = ?", key).fetchone()):
        part = decode(key, *row)
        _RECENT_PARTS.keep(place, part, sum(map(len, row)))
    return part


def _body(key: str, stored: bytes) -> Facts:
    return _decoders(key).body(stored)


def _interface(key: str, declarations: bytes, offers: bytes) -> Interface:
    return Interface(
        _decoders(key).declarations(declarations), _decode_offers(offers) if offers else NO_INTERFACE.offers
    )


class _Decoders(msgspec.Struct, frozen=True):
    body: Callable[[bytes], Facts]
    declarations: Callable[[bytes], tuple[Declaration, ...]]


def _decoders(key: str) -> _Decoders:
    return _decoders_for_extension(key.rpartition(".")[2])


@functools.cache
def _decoders_for_extension(extension: str) -> _Decoders:
    """Decoders that know the `Detail` classes of one family, so that no other family's code is imported."""
    family = family_of(language_of(f"file.{extension}"))
    module = f"brownfield.languages.{family}.details"
    defined = vars(import_module(module)).values() if family and find_spec(module) else ()
    classes = [each for each in defined if isinstance(each, type) and issubclass(each, Detail)]
    details: Any = functools.reduce(operator.or_, classes, Detail)
    return _Decoders(
        msgspec.msgpack.Decoder(Facts[details]).decode,
        msgspec.msgpack.Decoder(tuple[Declaration[details], ...]).decode,
    )


def _scopes_of(declarations: tuple[Declaration, ...]) -> list[str]:
    return sorted({declaration.scope for declaration in declarations if declaration.scope is not None})
