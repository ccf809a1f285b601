"""Decides what the stored history lacks for a snapshot and its commit, and where to read that."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from brownfield.history.mining import MiningRules, ignored_commits
from brownfield.mapping.history_reading import read_history
from brownfield.mapping.progress import Progress
from brownfield.mapping.target import Target
from brownfield.store import history_writer as stored
from brownfield.store.database import Database
from brownfield.store.history import HistoryState, history_state
from brownfield.store.people import join_authors
from brownfield.store.place import IN_MEMORY
from brownfield.text import decode

_NO_GIT = "This folder is not a git repository, so there is no history."
_NO_COMMITS = "This repository has no commits yet, so there is no history."
_NOT_READ = "History was left out by `map --no-history`. Run `brownfield map` to read it."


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
        from brownfield.mapping.history_aside import reading_aside

        with reading_aside(database, repository.root, head, rules) as collect:
            yield
            state = collect(advance)
    else:
        yield
    if history_state(database).head != head:
        database.remember("history", state or read_history(database, repository.git, head, rules, advance))
    stored.name_authors(database, decode(snapshot.read(".mailmap") or b""))
    join_authors(database, settings.review.handles)


def _forget_if_rules_changed(database: Database, rules: MiningRules) -> None:
    commits = (sorted(rules.ignored_commits), sorted(rules.shallow_commits))
    identity = repr((rules.classifier.identity, rules.fix_pattern, commits))
    if database.recall("history rules", str) != identity:
        stored.cut_history(database, 0)
        database.remember("history", HistoryState())
        database.remember("history rules", identity)
