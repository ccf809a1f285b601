"""What the .NET frameworks share: classes with their attributes and methods, strings, and route patterns."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, cast

from brownfield.languages.csharp.resolver import Resolver
from brownfield.languages.wiring.framework import Framework
from brownfield.languages.wiring.routes import ANY, NUMBER, REST
from brownfield.languages.wiring.source import HOLE, Argument, SourceText
from brownfield.patterns import regex

_MARKS = regex(r"[\[({;=]")
_CLASS = regex(r"\b(?:class|record|struct)\s++(?:class |struct )?(\w++)")
_METHOD_NAME = regex(r"(\w++)\s*+(?:<[\w\s,]*+>)?\s*+$")
_ATTRIBUTE = regex(r"[\[,]\s*+(?:\w++\.)*+(\w+?)(?:Attribute)?\b\s*+(\()?")
_ASSIGNED = regex(r"\b(?:var|string|Uri)\??\s++(\w++)\s*+=>?\s*+")
_INTERPOLATED = regex(r"\{([^{}]*+)\}")
_STRING = regex(r'([$@]{0,2})"(.*)"')
_NAMEOF = regex(r"nameof\((?:\w++\.)*+(\w++)\)")
_NEW_URI = regex(r"new (?:System\.)?Uri\(")
_PARAMETER = regex(r"\{(\*{0,2})(\w++)((?:[^{}]|\{\{|\}\})*+)\}")
_DEEPEST_CONSTANT = 3
_DEEPEST_NESTING = 8

Attributes = dict[str, list[list[Argument]]]  # the arguments of each use of an attribute, by its name


class DotnetFramework(Framework):
    """A framework that asks C#'s resolver about projects."""

    @property
    def resolver(self) -> Resolver:
        """The resolver of this snapshot."""
        return cast(Resolver, self.matcher.resolver("csharp"))

    def module(self, path: str) -> str:
        """The folder of a file's project, with a slash at its end. It is empty for one at the top."""
        return self.resolver.projects.module_of(path).lstrip("/")

    def closest(self, paths: list[str], asker: str) -> list[str]:
        """Those of some files that are in the asker's project, or else in the nearest that it runs together with."""
        distance, module_of = self.resolver.projects.distance, self.resolver.projects.module_of
        own = module_of(asker)
        steps = {path: distance(own, module_of(path)) for path in paths}
        if all(each is None for each in steps.values()):
            steps = {path: distance(module_of(path), own) for path in paths}
        least = min((each for each in steps.values() if each is not None), default=-1)
        return [path for path, each in steps.items() if each == least]


class MethodText(NamedTuple):
    """A method, and where its parameters and body lie."""

    name: str
    heading: str  # its modifiers and result
    attributes: Attributes
    start: int  # at the bracket that opens its parameters
    end: int


class ClassText(NamedTuple):
    """A class, with the methods that it declares itself."""

    name: str
    heading: str  # from its modifiers to its body
    attributes: Attributes
    methods: list[MethodText]

    @property
    def bases(self) -> str:
        """Its supertypes, as they are written."""
        return self.heading.partition(":")[2]


