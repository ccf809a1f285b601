"""Reads a Go file."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, Facts, Import
from brownfield.languages.go.chains import Chains
from brownfield.languages.go.details import EMBEDDED, PACKAGE, SYNTAX, PackageClause, WrittenType, is_exported
from brownfield.languages.go.headings import receiver_type, type_notes
from brownfield.languages.go.modules import assumed_package_name
from brownfield.languages.go.syntax import parse_go
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import NAMESPACE
from brownfield.languages.parsing import first_error_line, line_of, text_of
from brownfield.patterns import regex

_BUILD_LINE = regex(rb"^//go:build[ \t]++(.*+)", re.MULTILINE)
_OLD_BUILD_LINE = regex(rb"^//[ \t]*+\+build[ \t]++(.*+)", re.MULTILINE)
_TYPED = ("function", "method", "field", "variable", "type", "alias")

# The name by which a file knows an imported package -> its import path.
_Paths = dict[str, str]


def extract(source: bytes, extension: str) -> Facts:
    """The imports, package-level declarations, references and method chains of one file."""
    structure = FileStructure(SYNTAX, *parse_go(source))
    clause = next((extent for extent in structure.extents if extent.kind == NAMESPACE), None)
    package = clause.names[0] if clause and clause.names else ""
    imports = tuple(filter(None, map(_import, structure.nodes("import"))))
    constraint = _constraint(source[: clause.start if clause else 0])
    marker: Declaration = Declaration(PACKAGE, PACKAGE, public=False, detail=PackageClause(package, constraint))
    declarations = [marker]
    if error_line := first_error_line(structure.root):
        declarations.append(Declaration(WILDCARD, scope=SYNTAX.prefix + package, public=False))
    paths = {entry.alias or assumed_package_name(entry.module): entry.module for entry in imports}
    chains = Chains(structure)
    declarations += _declarations(structure, package, chains, paths)
    declarations += _embedded(structure, chains, paths)
    members = {each.qualified_name.encode() for each in declarations if each.owner and each.kind in ("field", "method")}
    references = (*structure.references(), *chains.selections({name.encode() for name in paths}, members))
    notes = tuple(type_notes(structure.root))
    return Facts(imports, references, tuple(dict.fromkeys(declarations)), package, error_line=error_line, notes=notes)


def _import(spec: Node) -> Import | None:
    path, alias = spec.child_by_field_name("path"), spec.child_by_field_name("name")
    return path and Import(text_of(path)[1:-1], line_of(spec), alias=text_of(alias) if alias else "")


def _constraint(header: bytes) -> str:
    if line := _BUILD_LINE.search(header):
        return line[1].decode("utf-8", "replace").strip()
    old_lines = [line.decode("utf-8", "replace").split() for line in _OLD_BUILD_LINE.findall(header)]
    return "&&".join(f"({'||'.join(options).replace(',', '&&')})" for options in old_lines)


def _declarations(structure: FileStructure, package: str, chains: Chains, paths: _Paths) -> Iterator[Declaration]:
    reexports = _reexports(structure, paths)
    nodes = {node.start_byte: node for kind in _TYPED for node in structure.captures.get(f"declaration.{kind}", ())}
    for extent, scope in structure.declared():
        if receiver := extent.modifiers and receiver_type(" ".join(extent.modifiers)):
            scope = f"{package}.{receiver}"
        owner, scope = scope[len(package) :].lstrip("."), SYNTAX.prefix + scope
        node = nodes.get(extent.start)
        origin, original = reexports.get(extent.start, ("", ""))
        for name in (name for name in extent.names if name != "_"):
            written = _written(_type_of(node, extent.kind, name, chains), paths) if node and not origin else None
            public = is_exported(name) and (not owner or is_exported(owner.rpartition(".")[2]))
            yield Declaration(name, extent.kind, scope, origin, original, public=public, owner=owner, detail=written)


def _type_of(node: Node, kind: str, name: str, chains: Chains) -> bytes:
    if kind == "variable":
        return chains.of_variable(node, name.encode())
    return chains.of_type(node.child_by_field_name("result" if kind in ("function", "method") else "type"))


def _embedded(structure: FileStructure, chains: Chains, paths: _Paths) -> Iterator[Declaration]:
    """Declares each embedded type twice: as lending its members, and as a field under its own name."""
    nodes = structure.nodes("embedded")
    starts = [extent.start for extent in structure.extents] if nodes else []
    for node in nodes:
        owner = structure.extents[bisect_right(starts, node.start_byte) - 1] if starts else None
        while owner and owner.end <= node.start_byte:
            owner = owner.outer
        if owner and owner.kind == "type" and owner.scope and (chain := chains.of_type(node)):
            scope, written = SYNTAX.prefix + owner.scope, _written(chain, paths)
            for name in (EMBEDDED, chain.rpartition(b".")[2].decode("utf-8", "replace")):
                yield Declaration(name, "field", scope, public=False, owner=owner.type_name, detail=written)


def _written(chain: bytes, paths: _Paths) -> WrittenType | None:
    """Other files do not know this one's imports, so `sql.Row` is kept as `Row` in `database/sql`."""
    text = chain.decode("utf-8", "replace")
    head, _, rest = text.partition(".")
    return (WrittenType(rest, paths[head]) if head in paths else WrittenType(text)) if chain else None


def _reexports(structure: FileStructure, paths: _Paths) -> dict[int, tuple[str, str]]:
    """Where each `Name = other.Name` starts -> the import path and the name there."""
    found = {}
    for spec in structure.captures.get("reexport", ()):
        value = spec.child_by_field_name("value") or spec.child_by_field_name("type")
        package, _, name = (text_of(value) if value else "").partition(".")
        if package in paths:
            found[spec.start_byte] = (paths[package], name)
    return found
