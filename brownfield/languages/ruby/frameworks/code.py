"""The Ruby of a file or template, as the frameworks read it."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from brownfield.languages.ruby.templates import TEMPLATE_EXTENSIONS, embedded_ruby
from brownfield.languages.wiring.source import Argument, SourceText

_SYMBOL = re.compile(r":(\w++)")
_WORD_LIST = re.compile(r"%[wiWI][\[({]([^\])}]*+)")
_INTERPOLATION = re.compile(r"#\{[^}\n]*+\Z")
# What gives a name a meaning in the file: a method with its parameters, a block's, `let`, a reader, an assignment.
_DEFINITIONS = [
    re.compile(pattern)
    for pattern in (
        r"def (?:self\.)?(\w++[?!]?(?:\([^)]{0,500}+)?)",
        r"(?:do|\{)[ \t]*+\|([^|\n]*+)\|",
        r"let!?\((:\w++)",
        r"attr_\w++ (.*)",
        r"(?<![\w.@])(\w++)[ \t]*+(?:\|\|)?=(?![=>~])",
    )
]
_DEFAULT_VALUE = re.compile(r"(?<=\w)(?::| ?=)[^,]*+")


@lru_cache(maxsize=1)
def ruby_text(source: SourceText) -> SourceText:
    """The code in a template, on its own lines. Plain Ruby comes back as it is."""
    if source.language not in TEMPLATE_EXTENSIONS:
        return source
    return SourceText(embedded_ruby(source.text, source.language or ""), "ruby", source.facts)


def word(code: SourceText, argument: Argument | None) -> str:
    """The value of a symbol or a string, or else an empty string."""
    symbol = _SYMBOL.fullmatch(argument.text) if argument else None
    return symbol[1] if symbol else code.string(argument) or ""


def words(code: SourceText, argument: Argument | None) -> list[str]:
    """The symbols and strings in a list, or the one that an argument is."""
    if argument and (listed := _WORD_LIST.match(argument.text)):
        return listed[1].split()
    return list(filter(None, (word(code, each) for each in code.elements(argument))))


def free_names(
    code: SourceText, pattern: re.Pattern[str], name_of: Callable[[re.Match[str]], str]
) -> Iterator[re.Match[str]]:
    """The first match for each name that is used in code or in `#{...}`, and that the file does not define."""
    seen: set[str] = set()
    for match in code.find(pattern):
        start = match.start()
        is_code = code.code[start] != " " or _INTERPOLATION.search(code.text, max(start - 200, 0), start)
        if is_code and match[0] not in seen and name_of(match) not in _defined(code):
            seen.add(match[0])
            yield match


@lru_cache(maxsize=1)
def _defined(code: SourceText) -> set[str]:
    definitions = (found for pattern in _DEFINITIONS for found in pattern.findall(code.code))
    return {name for each in definitions for name in re.findall(r"\w++[?!]?", _DEFAULT_VALUE.sub("", each))}
