"""The Ruby of a file or template, as the frameworks read it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from brownfield.languages.ruby.templates import TEMPLATE_EXTENSIONS, embedded_ruby
from brownfield.languages.wiring.source import Argument, CallSite, SourceText
from brownfield.patterns import regex

_WORD_BEFORE = regex(r"(?<=\w)")
_SYMBOL = regex(r":(\w++)")
_WORD_LIST = regex(r"%[wiWI][\[({]([^\])}]*+)")
_INTERPOLATION = regex(r"#\{[^}\n]*+\Z")
# What gives a name a meaning in the file: a method with its parameters, a block's, `let`, and a reader.
_DEFINITIONS = [
    regex(pattern)
    for pattern in (
        r"def (?:self\.)?(\w++[?!]?(?:\([^)]{0,500}+)?)",
        r"(?:do|\{)[ \t]*+\|([^|\n]*+)\|",
        r"let!?\((:\w++)",
        r"attr_\w++ (.*)",
    )
]
_ASSIGNING = regex(r"=(?![=>~])")
_ASSIGNED = regex(r"(?<![\w.@])(\w++)[ \t]*+(?:\|\|)?=(?![=>~])")
_DEFAULT_VALUE = regex(r"(?<=\w)(?::| ?=)[^,]*+")


@lru_cache(maxsize=1)
def ruby_text(source: SourceText) -> SourceText:
    """The code in a template, on its own lines. Plain Ruby comes back as it is."""
    if source.language not in TEMPLATE_EXTENSIONS:
        return source
    return SourceText(embedded_ruby(source.text, source.language or ""), "ruby", source.facts)


def calls_of(code: SourceText, pattern: re.Pattern[str]) -> Iterator[CallSite]:
    """The calls that match from the start of a word. The pattern has no `\\b`, which would slow the search down."""
    return (call for call in code.calls(pattern) if not _WORD_BEFORE.match(code.text, call.match.start()))


def on_lines_with(code: SourceText, sign: re.Pattern[str], pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """The matches of a slow pattern, which is tried only on the lines where a quick one matches."""
    end = 0
    for found in code.find_anywhere(sign):
        if found.start() >= end:
            start = code.text.rfind("\n", 0, found.start()) + 1
            end = code.text.find("\n", found.end()) + 1 or len(code.text)
            if pattern.search(code.text, start, end):  # otherwise the comments need not even be found
                yield from pattern.finditer(code.uncommented, start, end)


def word(code: SourceText, argument: Argument | None) -> str:
    """The value of a symbol or a string, or else an empty string."""
    symbol = _SYMBOL.fullmatch(argument.text) if argument else None
    return symbol[1] if symbol else code.string(argument) or ""


def words(code: SourceText, argument: Argument | None) -> list[str]:
    """The symbols and strings in a list, or the one that an argument is."""
    if argument and (listed := _WORD_LIST.match(argument.text)):
        return listed[1].split()
    return list(filter(None, (word(code, each) for each in code.elements(argument))))


def free_names(code: SourceText, matches: Iterable[re.Match[str]], group: int) -> Iterator[re.Match[str]]:
    """The first of each match that is in code or in `#{...}`, unless the file defines the name in its `group`."""
    seen: set[str] = set()
    for match in matches:
        start = match.start()
        is_code = code.code[start] != " " or _INTERPOLATION.search(code.text, max(start - 200, 0), start)
        if is_code and match[0] not in seen and match[group] not in _defined(code):
            seen.add(match[0])
            yield match


@lru_cache(maxsize=1)
def _defined(code: SourceText) -> set[str]:
    definitions = (found for pattern in _DEFINITIONS for found in pattern.findall(code.code))
    names = {name for each in definitions for name in re.findall(r"\w++[?!]?", _DEFAULT_VALUE.sub("", each))}
    assignments = on_lines_with(code, _ASSIGNING, _ASSIGNED)
    return names.union(each[1] for each in assignments if code.code[each.start()] != " ")
