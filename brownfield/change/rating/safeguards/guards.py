"""Refusals that a change takes from code that stays, so that it goes on where it used to fail."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from brownfield.change.rating.safeguards.signs import added_to, gains_a_call, losing, pared_down, removed_hits
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Hit, Location, words_in
from brownfield.languages.checks.safeguards import Kind
from brownfield.languages.checks.statements import IMPORT, gives_up, is_quiet
from brownfield.memoising import memoised
from brownfield.patterns import compiled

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
    rest = _RestOfTheChange(edits)
    for hit in removed_hits(edits, *_KINDS):
        if not rest.repeats(hit) and (holder := losing(hit, *_KINDS)) and (check := read(hit)):
            is_gone = _is_not_replaced(check, hit) and _is_all_that_goes(check, hit.side, holder)
            if is_gone and not rest.explains(check, hit) and hit.is_code:
                yield hit.side.other.place_of_line(hit.side.line_across(hit.line))


class _RestOfTheChange:
    """What else a change does that may account for a check which goes."""

    def __init__(self, edits: list[CodeEdit]) -> None:
        self._edits = edits

    def repeats(self, hit: Hit) -> bool:
        """Whether a removed line is added elsewhere."""
        return hit.text in self._added_text

    def explains(self, check: _Check, hit: Hit) -> bool:
        """Whether an added check looks at the same things, those go from the file, or another rule answers for it."""
        old = hit.side
        shared = Counter(each for name in check.names for each in self._added_checks.get(name, ()))
        is_made_elsewhere = self._added_checks and 2 * max(shared.values(), default=0) >= len(check.names)
        lines_naming = self._removed_lines_by_word(old)
        is_retired = any(
            at not in check.lines for name in check.names - old.other.words for at in lines_naming.get(name, ())
        )
        return bool(is_made_elsewhere) or is_retired or hit.line in self._lines_of_other_rules(old)

    @cached_property
    def _added_text(self) -> str:
        return "\n".join(new.edited_text for _, new in self._edits)

    @cached_property
    def _added_checks(self) -> dict[str, list[int]]:
        """For each word, the numbers of the added checks that it stands in or above."""
        by_word = defaultdict(list)
        for number, hit in enumerate(each for _, new in self._edits for each in new.edited_hits(*_KINDS)):
            for word in words_in(*hit.side.lines[max(0, hit.line - _LINES_TO_A_CONDITION) : hit.line + 2]):
                by_word[word].append(number)
        return by_word

    @memoised
    def _removed_lines_by_word(self, old: CodeSide) -> dict[str, list[int]]:
        by_word = defaultdict(list)
        for at in (each for each in old.edited if not compiled(IMPORT).match(old.lines[each])):
            for word in words_in(old.code_lines[at]):
                by_word[word].append(at)
        return by_word

    @memoised
    def _lines_of_other_rules(self, old: CodeSide) -> set[int]:
        hits = old.edited_hits("access_check", "verification", "error_check")
        return {hit.line + step for hit in hits for step in (-1, 0, 1)}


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
    """Whether the function or type around a check is otherwise much as it was."""
    new = old.other
    before = new.declaration_across(holder)
    if before is None or gains_a_call(new, holder) or compiled(_MAY_CHECK).search(added_to(new, holder)):
        return False
    if new.gains_a_tag(range(new.line_at(holder.start), new.line_at(holder.at))):
        return False
    if holder.is_function and all(gives_up(new.tree.text(each)) for each in new.tree.statements(holder.body)):
        return False
    removed = old.edited_between(old.line_at(before.start), old.line_at(before.end - 1) + 1)
    return sum(at not in check.lines and bool(words_in(old.code_lines[at])) for at in removed) <= _OTHER_LINES_EDITED
