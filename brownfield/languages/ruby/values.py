"""The value of an expression that spells a fixed string or path."""

from tree_sitter import Node

from brownfield.languages.parsing import text_of
from brownfield.languages.ruby.details import APPLICATION, HERE

_KNOWN = {"__dir__": HERE, "__FILE__": HERE + "/file", "Rails.root": APPLICATION, "::Rails.root": APPLICATION}
_UNCHANGING = frozenset({"to_s", "to_path", "freeze", "realpath", "cleanpath", "expand_path"})
_DEEPEST = 12


def value_of(node: Node | None, depth: int = 0) -> str | None:
    """The string that an expression gives, or None if it is computed. It may start with HERE or APPLICATION."""
    if node is None or depth > _DEEPEST:
        return None
    if node.type in ("string_content", "simple_symbol"):
        return text_of(node).removeprefix(":")
    if node.type in ("string", "interpolation", "parenthesized_statements", "chained_string"):
        return _joined("", node.named_children, depth)
    if node.type == "binary" and (operator := node.children[1].type) in ("+", "/"):
        return _joined(operator.strip("+"), node.named_children, depth)
    if node.end_byte - node.start_byte < 16 and (known := _KNOWN.get(text_of(node))):
        return known
    return _call_value(node, depth) if node.type == "call" else None


def arguments_of(call: Node) -> list[Node]:
    """The arguments of a method call."""
    arguments = call.child_by_field_name("arguments")
    return [node for node in arguments.named_children if node.type != "comment"] if arguments else []


def field_text(node: Node, field: str) -> str:
    """The text of a node's child by its field name, or an empty string."""
    child = node.child_by_field_name(field)
    return text_of(child) if child else ""


def _call_value(call: Node, depth: int) -> str | None:
    method, receiver, operands = field_text(call, "method"), call.child_by_field_name("receiver"), arguments_of(call)
    if receiver is not None and field_text(call, "receiver").lstrip(":") not in ("File", "Pathname"):
        operands = [receiver, *operands]
    if method in ("dirname", "parent") and operands:
        levels = text_of(operands[1]) if len(operands) > 1 else "1"
        path = value_of(operands[0], depth + 1)
        return path + "/.." * int(levels) if path and len(levels) == 1 and levels in "123456789" else None
    if method in ("join", "new", "Pathname"):
        return _joined("/", operands, depth)
    return _joined("/", operands[::-1], depth) if method in _UNCHANGING else None


def _joined(separator: str, nodes: list[Node], depth: int) -> str | None:
    values = [value for node in nodes if (value := value_of(node, depth + 1)) is not None]
    return separator.join(values) if values and len(values) == len(nodes) else None
