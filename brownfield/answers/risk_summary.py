"""Why a file is risky, in one sentence. It opens the scorecard, and stands beside each file to look at first."""

from brownfield.answers.file_risk import FileRisk
from brownfield.risk.forecast import as_percent
from brownfield.text import count

# Fewer dependents than this say little beside the other reasons.
_TELLING_FAN_IN = 5


def summarise_risk(risk: FileRisk) -> str:
    """The answer to "why is this file risky?", which says so too where nothing does, or nothing is known."""
    if risk.score is None:
        unknown = f"Brownfield does not analyse {risk.language} code" if risk.language else "it is not code"
        known = f", and it needs care: {reasons_in_brief(risk)}" if risk.care else ""
        return f"How much depends on this file is unknown, as {unknown}{known}."
    if risk.band != "Safe":
        return f"A change here needs care: {reasons_in_brief(risk)}."
    if risk.care:
        return f"Its score is low, but a change here needs care: {reasons_in_brief(risk)}."
    chance = risk.forecast.probability
    forecast = "" if chance is None else f", and its chance of a bug fix is {as_percent(chance)}"
    but = ", though history cannot tell how often it breaks" if chance is None and risk.role == "source" else ""
    return f"Nothing known marks this file as risky: {_dependents(risk)}{forecast}{but}."


def reasons_in_brief(risk: FileRisk) -> str:
    """What makes a file risky, as clauses between semicolons: what depends on it, then each reason for care."""
    impact = [_dependents(risk)] if (risk.fan_in or 0) >= _TELLING_FAN_IN else []
    impact += ["it is a public contract"] if risk.public_contract else []
    clauses = [" and ".join(impact)] if impact else []
    for each in risk.care:
        has_fixes = each.kind == "hotspot" and risk.bug_fixes
        clauses.append(f"{each.reason} ({risk.bug_fixes:,} so far)" if has_fixes else each.reason)
    return "; ".join(clauses) or _dependents(risk)


def _dependents(risk: FileRisk) -> str:
    return f"{count(risk.fan_in, 'file depends', 'files depend')} on it" if risk.fan_in else "no file is seen to use it"
