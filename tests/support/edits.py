"""Runs one of the verdict's checks on edited texts, with no repository and no map."""

import difflib
from types import SimpleNamespace

from brownfield.change.reading.selection import read_change
from brownfield.change.request import Request


def findings_of(check, edits):
    """{rule: [line]} for {path: (old, new)}. Each diff holds its whole file, as one between commits does."""
    lines = (
        line
        for path, (old, new) in edits.items()
        for line in difflib.unified_diff(
            old.splitlines(keepends=True),
            new.splitlines(keepends=True),
            f"a/{path}" if old else "/dev/null",
            f"b/{path}" if new else "/dev/null",
            n=10_000,
        )
    )
    files = read_change(Request(diff="".join(lines).encode())).files
    found = {}
    for finding in check(SimpleNamespace(files=files)):
        found.setdefault(finding.rule, []).extend(place.line for place in finding.places)
    return found


def sides(marked):
    """The two texts of one in which `«old→new»` marks each edit, and the lines at the head that hold a `★`."""
    first, *rest = marked.split("«")
    old = new = first
    for part in rest:
        edit, _, kept = part.partition("»")
        removed, _, added = edit.partition("→")
        old, new = old + removed + kept, new + added + kept
    starred = [number for number, line in enumerate(new.split("\n"), 1) if "★" in line]
    return old.replace("★", "") + "\n", new.replace("★", "") + "\n", starred
