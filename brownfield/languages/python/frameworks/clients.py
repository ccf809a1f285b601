"""The URLs that test clients and HTTP libraries request."""

import re
from collections.abc import Iterator

from brownfield.languages.python.frameworks.values import Values, with_constants
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask
from brownfield.languages.wiring.routes import Request, Route
from brownfield.languages.wiring.source import HOLE, CallSite, SourceText
from brownfield.patterns import regex
from brownfield.text import quoted

_CALL = regex(r"\.(get|post|put|patch|delete|head|options|open|request|generic|stream|websocket_connect)\(")
_RECEIVER = regex(r"(@?)(\w++)(?:\([^()]*+\))?\Z")
_CLIENT = regex(r"\w*client\w*|requests|httpx|c|ac|self|api|app|testapp|tester|http|session", re.IGNORECASE)
# These build a request for a view that the test calls itself, or stand in for a server.
_NOT_CLIENT = regex(r"\w*(?:factory|mock|responses|respx)\w*|rf|m|rsps|router", re.IGNORECASE)
_URL_START = regex(r"""\s*+(?:url=|path=)?(?:f?["'](?:/|http|\{)|[\w.]*(?:url|URL|path|endpoint))""")
_PATH_LITERAL = regex(r"""["'](/[\w-][^"'\s]*+)["']""")
_VERB_FIRST = ("request", "generic", "stream")
_MOST_HELPERS = 8


class ClientCall(Ask, frozen=True):
    """A request whose URL may yet hold other files' constants."""

    url: str
    method: str = ""


class Clients(Framework):
    """Links a file to the handlers of the URLs that it requests."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Ask]:
        values = Values(source)
        unknown: dict[tuple[int, str], tuple[int, str]] = {}
        for call in _client_calls(source):
            verb = call.match[1]
            position = int(verb in _VERB_FIRST)
            if position or verb == "open":
                verb = source.string(call.argument(0 if position else None, "method")) or ""
            method = verb.upper() if verb.isalpha() else ""
            argument = call.argument(position, "url", "path")
            if (url := values.string(argument)) is not None:
                yield from [ClientCall(call.line, url, method)] if "/" in url or "‹" in url else []
            elif argument and argument.text.isidentifier() and re.search("url|path|endpoint|route", argument.text):
                unknown[values.function_at(call.end)] = call.end, method
        for (start, _), (end, method) in unknown.items():
            yield from _passed_urls(source, start, end, method)
        for (_, function), (_, method) in [each for each in unknown.items() if "test" not in each[0][1]][
            :_MOST_HELPERS
        ]:
            for call in source.calls(re.compile(rf"{re.escape(function or '?')}\(")):
                if (url := values.string(call.argument(0, "url", "path"))) and url.startswith("/"):
                    yield ClientCall(call.line, url, method)

    def link(self, file: WiredFile) -> None:
        is_test = self.project.is_test(file.path)
        if is_test and file.notes(Route):
            return  # it requests routes of its own
        for call in file.notes(ClientCall):
            url = with_constants(self.project, file.path, call.url, HOLE)
            # Other code mostly calls other servers, whose short paths may well be ours too.
            if is_test or "://" in url or len(re.findall(r"/\w", url)) > 1:
                handlers = self.matcher.routes().handling(Request(call.line, url, call.method), file.path)
                is_clear = len(handlers) <= (1 if call.method else 2)
                how = f"requests {quoted(f'{call.method} {url}'.strip())}, which is handled in"
                file.wire(handlers if is_clear else [], call.line, how=how)


def _client_calls(source: SourceText) -> Iterator[CallSite]:
    """Most `.get(` calls are a dictionary's, so the file is masked and its calls split only if some may be requests."""
    starts = {each.start() for each in _CALL.finditer(source.text) if _is_request(source.text, each)}
    return (call for call in source.calls(_CALL) if call.match.start() in starts) if starts else iter(())


def _is_request(text: str, call: re.Match[str]) -> bool:
    receiver = _RECEIVER.search(text, max(0, call.start() - 40), call.start())
    if receiver is None or receiver[1] or _NOT_CLIENT.fullmatch(receiver[2]):
        return False
    if text.startswith(('"/', "'/", 'f"/', "f'/"), call.end()) or receiver[2].lower().endswith("client"):
        return True
    return bool(_CLIENT.fullmatch(receiver[2]) and _URL_START.match(text, call.end()))


def _passed_urls(source: SourceText, start: int, end: int, method: str) -> Iterator[ClientCall]:
    """The paths that a function's loop or decorators may put in a variable, as `parametrize` does."""
    gaps = list(re.finditer(r"\n\s*\n", source.text[max(0, start - 2000) : start]))
    first = max(0, start - 2000) + (gaps[-1].end() if gaps else 0)
    for literal in _PATH_LITERAL.finditer(source.uncommented, first, end):
        if source.uncommented[max(0, literal.start() - 200) : literal.start()].rstrip().endswith(("[", "(", ",")):
            yield ClientCall(source.line_at(literal.start()), literal[1], method)
