"""Reads what stands inside macro calls and rules, which the grammar leaves as bare tokens.

Most inputs are ordinary expressions or items, so each is parsed again as such. What is neither is read token by token.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from tree_sitter import Node, Parser, Range

from brownfield.languages.outlines.expressions import NONE, Name, Operation, Role
from brownfield.languages.parsing import language, parts
from brownfield.languages.rust.items import NAME, name_of
from brownfield.languages.rust.outline_expressions import ExpressionReader
from brownfield.languages.rust.outline_terms import AWAIT, MACRO, TRY, VECTOR
from brownfield.languages.rust.paths import QUOTING
from brownfield.patterns import regex

# Each level of macros is parsed again, so deeper ones are read as tokens to keep the work linear.
_DEEPEST_MACROS = 8
# The standard macros whose arguments are plain expressions, with the type that each gives.
_STANDARD = {
    **dict.fromkeys(("assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "debug_assert_ne"), "unit"),
    **dict.fromkeys(("print", "println", "eprint", "eprintln"), "unit"),
    **dict.fromkeys(("panic", "unreachable", "todo", "unimplemented", "vec", "dbg"), ""),
    **dict.fromkeys(("write", "writeln"), "Written"),
    **dict.fromkeys(("concat", "env", "include_str"), "str"),
    "format": "String",
    "matches": "bool",
}
_CONSTANT_IN_FORMAT = regex(rb"\{\{|\{([A-Z][A-Z0-9_]*+)[:}]")
_WORD = regex(rb"(?<![.\w])%b" % NAME)
_NAME_TOKENS = frozenset({"identifier", "self", "super", "crate", "default", "union", "gen"})
_GROUPS = frozenset({"token_tree", "token_repetition"})
# After these a name is being declared.
_DECLARING = frozenset({"fn", "struct", "enum", "trait", "type", "mod", "let", "static", "'", "$"})


@cache
def _parser() -> Parser:
    return Parser(language("rust"))


class MacroReader(ExpressionReader):
    """Reads the uses in macros."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._depth = 0
        self.macro_words: set[str] = set()

    @contextmanager
    def reparsed(self, text: bytes, place: Node) -> Iterator[Node | None]:
        """Parses text that starts on the line of `place`, and makes it the source meanwhile. None if it is no Rust."""
        if self._depth >= _DEEPEST_MACROS:
            yield None
            return
        row, parser = place.start_point[0], _parser()
        parser.included_ranges = [Range((row, 0), (row + text.count(b"\n") + 1, 0), 0, len(text))]
        root = parser.parse(text).root_node
        if root.has_error:
            yield None
            return
        outer, self.source = self.source, text
        self._depth += 1
        try:
            yield root
        finally:
            self.source = outer
            self._depth -= 1

    def inner_text(self, tokens: Node) -> bytes:
        """What stands between a pair of brackets."""
        return self.source[tokens.start_byte + 1 : tokens.end_byte - 1]

    def macro_name(self, call: Node) -> str:
        """Reads the path of a called macro, and gives its last part. A macro's name ends in `!` in an outline."""
        path = call.named_children[0]
        last, prefix = path.child_by_field_name("name") or path, path.child_by_field_name("path")
        name = self.text(last)
        if prefix:
            self.member(self.path(prefix, "type"), last, text=f"{name}!")
        elif name not in _STANDARD:
            self.name(last, text=f"{name}!")
        return name

    def note_words(self, node: Node, prefix: str, macro: str = "") -> None:
        """Records the words in a macro that may declare items, as none of them can then be called missing."""
        words = _WORD.findall(self.source, node.start_byte, node.end_byte)
        self.macro_words.update(f"{prefix}{name_of(word)} {macro}".rstrip() for word in words)

    @contextmanager
    def uninterpreted(self, tokens: Node) -> Iterator[None]:
        """Marks the uses read meanwhile as ones to which a macro may give another meaning."""
        with self.declaring(tokens, None, "namespace", ["unlisted"]) as symbol:
            symbol.modifiers = (MACRO,)
            self.guard(tokens)
            yield

    def on_macro_invocation(self, node: Node) -> int:
        name, tokens = self.macro_name(node), node.children[-1]
        if f"{name}!".encode() in QUOTING or name == "cfg":
            return NONE
        if name not in _STANDARD:
            with self.uninterpreted(tokens):
                self.macro_input(tokens)
            return NONE
        values = self._matches(tokens) if name == "matches" else self._arguments(tokens)
        if values is None:
            with self.uninterpreted(tokens):
                self.tokens(tokens)
        first = values[0] if values else NONE
        if name in ("vec", "dbg"):
            return self.add(Operation(VECTOR, first)) if name == "vec" else first
        return self.literal(_STANDARD[name]) if _STANDARD[name] else NONE

    def macro_input(self, tokens: Node) -> list[int] | None:
        """Reads what stands in brackets, whatever it is. Gives the values, if it is a list of expressions."""
        if tokens.child_count <= 2:
            return []
        if tokens.type == "token_tree":
            if (values := self._arguments(tokens)) is not None:
                return values
            with self.reparsed(b"{%b\n}" % self.inner_text(tokens), tokens) as root:
                if root:
                    self.children(root)
                    return None
        self.tokens(tokens)
        return None

    def _arguments(self, tokens: Node) -> list[int] | None:
        with self.reparsed(b"[%b\n];" % self.inner_text(tokens), tokens) as root:
            return [self._argument(each) for each in parts(root.children[0].children[0])] if root else None

    def _argument(self, node: Node) -> int:
        if node.type == "string_literal":
            for found in _CONSTANT_IN_FORMAT.finditer(self.source, node.start_byte, node.end_byte):
                if found[1]:
                    use = self.expressions[self.name(node, text=found[1].decode())]
                    if isinstance(use, Name):
                        use.line += self.source.count(b"\n", node.start_byte, found.start())
        elif node.type == "assignment_expression" and node.children[0].type == "identifier":
            return self.field(node, "right")  # a named argument
        return self.visit(node)

    def _matches(self, tokens: Node) -> list[int] | None:
        comma = next((each for each in tokens.children if each.type == ","), None)
        if comma is None:
            return None
        subject = self.source[tokens.start_byte + 1 : comma.start_byte]
        pattern = self.source[comma.end_byte : tokens.end_byte - 1].rstrip().removesuffix(b",")
        with self.reparsed(b"match (%b) {%b\n=> ()}" % (subject, pattern), tokens) as root:
            return self.children(root) if root else None

    def tokens(self, group: Node) -> None:
        """Reads the paths in a run of tokens, with the members and calls that follow each."""
        children = [each for each in group.children if not each.is_extra]
        words = ["" if each.type in _GROUPS else self.text(each) for each in children] + ["", ""]
        value = NONE
        for position, token in enumerate(children):
            word, before, after = words[position], words[position - 1], words[position + 1]
            if token.type in _GROUPS:
                is_call = value != NONE and before != "!" and self.source[token.start_byte] == ord("(")
                arguments = self.macro_input(token)
                value = self.call(value, arguments or (), has_spread=True) if is_call else NONE
            elif word == "await" or (word == "?" and value != NONE):
                value = self.add(Operation(AWAIT if word == "await" else TRY, value))
            elif token.type in _NAME_TOKENS or word == "$crate":
                value = self._word(token, value, before, after)
            elif word not in (".", "::"):
                value = NONE

    def _word(self, token: Node, receiver: int, before: str, after: str) -> int:
        text = self.text(token).removeprefix("$") + ("!" if after == "!" else "")
        if before == ".":
            return self.member(receiver, token)
        is_type = after == "::" or (text[0].isupper() and not text.isupper())
        role: Role = "type" if is_type else "value"
        if before == "::":
            if receiver == NONE and after == "::":
                return self.name(token, role, None, text=f"::{text}")
            return self.member(receiver, token, role, text=text)
        if before in _DECLARING or after in (":", "="):
            return NONE
        if not is_type and not text.isupper() and after not in ("", ".", "!"):
            return NONE  # it may be anything that the macro defines
        return self.first_segment(token, role) if text == "Self" else self.name(token, role, role, text=text)  # type: ignore[arg-type]
