"""Small edits whose words say that they protected something: an owner in a query, a role, a lock, a limit."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Location, indent_of, words_in
from brownfield.languages.checks.clues import ASKS_PERMISSION, CLUES, DEGREE_WORDS, MAY_ASK, QUERY, Clue
from brownfield.languages.checks.statements import IMPORT, logs
from brownfield.patterns import compiled

_LINES_IN_A_DELETION = 3
_NEW_WORDS = 1
# Code that is added this near may do the same in another way.
_LINES_AROUND = 6
_LINES_IN_A_QUERY = 8
_DECLARES_A_FUNCTION = r"\b(?:def|func?|fn|function|override) "
# A variable or a field, which may follow its annotation.
_DECLARES = r"(?m)^\s*+(?:export|public|private|protected|static|volatile|pub|class|const|let|va[rl])\b|@.*\n\s*+\w"
_DECLARED_NAME = rf"(?:{_DECLARES_A_FUNCTION}|\b(?:const|class) )(\w++)|^\s*+(\w++) ?= "
_OPENS_A_BLOCK = r"\)\s*+\{|:\r?\n"
_ONLY_LEAVES = r"\s*+(?:if|unless|guard)\b(?s:.)*?\b(?:return|raise|throw|redirect|continue|\w*+!)"


class _Deletion(NamedTuple):
    """A few removed lines, with those that stand in their place."""

    old: CodeSide
    removed: list[int]
    added: list[int]


def changed_permissions(edits: list[CodeEdit]) -> Iterator[Location]:
    """The lines that ask for a permission, and drop the word that says which, or trade it for another."""
    edited = (old for old, new in edits if old.syntax and new.excerpt.text)
    runs = (each for old in edited for each in _runs(old, DEGREE_WORDS))
    traded = [(each, word) for each in runs if (word := _permission_given_up(each)) and _stands_alone(each)]
    redeclared = _redeclared(edits) if traded else set()
    yield from (each.old.other.place_of_line(each.added[0]) for each, word in traded if word not in redeclared)


def _permission_given_up(deletion: _Deletion) -> str:
    """The one word that a line which asks for a permission loses, if any in its place is of another degree."""
    old, removed, added = deletion
    line = old.lines[removed[0]]
    asks = compiled(ASKS_PERMISSION).search(line) if len(removed) == len(added) == 1 else None
    if not asks or compiled(IMPORT).match(line) or compiled(_DECLARES_A_FUNCTION).search(line):
        return ""
    had, has = words_in(line), words_in(old.other.lines[added[0]])
    is_traded = len(had - has) == 1 and len(has - had) <= 1 and _is_another_degree(min(had - has), "".join(has - had))
    return min(had - has) if is_traded and old.is_code(old.offset_of(removed[0]) + asks.start()) else ""


def _is_another_degree(old: str, new: str) -> bool:
    return any(degree in old.lower() and degree not in new.lower() for degree in DEGREE_WORDS.split())


def _redeclared(edits: list[CodeEdit]) -> set[str]:
    """The names whose declarations the change edits or removes, as it does to rename them."""
    lines = (old.code_lines[at] for old, _ in edits for at in old.edited)
    return {name for line in lines for names in compiled(_DECLARED_NAME).findall(line) for name in names if name}


def deletions_of(clue: Clue) -> Callable[[list[CodeEdit]], Iterator[Location]]:
    """A check that cites the deletions of one kind of clue."""
    return lambda edits: _Deletions(edits, clue).places()


class _Deletions:
    """The edits of a change that take a little away and put next to nothing in its place."""

    def __init__(self, edits: list[CodeEdit], clue: Clue) -> None:
        self._edits, self._clue = edits, clue
        runs = (each for old, new in edits if old.syntax and new.excerpt.text for each in _runs(old, CLUES[clue].words))
        self._deletions = list(filter(_is_plain, runs))

    def places(self) -> Iterator[Location]:
        """Where a clue goes that the change neither adds elsewhere nor retires with the code that it named."""
        for deletion in self._deletions:
            old, removed, added = deletion
            if (found := _lost_clue(deletion, self._clue)) and not self._is_explained(words_in(found[0]), old):
                start = old.offset_of(removed[0]) + found.start()
                is_telling = not found.groupdict().get("rows") or _is_in_a_query(old, old.line_at(start))
                if is_telling and old.is_code(start):
                    yield old.other.place_of_line(added[0] if added else old.line_across(old.line_at(start)))

    def _is_explained(self, names: set[str], old: CodeSide) -> bool:
        """Whether the file gains such a clue, another file gains this one, or its names go from longer code too."""
        has_moved = old.other in self._gained or any(names <= words for words in self._gained.values())
        return has_moved or names <= self._removed_at_length

    @cached_property
    def _gained(self) -> dict[CodeSide, set[str]]:
        """For each file that has any, the words of the added lines with such a clue, other than a deletion's."""
        left = {(each.old.other, at) for each in self._deletions for at in each.added}
        has_clue = compiled(CLUES[self._clue].pattern).search
        lines = {new: [new.lines[at] for at in new.edited if (new, at) not in left] for _, new in self._edits}
        return {new: words for new in lines if (words := words_in(*filter(has_clue, lines[new])))}

    @cached_property
    def _removed_at_length(self) -> set[str]:
        small = {(each.old, at) for each in self._deletions for at in each.removed}
        lines = (old.code_lines[at] for old, _ in self._edits for at in old.edited if (old, at) not in small)
        return words_in(*(line for line in lines if not compiled(IMPORT).match(line))) | _redeclared(self._edits)


