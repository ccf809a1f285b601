"""Brings a map's history up to a commit, reading only the commits that it lacks."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from brownfield.history.lineage import Lineages
from brownfield.history.log import Commit, ancestry, is_partial_clone, last_shared_commit, read_commits
from brownfield.history.mining import MiningRules, ignored_commits, mine
from brownfield.history.subtrees import in_their_folders, subtree_folders
from brownfield.languages.file_types import language_of
from brownfield.mapping.isolation import prepare_worker, process_context
from brownfield.mapping.progress import Progress
from brownfield.mapping.target import Target
from brownfield.repository.git import Git, GitError
from brownfield.store import history_writer as stored
from brownfield.store.database import Database
from brownfield.store.history import HistoryState, history_state
from brownfield.store.people import join_authors
from brownfield.store.place import IN_MEMORY, discard
from brownfield.text import decode

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Advance = Callable[[int, int], None]  # commits read, out of how many

_NO_GIT = "This folder is not a git repository, so there is no history."
_NO_COMMITS = "This repository has no commits yet, so there is no history."
_NOT_READ = "History was left out by `map --no-history`. Run `brownfield map` to read it."
_SHALLOW = "History is truncated: this is a shallow clone. Run `git fetch --unshallow`."
_PARTIAL = "This is a partial clone, so a file that was renamed and edited in one commit starts a new history."
_PROGRESS_STEPS = 100
_NICENESS = 7


@contextmanager
def updating_history(database: Database, target: Target, progress: Progress, *, body_is_long: bool) -> Iterator[None]:
    """Stores the target's history on leaving. A first history is read in another process while a long body runs."""
    snapshot, head, settings = target.snapshot, target.commit, target.settings
    repository = snapshot.reader.repository
    if not (repository.git and head and target.with_history):
        stored.cut_history(database, 0)
        caveat = _NO_GIT if not repository.git else _NO_COMMITS if not head else _NOT_READ
        database.remember("history", HistoryState(caveat=caveat))
        yield
        return
    ignored = ignored_commits(decode(snapshot.read(".git-blame-ignore-revs") or b""))
    rules = MiningRules(target.classifier, settings.bug_fix_pattern, ignored, frozenset(repository.shallow_commits()))
    _forget_if_rules_changed(database, rules)
    advance, state = partial(progress.advance, "Reading history"), None
    if body_is_long and not stored.last_position(database) and database.location != IN_MEMORY:
        with _reading_in_background(database, repository.root, head, rules) as collect:
            yield
            state = collect(advance)
    else:
        yield
    if history_state(database).head != head:
        database.remember("history", state or _read_history(database, repository.git, head, rules, advance))
    stored.name_authors(database, decode(snapshot.read(".mailmap") or b""))
    join_authors(database, settings.review.handles)


def _forget_if_rules_changed(database: Database, rules: MiningRules) -> None:
    commits = (sorted(rules.ignored_commits), sorted(rules.shallow_commits))
    identity = repr((rules.classifier.identity, rules.fix_pattern, commits))
    if database.recall("history rules", str) != identity:
        stored.cut_history(database, 0)
        database.remember("history", HistoryState())
        database.remember("history rules", identity)


def _read_history(database: Database, git: Git, head: str, rules: MiningRules, advance: Advance) -> HistoryState:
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
    folders = subtree_folders(git, wanted, stored.subtree_folders(database))
    commits = in_their_folders(read_commits(git, wanted.order, has_blobs=has_blobs), folders)
    commits = _counted(commits, len(wanted.order), advance)
    mined = mine(commits, first_position=position + 1, mainline=wanted.mainline, lineages=lineages, rules=rules)
    code = [each for each in lineages.successors if has_blobs and language_of(each.earlier.path)]
    heirs = [successor for successor in code if successor.continues_earlier_file(git)]
    stored.append_history(database, mined, lineages.new_names, heirs)
    stored.append_subtree_folders(database, mined, folders)


def _counted(commits: Iterator[Commit], total: int, advance: Advance) -> Iterator[Commit]:
    step = total // _PROGRESS_STEPS + 1
    for done, commit in enumerate(commits, 1):
        if done % step == 0 or done == total:
            advance(done, total)
        yield commit


@contextmanager
def _reading_in_background(
    database: Database, root: str, head: str, rules: MiningRules
) -> Iterator[Callable[[Advance], HistoryState | None]]:
    """Reads a whole history in another process, into a database of its own.

    Yields a function that waits for it and copies it in, or returns None where the other process failed.
    """
    # One name is enough, as only the holder of the map's write lock uses it.
    location = database.location + "-history"
    discard(location)
    context = process_context()
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_read_to_file, args=(location, root, head, rules, sender), daemon=True)
    process.start()
    sender.close()

    def collect(advance: Advance) -> HistoryState | None:
        try:
            while not isinstance(message := receiver.recv(), HistoryState):
                advance(*message)
        except EOFError:
            return None
        database.copy_in(location, stored.HISTORY_TABLES)
        return message

    try:
        yield collect
    finally:
        process.kill()
        process.join()
        receiver.close()
        with suppress(OSError):
            discard(location)


def _read_to_file(location: str, root: str, head: str, rules: MiningRules, parent: "Connection") -> None:
    prepare_worker()
    if hasattr(os, "nice"):  # parsing goes first, as resolving waits for it and then leaves all cores but one free
        os.nice(_NICENESS)
    # On any failure the parent reads the history itself, and so reports the cause.
    with suppress(Exception), closing(Database(location)) as database:
        with database.writing(durable=False):
            database.reset("history alone")
            state = _read_history(database, Git(root), head, rules, lambda *counts: parent.send(counts))
        parent.send(state)
