"""The cache of outlines by blob id."""

from collections.abc import Iterable

from brownfield.store.blob_cache import BlobCache
from brownfield.store.database import LIST, as_list


def load_outlines(cache: BlobCache, keys: Iterable[str]) -> dict[str, bytes]:
    """The encoded outlines of those of `keys` that are cached."""
    return dict(cache.execute(f"SELECT key, outline FROM outlines WHERE key IN {LIST}", as_list(keys)))


def save_outlines(cache: BlobCache, outlines: dict[str, bytes]) -> None:
    """Adds encoded outlines to the cache."""
    with cache.writing():
        cache.insert("INSERT OR IGNORE INTO outlines", outlines.items())
