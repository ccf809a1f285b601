"""The base classes and pure virtual methods of each class in C++ code."""

from collections.abc import Iterator

from brownfield.languages.c.scan import without_templates
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.patterns import regex

_CLASS = regex(r"(?:class|struct)\s([\w\s:]{1,200}+(?:(?<=[\w\s]|:)[<,][^;{}()=]{0,500}+)?)\{")
_COLON = regex(r"(?<!:):(?!:)")
_BRACE = regex(r"[{}]")
_PURE_VIRTUAL = regex(
    r"(?<![\w~])(\w++)\s*+\((?:[^(){};]|\([^(){};]*+\))*+\)(?:[\w\s&*:<>-]|\([^(){};]*+\)){0,200}+=\s*+0\s*+;"
)
_KEYWORDS = frozenset({"public", "protected", "private", "virtual", "final"})


def headings(code: str) -> Iterator[TypeHeading]:
    """A heading for each class in preprocessed code that has base classes or pure virtual methods."""
    classes = [each for each in _CLASS.finditer(code) if not code.endswith("enum ", 0, each.start())]
    bodies = _own_text(code, {each.end() - 1 for each in classes}) if classes and "virtual" in code else {}
    for each in classes:
        head, *rest = _COLON.split(without_templates(each[1]), 1)
        bases = tuple(filter(None, map(_last_name, "".join(rest).split(","))))
        abstract = tuple(dict.fromkeys(_PURE_VIRTUAL.findall(bodies.get(each.end() - 1, ""))))
        if (bases or abstract) and (name := _last_name(head).rpartition("::")[2]):
            yield TypeHeading(name, bases, abstract)


def _last_name(text: str) -> str:
    """The name in `public virtual Base`, or in `EXPORTED Cart final`."""
    return next((word for word in reversed(text.split()) if word not in _KEYWORDS), "")


def _own_text(code: str, openings: set[int]) -> dict[int, str]:
    """For some opening braces, the text in them that is in no further braces."""
    pieces: dict[int, list[str]] = {opening: [] for opening in openings}
    opened: list[int] = []
    previous = 0
    for brace in _BRACE.finditer(code):
        if opened and opened[-1] in pieces:
            pieces[opened[-1]].append(code[previous : brace.start()])
        previous = brace.end()
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            opened.pop()
    return {opening: ";".join(texts) for opening, texts in pieces.items()}
