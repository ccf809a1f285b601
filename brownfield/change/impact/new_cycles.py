"""The cycles that a change closes, between files or between folders, where a reviewer would want to know."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import filterfalse, pairwise

import msgspec

from brownfield.change.reading.files import ChangedFile, old_paths_of
from brownfield.languages.file_types import language_of, record_of
from brownfield.repository.paths import ancestors, basename, parent, shared_folder
from brownfield.store.cycles import cycle_members, imports_leaving, imports_of, imports_within
from brownfield.store.database import Database
from brownfield.store.files import Edge

# Where files need no import, a group that spans no new folder must grow by this many files to be worth a finding.
_SHARP_GROWTH = 10


class NewCycle(msgspec.Struct, frozen=True):
    """A loop of imports that the change closes."""

    files: list[str]  # those in the loop
    loop: list[Edge]  # from an edge that the change adds
    group_size: int  # how many files now depend on each other, in this loop and others


class NewFolderCycle(msgspec.Struct, frozen=True):
    """Folders side by side that the change makes depend on each other, though none of their files do."""

    folders: list[str]
    edges: list[Edge]  # one from each folder to the next; the change adds the first


class NewCycles(msgspec.Struct, frozen=True):
    """All that a change adds of both kinds."""

    of_files: list[NewCycle] = []
    of_folders: list[NewFolderCycle] = []


def new_cycles(files: list[ChangedFile], *, base: Database, head: Database) -> NewCycles:
    """Compares the maps from before and after a change. A file that is renamed keeps its place in any old cycle."""
    old_paths = old_paths_of(files)
    known = {(edge.source, edge.target) for edge in imports_of(base, (file.diff.old_path for file in files))}
    added = [
        edge
        for edge in imports_of(head, (file.path for file in files))
        if (old_paths.get(edge.source, edge.source), old_paths.get(edge.target, edge.target)) not in known
    ]
    of_files = _file_cycles(set(added), old_paths, base, head)
    in_loops = {edge for cycle in of_files for edge in cycle.loop}
    of_folders = [each for each in _folder_cycles(added, base, head) if in_loops.isdisjoint(each.edges)]
    return NewCycles(of_files, of_folders)


def _file_cycles(added: set[Edge], old_paths: dict[str, str], base: Database, head: Database) -> list[NewCycle]:
    """One loop for each group of files that is new, or has grown."""
    old_groups = {group: list(members.values()) for group, members in cycle_members(base).items()}
    old_group_of = {path: group for group, paths in old_groups.items() for path in paths}
    found = []
    for group, members in cycle_members(head).items():
        was_in = {path: old_group_of.get(old_paths.get(path, path)) for path in members.values()}
        earlier = set(was_in.values())
        if len(earlier) == 1 and None not in earlier:
            continue
        if _is_routine(list(was_in), [old_groups[each] for each in earlier if each is not None]):
            continue
        outgoing: dict[str, dict[str, Edge]] = defaultdict(dict)
        for edge in (edges := imports_within(head, group)):
            outgoing[edge.source][edge.target] = edge
        closing = [edge for edge in edges if was_in[edge.source] is None or was_in[edge.source] != was_in[edge.target]]
        first = min(closing, key=lambda edge: (edge not in added, parent(edge.source) == parent(edge.target)))
        steps = _shortest(first.target, first.source, outgoing.__getitem__)
        paths = sorted(edge.source for edge in (first, *steps))
        if not _is_within_a_module(paths):
            found.append(NewCycle(paths, [first, *steps], len(members)))
    return sorted(found, key=lambda cycle: cycle.files)


def _is_routine(paths: list[str], earlier: list[list[str]]) -> bool:
    """Whether a group has grown only as classes that need no import do every day.

    Load order does not matter to them, and two models that name each other, or one more that joins them, are no fault.
    """
    if not all(record_of(language_of(path)).needs_no_import for path in paths):
        return False
    folders = _folders_of(paths)
    return len(folders) == 1 or any(
        folders <= _folders_of(group) and len(paths) < len(group) + _SHARP_GROWTH for group in earlier
    )


def _is_within_a_module(paths: list[str]) -> bool:
    """Whether a loop only joins a module to its own submodules, which commonly take their shared types from it."""
    has_root = any(basename(path) in record_of(language_of(path)).folder_modules.split() for path in paths)
    return has_root and len(set(map(parent, paths))) == 1


def _folders_of(paths: list[str]) -> set[str]:
    """The folders that a group spans. A class's own folder, such as `account/` beside `account.rb`, is not another."""
    stems = {path.rpartition(".")[0] for path in paths}
    return {parent(min((each for each in ancestors(path) if each in stems), key=len, default=path)) for path in paths}


def _folder_cycles(added: list[Edge], base: Database, head: Database) -> list[NewFolderCycle]:
    """A loop for each added import that is the first from one folder to a neighbour which leads back to it."""
    is_added = set(added).__contains__

    @cache
    def leaving(folder: str) -> list[Edge]:
        return sorted(imports_leaving(head, folder, parent(folder)), key=lambda edge: (edge.source, edge.target))

    def steps(folder: str, edges: Iterable[Edge]) -> dict[str, Edge]:
        """The first of `edges` into each folder beside this one."""
        entering = ((_below(parent(folder), edge.target), edge) for edge in edges)
        return {other: edge for other, edge in reversed(list(entering)) if other}

    def led_before(start: str, end: str) -> bool:
        return bool(_shortest(start, end, lambda folder: steps(folder, filterfalse(is_added, leaving(folder)))))

    found: list[NewFolderCycle] = []
    seen = set()
    for edge in added:
        top = shared_folder([edge.source, edge.target])
        source, target = pair = _below(top, edge.source), _below(top, edge.target)
        if not source or not target or pair in seen:
            continue
        seen.add(pair)
        if any(imports_leaving(base, source, target)) or not (first := steps(source, leaving(source)).get(target)):
            continue
        if not (back := _shortest(target, source, lambda folder: steps(folder, leaving(folder)))):
            continue
        folders = [_below(top, each.source) for each in (first, *back)]
        # Among folders that already depend on each other, one more edge is no news, nor is one more folder on the way.
        was_tangled = any(led_before(one, two) and led_before(two, one) for one, two in pairwise([*folders, source]))
        if not was_tangled and all(set(folders) != set(each.folders) for each in found):
            found.append(NewFolderCycle(folders, [first, *back]))
    return found


def _below(top: str, path: str) -> str:
    """The folder directly in `top` that holds a file; empty where the file itself lies directly there."""
    return path[: max(0, path.find("/", len(top) + 1))]


def _shortest(start: str, end: str, steps_from: Callable[[str], Mapping[str, Edge]]) -> list[Edge]:
    """The fewest edges from one file or folder to another; none where no way leads there."""
    arrived: dict[str, tuple[str, Edge]] = {}
    pending = deque([start])
    while pending and end not in arrived:
        for other, edge in steps_from(place := pending.popleft()).items():
            if other != start and other not in arrived:
                arrived[other] = place, edge
                pending.append(other)
    edges = []
    while end in arrived:
        end, edge = arrived[end]
        edges.append(edge)
    return edges[::-1]
