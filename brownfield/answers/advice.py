"""What to do before editing a file."""

from brownfield.answers.evidence import Evidence
from brownfield.answers.file_risk import FileRisk
from brownfield.answers.owners import who_knows
from brownfield.risk.score import Band
from brownfield.text import listing, quoted

NEXT_STEPS: dict[Band | None, str] = {
    "Safe": "Ordinary testing is enough.",
    "Moderate": "Add tests for what you change; a review is advised.",
    "Risky": "Write new tests, run the full suite, get a review, and tell the owners of its dependents.",
    "Critical": "Talk to the owner before you change it.",
    None: "Its risk is unknown: search for its users yourself before you change it.",
}
_NODE_COVERAGE = "npx c8 --reporter=lcov npm test"
_COVERAGE_COMMANDS = {
    "python": "coverage run -m pytest",
    "javascript": _NODE_COVERAGE,
    "typescript": _NODE_COVERAGE,
    "vue": "npx vitest run --coverage",
    "svelte": "npx vitest run --coverage",
    "go": "go test -coverprofile=coverage.out ./...",
    "java": "mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report",
    "kotlin": "./gradlew koverXmlReport",
    "csharp": 'dotnet test --collect:"XPlat Code Coverage"',
    "rust": "cargo llvm-cov --lcov --output-path lcov.info",
    "ruby": "bundle exec rake",
    "php": "vendor/bin/phpunit --coverage-clover clover.xml",
    "c": "gcovr --cobertura coverage.xml",
    "cpp": "gcovr --cobertura coverage.xml",
    "swift": "swift test --enable-code-coverage",
}
_COVERAGE_PROVISOS = {
    "ruby": ", with SimpleCov started in the test helper",
    "c": ", after testing a build made with `--coverage`",
    "cpp": ", after testing a build made with `--coverage`",
    "swift": ", then `llvm-cov export -format=lcov` into `lcov.info`",
}
_PEOPLE_NAMED = 3
_RANGES_NAMED = 12


def recommend(risk: FileRisk, evidence: Evidence) -> list[str]:
    steps = [
        _tests(risk, evidence),
        _coverage(risk, evidence),
        _owners(evidence),
        _whom_to_ask(evidence),
        _contract(risk, evidence),
    ]
    return [step for step in steps if step]


def next_step(risk: FileRisk, evidence: Evidence) -> str:
    if risk.band == "Safe" and evidence.loaded_as:
        return "Ordinary testing, and run the program too: the score cannot see what loads this file."
    return NEXT_STEPS[risk.band]


def _tests(risk: FileRisk, evidence: Evidence) -> str:
    if risk.role == "test":
        return f"Run it{', and the tests that use it' if evidence.tests else ''}, before and after your change."
    if evidence.tests:
        return f"Run {listing([quoted(test) for test in evidence.tests])}, before and after your change."
    if evidence.has_inline_tests:
        return "Run its inline tests, before and after your change."
    if evidence.indirect_tests:
        nearest = listing([quoted(test) for test in evidence.indirect_tests])
        return f"Add a test for the behaviour that you will change. Until then, the nearest that reach it: {nearest}."
    return "" if risk.score is None else "Add a test that pins its present behaviour: no test is known to reach it."


def _coverage(risk: FileRisk, evidence: Evidence) -> str:
    if evidence.covered_lines and evidence.covered_lines.missed and risk.role != "test":
        ranges = [f"{first}" if first == last else f"{first}-{last}" for first, last in evidence.covered_lines.missed]
        lines = "line" if len(ranges) == 1 and ranges[0].isdigit() else "lines"
        text = f"Add tests before you change {lines} {listing(ranges, _RANGES_NAMED)}, which no test runs."
        if evidence.project_coverage is None:
            return text
        return f"{text} Its coverage is {risk.coverage:g}%, against the project's {evidence.project_coverage:g}%."
    command = _COVERAGE_COMMANDS.get(risk.language or "")
    if risk.coverage is not None or not command or risk.role == "test":
        return ""
    return f"Measure its coverage with `{command}`{_COVERAGE_PROVISOS.get(risk.language or '', '')}."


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
    text = "Keep its names and signatures working. To change one, deprecate the old form first"
    if evidence.dependents:
        text += ", update the dependents in the same pull request"
        text += f", and tell those who work on them: {owners}" if owners else ""
    return text + "."
