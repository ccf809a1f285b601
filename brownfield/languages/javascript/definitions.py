"""The names that a declaration defines, and the public members of a class."""

from collections.abc import Iterator

from tree_sitter import Node

from brownfield.languages.facts import Declaration
from brownfield.languages.javascript.syntax import FUNCTIONS, Script, field
from brownfield.languages.parsing import parts
from brownfield.patterns import regex

_CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
_TYPES = frozenset({"interface_declaration", "type_alias_declaration", "enum_declaration"})
_HIDDEN_MEMBER = regex(rb"(?:static\s+)?(?:private\s|#)")


def defined_by(script: Script, statement: Node) -> Iterator[tuple[str, Node]]:
    """Each name that a statement defines, with the node that defines it."""
    if statement.type in ("ambient_declaration", "expression_statement") and statement.named_child_count:
        statement = statement.named_children[0]
    if statement.type in ("lexical_declaration", "variable_declaration"):
        for declarator in statement.named_children:
            target = field(declarator, "name")
            if target and target.type == "identifier":
                yield script.text(target), declarator
            elif target:
                yield from ((script.text(name), name) for name in _names_in_pattern(target))
    elif name := field(statement, "name") or (statement.type == "import_alias" and statement.named_children[0]):
        yield script.text(name).partition(".")[0], statement


def described(script: Script, name: str, node: Node) -> list[Declaration]:
    """The declaration of `name`, and for a class one for each public member."""
    if node.type == "variable_declarator":
        value = field(node, "value")
        if field(node, "type") or not value:
            return [Declaration(name, "variable")]
        node = value
    if node.type in _CLASSES:
        return [Declaration(name, "class"), *_members(script, name, node)]
    return [Declaration(name, "function" if node.type in FUNCTIONS else "type" if node.type in _TYPES else "variable")]


def _names_in_pattern(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif inner := field(node, "value") or field(node, "left"):
            pending.append(inner)
        else:
            pending.extend(reversed(parts(node)))


def _members(script: Script, owner: str, node: Node) -> Iterator[Declaration]:
    body = field(node, "body")
    for member in body.named_children if body else ():
        name = field(member, "name") or field(member, "property")
        if name and name.type == "property_identifier" and not _HIDDEN_MEMBER.match(script.source, member.start_byte):
            yield Declaration(script.text(name), "member", owner=owner)
