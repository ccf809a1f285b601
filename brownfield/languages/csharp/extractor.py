"""Reads a C# file."""

from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.csharp import razor
from brownfield.languages.csharp.branches import trees_of
from brownfield.languages.csharp.declarations import arity_of, declarations_of, headings_of, type_name
from brownfield.languages.csharp.details import (
    ASSEMBLY,
    FRIENDS,
    GLOBAL_USINGS,
    RAZOR_NAMESPACE,
    SYNTAX,
    TYPE_KINDS,
    USING,
    ArgumentCount,
    UsingDirective,
)
from brownfield.languages.facts import Declaration, Facts, Import, Reference
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.parsing import first_error_line, line_of, text_of
from brownfield.languages.project import grouped
from brownfield.patterns import regex

_AFTER_DOT = regex(rb"(?<=[.:])(?<![^:]:)")
_NAMEOF = regex(rb"nameof\(\s*+(\w++)\s*+\)")


def extract(source: bytes, extension: str) -> Facts:
    """The usings, declarations and references of one file, from every branch of its `#if`s."""
    if extension in razor.EXTENSIONS:
        return _razor_facts(razor.translate(source, extension))
    first, *others = [_facts(FileStructure(SYNTAX, source, root)) for root in trees_of(source)]
    for other in others:
        first = replace(
            first,
            imports=tuple(dict.fromkeys(first.imports + other.imports)),
            references=tuple(dict.fromkeys(first.references + other.references)),
            declarations=tuple(dict.fromkeys(first.declarations + other.declarations)),
            notes=first.notes + other.notes,
        )
    return first


def _razor_facts(code: razor.RazorCode) -> Facts:
    """The usings and references of a Razor file. Its class is left undeclared, as the file's path names it."""
    facts = extract(code.csharp, "cs")
    own_types = {each.name.partition("`")[0] for each in facts.declarations if each.kind in TYPE_KINDS}
    used = [each for each in facts.references if each.name.partition(".")[0] not in own_types]
    tags = [Reference(name, line, "component") for name, line in code.components.items()]
    declarations = [each for each in facts.declarations if each.name == USING]
    if code.namespace:
        declarations.append(Declaration(RAZOR_NAMESPACE, "namespace", origin=code.namespace, public=False))
    return Facts(facts.imports, (*used, *tags), tuple(declarations), error_line=code.error_line)


def _facts(structure: FileStructure) -> Facts:
    usings = list(_usings(structure))
    _sort_references(structure)
    declarations = [*declarations_of(structure), *(declared for _, declared in usings)]
    if "assembly_attribute" in structure.captures:
        declarations.append(Declaration(ASSEMBLY, "attribute", public=False))
    if any(b"InternalsVisibleTo" in (node.text or b"") for node in structure.captures.get("assembly_attribute", ())):
        declarations.append(Declaration("friends", "attribute", FRIENDS, public=False))
    names = [each if each.form.isalpha() else _with_type_arguments(each) for each in structure.references()]
    return Facts(
        imports=tuple(using for using, _ in usings),
        references=(*names, *_method_calls(structure)),
        declarations=tuple(dict.fromkeys(declarations)),
        is_program="statement" in structure.captures,
        notes=tuple(headings_of(structure, declarations)),
        error_line=first_error_line(structure.root),
    )


def _usings(structure: FileStructure) -> Iterator[tuple[Import, Declaration]]:
    """Each directive as an import and as a declaration, and keeps its own name from being read as a reference.

    Other files need the declaration: a global one holds for them too, and any says what this file's supertypes are.
    """
    for node in structure.nodes("using"):
        parts = [child for child in node.named_children if child.type != "comment"]
        if not parts:
            continue
        words = {child.type for child in node.children}
        alias = text_of(parts[0]) if "=" in words else ""
        form = "alias" if alias else "static" if "static" in words else "namespace"
        using = UsingDirective(form, type_name(parts[-1]), alias, structure.scope_at(node.start_byte))
        declared = Declaration(USING, "using", GLOBAL_USINGS if "global" in words else None, public=False, detail=using)
        yield Import(using.target, line_of(node), form=form, alias=alias, scope=using.namespace), declared
        if form == "namespace":
            structure.captures.setdefault("skip", []).append(node)


def _with_type_arguments(reference: Reference) -> Reference:
    form = reference.form.rstrip("0123456789")
    return replace(reference, form=form, detail=ArgumentCount(int(reference.form[len(form) :])))


def _sort_references(structure: FileStructure) -> None:
    """Sorts generic names and plain calls into reference captures, which a query cannot do.

    A generic name's capture ends in its arity, so that `Box` and `Box<T>` each have a first use.
    """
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
        by_arity = grouped(captures.pop(f"reference.{form}", ()), lambda node: arities.get(node.start_byte, 0))
        captures.update({f"reference.{form}{arity or ''}": nodes for arity, nodes in by_arity.items()})


def _method_calls(structure: FileStructure) -> list[Reference]:
    """The `Name` of each `x.Name(...)`, which may be an extension method."""
    counts = {node.start_byte: node for node in structure.captures.get("arguments", ())}
    first_calls: dict[tuple[bytes, ArgumentCount], Node] = {}
    for node in structure.nodes("method"):
        if arguments := counts.get(node.end_byte):
            name = structure.source[node.start_byte : node.end_byte].partition(b"<")[0]
            count = ArgumentCount(arguments.child_count // 2 if arguments.child_count > 2 else 0)
            first_calls.setdefault((name, count), node)
    return [
        Reference(SYNTAX.name_of(name), line_of(node), "method", structure.scope_at(node.start_byte), detail=count)
        for (name, count), node in first_calls.items()
    ]
