"""The classes at the top of a module: their bases, and the methods that they leave to subclasses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from brownfield.languages.python.scan import NAME, Scan, word
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Offer
from brownfield.patterns import regex

_HEADING = regex(rb"class\s++(%s)\s*+(.*)" % NAME, re.DOTALL)
_SUBSCRIPT = regex(rb"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+\]")
_BASE = regex(rb"[(,]\s*+([\w.\x80-\xff]++)\s*+(?=[,)])")
_METHOD = regex(rb"(?:async\s++)?def\s++(%s)[^(]*+\(\s*+\w*+[\s,*]*+(\w*+)" % NAME)
_UNIMPLEMENTED = regex(rb"\s*+(?:\w++ =\s*+)?raise NotImplementedError\b")
_STUB = regex(rb"\s*+(?:\.\.\.|pass\b|raise NotImplementedError\b|def\b|async def\b|class\b|@|\Z)")
_EMPTY_BASES = frozenset(("object", "ABC", "Protocol", "Generic"))


class ClassShape(Offer, frozen=True):
    """A class's public methods, by which it may satisfy a protocol without naming it."""

    name: str
    methods: tuple[str, ...]  # each with its first parameter: `charge(cents)`
    is_protocol: bool = False


@dataclass
class _Class:
    bases: list[str]
    is_protocol: bool
    is_abc: bool
    abstract: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    has_code: bool = False


class Classes:
    """Collects a module's classes, one statement at a time."""

    def __init__(self, scan: Scan) -> None:
        self._code = scan.code
        self._found: dict[str, _Class] = {}
        self._next_is_abstract = False

    def define(self, keyword: bytes, start: int, end: int, owner: str) -> None:
        """Takes in the heading of a class or function that is outside all functions."""
        if keyword == b"class" and not owner and (heading := _HEADING.match(self._code, start, end)):
            written = [word(base) for base in _BASE.findall(_SUBSCRIPT.sub(b"", heading[2]))]
            bases = [base for base in written if base.rpartition(".")[2] not in _EMPTY_BASES]
            is_protocol = any(base.rpartition(".")[2] == "Protocol" for base in written)
            self._found[word(heading[1])] = _Class(bases, is_protocol, b"ABC" in heading[2])
        elif owner in self._found and (method := _METHOD.match(self._code, start, end)):
            self._take_method(self._found[owner], method, end)
        self._next_is_abstract = False

    def member(self, start: int, end: int, owner: str) -> None:
        """Takes in any other statement in a class's body."""
        if self._code.startswith((b"@abstract", b"@abc.abstract"), start):
            self._next_is_abstract = True
        elif owner in self._found and not self._code.startswith(b"@", start) and b"=" in self._code[start:end]:
            self._found[owner].has_code = True

    def notes(self) -> Iterator[Offer]:
        """What inheritance and dispatch need to know of the classes."""
        for name, each in self._found.items():
            if each.bases or each.abstract:
                is_interface = bool(each.abstract) and (each.is_protocol or each.is_abc) and not each.has_code
                yield TypeHeading(name, tuple(each.bases), tuple(each.abstract), is_interface)
            if each.methods and (each.is_protocol or not each.abstract):
                yield ClassShape(name, tuple(each.methods), each.is_protocol)

    def _take_method(self, owner: _Class, method: re.Match[bytes], end: int) -> None:
        name = word(method[1])
        is_stub = _STUB if owner.is_protocol else _UNIMPLEMENTED
        if self._next_is_abstract or is_stub.match(self._code, end):
            owner.abstract.append(name)
        else:
            owner.has_code = True
        if not name.startswith(("_", "test", "setUp")):
            owner.methods.append(f"{name}({word(method[2])})")
