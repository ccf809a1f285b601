"""Separates a file's directives from its code, and drops comments, literals and `#if 0` blocks."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from brownfield.languages.facts import Import
from brownfield.patterns import regex

_COMMENT = r"/\*.*?(?:\*/|\Z)|//(?:[^\n\\]++|\\.)*+"
_LITERAL = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:\\.\w{0,8}|[^'\\\n]|\w{2,4})'"""
_RAW_STRING = r""""(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)"""
_DIRECTIVE = rf"""\#(?:[^\n\\/"']++|\\.|{_COMMENT}|{_LITERAL}|[/'])*+"""
_TOKEN = regex(f"{_COMMENT}|{_RAW_STRING}|{_LITERAL}|{_DIRECTIVE}", re.DOTALL)
_NOISE = regex(rf"""("(?:[^"\\\n]++|\\.)*+"?)|{_COMMENT}""", re.DOTALL)
_PARTS = regex(r"#\s*+(\w*+)\s*+(.*)", re.DOTALL)
_DEFINITION = regex(r"(\w++)(\([^)]*+\))?\s*+(.*)", re.DOTALL)
_OPERAND = regex(r'"[^"\n]++"|<[^>\n]++>|\w++')
_HEADER_NAME = regex(r'"[\w./+-]++(?<=[a-z])"|<[\w./+-]++>')
_PROBE = regex(r"__has_include|HAVE_|HAS_")


@dataclass
class _Conditional:
    line: int
    start: int  # where its current branch starts among the pieces of code
    brace_depth: int
    dead: bool  # it stands inside an `#if 0`
    guarded: bool  # it tests whether a header or feature exists
    unbalanced: bool = False  # an earlier branch opened or closed a brace, which the later ones repeat
    is_include_guard: bool = False


class Macro(NamedTuple):
    """One `#define`."""

    name: str
    parameters: str  # with their parentheses; empty for a macro that is not called
    first_line: int
    text: str  # the whole directive, as written


@dataclass
class Preprocessed:
    """A file's code without directives, comments and literals, and what its directives say.

    An include's `module` keeps its quotes or angle brackets; without them it is a macro.
    """

    code: str = ""  # has the lines of the source
    includes: list[Import] = field(default_factory=list)
    macros: dict[str, None] = field(default_factory=dict)  # their names, in order
    header_macros: list[tuple[str, str]] = field(default_factory=list)  # `#define CONFIG "config.h"`
    macro_bodies: list[str] = field(default_factory=list)
    hides_braces: bool = False  # a macro or a branch opens or closes one more than the other
    error_line: int = 0
    # Only for outlines.
    definitions: list[Macro] = field(default_factory=list)
    conditionals: list[tuple[int, int]] = field(default_factory=list)  # first and last lines, without include guards


def preprocess(text: str, *, for_outline: bool = False) -> Preprocessed:
    """Splits a file into code and directives. Macros are not expanded, and every live branch is kept.

    For an outline, the code keeps its literals.
    """
    return _Preprocessor(for_outline).run(text)


class _Preprocessor:
    def __init__(self, for_outline: bool) -> None:
        self.result, self.for_outline = Preprocessed(), for_outline
        self.literals: dict[int, str] = {}  # by the position of the piece that stands for each
        self.pieces: list[str] = []
        self.open: list[_Conditional] = []
        self.counted_pieces = self.brace_depth = 0
        self.dead = False

    def run(self, text: str) -> Preprocessed:
        """Reads the whole text."""
        pieces, at, line, counted = self.pieces, 0, 1, 0
        for match in _TOKEN.finditer(text):
            start, token = match.start(), match[0]
            pieces.append("\n" * text.count("\n", at, start) if self.dead else text[at:start])
            pieces.append("\n" * token.count("\n") or " ")
            at = match.end()
            if token[0] == "#":
                line += text.count("\n", counted, start)
                counted = start
                self._directive(token, line)
            elif self.for_outline and token[0] != "/" and not self.dead:
                self.literals[len(pieces) - 1] = token
            elif at == len(text) and token.startswith("/*") and not token.endswith("*/"):
                self._fail(text.count("\n", 0, start) + 1)
        pieces.append(text[at:])
        if self.open:
            self._fail(self.open[-1].line)
        for position, literal in self.literals.items():
            pieces[position] = literal
        self.result.code = "".join(pieces)
        return self.result

    def _directive(self, token: str, line: int) -> None:
        written, token = token, token.replace("\\\n", "")
        if "/" in token:
            token = _NOISE.sub(lambda match: match[1] or " ", token)
        name, rest = _PARTS.findall(token)[0]
        if name in ("if", "ifdef", "ifndef"):
            guarded = bool(_PROBE.search(rest)) or (bool(self.open) and self.open[-1].guarded)
            self.open.append(_Conditional(line, len(self.pieces), self._depth(), self.dead, guarded))
            self.dead = self.dead or (name == "if" and rest.strip() in ("0", "false"))
        elif name in ("else", "elif", "elifdef", "elifndef", "endif"):
            self._end_branch(name, line)
        elif self.dead:
            return
        elif name == "define":
            self._define(rest)
            if self.for_outline and (macro := _DEFINITION.match(rest)):
                self._note_definition(Macro(macro[1], macro[2] or "", line, written), has_body=bool(macro[3]))
        elif name in ("include", "include_next", "import") and (operand := _OPERAND.match(rest)):
            optional = name == "include_next" or (bool(self.open) and self.open[-1].guarded)
            self.result.includes.append(Import(operand[0].replace("\\", "/"), line, optional=optional))

    def _note_definition(self, macro: Macro, *, has_body: bool) -> None:
        if has_body or macro.parameters:
            self.result.definitions.append(macro)
        if len(self.open) == 1 and not macro.parameters and len(self.result.macros) == 1:
            self.open[0].is_include_guard |= macro.first_line == self.open[0].line + 1

    def _end_branch(self, name: str, line: int) -> None:
        if not self.open:
            self._fail(line)
            return
        conditional = self.open[-1]
        if self._depth() != conditional.brace_depth:
            self.result.hides_braces = True
            if conditional.unbalanced:
                self.pieces[conditional.start :] = ["\n" * "".join(self.pieces[conditional.start :]).count("\n")]
                while self.literals and next(reversed(self.literals)) >= conditional.start:
                    self.literals.popitem()
                self.counted_pieces, self.brace_depth = conditional.start, conditional.brace_depth
            conditional.unbalanced = True
        conditional.start, conditional.brace_depth = len(self.pieces), self.brace_depth
        self.dead = conditional.dead
        if name == "endif":
            self.open.pop()
            if self.for_outline and not conditional.is_include_guard:
                self.result.conditionals.append((conditional.line, line))

    def _define(self, rest: str) -> None:
        if definition := _DEFINITION.match(rest):
            name, _, body = definition.groups("")
            self.result.macros[name] = None
            self.result.hides_braces |= body.count("{") != body.count("}")
            if "(" in body:
                self.result.macro_bodies.append(body)
            elif "." in body and _HEADER_NAME.fullmatch(body.rstrip()):
                self.result.header_macros.append((name, body.rstrip()))

    def _depth(self) -> int:
        fresh = "".join(self.pieces[self.counted_pieces :])
        self.counted_pieces = len(self.pieces)
        self.brace_depth += fresh.count("{") - fresh.count("}")
        return self.brace_depth

    def _fail(self, line: int) -> None:
        self.result.error_line = self.result.error_line or line
