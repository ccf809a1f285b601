"""Reads a Go file."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, Facts, Import
from brownfield.languages.go.chains import Chains
from brownfield.languages.go.syntax import CONSTRAINT, EMBEDDED, PACKAGE, SYNTAX, assumed_package_name, is_exported
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import NAMESPACE
from brownfield.languages.parsing import first_error_line, line_of, parse, text_of

_RECEIVER_TYPE = re.compile(r"\b(\w++)\s*+[\[,)]")
_BUILD_LINE = re.compile(rb"^//go:build[ \t]++(.*+)", re.MULTILINE)
_OLD_BUILD_LINE = re.compile(rb"^//[ \t]*+\+build[ \t]++(.*+)", re.MULTILINE)
_TYPED_KINDS = ("function", "method", "field", "variable", "type", "alias")
_NEW_CALL = re.compile(rb"\bnew\(")


def extract(source: bytes, extension: str) -> Facts:
    structure = _structure(source)
    clause = next((extent for extent in structure.extents if extent.kind == NAMESPACE), None)
    package = clause.names[0] if clause and clause.names else ""
    imports = tuple(filter(None, map(_import, structure.nodes("import"))))
    declarations = [Declaration(PACKAGE, PACKAGE, original=package, public=False)]
    if constraint := _constraint(source[: clause.start if clause else 0]):
        declarations.append(Declaration(CONSTRAINT, CONSTRAINT, original=constraint, public=False))
    if error_line := first_error_line(structure.root):
        declarations.append(Declaration(WILDCARD, scope=SYNTAX.prefix + package, public=False))
    paths = {entry.alias or assumed_package_name(entry.module): entry.module for entry in imports}
    chains = Chains(structure)
    declarations += _declarations(structure, package, chains, paths)
    declarations += _embedded(structure, chains, paths)
    members = {
        f"{each.scope.partition('.')[2]}.{each.name}".encode()
        for each in declarations
        if each.scope and each.kind in ("field", "method")
    }
    references = (*structure.references(), *chains.selections({name.encode() for name in paths}, members))
    return Facts(imports, references, tuple(dict.fromkeys(declarations)), package, error_line=error_line)


def _structure(source: bytes) -> FileStructure:
    if not source.endswith(b"\n"):
        source += b"\n"  # the grammar wants a terminator after the last declaration
    root = parse("go", source)
    if root.has_error and b"new(" in source:
        # The grammar takes only a type in `new`, which since Go 1.26 takes a value too.
        root = parse("go", _NEW_CALL.sub(b"NEW(", source))
    return FileStructure(SYNTAX, source, root)


def _import(spec: Node) -> Import | None:
    path, alias = spec.child_by_field_name("path"), spec.child_by_field_name("name")
    return path and Import(text_of(path)[1:-1], line_of(spec), alias=text_of(alias) if alias else "")


def _constraint(header: bytes) -> str:
    if line := _BUILD_LINE.search(header):
        return line[1].decode("utf-8", "replace").strip()
    old_lines = [line.decode("utf-8", "replace").split() for line in _OLD_BUILD_LINE.findall(header)]
    return "&&".join(f"({'||'.join(options).replace(',', '&&')})" for options in old_lines)


def _declarations(
    structure: FileStructure, package: str, chains: Chains, paths: dict[str, str]
) -> Iterator[Declaration]:
    """`original` is the chain to a declaration's type or first result, unless it is a re-export."""
    reexports = _reexports(structure, paths)
    nodes = {
        node.start_byte: node for kind in _TYPED_KINDS for node in structure.captures.get(f"declaration.{kind}", ())
    }
    for extent in structure.extents:
        scope = extent.outer.scope if extent.outer else None
        if scope is None or extent.kind == NAMESPACE:
            continue
        if receiver := extent.modifiers and _RECEIVER_TYPE.search(" ".join(extent.modifiers)):
            scope = f"{package}.{receiver[1]}"
        reachable = scope == package or is_exported(scope.rpartition(".")[2])
        node = nodes.get(extent.start)
        for name in extent.names:
            if name != "_":
                chain = _type_of(node, extent.kind, name, chains) if node else b""
                origin, original = reexports.get(extent.start) or ("", _with_import_path(chain, paths) if chain else "")
                public = reachable and is_exported(name)
                yield Declaration(name, extent.kind, SYNTAX.prefix + scope, origin, original, extent.signature, public)


def _type_of(node: Node, kind: str, name: str, chains: Chains) -> bytes:
    if kind == "variable":
        return chains.of_variable(node, name.encode())
    return chains.of_type(node.child_by_field_name("result" if kind in ("function", "method") else "type"))


def _embedded(structure: FileStructure, chains: Chains, paths: dict[str, str]) -> Iterator[Declaration]:
    """An embedded type lends its members to the type around it, and is a field under its own name."""
    nodes = structure.nodes("embedded")
    starts = [extent.start for extent in structure.extents] if nodes else []
    for node in nodes:
        owner = structure.extents[bisect_right(starts, node.start_byte) - 1] if starts else None
        while owner and owner.end <= node.start_byte:
            owner = owner.outer
        if owner and owner.kind == "type" and owner.scope and (chain := chains.of_type(node)):
            original = _with_import_path(chain, paths)
            for name in (EMBEDDED, chain.rpartition(b".")[2].decode("utf-8", "replace")):
                yield Declaration(name, "field", SYNTAX.prefix + owner.scope, original=original, public=False)


def _with_import_path(chain: bytes, paths: dict[str, str]) -> str:
    """Other files do not know this one's imports, so `sql.Row` becomes `database/sql Row`."""
    text = chain.decode("utf-8", "replace")
    head, _, rest = text.partition(".")
    return f"{paths[head]} {rest}" if head in paths else text


def _reexports(structure: FileStructure, paths: dict[str, str]) -> dict[int, tuple[str, str]]:
    """Where each `Name = other.Name` starts -> the import path and the name there."""
    found = {}
    for spec in structure.captures.get("reexport", ()):
        value = spec.child_by_field_name("value") or spec.child_by_field_name("type")
        package, _, name = (text_of(value) if value else "").partition(".")
        if package in paths:
            found[spec.start_byte] = (paths[package], name)
    return found
