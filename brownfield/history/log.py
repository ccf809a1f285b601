"""Reads commits from git in one stream, oldest first."""

from collections.abc import Callable, Iterator
from itertools import islice

import msgspec

from brownfield.repository.git import Git, GitError

# Pinned, so that no git setting changes which files count as renamed.
_SIMILAR_RENAMES = ("-M50%", "-l1000")
# Needs no file contents, so it works where blobs are missing.
_EXACT_RENAMES = ("-M100%",)
_DIFF_TREE = (
    *("diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "--always", "--no-abbrev", "--no-notes"),
    *("--no-ext-diff", "--no-textconv", "--ignore-submodules=all", "--format=%H%x00%at%x00%ct%x00%an%x00%ae%x00%B"),
)


class FileChange(msgspec.Struct, frozen=True, gc=False):
    """What one commit did to one file. `old_path` differs from `path` only for a rename."""

    status: str  # git's letter: A, M, D, R or T
    path: str
    old_path: str
    old_blob: str
    blob: str


class Commit(msgspec.Struct, frozen=True, gc=False):
    """A commit as git reports it. Times are in seconds since 1970, and a merge has no changes."""

    sha: str
    authored: int
    committed: int
    author_name: str
    author_email: str
    message: str
    changes: list[FileChange]


class Ancestry(msgspec.Struct, frozen=True):
    """Commit ids in the order in which they are stored."""

    order: list[str]
    mainline: frozenset[str]  # the head and its first parents
    parents: dict[str, list[str]]


def last_shared_commit(git: Git, head: str, is_known_mainline: Callable[[str], bool]) -> str | None:
    """The newest first-parent ancestor of `head` that the stored history has too."""
    shas = git.stream("rev-list", "--first-parent", head, "--", separator="\n")
    return next(filter(is_known_mainline, shas), None)


def ancestry(git: Git, head: str, *, after: str | None) -> Ancestry:
    """The commits after `after`, parents before children and first parents before merged branches.

    In this order, the history of each mainline commit is a prefix of the history of any later one. So an update
    only cuts and appends, and ends up the same as a fresh read.
    """
    listing = git.run("rev-list", "--parents", head, *([f"^{after}"] if after else []), "--").decode()
    parents = {sha: above for sha, *above in map(str.split, listing.splitlines())}
    mainline = []
    sha: str | None = head
    while sha in parents:
        assert sha
        mainline.append(sha)
        sha = next(iter(parents[sha]), None)
    order, unseen = [], dict(parents)
    pending = [(head, False)]
    while pending:
        sha, parents_done = pending.pop()
        if parents_done:
            order.append(sha)
        elif sha in unseen:
            pending.append((sha, True))
            pending.extend((above, False) for above in reversed(unseen.pop(sha)))
    return Ancestry(order, frozenset(mainline), parents)


def read_commits(git: Git, shas: list[str], *, has_blobs: bool) -> Iterator[Commit]:
    """The commits `shas`, in that order. `has_blobs` is false for a partial clone.

    Git aborts at a commit whose renames need a missing blob. That commit is read again with exact renames only.
    """
    done = 0
    while done < len(shas):
        try:
            for commit in _read(git, shas[done:], _SIMILAR_RENAMES if has_blobs else _EXACT_RENAMES):
                done += 1
                yield commit
            return
        except GitError:
            if not has_blobs:
                raise
            # Output that git had buffered may be lost, so the commit at fault can lie a little further on.
            failed = False
            while not failed and done < len(shas):
                try:
                    commits = list(_read(git, [shas[done]], _SIMILAR_RENAMES))
                except GitError:
                    commits, failed = list(_read(git, [shas[done]], _EXACT_RENAMES)), True
                done += 1
                yield from commits


def is_partial_clone(git: Git) -> bool:
    """Whether the clone was made with `--filter`, and so lacks old file contents."""
    return bool(git.attempt("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))


def _read(git: Git, shas: list[str], renames: tuple[str, ...]) -> Iterator[Commit]:
    fields = git.stream(*_DIFF_TREE, *renames, stdin="".join(f"{sha}\n" for sha in shas).encode())
    commit = None
    for field in fields:
        if commit and (entry := field.lstrip("\n"))[:1] == ":":
            _, _, old_blob, blob, status = entry.split(" ")
            old_path = next(fields)
            path = next(fields) if status[0] == "R" else old_path
            commit.changes.append(FileChange(status[0], path, old_path, old_blob, blob))
            continue
        if commit:
            yield commit
        authored, committed, name, email, message = islice(fields, 5)
        landed = _seconds(committed)
        commit = Commit(field.strip(), _seconds(authored) or landed, landed, name, email, message, [])
    if commit:
        yield commit


def _seconds(field: str) -> int:
    """Git prints nothing for a damaged date. The cap is the year 9999."""
    return min(int(field), 253_402_300_799) if field.isdecimal() else 0
