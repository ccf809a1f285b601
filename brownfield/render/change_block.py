"""The assessment block that review pipelines parse. Nothing in a path can end a field, a line or the block."""

import json
import re

from brownfield.change.rating.focus import Assessment
from brownfield.text import printable

_PLAIN_PATH = re.compile(r"[\w./@+-]+")


def assessment_block(assessment: Assessment) -> str:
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
    return json.dumps(printable(text), ensure_ascii=False).replace("RISK_ASSESSMENT", "RISK\\u005fASSESSMENT")
