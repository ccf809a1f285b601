"""Adds to a JSON file that a user wrote, and leaves every byte of theirs where it was."""

import codecs
import json
import re
from collections.abc import Sequence
from typing import Any

import pyjson5
from tree_sitter import Node

from brownfield.languages.parsing import first_error_line, parse, text_of
from brownfield.patterns import regex
from brownfield.text import as_utf8

_INDENT = regex(rb'^([ \t]+)"', re.MULTILINE)


class JsonFile:
    """A JSON object, which may hold comments. A method raises ValueError where the file is not what it needs."""

    def __init__(self, data: bytes) -> None:
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._source = as_utf8(data) if as_utf8(data).strip() else b"{}\n"
        root = parse("json", self._source)
        if root.has_error:
            raise ValueError(f"it is not valid JSON at line {first_error_line(root) or 1}")
        values = _items(root)
        if [value.type for value in values] != ["object"]:
            raise ValueError("it is not one JSON object")
        self._top = values[0]

    def get(self, keys: Sequence[str]) -> Any:
        """The value that a chain of keys leads to, or None."""
        node, depth = self._deepest(keys)
        return _value(node) if depth == len(keys) else None

    def with_added(self, keys: Sequence[str], value: object) -> bytes:
        """The file with `value` under the keys. A list that is already there is extended by its one item."""
        node, depth = self._deepest(keys)
        indent = found[1].decode() if (found := _INDENT.search(self._source)) else "  "
        if depth < len(keys):
            for key in reversed(keys[depth:]):
                value = {key: value}
        elif node.type != "array":
            raise ValueError(f"`{'.'.join(keys)}` is not a list")
        lines = json.dumps(value, indent=indent).split("\n")[1:-1]
        margin = ("\r\n" if b"\r\n" in self._source else "\n") + indent * depth
        added = "".join(margin + line for line in lines).encode()

        # A comma goes straight after the last item, and the new one after any comment that follows it.
        source, items = self._source, _items(node)
        end = len(source[: node.end_byte - 1].rstrip())
        comma_at = items[-1].end_byte if items else end
        closing = b"" if b"\n" in source[end : node.end_byte] else margin.encode()
        comma = b"," if items else b""
        return b"".join([self._mark, source[:comma_at], comma, source[comma_at:end], added, closing, source[end:]])

    def _deepest(self, keys: Sequence[str]) -> tuple[Node, int]:
        """The last value on the way that exists, and how many keys lead to it. Of repeated keys the last counts."""
        node = self._top
        for depth, key in enumerate(keys):
            if node.type != "object":
                raise ValueError(f"`{'.'.join(keys[:depth])}` is not an object")
            members = {_value(_items(pair)[0]): _items(pair)[1] for pair in _items(node)}
            if key not in members:
                return node, depth
            node = members[key]
        return node, len(keys)


def _items(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _value(node: Node) -> Any:
    try:
        return pyjson5.decode(text_of(node))
    except pyjson5.Json5Exception:
        raise ValueError(f"it is not valid JSON at line {node.start_point.row + 1}") from None
