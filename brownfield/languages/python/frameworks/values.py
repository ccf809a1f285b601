"""The values of the strings that routes and requests are made of, through variables and constants."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from brownfield.languages.project import Project
from brownfield.languages.wiring.framework import Framework, nearest
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import HOLE, Argument, SourceText, with_format_holes
from brownfield.patterns import regex

# In the pattern of a route that no request can reach, or whose URL is not known: no URL has it in its path.
UNREACHED = "?"
# A part whose value is a constant of another file is written between these marks: `‹API_PREFIX›/items`.
_MARKED = regex(r"‹(\w++)›")

_PATH_CONSTANT = regex(r"""\n[ \t]*+([A-Z][A-Z0-9_]*+|\w*prefix)(?::[^=\n]++| )= ["']([\w/.-]*/[\w/.-]*+)["']\s""")
# What a base class of tests keeps for its subclasses.
_URL_ATTRIBUTE = regex(r"""self\.(\w+_url) = f?["'](/[^"'\n]*+)["']\s""")
_ASSIGNMENT = regex(r"\n([ \t]*+)(self\.|cls\.)?(\w++)(?::[^=\n]++| *+)=(?!=)")
_DEFINITION = regex(r"\n([ \t]*+)(?:async )?(def|class) (\w++)")
_RETURN = regex(r"return(?<!\wreturn) ")
_NAME = regex(r"(?:(\w++)\.)*+(\w++)")
_MEMBER_CALL = regex(r"(self)\.(\w++)\(.*", re.DOTALL)
_LITERAL = regex(r"""([a-zA-Z]{0,2})(?:"([^"\n]*+)"|'([^'\n]*+)')\s*+""")
_FIELD = regex(r"\{\{|\}\}|\{([^{}]*+)\}")
_OPERATOR = regex(r"[(\[{+%\n]|\.format\(")
_FIRST_ARGUMENT = regex(r"[\s(]*+(?:\w++=)?([\w.]++)")
_DEEPEST = 4
_LONGEST = 1000


class PathConstant(Offer, frozen=True):
    """A constant or setting that holds part of a URL's path."""

    name: str
    value: str

    def keys(self) -> Iterable[str]:
        return (self.name,)


class PathConstants(Framework):
    """Notes the constants that other files may build URLs from."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Offer]:
        # The added line feed lets the pattern open with a literal.
        if _PATH_CONSTANT.search(f"\n{source.text}"):
            yield from (PathConstant(*found) for found in _PATH_CONSTANT.findall(f"\n{source.uncommented}"))
        yield from (PathConstant(each[1], with_format_holes(each[2])) for each in source.find(_URL_ATTRIBUTE))


def with_constants(project: Project, path: str, text: str, unknown: str) -> str:
    """A string of the file `path` with other files' constants filled in, and `unknown` for those that are not found."""

    def value(mark: re.Match[str]) -> str:
        offers = project.offering(PathConstant, mark[1])
        closest = nearest((file for file, _ in offers), path)
        values = {offer.value for file, offer in offers if file in closest}
        return values.pop() if len(values) == 1 else unknown

    return _MARKED.sub(value, text)


class Values:
    """Works out the strings of one file. A variable has the value that was last assigned to it above its use."""

    def __init__(self, source: SourceText) -> None:
        self._source = source

    def string(self, argument: Argument | None) -> str | None:
        """An argument's value, with a HOLE or a marked constant for each part that is not known. None if none is."""
        if argument is None or len(argument.text) > _LONGEST:
            return None
        value = self._value(argument.start, argument.start + len(argument.text), 0)
        return None if value == HOLE else value

    def function_at(self, offset: int) -> tuple[int, str]:
        """Where the last function or class above an offset begins, and its name."""
        at = bisect_left(self._definitions, (offset,))
        return (self._definitions[at - 1][0], self._definitions[at - 1][2]) if at else (0, "")

    def _value(self, start: int, end: int, depth: int) -> str:
        """The value of the expression that starts at an offset, and runs to the end of its line or to `end`."""
        source, parts, at = self._source, [], start
        while (mark := _OPERATOR.search(source.code, at, end)) and mark[0] in "([{+":
            at = mark.end() if mark[0] == "+" else source.closing(mark.start()) + 1
            if mark[0] == "+":
                parts.append(self._operand(start, mark.start(), depth))
                start = at
        if mark and mark[0] == "\n" and not parts and source.uncommented[mark.end() : end].lstrip()[:1] in "+f\"'":
            mark = mark if end - start >= _LONGEST else None  # an argument that is continued on the next line
        last = self._operand(start, mark.start() if mark else end, depth)
        if mark and mark[0] != "\n":
            last = self._filled(with_format_holes(last), mark, end, depth)
        return ("".join(parts) + last)[:_LONGEST]

    def _filled(self, template: str, operator: re.Match[str], end: int, depth: int) -> str:
        """A format string with its first field filled in, if that is where it starts: it then holds the base."""
        first = _FIRST_ARGUMENT.match(self._source.code, operator.end(), end)
        if first and template.startswith(HOLE):
            return self._variable(first[1], operator.start(), depth) + template.removeprefix(HOLE)
        return template

    def _operand(self, start: int, end: int, depth: int) -> str:
        text = self._source.uncommented[start:end]
        start, text = end - len(text.lstrip()), text.strip()
        if text.startswith("(") and text.endswith(")") and depth < _DEEPEST:
            inside = text[1:-1]
            return self._value(
                start + 1 + len(inside) - len(inside.lstrip()), start + 1 + len(inside.rstrip()), depth + 1
            )
        literals = _LITERAL.findall(text)
        if literals and not _LITERAL.sub("", text):
            return "".join(
                self._formatted(double or single, start, depth) if "f" in prefix.lower() else double or single
                for prefix, double, single in literals
            )
        return self._variable(text, start, depth)

    def _formatted(self, content: str, offset: int, depth: int) -> str:
        return _FIELD.sub(
            lambda field: field[0][0] if field[1] is None else self._variable(field[1], offset, depth), content
        )

    def _variable(self, text: str, offset: int, depth: int) -> str:
        written = _NAME.fullmatch(text) or _MEMBER_CALL.fullmatch(text)
        if written is None or depth >= _DEEPEST:
            return HOLE
        owner, name = written.groups()
        is_member = owner in ("self", "cls") and text.startswith(f"{owner}.{name}")
        if (is_member or not owner) and (start := self._assigned(name, offset, is_member)) is not None:
            return self._value(start, min(start + _LONGEST, len(self._source.text)), depth + 1)
        return f"‹{name}›" if name.isupper() or (owner and name.endswith(("prefix", "_url"))) else HOLE

    def _assigned(self, name: str, offset: int, is_member: bool) -> int | None:
        function, _ = self.function_at(offset)
        shared, local = self._assignments.get(f".{name}" if is_member else name, ([], []))
        statement = self._source.code.rfind("\n", 0, offset)  # `url = url + "?a"` uses the earlier value
        if (at := bisect_left(local, statement)) and local[at - 1] > function > 0:
            return local[at - 1]
        at = bisect_left(shared, statement)
        return shared[at - 1] if at else shared[0] if shared and shared[0] > offset and is_member else None

    @cached_property
    def _definitions(self) -> list[tuple[int, str, str]]:
        return [(each.start() + 1, each[2], each[3]) for each in _DEFINITION.finditer(f"\n{self._source.code}")]

    @cached_property
    def _assignments(self) -> dict[str, tuple[list[int], list[int]]]:
        """Where the values of each name start: those that all functions see, and those inside one. `.x` is `self.x`."""
        found: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        code, definitions = self._source.code, self._definitions
        for each in _ASSIGNMENT.finditer(f"\n{code}"):
            indentation, owner, name = each.groups()
            if self._source.uncommented[max(0, each.start() - 200) : each.start()].rstrip()[-1:] in (",", "("):
                continue  # a keyword argument
            at = bisect_left(definitions, (each.end(),))
            is_member = owner or (indentation and at and definitions[at - 1][1] == "class")
            found[f".{name}" if is_member else name][bool(indentation) and not is_member].append(each.end() - 1)
        for (start, _, name), (end, _, _) in zip(definitions, [*definitions[1:], (len(code), "", "")], strict=False):
            if returned := _RETURN.search(code, start, end):
                found[f".{name}"][0].append(returned.end())
        return {name: (sorted(shared), local) for name, (shared, local) in found.items()}
