"""Laravel's routes: groups, resources, and the files that are registered under a prefix."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from brownfield.languages.links import Loading
from brownfield.languages.php.frameworks.code import PhpCode, PhpFramework
from brownfield.languages.project import tracked
from brownfield.languages.reexports import Place
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.routes import ANY, NUMBER, REST, Endpoint, Mount, Route, mounted_endpoints
from brownfield.languages.wiring.source import HOLE, Argument, CallSite, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import ancestors, join

_LARAVEL = "laravel"
_CONTROLLERS = "App\\Http\\Controllers"
_START = regex(r"(?:Route::|Volt::|\$router->|->(?=withRouting|loadRoutesFrom))(\w++)\s*+\(")
_REQUIRE = regex(r"(?:require|include)(?:_once)?\b\s*+\(?([^;]{1,300}?)\)?;")
_PARAMETER = regex(r"\{(\w++)(?::\w++)?(\??)\}")
_VERBS = ("get", "post", "put", "patch", "delete", "options")
_PAGES = ("view", "inertia", "route", "livewire")  # the route table itself answers these, to GET
_OTHERS = ("any", "match", "redirect", "permanentRedirect")
# Each action of a resource: its methods, and what follows the resource's own URL.
_ACTIONS = {
    "index": ("GET", ""),
    "create": ("GET", "/create"),
    "store": ("POST", ""),
    "show": ("GET", "/{}"),
    "edit": ("GET", "/{}/edit"),
    "update": ("PUT PATCH", "/{}"),
    "destroy": ("DELETE", "/{}"),
}
_RESOURCES = {
    "resource": "index create store show edit update destroy",
    "apiResource": "index store show update destroy",
    "singleton": "show edit update",
    "apiSingleton": "show update",
}
# The router of the mount that stands for Laravel's own registration of `routes/api.php`.
_BY_DEFAULT = "by default"
_HANDLER = Loading("a controller, which Laravel's routes reach")


class LaravelHandler(Ask, frozen=True):
    """A controller that a route names. A full name starts with a backslash."""

    name: str


class ControllerNamespace(Offer, frozen=True):
    """The namespace in which a file of routes names its controllers."""

    routes: str  # that file, as written
    namespace: str


class _Group(NamedTuple):
    """What the routes in a group inherit."""

    end: int
    prefix: str = ""
    name: str = ""
    namespace: str = ""
    controller: str = ""


class LaravelRoutes(PhpFramework):
    """Serves the routes of `Route::get` and its kin, and links each table to its controllers."""

    @classmethod
    def read(cls, source: SourceText) -> Iterable[Note]:
        return _RouteReader(source).notes()

    def link(self, file: WiredFile) -> None:
        for handler in file.notes(LaravelHandler):
            for target in self._controllers(file.path, handler.name):
                file.wire([target], handler.line, how="routes requests to")
                file.links.loaded(target, _HANDLER)

    def endpoints(self) -> Iterable[Endpoint]:
        return mounted_endpoints(self.project, _LARAVEL, self._mounted, self._handlers)

    def _handlers(self, path: str, route: Route) -> list[str]:
        if self.project.is_test(path):
            return []
        return self._controllers(path, route.handler) if route.handler else [path]

    def _mounted(self, path: str, mount: Mount) -> list[Place]:
        if mount.router != _BY_DEFAULT:
            return [] if self.project.is_test(path) else [(each, "") for each in self._file(path, mount.mounted)]
        if not f"/{path}".endswith("/routes/api.php"):
            return []
        others = self.project.offering(Mount, _LARAVEL)
        return [] if any(path in self._file(origin, each.mounted) for origin, each in others) else [(path, "")]

    def _file(self, path: str, written: str) -> list[str]:
        """The file that a path means, which starts at the file's own folder or at one above."""
        candidates = (join(folder, written.removeprefix(HOLE).lstrip("/")) for folder in ancestors(path))
        return list(filter(self.project.exists, candidates))[:1] if written else []

    @tracked
    def _controllers(self, path: str, name: str) -> list[str]:
        own = self._namespaces(path) or (["Api"] if f"/{path}".endswith("/routes/api.php") else [])
        # A namespace may be added to the usual one, as in `$this->namespace . '\Api'`.
        within = (f"{_CONTROLLERS}\\{each}" for each in own)
        namespaces = [] if name.startswith("\\") else [*own, *within, _CONTROLLERS]
        found = (self.class_files(path, each) for each in (*(f"{each}\\{name}" for each in namespaces), name))
        return next(filter(None, found), [])

    @tracked
    def _namespaces(self, path: str) -> list[str]:
        offers = self.project.offering(ControllerNamespace)
        return [each.namespace for origin, each in offers if path in self._file(origin, each.routes)]


