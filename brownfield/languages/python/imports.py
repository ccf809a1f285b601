"""Reads import statements, and calls that import a literal name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from brownfield.languages.facts import EdgeKind, Import
from brownfield.languages.parsing import captures, parse, text_of
from brownfield.languages.python.scan import Scan, word
from brownfield.languages.wiring.notes import Offer
from brownfield.patterns import regex

IMPORT_STATEMENT = regex(rb"(lazy\s++)?(?=(?:import|from)\b)")
_IMPORT_CALL = regex(
    rb"""(import_module|__import__|importorskip)\(\s*+(?:name\s*+=\s*+)?[ru]?["']([\w.\x80-\xff]++)["']\s*+"""
    rb"""(?:\)|,\s*+(?:package\s*+=\s*+)?(__package__|__name__|["'][\w.]++["'])?)"""
)
_QUALIFIER = regex(rb"(\w*+)\.\Z")


class LocalImport(Offer, frozen=True):
    """A name that an import binds inside a function, as an application factory does for its routers."""

    name: str
    module: str
    original: str  # its name in the module; empty for the module itself


class SideEffects(Offer, frozen=True):
    """Importing the module does more than define names: it calls something, or alters another module's state."""


class Clause(NamedTuple):
    """`import module`, or `from module import names`."""

    module: str
    names: tuple[str, ...]
    aliases: tuple[str, ...]  # for each name, or else for the module; empty without `as`

    def bindings(self) -> list[tuple[str, str, str, bool]]:
        """Each local name, its module, its name there (empty for the module itself), and whether it is `x as x`."""
        if self.names:
            pairs = zip(self.names, self.aliases, strict=True)
            return [(alias or name, self.module, name, alias == name) for name, alias in pairs]
        alias, top = self.aliases[0], self.module.partition(".")[0]
        return [(alias or top, self.module if alias else top, "", alias == self.module)]


@lru_cache(maxsize=16_384)
def clauses(statement: bytes) -> tuple[Clause, ...]:
    """Parses one import statement. It is cached, as a project repeats most of them from file to file."""
    found = captures("python", parse("python", statement))
    modules = found.get("module", [])
    if statement.startswith(b"from") and not modules:
        return ()
    aliases = {node.start_byte: text_of(node) for node in found.get("alias", [])}
    taken: list[tuple[str, str]] = []
    for node in sorted([*found.get("name", []), *found.get("alias", [])], key=lambda node: node.start_byte):
        if node.start_byte in aliases and taken:
            taken[-1] = (taken[-1][0], aliases[node.start_byte])
        elif node.end_byte > node.start_byte:  # the parser makes up an empty name for one that is missing
            taken.append((text_of(node).replace(" ", ""), ""))
    if modules and taken:
        return (Clause(text_of(modules[0]).replace(" ", ""), *zip(*taken, strict=True)),)
    return tuple(Clause(module, (), (alias,)) for module, alias in taken)


def called_imports(scan: Scan, start: int, end: int, guarded: bool) -> Iterator[Import]:
    """The calls of `import_module`, `__import__` and `importorskip` with a literal name in one statement."""
    for call in _IMPORT_CALL.finditer(scan.source, start, end):
        function, module, package = call[1], word(call[2]), word(call[3] or b"")
        if not scan.code.startswith(function, call.start()) or (module.startswith(".") and not package):
            continue
        if module.startswith(".") and not package.startswith("__"):
            name = module.lstrip(".")
            parts = package[1:-1].split(".")
            module = ".".join(filter(None, [*parts[: max(0, len(parts) + 1 - len(module) + len(name))], name]))
        if module:
            kind: EdgeKind = "convention" if function == b"import_module" and _is_method(scan, call) else "dynamic"
            yield Import(module, scan.line_at(call.start()), kind, optional=guarded or function == b"importorskip")


def _is_method(scan: Scan, call: re.Match[bytes]) -> bool:
    """Whether a call is of some object's own `import_module`, which may do anything with the name."""
    qualifier = _QUALIFIER.search(scan.code, max(0, call.start() - 80), call.start())
    return bool(qualifier and b"importlib" not in qualifier[1] and b"importlib as " + qualifier[1] not in scan.code)
