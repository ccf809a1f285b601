"""The supertypes and abstract members of each type in a Java, Kotlin or Scala file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from brownfield.languages.facts import Import
from brownfield.languages.jvm.details import JAVA, KOTLIN
from brownfield.languages.names.structure import FileStructure
from brownfield.languages.names.syntax import Extent
from brownfield.languages.project import grouped
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.patterns import regex

_TYPE_NAME = regex(rb"(?<![@\w])[A-Za-z_$][\w$.]*+")
_ABSTRACT = regex(rb"\b(?:abstract|sealed)\b")
_STATIC = regex(rb"\b(?:static|native)\b")
_WORD = regex(rb"\w++")
_BODIES = frozenset({"block", "function_body", "=", "getter", "property_delegate"})


def headings(structure: FileStructure, imports: Iterable[Import]) -> Iterator[TypeHeading]:
    """A heading for each type that has supertypes or is abstract. An anonymous class has one without a name."""
    declared = [extent for extent, _ in structure.declared()]
    aliased = {each.alias: each.module for each in imports if each.alias}
    bases: dict[Extent, list[str]] = defaultdict(list)
    starts = {extent.start: extent for extent in declared if extent.scope}
    for node in structure.nodes("supertype"):
        if owner := _owner(node, starts):
            bases[owner] += (aliased.get(name, name) for name in _written(structure, node))
    members = grouped((each for each in declared if each.kind in ("function", "property")), lambda each: each.outer)
    for extent in starts.values():
        node = _node_of(structure, extent)
        is_interface = extent.kind == "interface" or any(child.type == "interface" for child in node.children)
        abstract: tuple[str, ...] = ()
        has_code = False
        if is_interface or _ABSTRACT.search(_modifiers(structure, node)):
            abstract, has_code = _supplied_members(structure, node, members.get(extent, []), is_interface=is_interface)
        if extent.names and (bases[extent] or abstract or is_interface):
            scope = (extent.outer and extent.outer.scope) or ""
            yield TypeHeading(
                extent.names[0],
                tuple(bases[extent]),
                abstract,
                is_interface,
                scope,
                has_default_code=is_interface and has_code,
            )
    for node in structure.nodes("anonymous"):
        yield TypeHeading("", tuple(_written(structure, node)), scope=structure.scope_at(node.start_byte))


def _owner(supertype: Node, types_by_start: dict[int, Extent]) -> Extent | None:
    node = supertype
    while node.parent and not node.type.endswith(("_declaration", "_definition", "_case", "instance_expression")):
        node = node.parent
    return types_by_start.get(node.start_byte)


def _written(structure: FileStructure, node: Node) -> list[str]:
    name = _TYPE_NAME.search(structure.source, node.start_byte, node.end_byte)
    return [name[0].decode()] if name else []


def _node_of(structure: FileStructure, extent: Extent) -> Node:
    return structure.root.descendant_for_byte_range(extent.start, extent.end) or structure.root


def _modifiers(structure: FileStructure, node: Node) -> bytes:
    """A declaration's modifiers, without its annotations."""
    lists = (child for child in node.children if child.type == "modifiers")
    words = (each for modifiers in lists for each in modifiers.children if "annotation" not in each.type)
    return b" ".join(structure.source[each.start_byte : each.end_byte] for each in words)


def _supplied_members(
    structure: FileStructure, owner: Node, members: list[Extent], *, is_interface: bool
) -> tuple[tuple[str, ...], bool]:
    """The members through which a caller runs a subtype's code, and whether the type has code of its own.

    Those are the abstract members, and the methods that call one.
    """
    abstract: list[str] = []
    concrete: list[Extent] = []
    for member in members:
        node = _node_of(structure, member)
        modifiers = _modifiers(structure, node)
        is_field = structure.syntax is JAVA and member.kind == "property"
        is_in_companion = node.parent is not None and node.parent.parent != owner
        if is_field or is_in_companion or _STATIC.search(modifiers) or node.type == "class_parameter":
            continue
        needs_modifier = structure.syntax is KOTLIN and not is_interface
        has_body = any(child.type in _BODIES for child in node.children) or node.type.endswith("_definition")
        if has_body or (needs_modifier and b"abstract" not in modifiers):
            concrete.append(member)
        else:
            abstract += member.names
            if structure.syntax is KOTLIN and member.kind == "property":
                abstract += (f"get{name[:1].upper()}{name[1:]}" for name in member.names)
    wanted = {name.encode() for name in abstract}
    for member in concrete if wanted else ():
        if not wanted.isdisjoint(_WORD.findall(structure.source, member.start, member.end)):
            abstract += member.names
    if structure.syntax is not JAVA and ("invoke" if structure.syntax is KOTLIN else "apply") in abstract:
        abstract.append("")  # it is called without its name
    return tuple(dict.fromkeys(abstract)), bool(concrete)
