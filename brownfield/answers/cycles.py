"""The groups of files that depend on each other, and where to cut each."""

import msgspec

from brownfield.answers.lookup import find_path
from brownfield.graph.cuts import Split, best_splits
from brownfield.graph.loops import shortest_loop
from brownfield.languages.facts import WILDCARD, Facts
from brownfield.mapping.session import Map
from brownfield.patterns import regex
from brownfield.repository.paths import is_within
from brownfield.store.cycles import cycle_members, cycles_in_own_code, edges_of_cycles
from brownfield.store.edges import edges_along
from brownfield.store.facts import facts_key, load_body, load_declarations
from brownfield.store.files import Edge, File, files_by_id

_WORD = regex(r"[\w$]+[?!]?")
# Where many cuts have the same result, as along a chain, this many are read to find the one that carries least.
_MOST_WAYS_COMPARED = 12


class CutEdge(Edge, frozen=True):
    """A dependency to remove."""

    names: list[str]  # what the source takes from the target; empty where it names nothing, as in an `#include`
    lines: list[int]  # each line that imports the target, or where there is none, the first use of each name


class Cut(msgspec.Struct, frozen=True):
    """Dependencies whose removal shrinks a cycle, and what is left then."""

    edges: list[CutEdge]
    size_left: int  # files in the largest group that is left; 0 where no cycle is
    files_left: int  # files in all the groups that are left


class Cycle(msgspec.Struct, frozen=True):
    """A group of files that depend on each other, with one short loop through it and the best places to cut."""

    files: list[str]
    loop: list[Edge]
    # Alternatives. Those of one edge come first, the best leading; one of several edges follows if it does much better.
    cuts: list[Cut]
    is_aside: bool  # all its files are tests, examples or vendored code


class Cycles(msgspec.Struct, frozen=True):
    """The cycles, the largest first."""

    cycles: list[Cycle]


def cycles(project: Map, typed: str | None = None) -> Cycles:
    """Lists the cycles that pass through a file or folder, as the user typed it, or all of them."""
    database, folder = project.database, "" if typed is None else find_path(project, typed)
    groups = {
        cycle: members
        for cycle, members in cycle_members(database).items()
        if any(is_within(path, folder) for path in members.values())
    }
    targets = edges_of_cycles(database, groups)
    own, found = cycles_in_own_code(database), []
    for cycle, members in groups.items():
        # Files are numbered in path order, so that ties never depend on the order in which they entered the map.
        ids, number = list(members), {file: place for place, file in enumerate(members)}
        successors = [sorted([number[each] for each in targets[file] if each in number]) for file in ids]
        cuts = [_cut(project, split, ids) for split in best_splits(successors)]
        loop = edges_along(database, [ids[node] for node in shortest_loop(successors)])
        found.append(Cycle(list(members.values()), loop, cuts, cycle not in own))
    return Cycles(sorted(found, key=lambda cycle: (-len(cycle.files), cycle.files[0])))


def _cut(project: Map, split: Split, ids: list[int]) -> Cut:
    """The easiest way to a split: the one that carries the fewest names, and then one from a much-used file."""
    ways = [[(ids[source], ids[target]) for source, target in way] for way in split.ways]
    files = files_by_id(project.database, {file for way in ways for edge in way for file in edge})
    ways.sort(key=lambda way: sum(files[target].fan_in - files[source].fan_in for source, target in way))
    described = ([_described(project, files[a], files[b]) for a, b in way] for way in ways[:_MOST_WAYS_COMPARED])
    easiest = min(described, key=lambda edges: sum(len(edge.names) or 1 for edge in edges))
    return Cut(easiest, split.largest, split.tangled)


def _described(project: Map, source: File, target: File) -> CutEdge:
    """An edge with the names that it carries, which are found by comparing the cached facts of its two ends."""
    [edge] = edges_along(project.database, [source.id, target.id])
    facts = load_body(project.cache, facts_key(source.path, source.blob))
    declarations = load_declarations(project.cache, facts_key(target.path, target.blob))
    declared = {each.name for each in declarations if not each.owner}
    if edge.kind == "import":
        uses = _imported_names(facts, edge.line, declared)
        names = {name for name, _ in uses} or set(_referenced_names(facts, declared))
        lines = {line for _, line in uses}
    else:
        # A file that only extends a type declares nothing but members.
        first = _referenced_names(facts, declared) or _referenced_names(facts, {each.name for each in declarations})
        names, lines = set(first), {line for line in first.values() if line > edge.line}
    return CutEdge(
        edge.source, edge.target, edge.kind, edge.line, sorted(names - {WILDCARD}), sorted({edge.line, *lines})
    )


def _imported_names(facts: Facts, line: int, declared: set[str]) -> list[tuple[str, int]]:
    """The names that a file imports from the module of a line, there or elsewhere, with their lines."""
    modules = {each.module for each in facts.imports if each.line == line}
    may_supply_any = WILDCARD in declared or not declared
    uses = []
    for each in facts.imports:
        if each.kind == "import" and each.module in modules:
            words = each.names or _WORD.findall(each.module)[-1:]
            uses += [
                (word, each.line) for word in words if _is_among(word, declared) or (each.names and may_supply_any)
            ]
    return uses


def _referenced_names(facts: Facts, declared: set[str]) -> dict[str, int]:
    """The first line on which a file uses each of the `declared` names."""
    uses = ((each.line, word) for each in facts.references for word in _WORD.findall(each.name))
    return {word: line for line, word in sorted(uses, reverse=True) if _is_among(word, declared)}


def _is_among(word: str, declared: set[str]) -> bool:
    """Where a language ignores the case of a name, its declaration is cached in lower case."""
    return word in declared or word.lower() in declared
