"""Works out a change's impact by comparing the graphs of its base and its head."""

import msgspec

from brownfield.answers.named_tests import named_tests
from brownfield.answers.selection.records import Selection
from brownfield.change.impact import breakage
from brownfield.change.impact.broken_uses import Breaks, broken_uses
from brownfield.change.impact.changed_symbols import ChangedSymbol, changed_symbols
from brownfield.change.impact.contracts import ContractChange, contract_changes
from brownfield.change.impact.doubts import Doubts
from brownfield.change.impact.invented import InventedImport, InventedImports
from brownfield.change.impact.merge import MergeOutcome
from brownfield.change.impact.named_files import still_named
from brownfield.change.impact.new_cycles import NewCycles, new_cycles
from brownfield.change.impact.new_violations import NewViolations, new_violations
from brownfield.change.impact.selected_tests import tests_for_change, tests_for_diff
from brownfield.change.impact.tested import tested_paths
from brownfield.change.impact.true_roles import with_true_roles
from brownfield.change.impact.undeclared import UndeclaredImport, UndeclaredImports
from brownfield.change.impact.versions import Versions, search_in
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.links import NOT_RESOLVED
from brownfield.mapping.session import Map
from brownfield.mapping.sides import Side
from brownfield.mapping.syntax import with_syntax_checked
from brownfield.repository.paths import ancestors, parent
from brownfield.store.database import Database
from brownfield.store.files import File, files_at, manifest_problems, miswired_files
from brownfield.store.history import history_state, partners_of
from brownfield.store.impact import Neighbourhood, failed_paths, neighbourhood, unreadable_paths
from brownfield.text import named, quoted

_USUALLY = 0.5
# In a sweeping change, the partners of every file touched in passing are noise.
_MOST_FILES_WITH_COMPANIONS = 50


class Companion(msgspec.Struct, frozen=True):
    """A file that history says usually changes with a changed one, but that this change leaves alone."""

    path: str
    changes_with: str
    together: int
    out_of: int


class Impact(msgspec.Struct, frozen=True):
    """What the graph says of a change. With a bare diff there is no head, and outside a repository no base either."""

    base: Neighbourhood = Neighbourhood()
    head: Neighbourhood | None = None
    dependents: list[str] = []  # outside the change, and not tests
    selection: Selection = Selection()  # the tests to run
    tested: set[str] = set()  # the changed source files that an added or altered test reaches
    usually_changed_too: list[Companion] = []
    broken_imports: list[breakage.BrokenImport] = []
    broken_uses: Breaks = Breaks()
    invented_imports: list[InventedImport] = []
    undeclared_imports: list[UndeclaredImport] = []
    changed_symbols: list[ChangedSymbol] = []
    new_cycles: NewCycles = NewCycles()
    new_violations: NewViolations = NewViolations()
    contract_changes: list[ContractChange] = []
    unparsed: dict[str, str] = {}  # changed files, and any that a resolver failed on, each with the reason
    failed: list[str] = []  # files anywhere that a resolver failed on
    missing: list[str] = []  # files anywhere whose contents this clone lacks
    caveats: list[str] = []
    merge: MergeOutcome = MergeOutcome()
    versions: Versions | None = None  # for further questions about symbols, while the sides are open

    @property
    def sides(self) -> list[Neighbourhood]:
        """The head, if there is one, and the base."""
        return [self.head, self.base] if self.head else [self.base]

    def mapped(self, file: ChangedFile) -> list[File]:
        """A changed file's rows in the map: for each of its paths the head's, or else the base's."""
        head = self.head.files if self.head else {}
        rows = [head.get(path) or self.base.files.get(path) for path in file.paths]
        return [row for row in rows if row]


