"""Compares the signs on the two sides of a change, to tell those that come or go from those that only move."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING

from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Hit, words_in
from brownfield.languages.checks.safeguards import Kind
from brownfield.languages.checks.statements import logs

if TYPE_CHECKING:
    from brownfield.languages.checks.code_tree import Declaration

# In turn: a sign that stays, one that moves to another file, and one whose line is edited.
_SAME_SIGN: tuple[Callable[[Hit], Hashable], ...] = (
    lambda hit: (hit.side.file.path, hit.sign, hit.text),
    lambda hit: (hit.sign, hit.text),
    lambda hit: (hit.side.file.path, hit.sign),
)


def added_hits(edits: list[CodeEdit], *kinds: Kind) -> list[Hit]:
    """The signs that a change adds, less those that it removes elsewhere or only rewrites."""
    added = [hit for edit in edits for hit in edit.new.edited_hits(*kinds)]
    removed = [hit for edit in edits for hit in edit.old.edited_hits(*kinds)] if added else []
    for key in _SAME_SIGN:
        removed, added = _without(removed, added, key), _without(added, removed, key)
    return [hit for hit in added if hit.is_code]


def removed_hits(edits: list[CodeEdit], *kinds: Kind) -> list[Hit]:
    """The signs on the lines of code that a change removes."""
    return [hit for edit in edits if edit.old.syntax for hit in edit.old.edited_hits(*kinds)]


def lost_hits(edits: list[CodeEdit], kind: Kind) -> "Iterator[tuple[Hit, Declaration | None]]":
    """The signs that a change removes, if it adds fewer, each with what is left of the declaration around it."""
    removed = removed_hits(edits, kind)
    if removed and len(removed) > sum(len(edit.new.edited_hits(kind)) for edit in edits):
        for hit in removed:
            is_at_the_top = hit.side.other.excerpt.text and not hit.side.tree.named_at(hit.match.start())
            if ((declaration := losing(hit, kind)) or is_at_the_top) and hit.is_code:
                yield hit, declaration


def pared_down(hit: Hit) -> list[int]:
    """The line at the head that is a removed sign's own without it, and with nothing more."""
    old, new = hit.side, hit.side.other
    had = words_in(old.lines[hit.line])
    rest = words_in(old.lines[hit.line].replace(hit.match[0], " "))
    return [
        at for at in old.replacement(hit.line) if is_mostly_in(rest, has := words_in(new.lines[at])) and has <= had
    ][:1]


def is_mostly_in(words: set[str], others: set[str]) -> bool:
    """Whether two thirds of some words are among the others."""
    telling = words - {"try", "await", "return"}
    return 3 * len(telling & others) >= 2 * len(telling) > 0


def losing(hit: Hit, *kinds: Kind) -> "Declaration | None":
    """The head's version of the declaration around a removed sign, if it now has fewer such signs."""
    old, new = hit.side, hit.side.other
    before = old.tree.named_at(hit.match.end() - 1) if new.excerpt.text else None
    after = old.declaration_across(before) if before else None
    if before is None or after is None:
        return None
    had, has = old.hits_within(before.span, *kinds), new.hits_within(after.span, *kinds)
    return after if len(has) < len(had) else None


def gains_a_call(side: CodeSide, function: "Declaration") -> bool:
    """Whether a function gains a call that the file did not have, into which its check may have moved."""
    assert side.syntax
    return any(call not in side.other.edited_text for call in re.findall(side.syntax.call, added_to(side, function)))


def added_to(side: CodeSide, function: "Declaration") -> str:
    """The code that a function gains, other than to log."""
    lines = side.edited_between(side.line_at(function.start), side.line_at(function.end) + 1)
    return "\n".join(side.code_lines[at] for at in lines if not logs(side.lines[at].strip()))


def _without(hits: list[Hit], others: list[Hit], key: Callable[[Hit], Hashable]) -> list[Hit]:
    """The hits that are left when each of the others cancels one with the same key."""
    unused, left = Counter(map(key, others)), []
    for hit in hits:
        unused[key(hit)] -= 1
        if unused[key(hit)] < 0:
            left.append(hit)
    return left
