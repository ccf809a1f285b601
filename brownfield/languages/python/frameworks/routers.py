"""Flask and FastAPI: routes declared by decorators, on routers that are mounted on each other."""

import re
from collections.abc import Iterator

from brownfield.languages.wiring.framework import Framework
from brownfield.languages.wiring.notes import Note
from brownfield.languages.wiring.routes import ANY, NUMBER, REST, Endpoint, Mount, Request, Route, mounted_endpoints
from brownfield.languages.wiring.source import SourceText

_FRAMEWORK = "python routers"
_METHODS = "get|post|put|patch|delete|head|options"
_ROUTER = re.compile(r"\b(\w++)\s*+=\s*+(?:\w++\.)?(?:Blueprint|APIRouter)\(")
_ROUTE = re.compile(rf"@(\w++)\.(route|{_METHODS})\(")
_MOUNT = re.compile(r"\b(\w++)\.(?:register_blueprint|include_router)\(")
_REQUEST = re.compile(rf"\b\w*client\.({_METHODS})\(")
_PARAMETER = re.compile(r"<(?:(\w++):)?\w++>|\{\w++(?::(\w++))?\}")


class Routers(Framework):
    """Reads routes and their prefixes, and the requests of test clients."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        own = {c.match[1]: source.string(c.argument(None, "url_prefix", "prefix")) for c in source.calls(_ROUTER)}
        for call in source.calls(_ROUTE):
            router, verb = call.match.groups()
            listed = [source.string(each) or "" for each in source.elements(call.argument(None, "methods"))]
            methods = tuple(each.upper() for each in listed or ["get" if verb == "route" else verb])
            if (rule := source.string(call.argument(0, "rule", "path"))) is not None:
                yield Route(_FRAMEWORK, _pattern(f"{own.get(router) or ''}/{rule}"), methods, router)
        for call in source.calls(_MOUNT):
            if mounted := call.argument(0):
                prefix = source.string(call.argument(None, "url_prefix", "prefix")) or ""
                yield Mount(_FRAMEWORK, _pattern(prefix), mounted.text, call.match[1])
        for call in source.calls(_REQUEST):
            if url := source.string(call.argument(0, "url", "path")):
                yield Request(call.line, url, call.match[1].upper())

    def endpoints(self) -> Iterator[Endpoint]:
        return mounted_endpoints(
            self.project,
            _FRAMEWORK,
            routers=lambda path, mount: self.matcher.locate(path, mount.mounted),
            handlers=lambda path, route: [path],
        )


def _pattern(rule: str) -> str:
    return _PARAMETER.sub(lambda match: {"int": NUMBER, "path": REST}.get(match[1] or match[2], ANY), rule)
