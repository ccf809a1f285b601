"""Conditions that a change makes constant, and functions whose work it replaces or cuts short."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from brownfield.change.rating.safeguards.signs import added_hits
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Location, indent_of
from brownfield.languages.checks.statements import (
    GIVES_UP,
    NOT_WRITTEN,
    gives_a_literal,
    gives_up,
    is_not_written,
    is_quiet,
    logs,
)
from brownfield.languages.lexing import without_spacing
from brownfield.patterns import compiled

if TYPE_CHECKING:
    from brownfield.languages.checks.code_tree import Declaration

_TRUE, _FALSE = r"(?:true|True|TRUE)\b", r"(?:false|False|FALSE)\b"
_AND, _OR = r"(?:&&|\band\b)", r"(?:\|\||\bor\b)"
_IF = r"\b(?:if|elif|elsif|elseif|unless|guard)\b[\s(]*+(?:not |!)?"
# Each has one group, for a constant that may decide a condition.
_MAY_DECIDE = (
    rf"{_IF}({_TRUE}|{_FALSE}|[01](?: ?[=!]==? ?[012])?\b)|{_AND}\s*+({_FALSE}|0\b)|{_OR}\s*+({_TRUE}|1\b)"
    rf"|\b({_FALSE})\s*+(?:{_AND}|\?\s)|\b({_TRUE})\s*+(?:{_OR}|\?\s)"
)
_BRANCH = (
    r"\W*+(?:if|else|elif|elsif|unless|for|foreach|while|switch|case|when|default|catch|except|rescue|guard|match)\b"
)
_CLOSER = r"\s*+(?:\}|end\b)"
_ONE_LINE_BODY = rf"(?:\)[^(){{}}]{{0,80}}?[{{:=]|=>)\s*+(?:(?:{GIVES_UP};?\s*+\}}?|\}})[;,]?\s*+$|{NOT_WRITTEN})"
# What may rightly follow a `return`: a label, a handler, or another branch of the preprocessor.
_REACHABLE = r"\w++:(?!:)|#|(?:rescue|ensure|else|yield)\b|;"
_EXITS = rf"\s*+(?:return\b(?!.*\b(?:if|unless)\b)|{NOT_WRITTEN})"
# Their work often moves to the declarations of fields, or to a list of initialisers.
_CONSTRUCTORS = ("constructor", "__construct")
_MARKS_UNUSED = r"(?:let )?_ = \w++;?$|\(void\) ?\w++;"
_LEFT_OUT = (
    r"(?i)\W*+(?:\w++ ){0,2}?(?:(?:rest|remainder) of|existing|remaining|previous|other)(?: [\w/]++){1,5}? ?"
    r"(?:\.\.\.|…|unchanged|the same|as before|here|omitted)\W*+"
    r"|\W*?(?:\.\.\.|…) ?\(?(?:rest of|existing|remaining|unchanged|same as)[\w ]{0,50}+\W*+"
)
_NOT_REAL = (
    r"(?i)\b(?:in a|a) (?:real|full|production|proper)(?:-world)? (?:implementation|app\w*+|system)\b"
    r",? (?:\w++ )?(?:would|'d)"
    r"|\b(?:placeholder|mock|dummy|fake) (?:implementation|data|response|value) for now\b"
)
_CALLS_OR_BRANCHES = r"(?:await |try )?[\w.$>:@-]++!?\(|(?:if|unless|for)\b"
_LINES_TO_A_REPLACEMENT = 10
_LINES_IN_A_STUB = 3


def constant_conditions(edits: list[CodeEdit]) -> Iterator[Location]:
    """Where a constant is all of a condition, or decides it whatever the rest says."""
    yield from (hit.place for hit in added_hits(edits, "constant_guard"))
    added = [each for edit in edits for each in _constants(edit.new)]
    removed = Counter(text for edit in edits for text, _ in _constants(edit.old)) if added else Counter()
    for text, place in added:
        removed[text] -= 1
        if removed[text] < 0:
            yield place


def stubs(edits: list[CodeEdit]) -> Iterator[Location]:
    """The functions that did some work and now do none, or that return before they reach it."""
    yield from (hit.place for hit in added_hits(edits, "unwritten"))
    for edit in edits:
        yield from early_returns(edit.new)
        if edit.new.syntax and edit.old.edited:
            for function in _functions_at(edit.new, _possible_stubs(edit.new)):
                if _is_stub(function, edit.new) and _did_work(function, edit):
                    statements = edit.new.tree.statements(function.body)
                    yield edit.new.place(statements[-1].start_byte if statements else function.at)


def placeholders(edits: list[CodeEdit]) -> Iterator[Location]:
    """The added comments that stand for code which is left out, or say that the code beside them is not real."""
    for old, new in edits:
        for at, comment in new.edited_comments.items():
            stands_for_code = compiled(_LEFT_OUT).fullmatch(comment) and any(
                map(str.strip, (old.code_lines[each] for each in new.replacement(at)))
            )
            if (stands_for_code or compiled(_NOT_REAL).search(comment)) and comment not in old.excerpt.text:
                yield new.place_of_line(at)


def commented_out(edits: list[CodeEdit]) -> Iterator[Location]:
    """The first line of each run of working code that becomes a comment, with nothing put near it in its place."""
    for old, new in edits:
        hidden = {
            without_spacing(text).strip("/#*"): at
            for at, text in new.edited_comments.items()
            if not new.lines[at].strip()
        }
        if not hidden:
            continue
        lines = {hidden[text]: at for at in old.edited if (text := without_spacing(old.lines[at])) in hidden}
        for at, was in lines.items():
            is_first = at - 1 not in lines and was not in old.test_lines
            is_replaced = new.edited_between(at - _LINES_TO_A_REPLACEMENT, at + _LINES_TO_A_REPLACEMENT)
            if is_first and not is_replaced and _does_work(old, was):
                yield new.place_of_line(at)


def _does_work(side: CodeSide, at: int) -> bool:
    """Whether a line is a statement of a function that stays, and does more than to log or to name a value."""
    line, offset = side.lines[at].strip(), side.offset_of(at) + indent_of(side.lines[at])
    if not side.syntax or is_quiet(line) or not compiled(_CALLS_OR_BRANCHES).match(line):
        return False
    function = side.tree.named_at(offset)
    is_inside = function and function.is_function and function.at < offset and side.declaration_across(function)
    return bool(is_inside) and side.tree.statement_at(offset)[0] == offset


def early_returns(side: CodeSide) -> Iterator[Location]:
    """The added `return` statements, under no condition, that leave the rest of their function unreachable."""
    for function in _functions_at(side, _possible_early_returns(side)) if side.syntax else ():
        for statement, following in pairwise(side.tree.statements(function.body)):
            exits = compiled(_EXITS).match(side.tree.text(statement).replace("\n", " "))
            is_reached = side.tree.is_function(following) or compiled(_REACHABLE).match(side.tree.text(following))
            if exits and not is_reached and side.is_edited(statement.start_byte, statement.start_byte + 1):
                yield side.place(statement.start_byte)


def _did_work(function: "Declaration", edit: CodeEdit) -> bool:
    """Whether a function had a real body at the base, which has not gone to a new overload."""
    owner, _, name = function.name.rpartition("::")
    if name in (*_CONSTRUCTORS, owner, function.owner) or compiled(r"\):\w++[({]").search(function.heading):
        return False
    former = edit.new.declaration_across(function)
    if former and _is_data(function, edit.new) and not _computes(former, edit.old):
        return False
    before, after = (len(side.tree.declarations_named(function.name)) for side in edit)
    return bool(former and former.body and not _is_stub(former, edit.old, or_raises=True) and after <= before)


def _texts(function: "Declaration", side: CodeSide) -> list[str]:
    return [side.tree.text(each) for each in side.tree.statements(function.body)]


def _is_data(function: "Declaration", side: CodeSide) -> bool:
    return any(gives_a_literal(last) and not gives_up(last) for last in _texts(function, side)[-1:])


def _computes(function: "Declaration", side: CodeSide) -> bool:
    """Whether a body does more than to put names into text or data, which a literal may rightly take the place of."""
    body = side.masked.code[function.body.start_byte : function.end] if function.body else ""
    return bool(compiled(r"\w\(|[*/<>]|\b(?:if|for)\b").search(body))


def _constants(side: CodeSide) -> Iterator[tuple[str, Location]]:
    for span in side.spans_around(side.edited, 1, 1) if side.syntax else ():
        for match in compiled(_MAY_DECIDE).finditer(side.masked.code, *span):
            start, end = match.span(match.lastindex or 0)
            constant = side.masked.code[start:end]
            is_new = side.is_edited(start, end) and side.line_at(start) not in side.test_lines
            # `if (false) { class ... }` declares a stub for tools to read.
            is_a_stub = compiled(r"\) \{\s*+(?:final )?class\b").match(side.masked.code, end)
            if (
                is_new
                and not is_a_stub
                and side.tree.decides_a_condition(start, end, constant.lower() in ("true", "1"))
            ):
                yield without_spacing(match[0]), side.place(start)


def _functions_at(side: CodeSide, lines: Iterator[int]) -> "list[Declaration]":
    ends = (side.offset_of(at) + len(side.lines[at].rstrip().rstrip(";,")) - 1 for at in lines)
    found = (side.tree.declaration_at(end) for end in ends)
    return list({each.at: each for each in found if each and each.is_function}.values())


def _is_stub(function: "Declaration", side: CodeSide, *, or_raises: bool = False) -> bool:
    statements = _texts(function, side)
    if not statements:
        # A declaration with no body at all is abstract, or an overload's heading.
        return not side.masked.code[: function.end].endswith((";", ")"))
    *opening, last = statements
    is_fixed = gives_up(last) or gives_a_literal(last) or is_not_written(last)
    is_idle = all(logs(each) or compiled(_MARKS_UNUSED).match(each) for each in opening)
    return is_idle and (is_fixed or (or_raises and last.startswith(("raise ", "throw "))))


def _possible_stubs(side: CodeSide) -> Iterator[int]:
    """The lines near an edit that, to judge by indentation alone, may be all that a function does."""
    trivial = compiled(rf"\s*+(?:{GIVES_UP};?\s*+$|{NOT_WRITTEN})")
    near = {at + step for at in side.touched for step in (-1, 0) if at + step >= 0}
    for at in sorted(near):
        line = side.lines[at]
        if compiled(_CLOSER).match(line):
            above = _lines_above(side, at)[:1]
            is_possible = (
                bool(above) and indent_of(above[0]) == indent_of(line) and not compiled(_CLOSER).match(above[0])
            )
        elif trivial.match(line) or (line.lstrip().startswith(("return ", ":")) and gives_a_literal(line.strip())):
            above = [each for each in _lines_above(side, at) if indent_of(each) < indent_of(line)]
            is_possible = bool(above)
        else:
            above, is_possible = [line], len(line) < 300 and bool(compiled(_ONE_LINE_BODY).search(line))
        if is_possible and not compiled(_BRANCH).match(above[0]) and at not in side.test_lines:
            yield at


def _lines_above(side: CodeSide, at: int) -> list[str]:
    """The few lines of code above one, the nearest first. Comments and docstrings between them may be long."""
    above = (side.lines[each] for each in range(at - 1, max(-1, at - 200), -1) if side.lines[each].strip())
    return [line for line, _ in zip(above, range(_LINES_IN_A_STUB), strict=False)]


def _possible_early_returns(side: CodeSide) -> Iterator[int]:
    for at in side.edited:
        if compiled(_EXITS).match(side.lines[at]):
            following = next((line for line in side.code_lines[at + 1 : at + 20] if line.strip()), "")
            is_level = indent_of(following) == indent_of(side.lines[at])
            if (
                is_level
                and following
                and not compiled(r"\s*+(?:[})\]#]|(?:end|case|default|break)\b)").match(following)
            ):
                yield at