class _RouteReader:
    """Reads one file's routes, keeping track of the groups around each."""

    def __init__(self, source: SourceText) -> None:
        self.source, self.code = source, PhpCode(source)

    def notes(self) -> Iterator[Note]:
        groups = [_Group(len(self.source.text) + 1)]
        starts = [*self.source.find(_START), *self.source.find(_REQUIRE)]
        for match in sorted(starts, key=lambda each: each.start()):
            while groups[-1].end <= match.start():
                groups.pop()
            if not self.source.code[match.start()].strip():
                continue
            if match.re is _REQUIRE:
                yield from self._mounts(groups[-1], Argument("", match[1], match.start(1)))
                continue
            first, group = self.code.call_at(match), groups[-1]
            calls = [(match[1], first), *self.code.chain(first)]
            for position, (method, call) in enumerate(calls):
                if method == "group" and call.arguments:
                    for key, value in self.code.entries(call.arguments[0] if call.arguments[1:] else None):
                        group = self._with(group, key, value)
                    groups.append(group._replace(end=min(call.end, group.end)))
                    yield from self._mounts(group, call.arguments[-1])
                elif method in (*_VERBS, *_PAGES, *_OTHERS):
                    yield from self._route(group, method, call, dict(calls[position + 1 :]))
                    break
                elif method.removesuffix("s") in _RESOURCES:
                    yield from self._resources(group, method, call, dict(calls[position + 1 :]))
                    break
                elif method in ("withRouting", "loadRoutesFrom"):
                    yield from self._registered(group, call)
                else:
                    group = self._with(group, method, call.argument(0))
        yield Mount(_LARAVEL, "api", "", _BY_DEFAULT)

    def _with(self, group: _Group, key: str, value: Argument | None) -> _Group:
        if key == "prefix":
            return group._replace(prefix=f"{group.prefix}/{self.code.string(value) or HOLE * (value is not None)}")
        if key in ("as", "name"):
            return group._replace(name=group.name + (self.code.string(value) or ""))
        if key == "namespace" and (namespace := self.code.string(value)):
            return group._replace(namespace=_within(group.namespace, namespace.removeprefix(HOLE + "\\")))
        return group._replace(controller=self._controller(group, value)) if key == "controller" else group

    def _registered(self, group: _Group, call: CallSite) -> Iterator[Note]:
        yield from self._mounts(group, call.argument(0, "web"))
        prefix = self.code.string(call.argument(None, "apiPrefix"))
        yield from self._mounts(group._replace(prefix="api" if prefix is None else prefix), call.argument(None, "api"))

    def _mounts(self, group: _Group, files: Argument | None) -> Iterator[Note]:
        for path in self.code.strings(files) if files and ".php" in files.text[-200:] else ():
            if path.endswith(".php"):
                yield Mount(_LARAVEL, _PARAMETER.sub(ANY, group.prefix), path, name_prefix=group.name)
                yield from [ControllerNamespace(path, group.namespace)] if group.namespace else []

    def _route(self, group: _Group, method: str, call: CallSite, later: dict[str, CallSite]) -> Iterator[Note]:
        skipped = int(method == "match")
        url, action = self.code.string(call.argument(skipped, "uri")), call.argument(skipped + 1, "action")
        if url is None:
            return
        methods = self.code.strings(call.argument(0)) if skipped else [] if method in _OTHERS else [method]
        options = dict(self.code.entries(action)) if action and action.text[0] == "[" else {}
        action = later["uses"].argument(0) if "uses" in later else options.get("uses", action)
        name = self.code.string(later["name"].argument(0) if "name" in later else options.get("as"))
        handler = "" if method in _PAGES or "edirect" in method else self._controller(group, action)
        verbs = ("GET",) if method in _PAGES else tuple(each.upper() for each in methods)
        for pattern in _patterns(f"{group.prefix}/{url}", self._constraints(later)):
            yield Route(_LARAVEL, pattern, verbs, handler=handler, name=group.name + name if name else "")
        yield from [LaravelHandler(call.line, handler)] if handler else []

    def _resources(self, group: _Group, method: str, call: CallSite, later: dict[str, CallSite]) -> Iterator[Note]:
        kind = method.removesuffix("s")
        single = [(self.code.string(call.argument(0, "name")) or "", call.argument(1, "controller"))]
        options: dict[str, Argument | None] = dict(self.code.entries(call.argument(2 if kind == method else 1)))
        options |= {key: each.argument(0) for key, each in later.items()}
        only, without = (
            [
                text
                for each in (later[key].arguments if key in later else [options.get(key)])
                for text in self.code.strings(each)
            ]
            for key in ("only", "except")
        )
        renamed = {key: self.code.string(value) for key, value in self.code.entries(options.get("names"))}
        name_prefix = self.code.string(options.get("as"))
        for written, controller in single if kind == method else self.code.entries(call.argument(0)):
            handler = self._controller(group, controller)
            if not (written and handler):
                continue
            yield LaravelHandler(call.line, handler)
            folder, _, nested = written.rpartition("/")
            stem = self.code.string(options.get("names")) or (f"{name_prefix}.{nested}" if name_prefix else nested)
            for action in _RESOURCES[kind].split():
                if (only and action not in only) or action in without:
                    continue
                verbs, ending = _ACTIONS[action]
                is_shallow = "shallow" in options and ANY in ending
                own = nested.rpartition(".")[2] if is_shallow else nested.replace(".", "/{}/")
                pattern = f"{group.prefix}/{folder}/{own}{ending.replace('/{}', '') if 'ingleton' in kind else ending}"
                name = group.name + (renamed.get(action) or f"{own if is_shallow else stem}.{action}")
                yield Route(_LARAVEL, _PARAMETER.sub(ANY, pattern), tuple(verbs.split()), handler=handler, name=name)

    def _controller(self, group: _Group, action: Argument | None) -> str:
        """The class in `Cart::class`, `[Cart::class, 'show']` or `'Cart@show'`. It is empty for a closure."""
        first = next(iter(self.source.elements(action)), None)
        if name := self.code.class_name(first):
            return "\\" + name
        text = self.code.string(first) if first and first.text[0] in "'\"" else None
        if text and group.controller and "@" not in text and text[0].islower():
            return group.controller
        return _within(group.namespace, text.partition("@")[0]) if text else ""

    def _constraints(self, later: dict[str, CallSite]) -> dict[str, str]:
        """What `where` and `whereNumber` make of a route's parameters."""
        found = {}
        if call := later.get("whereNumber"):
            found = {name: NUMBER for each in call.arguments for name in self.code.strings(each)}
        if call := later.get("where"):
            pairs = [(self.code.string(call.argument(0)) or "", call.argument(1)), *self.code.entries(call.argument(0))]
            found |= {name: parameter_like(self.code.string(value) or "") for name, value in pairs}
        return found


def parameter_like(requirement: str) -> str:
    """The parameter of a route's pattern that best stands for a regular expression."""
    if re.fullmatch(r"\^?(?:(?:\\d|\[[01]-9\])(?:[+*]|\{[\d,]++\})?)++\$?", requirement):
        return NUMBER
    return REST if re.fullmatch(r"\^?\(?\.[*+]\)?\$?", requirement) else ANY


def _patterns(url: str, constraints: dict[str, str]) -> Iterator[str]:
    """A URL's pattern, and a shorter one for each optional parameter."""
    for end in (len(url), *(each.start() for each in _PARAMETER.finditer(url) if each[2])):
        yield _PARAMETER.sub(lambda each: constraints.get(each[1], ANY), url[:end])


def _within(namespace: str, name: str) -> str:
    return name if name.startswith("\\") or not namespace else f"{namespace}\\{name}"
