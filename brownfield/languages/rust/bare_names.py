"""The unqualified names that a file uses. Only a glob import can bring one from another file."""

import re

from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.names.outline import Outline
from brownfield.languages.names.syntax import Syntax

_SYNTAX = Syntax("rust", "rust:", "::", further_parts=0, normalise=lambda name: name.removeprefix("r#"))
# Not part of a path, and no macro, label or method.
_BARE = re.compile(rb"(?<!::)(?<!['$])(?<![^.]\.)[\w\#\x80-\xff]++(?!::(?!<)|!(?!=))")
# Inside a macro nothing marks a local, so a name in lower case counts only where it is called.
_BARE_TOKEN = re.compile(rb"(?<!fn )(?:[A-Z]\w*+(?!:)|\w++(?:\(|::<))")


def bare_names(root: Node, source: bytes) -> list[Reference]:
    outline = Outline(_SYNTAX, source, root)
    found = outline.captures
    in_macros = {node.start_byte for node in found.get("token", ()) if not _BARE_TOKEN.match(source, node.start_byte)}
    found["reference.item"] = [
        node
        for node in found.get("reference.item", ())
        if (start := node.start_byte) not in in_macros and _BARE.match(source, start)
    ]
    return outline.references()
