"""The Ruby in ERB, Haml and Slim templates, with the rest turned to spaces, so that lines and columns stay put."""

import re
from functools import lru_cache

from brownfield.languages.lexing import blanked, masked
from brownfield.patterns import regex

TEMPLATE_EXTENSIONS = ("erb", "haml", "slim")

_ERB_TAG = regex(r"<%(%|[-=]{0,2}+)(?:(?<=%%)|(.*?)(?:[-=]?%>|\Z))", re.DOTALL)
_BRACKET_OR_STRING = regex(r"""[()\[\]{}]|#\{|["']|\\.""")
_BLOCK_OPENING = regex(r"\s*+(?:[@\w]++\s*+=\s*+)?(?:if|unless|case|while|until|for|begin)\b")
_BLOCK_ARGUMENT = regex(r"\bdo\s*+(?:\|[^|\n]*+\|\s*+)?$")
_SAME_BLOCK = regex(r"-\s*+(?:else|elsif|when|in|rescue|ensure|end)\b")
_COMMENT_SIGN = regex(r"#(?<!\S#)(?!\{)")
_INDENT = regex(r"[ \t]*+")

_HAML_CODE = regex(r"-|[!&]?[=~](?!=)")
_HAML_TAG = regex(r"(?:%[\w:-]++|[.#][\w-][\w:/@-]*+)++")
_HAML_OUTPUT = regex(r"[<>]{0,2}[!&]?[=~](?!=)")
_SLIM_CODE = regex(r"-|==?[<>']{0,2}")
_SLIM_TAG = regex(r"(?:\w(?:[\w:-]*\w)?|[.#][\w-](?:[\w:/-]*[\w-])?)++[<>']{0,2}")
_SLIM_ATTRIBUTE = regex(r"[ \t]*+(?:[\w:@.-]++[ \t]*+==?[ \t]*+|\*(?=\S))")
_SLIM_OUTPUT = regex(r"[ \t]*+==?[<>']{0,2}")
_SLIM_FILTER = regex(r"""(\w++)(?: [\w-]++="[^"\n]*+")*+:[ \t]*+$""", re.MULTILINE)
_ASSIGNED_VALUE = regex(r"[\w:@.-]=\s*+")
_END_OF_VALUE = regex(r"""[\s)\]}(\[{"']|\Z""")


def ruby_in(source: bytes, extension: str) -> bytes:
    """The Ruby of a file in this family. Plain Ruby comes back as it is."""
    if extension not in TEMPLATE_EXTENSIONS:
        return source
    # In Latin-1 a character is a byte, so columns are kept too.
    return embedded_ruby(source.decode("latin-1"), extension).encode("latin-1")


@lru_cache(maxsize=1)  # the extractor and then the frameworks ask for it
def embedded_ruby(text: str, language: str) -> str:
    """The Ruby of a template. Where indentation closes a block, `end` is added to the block's last line."""
    if language == "erb":
        code = _Code(text)
        for tag in _ERB_TAG.finditer(text):
            if tag[2] and not tag[2].startswith("#"):
                code.keep(*tag.span(2))
        return code.joined()
    return (_Haml if language == "haml" else _Slim)(text).read()


