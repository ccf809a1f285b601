"""PHP as its frameworks read it: strings, class names, chained calls and attributes."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import cast

from brownfield.languages.facts import Reference
from brownfield.languages.php.blade import php_in
from brownfield.languages.php.composer import Composer
from brownfield.languages.php.details import CLASS
from brownfield.languages.php.extractor import resolved
from brownfield.languages.php.resolver import Resolver
from brownfield.languages.project import grouped
from brownfield.languages.wiring.framework import Framework
from brownfield.languages.wiring.source import HOLE, Argument, CallSite, SourceText
from brownfield.patterns import regex

_NAMESPACE = regex(r"namespace\s++([\w\\]++)\s*+[;{]")
_CLASS_CONSTANT = regex(r"([\w\\]++)\s*+::\s*+class", re.IGNORECASE)
_CHAINED = regex(r"\s*+\??->\s*+(\w++)\s*+\(")
_ASSIGNED = regex(r"(?:\$|const\s++(?:string\s++)?)(\w++)\s*+(\.?)=(?![=>])")
_VARIABLE = regex(r"\$this->(\w++)|(?:self|static)::\$?(\w++)|\$(\w++)")
_LEADING_VARIABLE = regex(r'"\{?(\$(?:this->)?\w++)(?!->|\[|\()')
_WRAPPER = regex(r"(?:url|base_path|realpath|sprintf)\s*+\(")
_TYPE = regex(r"\b(?:class|trait)\s++(\w++)(?=\s*+\{|\s++(?:extends|implements)\b)")
_LONGEST_VALUE = 500
_DEEPEST_VALUE = 3


class PhpCode:
    """One PHP file, or the PHP in a Blade template."""

    def __init__(self, source: SourceText) -> None:
        self.source = SourceText(php_in(source.text), "php", source.facts) if source.language == "blade" else source

    def string(self, argument: Argument | None, depth: int = 0) -> str | None:
        """The value of a string, with a HOLE for each unknown part. The file's own variables and constants count."""
        if argument is None or depth > _DEEPEST_VALUE:
            return None
        parts = [self._operand(each, depth) for each in self.source.operands(argument, ".")]
        if all(part is None for part in parts):
            return None
        return "".join(HOLE if part is None else part for part in parts)

    def strings(self, argument: Argument | None) -> list[str]:
        """The strings in an argument that is one, or a list of them."""
        return [text for each in self.source.elements(argument) if (text := self.string(each))]

    def entries(self, argument: Argument | None) -> Iterator[tuple[str, Argument]]:
        """The keys and values of an array whose keys are strings."""
        for each in self.source.elements(argument):
            key, *values = self.source.operands(each, "=")
            if each.label:
                yield each.label, each
            elif values and (name := self.string(key)):
                text = each.text[values[0].start - each.start + 1 :].lstrip()
                yield name, Argument(name, text, each.start + len(each.text) - len(text))

    def class_name(self, argument: Argument | None) -> str | None:
        """The full name that `Cart::class` stands for."""
        match = _CLASS_CONSTANT.fullmatch(argument.text) if argument else None
        return self.full_name(match[1]) if match else None

    def full_name(self, written: str) -> str:
        """A class's name, resolved against the file's namespace and `use` statements."""
        return resolved(Reference(written, 0, CLASS, self.namespace), self._aliases).name

    def chain(self, call: CallSite) -> Iterator[tuple[str, CallSite]]:
        """The methods that are called on a call's result, one after another."""
        while match := _CHAINED.match(self.source.code, call.end):
            call = self.call_at(match)
            yield match[1], call

    def call_at(self, match: re.Match[str]) -> CallSite:
        """The call whose opening bracket ends a match."""
        arguments = self.source.elements(self.bracketed(match.end() - 1))
        return CallSite(match, arguments, self.source.line_at(match.end()), self.source.closing(match.end() - 1) + 1)

    def bracketed(self, opening: int) -> Argument | None:
        """The text from an opening bracket to its partner, or None if it has none."""
        end = self.source.closing(opening)
        return (
            Argument("", self.source.uncommented[opening : end + 1], opening) if end < len(self.source.text) else None
        )

    @cached_property
    def classes(self) -> list[re.Match[str]]:
        """The headings of the file's classes and traits. The first group is the name."""
        return list(_TYPE.finditer(self.source.code))

    @cached_property
    def namespace(self) -> str:
        """The file's first namespace."""
        match = _NAMESPACE.search(self.source.code)
        return match[1] if match else ""

    def _operand(self, operand: Argument, depth: int) -> str | None:
        if operand.text[0] in "'\"":
            text = self.source.string(operand)
            leading = _LEADING_VARIABLE.match(operand.text)
            if text and leading and text.startswith(HOLE):
                text = (self._value(leading[1], operand.start, depth) or HOLE) + text.removeprefix(HOLE)
            return text and text.replace("\\\\", "\\")
        if _WRAPPER.match(operand.text) and (match := _WRAPPER.match(self.source.code, operand.start)):
            text = self.string(self.call_at(match).argument(0), depth + 1)
            return text and re.sub("%[sd]", HOLE, text)
        return self._value(operand.text, operand.start, depth)

    def _value(self, written: str, at: int, depth: int) -> str | None:
        """What a property or constant is first given, or a variable last."""
        variable = _VARIABLE.fullmatch(written)
        assignments = self._assignments.get(variable[variable.lastindex or 0], []) if variable else []
        if variable and variable[3]:
            before = bisect_left(assignments, at, key=lambda each: each.end())
            last = assignments[before - 1 : before]
            assignments = [each for each in last if self.source.code.rfind("function ", each.end(), at) < 0]
        if not assignments or assignments[0][2]:
            return None
        start = assignments[0].end()
        text = self.source.uncommented[start : max(start, self.source.code.find(";", start, start + _LONGEST_VALUE))]
        return self.string(Argument("", text, start), depth + 1)

    @cached_property
    def _assignments(self) -> dict[str, list[re.Match[str]]]:
        return grouped(_ASSIGNED.finditer(self.source.code), lambda match: match[1])

    @cached_property
    def _aliases(self) -> dict[tuple[str, str, str], str]:
        return {(self.namespace, each.form, each.alias.lower()): each.module for each in self.source.facts.imports}


class PhpFramework(Framework):
    """A framework of Composer packages."""

    @property
    def composer(self) -> Composer:
        """The repository's packages."""
        return cast(Resolver, self.matcher.resolver("php")).composer

    def class_files(self, asker: str, name: str) -> list[str]:
        """The files that declare a class with this full name, as any file of a package sees them."""
        resolver = cast(Resolver, self.matcher.resolver("php"))
        return resolver.files_declaring(asker, name.lstrip("\\"), CLASS, set())


def words_of(name: str, separator: str) -> str:
    """`AlertBox` in lower case, with a separator between its words."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", separator, name).lower()
