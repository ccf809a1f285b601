"""The scripts of a Vue, Svelte or Astro component."""

import re
from collections.abc import Iterator

from brownfield.languages.facts import Import, Reference
from brownfield.languages.names.syntax import blanked
from brownfield.languages.parsing import Lines
from brownfield.patterns import regex

COMPONENT_EXTENSIONS = ("vue", "svelte", "astro")

# Each branch matches to the end of the file if it is never closed, so that no text is scanned twice.
_BLOCK = regex(
    rb"""<!--.*?(?:-->|\Z)
    | <(?P<other>style|svelte:head)[\s>].*?(?:</(?P=other)|\Z)
    | ^<template[^>\n]{0,200}>[ \t]*\n(?:[ \t]++(?!</template>\s*<script)[^\n]*+\n|\n)*+
    | <script(?=[\s>])(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^>])*+)(?:(?<=/)>|>(?P<code>.*?)(?:</script|\Z)|\Z)
    | \{(?:[^{}<'"]|\{){0,120}?\bimport\(\s*['"](?P<awaited>[^'"\n]+)['"]\s*\)""",
    re.DOTALL | re.VERBOSE | re.MULTILINE,
)
_ATTRIBUTE = regex(rb"""\s(lang|src|type)\s*=\s*['"]?([^'"\s>]+)""")
_FRONT_MATTER = regex(rb"\s*---(.*?)^---", re.DOTALL | re.MULTILINE)
_SCRIPT_TYPES = (b"module", b"javascript", b"typescript", b"babel", b"ts")
_TAG = regex(rb"<!--.*?(?:-->|\Z)|<script[\s>].*?(?:</script|\Z)|<([A-Z]\w*|[a-z]\w*-[\w-]+)[\s/>]", re.DOTALL)
_NOT_MARKUP = regex(rb"<!--.*?(?:-->|\Z)|<(script|style)[\s>].*?(?:</\1|\Z)", re.DOTALL)


def tags_of(source: bytes) -> Iterator[Reference]:
    """The first use of each component in a Vue template."""
    lines, seen = Lines(source), set()
    for match in _TAG.finditer(source):
        if match[1] and match[1] not in seen:
            seen.add(match[1])
            yield Reference(match[1].decode(), lines.at(match.start()), "tag")


def scripts_of(source: bytes, extension: str) -> tuple[bytes, str, list[Import]]:
    """Cuts the scripts out of a component, keeping their offsets.

    Returns the text with all but its scripts blanked, the scripts' own extension, and what the markup itself imports.
    """
    code, lines = bytearray(blanked(source)), Lines(source)
    imports = []
    language, start = "ts" if extension == "astro" else "js", 0
    if extension == "astro" and (front := _FRONT_MATTER.match(source)):
        code[front.start(1) : front.end(1)] = front[1]
        start = front.end()
    for block in _BLOCK.finditer(source, start):
        line = lines.at(block.start())
        attributes = dict(_ATTRIBUTE.findall(block["attributes"] or b""))
        if block["awaited"]:
            imports.append(Import(block["awaited"].decode("utf-8", "replace"), line, "dynamic"))
        if not attributes.get(b"type", b"module").endswith(_SCRIPT_TYPES):
            continue
        if (named := attributes.get(b"src", b"/")) and not named.startswith((b"/", b"{")):
            imports.append(Import(named.decode("utf-8", "replace"), line))
        written_in = attributes.get(b"lang", b"js").replace(b"typescript", b"ts").decode("ascii", "replace")
        if block["code"] and written_in in ("js", "jsx", "javascript", "ts", "tsx"):
            code[block.start("code") : block.end("code")] = block["code"]
            code[block.start("code") - 1] = ord(";")
            language = written_in if written_in.startswith("ts") and language != "tsx" else language
    return bytes(code), language, imports


def markup_of(source: bytes, extension: str) -> bytes:
    """A component's text with its scripts, styles and comments blanked."""
    if extension == "astro" and (front := _FRONT_MATTER.match(source)):
        source = blanked(front[0]) + source[front.end() :]
    return _NOT_MARKUP.sub(lambda block: blanked(block[0]), source)
