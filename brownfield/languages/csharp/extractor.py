"""A C# file's facts.

A reference's form ends in the arity of its last part, if that is generic (`type2`), or in the number of arguments
of a method call (`method1`).
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.csharp.branches import trees_of
from brownfield.languages.csharp.declarations import arity_of, declarations_of, type_name
from brownfield.languages.csharp.syntax import FRIENDS, GLOBAL_USINGS, SYNTAX, USING
from brownfield.languages.facts import Declaration, Facts, Import, Reference
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.parsing import first_error_line, line_of, text_of

_AFTER_DOT = re.compile(rb"(?<=[.:])(?<![^:]:)")
_NAMEOF = re.compile(rb"nameof\(\s*+(\w++)\s*+\)")


def extract(source: bytes, extension: str) -> Facts:
    first, *others = [_facts(FileStructure(SYNTAX, source, root)) for root in trees_of(source)]
    for other in others:
        first = replace(
            first,
            imports=tuple(dict.fromkeys(first.imports + other.imports)),
            references=tuple(dict.fromkeys(first.references + other.references)),
            declarations=tuple(dict.fromkeys(first.declarations + other.declarations)),
        )
    return first


def _facts(structure: FileStructure) -> Facts:
    usings = list(_usings(structure))
    _sort_references(structure)
    declarations = [*declarations_of(structure), *map(_declared_using, usings)]
    if any(b"InternalsVisibleTo" in (node.text or b"") for node in structure.captures.get("assembly_attribute", ())):
        declarations.append(Declaration("friends", "attribute", FRIENDS, public=False))
    return Facts(
        imports=tuple(usings),
        references=(*structure.references(), *_method_calls(structure)),
        declarations=tuple(dict.fromkeys(declarations)),
        traits=("statements",) if "statement" in structure.captures else (),
        error_line=first_error_line(structure.root),
    )


def _usings(structure: FileStructure) -> Iterator[Import]:
    """Also keeps each directive's own name from being read as a reference."""
    for node in structure.nodes("using"):
        parts = [child for child in node.named_children if child.type != "comment"]
        if not parts:
            continue
        words = {child.type for child in node.children}
        alias = text_of(parts[0]) if "=" in words else ""
        form = "alias" if alias else "static" if "static" in words else "namespace"
        names = ("global",) if "global" in words else ()
        scope = structure.scope_at(node.start_byte)
        yield Import(type_name(parts[-1]), line_of(node), names=names, form=form, alias=alias, scope=scope)
        if form == "namespace":
            structure.captures.setdefault("skip", []).append(node)


def _declared_using(using: Import) -> Declaration:
    """Other files need these: a global one holds for them too, and any says what this file's supertypes are."""
    scope = GLOBAL_USINGS if using.names else None
    return Declaration(USING, using.form, scope, using.module, f"{using.alias} {using.scope}", public=False)


def _sort_references(structure: FileStructure) -> None:
    """Gives generic names and plain calls their forms, which a query cannot do."""
    captures = structure.captures
    called = captures["reference.call"] = captures.get("called", [])
    for node in called:
        if argument := _NAMEOF.match(structure.source, node.start_byte):
            named = structure.root.named_descendant_for_byte_range(*argument.span(1))
            captures.setdefault("reference.value", []).extend([named] if named else [])
    call_starts = {node.start_byte for node in called}
    arities: dict[int, int] = {}
    for node in sorted(captures.get("qualified_generic", ()), key=lambda node: -node.end_byte):
        is_global = structure.source.startswith(b"global::", node.start_byte)
        arities[node.start_byte + is_global * len(b"global::")] = arity_of(node.children[-1])
    for node in captures.get("generic", ()):
        if node.start_byte not in call_starts and not _AFTER_DOT.match(structure.source, node.start_byte):
            arities[node.start_byte] = arity_of(node)
            captures.setdefault("reference.type", []).append(node.children[0])
    for form in ("type", "value", "global", "attribute") if arities else ():
        by_arity: dict[int, list[Node]] = defaultdict(list)
        for node in captures.pop(f"reference.{form}", ()):
            by_arity[arities.get(node.start_byte, 0)].append(node)
        captures.update({f"reference.{form}{arity or ''}": nodes for arity, nodes in by_arity.items()})


def _method_calls(structure: FileStructure) -> list[Reference]:
    """The `Name` of each `x.Name(...)`, which may be an extension method."""
    counts = {node.start_byte: node for node in structure.captures.get("arguments", ())}
    first_calls: dict[tuple[bytes, int], Node] = {}
    for node in structure.nodes("method"):
        if arguments := counts.get(node.end_byte):
            name = structure.source[node.start_byte : node.end_byte].partition(b"<")[0]
            first_calls.setdefault((name, arguments.child_count // 2 if arguments.child_count > 2 else 0), node)
    return [
        Reference(SYNTAX.name_of(name), line_of(node), f"method{count}", structure.scope_at(node.start_byte))
        for (name, count), node in first_calls.items()
    ]
