"""The URLs that Laravel's and Symfony's tests request, and the routes that code, templates and scripts name."""

import re
from collections.abc import Iterator

from brownfield.languages.php.frameworks.code import PhpCode
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.routes import HTTP_METHODS, Request, RouteName
from brownfield.languages.wiring.source import HOLE, SourceText
from brownfield.patterns import regex
from brownfield.text import quoted

_REQUEST = regex(
    r"(?<![\w$:])(?:(get|post|put|patch|delete|options|visit)(Json)?|json|call|request|jsonRequest|xmlHttpRequest)\("
)
# Calls that set a test's client up, so that a call chained on them is a request.
_SET_UP = regex(r"(?:actingAs\w*+|\$this->(?:with[A-Z]\w*+|without\w++|as[A-Z]\w*+|from|following\w++|be))\(")
_ROUTE_NAME = regex(
    r"(?:(?<![\w$>:.])(?:to_)?route|(?:redirect\(\)\s*+->|Redirect::|URL::|url\(\)->)(?:route|\w*?[sS]ignedRoute)"
    r"|>(?:\w*?[rR]edirect(?:To)?Route|generateUrl)|(?:[rR]outer|[gG]enerator)->generate)"
    r"\(\s*+(?:\w++: )?['\"]([\w.:/-]++)['\"]\s*+[,)]"
)
_URL = regex(r"(?<![\w$>:])url\(")


class ClientCall(Ask, frozen=True):
    """A URL that is requested, if the file is a test. Other code that looks the same calls other servers."""

    url: str
    method: str


class TestRequests(Framework):
    """Links a test to the controllers that answer it."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        if not source.has("Test", "assert", "expect(", "test(", "it("):
            return
        code = PhpCode(source)
        chained = {call.end for first in source.calls(_SET_UP) for _, call in code.chain(first)}
        for call in source.calls(_REQUEST):
            verb, start = call.match[1], call.match.start()
            first = call.argument(0, "method") if not verb else None
            method = verb or code.string(first) or (first.text.rpartition("METHOD_")[2] if first else "")
            method = method.upper().replace("VISIT", "GET")
            url = code.string(call.argument(0 if verb else 1, "uri", "url")) if method in HTTP_METHODS else None
            if not url or url.startswith(HOLE):
                continue
            is_certain = not verb or call.match[2] or call.end in chained or source.code.endswith("$this->", 0, start)
            if url.startswith(("/", "http")) or is_certain:
                yield ClientCall(call.line, url if url.startswith(("/", "http")) else f"/{url}", method)

    def link(self, file: WiredFile) -> None:
        for call in file.notes(ClientCall) if self.project.is_test(file.path) else ():
            handlers = self.matcher.routes().handling(Request(call.line, call.url, call.method), file.path)
            file.wire(handlers, call.line, how=f"requests {quoted(f'{call.method} {call.url}')}, which is handled in")


class RouteNames(Framework):
    """Reads `route('cart.show')` and its kin, in PHP, in Blade, and in scripts that use Ziggy."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        code = PhpCode(source)
        yield from (RouteName(code.source.line_at(each.start()), each[1]) for each in code.source.find(_ROUTE_NAME))
        for call in code.source.calls(_URL) if source.language == "blade" else ():
            if (url := code.string(call.argument(0))) and re.match(r"/?\w", url):
                yield Request(call.line, url if "//" in url else "/" + url.lstrip("/"))
