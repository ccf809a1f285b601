"""Tries a change's merge into the tip of its base, and looks there for uses that the other side has broken.

The merge is compared with each of its parents as a change is with its base. Against the tip, that shows what the
change breaks in the base's new code. Against the head, it shows what the base has since broken in the change's.
"""

from collections.abc import Iterator
from typing import Literal

import msgspec

from brownfield.change.impact.breakage import BrokenImport, broken_imports
from brownfield.change.impact.broken_uses import Breaks, broken_uses
from brownfield.change.impact.comparison import Impact
from brownfield.change.impact.doubts import Doubts
from brownfield.change.impact.merge import MergeBreak, MergeOutcome
from brownfield.change.impact.merge_overlap import Overlap
from brownfield.change.impact.versions import LineShift, Versions, search_in
from brownfield.change.reading.commits import Ends, diff_between
from brownfield.change.reading.files import ChangedFile, classified
from brownfield.errors import BrownfieldError
from brownfield.mapping.session import Map
from brownfield.mapping.sides import Side, mapped_side
from brownfield.mapping.target import Target
from brownfield.repository.snapshot import commit_snapshot
from brownfield.repository.temporary import temporary_objects
from brownfield.repository.trial_merge import TrialMerge
from brownfield.store.files import files_at
from brownfield.store.impact import failed_paths, unreadable_paths
from brownfield.text import named, quoted


def check_merge(
    project: Map, files: list[ChangedFile], impact: Impact, ends: Ends, *, tip: Target, head: Side
) -> MergeOutcome:
    """Merges and maps only where the two sides have something to do with each other."""
    assert impact.versions
    overlap = Overlap(files, impact.versions, head, tip)
    may_break = overlap.base_may_use_the_change or bool(overlap.used_by_the_change)
    if not may_break and not overlap.may_conflict:
        return MergeOutcome()
    with temporary_objects(tip.snapshot.reader.repository) as objects:
        try:
            trial = TrialMerge(objects, ancestor=ends.merge_base, tip=ends.base, head=ends.head)
            if trial.conflicts or not may_break:
                return MergeOutcome(trial.conflicts)
            commit = trial.commit()

            def changes_since(parent: str, is_needed: bool) -> list[ChangedFile]:
                diffs = diff_between(objects.repository, Ends(parent, parent, commit)) if is_needed else []
                return [classified(diff, tip.classifier) for diff in diffs]

            from_head = changes_since(ends.base, overlap.base_may_use_the_change)
            from_base = changes_since(ends.head, bool(overlap.used_by_the_change))
        except BrownfieldError as error:
            return MergeOutcome(not_tried=error.message)
        target = msgspec.structs.replace(tip, snapshot=commit_snapshot(objects.repository, commit))
        with mapped_side(project, target, start=head.database) as merged:
            if lacking := sorted(set(unreadable_paths(merged.database)).difference(impact.missing)):
                return MergeOutcome(not_tried=f"This clone lacks {named(lacking)}.")
            breaks: list[MergeBreak] = []
            if from_base:
                breaks += _in_the_change(project, files, from_base, overlap.used_by_the_change, head, merged)
            if from_head:
                breaks += _in_the_base(project, from_head, tip, merged)
    return MergeOutcome(breaks=_new_among(breaks, impact))


def _in_the_base(project: Map, from_head: list[ChangedFile], tip: Target, merged: Side) -> list[MergeBreak]:
    """What works at the tip, and fails once the change is applied to it."""
    with mapped_side(project, msgspec.structs.replace(tip, exact_lines=False), start=merged.database) as parent:
        breaks = _broken(project, from_head, parent, merged, "base")
        return [_traced_back(each, from_head) or msgspec.structs.replace(each, written_on="head") for each in breaks]


def _in_the_change(
    project: Map, files: list[ChangedFile], from_base: list[ChangedFile], used: set[str], head: Side, merged: Side
) -> Iterator[MergeBreak]:
    """The lines that the change adds which work at the head, and fail once the base's commits are applied to it.

    A break on any other line is the base's own.
    """
    added = {(file.path, line) for file in files for line, _ in file.diff.added_lines()}
    # New files and manifests may be where a removed name has gone.
    related = [e for e in from_base if e.diff.old_path in used or e.diff.status == "added" or not e.holds_code]
    traced = (_traced_back(each, from_base) for each in _broken(project, related, head, merged, "head"))
    return (each for each in traced if each and (each.path, each.line) in added)


def _traced_back(found: MergeBreak, files: list[ChangedFile]) -> MergeBreak | None:
    """A place of the merge as it was before `files` changed, or None if its line is among those that they add."""
    diff = next((file.diff for file in files if file.path == found.path), None)
    if diff is None:
        return found
    line = LineShift(diff.after, diff.before).moved(found.line)
    return msgspec.structs.replace(found, path=diff.old_path, line=line) if line else None


def _broken(
    project: Map, files: list[ChangedFile], parent: Side, merged: Side, written_on: Literal["base", "head"]
) -> Iterator[MergeBreak]:
    rows = files_at(merged.database, {file.path for file in files})
    unparsed = (row.path for row in rows if row.skipped or row.error_line > 0)
    unreadable = {*failed_paths(merged.database), *unreadable_paths(merged.database), *unparsed}
    versions = Versions(files, base=search_in(project, parent), head=search_in(project, merged))
    doubts = Doubts(files, parent.linker, merged.linker)
    imports = broken_imports(files, doubts, base=parent, head=merged, unreadable=unreadable)
    return _as_merge_breaks(imports, broken_uses(versions, doubts, imports), written_on)


def _as_merge_breaks(
    imports: list[BrokenImport], uses: Breaks, written_on: Literal["base", "head"]
) -> Iterator[MergeBreak]:
    for each in imports:
        yield MergeBreak(each.path, each.line, each.target, each.name, f"{quoted(each.name)} is gone", written_on)
    for found, certain in ((uses.certain, True), (uses.possible, False)):
        for use in found:
            yield MergeBreak(use.path, use.line, use.target, use.name, use.reason, written_on, certain)


def _new_among(breaks: list[MergeBreak], impact: Impact) -> list[MergeBreak]:
    """One for each place, without those that are reported at the head already."""
    at_head = _as_merge_breaks(impact.broken_imports, impact.broken_uses, "head")
    known = {(each.path, each.name, each.certain) for each in at_head}
    by_place: dict[tuple[str, int], MergeBreak] = {}
    for each in breaks:
        if (each.path, each.name, each.certain) not in known:
            by_place.setdefault((each.path, each.line), each)
    return [by_place[place] for place in sorted(by_place)]
