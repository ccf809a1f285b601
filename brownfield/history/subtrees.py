"""Finds the history that a merge brought in from another repository and put in a folder, as `git subtree add` does.

Those commits name their files from the other repository's root. Read as they are, they would leave the folder without
a past, and give theirs to any namesake here, such as `README.md`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from brownfield.history.log import Ancestry, Commit
from brownfield.repository.git import Git
from brownfield.repository.paths import basename, decode_path, join, parent
from brownfield.repository.raw_diff import RAW_DIFF, raw_differences

_OUTSIDE = -1  # in place of the position of a commit that is stored already


def subtree_folders(git: Git, commits: Ancestry, stored: Mapping[str, str]) -> dict[str, str]:
    """The folder of each of `commits` that came from another repository. `stored` has those of earlier commits."""
    parents, order = commits.parents, commits.order
    if not stored and all(parents[sha] or sha in commits.mainline for sha in order):
        return {}
    folders = dict(stored)
    positions: dict[str, int] = {}
    earliest: dict[str, int] = {}  # the position of each commit's first ancestor
    for position, sha in enumerate(order):
        above, positions[sha] = parents[sha], position
        earliest[sha] = min((earliest.get(each, _OUTSIDE) for each in above), default=position)
        if len(above) == 2 and above[1] not in folders:
            own, side = above
            is_unrelated = earliest.get(side, _OUTSIDE) > positions.get(own, _OUTSIDE)
            if is_unrelated and (folder := _folder_of(git, side, sha, own)):
                from brownfield.languages.names.lookup import breadth_first

                folder, brought = join(folders.get(own, ""), folder), breadth_first(side, parents.__getitem__)
                folders |= {each: join(folder, folders.get(each, "")) for each in brought}
        # What is later pulled from the same repository descends from it alone.
        if folder := min((folders.get(each, "") for each in above), key=len, default=""):
            folders[sha] = folder
    return {sha: folder for sha, folder in folders.items() if sha not in stored}


def _folder_of(git: Git, side: str, merge: str, own: str) -> str:
    """The folder to which a merge adds most of what is at the top of its unrelated side. Empty if there is none."""
    rows = (row.partition("\t") for row in decode_path(git.run("ls-tree", "-z", side)).split("\0")[:-1])
    top = {(name, summary.rpartition(" ")[2]) for summary, _, name in rows}
    added = raw_differences(git.run("diff-tree", "-r", "-t", "--diff-filter=A", *RAW_DIFF, own, merge))
    paths = ((decode_path(each.path), each.new.blob) for each in added if each.new)
    votes = Counter(parent(path) for path, content in paths if (basename(path), content) in top)
    return next((folder for folder, count in votes.most_common(1) if 2 * count > len(top)), "")


def in_their_folders(commits: Iterable[Commit], folders: Mapping[str, str]) -> Iterator[Commit]:
    """The commits, with their files named from this repository's root."""
    for commit in commits:
        if folder := folders.get(commit.sha):
            changes = [
                replace(each, path=f"{folder}/{each.path}", old_path=f"{folder}/{each.old_path}")
                for each in commit.changes
            ]
            commit = replace(commit, changes=changes)
        yield commit
