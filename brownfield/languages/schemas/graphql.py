"""Links GraphQL operations to the schema files with the fields that they start from, and schema files to each other."""

import re
from collections.abc import Iterable, Iterator

from brownfield.languages.wiring.framework import Framework, WiredFile, nearest
from brownfield.languages.wiring.notes import Ask, Note, Offer
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_EMBEDDED = regex(r"\b(?:gql|graphql)\(?\s*+`([^`]*+)`")
_DEFINITION = regex(r"^[ \t]*+(extend\s++)?(type|input|enum|interface|union|scalar|fragment)\s++(\w++)", re.MULTILINE)
_OPERATION = regex(r"^[ \t]*+(query|mutation|subscription)\b[^{(:]{0,200}+(?:\([^()]*+\))?\s*+\{", re.MULTILINE)
_ROOT_TYPE = regex(r"\btype\s++(Query|Mutation|Subscription)\b[^{]{0,200}+\{")
_FIELD = regex(r"[({]|\.\.\.\s*+(?:on\s++)?\w++|@\w++|(\w++)(\s*+:)?")
_TYPE_USED = regex(r"(?::\s*+\[*+|\bon\s++|\bimplements\s++|[|&=]\s*+)([A-Z]\w*+)|\.\.\.(?!\s*+on\b)\s*+(\w++)")


class GraphName(Offer, frozen=True):
    """A type, a fragment (`...Name`), or a field of a root type (`Query.name`)."""

    name: str

    def keys(self) -> Iterable[str]:
        return (self.name,)


class GraphUse(Ask, frozen=True):
    """The use of a `GraphName`."""

    name: str


class GraphQL(Framework):
    """Reads GraphQL, in files of its own and in the tagged templates of scripts."""

    @classmethod
    def read(cls, source: SourceText) -> Iterator[Note]:
        if source.language == "graphql":
            yield from _notes(source, 0)
        for embedded in source.find(_EMBEDDED) if source.language != "graphql" else ():
            yield from _notes(SourceText(embedded[1], "graphql"), source.line_at(embedded.start(1)) - 1)

    def link(self, file: WiredFile) -> None:
        own = {each.name for each in file.notes(GraphName)}
        for use in file.notes(GraphUse):
            if use.name not in own:
                defining = (path for path, _ in self.project.offering(GraphName, use.name))
                found = nearest((path for path in defining if not self.project.is_test(path)), file.path)
                file.wire(found if len(found) == 1 else [], use.line)


def _notes(document: SourceText, lines_before: int) -> Iterator[Note]:
    code = document.code
    used: dict[str, int] = {}
    for definition in _DEFINITION.finditer(code):
        if not definition[1]:
            yield GraphName("..." * (definition[2] == "fragment") + definition[3])
    for root in _ROOT_TYPE.finditer(code):
        yield from (GraphName(f"{root[1]}.{field[1]}") for field in _fields(document, root) if field[1][:1].islower())
    for operation in _OPERATION.finditer(code):
        selected = (field for field in _fields(document, operation) if not field[2])  # before a colon is an alias
        used |= {f"{operation[1].title()}.{field[1]}": field.start() for field in selected}
    for each in _TYPE_USED.finditer(code):
        used.setdefault(each[1] or f"...{each[2]}", each.start())
    yield from (GraphUse(lines_before + document.line_at(offset), name) for name, offset in used.items())


def _fields(document: SourceText, opening: re.Match[str]) -> Iterator[re.Match[str]]:
    """The words directly inside the braces that a match ends by opening."""
    at, end = opening.end(), document.closing(opening.end() - 1)
    while field := _FIELD.search(document.code, at, end):
        at = document.closing(field.start()) + 1 if field[0] in "({" else field.end()
        if field[1]:
            yield field
