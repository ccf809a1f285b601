"""The routes of Spring MVC, WebFlux, JAX-RS, Micronaut and Ktor, and the requests of declared HTTP clients."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from brownfield.languages.jvm.frameworks.application import JvmFramework
from brownfield.languages.jvm.frameworks.reading import CONSTANT, Annotation, JvmSource
from brownfield.languages.jvm.frameworks.requests import JvmRequest
from brownfield.languages.links import Loading
from brownfield.languages.wiring.framework import WiredFile
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Note, Offer
from brownfield.languages.wiring.routes import ANY, HTTP_METHODS, NUMBER, REST, Endpoint
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex

_SPRING = {f"{verb.title()}{ending}": verb for verb in HTTP_METHODS for ending in ("Mapping", "Exchange")}
_SPRING |= {"RequestMapping": "", "HttpExchange": ""}
# For the package of each framework, the annotations that give a path or a method, with that method.
_MAPPINGS = {
    "org.springframework.web": _SPRING,
    ".ws.rs.": {"Path": ""} | {verb: verb for verb in HTTP_METHODS},
    "io.micronaut.http": {"Controller": ""} | {verb.title(): verb for verb in HTTP_METHODS},
}
_CLIENTS = ("FeignClient", "RegisterRestClient", "Client")
_CONTROLLERS = ("Controller", "RestController")
_WEBFLUX_ROUTE = regex(rf"\b({'|'.join(HTTP_METHODS)})\(")
_WEBFLUX_NEST = regex(r'\b(?:nest|andNest)\(\s*+(?:RequestPredicates\.)?path\(|\.path\(|"[^"\n]*+"\.nest\s*+\{')
_KTOR = regex(r"(?<![\w.])(route|get|post|put|patch|delete)\s*+([({])")
_BLOCK = regex(r"\s*+\{")
_PARAMETER = regex(r"\{(\*?)[\w-]++(\.\.\.)?\??\s*+(?::\s*+((?:[^{}]|\{[^{}]*+\})*+))?\}|\*\*?")
_DIGITS = regex(r"(?:\\++d|\[0-9\])\+")
_MOST_PREFIXES = 8


class JvmRoute(Offer, frozen=True):
    """A route as it is written, with the prefixes of its class or router."""

    pattern: str
    methods: tuple[str, ...] = ()
    owner: str = ""  # the type that declares it with annotations
    is_jax_rs: bool = False


class ApplicationPath(Offer, frozen=True):
    """What a JAX-RS application puts before the routes of its module."""

    prefix: str


class Routes(JvmFramework):
    """Gives the route table the routes of all but tests."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        jvm = JvmSource(source)
        for package, mappings in _MAPPINGS.items():
            if package in source.text:
                yield from _annotated(jvm, mappings)
        if "org.springframework.web" in source.text and re.search("Router|[rR]outer ?{|RouteBuilder", source.text):
            yield from _router_functions(jvm)
        if "io.ktor.server.routing" in source.text or "io.ktor.routing" in source.text:
            yield from _ktor_routes(jvm)
        for each in jvm.annotations(["ApplicationPath"]) if "ApplicationPath" in source.text else ():
            yield ApplicationPath(_paths(jvm, each)[0])

    def link(self, file: WiredFile) -> None:
        if file.notes(ApplicationPath):
            file.links.loaded(file.path, Loading("a JAX-RS application, which is loaded at start-up", "start_up"))

    def endpoints(self) -> Iterator[Endpoint]:
        applications = {
            self.module_folder(path): self.expanded(path, each.prefix)
            for path, each in self.project.offering(ApplicationPath)
            if not self.project.is_test(path)
        }
        for path, route in self.project.offering(JvmRoute):
            if not self.project.is_test(path):
                module = self.module_folder(path)
                implementations = self._implementations(path, route.owner)
                server = self.module_folder(implementations[0]) if implementations else module
                prefix = f"{self.context_path(server)}/{applications.get(module, '') if route.is_jax_rs else ''}"
                pattern = _PARAMETER.sub(_wildcard, self.expanded(path, route.pattern))
                yield Endpoint(f"{prefix}/{pattern}", route.methods, (*implementations, path))

    def _implementations(self, path: str, owner: str) -> tuple[str, ...]:
        """The controllers of an interface that has their mappings."""
        headings = (each for each in self.project.offers_in(path, TypeHeading) if each.name == owner)
        interface = next((each for each in headings if each.is_interface), None)
        return self.matcher.hierarchy.implementations(path, interface) if interface else ()


