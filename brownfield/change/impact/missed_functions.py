"""Tells when the new code of tests surely exercises only other code, and not the functions that change."""

from collections.abc import Iterator

from brownfield.change.impact.changed_symbols import FileRevision, changed_symbols
from brownfield.change.reading.altered_tests import lines_of_untouched_tests, new_test_lines
from brownfield.change.reading.files import ChangedFile
from brownfield.languages.binding.definitions import Definition
from brownfield.languages.outlines.records import CALLABLE_KINDS
from brownfield.languages.testing import testing_of
from brownfield.patterns import compiled, regex
from brownfield.roles.test_names import is_runnable_test
from brownfield.symbols.reach import Effort, Step, UsersWalk
from brownfield.symbols.search import SymbolSearch

_EFFORT = Effort(symbols_in_a_ring=10, source_bytes=200_000, files_read=200)
_CALLED_UNSEEN = frozenset({"wrapped", "override", "property"})
# A program's start, and what serialisers, templates and matchers read by a name of their own making.
_READ_UNSEEN = r"main|(?:get|set|is|has)[A-Z]\w*+|\w++\?"
_WORD = regex(r"\w+")
_MOST_FUNCTIONS_FOLLOWED = 3


def tests_miss_the_change(
    revision: FileRevision, tests: list[ChangedFile], search: SymbolSearch, *, elsewhere: set[str], each_one: bool
) -> bool:
    """Whether the altered `tests` that reach a file surely reach none of its changed functions. In doubt, no.

    A test must be seen to be about something else: the file's other functions, or one of the names from `elsewhere`.
    With `each_one`, to miss one function whose body changes is enough.
    """
    revised = [each for each in revision.symbols or () if each.new and "test" not in each.new[0].symbol.traits]
    if not revision.new or not revised:
        return False
    others = elsewhere | {each.symbol.name for each in revision.new.definitions if each.symbol.kind in CALLABLE_KINDS}
    written = [{word for line in new_test_lines(test) for word in _WORD.findall(line.uncommented)} for test in tests]
    if any(others.isdisjoint(words) for words in written):
        return False
    groups = [[each for one in revised for each in one.new]]
    if each_one and len(revised) > 1:
        groups = [list(each.new) for each in revised if each.change == "body"] or groups
    named = set[str]().union(*written)
    unnamed = [group for group in groups if all(_is_called_by_name(e) and e.symbol.name not in named for e in group)]
    if not unnamed or any(each.kind == "file" for each in changed_symbols([revision])):
        return False
    untouched = {test.path: lines_of_untouched_tests(test) for test in tests}
    return any(_is_missed(group, untouched, search) for group in unnamed[:_MOST_FUNCTIONS_FOLLOWED])


def _is_missed(changed: list[Definition], untouched: dict[str, set[int]], search: SymbolSearch) -> bool:
    """Whether every way to some functions is seen, and none starts in an altered test."""
    walk, reached, used = UsersWalk(search, _EFFORT), set(changed), set()
    for step in _calls(walk, changed):
        path = step.found.file.path
        used.add(step.reaches)
        if step.in_tests and path in untouched:
            if step.found.use.line not in untouched[path]:
                return False
        elif not (step.in_tests and is_runnable_test(path)):
            if not step.found.certain or not step.user or not _is_called_by_name(step.user):
                return False
            reached.add(step.user)
    return not walk.not_followed and not any(map(_may_be_called_unseen, reached - used))


def _may_be_called_unseen(uncalled: Definition) -> bool:
    """Whether a framework or the runtime may call what no code is seen to."""
    is_special = any(
        compiled(each).fullmatch(uncalled.symbol.name)
        for each in (_READ_UNSEEN, testing_of(uncalled.file.path).CALLED_UNSEEN)
    )
    return is_special or any(each.symbol.bases for each in uncalled.enclosing())


def _calls(walk: UsersWalk, start: list[Definition]) -> Iterator[Step]:
    return (step for ring in walk.rings(start) for step in ring if not step.is_import)


def _is_called_by_name(definition: Definition) -> bool:
    symbol = definition.symbol
    is_plain = _CALLED_UNSEEN.isdisjoint(symbol.traits) and not symbol.name.startswith("__")
    return symbol.kind in ("function", "method") and is_plain
