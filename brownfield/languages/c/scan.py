"""The functions, variables and types that code declares outside function bodies, found by matching braces."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from brownfield.languages.brackets import closing_mark
from brownfield.patterns import regex

_BOUNDARY = regex(r"[{};]")
_BRACE = regex(r"[{}]")
_PARENTHESIS = regex(r"(?<![\w:~])([\w:~]++)\s*+\(|[()=]")
_BLOCK = regex(r"\b(?:namespace\b([\w:\s]{0,200}+)(?:\w*+\(.{0,80}\)\s*+)?|extern\s*+)$")
_TYPE = regex(r"\b(class|struct|union|enum)\b([\w\s]{0,200}+)(?:$|[:<])")
_ATTRIBUTE = regex(r"\b(?:__attribute__|__declspec|alignas)\s*+\((?:[^()]++|\([^()]*+\))*+\)|\[\[[^\[\]]*+\]\]")
_TEMPLATE_ARGUMENTS = regex(r"<[^<>;]*+>")
_ACCESS = regex(r"\b(public|protected|private)\s*+:(?!:)")
_POINTER = regex(r"\(\s*+\w*+\s*+\*\s*+(\w++)\s*+\)\s*+\(")
_VARIABLE = regex(r"(?<![\w:])([A-Za-z_][\w:]*+)\s*+(?:\[[^\[\]]*+\]\s*+)*+(?:,|$)")
_WORD = regex(r"\w+")
_ALIAS = regex(r"\busing\s++(\w++)\s*+=")
_OPERATORS = frozenset({"decltype", "sizeof", "typeof", "__typeof__", "noexcept", "static_assert", "void", "int"})


class CodeItem(NamedTuple):
    """One function, variable or type that the scan found."""

    name: str  # with its class, as in `Cart::total`
    kind: str  # function, variable, class or type
    defined: bool  # it has a body or storage here
    hidden: bool  # static, private or in an unnamed namespace
    end: int = 0  # the offset of its semicolon


@dataclass
class TopLevel:
    """What a file declares outside its function bodies."""

    items: list[CodeItem] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)  # initialisers, which name functions without calling them
    unmatched_brace: int | None = None  # its offset


@dataclass
class _Block:
    offset: int
    owner: str = ""
    hidden: bool = False
    private: bool = False
    typedef: bool = False


def scan(code: str, *, classes: bool) -> TopLevel:
    """Lists the declarations in preprocessed code. With `classes`, those inside a class or struct are listed too."""
    found, blocks, at, carried = TopLevel(), [_Block(0)], 0, ""
    while boundary := _BOUNDARY.search(code, at):
        block, mark = blocks[-1], boundary[0]
        head, carried, at = _cleaned(carried + code[at : boundary.start()], block), "", boundary.end()
        if mark == ";":
            found.items.extend(item._replace(end=at) for item in _statement(head, block, has_body=False))
        elif mark == "}":
            if len(blocks) == 1:
                found.unmatched_brace = boundary.start()
            elif blocks.pop().typedef:
                carried = "typedef "
        elif opened := _BLOCK.search(head):
            unnamed = opened[1] is not None and not opened[1].strip()
            blocks.append(_Block(at, hidden=block.hidden or unnamed))
        else:
            keyword, name = _type_in(head)
            hidden, is_typedef = block.hidden or block.private, bool(keyword) and "typedef" in head
            is_class = classes and keyword in ("class", "struct") and bool(name)
            if name:
                found.items.append(CodeItem(name, "class" if is_class else "type", False, hidden))
            if is_class:
                blocks.append(_Block(at, name, hidden, keyword == "class", is_typedef))
                continue
            closing = closing_mark(_BRACE.finditer(code, at), {"{"}, {"}"})
            if closing is None:
                found.unmatched_brace = at
                return found
            end = closing.end()
            if not keyword:
                found.items.extend(_statement(head, block, has_body=True))
            if head.endswith("="):
                found.tables.append(code[at:end])
            at, carried = end, "typedef " if is_typedef else ""
    if len(blocks) > 1:
        found.unmatched_brace = blocks[-1].offset
    return found


def _cleaned(head: str, block: _Block) -> str:
    """Drops attributes and access labels, noting the access in `block`."""
    if block.owner and ":" in head and len(parts := _ACCESS.split(head)) > 1:
        block.private, head = parts[-2] == "private", parts[-1]
    if "__" in head or "[[" in head or "alignas" in head:
        head = _ATTRIBUTE.sub(" ", head)
    return head.strip()


def without_templates(head: str) -> str:
    """A declaration without its template arguments."""
    for _ in range(3 if "<" in head else 0):
        head = _TEMPLATE_ARGUMENTS.sub("", head)
    return head


def _type_in(head: str) -> tuple[str, str]:
    """The keyword and name of the type whose body follows `head`. Export macros stand before the name."""
    head = without_templates(head)
    match = _TYPE.search(head)
    if not match or head.endswith("=") or ("(" in head[match.end() :] and head[match.end() :].startswith(":")):
        return "", ""
    names = [word for word in match[2].split() if word not in ("final", "class", "struct")]
    return match[1], names[-1] if names else ""


def _statement(head: str, block: _Block, *, has_body: bool) -> Iterator[CodeItem]:
    plain = without_templates(head)
    function, before_value = _function_in(plain)
    words = _WORD.findall(before_value)
    if not words or "friend" in words:
        return
    hidden = block.hidden or block.private or ("static" in words and not block.owner)
    prefix = block.owner + "::" if block.owner else ""
    pointer = _POINTER.match(plain, max(plain.find("("), 0))
    if "using" in words:
        yield from (CodeItem(prefix + name, "type", False, hidden) for name in _ALIAS.findall(plain)[:1])
    elif "typedef" in words:
        names = [pointer[1]] if pointer else [function] if function else _VARIABLE.findall(plain)
        yield from (CodeItem(prefix + name, "type", False, hidden) for name in names)
    elif function and not pointer:
        yield CodeItem(prefix + function, "function", has_body, hidden)
    elif not block.owner and len(words) > 1 and not _is_forward_declaration(words):
        names = [pointer[1]] if pointer else [] if "(" in before_value else _VARIABLE.findall(before_value)
        yield from (CodeItem(name, "variable", "extern" not in words, hidden) for name in names)


def _is_forward_declaration(words: list[str]) -> bool:
    return words[-2] in ("class", "struct", "union", "enum", "namespace")


def _function_in(head: str) -> tuple[str, str]:
    """The function that `head` declares, if any, and the text before its parameters or before a variable's `=`.

    Macros take arguments too, so a name in capitals counts only where there is no other and a type precedes it.
    """
    depth, fallback = 0, ("", head)
    for match in _PARENTHESIS.finditer(head):
        name = match[1]
        if match[0] == "=":
            if not depth:
                return "", head[: match.start()]
            continue
        if name and not depth and name not in _OPERATORS and not head[match.end() : match.end() + 1].isdigit():
            if not name.isupper():
                return name, head[: match.end()]
            if match.start() and not fallback[0] and "(" not in head[max(match.start() - 200, 0) : match.start()]:
                fallback = (name, head[: match.end()])
        depth += -1 if match[0] == ")" else 1
    return fallback
