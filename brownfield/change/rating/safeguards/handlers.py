"""Errors that a change newly swallows: by a handler that does nothing, only logs, or falls back on a constant."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from brownfield.change.rating.safeguards.switches import added_hits
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Location, indent_of
from brownfield.languages.checks.statements import carries_on, gives_up, logs, propagates
from brownfield.languages.lexing import without_spacing
from brownfield.languages.record import Span, compiled

if TYPE_CHECKING:
    from brownfield.languages.checks.code_tree import Handler

_LINES_IN_A_HANDLER = 12
_WORDS_IN_A_REASON = 2


def swallowed_errors(edits: list[CodeEdit]) -> Iterator[Location]:
    """The handlers that hide an error which used to be seen, and those in new code that hide every error."""
    yield from (hit.place for hit in added_hits(edits, "swallowed"))
    for edit in edits:
        if edit.new.syntax:
            yield from _dropped_errors(edit, edits)
            yield from (edit.new.place(each.at) for each in silent_handlers(edit.new) if _is_new(each, edit, edits))


def silent_handlers(side: CodeSide) -> "list[Handler]":
    """The handlers that an edit touches and that do nothing about their error, beyond logging it."""
    handlers = (side.tree.handler_at(offset) for offset in _candidates(side))
    return [handler for handler in handlers if handler and _is_silent(handler)]


def _dropped_errors(edit: CodeEdit, edits: list[CodeEdit]) -> Iterator[Location]:
    """The calls whose error was checked and is now thrown away, in a function that stays."""
    old, new = edit
    checked = _checked_lines(old)
    for hit in new.edited_hits("dropped_error") if checked else ():
        call = hit.group("call")
        if _count(call, checked) > _count(call, _checked_lines(new)) and (
            spans := _spans_of_function(hit.match.start(), edit)
        ):
            before, after = (side.masked.code[slice(*span)] for side, span in zip(edit, spans, strict=True))
            is_redeclared = any(_redeclares(each.new, re.findall(r"\w+", call)[-1]) for each in edits)
            if _count(call, after) <= _count(call, before) and not is_redeclared:
                yield hit.place


def _checked_lines(side: CodeSide) -> str:
    checks = compiled(side.syntax.checks_error if side.syntax else "")
    return "\n".join(filter(checks.search, (side.code_lines[at] for at in side.edited)))


def _count(call: str, code: str) -> int:
    return len(re.findall(rf"{re.escape(call)}(?<![\w.]{re.escape(call)})(?<!\w(?=\w))", code))


def _redeclares(side: CodeSide, name: str) -> bool:
    """Whether a function's heading is edited, so that it may no longer give an error."""
    found = side.tree.declarations_named(name) if side.syntax and f"{name}(" in side.edited_text else []
    return any(side.is_edited(each.at, each.at + 1) for each in found)


def _candidates(side: CodeSide) -> Iterator[int]:
    """The handlers that the edit touches and that, to judge by indentation alone, may be silent."""
    assert side.syntax
    touched = set(side.touched)
    for span in side.spans_around(side.touched, _LINES_IN_A_HANDLER, 0):
        for match in compiled(side.syntax.handler).finditer(side.masked.code, *span):
            first = side.line_at(match.start())
            end = _end_of_block(side, first)
            body = [line.strip() for line in side.lines[first + 1 : end] if line.strip() not in ("", "{")]
            may_be_silent = not body or (_is_quiet(body[0].rstrip(",")) and not propagates(body[-1]))
            if may_be_silent and not touched.isdisjoint(range(first, end + 1)) and first not in side.test_lines:
                yield match.start()


def _end_of_block(side: CodeSide, first: int) -> int:
    """The first line that is indented no deeper than a handler's own, within the reach of a silent one."""
    depth, lines = indent_of(side.lines[first]), side.code_lines[first + 1 : first + _LINES_IN_A_HANDLER]
    outside = (at for at, line in enumerate(lines) if line.strip() not in ("", "{") and indent_of(line) <= depth)
    return first + 1 + next(outside, len(lines))


