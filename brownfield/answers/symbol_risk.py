"""Why is this symbol risky? For a file: its functions, those that need most care first."""

from collections import defaultdict

import msgspec

from brownfield.answers.care import CareFinder
from brownfield.answers.caveats import coverage_warnings
from brownfield.answers.lookup import TypedSymbol, find_file
from brownfield.answers.symbol_blast import blast_of
from brownfield.answers.symbol_caveats import search_limits, unparsed_holders
from brownfield.answers.symbol_lookup import find_symbol, heading_of, users_of
from brownfield.answers.symbol_records import Place, SymbolBlast, SymbolCard, SymbolRanking, SymbolRisk, User
from brownfield.coverage.lines import LineCoverage
from brownfield.history.line_history import Lines, commits_touching, ranges_in_older_text
from brownfield.history.periods import SIX_MONTHS, date_of, today
from brownfield.languages.binding.definitions import Definition
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.mapping.extraction import normalised
from brownfield.mapping.session import Map
from brownfield.repository.git import GitError
from brownfield.repository.paths import on_disk
from brownfield.repository.snapshot import MAX_FILE_BYTES
from brownfield.risk.score import band_of
from brownfield.store.coverage import line_coverage
from brownfield.store.files import File, files_at
from brownfield.store.history import Fix, former_names, history_state, latest_fixes
from brownfield.symbols.complexity import HIGH_COMPLEXITY, functions_of
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.naming import outlined_file
from brownfield.symbols.reach import Step, UsersWalk
from brownfield.symbols.search import SymbolSearch
from brownfield.text import count, listing, named

_FIXES_SHOWN = 5
_MANY_FILES = 10


def symbol_card(project: Map, typed: TypedSymbol) -> SymbolCard:
    """A symbol's users, complexity, coverage and bug fixes, with advice."""
    search = SymbolSearch(SymbolIndex.of_map(project), project.database, bounded=True)
    symbol = find_symbol(project, search.index, typed)
    [file], blast = files_at(project.database, [symbol.file.path]), blast_of(project, search, symbol)
    record = _FileRecord(project, search.index, file, [symbol])
    users, tests = ([user for user in found if user.distance == 1] for found in (blast.users, blast.tests))
    risk = record.risk(symbol, users, tests, blast.possible_users)
    cut_short = ["Tests further away are left out. `brownfield blast --thorough` lists all."] * bool(blast.not_followed)
    return SymbolCard(
        **msgspec.structs.asdict(risk),
        file_score=file.score,
        file_band=None if file.score is None else band_of(file.score),
        file_care=CareFinder(project).of([file])[file.id],
        direct_users=users,
        tests=blast.tests,
        tests_to_run=blast.tests_to_run,
        latest_fixes=record.fixes(symbol)[:_FIXES_SHOWN],
        recommendation=_recommend(risk, blast),
        warnings=blast.warnings + cut_short + record.warnings,
    )


def rank_symbols(project: Map, typed: str) -> SymbolRanking:
    """A file's functions and methods, by `_weight`. Local functions and inline tests are left out."""
    file, search = find_file(project, typed), SymbolSearch(SymbolIndex.of_map(project), project.database, bounded=True)
    functions = functions_of(outlined_file(search.index, file.path), file)
    record = _FileRecord(project, search.index, file, functions)
    steps: dict[tuple[Definition, bool, bool], list[Step]] = defaultdict(list)
    for step in UsersWalk(search).steps_to(functions):
        if not step.is_import:
            steps[step.reaches, step.found.certain, step.in_tests].append(step)
    groups = ((True, False), (True, True), (False, False))  # users, tests, and possible users
    risks = [record.risk(each, *(users_of(steps[each, *group], 1) for group in groups)) for each in functions]
    warnings = unparsed_holders(search, functions) + search_limits(search) + record.warnings
    return SymbolRanking(file.path, sorted(risks, key=lambda risk: (-_weight(risk), risk.line)), warnings)


def _weight(risk: SymbolRisk) -> float:
    """A heuristic order, not a score: doubling any of the four figures counts the same."""
    untested = 2 - (risk.coverage or 0) / 100
    return (1 + risk.users) * (risk.complexity or 1) * (1 + (risk.bug_fixes or 0)) * untested


