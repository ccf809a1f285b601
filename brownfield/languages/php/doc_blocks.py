"""Reads the tags of a PHPDoc comment, and the types that they give, into plain records."""

import re
from collections.abc import Iterator

import msgspec

from brownfield.languages.brackets import closing_mark
from brownfield.patterns import regex

_TAG = regex(
    r"(?<![\w{])@(?:(phpstan|psalm)-)?(?:template-(?=extends|implements|use))?"
    r"(var|param|return|throws|method|property|template|extends|implements|use|mixin)"
    r"(?:-(?:read|write|covariant))?[ \t]++"
)
MARGIN = regex(r"(?<=\n)[ \t]*+\*(?!/)")  # the star that opens each line of a doc block
_WORD = regex(r"""\s*+(\$this\b|[\w\\][\w\\-]*+(?:::[\w*]++)?|'[^'\n]*+'|"[^"\n]*+"|-\d++|\*)""")
_SEPARATOR = regex(r"[ \t]*+(\||&(?![ \t]*+[$.]))")
_AFTER_PARAMETER = regex(r"[\s&.]*+(?:\$\w++)?=?")
_BRACKET = regex(r"[(){}]")
_VARIABLE = regex(r"[ \t]*+[&.]*+(\$\w++)")
_METHOD = regex(r"[ \t]*+(\w++)[ \t]*+\(")
_STATIC = regex(r"static[ \t]++(?!\w++[ \t]*+\()")
_TEMPLATE = regex(r"(\w++)([ \t]++(?:of|as)[ \t])?")
_MAY_NAME_A_CLASS = regex(r"@[a-z-]++[ \t]++(?:static )?(?:[^\sA-Z]|(?<=[,:|]) ){0,200}+[A-Z]")
_CLASS_NAME = regex(r"(?:\\?(?:\w++\\)*+[A-Z]\w*+)(?=::|$)")
_DEEPEST_TYPE = 12
_LONGEST_TAG = 4000


class DocType(msgspec.Struct, frozen=True):
    """A name with its type arguments. The names `|`, `&` and `()` are a union, an intersection and a callable.

    A callable's last argument is its result.
    """

    name: str
    arguments: tuple["DocType", ...] = ()


MIXED = DocType("mixed")


class Tag(msgspec.Struct, frozen=True):
    """One tag, such as `@param Cart $cart`."""

    kind: str
    name: str  # the variable with its `$`, the method or the template; empty if it has none
    type: DocType
    line: int  # counted from the comment's first, which is 0
    text: str  # its first line
    is_static: bool = False


def tags_of(comment: str) -> list[Tag]:
    """The tags that say something of types. An analyser's own, such as `@phpstan-return`, come after the plain ones."""
    if "@" not in comment or not comment.startswith("/*"):
        return []
    found = sorted(_tags(MARGIN.sub(" ", comment)), key=lambda each: each[0])
    return [tag for _, tag in found]


def classes_in(comment: str) -> list[tuple[str, int]]:
    """The names in a comment's types that are spelled like classes, each with its line, which counts from 0."""
    tags = tags_of(comment) if _MAY_NAME_A_CLASS.search(comment) else []
    written = [(tag.type, tag.line) for tag in tags]
    for each, line in written:
        written += [(argument, line) for argument in each.arguments]
    names = ((_CLASS_NAME.match(each.name), line) for each, line in written)
    return [(name[0], line) for name, line in names if name]


def _tags(text: str) -> Iterator[tuple[bool, Tag]]:
    line = counted = 0
    for match in _TAG.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        kind, rest = match[2], text[match.end() : match.end() + _LONGEST_TAG]
        parser, name, written, is_static = _TypeParser(rest), "", MIXED, False
        if kind == "template":
            if template := parser.take(_TEMPLATE):
                name, written = template[1], parser.type() if template[2] else MIXED
        elif kind == "method":
            is_static = bool(parser.take(_STATIC))
            written = MIXED if _METHOD.match(rest, parser.at) else parser.type()
            name = method[1] if (method := parser.take(_METHOD)) else ""
        else:
            variable = None if kind == "return" else parser.take(_VARIABLE)
            written = parser.type() if kind == "var" or not variable else MIXED
            variable = variable or (None if kind == "return" else parser.take(_VARIABLE))
            name = variable[1] if variable else ""
        shown = f"@{kind} " + rest.partition("\n")[0].removesuffix("*/").strip()
        yield bool(match[1]), Tag(kind, name, written, line, shown, is_static)


class _TypeParser:
    """Reads a type from the start of a text. What it cannot read is `mixed`."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def type(self, depth: int = 0) -> DocType:
        if depth > _DEEPEST_TYPE:
            return MIXED
        parts, separator = [self._single(depth)], ""
        while match := self.take(_SEPARATOR):
            separator = match[1]
            parts.append(self._single(depth))
        return DocType(separator, tuple(parts)) if separator else parts[0]

    def _single(self, depth: int) -> DocType:
        self._skip("?", after_spaces=True)
        if self._skip("(", after_spaces=True):
            found = self.type(depth + 1)
            if not self._skip(")", after_spaces=True):  # a conditional type
                found = self._skip_brackets()
        elif word := self.take(_WORD):
            found = self._applied(word[1], depth)
        else:
            return MIXED
        for _ in range(_DEEPEST_TYPE):
            if not self._skip("[]"):
                break
            found = DocType("array", (found,))
        return found

    def _applied(self, name: str, depth: int) -> DocType:
        if self._skip("<"):
            return DocType(name, self._list(">", depth))
        if self._skip("{"):
            self._skip_brackets()
        elif name.lower().lstrip("\\") in ("callable", "closure") and self._skip("("):
            parameters = self._list(")", depth)
            return DocType("()", (*parameters, self.type(depth + 1) if self._skip(":") else MIXED))
        return DocType(name)

    def _list(self, closing: str, depth: int) -> tuple[DocType, ...]:
        items = []
        while not self._skip(closing, after_spaces=True):
            items.append(self.type(depth + 1))
            self.take(_AFTER_PARAMETER)
            if not self._skip(",", after_spaces=True):
                self._skip(closing, after_spaces=True)
                break
        return tuple(items)

    def _skip(self, mark: str, *, after_spaces: bool = False) -> bool:
        at = self.at
        while after_spaces and self.text[at : at + 1].isspace():
            at += 1
        if is_there := self.text.startswith(mark, at):
            self.at = at + len(mark)
        return is_there

    def _skip_brackets(self) -> DocType:
        """Goes past the bracket that closes the one already opened."""
        if closing := closing_mark(_BRACKET.finditer(self.text, self.at), {"(", "{"}, {")", "}"}):
            self.at = closing.end()
        return MIXED
