"""Turns a Razor view or Blazor component into the C# that it holds, with every name on its own line number.

Markup is dropped, expressions become statements, and `@code` blocks become members of one class.
"""

import re
from typing import NamedTuple

from brownfield.languages.brackets import closing_mark
from brownfield.patterns import regex

EXTENSIONS = ("cshtml", "razor")
# The class's real name and namespace come from the file's path, which facts must not depend on.
CLASS = "Markup"

_METHOD = "void __Render(){"
_STRING = (
    r'"{3}(?s:.*?)(?:"{3}|\Z)|@\$?"(?:[^"]++|"")*+"?|"(?:[^"\\\n]++|\\.)*+"?' r"|'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
)
_IN_CODE = regex(rf"(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))|{_STRING}|[{{}}@]|<(?=[A-Za-z!])")
_IN_BRACKETS = regex(rf"{_STRING}|[()\[\]]")
_IN_MARKUP = regex(r"@|<!--|<(/?)([A-Za-z][\w.:-]*+)")
_IN_TAG = regex(r"""(?<=\s)(@?[\w:.-]++)\s*+=\s*+(["'])|/?>|[@<]""")
_NAME = regex(r"(?:await[ ]++)?[^\W\d]\w*+")
_MEMBER = regex(r"[?!]?\.[^\W\d]\w*+")
_DIRECTIVE = regex(
    r"(using(?![ ]*+\(| var )|model|inject|inherits|implements|layout|namespace|attribute|typeparam|page|addTagHelper"
    r"|removeTagHelper|tagHelperPrefix|preservewhitespace|rendermode)(?![^\s])(.*)"
)
_MEMBERS = regex(r"(?:code|functions)\s*+\{")
_STATEMENT = regex(r"(?:await )?(?:if|for|foreach|while|switch|using|lock)\s*+(?=\()|(?:do|try)\s*+(?=\{)")
_CONTINUATION = regex(r"\s*+(?:else(?:\s++if)?|catch|finally|when|while)\s*+(?=[({])")
_OPENING_BRACE = regex(r"\s*+\{")
_TYPE = regex(r"[A-Z][\w.<>,?\[\] ]*+")
# A component's parameter is C# unless it is a string. These can hardly be strings.
_LOOKS_LIKE_CODE = regex(r"[A-Z]\w*+(?:\.[A-Z]\w*+)++$|typeof\(|new [A-Z][\w.<>]*+ ?[({]|[\w(), ]++=>")
_VOID_ELEMENTS = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905


class RazorCode(NamedTuple):
    """The C# in a Razor file, and what its directives and tags say besides."""

    csharp: bytes
    components: dict[str, int]  # the tags that may name a component, each with its first line
    namespace: str  # from `@namespace`
    error_line: int  # where a block opens that never closes, or 0


def translate(source: bytes, extension: str) -> RazorCode:
    """Reads one `.cshtml` or `.razor` file."""
    return _Translator(source.decode("utf-8", "replace"), is_component=extension == "razor").run()


