"""The ways that languages write comments and strings, as patterns for their records to choose from.

Each form must open with a literal character, and must match to the end of the line or text if it never closes.
"""

import msgspec


class Notation(msgspec.Struct, frozen=True):
    """The forms of a language's comments and strings. Where two open alike, the earlier one wins."""

    comments: tuple[str, ...] = ()
    strings: tuple[str, ...] = ()
    has_docstrings: bool = False  # a triple-quoted string that stands alone is a comment


def between(opening: str, closing: str) -> str:
    """A form that runs from one pattern to another, without escapes."""
    return rf"{opening}(?s:.*?)(?:{closing}|\Z)"


def quoted(quote: str, *, across_lines: bool = False) -> str:
    """A string between two of `quote`, with backslash escapes."""
    return rf"{quote}(?:[^{quote}\\{'' if across_lines else chr(10)}]++|\\(?s:.))*+{quote}?"


def triple(quote: str) -> str:
    """A string between triple quotes, with backslash escapes."""
    return rf"{quote * 3}(?:[^{quote}\\]++|\\(?s:.)|{quote}(?!{quote * 2}))*+(?:{quote * 3})?"


def here_document(opening: str) -> str:
    """A string that runs to the line which repeats the upper-case tag after `opening`."""
    return between(rf"{opening}['\"]?(?P<tag>[A-Z_][A-Z_0-9]{{0,40}}+)['\"]?", r"\n[ \t]*+(?P=tag)\b")


REST_OF_LINE = r"[^\r\n]*"
# `//go:build`, `//go:embed` and `#!` are instructions that only look like comments.
SLASHES = (rf"//(?!go:){REST_OF_LINE}", r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?")
HASH = rf"#(?!!){REST_OF_LINE}"
MARKUP = between("<!--", "-->")
DOUBLE_QUOTED = quoted('"')
QUOTED = (DOUBLE_QUOTED, quoted("'"))
TRIPLE_OR_QUOTED = (triple('"'), triple("'"), *QUOTED)
TEXT_BLOCK = between('"""', '"""')
CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
REGEX_LITERAL = (
    r"/(?:(?<=[(,=:\[!&|?~]/)|(?<=[(,=:!&|?~>] /)|(?<=return /)|(?<=when /)|(?<=  /)|(?<=\t/))"
    r"(?![ =>])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,400}+/"
)
# A template literal is read as far as its end or its next `${`, where code starts again.
TEMPLATE_TEXT = r"(?:[^`\\$]++|\\(?s:.)|\$(?!\{))*+(?:`|\$\{)?"

LIKE_C = Notation(SLASHES, (between(r'R"(?P<tag>\w{0,16})\(', r'\)(?P=tag)"'), DOUBLE_QUOTED, CHARACTER))
LIKE_JAVA = Notation(SLASHES, (TEXT_BLOCK, DOUBLE_QUOTED, CHARACTER))
LIKE_JAVASCRIPT = Notation(SLASHES, (*QUOTED, f"`{TEMPLATE_TEXT}", REGEX_LITERAL))
SCRIPT_IN_MARKUP = Notation((*SLASHES, MARKUP), LIKE_JAVASCRIPT.strings)
LIKE_RUBY = Notation((HASH, between("=(?<![^\n]=)begin", "\n=end")), (here_document("<<[-~]?"), *QUOTED, REGEX_LITERAL))
