"""Turns a Blade template into the PHP that it holds, so that PHP's own readers can take it."""

from collections.abc import Iterator
from functools import lru_cache

from brownfield.languages.brackets import closing_mark
from brownfield.patterns import regex

EXTENSION = "blade.php"

_OPENING = regex(
    r"""\{\{--|@\{\{|\{\{|\{!!|<\?(?:php\b|=)|@(?<![\w@]@)(\w++)([ \t]*+\()?"""
    r"""|:(?<=\s:)[\w.-]++="|</?(x[-:]|livewire:|\w)"""
)
_CLOSINGS = {"{{--": "--}}", "@{{": "}}", "{{": "}}", "{!!": "!!}", "<?php": "?>", "<?=": "?>"}
_BLOCKS = {"@verbatim": "@endverbatim", "@php": "@endphp"}
_IN_ARGUMENTS = regex(r"""[()]|'(?:[^'\\]|\\.){0,2000}+'|"(?:[^"\\]|\\.){0,2000}+\"""")
_LOOPS = {"foreach": "foreach", "forelse": "foreach", "for": "for"}
# Directives that are read even without a variable or class in their arguments, which rules out CSS's `@media (...)`.
_KNOWN = regex(r"extends\w*|include\w*|each|component\w*|livewire|vite|inject|section|props|php|(?:else)?if")
_USE = regex(r"""\s*+['"]?([^'"]++)['"]?(?:\s*+,\s*+['"](\w++)['"])?\s*+""")
_LINE_COMMENT_AT_END = regex(r"(?<!\S)(?://|#)[^\n'\"]*+\Z")


@lru_cache(maxsize=1)  # the extractor and then the frameworks ask for it
def php_in(template: str) -> str:
    """The template's expressions and statements, each on its own line number, without its text and comments.

    A directive becomes a call of a variable: `@include('menu')` is `$include('menu');`.
    """
    parts, at = ["<?php "], 0
    for start, end, code in _pieces(template):
        parts += ["\n" * template.count("\n", at, start), code]
        parts.append("\n" * (template.count("\n", start, end) - code.count("\n")))
        at = end
    return "".join(parts)


def as_php(source: bytes, extension: str) -> bytes:
    """The PHP in a file of this family."""
    return php_in(source.decode("utf-8", "replace")).encode() if extension == EXTENSION else source


def _pieces(template: str) -> Iterator[tuple[int, int, str]]:
    """Where each piece of code starts and ends, and its PHP. One that never closes ends the reading."""
    at, in_component = 0, False
    while opening := _OPENING.search(template, at):
        mark, at = opening[0], opening.end()
        if opening[3]:
            in_component = len(opening[3]) > 1
        elif closing := _CLOSINGS.get(mark) or _BLOCKS.get(mark) or ('"' if mark[0] == ":" and in_component else ""):
            end = template.find(closing, at)
            if end < 0 and not mark.startswith("<?"):
                yield at, at, "(" if mark in ("{{", "{!!", "@php") else ""
                return
            end = len(template) if end < 0 else end
            yield at, end, _statement(mark, _LINE_COMMENT_AT_END.sub("", template[at:end]))
            at = end + len(closing)
        elif opening[2]:
            end = _closing_bracket(template, at)
            if code := _directive(opening[1], template[at:end]):
                yield at, end, code
                at = end
            elif end == len(template):
                return


def _statement(mark: str, code: str) -> str:
    if mark in ("{{--", "@{{", "@verbatim"):
        return ""
    if mark in ("@php", "<?php"):
        return code + ("" if code.rstrip().endswith((":", "{", ";")) else ";")
    return f"echo {code.removeprefix('{')};" if code.strip() else ""


def _directive(name: str, arguments: str) -> str:
    if name in _LOOPS:
        return f"{_LOOPS[name]} ({arguments}) {{}}"
    if name == "use" and (used := _USE.fullmatch(arguments)):
        return f"use {used[1]} as {used[2]};" if used[2] else f"use {used[1]};"
    is_code = _KNOWN.fullmatch(name) or "$" in arguments or "::" in arguments or "route(" in arguments
    return f"${name}({arguments.rstrip().removesuffix(';')});" if is_code and not name[0].isdigit() else ""


def _closing_bracket(template: str, start: int) -> int:
    closing = closing_mark(_IN_ARGUMENTS.finditer(template, start), {"("}, {")"})
    return closing.start() if closing else len(template)
