"""How far a change's points count towards its verdict. `--format points` itself keeps its fixed rules."""

import msgspec

from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding
from brownfield.change.rating.gate import changes_only_docs
from brownfield.change.rating.places import placed
from brownfield.change.rating.points import Points, Signal, level_of, score_points
from brownfield.change.rating.rule_settings import Adjustment, RuleSettings
from brownfield.change.rating.rules import RULES
from brownfield.change.rating.sensitive import is_sensitive_in_name_only
from brownfield.change.reading.files import ChangedFile, paths_of
from brownfield.change.request import LEVELS, Level
from brownfield.text import listing

# Each signal follows the settings of the verdict's rule that is about the same thing.
_RULE_OF_SIGNAL = {
    "large_diff": "size",
    "many_files": "size",
    "migration": "migration",
    "destructive_migration": "destructive_migration",
    "sensitive_path": "sensitive_code",
    "dependencies": "dependencies",
    "infra_config": "infrastructure",
    "untested_code": "no_tests",
    "tests_removed": "tests_removed",
}


def counted_points(points: Points, rated: ChangeEvidence, rules: RuleSettings) -> tuple[Finding, list[Adjustment]]:
    """The points as a finding, which is never above their own level, and what the settings took from them."""
    usual = _level(rated, RuleSettings(msgspec.structs.replace(rated.change.settings, rules={}), []))
    level = min(_level(rated, rules), points.level, key=LEVELS.index)
    adjustments = [
        adjustment
        for signal in (rated.points.signals if level != min(usual, points.level, key=LEVELS.index) else [])
        for rule in [_RULE_OF_SIGNAL[signal.rule]]
        for adjustment in rules.adjustments(rule, RULES[rule].level, signal.files)
    ]
    reasons = [_in_a_sentence(each.reason) for each in _signals(rated.files, rated.files, rules)]
    reason = f"Taken together, its risks are {level}: {listing(reasons, len(reasons)) or 'there are none'}."
    return placed([Finding("points", level, reason)], rated.files)[0], adjustments


def _in_a_sentence(reason: str) -> str:
    """An abbreviation such as CI keeps its capital."""
    return reason if reason[1].isupper() else reason[0].lower() + reason[1:]


def _level(rated: ChangeEvidence, rules: RuleSettings) -> Level:
    """Docs and cosmetic edits alone give no level.

    Neither the bulk of tests, docs, translations and data can make it high, nor a rule that is lowered to medium.
    """
    if changes_only_docs(rated.change):
        return "low"
    level = level_of(_signals(rated.files, rated.files, rules))
    if level != "high":
        return level
    signals = _signals(rated.files, [file for file in rated.files if file.counts_towards_size], rules)
    lowered = {name for name, rule in RULES.items() if rule.level == "high" and rules.level(name) == "medium"}
    weighty = [signal for signal in signals if _RULE_OF_SIGNAL[signal.rule] not in lowered]
    return "high" if level_of(weighty) == "high" else "medium"


def _signals(files: list[ChangedFile], sized: list[ChangedFile], rules: RuleSettings) -> list[Signal]:
    """The signals that the settings leave: none of a rule that is low or off, and none for exempt files alone.

    The verdict asks no test for a template, which has a rule of its own, and passes a path that only sounds sensitive.
    """
    needs_tests = any(file.needs_tests for file in files)
    unsized = set(filter(rules.exempts("size"), paths_of(sized)))
    namesakes = set(paths_of(list(filter(is_sensitive_in_name_only, files))))
    return [
        signal
        for signal in score_points(files, sized=[file for file in sized if file.path not in unsized]).signals
        if rules.level(rule := _RULE_OF_SIGNAL[signal.rule]) not in ("low", "off")
        and not all(map(rules.exempts(rule), signal.files))
        and (needs_tests or rule != "no_tests")
        and not (rule == "sensitive_code" and namesakes.issuperset(signal.files))
    ]
