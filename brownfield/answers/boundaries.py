"""Checks the graph against the `[[boundaries]]` of the settings."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise

import msgspec

from brownfield.answers.fences import Fences, as_tuple, name_of
from brownfield.answers.lookup import find_path
from brownfield.errors import BrownfieldError
from brownfield.graph.boundaries import Fence, crossings
from brownfield.languages.file_types import record_of
from brownfield.mapping.session import Map
from brownfield.repository.paths import is_within
from brownfield.settings import Boundary, Patterns
from brownfield.store.database import Database
from brownfield.store.edges import edges_between
from brownfield.store.files import Edge
from brownfield.store.structure import partly_read_files, unanalysed_files, written_edges
from brownfield.text import count, listing, named, quoted


class Violation(msgspec.Struct, frozen=True, gc=False):
    """A dependency that a rule forbids."""

    rule: int  # its place among the settings' boundaries, from 1
    source: str
    line: int
    target: str
    source_part: str  # the pattern or folder that each end belongs to; empty for the outside of an `inside` rule
    target_part: str
    chain: list[Edge]  # from the source to the target; more than one edge where it is indirect


class CheckedRule(msgspec.Struct, frozen=True):
    """One of the settings' boundaries."""

    rule: int
    summary: str
    reason: str
    files: int  # how many must keep to it
    fault: str  # why it could not be checked in full; empty where it was


class Boundaries(msgspec.Struct, frozen=True):
    """The rules, and their violations by rule and then by place."""

    rules: list[CheckedRule]
    violations: list[Violation]
    warnings: list[str]


def boundaries(project: Map, typed: str | None = None) -> Boundaries:
    """The violations that pass through a file or folder, as the user typed it, or all of them.

    A rule that cannot be checked is an error, and so is having none: a gate must not pass on nothing.
    """
    folder = "" if typed is None else find_path(project, typed)
    if not project.settings.boundaries:
        hint = 'Add `[[boundaries]]` with `layers = ["web/", "core/"]` to brownfield.toml; see docs/structure.md.'
        raise BrownfieldError("The settings declare no boundaries.", hint)
    found = check_boundaries(project.database, project.settings.boundaries)
    if faulty := next((rule for rule in found.rules if rule.fault), None):
        hint = "Correct the rule in the settings. Patterns are written as in .gitignore."
        raise BrownfieldError(f"Boundary {faulty.rule} cannot be checked: {faulty.fault}.", hint)
    return Boundaries(found.rules, passing_through(found.violations, folder), found.warnings)


def passing_through(violations: list[Violation], folder: str) -> list[Violation]:
    """The violations that start in, end in or cross a folder. The root gives all."""
    return [
        each
        for each in violations
        if is_within(each.source, folder) or any(is_within(edge.target, folder) for edge in each.chain)
    ]


def check_boundaries(database: Database, rules: Sequence[Boundary]) -> Boundaries:
    """Checks any map, such as a past commit's. A rule with a `fault` is checked as far as it can be."""
    if not rules:
        return Boundaries([], [], [])
    fences, edges_of = Fences(database), cache(partial(written_edges, database))
    paths, unanalysed = fences.paths, unanalysed_files(database)
    checked, violations, all_bound = [], [], set[int]()
    for number, rule in enumerate(rules, 1):
        fence, names = fences.build(rule)
        chains = list(crossings(fence, edges_of(rule.kinds), paths))
        edges = edges_between(database, {pair for chain in chains for pair in pairwise(chain)}, paths)
        for chain in chains:
            steps = [edges[pair] for pair in pairwise(chain)]
            parts = names[fence.sources[chain[0]]], names[fence.targets[chain[-1]]]
            violations.append(Violation(number, steps[0].source, steps[0].line, steps[-1].target, *parts, steps))
        bound = fence.bound_files()
        fault = _fault(rule, fence, fences.unmatched(rule), is_blind=bound <= unanalysed.keys())
        checked.append(CheckedRule(number, _summary(rule), rule.reason, len(bound), fault))
        all_bound |= bound
    violations.sort(key=lambda each: (each.rule, each.source, each.line, each.chain[0].target, each.target))
    unread = sorted(paths[file] for file, language in unanalysed.items() if file in all_bound and _may_import(language))
    partly_read = sorted(paths[file] for file in partly_read_files(database) & all_bound)
    return Boundaries(checked, violations, _warnings(unread, partly_read))


def _fault(rule: Boundary, fence: Fence, unmatched: list[str], *, is_blind: bool) -> str:
    if unmatched:
        return f"no mapped file matches {named(unmatched)}"
    parts = len({*fence.sources.values(), *fence.targets.values()})
    if rule.independent and parts < 2:
        return "it needs two parts or more (a pattern that ends in `*/` makes one of each folder)"
    if not rule.inside and parts < max(2, len(rule.layers)):
        return "one of its parts has no file of its own, as other patterns take them all"
    return "none of the files that must keep to it is in a language that Brownfield analyses" if is_blind else ""


def _may_import(language: str | None) -> bool:
    """Nearly every project has a few shell scripts, which need no warning."""
    return language is not None and not record_of(language).is_shell


def _warnings(unread: list[str], partly_read: list[str]) -> list[str]:
    warnings = []
    if unread:
        files = count(len(unread), "file is", "files are")
        warnings.append(f"Violations may be missing: {files} in a language that is not analysed: {named(unread)}.")
    if partly_read:
        files = f"{count(len(partly_read), 'file has', 'files have')} an unresolved import or could not be read in full"
        warnings.append(f"Violations may be missing: {files}: {named(partly_read)}. See `brownfield doctor`.")
    return warnings


def _summary(rule: Boundary) -> str:
    if rule.layers:
        return f"The layers from {quoted(name_of(rule.layers[0]))} down to {quoted(name_of(rule.layers[-1]))}"
    if rule.forbid:
        return f"{_all_of(rule.source)} may not use {_all_of(rule.forbid)}"
    if rule.inside:
        return (
            f"Others may use {f'only {_all_of(rule.public)}' if rule.public else 'nothing'} of {_all_of(rule.inside)}"
        )
    return f"{listing([quoted(name_of(each)) for each in rule.independent])} may not use each other"


def _all_of(entry: Patterns) -> str:
    return named(as_tuple(entry))
