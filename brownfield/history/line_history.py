"""Follows ranges of lines back through one file's history, as `git log -L` does, but any number in one pass."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from brownfield.patterns import regex
from brownfield.repository.git import Git
from brownfield.repository.paths import on_disk
from brownfield.repository.snapshot import MAX_FILE_BYTES
from brownfield.text import as_utf8

Lines = tuple[int, int]  # the first and the last

_DIFF_TREE = ("diff-tree", "--stdin", "-r", "-m", "--root", "-M50%", "-l1000", "--no-ext-diff", "--no-textconv")
# Spacing is ignored, or one commit that changes line endings would blur every range into the whole file.
_PATCH = ("-p", "-U0", "-w", "--text", "--full-index", "--no-commit-id", "--diff-algorithm=myers", "--indent-heuristic")
_BLOBS = regex(r"index (\w+)\.\.(\w+)")
_HUNK = regex(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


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
    commit, created = "", dict[str, str]()
    for line in git.stream(*_DIFF_TREE, "--raw", "--no-abbrev", *paths, stdin=listing, separator="\n"):
        if not line.startswith(":"):
            commit = line.partition(" ")[0]
            continue
        (old, new, status), old_path = line.partition("\t")[0].split(" ")[2:], line.split("\t")[1]
        if status == "A" and new in known and commit not in merges:
            created[old_path] = new
        elif status[0] in "DR" and old not in known and (successor := created.pop(old_path, None)):
            known[old] = _brought_back(git, old, successor, known[successor])
        if new in known and new != old and status != "D":
            changes = hunks.get((old, new), [])
            known.setdefault(old, [_before(lines, changes) for lines in known[new]])
            for commits, lines in zip(touching, known[new], strict=True):
                if commit not in merges and _is_touched(lines, changes):
                    commits.append(commit)
    return touching


def ranges_in_older_text(old: bytes, new: bytes, ranges: Sequence[Lines | None]) -> list[Lines | None]:
    """Where ranges of lines stood in an older text, such as the committed one. None for one that is all new."""
    old_lines, new_lines = ([line.strip() for line in text.split(b"\n")] for text in (old, new))
    edits = SequenceMatcher(None, old_lines, new_lines).get_opcodes()
    hunks = [_Hunk(*(line + 1 for line in ends)) for kind, *ends in edits if kind != "equal"]
    return [_before(lines, hunks) for lines in ranges]


def _brought_back(git: Git, old: str, new: str, ranges: list[Lines | None]) -> list[Lines | None]:
    """Where ranges stood in the file that last had the same path, as when one is moved and then partly restored."""
    old_text, text = (as_utf8(git.read_blob(blob, MAX_FILE_BYTES) or b"") for blob in (old, new))
    old_lines, lines = {line.strip() for line in old_text.split(b"\n")}, text.split(b"\n")

    def is_mostly_old(span: Lines) -> bool:
        own = [line.strip() for line in lines[span[0] - 1 : span[1]] if line.strip()]
        return 2 * sum(line in old_lines for line in own) > len(own)

    return ranges_in_older_text(old_text, text, [span if span and is_mostly_old(span) else None for span in ranges])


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
    """Where a range stood before the hunks, or None if they brought it in."""
    if lines is None:
        return None
    first, last = lines
    opening, closing = (_first_ending_after(line, hunks) for line in lines)
    old_first, old_last = first + _shift(hunks, opening), last + _shift(hunks, closing)
    if opening < len(hunks) and (hunk := hunks[opening]).start <= first:
        if last < hunk.end and max(hunk.end - hunk.start, hunk.old_end - hunk.old_start) > 2 * (last - first + 2):
            return None  # it is a small part of a rewrite, whose old lines are those of its neighbours
        old_first = hunk.old_start
    if closing < len(hunks) and hunks[closing].start <= last:
        old_last = hunks[closing].old_end - 1
    return (old_first, old_last) if old_first <= old_last else None


def _shift(hunks: list[_Hunk], passed: int) -> int:
    """What to add to the number of a line after the first `passed` hunks, to get its old number."""
    return hunks[passed - 1].old_end - hunks[passed - 1].end if passed else 0
