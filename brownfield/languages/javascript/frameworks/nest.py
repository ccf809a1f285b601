"""The routes of NestJS controllers, under the application's prefix, its modules' paths and their versions."""

import re
from collections.abc import Iterator
from itertools import product

from brownfield.languages.javascript.frameworks.express import route_patterns
from brownfield.languages.javascript.frameworks.values import Values
from brownfield.languages.links import Loading
from brownfield.languages.project import tracked
from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.routes import ANY, Endpoint
from brownfield.languages.wiring.source import Argument, CallSite, SourceText
from brownfield.patterns import regex
from brownfield.repository.paths import basename

_DECORATOR = regex(r"@(\w++)\(")
_VERBS = {verb: (verb.upper(),) for verb in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")}
_METHODS = {**_VERBS, "Sse": ("GET",), "All": ()}
_PREFIX = regex(r"\.setGlobalPrefix\(")
_VERSIONING = regex(r"\.enableVersioning\(")
_MODULE_PATHS = regex(r"RouterModule\.register\(")
_MODULE = regex(r"@Module\(")
_START = regex(r"NestFactory\.create")
_DEEPEST_MODULE = 8


class NestRoute(Offer, frozen=True):
    """A controller's method, with the controller's path before its own."""

    pattern: str
    methods: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()  # none for the application's default; an empty one for VERSION_NEUTRAL


class NestApplication(Offer, frozen=True):
    """What a file sets for a whole application."""

    prefix: str = ""
    excluded: tuple[str, ...] = ()  # the patterns that do not get the prefix
    version_prefix: str | None = None  # None unless versions are in the URL
    default_versions: tuple[str, ...] = ()


class NestModulePath(Offer, frozen=True):
    """The path that `RouterModule` gives to a module's controllers."""

    module: str
    path: str


class NestControllers(Offer, frozen=True):
    """The controllers of the module in a file."""

    names: tuple[str, ...]


class NestStart(Ask, frozen=True):
    """The call that makes the application."""


class Nest(Framework):
    """Reads decorators, and the settings that go before their paths."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        values = Values(source)
        if "@Controller(" in source.text:
            yield from _routes(source, values)
        if (application := _application(source, values)) != NestApplication():
            yield application
        for call in source.calls(_MODULE_PATHS):
            yield from _module_paths(values, call.argument(0), "", _DEEPEST_MODULE)
        for call in source.calls(_MODULE):
            listed = source.elements(values.properties(call.argument(0)).get("controllers"))
            yield NestControllers(tuple(each.text for each in listed))
        yield from (NestStart(source.line_at(each.start())) for each in source.find(_START))

    def link(self, file: WiredFile) -> None:
        if basename(file.path) == "main.ts":
            file.links.loaded(file.path, Loading("the application's entry, run at start-up", "start_up"))

    def endpoints(self) -> Iterator[Endpoint]:
        module_paths = {
            controller: mount.path
            for path, mount in self.project.offering(NestModulePath)
            for module, _ in self.matcher.locate(path, mount.module)
            for listed in self.project.offers_in(module, NestControllers)
            for name in listed.names
            for controller, _ in self.matcher.locate(module, name)
        }
        for path, route in self.project.offering(NestRoute):
            for application in self._applications(path) if not self.project.is_test(path) else ():
                prefix = "" if route.pattern.strip("/") in application.excluded else application.prefix
                versions = route.versions or application.default_versions
                for version in versions if versions and application.version_prefix is not None else [""]:
                    segment = version and f"{application.version_prefix}{version}"
                    pattern = f"{prefix}/{segment}/{module_paths.get(path, '')}/{route.pattern}"
                    yield Endpoint(pattern, route.methods, (path,))

    @tracked
    def _applications(self, controller: str) -> list[NestApplication]:
        """The settings nearest to a controller. Tests start the application themselves, with theirs or with none."""
        offered = dict(self.project.offering(NestApplication))
        shipped = nearest((path for path in offered if not self.project.is_test(path)), controller)
        tested = nearest(filter(self.project.is_test, offered), controller)
        return list(dict.fromkeys([*(offered[path] for path in shipped + tested), *[NestApplication()] * (not tested)]))


def _routes(source: SourceText, values: Values) -> Iterator[NestRoute]:
    bases: list[str] = []
    versions: tuple[str, ...] = ()
    for group in _decorator_groups(source):
        if controller := group.get("Controller"):
            options = values.properties(controller.argument(0))
            bases = _paths(values, options.get("path") if options else controller.argument(0))
            versions = _versions(values, options.get("version"))
        own_versions = _versions(values, group["Version"].argument(0)) if "Version" in group else versions
        for verb in filter(_METHODS.__contains__, group):
            for base, path in product(bases, _paths(values, group[verb].argument(0))):
                for pattern in route_patterns(f"{base}/{path}"):
                    yield NestRoute(re.sub("//+", "/", pattern), _METHODS[verb], own_versions)


def _decorator_groups(source: SourceText) -> list[dict[str, CallSite]]:
    """The decorators that stand together on one class or method, by name."""
    groups: list[dict[str, CallSite]] = []
    end = 0
    for call in source.calls(_DECORATOR):
        if not groups or source.code[end : call.match.start()].strip():
            groups.append({})
        groups[-1][call.match[1]], end = call, call.end
    return groups


def _paths(values: Values, argument: Argument | None) -> list[str]:
    return values.strings(argument) if argument else [""]


def _versions(values: Values, argument: Argument | None) -> tuple[str, ...]:
    listed = values.source.elements(argument)
    return tuple("" if each.text == "VERSION_NEUTRAL" else values.string(each) or ANY for each in listed)


def _application(source: SourceText, values: Values) -> NestApplication:
    prefix, excluded = "", []
    for call in source.calls(_PREFIX):
        # A prefix from the configuration is nearly always this one.
        prefix = values.string(call.argument(0)) or "api"
        for each in source.elements(values.properties(call.argument(1)).get("exclude")):
            excluded += values.strings(values.properties(each).get("path", each))
    patterns = tuple(pattern.strip("/") for path in excluded for pattern in route_patterns(path))
    for call in source.calls(_VERSIONING):
        options = values.properties(call.argument(0))
        if "type" not in options or options["type"].text.endswith("URI"):
            letter = values.string(options["prefix"]) or "" if "prefix" in options else "v"
            return NestApplication(prefix, patterns, letter, _versions(values, options.get("defaultVersion")))
    return NestApplication(prefix, patterns)


def _module_paths(values: Values, listed: Argument | None, above: str, depth: int) -> Iterator[NestModulePath]:
    for each in values.source.elements(listed) if depth else ():
        options = values.properties(each)
        path = f"{above}/{values.string(options.get('path')) or ''}"
        if module := options.get("module") if options else each:
            yield NestModulePath(module.text, route_patterns(path)[0])
        yield from _module_paths(values, options.get("children"), path, depth - 1)
