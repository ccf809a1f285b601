"""Uses of names that an import statement does not spell out: `pkg.Thing`, and what a star import may supply."""

import keyword
from collections.abc import Iterator

from brownfield.languages.facts import Reference
from brownfield.languages.python.details import ModuleAttribute
from brownfield.languages.python.scan import NAME, Scan, within, word
from brownfield.patterns import regex

# Matched against reversed code, since a search that starts at a dot is several times quicker than one for any name.
_REVERSED_HEAD = regex(rb"\.(?!fles\b)([\w\x80-\xff]++)(?!\.)")
_ATTRIBUTES = regex(rb"((?:\.%s){1,12})(\s*+=(?!=))?" % NAME)
_BARE_NAME = regex(rb"(?<![\w\x80-\xff.])%s(?!=[^=])" % NAME)
# Past this many names, searching the file for each would take too long, so all count as possibly hidden.
_MOST_NAMES_CHECKED = 100


def attribute_references(
    scan: Scan, bound: dict[bytes, tuple[str, str, bool]], import_spans: list[tuple[int, int]]
) -> Iterator[Reference]:
    """The uses of imported modules' attributes, such as `pkg.Thing`.

    `bound` maps a local name to its module, the name taken from that if any, and whether it is optional.
    """
    code = scan.code
    first: dict[tuple[bytes, bytes], int] = {}
    assigned = set()
    reversed_names = {name[::-1]: name for name in bound}
    for head in _REVERSED_HEAD.finditer(code[::-1]):
        if name := reversed_names.get(head[1]):
            dot = len(code) - 1 - head.start()
            if not within(import_spans, dot) and (attributes := _ATTRIBUTES.match(code, dot)):
                first[name, attributes[1]] = dot
                if attributes[2]:
                    assigned.add((name, attributes[1]))
    names = {name for name, _ in first}
    probes = bool(first) and (b"hasattr(" in code or b"AttributeError" in code)
    doubtful = (
        names if len(names) > _MOST_NAMES_CHECKED else {n for n in names if _may_be_hidden(code, n, import_spans)}
    )
    for (name, attributes_used), offset in sorted(first.items(), key=lambda item: item[1]):
        module, taken, optional = bound[name]
        optional = optional or probes or name in doubtful or (name, attributes_used) in assigned
        path = (taken + word(attributes_used)).lstrip(".")
        yield Reference(path, scan.line_at(offset), optional=optional, detail=ModuleAttribute(module))


def free_names(scan: Scan, bound: set[str], import_spans: list[tuple[int, int]]) -> Iterator[Reference]:
    """The first use of each bare name that the module does not bind, which a star import may supply."""
    seen = {name.encode() for name in (*bound, *keyword.kwlist)}
    for name in _BARE_NAME.finditer(scan.code):
        if name[0] not in seen and not within(import_spans, name.start()):
            seen.add(name[0])
            yield Reference(word(name[0]), scan.line_at(name.start()), optional=True)


def _may_be_hidden(code: bytes, name: bytes, import_spans: list[tuple[int, int]]) -> bool:
    """Whether a module's name also stands alone, as it does where a parameter or variable shadows it."""
    at = 0
    while (at := code.find(name, at + 1)) >= 0:
        if not code.startswith(b".", at + len(name)):
            alone = _BARE_NAME.match(code, at)
            if alone and alone[0] == name and not within(import_spans, at):
                return True
    return False