def _annotated(jvm: JvmSource, mappings: dict[str, str]) -> Iterator[Note]:
    prefixes: dict[int | None, list[str]] = {}
    default_methods: dict[int | None, tuple[str, ...]] = {}
    clients: dict[int | None, str] = {}
    controllers = set()
    by_method: dict[int, list[Annotation]] = defaultdict(list)
    for each in jvm.annotations([*mappings, *_CLIENTS, *_CONTROLLERS]):
        if (owner := jvm.annotated_type(each)) is None:
            by_method[each.declaration] += [each] if each.name in mappings else []
        elif each.name in _CLIENTS:
            clients[owner] = "".join(jvm.strings(each.call and each.call.argument(None, "path"))[:1])
        elif each.name in mappings:
            prefixes[owner], default_methods[owner] = _paths(jvm, each), _methods(each, mappings)
        if each.name in _CONTROLLERS:
            controllers.add(owner)
    is_jax_rs = "Path" in mappings
    for declaration, annotations in by_method.items():
        owner = jvm.type_at(declaration)
        methods = tuple(verb for each in annotations for verb in _methods(each, mappings))
        # A JAX-RS class without a path is a sub-resource, whose place only its locator knows.
        if owner is None or not annotations or (is_jax_rs and owner not in prefixes):
            continue
        paths = next((_paths(jvm, each) for each in annotations if each.call), [""])
        is_client = owner in clients or (annotations[0].name.endswith("Exchange") and owner not in controllers)
        for url in (f"{prefix}/{path}" for prefix in prefixes.get(owner, [""])[:_MOST_PREFIXES] for path in paths):
            if is_client:
                url = re.sub("/+", "/", f"/{clients.get(owner, '')}/{url}")
                yield JvmRequest(jvm.source.line_at(annotations[0].start), url, "".join(methods[:1]))
            else:
                rest = "/**" if is_jax_rs and not methods else ""
                yield JvmRoute(url + rest, methods or default_methods.get(owner, ()), jvm.type_name(owner), is_jax_rs)


def _paths(jvm: JvmSource, annotation: Annotation) -> list[str]:
    if annotation.call is None:
        return [""]
    labelled = annotation.call.argument(None, "value", "path", "url", "uri")
    arguments = [labelled] if labelled else [each for each in annotation.call.arguments if not each.label]
    return [path for each in arguments for path in jvm.strings(each)] or [""]


def _methods(annotation: Annotation, mappings: dict[str, str]) -> tuple[str, ...]:
    if verb := mappings[annotation.name]:
        return (verb,)
    listed = annotation.call and annotation.call.argument(None, "method")
    return tuple(word for word in re.findall(r"\w+", listed.text if listed else "") if word in HTTP_METHODS)


# A stretch of the file in which all routes have a prefix: its start, its end, and that prefix.
_Nest = tuple[int, int, str]


def _router_functions(jvm: JvmSource) -> Iterator[JvmRoute]:
    source = jvm.source
    nests: list[_Nest] = []
    for match in source.find(_WEBFLUX_NEST) if source.has("nest", "andNest(", ".path(") else ():
        if match[0].startswith('"'):
            nests.append((match.start(), source.closing(match.end() - 1), jvm.value_at(match.start())))
        else:
            opening = match.start() + match[0].index("(")
            nests.append((match.start(), source.closing(opening), jvm.value_at(match.end())))
    routes = []
    for call in source.calls(_WEBFLUX_ROUTE):
        first = call.arguments[0] if call.arguments else None
        path = jvm.value_at(first.start) if first else ""
        is_path = first is not None and (path != HOLE and not first.text.endswith(")") and "::" not in first.text)
        if is_path or any(start < call.end <= end for start, end, _ in nests):
            routes.append((call.match.start(), call.match[1], path if is_path else ""))
    return _nested(routes, nests)


def _ktor_routes(jvm: JvmSource) -> Iterator[JvmRoute]:
    source = jvm.source
    nests: list[_Nest] = []
    routes = []
    for match in _KTOR.finditer(source.code):
        has_path = match[2] == "("
        if block := _BLOCK.match(source.code, source.closing(match.end() - 1) + 1 if has_path else match.end() - 1):
            path = jvm.value_at(match.end()) if has_path else ""
            if match[1] == "route":
                nests.append((match.start(), source.closing(block.end() - 1), path))
            else:
                routes.append((match.start(), match[1].upper(), path))
    return _nested(routes, nests)


def _nested(routes: Iterable[tuple[int, str, str]], nests: list[_Nest]) -> Iterator[JvmRoute]:
    """Puts the prefixes of the stretches around each route before it. Both come in source order."""
    waiting = nests[::-1]
    around: list[_Nest] = []
    for offset, method, path in routes:
        while waiting and waiting[-1][0] < offset:
            around.append(waiting.pop())
        around = [each for each in around if offset < each[1]][-_MOST_PREFIXES:]
        pattern = "/".join([*(prefix for _, _, prefix in around), path])
        # A router without any fixed part is mounted somewhere that is not known here.
        if re.search(rf"(?:^|/)[\w{CONSTANT}$]", pattern) or path == "/":
            yield JvmRoute(pattern, (method,))


def _wildcard(parameter: re.Match[str]) -> str:
    if parameter[0] == "**" or parameter[1] or parameter[2]:
        return REST
    return NUMBER if _DIGITS.fullmatch(parameter[3] or "") else ANY
