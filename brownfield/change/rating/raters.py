"""Runs every check on a change, and gives each finding to the rater of its rule."""

from collections.abc import Callable, Iterable

from brownfield.change.rating.architecture import what_it_touches
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, Rating, rating_of
from brownfield.change.rating.kinds import what_is_not_understood
from brownfield.change.rating.loosened_tools import loosened_tools
from brownfield.change.rating.merging import faults_in_the_merge
from brownfield.change.rating.models import columns_without_migration
from brownfield.change.rating.places import placed
from brownfield.change.rating.precision import how_focused_it_is
from brownfield.change.rating.rule_settings import Adjustment, RuleSettings
from brownfield.change.rating.rules import RULES
from brownfield.change.rating.safeguards import weakened_safeguards
from brownfield.change.rating.scope import leaving_out
from brownfield.change.rating.slips import conflict_markers, invented_imports, undeclared_packages
from brownfield.change.rating.testing import how_it_is_tested
from brownfield.change.rating.thresholds import team_findings
from brownfield.change.rating.weakened_tests import weakened_tests
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.change.request import RaterName

_CHECKS: tuple[Callable[[ChangeEvidence], Iterable[Finding]], ...] = (
    what_it_touches,
    invented_imports,
    undeclared_packages,
    conflict_markers,
    faults_in_the_merge,
    what_is_not_understood,
    columns_without_migration,
    weakened_safeguards,
    how_focused_it_is,
    how_it_is_tested,
    weakened_tests,
    loosened_tools,
)
# These judge the change as a whole, so exempt files are left out before they count, and not from their places after.
_COUNTING_RULES = ("size", "dependents", "unrelated_areas", "missing_files")
_SKIPPED = "The raters were skipped, as only docs change."
_SET_ASIDE = "No rule applies, under the team's settings."


def rate(
    evidence: ChangeEvidence, files: list[ChangedFile], rules: RuleSettings, *, docs_only: bool
) -> tuple[Rating, Rating, list[Adjustment]]:
    """The ratings of architecture and of precision, and what the team's settings changed in them.

    The team's thresholds apply to all of `files`, also to those that the evidence leaves out as cosmetic.
    """
    usual = ([] if docs_only else _checked(evidence)) + team_findings(files, evidence.change.settings.review)
    adjustments = [
        adjustment
        for each in usual
        for adjustment in rules.adjustments(each.rule, each.level, list(dict.fromkeys(p.path for p in each.places)))
    ]
    for rule in _COUNTING_RULES:
        exempt = set(filter(rules.exempts(rule), paths_of(evidence.files)))
        if exempt and (before := [each for each in usual if each.rule == rule]):
            after = [each for each in _checked(leaving_out(evidence, exempt)) if each.rule == rule]
            usual = [each for each in usual if each.rule != rule] + after
            if after != before:
                adjustments = [each for each in adjustments if each.rule != rule]
                adjustments += rules.adjustments(rule, before[0].level, paths_of(evidence.files))
    findings = list(filter(None, map(rules.adjusted, usual)))

    def rating(rater: RaterName, otherwise: str) -> Rating:
        if any(RULES[each.rule].rater == rater for each in adjustments):
            otherwise = _SET_ASIDE
        own = (each for each in findings if RULES[each.rule].rater == rater)
        return rating_of(own, otherwise=_SKIPPED if docs_only else otherwise)

    extent = evidence.points.extent if evidence.files else "nothing but comments, spacing or its own version changes"
    touched = "It touches nothing sensitive, widely used or structural."
    if len(evidence.files) < len(files) and all(file.role == "docs" for file in evidence.files):
        touched = "Outside the docs, only comments, spacing or its own version change."
    architecture = rating("architecture", touched)
    return architecture, rating("precision", f"It is small and focused: {extent}."), adjustments


def _checked(evidence: ChangeEvidence) -> list[Finding]:
    return placed((finding for check in _CHECKS for finding in check(evidence)), evidence.files)
