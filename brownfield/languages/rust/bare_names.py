"""The unqualified names that a file uses. Only a glob import can bring one from another file."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.names.outline import Outline
from brownfield.languages.names.syntax import Syntax
from brownfield.languages.rust.ranges import Nested

_SYNTAX = Syntax("rust", "rust:", "::", further_parts=0, normalise=lambda name: name.removeprefix("r#"))
# Not part of a path, and no macro, label or method.
_BARE = re.compile(rb"(?<!::)(?<!['$])(?<![^.]\.)[\w\#\x80-\xff]++(?!::(?!<)|!(?!=))")
# Inside a macro nothing marks a local, so a name in lower case counts only where it is called.
_BARE_TOKEN = re.compile(rb"(?<!fn )(?:[A-Z]\w*+(?!:)|\w++(?:\(|::<))")


def bare_names(root: Node, source: bytes, tests: Nested[bool]) -> list[Reference]:
    outline = Outline(_SYNTAX, source, root)
    found = outline.captures
    in_macros = {node.start_byte for node in found.get("token", ()) if not _BARE_TOKEN.match(source, node.start_byte)}
    names = [
        node
        for node in found.get("reference.item", ())
        if (start := node.start_byte) not in in_macros and _BARE.match(source, start)
    ]
    found["reference.item"] = [node for node in names if not tests.innermost(node.start_byte)]
    references = outline.references()
    found["reference.item"] = [node for node in names if tests.innermost(node.start_byte)]
    return references + [replace(reference, in_tests=True) for reference in outline.references()]
