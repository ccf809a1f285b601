"""What to do before editing a file."""

from brownfield.answers.evidence import Evidence
from brownfield.answers.file_risk import FileRisk
from brownfield.answers.owners import who_knows
from brownfield.languages.file_types import record_of
from brownfield.risk.score import Band
from brownfield.text import listing, named, quoted

NEXT_STEPS: dict[Band | None, str] = {
    "Safe": "Ordinary testing is enough.",
    "Moderate": "Add tests for what you change; a review is advised.",
    "Risky": "Write new tests, run the full suite, get a review, and tell the owners of its dependents.",
    "Critical": "Talk to the owner before you change it.",
    None: "Its risk is unknown: search for its users yourself before you change it.",
}
_NEXT_STEPS_FOR_MARKUP = NEXT_STEPS | {
    "Safe": "Check the pages that show it.",
    "Moderate": "Check the pages that show it; a review is advised.",
    "Risky": "Check each kind of page that shows it, run the full suite, and get a review.",
}
_BAND_ABOVE: dict[Band, Band] = {"Safe": "Moderate", "Moderate": "Risky", "Risky": "Critical", "Critical": "Critical"}
_PEOPLE_NAMED = 3
_RANGES_NAMED = 12


def recommend(risk: FileRisk, evidence: Evidence, how_to_measure: str) -> list[str]:
    """The steps to take before editing a file: tests to run or add, people to ask, and names to keep."""
    steps = [
        "Search the files that are not read for its names." if evidence.unread_users else "",
        _tests(risk, evidence),
        _coverage(risk, evidence, how_to_measure),
        _owners(evidence),
        _whom_to_ask(evidence),
        _contract(risk, evidence),
    ]
    return [step for step in steps if step]


def next_step(risk: FileRisk, evidence: Evidence) -> str:
    """One sentence of advice for the file's band, or for the band above where there is a reason for care."""
    band = _BAND_ABOVE[risk.band] if risk.band and risk.care else risk.band
    if band and record_of(risk.language).is_markup:
        return _NEXT_STEPS_FOR_MARKUP[band]
    if band == "Safe" and evidence.loaded_as:
        return "Ordinary testing, and run the program too: the score cannot see what loads this file."
    if band == "Risky" and not risk.fan_in:
        return "Write new tests, run the full suite, and get a review."
    return NEXT_STEPS[band]


def _tests(risk: FileRisk, evidence: Evidence) -> str:
    if risk.role == "test":
        return f"Run it{', and the tests that use it' if evidence.tests else ''}, before and after your change."
    if direct := ["its inline tests"] * evidence.has_inline_tests + list(map(quoted, evidence.tests)):
        return f"Run {listing(direct)}, before and after your change."
    if record_of(risk.language).form == "schema":
        return "Generate its code again after your change, and build and test all that uses it."
    if record_of(risk.language).is_markup:
        nearest = f", and run the nearest tests: {named(evidence.indirect_tests)}" if evidence.indirect_tests else ""
        return f"Look at the pages that show it, before and after your change{nearest}."
    if evidence.indirect_tests:
        nearest = named(evidence.indirect_tests)
        return f"Add a test for the behaviour that you will change. Until then, the nearest that reach it: {nearest}."
    return "" if risk.score is None else "Add a test that pins its present behaviour: no test is known to reach it."


def _coverage(risk: FileRisk, evidence: Evidence, how_to_measure: str) -> str:
    if evidence.covered_lines and evidence.covered_lines.missed and risk.role != "test":
        ranges = [f"{first}" if first == last else f"{first}-{last}" for first, last in evidence.covered_lines.missed]
        lines = "line" if len(ranges) == 1 and ranges[0].isdigit() else "lines"
        text = f"Add tests before you change {lines} {listing(ranges, _RANGES_NAMED)}, which no test runs."
        if evidence.project_coverage is None:
            return text
        return f"{text} Its coverage is {risk.coverage:g}%, against the project's {evidence.project_coverage:g}%."
    if risk.coverage is not None or not how_to_measure or risk.role == "test":
        return ""
    return f"Measure its coverage with {how_to_measure}."


def _owners(evidence: Evidence) -> str:
    owners = [quoted(owner) for owner in evidence.code_owners]
    return f"CODEOWNERS gives it to {listing(owners, 5)}." if owners else ""


def _whom_to_ask(evidence: Evidence) -> str:
    if active := who_knows(evidence.authors)[:_PEOPLE_NAMED]:
        people = [f"{quoted(author.name)} ({author.share:.0%} of the recent work on it)" for author in active[:1]]
        people += [f"{quoted(author.name)} ({author.share:.0%})" for author in active[1:]]
        return f"Ask {' or '.join(people)}."
    if evidence.authors:
        return f"Its main author, {quoted(evidence.authors[0].name)}, has not committed for a year: read its history."
    return ""


def _contract(risk: FileRisk, evidence: Evidence) -> str:
    if not risk.public_contract:
        return ""
    owners = listing([quoted(author.name) for author in who_knows(evidence.dependents_authors)[:_PEOPLE_NAMED]])
    kept = "names" if record_of(risk.language).is_markup else "names and signatures"
    text = f"Keep its {kept} working. To change one, deprecate the old form first"
    if evidence.dependents:
        text += ", update the dependents in the same pull request"
        text += f", and tell those who work on them: {owners}" if owners else ""
    return text + "."
