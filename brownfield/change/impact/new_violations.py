"""The violations of the base's boundaries that a change adds. Those that were there before are no part of it."""

import msgspec

from brownfield.change.reading.files import ChangedFile, old_paths_of
from brownfield.mapping.session import stored_settings
from brownfield.mapping.sides import Side
from brownfield.store.files import Edge


class NewViolation(msgspec.Struct, frozen=True):
    """A dependency that a boundary forbids, and that the base does not have."""

    chain: list[Edge]
    cause: Edge  # the step of the chain to read: the one that the change adds, or else the first
    reason: str  # the rule's own, or else what it says


class NewViolations(msgspec.Struct, frozen=True):
    """The added violations, and a warning for each rule that no longer fits the files."""

    violations: list[NewViolation] = []
    caveats: list[str] = []


def new_violations(files: list[ChangedFile], *, base: Side, head: Side) -> NewViolations:
    """Checks both sides against the base's rules. A violation that only moves with its file is not new."""
    if not (rules := stored_settings(base.database).boundaries):
        return NewViolations()
    from brownfield.answers.boundaries import Violation, check_boundaries

    after, old_paths = check_boundaries(head.database, rules), old_paths_of(files)
    caveats = [
        f"Boundary {each.rule} could not be checked in full: {each.fault}." for each in after.rules if each.fault
    ]
    if not after.violations:
        return NewViolations([], caveats)

    def identity(violation: Violation, renamed: dict[str, str]) -> tuple[object, ...]:
        """A chain counts by its first step and the part where it ends, as a shorter way may come and go."""
        ends = (renamed.get(path, path) for path in (violation.source, violation.chain[0].target))
        return violation.rule, *ends, violation.target_part if len(violation.chain) > 1 else ""

    known = {identity(each, {}) for each in check_boundaries(base.database, rules).violations}
    fresh = [each for each in after.violations if identity(each, old_paths) not in known]
    changed = {file.path for file in files}
    suspects = {edge for each in fresh for edge in each.chain if edge.source in changed}
    at_base = {
        path: base.linker.link(old).edges if (old := old_paths.get(path, path)) in base.snapshot.blobs else {}
        for path in {edge.source for edge in suspects}
    }
    added = {edge for edge in suspects if old_paths.get(edge.target, edge.target) not in at_base[edge.source]}
    found = []
    for each in fresh:
        cause, rule = (
            min(each.chain, key=lambda edge: (edge not in added, edge not in suspects)),
            after.rules[each.rule - 1],
        )
        found.append(NewViolation(each.chain, cause, rule.reason or rule.summary))
    return NewViolations(found, caveats)
