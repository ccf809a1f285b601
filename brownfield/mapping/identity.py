"""What a database must have been built by, and for, to be used."""

import os
from functools import cache
from zlib import crc32

from brownfield.repository.location import Repository
from brownfield.resources import PACKAGE_FOLDER, bundled

SCHEMA_VERSION = 1
_CODE_THAT_SHAPES_THE_MAP = (
    "coverage",
    "graph",
    "history",
    "languages",
    "mapping",
    "repository",
    "risk",
    "roles",
    "store",
)


def map_identity(repository: Repository) -> str:
    """The root is part of it, so that a database which was copied in from elsewhere is not believed."""
    return f"{SCHEMA_VERSION}:{_code_checksum():08x}:{crc32(os.fsencode(repository.root)):08x}"


@cache
def _code_checksum() -> int:
    """Any change to a query or a rule outdates stored maps, with no version number to forget."""
    checksum = 0
    for top in (bundled("grammars"), *(os.path.join(PACKAGE_FOLDER, name) for name in _CODE_THAT_SHAPES_THE_MAP)):
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    checksum = crc32(file.read(), checksum)
    return checksum
