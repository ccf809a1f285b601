"""Recognises the tests whose requests may go to routes that the map does not link them to."""

import re

from brownfield.patterns import regex

_REQUEST = regex(
    rb"""(?:[gG]et|[pP]ost|[pP]ut|[pP]atch|[dD]elete|[rR]equest)(?:Json|Async|AsJsonAsync)?\(
    (?:\s*(?:["'][A-Z]+["']|http\.Method\w+),)?  # the method
    \s*(?:[f$]?["'`]\$?\{)?  # a string that opens with a value
    \$?(?:self\.|this\.|this->)?([A-Za-z_]\w*+)(?!["'])""",
    re.VERBOSE,
)
_CLIENT = regex(rb"(?i)(?:(?:client|agent|httptest)\w*\s*(?:\.|->)(?:new)?|perform\(\s*|request\(\w+\)\s*\.)$")
_WORDS_OF_CLIENTS = (b"client", b"agent", b"httptest", b"perform(", b"request(")
_LONGEST_CLIENT = 50
# These make a URL from a route's name, which gives an edge.
_BY_ROUTE_NAME = frozenset({b"reverse", b"reverse_lazy", b"url_for", b"route"})
# Wide on purpose: a needless match costs only a test that is run.
_ANY_REQUEST = regex(
    rb"""client|browser|httptest|servehttp|mockmvc|restassured|supertest|livewire|request\(
    |^[ \t]*+(?:get|post|put|patch|delete)[ ]  # as Ruby writes it
    |(?:get|post|put|patch|delete|head|options|call|json|visit|goto|open|send|fetch|inject|exchange|ur[il])\w{0,20}+
     [( ]\s*+(?:["'][A-Z]++["'],\s*+)?  # the method
     (?:\$?f?["'`](?:[/{$]|http|api)|[^\s(),]{0,60}?(?:ur[il]|path|route|link|endpoint))""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def may_make_requests(text: bytes) -> bool:
    """Whether a test may make a request of any kind, be it in a way that no framework's rule reads."""
    return bool(_ANY_REQUEST.search(text))


def requests_unknown_urls(text: bytes, *, has_known_request: bool) -> bool:
    """Whether a test requests a URL from another file, such as a table of routes.

    A variable that the test sets itself is taken to have been read, if any of its requests led to a route.
    """
    if not any(map(text.lower().__contains__, _WORDS_OF_CLIENTS)):
        return False
    names = {
        found[1]
        for found in _REQUEST.finditer(text)
        if _CLIENT.search(text, max(0, found.start() - _LONGEST_CLIENT), found.start())
    }
    return any(not has_known_request or not _is_set(name, text) for name in names - _BY_ROUTE_NAME)


def _is_set(name: bytes, text: bytes) -> bool:
    return bool(re.search(rb"%b(?:: \w+)? :?= |(?:def|func|function|for) %b\b" % (name, name), text))
