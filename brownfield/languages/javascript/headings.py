"""The supertypes and abstract members of the classes and interfaces at the top of a script."""

from collections.abc import Iterable, Iterator, Mapping

from tree_sitter import Node

from brownfield.languages.javascript.details import DEFAULT
from brownfield.languages.javascript.imports import Binding
from brownfield.languages.javascript.syntax import Script, field
from brownfield.languages.parsing import parts
from brownfield.languages.wiring.hierarchy import TypeHeading
from brownfield.patterns import regex

_CLASSES = ("class", "class_declaration", "abstract_class_declaration")
_CLAUSES = ("class_heritage", "extends_clause", "implements_clause", "extends_type_clause")
_NAMES = ("identifier", "type_identifier", "member_expression", "nested_type_identifier")
_WRAPPERS = ("arguments", "call_expression", "parenthesized_expression", "intersection_type")
_METHODS = ("method_definition", "arrow_function", "function_expression")
_HOLDERS = ("ambient_declaration", "lexical_declaration", "variable_declaration", "expression_statement")
_SIGNS = (b"extends", b"implements", b"interface", b"abstract", b"type ", b"} satisfies ")
_TYPED_OBJECT = regex(rb"const \w++: [A-Z][^=\n]{0,100}+= \{")
_DEFAULT_EXPORT = regex(rb"export\s++default\b|module\.exports\s*+=")
_NAMED_DEFAULT = regex(rb"export(?: default| =|s(?<=module\.exports)\s*+=)\s*+(?:new )?([\w$]++)")
_FUNCTION_TYPE = regex(rb"[^:(]{1,100}+:\s*+[(<]")


def type_headings(script: Script, statements: Iterable[Node], imported: Mapping[str, Binding]) -> Iterator[TypeHeading]:
    """A heading for each interface, and for each class, object or object type with supertypes or abstract members."""
    if not any(map(script.source.__contains__, _SIGNS)) and not _TYPED_OBJECT.search(script.source):
        return
    named_default: list[bytes] | None = None
    for statement in statements:
        for name, node in _types_in(script, statement):
            is_class = node.type in _CLASSES or node.type == "variable_declarator"
            bases = tuple(_as_exported(base, imported.get(base)) for base in _bases(script, node))
            members = () if node.type == "variable_declarator" else tuple(_abstract_members(script, node))
            if bases or members or node.type == "interface_declaration":
                if named_default is None:
                    named_default = _NAMED_DEFAULT.findall(script.source)
                is_exported_here = _DEFAULT_EXPORT.match(script.source, statement.start_byte)
                other_name = DEFAULT if name and (is_exported_here or name.encode() in named_default) else ""
                yield TypeHeading(name or DEFAULT, bases, members, not is_class, other_name=other_name)


def _as_exported(base: str, binding: Binding | None) -> str:
    """Subtypes are found by their base's own name, so one that was imported under another is spelled out."""
    is_renamed = binding and binding.original not in ("", DEFAULT, base)
    return f'import("{binding.module}").{binding.original}' if binding and is_renamed else base


def _types_in(script: Script, statement: Node) -> Iterator[tuple[str, Node]]:
    """The types that a statement defines. One that it exports by default may have no name."""
    pending = [("", statement)]
    while pending:
        name, node = pending.pop()
        kind, inner = node.type, None
        if kind in _CLASSES or kind in ("interface_declaration", "type_alias_declaration"):
            own = field(node, "name")
            yield name or (script.text(own) if own else ""), node
        elif kind in _HOLDERS:
            pending += [("", child) for child in node.named_children]
        elif kind == "export_statement":
            inner = field(node, "declaration") or field(node, "value")
        elif kind == "variable_declarator" and _declared_type(node):
            yield script.text(node.children[0]), node
        elif kind == "variable_declarator":
            name, inner = script.text(node.children[0]), field(node, "value")
        elif kind == "assignment_expression" and "exports" in (target := script.text(node.children[0])):
            name, inner = target.partition("exports.")[2], field(node, "right")
        pending += [(name, inner)] if inner else []


def _declared_type(variable: Node) -> Node | None:
    """The type that a variable's object of methods is declared to have, and so implements as a class would."""
    value, annotation = field(variable, "value"), field(variable, "type")
    written = annotation.named_children[-1:] if annotation else []
    if value and value.type == "satisfies_expression":
        value, written = value.named_children[0], value.named_children[-1:]
    members = value.named_children if value and written and value.type == "object" else []
    return written[0] if any((field(each, "value") or each).type in _METHODS for each in members) else None


def _bases(script: Script, node: Node) -> Iterator[str]:
    """The names after `extends` and `implements`. In `extends Timestamped(Model)` both count."""
    declared = _declared_type(node) if node.type == "variable_declarator" else None
    pending = [declared] if declared else [child for child in reversed(node.named_children) if child.type in _CLAUSES]
    while pending:
        node = pending.pop()
        if node.type in _NAMES:
            yield script.text(node)
        elif node.type in ("generic_type", "instantiation_expression"):
            pending.append(node.children[0])
        elif node.type in _CLAUSES or node.type in _WRAPPERS:
            pending += reversed(parts(node))


def _abstract_members(script: Script, node: Node) -> Iterator[str]:
    """An interface's methods and function-typed properties, or a class's abstract members."""
    body = field(node, "body") or field(node, "value")
    is_class = node.type in _CLASSES
    if body is None or (node.type != "abstract_class_declaration" if is_class else b"(" not in (body.text or b"")):
        return
    for member in body.named_children:
        if is_class:
            is_abstract = any(child.type == "abstract" for child in member.children)
        elif member.type == "property_signature":
            is_abstract = bool(_FUNCTION_TYPE.match(script.source, member.start_byte, member.end_byte))
        else:
            is_abstract = member.type == "method_signature"
        if is_abstract and (name := field(member, "name")):
            yield script.name(name)
