"""Locks, transactions and checks of access that a change takes from code that stays."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Hit, Location
from brownfield.languages.checks.safeguards import Kind
from brownfield.languages.checks.statements import is_quiet, logs
from brownfield.languages.lexing import without_spacing
from brownfield.languages.record import compiled

if TYPE_CHECKING:
    from brownfield.languages.checks.code_tree import Declaration

_LINES_TO_PROTECTED_CODE = 6
_MOST_ROUTES = 100  # that are cited in one file
# A project's own annotation with such a name may do the work of the one that it replaces.
_MAY_GUARD = r"(?i)auth|login|role|permission|scope|guard|secur|access|_only|require(?!_(?:get|post|http|safe))"
_BRANCHES_OR_LEAVES = r"\b(?:if|unless|guard|return|raise|throw|redirect\w*+|render|head)\b"
_RELEASES = r"(?i)\s*+[\w.>-]*(?:unlock|release)\("
_PART_OF_LOCKING = r"(?i)unlock|release|rollback|^\W*+(?:try|begin|do|end)?\W*+$|\berr\b"


def lost_authorisation(edits: list[CodeEdit]) -> Iterator[Location]:
    """The functions, classes and routes that lose an annotation or middleware, unless a wider one takes over."""
    lost: list[Location] = []
    for edit in edits:
        removed = _removed([edit], "authorisation")
        lost += filter(None, (_without_authorisation(hit) for hit in removed if not hit.group("route")))
        if routes := [hit for hit in removed if hit.group("route")]:
            lost += _opened_routes(routes)
    added = (hit for edit in edits for hit in edit.new.edited_hits("authorisation")) if lost else ()
    if not any(map(_protects_more, added)):
        yield from lost


def lost_access_checks(edits: list[CodeEdit]) -> Iterator[Location]:
    """The functions that lose a statement which turns a caller away, if the change adds no check in its place."""
    removed = _removed(edits, "access_check")
    added = [hit for edit in edits for hit in edit.new.edited_hits("access_check", "authorisation")] if removed else []
    for hit in removed if len(removed) > len(added) else ():
        # One check in a constructor or a filter may stand for many in the same file.
        is_replaced = any(each.side is hit.side.other for each in added)
        function = None if is_replaced else _losing(hit, "access_check", "authorisation")
        new, line = hit.side.other, hit.side.line_across(hit.side.line_at(hit.match.start()))
        is_rewritten = line in new.edited and _may_refuse(new.lines[line].strip())
        if function and function.is_function and not is_rewritten and not _gains_a_call(new, function):
            yield new.place_of_line(line)


def lost_locks(edits: list[CodeEdit]) -> Iterator[Location]:
    """The code that was under a lock or in a transaction and no longer is, unless a caller or callee now takes it."""
    for hit in _removed(edits, "lock", "transaction"):
        declaration = _losing(hit, hit.sign.kind)
        if declaration and (place := _unprotected_code(hit, declaration)):
            added = (each for edit in edits for each in edit.new.edited_hits(hit.sign.kind))
            if not any(_takes_over(each, declaration, hit.side.other) for each in added):
                yield place


def _removed(edits: list[CodeEdit], *kinds: Kind) -> list[Hit]:
    return [hit for edit in edits if edit.old.syntax for hit in edit.old.edited_hits(*kinds)]


def _losing(hit: Hit, *kinds: Kind) -> "Declaration | None":
    """The head's version of the declaration around a removed sign, if it now has fewer such signs."""
    old, new = hit.side, hit.side.other
    before = old.tree.named_at(hit.match.end() - 1) if new.excerpt.text else None
    after = old.declaration_across(before) if before else None
    if before is None or after is None:
        return None
    had, has = old.hits_within(before.span, *kinds), new.hits_within(after.span, *kinds)
    return after if len(has) < len(had) else None


def _without_authorisation(hit: Hit) -> Location | None:
    old, new = hit.side, hit.side.other
    if not new.excerpt.text:
        return None
    across = new.place_of_line(old.line_across(old.line_at(hit.match.start())))
    holder = old.tree.named_at(hit.match.end() - 1)
    if holder is None:
        had, has = (len(side.hits_within(side.whole, "authorisation")) for side in (old, new))
        return across if has < had else None
    if (after := _losing(hit, "authorisation", "access_check")) is None:
        return None
    if not after.is_function and _is_reshaped(holder, after, hit):
        return None
    if hit.match.start() > holder.at:
        return across
    annotations = (new.lines[at] for at in new.edited_between(new.line_at(after.start), new.line_at(after.at)))
    return None if any(map(compiled(_MAY_GUARD).search, annotations)) else new.place(after.at)


