"""Runs every check on a change, and gives each finding to the rater of its rule."""

from collections.abc import Callable, Iterable

from brownfield.change.rating.architecture import what_it_touches
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, Rating, rating_of
from brownfield.change.rating.kinds import what_is_not_understood
from brownfield.change.rating.models import columns_without_migration
from brownfield.change.rating.places import placed
from brownfield.change.rating.precision import how_focused_it_is
from brownfield.change.rating.rules import RULES
from brownfield.change.rating.safeguards import weakened_safeguards
from brownfield.change.rating.slips import conflict_markers, invented_imports
from brownfield.change.rating.testing import how_it_is_tested

_CHECKS: tuple[Callable[[ChangeEvidence], Iterable[Finding]], ...] = (
    what_it_touches,
    invented_imports,
    conflict_markers,
    what_is_not_understood,
    columns_without_migration,
    weakened_safeguards,
    how_focused_it_is,
    how_it_is_tested,
)


def rate(evidence: ChangeEvidence) -> tuple[Rating, Rating]:
    """The ratings of architecture and of precision."""
    findings = placed((finding for check in _CHECKS for finding in check(evidence)), evidence.files)
    touched = (each for each in findings if RULES[each.rule].rater == "architecture")
    edited = (each for each in findings if RULES[each.rule].rater == "precision")
    extent = evidence.points.extent if evidence.files else "nothing but comments, spacing or its own version changes"
    return (
        rating_of(touched, otherwise="It touches nothing sensitive, widely used or structural."),
        rating_of(edited, otherwise=f"It is small and focused: {extent}."),
    )
