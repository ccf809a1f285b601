"""A change's findings as SARIF 2.1.0, with the properties that GitHub's code scanning requires."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote

from brownfield import __version__
from brownfield.change.analysis import Analysis
from brownfield.change.rating.findings import Place
from brownfield.change.rating.places import ranked_places
from brownfield.change.rating.rules import RULES
from brownfield.change.request import Level
from brownfield.render.machine import to_json
from brownfield.text import printable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS: dict[Level, str] = {"low": "note", "medium": "warning", "high": "error"}
_ROOT = "SRCROOT"
_MOST_RESULTS = 5000  # all that code scanning keeps of one run
# Each rule's level, summary and example. Two findings come from no row of the table.
_RULES: dict[str, tuple[Level, str, str]] = {
    **{name: (rule.level, rule.summary, rule.example) for name, rule in RULES.items()},
    "points": ("medium", "Small risks add up", "600 lines of tests"),
    "outside_opinion": ("medium", "A person or a model raised the rating", "`--raise precision=high:REASON`"),
}

_Object = dict[str, object]


def to_sarif(analysis: Analysis) -> str:
    """One run with a result for each place of each finding, the first to read first."""
    results = list(islice(_results(analysis), _MOST_RESULTS + 1))
    notes = [("warning", warning) for warning in analysis.warnings]
    notes += [("note", each.note) for each in analysis.adjustments]
    if len(results) > _MOST_RESULTS:
        notes.append(("warning", f"Only the first {_MOST_RESULTS:,} results are given. `--format json` has all."))
    if not analysis.files:
        notes.append(("warning", "The diff is empty, so nothing was rated."))
    notifications = [{"level": level, "message": _message(note)} for level, note in notes]
    driver = {"name": "Brownfield", "version": __version__, "rules": [_rule(name) for name in _RULES]}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {_ROOT: {"description": {"text": "The repository's root."}}},
        "results": results[:_MOST_RESULTS],
        "properties": {"verdict": analysis.verdict, "headSha": analysis.head_sha},
    }
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(name: str) -> _Object:
    level, summary, example = _RULES[name]
    described = f"{summary}. For example: {example}."
    remedy = "Brownfield rates risk, not correctness: unless a change is rated low, a human must merge it."
    return {
        "id": name,
        "name": name.title().replace("_", ""),
        "shortDescription": _message(f"{summary}."),
        "fullDescription": _message(described),
        "help": _message(f"{described} {remedy}"),
        "defaultConfiguration": {"level": _LEVELS[level]},
    }


def _results(analysis: Analysis) -> Iterator[_Object]:
    # Code scanning needs a location, so an opinion of the whole change stands where its points do.
    opinions = [
        (finding, Place(place.path, place.line, finding.reason.removesuffix(".")))
        for finding in analysis.findings
        if not finding.places
        for place in analysis.points_finding.places
    ]
    seen: Counter[str] = Counter()
    for finding, place in opinions + ranked_places(analysis.findings):
        # Without the line's number, so that it lasts when lines are added above.
        identity = hashlib.sha256(ascii((finding.rule, place.path, place.problem)).encode()).hexdigest()[:16]
        seen[identity] += 1
        location = {
            "artifactLocation": {"uri": quote(place.path, errors="replace"), "uriBaseId": _ROOT},
            "region": {"startLine": place.line, "startColumn": 1, "endLine": place.line},
        }
        yield {
            "ruleId": finding.rule,
            "level": _LEVELS[finding.level],
            "message": _message(f"{place.problem}."),
            "locations": [{"physicalLocation": location}],
            "partialFingerprints": {"brownfieldFinding/v1": f"{identity}:{seen[identity]}"},
        }


def _message(text: str) -> _Object:
    """In SARIF's plain text, `{0}` is a placeholder and `[text](target)` a link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}
