"""Parses valid Java and Kotlin that the grammars get wrong.

One misread construct can cost a file all its declarations. So a file that parses badly is parsed again with those
constructs respelled in as many bytes and lines, which keeps the tree true for the original source.
"""

import re
from collections.abc import Callable
from functools import cache

from tree_sitter import Node

from brownfield.languages.facts import Reference
from brownfield.languages.names.syntax import blanked
from brownfield.languages.parsing import first_error_line, line_of, parse
from brownfield.patterns import regex

_STRING = r'''(?:"""(?:[^"]|"(?!""))*+"*+|"(?:[^"\\\n$]|\\.|\$(?:\{[^{}\n]*+\})?)*+"?|'(?:[^'\\\n]|\\.){1,6}+')'''
_PROSE = rf"//.*+|/\*(?:[^*]|\*(?!/))*+|{_STRING}|`[^`\n]*+`"
_NAME = regex(rf"{_STRING}|(@)?(?:\w++:(?=\w))?([A-Za-z_][\w.]*+)(?! *+(?:=|:(?!:)))|\w++".encode())
_TOP_LEVEL = ("declaration", "comment", "import_list", "package_header", "type_alias", "file_annotation", "etter")
_BRACE = regex(rb"\$?\{|\}")
_DEEPEST_TEMPLATE = 400
_MODIFIERS = (
    "private|public|internal|open|annotation|data|value|inner|sealed|operator|external|final|expect|actual|inline|infix"
)


def _parentheses(depth: int) -> str:
    return rf"""\((?:{_STRING}|[^()"']{"|" + _parentheses(depth - 1) if depth else ""})*+\)"""


def _blank_keeping_names(text: bytes) -> bytes:
    """Blanks text like `blanked`. `_respell` knows this function, and reports the names in that text as references."""
    return blanked(text)


def _first(letter: bytes) -> Callable[[bytes], bytes]:
    return lambda text: letter + text[1:]


Gaps = tuple[tuple[str, Callable[[bytes], bytes]], ...]
_ANNOTATION = rf"(?<![\w@])@(?!file:|interface\b)(?:\w++:)?[A-Za-z][\w.]*+(?:{_parentheses(3)})?"

_JAVA: Gaps = (
    # Type annotations, which may stand before `...` or inside a qualified name.
    (_ANNOTATION, _blank_keeping_names),
    (r"(?<=\bcase )final\b|^import module [\w.]++;", blanked),
    # Several patterns in one case, and a record pattern with a qualified name.
    (r"(?<= _),\s*+[\w.<>?]++ _\b", _blank_keeping_names),
    (r"(?:(?<=\bcase )|(?<=\binstanceof ))(?:\w++\.)++(?=\w++\()", _blank_keeping_names),
)

_KOTLIN: Gaps = (
    # `$$"..."`, in which a single dollar is plain text.
    (rf"(?<!\$)\$\$++{_STRING}", lambda text: text.replace(b"$", b" ")),
    # The arguments of an annotation are taken for an expression that swallows the declaration after it.
    (_ANNOTATION, _blank_keeping_names),
    (r"\bcontext\([\w\s.<>,?*:]{1,400}+\)(?=\s*+[@(a-z])", _blank_keeping_names),
    # `fun interface`, the `<` of `..<`, a comma before a branch's arrow, and the `in` that starts a branch.
    (r"\bfun(?=\s++interface\b)|(?<=\.\.)<|,(?=\s*+->)|^[ \t]*+!?in (?=.{0,200}(?:->|,$))", blanked),
    (r"(?<=\b0)[bB](?=[01])", _first(b"x")),
    # Names that start like `in` or `!is`, and modifiers used as names.
    (rf"\bin(?=[0-9_])|(?<=!)i(?=[sn]\w)|\b(?:{_MODIFIERS})(?= ?(?:[.=?,):{{]|->|$)|\()", _first(b"X")),
    # Lines that continue the one before: a cast, and an `else` branch after an `if`.
    (r"^[ \t]*+as\?? [\w.]++(?:<.{1,200}>)?\??", _blank_keeping_names),
    (r"\belse(?= ->)", lambda text: b"true"),
    # An explicit backing field, whose value is read as the property's own.
    (
        r"\bval \w++: [^\n=@]{1,200}+\n[ \t]++field(?:: [^\n=]{1,200}+| )(?==)",
        lambda text: text[: (end := text.index(b"\n"))] + blanked(text[end:]),
    ),
    # A condition in parentheses, which is taken for the start of a function type, and an empty array.
    (r"(?<![\w>])\((?=[^\n]{0,200}?(?:&&|\|\|))" + _parentheses(2)[2:] + "(?= ->)", lambda text: b" %b " % text[1:-1]),
    (r"(?<== )\[\]", lambda text: b"0 "),
    # The type arguments and question mark of `List<T>?::size`, `{;`, and an `actual` parameter.
    (r"(?<=\w)(?:<[\w\s,.*?<>]{1,200}>\??|\?)(?=::)", _blank_keeping_names),
    (r"(?<=\{);|\bactual(?= va[lr] )", blanked),
    # A body on one line, whose last member has nothing to end it.
    (
        r"\b(?:class|object|interface)\b[^\n{}@]{0,200}+\{ (?:\w++ )*?(?:va[lr]|fun|class) "
        r"[^\n{}@]{1,200}(?<![;\s]) (?=\})",
        lambda text: text[:-1] + b";",
    ),
    # A guard in a branch.
    (
        r"^[ \t]*+(?:!?is [\w.<>*?]++|else) if .{1,200}?(?=->)",
        lambda text: text[: text.index(b" if ")].ljust(len(text)),
    ),
    # In `class A : B by b {`, the body is taken for a lambda. A property's delegate is matched first: it needs only
    # to be allowed on a line of its own.
    (r"\bva[lr] [\w.]++(?:: (?:[^=\n{()]|\([^()\n]{0,200}+\)){1,200}?)?\s++by\b", lambda text: text[:-2] + b"= "),
    (rf"\bby [\w.]++(?:{_parentheses(2)})?(?= \{{)", _blank_keeping_names),
)
_DELEGATION = regex(rb" by (?!lazy\b)[\w.]++(?:\(.{0,200}\))? \{")
# A primary constructor on a line of its own: its parenthesis moves up to the class's name.
_LATE_CONSTRUCTOR = regex(
    rb"(\bclass \w++(?:<[^\n{]{0,200}>)?)( *+\n\s*+"
    rb"(?:(?:public|internal|protected|private|actual)\s++|//.*+\s*+|/\*(?:[^*]|\*(?!/)){0,2000}+\*/\s*+){0,8}+constructor)\("
)


