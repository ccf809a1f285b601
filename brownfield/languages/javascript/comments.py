"""Imports that are written in comments: JSDoc's, and triple-slash references."""

import re

from brownfield.languages.facts import Import
from brownfield.languages.javascript.imports import Imports
from brownfield.languages.javascript.syntax import Lines, Script
from brownfield.languages.javascript.vocabulary import FILE_PATH, GUARDED

_REFERENCE = re.compile(rb"""///\s*<reference\s+(path|types)\s*=\s*['"]([^'"\n]+)['"]""")
_IMPORT_TAG = re.compile(rb"""@import\s([^'"@]{1,2000}?)\bfrom[\s*]*['"]([^'"\n]+)['"]""")
_IMPORT_TYPE = re.compile(rb"""import\(\s*['"]([^'"\n]+)['"]\s*\)(?:\.([\w$]+))?""")
_TAG_TYPE = re.compile(
    rb"@(?:type|typedef|param|arg|argument|returns?|prop|property|template|satisfies|extends|augments|implements"
    rb"|this|throws|yields|enum|const|constant)\s*\{(?:[^@]++|(?<=['\"])@)*+"
)
_LEADING_COMMENTS = re.compile(rb"(?:[\s;]++|(?://|#!)[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_NAMED = re.compile(rb"[{,][\s*]*([\w$]+)")


def read_comments(script: Script, imports: Imports) -> None:
    source, lines = script.source, Lines(script.source)

    def add(offset: int, module: bytes, names: list[bytes], form: str = "") -> None:
        # A comment that names a missing module stops nothing from running.
        scope = "" if form else GUARDED
        taken = tuple(name.decode() for name in names if name)
        imports.add(Import(module.decode("utf-8", "replace"), lines.at(offset), "type", taken, form, scope=scope))

    # A triple-slash reference counts only above the code.
    leading = _LEADING_COMMENTS.match(source)
    for match in _REFERENCE.finditer(source, 0, leading.end() if leading else 0):
        comment = script.token_at(match.start())
        if comment.type == "comment" and comment.start_byte == match.start():
            add(match.start(), match[2], [], FILE_PATH if match[1] == b"path" else "")
    for match in _IMPORT_TAG.finditer(source):
        if _jsdoc_end(script, match.start()) >= match.end():
            add(match.start(), match[2], _NAMED.findall(match[1]))
    if b"import(" in source:
        for tag in _TAG_TYPE.finditer(source):
            if b"import(" in tag[0]:
                end = min(tag.end(), _jsdoc_end(script, tag.start()))
                for match in _IMPORT_TYPE.finditer(source, tag.start(), end):
                    add(match.start(), match[1], [match[2]])


def _jsdoc_end(script: Script, offset: int) -> int:
    """Where the JSDoc comment around `offset` ends; 0 outside one."""
    comment = script.token_at(offset)
    is_jsdoc = comment.type == "comment" and script.source.startswith(b"/**", comment.start_byte)
    return comment.end_byte if is_jsdoc else 0