class _FileRecord:
    """What coverage and history say of some symbols of one file. Its history is read once for all of them."""

    def __init__(self, project: Map, index: SymbolIndex, file: File, symbols: list[Definition]) -> None:
        database = project.database
        self.warnings = coverage_warnings(project, [file]).get(file.path, [])
        self._lines = line_coverage(database, file.path)
        self._fixes = latest_fixes(database, file.id, None)
        self._commits: dict[Definition, set[str]] = {}
        history = history_state(database)
        self.warnings += [history.caveat] if history.caveat else []
        if history.head and history.status != "missing":
            declarations = [each for symbol in symbols for each in symbol.overloads]
            ranges = [(each.symbol.first_line, each.symbol.last_line) for each in declarations]
            try:
                touching = _commits_touching(project, history.head, file, index.text(file.path), ranges)
            except GitError:
                self.warnings.append("Bug fixes are unknown, as this clone lacks old versions of the file.")
            else:
                for declaration, commits in zip(declarations, touching, strict=True):
                    self._commits.setdefault(declaration.first_overload, set()).update(commits)

    def fixes(self, symbol: Definition) -> list[Fix]:
        """The bug fixes that changed a symbol's lines, the newest first."""
        return [fix for fix in self._fixes if fix.sha in self._commits.get(symbol, ())]

    def risk(self, symbol: Definition, users: list[User], tests: list[User], possible: list[User]) -> SymbolRisk:
        """A symbol's figures, given its direct uses."""
        lines, fixes, has_history = self._coverage(symbol), self.fixes(symbol), symbol in self._commits
        recent_since = date_of(today() - SIX_MONTHS)
        return SymbolRisk(
            **heading_of(symbol),
            complexity=max(each.symbol.complexity for each in symbol.overloads) or None,
            users=len({(user.path, user.inside) for user in users}),
            user_files=len({user.path for user in users}),
            possible_users=len({(user.path, user.inside) for user in possible}),
            direct_tests=len({test.path for test in tests}),
            coverage=lines.percent if lines else None,
            missed_lines=lines.missed if lines else [],
            commits=len(self._commits[symbol]) if has_history else None,
            bug_fixes=len(fixes) if has_history else None,
            recent_bug_fixes=sum(fix.date >= recent_since for fix in fixes) if has_history else None,
        )

    def _coverage(self, symbol: Definition) -> LineCoverage | None:
        """A function's heading runs when it is declared, so that counts only where nothing follows it."""
        if self._lines is None:
            return None
        measurable: list[int] = []
        for each in (overload.symbol for overload in symbol.overloads):
            own = [line for line in self._lines.measurable if each.first_line <= line <= each.last_line]
            measurable += ([line for line in own if line > each.line] or own) if each.kind in CALLABLE_KINDS else own
        covered = sorted(set(measurable).intersection(self._lines.covered))
        return LineCoverage(sorted(set(measurable)), covered) if measurable else None


def _commits_touching(project: Map, head: str, file: File, text: bytes, ranges: list[Lines]) -> list[list[str]]:
    """The commits that changed each range of the file as it is now, edits that are not committed included."""
    git = project.repository.git
    committed = git.attempt("rev-parse", "--verify", f"{head}:{on_disk('', file.path)}") if git else None
    if not git or not committed:
        return [[] for _ in ranges]
    blob = committed.decode().strip()
    old = normalised(git.read_blob(blob, MAX_FILE_BYTES) or b"") if blob != file.blob else text
    at_head = ranges if old == text else ranges_in_older_text(old, text, ranges)
    return commits_touching(git, head, former_names(project.database, file.id) or [file.path], blob, at_head)


def _recommend(risk: SymbolRisk, blast: SymbolBlast) -> list[str]:
    advice = []
    if blast.tests:
        advice.append(f"Run {named(blast.tests_to_run or list(dict.fromkeys(test.path for test in blast.tests)))}.")
    else:
        possible = blast.tests_to_run
        others = f"Try {named(possible)}, which may; add one if none does" if possible else "Add one"
        advice.append(f"No test was found that certainly reaches it. {others}.")
    if risk.missed_lines:
        advice.append(f"Add tests for the lines that none ran: {listing(list(map(str, risk.missed_lines)), 8)}.")
    if (risk.complexity or 0) > HIGH_COMPLEXITY:
        advice.append(f"It has {risk.complexity} paths through it. Pin down the ones that you change with tests first.")
    if risk.bug_fixes:
        advice.append("Read its bug fixes first, so that your change does not undo one.")
    if family := [each.id for each in blast.overrides + blast.overridden_by]:
        advice.append(f"Keep its signature in step with {named(family)}.")
    if risk.user_files >= _MANY_FILES:
        advice.append(f"{risk.user_files:,} files use it, so prefer a change that they need not follow.")
    places = [Place(user.path, user.line) for user in blast.possible_users] + blast.mentions
    if unbound := [f"{place.path}:{place.line}" for place in places]:
        advice.append(f"Before a rename, check {count(len(unbound), 'place')} that may mean it: {named(unbound)}.")
    return advice
