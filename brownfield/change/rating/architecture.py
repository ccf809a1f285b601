"""The rater of what a change touches."""

from collections.abc import Iterator

from brownfield.change.impact.breakage import BrokenUse
from brownfield.change.impact.changed_symbols import ChangedSymbol
from brownfield.change.impact.contracts import ContractChange
from brownfield.change.impact.symbol_users import widely_used
from brownfield.change.rating.evidence import ChangeEvidence
from brownfield.change.rating.findings import Finding, Place, found, found_at
from brownfield.change.rating.gate import gate_files
from brownfield.change.rating.rules import RULES
from brownfield.change.rating.sensitive import sensitive_code
from brownfield.change.rating.structure import worse_structure
from brownfield.change.reading.files import ChangedFile, old_paths_of, paths_of
from brownfield.change.reading.migrations import destructive_lines
from brownfield.languages.file_types import record_of
from brownfield.languages.project import grouped
from brownfield.languages.registry import family_of
from brownfield.patterns import compiled
from brownfield.repository.paths import parent, words
from brownfield.roles.conventions import folder_traits, is_example
from brownfield.roles.harmless import is_harmless
from brownfield.roles.samples import is_sample
from brownfield.roles.sensitive_names import subject_named
from brownfield.text import count, listing, named, quoted

_MANY_DEPENDENTS = 10
_ALWAYS_RUN = frozenset({"middleware", "middlewares", "initializers", "startup"})


def what_it_touches(evidence: ChangeEvidence) -> list[Finding]:
    """Findings for sensitive places, the dependency graph, and code that could not be seen."""
    return [*_places(evidence), *_graph(evidence), *_always_run(evidence), *_unknowns(evidence)]


def _places(evidence: ChangeEvidence) -> Iterator[Finding]:
    files = evidence.files
    migrations = [file for file in files if file.has_role("migration")]
    lines = [(file.path, line) for file in migrations for line in destructive_lines(file.diff)]
    what = "A destructive migration drops, renames, alters or deletes"
    yield from found_at("destructive_migration", what, lines)
    sensitive = paths_of(sensitive_code(files, evidence.change.settings))
    shown = [f"{quoted(path)} ({subject})" if (subject := subject_named(path)) else quoted(path) for path in sensitive]
    yield from found("sensitive_code", "Sensitive code changes", sensitive, shown)
    gate = paths_of(gate_files(evidence.change))
    yield from found("gate", "The gate itself changes (its settings, owners, CI or agent instructions)", gate)
    yield from found("migration", "A migration changes", paths_of(migrations))
    manifests = [file for file in files if file.has_role("manifest", "lockfile", "vendored") or file.diff.is_submodule]
    yield from found("dependencies", "Dependencies may change", paths_of(manifests))
    infrastructure = [file.path for file in files if file.has_role("infrastructure") and file.path not in gate]
    yield from found("infrastructure", "Infrastructure, access policy or configuration changes", infrastructure)


def _graph(evidence: ChangeEvidence) -> Iterator[Finding]:
    impact = evidence.impact
    broken = impact.broken_imports
    what = f"{count(len(broken), 'import is', 'imports are')} broken by a deleted or moved file, or a removed name"
    lines, names = [(each.path, each.line) for each in broken], [each.name for each in broken]
    moved = {old: f"has moved to {quoted(new)}" for new, old in old_paths_of(evidence.files).items()}
    problems = [
        f"Uses {quoted(each.name)}, which {moved.get(each.target) or f'{quoted(each.target)} no longer supplies'}"
        for each in broken
    ]
    yield from found_at("broken_import", what, lines, names, problems=problems)
    certain, possible = impact.broken_uses.certain, impact.broken_uses.possible
    what = f"{count(len(certain), 'use is', 'uses are')} broken by a removed name or a changed signature"
    yield from _found_uses("broken_use", what, certain)
    what = f"{count(len(possible), 'line')} may still use a removed name or an old signature"
    yield from _found_uses("possibly_broken_use", what, possible)
    symbols = grouped(impact.changed_symbols, lambda symbol: symbol.path)
    yield from (_contract(each, symbols.get(each.path, [])) for each in impact.contract_changes)
    yield from _widely_used(evidence)
    yield from worse_structure(impact)


def _found_uses(rule: str, what: str, uses: list[BrokenUse]) -> list[Finding]:
    lines, names = [(each.path, each.line) for each in uses], [each.name for each in uses]
    return found_at(rule, what, lines, names, problems=[each.reason[:1].upper() + each.reason[1:] for each in uses])


