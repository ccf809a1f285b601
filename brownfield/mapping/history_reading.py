"""Extends a database's history up to a commit, reading only the commits that it lacks."""

from collections.abc import Callable, Iterator

from brownfield.history.lineage import Lineages
from brownfield.history.log import Commit, ancestry, is_partial_clone, last_shared_commit, read_commits
from brownfield.history.mining import MiningRules, mine
from brownfield.languages.file_types import language_of
from brownfield.repository.git import Git, GitError
from brownfield.store import history_writer as stored
from brownfield.store.database import Database
from brownfield.store.history import HistoryState

Advance = Callable[[int, int], None]  # commits read, out of how many

_SHALLOW = "History is truncated: this is a shallow clone. Run `git fetch --unshallow`."
_PARTIAL = "This is a partial clone, so a file that was renamed and edited in one commit starts a new history."
_PROGRESS_STEPS = 100


def read_history(database: Database, git: Git, head: str, rules: MiningRules, advance: Advance) -> HistoryState:
    """Makes the stored commits those that lead to `head`, and says how complete they are."""
    partial = is_partial_clone(git)
    try:
        _cut_and_append(database, git, head, rules, advance, has_blobs=not partial)
    except GitError as error:
        stored.cut_history(database, 0)
        return HistoryState(caveat=f"History could not be read, as this clone lacks objects ({error.said}).")
    last = stored.last_moment_by(database)
    assert last
    if rules.shallow_commits and stored.reaches_boundary(database):
        return HistoryState("truncated", _SHALLOW, head, last.committed, last.position)
    return HistoryState("complete", _PARTIAL if partial else "", head, last.committed, last.position)


def _cut_and_append(
    database: Database, git: Git, head: str, rules: MiningRules, advance: Advance, *, has_blobs: bool
) -> None:
    shared = None
    if stored.last_position(database):
        shared = last_shared_commit(git, head, lambda sha: bool(stored.mainline_position(database, sha)))
    position = (shared and stored.mainline_position(database, shared)) or 0
    stored.cut_history(database, position)
    wanted = ancestry(git, head, after=shared)
    lineages = Lineages(
        lambda path: stored.current_name(database, path) if position else None, stored.last_lineage(database)
    )
    commits = _counted(read_commits(git, wanted.order, has_blobs=has_blobs), len(wanted.order), advance)
    mined = mine(commits, first_position=position + 1, mainline=wanted.mainline, lineages=lineages, rules=rules)
    code = [each for each in lineages.successors if has_blobs and language_of(each.earlier.path)]
    heirs = [successor for successor in code if successor.continues_earlier_file(git)]
    stored.append_history(database, mined, lineages.new_names, heirs)


def _counted(commits: Iterator[Commit], total: int, advance: Advance) -> Iterator[Commit]:
    step = total // _PROGRESS_STEPS + 1
    for done, commit in enumerate(commits, 1):
        if done % step == 0 or done == total:
            advance(done, total)
        yield commit
