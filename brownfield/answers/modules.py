"""The repository as a few dozen modules: their sizes, dependencies, cycles, priority files and people."""

import heapq
from collections import Counter
from itertools import combinations

import msgspec

from brownfield.answers.folded import Box, Link, fold, module_cycles
from brownfield.answers.lookup import find_path
from brownfield.answers.owners import Author, Authorship, who_knows
from brownfield.history.periods import YEAR
from brownfield.mapping.forecasting import calibration_of, signs_of
from brownfield.mapping.session import Map
from brownfield.risk.forecast import chance
from brownfield.store.database import Database
from brownfield.store.history import SignedCommit, history_state
from brownfield.store.structure import Commit, Member, any_edge, latest_commits
from brownfield.text import named

_PRIORITY_FILES = 3
_COMMITS_READ = 20_000
_YEARS_OF_CHANGING_TOGETHER = 2
_FEWEST_SHARED_COMMITS = 5
_LEAST_SHARED = 0.3  # of the commits to the module that changes less
_TIMES_CHANCE = 2


class PriorityFile(msgspec.Struct, frozen=True):
    """A file that is both costly to break and likely to need a fix."""

    path: str
    score: int
    probability: float  # of a bug fix in the next six months
    priority: float  # the two multiplied


class Module(Box, frozen=True):
    """A module of the path that was asked for."""

    dependents: list[Link]  # the heaviest first, as are its dependencies
    dependencies: list[Link]
    unanalysed_files: int  # in a language whose dependencies are not read
    files_in_cycles: int
    priority_files: list[PriorityFile]  # empty where there is no forecast
    people: list[Author] | None  # the active people who know it; None where history does not tell


class ChangedTogether(msgspec.Struct, frozen=True):
    """Two modules that no edge joins, of which the first seldom changes without the second."""

    module: str
    changes_with: str
    together: int
    out_of: int


class Modules(msgspec.Struct, frozen=True):
    """A folder's modules in path order, and what shows only between them."""

    path: str  # empty for the whole repository
    modules: list[Module]
    outside: list[Box]  # those that its modules' dependents and dependencies name beyond the path
    cycles: list[list[str]]  # the groups of modules that depend on each other, the largest first
    edges_in_cycles: list[Link]  # within those groups, counting only the edges that can make a cycle
    changed_together: list[ChangedTogether]
    warnings: list[str]


def modules(project: Map, typed: str | None = None, *, depth: int | None = None) -> Modules:
    """Describes the modules of a folder, as the user typed it, or of the whole repository."""
    database, path = project.database, "" if typed is None else find_path(project, typed)
    graph, members, _ = folding = fold(database, path, depth=depth)
    dependents: dict[str, list[Link]] = {box.path: [] for box in graph.modules}
    dependencies: dict[str, list[Link]] = {box.path: [] for box in graph.modules}
    for link in sorted(graph.edges, key=lambda link: -link.count):
        dependents[link.target].append(link)
        dependencies[link.source].append(link)
    commits = _commits_by_modules(database, members)
    people, priority = _people(database, commits), _priority_files(database, members, is_whole=not path)
    described = [
        Module(
            **msgspec.structs.asdict(box),
            dependents=dependents[box.path],
            dependencies=dependencies[box.path],
            unanalysed_files=sum(file.score is None for file in members[box.path]),
            files_in_cycles=sum(file.cycle is not None for file in members[box.path]),
            priority_files=priority.get(box.path, []),
            people=people.get(box.path),
        )
        for box in graph.modules
        if not box.is_outside
    ]
    cycles, edges_in_cycles = module_cycles(database, folding)
    return Modules(
        path=path,
        modules=described,
        outside=[box for box in graph.modules if box.is_outside],
        cycles=cycles,
        edges_in_cycles=edges_in_cycles,
        changed_together=_changed_together(database, commits, members, graph.edges),
        warnings=_warnings(database, described),
    )


def _commits_by_modules(database: Database, members: dict[str, list[Member]]) -> list[tuple[Commit, set[str]]]:
    """The latest commits, each with the modules that it changed."""
    module_of = {file.id: name for name, files in members.items() for file in files}
    commits = latest_commits(database, _COMMITS_READ)
    touched = ((commit, {module_of[file] for file in commit.files if file in module_of}) for commit in commits)
    return [(commit, names) for commit, names in touched if names]


def _people(database: Database, commits: list[tuple[Commit, set[str]]]) -> dict[str, list[Author]]:
    work: dict[str, list[SignedCommit]] = {}
    for order, ((person, email, authored, _), names) in enumerate(commits):
        if person is not None:
            for name in names:
                work.setdefault(name, []).append((authored, order, person, email))
    authorship = Authorship(database)
    return {name: who_knows(authorship.of_commits(own)) for name, own in work.items()}


def _priority_files(
    database: Database, members: dict[str, list[Member]], *, is_whole: bool
) -> dict[str, list[PriorityFile]]:
    if (calibration := calibration_of(database)).caveat:
        return {}
    signs = signs_of(database, None if is_whole else [file.id for files in members.values() for file in files])
    found = {}
    for name, files in members.items():
        scored = [(file, file.score) for file in files if file.score and file.id in signs]
        weighed = [
            (score * chance(signs[file.id].strength() + calibration.offset), file, score) for file, score in scored
        ]
        found[name] = [
            PriorityFile(file.path, score, round(priority / score, 6), round(priority, 2))
            for priority, file, score in heapq.nlargest(_PRIORITY_FILES, weighed, key=lambda each: each[0])
        ]
    return found


def _changed_together(
    database: Database, commits: list[tuple[Commit, set[str]]], members: dict[str, list[Member]], links: list[Link]
) -> list[ChangedTogether]:
    since = history_state(database).head_time - _YEARS_OF_CHANGING_TOGETHER * YEAR
    recent = [sorted(names) for commit, names in commits if commit.authored >= since and commit.person is not None]
    changes = Counter(name for names in recent for name in names)
    shared = Counter(pair for names in recent for pair in combinations(names, 2))
    linked = {frozenset((link.source, link.target)) for link in links}
    found = []
    for pair, together in shared.items():
        rarer, other = sorted(pair, key=changes.__getitem__)
        # A module that is in most commits is in most of any other's, which tells nothing.
        least_share = max(_LEAST_SHARED, min(0.8, _TIMES_CHANCE * changes[other] / len(recent)))
        if together >= max(_FEWEST_SHARED_COMMITS, least_share * changes[rarer]) and frozenset(pair) not in linked:
            one, two = ([file.id for file in members[name]] for name in pair)
            # A route or a dispatch makes no link between modules, but it does explain why they change together.
            if not any_edge(database, one, two) and not any_edge(database, two, one):
                found.append(ChangedTogether(rarer, other, together, changes[rarer]))
    return sorted(found, key=lambda each: (-each.together, each.module, each.changes_with))


def _warnings(database: Database, described: list[Module]) -> list[str]:
    warnings = [history_state(database).caveat]
    if described and (caveat := calibration_of(database).caveat):
        warnings.append(f"There are no priority files, because {caveat}.")
    # Nearly every project has a few scripts, which need no warning.
    least = sum(each.lines for each in described) / 50
    if unread := [each.label for each in described if 2 * each.unanalysed_files > each.files and each.lines >= least]:
        warnings.append(
            f"Dependencies are missing for {named(unread)}, where most code is in a language that is not analysed."
        )
    return [warning for warning in warnings if warning]