def _contract(change: ContractChange, symbols: list[ChangedSymbol]) -> Finding:
    """A name that is lost has no line at the head, so its place is the file's first change."""
    verbs = (("loses", change.lost), ("changes", change.altered))
    how = ", and ".join(f"{verb} {named(names)}" for verb, names in verbs if names)
    places = [Place(change.path, 1, f"The contract loses {named(change.lost)}", whole_file=True)] if change.lost else []
    names = {each.line: each.id.removeprefix(f"{each.path}::") for each in symbols if each.change != "removed"}
    for line in change.lines:
        what = quoted(names[line]) if line in names else named(change.altered)
        places.append(Place(change.path, line, f"This change to {what} can break the contract's users"))
    reason = f"The public contract {quoted(change.path)} {how}."
    return Finding("contract", RULES["contract"].level, reason, [change.path], places)


def _widely_used(evidence: ChangeEvidence) -> Iterator[Finding]:
    """A finding for changed code that many files use. They are not all counted, so it gives no exact number."""
    impact = evidence.impact
    files = [file for file in evidence.files if not file.keeps_its_logic]
    if used := widely_used(files, impact.base, impact.versions, _MANY_DEPENDENTS):
        users = sorted({user for each in used for user in each.users})
        names = named([each.name or each.path for each in used])
        reason = f"At least {len(users):,} files use {names}: {named(users)}."
        places = []
        for each in used:
            problem = f"{quoted(each.name or each.path)} is used by at least {count(len(each.users), 'file')}"
            places.append(Place(each.path, each.line or 1, problem, whole_file=not each.line))
        yield Finding("dependents", RULES["dependents"].level, reason, users, places)


def _always_run(evidence: ChangeEvidence) -> Iterator[Finding]:
    """A finding for code that runs at start-up or on every request, unlike the handler of some routes."""
    paths = []
    for file in evidence.files:
        sides = [(side, path) for side in evidence.impact.sides for path in file.paths]
        runs = {when for side, path in sides if path not in side.endpoints for when in side.runs.get(path, ())}
        # Outside its initializer function, a file that has one is ordinary code.
        is_marked = bool(runs - {"initializer"}) or ("initializer" in runs and _edits_initializer(file))
        is_shipped = file.is_source and not is_sample(file.path) and not is_example(folder_traits(parent(file.path)))
        if is_shipped and (is_marked or not _ALWAYS_RUN.isdisjoint(words(file.path))):
            paths.append(file.path)
    yield from found("start_up_or_request", "Code that runs at start-up or on each request changes", paths)


def _edits_initializer(file: ChangedFile) -> bool:
    opens, closes = (compiled(pattern).match for pattern in record_of(file.language).initializer)
    for excerpt in file.diff.before + file.diff.after:
        inside, changed = bool(opens(excerpt.heading)), set(excerpt.changed)
        for at, line in enumerate(excerpt.text.split("\n")):
            inside = bool(opens(line)) or (inside and not closes(line))
            if inside and at in changed:
                return True
    return False


def _is_unparsed(evidence: ChangeEvidence, file: ChangedFile) -> bool:
    """Code counts in any role. What is skipped for being minified or huge counts only as source, and not as styles."""
    is_skipped = any(row.skipped for row in evidence.impact.mapped(file))
    is_source = file.has_role("source") and not is_harmless(file.path)
    return file.path in evidence.impact.unparsed and (is_source or not is_skipped)


def _unknowns(evidence: ChangeEvidence) -> Iterator[Finding]:
    """Findings for code that could not be analysed, so that missing knowledge never passes for low risk."""
    impact, unmapped = evidence.impact, evidence.unmapped_code()
    foreign = [file for file in unmapped if not family_of(file.language)]
    languages = listing(sorted({file.language or "" for file in foreign}))
    what = f"Code in {languages} is not analysed, so its users are unknown"
    yield from found("not_analysed", what, paths_of(foreign))
    scripts = [file.path for file in evidence.files if file.is_code_without_language or file.is_schema]
    yield from found("not_analysed", "Scripts, build rules and schemas are not analysed", scripts)
    templates = [file.path for file in evidence.files if file.changes_template_logic]
    yield from found("not_analysed", "The logic in templates is not analysed", templates)
    if impact.head is None:
        code = [
            file.path for file in evidence.files if file.has_role("source", "generated") and family_of(file.language)
        ]
        yield from found("no_graph", "Without both commits, broken imports could not be ruled out", code)
        return
    if any(file.is_source for file in evidence.files):
        yield from found("missing_files", "This clone lacks files that may use the change", impact.missing)
    excluded = [file.path for file in unmapped if family_of(file.language)]
    yield from found("not_mapped", "Code is left out of the map, so its users are unknown", excluded)
    unparsed = [file.path for file in evidence.files if _is_unparsed(evidence, file)]
    if any(file.is_source or file.role == "manifest" for file in evidence.files):
        # The change may be what broke these, or may break what they use.
        unparsed = sorted({*unparsed, *impact.failed})
    shown = [f"{quoted(path)} ({impact.unparsed[path]})" for path in unparsed]
    yield from found("not_parsed", "Code could not be read in full", unparsed, shown)
