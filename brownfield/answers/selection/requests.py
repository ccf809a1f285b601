"""Recognises a test whose requests may go to any route, because their URLs are not written in it."""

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