def _is_reshaped(before: "Declaration", after: "Declaration", hit: Hit) -> bool:
    """Whether a type gains a base, which may guard it, or loses the members that a filter in its body was for."""
    old, new = hit.side, hit.side.other
    bases = [side.masked.code[each.at : each.end].partition("\n\n")[0] for side, each in ((old, before), (new, after))]
    old_heading, new_heading = (
        set(re.findall(r"[:<,(] ?([A-Z][\w:]++)|(?:extends|include) (\w++)", each)) for each in bases
    )
    lost_lines = old.line_at(before.end) - old.line_at(before.at) - (new.line_at(after.end) - new.line_at(after.at))
    return not new_heading <= old_heading or (hit.match.start() > before.at and lost_lines > _LINES_TO_PROTECTED_CODE)


def _opened_routes(hits: list[Hit]) -> Iterator[Location]:
    """Where the routes of one file that had middleware are still declared, with none."""
    old, new = hits[0].side, hits[0].side.other
    guarded = {without_spacing(each.group("route")) for each in new.hits_within(new.whole, "authorisation")}
    routes = (route for hit in hits if without_spacing(route := hit.group("route")) not in guarded)
    declared = without_spacing(new.masked.uncommented)
    for route in islice((each for each in routes if without_spacing(each) in declared), _MOST_ROUTES):
        spelt = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", route)))
        before, after = (list(re.finditer(spelt, side.masked.uncommented)) for side in (old, new))
        if len(after) >= len(before):
            yield new.place(after[0].start())


def _protects_more(hit: Hit) -> bool:
    """Whether an added sign is on a class or a whole application that had none, and so may cover what lost its own."""
    side = hit.side
    if hit.group("route") or not side.syntax:
        return False
    declaration = side.tree.named_at(hit.match.end() - 1)
    is_on_one_function = declaration and declaration.is_function and not hit.match[0].startswith(".")
    if declaration and not declaration.is_function:
        former = side.declaration_across(declaration)
        if former is None:
            return False
        return not any(_is_on(each, former) for each in side.other.edited_hits("authorisation"))
    # Text that the change also removes is the same middleware, moved or rewritten.
    return not is_on_one_function and without_spacing(hit.match[0]) not in side.other.edited_text


def _is_on(hit: Hit, declaration: "Declaration") -> bool:
    holder = hit.side.tree.named_at(hit.match.end() - 1)
    return holder is not None and holder.at == declaration.at


def _may_refuse(line: str) -> bool:
    return bool(compiled(_BRANCHES_OR_LEAVES).search(line)) and not is_quiet(line)


def _gains_a_call(side: CodeSide, function: "Declaration") -> bool:
    """Whether a function gains a call that the file did not have, into which its check may have moved."""
    assert side.syntax
    lines = side.edited_between(side.line_at(function.start), side.line_at(function.end) + 1)
    added = "\n".join(side.code_lines[at] for at in lines if not logs(side.lines[at].strip()))
    return any(call not in side.other.edited_text for call in re.findall(side.syntax.call, added))


def _unprotected_code(hit: Hit, declaration: "Declaration") -> Location | None:
    """Where the code that a removed lock protected now stands, unless that went with it."""
    old, new = hit.side, hit.side.other
    before = new.declaration_across(declaration)
    if before and (before.body is None or hit.match.start() < before.body.start_byte):
        return new.place(declaration.at)
    line = old.line_at(hit.match.end())
    rest = old.masked.uncommented[hit.match.end() : old.offset_of(line + 1)]
    following = [rest.partition("{")[2].rstrip("} \n"), *old.lines[line + 1 : line + _LINES_TO_PROTECTED_CODE]]
    following = list(takewhile(lambda line: not compiled(_RELEASES).match(line), following))
    statements = [without_spacing(each) for each in following if not compiled(_PART_OF_LOCKING).search(each)]
    lines = range(new.line_at(declaration.at), new.line_at(declaration.end - 1) + 1)
    stays = (at for at in lines if without_spacing(new.lines[at]) in statements[:2])
    return next(map(new.place_of_line, stays), None)


def _takes_over(added: Hit, declaration: "Declaration", side: CodeSide) -> bool:
    """Whether an added lock is on the type, a caller or a callee of a function that lost its own."""
    holder = added.side.tree.named_at(added.match.end() - 1) if added.side.syntax else None
    if holder is None:
        return False
    theirs, ours = (
        added.side.masked.code[holder.start : holder.end],
        side.masked.code[declaration.start : declaration.end],
    )
    return declaration.name in re.findall(r"\w+", theirs) or holder.name in re.findall(r"\w+", ours)
