"""What depends on this, by distance, and which tests reach it?"""

from typing import TYPE_CHECKING

import msgspec

from brownfield.answers.caveats import unread_parts, unseen_edges
from brownfield.answers.lookup import TypedSymbol, find_path_or_symbol
from brownfield.answers.selection.suite import Suite
from brownfield.answers.selection.targets import tests_for_path
from brownfield.answers.unread import UnreadFiles
from brownfield.mapping.identity import answers_identity
from brownfield.mapping.reports import mapped_reports
from brownfield.mapping.session import Map
from brownfield.store.files import Node, file_at, manifest_problems, paths_within

if TYPE_CHECKING:
    from brownfield.answers.symbol_records import SymbolBlast


class Reached(msgspec.Struct, frozen=True, gc=False):
    """A file that depends on the one asked about, directly or through others."""

    path: str
    distance: int
    through: str  # the nearer file that it depends on
    score: int | None


class Blast(msgspec.Struct, frozen=True):
    """All that depends on a file or folder, and the tests that reach it, the nearest first."""

    path: str
    dependents: list[Reached]
    tests: list[Reached]
    tests_to_run: list[str]  # as `tests` lists them, at any distance: also those that reach it by no edge
    warnings: list[str]


def blast_radius(
    project: Map, typed: str, *, depth: int | None = None, thorough: bool = False
) -> "Blast | SymbolBlast":
    """Finds what depends on a path or symbol, up to `depth` steps away. For a folder, only what lies outside it."""
    database, path = project.database, find_path_or_symbol(project, typed)
    if isinstance(path, TypedSymbol):
        return _of_symbol(project, path, depth, thorough)
    start, suite = paths_within(database, path), Suite.of_map(project)
    walk = suite.walk
    dependents: list[Reached] = []
    tests: list[Reached] = []
    for distance, (ring, met) in enumerate(suite.rings_with_tests(list(start)), 1):
        others = {file: nearer for file, nearer in ring.dependents.items() if walk.nodes[file].role != "test"}
        dependents += _riskiest_first(walk.nodes, others, distance)
        tests += _riskiest_first(walk.nodes, {test: ring.nearer_to(test) for test in met}, distance)
        if distance == depth:
            break
    file = file_at(database, *start.values()) if len(start) == 1 else None
    warnings = (
        unseen_edges(database, [file])[file.path] + unread_parts(file, manifest_problems(database)) if file else []
    )
    warnings += UnreadFiles(database).warnings(file) if file else []
    to_run = tests_for_path(project, suite, path).paths
    return Blast(path, dependents, tests, to_run, warnings)


def _of_symbol(project: Map, typed: TypedSymbol, depth: int | None, thorough: bool) -> "SymbolBlast":
    from brownfield.answers.symbol_records import SymbolBlast
    from brownfield.store.answers import remembered

    def work_out() -> tuple[SymbolBlast, bool]:
        from brownfield.answers.symbol_blast import symbol_blast

        return symbol_blast(project, typed, depth=depth, thorough=thorough)

    question = (answers_identity(), typed, depth, thorough, mapped_reports(project.database))
    return remembered(project.database, project.cache, question, SymbolBlast, work_out)


def _riskiest_first(nodes: dict[int, Node], ring: dict[int, int], distance: int) -> list[Reached]:
    reached = (Reached(nodes[file].path, distance, nodes[near].path, nodes[file].score) for file, near in ring.items())
    return sorted(reached, key=lambda each: (1 if each.score is None else -each.score, each.path))
