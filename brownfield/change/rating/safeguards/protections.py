"""Locks, transactions, escaping and checks that a change takes from code that stays."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from brownfield.change.rating.safeguards.signs import (
    added_to,
    gains_a_call,
    is_mostly_in,
    losing,
    lost_hits,
    pared_down,
    removed_hits,
)
from brownfield.change.reading.code_edits import CodeEdit, CodeSide, Hit, Location, words_in
from brownfield.languages.checks.safeguards import GUARD_NAME
from brownfield.languages.checks.statements import is_quiet
from brownfield.languages.lexing import without_spacing
from brownfield.patterns import compiled

if TYPE_CHECKING:
    from brownfield.languages.checks.code_tree import Declaration

_LINES_TO_PROTECTED_CODE = 6
_LINES_IN_A_CHECK = 3
_MOST_ROUTES = 100  # that are cited in one file
# A project's own annotation with such a name may do the work of the one that it replaces.
_MAY_GUARD = r"(?i)auth|login|role|permission|scope|guard|secur|access|_only|require(?!_(?:get|post|http|safe))"
_BRANCHES_OR_LEAVES = r"\b(?:if|unless|guard|return|raise|throw|redirect\w*+|render|head)\b"
_MAY_VERIFY = r"(?i)(?:verif|valid|check|auth|sign|ensure|assert|require|guard|equal|match|event)[\w.]*+[!?]?\("
_GUARDS_MORE = r"(?i)admin|role|permission|owner|staff|scope|csrf"
_REASSIGNS = r"\s*+(\$?\w++) = [\w.:]++\(\1\b"
_LOCK_FREE = r"(?i:atomic|concurrent)|\.(?:CompareAndSwap|Swap|Load|Store)\(|\w\.\w++\.Add\("
_RELEASES = r"(?i)\s*+[\w.>-]*(?:unlock|release)\("
_PART_OF_LOCKING = r"(?i)unlock|release|rollback|^\W*+(?:try|begin|do|end)?\W*+$|\berr\b"


def lost_authorisation(edits: list[CodeEdit]) -> Iterator[Location]:
    """The functions, classes and routes that lose an annotation or middleware, unless a wider one takes over."""
    lost: list[Location] = []
    for edit in edits:
        removed = removed_hits([edit], "authorisation")
        lost += filter(None, (_without_authorisation(hit) for hit in removed if not hit.group("route")))
        if routes := [hit for hit in removed if hit.group("route")]:
            lost += _opened_routes(routes)
    added = (hit for edit in edits for hit in edit.new.edited_hits("authorisation")) if lost else ()
    if not any(map(_protects_more, added)):
        yield from lost


def lost_access_checks(edits: list[CodeEdit]) -> Iterator[Location]:
    """The functions that lose a statement which turns a caller away, if the change adds no check in its place."""
    removed = removed_hits(edits, "access_check")
    added = [hit for edit in edits for hit in edit.new.edited_hits("access_check", "authorisation")] if removed else []
    for hit in removed if len(removed) > len(added) else ():
        # One check in a constructor or a filter may stand for many in the same file.
        is_replaced = any(each.side is hit.side.other for each in added)
        function = None if is_replaced else losing(hit, "access_check", "authorisation")
        new, line = hit.side.other, hit.side.line_across(hit.side.line_at(hit.match.start()))
        is_rewritten = line in new.edited and _may_refuse(new.lines[line].strip())
        is_plain = _is_unscoped(hit) or not (is_rewritten or (function and gains_a_call(new, function)))
        if function and function.is_function and is_plain:
            yield new.place_of_line(line)


def lost_verification(edits: list[CodeEdit]) -> Iterator[Location]:
    """The functions that stop checking a signature, and gain no call that may do it for them."""
    for hit, function in lost_hits(edits, "verification"):
        new = hit.side.other
        if function and function.is_function and not compiled(_MAY_VERIFY).search(added_to(new, function)):
            yield new.place_of_line(hit.side.line_across(hit.line))


def lost_escaping(edits: list[CodeEdit]) -> Iterator[Location]:
    """The lines that lose a call which escaped their text, and gain nothing in its place."""
    for hit, _ in lost_hits(edits, "escaping"):
        # A line that goes whole may take its text with it, unless it only gave a variable its own value, escaped.
        is_a_step = compiled(_REASSIGNS).match(hit.side.code_lines[hit.line])
        yield from _left_of(hit) if is_a_step else map(hit.side.other.place_of_line, pared_down(hit))


def lost_error_checks(edits: list[CodeEdit]) -> Iterator[Location]:
    """The code that stays and loses what made its failure an error, with nothing in its place."""
    for hit, _ in lost_hits(edits, "error_check"):
        old, new = hit.side, hit.side.other
        removed = old.edited_between(hit.line - 1, hit.line + _LINES_IN_A_CHECK + 1)
        is_alone = removed[0] == hit.line and len(removed) <= _LINES_IN_A_CHECK and not old.replacement(hit.line)
        yield from map(new.place_of_line, [old.line_across(hit.line)] if is_alone else pared_down(hit))


def lost_protections(edits: list[CodeEdit]) -> Iterator[Location]:
    """The code that stays and loses a rate limit, a cookie's flag or the like, if the change adds none elsewhere."""
    for hit, _ in lost_hits(edits, "protection"):
        yield from _left_of(hit)


