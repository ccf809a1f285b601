"""Lists the work that has no commit yet, as `git add --all` would stage it. The repository is only read."""

import hashlib
import os
import stat
from collections.abc import Mapping
from subprocess import PIPE
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec

from brownfield.repository.edited_files import edited_files
from brownfield.repository.filters import filters_of, lfs_pointer
from brownfield.repository.git import finish
from brownfield.repository.location import STORE_FOLDER, Repository
from brownfield.repository.raw_diff import RAW_DIFF, SUBMODULE, Entry, raw_differences
from brownfield.repository.snapshot import MAX_FILE_BYTES, blob_id

_EMPTY_TREE = b"tree 0\0"  # which git knows without storing it
# A split index would leave its shared part in the git folder.
_PLAIN_INDEX = ("core.splitIndex=false", "core.sparseCheckout=false", "core.untrackedCache=false")


class UncommittedWork(msgspec.Struct, frozen=True):
    """How the index or the working tree differs from HEAD. Paths are the bytes that git gives."""

    head: str | None
    changes: dict[bytes, Entry | None]  # None for a path that is gone; a new file too large to read has no id
    replaced: dict[bytes, Entry]  # what HEAD has at those of the paths that it has
    unstaged: list[bytes]  # the changes whose content is on disk, and not yet among git's objects
    unmerged: list[bytes]
    pointers: dict[bytes, bytes]  # what stands for the content of the unstaged files that Git LFS keeps
    unfiltered: list[bytes]  # the unstaged files that another filter would alter, and so may not have changed at all


class _Entries(NamedTuple):
    """What git knows without reading a file. None stands for a path that is absent."""

    head: str | None
    committed: dict[bytes, Entry | None]  # in HEAD, for each path that may have changed
    current: dict[bytes, Entry | None]  # where the index differs from HEAD, or a file is gone from disk
    suspects: dict[bytes, Entry | None]  # the paths to read from disk, each with the entry that it would replace
    unmerged: list[bytes]


def list_work(repository: Repository, store: str, *, staged: bool) -> UncommittedWork:
    """What `git commit` would record: as the index stands if `staged`, or else after `git add --all`.

    The index has no one version of an unmerged path, so that is always read from disk.
    `store` is as for `edited_files`.
    """
    assert repository.git
    head, committed, current, suspects, unmerged = _ask_git(repository, store, staged)
    on_disk = _as_added(repository, suspects)
    files = [path for path, entry in on_disk.items() if entry != suspects[path] and entry.mode.startswith("100")]
    filters = filters_of(repository.git, files)
    pointers = _lfs_pointers(repository, [path for path, name in filters.items() if name == "lfs"])
    on_disk |= {path: Entry(on_disk[path].mode, blob_id(each, repository.hash_name)) for path, each in pointers.items()}
    current |= {path: on_disk.get(path) for path in suspects}

    own_files = os.fsencode(STORE_FOLDER + "/")
    changes = {p: entry for p, entry in current.items() if entry != committed.get(p) and not p.startswith(own_files)}
    unstaged = [path for path, entry in on_disk.items() if path in changes and entry != suspects[path]]
    unfiltered = [path for path in unstaged if filters.get(path, "lfs") != "lfs"]
    replaced = {path: entry for path in changes if (entry := committed.get(path))}
    return UncommittedWork(head, changes, replaced, unstaged, unmerged, pointers, unfiltered)


def count_work(repository: Repository, store: str) -> int:
    """How many files have uncommitted work. New ones are not read, as a build may have left any number."""
    _, _, current, suspects, _ = _ask_git(repository, store, staged=False)
    tracked = {path: entry for path, entry in suspects.items() if entry}
    untouched = {path for path, entry in _as_added(repository, tracked).items() if entry == tracked[path]}
    return len(current.keys() | (suspects.keys() - untouched))