class _Code:
    """Collects the stretches of a template that are Ruby, from first to last."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._parts: list[str] = []
        self._at = 0

    def keep(self, start: int, end: int, *, as_list: bool = False) -> str:
        """Takes one stretch as a statement, and returns it without its comments.

        Haml's braces hold arguments, which need not be pairs. With `as_list` they become square brackets.
        """
        code = self.text[start:end]
        if as_list and code.endswith("}"):
            code = f"[{code[1:-1]}]"
        if _COMMENT_SIGN.search(code):
            code = masked(code, "ruby").uncommented
        self._parts += [blanked(self.text[self._at : start]), code[max(self._at - start, 0) :]]
        self._at = end
        if self.text[end : end + 1] not in ("", "\n"):
            self._parts.append(";")
            self._at += 1
        return code

    def close_block(self, line_end: int) -> None:
        self._parts += [blanked(self.text[self._at : line_end]), ";end"]
        self._at = max(self._at, line_end)

    def joined(self) -> str:
        return "".join([*self._parts, blanked(self.text[self._at :])])


class _Indented(_Code):
    """What Haml and Slim share: blocks by indentation, lines of code, and text with `#{...}` in it."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._blocks: list[int] = []  # the indentation of each open block
        self._indent = 0

    def read(self) -> str:
        at = last_end = 0
        while at < len(self.text):
            start, end = self._content_start(at), self._line_end(at)
            if start < end:
                self._indent = start - at
                same_block = _SAME_BLOCK.match(self.text, start)
                while self._blocks and self._blocks[-1] >= self._indent + bool(same_block):
                    self._blocks.pop()
                    self.close_block(last_end)
                if not (same_block and same_block[0].endswith("end")):
                    end = self._line_end(self._read_line(start))
                last_end = end
            at = end + 1
        for _ in self._blocks:
            self.close_block(last_end)
        return self.joined()

    def _read_line(self, start: int) -> int:
        """Reads what starts a line, and returns an offset in the last line that belongs to it."""
        raise NotImplementedError

    def _content_start(self, line_start: int) -> int:
        indent = _INDENT.match(self.text, line_start)
        return indent.end() if indent else line_start

    def _line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def _nested_end(self, at: int) -> int:
        """The end of the last line that is indented below this one."""
        last = end = self._line_end(at)
        while end < len(self.text):
            line_start, end = end + 1, self._line_end(end + 1)
            if (start := self._content_start(line_start)) < end:
                if start - line_start <= self._indent:
                    break
                last = end
        return last

    def _statement(self, start: int) -> int:
        line_start, end = start, self._line_end(start)
        while end < len(self.text) and self.text[line_start:end].rstrip().endswith((",", "\\")):
            line_start, end = end + 1, self._line_end(end + 1)
        code = self.keep(start, end).rstrip()
        if (_BLOCK_OPENING.match(code) and not code.endswith(" end")) or _BLOCK_ARGUMENT.search(code[-200:]):
            self._blocks.append(self._indent)
        return end

    def _interpolations(self, start: int, end: int) -> int:
        while (opening := self.text.find("#{", start, end)) >= 0:
            start = self._closing(opening + 1, end)
            if self.text[opening - 1 : opening] != "\\":
                self.keep(opening + 2, max(start - 1, opening + 2))
        return end

    def _closing(self, opening: int, limit: int) -> int:
        """The offset just past what closes the bracket or quote at an offset."""
        opened: list[str] = []
        for mark in _BRACKET_OR_STRING.finditer(self.text, opening, limit):
            sign, inside = mark[0], opened[-1] if opened else ""
            if inside in ("'", '"'):
                if sign == inside:
                    opened.pop()
                elif sign == "#{" and inside == '"':
                    opened.append(sign)
            elif sign in ")]}":
                opened.pop()
            elif not sign.startswith("\\"):
                opened.append(sign)
            if not opened:
                return mark.end()
        return limit

    def _value(self, start: int, limit: int) -> int:
        """Keeps an attribute's value, which ends at the first space outside brackets and quotes."""
        at = start
        while (mark := _END_OF_VALUE.search(self.text, at, limit)) and mark[0] and mark[0] in "([{\"'":
            at = self._closing(mark.start(), limit)
        end = mark.start() if mark else limit
        self.keep(start, end)
        return end

    def _attribute_list(self, opening: int) -> int:
        """Reads `(href=url title="a")`."""
        at, end = opening, self._closing(opening, len(self.text))
        while assigned := _ASSIGNED_VALUE.search(self.text, at, end):
            at = self._value(assigned.end() + self.text.startswith("=", assigned.end()), end)
        return end


class _Haml(_Indented):
    def _read_line(self, start: int) -> int:
        text = self.text
        if text.startswith(("-#", "/"), start) and not text.startswith("/[", start):
            return self._nested_end(start)
        if text.startswith(":ruby", start):
            self.keep(self._line_end(start), end := self._nested_end(start))
            return end
        if text.startswith(":", start):
            return self._interpolations(start, self._nested_end(start))
        if code := _HAML_CODE.match(text, start):
            return self._statement(code.end())
        if tag := _HAML_TAG.match(text, start):
            start = tag.end()
            while text.startswith(("{", "(", "["), start):
                if text[start] == "(":
                    start = self._attribute_list(start)
                else:
                    opening, start = start, self._closing(start, len(text))
                    self.keep(opening, start, as_list=True)
            if output := _HAML_OUTPUT.match(text, start):
                return self._statement(output.end())
        return self._interpolations(start, self._line_end(start))


class _Slim(_Indented):
    def _read_line(self, start: int) -> int:
        text = self.text
        if text.startswith("/", start) and not text.startswith("/[", start):
            return self._nested_end(start)
        embedded = _SLIM_FILTER.match(text, start)
        if embedded and embedded[1] == "ruby":
            self.keep(self._line_end(start), end := self._nested_end(start))
            return end
        if embedded or text.startswith(("|", "'"), start):
            return self._interpolations(start, self._nested_end(start))
        if code := _SLIM_CODE.match(text, start):
            return self._statement(code.end())
        while tag := _SLIM_TAG.match(text, start):
            start = self._attributes(tag.end())
            if output := _SLIM_OUTPUT.match(text, start):
                return self._statement(output.end())
            if not text.startswith(":", start):
                break
            start = self._content_start(start + 1)
        return self._interpolations(start, self._line_end(start))

    def _attributes(self, at: int) -> int:
        opening = self._content_start(at)
        if self.text.startswith(("(", "[", "{"), opening) and not self.text.startswith("{{", opening):
            return self._attribute_list(opening)
        while attribute := _SLIM_ATTRIBUTE.match(self.text, at):
            at = self._value(attribute.end(), len(self.text))
        return at
