"""Tells code from comments and strings, in any language and in any fragment of a file.

A parser needs whole files and a grammar to load, and Pygments reads a few hundred kilobytes a second. One pattern for
each family of syntax is enough for counting lines. Whatever opens and never closes runs to the end of its line or of
the text, so time is linear.
"""

import re
from collections.abc import Iterator
from functools import cache

import msgspec


def _between(opening: str, closing: str) -> str:
    return rf"{opening}(?s:.*?)(?:{closing}|\Z)"


def _quoted(quote: str, *, across_lines: bool = False) -> str:
    return rf"{quote}(?:[^{quote}\\{'' if across_lines else chr(10)}]++|\\(?s:.))*+{quote}?"


def _triple(quote: str) -> str:
    return rf"{quote * 3}(?:[^{quote}\\]++|\\(?s:.)|{quote}(?!{quote * 2}))*+(?:{quote * 3})?"


def _here_document(opening: str) -> str:
    return _between(rf"{opening}['\"]?(?P<tag>[A-Z_][A-Z_0-9]{{0,40}}+)['\"]?", r"\n[ \t]*+(?P=tag)\b")


_REST = r"[^\r\n]*"
_BLOCK = _between(r"/\*", r"\*/")
# `//go:build`, `//go:embed` and `#!` are instructions that only look like comments.
_SLASHES = (rf"//(?!go:){_REST}", _BLOCK)
_HASH = rf"#(?!!){_REST}"
_MARKUP = _between("<!--", "-->")
_PLAIN = (_quoted('"'), _quoted("'"))
_LONG = (_quoted('"', across_lines=True), _quoted("'", across_lines=True))
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_REGEX = (
    r"/(?:(?<=[(,=:\[!&|?~]/)|(?<=[(,=:!&|?~>] /)|(?<=return /)|(?<=when /)|(?<=  /)|(?<=\t/))"
    r"(?![ =>])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,400}+/"
)
# A template literal is read as far as its end or its next `${`, where code starts again.
_TEMPLATE_TEXT = r"(?:[^`\\$]++|\\(?s:.)|\$(?!\{))*+(?:`|\$\{)?"
_SCRIPT = (*_PLAIN, f"`{_TEMPLATE_TEXT}", _REGEX)
# A backslash escapes a quote in MySQL alone, so what follows the quote decides.
_SQL_STRING = r"'(?:[^'\\]++|\\(?:\\|'(?![ \t]{0,9}[,);\n]))?)*+'?"
_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z)")

# languages: (comments, strings)
_SYNTAX: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "python cython": ((_HASH,), (_triple('"'), _triple("'"), *_PLAIN)),
    "javascript typescript": (_SLASHES, _SCRIPT),
    "vue svelte astro razor": ((*_SLASHES, _MARKUP), _SCRIPT),
    "go": (_SLASHES, (*_PLAIN, _between("`", "`"))),
    "rust": (_SLASHES, (_between('r(?P<hashes>#{0,9})"', '"(?P=hashes)'), _LONG[0], _CHARACTER)),
    "csharp": (_SLASHES, (_between('"""', '"""'), r'@\$?"(?:[^"]++|"")*+"?', _PLAIN[0], _CHARACTER)),
    "c cpp cuda objective-c": (
        _SLASHES,
        (_between(r'R"(?P<tag>\w{0,16})\(', r'\)(?P=tag)"'), _PLAIN[0], _CHARACTER),
    ),
    "java kotlin swift scala zig fsharp": (_SLASHES, (_between('"""', '"""'), _PLAIN[0], _CHARACTER)),
    "groovy dart solidity": (_SLASHES, (_triple('"'), _triple("'"), *_PLAIN)),
    "php": ((*_SLASHES, rf"#(?![\[!]){_REST}"), (_here_document("<<<"), *_LONG)),
    "ruby perl": ((_HASH, _between("=(?<![^\n]=)begin", "\n=end")), (_here_document("<<[-~]?"), *_PLAIN, _REGEX)),
    "elixir julia nim r coffeescript tcl": ((_HASH,), (_triple('"'), *_PLAIN)),
    "shell powershell yaml toml": ((rf"#(?<!\S#)(?!!){_REST}",), _PLAIN),
    "sql": ((f"--{_REST}", _between(r"/\*(?!!)", r"\*/"), rf"#(?<!\S#) {_REST}"), (_SQL_STRING,)),
    "lua": ((_between(r"--\[\[", r"\]\]"), f"--{_REST}"), _PLAIN),
    "haskell elm": ((_between(r"\{-", r"-\}"), f"--{_REST}"), _PLAIN[:1]),
    "ocaml": ((_between(r"\(\*", r"\*\)"),), _PLAIN[:1]),
    "erlang": ((f"%{_REST}",), _PLAIN[:1]),
    "clojure assembly": ((f";{_REST}",), _PLAIN[:1]),
    "fortran": ((f"!{_REST}",), _PLAIN),
    "visual-basic": ((f"'{_REST}",), _PLAIN[:1]),
    "xml": ((_MARKUP,), ()),
}
_BY_LANGUAGE = {language: syntax for languages, syntax in _SYNTAX.items() for language in languages.split()}


