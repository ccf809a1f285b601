"""The style sheets that a style sheet loads. What pages and templates use is read by the frameworks."""

from brownfield.languages.facts import UNCHECKED, Facts, Import
from brownfield.languages.file_types import language_of, record_of
from brownfield.languages.wiring.source import SourceText
from brownfield.patterns import regex

_STYLE_EXTENSIONS = ("css", "scss", "sass", "less")
_RULE = regex(r"@(?:import|use|forward|reference)\b([^;\n]*+(?:(?<=,)\s*+[^;\n]*+)*+)|composes:[^;\n]*? from (.*)")
_LOAD_CSS = regex(r"""load-css\(\s*+["']([^"'\n]++)["']""")
_NAME = regex(r"""\A\s*+(?:\([\w, ]*+\)\s*+)?(?:url\(\s*+)?["']?([^"'\s,;()]++)|,\s*+["']([^"'\n]++)["']""")


def extract(source: bytes, extension: str) -> Facts:
    """The facts of a page, a template or a style sheet."""
    if extension not in _STYLE_EXTENSIONS:
        return Facts(error_line=UNCHECKED if record_of(language_of(f"file.{extension}")).check_syntax else 0)
    text = SourceText(source.decode("utf-8", "replace"), language_of(f"file.{extension}"))
    imports = [
        Import(name[1] or name[2], text.line_at(rule.start()), "convention")
        for rule in text.find(_RULE)
        for name in _NAME.finditer((rule[1] or rule[2] or "").partition(" with ")[0])
    ]
    imports += [Import(call[1], text.line_at(call.start()), "convention") for call in text.find(_LOAD_CSS)]
    return Facts(imports=tuple(imports))