class _Translator:
    """Each method that reads takes the offset at which to start, and returns the one at which it stopped."""

    def __init__(self, text: str, *, is_component: bool) -> None:
        self._text, self._is_component = text, is_component
        self._output: list[str] = []
        self._offset, self._line = 0, 1  # how far the output has come
        self._usings: list[str] = []
        self._parameters: list[str] = []
        self._components: dict[str, int] = {}
        self._namespace, self._error_line = "", 0

    def run(self) -> RazorCode:
        self._markup(0, len(self._text))
        parameters = f"<{','.join(self._parameters)}>" if self._parameters else ""
        opening = f"{''.join(self._usings)}partial class {CLASS}{parameters}:__Page{{{_METHOD}"
        csharp = f"{opening}{''.join(self._output)}\n}}}}"
        return RazorCode(csharp.encode(), self._components, self._namespace, self._error_line)

    def _write(self, offset: int, code: str = "", end: int = 0) -> int:
        """Writes code on the line of an offset, then the text from there up to `end`."""
        offset = max(offset, self._offset)
        skipped, copied = self._text.count("\n", self._offset, offset), self._text[offset:end]
        self._output += ["\n" * skipped, code, copied]
        self._offset, self._line = max(offset, end), self._line + skipped + copied.count("\n")
        return self._offset

    def _markup(self, at: int, end: int, *, one_element: bool = False) -> int:
        outermost, depth = "", 0
        while mark := _IN_MARKUP.search(self._text, at, end):
            if mark[0] == "@":
                at = self._transition(mark.start())
                continue
            if mark[0] == "<!--":
                at, is_closed = self._past("-->", mark.end()), True
            else:
                at, is_closed = self._tag(mark)
            outermost = outermost or mark[2] or "comment"
            if (mark[2] or "comment") == outermost:
                depth += -1 if mark[1] else not is_closed
                if one_element and depth <= 0:
                    return at
        return max(at, end)

    def _tag(self, tag: re.Match[str]) -> tuple[int, bool]:
        """Also returns whether the element ends with this tag."""
        at, is_component = tag.end(), self._is_component and tag[2].rpartition(".")[2][:1].isupper()
        if is_component and not tag[1]:
            self._write(tag.start())
            self._components.setdefault(tag[2], self._line)
        takes_code = is_component or tag[2] in ("component", "partial") or tag[2].startswith("vc:")
        while (mark := _IN_TAG.search(self._text, at)) and mark[0] != "<":
            if mark[0] in (">", "/>"):
                return mark.end(), mark[0] == "/>" or tag[2] in _VOID_ELEMENTS
            at = self._transition(mark.start()) if mark[0] == "@" else self._attribute(mark, takes_code)
        return at, True

    def _attribute(self, attribute: re.Match[str], is_component: bool) -> int:
        start = at = attribute.end()
        end = self._past(attribute[2], at) - 1
        while (sign := self._text.find("@", at, end)) >= 0:
            at = self._transition(sign)
            end = end if at <= end else self._past(attribute[2], at) - 1
        value = self._text[start:end] if at == start else ""
        if is_component and re.match("T(?![a-z])", attribute[1]) and _TYPE.fullmatch(value):
            self._write(start, f"_=typeof({value});")
        elif value and (is_component or attribute[1][0] == "@") and _LOOKS_LIKE_CODE.match(value):
            self._expression(start, end if value.count("(") == value.count(")") else start)
        return end + 1

    def _transition(self, sign: int) -> int:
        """Reads what follows an `@`."""
        text, at = self._text, sign + 1
        if text.startswith("*", at):
            return self._past("*@", at + 1)
        if text.startswith("(", at):
            return self._expression(at, self._past_brackets(at))
        if text.startswith("{", at):
            return self._code(at + 1)
        if text.startswith("@", at) or text[sign - 1 : sign].isalnum():
            return at + text.startswith("@", at)  # an escape, or an email address
        if members := _MEMBERS.match(text, at):
            self._write(at, "}")
            return self._write(self._code(members.end()), _METHOD)
        if statement := _STATEMENT.match(text, at):
            return self._statement(statement)
        starts_line = not text[max(0, sign - 80) : sign].rpartition("\n")[2].strip()
        if starts_line and (directive := _DIRECTIVE.match(text, at)):
            self._directive(at, directive[1], directive[2].strip().rstrip(";"))
            return directive.end()
        end = at
        part = _NAME.match(text, at)
        while part:
            end = part.end()
            while text.startswith(("(", "["), end):
                end = self._past_brackets(end)
            part = _MEMBER.match(text, end)
        return self._expression(at, end)

    def _directive(self, at: int, word: str, value: str) -> None:
        if word == "using":
            self._usings.append(f"using {value.partition('@*')[0].partition(';')[0]};")
        elif word == "namespace":
            self._namespace = value
        elif word == "typeparam":
            self._parameters += value.split()[:1]
        elif word in ("model", "inject"):
            self._write(at, f"}}{value} {'Model' if word == 'model' else ''}{{get;}}{_METHOD}")
        elif word == "attribute":
            self._write(at, f"}}{value}{_METHOD}")
        elif word in ("inherits", "implements", "layout"):
            self._write(at, f"_=typeof({value});")

    def _expression(self, start: int, end: int) -> int:
        if end > start:
            self._write(self._write(start, "_=", end), ";")
        return end

    def _statement(self, first: re.Match[str]) -> int:
        """Reads `if (...) {...} else {...}` and the like."""
        at = first.start()
        part: re.Match[str] | None = first
        while part:
            end = self._past_brackets(part.end()) if self._text.startswith("(", part.end()) else part.end()
            brace = _OPENING_BRACE.match(self._text, end)
            at = self._write(part.start(), "", brace.end() if brace else end)
            at = self._write(self._code(at), "}") if brace else self._write(at, ";")
            part = _CONTINUATION.match(self._text, at)
        return at

    def _code(self, at: int) -> int:
        """Reads up to and past the brace that closes a block, and writes what is between the braces."""
        text, depth, last = self._text, 0, "{"
        self._write(at)
        first_line = self._line
        while mark := _IN_CODE.search(text, at):
            last = text[at : mark.start()].rstrip()[-1:] or last
            self._write(at, "", mark.start())
            at = mark.start()
            if mark[0] == "}" and not depth:
                return mark.end()
            if text.startswith("@*", at):
                at = self._past("*@", at + 2)
            elif text.startswith("@:", at):
                at, last = self._markup(at + 2, self._past("\n", at)), ";"
            elif text.startswith("@<", at):
                self._write(at, "()=>{")
                at, last = self._write(self._markup(at + 1, len(text), one_element=True), "}"), ")"
            elif mark[0] in ("<", "@") and last in "{};:":
                at = self._transition(at) if mark[0] == "@" else self._markup(at, len(text), one_element=True)
            else:
                depth += (mark[0] == "{") - (mark[0] == "}")
                at, last = self._write(at, "", mark.end()), last if mark["comment"] else mark[0][-1]
        self._error_line = self._error_line or first_line
        return self._write(at, "", len(text))

    def _past_brackets(self, opening: int) -> int:
        if closing := closing_mark(_IN_BRACKETS.finditer(self._text, opening), {"(", "["}, {")", "]"}, depth=0):
            return closing.end()
        self._write(opening)
        self._error_line = self._error_line or self._line
        return len(self._text)

    def _past(self, ending: str, at: int) -> int:
        found = self._text.find(ending, at)
        return len(self._text) + 1 if found < 0 else found + len(ending)
