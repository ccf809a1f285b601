"""Flask and FastAPI: routes on blueprints and routers that are mounted on each other, and `url_for`."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from brownfield.languages.links import Loading
from brownfield.languages.python.frameworks.pytest import TEST_MODULE
from brownfield.languages.python.frameworks.values import UNREACHED, Values, with_constants
from brownfield.languages.reexports import Place
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.routes import ANY, NUMBER, REST, Endpoint, Mount, Prefixes, Route, RouteName
from brownfield.languages.wiring.source import HOLE, CallSite, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename

_FRAMEWORK = "python routers"
_METHODS = "get|post|put|patch|delete|head|options"
_ROUTER = regex(r"(?:Blueprint|APIBlueprint|APIRouter|Flask|Quart|FastAPI|Api|Namespace)\(")
_ASSIGNED = regex(r"(\w++)(?::[^=\n]++|\s*+)=\s*+(?:\w++\.)?(\w*+)\Z")
_ROUTE = regex(rf"@(?:\w++\.)*?(\w++)\.(route|api_route|websocket|{_METHODS})\(")
_DECORATED = regex(r"\b(?:def|class) (\w++)")
_ADDED = regex(r"\.(add_url_rule|add_api_route|add_resource|register_blueprint|include_router|add_namespace|mount)\(")
_RECEIVER = regex(r"[\w.]*+\Z")
_URL_FOR = regex(r"""url(?:_path)?_for\(\s*+["']([\w.:-]++)["']""")
_PARAMETER = regex(r"<(?:(\w++)(?:\([^()]*+\))?:)?\w++>|\{\w++(?::(\w++))?\}")
_VIEW = regex(r"""([\w.]+?)(?:\.as_view\(\s*+(?:name=)?["']([^"']*+).*)?""", re.DOTALL)
# The prefix of a blueprint that is registered without one, and so keeps its own.
_OWN_PREFIX = "?"
_LONGEST_DECORATORS = 5000
_ROOT: Place = ("", "")


class Router(Offer, frozen=True):
    """An application, blueprint or router that the file makes."""

    variable: str
    kind: str  # its class
    prefix: str = ""
    name: str = ""  # a blueprint's, which goes before the names of its routes

    @property
    def is_application(self) -> bool:
        """Whether a server runs it."""
        return self.kind in ("Flask", "Quart", "FastAPI")

    @property
    def is_blueprint(self) -> bool:
        """Whether a prefix that is given when it is mounted replaces its own, where a router's is added."""
        return self.kind.endswith(("Blueprint", "Namespace"))


class SiblingRoute(Ask, frozen=True):
    """`url_for(".index")`: a route of the blueprint that is serving the request."""

    name: str


class Routers(Framework):
    """Reads routes, their routers and their prefixes."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        values = Values(source)
        for call in source.calls(_ROUTER):
            start = call.match.start()
            assigned = _ASSIGNED.search(source.code, max(0, start - 100), start)
            # A longer name, such as `AdminAPIRouter`, is the project's own subclass.
            if assigned and (not assigned[2] or call.match[0] in ("APIRouter(", "Blueprint(")):
                kind, prefix = call.match[0][:-1], values.string(call.argument(None, "url_prefix", "prefix"))
                first = call.argument(0, "name", "app")
                name = values.string(first) if kind.endswith("Blueprint") else ""
                if kind == "Namespace":  # Flask-RESTX's, which is served under its name unless it has a path
                    prefix = values.string(call.argument(None, "path") or first)
                yield Router(assigned[1], kind, _pattern(prefix or ""), name or "")
                if kind == "Api" and first:  # Flask-RESTful's, which is made on an application or a blueprint
                    yield Mount(_FRAMEWORK, "", assigned[1], first.text)
        own_names = set()
        for call in source.calls(_ROUTE):
            rule, function = (
                values.string(call.argument(0, "rule", "path")),
                _DECORATED.search(source.code, call.end, call.end + _LONGEST_DECORATORS),
            )
            if function and rule is not None and (rule[:1] in "/‹" or call.match[2] == "route"):
                name = source.string(call.argument(None, "endpoint", "name")) or function[1]
                own_names.add(name)
                methods = () if function[0].startswith("class") else _methods(source, call, call.match[2])
                yield Route(_FRAMEWORK, _pattern(rule), methods, call.match[1], name=name)
        for call in source.calls(_ADDED):
            yield from _added(source, values, call)
        yield from (each for each in url_for_names(source) if each.name.lstrip(".") not in own_names)

    def link(self, file: WiredFile) -> None:
        if any(each.is_application for each in file.notes(Router)):
            file.links.loaded(file.path, Loading("a web application, which a server loads"))
        for route in file.notes(SiblingRoute):
            names = {each.name for _, each in self.project.offering(Router) if each.name}
            handlers = (
                path for name in sorted(names) for path in self.matcher.routes().named(name + route.name, file.path)
            )
            closest = nearest(handlers, file.path)
            file.wire(closest if len(closest) == 1 else [], route.line)

    def endpoints(self) -> Iterator[Endpoint]:
        routes = [each for each in self.project.offering(Route, _FRAMEWORK) if self._is_served(each[0])]
        mounts = list(self._mounts()) if routes else []
        prefixes = Prefixes(mounts)
        placed = {inner for outer, mount, inner in mounts if outer != _ROOT or mount.prefix}
        placed |= {(path, each.variable) for path, each in self.project.offering(Router) if each.is_application}
        for path, route in routes:
            handlers = tuple(file for file, _ in self.matcher.locate(path, route.handler)) if route.handler else ()
            pattern = with_constants(self.project, path, route.pattern, ANY)
            router = self._router(path, route.router)
            if router not in placed and route.router != "app" and not re.search("[a-zA-Z]", pattern):
                pattern = UNREACHED  # nothing is known of its URL, which is most unlikely to be the site's root
            for prefix, names in prefixes.of(router):
                yield Endpoint(f"{prefix}/{pattern}", route.methods, handlers or (path,), names + route.name)

    def _mounts(self) -> Iterator[tuple[Place, Mount, Place]]:
        """Each mount with the router's own prefix and name worked in. A router that is not mounted has only those."""
        made = {(path, each.variable): each for path, each in self.project.offering(Router)}
        mounted = set()
        for path, mount in self.project.offering(Mount, _FRAMEWORK):
            if self._is_served(path):
                mounted.add(inner := self._router(path, mount.mounted))
                router = made.get(inner, Router("", ""))
                yield self._router(path, mount.router), self._completed(path, mount, router), inner
        for inner, router in made.items():
            if inner not in mounted:
                yield _ROOT, self._completed(inner[0], Mount(_FRAMEWORK, _OWN_PREFIX, ""), router), inner

    def _completed(self, path: str, mount: Mount, router: Router) -> Mount:
        if mount.prefix == _OWN_PREFIX:
            prefix = router.prefix
        else:
            prefix = mount.prefix if router.is_blueprint else f"{mount.prefix}/{router.prefix}"
        name = mount.name_prefix or router.name
        return replace(mount, prefix=with_constants(self.project, path, prefix, ""), name_prefix=name and f"{name}.")

    def _router(self, path: str, written: str) -> Place:
        return next(iter(self.matcher.locate(path, written)), (path, written))

    def _is_served(self, path: str) -> bool:
        """What a test declares is its own."""
        return not (TEST_MODULE.fullmatch(basename(path)) and self.project.is_test(path))


def url_for_names(source: SourceText) -> Iterator[RouteName | SiblingRoute]:
    """The routes that code or a template names with `url_for`."""
    for call in source.find(_URL_FOR):
        if call[1].rpartition(".")[2] != "static":
            line, name = source.line_at(call.start()), call[1]
            yield SiblingRoute(line, name) if name.startswith(".") else RouteName(line, name)


def _added(source: SourceText, values: Values, call: CallSite) -> Iterator[Note]:
    """The mount or the routes of a call such as `app.register_blueprint(...)` or `app.add_url_rule(...)`."""
    method, start = call.match[1], call.match.start()
    router = "".join(_RECEIVER.findall(source.code, max(0, start - 100), start))
    if method in ("register_blueprint", "include_router", "add_namespace", "mount"):
        mounted = call.argument(int(method == "mount"), "blueprint", "router", "app")
        given = call.argument({"mount": 0, "add_namespace": 1}.get(method), "url_prefix", "prefix", "path")
        if mounted and re.fullmatch(r"[\w.]++", mounted.text):
            prefix = _pattern(values.string(given) or "") if given else _OWN_PREFIX
            name = source.string(call.argument(None, "name")) if method == "register_blueprint" else ""
            yield Mount(_FRAMEWORK, prefix, mounted.text, router, name or "")
        return
    position = {"add_resource": 0, "add_api_route": 1, "add_url_rule": 2}[method]
    handler = call.argument(position, "view_func", "endpoint" if position == 1 else "resource")
    view = _VIEW.fullmatch(handler.text) if handler else None
    name = source.string(call.argument(1 if position == 2 else None, "endpoint", "name"))
    if view is None and handler is None:
        return  # it only gives another URL to a route that has the name
    name = name or (view[2] or view[1].rpartition(".")[2] if view else "")
    rules = (
        [each for each in call.arguments[1:] if not each.label] if position == 0 else [call.argument(0, "rule", "path")]
    )
    is_class = position == 0 or bool(view and view[2])
    for rule in map(values.string, rules):
        if rule is not None:
            methods = _methods(source, call, "" if is_class else "route")
            yield Route(
                _FRAMEWORK, _pattern(rule), methods, router, view[1] if view else "", name if position else name.lower()
            )


def _methods(source: SourceText, call: CallSite, decorator: str) -> tuple[str, ...]:
    if argument := call.argument(None, "methods"):
        listed = [source.string(each) for each in source.elements(argument)]
        return tuple(each.upper() for each in listed if each) if all(listed) else ()
    return () if decorator in ("", "websocket") else ("GET" if decorator.endswith("route") else decorator.upper(),)


def _pattern(rule: str) -> str:
    rule = rule.removeprefix(HOLE)  # a base that is set at run time
    return _PARAMETER.sub(lambda match: {"int": NUMBER, "path": REST}.get(match[1] or match[2], ANY), rule)
