"""Minimal APIs: `MapGet` and its kin, in groups that may be handed to methods in other files."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from brownfield.languages.csharp.details import extension_index
from brownfield.languages.csharp.frameworks.reading import CSharpText, DotnetFramework, route_patterns
from brownfield.languages.reexports import Place
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.routes import Endpoint, Mount, Route, mounted_endpoints
from brownfield.languages.wiring.source import HOLE, Argument, SourceText
from brownfield.patterns import regex

_FRAMEWORK = "aspnet"
_CHAIN = regex(r"\b(?:(\w++)\s*+=\s*+)?(\w++)(?=\s*+\.\w++[(<])")
_CALL = regex(r"\s*+\.(\w++)(?:<([\w.]++)>)?\(")
_VERB = regex(r"Map(Get|Post|Put|Patch|Delete|Methods|Hub|)")
_ROUTER_PARAMETER = regex(r"\b(?:IEndpointRouteBuilder|RouteGroupBuilder|WebApplication)\s++(\w++)")
_METHOD_GROUP = regex(r"[A-Z]\w*+(?:\.\w++)++")
_FAST_ENDPOINT = regex(r"(?<![.\w])(Get|Post|Put|Patch|Delete)\(")
# Methods of a group that only describe its routes.
_DESCRIBING = ("With", "Require", "Has", "Allow", "Produces", "AddEndpointFilter", "Disable", "Exclude", "MapToApi")


class _Group(NamedTuple):
    router: str  # the method that is handed the group at its root; empty for the application
    prefix: str  # with a HOLE if a part of it is not known


class MinimalApis(DotnetFramework):
    """Serves the routes that code maps one by one."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Offer]:
        text = CSharpText(source)
        methods = sorted((each for found in text.classes() for each in found.methods), key=lambda each: each.start)
        starts = [each.start for each in methods]
        groups: dict[tuple[int, str], _Group] = {}  # by the number of the method, and the variable
        for number, method in enumerate(methods, 1):
            for name in _ROUTER_PARAMETER.findall(source.code, method.start, source.closing(method.start)):
                groups[number, name] = _Group(method.name, "")
        for chain in _CHAIN.finditer(source.code):
            number = bisect_right(starts, chain.start())
            group, at = groups.get((number, chain[2])), chain.end()
            while call := _CALL.match(source.code, at):
                arguments, at = source.arguments(call.end() - 1), source.closing(call.end() - 1) + 1
                if call[1] == "MapGroup":
                    outer, prefix = group or _Group("", ""), text.string(arguments[0]) if arguments else None
                    group = _Group(outer.router, f"{outer.prefix}/{HOLE if prefix is None else prefix}")
                elif _VERB.fullmatch(call[1]) and (arguments[1:] or call[2]):
                    yield from _routes(text, group or _Group("", ""), call, arguments, at)
                elif not call[1].startswith(_DESCRIBING):
                    handed = groups.get((number, arguments[0].text)) if arguments else None
                    if target := group or handed:
                        mounted = call[1] if group else f"{chain[2]}.{call[1]}"
                        yield Mount(_FRAMEWORK, _mount_prefix(target.prefix), mounted, target.router)
            if chain[1] and group:
                groups[number, chain[1]] = group

    def endpoints(self) -> Iterator[Endpoint]:
        served = mounted_endpoints(self.project, _FRAMEWORK, self._routers, self._handlers)
        return (each for each in served if "\0" not in each.pattern)

    def _routers(self, path: str, mount: Mount) -> list[Place]:
        holder, _, method = mount.mounted.rpartition(".")
        if holder:
            return [(file, method) for file in self._files_of(path, holder)]
        extensions = self.project.members(extension_index(method)).values()
        return [(file, method) for file in self.closest([file for each in extensions for file, _ in each], path)]

    def _handlers(self, path: str, route: Route) -> list[str]:
        if self.project.is_test(path):
            return []
        return list(dict.fromkeys([*(self._files_of(path, route.handler) if route.handler else ()), path]))

    def _files_of(self, path: str, name: str) -> list[str]:
        """The files of a type that a file names, in whichever scope it first does."""
        scopes = (each.scope or "" for each in self.project.declarations(path) if each.kind == "class")
        return [file for file, _ in self.matcher.locate(path, name, next(scopes, "").partition(":")[2])]


class FastEndpoints(DotnetFramework):
    """Notes the routes that the classes of FastEndpoints give themselves. `MinimalApis` serves them."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Offer]:
        text = CSharpText(source)
        for call in source.calls(_FAST_ENDPOINT):
            template = text.string(call.argument(0))
            if template and HOLE not in template:
                yield from (Route(_FRAMEWORK, each, (call.match[1].upper(),)) for each in route_patterns(template))


def _mount_prefix(template: str) -> str:
    """A prefix as a pattern. One that is not known gets a character that no URL has."""
    return "\0" if HOLE in template else next(iter(route_patterns(template)), "\0")


def _routes(
    text: CSharpText, group: _Group, call: re.Match[str], arguments: list[Argument], end: int
) -> Iterator[Route]:
    template = text.string(arguments[0]) if arguments else None
    if template is None or HOLE in group.prefix + template:
        return
    verb = call[1].removeprefix("Map").upper()
    methods = () if verb in ("", "HUB") else (verb,)
    if verb == "METHODS":
        methods = tuple(each.upper() for each in re.findall(r'(?:"|Methods\.)(\w++)', arguments[1].text))
    handler = call[2] or (arguments[-1].text if _METHOD_GROUP.fullmatch(arguments[-1].text) else "")
    name = ""
    while not name and (further := _CALL.match(text.source.code, end)) and not further[1].startswith("Map"):
        given, end = text.source.arguments(further.end() - 1), text.source.closing(further.end() - 1) + 1
        name = text.string(given[0]) or "" if further[1] == "WithName" and given else ""
    for pattern in route_patterns(f"{group.prefix}/{template}"):
        yield Route(_FRAMEWORK, pattern, methods, group.router, handler, name)
