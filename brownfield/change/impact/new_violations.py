"""The violations of the base's boundaries that a change adds. Those that were there before are no part of it."""

from typing import TYPE_CHECKING

import msgspec

from brownfield.change.reading.files import ChangedFile, old_paths_of
from brownfield.mapping.session import stored_settings
from brownfield.mapping.sides import Side
from brownfield.store.files import Edge
from brownfield.store.structure import edges_from

if TYPE_CHECKING:
    from brownfield.answers.boundaries import Violation


class NewViolation(msgspec.Struct, frozen=True):
    """A dependency that a boundary forbids, and that the base does not have."""

    chain: list[Edge]
    cause: Edge  # the step of the chain to read: the one that the change adds, or else the first
    reason: str  # the rule's own, or else what it says


class NewViolations(msgspec.Struct, frozen=True):
    """The added violations, and the rules that do not fit the files."""

    violations: list[NewViolation] = []
    disabled: list[str] = []  # a sentence for each rule that fitted the base, and that the change leaves unchecked
    caveats: list[str] = []  # the same, for those that did not fit the base either


def new_violations(files: list[ChangedFile], *, base: Side, head: Side) -> NewViolations:
    """Checks both sides against the base's rules. A violation that only moves with its file is not new."""
    if not (rules := stored_settings(base.database).boundaries):
        return NewViolations()
    old_paths = old_paths_of(files)
    added = _added_edges(files, old_paths, base, head)
    if not added and all(file.diff.status == "modified" for file in files):
        return NewViolations()
    from brownfield.answers.boundaries import check_boundaries

    after = check_boundaries(head.database, rules)
    faulty = [rule for rule in after.rules if rule.fault]
    if not faulty and not after.violations:
        return NewViolations()
    before = check_boundaries(base.database, rules)
    disabled, caveats = [], []
    for rule in faulty:
        if before.rules[rule.rule - 1].fault:
            caveats.append(f"Boundary {rule.rule} could not be checked in full: {rule.fault}.")
        else:
            disabled.append(f"Boundary {rule.rule} can no longer be checked in full: {rule.fault}.")
    known, changed = {_identity(each, {}) for each in before.violations}, {file.path for file in files}
    found = []
    for each in after.violations:
        if _identity(each, old_paths) not in known:
            cause = max(each.chain, key=lambda edge: ((edge.source, edge.target) in added, edge.source in changed))
            rule = after.rules[each.rule - 1]
            found.append(NewViolation(each.chain, cause, rule.reason or rule.summary))
    return NewViolations(found, disabled, caveats)


def _added_edges(files: list[ChangedFile], old_paths: dict[str, str], base: Side, head: Side) -> set[tuple[str, str]]:
    """The pairs of files that the head joins and the base does not, or not by that kind of edge."""
    paths = {*head.disturbed_by(base), *(path for file in files for path in file.paths)}
    known = edges_from(base.database, paths)
    return {
        (source, target)
        for source, target, kind in edges_from(head.database, paths)
        if (old_paths.get(source, source), old_paths.get(target, target), kind) not in known
    }


def _identity(violation: "Violation", old_paths: dict[str, str]) -> tuple[object, ...]:
    """A chain counts by its first step and the part where it ends, as a shorter way may come and go."""
    ends = (old_paths.get(path, path) for path in (violation.source, violation.chain[0].target))
    return violation.rule, *ends, violation.target_part if len(violation.chain) > 1 else ""
