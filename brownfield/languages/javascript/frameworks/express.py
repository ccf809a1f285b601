"""The routes of Express, and of the routers that are written like it: Koa's, Fastify, Hono, Restify and hapi."""

import re
from collections.abc import Iterator
from functools import cached_property

from brownfield.languages.javascript.details import DEFAULT
from brownfield.languages.javascript.frameworks.values import NAME, TYPE_ARGUMENTS, Values, is_function, receiver_before
from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.reexports import Place
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Note
from brownfield.languages.wiring.routes import ANY, NUMBER, REST, Endpoint, Mount, Route, mounted_endpoints
from brownfield.languages.wiring.source import Argument, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import parent

_FRAMEWORK = "express"
_VERBS = "get|post|put|patch|delete|del|head|options|all"
_CALL = regex(rf"\.({_VERBS}|use|route|register|prefix|basePath){TYPE_ARGUMENTS}\(")
_MADE = regex(
    rf"(?:=|export default)\s*+(?:new )?(?:(?:{NAME}|require\([^()]*+\))\.)?"
    r"(?:express|(?:Koa|Promise|Express)?Router|Koa|[fF]astify|\w*Hono|Elysia|polka|require\(.(?:express|fastify|\S*router).\))"
    rf"{TYPE_ARGUMENTS}\("
)
_ASSIGNED = regex(rf"({NAME})(?:: ?[\w$.<>]++)?\s*+$")
ROUTER_NAME = regex(r"app|server|fastify|instance|\w*(?:[rR]outer?|[rR]outes|App)")
_FITS_ROUTER = regex(r"rout|api|app|controller|plugin", re.IGNORECASE)
_FITS_PREFIX = regex(r"[\w$.]*(?:prefix|base|path|url|root|version)\w*", re.IGNORECASE)
_REFERENCE = regex(rf"(?:new |await )?((?:(?:require|import)\([^()]*+\)|{NAME})(?:\.{NAME})*+)")
# A function that only passes requests on to its argument, such as `asyncHandler(showCart)`.
_WRAPPER = regex(r"(?:\w++\.)?(?:\w*?(?:async|catch|wrap|try|safe)\w*+|with\w++|handler?)\(\s*+", re.IGNORECASE)
_INSTANCE = regex(rf"= new ({NAME})\(")
_FIRST_PARAMETER = regex(rf"(?:async\s*+)?(?:function\b[^(]*+)?\(?\s*+({NAME})")
_PASSING = regex(rf"(?<![\w$.])((?:require\([^()]*+\)|{NAME})(?:\.{NAME})?)\(({NAME})[,)]")
_LISTED_MOUNT = regex(rf"""(?:path|prefix): ?["']([^"'\n]*+)["'],\s*+rout\w*+: ?({NAME})""")
_PARAMETER = regex(r"(?:\{/?)?(?:\*\w*+|\(\.\*\)|:\w++[*+])\}?|:\w++(\([^()]*+\)|\{[^{}]*+\})?|\{\w++\}")
_OPTIONAL = regex(r"/:\w++(?:\([^()]*+\))?\?|\{/:\w++\}")
_AUTOLOAD = r'"(?:@fastify/|fastify-)autoload"\s*:'


