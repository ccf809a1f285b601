"""Rewrites valid syntax that the grammars misread into syntax that they accept.

Every offset and line stays where it was, so the new tree describes the original text. Only a file that failed to
parse is rewritten.
"""

import re
from collections.abc import Callable
from functools import cache

from brownfield.languages.names.syntax import blanked


def _as_name(text: bytes) -> bytes:
    first, line_feed, rest = text.partition(b"\n")
    return b"_" * len(first) + line_feed + blanked(rest)


def _as(replacement: bytes) -> Callable[[bytes], bytes]:
    return lambda text: replacement.ljust(len(text))


_ALL, _TYPED = ("javascript", "typescript", "tsx"), ("typescript", "tsx")
_BRACES = rb"\{(?:[^{}`]++|\{(?:[^{}`]++|\{[^{}`]*+\})*+\})*+\}"
_BESIDE_BRACES = rb"(?:[\w$\s&|.,]|<[^<>{}`]{1,200}+>){0,200}+"
# (where it applies, a pattern whose first group is the gap, what to put there)
_GAPS: tuple[tuple[tuple[str, ...], bytes, Callable[[bytes], bytes]], ...] = (
    (_ALL, rb"export\s+(type)\s*\*", blanked),
    (_ALL, rb"import\s+(defer(?=\s*\*)|source(?=\s+[\w$]+\s+from\b))", blanked),
    (_ALL, rb"import(\.(?:defer|source))\(", blanked),
    (_ALL, rb"from\s*['\"][^'\"\n]*['\"][ \t]*((?:with|assert)\s*\{[^{}]*\})", blanked),
    (_ALL, rb"\((using|await using)\s+[\w$]+\s+of\b", _as(b"const")),
    (_ALL, rb"static\s+(accessor)\s+[\w$#]", blanked),
    (_TYPED, rb"export\s+(import)\s+[\w$]+\s*=\s*require\b", _as(b"const")),
    # `import("x")` is not accepted in every place that a type is, but a name is.
    (_TYPED, rb"(import\(\s*(?:'[^'\"`*\n]*'|\"[^'\"`*\n]*\")\s*\))", _as_name),
    (_TYPED, rb"[<,/\n][ \t]*+((?:in\s+out|in|out) )[A-Z_$]", blanked),
    (_TYPED, rb"(abstract)\??:", _as_name),
    (_TYPED, rb"<(<[A-Z][^<>\n]{0,200}>)\(", blanked),
    (_TYPED, rb"export (default function) ?[(<]", _as(b"function _")),
    (_TYPED, rb"(using)\b(?![ \t]+[\w$]+\s*(?:[=:]|of\b))", _as_name),
    # An object type among the type arguments of a tagged template, as styled-components has them.
    (_TYPED, rb"(?<=[\w$)])(<%b%b%b>)`" % (_BESIDE_BRACES, _BRACES, _BESIDE_BRACES), blanked),
    (_TYPED, rb"keyof (readonly) ", blanked),
    # No semicolon is inserted between an arrow function's body and a bracket.
    (_ALL, rb"\}\n\n[ \t]{0,200}([ \t])[\[(]", _as(b";")),
    # An escape in a template literal type.
    (_TYPED, rb"(\\.)", _as_name),
    # A name at the start of a line is taken for the operator `in` unless a letter follows.
    (_ALL, rb"\n[ \t]*+(in|instanceof)[\d_$?:]", _as_name),
    # A generic call signature after a member that has no semicolon is read as that member's type arguments.
    (
        ("typescript",),
        rb"[\w$)\]}>'\"](?<!=>)(?:(?>//[^\n]{0,400}|/\*(?:\*\s|\s)(?:[^*/]|\*(?!/)|/(?!\*\*?\s))*+\*/|\s)){1,400}?"
        rb"(?<=\n)([ \t])[ \t]*+<",
        _as(b";"),
    ),
)


def without_gaps(source: bytes, grammar: str) -> bytes:
    """`source` with everything that `grammar` is known to misread rewritten."""
    rewritten = bytearray(source)
    for pattern, rewrite in _compiled(grammar):
        for match in pattern.finditer(source):
            rewritten[match.start(1) : match.end(1)] = rewrite(match[1])
    return bytes(rewritten)


@cache
def _compiled(grammar: str) -> list[tuple[re.Pattern[bytes], Callable[[bytes], bytes]]]:
    return [(re.compile(pattern), rewrite) for grammars, pattern, rewrite in _GAPS if grammar in grammars]
