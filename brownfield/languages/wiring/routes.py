"""Routes: joins the URLs and route names in tests, clients and templates to the files that handle them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from brownfield.languages.project import Project
from brownfield.languages.reexports import Place
from brownfield.languages.wiring.framework import nearest, outside_other_examples
from brownfield.languages.wiring.notes import Ask, Offer
from brownfield.languages.wiring.source import HOLE
from brownfield.patterns import regex

# In a route's pattern: one segment or part of one, the same but only digits, and all remaining segments or none.
ANY, NUMBER, REST = HOLE, "{0}", "{*}"
HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

_PARAMETER = regex(r"\{[0*]?\}")
_LOCAL_ORIGIN = regex(r"https?://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|testserver|test|\{\})(?::(?:\d++|\{\}))?(?=/|$)")
# Routers that mount each other many times over would otherwise multiply their routes without end.
_MOST_PREFIXES = 16
_DEEPEST_BASE = 3


class Request(Ask, frozen=True):
    """A URL that the file requests or links to."""

    url: str  # as written, with a HOLE for each part that is not known
    method: str = ""  # in upper case; empty if it is not known
    has_base: bool = False  # a client puts a base of its own before it, such as `/api/v1`


class RouteName(Ask, frozen=True):
    """A route that the file refers to by its name."""

    name: str


class Route(Offer, frozen=True):
    """A route as its file declares it, for frameworks whose routers are mounted on each other."""

    framework: str
    pattern: str  # with ANY, NUMBER and REST for its parameters
    methods: tuple[str, ...] = ()  # in upper case; empty for all
    router: str = ""  # what the file calls the router that has it; empty where the file itself is the router
    handler: str = ""  # the handler's name as written; empty where it is in this file
    name: str = ""

    def keys(self) -> Iterable[str]:
        return (self.framework,)


class Mount(Offer, frozen=True):
    """A router that is put under a prefix of another."""

    framework: str
    prefix: str
    mounted: str  # as written: a name, or a module
    router: str = ""  # the one that takes it in
    name_prefix: str = ""  # what it puts before the names of its routes

    def keys(self) -> Iterable[str]:
        return (self.framework,)


class Endpoint(NamedTuple):
    """A route as it is served, with its prefixes added up."""

    pattern: str
    methods: tuple[str, ...]
    handlers: tuple[str, ...]  # files
    name: str = ""


class Prefixes:
    """Adds up the prefixes of routers, given each mount with the router that takes in and the one that is taken."""

    def __init__(self, mounts: Iterable[tuple[Place, Mount, Place]]) -> None:
        self._mounts: dict[Place, list[tuple[Place, Mount]]] = defaultdict(list)
        self._known: dict[Place, list[tuple[str, str]]] = {}
        for outer, mount, inner in mounts:
            self._mounts[inner].append((outer, mount))

    def of(self, router: Place) -> list[tuple[str, str]]:
        """What goes before a router's patterns and before its names, for each way in which it is reached."""
        if router not in self._known:
            self._known[router] = []  # which ends a loop
            found = (
                (f"{prefix}/{mount.prefix}", names + mount.name_prefix)
                for outer, mount in self._mounts.get(router, ())
                for prefix, names in self.of(outer)
            )
            self._known[router] = list(dict.fromkeys(found))[:_MOST_PREFIXES] or [("", "")]
        return self._known[router]


def mounted_endpoints(
    project: Project,
    framework: str,
    routers: Callable[[str, Mount], Iterable[Place]],
    handlers: Callable[[str, Route], Iterable[str]],
) -> Iterator[Endpoint]:
    """The endpoints of a framework's `Route` and `Mount` offers. A router that nothing mounts is at the root.

    `routers` says which routers a file's mount takes in, and `handlers` which files handle a file's route. If either
    raises an error, the other files' endpoints come first, and then that error.
    """
    errors: list[Exception] = []

    def attempt(find: Callable[[str, Any], Iterable[Any]], path: str, offer: Offer) -> tuple[Any, ...]:
        try:
            return tuple(find(path, offer))
        except Exception as error:
            errors.append(error)
            return ()

    mounts = project.offering(Mount, framework)
    prefixes = Prefixes(
        ((path, each.router), each, inner) for path, each in mounts for inner in attempt(routers, path, each)
    )
    for path, route in project.offering(Route, framework):
        files = attempt(handlers, path, route)
        for prefix, names in prefixes.of((path, route.router)):
            yield Endpoint(f"{prefix}/{route.pattern}", route.methods, files, route.name and names + route.name)
    if errors:
        raise errors[0]


class _Branch:
    """The routes that share their first segments."""

    def __init__(self) -> None:
        self.fixed: dict[str, _Branch] = {}
        self.variable: dict[str, _Branch] = {}
        self.endpoints: list[Endpoint] = []