class Express(Framework):
    """Reads routes and the mounts between routers, and adds up their prefixes."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        return RouterReader(source).notes()

    def link(self, file: WiredFile) -> None:
        if self._autoloaded_prefix(file.path) is not None:
            file.links.loaded(file.path, Loading("a route, loaded by Fastify from its folder"))

    def endpoints(self) -> Iterator[Endpoint]:
        for endpoint in mounted_endpoints(self.project, _FRAMEWORK, self._routers, self._handlers):
            if endpoint.handlers:
                prefix = self._autoloaded_prefix(endpoint.handlers[0]) or ""
                yield endpoint._replace(pattern=f"{prefix}/{endpoint.pattern}")

    def _handlers(self, path: str, route: Route) -> list[str]:
        """The file with the route, and the one with its function. A server that a test makes up is a double."""
        places = self.matcher.locate(path, route.handler) if route.handler else []
        return [] if self.project.is_test(path) else list(dict.fromkeys([path, *(file for file, _ in places)]))

    def _routers(self, path: str, mount: Mount) -> list[Place]:
        """The router of that name, or else those that the exported function, class or default value holds."""
        own = mount.mounted.removeprefix("this.").partition(".")[0]
        if own != mount.router and own in self._routers_in(path):
            return [(path, own)]
        found: list[Place] = []
        for file, name in self.matcher.locate(path, mount.mounted):
            routers = self._routers_in(file) if file != path else {}
            if name in routers:
                found.append((file, name))
            elif name == DEFAULT or _FITS_ROUTER.search(f"{name} {file}"):
                found += [(file, router) for router, is_outermost in routers.items() if is_outermost]
        return found

    @tracked
    def _routers_in(self, path: str) -> dict[str, bool]:
        """A file's routers, and for each whether no other of them takes it in."""
        mounts = [each for each in self.project.offers_in(path, Mount) if each.framework == _FRAMEWORK]
        routes = [each for each in self.project.offers_in(path, Route) if each.framework == _FRAMEWORK]
        inner = {each.mounted.partition(".")[0] for each in mounts}
        names = [*(each.router for each in mounts), *(each.router for each in routes)]
        return {name: name not in inner for name in names}

    def _autoloaded_prefix(self, path: str) -> str | None:
        """@fastify/autoload puts each file of `routes/` under the names of its folders."""
        _, marker, inside = f"/{path}".rpartition("/routes/")
        if not marker or self.declaring_folder(parent(path), "package.json", _AUTOLOAD) is None:
            return None
        return re.sub(r"(?<![^/])_[^/]++", ANY, parent(inside))


