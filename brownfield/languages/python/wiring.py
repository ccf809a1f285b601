"""How wiring finds Python code by a name that a file writes, and which classes a file declares."""

import re
from collections.abc import Iterator
from typing import cast

from brownfield.languages.python.modules import PyModule
from brownfield.languages.python.resolver import Resolver
from brownfield.languages.reexports import Place
from brownfield.languages.wiring import framework
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.languages.wiring.notes import Offer
from brownfield.languages.wiring.source import SourceText

_CLASS = re.compile(r"^class (\w++)(?:\[[^\]\n]*+\])?\(", re.MULTILINE)
_CLASS_END = re.compile(r"\n(?=[^\s)])|\Z")
_ABSTRACT_METHOD = re.compile(r"@(?:abc\.)?abstractmethod\s++(?:@[^\n]*+\s++)*+(?:async )?def (\w++)")


class LanguageWiring(framework.LanguageWiring):
    """Follows a dotted name through a file's imports."""

    def locate(self, path: str, name: str, scope: str = "") -> list[Place]:
        resolver = cast(Resolver, self.matcher.resolver("python"))
        _, origins = resolver.names.attribute(PyModule(path), name)
        return list(origins.places)


class Classes(framework.Framework):
    """Notes the classes at the top of a file that have a base."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Offer]:
        for heading in source.calls(_CLASS):
            bases = tuple(each.text.partition("[")[0] for each in heading.arguments if not each.label)
            end = _CLASS_END.search(source.code, heading.end)
            abstract = _ABSTRACT_METHOD.findall(source.code, heading.end, end.start() if end else heading.end)
            yield TypeHeading(heading.match[1], bases, tuple(abstract))
