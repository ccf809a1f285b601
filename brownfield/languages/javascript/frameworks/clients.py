"""The URLs that scripts request: through `fetch`, axios, supertest, Angular's HttpClient and wrappers around them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from brownfield.languages.javascript.frameworks.express import ROUTER_NAME
from brownfield.languages.javascript.frameworks.values import NAME, Values, is_function, receiver_before
from brownfield.languages.wiring.framework import Framework, WiredFile
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.routes import HTTP_METHODS, Request, Route
from brownfield.languages.wiring.source import HOLE, Argument, SourceText
from brownfield.patterns import regex
from brownfield.text import quoted

# What follows the name in a call: its type arguments, if it has any, and its bracket.
_CALL = regex(r"(?:<[^;()=]{0,200}>)?\((?!\s*+[()])")
# Matched against reversed text, since a search that starts at a bracket is far quicker than one for any name.
_REVERSED_CALLEE = regex(r"[(<]([\w$]{1,100}+)", re.ASCII)
_WORD = regex(r"[A-Z]++(?![a-z])|[A-Z]?[a-z]++")
# A function whose name has one of these words is taken to send a request, if it is given a URL.
_SENDING_WORDS = frozenset({"fetch", "fetcher", "ofetch", "request", "axios", "ky", "ajax", "api", "http", "swr"})
_WHOLE_URL_TAKERS = frozenset(
    {"fetch", "EventSource", "sendBeacon", "inject", "open", "goto", "visit", "getJSON", "withUrl"}
)
_GETTING_BY_DEFAULT = regex(r"\$?fetch|use(?:Lazy)?Fetch|ofetch|ky|axios|request|useSWR|EventSource|inject|ajax")
_DOUBLE_WORDS = frozenset({"mock", "stub", "fake", "expect", "intercept", "on", "when", "wait", "is", "has", "match"})
_CLIENT = regex(r"\)|\$|jQuery|ky|got|.*(?:http|api|client|axios|request|agent|fetch|instance|service).*", re.I)
_DOUBLE = regex(r"mock|nock|stub|fake|cache|^config|storage", re.IGNORECASE)
_FAKE_SERVERS = frozenset({"msw", "miragejs", "pretender"})
_NOCK = regex(r"nock\(")
_NEXT_IN_CHAIN = regex(rf"\s*+\.{NAME}\(")
_BASE = regex(r"(?:baseU(?:RL|rl)|prefixUrl)\s*+[:=]\s*+([^,;\n]++)")
_BASE_SETTERS = (".create(", ".extend(", ".defaults.baseURL", "fetchBaseQuery(", "createClient")
_PLACEHOLDER = regex(r"(?<=/):[A-Za-z]\w*+|\{\w++\}")


class ClientCall(Ask, frozen=True):
    """A request through a client that may put a base before its URL."""

    client: str
    url: str
    method: str = ""


class ClientBase(Offer, frozen=True):
    """The base URL of a client that the file makes."""

    url: str


class Clients(Framework):
    """Reads requests, for the route table to answer. A server in any language may."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        values = Values(source)
        if source.has(*_BASE_SETTERS):
            for base in source.find(_BASE):
                written = re.sub(r"\s*+\}\s*+\).*", "", base[1]).strip()
                yield ClientBase(values.string(Argument("", written, base.start(1))) or HOLE)
        if _FAKE_SERVERS.isdisjoint(each.module for each in source.facts.imports):
            yield from _requests(source, values)

    def link(self, file: WiredFile) -> None:
        # A file with routes declares them in the same words, and a test that has some requests its own.
        if any(route.framework == "express" for route in file.notes(Route)):
            return
        for call in file.notes(ClientCall):
            base = self._base(file, call.client)
            url = f"{base.rstrip('/')}/{call.url.lstrip('/')}" if base and "//" not in call.url else call.url
            request = Request(call.line, url, call.method, call.client not in _WHOLE_URL_TAKERS or url[0] != "/")
            how = f"requests {quoted(f'{call.method} {url}'.strip())}, which is handled in"
            file.wire(self.matcher.routes().handling(request, file.path), call.line, how=how)

    def _base(self, file: WiredFile, client: str) -> str:
        """The base that is set in the file which makes a client, if that file sets just one."""
        if client in _WHOLE_URL_TAKERS:
            return ""
        makers = [path for path, _ in self.matcher.locate(file.path, client)] or [file.path]
        bases = self.project.offers_in(makers[0], ClientBase)
        return bases[0].url if len(bases) == 1 else ""