class RouterReader:
    """Finds the routers of one script, and what is put on them."""

    def __init__(self, source: SourceText) -> None:
        self._source, self._values = source, Values(source)
        self._prefixes: dict[str, str] = {}  # for each router that the file makes, its own
        # For the end of each call in a chain: the router, and the path after `.route("/cart")`.
        self._chains: dict[int, tuple[str, str | None]] = {}

    def notes(self) -> Iterator[Note]:
        """The file's `Route`s and `Mount`s."""
        source = self._source
        self._find_routers()
        # A script that makes no router, and imports and exports nothing, cannot be handed one: it is a snippet.
        is_module = source.facts.imports or any(each.public for each in source.facts.declarations)
        calls = _CALL.finditer(source.text) if is_module else ()
        if not self._prefixes and not any(
            ROUTER_NAME.fullmatch(receiver_before(source.text, call.start(1))[0]) for call in calls
        ):
            return
        routers = dict.fromkeys(self._prefixes)
        for call in _CALL.finditer(source.code):
            receiver, end = receiver_before(source.code, call.start(1))
            is_router = receiver in self._prefixes or ROUTER_NAME.fullmatch(receiver)
            if subject := (receiver, None) if is_router else self._chains.get(end):
                routers[subject[0]] = None
                yield from self._read_call(call, *subject)
        yield from self._passed_on(list(routers))

    def _find_routers(self) -> None:
        for made in self._source.calls(_MADE):
            start = made.match.start()
            assigned = _ASSIGNED.search(self._source.code[max(0, start - 80) : start])
            name = assigned[1] if assigned and made.match[0].startswith("=") else DEFAULT
            self._prefixes[name] = self._values.string(self._values.properties(made.argument(0)).get("prefix")) or ""
            self._chains[made.end] = (name, None)

    def _read_call(self, call: re.Match[str], router: str, chained_path: str | None) -> Iterator[Note]:
        values, method = self._values, call[1]
        arguments = values.arguments(call.end() - 1)
        paths = values.strings(arguments[0]) if arguments else []
        if method == "route" and len(arguments) == 1 and paths:
            chained_path = paths[0]
        elif method in ("prefix", "basePath") and paths:
            self._prefixes[router] = paths[0]
        elif method == "route" and len(arguments) == 1:
            for each in self._source.elements(arguments[0]) if arguments[0].text[0] == "[" else arguments:
                options = values.properties(each)
                verbs, url = values.strings(options.get("method")), options.get("url") or options.get("path")
                handler = options.get("handler")
                yield from self._routes(router, values.strings(url), verbs, handler and handler._replace(label=""))
        elif method == "register" and arguments:
            prefix = values.string(values.properties(arguments[-1]).get("prefix")) or ""
            yield from self._mounts(router, [prefix], arguments[:1], takes_plugins=True)
        elif method in ("use", "route") and arguments:
            is_unknown = not paths and len(arguments) > 1 and _FITS_PREFIX.fullmatch(arguments[0].text)
            if is_unknown and (listed := list(self._source.find(_LISTED_MOUNT))):
                yield from (Mount(_FRAMEWORK, each[1], each[2], router) for each in listed)
            else:
                mounted = arguments[1:] if paths or is_unknown else arguments
                yield from self._mounts(router, paths or ([ANY, ""] if is_unknown else [""]), mounted)
        elif chained_path is not None and arguments:
            yield from self._routes(router, [chained_path], [method], arguments[-1])
        elif len(arguments) > 1 and (arguments[-1].text[0] != "{" or "handler" in values.properties(arguments[-1])):
            paths = [each for each in paths if each[:1] in ("/", "*", "", "{")]
            yield from self._routes(router, paths, [method], arguments[-1])
        self._chains[self._source.closing(call.end() - 1) + 1] = (router, chained_path)

    def _routes(self, router: str, paths: list[str], verbs: list[str], handler: Argument | None) -> Iterator[Route]:
        methods = tuple("DELETE" if verb == "del" else verb.upper() for verb in verbs if verb not in ("all", "*"))
        name = ""
        while handler and (wrapper := _WRAPPER.match(handler.text)):
            handler = handler._replace(text=handler.text[wrapper.end() :])
        if handler and not is_function(handler):
            name = self._name_of(handler.text)
        for path in paths:
            for pattern in route_patterns(f"{self._prefixes.get(router, '')}/{path}"):
                yield Route(_FRAMEWORK, pattern, methods, router, name)

    def _mounts(
        self, router: str, prefixes: list[str], arguments: list[Argument], *, takes_plugins: bool = False
    ) -> Iterator[Mount]:
        for argument in arguments:
            if not is_function(argument):
                names = [self._name_of(each.text) for each in self._source.elements(argument)]
            else:
                # Fastify hands a plugin the router to fill.
                parameter = _FIRST_PARAMETER.match(argument.label or argument.text)
                names = [parameter[1]] if parameter and takes_plugins and parameter[1] != router else []
                self._prefixes.update(dict.fromkeys(names, ""))
            for prefix in prefixes:
                pattern = route_patterns(f"{self._prefixes.get(router, '')}/{prefix}")[0]
                yield from (Mount(_FRAMEWORK, pattern, name, router) for name in names if name)

    def _passed_on(self, routers: list[str]) -> Iterator[Mount]:
        """`addUserRoutes(router)` has another file fill a router."""
        for call in _PASSING.finditer(self._source.uncommented) if routers else ():
            if call[2] in routers and self._source.code[call.start()] != " ":
                yield Mount(_FRAMEWORK, self._prefixes.get(call[2], ""), call[1], call[2])

    def _name_of(self, expression: str) -> str:
        """The dotted name that an expression opens with. An object made in this file goes by its class."""
        reference = _REFERENCE.match(expression.removeprefix("this."))
        name = reference[1] if reference else ""
        return self._classes.get(name.partition(".")[0], name)

    @cached_property
    def _classes(self) -> dict[str, str]:
        code = self._source.code
        made = ((_ASSIGNED.search(code[max(0, m.start() - 80) : m.start()]), m[1]) for m in _INSTANCE.finditer(code))
        return {name[1]: kind for name, kind in made if name and name[1] not in self._prefixes}


def route_patterns(path: str) -> list[str]:
    """A path such as `/carts/:id` as patterns of the route table: with its optional parameters, and without."""

    def parameter(match: re.Match[str]) -> str:
        if match[1] or not re.search(r"[*+]", match[0]):
            return NUMBER if match[1] and match[1][1:-1] in (r"\\d+", "[0-9]+") else ANY
        return f"/{REST}"

    full = _OPTIONAL.sub("/:name", path)
    return [_PARAMETER.sub(parameter, each) for each in dict.fromkeys([full, _OPTIONAL.sub("", path)])]
