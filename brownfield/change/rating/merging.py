"""Findings for what goes wrong in the merge with a base that has moved on."""

from collections.abc import Iterator

from msgspec.structs import replace

from brownfield.change.impact.merge import MergeBreak
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, found, found_at
from brownfield.text import quoted

# By the side that wrote the line.
_BREAKS = {
    "base": "The base has since gained code that this change breaks",
    "head": "The base has since removed or changed something that this change uses",
}


def faults_in_the_merge(evidence: ChangeEvidence) -> Iterator[Finding]:
    """Findings for conflicts, and for uses that the other side of the merge breaks."""
    merge = evidence.impact.merge
    shown = [f"{quoted(path)} ({why})" for path, why in merge.conflicts.items()]
    what = "It conflicts with the base, and must be merged or rebased first"
    yield from found("merge_conflict", what, list(merge.conflicts), shown)
    if merge.not_tried:
        yield Finding("missing_files", "medium", f"The merge with the base's tip could not be tried: {merge.not_tried}")
    tip = evidence.change.ends.base if evidence.change.ends else None
    for side, what in _BREAKS.items():
        yield from _found("broken_in_merge", what, [e for e in merge.breaks if e.certain and e.written_on == side], tip)
    what = "In the merge with the base's tip, a removed name or an old signature may still be used"
    yield from _found("possibly_broken_use", what, [each for each in merge.breaks if not each.certain], tip)


def _found(rule: str, what: str, breaks: list[MergeBreak], tip: str | None) -> Iterator[Finding]:
    problems = [f"Once merged with the base, {each.reason}" for each in breaks]
    lines, names = [(each.path, each.line) for each in breaks], [each.name for each in breaks]
    for finding in found_at(rule, what, lines, names, problems=problems):
        commits = [tip if each.written_on == "base" else None for each in breaks]
        places = [replace(place, commit=commit) for place, commit in zip(finding.places, commits, strict=True)]
        yield replace(finding, places=places)