def _requests(source: SourceText, values: Values) -> Iterator[ClientCall]:
    faked = set(_nock_chains(source))
    for call, name, verb in _sending_calls(source.text):
        receiver, end = receiver_before(source.text, call.start() - len(name))
        is_member_verb = receiver and name.upper() in (*HTTP_METHODS, "DEL")
        is_client = _CLIENT.fullmatch(receiver)
        opens_with_url = source.text[call.end() : call.end() + 2] in ("'/", '"/', "`/")
        if (is_member_verb and not is_client and not opens_with_url) or _DOUBLE.search(receiver) or end in faked:
            continue
        if source.code[call.start()] == " ":
            continue
        arguments = values.arguments(call.end() - 1)
        if receiver not in ("$", "jQuery") and is_member_verb and any(map(is_function, arguments[1:])):
            continue
        if is_member_verb and len(arguments) > 1 and ROUTER_NAME.fullmatch(receiver):
            continue
        url, method = _url_and_method(values, name, verb, arguments)
        # Only a client with a base takes `users/1`, and only by a method named for the verb.
        is_relative = is_member_verb and is_client and receiver != ")" and re.match(r"[\w-]++(?:[/?]|$)", url)
        if is_relative or re.match(r"/|\{\}/?[\w-]|api/|https?://", url):
            client = name if name in _WHOLE_URL_TAKERS or not receiver else receiver
            yield ClientCall(source.line_at(call.start()), "fetch" if receiver == ")" else client, url, method)


def _sending_calls(text: str) -> Iterator[tuple[re.Match[str], str, str]]:
    """The bracket of each call whose function may send a request, with the function's name and its verb."""
    for callee in reversed([each for each in _REVERSED_CALLEE.finditer(text[::-1]) if _may_send(each[1])]):
        if call := _CALL.match(text, len(text) - callee.start(1)):
            yield call, (name := callee[1][::-1]), _verb_of(name) or ""


@lru_cache(maxsize=16_384)
def _may_send(reversed_name: str) -> bool:
    return _verb_of(reversed_name[::-1]) is not None


def _url_and_method(values: Values, name: str, verb: str, arguments: list[Argument]) -> tuple[str, str]:
    """Reads `(url, options)`, `(method, url)` and `({ url, method })`."""
    first = values.string(arguments[0]) if arguments else None
    if first and first.upper() in HTTP_METHODS and len(arguments) > 1:
        return values.string(arguments[1]) or "", first.upper()
    if name == "open":
        return "", ""
    options = {} if verb and first else {k: v for each in arguments[:2] for k, v in values.properties(each).items()}
    url = first or values.string(options.get("url") or options.get("path")) or ""
    if given := options.get("method") or options.get("type"):
        written = (values.string(given) or "").upper()
        verb = written if written in HTTP_METHODS else verb
    elif _GETTING_BY_DEFAULT.fullmatch(name):
        is_all_known = all(each.text[0] == "{" for each in arguments[1:2]) and not any("..." in key for key in options)
        verb = "GET" if is_all_known or name == "useSWR" else ""
    return _PLACEHOLDER.sub(HOLE, url), verb


@lru_cache(maxsize=4096)
def _verb_of(name: str) -> str | None:
    """The method that a function's name implies: empty if it implies none, and None if it sends no request."""
    words = [word.lower() for word in _WORD.findall(name)]
    if not _DOUBLE_WORDS.isdisjoint(words):
        return None
    verb = next((word.upper() for word in words if word.upper() in HTTP_METHODS), "DELETE" if name == "del" else "")
    if name in _WHOLE_URL_TAKERS:
        return {"sendBeacon": "POST", "goto": "GET", "visit": "GET", "getJSON": "GET"}.get(name, "")
    is_hook = words[:1] == ["use"] and words[-1] in ("query", "mutation")
    if is_hook or (verb and (len(words) == 1 or words[-1] == "json")):
        return verb
    if _SENDING_WORDS.isdisjoint(words):
        return None
    # `getApiUrl` builds a URL for any method.
    return "" if words[-1] in ("url", "path") else verb


def _nock_chains(source: SourceText) -> Iterator[int]:
    """The end of each call in `nock(...).get(...).reply(...)`, which fakes a server."""
    for call in source.find(_NOCK):
        link: re.Match[str] | None = call
        while link:
            yield (end := source.closing(link.end() - 1) + 1)
            link = _NEXT_IN_CHAIN.match(source.code, end)