class Masked(msgspec.Struct, frozen=True):
    """Copies of a text with parts turned to spaces, so that lines and offsets stay where they were."""

    uncommented: str
    code: str  # without the strings too


def masked(text: str, language: str | None) -> Masked:
    uncommented, code = [], []
    for kind, piece in pieces(text, language):
        blank = piece if kind == "code" else blanked(piece)
        uncommented.append(blank if kind == "comment" else piece)
        code.append(blank)
    return Masked("".join(uncommented), "".join(code))


def pieces(text: str, language: str | None) -> Iterator[tuple[str, str]]:
    """The whole text in order, each part as `code`, `comment` or `string`. A docstring is a comment."""
    at, last_code = 0, ""
    for match in _comments_and_strings(text, language):
        code = text[at : match.start()]
        yield "code", code
        last_code = code.rstrip()[-1:] or last_code
        kind = "comment" if (match.lastgroup or "").startswith("comment") else "string"
        is_docstring = language == "python" and _stands_alone(match, code, last_code)
        yield "comment" if is_docstring else kind, match[0]
        at, last_code = match.end(), '"' if kind == "string" and not is_docstring else last_code
    yield "code", text[at:]


def blanked(text: str) -> str:
    return "\n".join([" " * len(line) for line in text.split("\n")]) if "\n" in text else " " * len(text)


def _comments_and_strings(text: str, language: str | None) -> Iterator[re.Match[str]]:
    at = 0
    braces: list[str] = []  # those that are open inside template literals
    while match := _pattern(language, with_braces=bool(braces)).search(text, at):
        if match[0] == "{":
            braces.append("{")
        elif match[0] != "}" or braces.pop() == "${":
            if match[0] == "}":
                match = re.compile("}" + _TEMPLATE_TEXT).match(text, match.start()) or match
            braces += ["${"] if match[0][0] in "`}" and match[0].endswith("${") else []
            yield match
        at = match.end()


def _stands_alone(match: re.Match[str], before: str, last_code: str) -> bool:
    if not match[0].startswith(('"""', "'''")) or (last_code and last_code in "([{,=+%\\"):
        return False
    starts_line = ("\n" in before or match.start() == len(before)) and not before.rpartition("\n")[2].strip()
    return starts_line and bool(_LINE_END.match(match.string, match.end()))


@cache
def _pattern(language: str | None, *, with_braces: bool) -> re.Pattern[str]:
    """Each form opens with a literal and is named at its end, which lets `re` skip quickly to the next opening."""
    kinds = zip(("comment", "string"), _BY_LANGUAGE.get(language or "", ((), ())), strict=True)
    named = (f"{form}(?P<{kind}{number}>)" for kind, forms in kinds for number, form in enumerate(forms))
    return re.compile("|".join([*named, *([r"\{", r"\}"] if with_braces else [])]) or "(?!)")
