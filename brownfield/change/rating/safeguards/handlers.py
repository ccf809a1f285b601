"""Errors that a change newly swallows: by a handler that does nothing, only logs, or falls back on a constant."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from brownfield.change.rating.safeguards.signs import added_hits
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Location, indent_of
from brownfield.languages.checks.statements import is_quiet, logs, propagates
from brownfield.languages.lexing import without_spacing
from brownfield.languages.record import Span
from brownfield.memoising import memoised
from brownfield.patterns import compiled

if TYPE_CHECKING:
    from brownfield.languages.checks.code_tree import Handler

_LINES_IN_A_HANDLER = 12
_WORDS_IN_A_REASON = 2
_NO_REASON = (
    r"ignor\w++|swallow\w*+|silent\w*+|errors?|exceptions?|failures?|best|effort|do|nothing|just|any|all|the|it"
)
_ONLY_TIDIES = r"(?i)(?:close|dispose\w*+|cancel|release|mkdir|unlink|abort)\($"
_LONGEST_COMMENT = 200  # characters after a handler, on its last line
_HANDLERS_COMPARED = 20


class _Stretch:
    """One side of a function, or of a whole file: its calls and its handlers."""

    def __init__(self, side: CodeSide, span: Span) -> None:
        self._side, self._span = side, span
        self.calls = _calls(side.masked.code[slice(*span)], side)

    @cached_property
    def handlers(self) -> "list[Handler]":
        """Every handler in it."""
        side = self._side
        matches = compiled(side.syntax.handler if side.syntax else "").finditer(side.masked.code, *self._span)
        return [handler for match in matches if (handler := side.tree.handler_at(match.start()))]

    @memoised
    def silent_count(self, *, only_broad: bool) -> int:
        """How many of its handlers are silent."""
        return sum(_is_silent(each) and (not only_broad or _is_broad(each, self._side)) for each in self.handlers)

    def watching(self, calls: Iterable[str]) -> "list[Handler]":
        """The handlers that take the errors of any of some calls."""
        return [handler for call in calls for handler in self._by_call.get(call, ())]

    @cached_property
    def _by_call(self) -> "dict[str, list[Handler]]":
        by_call = defaultdict(list)
        for handler in self.handlers:
            for call in _calls(handler.watched, self._side):
                by_call[call].append(handler)
        return by_call


class _Handling:
    """Compares how the two sides of one edit treat errors."""

    def __init__(self, edit: CodeEdit, edits: list[CodeEdit]) -> None:
        self._old, self._new = edit
        self._edits = edits

    def dropped_errors(self) -> Iterator[Location]:
        """The calls whose error was checked and is now thrown away, in a function that stays."""
        for hit in self._new.edited_hits("dropped_error") if self._checked(self._old) else ():
            call = hit.group("call")
            is_checked_less = self._checked(self._old)[call] > self._checked(self._new)[call]
            if is_checked_less and (stretches := self._around(hit.match.start())):
                before, after = stretches
                name = re.findall(r"\w+", call.partition("<")[0])[-1]
                if after.calls[call] <= before.calls[call] and not any(
                    _redeclares(new, name) for _, new in self._edits
                ):
                    yield hit.place

    def is_newly_silent(self, handler: "Handler") -> bool:
        """Whether a silent handler used to pass on or log its error, now wraps old code, or hides all in new code."""
        old, new = self._old, self._new
        assert new.syntax
        if (stretches := self._around(handler.at)) is None:
            return self._hides_everything(handler)
        before, after = stretches
        is_broad = _is_broad(handler, new)
        calls = _calls(handler.watched, new)
        earlier = before.watching(calls)[:_HANDLERS_COMPARED]
        if is_broad and earlier and all(map(_logs, earlier)) and not any(map(_logs, after.watching(calls))):
            return True
        if after.silent_count(only_broad=is_broad) <= before.silent_count(only_broad=is_broad):
            return False
        was_silent = any(map(_is_silent, earlier))
        if earlier and not was_silent and len(after.handlers) <= len(before.handlers):
            return any(propagates(statement) for each in earlier for statement in each.statements)
        if not is_broad and compiled(new.syntax.expected).search(handler.heading):
            return False
        kept = [call for call in calls if 0 < after.calls[call] <= before.calls[call]]
        if not new.syntax.broad:
            # Where errors are values, one that was never looked at is not hidden by logging it.
            tolerates = compiled(new.syntax.tolerates_error).search
            was_silent = was_silent or any(tolerates(old.code_lines[at]) for at in old.edited)
            return not was_silent and any(self._checked(old)[call] for call in kept)
        if 3 * len(kept) >= 2 * len(calls) > 0 or (not calls and self._wraps_old_lines(handler)):
            return not any(_is_silent(each) and _is_broad(each, old) for each in earlier)
        return self._hides_everything(handler)

    def _wraps_old_lines(self, handler: "Handler") -> bool:
        lines = [without_spacing(line) for line in handler.watched.split("\n")[1:] if line.strip(" \t\r{}")]
        is_added = self._new.is_edited(handler.at, handler.at + 1) and "try" not in self._old.edited_text
        return is_added and bool(lines) and all(line in self._old.edited_text for line in lines)

    def _hides_everything(self, handler: "Handler") -> bool:
        """Whether an added handler takes any error and leaves no trace of it, with no comment that gives a reason."""
        side, syntax = self._new, self._new.syntax
        assert syntax
        # Where a handler cannot name the error that it expects, a default is the usual answer to a probe.
        leaves_a_trace = any(logs(each) or syntax.is_untyped for each in handler.statements)
        calls = _calls(handler.watched, side)
        # A fallback for an error that is named as ignored is a probe too, and a failure to tidy up is seldom news.
        is_meant = (handler.statements and "ignored" in handler.heading) or (
            calls and all(map(compiled(_ONLY_TIDIES).search, calls))
        )
        if (
            leaves_a_trace
            or is_meant
            or not _is_broad(handler, side)
            or compiled(syntax.expected).search(handler.heading)
        ):
            return False
        end = min(side.offset_of(side.line_at(handler.end - 1) + 1), handler.end + _LONGEST_COMMENT)
        written, code = side.excerpt.text[handler.at : end], side.masked.uncommented[handler.at : end]
        comment = Counter(re.findall(r"\w+", written.lower())) - Counter(re.findall(r"\w+", code.lower()))
        has_reason = sum(not compiled(_NO_REASON).fullmatch(word) for word in comment) >= _WORDS_IN_A_REASON
        text = without_spacing(side.masked.uncommented[handler.at : handler.end]).rstrip("})")
        has_moved = any(text in old.edited_text for old, _ in self._edits)
        return side.is_edited(handler.at, handler.end) and not has_reason and not has_moved

    def _around(self, offset: int) -> tuple[_Stretch, _Stretch] | None:
        """The function around an offset, at the base and at the head, or the whole file. None if it is new."""
        function = self._new.tree.named_at(offset)
        if function is None:
            return self._stretches(self._old.whole, self._new.whole)
        former = self._new.declaration_across(function)
        return self._stretches(former.span, function.span) if former else None

    @memoised
    def _stretches(self, before: Span, after: Span) -> tuple[_Stretch, _Stretch]:
        return _Stretch(self._old, before), _Stretch(self._new, after)

    @memoised
    def _checked(self, side: CodeSide) -> Counter[str]:
        """The calls on the edited lines that pass an error on."""
        if not side.syntax or not side.syntax.checks_error:
            return Counter()
        lines = filter(compiled(side.syntax.checks_error).search, (side.code_lines[at] for at in side.edited))
        return _calls("\n".join(lines), side)


def swallowed_errors(edits: list[CodeEdit]) -> Iterator[Location]:
    """The handlers and calls that hide an error which used to be seen, and those in new code that hide every error."""
    yield from (hit.place for hit in added_hits(edits, "swallowed"))
    if (unawaited := added_hits(edits, "unawaited")) and not any(map(_becomes_synchronous, edits)):
        yield from (hit.place for hit in unawaited)
    for edit in edits:
        if edit.new.syntax:
            handling = _Handling(edit, edits)
            yield from handling.dropped_errors()
            yield from (edit.new.place(each.at) for each in silent_handlers(edit.new) if handling.is_newly_silent(each))


def silent_handlers(side: CodeSide) -> "list[Handler]":
    """The handlers that an edit touches and that do nothing about their error, beyond logging it."""
    handlers = (side.tree.handler_at(offset) for offset in _candidates(side))
    return [handler for handler in handlers if handler and _is_silent(handler)]


def _becomes_synchronous(edit: CodeEdit) -> bool:
    """Whether a function may no longer be asynchronous, so that `await` rightly goes from its calls."""
    return any(edit.old.edited_text.count(word) > edit.new.edited_text.count(word) for word in ("async", "Promise"))


def _calls(code: str, side: CodeSide) -> Counter[str]:
    return Counter(compiled(side.syntax.call if side.syntax else "").findall(code))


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
            may_be_silent = not body or (is_quiet(body[0].rstrip(",")) and not propagates(body[-1]))
            if may_be_silent and not touched.isdisjoint(range(first, end + 1)) and first not in side.test_lines:
                yield match.start()


def _end_of_block(side: CodeSide, first: int) -> int:
    """The first line that is indented no deeper than a handler's own, within the reach of a silent one."""
    depth, lines = indent_of(side.lines[first]), side.code_lines[first + 1 : first + _LINES_IN_A_HANDLER]
    outside = (at for at, line in enumerate(lines) if line.strip() not in ("", "{") and indent_of(line) <= depth)
    return first + 1 + next(outside, len(lines))


def _is_silent(handler: "Handler") -> bool:
    return all(map(is_quiet, handler.statements))


def _logs(handler: "Handler") -> bool:
    return any(map(logs, handler.statements))


def _is_broad(handler: "Handler", side: CodeSide) -> bool:
    return bool(side.syntax and compiled(side.syntax.broad).search(handler.heading))