def _ask_git(repository: Repository, store: str, staged: bool) -> _Entries:
    git = repository.git
    assert git
    index = _index_of_running_hook(repository)
    untracked = None if staged else git.start("ls-files", "-z", "--others", "--exclude-standard", environment=index)
    edited = None if staged else edited_files(repository, store, index=index.get("GIT_INDEX_FILE", ""))
    head = repository.head()
    tree = head or hashlib.new(repository.hash_name, _EMPTY_TREE, usedforsecurity=False).hexdigest()
    compare = ("diff-index", "--cached", "--ita-invisible-in-index", *RAW_DIFF, tree, "--")
    in_index = list(raw_differences(finish(git.start(*compare, environment=index))))
    unmerged = [each.path for each in in_index if each.status == "U"]
    committed = {each.path: each.old for each in in_index}
    current = {each.path: each.new for each in in_index}
    suspects = {path: committed[path] for path in unmerged}
    if untracked and edited:
        # A folder is listed only where it is a repository of its own, and so somebody else's work.
        suspects |= {path: None for path in finish(untracked).split(b"\0")[:-1] if not path.endswith(b"/")}
        for each in raw_differences(edited()):
            committed.setdefault(each.path, each.old)
            if each.status == "D":  # although a link may now lead to a file of that name
                current[each.path] = None
            else:
                suspects.setdefault(each.path, each.old)
    return _Entries(head, committed, current, suspects, unmerged)


def _index_of_running_hook(repository: Repository) -> dict[str, str]:
    """`git commit --all` and `git commit PATH` show a hook what they will commit in an index of its own."""
    if not (named := os.environ.get("GIT_INDEX_FILE")):
        return {}
    index = os.path.join(repository.root, named)
    folder = os.path.dirname(index)
    # A hook of one repository may ask about another.
    is_foreign = os.path.isfile(os.path.join(folder, "HEAD")) and not os.path.samefile(folder, repository.git_folder())
    return {} if is_foreign or not os.path.isfile(index) else {"GIT_INDEX_FILE": index}


def _lfs_pointers(repository: Repository, paths: list[bytes]) -> dict[bytes, bytes]:
    pointers = {path: lfs_pointer(os.path.join(repository.root, os.fsdecode(path))) for path in paths}
    return {path: pointer for path, pointer in pointers.items() if pointer}


def _as_added(repository: Repository, suspects: Mapping[bytes, Entry | None]) -> dict[bytes, Entry]:
    """The entries that `git add` would give these paths, apart from those that are gone."""
    addable: dict[bytes, Entry | None] = {}
    too_large = {}
    for path, entry in suspects.items():
        try:
            status = os.lstat(os.path.join(os.fsencode(repository.root), path))
        except OSError:
            continue
        if stat.S_ISDIR(status.st_mode):
            if entry and entry.mode == SUBMODULE:
                addable[path] = entry
        elif status.st_size > MAX_FILE_BYTES and not entry:
            too_large[path] = Entry("100644", "")
        elif stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
            addable[path] = entry
    return (_added_to_spare_index(repository, addable) if addable else {}) | too_large


def _added_to_spare_index(repository: Repository, paths: dict[bytes, Entry | None]) -> dict[bytes, Entry]:
    """Leaves line ends, encodings and modes to git, which decides them partly by the entry that a file replaces."""
    git = repository.git
    assert git
    with TemporaryDirectory(prefix="brownfield-") as folder:
        index = {"GIT_INDEX_FILE": os.path.join(folder, "index")}

        def update_index(*options: str, records: list[bytes]) -> None:
            settings = (*_PLAIN_INDEX, "core.safecrlf=false")
            process = git.start_without_filters(
                "update-index", "-z", *options, stdin=PIPE, environment=index, settings=settings
            )
            finish(process, b"".join(record + b"\0" for record in records))

        if known := [f"{entry.mode} {entry.blob}\t".encode() + path for path, entry in paths.items() if entry]:
            update_index("--index-info", records=known)
        update_index("--add", "--remove", "--replace", "--info-only", "--stdin", records=list(paths))
        listing = finish(git.start("ls-files", "-z", "--stage", environment=index, settings=_PLAIN_INDEX))
    rows = (record.partition(b"\t") for record in listing.split(b"\0")[:-1])
    return {path: Entry(*summary.decode().split()[:2]) for summary, _, path in rows}