def lost_locks(edits: list[CodeEdit]) -> Iterator[Location]:
    """The code that was under a lock or in a transaction and no longer is, unless a caller or callee now takes it."""
    for hit in removed_hits(edits, "lock", "transaction"):
        declaration = losing(hit, hit.sign.kind)
        if declaration and (place := _unprotected_code(hit, declaration)):
            added = (each for edit in edits for each in edit.new.edited_hits(hit.sign.kind))
            if not any(_takes_over(each, declaration, hit.side.other) for each in added):
                yield place


def _left_of(hit: Hit) -> Iterator[Location]:
    """Where a removed sign was, if its line goes by itself or stays without it."""
    old, new = hit.side, hit.side.other
    is_alone = not old.replacement(hit.line) and old.edited_between(hit.line - 1, hit.line + 2) == [hit.line]
    return map(new.place_of_line, [old.line_across(hit.line)] if is_alone else pared_down(hit))


def _without_authorisation(hit: Hit) -> Location | None:
    old, new = hit.side, hit.side.other
    if not new.excerpt.text:
        return None
    across = new.place_of_line(old.line_across(old.line_at(hit.match.start())))
    holder = old.tree.named_at(hit.match.end() - 1)
    if holder is None:
        had, has = (len(side.hits_within(side.whole, "authorisation")) for side in (old, new))
        return across if has < had else None
    if (after := losing(hit, "authorisation", "access_check")) is None:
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
    """Where the routes of one file that had middleware are still declared, with none or without the strictest."""
    old, new = hits[0].side, hits[0].side.other
    for hit in hits:
        had = set(compiled(GUARD_NAME).findall(old.code_lines[hit.line]))
        for at in old.replacement(hit.line) if len(had) > 1 else ():
            has = set(compiled(GUARD_NAME).findall(new.code_lines[at]))
            if hit.group("route") in new.lines[at] and has < had and compiled(_GUARDS_MORE).search(" ".join(had - has)):
                yield new.place_of_line(at)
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


def _is_unscoped(hit: Hit) -> bool:
    """Whether a query that was confined to the user's own rows stays, and no longer speaks of any user."""
    lines = [hit.side.other.code_lines[at] for at in hit.side.replacement(hit.line)]
    method = re.search(r"\w++\(", hit.match[0]) if re.search(r"_user\.|=[\w.]*user\Z", hit.match[0]) else None
    return (
        len(lines) == 1
        and method is not None
        and method[0] in lines[0]
        and not compiled(_MAY_GUARD + "|user").search(lines[0])
    )


def _may_refuse(line: str) -> bool:
    return bool(compiled(_BRANCHES_OR_LEAVES).search(line)) and not is_quiet(line)


def _unprotected_code(hit: Hit, declaration: "Declaration") -> Location | None:
    """Where the code that a removed lock protected now stands, unless that went with it."""
    old, new = hit.side, hit.side.other
    before = new.declaration_across(declaration)
    if before and (before.body is None or hit.match.start() < before.body.start_byte):
        return new.place(declaration.at)
    line = old.line_at(hit.match.end())
    rest = old.masked.uncommented[hit.match.end() : old.offset_of(line + 1)]
    if compiled(_LOCK_FREE).search(added_to(new, declaration)):
        return None
    if kept := pared_down(hit):
        return new.place_of_line(kept[0])
    on_its_line = "".join(re.split(r"\{|\) (?=\w)", rest, maxsplit=1)[1:]).rstrip("} \n")
    following = [on_its_line, *old.lines[line + 1 : line + 2 * _LINES_TO_PROTECTED_CODE]]
    following = list(takewhile(lambda line: not compiled(_RELEASES).match(line), following))
    statements = [each for each in following if not compiled(_PART_OF_LOCKING).search(each)][:2]
    for at in range(new.line_at(declaration.at), new.line_at(declaration.end - 1) + 1):
        for statement in statements:
            is_respelt = new.edited_between(at, at + 1) and is_mostly_in(words_in(statement), words_in(new.lines[at]))
            if is_respelt or without_spacing(statement) == without_spacing(new.lines[at]):
                return new.place_of_line(at)
    return None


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
