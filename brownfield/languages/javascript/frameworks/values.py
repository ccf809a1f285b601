"""The strings and objects that a script passes to a framework, as far as its own text shows them."""

import re
import string
from bisect import bisect_left
from functools import cached_property

from brownfield.languages.wiring.source import HOLE, Argument, SourceText
from brownfield.patterns import regex

NAME = r"[\w$]++"
# A call's type arguments, if it has any.
TYPE_ARGUMENTS = r"(?:<[^;()=]{0,200}>)?"

_ASSIGNMENT = regex(r"= *+\n?+ *+(?=[\w$'\"`])")
_TERM = regex(
    r"""\s*+(?:'([^'\n]*+)'|"([^"\n]*+)"|`([^`]*+)`|([\w$.!]++(?:\([^()]*+\))?+|\([^()]*+\)))\s*+(\+|\|\||\?\?|$)"""
)
_INTERPOLATION = regex(r"\$\{([^{}]*+)\}")
_FUNCTION = regex(rf"(?:async\s*+)?(?:function\b|(?:\([^;]{{0,300}}?\)(?::[^=;]{{1,100}})?|{NAME})\s*+=>)")
_STATEMENT = regex(r"(?:[^;\n+]|\+\s*+){1,400}+")
_UNKNOWN = "\0"
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_$"
_LONGEST_NAME = 200
_LONGEST_STRING = 500
_DEEPEST_CONSTANT = 3


class Values:
    """Reads arguments, with the file's own constants filled in."""

    def __init__(self, source: SourceText) -> None:
        self.source = source

    def arguments(self, opening: int) -> list[Argument]:
        """What stands in the bracket at an offset."""
        inside = self.source.uncommented[opening : self.source.closing(opening) + 1]
        return self.source.elements(Argument("", inside, opening)) if inside[-1:] in ")]}" else []

    def properties(self, argument: Argument | None) -> dict[str, Argument]:
        """The properties of an object literal. Anything else has none."""
        if argument is None or not argument.text.startswith("{"):
            return {}
        return {each.label or each.text: each for each in self.arguments(argument.start)}

    def string(self, argument: Argument | None) -> str | None:
        """An expression's text, with a HOLE for each unknown part. None if no part is known."""
        found = self._evaluated(argument.text, argument.start, _DEEPEST_CONSTANT) if argument else _UNKNOWN
        return None if found == _UNKNOWN else found.replace(_UNKNOWN, HOLE)

    def strings(self, argument: Argument | None) -> list[str]:
        """The known strings of a list, or of a single argument."""
        is_list = argument and argument.text.startswith("[")
        found = map(self.string, self.source.elements(argument) if is_list else [argument])
        return [each for each in found if each is not None]

    def definition(self, argument: Argument) -> str:
        """An argument as it is written, or if it is one of the file's variables, its value as that is written."""
        assigned = self._assigned(argument.text, argument.start)
        return assigned[0] if assigned else argument.text

    def _evaluated(self, text: str, offset: int, depth: int) -> str:
        if len(text) > _LONGEST_STRING:
            return _UNKNOWN
        count = 1
        while count:
            text, count = _INTERPOLATION.subn(lambda match: self._constant(match[1].strip(), offset, depth), text)
        text, found, at = text.removesuffix(" as const"), "", 0
        while term := _TERM.match(text, at):
            found += self._constant(term[4], offset, depth) if term[4] else term[1] or term[2] or term[3] or ""
            if not term[5]:
                return found if len(found) <= _LONGEST_STRING else _UNKNOWN
            # Of `process.env.API || "/api"`, the fallback is what the repository can tell.
            found, at = found if term[5] == "+" else "", term.end()
        return _UNKNOWN

    def _constant(self, name: str, offset: int, depth: int) -> str:
        value = self._assigned(name, offset) if depth else None
        return self._evaluated(value[0].strip(), value.start(), depth - 1) if value else _UNKNOWN

    def _assigned(self, name: str, offset: int) -> re.Match[str] | None:
        """The value last given to a name before an offset, or else its only one."""
        name = name.removeprefix("this.")
        starts = self._assignments.get(name, []) if re.fullmatch(NAME, name) else []
        before = bisect_left(starts, offset)
        if not before and len(starts) != 1:
            return None
        return _STATEMENT.match(self.source.uncommented, starts[max(before - 1, 0)])

    @cached_property
    def _assignments(self) -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {}
        for match in _ASSIGNMENT.finditer(text := self.source.uncommented):
            before = text[max(0, match.start() - _LONGEST_NAME) : match.start()].removesuffix(" ")
            name = last_name(before.removesuffix(": string").removesuffix(":string"))
            if name and self.source.code[match.start()] != " ":
                starts.setdefault(name, []).append(match.end())
        return starts


def is_function(argument: Argument) -> bool:
    """Whether a call's argument is a function written in place. In `request => ...` the parameter reads as a label."""
    return bool(argument.label or _FUNCTION.match(argument.text))


def last_name(text: str) -> str:
    """The name with which a text ends, if any. A search for a mark and then this is quicker than one pattern."""
    return text[len(text.rstrip(_NAME_CHARACTERS)) :]


def receiver_before(text: str, offset: int) -> tuple[str, int]:
    """The name or closing bracket whose member starts at an offset, and where that ends. Empty for a plain call."""
    start = max(0, offset - _LONGEST_NAME)
    before = text[start:offset].rstrip()
    if not before.endswith(".") or before.endswith("..."):
        return "", offset
    before = before[:-1].rstrip().rstrip("?!")
    return last_name(before) or before[-1:], start + len(before)
