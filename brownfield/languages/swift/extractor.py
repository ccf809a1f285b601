"""A Swift file's facts.

The form of a name is `value`, of `self.name` `own`, and of any other `x.name` `member`. Where it is called, the
form ends in the first label: `member:at`, `member:_` for an argument with no label, or `member:()` for none. A call
of a type has all its labels: `value:width:height`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from zlib import crc32

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.facts import Declaration, Facts, Import, Reference
from brownfield.languages.names.references import spelled_references
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import Extent
from brownfield.languages.parsing import first_error_line, line_of, text_of
from brownfield.languages.swift.grammar_gaps import parsed
from brownfield.languages.swift.syntax import ADDED, EXPORTED, PRIVATE, SUPERTYPE, SYNTAX, supertype_index

_CALL = re.compile(rb"\(\s*+(?:(\w++):|(\)))?")
_LABEL = re.compile(rb"[(,]\s*+(?:@\w++\s++)?`?(\w++)`?(?:\s++`?\w++`?)?\s*+:")
# An attribute: the trait that it gives its file.
_TRAITS = dict.fromkeys(("main", "UIApplicationMain", "NSApplicationMain"), "entry-point") | dict.fromkeys(
    ("IBOutlet", "IBAction", "IBDesignable"), "interface-builder"
)
_DOT = ord(".")


def extract(source: bytes, extension: str) -> Facts:
    structure = FileStructure(SYNTAX, source, parsed(source))
    imports = list(_imports(structure))
    references = [*_extended_types(structure), *_references(structure)]
    exported = [Declaration(each.module, "import", EXPORTED, public=False) for each in imports if each.alias]
    traits = {_TRAITS[each.name] for each in references if each.name in _TRAITS and each.form == "type"}
    return Facts(
        imports=tuple(imports),
        references=tuple(references),
        declarations=tuple(dict.fromkeys([*_declarations(structure), *_supertypes(structure), *exported])),
        traits=tuple(sorted(traits)),
        error_line=first_error_line(structure.root),
    )


def _imports(structure: FileStructure) -> Iterator[Import]:
    """One that is exported has its own name as its alias."""
    for node in structure.nodes("import"):
        text = text_of(node)
        path = next((child for child in node.named_children if child.type == "identifier"), None)
        if path:
            module, *names = text_of(path).split(".")
            is_exported = "@_exported" in text
            form = "testable" if "@testable" in text else ""
            yield Import(module, line_of(node), names=tuple(names), form=form, alias=module if is_exported else "")


def _references(structure: FileStructure) -> Iterator[Reference]:
    source = structure.source
    values = structure.captures["reference.value"] = []
    labels: dict[bytes, dict[str, None]] = defaultdict(dict)
    members: dict[tuple[bytes, str, str], int] = {}
    arguments = {node.start_byte: node for node in structure.captures.get("arguments", ())}
    type_end = -1
    for node in structure.nodes("word"):
        start, end = node.byte_range
        word = source[start:end]
        is_capital = word[:1].isupper()
        label = _label(source, end, arguments, is_type=is_capital) if source.startswith(b"(", end) else ""
        if source[start - 1] != _DOT or source[start - 2] == _DOT:
            values.append(node)
            labels[word][label] = None
        elif start - 1 != type_end:
            form = "own" if source.endswith((b"self.", b"self?."), 0, start) else "member"
            members.setdefault((word, form + label, structure.scope_at(start)), start)
            continue
        type_end = end if is_capital and word != b"Self" else -1
    for reference in structure.references():
        calls = labels.get(reference.name.encode()) if reference.form == "value" else None
        for label in calls or ("",):
            yield replace(reference, form=reference.form + label) if label else reference
    yield from spelled_references(SYNTAX, source, members)


def _label(source: bytes, offset: int, arguments: dict[int, Node], *, is_type: bool) -> str:
    """Of the call whose parenthesis opens at `offset`."""
    call = _CALL.match(source, offset)
    assert call
    if call[1] and is_type and offset in arguments:
        return _all_labels(arguments[offset], source).decode()
    return f":{call[1].decode()}" if call[1] else ":()" if call[2] else ":_"


def _all_labels(arguments: Node, source: bytes) -> bytes:
    labels = (each.child_by_field_name("name") for each in arguments.named_children if each.type == "value_argument")
    return b"".join(b":" + (source[label.start_byte : label.end_byte] if label else b"_") for label in labels)


def _extended_types(structure: FileStructure) -> Iterator[Reference]:
    for node in structure.nodes("declaration.extension"):
        if name := node.child_by_field_name("name"):
            yield Reference(SYNTAX.name_of(name.text or b""), line_of(name), "type")


def _declarations(structure: FileStructure) -> Iterator[Declaration]:
    private: set[str | None] = set()  # types
    for extent in structure.extents:
        outer = extent.outer
        if outer is None or outer.scope is None or not extent.names:
            continue
        if extent.kind == "extension" or "override" in extent.modifiers:
            continue
        is_private = outer.scope in private or not PRIVATE.isdisjoint([*extent.modifiers, *_inherited_words(outer)])
        if is_private and extent.scope:
            private.add(extent.scope)
        kind = ADDED + extent.kind if outer.kind == "extension" else extent.kind
        labels, signature = _parameters(extent, structure.source) if extent.kind == "function" else ("", 0)
        for name in extent.names:
            scope = None if is_private else SYNTAX.prefix + name
            yield Declaration(SYNTAX.qualify(outer.scope, name), kind, scope, "", labels, signature, extent.public)


def _inherited_words(outer: Extent) -> list[str]:
    return outer.modifiers if outer.kind == "extension" else []


def _parameters(function: Extent, source: bytes) -> tuple[str, int]:
    """Its labels and how many of them a call must give (`:width:height:1`), and a checksum of its header."""
    body = source.find(b"{", function.start, function.end)
    name = source.find(function.names[0].encode(), function.start, function.end)
    header = source[max(name, function.start) : function.end if body < 0 else body]
    labels = _LABEL.findall(header)
    # A closure may trail the call, and a variadic parameter may be left out.
    required = len(labels) - header.count(b" = ") - header.count(b"->") - header.count(b"...")
    return b":".join([b"", *labels, b"%d" % required]).decode(), crc32(b"".join(header.split()).replace(b",)", b")"))


def _supertypes(structure: FileStructure) -> Iterator[Declaration]:
    for node in structure.nodes("supertype"):
        if owner := structure.scope_at(node.start_byte):
            scope = SYNTAX.prefix + supertype_index(owner)
            yield Declaration(SUPERTYPE, "supertype", scope, SYNTAX.name_of(node.text or b""), public=False)
