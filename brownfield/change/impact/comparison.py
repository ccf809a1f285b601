"""What only the graphs of the base and the head can tell."""

import msgspec

from brownfield.answers.owners import partners_of
from brownfield.answers.related_tests import is_test_support
from brownfield.change.impact.broken import BrokenImport, broken_imports
from brownfield.change.impact.contracts import ContractChange, contract_changes
from brownfield.change.impact.new_cycles import NewCycle, new_cycles
from brownfield.change.impact.side import Side, imports_in_cycles, read_side, tests_reaching
from brownfield.change.impact.two_maps import Sides
from brownfield.change.reading.files import ChangedFile, old_paths_of, paths_of
from brownfield.languages.links import NOT_RESOLVED
from brownfield.mapping.session import Map
from brownfield.mapping.sync import Synced
from brownfield.mapping.syntax import with_syntax_checked
from brownfield.repository.paths import ancestors, parent
from brownfield.store.database import Database
from brownfield.store.files import File, Gap, manifest_problems
from brownfield.store.history import history_state
from brownfield.text import quoted

_USUALLY = 0.5
# In a sweeping change, the partners of every file touched in passing are noise.
_MOST_FILES_WITH_COMPANIONS = 50


class Companion(msgspec.Struct, frozen=True):
    path: str
    changes_with: str
    together: int
    out_of: int


class Impact(msgspec.Struct, frozen=True):
    """Empty where there is no graph at all. With a diff alone there is a base, but no head."""

    base: Side = Side()
    head: Side | None = None
    dependents: list[str] = []  # outside the change, and not tests
    tests_to_run: list[str] = []
    usually_changed_too: list[Companion] = []
    broken_imports: list[BrokenImport] = []
    new_cycles: list[NewCycle] = []
    contract_changes: list[ContractChange] = []
    unparsed: dict[str, str] = {}  # changed files, and any that a resolver failed on, each with the reason
    failed: list[str] = []  # files anywhere that a resolver failed on
    missing: list[str] = []  # files anywhere whose contents this clone lacks
    caveats: list[str] = []

    @property
    def sides(self) -> list[Side]:
        return [self.head, self.base] if self.head else [self.base]

    def mapped(self, file: ChangedFile) -> list[File]:
        """Its row at the head, and its row at the base where the head has nothing at that path."""
        head = self.head.files if self.head else {}
        rows = [head.get(path) or self.base.files.get(path) for path in file.paths]
        return [row for row in rows if row]


def compare_sides(project: Map, files: list[ChangedFile], sides: Sides, head: Synced, merge_base: str) -> Impact:
    """Call with the map at the head. It is left at the merge base."""
    database, paths = project.database, _all_paths(files)
    after, looping = read_side(database, paths), imports_in_cycles(database)
    reaching = tests_reaching(database, list(after.files.values()))
    failed = database.column("SELECT path FROM marks JOIN files ON id = target WHERE kind = 'failed' ORDER BY path")
    unparsed, problems = _unparsed(project, after, failed), manifest_problems(database)
    missing = database.column("SELECT path FROM files WHERE blob = '' ORDER BY path")
    base = sides.turn_to(merge_base, with_lines=False)
    before = read_side(database, paths)
    gone = [file for path, file in before.files.items() if path not in after.files]
    tests = _tests_to_run(files, [after, before], reaching + tests_reaching(database, gone))
    return Impact(
        base=before,
        head=after,
        dependents=_dependents(paths, [after, before]),
        tests_to_run=[test for test in tests if test in head.linker.snapshot.blobs],
        usually_changed_too=_companions(database, files, before),
        broken_imports=broken_imports(
            files,
            base=base.linker,
            head=head.linker,
            disturbed=base.disturbed,
            unreadable={*unparsed, *missing},
        ),
        new_cycles=new_cycles(looping, base=before, head=after, old_paths=old_paths_of(files)),
        contract_changes=contract_changes(files, before, base.linker, head.linker),
        unparsed=unparsed,
        failed=failed,
        missing=missing,
        caveats=_caveats(database, files, problems),
    )


def impact_on_base(database: Database, files: list[ChangedFile]) -> Impact:
    paths = _all_paths(files)
    before = read_side(database, paths)
    return Impact(
        base=before,
        dependents=_dependents(paths, [before]),
        tests_to_run=_tests_to_run(files, [before], tests_reaching(database, list(before.files.values()))),
        usually_changed_too=_companions(database, files, before),
        caveats=_caveats(database, files, manifest_problems(database)),
    )


def impact_without_graph(files: list[ChangedFile]) -> Impact:
    return Impact(tests_to_run=_tests_to_run(files, [], []))


def _all_paths(files: list[ChangedFile]) -> list[str]:
    return [path for file in files for path in file.paths]


def _unparsed(project: Map, side: Side, failed: list[str]) -> dict[str, str]:
    return dict.fromkeys(failed, NOT_RESOLVED) | {
        file.path: file.skipped or f"it has a syntax error at line {file.error_line}"
        for file in with_syntax_checked(project.repository, list(side.files.values()))
        if file.skipped or file.error_line > 0
    }


def _caveats(database: Database, files: list[ChangedFile], problems: list[Gap]) -> list[str]:
    folders = {folder for file in files if file.is_source for folder in ancestors(file.path)}
    caveats = [
        f"Dependents may be missing, because {quoted(problem.path)} could not be used in full: {problem.reason}"
        for problem in problems
        if parent(problem.path) in folders
    ]
    return list(filter(None, [*caveats, history_state(database).caveat]))


def _dependents(paths: list[str], sides: list[Side]) -> list[str]:
    return sorted({user for side in sides for users in side.users.values() for user in users}.difference(paths))


def _tests_to_run(files: list[ChangedFile], sides: list[Side], reaching: list[str]) -> list[str]:
    """The changed tests, then the changed files' own, then the rest by distance."""
    changed = paths_of([file for file in files if file.changes_tests and file.language])
    own = [test for side in sides for file in files for path in file.paths for test in side.tests.get(path, ())]
    gone = {file.diff.old_path for file in files if file.diff.status in ("deleted", "renamed")}
    return [test for test in dict.fromkeys(changed + own + reaching) if test not in gone and not is_test_support(test)]


def _companions(database: Database, files: list[ChangedFile], before: Side) -> list[Companion]:
    changed = set(_all_paths(files))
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
