"""Reads the imports of a Java or Kotlin file."""

import re

from tree_sitter import Node

from brownfield.languages.facts import Import
from brownfield.languages.parsing import line_of

_COMMENT = re.compile(r"//.*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?")
_IMPORT = re.compile(
    r"import\s*+(static\s++)?((?:[\w$]++|`[^`]*+`|\*)(?:\s*+\.\s*+(?:[\w$]++|`[^`]*+`|\*))*+)(?:\s++as\s++(\S+))?"
)
# Comments that hold no other, as Kotlin's may, and the lines that can come before imports.
_PREAMBLE = rb"(?:\s++|//.*+|/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/|package [\w.]++;?|@file:[\w.]++(?:\(.*\)$)?)*+"
_NAME = rb"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+(?:\.\*)?"
_PLAIN_JAVA = re.compile(rb"%b((?:import (?:static )?%b;\n++)*+)" % (_PREAMBLE, _NAME), re.MULTILINE)
_PLAIN_KOTLIN = re.compile(rb"%b((?:import %b\n++(?=\w|[/@]|\Z))*+)" % (_PREAMBLE, _NAME), re.MULTILINE)


def take_plain_imports(source: bytes, *, is_java: bool) -> tuple[list[Import], bytes]:
    """The first run of imports in their usual spelling, and the source with those lines left empty.

    They are a large part of a short file's tree, and are read far sooner as lines.
    """
    header = (_PLAIN_JAVA if is_java else _PLAIN_KOTLIN).match(source)
    assert header
    start, end = header.span(1)
    lines = header[1].decode().split("\n")
    imports = [
        _import(text.rpartition(" ")[2].rstrip(";"), line, is_static=text.startswith("import static "))
        for line, text in enumerate(lines, source.count(b"\n", 0, start) + 1)
        if text
    ]
    return imports, source[:start] + b"\n" * (len(lines) - 1) + source[end:]


def read_import(node: Node, source: bytes) -> Import | None:
    """The import that a node of the syntax tree holds, however it is laid out."""
    parts = _IMPORT.match(_COMMENT.sub(" ", source[node.start_byte : node.end_byte].decode("utf-8", "replace")))
    if not parts:
        return None
    name, alias = ("".join(part.split()).replace("`", "").rstrip(";") for part in (parts[2], parts[3] or ""))
    return _import(name, line_of(node), is_static=bool(parts[1]), alias=alias)


def _import(name: str, line: int, *, is_static: bool, alias: str = "") -> Import:
    form = "wildcard" if name.endswith(".*") else "static" if is_static else ""
    return Import(name.removesuffix(".*"), line, form=form, alias=alias)
