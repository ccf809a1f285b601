"""Reads a Go file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import WILDCARD, Declaration, Facts, Import, Reference
from brownfield.languages.go.syntax import CONSTRAINT, PACKAGE, SYNTAX, assumed_package_name, is_exported
from brownfield.languages.names.outline import Outline
from brownfield.languages.names.references import spelled_references
from brownfield.languages.names.syntax import NAMESPACE
from brownfield.languages.parsing import first_error_line, line_of, parse, text_of

_RECEIVER_TYPE = re.compile(r"\b(\w++)\s*+[\[,)]")
_BUILD_LINE = re.compile(rb"^//go:build[ \t]++(.*+)", re.MULTILINE)
_OLD_BUILD_LINE = re.compile(rb"^//[ \t]*+\+build[ \t]++(.*+)", re.MULTILINE)
_PARAMETER = re.compile(rb"(\w++)(?:, *+\w++)*+ ++\*?([\w.]++)")
_NEW_CALL = re.compile(rb"\bnew\(")


def extract(source: bytes, extension: str) -> Facts:
    outline = _outline(source)
    clause = next((extent for extent in outline.extents if extent.kind == NAMESPACE), None)
    package = clause.names[0] if clause and clause.names else ""
    imports = tuple(filter(None, map(_import, outline.nodes("import"))))
    declarations = [Declaration(PACKAGE, PACKAGE, original=package, public=False)]
    if constraint := _constraint(source[: clause.start if clause else 0]):
        declarations.append(Declaration(CONSTRAINT, CONSTRAINT, original=constraint, public=False))
    if error_line := first_error_line(outline.root):
        declarations.append(Declaration(WILDCARD, scope=SYNTAX.prefix + package, public=False))
    declarations += _declarations(outline, package, _reexports(outline, imports))
    references = (*outline.references(), *_called_methods(outline))
    return Facts(imports, references, tuple(dict.fromkeys(declarations)), package, error_line=error_line)


def _outline(source: bytes) -> Outline:
    if not source.endswith(b"\n"):
        source += b"\n"  # the grammar wants a terminator after the last declaration
    root = parse("go", source)
    if root.has_error and b"new(" in source:
        # The grammar takes only a type in `new`, which since Go 1.26 takes a value too.
        root = parse("go", _NEW_CALL.sub(b"NEW(", source))
    return Outline(SYNTAX, source, root)


def _import(spec: Node) -> Import | None:
    path, alias = spec.child_by_field_name("path"), spec.child_by_field_name("name")
    return path and Import(text_of(path)[1:-1], line_of(spec), alias=text_of(alias) if alias else "")


def _constraint(header: bytes) -> str:
    if line := _BUILD_LINE.search(header):
        return line[1].decode("utf-8", "replace").strip()
    old_lines = [line.decode("utf-8", "replace").split() for line in _OLD_BUILD_LINE.findall(header)]
    return "&&".join(f"({'||'.join(options).replace(',', '&&')})" for options in old_lines)


def _declarations(outline: Outline, package: str, reexports: dict[int, tuple[str, str]]) -> Iterator[Declaration]:
    for extent in outline.extents:
        scope = extent.outer.scope if extent.outer else None
        if scope is None or extent.kind == NAMESPACE:
            continue
        if receiver := extent.modifiers and _RECEIVER_TYPE.search(" ".join(extent.modifiers)):
            scope = f"{package}.{receiver[1]}"
        reachable = scope == package or is_exported(scope.rpartition(".")[2])
        origin, original = reexports.get(extent.start, ("", ""))
        for name in extent.names:
            if name != "_":
                public = reachable and is_exported(name)
                yield Declaration(name, extent.kind, SYNTAX.prefix + scope, origin, original, extent.signature, public)


def _reexports(outline: Outline, imports: tuple[Import, ...]) -> dict[int, tuple[str, str]]:
    """Where each `Name = other.Name` starts -> the import path and the name there."""
    paths = {entry.alias or assumed_package_name(entry.module): entry.module for entry in imports}
    found = {}
    for spec in outline.captures.get("reexport", ()):
        value = spec.child_by_field_name("value") or spec.child_by_field_name("type")
        package, _, name = (text_of(value) if value else "").partition(".")
        if package in paths:
            found[spec.start_byte] = (paths[package], name)
    return found


def _called_methods(outline: Outline) -> list[Reference]:
    """`row.Scan()` after the parameter `row *sql.Row` is the method `sql.Row.Scan`."""
    source, captures = outline.source, outline.captures
    types: dict[bytes, bytes] = {}
    first_calls: dict[tuple[bytes, str, str], int] = {}
    typed = {node.byte_range for node in captures.get("typed", ())}
    for span in sorted([*typed, *[node.byte_range for node in captures.get("called", ())]]):
        start, end = span
        if span in typed and (parameter := _PARAMETER.match(source, start, end)):
            types[parameter[1]] = parameter[2]
        else:
            variable, dot, method = source[start:end].partition(b".")
            if variable in types:
                first_calls.setdefault((types[variable] + dot + method, "method", ""), start)
    return spelled_references(SYNTAX, source, first_calls)
