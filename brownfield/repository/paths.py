"""Repository paths: root-relative, with forward slashes. The root folder itself is the empty string."""

import os
import posixpath
from collections.abc import Iterator, Sequence

from brownfield.patterns import regex

LONGEST_PATH = 4096

_ESCAPED_BYTE = regex(rb"\\x([89a-f][0-9a-f])")
_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")


def decode_path(raw: bytes) -> str:
    r"""Bytes that are not UTF-8 are spelled `\xe9`, so that every path can be stored and printed."""
    return raw.decode("utf-8", "backslashreplace")


def on_disk(root: str, path: str) -> str:
    """Where a repository path is in the file system. It undoes `decode_path`."""
    literal = os.path.join(root, path if path.isascii() else os.fsdecode(path.encode()))
    if "\\x" not in path or os.path.lexists(literal):
        return literal
    raw = _ESCAPED_BYTE.sub(lambda match: bytes([int(match[1], 16)]), path.encode())
    return os.path.join(root, os.fsdecode(raw))


def parent(path: str) -> str:
    """The folder that holds `path`."""
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    """The last name in `path`."""
    return path.rpartition("/")[2]


def ancestors(path: str) -> Iterator[str]:
    """The folders that hold `path`, nearest first, ending with the root."""
    while path:
        path = parent(path)
        yield path


def join(folder: str, *relative: str) -> str:
    """Joins and normalises a path. One that leaves the repository starts with `..` or `/`, and so never exists.

    A path too long for any system becomes `/`, as walking its folders would take quadratic time.
    """
    for part in relative:  # as `posixpath.join` does, in a third of the time
        folder = part if not folder or part.startswith("/") else f"{folder.removesuffix('/')}/{part}"
    joined = posixpath.normpath(folder)
    if len(joined) > LONGEST_PATH:
        return "/"
    return "" if joined == "." else joined


def stays_in_repository(path: str) -> bool:
    """Whether a path that `join` gave is still inside the repository."""
    return path != ".." and not path.startswith(("/", "../"))


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return not folder or path == folder or path.startswith(folder + "/")


def shared_depth(folder: str, other: str) -> int:
    """How many leading names two folders have in common."""
    pairs = list(zip(folder.split("/"), other.split("/"), strict=False))
    return next((depth for depth, (own, theirs) in enumerate(pairs) if own != theirs), len(pairs))


def shared_folder(paths: Sequence[str]) -> str:
    """The deepest folder that holds all of these files."""
    return parent(posixpath.commonprefix(paths))


def words(text: str) -> list[str]:
    """The lower-case words of a name: `src/AuthService_v2.java` gives src, auth, service, v, 2, java."""
    return [word.lower() for word in _WORD.findall(text)]
