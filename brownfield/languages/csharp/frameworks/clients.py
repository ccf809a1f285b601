"""The URLs that C# requests through `HttpClient` and Refit, or sends a browser to."""

import re
from collections.abc import Iterator

from brownfield.languages.csharp.frameworks.reading import CSharpText
from brownfield.languages.wiring.framework import Framework
from brownfield.languages.wiring.routes import Request
from brownfield.languages.wiring.source import HOLE, SourceText, with_format_holes
from brownfield.patterns import regex

_SENT = regex(
    r"\.(Get|Post|Put|Patch|Delete)(?:String|Stream|ByteArray|(?:From|As)?Json)?Async(?:Enumerable)?"
    r"(?:<[\w\s<>,.?\[\]]{1,200}+)?\("
)
_CLIENT = regex(r"client|http", re.IGNORECASE)
_MESSAGE = regex(r"\(\s*+HttpMethod\.(\w++)\s*+,")
_NAVIGATION = regex(r"\b(?:NavigateTo|LocalRedirect|Redirect)\(")
_REFIT = regex(r"\[(Get|Post|Put|Patch|Delete)\(")
_TEST_URL = regex(r'(?:InlineData|TestCase|DataRow)\(\s*+"(/[^"\s]*+)"')


class HttpClients(Framework):
    """Notes requests. A relative URL counts only where the receiver is plainly an HTTP client, and not a cache."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Request]:
        if source.language == "razor":
            source = SourceText(source.uncommented, "csharp")
        text = CSharpText(source)
        unknown: set[str] = set()  # the methods of requests whose URL is a parameter
        for call in source.calls(_SENT):
            url, method, start = text.string(call.argument(0, "requestUri")), call.match[1].upper(), call.match.start()
            is_client = _CLIENT.search(source.code[max(0, start - 40) : start].rstrip().rpartition(" ")[2])
            if url and (is_client or url.startswith("/")):
                yield _request(call.line, url, method)
            elif is_client:
                unknown.add(method)
        for message in source.find(_MESSAGE):
            arguments = source.arguments(message.start())
            if arguments[1:] and (url := text.string(arguments[1])):
                yield _request(source.line_at(message.start()), url, message[1].upper())
        for call in source.calls(_NAVIGATION) if source.has("NavigateTo(", "Redirect(") else ():
            if url := text.string(call.argument(0)):
                yield _request(call.line, url.lstrip("~"), "GET")
        for call in source.calls(_REFIT):
            if url := text.string(call.argument(0)):
                yield Request(call.line, with_format_holes(url), call.match[1].upper(), has_base=True)
        for row in source.find(_TEST_URL) if unknown else ():
            yield Request(source.line_at(row.start()), row[1], min(unknown) if len(unknown) == 1 else "")


def _request(line: int, url: str, method: str) -> Request:
    return Request(line, url, method, has_base=not url.startswith(("/", HOLE)) and "://" not in url)
