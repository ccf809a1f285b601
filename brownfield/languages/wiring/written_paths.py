"""Reads the path that an expression builds from strings, in any language, with a HOLE for each computed part."""

import re

from brownfield.languages.wiring.source import HOLE
from brownfield.patterns import regex

_LITERAL = regex(r"""(?:\b[a-zA-Z]|[$@]{1,2})?(?:'([^'\n]*+)'|"([^"\n]*+)"|`([^`\n]*+)`)""")
_INTERPOLATED = regex(r"[$#]?\{\{?[^{},]*+\}\}?|\$\w++(?:->\w++)*+|%(?:\(\w++\))?[sdv]")
_JOINING = regex(r"(?:[jJ]oin(?:path)?|Combine|resolve)\((?:[^()]|\([^()]*+\))*+\Z")
_COMMENT = regex(r"/\* [^*]*+\*/")
_BRACKETED = regex(r"\([^()]*+\)|\[[^\[\]]*+\]")
# What an expression cannot reach back across.
_BOUNDARY = regex(r"(?s:.*)(?:[(\[{=:;?|&]|\breturn\b)")
_OPERATOR = regex(r"\s*+([,/+~]|(?<![\w$])\.|\.(?![\w(]))\s*+")
_ASSIGNED = regex(r""" *+:?= *+["']([\w./-]++)["'] *+;?\r?\n""")
_LEADING_HOLES = regex(rf"^(?:{re.escape(HOLE)})*+/++(?:(?:{re.escape(HOLE)})++/++)*+")
_HOLES = regex(rf"(?:{re.escape(HOLE)}){{2,}}")


def path_ending(line: str, text: str) -> tuple[str, str]:
    """The path that ends with the string at the end of a line, and what stands before it.

    `text` is the whole file, in which constants are looked up. An unknown folder at the start is left out.
    """
    line = _COMMENT.sub("", line)
    literals = list(_LITERAL.finditer(line))
    if not literals or literals[-1].end() != len(line):
        return "", ""
    is_joined = bool(_JOINING.search(line, 0, literals[-1].start()))
    path, start = "", 0
    while literals:
        literal = literals.pop()
        start, end = literal.start(), literals[-1].end() if literals else 0
        gap = _BRACKETED.sub("", line[end:start])
        boundary = _BOUNDARY.match(gap)
        kept = gap[boundary.end() if boundary else 0 :]
        kept = kept if is_joined else kept.rpartition(",")[2]
        between = _between(kept, text)
        path = (between or "") + _INTERPOLATED.sub(HOLE, literal[literal.lastindex or 0]) + path
        if between is None or kept != gap:
            break
    return _LEADING_HOLES.sub("", _HOLES.sub(HOLE, path)), line[:start]


def constant(name: str, text: str) -> str | None:
    """The string that a name is set to in a file, if it is a plain one."""
    at = text.find(name) if name.isidentifier() else -1
    assigned = _ASSIGNED.match(text, at + len(name)) if at >= 0 else None
    return assigned[1] if assigned else None


def _between(gap: str, text: str) -> str | None:
    """What the code before a string adds to a path, or None if it is not joined to the string."""
    parts = _OPERATOR.split(gap.strip())
    if len(parts) == 1 or parts[-1]:
        return None
    operands = ((constant(each, text) or HOLE) if each else "" for each in parts[:-1:2])
    separators = ("/" if each in ",/" else "" for each in parts[1::2])
    return "".join(operand + separator for operand, separator in zip(operands, separators, strict=True))
