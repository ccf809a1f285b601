"""Recognises Python code that is ready for a name to be missing, or for a call not to fit."""

from tree_sitter import Node

from brownfield.languages.outlines.reader import Reader
from brownfield.languages.outlines.records import Guard
from brownfield.patterns import regex

_FAILURES = regex(r"\b(?:AttributeError|TypeError|NameError|ImportError|ModuleNotFoundError)\b")
_ANY_ERROR = regex(r"\b(?:Base)?Exception\b|^$")
_REPORTS = regex(r"\b(?:raise|as|log(?:ger|ging)?|traceback|exc_info)\b")
_EXPECTING = ("raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage", "assert_raises", "suppress")
# The calls that `guard_call` has to see.
GUARDING_CALLS = frozenset({"hasattr", "getattr", "xfail", *_EXPECTING})


def guard_try(reader: Reader, statement: Node) -> None:
    """Guards the body of a `try` that catches such a failure by name, or falls back from any error without a word."""
    for handler in (each for each in statement.named_children if each.type.startswith("except")):
        caught = [each for each in handler.named_children if not each.is_extra][:-1]
        named = " ".join(map(reader.text, caught))
        if _FAILURES.search(named) or (_ANY_ERROR.search(named) and not _REPORTS.search(reader.text(handler))):
            reader.guard(statement.child_by_field_name("body") or statement)
            return


def guard_call(reader: Reader, call: Node, name: str, arguments: list[Node]) -> None:
    """Guards the rest of a function that probes for an attribute, and the code that a test expects to fail."""
    if name == "xfail":
        reader.guard(_around(call, "decorated_definition", "function_definition"))
    elif name in _EXPECTING:
        expected = " ".join(map(reader.text, arguments if name == "suppress" else arguments[:1]))
        if expected and (_FAILURES.search(expected) or _ANY_ERROR.search(expected)):
            reader.guard(_around(call, "with_statement", "expression_statement"))
    elif probed := attribute_named(reader, arguments):
        statement = _around(call, "if_statement", "expression_statement", "return_statement", "function_definition")
        last_line = _around(call, "function_definition").end_point[0] + 1
        reader.outline.guards.append(Guard(statement.start_point[0] + 1, last_line, probed))


def attribute_named(reader: Reader, arguments: list[Node]) -> str:
    """The name in `hasattr(x, "name")` and the like, or "" where it is not written out."""
    is_plain = len(arguments) > 1 and arguments[1].type == "string" and arguments[1].named_child_count == 3
    return reader.text(arguments[1].named_children[1]) if is_plain else ""


def _around(node: Node, *types: str) -> Node:
    """The nearest enclosing node of one of these types, or else the whole file."""
    while node.type not in types and node.parent:
        node = node.parent
    return node