def _runs(old: CodeSide, words: str) -> Iterator[_Deletion]:
    for _, numbered in groupby(enumerate(old.edited), lambda pair: pair[1] - pair[0]):
        removed = [at for _, at in numbered]
        text = "".join(old.lines[at] for at in removed).lower() if len(removed) <= _LINES_IN_A_DELETION else ""
        if any(word in text for word in words.split()):
            yield _Deletion(old, removed, old.replacement(removed[0]))


def _lost_clue(deletion: _Deletion, clue: Clue) -> re.Match[str] | None:
    """A clue in the removed lines, where those that replace them have fewer, and do not name the same user."""
    old, removed, added = deletion
    before, after = "\n".join(old.lines[at] for at in removed), "\n".join(old.other.lines[at] for at in added)
    had, has = (list(compiled(CLUES[clue].pattern).finditer(text)) for text in (before, after))
    lost = (each for each in had if (each.groupdict().get("asker") or each[0].strip()) not in after)
    return next(lost, None) if len(had) > len(has) else None


def _is_plain(deletion: _Deletion) -> bool:
    """Whether it declares nothing, brings hardly a new word, and has no added code near it."""
    old, removed, added = deletion
    new, first = old.other, old.lines[removed[0]]
    if compiled(IMPORT).match(first) or logs(first.strip()) or removed[0] in old.test_lines:
        return False
    text = "\n".join(old.code_lines[at] for at in removed)
    if compiled(_DECLARES_A_FUNCTION).search(text) or (not added and _goes_with_its_code(text)):
        return False
    had, has = words_in(*(old.lines[at] for at in removed)), words_in(*(new.lines[at] for at in added))
    is_respelt = any(compiled(MAY_ASK).search(word) or _is_a_variant(word, had - has) for word in has - had)
    return not is_respelt and len(has - had) <= _NEW_WORDS and len(added) <= len(removed) and _stands_alone(deletion)


def _is_a_variant(new: str, lost: set[str]) -> bool:
    """Whether a new word is a lost one made longer, or a part of one that underscores divide."""
    return any(new.startswith(old) or ("_" in old and new in old) for old in lost)


def _goes_with_its_code(text: str) -> bool:
    """Whether some removed lines declare something, or hold a block that does more than to leave."""
    has_block = compiled(_OPENS_A_BLOCK).search(text)
    return bool(compiled(_DECLARES).search(text) or (has_block and not compiled(_ONLY_LEAVES).match(text)))


def _stands_alone(deletion: _Deletion) -> bool:
    """Whether no other code goes right beside it, and no code or annotation comes near it."""
    old, removed, added = deletion
    new, there = old.other, old.line_across(removed[0])
    near = range(there - _LINES_AROUND, there + _LINES_AROUND)
    others = [at for at in new.edited_between(near.start, near.stop) if not compiled(IMPORT).match(new.lines[at])]
    if set(others) - set(added) or new.gains_a_tag(near):
        return False
    return old.edited_between(removed[0] - _LINES_IN_A_DELETION, removed[-1] + _LINES_IN_A_DELETION + 1) == removed


def _is_in_a_query(side: CodeSide, line: int) -> bool:
    """Whether a line, or one of those whose brackets hold it, asks for rows."""
    around = [side.code_lines[line]]
    for above in reversed(side.code_lines[max(0, line - _LINES_IN_A_QUERY) : line]):
        if above.rstrip().endswith(("(", "{", "[")) and indent_of(above) < indent_of(around[-1]):
            around.append(above)
    return any(map(compiled(QUERY).search, around))
