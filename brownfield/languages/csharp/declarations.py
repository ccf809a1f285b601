"""The types and members that a C# file declares."""

from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.csharp.syntax import BASE, SYNTAX, TYPE_KINDS, extension_index, type_index, with_arity
from brownfield.languages.facts import Declaration
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import NAMESPACE, Extent

_MANY = 999


def declarations_of(structure: FileStructure) -> Iterator[Declaration]:
    blocks = structure.nodes("extension_block")
    block_starts = [block.start_byte for block in blocks]
    nodes = {
        node.start_byte: node
        for kind in (*TYPE_KINDS, "method")
        for node in structure.captures.get(f"declaration.{kind}", ())
    }
    for extent in structure.extents:
        if extent.kind == NAMESPACE or not extent.outer or (holder := extent.outer.scope) is None or not extent.names:
            continue
        if extent.kind in TYPE_KINDS:
            yield from _type(extent, holder, nodes[extent.start])
        elif extent.kind == "method":
            at = bisect_right(block_starts, extent.start) - 1
            block = blocks[at] if at >= 0 and extent.start < blocks[at].end_byte else None
            yield from _method(extent, holder, nodes[extent.start], block)
        else:
            for name in ["<constructor>"] if extent.kind == "constructor" else extent.names:
                yield Declaration(name, extent.kind, SYNTAX.prefix + holder, "", "", extent.signature, extent.public)


def type_name(node: Node) -> str:
    """`A.List<B>?` is ``A.List`1``."""
    if node.type in ("nullable_type", "primary_constructor_base_type") and node.named_child_count:
        node = node.named_children[0]
    last = node.child_by_field_name("name") if node.type == "qualified_name" else node
    name = SYNTAX.name_of((node.text or b"").partition(b"<")[0])
    return with_arity(name, arity_of(last)) if last and last.type == "generic_name" else name


def arity_of(generic_name: Node) -> int:
    return sum(child.type == "," for child in generic_name.children[-1].children) + 1


def _type(extent: Extent, holder: str, node: Node) -> Iterator[Declaration]:
    name, arity = extent.names[0], 0
    for child in node.named_children:
        if child.type == "type_parameter_list":
            arity = sum(parameter.type == "type_parameter" for parameter in child.named_children)
        elif child.type == "base_list" and extent.scope:
            for base in child.named_children:
                if base.type not in ("argument_list", "comment"):
                    yield Declaration(BASE, "base", SYNTAX.prefix + extent.scope, type_name(base), public=False)
    reach = next((word for word in ("file", "partial") if word in extent.modifiers), "")
    scope = SYNTAX.prefix + holder
    yield Declaration(with_arity(name, arity), extent.kind, scope, "", reach, extent.signature, extent.public)
    yield Declaration(holder, "listing", type_index(name), public=False)


def _method(extent: Extent, holder: str, node: Node, block: Node | None) -> Iterator[Declaration]:
    listed = node.child_by_field_name("parameters")
    parameters = [child for child in listed.children if child.type in ("parameter", "params")] if listed else []
    texts = [child.text or b"" for child in parameters]
    least = sum(b"=" not in text.rpartition(b"]")[2] and not text.startswith(b"params") for text in texts)
    most = _MANY if any(text.startswith(b"params") for text in texts) else len(texts)
    name = extent.names[0]
    yield Declaration(name, "method", SYNTAX.prefix + holder, "", f"{least} {most}", extent.signature, extent.public)
    if block:
        receiver = next((child for child in block.named_children if child.type == "receiver_parameter"), None)
    elif "this" in extent.modifiers and parameters:
        receiver, least, most = parameters[0], least - 1, most - 1
    else:
        return
    if receiver and (receiver_type := receiver.child_by_field_name("type")):
        written = type_name(receiver_type)
        yield Declaration(holder, "extension", extension_index(name), written, f"{least} {most}", public=False)
