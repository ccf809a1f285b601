"""The value of an expression that spells a fixed string or path."""

from tree_sitter import Node

from brownfield.languages.parsing import text_of
from brownfield.languages.php.details import APPLICATION, HERE

_CONSTANTS = {"__DIR__": HERE, "__FILE__": HERE + "/file", "DIRECTORY_SEPARATOR": "/", "DS": "/"}
_LARAVEL_FOLDERS = {"base_path": "", "app_path": "/app", "config_path": "/config", "database_path": "/database"}
_WRAPPERS = ("string", "encapsed_string", "parenthesized_expression", "argument")
_DEEPEST = 20


def value_of(node: Node, depth: int = 0) -> str | None:
    """The string that an expression gives, or None if it is computed. A constant stands as `<NAME>`."""
    if depth > _DEEPEST:
        return None
    if node.type == "string_content":
        return text_of(node)
    if node.type == "escape_sequence":
        return "\\" if node.text == b"\\\\" else None
    if node.type in ("name", "qualified_name"):
        name = text_of(node).lstrip("\\")
        return _CONSTANTS.get(name.upper(), f"<{name}>")
    if node.type in _WRAPPERS or (node.type == "binary_expression" and node.children[1].type == "."):
        values = [value_of(child, depth + 1) for child in node.named_children if child.type != "comment"]
        return None if None in values else "".join(filter(None, values))
    return _call_value(node, depth) if node.type == "function_call_expression" else None


def arguments_of(call: Node) -> list[Node]:
    """The arguments of a function call."""
    return [node for node in call.children[-1].named_children if node.type == "argument"]


def _call_value(call: Node, depth: int) -> str | None:
    function, arguments = text_of(call.children[0]).lstrip("\\").lower(), arguments_of(call)
    first = value_of(arguments[0], depth + 1) if arguments else ""
    if first is None:
        return None
    if function in _LARAVEL_FOLDERS:
        return f"{APPLICATION}{_LARAVEL_FOLDERS[function]}/{first}"
    if function == "dirname":
        levels = text_of(arguments[1]) if len(arguments) > 1 else "1"
        return first + "/.." * int(levels) if len(levels) == 1 and levels in "123456789" else None
    if function == "plugin_dir_path":
        return first + "/../"
    return first if function == "realpath" else None