def parse_java(source: bytes) -> tuple[Node, list[Reference]]:
    """The tree, and the references in what had to be left out of it."""
    root = parse("java", source)
    if not root.has_error:
        return root, []
    respelled, rescued = _respell(source, _JAVA)
    return parse("java", respelled), rescued


def parse_kotlin(source: bytes, *, is_script: bool) -> tuple[Node, list[Reference]]:
    """The tree, and the references in what had to be left out of it."""
    _refuse_deep_templates(source)
    source += b"\n"  # the grammar wants a line end after the last statement
    if not _DELEGATION.search(source):
        root = parse("kotlin", source)
        is_plausible = is_script or all(child.type.endswith(_TOP_LEVEL) for child in root.named_children)
        if is_plausible and not error_line(root):
            return root, []
    respelled, rescued = _respell(source, _KOTLIN)
    if b"constructor(" in respelled:
        respelled = _LATE_CONSTRUCTOR.sub(lambda late: late[1] + b"(" + blanked(late[2]), respelled)
    return parse("kotlin", respelled), rescued


def error_line(root: Node) -> int:
    """The first syntax error, or 0. A missing line end is none: the Kotlin grammar wants one in `{ fun f() {} }`."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if node.is_missing or node.is_error:
            return first_error_line(node) or line_of(node)
        pending += reversed([child for child in node.children if child.has_error])
    return 0


def as_written(node: Node, source: bytes) -> str:
    """A node's text with its names as `source` spells them. What was blanked stays out."""
    pairs = zip(node.text or b"", source[node.start_byte : node.end_byte], strict=False)
    return bytes([parsed if parsed == ord(" ") else written for parsed, written in pairs]).decode("utf-8", "replace")


def _refuse_deep_templates(source: bytes) -> None:
    """The grammar's scanner aborts the process when 512 strings are open at once."""
    if source.count(b"${") <= _DEEPEST_TEMPLATE:
        return
    braces, templates = [], 0
    for brace in _BRACE.findall(source):
        if brace != b"}":
            braces.append(brace)
            templates += brace == b"${"
        elif braces:
            templates -= braces.pop() == b"${"
        if templates > _DEEPEST_TEMPLATE:
            raise RecursionError


def _respell(source: bytes, gaps: Gaps) -> tuple[bytes, list[Reference]]:
    """The source with each gap rewritten, and the references that this took out of it."""
    rescued: dict[tuple[str, str], int] = {}
    line, counted = 1, 0

    def replace(match: re.Match[bytes]) -> bytes:
        nonlocal line, counted
        if match.lastindex is None:
            return match[0]
        respell = gaps[match.lastindex - 1][1]
        if respell is _blank_keeping_names:
            line, counted = line + source.count(b"\n", counted, match.start()), match.start()
            for at_sign, name in _NAME.findall(match[0]):
                if name[:1].isupper() or b"." in name:
                    form = "annotation" if at_sign else "value"
                    rescued.setdefault((name.decode().rstrip("."), form), line)
        return respell(match[0])

    respelled = _pattern(gaps).sub(replace, source)
    return respelled, [Reference(name, line, form) for (name, form), line in rescued.items()]


@cache
def _pattern(gaps: Gaps) -> re.Pattern[bytes]:
    """Comments, strings and plain words match too, in no group, so that they are passed over whole."""
    return re.compile(
        "|".join([*(f"({pattern})" for pattern, _ in gaps), _PROSE, r"[A-Za-z_]\w*+ *+| ++"]).encode(), re.MULTILINE
    )
