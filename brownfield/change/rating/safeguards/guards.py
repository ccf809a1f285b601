"""Refusals that a change takes from code that stays, so that it goes on where it used to fail."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from brownfield.change.rating.safeguards.signs import added_to, gains_a_call, losing, pared_down, removed_hits
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Hit, Location, words_in
from brownfield.languages.checks.safeguards import Kind
from brownfield.languages.checks.statements import IMPORT, gives_up, is_quiet
from brownfield.languages.record import compiled

if TYPE_CHECKING:
    from brownfield.languages.checks.code_tree import Declaration

_KINDS: tuple[Kind, ...] = ("refusal", "validation")
# Another rule answers for a lost check of an error, and a check of the platform goes when its support does.
_NOT_ABOUT_INPUT = r"\berr\b|version_info|(?:PHP|RUBY|_API|_LIB)_?VERSION|\bVERSION\b|[pP]latform"
_SAYS_NOTHING = r"(?i)self|this|not|and|or|is|in|len|none|null|nil|true|false|\d++"
# A condition or an annotation may do the work of the check that goes.
_MAY_CHECK = r"\b(?:if|unless|guard|switch|match|when|assert)\b|\?|\|\||&&|(?m:^)\s*+(?:@|#?\[)[A-Za-z]"
_RAISES = r"raise|throw"
_ONLY_SAYS_NO = r"return (?i:false)"
_PART_OF_A_GUARD = r"\b(?:if|unless|raise|throw|end)\b|\A\W*+\Z"
_LINES_IN_A_GUARD = 12
_LINES_TO_A_CONDITION = 4
_OTHER_LINES_EDITED = 3


class _Check(NamedTuple):
    """The lines of a guard, and the names that it looks at."""

    lines: range
    names: set[str]


def lost_guards(edits: list[CodeEdit]) -> Iterator[Location]:
    """Where a refusal or a validation goes, with nothing in its place, and the code that it stood before stays."""
    return _lost(edits, _check_around)


def lost_rethrows(edits: list[CodeEdit]) -> Iterator[Location]:
    """Where a handler that does more than to log stops passing its error on."""
    return _lost(edits, _rethrow_at)


def _lost(edits: list[CodeEdit], read: Callable[[Hit], _Check | None]) -> Iterator[Location]:
    removed = removed_hits(edits, *_KINDS)
    added = [hit for edit in edits for hit in edit.new.edited_hits(*_KINDS)] if removed else []
    for hit in removed:
        if not any(hit.text in new.edited_text for _, new in edits) and (holder := losing(hit, *_KINDS)):
            check = read(hit)
            is_gone = check and _is_not_replaced(check, hit) and _is_all_that_goes(check, hit.side, holder)
            if (
                check
                and is_gone
                and not _is_made_elsewhere(check, added)
                and hit.is_code
                and not _has_a_rule_of_its_own(hit)
            ):
                yield hit.side.other.place_of_line(hit.side.line_across(hit.line))


def _rethrow_at(hit: Hit) -> _Check | None:
    """A removed `raise` in a handler that stays."""
    old, new = hit.side, hit.side.other
    handler = old.tree.handler_around(hit.match.start()) if compiled(_RAISES).match(hit.match[0]) else None
    if handler is None:
        return None
    start, end = old.tree.statement_at(hit.match.start())
    lines = range(old.line_at(start), old.line_at(end - 1) + 1)
    is_alone = old.edited_between(lines.start - 1, lines.stop + 1) == list(lines)
    there = old.line_across(lines.start)
    is_kept = "".join(new.lines[there : there + 2]).lstrip().startswith(("raise", "throw"))
    return _Check(lines, set()) if is_alone and not is_kept and not old.is_edited(handler, handler + 1) else None


def _check_around(hit: Hit) -> _Check | None:
    """The guard that holds a removed sign, or the sign's own line if it needs no condition."""
    old = hit.side
    if old.tree.handler_around(hit.match.end() - 1) is not None:
        return None
    if hit.match[0].startswith("@"):
        # An annotation that goes with the parameter or field that it was on is no loss.
        stays = pared_down(hit) or old.edited_between(hit.line, hit.line + 2) == [hit.line]
        return _Check(range(hit.line, hit.line + 1), set()) if stays else None
    if guard := old.tree.guard_at(hit.match.end() - 1):
        lines, subject = range(old.line_at(guard.span[0]), old.line_at(guard.span[1] - 1) + 1), guard.condition
    elif hit.sign.kind == "validation":
        lines, subject = range(hit.line, hit.line + 1), old.code_lines[hit.line].replace(hit.match[0].strip(), " ")
    else:
        return None
    is_plain = len(lines) <= _LINES_IN_A_GUARD and not compiled(_NOT_ABOUT_INPUT).search(subject)
    return (
        _Check(lines, {word for word in words_in(subject) if not compiled(_SAYS_NOTHING).fullmatch(word)})
        if is_plain
        else None
    )


def _is_not_replaced(check: _Check, hit: Hit) -> bool:
    """Whether a check goes by itself, and leaves nothing behind or only a line that lets the program go on."""
    old, new = hit.side, hit.side.other
    if not check.names and hit.sign.kind == "validation":
        return True
    left = [new.lines[at].strip() for at in old.replacement(hit.line)]
    if left and (compiled(_ONLY_SAYS_NO).match(hit.match[0]) or not all(map(is_quiet, left))):
        return False
    beside = old.edited_between(check.lines.start - 1, check.lines.stop + 1)
    others = (old.lines[at] for at in beside if at not in check.lines and hit.sign.kind == "refusal")
    return all(compiled(_PART_OF_A_GUARD).search(line) for line in others)


def _is_all_that_goes(check: _Check, old: CodeSide, holder: "Declaration") -> bool:
    """Whether the function or type around a check is otherwise much as it was, and still has what was checked."""
    new = old.other
    before = new.declaration_across(holder)
    if before is None or gains_a_call(new, holder) or compiled(_MAY_CHECK).search(added_to(new, holder)):
        return False
    above = range(new.line_at(holder.start), new.line_at(holder.at))
    if any(at in above and "@" in comment for at, comment in new.edited_comments):
        return False
    if holder.is_function and all(gives_up(new.tree.text(each)) for each in new.tree.statements(holder.body)):
        return False
    others = [at for at in old.edited if at not in check.lines and not compiled(IMPORT).match(old.lines[at])]
    retired = (check.names & words_in(*(old.code_lines[at] for at in others))) - words_in(new.masked.code)
    own = [at for at in others if before.start <= old.offset_of(at) < before.end and words_in(old.code_lines[at])]
    return len(own) <= _OTHER_LINES_EDITED and not retired


def _is_made_elsewhere(check: _Check, added: list[Hit]) -> bool:
    """Whether a check that the change adds looks at the same things."""
    around = (words_in(*each.side.lines[max(0, each.line - _LINES_TO_A_CONDITION) : each.line + 2]) for each in added)
    return any(2 * len(check.names & words) >= len(check.names) for words in around)


def _has_a_rule_of_its_own(hit: Hit) -> bool:
    others = hit.side.edited_hits("access_check", "verification", "error_check")
    return any(abs(each.line - hit.line) <= 1 for each in others)
