"""Findings for what a change does to the structure: cycles that it closes, and boundaries that it crosses."""

from collections.abc import Iterator

from brownfield.change.impact.comparison import Impact
from brownfield.change.impact.new_violations import NewViolation
from brownfield.change.rating.findings import Finding, found_at
from brownfield.change.rating.rules import RULES
from brownfield.languages.project import grouped
from brownfield.store.files import Edge
from brownfield.text import named, quoted


def worse_structure(impact: Impact) -> Iterator[Finding]:
    """One finding for each new cycle, and one for each boundary that is newly crossed."""
    for cycle in impact.new_cycles.of_files:
        wider = f", in a group of {cycle.group_size:,} files" if cycle.group_size > len(cycle.files) else ""
        yield from _closed_by(cycle.loop, f"A new import cycle joins {named(cycle.files)}{wider}", "this file")
    for each in impact.new_cycles.of_folders:
        yield from _closed_by(each.edges, f"The folders {named(each.folders)} now depend on each other", "this folder")
    for reason, violations in grouped(impact.new_violations.violations, lambda each: each.reason).items():
        yield from _crossed(f"A boundary is crossed ({reason.removesuffix('.')})", violations)
    for reason in impact.new_violations.disabled:
        yield Finding("boundary_violation", RULES["boundary_violation"].level, reason)


def _closed_by(loop: list[Edge], what: str, start: str) -> list[Finding]:
    first = loop[0]
    problem = f"Closes a cycle: this uses {quoted(first.target)}, and {_at(loop[-1])} leads back to {start}"
    return found_at("new_cycle", what, [(first.source, first.line)], problems=[problem])


def _crossed(what: str, violations: list[NewViolation]) -> list[Finding]:
    # One added edge can complete many chains, and the shortest tells enough.
    by_cause = grouped(violations, lambda each: each.cause)
    chains = [min((each.chain for each in alike), key=len) for alike in by_cause.values()]
    problems = [f"{what}: {' → '.join(map(_at, chain))} → {quoted(chain[-1].target)}" for chain in chains]
    lines, targets = [(edge.source, edge.line) for edge in by_cause], [edge.target for edge in by_cause]
    return found_at("boundary_violation", what, lines, targets, problems=problems)


def _at(edge: Edge) -> str:
    return quoted(f"{edge.source}:{edge.line}")
