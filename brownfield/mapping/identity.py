"""Tells whether a stored map was built by this code, with these parsers, for this folder."""

import os
from functools import cache
from importlib.util import find_spec
from zlib import crc32

from brownfield.repository.location import Repository
from brownfield.resources import PACKAGE_FOLDER, bundled

_FOLDERS_THAT_SHAPE_THE_MAP = "coverage graph history languages mapping repository risk roles store"
_MODULES_THAT_SHAPE_THE_MAP = ("settings.py", "text.py")
_PARSING_LIBRARIES = ("tree_sitter", "pyjson5", "pyyaml", "openstep_plist", "coverage-")


def map_identity(repository: Repository) -> str:
    """What a stored map must carry to be used. It includes the root, so that a copied database is not believed."""
    return f"{_code_checksum():08x}:{crc32(os.fsencode(repository.root)):08x}"


@cache
def answers_identity() -> int:
    """What a remembered answer must carry to be used, beyond the map's identity: the code that worked it out."""
    return _checksum([], [os.path.join(PACKAGE_FOLDER, name) for name in ("answers", "symbols")], 0)


@cache
def _code_checksum() -> int:
    """Changes with any query, rule or parser, so that there is no version number to forget."""
    files = [os.path.join(PACKAGE_FOLDER, name) for name in _MODULES_THAT_SHAPE_THE_MAP]
    tops = [os.path.join(PACKAGE_FOLDER, name) for name in _FOLDERS_THAT_SHAPE_THE_MAP.split()]
    return _checksum(files, [bundled("grammars"), *tops], crc32(repr(_parser_releases()).encode()))


def _checksum(files: list[str], tops: list[str], checksum: int) -> int:
    for top in tops:
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            files += [os.path.join(folder, name) for name in sorted(names)]
    for location in files:
        with open(location, "rb", buffering=0) as file:
            checksum = crc32(file.read(), checksum)
    return checksum


def _parser_releases() -> list[str]:
    """The names of the parsers' `.dist-info` folders, which hold their versions: `importlib.metadata` is too slow."""
    installed = find_spec("tree_sitter")
    if not installed or not installed.origin:
        return []
    names = os.listdir(os.path.dirname(os.path.dirname(installed.origin)))
    return sorted(name for name in names if name.lower().startswith(_PARSING_LIBRARIES))
