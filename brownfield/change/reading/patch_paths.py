"""The paths in a diff's headers: quoted or not, under any prefix."""

import re

from brownfield.change.reading.diff import Status
from brownfield.errors import BrownfieldError
from brownfield.patterns import regex
from brownfield.repository.paths import decode_path

_ESCAPE = regex(rb"\\([0-3][0-7]{2}|.)")
_ESCAPED = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_QUOTED_FIRST = regex(rb'("(?:[^"\\]|\\.)*+") (.*)')
# `diff -N` dates a missing file to the epoch, in the local time zone.
_NO_FILE = regex(rb"/dev/null(?:\s.*)?|[^\t]*\t(?:1970-01-01|1969-12-31) .*")
_LONGEST_HEADER = 20_000


def unquoted(name: bytes) -> str:
    """A path without git's C-style quoting."""
    if len(name) > 1 and name[0] == name[-1] == ord('"'):
        name = _ESCAPE.sub(_unescaped, name[1:-1])
    return decode_path(name)


def git_header_path(names: bytes) -> str:
    """The one path in `diff --git a/PATH b/PATH`. It may itself hold spaces, and even ` b/`."""
    if len(names) > _LONGEST_HEADER or b" " not in names:
        raise BrownfieldError("A `diff --git` line does not name two paths.", "Make the diff again with `git diff`.")
    quoted = _QUOTED_FIRST.fullmatch(names)
    splits = [quoted.groups()] if quoted else [(names[:at], names[at + 1 :]) for at in _spaces_from_middle(names)]
    pairs = [(unquoted(old), unquoted(new)) for old, new in splits]
    return next(filter(None, (_shared_path(*pair) for pair in pairs)), None) or pairs[0][1].removeprefix("b/")


def plain_paths(old_field: bytes, new_field: bytes) -> tuple[str, str, Status]:
    """The path, the old path and the status, from what follows `---` and `+++`."""
    old, new = (unquoted(field.partition(b"\t")[0]).removeprefix("./") for field in (old_field, new_field))
    status: Status = "added" if _NO_FILE.fullmatch(old_field) else "modified"
    status = "deleted" if _NO_FILE.fullmatch(new_field) else status
    path = _shared_path(old, new) or (old.removeprefix("a/") if status == "deleted" else new.removeprefix("b/"))
    return path, path, status


def _shared_path(old: str, new: str) -> str | None:
    if old == new:
        return new
    rest = new.partition("/")[2]
    return rest if rest and rest == old.partition("/")[2] else None


def _spaces_from_middle(names: bytes) -> list[int]:
    spaces = [match.start() for match in re.finditer(b" ", names)]
    return sorted(spaces, key=lambda at: abs(2 * at - len(names)))[:8]


def _unescaped(match: re.Match[bytes]) -> bytes:
    return bytes([int(match[1], 8) if len(match[1]) == 3 else _ESCAPED.get(match[1][0], match[1][0])])