def compare_sides(project: Map, files: list[ChangedFile], *, base: Side, head: Side, head_sha: str) -> Impact:
    """What the change reaches, breaks and leaves out, by the graphs from before and after it."""
    before, after = _neighbourhood(base, files), _neighbourhood(head, files)
    failed, missing = failed_paths(head.database), unreadable_paths(head.database)
    unparsed = dict.fromkeys(failed, NOT_RESOLVED) | _unparsed(project, list(after.files.values()))
    old, new = search_in(project, base), search_in(project, head)
    versions, doubts = Versions(files, base=old, head=new), Doubts(files, base.linker, head.linker)
    imports = breakage.broken_imports(files, doubts, base=base, head=head, unreadable={*unparsed, *missing})
    uses = broken_uses(versions, doubts, imports)
    reported = {(each.path, each.line) for each in imports} | {(each.path, each.line) for each in uses.certain}
    unfound = {(each.path, each.line): each for each in still_named(files, before, versions)}
    uses = Breaks(uses.certain, uses.possible + [unfound[place] for place in sorted(unfound.keys() - reported)])
    invented = InventedImports(files, doubts, versions, base=base, head=head, head_sha=head_sha)
    invented_imports = invented.find(reported, {*unparsed, *missing})
    reported.update((each.path, each.line) for each in invented_imports)
    crossed = new_violations(files, base=base, head=head)
    return Impact(
        base=before,
        head=after,
        dependents=_dependents(files, [after, before]),
        selection=tests_for_change(files, versions, base=base, head=head),
        usually_changed_too=_companions(base.database, files, before),
        tested=tested_paths(with_true_roles(files, [after, before]), after.files, head.database, versions),
        broken_imports=imports,
        broken_uses=uses,
        invented_imports=invented_imports,
        undeclared_imports=UndeclaredImports(files, versions, base=base, head=head).find(reported),
        changed_symbols=changed_symbols(versions.files),
        new_cycles=new_cycles(files, base=base.database, head=head.database),
        new_violations=crossed,
        contract_changes=contract_changes(files, versions, base=base, head=head),
        unparsed=unparsed,
        failed=failed,
        missing=missing,
        caveats=_caveats(head.database, files) + crossed.caveats,
        versions=versions,
    )


def impact_on_base(files: list[ChangedFile], base: Side) -> Impact:
    """The impact of a bare diff, which has no head to map."""
    before = _neighbourhood(base, files)
    return Impact(
        base=before,
        dependents=_dependents(files, [before]),
        selection=tests_for_diff(files, base),
        usually_changed_too=_companions(base.database, files, before),
        caveats=_caveats(base.database, files),
    )


def impact_without_graph(files: list[ChangedFile]) -> Impact:
    """The impact of a diff outside any repository: only the tests that it changes are known."""
    return Impact(selection=tests_for_diff(files, None))


def _all_paths(files: list[ChangedFile]) -> set[str]:
    return {path for file in files for path in file.paths}


def _neighbourhood(side: Side, files: list[ChangedFile]) -> Neighbourhood:
    rows = files_at(side.database, _all_paths(files))
    return neighbourhood(side.database, rows, named_tests(side.database, rows))


def _unparsed(project: Map, files: list[File]) -> dict[str, str]:
    return {
        file.path: file.skipped or f"it has a syntax error at line {file.error_line}"
        for file in with_syntax_checked(project, files)
        if file.skipped or file.error_line > 0
    }


def _caveats(database: Database, files: list[ChangedFile]) -> list[str]:
    folders = {folder for file in files if file.is_source for folder in ancestors(file.path)}
    caveats = [
        f"Dependents may be missing, because {quoted(problem.path)} could not be used in full: {problem.reason}"
        for problem in manifest_problems(database)
        if parent(problem.path) in folders
    ]
    if folders and (miswired := sorted({path for _, path in miswired_files(database)})):
        caveats.append(f"Dependents may be missing, because wiring failed on {named(miswired)}.")
    return list(filter(None, [*caveats, history_state(database).caveat]))


def _dependents(files: list[ChangedFile], sides: list[Neighbourhood]) -> list[str]:
    return sorted({user for side in sides for users in side.users.values() for user in users} - _all_paths(files))


def _companions(database: Database, files: list[ChangedFile], before: Neighbourhood) -> list[Companion]:
    changed = _all_paths(files)
    edited = [file for file in files if file.is_written_here and not file.has_role("docs", "test")]
    candidates = [
        Companion(partner.path, file.path, partner.together, partner.out_of)
        for file in sorted(edited, key=lambda file: -file.lines_changed)[:_MOST_FILES_WITH_COMPANIONS]
        if (row := before.files.get(file.diff.old_path))
        for partner in partners_of(database, row.id, least_share=_USUALLY)
        if partner.path not in changed
    ]
    strongest: dict[str, Companion] = {}
    for each in sorted(candidates, key=lambda each: (-each.together / each.out_of, -each.together, each.path)):
        strongest.setdefault(each.path, each)
    return list(strongest.values())
