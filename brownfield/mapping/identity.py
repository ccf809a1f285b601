"""Tells whether a stored map was built by this code, with these parsers, for this folder."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from zlib import crc32

from brownfield import __version__
from brownfield.repository.location import Repository
from brownfield.resources import PACKAGE_FOLDER, bundled

_GRAMMARS = "bundled/grammars"
_WHAT_SHAPES_THE_MAP = (
    f"{_GRAMMARS} coverage graph history languages mapping repository risk roles store patterns.py settings.py text.py"
)
_PARSING_LIBRARIES = ("tree_sitter", "pyjson5", "pyyaml", "openstep_plist", "coverage-")


def map_identity(repository: Repository) -> str:
    """What a stored map must carry to be used. It includes the root, so that a copied database is not believed."""
    return f"{_code_checksum():08x}:{crc32(os.fsencode(repository.root)):08x}"


@cache
def answers_identity() -> int:
    """What a remembered answer must carry to be used, beyond the map's identity: the code that worked it out."""
    return _checksum(["answers", "symbols"], 0)


@cache
def _code_checksum() -> int:
    """Changes with any query, rule or parser, so that there is no version number to forget."""
    return _checksum(_WHAT_SHAPES_THE_MAP.split(), crc32(repr(_parser_releases()).encode()))


def _checksum(parts: list[str], checksum: int) -> int:
    """Of some of the package's folders and modules. An installer has listed their hashes, which spares reading them."""
    record = os.path.join(os.path.dirname(PACKAGE_FOLDER), f"brownfield-{__version__}.dist-info", "RECORD")
    with suppress(OSError), open(record, "rb") as file:
        starts = tuple(f"brownfield/{part}".encode() for part in parts)
        if hashes := sorted(line for line in file if line.startswith(starts) and b",sha256=" in line):
            return crc32(b"".join(hashes), checksum)
    for part in parts:
        top = bundled("grammars") if part == _GRAMMARS else os.path.join(PACKAGE_FOLDER, part)
        for location in [top] if os.path.isfile(top) else _files_under(top):
            with open(location, "rb", buffering=0) as source:
                checksum = crc32(source.read(), checksum)
    return checksum


def _files_under(top: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        yield from (os.path.join(folder, name) for name in sorted(names))


def _parser_releases() -> list[str]:
    """The names of the parsers' `.dist-info` folders, which hold their versions: `importlib.metadata` is too slow."""
    installed = find_spec("tree_sitter")
    if not installed or not installed.origin:
        return []
    names = os.listdir(os.path.dirname(os.path.dirname(installed.origin)))
    return sorted(name for name in names if name.lower().startswith(_PARSING_LIBRARIES))
