"""The tests for uncommitted work. It gives what `check` does, but maps the base only where something is removed."""

from contextlib import ExitStack
from functools import cache

import msgspec

from brownfield.answers.selection.records import Selection
from brownfield.change.impact.changed_symbols import revisions_of
from brownfield.change.impact.selected_tests import MOST_FILES_BY_SYMBOL, Mapped, tests_for_revisions
from brownfield.change.reading.selection import Change, opened_change
from brownfield.change.request import Request
from brownfield.languages.registry import has_symbols
from brownfield.mapping.linking import Linker
from brownfield.mapping.progress import Progress
from brownfield.mapping.session import Map, with_map
from brownfield.mapping.sides import ensure_stored_map, mapped_side
from brownfield.mapping.target import Target
from brownfield.repository.snapshot import commit_snapshot
from brownfield.store.facts import facts_key, summaries
from brownfield.symbols.index import SymbolIndex


def tests_for_work(directory: str, *, base: str | None, staged: bool, progress: Progress | None) -> Selection:
    """The tests for the working tree or the index, against HEAD or against the merge base with `base`."""
    with opened_change(Request(directory, base=base, uncommitted="index" if staged else "working tree")) as change:
        if not change.files:
            work = "Nothing is staged" if staged else "There is no uncommitted work"
            since = f", and the branch changes nothing since {base}." if base else ". Name paths, or give `--base`."
            return Selection(warnings=[work + since])
        return with_map(directory, lambda project: _select(project, change), progress)


def _select(project: Map, change: Change) -> Selection:
    assert change.base and change.ends
    rules = Target(change.base.snapshot, change.branch_point, change.base.settings, change.base.classifier)
    repository = rules.snapshot.reader.repository
    after = msgspec.structs.replace(rules, snapshot=commit_snapshot(repository, change.ends.head))
    before = msgspec.structs.replace(rules, exact_lines=False)
    if change.ends.merge_base != change.base.sha:
        before = msgspec.structs.replace(before, snapshot=commit_snapshot(repository, change.ends.merge_base))
    ensure_stored_map(project, after, upcoming=before.snapshot)
    with ExitStack() as sides:
        head = sides.enter_context(mapped_side(project, after))
        new = SymbolIndex(project.cache, head.linker, project.progress)

        @cache
        def mapped_base() -> Mapped:
            side = sides.enter_context(mapped_side(project, before, start=head.database))
            return side.database, SymbolIndex(project.cache, side.linker, project.progress)

        files = change.files if len(change.files) <= MOST_FILES_BY_SYMBOL else []
        blobs = before.snapshot.blobs
        keys = {
            facts_key(path, blobs[path])
            for file in files
            if (path := file.diff.old_path) in blobs and has_symbols(path)
        }
        # A file can be outlined only once some map has parsed it.
        if len(summaries(project.cache, keys)) == len(keys):
            old = SymbolIndex(project.cache, Linker(project.cache, before.snapshot, before), project.progress)
        else:
            old = mapped_base()[1]
        revisions = revisions_of(files, base=old, head=new)
        return tests_for_revisions(change.files, revisions, head=(head.database, new), base=mapped_base)