def _is_quiet(statement: str) -> bool:
    return gives_up(statement) or logs(statement) or carries_on(statement)


def _is_silent(handler: "Handler") -> bool:
    return all(map(_is_quiet, handler.statements))


def _is_new(handler: "Handler", edit: CodeEdit, edits: list[CodeEdit]) -> bool:
    old, new = edit
    assert new.syntax
    spans = _spans_of_function(handler.at, edit)
    if spans is None:
        return _hides_everything(handler, new) and not _has_moved(handler, new, edits)
    before, after = _handlers_within(old, spans[0]), _handlers_within(new, spans[1])
    calls = set(compiled(new.syntax.call).findall(handler.watched))
    earlier = [each for each in before if not calls.isdisjoint(compiled(new.syntax.call).findall(each.watched))]
    if _silent_count(after, handler, new) <= _silent_count(before, handler, old):
        return False
    if earlier and not any(map(_is_silent, earlier)) and len(after) <= len(before):
        return any(propagates(statement) for each in earlier for statement in each.statements)
    if compiled(new.syntax.expected).search(handler.heading):
        return False
    old_code, new_code = old.masked.code[slice(*spans[0])], new.masked.code[slice(*spans[1])]
    kept = [call for call in calls if 0 < _count(call, new_code) <= _count(call, old_code)]
    if not new.syntax.broad:
        # Where errors are values, one that was never looked at is not hidden by logging it.
        return any(_count(call, _checked_lines(old)) for call in kept) and not any(map(_is_silent, earlier))
    if 3 * len(kept) >= 2 * len(calls) > 0:
        return not any(_is_silent(each) and _is_broad(each, old) for each in earlier)
    return _hides_everything(handler, new) and not _has_moved(handler, new, edits)


def _spans_of_function(offset: int, edit: CodeEdit) -> tuple[Span, Span] | None:
    """The function around an offset, at the base and at the head, or the whole file. None if it is new."""
    function = edit.new.tree.named_at(offset)
    if function is None:
        return (0, len(edit.old.masked.code)), (0, len(edit.new.masked.code))
    former = edit.new.declaration_across(function)
    return ((former.start, former.end), (function.start, function.end)) if former else None


def _handlers_within(side: CodeSide, span: Span) -> "list[Handler]":
    matches = compiled(side.syntax.handler if side.syntax else "").finditer(side.masked.code, *span)
    return [handler for match in matches if (handler := side.tree.handler_at(match.start()))]


def _silent_count(handlers: "list[Handler]", like: "Handler", side: CodeSide) -> int:
    """How many handlers are silent and at least as broad as one."""
    return sum(_is_silent(each) and _is_broad(each, side) >= _is_broad(like, side) for each in handlers)


def _is_broad(handler: "Handler", side: CodeSide) -> bool:
    return bool(side.syntax and compiled(side.syntax.broad).search(handler.heading))


def _hides_everything(handler: "Handler", side: CodeSide) -> bool:
    """Whether a handler takes any error and leaves no trace of it, with no comment that gives a reason."""
    assert side.syntax
    if not side.is_edited(handler.at, handler.end) or compiled(side.syntax.expected).search(handler.heading):
        return False
    end = side.offset_of(side.line_at(handler.end - 1) + 1)
    written, code = (
        re.findall(r"\w+", text[handler.at : end]) for text in (side.excerpt.text, side.masked.uncommented)
    )
    has_reason = len(written) - len(code) >= _WORDS_IN_A_REASON
    # Where a handler cannot name the error that it expects, a default is the usual answer to a probe.
    leaves_a_trace = any(logs(each) or side.syntax.is_untyped for each in handler.statements)
    return _is_broad(handler, side) and not has_reason and not leaves_a_trace


def _has_moved(handler: "Handler", side: CodeSide, edits: list[CodeEdit]) -> bool:
    text = without_spacing(side.masked.uncommented[handler.at : handler.end]).rstrip("})")
    return any(text in edit.old.edited_text for edit in edits)
