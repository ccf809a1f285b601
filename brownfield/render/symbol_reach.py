"""Views of what uses a symbol: its blast radius, and chains of uses."""

from itertools import groupby

from brownfield.answers.symbol_records import Link, Place, SymbolBlast, SymbolPlace, SymbolWhy, User
from brownfield.languages.project import grouped
from brownfield.render.document import (
    Block,
    Bullets,
    Code,
    Heading,
    Paragraph,
    Span,
    Styled,
    Text,
    Title,
    shortened,
    warning_blocks,
)
from brownfield.render.reach import chain_blocks
from brownfield.text import count, listing, named, quoted

_DISTANCES_SHOWN = 4


def symbol_blast_view(blast: SymbolBlast, *, limit: int | None) -> list[Block]:
    """What uses a symbol, by distance, and the tests that reach it. What is only possible comes apart."""
    blocks: list[Block] = [
        Title(("Blast radius — ", Code(blast.id))),
        Paragraph((Code(blast.signature), Styled(f"  ({lines_of(blast.line, blast.end_line)})", "faint"))),
        Paragraph(_summary(blast)),
        *warning_blocks(blast.warnings + _where_it_stops(blast)),
    ]
    near = [user for user in blast.users if limit is None or user.distance <= _DISTANCES_SHOWN]
    for distance, ring in groupby(near, key=lambda user: user.distance):
        blocks += _section(f"Distance {distance}", user_lines(list(ring)), limit)
    if further := len(user_lines(blast.users[len(near) :])):
        blocks.append(Paragraph(Styled(f"and {further:,} further away (`--all` lists them)", "faint")))
    sections = {
        "It overrides": list(map(_symbol, blast.overrides)),
        "Overridden by": list(map(_symbol, blast.overridden_by)),
        "Subtypes": list(map(_symbol, blast.subtypes)),
        "Tests, nearest first": lines_for_tests(blast.tests),
        "Possible users: the name fits, but the type is unknown": user_lines(blast.possible_users),
        "Possible tests": lines_for_tests(blast.possible_tests),
        "Named in strings, templates or configuration": _places(blast.mentions),
        # An import beside a use tells nothing new.
        "Only imported or re-exported": _places(_idle_imports(blast)),
    }
    return blocks + [block for title, items in sections.items() for block in _section(title, items, limit)]


def symbol_why_view(why: SymbolWhy) -> list[Block]:
    """The chain of uses from one symbol or file to another."""
    return chain_blocks(why, "uses", _chain(why.chain or why.reverse_chain))


def user_lines(users: list[User]) -> list[Text]:
    """One item for each function that holds a use: its first line, its name, and what it reaches."""
    items: list[Text] = []
    for first, *others in _by_user(users):
        notes = [f"also {'line' if len(others) == 1 else 'lines'} {listing([str(u.line) for u in others])}"] * bool(
            others
        )
        if first.distance > 1:
            is_namesake = first.through.endswith(f"::{first.inside}")
            notes.append(f"uses {quoted(first.through) if is_namesake else _name(first.through)}")
        if first.dispatched_from:
            notes.append(f"by dispatch from {_name(first.dispatched_from)}")
        items.append((Code(f"{first.path}:{first.line}"), _inside(first), *_aside(notes)))
    return items


def lines_for_tests(tests: list[User]) -> list[Text]:
    """One item for each file of tests, with the nearest test in it."""
    by_file: dict[str, list[User]] = {}
    for first, *_ in _by_user(tests):
        by_file.setdefault(first.path, []).append(first)
    items: list[Text] = []
    for first, *others in by_file.values():
        notes = [f"+{len(others):,}"] * bool(others) + [f"distance {first.distance}"]
        notes += ["by dispatch"] * bool(first.dispatched_from)
        test = f" {quoted(first.inside.rpartition('.')[2])}" if first.inside else ""
        items.append((Code(f"{first.path}:{first.line}"), test, *_aside(notes)))
    return items


def lines_of(first: int, last: int) -> str:
    """`line 3`, or `lines 3-9`."""
    return f"line {first}" if first == last else f"lines {first}-{last}"


def _summary(blast: SymbolBlast) -> str:
    direct = [user for user in blast.users if user.distance == 1]
    users, further = len(_by_user(direct)), len(_by_user(blast.users[len(direct) :]))
    sentences = ["No certain user outside the tests."]
    if users:
        files = count(len({user.path for user in direct}), "file")
        sentences = [f"{count(users, 'direct user')} in {files}{f', and {further:,} further away' * bool(further)}."]
    tests = len({test.path for test in blast.tests})
    direct_tests = len({test.path for test in blast.tests if test.distance == 1})
    reach = f"{count(tests, 'test file reaches', 'test files reach')} it, {direct_tests:,} directly."
    if blast.not_followed:
        sentences.append(f"At least {reach}" if tests else "No test was reached so far.")
    else:
        sentences.append(reach if tests else "No test certainly reaches it.")
    if possible := len(_by_user(blast.possible_users + blast.possible_tests)):
        sentences.append(f"{count(possible, 'more user is', 'more users are')} possible.")
    return " ".join(sentences)


def _where_it_stops(blast: SymbolBlast) -> list[str]:
    notes = []
    if blast.dead_ends:
        ends = named(list(dict.fromkeys(each.name for each in blast.dead_ends)))
        notes.append(f"The trail ends at {ends}. What gets there through a framework or a template is not listed.")
    if blast.not_followed:
        left = count(len(blast.not_followed), "user was", "users were")
        notes.append(f"{left} not followed further, to keep this quick. `--depth N` or `--thorough` follows them.")
    return notes


def _by_user(users: list[User]) -> list[list[User]]:
    return list(grouped(users, lambda user: (user.path, user.inside)).values())


def _idle_imports(blast: SymbolBlast) -> list[Place]:
    using = {user.path for user in blast.users + blast.tests if user.distance == 1}
    return [place for place in blast.imports if place.path not in using]


def _section(title: str, items: list[Text], limit: int | None) -> list[Block]:
    return [Heading(f"{title} ({len(items):,})"), shortened(items, limit)] if items else []


def _places(places: list[Place]) -> list[Text]:
    return [Code(f"{place.path}:{place.line}") for place in places]


def _symbol(symbol: SymbolPlace) -> Text:
    return (Code(f"{symbol.path}:{symbol.line}"), " ", Code(symbol.name))


def _inside(user: User) -> str:
    return f" in {quoted(user.inside)}" if user.inside else " at the top level"


def _aside(notes: list[str]) -> list[Span]:
    return [Styled(f" ({'; '.join(notes)})", "faint")] if notes else []


def _name(id: str) -> str:
    return quoted(id.rpartition("::")[2])


def _chain(links: list[Link]) -> Bullets:
    items: list[Text] = []
    for link in links:
        inside = "" if link.source == link.path else f" in {_name(link.source)}"
        verb = " reaches, by dispatch, " if link.kind == "dispatch" else " uses "
        items.append((Code(f"{link.path}:{link.line}"), inside, verb, Code(link.target)))
    return Bullets(items)
