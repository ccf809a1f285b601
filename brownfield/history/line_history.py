"""Follows ranges of lines back through one file's history, as `git log -L` does, but any number in one pass."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from brownfield.repository.git import Git
from brownfield.repository.paths import on_disk

Lines = tuple[int, int]  # the first and the last

_DIFF_TREE = ("diff-tree", "--stdin", "-r", "-m", "--root", "-M50%", "-l1000", "--no-ext-diff", "--no-textconv")
# Spacing is ignored, or one commit that changes line endings would blur every range into the whole file.
_PATCH = ("-p", "-U0", "-w", "--text", "--full-index", "--no-commit-id", "--diff-algorithm=myers", "--indent-heuristic")
_BLOBS = re.compile(r"index (\w+)\.\.(\w+)")
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class _Hunk(NamedTuple):
    """Lines that replace others. Each end is exclusive, so a side with no lines starts and ends at the next one."""

    old_start: int
    old_end: int
    start: int
    end: int


def commits_touching(
    git: Git, head: str, names: Sequence[str], blob: str, ranges: Sequence[Lines | None]
) -> list[list[str]]:
    """For each range of lines in `blob`, the commits that changed it, the newest first. Merges are not among them.

    `names` are all the paths that the file has had. Raises GitError where an old version of it is not in the clone.
    """
    paths = ["--", *(f":(top,literal){on_disk('', name)}" for name in names)]
    listing = git.run("rev-list", "--topo-order", head, *paths)
    if not listing:
        return [[] for _ in ranges]
    merges = set(git.stream("rev-list", "--no-walk", "--merges", "--stdin", stdin=listing, separator="\n"))
    hunks = _hunks_by_blobs(git.stream(*_DIFF_TREE, *_PATCH, *paths, stdin=listing, separator="\n"))
    touching: list[list[str]] = [[] for _ in ranges]
    # Going by blob keeps the branches of a merge apart, and passes over another file that took an old name.
    known = {blob: list(ranges)}
    commit = ""
    for line in git.stream(*_DIFF_TREE, "--raw", "--no-abbrev", *paths, stdin=listing, separator="\n"):
        if not line.startswith(":"):
            commit = line.partition(" ")[0]
            continue
        old, new = line.split(" ")[2:4]
        if new in known and new != old and new.strip("0"):
            changes = hunks.get((old, new), [])
            known.setdefault(old, [_before(lines, changes) for lines in known[new]])
            for commits, lines in zip(touching, known[new], strict=True):
                if commit not in merges and _is_touched(lines, changes):
                    commits.append(commit)
    return touching


def ranges_in_older_text(old: bytes, new: bytes, ranges: Sequence[Lines | None]) -> list[Lines | None]:
    """Where ranges of lines stood before an edit that is not committed. None for one that is all new."""
    old_lines, new_lines = ([line.strip() for line in text.split(b"\n")] for text in (old, new))
    edits = SequenceMatcher(None, old_lines, new_lines).get_opcodes()
    hunks = [_Hunk(*(line + 1 for line in ends)) for kind, *ends in edits if kind != "equal"]
    return [_before(lines, hunks) for lines in ranges]


def _hunks_by_blobs(patch: Iterator[str]) -> dict[tuple[str, str], list[_Hunk]]:
    found: dict[tuple[str, str], list[_Hunk]] = {}
    hunks: list[_Hunk] = []
    for line in patch:
        if blobs := _BLOBS.match(line):
            hunks = found[blobs[1], blobs[2]] = []
        elif header := _HUNK.match(line):
            hunks.append(_Hunk(*_side(header[1], header[2]), *_side(header[3], header[4])))
    return found


def _side(start: str, length: str | None) -> tuple[int, int]:
    """For a side with no lines, git gives the line before the hunk."""
    lines = int(length or 1)
    first = int(start) + (lines == 0)
    return first, first + lines


def _first_ending_after(line: int, hunks: list[_Hunk]) -> int:
    return bisect_left(hunks, line + 1, key=lambda hunk: hunk.end)


def _is_touched(lines: Lines | None, hunks: list[_Hunk]) -> bool:
    if lines is None:
        return False
    at = _first_ending_after(lines[0], hunks)
    return at < len(hunks) and hunks[at].start <= lines[1]


def _before(lines: Lines | None, hunks: list[_Hunk]) -> Lines | None:
    """Where a range stood before the hunks. An end that lies in a hunk moves to the edge of the lines it replaced."""
    if lines is None:
        return None
    ends = []
    for line, is_last in zip(lines, (False, True), strict=True):
        at = _first_ending_after(line, hunks)
        if at < len(hunks) and hunks[at].start <= line:
            ends.append(hunks[at].old_end - 1 if is_last else hunks[at].old_start)
        else:
            ends.append(line + (hunks[at - 1].old_end - hunks[at - 1].end if at else 0))
    return (ends[0], ends[1]) if ends[0] <= ends[1] else None
