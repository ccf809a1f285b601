"""Annotations, the classes that they stand in, and strings that are built from constants."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import HOLE, Argument, CallSite, SourceText
from brownfield.patterns import regex

# In a string's value, it stands before and after the name of a constant that another file declares.
CONSTANT = "\0"

_TYPE = regex(r"\b(?<![.:])(?:class|interface|object|record|trait)\s++(\w++)")
_BEFORE_NAME = regex(
    r"\s*+(?:@(?!interface)[\w.:]++|(?:public|protected|private|internal|static|final|abstract|open|data|inner)\b)"
)
_OPENING = regex(r"\s*+\(")
_BRACKET = regex(r"\(")
_BODY_OR_NEXT = regex(r"[({;=}]|\b(?:class|interface|fun|def)\s")
_ANNOTATION = regex(r"@(?:[a-z][\w.]*\.)?([A-Z]\w*+)(\s*+\()?")
_CONSTANT = regex(r"(?:String|val)\s++([A-Za-z_]\w*+)\s*+(?::\s*+String\s*+)?=(?=\s*+[\w\"])")
_TERM = regex(r'\s*+(?:"((?:[^"\\\n]|\\.)*+)"|([A-Za-z_][\w.]*+))\s*+(\+|\.formatted\b)?')
_TEMPLATE = regex(r"\\\$|\$\{([^{}]*+)\}|\$([A-Za-z_]\w*+)")
_CONSTANT_NAME = regex(r"(?:\w++\.)*+[A-Z][A-Z0-9_]*+|[A-Z]\w*+\.\w++")
_FORMAT = regex(r"(?:String\.format|URI\.create|(?:new )?URI)\s*+\(")
_LONGEST_VALUE = 500


class StringConstant(Offer, frozen=True):
    """A constant that may be part of a URL."""

    name: str
    value: str

    def keys(self) -> Iterable[str]:
        return ()


class Annotation(NamedTuple):
    """One use of an annotation."""

    name: str  # without its package
    start: int
    declaration: int  # where what it annotates starts, after all annotations and modifiers
    call: CallSite | None  # its arguments


class JvmSource:
    """A file's annotations and strings."""

    def __init__(self, source: SourceText) -> None:
        self.source = source

    def annotations(self, names: Iterable[str]) -> Iterator[Annotation]:
        """The annotations with these names, in source order."""
        wanted = frozenset(names)
        for match in _ANNOTATION.finditer(self.source.code):
            if match[1] in wanted:
                call = next(self.source.calls(_BRACKET, match.end() - 1, match.end()), None)
                yield Annotation(match[1], match.start(), self._declaration_after(match.start()), call)

    def annotated_type(self, annotation: Annotation) -> int | None:
        """Where the type starts that an annotation is on, or None if it is on something else."""
        return annotation.declaration if annotation.declaration in self._types else None

    def type_at(self, offset: int) -> int | None:
        """Where the innermost type around an offset starts."""
        starts = self._type_starts
        before = (starts[at] for at in reversed(range(bisect_right(starts, offset))))
        return next((start for start in before if offset < self._types[start][1]), None)

    def type_name(self, start: int) -> str:
        """The name of the type that starts at an offset."""
        return self._types[start][0]

    def body_end(self, declaration: int) -> int:
        """Where a type or method ends. For Kotlin's `= expression`, that is taken to be the end of its line."""
        code, at = self.source.code, declaration + 1
        while (mark := _BODY_OR_NEXT.search(code, at)) and mark[0] == "(":
            at = self.source.closing(mark.start())
        if mark is None or mark[0] not in "{=":
            return mark.start() if mark else len(code)
        if mark[0] == "{":
            return self.source.closing(mark.start())
        rest = re.compile(r"\s*+.*+").match(self.source.uncommented, mark.end())
        return rest.end() if rest else mark.end()

    def strings(self, argument: Argument | None) -> list[str]:
        """The values of an argument that is a string or an array of them."""
        if argument is not None and argument.text.startswith("arrayOf("):
            argument = Argument("", argument.text.removeprefix("arrayOf"), argument.start + len("arrayOf"))
        return [self.value_at(each.start) for each in self.source.elements(argument)]

    def value_at(self, at: int, known: dict[str, str] | None = None) -> str:
        """The string that the expression at an offset makes, with a HOLE for each part that is not known."""
        text, value = self.source.uncommented, ""
        known = self.constants if known is None else known
        if wrapper := _FORMAT.match(text, at):
            at = wrapper.end()
        while (term := _TERM.match(text, at)) and len(value) < _LONGEST_VALUE:
            at, goes_on = term.end(), term[3] == "+"
            if term[1] is not None:
                value += self._interpolated(term[1], known)
            elif not term[3] and text[at : at + 1] == "(":
                value, at = value + HOLE, self.source.closing(at) + 1
                plus = re.compile(r"\s*+\+").match(text, at)
                at, goes_on = plus.end() if plus else at, bool(plus)
            else:
                value += _named(term[2], known)
            if not goes_on:
                return re.sub("%[sd]", HOLE, value)
        return value[:_LONGEST_VALUE] + HOLE

    @cached_property
    def constants(self) -> dict[str, str]:
        """The value of each string that the file names. A name that it gives two values has none."""
        known: dict[str, str] = {}
        for match in _CONSTANT.finditer(self.source.uncommented):
            value = self.value_at(match.end(), known)[:_LONGEST_VALUE]
            known[match[1]] = value if known.get(match[1], value) == value else HOLE
        return known

    def _interpolated(self, content: str, known: dict[str, str]) -> str:
        if self.source.language == "java":
            return content
        return _TEMPLATE.sub(lambda m: "$" if m[0] == "\\$" else _named(m[1] or m[2] or "", known), content)

    def _declaration_after(self, at: int) -> int:
        code = self.source.code
        while word := _BEFORE_NAME.match(code, at):
            opening = _OPENING.match(code, word.end())
            at = self.source.closing(opening.end() - 1) + 1 if opening else word.end()
        return at + len(code[at : at + 1000]) - len(code[at : at + 1000].lstrip())

    @cached_property
    def _types(self) -> dict[int, tuple[str, int]]:
        return {each.start(): (each[1], self.body_end(each.start())) for each in _TYPE.finditer(self.source.code)}

    @cached_property
    def _type_starts(self) -> list[int]:
        return list(self._types)


def _named(name: str, known: dict[str, str]) -> str:
    if name in known:
        return known[name]
    return f"{CONSTANT}{name}{CONSTANT}" if _CONSTANT_NAME.fullmatch(name) else HOLE
