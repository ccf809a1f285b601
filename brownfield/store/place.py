"""Where a repository's map and blob cache are kept."""

import os
from zlib import crc32

from brownfield.errors import BrownfieldError
from brownfield.repository.location import STORE_FOLDER, Repository

DATABASE_NAME = "graph.db"
CACHE_NAME = "blobs.db"
IN_MEMORY = ":memory:"


def database_location(repository: Repository) -> str:
    """The map's file: under `BROWNFIELD_STORE`; else in `.brownfield/`; else, if that is unusable, the user's cache."""
    own_name = f"{os.path.basename(repository.root)}-{crc32(os.fsencode(repository.root)):08x}"
    if chosen := os.environ.get("BROWNFIELD_STORE"):
        if location := _prepared(os.path.join(chosen, own_name)):
            return location
        raise BrownfieldError(f"Cannot write to {chosen}.", "Set BROWNFIELD_STORE to a folder that you can write to.")
    if not _came_with_repository(repository) and (location := _prepared(os.path.join(repository.root, STORE_FOLDER))):
        return location

    from platformdirs import user_cache_dir

    return _prepared(os.path.join(user_cache_dir("brownfield"), own_name)) or IN_MEMORY


def store_folder(repository: Repository) -> str:
    """The folder of `database_location`; empty for a map in memory."""
    return os.path.dirname(database_location(repository))


def cache_location(location: str) -> str:
    """Where the blob cache is, given where the map is."""
    return location if location == IN_MEMORY else os.path.join(os.path.dirname(location), CACHE_NAME)


def discard(location: str) -> None:
    """Deletes a database and the files that SQLite keeps beside it."""
    for name in (location + ending for ending in ("", "-journal", "-wal", "-shm")):
        if os.path.exists(name):
            os.remove(name)


def _came_with_repository(repository: Repository) -> bool:
    """A committed map could say anything, and a link could lead our writes anywhere."""
    folder = os.path.join(repository.root, STORE_FOLDER)
    if os.path.islink(folder):
        return True
    if os.path.isdir(folder) and os.access(folder, os.R_OK):
        with os.scandir(folder) as entries:
            if any(entry.is_symlink() for entry in entries):
                return True
    return repository.tracks_the_store


def _prepared(folder: str) -> str | None:
    location, ignore = os.path.join(folder, DATABASE_NAME), os.path.join(folder, ".gitignore")
    try:
        os.makedirs(folder, exist_ok=True)
        if not os.path.exists(ignore) or not os.path.getsize(ignore):
            with open(ignore, "w", encoding="utf-8") as file:
                file.write("# Brownfield rebuilds everything here.\n*\n")
    except OSError:
        return None
    present = filter(os.path.exists, (folder, location, cache_location(location)))
    return location if all(os.access(name, os.W_OK) for name in present) else None
