"""Reads a Swift file.

The form of a plain name is `value`, that of `self.name` is `own`, and that of any other `x.name` is `member`.
"""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.facts import Declaration, Facts, Import, Reference
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import Extent
from brownfield.languages.parsing import first_error_line, line_of, parse_around_gaps, text_of
from brownfield.languages.swift.details import (
    EXPORTED,
    PRIVATE,
    SUPERTYPE,
    SYNTAX,
    CallLabels,
    HasOutlets,
    Inherited,
    SwiftMember,
    supertype_index,
)
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.patterns import regex

_CALL = regex(rb"\(\s*+(?:(\w++):|(\)))?")
_LABEL = regex(rb"[(,]\s*+(?:@\w++\s++)?`?(\w++)`?(?:\s++`?\w++`?)?\s*+:")
_ENTRY_ATTRIBUTES = frozenset({"main", "UIApplicationMain", "NSApplicationMain"})
_OUTLET_ATTRIBUTES = frozenset({"IBOutlet", "IBAction", "IBDesignable"})
_GAPS = rb"""(?P<blank>nonisolated\((?:unsafe|nonsending)\) | ^[ \t]*+\#(?:error|warning)\(.*
        | \b(?:unsafe|sending)[ ](?=\w) | (?<=for[ ])try[ ] | (?<=in[ ])try[ ] | (?<=if[ ])await[ ]
        | (?<=switch[ ])await[ ] | (?<=\()@Sendable[ ] | (?<=[\w>])\.\.\.(?=\)[ ]->))
    | (?<=[(,:=][ ])\(\)(?=[,)]) | (?<=\()\(\)(?=[,)]) | (?<=\()_(?=:[ ])
    | (?<=case[ ])\([^()\n]*+\)(?=\.\.[.<])
    | (?<=")/\* | \b(?:true|false)(?=:[ ]) | \b(?:prefix|postfix|infix)(?=[ ][-+=!])"""
_DOT = ord(".")


def extract(source: bytes, extension: str) -> Facts:
    """The imports, declarations and references of one file."""
    structure = FileStructure(SYNTAX, source, parse_swift(source))
    imports = list(_imports(structure))
    references = [*_extended_types(structure), *_references(structure)]
    exported = [Declaration(each.module, "import", EXPORTED, public=False) for each, exports in imports if exports]
    types = {each.name for each in references if each.form == "type"}
    return Facts(
        imports=tuple(each for each, _ in imports),
        references=tuple(references),
        declarations=tuple(dict.fromkeys([*_declarations(structure), *_supertypes(structure), *exported])),
        error_line=first_error_line(structure.root),
        is_program=not types.isdisjoint(_ENTRY_ATTRIBUTES),
        notes=tuple(_headings(structure)),
        detail=HasOutlets() if types & _OUTLET_ATTRIBUTES else None,
    )


def _imports(structure: FileStructure) -> Iterator[tuple[Import, bool]]:
    """Each import, and whether it is `@_exported`."""
    for node in structure.nodes("import"):
        if path := next((child for child in node.named_children if child.type == "identifier"), None):
            module, *names = text_of(path).split(".")
            form = "testable" if "@testable" in text_of(node) else ""
            yield Import(module, line_of(node), names=tuple(names), form=form), "@_exported" in text_of(node)


def _references(structure: FileStructure) -> Iterator[Reference]:
    """Sorts the file's words into names and members, and reports each once for each way in which it is called."""
    source = structure.source
    values = structure.captures["reference.value"] = []
    calls: dict[bytes, dict[CallLabels | None, None]] = defaultdict(dict)
    members: dict[tuple[bytes, str, str, CallLabels | None], Node] = {}
    arguments = {node.start_byte: node for node in structure.captures.get("arguments", ())}
    type_end = -1
    for node in structure.nodes("word"):
        start, end = node.byte_range
        word = source[start:end]
        is_capital = word[:1].isupper()
        call = _call(source, end, arguments.get(end) if is_capital else None) if source.startswith(b"(", end) else None
        if source[start - 1] != _DOT or source[start - 2] == _DOT:
            values.append(node)
            calls[word][call] = None
        elif start - 1 != type_end:
            form = "own" if source.endswith((b"self.", b"self?."), 0, start) else "member"
            members.setdefault((word, form, structure.scope_at(start), call), node)
            continue
        type_end = end if is_capital and word != b"Self" else -1
    for reference in structure.references():
        for call in (reference.form == "value" and calls.get(reference.name.encode())) or (None,):
            yield replace(reference, detail=call) if call else reference
    for (word, form, scope, call), node in members.items():
        if name := SYNTAX.name_of(word):
            yield Reference(name, line_of(node), form, scope, detail=call)