class RouteTable:
    """Every endpoint of the repository, in a tree of segments. Letter case and a final slash do not count."""

    def __init__(self, endpoints: Iterable[Endpoint], faults: Iterable[str] = ()) -> None:
        self.faults = list(faults)  # the frameworks whose routes are incomplete, because they raised an error
        self._root = _Branch()
        self._by_name: dict[str, list[Endpoint]] = defaultdict(list)
        self._endpoints = list(endpoints)
        for endpoint in self._endpoints:
            branch = self._root
            for segment in _segments(endpoint.pattern):
                children = branch.variable if _PARAMETER.search(segment) else branch.fixed
                branch = children.setdefault(segment, _Branch())
            branch.endpoints.append(endpoint)
            if endpoint.name:
                self._by_name[endpoint.name].append(endpoint)

    def handled(self) -> dict[str, str]:
        """For each file that handles routes, the first of them by pattern, such as `GET /api/checks/{}`."""
        routes: dict[str, str] = {}
        for pattern, methods, handlers, _ in sorted(self._endpoints, key=lambda each: ("?" in each.pattern, each)):
            path = "/" + "/".join(filter(None, pattern.replace(NUMBER, ANY).split("/")))
            for handler in handlers:
                routes.setdefault(handler, f"{min(methods)} {path}" if methods else path)
        return routes

    def named(self, name: str, asker: str) -> list[str]:
        """The files that handle the route with a name; of several applications, in the one nearest to the asker."""
        return _nearest_handlers(self._by_name.get(name, []), asker)

    def handling(self, request: Request, asker: str) -> list[str]:
        """The files that handle a request. A fixed segment beats a variable one, and the method must fit."""
        url = _LOCAL_ORIGIN.sub("", re.split(r"[?#]", request.url)[0])
        has_base = request.has_base or url.startswith(HOLE)
        if "//" in url[:8] or not (has_base or url.startswith("/") or not url):
            return []
        segments = _segments(url.removeprefix(HOLE))
        if has_base and all(HOLE in segment for segment in segments):
            return []
        found = _best(self._root, segments, request.method, allows_rest=not has_base)
        # A pattern of nothing but parameters is not meant by a word of another route, whose prefix may be unknown.
        if found and not self._words.isdisjoint(segments) and not any(map(_fixed_segments, found)):
            found = []
        if not found and has_base:
            under_bases = [each for base in self._bases if (each := _best(base, segments, request.method))]
            handlers = {endpoint.handlers for endpoints in under_bases for endpoint in endpoints}
            found = under_bases[0] if len(under_bases) == 1 or len(handlers) == 1 else []
        return _nearest_handlers(found, asker)

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(segment for each in self._endpoints for segment in _fixed_segments(each))

    @cached_property
    def _bases(self) -> list[_Branch]:
        """Where a client's base may end: below segments such as `api` and `v1`."""
        level, bases = [self._root], []
        for _ in range(_DEEPEST_BASE):
            level = [child for each in level for name, child in each.fixed.items() if re.match(r"api|rest$|v\d", name)]
            bases += level
        return bases


def _best(branch: _Branch, segments: list[str], method: str, *, allows_rest: bool = False) -> list[Endpoint]:
    """The endpoints of the most specific pattern that matches. One that takes any URL at all says nothing."""
    pending = [(branch, 0, False)]
    while pending:
        branch, at, is_anchored = pending.pop()
        if at == len(segments):
            fitting = [each for each in branch.endpoints if not method or not each.methods or method in each.methods]
            if fitting and (is_anchored or not segments or HOLE not in "".join(segments)):
                return fitting
        if allows_rest and is_anchored and REST in branch.variable:
            pending.append((branch.variable[REST], len(segments), True))
        if at < len(segments):
            for pattern in sorted(branch.variable, key=len):
                if pattern != REST and _matches(pattern, segments[at]):
                    pending.append((branch.variable[pattern], at + 1, is_anchored))
            # `/cart.json` and `/cart{}` are `/cart` with a format, or with a query.
            bare = re.sub(r"(?<=\w)(?:\{\}|\.(?:json|xml|html|csv))$", "", segments[at])
            for name in dict.fromkeys([bare, segments[at]] if at == len(segments) - 1 else [segments[at]]):
                if name in branch.fixed:
                    pending.append((branch.fixed[name], at + 1, True))
    return []


def _fixed_segments(endpoint: Endpoint) -> list[str]:
    return [segment for segment in _segments(endpoint.pattern) if not _PARAMETER.fullmatch(segment)]


def _matches(pattern: str, segment: str) -> bool:
    return pattern == ANY or bool(_segment_pattern(pattern).fullmatch(segment.replace(HOLE, "0")))


@cache
def _segment_pattern(pattern: str) -> re.Pattern[str]:
    first, *others = (re.escape(part) for part in _PARAMETER.split(pattern))
    wildcards = (r"\d+?" if each == NUMBER else ".+?" for each in _PARAMETER.findall(pattern))
    # Each parameter but the last takes the shortest text that it can, and is not tried again.
    parts = [f"{wildcard}{fixed}" for wildcard, fixed in zip(wildcards, others, strict=True)]
    return re.compile(first + "".join(f"(?>{part})" for part in parts[:-1]) + parts[-1])


def _segments(path: str) -> list[str]:
    return [segment for segment in path.lower().split("/") if segment]


def _nearest_handlers(endpoints: list[Endpoint], asker: str) -> list[str]:
    handled = [endpoint for endpoint in endpoints if endpoint.handlers]
    closest = set(nearest(outside_other_examples((endpoint.handlers[0] for endpoint in handled), asker), asker))
    return list(dict.fromkeys(path for each in handled if each.handlers[0] in closest for path in each.handlers))
