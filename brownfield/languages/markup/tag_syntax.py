"""Checks that the tags of a Twig template are closed and nested properly. Expressions are not checked."""

import re

from brownfield.patterns import regex

_OPENING = regex(r"\{[%{#]")
_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BODIES = {
    "{#": regex(r"(.*?)#\}", re.DOTALL),
    "{%": regex(rf"[-+~]?\s*+((?:{_STRING}|[^%{{]|%(?!\}})|\{{(?!%))*+)%\}}", re.DOTALL),
    "{{": regex(rf"((?:{_STRING}|[^}}{{]|\}}(?!\}})|\{{(?!%))*+)\}}\}}", re.DOTALL),
}
# A project may add tags of its own, so only these are known to need an end.
_PAIRED = ("if", "for", "block", "macro", "embed", "apply", "filter", "with", "autoescape")
_UNREAD = ("verbatim", "raw")
# Twig's `{% block title "Cart" %}` has its content in the tag.
_SHORT_BLOCK = regex(r"block\s++\w++\s++(?![-~]?\Z)")


def check_syntax(source: bytes, extension: str) -> int:
    """The line of the first tag that is not closed, or that closes another than the open one; otherwise 0."""
    text = source.decode("utf-8", "replace")
    fault = _first_fault(text)
    return 0 if fault is None else text.count("\n", 0, fault) + 1


def _first_fault(text: str) -> int | None:
    opened: list[tuple[str, int]] = []
    at = 0
    while opening := _OPENING.search(text, at):
        if not (tag := _BODIES[opening[0]].match(text, opening.end())):
            return opening.start()
        at = tag.end()
        name = re.split(r"\W", tag[1], maxsplit=1)[0] if opening[0] == "{%" else ""
        if name in _UNREAD:
            if not (end := re.compile(rf"\{{%[-+~]?\s*+end{name}\b").search(text, at)):
                return opening.start()
            at = end.start()
        elif name in _PAIRED and not _SHORT_BLOCK.match(tag[1]):
            opened.append((name, opening.start()))
        elif name.startswith("end") and name[3:] in _PAIRED and (not opened or opened.pop()[0] != name[3:]):
            return opening.start()
    return opened[-1][1] if opened else None