class CSharpText:
    """Reads the shape and the constant strings of a C# file."""

    def __init__(self, source: SourceText) -> None:
        self.source = source

    def classes(self) -> list[ClassText]:
        """The file's classes, nested ones too."""
        found: list[ClassText] = []
        self._members(0, len(self.source.code), found, 0)
        return found

    def string(self, argument: Argument | None, depth: int = 0) -> str | None:
        """A string's value, with the file's own constants and variables filled in, and a HOLE for what is unknown."""
        if argument is None:
            return None
        if uri := _NEW_URI.match(argument.text):
            inner = self.source.arguments(argument.start + uri.end() - 1)
            return self.string(inner[0], depth) if inner and depth <= _DEEPEST_CONSTANT else None
        parts = [self._part(each.text, each.start, depth) for each in self.source.operands(argument, "+")]
        return "".join(HOLE if each is None else each for each in parts) if set(parts) - {None} else None

    def attribute_string(self, attributes: Attributes, name: str, label: str = "") -> str:
        """An attribute's argument with a label, or its first without one. Empty if there is none."""
        arguments = (each for use in attributes.get(name, ()) for each in use if each.label == label)
        return self.string(next(arguments, None)) or ""

    def _part(self, text: str, at: int, depth: int) -> str | None:
        if literal := _STRING.fullmatch(text):
            if "$" not in literal[1]:
                return literal[2]
            escaped = literal[2].replace("{{", "\1").replace("}}", "\2")
            filled = _INTERPOLATED.sub(lambda hole: self._part(hole[1], at, depth) or HOLE, escaped)
            return filled.replace("\1", "{").replace("\2", "}")
        if named := _NAMEOF.fullmatch(text):
            return named[1]
        starts = self._assignments.get(text)
        if not starts or depth >= _DEEPEST_CONSTANT:
            return None
        start = starts[max(0, bisect_left(starts, at) - 1)]
        end = self.source.code.find(";", start, start + 1000)
        return self.string(Argument("", self.source.uncommented[start:end], start), depth + 1) if end > 0 else None

    @cached_property
    def _assignments(self) -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {}
        for match in self.source.find(_ASSIGNED):
            starts.setdefault(match[1], []).append(match.end())
        return starts

    def _members(self, start: int, end: int, classes: list[ClassText], depth: int) -> list[MethodText]:
        """The methods in a body. The classes in it are added to `classes`."""
        code, methods = self.source.code, []
        at, parameters, is_assigned = start, 0, False
        attributes: Attributes = {}
        while depth < _DEEPEST_NESTING and (mark := _MARKS.search(code, at, end)):
            opening = mark.start()
            at = mark.end() if mark[0] in ";=" else self.source.closing(opening) + 1
            before = "" if is_assigned or parameters else code[start:opening]
            if mark[0] == "[" and before.rpartition("\n")[2].strip() == "" and not (is_assigned or parameters):
                for name, arguments in self._attributes(opening):
                    attributes.setdefault(name, []).append(arguments)
                start = at
            elif mark[0] == "(" and (named := _METHOD_NAME.search(before[-200:])):
                parameters = opening if named[1] not in ("public", "static", "async") else 0
            elif mark[0] == "=":
                is_assigned = True
            elif mark[0] == ";" or (mark[0] == "{" and not is_assigned):
                heading = code[start : parameters or opening]
                if (declared := _CLASS.search(heading)) and not is_assigned:
                    inner = self._members(opening + 1, at - 1, classes, depth + 1)
                    classes.append(ClassText(declared[1], code[start:opening], attributes, inner))
                elif parameters and (named := _METHOD_NAME.search(heading[-200:])):
                    methods.append(MethodText(named[1], heading, attributes, parameters, at))
                elif mark[0] == "{" and "namespace" in heading:
                    self._members(opening + 1, at - 1, classes, depth + 1)
                start, parameters, is_assigned, attributes = at, 0, False, {}
        return methods

    def _attributes(self, opening: int) -> Iterator[tuple[str, list[Argument]]]:
        at, end = opening, self.source.closing(opening)
        while found := _ATTRIBUTE.search(self.source.code, at, end):
            at = self.source.closing(found.start(2)) if found[2] else found.end()
            yield found[1], self.source.arguments(found.start(2)) if found[2] else []


def route_patterns(template: str, values: dict[str, str] | None = None, defaults: tuple[str, ...] = ()) -> list[str]:
    """The patterns that a route template matches: one more for each last segment that may be left out.

    `values` fills in parameters such as `{controller}`. Those in `defaults` have a default that the template omits.
    """
    values = values or {}

    def filled(parameter: re.Match[str]) -> str:
        is_number = re.match(r":(?:int|long)\b", parameter[3])
        return values.get(parameter[2]) or (REST if parameter[1] else NUMBER if is_number else ANY)

    def is_optional(segment: str) -> bool:
        parameter = _PARAMETER.fullmatch(segment)
        if parameter and parameter[2] in values:
            return parameter[2] in defaults or parameter[3].lower().endswith(f"={values[parameter[2]].lower()}")
        return bool(parameter and (parameter[2] in defaults or re.search(r"\?$|=[^)]*+$", parameter[3])))

    segments = [each for each in template.split("/") if each]
    if ":regex(" in template and all(map(_PARAMETER.fullmatch, segments)):
        return []  # only the expression, which is not evaluated, keeps it from matching every URL
    templates = ["/".join(segments)]
    while segments and is_optional(segments.pop()):
        templates.append("/".join(segments))
    return [_PARAMETER.sub(filled, each) for each in templates]
