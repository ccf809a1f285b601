"""Applies a team's `[rules]` settings, which give a rule another level or exempt paths from it."""

from collections.abc import Callable, Iterator

import msgspec

from brownfield.change.rating.findings import Finding
from brownfield.change.rating.rules import RULES
from brownfield.change.reading.files import ChangedFile
from brownfield.errors import BrownfieldError
from brownfield.repository.globs import glob_matcher
from brownfield.settings import RuleLevel, RuleSetting, Settings, suggestion
from brownfield.text import listing, named, quoted

_FIXED_RULE = "gate"


class Adjustment(msgspec.Struct, frozen=True):
    """What a setting did to one rule's finding, or to its points."""

    rule: str
    level: RuleLevel  # `off` for paths that are exempt
    files: list[str]
    note: str  # the same, as a sentence


class RuleSettings:
    """The `[rules]` table, as it bears on one change's files. A name that cannot be set is an error."""

    def __init__(self, settings: Settings, files: list[ChangedFile]) -> None:
        require_known_rules(settings)
        self._rules = {name: RuleSetting(it) if isinstance(it, str) else it for name, it in settings.rules.items()}
        self._paths = {file.path: file.paths for file in files}

    def level(self, rule: str) -> RuleLevel | None:
        """The level that the team gives a rule, if any."""
        return self._rules.get(rule, RuleSetting()).level

    def exempts(self, rule: str) -> Callable[[str], bool]:
        """Tells whether a path is exempt from a rule. A renamed file is so only if both of its paths are."""
        matches = glob_matcher(self._rules.get(rule, RuleSetting()).exempt)
        return lambda path: all(map(matches, self._paths.get(path, [path])))

    def adjusted(self, finding: Finding) -> Finding | None:
        """A finding at the team's level and without its exempt places, or None where nothing is left of it."""
        if finding.rule not in self._rules:
            return finding
        level, is_exempt = self.level(finding.rule) or finding.level, self.exempts(finding.rule)
        places = [place for place in finding.places if not is_exempt(place.path)]
        if level == "off" or not places:
            return None
        if len(places) < len(finding.places):
            # The reason cites the exempt places, and may count them.
            cited = [quoted(each.path if each.whole_file else f"{each.path}:{each.line}") for each in places]
            files = list(dict.fromkeys(place.path for place in places))
            finding = Finding(finding.rule, level, f"{RULES[finding.rule].summary}: {listing(cited)}.", files, places)
        return msgspec.structs.replace(finding, level=level)

    def adjustments(self, rule: str, usual_level: str, paths: list[str]) -> Iterator[Adjustment]:
        """What the settings do to a rule that would otherwise apply to these paths, at its usual level."""
        level = self.level(rule)
        if level == "off":
            yield Adjustment(rule, level, paths, f"The team's settings switch off `{rule}`, which would apply.")
            return
        is_exempt = self.exempts(rule)
        if exempt := [path for path in paths if is_exempt(path)]:
            yield Adjustment(rule, "off", exempt, f"The team's settings exempt {named(exempt)} from `{rule}`.")
        if level and level != usual_level and (others := [path for path in paths if not is_exempt(path)]):
            yield Adjustment(rule, level, others, f"The team's settings make `{rule}` {level}, not {usual_level}.")


def require_known_rules(settings: Settings) -> None:
    """Raises unless every name under `[rules]` is a rule that a team may set."""
    for name in settings.rules:
        if name == _FIXED_RULE:
            message = f"`[rules]` sets `{name}`, which protects the settings themselves and cannot be changed."
            raise BrownfieldError(message, f"Remove `{name}` from `[rules]`.")
        if name not in RULES:
            hint = suggestion(name, [rule for rule in RULES if rule != _FIXED_RULE], "rules")
            raise BrownfieldError(f"`[rules]` has an unknown rule, `{name}`.", hint)
