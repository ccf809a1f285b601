"""Finds the names that the markup of a Vue, Svelte or Astro component uses.

The markup is scanned, not parsed. A name that its script defines means that definition, unless the markup may declare
the name itself. Any other name is a member of something unknown, and so only a possible use.
"""

import re
from collections.abc import Container, Iterator

from brownfield.languages.javascript.components import markup_of
from brownfield.languages.outlines.expressions import NONE, Member, Name, Operation
from brownfield.languages.outlines.reader import Reader
from brownfield.languages.parsing import Lines
from brownfield.patterns import regex

_TAG = rb"</?(?P<tag>[A-Z][\w.]*+)"
_VUE_CODE = regex(
    rb"""\{\{(?P<text>.*?)(?:\}\}|\Z) | \s(?:[:@\#]|v-)[^\s=>"']*+="(?P<attribute>[^"]*+) |""" + _TAG,
    re.DOTALL | re.VERBOSE,
)
_BRACES = regex(rb"[{}]|\s(?:use|transition|in|out|animate|bind|class):(?P<directive>[\w$]++)(?![=-])|" + _TAG)
_DECLARING = regex(
    rb"""v-for="[^"]{0,200}?\s(?:in|of)\s | (?:v-slot|\s\#)[^\s=>]{0,80}="[^"]*+ | slot-scope="[^"]*+
    | \{\#each\s[^{}]{0,300}?\sas\s(?P<each>[^\n]{0,200}) | \{(?::then|:catch|\#snippet)\s[^\n]{0,200}
    | \{@const\s[^=]{0,200} | \slet:[^\s>]++ | (?:\([^()]{0,200}\)|(?<![\w$])[\w$]++)\s*=>""",
    re.VERBOSE,
)
_WORD = regex(rb"[A-Za-z_$][\w$]*")
_TOKEN = regex(
    rb"""'[^'\n]*+' | "[^"\n]*+" | (?P<dot>(?<!\.\.)\.\s*)?(?<![\w$])(?P<name>[A-Za-z_$][\w$]*+)(?P<key>:(?<=\w:))?""",
    re.VERBOSE,
)


def read_markup(reader: Reader, source: bytes, extension: str, defined: Container[str]) -> None:
    """Adds the uses in a component's markup to its outline. `defined` has the top-level names of its scripts."""
    markup = markup_of(source, extension)
    declared = {word for found in _DECLARING.finditer(markup) for word in _WORD.findall(found["each"] or found[0])}
    lines = Lines(markup)
    for start, end in _vue_code(markup) if extension == "vue" else _braced_code(markup):
        previous, previous_end = NONE, -1
        for token in _TOKEN.finditer(markup, start, end):
            if token["name"] is None or (token["key"] and not token["dot"]):
                continue
            name, line = token["name"].decode(), lines.at(token.start("name"))
            name = name[1:] if extension == "svelte" and name[0] == "$" and name[1:] in defined else name
            if token["dot"]:
                is_chained = markup[previous_end : token.start()] in (b"", b"?", b"!") and previous_end >= 0
                previous = reader.add(Member(name, line, NONE, previous if is_chained else NONE))
            elif name in defined and token["name"] not in declared:
                use = reader.add(Name(name, line, NONE))
                reader.scopes.waiting["value"][name].append(use)
                previous = reader.add(Operation("unwrap", use)) if len(name) == len(token["name"]) else NONE
            else:
                reader.add(Member(name, line, NONE, NONE))
                previous = NONE
            previous_end = token.end()


def _vue_code(markup: bytes) -> Iterator[tuple[int, int]]:
    for found in _VUE_CODE.finditer(markup):
        yield found.span(found.lastgroup or 0)


def _braced_code(markup: bytes) -> Iterator[tuple[int, int]]:
    depth = start = 0
    for found in _BRACES.finditer(markup):
        if found[0] == b"{":
            start, depth = start if depth else found.end(), depth + 1
        elif found[0] == b"}" and depth:
            depth -= 1
            if not depth:
                yield start, found.start()
        elif found.lastgroup and not depth:
            yield found.span(found.lastgroup)
