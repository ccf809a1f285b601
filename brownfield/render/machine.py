"""Output for programs: JSON, CSV, and the assessment block that review pipelines parse."""

import io
import re
from operator import attrgetter
from typing import TYPE_CHECKING

import msgspec

from brownfield.patterns import regex
from brownfield.text import printable

if TYPE_CHECKING:
    from brownfield.answers.file_risk import FileRisk
    from brownfield.change.rating.focus import Assessment

# JSON lets these stand unescaped, but a terminal may act on them.
_LIVE_IN_A_TERMINAL = regex("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_PLAIN_ASCII = bytes(range(0x7F))
_CSV_FIELDS = """path score band fan_in fan_out public_contract coverage has_tests in_cycle commits bug_fixes
    recent_bug_fixes age_days language lines project.top_percent forecast.probability forecast.density warnings
    priority care"""
_FORMULA_OPENINGS = ("=", "+", "-", "@")
_PLAIN_PATH = regex(r"[\w./@+-]+")


def to_json(answer: object) -> str:
    """An answer as indented JSON that is safe to print in a terminal."""
    encoded = msgspec.json.encode(answer)
    text = msgspec.json.format(encoded, indent=2).decode() + "\n"
    # Searching only what is not plain ASCII is many times quicker on a large answer.
    is_live = _LIVE_IN_A_TERMINAL.search(encoded.translate(None, _PLAIN_ASCII).decode())
    return _LIVE_IN_A_TERMINAL.sub(_escape, text) if is_live else text


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def to_csv(files: "list[FileRisk]") -> str:
    """Leaderboard rows as CSV."""
    import csv

    output = io.StringIO()
    writer, values = csv.writer(output, lineterminator="\n"), attrgetter(*_CSV_FIELDS.split())
    writer.writerow(field.removeprefix("project.").replace(".", "_") for field in _CSV_FIELDS.split())
    writer.writerows(map(_cell, values(file)) for file in files)
    return output.getvalue()


def _cell(value: object) -> object:
    """What is unknown is left empty. A spreadsheet takes text that opens with `'` as text."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        value = " ".join(each if isinstance(each, str) else each.kind for each in value)
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(_FORMULA_OPENINGS) + printable(value)
    return value


def assessment_block(assessment: "Assessment") -> str:
    """The assessment block. Nothing in a path can end a field, a line or the block."""
    lines = [f"score: {assessment.score}", f"level: {assessment.level}", "factors:"]
    lines += [f"  - name: {f.name}, score: {f.score}, details: {_prose(f.details)}" for f in assessment.factors]
    lines += [f"recommendedAgents: [{', '.join(assessment.recommended_agents)}]", "focusAreas:"]
    for area in assessment.focus_areas:
        files = ", ".join(path if _is_plain(path) else _string(path) for path in area.files)
        lines.append(f"  - agent: {area.agent}, files: [{files}], hint: {_prose(area.hint)}")
    return "\n".join(["RISK_ASSESSMENT_START", *lines, "RISK_ASSESSMENT_END", ""])


def _is_plain(path: str) -> bool:
    return bool(_PLAIN_PATH.fullmatch(path)) and "RISK_ASSESSMENT" not in path


def _prose(text: str) -> str:
    return _string(text.replace("`", "").replace('"', "'"))


def _string(text: str) -> str:
    return msgspec.json.encode(printable(text)).decode().replace("RISK_ASSESSMENT", "RISK\\u005fASSESSMENT")
