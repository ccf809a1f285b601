"""The graph folded to packages or folders, which `modules` describes and `export` draws."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

import msgspec

from brownfield.graph.components import strong_components
from brownfield.graph.folding import fold_to_depth, fold_to_fit
from brownfield.repository.paths import ancestors, is_within, parent
from brownfield.store.database import Database
from brownfield.store.structure import Member, cycle_edges, module_members, written_edges

MOST_MODULES = 30
_MOST_MODULES_OUTSIDE = 10
_LINES_OF_ANY_FILE = 10  # added to each file's size, so that empty and generated ones count for something


class Box(msgspec.Struct, frozen=True):
    """A module: a folder's source files, without those that lie in another module below it."""

    path: str  # empty for the root
    files: int
    lines: int  # not blank, and not generated
    is_partial: bool  # some of the folder's files are in other modules
    is_outside: bool  # it lies outside the path that was asked for, and holds only the files that touch that path

    @property
    def label(self) -> str:
        """Its name for a reader: the folder, with `/*` where it is only what other modules leave of that."""
        return f"{self.path or '.'}{'/*' * self.is_partial}"


class Link(msgspec.Struct, frozen=True):
    """One module's dependency on another."""

    source: str
    target: str
    count: int  # of edges between their files


class FoldedGraph(msgspec.Struct, frozen=True):
    """Modules and the dependencies between them, in path order."""

    modules: list[Box]
    edges: list[Link]


class Folding(NamedTuple):
    """A folded graph, with the files of each module that is not outside."""

    graph: FoldedGraph
    members: dict[str, list[Member]]
    file_edges: dict[int, list[int]]  # by source, all the `written_edges` of the map


def fold(database: Database, path: str, *, depth: int | None = None, keeps_few_files: bool = False) -> Folding:
    """Folds a mapped folder to `depth` levels, or to about 30 modules, and adds the modules outside that touch it.

    With `keeps_few_files`, each file is a module of its own where there is room for that.
    """
    inside, edges = module_members(database, path), written_edges(database)
    others = _modules_outside(database, path, inside, edges) if path else {}
    room = MOST_MODULES - min(len(others), _MOST_MODULES_OUTSIDE)
    if [each.path for each in inside] == [path] or (keeps_few_files and depth is None and len(inside) <= room):
        members = {each.path: [each] for each in inside}
    elif depth is None:
        members = _grouped(inside, _fitted(inside, room))
    else:
        members = _grouped(inside, fold_to_depth(_folders(inside), path, depth))
    everything = dict(sorted((members | others).items()))
    partial = {folder for name in everything for folder in ancestors(name)}
    boxes = [
        Box(name, len(files), sum(each.lines for each in files), name in partial, name in others)
        for name, files in everything.items()
    ]
    return Folding(FoldedGraph(boxes, _links(everything, set(others), edges)), members, edges)


def module_cycles(database: Database, folding: Folding) -> tuple[list[list[str]], list[Link]]:
    """The groups of modules that depend on each other, the largest first, and the links that join each group.

    Only the edges that make cycles of files count. Small folders that were merged to make room are taken apart again,
    as merging makes cycles that are not there.
    """
    if not _groups(folding.graph.edges):
        return [], []
    pieces: dict[str, list[Member]] = {}
    module_of: dict[str, str] = {}
    for box in (box for box in folding.graph.modules if not box.is_outside):
        files = folding.members[box.path]
        own = _grouped(files, fold_to_depth(_folders(files), box.path, 1)) if box.is_partial else {box.path: files}
        pieces |= own
        module_of |= dict.fromkeys(own, box.path)
    links = _links(pieces, set(), cycle_edges(database))
    found, counts = _groups(links), Counter[tuple[str, str]]()
    group_of = {piece: number for number, group in enumerate(found) for piece in group}
    groups = {tuple(sorted({module_of[piece] for piece in group})) for group in found}
    for link in links:
        if link.source in group_of and group_of[link.source] == group_of.get(link.target):
            counts[module_of[link.source], module_of[link.target]] += link.count
    cycles = sorted((list(group) for group in groups if len(group) > 1), key=lambda group: (-len(group), group))
    return cycles, [Link(a, b, count) for (a, b), count in sorted(counts.items()) if a != b]


def _groups(links: list[Link]) -> list[list[str]]:
    successors: dict[str, list[str]] = {}
    for link in links:
        successors.setdefault(link.source, []).append(link.target)
    return strong_components(successors)


def _folders(files: list[Member]) -> set[str]:
    return {parent(file.path) for file in files}


def _modules_outside(
    database: Database, path: str, inside: list[Member], edges: dict[int, list[int]]
) -> dict[str, list[Member]]:
    """The files outside a path that use or are used by one inside, by module."""
    everything, ids = module_members(database, ""), {each.id for each in inside}
    used = set(chain.from_iterable(edges.get(file, ()) for file in ids))
    touching = [
        each
        for each in everything
        if (each.id in used or not ids.isdisjoint(edges.get(each.id, ()))) and not is_within(each.path, path)
    ]
    # Where there is room, they go by the names that they have in the whole repository's modules.
    room, usual = max(_MOST_MODULES_OUTSIDE, MOST_MODULES - len(inside)), _fitted(everything, MOST_MODULES)
    modules = _grouped(touching, usual)
    return modules if len(modules) <= room else _grouped(touching, _fitted(touching, room))


def _fitted(files: list[Member], most: int) -> dict[str, str]:
    sizes = Counter[str]()
    for file in files:
        sizes[parent(file.path)] += _LINES_OF_ANY_FILE + file.lines
    return fold_to_fit(sizes, {each.package for each in files}, most)


def _grouped(files: list[Member], module_of_folder: dict[str, str]) -> dict[str, list[Member]]:
    groups: dict[str, list[Member]] = {}
    for file in files:
        groups.setdefault(module_of_folder[parent(file.path)], []).append(file)
    return groups


def _links(modules: dict[str, list[Member]], outside: set[str], edges: dict[int, list[int]]) -> list[Link]:
    module_of = {file.id: name for name, files in modules.items() for file in files}
    links = []
    for source, files in modules.items():
        counts = Counter(map(module_of.get, chain.from_iterable(edges.get(file.id, ()) for file in files)))
        wanted = [name for name in counts if name is not None and name != source and not {source, name} <= outside]
        links += [Link(source, target, counts[target]) for target in sorted(wanted)]
    return links