def _call(source: bytes, offset: int, arguments: Node | None) -> CallLabels:
    """The first label of the call whose parenthesis opens at `offset`, or all of them if `arguments` are given."""
    call = _CALL.match(source, offset)
    assert call
    if call[1] and arguments:
        labels = (each.child_by_field_name("name") for each in arguments.children if each.type == "value_argument")
        return CallLabels(tuple(source[slice(*label.byte_range)].decode() if label else "_" for label in labels))
    return CallLabels((call[1].decode(),) if call[1] else () if call[2] else ("_",))


def _extended_types(structure: FileStructure) -> Iterator[Reference]:
    for node in structure.nodes("declaration.extension"):
        if name := node.child_by_field_name("name"):
            yield Reference(SYNTAX.name_of(name.text or b""), line_of(name), "type")


def _declarations(structure: FileStructure) -> Iterator[Declaration]:
    private_types: set[str] = set()
    for extent, owner in structure.declared():
        if not extent.names or extent.kind == "extension" or "override" in extent.modifiers:
            continue
        extension = extent.outer if extent.outer and extent.outer.kind == "extension" else None
        modifiers = extent.modifiers + extension.modifiers if extension else extent.modifiers
        is_private = owner in private_types or not PRIVATE.isdisjoint(modifiers)
        if is_private and extent.scope:
            private_types.add(extent.scope)
        header = _header(extent, structure.source) if extent.kind == "function" else b""
        labels = tuple(label.decode() for label in _LABEL.findall(header)) if header else ()
        # A closure may trail the call, and a variadic parameter may be left out.
        required = len(labels) - header.count(b" = ") - header.count(b"->") - header.count(b"...")
        detail = SwiftMember(extension is not None, labels, required)
        for name in extent.names:
            scope = None if is_private else SYNTAX.prefix + name
            yield Declaration(name, extent.kind, scope, public=extent.public, owner=owner, detail=detail)


def _header(function: Extent, source: bytes) -> bytes:
    """A function's text from its name to its body."""
    body = source.find(b"{", function.start, function.end)
    name = source.find(function.names[0].encode(), function.start, function.end)
    return source[max(name, function.start) : function.end if body < 0 else body]


def _supertypes(structure: FileStructure) -> Iterator[Declaration]:
    for node in structure.nodes("supertype"):
        if owner := structure.scope_at(node.start_byte):
            scope, written = SYNTAX.prefix + supertype_index(owner), Inherited(SYNTAX.name_of(node.text or b""))
            yield Declaration(SUPERTYPE, "supertype", scope, public=False, detail=written)


def _headings(structure: FileStructure) -> Iterator[TypeHeading]:
    """Each protocol, and each type that the file gives supertypes, in its declaration or in an extension."""
    bases: dict[str, list[str]] = defaultdict(list)
    for node in structure.nodes("supertype"):
        bases[structure.scope_at(node.start_byte)] += map(str.strip, SYNTAX.name_of(node.text or b"").split("&"))
    required: dict[str, list[str]] = {}
    for extent, owner in structure.declared():
        if extent.kind == "protocol" and extent.scope:
            required.setdefault(extent.scope, [])
        elif extent.outer and extent.outer.kind == "protocol" and extent.kind != "alias":
            required.setdefault(owner, []).extend(name for name in extent.names if name != "init")
    for qualified in filter(None, {**bases, **required}):
        outer, _, name = qualified.rpartition(".")
        members = tuple(sorted(set(required.get(qualified, ()))))
        yield TypeHeading(name, tuple(bases[qualified]), members, qualified in required, outer)


def parse_swift(source: bytes) -> Node:
    """The syntax tree, with the valid Swift that the grammar misreads worked around."""
    return parse_around_gaps("swift", source, _GAPS)
