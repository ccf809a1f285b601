"""What a file's figures mean, in sentences built from its own facts."""

from brownfield.answers.evidence import Evidence
from brownfield.answers.file_risk import FileRisk
from brownfield.languages.file_types import record_of
from brownfield.risk.score import FAN_IN_CAP
from brownfield.symbols.complexity import ComplexFunction
from brownfield.text import count, listing, quoted

YOUNG_DAYS = 30
_LONGEST_LOOP_SHOWN = 6
# From these values on, a term of the forecast is worth naming. Commits and authors count half as much each year.
_LONG_FILE, _MANY_RECENT_COMMITS, _MANY_RECENT_AUTHORS, _MANY_DEPENDENCIES = 300, 5, 3, 15


def explain(risk: FileRisk, evidence: Evidence, functions: list[ComplexFunction]) -> list[str]:
    """Says what a file's figures mean, in one paragraph for each subject that has something to tell."""
    paragraphs = [
        _role(risk),
        _dependents(risk, evidence),
        f"It is a public contract: {risk.contract_reason}." if risk.contract_reason else "",
        _complexity(functions),
        _coverage(risk, evidence),
        _cycle(risk, evidence),
        _history(risk, evidence),
        _forecast(risk, evidence),
        _hidden_coupling(evidence),
    ]
    return [paragraph for paragraph in paragraphs if paragraph]


def _role(risk: FileRisk) -> str:
    if risk.role == "source" or risk.score is None:
        return ""
    advice = {"generated": " Change its generator, not the file.", "vendored": " Prefer to change it upstream."}
    return f"Its role is {quoted(risk.role)}, so it is not ranked among the source files.{advice.get(risk.role, '')}"


def _dependents(risk: FileRisk, evidence: Evidence) -> str:
    users = evidence.dependents
    if not users:
        if risk.score is None or risk.role in ("test", "migration", "infrastructure", "manifest"):
            return ""
        if evidence.loaded_as or evidence.is_published:
            return "Its users do not show in the graph, so the score is a floor."
        if evidence.unread_users:
            kinds = listing([quoted(kind) for kind in evidence.unread_users])
            return f"Its users may be in {kinds} files, which are not read, so the score is a floor."
        if any(each.kind == "unseen_users" for each in risk.care):
            return "No use of it was found, nor of most files around it, so the score is a floor."
        if record_of(risk.language).form == "schema":
            return "No use of it was found. Its users may be outside this repository."
        if record_of(risk.language).is_markup:
            return "No use of it was found. It may be served as it is, or chosen by a name that is made at run time."
        but = " but tests" if risk.has_tests and not evidence.has_inline_tests else ""
        return f"Nothing{but} imports it, so changing it is a low risk to other files."
    text = f"{count(len(users), 'file depends', 'files depend')} on it"
    if indirect := sum(user.kind == "via" for user in users):
        text += f", {f'{indirect:,} of them ' * (indirect < len(users))}through another file"
    names = listing([quoted(user.path) for user in users[:3]])
    text += f". The most used of them are {names}." if len(users) > 3 else f": {names}."
    return text + (f" Only the first {FAN_IN_CAP} add points." if len(users) > FAN_IN_CAP else "")


def _complexity(functions: list[ComplexFunction]) -> str:
    if not functions:
        return ""
    first, *others = functions
    names = [f"{quoted(first.name)} (line {first.line}, with {first.complexity} paths through it)"]
    names += [f"{quoted(each.name)} (line {each.line}, with {each.complexity})" for each in others]
    return f"Its most complex {'functions are' if others else 'function is'} {listing(names)}."


def _coverage(risk: FileRisk, evidence: Evidence) -> str:
    if risk.score is None or risk.role == "test":
        return ""
    if risk.coverage is None and (form := record_of(risk.language).form) != "code":
        kind = "style sheet" if form == "style" else form
        return f"Coverage tools rarely measure a {kind}, and unmeasured coverage costs the full 15 points."
    if risk.coverage is None:
        text = "Coverage is unmeasured, which costs the full 15 points."
    elif (lines := evidence.covered_lines) and lines.measurable:
        text = f"Tests run {lines.covered:,} of its {count(lines.measurable, 'measurable line')} ({risk.coverage:g}%)."
    else:
        text = "The coverage report finds no line in it to run, so it misses none."
    if evidence.tests:
        return (
            f"{text} {count(len(evidence.tests), 'test file uses it or is', 'test files use it or are')} named for it."
        )
    if evidence.has_inline_tests:
        return f"{text} It has inline tests."
    if risk.has_tests:
        return f"{text} Among the tests, only helpers use it directly."
    return f"{text} No test uses it directly or is named for it."


def _cycle(risk: FileRisk, evidence: Evidence) -> str:
    cycle = "a cycle" if record_of(risk.language).needs_no_import else "an import cycle"
    text = f"It is in {cycle} of {count(evidence.cycle_size, 'file')}, which are hard to change or test apart"
    if not evidence.cycle:
        return f"{text}." if evidence.cycle_size else ""
    steps = [quoted(path) for path in evidence.cycle[1:-1]]
    if len(steps) > _LONGEST_LOOP_SHOWN:
        steps[_LONGEST_LOOP_SHOWN - 1 : -1] = [f"{len(steps) - _LONGEST_LOOP_SHOWN:,} more"]
    loop = " → ".join(["this file", *steps, "this file"])
    return f"{text}: {loop}."


def _history(risk: FileRisk, evidence: Evidence) -> str:
    if risk.commits is None:
        return ""
    if not risk.commits:
        return "No commit that this clone holds has changed it, so history says nothing about it."
    text = ""
    if risk.age_days is not None and risk.age_days < YOUNG_DAYS:
        text = f"It is {count(risk.age_days, 'day')} old (under {YOUNG_DAYS}), so it has little history to judge by. "
    if risk.bug_fixes:
        recent = f"{risk.recent_bug_fixes or 'none'} in the last six months"
        fixes = "; ".join(f"{fix.date} {quoted(fix.subject)} ({fix.sha[:7]})" for fix in evidence.latest_fixes)
        text += f"It has had {count(risk.bug_fixes, 'bug fix', 'bug fixes')} in {count(risk.commits, 'commit')}, "
        text += f"{recent}. Latest: {fixes}."
    return text.strip()


def _forecast(risk: FileRisk, evidence: Evidence) -> str:
    """Only a hotspot's forecast needs explaining: the figure itself stands at the top of the card."""
    if risk.forecast.probability is None:
        return f"There is no bug forecast, because {evidence.forecast_caveat}." if evidence.forecast_caveat else ""
    if not evidence.is_forecast_high:
        return ""
    values = {term.name: term.value for term in evidence.forecast_terms}
    causes = {
        f"it is long ({risk.lines:,} lines)": risk.lines >= _LONG_FILE,
        "it has needed fixes before": values["bug_fixes"] >= 1,
        "it changes often": values["commits"] >= _MANY_RECENT_COMMITS,
        "several people have been changing it": values["authors"] >= _MANY_RECENT_AUTHORS,
        f"it uses {risk.fan_out} other files": (risk.fan_out or 0) >= _MANY_DEPENDENCIES,
    }
    found = [cause for cause, holds in causes.items() if holds]
    return f"Its forecast is high because {listing(found, len(found))}." if found else ""


def _hidden_coupling(evidence: Evidence) -> str:
    partners = [f"{quoted(each.path)} ({each.together} of {each.out_of} commits)" for each in evidence.changes_with]
    return f"It often changes with {listing(partners)}, with no import between them." if partners else ""
