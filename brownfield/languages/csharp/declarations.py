"""The types and members that a C# file declares."""

from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.csharp.details import (
    BASE,
    CONSTRUCTOR,
    MANY,
    SYNTAX,
    TYPE_KINDS,
    BaseType,
    MethodArity,
    TypeModifiers,
    extension_index,
    type_index,
    with_arity,
)
from brownfield.languages.facts import Declaration
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import Extent
from brownfield.languages.wiring.hierarchy import TypeHeading


def declarations_of(structure: FileStructure) -> Iterator[Declaration]:
    """Each type and member, with the supertypes and the index entries that `details.py` describes."""
    blocks = structure.nodes("extension_block")
    block_starts = [block.start_byte for block in blocks]
    nodes = {
        node.start_byte: node
        for kind in (*TYPE_KINDS, "method")
        for node in structure.captures.get(f"declaration.{kind}", ())
    }
    for extent, holder in structure.declared():
        if extent.kind in TYPE_KINDS and extent.names:
            yield from _type(structure, extent, holder, nodes[extent.start])
            continue
        at = bisect_right(block_starts, extent.start) - 1
        block = blocks[at] if at >= 0 and extent.start < blocks[at].end_byte else None
        if extent.kind == "method" and extent.names:
            yield from _method(structure, extent, holder, nodes[extent.start], block)
            continue
        for name in extent.names:
            yield structure.declaration(extent, CONSTRUCTOR if extent.kind == "constructor" else name)
            if block:  # an extension property, which no call fits
                yield Declaration(holder, "extension", extension_index(name), public=False, detail=MethodArity(0, -1))


def headings_of(structure: FileStructure, declarations: list[Declaration]) -> Iterator[TypeHeading]:
    """Each type that has supertypes or abstract members, or is an interface."""
    bases: dict[str | None, list[str]] = {}
    for each in declarations:
        if each.name == BASE:
            stem, _, arity = each.detail_as(BaseType).name.partition("`")
            bases.setdefault(each.scope, []).append(f"{stem}<{',' * (int(arity) - 1)}>" if arity else stem)
    abstract: dict[str, list[str]] = {}
    types: dict[str, tuple[Extent, str]] = {}
    for extent, holder in structure.declared():
        if extent.kind in TYPE_KINDS:
            types |= {extent.scope: (extent, holder)} if extent.scope and extent.kind != "enum" else {}
        elif "abstract" in extent.modifiers or (
            extent.outer and extent.outer.kind == "interface" and "static" not in extent.modifiers
        ):
            abstract.setdefault(holder, []).extend(extent.names)
    for scope, (extent, holder) in types.items():
        written, members = tuple(bases.get(SYNTAX.prefix + scope, ())), tuple(sorted(set(abstract.get(scope, ()))))
        if extent.names and (written or members or extent.kind == "interface"):
            yield TypeHeading(extent.names[0], written, members, extent.kind == "interface", holder)


def type_name(node: Node) -> str:
    """The name of a written type, with its arity in place of its arguments: `A.List<B>?` is ``A.List`1``."""
    if node.type in ("nullable_type", "primary_constructor_base_type") and node.named_child_count:
        node = node.named_children[0]
    last = node.child_by_field_name("name") if node.type == "qualified_name" else node
    name = SYNTAX.name_of((node.text or b"").partition(b"<")[0])
    return with_arity(name, arity_of(last)) if last and last.type == "generic_name" else name


def arity_of(generic_name: Node) -> int:
    """The number of type arguments in a name such as `Map<K, V>`."""
    return sum(child.type == "," for child in generic_name.children[-1].children) + 1


def _type(structure: FileStructure, extent: Extent, holder: str, node: Node) -> Iterator[Declaration]:
    name, arity = extent.names[0], 0
    for child in node.named_children:
        if child.type == "type_parameter_list":
            arity = sum(parameter.type == "type_parameter" for parameter in child.named_children)
        elif child.type == "base_list" and extent.scope:
            for base in child.named_children:
                if base.type not in ("argument_list", "comment"):
                    scope = SYNTAX.prefix + extent.scope
                    yield Declaration(BASE, "base", scope, public=False, detail=BaseType(type_name(base)))
    modifiers = TypeModifiers(is_partial="partial" in extent.modifiers, is_file_local="file" in extent.modifiers)
    yield structure.declaration(extent, with_arity(name, arity), detail=modifiers)
    yield Declaration(holder, "listing", type_index(name), public=False)


def _method(file: FileStructure, extent: Extent, holder: str, node: Node, block: Node | None) -> Iterator[Declaration]:
    listed = node.child_by_field_name("parameters")
    parameters = [child for child in listed.children if child.type in ("parameter", "params")] if listed else []
    texts = [child.text or b"" for child in parameters]
    least = sum(b"=" not in text.rpartition(b"]")[2] and not text.startswith(b"params") for text in texts)
    most = MANY if any(text.startswith(b"params") for text in texts) else len(texts)
    name = extent.names[0]
    yield file.declaration(extent, name, detail=MethodArity(least, most))
    if block:
        receiver = next((child for child in block.named_children if child.type == "receiver_parameter"), None)
    elif "this" in extent.modifiers and parameters:
        receiver, least, most = parameters[0], least - 1, most - 1
    else:
        return
    if receiver and (receiver_type := receiver.child_by_field_name("type")):
        arity = MethodArity(least, most, type_name(receiver_type))
        yield Declaration(holder, "extension", extension_index(name), public=False, detail=arity)
