"""What uses this symbol, by distance, and which tests reach it?"""

from brownfield.answers.lookup import TypedSymbol
from brownfield.answers.selection.targets import tests_for_symbol
from brownfield.answers.symbol_caveats import hidden_users, mentions_of, search_limits, unparsed_holders
from brownfield.answers.symbol_lookup import find_symbol, heading_of, places_of, users_of
from brownfield.answers.symbol_records import Place, SymbolBlast, User
from brownfield.languages.binding.definitions import Definition
from brownfield.mapping.session import Map
from brownfield.repository.paths import shared_depth
from brownfield.roles.test_names import is_test_support
from brownfield.store.edges import tests_by_convention
from brownfield.symbols.index import SymbolIndex
from brownfield.symbols.reach import Effort, Step, UsersWalk
from brownfield.symbols.search import SymbolSearch
from brownfield.text import named

# About a second of outlining. A wider ring marks a hub, and a list of all that lies beyond one tells little.
_QUICK = Effort(symbols_in_a_ring=40, source_bytes=1_500_000, files_read=2000)


def symbol_blast(project: Map, typed: TypedSymbol, *, depth: int | None, thorough: bool) -> tuple[SymbolBlast, bool]:
    """Finds a symbol's users, and tells whether every file that it wanted could be read.

    It follows them up to `depth`, or with none as far as is quick unless `thorough`.
    """
    search = SymbolSearch(SymbolIndex.of_map(project), project.database, bounded=not thorough)
    blast = blast_of(project, search, find_symbol(project, search.index, typed), depth=depth, thorough=thorough)
    return blast, not search.index.unreadable


def blast_of(
    project: Map, search: SymbolSearch, symbol: Definition, *, depth: int | None = None, thorough: bool = False
) -> SymbolBlast:
    """`symbol_blast`, for a symbol that has been found."""
    walk = UsersWalk(search, None if thorough or depth else _QUICK)
    direct: list[Step] = []
    users: list[User] = []
    tests: list[User] = []
    # The tests and users that have been listed, as each stands only at its least distance.
    listed: set[tuple[str, str | int]] = {(symbol.file.path, symbol.qualified_name)}
    for distance, steps in enumerate(walk.rings([symbol]), 1):
        direct = steps if distance == 1 else direct
        for found, in_tests in ((users, False), (tests, True)):
            certain = (step for step in steps if step.found.certain and not step.is_import)
            ring = users_of((step for step in certain if step.in_tests == in_tests), distance)
            found += [user for user in ring if (user.path, user.inside or user.line) not in listed]
            listed.update((user.path, user.inside or user.line) for user in ring)
        if distance == depth:
            break
    tests.sort(key=lambda test: (test.distance, -shared_depth(test.path, symbol.file.path)))
    bound = {(step.found.file.path, step.found.use.line) for step in direct if step.found.certain}
    possible = [step for step in direct if (step.found.file.path, step.found.use.line) not in bound]
    imports = {(step.found.file.path, step.found.use.line) for step in direct if step.is_import} & bound
    overridden_by = search.overrides(symbol)
    subtypes = search.subtypes(symbol) if symbol.symbol.kind == "type" else []
    possible_users = users_of((step for step in possible if not step.in_tests), 1)
    warnings = hidden_users(project, search, symbol, has_users=bool(users), has_possible_users=bool(possible_users))
    if loading := list(dict.fromkeys(user.path for user in users if user.inside is None)):
        warnings.append(f"It is reached from the top level of {named(loading)}, so also by whatever loads that code.")
    return SymbolBlast(
        **heading_of(symbol),
        users=users,
        tests=tests,
        possible_users=possible_users,
        possible_tests=users_of((step for step in possible if step.in_tests), 1)
        + _tests_by_route(project, symbol, users, tests),
        tests_to_run=tests_for_symbol(project.database, search.index, symbol).paths,
        imports=[Place(*place) for place in sorted(imports)],
        mentions=mentions_of(project, search, symbol, direct, has_users=bool(users)),
        overrides=places_of(search.overridden(symbol)),
        overridden_by=places_of(overridden_by),
        subtypes=places_of(each for each in subtypes if each.is_listed and "alias" not in each.symbol.traits),
        dead_ends=places_of(walk.dead_ends),
        not_followed=places_of(walk.not_followed),
        warnings=warnings + unparsed_holders(search, [symbol]) + search_limits(search),
    )


def _tests_by_route(project: Map, symbol: Definition, users: list[User], known: list[User]) -> list[User]:
    """The tests that reach the file of the symbol or of a user without naming it, as a request to a route does.

    A route leads to a file and not to one function, so these are only possible.
    """
    reached = {symbol.file.path: (0, heading_of(symbol)["id"])}
    for user in users:
        reached.setdefault(user.path, (user.distance, f"{user.path}::{user.inside}" if user.inside else user.path))
    found = []
    listed = {test.path for test in known}
    for edge in sorted(tests_by_convention(project.database, reached), key=lambda edge: reached[edge.target][0]):
        if edge.source not in listed and not is_test_support(edge.source):
            distance, through = reached[edge.target]
            found.append(User(edge.source, edge.line, None, distance + 1, through, None))
            listed.add(edge.source)
    return found
