"""Brings the stored history in line with a commit, reading only the commits that it lacks."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from brownfield.history.lineage import Lineages, Successor
from brownfield.history.log import Commit, ancestry, is_partial_clone, last_shared_commit, read_commits
from brownfield.history.mining import MinedHistory, MiningRules, ignored_commits, mine
from brownfield.mapping.progress import Progress
from brownfield.repository.file_types import language_of
from brownfield.repository.git import Git, GitError
from brownfield.repository.roles import Classifier
from brownfield.repository.snapshot import Snapshot
from brownfield.settings import Settings
from brownfield.store import history_writer as stored
from brownfield.store.database import Database
from brownfield.store.history import HistoryState, history_state
from brownfield.text import decode

_NO_GIT = "This folder is not a git repository, so there is no history."
_NO_COMMITS = "This repository has no commits yet, so there is no history."
_NOT_READ = "History was left out by `map --no-history`. Run `brownfield map` to read it."
_SHALLOW = "History is truncated: this is a shallow clone. Run `git fetch --unshallow`."
_PARTIAL = "This is a partial clone, so a file that was renamed and edited in one commit starts a new history."


@contextmanager
def updating_history(
    database: Database,
    snapshot: Snapshot,
    head: str | None,
    *,
    classifier: Classifier,
    settings: Settings,
    wanted: bool,
    progress: Progress,
) -> Iterator[None]:
    """Git and the mining run in a thread while the body does, and the result is stored on leaving."""
    repository = snapshot.reader.repository
    if not (repository.git and head and wanted):
        stored.cut_history(database, 0)
        caveat = _NO_GIT if not repository.git else _NO_COMMITS if not head else _NOT_READ
        database.remember("history", HistoryState(caveat=caveat))
        yield
        return
    ignored = ignored_commits(decode(snapshot.read(".git-blame-ignore-revs") or b""))
    rules = MiningRules(classifier, settings.bug_fix_pattern, ignored, frozenset(repository.shallow_commits()))
    _forget_if_rules_changed(database, rules)
    if history_state(database).head == head:
        yield
    else:
        miner = _Miner(database, Git(repository.root), head, rules, progress)
        miner.start()
        try:
            yield
            miner.join()
        finally:
            miner.abandoned = True
        database.remember("history", miner.store())
    stored.name_authors(database, decode(snapshot.read(".mailmap") or b""))


def _forget_if_rules_changed(database: Database, rules: MiningRules) -> None:
    commits = (sorted(rules.ignored_commits), sorted(rules.shallow_commits))
    identity = repr((rules.classifier.identity, rules.fix_pattern, commits))
    if database.recall("history rules", str) != identity:
        stored.cut_history(database, 0)
        database.remember("history", HistoryState())
        database.remember("history rules", identity)


class _Miner(threading.Thread):
    def __init__(self, database: Database, git: Git, head: str, rules: MiningRules, progress: Progress) -> None:
        super().__init__(daemon=True)
        self.abandoned = False
        self._database, self._git, self._head, self._rules, self._progress = database, git, head, rules, progress
        self._failure: BaseException | None = None
        self._mined = MinedHistory()
        self._heirs: list[Successor] = []
        self._partial = False
        self._shared = None
        if stored.last_position(database):
            self._shared = last_shared_commit(git, head, lambda sha: bool(stored.mainline_position(database, sha)))
        self._position = (self._shared and stored.mainline_position(database, self._shared)) or 0
        stored.cut_history(database, self._position)
        # The thread stays off the database, so an update's few commits are followed afterwards, in `store`.
        self._commits: list[Commit] = []
        self._mainline: frozenset[str] = frozenset()
        self._lineages = Lineages(
            (lambda path: stored.current_name(database, path)) if self._position else (lambda path: None),
            stored.last_lineage(database),
        )

    def run(self) -> None:
        try:
            self._partial = is_partial_clone(self._git)
            wanted = ancestry(self._git, self._head, after=self._shared)
            self._mainline = wanted.mainline
            if self._position:
                self._commits = list(self._read(wanted.order))
            else:
                self._mine(self._read(wanted.order))
        except BaseException as error:
            self._failure = error

    def store(self) -> HistoryState:
        if isinstance(self._failure, GitError):
            stored.cut_history(self._database, 0)
            return HistoryState(
                caveat=f"History could not be read, as this clone lacks objects ({self._failure.said})."
            )
        if self._failure:
            raise self._failure
        if self._position:
            self._mine(iter(self._commits))
        stored.append_history(self._database, self._mined, self._lineages.new_names, self._heirs)
        commits = stored.last_position(self._database)
        head_time = self._database.value("SELECT committed FROM commits WHERE position = ?", commits)
        if self._database.value("SELECT 1 FROM commits WHERE boundary") if self._rules.shallow_commits else False:
            return HistoryState("truncated", _SHALLOW, self._head, head_time, commits)
        return HistoryState("complete", _PARTIAL if self._partial else "", self._head, head_time, commits)

    def _read(self, shas: list[str]) -> Iterator[Commit]:
        for done, commit in enumerate(read_commits(self._git, shas, has_blobs=not self._partial), 1):
            if self.abandoned:
                return
            self._progress.advance("Reading history", done, len(shas))
            yield commit

    def _mine(self, commits: Iterator[Commit]) -> None:
        self._mined = mine(
            commits,
            first_position=self._position + 1,
            mainline=self._mainline,
            lineages=self._lineages,
            rules=self._rules,
        )
        code = [each for each in self._lineages.successors if language_of(each.earlier.path) and not self._partial]
        self._heirs = [successor for successor in code if successor.continues_earlier_file(self._git)]
