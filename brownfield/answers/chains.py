"""Chains of edges: why one file depends on another."""

from itertools import pairwise
from typing import TYPE_CHECKING

import msgspec

from brownfield.answers.caveats import unread_parts
from brownfield.answers.lookup import find_file, find_path_or_symbol
from brownfield.errors import BrownfieldError
from brownfield.graph.dependents import DependentsWalk
from brownfield.graph.reach import shortest_path
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.links import dispatch_phrase
from brownfield.mapping.session import Map
from brownfield.store.database import Database
from brownfield.store.edges import callers_through, edges_along, phrase_of
from brownfield.store.files import Edge

if TYPE_CHECKING:
    from brownfield.answers.symbol_records import SymbolWhy

_PHRASES = {
    "import": "imports",
    "dynamic": "loads later",
    "type": "takes types from",
    "reference": "uses a name from",
    "via": "reaches, through another file,",
    "convention": "names, for a framework to load,",
}
_CONVENTIONS_BY_FORM = {
    "template": "renders or includes the template",
    "page": "renders or includes the page",
    "style": "loads the style sheet",
}


class Step(Edge, frozen=True):
    """An edge of a chain, explained."""

    how: str  # the words between its two paths


class Why(msgspec.Struct, frozen=True):
    """The shortest chain of edges from one file to another."""

    source: str
    target: str
    chain: list[Step]  # empty where the source does not depend on the target
    reverse_chain: list[Step]  # only where there is no chain: how the target depends on the source
    warnings: list[str]


def why(project: Map, typed_source: str, typed_target: str) -> "Why | SymbolWhy":
    """Finds how the source depends on the target or, failing that, how the target depends on the source."""
    ends = [find_path_or_symbol(project, typed) for typed in (typed_source, typed_target)]
    if not all(isinstance(end, str) for end in ends):
        from brownfield.answers.symbol_chains import symbol_why

        return symbol_why(project, *ends)
    database, source, target = project.database, find_file(project, typed_source), find_file(project, typed_target)
    if source.id == target.id:
        raise BrownfieldError(f"Both paths are {source.path}.", "Name two files; `brownfield cycles` shows loops.")
    if chain := _chain(database, source.id, target.id):
        return Why(source.path, target.path, chain, [], [])
    reverse = _chain(database, target.id, source.id)
    return Why(source.path, target.path, [], reverse, unread_parts(source, []))


def _chain(database: Database, source: int, target: int) -> list[Step]:
    """The fewest edges or, where no edges lead there, the way that `blast` finds through interfaces."""
    if files := shortest_path(database, source, target):
        return [_step(database, *pair) for pair in pairwise(files)]
    walk = DependentsWalk(database)
    nearer: dict[int, int] = {}
    interfaces: dict[int, int] = {}
    for ring in walk.rings([target]):
        nearer |= ring.dependents
        interfaces |= ring.dispatched
    steps = []
    while source in nearer:
        if (interface := interfaces.get(source)) is None:
            steps.append(_step(database, source, nearer[source]))
        else:
            call, name = edges_along(database, [source, interface])[0], callers_through(database, interface)[source]
            steps.append(Step(call.source, walk.nodes[nearer[source]].path, "via", call.line, dispatch_phrase(name)))
        source = nearer[source]
    return steps


def _step(database: Database, source: int, target: int) -> Step:
    edge = edges_along(database, [source, target])[0]
    form = record_of(language_of(edge.target)).form if edge.kind == "convention" else ""
    how = phrase_of(database, source, target) or _CONVENTIONS_BY_FORM.get(form) or _PHRASES[edge.kind]
    return Step(edge.source, edge.target, edge.kind, edge.line, how)
